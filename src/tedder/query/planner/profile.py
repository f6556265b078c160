"""What the planner needs to know about a table's fields, worked out once."""

import re
from functools import cache, cached_property
from weakref import WeakKeyDictionary, proxy

import numpy as np

from tedder.query.planner.operators import DIMENSION_HEADERS
from tedder.query.planner.vocabulary import (
    GRAMMAR,
    IDENTIFIERS,
    MONEY,
    MONEY_NAMES,
    PEOPLE,
    QUANTITIES,
    RANKS,
    SAME_NAMES,
    UNITS,
)
from tedder.query.tree import Column
from tedder.tables.namesakes import namesakes_of
from tedder.tables.table import MISSING, Field, Table
from tedder.text.word_forms import is_plural, name_words, plain_words, singular

MOSTLY_DISTINCT = 0.7
FREE_TEXT_WORDS = 4.0
LONGEST_TITLE = 12
_LIST_MARK = re.compile(r"[,;/&\n]| and ")
_SAMPLE = 200
_DURATIONS = frozenset("time duration delay wait length late runtime".split())


class Profile:
    def __init__(self, table: Table) -> None:
        self.table: Table = proxy(table)
        self.names = [field.name for field in table.fields]
        self.is_ordered, self.is_flag = cache(self._is_ordered), cache(self._is_flag)
        self.holds_years, self.is_identifier = cache(self._holds_years), cache(self._is_identifier)
        self.measuring = cache(self._measuring)
        self.size = int(table.units.fit.sum())
        self._filled = {field: int((field.codes != MISSING)[table.units.fit].sum()) for field in table.fields}
        self.fields = [field for field in table.fields if self._filled[field]]
        self.texts = [field for field in self.fields if field.kind == "text"]
        self.dates = [field for field in self.fields if field.kind == "date"]
        self.free_texts = [field for field in self.texts if _is_free_text(field)]
        self.measures = [field for field in self.fields if field.kind in ("number", "clock")]
        self.clocks = [field for field in self.fields if field.kind == "clock"]

    def field(self, column: Column | None) -> Field:
        return next(field for field in self.table.fields if column and field.name == column.field)

    def is_full(self, field: Field) -> bool:
        return self._filled[field] == self.size

    def variety(self, field: Field) -> float:
        """1 for a field with another value in each row, and near 0 for one with a few categories."""
        return min(1.0, len(field.values) / max(1, self._filled[field]))

    def _is_ordered(self, field: Field) -> bool:
        """Whether its values can be compared, if only by the numbers that they start with."""
        if field.kind != "text":
            return True
        are_codes = any(value[:1] in "0+" and value[1:2].isdigit() for value in field.values[:_SAMPLE])
        return not are_codes and bool(np.mean(~np.isnan(field.numbers)) >= 0.5)

    def _is_flag(self, field: Field) -> bool:
        return field.kind == "flag" or (field.kind == "number" and set(field.numbers.tolist()) == {0, 1})

    def is_rank(self, field: Field) -> bool:
        return (
            self.is_ordered(field)
            and field.kind in ("number", "text")
            and (is_called(field, RANKS) or name_words(field.name) in (("seed",), ("peak",)))
        )

    def _holds_years(self, field: Field) -> bool:
        numbers = field.numbers[~np.isnan(field.numbers)]
        if field.kind not in ("number", "text") or field.unit or len(numbers) * 2 < len(field.numbers):
            return False
        plausible = bool(np.all((numbers >= 1700) & (numbers <= 2100) & (numbers % 1 == 0)))
        return plausible or is_called(field, {"year", "yr", "jahr"})

    def _is_identifier(self, field: Field) -> bool:
        """A number that names its row, and that nobody would add up."""
        if self.holds_years(field) or self.is_rank(field) or name_words(field.name)[-1:] in _IDENTIFIER_ENDS:
            return True
        if field.unit or is_called(field, _MEASURE_NAMES) or has_plural_name(field):
            return False
        steps = np.diff(np.sort(field.numbers))
        return len(steps) >= 3 and self.variety(field) == 1 and float(np.mean(steps == 1)) > 0.8

    def counts(self, number: Field, things: Field | None) -> bool:
        """Whether the number says how many things a row stands for: by its name, or as in "3 crates of pears"."""
        if self.table.layout != "prose" or things is None:
            return is_quantity(number)
        rows = np.flatnonzero((number.codes != MISSING) & (things.codes != MISSING))[:20].tolist()
        texts = ((number.text_at(row) or "", things.text_at(row) or "", self.table.units.texts[row]) for row in rows)
        between = r" (?:[^\W\d]+ ){0,3}?"
        found = [
            re.search(re.escape(count) + between + re.escape(thing[:4]), text, re.I) for count, thing, text in texts
        ]
        return is_called(number, QUANTITIES) or (not number.unit and sum(map(bool, found)) > len(found) / 2)

    def is_row_noun(self, word: str) -> bool:
        """Whether the entries are each about one such thing, as in "a red crate"."""
        if self.table.constants.get(word, 0) < self.size * 0.9:
            return False
        one = re.compile(rf"\ban? (?:[\w,-]+ ){{0,5}}{re.escape(word)}\b", re.IGNORECASE)
        return sum(bool(one.search(text)) for text in self.table.units.texts[:40]) > min(40, self.size) / 5

    def holds_lists(self, field: Field) -> bool:
        some = field.values[:_SAMPLE]
        return sum(1 for value in some if _LIST_MARK.search(value)) > len(some) / 5

    @cached_property
    def amounts(self) -> list[Field]:
        return [field for field in self.measures if not self.is_identifier(field) and not self.is_flag(field)]

    @cached_property
    def years(self) -> list[Field]:
        return [field for field in self.fields if self.holds_years(field)]

    @cached_property
    def ranks(self) -> list[Field]:
        return [field for field in self.fields if self.is_rank(field)]

    @cached_property
    def label(self) -> Field | None:
        """The field that says which row is meant."""
        if self.table.layout == "log" and (messages := [field for field in self.texts if field.name == "message"]):
            return messages[0]
        if self.table.layout == "prose" and self.dates and not self._keys:
            return self.dates[0]
        named = [field for field in self._keys if is_called(field, PEOPLE | {"title"})]
        names = [field for field in self.texts if name_words(field.name) in _NAME_HEADERS]
        days = [field for field in self.dates if self.variety(field) > MOSTLY_DISTINCT]
        ids = [field for field in self.measures if name_words(field.name)[-1:] in _ID_ENDS and self.variety(field) == 1]
        return next(iter(named + self._keys + names + ids + days + self.texts + self.fields), None)

    @cached_property
    def _keys(self) -> list[Field]:
        wordy = self.free_texts if self.table.layout != "table" else []
        own = [field for field in self.fields if self.is_identifier(field) and self.table.layout != "table"]
        own += [field for field in self.texts if field not in wordy and not self.is_ordered(field)]
        full = [field for field in own if self._filled[field] > self.size * MOSTLY_DISTINCT]
        return [field for field in full if self.variety(field) >= MOSTLY_DISTINCT]

    def _measuring(self, dimension: str) -> list[Field]:
        """The fields that an adjective may be about: those with the dimension's most usual header."""
        ordered = [field for field in self.fields if self.is_ordered(field) and field.kind != "date"]
        for header in DIMENSION_HEADERS.get(dimension, ()):
            if found := [field for field in ordered if is_called(field, {singular(header)})]:
                return found
        if found := [field for field in ordered if SAME_NAMES.get(dimension, set()).intersection(field.cues)]:
            return found
        units = MONEY if dimension == "price" else ("length",) if dimension in ("distance", "height") else (dimension,)
        by_unit = [field for field in ordered if (unit := unit_of(field)) and unit[0] in units]
        return by_unit or [f for f in ordered if dimension == "length" and (unit_of(f) or "")[:1] == ("duration",)]

    @cached_property
    def title_words(self) -> set[str]:
        """The words of the file's name and of the titles above the table, in the singular."""
        words = [
            *name_words(self.table.name),
            *name_words(namesakes.own if (namesakes := namesakes_of(self.table)) else ""),
            *plain_words(" ".join(text for text in self.table.about if text.count(" ") < LONGEST_TITLE)),
        ]
        return {singular(word) for word in words if word not in GRAMMAR}


