"""Run a query that came from outside the planner, or say what is wrong with it."""

from dataclasses import replace

from rapidfuzz import process

from tedder.core.errors import UsageError
from tedder.query.columns import field_of, period
from tedder.query.data_checks import Check, check
from tedder.query.executor import Result, run
from tedder.query.filters import COMPARISONS, TEXT_TESTS
from tedder.query.tree import Column, Condition, Query
from tedder.tables.cells import field_by_column
from tedder.tables.table import Field, Table
from tedder.text.word_forms import fold

MOST_CONDITIONS = 50
VALUES_SUGGESTED = 8


def run_vetted(table: Table, query: Query) -> tuple[Query, Result, Check]:
    """Also gives the query as it was run, with names and values as the table writes them."""
    if len(query.conditions()) > MOST_CONDITIONS:
        raise UsageError(f"The query has over {MOST_CONDITIONS} conditions.")
    query = _query(table, query)
    try:
        result = run(table, query)
        return query, result, check(table, query, result)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        raise UsageError("These parts of a query do not go together. Simplify it, or use SQL.") from error


def _query(table: Table, query: Query) -> Query:
    if query.column is None and query.aggregate not in ("count", "share", "exists"):
        raise UsageError(f"The aggregate {query.aggregate} needs a column.")
    if query.order and (query.order.limit < 1 or query.order.skip < 0):
        raise UsageError("An order's limit must be 1 or more, and its skip 0 or more.")
    if query.having and not query.group:
        raise UsageError("having needs a group.")
    return replace(
        query,
        column=_column(table, query.column),
        group=_column(table, query.group),
        where=tuple(_condition(table, each) for each in query.where),
        among=tuple(_condition(table, each) for each in query.among),
        order=query.order and replace(query.order, column=_column(table, query.order.column)),
        versus=query.versus and _query(table, query.versus),
    )


def _column(table: Table, column: Column | None) -> Column | None:
    if column is None:
        return None
    own = field_by_column(table.fields, column.field) or field_of(table, Column(column.field))
    if column.part and own.kind != "date":
        raise UsageError(f"{column.field} holds no dates, so it has no {column.part}.")
    return Column(own.name, column.part)


def _condition(table: Table, condition: Condition) -> Condition:
    test, column = condition.test, _column(table, condition.column)
    condition = replace(condition, column=column, parts=tuple(_condition(table, each) for each in condition.parts))
    if bool(condition.parts) != (test in ("any", "all", "has")):
        raise UsageError("The tests any, all and has need parts, and no other takes them.")
    if column is None and test not in ("any", "all", *TEXT_TESTS):
        raise UsageError(f"The test {test} needs a column.")
    if condition.parts or test == "missing":
        return condition
    if not condition.values or not all(any(map(str.isalnum, str(value))) for value in condition.values):
        raise UsageError(f"The test {test} needs values.")
    if column is None or test in TEXT_TESTS:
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
