"""One file's share of a table, with each row's typed values as a number that can be compared."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tedder.core.regex import regex
from tedder.tables.field_types import fold
from tedder.tables.finders.union.families import file_of
from tedder.tables.labels import is_keyish, is_short_for, is_unique, nouns_of, stem_words
from tedder.tables.part_names import period_of
from tedder.tables.table import MISSING, Field, Mask, Table
from tedder.text.column import Numbers
from tedder.text.word_forms import name_words

Hashes = NDArray[np.uint64]

DAY = 86_400
_YEAR_100 = -59e9
"""In seconds. Dates without a year lie before it."""
_OF_THE_EXPORT = regex(r"\b(?:updated?|modified|changed|edited|exported|extracted|synced|last|as of|geandert)\b")
_EXACT_FLOATS = 1e15


class Part:
    """``fields`` has one place for each column of the whole."""

    def __init__(self, table: Table, fields: Sequence[Field | None]) -> None:
        self.table, self.fields = table, fields
        self.name = file_of(table)
        self.period = period_of(self.name)
        self.kept: Mask = np.ones(len(table), np.bool_)
        """False for a row that another part has too, or has replaced."""
        self._hashes: dict[tuple[int, int], Hashes] = {}

    def __len__(self) -> int:
        return len(self.table)

    def field(self, column: int) -> Field:
        field = self.fields[column]
        assert field is not None
        return field

    @cached_property
    def date_column(self) -> int | None:
        """That of the day on which each row happened."""
        dates = (n for n, field in enumerate(self.fields) if field and field.kind == "date")
        own = (n for n in dates if not is_of_the_export(self.field(n)))
        return next((n for n in own if np.isnan(self.field(n).row_numbers()).mean() < 0.2), None)

    @cached_property
    def times(self) -> Numbers | None:
        if self.date_column is None:
            return None
        times = self.field(self.date_column).row_numbers()
        # The 5 March of a file named 2023 is not that of one named 2024.
        return times + 366 * DAY * self.period[0] if self.period and np.nanmax(times) < _YEAR_100 else times

    @cached_property
    def readings(self) -> list["Part"]:
        """Itself, and again with the second reading of its values where they have one."""
        fields = [replace(f, numbers=f.other_numbers) if f and f.other_numbers is not None else f for f in self.fields]
        return [self] if fields == list(self.fields) else [self, Part(self.table, fields)]

    @cached_property
    def last(self) -> float:
        """The latest time that it gives, or 0."""
        stamps = [field.numbers for field in self.fields if field and is_of_the_export(field)]
        times = np.concatenate([[] if self.times is None else self.times, *stamps])
        return 0 if np.isnan(times).all() else float(np.nanmax(times))

    @cached_property
    def whole_span(self) -> tuple[float, float]:
        return self.span(slice(None))

    def span(self, rows: Mask | slice) -> tuple[float, float]:
        """From the first day to the last under any reading. Without dates, it is all time."""
        times = np.concatenate([[] if each.times is None else each.times[rows] for each in self.readings])
        times = times[~np.isnan(times)] // DAY
        return (float(times.min()), float(times.max())) if len(times) else (-np.inf, np.inf)

    def hashes(self, column: int, beside: "Part") -> Hashes:
        """Equal where the values are, however they are written. ``beside`` is the part that they are compared with."""
        field, other = self.field(column), beside.field(column)
        is_typed = field.kind != "text" and (field.kind == other.kind or not other.values)
        # A spreadsheet drops the seconds on saving, or the whole time.
        step = (60 if field.precision == other.precision else DAY) if field.kind == "date" else 1
        key = column, step if is_typed else 0
        if key not in self._hashes:
            self._hashes[key] = np.append(_value_hashes(field, key[1]), np.uint64(0))[field.codes]
        return self._hashes[key]

    @cached_property
    def text_hashes(self) -> Hashes:
        texts = self.table.units.texts
        spaced = (" ".join(text.split()) for text in texts) if self.table.layout == "prose" else texts
        return np.fromiter(map(hash, spaced), np.int64, len(texts)).view(np.uint64)

    def is_key(self, column: int) -> bool:
        """Whether it tells the rows apart, and is called a key or opens the table with codes."""
        field = self.field(column)
        if field.kind not in ("text", "number") or field.unit or not is_unique(field):
            return False
        is_code = all(re.fullmatch(r"[\w#/-]*\d[\w/-]*", value) for value in field.values[:20])
        return is_keyish(field) or (is_code and field is self.table.fields[0])

    def is_own_key(self, column: int) -> bool:
        """Whether it names the row itself, as order_id does among orders, and not what the row is about."""
        nouns = nouns_of(self.table)
        is_own = all(any(is_short_for(word, noun) for noun in nouns) for word in stem_words(self.field(column)))
        return is_own and not self.is_row_number(column)

    def is_row_number(self, column: int) -> bool:
        field = self.field(column)
        if field.kind != "number" or not (is_keyish(field) or field is self.table.fields[0]) or not is_unique(field):
            return False
        return field.numbers[0] in (0, 1) and bool((np.diff(field.row_numbers()) == 1).all())

    def may_be_state(self, column: int) -> bool:
        """Whether it is of the kind that changes between exports: one of a few words, or filled in later."""
        field = self.field(column)
        is_word = field.kind in ("text", "flag") and len(field.values) <= min(8, max(1, len(self) // 3))
        return is_word or is_of_the_export(field) or bool((field.codes == MISSING).any())


def is_of_the_export(field: Field) -> bool:
    return field.kind == "date" and bool(_OF_THE_EXPORT.search(" ".join(name_words(field.name))))


def mixed(columns: Sequence[Hashes]) -> Hashes:
    mix = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        mix = (mix ^ column ^ (column >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
        mix ^= mix >> np.uint64(29)
    return mix


def paired(one: Hashes, other: Hashes) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The places of equal rows. What stands twice in one and three times in the other makes two pairs."""
    order, other_order = np.argsort(one, kind="stable"), np.argsort(other, kind="stable")
    one, other = one[order], other[other_order]
    places = np.searchsorted(other, one) + np.arange(len(one)) - np.searchsorted(one, one)
    found = (places < len(other)) & (other[np.minimum(places, len(other) - 1)] == one)
    return order[found], other_order[places[found]]


def _value_hashes(field: Field, step: int) -> Hashes:
    """By text if ``step`` is 0."""
    numbers = field.numbers // step if step > 1 else field.numbers.round(6)
    hashes: Hashes = (numbers + 0.0).view(np.uint64) + np.uint64(1)
    by_text = np.flatnonzero(~(np.abs(numbers) < _EXACT_FLOATS)).tolist() if step else range(len(numbers))
    texts = (fold(field.values[code]).lstrip("0") for code in by_text)  # A spreadsheet drops the zeros of a code.
    hashes[by_text] = np.fromiter(map(hash, texts), np.int64, len(by_text)).view(np.uint64)
    return hashes
