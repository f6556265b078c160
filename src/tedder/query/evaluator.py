"""The value of an expression for each row of a table, and the rows that meet a condition."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from tedder.core.errors import UsageError
from tedder.query.aggregates import Positions, aggregated, rounded, usable
from tedder.query.columns import DAY, ComputedField, stored_field
from tedder.query.filters import COMPARISONS, texts_meeting, values_meeting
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
from tedder.tables.table import MISSING, Field, Kind, Mask, Table
from tedder.tables.text_index import index_of
from tedder.text.column import Numbers

MOST_KEPT = 40
"""Computed fields, for one table."""
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}
_OPERATORS["gap"] = lambda left, right: np.abs(left - right)


def field_of(table: Table, expression: Expression) -> Field:
    if found := table.derived.get(expression) or table.derived.get(bare(expression)):
        return found
    if isinstance(expression, Column) and not expression.formula:
        return stored_field(table, expression)
    if isinstance(formula := bare(expression), Column) and not (isinstance(expression, Column) and expression.field):
        return stored_field(table, formula)
    field = _computed(table, as_column(expression), formula)
    if table.sources:  # A table of groups keeps all of its own.
        for old in [each for each in table.derived if not isinstance(each, tuple)][:-MOST_KEPT]:
            table.derived.pop(old, None)
    table.derived[expression] = field
    return field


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
        codes = field_of(table, aggregate.once).codes[kept]
        pairs = group_of[kept].astype(np.int64) * (int(codes.max(initial=0)) + 2) + codes
        kept = kept[np.sort(np.unique(pairs, return_index=True)[1])]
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
        return np.asarray(field.codes == MISSING)
    if condition.against is None:
        return np.append(values_meeting(field, condition), False)[field.codes]
    other = field_of(table, condition.against)
    if condition.test == "=" and "text" in (field.kind, other.kind):
        left, right = (np.array([*it.values, lack], object)[it.codes] for it, lack in ((field, 0), (other, 1)))
        return np.asarray(left == right)
    return np.asarray(COMPARISONS[condition.test](field.row_numbers(), other.row_numbers()))


def _computed(table: Table, column: Column, formula: Expression) -> Field:
    match formula:
        case Aggregate():
            raise UsageError("An aggregate cannot be tested in where. Use having, with groups.")
        case Verdict(whether, words):
            known = np.ones(len(table), np.bool_)
            for side in filter(None, [whether.column, whether.against]):
                known &= field_of(table, side).codes != MISSING
            codes = np.where(known, ~meeting(table, [whether]), MISSING).astype(np.int32)
            return Field(column.field, "text", codes, list(words), np.full(2, np.nan))
        case Overall(aggregate, path):
            other = table_at(table, path)
            field, _ = figures(other, aggregate, np.flatnonzero(other.units.fit), np.zeros(len(other), np.intp), 1)
            if isinstance(field, ComputedField):
                return ComputedField(column, np.repeat(field.row_numbers(), len(table)), field.kind, field.unit)
            return replace(field, codes=np.repeat(field.codes, len(table)))
        case Related(aggregate, name, path):
            other = schema_of(table).named(name)
            if (route := route_at(other, path)).target is not table.base:
                raise UsageError(f"The links {list(path)} of {name} do not lead to {table.name}.")
            rows = np.flatnonzero(other.units.fit & (route.rows != MISSING))
            field, _ = figures(other, aggregate, rows, route.rows.astype(np.intp), len(table))
            return ComputedField(column, field.row_numbers(), field.kind, field.unit)
    return ComputedField(column, *_numbers(table, formula))


def _numbers(table: Table, expression: Expression) -> tuple[Numbers, Kind, str]:
    """With their kind and unit."""
    formula = bare(expression)
    if isinstance(formula, Number):
        return np.full(len(table), formula.number, np.float64), "number", ""
    if not isinstance(formula, Arithmetic) or formula in table.derived:
        field = field_of(table, formula)
        return field.row_numbers(), field.kind, field.unit
    (left, kind, unit), (right, other_kind, other_unit) = (_numbers(table, it) for it in (formula.left, formula.right))
    with np.errstate(all="ignore"):
        numbers = _OPERATORS[formula.operator](left, right)
    numbers = rounded(np.where(np.isfinite(numbers), numbers, np.nan))
    if formula.operator == "*":
        is_percentage = formula.left == Number(100)
        return numbers, "number", "%" if is_percentage else "" if unit and other_unit else unit or other_unit
    if formula.operator == "/":
        return numbers, "number", "" if other_unit else unit
    if kind == other_kind == "date":
        return numbers / DAY, "number", "days"
    return numbers, "clock" if kind == "clock" else "number", unit or other_unit
