"""What can be asked of one table. The planner writes these, and they are stored in traces as JSON."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Literal, Self

Part = Literal["date", "year", "quarter", "month", "year and month", "month and day", "weekday", "hour", "time"]
Comparison = Literal["=", "<", "<=", ">", ">="]
Test = Literal[Comparison, "is", "missing", "mentions", "mentions a form of", "says", "contains", "any", "all", "has"]
Aggregate = Literal["values", "count", "distinct", "sum", "mean", "median", "min", "max", "range", "share", "exists"]
Shown = Literal["figures", "names", "count", "figure", "mean"]
Relation = Literal[Comparison, "difference", "ratio"]


@dataclass(frozen=True)
class Column:
    """A field, or one part of a date field."""

    field: str
    part: Part | None = None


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

    def opposite(self) -> Self:
        return replace(self, negated=not self.negated)

    def leaves(self) -> Iterator["Condition"]:
        """The tests beneath ``any`` and ``all``, each negated if what holds it is."""
        if not self.parts:
            yield self
        for part in self.parts:
            yield from (part.opposite() if self.negated else part).leaves()


@dataclass(frozen=True)
class Order:
    """Keeps ``limit`` after skipping some. Groups go by their figure; rows by the column, or as the file has them."""

    column: Column | None = None
    descending: bool = False
    limit: int = 1
    skip: int = 0


@dataclass(frozen=True)
class Query:
    """Rows are filtered, then stepped from or ordered, and then aggregated, as a whole or by group."""

    aggregate: Aggregate
    column: Column | None = None
    where: tuple[Condition, ...] = ()
    among: tuple[Condition, ...] = ()
    """The rows that a share is a share of."""
    step: int = 0
    """Take the row this many after each matching one in the file, or in the order if there is one."""
    order: Order | None = None
    group: Column | None = None
    having: tuple[Comparison, float] | None = None
    shown: Shown = "figures"
    """Of the groups: each with its figure, their names, how many there are, the first's figure, or the mean figure."""
    versus: "Query | None" = None
    relation: Relation = "difference"
    verdicts: tuple[str, str] = ("yes", "no")
    by_item: bool = False
    """Whether the group's cells, or else the column's, are lists whose items count one by one."""
    all_units: bool = False
    """Whether units that fit no pattern count as rows."""

    def conditions(self) -> list[Condition]:
        own = [leaf for condition in self.where + self.among for leaf in condition.leaves()]
        return own + (self.versus.conditions() if self.versus else [])

    def columns(self) -> list[Column]:
        """Every column that it reads."""
        own = [self.column, self.group, (self.order or Order()).column, *(each.column for each in self.conditions())]
        return list(dict.fromkeys([*filter(None, own), *(self.versus.columns() if self.versus else [])]))

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = _plain(self)
        return data

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(**_parts(data))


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


def _parts(data: dict[str, Any]) -> dict[str, Any]:
    return {name: _part(name, value) for name, value in data.items()}


def _part(name: str, value: Any) -> Any:
    if name in ("where", "among", "parts"):
        return tuple(Condition(**_parts(each)) for each in value)
    if isinstance(value, dict):
        return {"order": Order, "versus": Query}.get(name, Column)(**_parts(value))
    return tuple(value) if isinstance(value, list) else value
