"""The value of an expression for each row of a table, and the rows that meet a condition."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from tedder.core.errors import UsageError
from tedder.query.aggregates import Positions, aggregated, numbered, paired, rounded, usable
from tedder.query.columns import DAY, ComputedField, filled, period, stored_field, taken
from tedder.query.filters import COMPARISONS, numbers_meeting, texts_meeting, values_meeting
from tedder.query.instants import comparable
from tedder.query.tree import (
    Aggregate,
    Arithmetic,
    Column,
    Condition,
    Expression,
    Number,
    Overall,
    Related,
    Verdict,
    as_column,
    bare,
)
from tedder.tables.schema import route_at, schema_of, table_at
from tedder.tables.table import MISSING, Field, Kind, Mask, Table, Units
from tedder.tables.text_index import index_of
from tedder.text.column import Numbers
from tedder.text.word_forms import fold

MOST_KEPT = 40
MOST_CELLS = 8_000_000
"""Of the computed fields that one table keeps."""
PICKING = ("min", "max", "only")
_FIRST_DATE, _END_OF_DATES = period("0001")[0], period("9999")[1]
_keeping = threading.Lock()
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}
_OPERATORS["gap"] = lambda left, right: np.abs(left - right)


class Groups(Table):
    """A row for each group of another table's rows. Its keys and aggregates are given, in ``derived``."""

    def __init__(self, source: Table, size: int) -> None:
        nowhere = np.zeros(size, np.int32)
        super().__init__(source.name, source.layout, [], Units([""] * size, nowhere, nowhere, np.ones(size, np.bool_)))
        self.source: Table = source.source if isinstance(source, Groups) else source


def field_of(table: Table, expression: Expression) -> Field:
    formula = bare(expression)
    if found := table.derived.get(expression) or table.derived.get(formula):
        return found
    if isinstance(formula, Column):
        if isinstance(table, Groups):
            raise UsageError(f"{formula.field} stands beside aggregates, so it must be one of the groups.")
        if (own := stored_field(table, formula)).kind == "text" or formula is expression or not _name(expression):
            return own
    field = _computed(table, as_column(expression), formula)
    _keep(table, expression, field)
    return field


def _name(expression: Expression) -> str:
    return expression.field if isinstance(expression, Column) else ""


