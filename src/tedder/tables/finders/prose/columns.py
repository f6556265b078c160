"""What the patterns read, row by row: one column for each slot, and the rows of each constant."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import dropwhile

import numpy as np

from tedder.tables.field_types import make_field
from tedder.tables.finders.prose.frame_words import COPULAS, NEGATIONS, NUMBER_WORDS, SMALL_COUNTS
from tedder.tables.finders.prose.grammar import Branch, Choice, Slot, Word
from tedder.tables.finders.prose.reader import Sentences, spread
from tedder.tables.finders.prose.tokens import common_start, is_content, shape
from tedder.tables.table import MISSING, Integers
from tedder.text.column import Numbers

_MOST_COUNTED = 3000
_COUNTS = NUMBER_WORDS | SMALL_COUNTS


def bits_of(rows: Integers) -> int:
    """A set of rows as one integer, which intersects fast."""
    mask = np.zeros(int(rows.max(initial=0)) + 1, np.bool_)
    mask[rows] = True
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


@dataclass(eq=False)
class Column:
    slot: Slot
    pattern: int
    rows: Integers
    codes: Integers
    values: list[str]
    choice: Choice | None = None
    """The innermost choice that it is part of."""

    @cached_property
    def bits(self) -> int:
        return bits_of(self.rows)

    @cached_property
    def counts(self) -> Counter[str]:
        """Of a sample of the values, without letter case or a plural's s."""
        counts: Counter[str] = Counter()
        for code, count in Counter(self.codes[:: len(self.codes) // _MOST_COUNTED + 1].tolist()).items():
            counts[self.values[code].lower().rstrip("s.")] += count
        return counts

    @cached_property
    def novelty(self) -> float:
        return sum(count == 1 for count in self.counts.values()) / self.counts.total()

    @cached_property
    def shape(self) -> str:
        """Empty where only the start of a sentence may have made capitals."""
        found = Counter(shape(value.split()[-1]) for value in self.values[:200]).most_common(1)[0][0]
        return "" if found == "name" and self.slot.is_first and not self.slot.before else found

    def numbers(self, places: list[int]) -> Numbers:
        return make_field("", [self.values[code] for code in self.codes[places].tolist()]).row_numbers()

    @cached_property
    def sorted_numbers(self) -> Numbers:
        numbers = self.numbers(spread(range(len(self.rows)), 200))
        return np.sort(numbers[~np.isnan(numbers)])


@dataclass
class Found:
    columns: list[Column] = field(default_factory=list)
    statements: list[tuple[str, Integers]] = field(default_factory=list)
    """Sentences and optional clauses that have no slot."""
    words: list[tuple[list[str], Integers]] = field(default_factory=list)


def collect(sentences: Sentences, row_of_sentence: Integers) -> Found:
    found = Found()
    patterns = sentences.reading_of[sentences.ids]
    numbers, firsts = np.unique(patterns[patterns != MISSING], return_index=True)
    others = [other.matcher.pattern for other in sentences.readings if other.size and not other.matcher.is_statement]
    for number in numbers[np.argsort(firsts)].tolist():
        reading = sentences.readings[number]
        if not len(taken := np.flatnonzero((patterns == number) & (row_of_sentence != MISSING))):
            continue
        pattern, rows, places = reading.matcher.pattern, row_of_sentence[taken], sentences.place[sentences.ids[taken]]
        choices = dict(_choices(pattern))
        found.words.append((_words(pattern), rows))
        taken_by: dict[Branch, Integers] = {}
        found.statements += [(words, rows) for words in _optional_words(pattern, others)]
        for group, chunks, known in zip(reading.matcher.groups, reading.codes, reading.values, strict=True):
            codes = np.concatenate(chunks)[places]
            having, codes = rows[codes != MISSING], codes[codes != MISSING]
            values = [value for value in known if value is not None]
            if not len(having):
                continue
            if isinstance(group, Branch):
                found.words.append((_words(group), having))
                taken_by[group] = having
                found.statements += [(words, having) for words in _optional_words(group, choices[group].branches)]
            elif group.kind == "statement":
                found.statements += [(value, having[codes == code]) for code, value in enumerate(values)]
            else:
                if group.is_quantity:
                    values = [_in_digits(value) if value[0].isalpha() or "-" in value else value for value in values]
                found.columns.append(Column(group, number, having, codes, values, choices.get(group)))
        for column in found.columns:
            if column.pattern == number and column.choice:
                _add_constant_siblings(column, column.choice, taken_by)
    found.columns = [part for column in found.columns for part in _by_turn(column)]
    for column in found.columns:
        _drop_shared_ending(column, found)
    return found


def _by_turn(column: Column) -> list[Column]:
    """In "It is red. It is round.", one pattern gives a different field each time."""
    turns = np.arange(len(column.rows)) - np.searchsorted(column.rows, column.rows)
    sizes = np.bincount(turns)
    if len(sizes) == 1 or sizes[-1] < max(0.98 * sizes[0], 20):
        return [column]
    if np.isin(column.codes[turns > 0], column.codes[turns == 0]).mean() > 0.3 or column.slot.kind != "text":
        return [column]
    parts = []
    for turn in range(len(sizes)):
        used, codes = np.unique(column.codes[turns == turn], return_inverse=True)
        values = [column.values[code] for code in used]
        parts.append(replace(column, rows=column.rows[turns == turn], codes=codes.astype(np.int32), values=values))
    return parts


def _add_constant_siblings(column: Column, choice: Choice, taken_by: dict[Branch, Integers]) -> None:
    """Beside "was lost" and "was found", "is still missing" is one more value."""
    own = next(branch for branch in choice.branches if column.slot in branch.nodes)
    if own.nodes[-1] is not column.slot or len(column.values) > 8 or not all(map(str.islower, column.values)):
        return
    for branch in choice.branches:
        words = list(dropwhile(COPULAS.__contains__, _words(branch)))
        if branch in taken_by and len(branch.slots()) == len(own.slots()) - 1 and any(map(is_content, words)):
            order = np.argsort(rows := np.concatenate([column.rows, taken_by[branch]]))
            column.codes = np.append(column.codes, np.full(len(taken_by[branch]), len(column.values), np.int32))[order]
            column.rows, column.values = rows[order], [*column.values, " ".join(words)]


def _drop_shared_ending(column: Column, found: Found) -> None:
    """Reads "high-priority" as "high" where another phrasing has that."""
    if column.slot.kind != "text" or not all("-" in value for value in column.values[:50]):
        return
    heads, _, endings = zip(*(value.rpartition("-") for value in column.values), strict=True)
    others = (other for other in found.columns if other.slot.kind == "text" and not other.bits & column.bits)
    if len(set(endings)) == 1 and any(not set(heads).isdisjoint(other.values) for other in others):
        column.values = list(heads)
        found.words.append(([endings[0].lower()], column.rows))


def _choices(pattern: Branch) -> Iterator[tuple[Slot | Branch, Choice]]:
    for choice in (node for node in pattern.walk() if isinstance(node, Choice)):
        for branch in choice.branches:
            yield branch, choice
            yield from ((node, choice) for node in branch.nodes if isinstance(node, Slot))


def _words(branch: Branch) -> list[str]:
    return [node.raw.lower().rstrip(".") for node in branch.nodes if isinstance(node, Word) and node.key[0].isalnum()]


def _optional_words(branch: Branch, siblings: list[Branch]) -> list[str]:
    """The words by which it differs from a sibling that is the same without them, if they say something."""
    outline = branch.outline()
    for sibling in siblings:
        shorter = sibling.outline()
        start, extra = len(common_start([outline, shorter])), len(outline) - len(shorter)
        nodes = branch.nodes[start : start + extra]
        if extra > 0 and outline[start + extra :] == shorter[start:] and all(isinstance(node, Word) for node in nodes):
            words = _words(Branch(nodes, []))
            if any(is_content(word) or word in NEGATIONS for word in words):
                return [" ".join(words)]
    return []


def _in_digits(value: str) -> str:
    if not value[0].isalpha():
        return value.replace("-", " ") if "-" in value[1:] and value[0].isdigit() else value
    first, space, rest = value.replace("-", " ").partition(" ")
    return _COUNTS[first.lower()] + space + rest if first.lower() in _COUNTS else value
