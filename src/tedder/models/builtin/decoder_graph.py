"""Turn the checkpoint of a Llama-like language model into an ONNX graph of whole-number matrices."""

import json
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper

from tedder.models.builtin.checkpoint import Checkpoint, NamedTensors
from tedder.models.graph import FUSED, Graph

LONGEST_CONTEXT = 32_768
PAGE = 65_536


def compile_decoder(checkpoint: Checkpoint, folder: Path) -> None:
    """The graph maps new tokens' embeddings to the scores of the last few, and adds their keys and values to a past."""
    config, tensors = checkpoint.config, checkpoint.tensors
    with (folder / "weights.bin").open("wb") as matrices:
        graph = _DecoderGraph(config, tensors, matrices)
        graph.build(folder / "decoder.onnx")
    np.save(folder / "words.npy", tensors["model.embed_tokens.weight"].astype(np.float16))
    (folder / "tokenizer.json").write_text(checkpoint.tokenizer, encoding="utf-8")
    facts = {"layers": config["num_hidden_layers"], "heads": graph.shared_heads, "head_width": graph.head_width}
    facts |= {"context": graph.context, "ends": checkpoint.ends, "template": checkpoint.template}
    (folder / "facts.json").write_text(json.dumps(facts), encoding="utf-8")


class _DecoderGraph(Graph):
    def __init__(self, config: dict[str, Any], tensors: NamedTensors, matrices: BinaryIO) -> None:
        super().__init__()
        self._config, self._tensors, self._matrices = config, tensors, matrices
        self._heads: int = config["num_attention_heads"]
        self.shared_heads: int = config.get("num_key_value_heads") or self._heads
        self.head_width: int = config.get("head_dim") or config["hidden_size"] // self._heads
        self.context: int = min(LONGEST_CONTEXT, config["max_position_embeddings"])
        base = config.get("rope_theta") or config.get("rope_parameters", {}).get("rope_theta", 10_000)
        angles = np.outer(np.arange(self.context), base ** (-np.arange(0, self.head_width, 2) / self.head_width))
        self._turns = [self._outside(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin)]

    def build(self, path: Path) -> None:
        hidden, layers = "embedded", range(self._config["num_hidden_layers"])
        for number in layers:
            hidden = self._layer(hidden, number)
        last = self.node("Slice", hidden, "first_scored", self.numbers(2**31), self.numbers(1))
        head = "lm_head" if "lm_head.weight" in self._tensors else "model.embed_tokens"
        self.nodes.append(helper.make_node("Identity", self._dense(self._norm(last, "model.norm"), head), ["scores"]))
        kinds = {"embedded": TensorProto.FLOAT, "first_scored": TensorProto.INT64}
        kinds |= dict.fromkeys(["last_position", "length"], TensorProto.INT32)
        pasts = [f"{part}{number}" for number in layers for part in ("keys", "values")]
        inputs = [helper.make_tensor_value_info(name, kind, None) for name, kind in kinds.items()]
        inputs += [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in pasts]
        outputs = ["scores", *(f"new_{name}" for name in pasts)]
        self.write(path, inputs, [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs])

    def _layer(self, hidden: str, number: int) -> str:
        at = f"model.layers.{number}"
        names = (f"{at}.self_attn.{part}_proj" for part in "qkv")
        queries, keys, values = self._dense(self._norm(hidden, f"{at}.input_layernorm"), *names)
        has_positions = (self._config.get("no_rope_layers") or [1] * (number + 1))[number]
        inputs = [queries, keys, values, f"keys{number}", f"values{number}", "last_position", "length"]
        attended = self.node(
            "GroupQueryAttention",
            *inputs + (self._turns if has_positions else []),
            num_heads=self._heads,
            kv_num_heads=self.shared_heads,
            do_rotary=int(has_positions),
            domain=FUSED,
        )
        self.nodes[-1].output.extend([f"new_keys{number}", f"new_values{number}"])
        hidden = self.node("Add", hidden, *self._dense(attended, f"{at}.self_attn.o_proj"))
        normal = self._norm(hidden, f"{at}.post_attention_layernorm")
        gate, wide = self._dense(normal, f"{at}.mlp.gate_proj", f"{at}.mlp.up_proj")
        gated = self.node("Mul", self.node("QuickGelu", gate, alpha=1.0, domain=FUSED), wide)
        return self.node("Add", hidden, *self._dense(gated, f"{at}.mlp.down_proj"))

    def _norm(self, hidden: str, name: str) -> str:
        scale = self.constant(self._tensors[f"{name}.weight"])
        return self.node("SimplifiedLayerNormalization", hidden, scale, epsilon=self._config["rms_norm_eps"], axis=-1)

    def _dense(self, hidden: str, *names: str) -> list[str]:
        return self.rotated_products(hidden, [self._tensors[f"{name}.weight"] for name in names], self._outside)

    def _outside(self, array: NDArray[Any]) -> str:
        """A constant in the file beside the graph, which may not pass 2 GB itself."""
        offset = self._matrices.seek(-(-self._matrices.tell() // PAGE) * PAGE)
        self._matrices.write(np.ascontiguousarray(array).data)
        tensor = TensorProto(name=f"constant{len(self.constants)}", dims=array.shape)
        tensor.data_type, tensor.data_location = helper.np_dtype_to_tensor_dtype(array.dtype), TensorProto.EXTERNAL
        for key, value in (("location", "weights.bin"), ("offset", offset), ("length", array.nbytes)):
            tensor.external_data.add(key=key, value=str(value))
        self.constants.append(tensor)
        return tensor.name
