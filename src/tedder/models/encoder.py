"""Run a compiled model on token ids."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from tedder.models.tokenizers import tokenizer_in
from tedder.models.weights import Floats

Encoded = tuple[list[int], list[int]]
"""A sequence's token ids, and the segment that each belongs to."""

MAX_THREADS = 8


class Encoder:
    """Each sequence runs alone on one core: nothing is padded, and results never depend on a batch."""

    shared_pool: ClassVar[ThreadPoolExecutor | None] = None
    """For a process that answers many questions at once. With a pool each, they would crowd the cores."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with ThreadPoolExecutor(1) as pool:  # Both take long, and neither holds Python's lock.
            tokenizer = pool.submit(tokenizer_in, folder)
            self._session = open_session(folder / "layers.onnx")
        self.tokenizer = tokenizer.result()
        self.words = np.load(folder / "words.npy", mmap_mode="r")
        with np.load(folder / "small.npz") as small:
            self.tensors: dict[str, Floats] = dict(small)

    def ids(self, text: str) -> list[int]:
        """The tokens of a text, without the markers of a sequence's start and end."""
        ids: list[int] = self.tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids
        return ids

    def tokens(self, text: str | tuple[str, str], limit: int) -> Encoded:
        """A whole sequence, cut before its closing marker to ``limit`` tokens."""
        encoding = self.tokenizer.encode(text, padding=None, truncation=None)
        ids, segments = encoding.ids, encoding.type_ids
        kept = min(limit, len(ids), len(self.tensors["positions"])) - 1
        return ids[:kept] + ids[-1:], segments[:kept] + segments[-1:]

    def run(self, sequences: Sequence[Encoded]) -> list[Floats]:
        """The hidden state of each token of each sequence."""
        if self.shared_pool:
            return list(self.shared_pool.map(self._run_one, sequences))
        if len(sequences) < 2:
            return list(map(self._run_one, sequences))
        with ThreadPoolExecutor(min(MAX_THREADS, os.cpu_count() or 1)) as pool:
            return list(pool.map(self._run_one, sequences))

    def dense(self, name: str, hidden: Floats) -> Floats:
        # einsum stays on this thread; BLAS would wake a pool that spins after such small work.
        product: Floats = np.einsum("...i,oi->...o", hidden, self.tensors[f"{name}.weight"])
        return product + self.tensors[f"{name}.bias"]

    def classes(self, hidden: Floats) -> Floats:
        """The log-odds of each class of a whole sequence."""
        pooled = self.dense("pool", hidden[0])
        if "distances" in self.tensors:  # DeBERTa has GELU here, in place of tanh.
            return self.dense("head", pooled * (1 + np.tanh(0.7978846 * (pooled + 0.044715 * pooled**3))) / 2)
        return self.dense("head", np.tanh(pooled))

    def _run_one(self, sequence: Encoded) -> Floats:
        ids, segments = sequence
        embedded = self.words[ids] + self.tensors["positions"][: len(ids)]
        if (table := self.tensors.get("segments")) is not None:
            embedded += table[np.minimum(segments, len(table) - 1)]
        given = {"embedded": embedded[None]}
        if (rows := self.tensors.get("distances")) is not None:
            places = np.arange(len(ids))
            given["distances"] = rows[places[:, None] - places + len(rows) // 2]
        hidden: Floats = self._session.run(None, given)[0][0]
        return hidden


def open_session(graph: Path, threads: int = 1) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
