"""Build a fused ONNX graph of an encoder's layers from its weights, so that torch is not needed."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from tedder.models.weights import Floats, Weights

FUSED = "com.microsoft"
# Seven bits, because eight overflow the 16-bit sums of processors without VNNI.
LARGEST_WEIGHT = 63
BLOCK = 64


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

    def numbers(self, *numbers: int) -> str:
        return self.constant(np.array(numbers, np.int64))

    def rotated_products(self, hidden: str, matrices: list[Floats], stored: Callable[[NDArray[Any]], str]) -> list[str]:
        """Each token has a scale of its own. A rotation first spreads the few huge values that would swamp the rest."""
        width = matrices[0].shape[1]
        rotation = _hadamard(math.gcd(BLOCK, width))
        step, zero = self.constant(np.array(1 / 127, np.float32)), self.constant(np.array(128, np.uint8))
        blocks = self.node("Reshape", hidden, self.numbers(-1, len(rotation)))
        turned = self.node("Reshape", self.node("MatMul", blocks, self.constant(rotation)), self.numbers(1, -1, width))
        largest = self.node("ReduceMax", self.node("Abs", turned), axes=[2])
        largest = self.node("Max", largest, self.constant(np.array(1e-12, np.float32)))
        steps = self.node("QuantizeLinear", self.node("Div", turned, largest), step, zero)
        products = []
        for matrix in matrices:
            whole, scale = quantize((matrix.reshape(-1, len(rotation)) @ rotation).reshape(matrix.shape).T)
            factors = (steps, stored(whole), step, self.constant(scale), zero)
            products.append(self.node("Mul", self.node("MatMulIntegerToFloat", *factors, domain=FUSED), largest))
        return products

    def write(self, path: Path, inputs: list[ValueInfoProto], outputs: list[ValueInfoProto]) -> None:
        model = helper.make_model(
            helper.make_graph(self.nodes, path.stem, inputs, outputs, self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
            ir_version=8,
        )
        path.write_bytes(model.SerializeToString())


class EncoderGraph(Graph):
    """It maps one sequence of summed embeddings, ``[1, tokens, width]``, to its hidden states."""

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.weights = weights

    def write_layers(self, path: Path, more_inputs: Sequence[ValueInfoProto] = ()) -> None:
        weights, scales = self.weights, self.affine("embeddings.LayerNorm")
        hidden = self.node("LayerNormalization", "embedded", *scales, epsilon=weights.epsilon)
        for layer in range(weights.layers):
            hidden = self.layer(hidden, layer)
        shape: list[int | str] = [1, "tokens", len(weights["embeddings.LayerNorm.bias"])]
        first, last = (helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name in ("embedded", hidden))
        self.write(path, [first, *more_inputs], [last])

    def affine(self, name: str) -> list[str]:
        return [self.constant(self.weights[f"{name}.{part}"]) for part in ("weight", "bias")]

    def dense(self, hidden: str, *names: str) -> list[str]:
        products = []
        for name in names:
            matrix, bias = self.weights[f"{name}.weight"].T, self.constant(self.weights[f"{name}.bias"])
            steps, scale = (self.constant(part) for part in quantize(matrix))
            products.append(self.node("DynamicQuantizeMatMul", hidden, steps, scale, "", bias, domain=FUSED))
        return products

    def attend(self, number: int, query: str, key: str, value: str) -> str:
        return self.node("MultiHeadAttention", query, key, value, num_heads=self.weights.heads, domain=FUSED)

    def add_and_normalize(self, hidden: str, skipped: str, name: str) -> str:
        epsilon = self.weights.epsilon
        return self.node("SkipLayerNormalization", hidden, skipped, *self.affine(name), epsilon=epsilon, domain=FUSED)

    def layer(self, hidden: str, number: int) -> str:
        attended = self.attend(number, *self.dense(hidden, *(f"{number}.{part}" for part in ("query", "key", "value"))))
        mixed = self.add_and_normalize(self.dense(attended, f"{number}.mix")[0], hidden, f"{number}.mix_norm")
        wide = self.node("Gelu", *self.dense(mixed, f"{number}.widen"), domain=FUSED)
        return self.add_and_normalize(self.dense(wide, f"{number}.narrow")[0], mixed, f"{number}.narrow_norm")


def quantize(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Whole-number weights, and the scale of each column."""
    scale = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / np.float32(LARGEST_WEIGHT)
    return np.rint(matrix / scale).astype(np.int8), scale


def _hadamard(size: int) -> Floats:
    numbers = np.arange(size)
    signs = (-1.0) ** np.bitwise_count(numbers[:, None] & numbers)
    return np.asarray(signs / math.sqrt(size), np.float32)
