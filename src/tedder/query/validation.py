"""Run a query that came from outside the planner, or say what is wrong with it."""

import math
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from functools import partial
from typing import get_args

from rapidfuzz import process

from tedder.core.errors import UsageError
from tedder.core.regex import regex
from tedder.query.columns import period
from tedder.query.data_checks import Check, check
from tedder.query.evaluator import field_of, kind_of, source_of
from tedder.query.executor import Result, run
from tedder.query.filters import COMPARISONS, TEXT_TESTS
from tedder.query.tree import (
    Aggregate,
    Arithmetic,
    Column,
    Condition,
    Function,
    Operator,
    Order,
    Overall,
    Part,
    Query,
    Related,
    Test,
    is_aggregated,
    rewritten,
    walk,
)
from tedder.tables.cells import field_by_column
from tedder.tables.schema import schema_of, table_at
from tedder.tables.table import Field, Kind, Table
from tedder.text.word_forms import fold

MOST_PARTS = 150
MOST_VALUES = 1000
DEEPEST = 16
MOST_NESTED = 2
"""Figures over other rows, one within another."""
LONGEST_TEXT = 1000
LARGEST_NUMBER = 1e18
VALUES_SUGGESTED = 8
_CHOICES = {"test": Test, "function": Function, "operator": Operator, "part": Part}
_ISO_DATE = regex(r"\d{4}(-\d\d(-\d\d([T ]\d\d(:\d\d){0,2})?)?)?")


def run_vetted(table: Table, query: Query) -> tuple[Query, Result, Check]:
    """Also gives the query as it was run, with names and values as the table writes them."""
    _check_size(query)
    try:
        query = rewritten(query, partial(_vetted, table))
        result = run(table, query)
        return query, result, check(table, query, result)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        raise UsageError("These parts of a query do not go together. Simplify it, or use SQL.") from error


def _check_size(query: Query) -> None:
    """Without recursion, which a deep query would exhaust."""
    waiting: list[tuple[object, int, int]] = [(query, 0, 0)]
    parts = values = 0
    while waiting:
        node, depth, nested = waiting.pop()
        if isinstance(node, tuple):
            if (values := values + len(node)) > MOST_VALUES:
                raise UsageError(f"The query lists over {MOST_VALUES:,} values or parts.")
            waiting += [(each, depth, nested) for each in node]
        elif is_dataclass(node):
            nested += isinstance(node, Related | Overall)
            if (parts := parts + 1) > MOST_PARTS:
                raise UsageError(f"The query has over {MOST_PARTS} parts.")
            if depth > DEEPEST:
                raise UsageError(f"The query is nested over {DEEPEST} deep.")
            if nested > MOST_NESTED:
                raise UsageError(f"Figures over other rows can be nested only {MOST_NESTED} deep.")
            waiting += [(_chosen(each.name, getattr(node, each.name)), depth + 1, nested) for each in fields(node)]
        elif isinstance(node, str) and len(node) > LONGEST_TEXT:
            raise UsageError(f"A name or value has over {LONGEST_TEXT:,} characters.")
        elif isinstance(node, int | float) and not abs(node) <= LARGEST_NUMBER:
            raise UsageError(f"A number must lie between {-LARGEST_NUMBER:g} and {LARGEST_NUMBER:g}.")


def _chosen(name: str, value: object) -> object:
    if name in _CHOICES and value is not None and value not in (known := get_args(_CHOICES[name])):
        raise UsageError(f"The {name} must be one of {', '.join(known)}.")
    return value


