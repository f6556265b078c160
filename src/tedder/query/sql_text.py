"""A query as the SQL that ``tedder sql`` runs to the same result."""

import numpy as np

from tedder.query.aggregates import COUNTING
from tedder.query.description import heading
from tedder.query.evaluator import field_of, kind_of, source_of
from tedder.query.executor import Result, shown_figures, usual_order
from tedder.query.instants import zones_of
from tedder.query.sql_conditions import Conditions
from tedder.query.sql_values import IdOf, InexpressibleError
from tedder.query.sql_words import any_filled, either, quoted
from tedder.query.tree import (
    ROW,
    Aggregate,
    Column,
    Condition,
    Expression,
    Number,
    Order,
    Overall,
    Query,
    Related,
    bare,
    is_aggregated,
)
from tedder.tables.cells import column_names, identifier, told_apart
from tedder.tables.schema import route_at, schema_of, table_at
from tedder.tables.table import Table

__all__ = ["IdOf", "sql_of"]

LONGEST_NAME = 40


def sql_of(table: Table, query: Query, result: Result, id_of: IdOf) -> str | None:
    """None for the few queries that SQL cannot say, such as one over the items of lists within cells."""
    # The typed cells have no offsets.
    if len(zones_of(field_of(table, each) for each in query.columns() if not each.part)) > 1:
        return None
    try:
        return None if query.items else _Select(table, query, id_of, result).statement()
    except InexpressibleError:
        return None


