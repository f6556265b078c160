"""Expressions as SQL, within one SELECT that joins the tables which they read."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import replace

import numpy as np

from tedder.query import sql_words as words
from tedder.query.aggregates import COUNTING
from tedder.query.columns import filled
from tedder.query.evaluator import PICKING, field_of, kind_of, meeting, source_of
from tedder.query.sql_words import literal, quoted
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
    walk,
)
from tedder.tables.cells import column_names, identifier, told_apart
from tedder.tables.labels import label_fields
from tedder.tables.schema import route_at, table_at
from tedder.tables.table import MISSING, Field, Path, Table

MOST_LISTED = 200
"""What SQL cannot work out is written as a list of values or rows, if they are this few."""
IdOf = Callable[[Table], str]

_FUNCTIONS = {"distinct": "count(DISTINCT {})", "mean": "avg({})"}


class InexpressibleError(Exception):
    """SQL over the typed cells would give another result."""


class Values(ABC):
    """The expressions of one SELECT, and its FROM clause. No SELECT refers to the one around it."""

    def __init__(self, table: Table, query: Query, id_of: IdOf) -> None:
        self.table, self.query, self.id_of = table, query, id_of
        self.given: dict[Expression, str] = {}
        """The columns of the SELECT that this one reads from, if it reads from one."""
        self._names: dict[Hashable, str] = {(): id_of(table.base)}
        self._joins: list[str] = []
        self._is_alone = not any(isinstance(it, Related) or (isinstance(it, Column) and it.path) for it in walk(query))

    @abstractmethod
    def test(self, condition: Condition) -> str: ...

    @abstractmethod
    def figure(self, figure: Overall | Related, as_number: bool) -> str:
        """One over other rows."""

    @abstractmethod
    def firsts(self, aggregate: Aggregate) -> str:
        """The test for the rows that an aggregate with ``once`` counts."""

    @abstractmethod
    def whole(self, of: Expression | None) -> str:
        """The total over all groups."""

    def select(self, outputs: list[str], where: list[str], ending: str = "") -> str:
        """Call it once all parts are written, for any of them may add a join."""
        text = " ".join([f"SELECT {', '.join(outputs)} FROM {quoted(self._names[()])}", *self._joins])
        return text + (f" WHERE {' AND '.join(where)}" if where else "") + ending

    def cell(self, name: str, path: Path = ()) -> str:
        return quoted(name) if self._is_alone else f"{quoted(self._joined(path))}.{quoted(name)}"

    def stored(self, field: Field, path: Path = ()) -> str:
        fields = table_at(self.table, path).base.fields
        return self.cell(column_names(fields)[fields.index(field.origin)], path)

    def rowid(self, path: Path = ()) -> str:
        is_taken = "rowid" in column_names(table_at(self.table, path).base.fields)
        return self.cell("_rowid_" if is_taken else "rowid", path)

    def _joined(self, path: Path) -> str:
        if path not in self._names:
            route = route_at(self.table, path)
            link, own = route.link, self.id_of(route.target)
            pointer = self.stored(link.field, path[:-1])
            name = self._named(path, identifier(" ".join(link.role)) or own if own in self._names.values() else own)
            target = quoted(own) if name == own else f"{quoted(own)} AS {quoted(name)}"
            join = "JOIN" if route.is_total else "LEFT JOIN"
            self._joins.append(f"{join} {target} ON {self.stored(link.key, path)} = {pointer}")
        return self._names[path]

    def joined_figures(self, related: Related, as_number: bool, key: Field, select: Callable[[], str]) -> str:
        """The name of a SELECT of an id and a figure. A subquery for each row would take quadratic time."""
        if (related, as_number) not in self._names:
            name = quoted(self._named((related, as_number), f"its_{identifier(related.table)}"))
            self._joins.append(f"LEFT JOIN ({select()}) AS {name} ON {self.stored(key)} = {name}.id")
        return quoted(self._names[related, as_number])

    def _named(self, joined: Hashable, name: str) -> str:
        return self._names.setdefault(joined, told_apart([*self._names.values(), name])[-1])

    def shown(self, expression: Expression) -> str:
        """As an output: a row by its name, a month by its own, and a flag as written."""
        table, source = source_of(self.table, expression)
        if not isinstance(source, Column):
            return self.value(expression)
        if source.field == ROW and source == bare(expression):
            return self._label(source.path)
        if source.part:
            return words.part_shown(self.value(expression), source.part)
        if (field := field_of(table, source)).kind == "flag":
            spellings = zip(field.numbers.tolist(), field.values, strict=True)
            return words.cases(self.value(expression), (pair for pair in spellings if pair[0] in (0, 1)))
        return self.value(expression)

    def _label(self, path: Path) -> str:
        labels = label_fields(table_at(self.table, path).base)
        names = [self.stored(each, path) for each in labels]
        if len(labels) > 1 and not all(filled(each).all() for each in labels):
            return "trim({})".format(" || ' ' || ".join(f"coalesce({name}, '')" for name in names))
        return " || ' ' || ".join(names) or self.rowid(path)

    def value(self, expression: Expression, as_number: bool = False) -> str:
        """A date is ISO text. ``as_number`` asks for the number of a text, and passes over cells that have none."""
        formula = bare(expression)
        if formula in self.given:
            return self.given[formula]
        if self._is_made_date(formula):
            return f"date({self.amount(formula)})"
        match formula:
            case Column():
                return self._column(formula, as_number)
            case Number(number):
                return literal(number)
            case Arithmetic():
                return self._arithmetic(formula)
            case Aggregate():
                return self._aggregate(formula, as_number)
            case Overall() | Related():
                return self.figure(formula, as_number)
            case Verdict() if as_number:
                return "NULL"
            case Verdict(whether, (yes, no)):
                unknown = [f"{self.value(each)} IS NULL" for each in whether.sides() if self.may_lack(each)]
                guard = f"WHEN {' OR '.join(unknown)} THEN NULL " if unknown else ""
                return f"CASE {guard}WHEN {self.test(whether)} THEN {literal(yes)} ELSE {literal(no)} END"
        raise AssertionError(expression)

    def may_lack(self, expression: Expression) -> bool:
        if isinstance(formula := bare(expression), Aggregate):
            return formula.function not in COUNTING
        return is_aggregated(formula) or not filled(field_of(self.table, expression)).all()

    def amount(self, expression: Expression) -> str:
        """As a number, and a date as its number of days."""
        formula = bare(expression)
        if self._is_made_date(formula) and formula not in self.given:
            assert isinstance(formula, Arithmetic | Aggregate)
            return self._arithmetic(formula) if isinstance(formula, Arithmetic) else self._aggregate(formula, True)
        value = self.value(expression, True)
        return f"julianday({self.date(expression, value)})" if kind_of(self.table, formula) == "date" else value

    def date(self, expression: Expression, value: str) -> str:
        """With a year, a month and a day."""
        table, source = source_of(self.table, expression)
        return words.whole_date(value, field_of(table, replace(source, part=None))) if type(source) is Column else value

    def _is_made_date(self, formula: Expression) -> bool:
        is_made = isinstance(formula, Arithmetic) or (
            isinstance(formula, Aggregate) and formula.function not in PICKING
        )
        return is_made and kind_of(self.table, formula) == "date"

    def _column(self, column: Column, as_number: bool) -> str:
        field = field_of(self.table, replace(column, part=None))
        if column.field == ROW and field not in self.table.fields:
            return self.rowid(column.path) if not as_number else "NULL" if field.kind == "text" else self.shown(column)
        name = self.stored(field, column.path)
        if column.part:
            return words.part_of(words.whole_date(name, field), column.part, as_number)
        if field.kind == "text":
            return _number_in(name, field) if as_number else name
        if not as_number and has_unread(field):
            rows = meeting(self.table, self.query.where) if not self.query.step else True
            if np.any(rows & (field.codes != MISSING) & np.isnan(field.row_numbers())):
                raise InexpressibleError
        return name

    def _arithmetic(self, formula: Arithmetic) -> str:
        operator = formula.operator
        kinds = [kind_of(self.table, each) for each in (formula.left, formula.right)]
        is_span = kinds == ["date", "date"] and operator in ("-", "gap")
        if "date" in kinds and not is_span and kind_of(self.table, formula) != "date":
            raise InexpressibleError
        left = self._operand(formula.left, ("+", "-") if operator in "*/" else ())
        right = self._operand(formula.right, ("+", "-", "*", "/") if operator in "*/" else ("+", "-"))
        if operator == "gap":
            return f"abs({left} - {right})"
        return f"1.0 * {left} / {right}" if operator == "/" else f"{left} {operator} {right}"

    def _operand(self, expression: Expression, looser: tuple[str, ...]) -> str:
        formula, text = bare(expression), self.amount(expression)
        return f"({text})" if isinstance(formula, Arithmetic) and formula.operator in looser else text

    def _aggregate(self, aggregate: Aggregate, as_number: bool) -> str:
        function, of = aggregate.function, aggregate.of
        tests = [self.firsts(aggregate)] if aggregate.once else list(map(self.test, aggregate.where))
        only = f" FILTER (WHERE {' AND '.join(tests)})" if tests else ""
        kind = kind_of(self.table, of) if of else "number"
        if kind == "date" and function in ("sum", "share"):
            raise InexpressibleError
        if function == "share":
            is_of_all = self.query.groups and not aggregate.where and not self.given
            return f"(100.0 * {self.total(of)}{only} / {self.whole(of) if is_of_all else self.total(of)})"
        if of is None:
            return f"count(*){only}"
        if function in COUNTING:
            return _FUNCTIONS.get(function, "count({})").format(self.value(of)) + only
        if function in PICKING:
            return self._picked(function, of, only, as_number)
        amount = self.amount(of)
        if function == "range":
            return f"(max({amount}){only} - min({amount}){only})"
        return _FUNCTIONS.get(function, f"{function}({{}})").format(amount) + only

    def _picked(self, function: str, of: Expression, only: str, as_number: bool) -> str:
        source = source_of(self.table, of)[1]
        if function == "only":
            is_row = isinstance(source, Column) and source.field == ROW and not as_number
            value = self.shown(of) if is_row else self.value(of, as_number)
            return f"CASE WHEN count(DISTINCT {self.value(of)}){only} = 1 THEN min({value}){only} END"
        is_part = isinstance(source, Column) and source.part
        if kind_of(self.table, of) == "text" and not is_part and not as_number:
            raise InexpressibleError
        return f"{function}({self.value(of, as_number or not is_part)}){only}"

    def total(self, of: Expression | None) -> str:
        return f"total({self.amount(of)})" if of else "count(*)"


def has_unread(field: Field) -> bool:
    """Whether it has cells that SQL sees as NULL, for not being of its kind."""
    return field.kind != "text" and bool(np.isnan(field.numbers).any())


def _number_in(cell: str, field: Field) -> str:
    if words.casts_to_its_numbers(field):
        return f"CAST({cell} AS REAL)"
    if len(known := np.flatnonzero(~np.isnan(field.numbers)).tolist()) > MOST_LISTED:
        raise InexpressibleError
    return words.cases(cell, ((field.values[code], field.numbers[code]) for code in known))
