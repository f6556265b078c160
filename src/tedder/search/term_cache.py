"""What recent searches worked out for each term, so that the next one over the same sources need not."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tedder.models.weights import Floats
from tedder.store.listings import digest_of
from tedder.store.snapshot import Snapshot, once_per_listing

MOST_BYTES = 48_000_000
ENTRY_BYTES = 400

Strengths = tuple[NDArray[np.int64] | slice, Floats]
"""Some passages' numbers, or a slice of all, and how strongly each holds a term."""


class TermCache:
    def __init__(self) -> None:
        self.postings: dict[str, tuple[NDArray[np.int64], Floats]] = {}
        self.spread: dict[str, Strengths] = {}
        """With the credit from neighbouring passages."""
        self._bytes = 0

    @property
    def is_full(self) -> bool:
        return self._bytes > MOST_BYTES

    def count(self, strengths: Strengths) -> None:
        self._bytes += ENTRY_BYTES + sum(part.nbytes for part in strengths if isinstance(part, np.ndarray))


def cache_for(snapshot: Snapshot) -> TermCache:
    """A generation never changes, and only a search of exactly the same ones shares their cache."""
    holder = _holder(_versions(snapshot))
    if holder[0].is_full:
        holder[0] = TermCache()  # Not emptied, since another thread may be using it.
    return holder[0]


@once_per_listing
def _versions(snapshot: Snapshot) -> bytes:
    sources = snapshot.sources.values()
    return digest_of((it.generation, it.location, it.fingerprint, it.passages, it.words) for it in sources)


@lru_cache(maxsize=2)
def _holder(_versions: bytes) -> list[TermCache]:
    return [TermCache()]
