"""The sources that requests have selected, kept for as long as their collections stay unchanged."""

import hashlib
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Iterable, Set
from functools import cached_property
from typing import Any

from tedder.store.schema import SHARD_SIZE
from tedder.store.source import Source

MOST_LISTINGS = 64
MOST_SOURCES = 100_000


class Listing:
    """Sources in the order of their locations. Requests share it, so nothing in it may be changed."""

    def __init__(self, sources: list[Source]) -> None:
        self.sources = sources
        self.readable = {source.generation: source for source in sources if source.generation is not None}
        self.failed = [source for source in sources if source.generation is None]
        self.derived: dict[Hashable, Any] = {}
        """What has been worked out from these sources alone."""

    @cached_property
    def shards(self) -> list[int]:
        return sorted({generation // SHARD_SIZE for generation in self.readable})

    @cached_property
    def runs(self) -> list[range]:
        """Of the generations."""
        return runs_of(self.readable.keys())

    @cached_property
    def languages(self) -> list[str]:
        return sorted({source.language for source in self.readable.values()})

    @cached_property
    def generation_at(self) -> dict[str, int]:
        """By the location of each readable source."""
        return {source.location: generation for generation, source in self.readable.items()}

    @cached_property
    def with_tables(self) -> list[int]:
        """Their generations."""
        return [generation for generation, source in self.readable.items() if source.tables]

    @cached_property
    def annotated(self) -> list[Source]:
        """Those with which users' names, definitions or links are stored."""
        return [source for source in self.readable.values() if source.renames]

    @cached_property
    def has_uploads(self) -> bool:
        return any(source.is_upload for source in self.sources)

    def at(self, locations: Iterable[str]) -> list[Source]:
        return [source for location in dict.fromkeys(locations) for source in self._by_location.get(location, ())]

    @cached_property
    def _by_location(self) -> dict[str, list[Source]]:
        found = defaultdict(list)
        for source in self.sources:
            found[source.location].append(source)
        return found


class Listings:
    """Those used last. One is given out only to a transaction that sees the revisions at which it was made."""

    def __init__(self) -> None:
        self._kept: OrderedDict[Hashable, tuple[Hashable, Listing]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, revisions: Hashable, load: Callable[[], list[Source]]) -> Listing:
        with self._lock:
            if key in self._kept and self._kept[key][0] == revisions:
                self._kept.move_to_end(key)
                return self._kept[key][1]
        listing = Listing(load())
        with self._lock:
            self._kept[key] = revisions, listing
            self._kept.move_to_end(key)
            while len(self._kept) > 1 and self._is_full():
                self._kept.popitem(last=False)
        return listing

    def _is_full(self) -> bool:
        return len(self._kept) > MOST_LISTINGS or sum(len(it.sources) for _, it in self._kept.values()) > MOST_SOURCES


def runs_of(numbers: Set[int]) -> list[range]:
    """Each run of consecutive numbers, in order."""
    in_order = sorted(numbers)
    firsts = [each for each in in_order if each - 1 not in numbers]
    ends = [each + 1 for each in in_order if each + 1 not in numbers]
    return list(map(range, firsts, ends))


def digest_of(facts: Iterable[tuple[object, ...]]) -> bytes:
    """A short key for something made from plain facts about many sources."""
    return hashlib.blake2b(repr(list(facts)).encode(errors="backslashreplace"), digest_size=20).digest()