_IDENTIFIER_ENDS = [(word,) for word in IDENTIFIERS] + [()]
_MEASURE_NAMES = QUANTITIES - {"number"} | {name for names in DIMENSION_HEADERS.values() for name in names}
_ID_ENDS = [("id",), ("no",), ("number",)]
_NAME_HEADERS = [("name",), ("title",), ("symbol",)]
_profiles: WeakKeyDictionary[Table, Profile] = WeakKeyDictionary()


def profile_of(table: Table) -> Profile:
    """Made anew when a field has been named since."""
    if table not in _profiles or _profiles[table].names != [field.name for field in table.fields]:
        _profiles[table] = Profile(table)
    return _profiles[table]


def is_called(field: Field, names: set[str] | frozenset[str]) -> bool:
    """Whether a word of its name is one of these."""
    return any(singular(word) in names for word in name_words(field.name))


def has_plural_name(field: Field) -> bool:
    return any(map(is_plural, name_words(field.name)))


def is_quantity(field: Field) -> bool:
    """Whether it says how many things a row stands for."""
    is_named = is_called(field, QUANTITIES) and len(name_words(field.name)) <= 2 and not is_called(field, MONEY_NAMES)
    return is_named or (field.named_by == "nothing" and not field.unit)


def unit_of(field: Field) -> tuple[str, float] | None:
    """The dimension and size of its unit, which may stand in its name."""
    words = name_words(field.name)
    names = [field.unit.lower()] if field.unit else [word for word in words if is_unit(word, words)]
    return next((UNITS[singular(name)] for name in names if singular(name) in UNITS), None)


def is_unit(word: str, header: tuple[str, ...]) -> bool:
    """A lone letter is a unit only at the end, and "min" more often means the minimum."""
    if word == "min":
        return not _DURATIONS.isdisjoint(header)
    return singular(word) in UNITS and (len(word) > 1 or (len(header) > 1 and word == header[-1]))


def column_of(field: Field) -> Column:
    return Column(field.name)


def _is_free_text(field: Field) -> bool:
    some = field.values[:: max(1, len(field.values) // _SAMPLE)]
    return field.name == "message" or sum(value.count(" ") + 1 for value in some) / len(some) > FREE_TEXT_WORDS
