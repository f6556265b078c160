"""A checkpoint in one GGUF file, as llama.cpp and Ollama keep it."""

import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from tedder.models.builtin.checkpoint import Checkpoint, check_architecture
from tedder.models.weights import Floats

_SETTINGS = {
    "num_hidden_layers": "block_count",
    "hidden_size": "embedding_length",
    "num_attention_heads": "attention.head_count",
    "num_key_value_heads": "attention.head_count_kv",
    "head_dim": "attention.key_length",
    "rms_norm_eps": "attention.layer_norm_rms_epsilon",
    "max_position_embeddings": "context_length",
    "rope_theta": "rope.freq_base",
}
_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_LLAMA_CUT = {"type": "Split", "pattern": {"Regex": _WORDS}, "behavior": "Isolated", "invert": False}
_CUTS: dict[str, list[Any]] = {"llama-bpe": [_LLAMA_CUT], "smaug-bpe": [_LLAMA_CUT], "gpt-2": [], "default": []}
_CUTS["smollm"] = [{"type": "Digits", "individual_digits": True}]
"""The file only names the way in which text is cut into words."""
_ENDS = ("<|im_end|>", "<|eot_id|>", "<|endoftext|>")


def from_gguf(path: Path) -> Checkpoint:
    reader = gguf.GGUFReader(path)
    facts = {name: field.contents() for name, field in reader.fields.items()}
    kind = facts["general.architecture"]
    config = {name: facts[f"{kind}.{own}"] for name, own in _SETTINGS.items() if f"{kind}.{own}" in facts}
    is_scaled = any(each.name == "rope_freqs.weight" for each in reader.tensors)
    scaling = "llama3" if is_scaled else facts.get(f"{kind}.rope.scaling.type", "none").replace("none", "default")
    config |= {"model_type": kind, "rope_scaling": {"type": scaling}}
    config["attention_bias"] = any(each.name.endswith(".bias") for each in reader.tensors)
    check_architecture(config)
    if kind == "smollm3":
        config["no_rope_layers"] = [int(number % 4 != 3) for number in range(config["num_hidden_layers"])]
    tokens = facts["tokenizer.ggml.tokens"]
    named = {name: facts.get(f"tokenizer.ggml.{name}_id") for name in ("bos_token", "eos_token")}
    template = {name: "" if number is None else tokens[number] for name, number in named.items()}
    ends = [number for number, token in enumerate(tokens) if token in _ENDS or number == named["eos_token"]]
    template["text"] = facts.get("tokenizer.chat_template")
    return Checkpoint(config, _Tensors(reader, config), _tokenizer(facts), template, ends)


class _Tensors:
    def __init__(self, reader: gguf.GGUFReader, config: dict[str, Any]) -> None:
        self._stored = {each.name: each for each in reader.tensors}
        self._names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
        heads = config["num_attention_heads"]
        self._paired = {"q_proj": heads, "k_proj": config.get("num_key_value_heads", heads)}

    def __contains__(self, name: str) -> bool:
        return self._names.get_name(name, (".weight",)) in self._stored

    def __getitem__(self, name: str) -> Floats:
        stored = self._stored[self._names.get_name(name, (".weight",)) or name]
        array = np.asarray(gguf.dequantize(stored.data, stored.tensor_type), np.float32)
        if heads := self._paired.get(name.split(".")[-2]):  # Its rotary positions turn neighbours, and ours halves.
            return array.reshape(heads, -1, 2, *array.shape[1:]).swapaxes(1, 2).reshape(array.shape)
        return array


def _tokenizer(facts: dict[str, Any]) -> str:
    cut = facts.get("tokenizer.ggml.pre", "default")
    if facts["tokenizer.ggml.model"] != "gpt2" or cut not in _CUTS:
        raise ValueError(f"its tokenizer ({facts['tokenizer.ggml.model']}, {cut}) is not supported")
    is_llama = _CUTS[cut] == [_LLAMA_CUT]
    as_bytes = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False, "use_regex": not is_llama}
    tokens, kinds = facts["tokenizer.ggml.tokens"], facts["tokenizer.ggml.token_type"]
    plain = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    added = [
        {"id": number, "content": token, "special": kind == gguf.TokenType.CONTROL, **plain}
        for number, (token, kind) in enumerate(zip(tokens, kinds, strict=True))
        if kind in (gguf.TokenType.CONTROL, gguf.TokenType.USER_DEFINED)
    ]
    model: dict[str, Any] = {"type": "BPE", "vocab": {token: number for number, token in enumerate(tokens)}}
    model |= {"merges": facts["tokenizer.ggml.merges"], "ignore_merges": is_llama}
    before = {"type": "Sequence", "pretokenizers": [*_CUTS[cut], as_bytes]}
    return json.dumps({"added_tokens": added, "pre_tokenizer": before, "decoder": as_bytes, "model": model})
