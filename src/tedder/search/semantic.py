"""Closeness in meaning between a question and the passages that have vectors."""

import numpy as np

from tedder.models.local import LocalModels
from tedder.models.weights import Floats
from tedder.search.lexical import LexicalIndex
from tedder.store.source import Source

STORED = np.dtype("<f2")


def embedded_passages(source: Source, models: LocalModels) -> int:
    """Vectors from a model that is no longer the setting do not count."""
    return source.embedded if source.embedder in models.embedder_names(source.language) else 0


class SemanticIndex:
    """Keeps the last search's vectors in memory for the next. A generation's vectors only ever grow."""

    def __init__(self, models: LocalModels) -> None:
        self._models = models
        self._loaded: dict[tuple[int, int, str], Floats] = {}

    def similarities(self, text: str, index: LexicalIndex) -> Floats:
        """The cosine for each passage, numbered as in ``index``; NaN where it has no vector."""
        found = np.full(index.size, np.nan, np.float32)
        asked: dict[str, Floats] = {}
        loaded = {}
        for generation, source in index.snapshot.sources.items():
            embedder = self._models.embedder(source.language) if source.embedded else None
            if embedder is None or embedder.name != source.embedder:
                continue
            if embedder.name not in asked:
                asked[embedder.name] = embedder.embed([text])[0]
            key = generation, source.embedded, embedder.name
            if (vectors := self._loaded.get(key)) is None:
                stored = np.frombuffer(index.snapshot.vectors(generation), STORED)
                vectors = stored.reshape(source.embedded, -1).astype(np.float32)
            loaded[key] = vectors
            found[index.numbers(generation)][: source.embedded] = np.einsum("ni,i->n", vectors, asked[embedder.name])
        self._loaded = loaded
        return found
