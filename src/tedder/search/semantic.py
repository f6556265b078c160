"""Closeness in meaning between a question and the passages that have vectors."""

import numpy as np
from numpy.typing import NDArray

from tedder.models.local import LocalModels
from tedder.models.weights import Floats
from tedder.search.lexical import LexicalIndex
from tedder.store.snapshot import Snapshot
from tedder.store.source import Source

STORED = np.dtype("<f2")

_Vectors = tuple[NDArray[np.int64], Floats]


def embedded_passages(source: Source, models: LocalModels) -> int:
    """Vectors from a model that is no longer the setting do not count."""
    return source.embedded if source.embedder in models.embedder_names(source.language) else 0


class SemanticIndex:
    """Keeps the last search's vectors in memory for the next. A generation's vectors only ever grow."""

    def __init__(self, models: LocalModels) -> None:
        self._models = models
        self._loaded: dict[tuple[int, int, str], _Vectors] = {}

    def similarities(self, text: str, index: LexicalIndex, models: LocalModels | None = None) -> Floats:
        """The cosine for each passage, numbered as in ``index``; NaN where it has no vector."""
        models = models or self._models
        found = np.full(index.size, np.nan, np.float32)
        asked: dict[str, Floats | None] = {}
        loaded = {}
        for generation, source in index.snapshot.sources.items():
            name = models.vector_model(source.language) if source.embedded else None
            if name is None or name != source.embedder:
                continue
            if name not in asked:
                asked[name] = models.vectors([text], source.language)
            key = generation, source.embedded, name
            positions, vectors = loaded[key] = self._loaded.get(key) or _load(index.snapshot, generation)
            if (question := asked[name]) is not None and question.shape[1] == vectors.shape[1]:
                found[index.numbers(generation)][positions] = np.einsum("ni,i->n", vectors, question[0])
        self._loaded = loaded
        return found


def _load(snapshot: Snapshot, generation: int) -> _Vectors:
    positions, data = snapshot.vectors(generation)
    return np.array(positions), np.frombuffer(data, STORED).reshape(len(positions), -1).astype(np.float32)
