"""Turn a downloaded checkpoint into the files that an Encoder loads."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tedder.models.cache import POOLING_FILE
from tedder.models.deberta_graph import distance_rows, write_deberta
from tedder.models.graph import EncoderGraph
from tedder.models.weights import Weights


def compile_model(origin: Path, folder: Path) -> None:
    weights = Weights(origin)
    shutil.copyfile(origin / "tokenizer.json", folder / "tokenizer.json")
    # Outside the graph, the word table is mapped from disk: only the rows in use take memory.
    np.save(folder / "words.npy", weights["embeddings.word_embeddings.weight"].astype(np.float16))

    small: dict[str, NDArray[Any]]
    if weights.is_deberta:
        write_deberta(weights, folder / "layers.onnx")
        no_positions = np.zeros((weights.config["max_position_embeddings"], 1), np.float32)
        small = {"positions": no_positions, "distances": distance_rows(weights)}
    else:
        EncoderGraph(weights).write_layers(folder / "layers.onnx")
        small = {"positions": weights["embeddings.position_embeddings.weight"][weights.first_position :]}
    if (segments := "embeddings.token_type_embeddings.weight") in weights:
        small["segments"] = weights[segments]
    for name in ("pool.weight", "pool.bias", "head.weight", "head.bias"):
        if name in weights:
            small[name] = weights[name]
    labels = weights.config.get("id2label", {})
    if len(labels) > 2:
        small["labels"] = np.array([labels[str(n)] for n in range(len(labels))])
    pooling = origin / POOLING_FILE
    if pooling.is_file() and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token"):
        small["pool_first_token"] = np.ones(1, np.float32)
    np.savez(folder / "small.npz", allow_pickle=False, **small)
