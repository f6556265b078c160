"""A query as the SQL that ``tedder sql`` runs to the same result."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tedder.query.columns import tidy
from tedder.query.evaluator import field_of, meeting
from tedder.query.executor import Result
from tedder.query.filters import TEXT_TESTS, values_meeting
from tedder.query.tree import (
    ROW,
    Aggregate,
    Arithmetic,
    Column,
    Condition,
    Expression,
    Number,
    Overall,
    Query,
    Related,
    Verdict,
    bare,
    is_aggregated,
)
from tedder.tables.cells import column_names
from tedder.tables.labels import label_fields
from tedder.tables.schema import route_at, schema_of, table_at
from tedder.tables.table import Field, Path, Table
from tedder.text.english import MONTH_NAMES, WEEKDAY_NAMES

MOST_LISTED = 200
"""A test that SQL lacks is written as the values or rows that pass it, if they are this few."""
IdOf = Callable[[Table], str]

_FUNCTIONS = {"count": "count({})", "distinct": "count(DISTINCT {})", "sum": "sum({})", "mean": "avg({})"}
_FUNCTIONS |= {"min": "min({})", "max": "max({})", "median": "median({})"}
_NUMBER = "CAST(strftime('{}', {{0}}) AS INTEGER)".format
_PARTS = {
    "year": "CAST(substr({0}, 1, 4) AS INTEGER)",
    "month": "CAST(substr({0}, 6, 2) AS INTEGER)",
    "quarter": "(substr({0}, 6, 2) + 2) / 3",
    "year and month": "substr({0}, 1, 7)",
    "month and day": _NUMBER("%m%d"),
    "weekday": "(strftime('%w', {0}) + 6) % 7",
    "hour": _NUMBER("%H"),
    "time": "strftime('%s', {0}) % 86400",
    "date": "substr({0}, 1, 10)",
}
_NAMED = {"month": (MONTH_NAMES, 1), "weekday": (WEEKDAY_NAMES, 0), "quarter": (["Q1", "Q2", "Q3", "Q4"], 1)}


class _InexpressibleError(Exception):
    """SQL over the typed cells would give another result."""


def sql_of(table: Table, query: Query, result: Result, id_of: IdOf) -> str | None:
    """None for the few queries that SQL cannot say, such as a sum over numbers that stand within texts."""
    try:
        return _Select(table, id_of, 0).statement(query, result)
    except _InexpressibleError:
        return None


class _Select:
    """One SELECT. It joins the tables that its expressions have been found to read."""

    def __init__(self, table: Table, id_of: IdOf, depth: int) -> None:
        self._table, self._id_of, self._depth = table, id_of, depth
        self._paths: list[Path] = [()]
        self._query = Query(())

    def statement(self, query: Query, result: Result) -> str:
        if query.items:
            raise _InexpressibleError
        self._query, table = query, self._table
        outer = bare(query.outputs[0])
        where = self._filter(query) if not query.step else [self._rows(result.rows)]
        if query.groups and isinstance(outer, Aggregate) and outer.of and is_aggregated(outer.of):
            inner = self._grouped(query, [f"{self.value(outer.of)} AS figure"], where, result)
            return f"SELECT {_FUNCTIONS[outer.function].format('figure')} FROM ({inner})"
        outputs = [self.shown(each) for each in result.expressions]
        if query.groups:
            return self._grouped(query, outputs, where, result)
        order = None if query.step else query.order
        key = self.value(order.column, True) if order and order.column else f"{self._alias(())}.rowid"
        if order and order.limit:
            kept = self._whole([f"{self._alias(())}.rowid"], [*where, f"{key} IS NOT NULL"]) + self._order(key, result)
            where = [f"{self._alias(())}.rowid IN ({kept})"]
        if is_aggregated(query.outputs):
            return self._whole(outputs, where)
        if not all((field_of(table, each).codes >= 0).all() for each in query.outputs):
            where.append(f"coalesce({', '.join(outputs)}, NULL) IS NOT NULL")
        whole = self._whole(outputs, where)
        if query.distinct:
            whole += f" GROUP BY {', '.join(map(self.value, query.outputs))}"
        return whole + (self._order(key, None) if order else "")

    def _grouped(self, query: Query, outputs: list[str], where: list[str], result: Result) -> str:
        groups, having = list(map(self.value, query.groups)), list(map(self.test, query.having))
        first = next(iter(query.aggregates()), None)
        if first and first.function not in ("count", "distinct"):
            having.append(f"{self.value(first)} IS NOT NULL")
        key = self.value(query.order.column, True) if query.order and query.order.column else None
        if (field_of(self._table, query.groups[0]).codes < 0).any():
            where = [*where, f"{groups[0]} IS NOT NULL"]
        text = f"{self._whole(outputs, where)} GROUP BY {', '.join(groups)}"
        text += f" HAVING {' AND '.join(having)}" if having else ""
        return text + (self._order(key, result if query.order and query.order.limit else None) if key else "")

    def _order(self, key: str, result: Result | None) -> str:
        assert self._query.order
        text = f" ORDER BY {key}{' DESC' if self._query.order.descending else ''} NULLS LAST"
        if result and result.span:
            text += f" LIMIT {result.span[1]}" + (f" OFFSET {result.span[0]}" if result.span[0] else "")
        return text

    def _filter(self, query: Query) -> list[str]:
        is_whole = query.all_units or self._table.units.fit.all()
        return [*map(self.test, query.where), *([] if is_whole else [f"{self._alias(())}._fit"])]

    def _whole(self, outputs: list[str], where: list[str]) -> str:
        text = f'SELECT {", ".join(outputs)} FROM "{self._id_of(self._table.base)}" {self._alias(())}'
        for path in self._paths[1:]:
            link = route_at(self._table, path).link
            on = f"{self._stored(link.target, link.key, path)} = {self._stored(link.table, link.field, path[:-1])}"
            text += f' LEFT JOIN "{self._id_of(link.target)}" {self._alias(path)} ON {on}'
        return text + (f" WHERE {' AND '.join(where)}" if where else "")

    def _alias(self, path: Path) -> str:
        self._paths += [path[:n] for n in range(1, len(path) + 1) if path[:n] not in self._paths]
        return f"{'tuvwxyz'[min(self._depth, 6)]}{self._paths.index(path) or ''}"

    def _stored(self, table: Table, field: Field, path: Path) -> str:
        return f'{self._alias(path)}."{column_names(table.fields)[table.fields.index(field.origin)]}"'

    def shown(self, expression: Expression) -> str:
        """As an output: a row by its name, and a month by its own."""
        column = bare(expression)
        if isinstance(column, Column) and column.field == ROW:
            table = table_at(self._table, column.path).base
            names = [self._stored(table, each, column.path) for each in label_fields(table)]
            return " || ' ' || ".join(names) or self.value(column)
        if isinstance(column, Column) and column.part in _NAMED:
            words, first = _NAMED[column.part]
            cases = " ".join(f"WHEN {n} THEN {_literal(word)}" for n, word in enumerate(words, first))
            return f"CASE {self.value(column)} {cases} END"
        return self.value(expression)

    def value(self, expression: Expression, as_number: bool = False) -> str:
        match bare(expression):
            case Column() as column:
                return self._column(column, as_number)
            case Number(number):
                return str(tidy(number))
            case Arithmetic(operator, left, right):
                sides = [self._amount(each) for each in (left, right)]
                if operator == "gap":
                    return "abs({} - {})".format(*sides)
                return f"({sides[0]}{' * 1.0' if operator == '/' else ''} {operator} {sides[1]})"
            case Aggregate() as aggregate:
                return self._aggregate(aggregate)
            case Overall(aggregate, path):
                return self._inner(table_at(self._table, path), aggregate, None)
            case Related(aggregate, name, path):
                return self._inner(schema_of(self._table).named(name), aggregate, path)
            case Verdict(whether, words):
                test = self.test(whether)
                return f"CASE WHEN {test} THEN {_literal(words[0])} WHEN NOT {test} THEN {_literal(words[1])} END"
        raise AssertionError(expression)

    def _column(self, column: Column, as_number: bool) -> str:
        if column.field == ROW:
            return f"{self._alias(column.path)}.rowid"
        field = field_of(self._table, replace(column, part=None))
        is_sorted = self._query.order and self._query.order.limit is None and np.isnan(field.numbers).any()
        if as_number and field.kind == "text" and not is_sorted:
            raise _InexpressibleError
        name = self._stored(table_at(self._table, column.path).base, field, column.path)
        return _PARTS[column.part].format(name) if column.part else name

    def _amount(self, expression: Expression) -> str:
        """A date as its number of days."""
        inner = bare(expression)
        is_picked = isinstance(inner, Aggregate) and inner.function in ("min", "max", "only")
        source = inner.of if isinstance(inner, Aggregate) and is_picked else inner
        is_date = isinstance(source, Column) and not source.formula and field_of(self._table, source).kind == "date"
        return f"julianday({self.value(expression)})" if is_date else self.value(expression, True)

    def _aggregate(self, aggregate: Aggregate) -> str:
        function, of = aggregate.function, aggregate.of
        tests = list(map(self.test, aggregate.where))
        if aggregate.once:
            firsts = _Select(self._table, self._id_of, self._depth + 1)
            keys = ", ".join(map(firsts.value, (*self._query.groups, aggregate.once)))
            where = [*firsts._filter(self._query), *map(firsts.test, aggregate.where)]
            chosen = firsts._whole([f"min({firsts._alias(())}.rowid)"], where)
            tests = [f"{self._alias(())}.rowid IN ({chosen} GROUP BY {keys})"]
        only = f" FILTER (WHERE {' AND '.join(tests)})" if tests else ""
        value = self.value(of, function not in ("count", "distinct", "only")) if of else "*"
        if function == "share":
            total = f"total({value})" if of else "count(*)"
            return f"(100.0 * {total}{only} / {total if only else f'sum({total}) OVER ()'})"
        if function == "only":
            return f"CASE WHEN count(DISTINCT {value}){only} = 1 THEN min({value}){only} END"
        if function == "range" and of:
            return f"(max({self._amount(of)}){only} - min({self._amount(of)}){only})"
        return _FUNCTIONS[function].format(value) + only

    def _inner(self, table: Table, aggregate: Aggregate, back: Path | None) -> str:
        inner = _Select(table, self._id_of, self._depth + 1)
        value, where = inner.value(aggregate), inner._filter(Query(()))
        if back:
            link = route_at(table, back).link
            where.append(
                f"{self._stored(link.target, link.key, ())} = {inner._stored(link.table, link.field, back[:-1])}"
            )
        return f"({inner._whole([value], where)})"

    def test(self, condition: Condition) -> str:
        text = self._affirmed(condition)
        return f"({text}) IS NOT TRUE" if condition.negated else text

    def _affirmed(self, condition: Condition) -> str:
        test, column = condition.test, condition.column
        if test in ("any", "all"):
            return f"({(' OR ' if test == 'any' else ' AND ').join(map(self.test, condition.parts))})"
        if column is None:
            return self._rows(np.flatnonzero(meeting(self._table, [replace(condition, negated=False)])))
        if test == "has":
            inner = _Select(self._table, self._id_of, self._depth + 1)
            having = inner._whole([inner.value(column)], inner._filter(Query((), condition.parts)))
            return f"{self.value(column)} IN ({having})"
        if test == "missing":
            return f"{self.value(column)} IS NULL"
        if condition.against:
            return f"{self.value(column, test != '=')} {test} {self.value(condition.against, test != '=')}"
        field = None if is_aggregated(column) else field_of(self._table, column)
        if field and (test in ("is", *TEXT_TESTS) or (field.kind == "text" and not column.part)):
            return self._passing(condition, column, field)
        tests = [self._compared(self.value(column), test, value) for value in condition.values]
        return tests[0] if len(tests) == 1 else f"({' OR '.join(tests)})"

    def _compared(self, name: str, test: str, value: str | float) -> str:
        if not isinstance(value, str):
            return f"{name} {test} {tidy(value)}"
        return f"substr({name}, 1, {len(value)}) {test} {_literal(value)}"

    def _passing(self, condition: Condition, column: Column, field: Field) -> str:
        passing = [field.values[n] for n in np.flatnonzero(values_meeting(field, condition)).tolist()]
        if field.kind != "text" or column.part or len(passing) > MOST_LISTED:
            return self._rows(np.flatnonzero(meeting(self._table, [replace(condition, negated=False)])))
        listed = ", ".join(map(_literal, passing))
        return f"{self.shown(column)} = {listed}" if len(passing) == 1 else f"{self.shown(column)} IN ({listed})"

    def _rows(self, rows: np.typing.NDArray[np.intp]) -> str:
        if len(rows) > MOST_LISTED:
            raise _InexpressibleError
        return f"{self._alias(())}.rowid IN ({', '.join(str(row + 1) for row in rows.tolist())})"


def _literal(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))