def _vetted(table: Table, node: object) -> object:
    """One node, once those beneath it have been."""
    match node:
        case Query():
            _check_shape(node)
        case Arithmetic(operator, left, right) if "date" in (kinds := (kind_of(table, left), kind_of(table, right))):
            if kind_of(table, node) != "date" and (kinds[0] != kinds[1] or operator not in ("-", "gap")):
                raise UsageError("A date can only be taken from a date, or have days added or taken away.")
        case Aggregate("sum" | "share", of) if of and kind_of(table, of) == "date":
            raise UsageError("Dates cannot be added up.")
        case Aggregate(function, None) if function not in ("count", "share"):
            raise UsageError(f"The function {function} needs a column, as its 'of'.")
        case Order(limit=limit, skip=skip) if skip < 0 or (limit is not None and limit < 1):
            raise UsageError("An order's limit must be 1 or more, and its skip 0 or more.")
        case Overall(aggregate, path):
            return Overall(rewritten(aggregate, partial(_vetted, table_at(table, path))), path)
        case Related(aggregate, name, path):
            return Related(rewritten(aggregate, partial(_vetted, schema_of(table).named(name))), name, path)
        case Column(formula=None):
            return _column(table, node)
        case Condition():
            return _condition(table, node)
    return node


def _check_shape(query: Query) -> None:
    if not query.outputs:
        raise UsageError("A query needs outputs.")
    if query.having and not query.groups:
        raise UsageError("having needs groups.")
    if query.groups and (query.step or (query.order and not query.order.column)):
        raise UsageError("Groups have no place in the file. Give their order a column, and no step.")
    if any(map(_is_of_rows, walk(tuple(map(_without_figures, query.having))))):
        raise UsageError("has, and a test of text without a column, are tests of rows. Put them in where.")


def _without_figures(condition: Condition) -> Condition:
    return rewritten(condition, lambda each: Aggregate("count") if isinstance(each, Aggregate) else each)


def _is_of_rows(node: object) -> bool:
    return isinstance(node, Condition) and (node.test == "has" or (node.test in TEXT_TESTS and not node.column))


def _column(table: Table, column: Column) -> Column:
    there = [each for each in table.fields if each.path == column.path]
    own = field_by_column(there, column.field) or field_of(table, replace(column, part=None))
    if column.part and own.kind != "date":
        raise UsageError(f"{column.field} holds no dates, so it has no {column.part}.")
    return replace(column, field=own.name)


def _condition(table: Table, condition: Condition) -> Condition:
    test, column = condition.test, condition.column
    if bool(condition.parts) != (test in ("any", "all", "has")):
        raise UsageError("The tests any, all and has need parts, and no other takes them.")
    if column is None and test not in ("any", "all", *TEXT_TESTS):
        raise UsageError(f"The test {test} needs a column.")
    if condition.against and (test not in COMPARISONS or condition.values):
        raise UsageError(f"against goes with the tests {', '.join(COMPARISONS)}, in place of values.")
    if condition.parts or condition.against or test == "missing":
        return condition
    if not condition.values or not all(any(map(str.isalnum, str(value))) for value in condition.values):
        raise UsageError(f"The test {test} needs values.")
    if column is None or test in TEXT_TESTS:
        return condition
    kind = kind_of(table, column)
    if test in ("is", "=") and kind in ("text", "flag"):
        own = field_of(*source_of(table, column)) if not is_aggregated(column) else None
        values = tuple(_as_written(own, value) if own else value for value in condition.values)
        return replace(condition, test="is", values=values)
    values = tuple(_on_scale(column.field or "The figure", kind, value) for value in condition.values)
    return replace(condition, test=test if test in COMPARISONS else "=", values=values)


def _as_written(own: Field, value: str | float) -> str:
    """A near miss would count nothing, and look like a result."""
    text = value if isinstance(value, str) else f"{value:.15g}"
    if (found := next((each for each in own.values if fold(each) == fold(text.strip())), None)) is not None:
        return found
    close = [each for each, _, _ in process.extract(text, own.values, processor=fold, limit=VALUES_SUGGESTED)]
    raise UsageError(f"No row has {text!r} for {own.name}. The nearest values are {[each[:60] for each in close]}.")


def _on_scale(name: str, kind: Kind, value: str | float) -> str | float:
    with suppress(ValueError):
        if kind != "date" and math.isfinite(number := float(value)):
            return number
        if kind == "date" and _ISO_DATE.fullmatch(text := value if isinstance(value, str) else f"{value:.15g}"):
            period(text)
            return text
    wanted = "an ISO date such as 2024, 2024-03 or 2024-03-15" if kind == "date" else "a number"
    raise UsageError(f"{name} must be compared with {wanted}, and not {value!r}.")
