"""A language model as it is published: its settings, weights, tokenizer and chat template."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from tedder.models.weights import Floats

SUPPORTED = ("llama", "smollm3")


class NamedTensors(Protocol):
    def __contains__(self, name: str) -> bool: ...
    def __getitem__(self, name: str) -> "Floats": ...


@dataclass
class Checkpoint:
    """``config`` and ``tensors`` have Hugging Face's names, and ``tokenizer`` is the text of a tokenizer.json."""

    config: dict[str, Any]
    tensors: NamedTensors
    tokenizer: str
    template: dict[str, str]
    """Its ``text``, and the tokens that it may name."""
    ends: list[int]
    """The tokens that end a reply."""

    def __post_init__(self) -> None:
        if not isinstance(self.template["text"], str):
            raise ValueError("it has no chat template, so it is not made for following instructions")


def check_architecture(config: dict[str, Any]) -> None:
    if config.get("model_type") not in SUPPORTED:
        raise ValueError(f"its architecture is {config.get('model_type')}; supported are {', '.join(SUPPORTED)}")
    scaling = config.get("rope_scaling") or config.get("rope_parameters") or {}
    if scaling.get("rope_type", scaling.get("type", "default")) != "default" or config.get("use_sliding_window"):
        raise ValueError("it has scaled positions or a sliding window, which are not supported")
    if config.get("attention_bias") or config.get("mlp_bias"):
        raise ValueError("its layers have biases, which are not supported")
    if config.get("quantization_config"):
        raise ValueError("its weights are quantised already")


def from_folder(origin: Path) -> Checkpoint:
    from tedder.models.weights import Tensors

    config = json.loads((origin / "config.json").read_bytes())
    check_architecture(config)
    said = json.loads((origin / "tokenizer_config.json").read_bytes())
    own, generation = origin / "chat_template.jinja", origin / "generation_config.json"
    named = {name: said.get(name) or "" for name in ("bos_token", "eos_token")}
    template = {name: token["content"] if isinstance(token, dict) else token for name, token in named.items()}
    template["text"] = own.read_text(encoding="utf-8") if own.is_file() else said.get("chat_template")
    ends = (config | (json.loads(generation.read_bytes()) if generation.is_file() else {}))["eos_token_id"]
    tokenizer = (origin / "tokenizer.json").read_text(encoding="utf-8")
    tensors = Tensors(sorted(origin.glob("model*.safetensors")))
    return Checkpoint(config, tensors, tokenizer, template, ends if isinstance(ends, list) else [ends])
