"""Linked tables and query trees, made by chance."""

from datetime import date, timedelta
from typing import get_args

import numpy as np

from tedder.query.evaluator import field_of
from tedder.query.tree import (
    ROW,
    Aggregate,
    Arithmetic,
    Column,
    Condition,
    Function,
    Number,
    Order,
    Overall,
    Query,
    Related,
    Verdict,
    as_column,
)
from tedder.tables.field_types import make_field
from tedder.tables.links import Link
from tedder.tables.schema import Schema, routes_of, schema_of, table_at
from tedder.tables.table import Table, Units

WORDS = ["red apple", "Red pear", "green apples", "pineapple", "O'Neil", "100% plum", "plum_jam"]
SHAPES = [
    [("orders", "customers")],
    [("lines", "orders"), ("orders", "customers"), ("customers", "regions")],
    [("enrolments", "students"), ("enrolments", "courses"), ("courses", "group")],
    [("staff", "staff"), ("sales", "staff")],
    [("games", "teams"), ("games", "teams"), ("teams", "cities")],
]
PARTS = ["year", "quarter", "month", "year and month", "month and day", "weekday", "date"]


def table_of(name, columns, fit=None):
    fields = [make_field(key, [None if it is None else str(it) for it in cells]) for key, cells in columns.items()]
    texts = [" ".join(str(it) for it in row if it is not None) for row in zip(*columns.values(), strict=True)]
    lines = np.arange(len(texts), dtype=np.int32)
    fit = np.ones(len(texts), np.bool_) if fit is None else np.array(fit)
    return Table(name, "table", fields, Units(texts, lines * 0, lines + 2, fit), sources=[f"/{name}.csv"])


def link(table, name, target):
    return Link(table, next(it for it in table.fields if it.name == name), target, target.fields[0], "user", name)


def schema(chance):
    shape = chance.choice(SHAPES)
    sizes = {name: chance.randint(5, 24) for pair in shape for name in pair}
    prefixes = {name: chance.choice(["", "k"]) for name in sizes}
    pointers = [
        (name, f"{'home ' if shape[n - 1] == shape[n] else ''}{to} id", to) for n, (name, to) in enumerate(shape)
    ]

    def cells(size, make):
        lack = chance.choice([0, 0.25])
        return [None if n > 2 and chance.random() < lack else make() for n in range(size)]

    def day():
        return date(2022, 11, 20) + timedelta(chance.randint(0, 40) * 4)

    def made(name, size):
        columns = {
            "id": [f"{prefixes[name]}{n}" for n in chance.sample(range(1, size + 1), size)],
            "name": cells(size, lambda: chance.choice(["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"])),
            "order": cells(size, lambda: chance.choice(WORDS)),
            "quantity": cells(size, lambda: chance.randint(-2, 6)),
            "Unit Price": cells(size, lambda: chance.randint(0, 30) / 4),
            "start": cells(size, day),
            "end": cells(size, lambda: f"{day()}T{chance.choice(['00', '06', '18'])}:00:00"),
            "paid": ["yes", "no", *cells(size - 2, lambda: chance.choice(["yes", "no"]))],
        }
        for _, field, to in (each for each in pointers if each[0] == name):
            keys = [f"{prefixes[to]}{n + 1}" for n in range(sizes[to] + chance.choice([0, 2]))]
            columns[field] = cells(size, lambda keys=keys: chance.choice(keys))
        return table_of(name, columns, [chance.random() < 0.9 for _ in range(size)] if chance.random() < 0.2 else None)

    tables = {name: made(name, size) for name, size in sizes.items()}
    return Schema(list(tables.values()), [link(tables[name], field, tables[to]) for name, field, to in pointers])