class _Select(Conditions):
    """One SELECT. The result tells it how many tie for a place, and whether anything blank was left out."""

    def __init__(self, table: Table, query: Query, id_of: IdOf, result: Result | None = None) -> None:
        super().__init__(table, query, id_of)
        self._result = result
        self._output_names: dict[Expression, str] = {}

    def _again(self) -> "_Select":
        return _Select(self.table, self.query, self.id_of, self._result)

    def statement(self) -> str:
        assert self._result is not None
        query = self.query
        if query.aggregates_of_groups():
            return self._of_groups()
        outputs = self._outputs(self._result.expressions)
        if query.groups:
            return self._grouped(outputs)
        return self.select(outputs, self._kept()) if is_aggregated(query.outputs) else self._listed(outputs)

    def _outputs(self, expressions: list[Expression]) -> list[str]:
        texts = list(map(self.shown, expressions))
        own = column_names(self.table.base.fields)
        # An output called after a column would take its place in ORDER BY.
        names = told_apart([*own, *(self._name(each) for each in expressions)])[len(own) :]
        outputs = []
        for expression, text, name in zip(expressions, texts, names, strict=True):
            if text == "count(*)" or text in map(self.cell, own):
                outputs.append(text)
                continue
            outputs.append(f"{text} AS {quoted(name)}")
            if kind_of(self.table, expression) == "number" and is_aggregated(expression):
                self._output_names[bare(expression)] = quoted(name)
        return outputs

    def _name(self, expression: Expression) -> str:
        name = identifier(heading(self.table, expression).replace("'s ", " "))
        if isinstance(formula := bare(expression), Aggregate) and len(name) > LONGEST_NAME:
            return formula.function if formula.function not in ("distinct", "only") else "figure"
        return name if 0 < len(name) <= LONGEST_NAME else "figure"

    def _listed(self, outputs: list[str]) -> str:
        assert self._result is not None
        query, result = self.query, self._result
        order = None if query.step else query.order
        if order and result.span and len(result) == result.span[1]:
            return self.select(outputs, self._met(), self._ranked(order, self.rowid()))
        where, values = self._kept(), [self._key(each) for each in query.outputs]
        where += [any_filled(values)] if result.has_blanks else []
        distinct = query.distinct and Column(ROW) not in query.outputs
        keys = [self._sorted(order, distinct)] if order else []
        if distinct and (order or any(map(_is_row, query.outputs))):
            return f"{self.select(outputs, where)} GROUP BY {', '.join(values)}{_order_by(keys)}"
        if distinct:
            outputs = [f"DISTINCT {outputs[0]}", *outputs[1:]]
        return self.select(outputs, where) + _order_by(keys)

    def _grouped(self, outputs: list[str]) -> str:
        assert self._result is not None
        query, order = self.query, self.query.order
        having = list(map(self.test, query.having))
        having += [any_filled(list(map(self.value, shown_figures(query))))] if self._result.has_blanks else []
        if order and order.column:
            ending = self._ranked(order, f"min({self.rowid()})")
        else:
            ending = (
                "" if query.aggregates_of_groups() else _order_by([*map(self._sorted, usual_order(self.table, query))])
            )
        keys = ", ".join(map(self._key, query.groups))
        text = f"{self.select(outputs, self._kept())} GROUP BY {keys}"
        return text + (f" HAVING {' AND '.join(having)}" if having else "") + ending

    def _of_groups(self) -> str:
        """The aggregates of aggregates, from a SELECT of the groups."""
        outer, inner = self.query.aggregates_of_groups(), self._again()
        if any(each.once for each in outer):
            raise InexpressibleError
        read = [each.of for each in outer if each.of]
        read += [side for each in outer for test in each.where for side in _tested(test)]
        figures = list(dict.fromkeys(map(bare, read)))
        own = column_names(self.table.base.fields)
        names = told_apart([*own, *(["figure"] * len(figures))])[len(own) :]
        groups = inner._grouped([f"{inner.value(it)} AS {name}" for it, name in zip(figures, names, strict=True)])
        self.given = dict(zip(figures, names, strict=True))
        return f"SELECT {', '.join(self._outputs(list(self.query.outputs)))} FROM ({groups})"

    def _met(self, conditions: tuple[Condition, ...] | None = None) -> list[str]:
        is_whole = self.query.all_units or self.table.units.fit.all()
        given = self.query.where if conditions is None else conditions
        apart = (each.parts if each.test == "all" and not each.negated else (each,) for each in given)
        tests = [self.test(part) for parts in apart for part in parts]
        return [*tests, *([] if is_whole else [self.cell("_fit")])]

    def _kept(self) -> list[str]:
        """The tests for the rows that the outputs are worked out from."""
        query = self.query
        if query.groups:
            first = query.groups[0]
            return self._met() + ([f"{self.value(first)} IS NOT NULL"] if self.may_lack(first) else [])
        if query.step:
            return [f"{self.rowid()} IN ({self._again()._stepped()})"]
        if query.order and query.order.limit:
            inner = self._again()
            rows = inner.select([inner.rowid()], inner._met(), inner._ranked(query.order, inner.rowid()))
            return [f"{self.rowid()} IN ({rows})"]
        return self._met()

    def _stepped(self) -> str:
        query, order = self.query, self.query.order or Order()
        matches = " AND ".join(map(self.test, query.where)) or "TRUE"
        where = self._met(()) + ([either([matches, " AND ".join(map(self.test, query.among))])] if query.among else [])
        where += [f"{self._rank(order)} IS NOT NULL"] if order.column else []
        keys = [self._sorted(order), *([self.rowid()] if order.column else [])]
        step = f"{'lag' if query.step > 0 else 'lead'}({matches}, {abs(query.step)}) OVER ({_order_by(keys).strip()})"
        rows = self.select([f"{self.rowid()} AS id", f"{matches} AS is_match", f"{step} AS is_reached"], where)
        return f"SELECT id FROM ({rows}) WHERE is_reached AND is_match IS NOT TRUE"

    def _key(self, expression: Expression) -> str:
        """A bare number would be taken for the place of an output."""
        return self.value(expression) + (" + 0" if isinstance(bare(expression), Number) else "")

    def _rank(self, order: Order) -> str:
        if order.column is None:
            return self.rowid()
        formula = bare(order.column)
        if formula in self._output_names:
            return self._output_names[formula]
        table, source = source_of(self.table, formula)
        is_by_name = kind_of(table, source) == "text" and order.limit is None and not is_aggregated(source)
        if is_by_name and np.isnan(field_of(table, source).numbers).any():
            return self.shown(formula) + (" COLLATE NOCASE" if source != formula or _is_row(source) else "")
        if kind_of(table, source) == "date" and not isinstance(source, Column):
            return self.amount(formula)
        return self._key(formula) if isinstance(formula, Number) else self.value(formula, True)

    def _sorted(self, order: Order, is_of_many: bool = False) -> str:
        key = self._rank(order)
        key = f"{'max' if order.descending else 'min'}({key})" if is_of_many else key
        if order.descending:
            return f"{key} DESC"
        is_full = not order.column or (kind_of(self.table, order.column) != "text" and not self.may_lack(order.column))
        return key if is_full and not (order.column and self._has_unread(order.column)) else f"{key} NULLS LAST"

    def _ranked(self, order: Order, place: str) -> str:
        """Equals stand in the order of the file, which matters if the limit falls among them."""
        assert self._result is not None
        if order.limit is None or self._result.span is None:
            return _order_by([self._sorted(order)])
        start, count = self._result.span
        is_cut = order.column and order.limit > 1 and (self._result.tied or start)
        keys = [self._sorted(order), *([place] if is_cut else [])]
        return f"{_order_by(keys)} LIMIT {count}" + (f" OFFSET {start}" if start else "")

    def firsts(self, aggregate: Aggregate) -> str:
        assert aggregate.once
        inner = self._again()
        keys = ", ".join(map(inner._key, (*self.query.groups, aggregate.once)))
        rows = inner.select([f"min({inner.rowid()})"], [*inner._kept(), *map(inner.test, aggregate.where)])
        tests = [f"{self.rowid()} IN ({rows} GROUP BY {keys})"]
        if self.may_lack(aggregate.once):
            tests.append(" AND ".join([f"{self.value(aggregate.once)} IS NULL", *map(self.test, aggregate.where)]))
        return either(tests)

    def whole(self, of: Expression | None) -> str:
        inner = self._again()
        return f"({inner.select([inner.total(of)], inner._kept())})"

    def has(self, column: Column, parts: tuple[Condition, ...]) -> str:
        inner = _Select(self.table, Query((column,), parts), self.id_of)
        return f"{self.value(column)} IN ({inner.select([inner.value(column)], inner._met())})"

    def figure(self, figure: Overall | Related, as_number: bool) -> str:
        if isinstance(figure, Overall):
            inner = _Select(table_at(self.table, figure.path), Query((figure.overall,)), self.id_of)
            return f"({inner.select([inner.value(figure.overall, as_number)], inner._met())})"
        aggregate, (inner, pointer) = figure.related, self._pointing(figure)
        key = route_at(inner.table, figure.path).link.key

        def select() -> str:
            outputs = [f"{inner.value(pointer)} AS id", f"{inner.value(aggregate, as_number)} AS figure"]
            return f"{inner.select(outputs, inner._kept())} GROUP BY 1"

        value = (
            f"{self.joined_figures(figure, as_number and kind_of(self.table, figure) == 'text', key, select)}.figure"
        )
        is_zero = aggregate.function in COUNTING or (aggregate.function == "share" and not self.may_lack(figure))
        return f"coalesce({value}, 0)" if is_zero else value

    def is_pointed_at(self, related: Related, negated: bool) -> str:
        inner, pointer = self._pointing(related)
        rows = inner.select([inner.value(pointer)], [*inner._kept(), *map(inner.test, related.related.where)])
        key = route_at(inner.table, related.path).link.key
        return f"{self.stored(key)} {'NOT ' if negated else ''}IN ({rows})"

    def _pointing(self, related: Related) -> tuple["_Select", Column]:
        """The other table's rows, grouped by the key that they point at."""
        other = schema_of(self.table).named(related.table)
        link = route_at(other, related.path).link
        pointer = Column(link.field.name, path=related.path[:-1])
        if related.related.function == "share" or (np.isnan(link.field.numbers).any() and link.field.kind != "text"):
            pointer = Column(link.key.name, path=related.path)  # Keys that match nothing must not count.
        return _Select(other, Query((related.related,), groups=(pointer,)), self.id_of), pointer


def _order_by(keys: list[str]) -> str:
    return f" ORDER BY {', '.join(keys)}" if keys else ""


def _is_row(expression: Expression) -> bool:
    return isinstance(formula := bare(expression), Column) and formula.field == ROW


def _tested(condition: Condition) -> list[Expression]:
    return [side for leaf in condition.leaves() for side in (leaf.column, leaf.against) if side]
