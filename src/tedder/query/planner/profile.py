"""What the planner needs to know about a table's fields, worked out once."""

import re
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import pairwise
from weakref import WeakKeyDictionary, proxy

import numpy as np

from tedder.core.regex import regex
from tedder.message.operators import DIMENSION_HEADERS
from tedder.message.word_classes import GRAMMAR
from tedder.query.columns import ComputedField
from tedder.query.evaluator import field_of
from tedder.query.planner.vocabulary import (
    IDENTIFIERS,
    MONEY,
    MONEY_NAMES,
    PEOPLE,
    QUANTITIES,
    RANKS,
    SAME_NAMES,
    UNITS,
)
from tedder.query.tree import ROW, Column
from tedder.tables.labels import has_names, is_keyish, label_fields
from tedder.tables.namesakes import namesakes_of
from tedder.tables.schema import JoinedField, is_related, routes_of, schema_of, table_at
from tedder.tables.table import MISSING, Field, Path, Table
from tedder.text.word_forms import is_plural, name_words, plain_words, singular

MOSTLY_DISTINCT = 0.7
FREE_TEXT_WORDS = 4.0
LONGEST_TITLE = 12
FEWEST_REPEATS = 3
MOST_FOCUSED = 64
_LIST_MARK = regex(r"[,;/&\n]| and ")
_SAMPLE = 200
_BEGINNINGS = frozenset("from start started began begin took entered joined".split())
_ENDS = frozenset("to until end ended left".split())
_DURATIONS = frozenset("time duration delay wait length late runtime".split())


