"""The layers of DeBERTa, whose attention weighs the distances between tokens and knows no positions."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper

from tedder.models.graph import FUSED, EncoderGraph
from tedder.models.weights import Weights


def write_deberta(weights: Weights, path: Path) -> None:
    graph = _DebertaGraph(weights)
    graph.write_layers(path, [helper.make_tensor_value_info("distances", TensorProto.INT64, None)])


def distance_rows(weights: Weights) -> NDArray[np.int64]:
    """The row of the table for each distance, from the most negative. Far ones share rows, on a log scale."""
    longest, rows = weights.config["max_position_embeddings"], weights.config["position_buckets"]
    distances, near = np.arange(1 - longest, longest), rows // 2
    far = np.ceil(np.log(np.maximum(abs(distances), near) / near) / np.log((longest - 1) / near) * (near - 1)) + near
    buckets = np.where(abs(distances) <= near, distances, np.sign(distances) * far)
    return np.asarray(np.clip(buckets + rows, 0, 2 * rows - 1), np.int64)


class _DebertaGraph(EncoderGraph):
    def __init__(self, weights: Weights) -> None:
        super().__init__(weights)
        table = weights["encoder.rel_embeddings.weight"]
        table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + weights.epsilon)
        self._table = table * weights["encoder.LayerNorm.weight"] + weights["encoder.LayerNorm.bias"]
        self._scale = 1 / math.sqrt(3 * table.shape[1] / weights.heads)
        # A short text has few distances, so only their rows are multiplied.
        ends = (self.node(end, "distances", keepdims=0) for end in ("ReduceMin", "ReduceMax"))
        first, last = (self.node("Reshape", end, self.numbers(1)) for end in ends)
        self._used = first, self.node("Add", last, self.numbers(1)), self.numbers(3)
        rows = self.node("Expand", self.node("Sub", "distances", first), self.numbers(1, weights.heads, 1, 1))
        self._rows = {"key": rows, "query": self.node("Transpose", rows, perm=[0, 1, 3, 2])}

    def dense(self, hidden: str, *names: str) -> list[str]:
        products = self.rotated_products(hidden, [self.weights[f"{name}.weight"] for name in names], self.constant)
        biases = (self.constant(self.weights[f"{name}.bias"]) for name in names)
        return [self.node("Add", *pair) for pair in zip(products, biases, strict=True)]

    def attend(self, number: int, query: str, key: str, value: str) -> str:
        to_words = self.node("Transpose", self._by_distance(key, number, "query"), perm=[0, 1, 3, 2])
        bias = self.node("Add", self._by_distance(query, number, "key"), to_words)
        inputs = query, key, value, "", "", bias
        return self.node("MultiHeadAttention", *inputs, num_heads=self.weights.heads, scale=self._scale, domain=FUSED)

    def _by_distance(self, tokens: str, number: int, part: str) -> str:
        """The product of each token with the key or query of its distance to each other."""
        heads, weights = self.weights.heads, self.weights
        table = (self._table @ weights[f"{number}.{part}.weight"].T + weights[f"{number}.{part}.bias"]) * self._scale
        by_head = self.constant(table.reshape(1, len(table), heads, -1).transpose(0, 2, 3, 1).astype(np.float32))
        apart = self.node("Transpose", self.node("Reshape", tokens, self.numbers(1, 0, heads, -1)), perm=[0, 2, 1, 3])
        products = self.node("MatMul", apart, self.node("Slice", by_head, *self._used))
        return self.node("GatherElements", products, self._rows[part], axis=3)
