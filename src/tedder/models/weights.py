"""Read a checkpoint's tensors."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

SUPPORTED = ("bert", "distilbert", "roberta", "xlm-roberta", "deberta-v2")
_DTYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_RENAMES = (
    (r"^(bert|distilbert|roberta|deberta)\.", ""),
    (r"^(encoder|transformer)\.layer\.", ""),
    (r"attention\.(self\.query(_proj)?|q_lin)", "query"),
    (r"attention\.(self\.key(_proj)?|k_lin)", "key"),
    (r"attention\.(self\.value(_proj)?|v_lin)", "value"),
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


class Tensors:
    """Those of some safetensors files, each read when it is wanted."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._entries: dict[str, tuple[Path, int, dict[str, Any]]] = {}
        for path in files:
            with path.open("rb") as file:
                size = int.from_bytes(file.read(8), "little")
                self._entries |= {name: (path, 8 + size, each) for name, each in json.loads(file.read(size)).items()}

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def __getitem__(self, name: str) -> Floats:
        path, start, entry = self._entries[name]
        stored = np.memmap(path, _DTYPES[entry["dtype"]], "r", start + entry["data_offsets"][0], tuple(entry["shape"]))
        if entry["dtype"] == "BF16":  # The upper half of a float32.
            return np.asarray(np.left_shift(stored, 16, dtype=np.uint32)).view(np.float32)
        return np.asarray(stored, np.float32)


class Weights(Tensors):
    """The tensors of an encoder's ``model.safetensors``, named alike for every architecture."""

    def __init__(self, folder: Path) -> None:
        config: dict[str, Any] = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        kind = config.get("model_type")
        if kind not in SUPPORTED or config.get("hidden_act", config.get("activation")) != "gelu":
            raise ValueError(f"its architecture is {kind}; supported are {', '.join(SUPPORTED)}, with GELU")
        self.config, self.is_deberta = config, kind == "deberta-v2"
        if self.is_deberta and (not config.get("share_att_key") or config.get("conv_kernel_size")):
            raise ValueError("it is a DeBERTa before version 3")
        self.layers: int = config.get("num_hidden_layers") or config["n_layers"]
        self.heads: int = config.get("num_attention_heads") or config["n_heads"]
        self.epsilon: float = config.get("layer_norm_eps", 1e-12)
        # RoBERTa numbers its positions from just after the padding id.
        self.first_position: int = config["pad_token_id"] + 1 if "roberta" in kind else 0

        super().__init__([folder / "model.safetensors"])
        self._entries = {_common_name(name): entry for name, entry in self._entries.items()}


def _common_name(name: str) -> str:
    for pattern, replacement in _RENAMES:
        name = re.sub(pattern, replacement, name)
    return name
