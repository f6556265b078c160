"""A query as an expression tree. The planner and language models write these, and traces hold them as JSON."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Literal, Self, TypeVar

from tedder.tables.table import Path

Part = Literal["date", "year", "quarter", "month", "year and month", "month and day", "weekday", "hour", "time"]
Comparison = Literal["=", "<", "<=", ">", ">="]
TextTest = Literal["mentions", "mentions a form of", "says", "contains", "starts with", "ends with"]
Test = Literal[Comparison, TextTest, "is", "missing", "any", "all", "has"]
Function = Literal["count", "distinct", "sum", "mean", "median", "min", "max", "range", "share", "only"]
Operator = Literal["+", "-", "*", "/", "gap"]

ROW = "*"
"""In place of a field's name: the row itself, which is shown by its name."""


@dataclass(frozen=True)
class Column:
    """A field, of this row or of the one that ``path`` leads to. With a formula, ``field`` only names that."""

    field: str
    part: Part | None = None
    path: Path = ()
    formula: "Expression | None" = None


@dataclass(frozen=True)
class Number:
    number: float


@dataclass(frozen=True)
class Arithmetic:
    """A gap is a difference without its sign. What lies between dates, or is added to one, is days."""

    operator: Operator
    left: "Expression"
    right: "Expression"


@dataclass(frozen=True)
class Aggregate:
    """Over a group's rows that meet ``where``; a share is their percentage. Of another aggregate, over the groups."""

    function: Function
    of: "Expression | None" = None
    where: tuple["Condition", ...] = ()
    once: Column | None = None
    """Of the rows that agree in this, only the first counts. Those that lack it all count."""


@dataclass(frozen=True)
class Overall:
    """One figure over all rows of this table, or of the one that ``path`` leads to."""

    overall: Aggregate
    path: Path = ()


@dataclass(frozen=True)
class Related:
    """A figure over the rows of another table that point at this row, by way of ``path``."""

    related: Aggregate
    table: str
    path: Path


@dataclass(frozen=True)
class Verdict:
    """The first word if the condition holds, and else the second."""

    whether: "Condition"
    words: tuple[str, str] = ("yes", "no")


Expression = Column | Number | Arithmetic | Aggregate | Overall | Related | Verdict


@dataclass(frozen=True)
class Condition:
    """``is`` takes any of the values. A date is compared with the start of an ISO date, such as 2022-03.

    The tests of text look in the whole row unless there is a column. ``mentions`` takes plurals too, ``says``
    only these very words, and ``contains`` also parts of words. ``has`` holds for a row if any row with the same
    value in the column meets the parts.
    """

    test: Test
    column: Column | None = None
    values: tuple[str | float, ...] = ()
    negated: bool = False
    parts: tuple["Condition", ...] = ()
    against: Expression | None = None
    """What a comparison is with, in place of values."""

    def opposite(self) -> Self:
        return replace(self, negated=not self.negated)

    def sides(self) -> list[Expression]:
        """What must have a value for the test to say either yes or no."""
        return [] if self.test in ("missing", "has") else [each for each in (self.column, self.against) if each]

    def leaves(self) -> Iterator["Condition"]:
        """The tests beneath ``any`` and ``all``, each negated if what holds it is."""
        if not self.parts:
            yield self
        for part in self.parts:
            yield from (part.opposite() if self.negated else part).leaves()


@dataclass(frozen=True)
class Order:
    """Keeps ``limit`` rows or groups after skipping some, or all if it is None. With no column, the file's order."""

    column: Column | None = None
    descending: bool = False
    limit: int | None = 1
    skip: int = 0


