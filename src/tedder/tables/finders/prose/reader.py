"""Read all sentences: learn from a sample, match the rest, and learn again from what is left."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise
from typing import TypeVar

import numpy as np

from tedder.tables.finders.prose.dates import DateShapes
from tedder.tables.finders.prose.grammar import Branch, Choice, Node, Slot
from tedder.tables.finders.prose.learner import learn
from tedder.tables.finders.prose.matcher import Cells, Matcher
from tedder.tables.finders.prose.refinement import settle
from tedder.tables.finders.prose.span_kinds import LEAST_SENTENCES
from tedder.tables.finders.prose.tokens import sentences, tokenize
from tedder.tables.table import MISSING, Integers

Item = TypeVar("Item")

_SAMPLE = 700
_PROBE = 70
_ROUNDS = 4
_CHUNK = 20_000
_LONGEST = 2500
_GOLDEN = 0.6180339887498949


def spread(items: Sequence[Item], size: int) -> list[Item]:
    """A sample from all over, in order. Even steps could fall in with phrasings that take turns."""
    if len(items) <= size:
        return list(items)
    starts = [n * len(items) // size for n in range(size + 1)]
    return [items[start + int(n * _GOLDEN % 1 * (end - start))] for n, (start, end) in enumerate(pairwise(starts))]


def _cover(patterns: list[Branch], least: float) -> bool:
    """Whether patterns with slots read this many entries of their sample."""
    varying = (pattern for pattern in patterns if pattern.slots()[0].kind != "statement")
    return len({span.entry for pattern in varying for span in pattern.spans}) >= least


def _has_optional_neighbours(pattern: Branch) -> bool:
    """Only the few sentences that fill both show to which of two such slots a value belongs."""
    slots = [any(slot.is_adjacent for branch in _options(node) for slot in branch.slots()) for node in pattern.nodes]
    return any(map(all, pairwise(slots)))


def _options(node: Node) -> list[Branch]:
    return node.branches if isinstance(node, Choice) else []


@dataclass(eq=False)
class Reading:
    """What one pattern read. For each of its groups, ``codes`` has a code for each distinct sentence."""

    matcher: Matcher
    size: int = 0
    codes: list[list[Integers]] = field(default_factory=list)
    values: list[dict[str | None, int]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.codes = [[] for _ in self.matcher.groups]
        self.values = [{None: MISSING} for _ in self.matcher.groups]

    def add(self, rows: list[Cells], is_checked: bool) -> list[int]:
        """Returns the indexes of the rows that were kept."""
        columns = list(zip(*rows, strict=True))
        refused: set[int] = set()
        for group, cells, known in zip(self.matcher.groups, columns, self.values, strict=True):
            if isinstance(group, Slot) and group.kind == "text" and not is_checked:
                odd = {cell for cell in set(cells).difference(known) if not self.matcher.accepts(group, cell)}
                refused.update(index for index, cell in enumerate(cells if odd else ()) if cell in odd)
        kept = [index for index in range(len(rows)) if index not in refused] if refused else list(range(len(rows)))
        for cells, known, codes in zip(columns, self.values, self.codes, strict=True):
            cells = tuple(cells[index] for index in kept) if refused else cells
            new = [cell for cell in dict.fromkeys(cells) if cell not in known]
            known.update(zip(new, count(len(known) - 1)))
            codes.append(np.fromiter(map(known.__getitem__, cells), np.int32, len(cells)))
        self.size += len(kept)
        return kept


class Sentences:
    """The sentences of all entries. Each distinct one is read once."""

    def __init__(self, bodies: Iterable[str], shapes: DateShapes) -> None:
        self.shapes = shapes
        ids: dict[str, int] = {}
        found: list[int] = []
        counts = []
        for body in bodies:
            parts = sentences(body) if body else []
            counts.append(len(parts))
            found += [ids.setdefault(part, len(ids)) for part in parts]
        self.texts = list(ids)
        self.ids = np.array(found, np.int32)
        """For each sentence in reading order, its index in ``texts``."""
        self.entries = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        self.starts = np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])
        self.readings: list[Reading] = []
        self.reading_of = np.full(len(ids), MISSING, np.int32)
        self.place = np.zeros(len(ids), np.int32)
        """For each distinct sentence, its index within its reading."""

    def read(self, is_dated: bool) -> None:
        """Without dates it is more likely a licence than a diary, and a small sample must show patterns first."""
        everywhere = range(len(self.starts) - 1)
        is_probed = not is_dated and len(everywhere) > 2 * _PROBE
        if is_probed and not _cover(self._learn(spread(everywhere, _PROBE), is_probe=True), 0.3 * _PROBE):
            return
        sample = spread(everywhere, _SAMPLE)
        for _ in range(_ROUNDS):
            left = self.unread()
            patterns = self._learn(sample)
            if not self.readings and len(everywhere) > _SAMPLE and any(map(_has_optional_neighbours, patterns)):
                patterns = self._learn(spread(everywhere, 4 * _SAMPLE))
            if not self.readings and not _cover(patterns, 0.4 * min(len(sample), _SAMPLE // 2)):
                break
            self._match(patterns)
            unread = self.unread()
            if len(unread) < LEAST_SENTENCES:
                break
            # What the last round hardly lessened is free text.
            if len(everywhere) <= _SAMPLE or len(unread) > 0.7 * len(left):
                break
            # Beside sentences that were read, an odd value shows as a value and not as a new phrasing.
            odd = spread(np.unique(self.entries[unread]).tolist(), _SAMPLE // 2)
            if not self._have_words_in_common(unread):
                break
            sample = sorted({*odd, *spread(everywhere, _SAMPLE // 3)})

    def unread(self) -> Integers:
        return np.flatnonzero(self.reading_of[self.ids] == MISSING).astype(np.int32)

    def _have_words_in_common(self, unread: Integers) -> bool:
        if len(unread) > 20:
            return True
        words = [word for index in self.ids[unread] for word in set(self.texts[index].split()) if len(word) > 3]
        return any(words.count(word) >= LEAST_SENTENCES for word in words)

    def _learn(self, entries: list[int], is_probe: bool = False) -> list[Branch]:
        places = [place for entry in entries for place in range(self.starts[entry], self.starts[entry + 1])[:30]]
        places = [place for place in places if len(self.texts[self.ids[place]]) <= _LONGEST][: 5 * _SAMPLE]
        texts = [self.texts[self.ids[place]] for place in places]
        self.shapes.learn(spread(texts, 300))
        spans = {text: tokenize(text, self.shapes, 0, 0) for text in dict.fromkeys(texts)}
        patterns = learn(
            [
                spans[text]._replace(sentence=place, entry=int(self.entries[place]))
                for place, text in zip(places, texts, strict=True)
            ],
            is_probe,
        )
        settle(patterns)
        return patterns

    def _match(self, patterns: list[Branch]) -> None:
        readings = [Reading(Matcher(pattern, self.shapes)) for pattern in patterns]
        readings.sort(key=lambda reading: (reading.matcher.is_free, -len(reading.matcher.pattern.content_words())))
        first = len(self.readings)
        self.readings += readings
        # Rare patterns and fixed sentences come last, as a few records may be alike by chance.
        rare = min(10, 0.1 * max((len(pattern.spans) for pattern in patterns), default=0))
        tries = sorted(
            (reading.matcher.is_statement or len(reading.matcher.pattern.spans) < rare, is_lenient, number)
            for number, reading in enumerate(readings, first)
            for is_lenient in (False, True)
        )
        pending = np.flatnonzero(self.reading_of == MISSING)
        for start in range(0, len(pending), _CHUNK):
            left = [index for index in pending[start : start + _CHUNK].tolist() if len(self.texts[index]) <= _LONGEST]
            for _, is_lenient, number in tries:
                left = self._try(number, left, is_lenient)

    def _try(self, number: int, indexes: list[int], is_lenient: bool) -> list[int]:
        """Returns the sentences that the pattern did not take."""
        reading = self.readings[number]
        texts = map(self.texts.__getitem__, indexes)
        if is_lenient:
            rows = list(map(reading.matcher.lenient, texts))
        else:
            rows = [match and match.groups() for match in map(reading.matcher.strict, texts)]
        matched = [index for index, row in zip(indexes, rows, strict=True) if row]
        if not matched:
            return indexes
        size = reading.size
        taken = np.array(matched)[reading.add([row for row in rows if row], is_checked=is_lenient)]
        self.reading_of[taken] = number
        self.place[taken] = np.arange(size, reading.size)
        left = np.array(indexes)
        return list(left[self.reading_of[left] == MISSING].tolist())
