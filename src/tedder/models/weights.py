"""Read a BERT-family checkpoint, whatever its architecture calls each tensor."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

SUPPORTED = ("bert", "distilbert", "roberta", "xlm-roberta")
_DTYPES = {"F32": "<f4", "F16": "<f2"}
_RENAMES = (
    (r"^(bert|distilbert|roberta)\.", ""),
    (r"^(encoder|transformer)\.layer\.", ""),
    (r"attention\.(self\.query|q_lin)", "query"),
    (r"attention\.(self\.key|k_lin)", "key"),
    (r"attention\.(self\.value|v_lin)", "value"),
    (r"attention\.(output\.dense|out_lin)", "mix"),
    (r"attention\.output\.LayerNorm|sa_layer_norm", "mix_norm"),
    (r"intermediate\.dense|ffn\.lin1", "widen"),
    (r"output\.dense|ffn\.lin2", "narrow"),
    (r"output\.LayerNorm|output_layer_norm", "narrow_norm"),
    (r"^(pooler\.dense|classifier\.dense)", "pool"),
    (r"^(classifier\.out_proj|classifier|qa_outputs)", "head"),
    (r"\.gamma$", ".weight"),
    (r"\.beta$", ".bias"),
)


class Weights:
    """The tensors of ``model.safetensors``, mapped from disk and named alike for every architecture."""

    def __init__(self, folder: Path) -> None:
        config: dict[str, Any] = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        kind = config.get("model_type")
        if kind not in SUPPORTED or config.get("hidden_act", config.get("activation")) != "gelu":
            raise ValueError(f"its architecture is {kind}; supported are {', '.join(SUPPORTED)}, with GELU")
        self.layers: int = config.get("num_hidden_layers") or config["n_layers"]
        self.heads: int = config.get("num_attention_heads") or config["n_heads"]
        self.epsilon: float = config.get("layer_norm_eps", 1e-12)
        # RoBERTa numbers its positions from just after the padding id.
        self.first_position: int = config["pad_token_id"] + 1 if "roberta" in kind else 0

        self._file = np.memmap(folder / "model.safetensors", mode="r")
        self._data_start = 8 + int.from_bytes(self._file[:8].tobytes(), "little")
        header = json.loads(self._file[8 : self._data_start].tobytes())
        self._entries = {_common_name(name): entry for name, entry in header.items()}

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def __getitem__(self, name: str) -> Floats:
        entry = self._entries[name]
        start, end = (self._data_start + offset for offset in entry["data_offsets"])
        stored = np.frombuffer(self._file[start:end], _DTYPES[entry["dtype"]])
        return stored.reshape(entry["shape"]).astype(np.float32, copy=False)


def _common_name(name: str) -> str:
    for pattern, replacement in _RENAMES:
        name = re.sub(pattern, replacement, name)
    return name
