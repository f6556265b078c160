"""Turn a downloaded checkpoint into the files that an Encoder loads."""

import json
import shutil
from pathlib import Path

import numpy as np

from tedder.models.cache import POOLING_FILE
from tedder.models.graph import write_graph
from tedder.models.weights import Weights


def compile_model(origin: Path, folder: Path) -> None:
    weights = Weights(origin)
    write_graph(weights, folder / "layers.onnx")
    shutil.copyfile(origin / "tokenizer.json", folder / "tokenizer.json")
    # Outside the graph, the word table is mapped from disk: only the rows in use take memory.
    np.save(folder / "words.npy", weights["embeddings.word_embeddings.weight"].astype(np.float16))

    positions = weights["embeddings.position_embeddings.weight"][weights.first_position :]
    small = {"positions": positions}
    if (segments := "embeddings.token_type_embeddings.weight") in weights:
        small["segments"] = weights[segments]
    for name in ("pool.weight", "pool.bias", "head.weight", "head.bias"):
        if name in weights:
            small[name] = weights[name]
    labels = json.loads((origin / "config.json").read_bytes()).get("id2label", {})
    if len(labels) > 2:
        small["labels"] = np.array([labels[str(n)] for n in range(len(labels))])
    pooling = origin / POOLING_FILE
    if pooling.is_file() and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token"):
        small["pool_first_token"] = np.ones(1, np.float32)
    np.savez(folder / "small.npz", allow_pickle=False, **small)
