"""Build a fused ONNX graph of an encoder's layers from its weights, so that torch is not needed."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from tedder.models.weights import Floats, Weights

FUSED = "com.microsoft"
# Seven bits, because eight overflow the 16-bit sums of processors without VNNI.
LARGEST_WEIGHT = 63


def write_graph(weights: Weights, path: Path) -> None:
    """The graph maps one sequence of summed embeddings, ``[1, tokens, width]``, to its hidden states."""
    graph = _EncoderGraph(weights)
    hidden = graph.node(
        "LayerNormalization", "embedded", *graph.affine("embeddings.LayerNorm"), epsilon=weights.epsilon
    )
    for layer in range(weights.layers):
        hidden = graph.layer(hidden, layer)
    shape: list[int | str] = [1, "tokens", len(weights["embeddings.LayerNorm.bias"])]
    ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name in ("embedded", hidden)]
    graph.write(path, *ends)


class Graph:
    """The nodes and constants of a model that is being built."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(array, order="C"), name))
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def write(self, path: Path, inputs: list[ValueInfoProto], outputs: list[ValueInfoProto]) -> None:
        model = helper.make_model(
            helper.make_graph(self.nodes, path.stem, inputs, outputs, self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
            ir_version=8,
        )
        path.write_bytes(model.SerializeToString())


class _EncoderGraph(Graph):
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.weights = weights

    def affine(self, name: str) -> list[str]:
        return [self.constant(self.weights[f"{name}.{part}"]) for part in ("weight", "bias")]

    def dense(self, hidden: str, name: str) -> str:
        matrix, bias = self.weights[f"{name}.weight"].T, self.constant(self.weights[f"{name}.bias"])
        steps, scale = (self.constant(part) for part in quantize(matrix))
        return self.node("DynamicQuantizeMatMul", hidden, steps, scale, "", bias, domain=FUSED)

    def add_and_normalize(self, hidden: str, skipped: str, name: str) -> str:
        epsilon = self.weights.epsilon
        return self.node("SkipLayerNormalization", hidden, skipped, *self.affine(name), epsilon=epsilon, domain=FUSED)

    def layer(self, hidden: str, number: int) -> str:
        projections = [self.dense(hidden, f"{number}.{part}") for part in ("query", "key", "value")]
        attended = self.node("MultiHeadAttention", *projections, num_heads=self.weights.heads, domain=FUSED)
        mixed = self.add_and_normalize(self.dense(attended, f"{number}.mix"), hidden, f"{number}.mix_norm")
        wide = self.node("Gelu", self.dense(mixed, f"{number}.widen"), domain=FUSED)
        return self.add_and_normalize(self.dense(wide, f"{number}.narrow"), mixed, f"{number}.narrow_norm")


def quantize(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Whole-number weights, and the scale of each column."""
    scale = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / np.float32(LARGEST_WEIGHT)
    return np.rint(matrix / scale).astype(np.int8), scale