@dataclass(frozen=True)
class Query:
    """Rows are filtered, and then grouped, stepped from or ordered. The outputs are worked out for what is left."""

    outputs: tuple[Expression, ...]
    where: tuple[Condition, ...] = ()
    groups: tuple[Column, ...] = ()
    having: tuple[Condition, ...] = ()
    order: Order | None = None
    distinct: bool = False
    step: int = 0
    """Take the row this many after each matching one in the file, or in the order if there is one."""
    among: tuple[Condition, ...] = ()
    """The rows that a step goes over."""
    items: Column | None = None
    """Its cells are lists, whose items count one by one."""
    all_units: bool = False
    """Whether units that fit no pattern count as rows."""

    def conditions(self) -> list[Condition]:
        """Every test of a row."""
        filters = [*self.where, *self.among, *(test for each in self.aggregates() for test in each.where)]
        return [leaf for condition in filters for leaf in condition.leaves()]

    def columns(self) -> list[Column]:
        """Every stored column that it reads, but for those beneath a figure of another table."""
        return list(dict.fromkeys(each for each in walk(self) if isinstance(each, Column) and not each.formula))

    def aggregates(self) -> list[Aggregate]:
        """Those over rows."""
        found = (each for each in walk(self) if isinstance(each, Aggregate))
        return list(dict.fromkeys(each for each in found if not is_aggregated(each.of)))

    def aggregates_of_groups(self) -> list[Aggregate]:
        found = (each for each in walk(self.outputs) if isinstance(each, Aggregate))
        return list(dict.fromkeys(each for each in found if is_aggregated(each.of)))

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = _plain(self)
        return data

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Query":
        query: Query = _node(data)
        return query


def any_of(*parts: Condition) -> Condition:
    return parts[0] if len(parts) == 1 else Condition("any", parts=parts)


def all_of(*parts: Condition) -> Condition:
    return parts[0] if len(parts) == 1 else Condition("all", parts=parts)


def _plain(value: Any) -> Any:
    """Defaults are left out."""
    if is_dataclass(value):
        given = ((part, getattr(value, part.name)) for part in fields(value))
        return {part.name: _plain(held) for part, held in given if held != part.default}
    return [_plain(each) for each in value] if isinstance(value, tuple) else value


Node = TypeVar("Node")
_BY_KEY: dict[str, type] = {"outputs": Query, "test": Condition, "field": Column, "number": Number}
_BY_KEY |= {"operator": Arithmetic, "function": Aggregate, "overall": Overall, "related": Related, "whether": Verdict}


def as_column(expression: Expression, name: str = "") -> Column:
    return expression if isinstance(expression, Column) and not name else Column(name, formula=expression)


def bare(expression: Expression) -> Expression:
    """Without the name that a column gives its formula."""
    return bare(expression.formula) if isinstance(expression, Column) and expression.formula else expression


def walk(node: object) -> Iterator[object]:
    """The node and all beneath it. What a figure of another table holds is that table's, and is passed over."""
    if isinstance(node, tuple):
        yield from (found for each in node for found in walk(each))
    elif is_dataclass(node):
        yield node
        if not isinstance(node, Overall | Related):
            yield from walk(tuple(getattr(node, each.name) for each in fields(node)))


def is_aggregated(node: object) -> bool:
    return any(isinstance(each, Aggregate) for each in walk(node))


def rewritten(node: Node, change: Callable[[Any], Any]) -> Node:
    """With each node that ``walk`` gives replaced by what ``change`` makes of it, from the leaves up."""
    made: Any = node
    if isinstance(node, tuple):
        made = tuple(rewritten(each, change) for each in node)
    elif isinstance(node, Overall | Related):
        made = change(node)
    elif is_dataclass(node):
        made = change(replace(made, **{it.name: rewritten(getattr(node, it.name), change) for it in fields(node)}))
    result: Node = made
    return result


def _node(value: Any) -> Any:
    if isinstance(value, dict):
        kind = next((kind for key, kind in _BY_KEY.items() if key in value), Order)
        return kind(**{name: _node(each) for name, each in value.items()})
    return tuple(map(_node, value)) if isinstance(value, list) else value
