"""A sketch: a query in the flat form that the planner's forms fill in, a part at a time."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from tedder.query.tree import Column, Comparison, Condition, Function, Order, walk
from tedder.tables.table import Path

Summary = Literal[Function, "values", "exists"]
Shown = Literal["figures", "names", "count", "figure", "mean"]
Relation = Literal[Comparison, "difference", "minus", "change", "growth", "ratio", "percentage"]


class Output(NamedTuple):
    """A column, or a figure over it."""

    aggregate: Summary
    column: Column | None


class Lack(NamedTuple):
    """The question is about the rows at ``path``, and asks for those that no row with these conditions points at."""

    path: Path
    conditions: tuple[Condition, ...]


@dataclass(frozen=True)
class Sketch:
    """Rows are filtered, then stepped from or ordered, and then aggregated, as a whole or by group."""

    aggregate: Summary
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
    versus: "Sketch | None" = None
    relation: Relation = "difference"
    verdicts: tuple[str, str] = ("yes", "no")
    by_item: bool = False
    """Whether the group's cells, or else the column's, are lists whose items count one by one."""
    all_units: bool = False
    """Whether units that fit no pattern count as rows."""

    also: tuple[Output, ...] = ()
    """What else is asked for. Beside a figure, a column is a group."""
    replaces: bool = False
    """Whether those say how the first output is to be shown."""
    sort: tuple[Output, bool] | None = None
    """With whether it falls."""
    by_row: bool = False
    """Whether the groups are the rows that hold the group's column, and not its values."""
    once: Column | None = None
    lack: Lack | None = None
    distinct: bool = False

    @property
    def outputs(self) -> tuple[Output, ...]:
        return (Output(self.aggregate, self.column), *self.also)

    def conditions(self) -> list[Condition]:
        lacked = self.lack.conditions if self.lack else ()
        own = [leaf for condition in (*self.where, *self.among, *lacked) for leaf in condition.leaves()]
        return own + (self.versus.conditions() if self.versus else [])

    def columns(self) -> list[Column]:
        """Every column that it reads."""
        own = [self.column, self.group, (self.order or Order()).column, *(each.column for each in self.conditions())]
        own += [each.column for each in (*self.also, *(self.sort[:1] if self.sort else ()))]
        formulas = (*(each.formula for each in own if each), *(each.against for each in self.where))
        own += [each for each in walk(tuple(filter(None, formulas))) if isinstance(each, Column)]
        return list(dict.fromkeys([*filter(None, own), *(self.versus.columns() if self.versus else [])]))