class Profile:
    """Among related tables, what a question does not name is looked for only in those that it is about."""

    def __init__(self, table: Table) -> None:
        self.table: Table = proxy(table)
        self.names = [field.name for field in table.fields]
        kept = lru_cache(maxsize=2 * len(table.fields) + 20)
        self.is_ordered, self.is_flag = kept(self._is_ordered), kept(self._is_flag)
        self.holds_years, self.is_identifier = kept(self._holds_years), kept(self._is_identifier)
        self.size = int(table.units.fit.sum())
        self._filled: dict[Field, int] = {}
        self._varieties: dict[Field, float] = {}
        self.fields = [field for field in table.fields if field.values and (field.path or self._count(field))]
        self.texts = [field for field in self.fields if field.kind == "text"]
        self.free_texts = [field for field in self.texts if _is_free_text(field)]
        self.measures = [field for field in self.fields if field.kind in ("number", "clock")]
        self.own_paths = [(), *(path for path, route in routes_of(table).items() if route.is_same_thing)]
        self.focus: frozenset[Path] = frozenset(self.own_paths)
        self._focused: dict[frozenset[Path], Profile] = {}

    def focused(self, paths: Iterable[Path]) -> "Profile":
        """The same, for a question that is about the tables at these paths too."""
        focus = frozenset([*self.own_paths, *paths])
        if (other := self._focused.get(focus)) is None:
            other = copy(self)
            other.focus = focus
            for name in ("amounts", "years", "ranks", "dates", "clocks"):
                vars(other).pop(name, None)
            if len(self._focused) >= MOST_FOCUSED:
                self._focused.clear()
            self._focused[focus] = other
        return other

    def field(self, column: Column | None) -> Field:
        assert column
        return field_of(self.table, replace(column, part=None) if column.part else column)

    def _count(self, field: Field) -> int:
        if field not in self._filled:
            is_whole = isinstance(field, JoinedField) and field.route.is_total and (field.origin.codes != MISSING).all()
            filled = self.size if is_whole else int((field.codes != MISSING)[self.table.units.fit].sum())
            if isinstance(field, ComputedField) or field.name == ROW:
                return filled
            self._filled[field] = filled
        return self._filled[field]

    def is_full(self, field: Field) -> bool:
        return self._count(field) == self.size

    def variety(self, field: Field) -> float:
        """1 for a field with another value in each row, and near 0 for one with a few categories."""
        if field.path and field not in self._varieties:
            self._varieties[field] = np.count_nonzero(field.counts()) / max(1, self._count(field))
        return self._varieties.get(field) or min(1.0, len(field.numbers) / max(1, self._count(field)))

    def is_amount(self, field: Field) -> bool:
        if isinstance(field, ComputedField):
            return True
        return field.kind in ("number", "clock") and not self.is_identifier(field) and not self.is_flag(field)

    def in_focus(self, fields: Iterable[Field]) -> list[Field]:
        return [field for field in fields if field.path in self.focus]

    @cached_property
    def dates(self) -> list[Field]:
        """A line of an order has that order's dates."""
        every = [field for field in self.fields if field.kind == "date"]
        is_dated = any(not each.path for each in every) or any(not each.path for each in self.years)
        return [each for each in every if each.path in self.focus or (each.path == every[0].path and not is_dated)]

    @cached_property
    def span(self) -> tuple[Field, Field] | None:
        """The two fields that say from when and until when each row holds."""
        times = [field for field in self.fields if not field.path and (field.kind == "date" or self.holds_years(field))]
        for first, last in pairwise(times):
            if is_called(first, _BEGINNINGS) and is_called(last, _ENDS):
                return first, last
        return None

    @cached_property
    def clocks(self) -> list[Field]:
        return self.in_focus(field for field in self.fields if field.kind == "clock")

    def _is_ordered(self, field: Field) -> bool:
        """Whether its values can be compared, if only by the numbers that they start with."""
        if field.kind != "text":
            return True
        are_codes = any(value[:1] in "0+" and value[1:2].isdigit() for value in field.values[:_SAMPLE])
        return not are_codes and bool(np.mean(~np.isnan(field.numbers)) >= 0.5)

    def _is_flag(self, field: Field) -> bool:
        if isinstance(field, ComputedField) or field.name == ROW:
            return False
        return field.kind == "flag" or (field.kind == "number" and set(field.numbers.tolist()) == {0, 1})

    def is_rank(self, field: Field) -> bool:
        return (
            self.is_ordered(field)
            and field.kind in ("number", "text")
            and (is_called(field, RANKS) or name_words(field.name) in (("seed",), ("peak",)))
        )

    def _holds_years(self, field: Field) -> bool:
        numbers = field.numbers[~np.isnan(field.numbers)]
        if (
            isinstance(field, ComputedField)
            or field.name == ROW
            or (is_keyish(field) and not is_called(field, {"year"}))
        ):
            return False
        if field.kind not in ("number", "text") or field.unit or len(numbers) * 2 < len(field.numbers):
            return False
        plausible = bool(np.all((numbers >= 1700) & (numbers <= 2100) & (numbers % 1 == 0)))
        return plausible or is_called(field, {"year", "yr", "jahr"})

    def _is_identifier(self, field: Field) -> bool:
        """A number that names its row, and that nobody would add up."""
        if isinstance(field, ComputedField):
            return False
        if any(field.origin in (link.field, link.key) for link in schema_of(self.table).links):
            return True
        if self.holds_years(field) or self.is_rank(field) or name_words(field.name)[-1:] in _IDENTIFIER_ENDS:
            return True
        if field.unit or is_called(field, _MEASURE_NAMES) or has_plural_name(field):
            return False
        steps = np.diff(np.sort(field.numbers))
        return len(steps) >= 3 and self.variety(field) == 1 and not field.path and float(np.mean(steps == 1)) > 0.8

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

    def repeated_by(self, own: Field) -> Field | None:
        """Where rows are an order's lines, the id of the order, if the field is the same in all of its lines."""
        named, title = ({*map(singular, name_words(name))} for name in (own.name, self.table.name))

        def is_key(field: Field) -> bool:
            """Further right, it must be what the amount or the table is called after."""
            nouns = {singular(word) for word in name_words(field.name)}
            if is_keyish(field):
                return field is self.fields[0] or bool(nouns & (named | title))
            return nouns < named and "total" in named and field.kind != "date"

        key = next((each for each in self.fields if each is not own and not each.path and is_key(each)), None)
        if key is None or self.size - len(key.values) < FEWEST_REPEATS or len(own.values) < 2:
            return None
        files = self.table.units.files
        if files is not None and len(np.unique(files * np.int64(len(key.values) + 1) + key.codes)) == self.size:
            return None  # It comes once in each file, as an employee does in each month's payroll.
        first = np.zeros(len(key.values) + 1, np.int32)
        first[key.codes] = own.codes
        return key if np.array_equal(first[key.codes], own.codes) else None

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
        return self.in_focus(filter(self.is_amount, self.measures))

    @cached_property
    def years(self) -> list[Field]:
        return self.in_focus(filter(self.holds_years, self.fields))

    @cached_property
    def ranks(self) -> list[Field]:
        return self.in_focus(filter(self.is_rank, self.fields))

    @cached_property
    def label(self) -> Field | None:
        """The field that says which row is meant."""
        if self.table.layout == "log" and (messages := [field for field in self.texts if field.name == "message"]):
            return messages[0]
        if self.table.layout == "prose" and self.dates and not self._keys:
            return self.dates[0]
        for path in self.own_paths[1:] if not has_names(self.table) else ():
            if has_names(table_at(self.table, path).base):
                return self.field(Column(ROW, path=path))
        if len(labels := label_fields(self.table)) > 1 or (labels and is_related(self.table)):
            return labels[0] if len(labels) == 1 else self.field(Column(ROW))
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
        full = [field for field in own if not field.path and self._count(field) > self.size * MOSTLY_DISTINCT]
        return [field for field in full if self.variety(field) >= MOSTLY_DISTINCT]

    def measuring(self, dimension: str) -> list[Field]:
        """The fields that an adjective may be about: those with the dimension's most usual header."""
        ordered = [field for field in self.in_focus(self.fields) if self.is_ordered(field) and field.kind != "date"]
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
            *name_words(namesakes.own if (namesakes := namesakes_of(self.table.base)) else ""),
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


def is_computed(field: Field) -> bool:
    """Whether it is an amount that the question has made of others, but for a count of days."""
    return isinstance(field, ComputedField) and field.unit != "days" and field.name != "years"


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


def _is_free_text(field: Field) -> bool:
    some = field.values[:: max(1, len(field.values) // _SAMPLE)]
    return field.name == "message" or sum(value.count(" ") + 1 for value in some) / len(some) > FREE_TEXT_WORDS
