"""BM25 over the passages of a snapshot, with statistics from those passages alone."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tedder.models.weights import Floats
from tedder.search.postings import IN_HEADING
from tedder.search.term_cache import Strengths, cache_for
from tedder.store.entries import ENTRY
from tedder.store.snapshot import Key, Snapshot, once_per_listing
from tedder.text.terms import terms

K1 = 1.2
B = 0.6
HEADING_LENGTH = 5
# What a word is worth to the passages before and after the one that holds it, nearest first.
NEIGHBOUR_WORTH = (0.4, 0.3, 0.2)
COMMON = 1 / 100
"""A term in this share of the passages is faster to score for all of them at once."""
_NOWHERE = np.empty(0, np.int64), np.empty(0, np.float32)


class _Numbering:
    """Passages are numbered end to end, so that scores are plain arrays."""

    def __init__(self, snapshot: Snapshot) -> None:
        sources = snapshot.sources
        self._sizes = [source.passages for source in sources.values()]
        self.size = sum(self._sizes)
        self.first = dict(zip(sources, itertools.accumulate(self._sizes, initial=0), strict=False))
        self.mean_length = max(1, sum(source.words for source in sources.values())) / max(1, self.size)
        tagged: dict[str, list[NDArray[np.int64]]] = defaultdict(list)
        for generation, source in sources.items():
            for term in set(terms(" ".join(source.tags), source.language)) if source.tags else ():
                tagged[term].append(self.first[generation] + np.arange(source.passages))
        self.tagged = {term: np.concatenate(parts) for term, parts in tagged.items()}
        """The passages of the sources that have a term in their tags."""
        self._generations, self._starts = np.array(list(sources)), np.array(list(self.first.values()))

    def generations_of(self, numbers: Sequence[int] | NDArray[np.int64]) -> list[int]:
        found: list[int] = self._generations[np.searchsorted(self._starts, numbers, "right") - 1].tolist()
        return found

    def shares(self) -> list[Floats]:
        """At each distance, what a passage's terms are worth to its neighbour: nothing, in another source."""
        if len(self._sizes) == 1:
            return [np.array(worth, np.float32) for worth in NEIGHBOUR_WORTH]
        source = np.repeat(self._generations, self._sizes)
        same = (source[distance:] == source[:-distance] for distance in itertools.count(1))
        return [np.float32(worth) * is_same for worth, is_same in zip(NEIGHBOUR_WORTH, same, strict=False)]


@once_per_listing
def _numbering(snapshot: Snapshot) -> _Numbering:
    return _Numbering(snapshot)


