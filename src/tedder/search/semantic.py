"""Closeness in meaning between a question and the passages that have vectors."""

from collections import ChainMap, defaultdict
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from tedder.models.local import LocalModels
from tedder.models.weights import Floats
from tedder.search.lexical import LexicalIndex, best_numbers
from tedder.store.snapshot import Snapshot, once_per_listing
from tedder.store.source import Source

STORED = np.dtype("<f2")
EXACT_UP_TO = 50_000
"""Of more vectors than this, a store that has an index is asked for the nearest."""
NEAREST = 200
BEST_BY_WORDS = 1000
SOURCES_AT_ONCE = 100
JOINED_BELOW = 64

_Version = tuple[int, int, str | None]
"""A generation, how many vectors it has, and their model."""
_Vectors = tuple[NDArray[np.int64], Floats]


def embedded_passages(source: Source, models: LocalModels) -> int:
    """Vectors from a model that is no longer the setting do not count."""
    return source.embedded if source.embedder in models.embedder_names(source.language) else 0


@dataclass
class _Stack:
    """The vectors of some sources. Those of small ones are joined, so that each product covers many."""

    own: dict[_Version, _Vectors]
    blocks: list[_Vectors]
    """With the numbers of their passages in the index."""


@dataclass(eq=False)
class _Embedded:
    """The sources of one listing whose vectors are from one model."""

    sources: dict[int, Source]
    vectors: int


class SemanticIndex:
    """Keeps the last search's vectors in memory for the next. A generation's vectors only ever grow."""

    def __init__(self, models: LocalModels) -> None:
        self._models = models
        self._loaded: dict[_Embedded, _Stack] = {}

    def similarities(
        self, text: str, index: LexicalIndex, models: LocalModels | None = None, lexical: Floats | None = None
    ) -> Floats:
        """The cosine for each passage, numbered as in ``index``; NaN where it has no vector.

        From an index, it is 0 for a passage that is neither among the nearest nor among the best in ``lexical``.
        """
        models = models or self._models
        found = np.full(index.size, np.nan, np.float32)
        by_model: dict[str, list[tuple[str, _Embedded]]] = defaultdict(list)
        for (model, language), embedded in _embedded(index.snapshot).items():
            if models.vector_model(language) == model:
                by_model[model].append((language, embedded))
        loaded: dict[_Embedded, _Stack] = {}
        for parts in by_model.values():
            if (asked := models.vectors([text], parts[0][0])) is None:
                continue
            if index.snapshot.has_vector_index and sum(each.vectors for _, each in parts) > EXACT_UP_TO:
                _ask_index(
                    found, asked[0], {n: it for _, each in parts for n, it in each.sources.items()}, index, lexical
                )
                continue
            for _, embedded in parts:
                loaded[embedded] = self._loaded.get(embedded) or _stacked(self._vectors(index, embedded), index)
                for numbers, vectors in loaded[embedded].blocks:
                    if asked.shape[1] == vectors.shape[1]:
                        found[numbers] = np.einsum("ni,i->n", vectors, asked[0])
        self._loaded = loaded
        return found

    def _vectors(self, index: LexicalIndex, embedded: _Embedded) -> dict[_Version, _Vectors]:
        known = ChainMap(*(stack.own for stack in self._loaded.values()))
        versions = [(generation, each.embedded, each.embedder) for generation, each in embedded.sources.items()]
        found = {version: known[version] for version in versions if version in known}
        lacking = {version[0]: version for version in versions if version not in found}
        for start in range(0, len(generations := list(lacking)), SOURCES_AT_ONCE):
            stored = index.snapshot.vectors_of(generations[start : start + SOURCES_AT_ONCE])
            for generation, (positions, data) in stored.items():
                vectors = np.frombuffer(data, STORED).reshape(len(positions), -1).astype(np.float32)
                found[lacking[generation]] = np.array(positions), vectors
        return found


@once_per_listing
def _embedded(snapshot: Snapshot) -> dict[tuple[str, str], _Embedded]:
    """By model and language."""
    found: dict[tuple[str, str], dict[int, Source]] = defaultdict(dict)
    for generation, source in snapshot.sources.items():
        if source.embedded and source.embedder:
            found[source.embedder, source.language][generation] = source
    return {key: _Embedded(own, sum(each.embedded for each in own.values())) for key, own in found.items()}


def _stacked(own: dict[_Version, _Vectors], index: LexicalIndex) -> _Stack:
    blocks: list[_Vectors] = []
    small: dict[int, list[_Version]] = defaultdict(list)
    for version, (positions, vectors) in own.items():
        if len(positions) < JOINED_BELOW:
            small[vectors.shape[1]].append(version)
        else:
            blocks.append((index.first[version[0]] + positions, vectors))
    for versions in small.values():
        sizes = [len(own[each][0]) for each in versions]
        positions = np.concatenate([own[each][0] for each in versions])
        vectors = np.concatenate([own[each][1] for each in versions])
        blocks.append((np.repeat([index.first[each[0]] for each in versions], sizes) + positions, vectors))
        for version, size, end in zip(versions, sizes, accumulate(sizes), strict=True):
            own[version] = own[version][0], vectors[end - size : end]  # So that they are in memory only once.
    return _Stack(own, blocks)


def _ask_index(
    found: Floats, question: Floats, sources: dict[int, Source], index: LexicalIndex, lexical: Floats | None
) -> None:
    for generation, source in sources.items():
        if source.embedded == source.passages:
            found[index.numbers(generation)] = 0
    worded = [] if lexical is None else index.keys(best_numbers(lexical, BEST_BY_WORDS))
    for (generation, position), cosine in index.snapshot.nearest(sources, question.tolist(), NEAREST, worded).items():
        found[index.first[generation] + position] = cosine
