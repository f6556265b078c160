"""Closeness in meaning between a question and the passages that have vectors."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tedder.models.local import LocalModels
from tedder.models.weights import Floats
from tedder.search.lexical import LexicalIndex, best_numbers
from tedder.store.snapshot import Snapshot
from tedder.store.source import Source

STORED = np.dtype("<f2")
EXACT_UP_TO = 50_000
"""Of more vectors than this, a store that has an index is asked for the nearest."""
NEAREST = 200
BEST_BY_WORDS = 1000
SOURCES_AT_ONCE = 100

_Version = tuple[int, int, str | None]
"""A generation, how many vectors it has, and their model."""
_Vectors = tuple[NDArray[np.int64], Floats]


def embedded_passages(source: Source, models: LocalModels) -> int:
    """Vectors from a model that is no longer the setting do not count."""
    return source.embedded if source.embedder in models.embedder_names(source.language) else 0


class SemanticIndex:
    """Keeps the last search's vectors in memory for the next. A generation's vectors only ever grow."""

    def __init__(self, models: LocalModels) -> None:
        self._models = models
        self._loaded: dict[_Version, _Vectors] = {}

    def similarities(
        self, text: str, index: LexicalIndex, models: LocalModels | None = None, lexical: Floats | None = None
    ) -> Floats:
        """The cosine for each passage, numbered as in ``index``; NaN where it has no vector.

        From an index, it is 0 for a passage that is neither among the nearest nor among the best in ``lexical``.
        """
        models = models or self._models
        found = np.full(index.size, np.nan, np.float32)
        by_model: dict[str, dict[int, Source]] = defaultdict(dict)
        for generation, source in index.snapshot.sources.items():
            if source.embedded and source.embedder and models.vector_model(source.language) == source.embedder:
                by_model[source.embedder][generation] = source
        loaded: dict[_Version, _Vectors] = {}
        for sources in by_model.values():
            if (asked := models.vectors([text], next(iter(sources.values())).language)) is None:
                continue
            if index.snapshot.has_vector_index and sum(each.embedded for each in sources.values()) > EXACT_UP_TO:
                _ask_index(found, asked[0], sources, index, lexical)
                continue
            for version, (positions, vectors) in self._vectors(index.snapshot, sources):
                loaded[version] = positions, vectors
                if asked.shape[1] == vectors.shape[1]:
                    found[index.numbers(version[0])][positions] = np.einsum("ni,i->n", vectors, asked[0])
        self._loaded = loaded
        return found

    def _vectors(self, snapshot: Snapshot, sources: dict[int, Source]) -> Iterator[tuple[_Version, _Vectors]]:
        known = self._loaded
        versions = [(generation, each.embedded, each.embedder) for generation, each in sources.items()]
        yield from ((version, known[version]) for version in versions if version in known)
        lacking = {version[0]: version for version in versions if version not in known}
        for start in range(0, len(generations := list(lacking)), SOURCES_AT_ONCE):
            for generation, (positions, data) in snapshot.vectors_of(generations[start:][:SOURCES_AT_ONCE]).items():
                vectors = np.frombuffer(data, STORED).reshape(len(positions), -1).astype(np.float32)
                yield lacking[generation], (np.array(positions), vectors)


def _ask_index(
    found: Floats, question: Floats, sources: dict[int, Source], index: LexicalIndex, lexical: Floats | None
) -> None:
    for generation, source in sources.items():
        if source.embedded == source.passages:
            found[index.numbers(generation)] = 0
    worded = [] if lexical is None else list(map(index.key, best_numbers(lexical, BEST_BY_WORDS)))
    for (generation, position), cosine in index.snapshot.nearest(sources, question.tolist(), NEAREST, worded).items():
        found[index.first[generation] + position] = cosine