class LexicalIndex:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.languages = snapshot, snapshot.listing.languages
        self._numbering = numbering = _numbering(snapshot)
        self.size, self.first, self._tagged = numbering.size, numbering.first, numbering.tagged
        self._cache = cache_for(snapshot)
        self._fetched = self._cache.postings

    def key(self, number: int) -> Key:
        return self.keys([number])[0]

    def keys(self, numbers: Sequence[int]) -> list[Key]:
        pairs = zip(self._numbering.generations_of(numbers), numbers, strict=True)
        return [(generation, number - self.first[generation]) for generation, number in pairs]

    def numbers(self, generation: int) -> slice:
        return slice(self.first[generation], self.first[generation] + self.snapshot.sources[generation].passages)

    def fetch(self, wanted: Iterable[str]) -> None:
        """Read these terms' postings in one query."""
        rows: dict[str, list[tuple[int, bytes]]] = {term: [] for term in wanted if term not in self._fetched}
        for term, generation, first, entries in self.snapshot.postings(rows) if rows else ():
            rows[term].append((self.first[generation] + first, entries))
        for term, batches in rows.items():
            if not batches:
                self._fetched[term] = _NOWHERE
                self._cache.count(_NOWHERE)
                continue
            entries_ = np.frombuffer(b"".join(data for _, data in batches), ENTRY)
            starts = np.array([start for start, _ in batches], np.int64)
            numbers = np.repeat(starts, [len(data) // ENTRY.itemsize for _, data in batches]) + entries_["passage"]
            count = entries_["count"].astype(np.float32)
            usual = HEADING_LENGTH if term.startswith(IN_HEADING) else self._numbering.mean_length
            damping = K1 * (1 - B + B * entries_["length"].astype(np.float32) / usual)
            self._fetched[term] = numbers, count * (K1 + 1) / (count + damping)
            self._cache.count(self._fetched[term])

    def frequency(self, term: str) -> int:
        """How many passages hold the term, in their text or their source's tags."""
        if term not in self._fetched:
            self.fetch([term])
        held = len(self._fetched[term][0])
        return min(self.size, held + len(self._tagged[term])) if term in self._tagged else held

    def languages_of(self, term: str) -> set[str]:
        """The languages of the sources that hold a term."""
        self.fetch([term])
        holders = set(self._numbering.generations_of(self._fetched[term][0]))
        return {self.snapshot.sources[generation].language for generation in holders}

    def holding(self, wanted: set[str]) -> NDArray[np.bool_]:
        """For each passage, whether it holds all these terms."""
        self.fetch(wanted)
        held = np.concatenate([self._fetched[term][0] for term in wanted])
        holds: NDArray[np.bool_] = np.bincount(held, minlength=self.size) == len(wanted)
        return holds

    def marked(self, term: str) -> list[int]:
        """The passages that hold a term, in order."""
        self.fetch([term])
        return sorted(self._fetched[term][0].tolist())

    def rarity(self, frequency: int) -> float:
        return float(np.log1p((self.size - min(frequency, self.size) + 0.5) / (frequency + 0.5)))

    def scores(self, words: Sequence[dict[str, float]], neighbours: bool = True) -> Floats:
        """Each word is its terms with their weights; a passage earns the best one of each word."""
        self.fetch(term for word in words for term in word)
        total = np.zeros(self.size, np.float32)
        for word in words:
            earned = [part for term, weight in word.items() for part in self._earned(term, weight, neighbours)]
            if len(earned) == 1:
                total[earned[0][0]] += earned[0][1]
            elif earned:
                best = np.zeros(self.size, np.float32)
                for numbers, score in earned:
                    best[numbers] = np.maximum(best[numbers], score)
                total += best
        return total

    def heading_scores(self, words: Sequence[dict[str, float]]) -> Floats:
        """As ``scores``, for each passage's nearest heading alone."""
        return self.scores([{IN_HEADING + term: weight for term, weight in word.items()} for word in words], False)

    def _earned(self, term: str, weight: float, neighbours: bool) -> Iterator[Strengths]:
        if len(self._fetched[term][0]):
            numbers, strength = self._spread(term) if neighbours else self._fetched[term]
            yield numbers, weight * strength
        if term in self._tagged:
            yield self._tagged[term], np.array([weight], np.float32)

    def _spread(self, term: str) -> Strengths:
        """Credit a term to nearby passages of the same source: a table row's caption, a pronoun's name."""
        if known := self._cache.spread.get(term):
            return known
        numbers, strength = self._fetched[term]
        own = np.zeros(self.size, np.float32)
        own[numbers] = strength
        spread = own.copy()
        for distance, share in enumerate(self._shares, 1):
            np.maximum(spread[distance:], own[:-distance] * share, out=spread[distance:])
            np.maximum(spread[:-distance], own[distance:] * share, out=spread[:-distance])
        reached = slice(None) if len(numbers) > COMMON * self.size else np.flatnonzero(spread > 0)
        found: Strengths = reached, spread[reached]
        if not self._cache.is_full:
            self._cache.spread[term] = found
            self._cache.count(found)
        return found

    @cached_property
    def _shares(self) -> list[Floats]:
        return self._numbering.shares()


def best_numbers(scores: Floats, limit: int) -> list[int]:
    """The passages with the highest scores above zero, best first; ties in the order of the text."""
    # The last of the best in a sample is no higher than that of all, and rules most of them out in one pass.
    sample = scores[:: max(1, math.isqrt(len(scores) // max(1, limit)))]
    floor = np.sort(sample)[-limit] if len(sample) > limit else 0
    above = np.flatnonzero(scores >= floor if floor > 0 else scores > 0)
    if len(above) > limit:
        above = above[scores[above] >= np.sort(scores[above])[-limit]]
    best: list[int] = above[np.argsort(-scores[above], kind="stable")[:limit]].tolist()
    return best