class Queries:
    """Well-typed trees over one table. ``depth`` is how much further a part may nest."""

    def __init__(self, chance, table):
        self.chance, self.table, self.pick = chance, table, chance.choice

    def some(self, make, *counts):
        return tuple(make() for _ in range(self.pick(counts)))

    def one_of(self, depth, plain, *nested):
        return self.pick(nested)() if depth > 0 and self.chance.random() < 0.5 else plain()

    def path(self):
        return self.pick([(), self.pick([(), *routes_of(self.table)])])

    def column(self, *names, part=None):
        return Column(self.pick(names), part, self.path())

    def elsewhere(self, make):
        """An aggregate over all rows of a table, or over those that point here."""
        views = map(schema_of(self.table).view, schema_of(self.table).tables)
        back = [(it, path) for it in views for path, way in routes_of(it).items() if way.target is self.table.base]
        if back and self.chance.random() < 0.7:
            other, path = self.pick(back)
            return Related(make(Queries(self.chance, other)), other.name, path)
        path = self.path()
        return Overall(make(Queries(self.chance, table_at(self.table, path))), path)

    def day(self, depth):
        return self.one_of(
            depth,
            lambda: self.column("start", "end"),
            lambda: self.elsewhere(lambda other: other.dated(depth - 1)),
            lambda: Arithmetic(self.pick("+-"), self.column("start"), self.column("quantity")),
        )

    def number(self, depth):
        def plain():
            return self.column("quantity", "Unit Price")

        return self.one_of(
            depth,
            plain,
            lambda: Arithmetic(self.pick(["+", "-", "*", "gap"]), self.number(depth - 1), self.number(depth - 1)),
            lambda: Arithmetic("/", self.number(depth - 1), self.pick([Number(4), Number(-2), plain()])),
            lambda: Arithmetic(self.pick(["-", "gap"]), self.day(depth - 1), self.day(0)),
            lambda: self.elsewhere(lambda other: other.aggregate(depth - 1)),
            lambda: Column("worth", formula=self.number(depth - 1)),
        )

    def key(self, depth):
        return self.one_of(
            depth,
            lambda: self.column("name", "order", "paid", "quantity", "start", ROW),
            lambda: self.column("start", "end", part=self.pick(PARTS)),
            lambda: self.column("end", part="hour"),
            lambda: as_column(Verdict(self.condition(depth - 1))),
            lambda: as_column(self.number(depth - 1)),
        )

    def dated(self, depth):
        return Aggregate(self.pick(["min", "max", "only"]), self.day(0), self.some(lambda: self.condition(depth), 0, 1))

    def aggregate(self, depth):
        function = self.pick(["count", "sum", *get_args(Function)])
        of = self.key(depth) if function in ("count", "distinct") else self.number(depth)
        of = None if function in ("count", "share") and self.chance.random() < 0.6 else of
        once = self.key(0) if self.chance.random() < 0.2 else None
        return Aggregate(function, of, self.some(lambda: self.condition(depth), 0, 0, 1), once)

    def figure(self):
        return self.one_of(
            1,
            lambda: self.aggregate(1),
            lambda: Arithmetic(self.pick(["-", "/", "gap"]), self.aggregate(0), self.aggregate(0)),
            lambda: Arithmetic("-", self.aggregate(0), Overall(self.aggregate(0))),
            lambda: Aggregate("range", self.day(0)),
        )

    def comparison(self):
        return self.pick(["=", "<", "<=", ">", ">="])

    def having(self):
        figure = as_column(self.figure())
        return self.pick(
            [
                Condition(self.comparison(), figure, (self.pick([0, 1, 2, 3.5]),), self.chance.random() < 0.2),
                Condition(self.comparison(), figure, against=self.aggregate(0)),
                Condition(self.comparison(), as_column(self.dated(0)), ("2023-02",)),
            ]
        )

    def condition(self, depth):
        def equal():
            column = self.pick([self.column("name", "order", "paid", ROW), self.column("start", part="month")])
            return Condition("is", column, self.some(lambda: self.pick(field_of(self.table, column).values), 1, 2))

        def text():
            test = self.pick(["mentions", "says", "contains", "starts with", "ends with"])
            column = self.column("order") if "with" in test or self.chance.random() < 0.7 else None
            return Condition(test, column, self.some(lambda: self.pick(["apple", "red", "0% p", "m_j", "o'n"]), 1, 2))

        def parts():
            return self.some(lambda: self.condition(depth - 1), 1, 2)

        def counted(other):
            return Aggregate("count", None, other.some(lambda: other.condition(depth - 1), 0, 1))

        plain = [
            equal,
            text,
            lambda: Condition("missing", self.key(0)),
            lambda: Condition(self.comparison(), as_column(self.number(depth)), (self.pick([0, 1, 2.5, 4]),)),
            lambda: Condition(self.comparison(), as_column(self.day(depth)), (self.pick(["2023", "2023-02-08"]),)),
            lambda: Condition(self.comparison(), self.column("start", part=self.pick(["month", "weekday"])), (3,)),
            lambda: Condition(self.comparison(), as_column(self.number(0)), against=self.number(depth)),
            lambda: Condition(self.comparison(), self.day(0), against=self.day(depth)),
            lambda: Condition("=", self.column("name"), against=self.column("name")),
        ]
        found = self.one_of(
            depth,
            self.pick(plain),
            lambda: Condition(self.pick(["any", "all"]), parts=parts()),
            lambda: Condition("has", self.key(0), parts=parts()),
            lambda: Condition(self.pick("=>"), as_column(self.elsewhere(counted)), (0,)),
            self.pick(plain),
        )
        return found.opposite() if self.chance.random() < 0.35 else found

    def order(self, *columns):
        column, limit = self.pick(columns), self.pick([None, 1, 1, 2, 4])
        order = Order(column and as_column(column), self.pick([False, True]), limit, self.pick([0, 0, 1, 3]))
        return self.pick([None, order])

    def query(self):
        where, shape = self.some(lambda: self.condition(2), 0, 1, 1, 2), self.pick(["rows", "figures", "groups"])
        if shape == "groups":
            return self.grouped(where)
        if shape == "rows":
            outputs = self.some(lambda: self.pick([self.key, self.number, self.day])(2), 1, 2, 3)
        else:
            shown = [self.figure, self.figure, lambda: self.dated(1), lambda: Verdict(self.having())]
            outputs = self.some(lambda: self.pick([*shown, lambda: Aggregate("median", self.day(0))])(), 1, 2)
        order = self.order(None, self.number(1), self.day(1), self.column("name"), *outputs[: shape == "rows"])
        step = self.pick([0] * 10 + [1, -2])
        among = self.some(lambda: self.condition(0), 0, 1) if step else ()
        return Query(outputs, where, order=order, distinct=self.chance.random() < 0.3, step=step, among=among)

    def grouped(self, where):
        groups, figures = self.some(lambda: self.key(1), 1, 1, 2), self.some(self.figure, 1, 2)
        outer = Aggregate(self.pick(["count", "distinct", "sum", "mean", "median", "max", "range"]), figures[0])
        kept = Aggregate("share", figures[0], (self.having(),))
        outputs = self.pick([(*groups, *figures), (*groups, *figures), groups, figures, (outer,), (outer, kept)])
        order = self.order(figures[0], self.figure(), groups[0])
        return Query(outputs, where, groups, self.some(self.having, 0, 0, 1), order)
