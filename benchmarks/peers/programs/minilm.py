"""all-MiniLM-L6-v2 on ONNX Runtime, for both frameworks. It spares them the import of torch, and all padding."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

MAX_TOKENS = 256
FILES = {8: "model_quantized.onnx", 32: "model.onnx"}


class MiniLM:
    def __init__(self, folder: str, bits: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # A text for each core is faster than all cores on each text.
        self._session = onnxruntime.InferenceSession(Path(folder, "onnx", FILES[bits]), options)
        self._tokenizer = Tokenizer.from_file(Path(folder, "tokenizer.json")).compile()

    def embed(self, texts: list[str]) -> list[list[float]]:
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            return list(pool.map(self.embed_one, texts))

    def embed_one(self, text: str) -> list[float]:
        whole = self._tokenizer.encode(text, padding=None, truncation=None).ids
        ids = np.array([whole[:-1][: MAX_TOKENS - 1] + whole[-1:]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        return (vector / np.linalg.norm(vector)).tolist()
