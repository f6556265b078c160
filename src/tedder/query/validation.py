"""Run a query that came from outside the planner, or say what is wrong with it."""

from dataclasses import replace
from functools import partial

from rapidfuzz import process

from tedder.core.errors import UsageError
from tedder.query.columns import period
from tedder.query.data_checks import Check, check
from tedder.query.evaluator import field_of
from tedder.query.executor import Result, run
from tedder.query.filters import COMPARISONS, TEXT_TESTS
from tedder.query.tree import (
    Aggregate,
    Column,
    Condition,
    Order,
    Overall,
    Query,
    Related,
    is_aggregated,
    rewritten,
    walk,
)
from tedder.tables.cells import field_by_column
from tedder.tables.schema import schema_of, table_at
from tedder.tables.table import Field, Table
from tedder.text.word_forms import fold

MOST_PARTS = 150
VALUES_SUGGESTED = 8


def run_vetted(table: Table, query: Query) -> tuple[Query, Result, Check]:
    """Also gives the query as it was run, with names and values as the table writes them."""
    if sum(1 for _ in walk(query)) > MOST_PARTS:
        raise UsageError(f"The query has over {MOST_PARTS} parts.")
    query = rewritten(query, partial(_vetted, table))
    try:
        result = run(table, query)
        return query, result, check(table, query, result)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        raise UsageError("These parts of a query do not go together. Simplify it, or use SQL.") from error


def _vetted(table: Table, node: object) -> object:
    """One node, once those beneath it have been."""
    match node:
        case Query(outputs=()):
            raise UsageError("A query needs outputs.")
        case Query(having=having, groups=()) if having:
            raise UsageError("having needs groups.")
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
    if condition.parts or condition.against or test == "missing":
        return condition
    if not condition.values or not all(any(map(str.isalnum, str(value))) for value in condition.values):
        raise UsageError(f"The test {test} needs values.")
    if column is None or test in TEXT_TESTS or is_aggregated(column):
        return condition
    own = field_of(table, column)
    if test in ("is", "=") and own.kind in ("text", "flag"):
        return replace(condition, test="is", values=tuple(_as_written(own, value) for value in condition.values))
    test = test if test in COMPARISONS else "="
    return replace(condition, test=test, values=tuple(_on_scale(own, value) for value in condition.values))


def _as_written(own: Field, value: str | float) -> str:
    """A near miss would count nothing, and look like a result."""
    text = value if isinstance(value, str) else f"{value:.15g}"
    if (found := next((each for each in own.values if fold(each) == fold(text.strip())), None)) is not None:
        return found
    close = [each for each, _, _ in process.extract(text, own.values, processor=fold, limit=VALUES_SUGGESTED)]
    raise UsageError(f"No row has {text!r} for {own.name}. The nearest values are {[each[:60] for each in close]}.")


def _on_scale(own: Field, value: str | float) -> str | float:
    try:
        if own.kind == "date":
            text = value if isinstance(value, str) else f"{value:.15g}"
            period(text)
            return text
        return float(value)
    except (ValueError, OverflowError):
        wanted = "an ISO date such as 2024, 2024-03 or 2024-03-15" if own.kind == "date" else "a number"
        raise UsageError(f"{own.name} must be compared with {wanted}, and not {value!r}.") from None
