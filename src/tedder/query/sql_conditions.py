"""Conditions as SQL."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tedder.query import sql_words as words
from tedder.query.columns import part_text
from tedder.query.evaluator import field_of, kind_of, meeting, source_of
from tedder.query.filters import COMPARISONS, TEXT_TESTS, values_meeting
from tedder.query.sql_values import MOST_LISTED, InexpressibleError, Values, has_unread
from tedder.query.sql_words import either, literal, one_of
from tedder.query.tree import ROW, Aggregate, Column, Condition, Expression, Related, bare, is_aggregated
from tedder.tables.cells import Cell, typed_values
from tedder.tables.table import Field, Mask

_DATE_LENGTHS = {"day": 10, "second": 19}


class Conditions(Values):
    """The conditions of one SELECT. A negated one holds where a cell is missing, which SQL's NOT does not."""

    @abstractmethod
    def has(self, column: Column, parts: tuple[Condition, ...]) -> str:
        """The test that some row with the same value meets the parts."""

    @abstractmethod
    def is_pointed_at(self, related: Related, negated: bool) -> str: ...

    def test(self, condition: Condition) -> str:
        column, negated = condition.column, condition.negated
        figure = bare(column) if column else None
        is_count = isinstance(figure, Related) and figure.related == Aggregate("count", None, figure.related.where)
        if isinstance(figure, Related) and is_count and condition.values == (0,) and condition.test in ("=", ">"):
            return self.is_pointed_at(figure, negated != (condition.test == "="))
        if column and condition.test == "missing" and not self._has_unread(column):
            return f"{self.value(column)} IS {'NOT ' if negated else ''}NULL"
        text = self._affirmed(replace(condition, negated=False))
        if not negated:
            return text
        return f"{text} IS NOT TRUE" if condition.test in ("any", "all") else f"({text}) IS NOT TRUE"

    def _has_unread(self, column: Column) -> bool:
        return not column.formula and has_unread(field_of(self.table, column))

    def _affirmed(self, condition: Condition) -> str:
        test, column = condition.test, condition.column
        if test in ("any", "all"):
            return f"({(' OR ' if test == 'any' else ' AND ').join(map(self.test, condition.parts))})"
        if column is None:
            near = words.like(self.cell("_text"), condition, self.table.units.texts)
            return _listed(self.rowid(), range(1, len(self.table) + 1), meeting(self.table, [condition]), near)
        if test == "has":
            return self.has(column, condition.parts)
        if condition.against:
            return self._against(column, test, condition.against)
        if test in COMPARISONS and (text := self._compared(column, test, condition.values)):
            return text
        if is_aggregated(column):
            if test != "is":
                raise InexpressibleError
            return one_of(self.shown(column), condition.values)
        if test == "missing" or self._has_unread(column):
            return _listed(self.rowid(), range(1, len(self.table) + 1), meeting(self.table, [condition]))
        return self._passing(condition, column, field_of(self.table, column))

    def _against(self, column: Column, test: str, other: Expression) -> str:
        sides = (column, other)
        kinds = {kind_of(self.table, each) for each in sides}
        if test == "=" and "text" in kinds:
            return " = ".join(map(self.shown, sides))
        if "date" in kinds and len(kinds) > 1:
            raise InexpressibleError
        is_alike = kinds == {"date"} and self._date_length(column) == self._date_length(other) != 0
        return f" {test} ".join(self.value(each, True) if is_alike else self.amount(each) for each in sides)

    def _date_length(self, expression: Expression) -> int:
        """Of its ISO text, if it is a stored date and whole."""
        table, source = source_of(self.table, expression)
        if not isinstance(source, Column) or not words.is_whole_date(field := field_of(table, source)):
            return 0
        return _DATE_LENGTHS[field.precision]

    def _compared(self, column: Column, test: str, values: tuple[str | float, ...]) -> str | None:
        is_date = kind_of(self.table, column) == "date"
        if any(isinstance(value, str) != is_date for value in values):
            return None
        if column.part == "year and month":
            months = (literal(part_text(column.part, float(value))) for value in values)
            return either([f"{self.value(column)} {test} {month}" for month in months])
        name = self.value(column, True)
        if not is_date:
            return one_of(name, values) if test == "=" else either([f"{name} {test} {literal(it)}" for it in values])
        length, starts = self._date_length(column) or 10, [str(value).replace(" ", "T") for value in values]
        if any(len(start) > length for start in starts):
            return None
        return either([_dated(self.date(column, name), length, test, start) for start in starts])

    def _passing(self, condition: Condition, column: Column, field: Field) -> str:
        """By the values that pass."""
        passing = values_meeting(field, condition)
        if field.kind != "text":
            name = self.value(column, column.field == ROW)
            return _listed(name, typed_values(field), passing)
        name = f"coalesce({self.shown(column)}, '')" if "" in field.values else self.shown(column)
        near = words.like(name, condition, field.values) if condition.test in TEXT_TESTS else None
        return _listed(name, field.values, passing, near)


def _dated(date: str, length: int, test: str, start: str) -> str:
    """ISO dates sort as text, and a year or month sorts just before its first day."""
    if len(start) == length or test in ("<", ">="):
        return f"{date} {test} {literal(start)}"
    if test == "=":
        return f"{date} LIKE {literal(start + '%')}"
    return f"substr({date}, 1, {len(start)}) {test} {literal(start)}"


def _listed(subject: str, values: Sequence[Cell], passing: Mask, near: tuple[str, Mask] | None = None) -> str:
    """A list of the values that pass, or else a test that comes near, and a list of its exceptions."""

    def among(mask: Mask) -> list[Cell]:
        return list(dict.fromkeys(values[n] for n in np.flatnonzero(mask).tolist()))

    # What is written out is whichever is least: those that pass, those that fail, or the near test's errors.
    ways = [*([near] if near else []), ("", np.zeros_like(passing))]
    ways += [(f"{subject} IS NOT NULL", np.ones_like(passing))] if np.count_nonzero(passing) > MOST_LISTED else []
    text, met = min(ways, key=lambda way: np.count_nonzero(way[1] != passing))
    if np.count_nonzero(met != passing) > MOST_LISTED:
        raise InexpressibleError
    if not text:
        return one_of(subject, among(passing))
    if extra := among(met & ~passing):
        text = f"({text} AND NOT {one_of(subject, extra)})"
    return either([text, one_of(subject, lacking)]) if (lacking := among(passing & ~met)) else text