def _keep(table: Table, expression: Expression, field: Field) -> None:
    """The oldest make room. The rows' names, whose keys are tuples, are no more than the table's routes."""
    room = min(MOST_KEPT, max(2, MOST_CELLS // max(1, len(table))))
    with _keeping:
        table.derived[expression] = field
        if not isinstance(table, Groups):
            for old in [each for each in table.derived.copy() if not isinstance(each, tuple)][:-room]:
                del table.derived[old]


def source_of(table: Table, expression: Expression) -> tuple[Table, Expression]:
    """What its values are picked from, as the latest date is one of the dates."""
    match formula := bare(expression):
        case Aggregate(function, of) if of and function in PICKING:
            return source_of(table, of)
        case Overall(aggregate, path):
            return source_of(table_at(table, path), aggregate)
        case Related(aggregate, name, _):
            return source_of(schema_of(table).named(name), aggregate)
    return table, formula


def kind_of(table: Table, expression: Expression) -> Kind:
    """Without working it out."""
    table, source = source_of(table, expression)
    match source:
        case Column():
            return field_of(table, source).kind
        case Verdict():
            return "text"
        case Arithmetic(operator, left, right):
            return _kind_made(operator, kind_of(table, left), kind_of(table, right))
        case Aggregate(function, of) if of and function in ("sum", "mean", "median", "range"):
            kind = kind_of(table, of)
            return kind if kind == "clock" or (kind == "date" and function in ("mean", "median")) else "number"
    return "number"


def _kind_made(operator: str, left: Kind, right: Kind) -> Kind:
    if (left == "date") != (right == "date") and (operator == "+" or (operator == "-" and left == "date")):
        return "date"
    return "clock" if left == "clock" and operator not in "*/" else "number"


def meeting(table: Table, conditions: Iterable[Condition]) -> Mask:
    mask = np.ones(len(table), np.bool_)
    for condition in conditions:
        mask &= _meets(table, condition) ^ condition.negated
    return mask


def figures(
    table: Table, aggregate: Aggregate, rows: Positions, group_of: Positions, size: int
) -> tuple[Field, Positions]:
    """The aggregate for each group, and the rows that it counted. ``group_of`` gives the group of every row."""
    field = field_of(table, aggregate.of) if aggregate.of else None
    kept = rows[meeting(table, aggregate.where)[rows]] if aggregate.where else rows
    if aggregate.once:
        kept = np.sort(kept)
        codes = field_of(table, aggregate.once).codes[kept]
        counts = codes == MISSING
        counts[numbered(paired(group_of[kept], codes))[0]] = True
        kept = kept[counts]
    if aggregate.function != "share":
        kept = usable(aggregate.function, field, kept)
        return aggregated(aggregate.function, field, kept, group_of[kept], size), kept
    weights = np.nan_to_num(field.row_numbers()) if field else np.ones(len(table))
    parts, wholes = (np.bincount(group_of[each], weights[each], size) for each in (kept, rows))
    wholes = wholes if aggregate.where else np.full(size, wholes.sum())
    return ComputedField(Column(""), rounded(100 * parts / np.where(wholes, wholes, np.nan)), unit="%"), kept


def _meets(table: Table, condition: Condition) -> Mask:
    if condition.test == "all":
        return meeting(table, condition.parts)
    if condition.test == "any":
        return ~meeting(table, (part.opposite() for part in condition.parts))
    if condition.column is None:
        return texts_meeting(index_of(table.units), len(table), condition)
    field = field_of(table, condition.column)
    if condition.test == "has":
        having = field.codes[meeting(table, condition.parts) & table.units.fit]
        return np.isin(field.codes, having[having != MISSING])
    if condition.test == "missing":
        return ~filled(field)
    if condition.against is None:
        if isinstance(field, ComputedField) and condition.test in COMPARISONS:
            return numbers_meeting(field.row_numbers(), condition)
        return np.append(values_meeting(field, condition), False)[field.codes]
    other = field_of(table, condition.against)
    if condition.test == "=" and "text" in (field.kind, other.kind):
        places = {fold(value): code for code, value in enumerate(field.values)}
        same = np.array([*(places.get(fold(value), MISSING) for value in other.values), MISSING])
        return np.asarray((same[other.codes] == field.codes) & filled(field))
    return np.asarray(COMPARISONS[condition.test](*comparable(field, other)))


def _computed(table: Table, column: Column, formula: Expression) -> Field:
    match formula:
        case Aggregate():
            raise UsageError("An aggregate cannot stand for one row. Give groups, and test it in having.")
        case Verdict(whether, words):
            known = np.ones(len(table), np.bool_)
            for side in whether.sides():
                known &= filled(field_of(table, side))
            codes = np.where(known, ~meeting(table, [whether]), MISSING).astype(np.int32)
            return Field(column.field, "text", codes, list(words), np.full(2, np.nan))
        case Overall(aggregate, path):
            other = table_at(table.source if isinstance(table, Groups) else table, path)
            field, _ = figures(other, aggregate, np.flatnonzero(other.units.fit), np.zeros(len(other), np.intp), 1)
            return _called(column, taken(field, np.zeros(len(table), np.intp)))
        case Related(aggregate, name, path):
            if isinstance(table, Groups):
                raise UsageError(f"A figure over {name} is one row's. Put it in an aggregate, or among the groups.")
            other = schema_of(table).named(name)
            if (route := route_at(other, path)).target is not table.base:
                raise UsageError(f"The links {list(path)} of {name} do not lead to {table.name}.")
            rows = np.flatnonzero(other.units.fit & (route.rows != MISSING))
            field, _ = figures(other, aggregate, rows, route.rows.astype(np.intp), len(table))
            return _called(column, field)
        case Column():
            return _called(column, stored_field(table, formula))
    numbers, kind, unit = _numbers(table, formula)
    return ComputedField(column, rounded(numbers), kind, unit)


def _called(column: Column, field: Field) -> Field:
    if field.kind in ("text", "flag"):
        return replace(field.origin, name=column.field, codes=field.codes)
    return ComputedField(column, field.row_numbers(), field.kind, field.unit, field.precision)


def _numbers(table: Table, expression: Expression) -> tuple[Numbers, Kind, str]:
    """With their kind and unit. What is added to a date, or taken from it, is days."""
    formula = bare(expression)
    if isinstance(formula, Number):
        return np.full(len(table), formula.number, np.float64), "number", ""
    if not isinstance(formula, Arithmetic) or (isinstance(table, Groups) and formula in table.derived):
        field = field_of(table, formula)
        return field.row_numbers(), field.kind, field.unit
    (left, kind, unit), (right, other_kind, other_unit) = (_numbers(table, it) for it in (formula.left, formula.right))
    made = _kind_made(formula.operator, kind, other_kind)
    if kind == other_kind == "date":
        left, right = comparable(field_of(table, formula.left), field_of(table, formula.right))
    with np.errstate(all="ignore"):
        if made == "date":
            left, right = (left, right * DAY) if kind == "date" else (left * DAY, right)
        numbers = _OPERATORS[formula.operator](left, right)
    numbers[~np.isfinite(numbers)] = np.nan
    if made == "date":
        return np.where((numbers >= _FIRST_DATE) & (numbers < _END_OF_DATES), numbers, np.nan), made, ""
    if formula.operator == "*":
        is_percentage = formula.left == Number(100)
        return numbers, made, "%" if is_percentage else "" if unit and other_unit else unit or other_unit
    if formula.operator == "/":
        return numbers, made, "" if other_unit else unit
    return (numbers / DAY, made, "days") if kind == other_kind == "date" else (numbers, made, unit or other_unit)
