"""Each owner's memories as arrays, kept between questions and brought up to date by each."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tedder.core.scope import Scope
from tedder.memory.drafts import HASH
from tedder.models.weights import Floats
from tedder.store.memories import Memories

PAUSE_SECONDS = 3600
"""After so long a silence, a message no longer answers the one before."""
ROWS_A_PART = 256
"""So many vectors, as floats, stay in the processor's cache."""


@dataclass(frozen=True)
class Index:
    """One owner's memories, in the order in which they were stored."""

    revision: int
    ids: NDArray[np.int64]
    times: NDArray[np.float64]
    speakers: NDArray[np.int32]
    names: tuple[str, ...]
    """Of the speakers, by number."""
    languages: frozenset[str]
    lengths: NDArray[np.int64]
    terms: NDArray[np.uint32]
    """Those of all the memories, end to end."""
    vectors: tuple[NDArray[np.int8], ...]
    """In parts of ``ROWS_A_PART``, so that an addition copies only the last."""
    scales: Floats
    """What makes each vector of length 1, or 0 for a memory that has none."""
    embedder: str | None
    replaced: Sequence[int] = ()

    @classmethod
    def empty(cls, revision: int, embedder: str | None) -> Self:
        kinds: list[Any] = [np.int64, np.float64, np.int32, np.int64, np.uint32, np.float32]
        ids, times, speakers, lengths, terms, scales = (np.zeros(0, kind) for kind in kinds)
        return cls(revision, ids, times, speakers, (), frozenset(), lengths, terms, (), scales, embedder)

    @property
    def width(self) -> int:
        return self.vectors[0].shape[1] if self.vectors else 0

    def extended(self, rows: Sequence[Any]) -> Self:
        if not rows:
            return self
        ids, times, users, languages, terms, embedders, packed = zip(*rows, strict=True)
        numbers = {name: number for number, name in enumerate(dict.fromkeys((*self.names, *users)))}
        current = [data if name == self.embedder else None for name, data in zip(embedders, packed, strict=True)]
        width = next((len(data) for data in current if data), self.width)
        vectors = np.frombuffer(b"".join([data or bytes(width) for data in current]), np.int8).reshape(len(rows), width)
        earlier = self.vectors if width == self.width else _parts(np.zeros((len(self.ids), width), np.int8))
        squares = np.concatenate([np.einsum("ni,ni->n", part, part) for part in _as_floats(_parts(vectors))])
        return replace(
            self,
            ids=np.append(self.ids, ids),
            times=np.append(self.times, times),
            speakers=np.append(self.speakers, np.array([numbers[user] for user in users], np.int32)),
            names=tuple(numbers),
            languages=self.languages.union(languages),
            lengths=np.append(self.lengths, np.fromiter(map(len, terms), np.int64) // HASH.itemsize),
            terms=np.append(self.terms, np.frombuffer(b"".join(terms), HASH)),
            vectors=(*earlier[:-1], *_parts(np.concatenate([earlier[-1], vectors]) if earlier else vectors)),
            scales=np.append(self.scales, np.where(squares, 1 / np.sqrt(np.maximum(squares, 1)), 0).astype(np.float32)),
        )

    def holders(self, wanted: Sequence[int]) -> dict[int, tuple[NDArray[np.int64], NDArray[np.int64]]]:
        """For each term, the rows that hold it and how often. One pass, sifted by the hashes' low halves."""
        sieve = np.zeros(1 << 16, np.bool_)
        sieve[np.array(wanted, np.uint32).astype(np.uint16)] = True
        places = np.flatnonzero(sieve[self.terms.astype(np.uint16)])
        found, ends = self.terms[places], np.cumsum(self.lengths)
        rows = {term: np.searchsorted(ends, places[found == term], "right") for term in wanted}
        return {term: np.unique(each, return_counts=True) for term, each in rows.items()}

    def closeness(self, vector: Floats) -> Floats:
        """The cosine of each memory."""
        if not self.width:
            return np.zeros(len(self.ids), np.float32)
        products: Floats = np.concatenate([part @ vector for part in _as_floats(self.vectors)])
        return products * self.scales

    def vectors_of(self, ids: Sequence[int]) -> list[tuple[int, Floats]]:
        rows = np.flatnonzero(np.isin(self.ids, ids) & (self.scales > 0))
        return [
            (int(self.ids[row]), self.vectors[row // ROWS_A_PART][row % ROWS_A_PART] * self.scales[row]) for row in rows
        ]

    def talks(self) -> NDArray[np.int64]:
        """For each memory, the number of its talk. A pause starts a new one."""
        return np.cumsum(np.abs(np.diff(self.times, prepend=self.times[:1])) > PAUSE_SECONDS)


class Indexes:
    """The index of each owner. Threads may share it, since an index is never changed, only replaced."""

    def __init__(self, memories: Memories) -> None:
        self._memories, self._lock = memories, threading.Lock()
        self._by_owner: dict[str, Index] = {}

    def visible(self, scope: Scope, embedder: str | None) -> list[Index]:
        with self._lock:
            usable = {owner: each for owner, each in self._by_owner.items() if each.embedder == embedder}
            known = {owner: (each.revision, int(each.ids.max(initial=0))) for owner, each in usable.items()}
            found = []
            for owner, revision, rows, replaced in self._memories.shelves(scope, known):
                is_current = owner in usable and usable[owner].revision == revision
                index = usable[owner] if is_current else Index.empty(revision, embedder)
                self._by_owner[owner] = replace(index.extended(rows), replaced=replaced)
                found.append(self._by_owner[owner])
            return [each for each in found if len(each.ids)]

    def clear(self) -> None:
        with self._lock:
            self._by_owner.clear()


def _parts(vectors: NDArray[np.int8]) -> tuple[NDArray[np.int8], ...]:
    return tuple(vectors[start : start + ROWS_A_PART] for start in range(0, len(vectors), ROWS_A_PART))


def _as_floats(parts: Sequence[NDArray[np.int8]]) -> Iterator[Floats]:
    return (part.astype(np.float32) for part in parts)
