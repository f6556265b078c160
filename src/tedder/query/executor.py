"""Run a query over every row of a table."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from itertools import takewhile

import numpy as np

from tedder.core.errors import UsageError
from tedder.query.aggregates import Positions, numbered, paired
from tedder.query.columns import ComputedField, Scalar, filled, numbers_at, taken, tidy, value_at
from tedder.query.evaluator import Groups, field_of, figures, kind_of, meeting
from tedder.query.instants import comparable, zones_of
from tedder.query.tree import Aggregate, Expression, Order, Query, as_column, bare, is_aggregated
from tedder.tables.items import one_row_an_item
from tedder.tables.table import MISSING, Field, Table
from tedder.text.column import Numbers

Value = Scalar | list[Scalar] | None


@dataclass
class Result:
    """The outputs as columns, and after them the figure that the groups were chosen by."""

    expressions: list[Expression]
    fields: list[Field]
    kept: Positions
    """Which entries of those fields are the result's rows."""
    asked: int
    """How many of the columns are outputs."""
    rows: Positions
    """The table's rows that it was computed from."""
    evidence: Positions
    """The rows that show it best, such as the one with the highest value."""
    sides: list[Scalar | None] = field(default_factory=list)
    """The figures that one output was worked out from."""
    tied: bool = False
    """Whether the order's limit falls among equals."""
    span: tuple[int, int] | None = None
    """The first place that the order kept, and how many."""
    has_blanks: bool = False
    """Whether rows or groups were left out for having nothing to show."""

    def __len__(self) -> int:
        return len(self.kept)

    def cells(self, most: int | None = None) -> list[list[Scalar | None]]:
        columns = [list(map(own, each.codes[self.kept[:most]].tolist())) for each, own in self._cell_readers]
        return [list(row) for row in zip(*columns, strict=True)]

    @cached_property
    def _cell_readers(self) -> list[tuple[Field, Callable[[int], Scalar | None]]]:
        """A result is read many times, as it is compared with its rivals and shown."""
        return [(each, cache(partial(cell_at, each))) for each in self.fields]

    @property
    def is_empty(self) -> bool:
        return all((each.codes[self.kept] == MISSING).all() for each in self.fields[: self.asked])

    @cached_property
    def value(self) -> Value:
        """For a program. None where there is nothing to compute from, as with the mean of no rows."""
        whole = [row[: self.asked] for row in self.cells()]
        rows = [known for row in whole if (known := [it for it in row if it is not None])]
        has_figures = is_aggregated(self.expressions[self.asked - 1]) and not is_aggregated(self.expressions[0])
        if self.asked == 1:
            return rows[0][0] if len(rows) == 1 else [row[0] for row in rows] or None
        if len(rows) == 1 and not has_figures:
            return rows[0]
        if has_figures:
            texts = [["none" if it is None else str(it) for it in row] for row in whole]
            return [f"{', '.join(row[:-1])}: {row[-1]}" for row in texts] or None
        return [", ".join(map(str, row)) for row in rows] or None


def cell_at(own: Field, code: int) -> Scalar | None:
    if code == MISSING:
        return None
    if len(zones_of([own])) > 1:
        return own.values[code]
    is_brief = isinstance(own, ComputedField) and own.kind == "clock" and own.numbers[code] < 60
    return tidy(round(own.numbers[code], 3)) if is_brief else value_at(own, code)


def run(table: Table, query: Query) -> Result:
    if query.items:
        spread, origins = one_row_an_item(table, field_of(table, query.items))
        result = run(spread, replace(query, items=None))
        return replace(result, rows=np.unique(origins[result.rows]), evidence=origins[result.evidence])
    counted = table.units.fit | query.all_units
    rows = np.flatnonzero(counted & meeting(table, query.where))
    if query.groups:
        return _by_group(table, query, rows)
    kept, tied, span = rows, False, None
    if query.step:
        kept = _stepped(table, query, rows, np.union1d(np.flatnonzero(counted & meeting(table, query.among)), rows))
    elif query.order:
        places, tied, span = _ranked(_keys(table, query.order, rows), query.order)
        kept = rows[places]
    result = _summed_up(table, query.outputs, kept) if is_aggregated(query.outputs) else _listed(table, query, kept)
    return replace(result, rows=rows, tied=tied, span=span) if span else result


def _listed(table: Table, query: Query, rows: Positions) -> Result:
    fields = [field_of(table, each) for each in query.outputs]
    full = rows[np.any([filled(each)[rows] for each in fields], axis=0)]
    kept = full[_combinations(fields, full)[0]] if query.distinct else full
    evidence = full if len(kept) == 1 else kept
    return Result(list(query.outputs), fields, kept, len(fields), full, evidence, has_blanks=len(full) < len(rows))


def _summed_up(table: Table, outputs: tuple[Expression, ...], rows: Positions) -> Result:
    if Query(outputs).aggregates_of_groups():
        raise UsageError("An aggregate of an aggregate needs groups.")
    aggregates = Query(outputs).aggregates()
    whole, counted = _grouped(table, aggregates, rows, np.zeros(len(table), np.intp), 1)
    own = [counted[each] for each in aggregates if each.where] or list(counted.values())
    matched = _united(table, own)
    shown = [_telling(table, whole, each, counted[each]) for each in aggregates]
    evidence = shown[0] if len(shown) == 1 else np.concatenate([each[:2] for each in shown])
    fields = [field_of(whole, each) for each in outputs]
    result = Result(list(outputs), fields, np.arange(1), len(fields), matched, evidence)
    if len(outputs) == 1 and len(aggregates) == 2:
        result.sides = [cell_at(each, int(each.codes[0])) for each in map(whole.derived.__getitem__, aggregates)]
    return result


def _telling(table: Table, whole: Table, aggregate: Aggregate, rows: Positions) -> Positions:
    """The rows that hold the lowest or the highest, or one row for each different value."""
    if aggregate.of is None or aggregate.function not in ("min", "max", "distinct"):
        return rows
    own = field_of(table, aggregate.of)
    if aggregate.function == "distinct":
        return rows[numbered(own.codes[rows])[0]]
    return np.compress(numbers_at(own, rows) == whole.derived[aggregate].row_numbers()[0], rows)


def _grouped(
    table: Table, aggregates: list[Aggregate], rows: Positions, group_of: Positions, size: int
) -> tuple[Groups, dict[Aggregate, Positions]]:
    """A table with a row for each group and a field for each aggregate; and the rows that each of those counted."""
    groups, counted = Groups(table, size), {}
    for each in aggregates:
        groups.derived[each], counted[each] = figures(table, each, rows, group_of, size)
    return groups, counted


def _united(table: Table, sets: list[Positions]) -> Positions:
    is_in = np.zeros(len(table), np.bool_)
    for rows in sets:
        is_in[rows] = True
    return np.flatnonzero(is_in)


def _by_group(table: Table, query: Query, rows: Positions) -> Result:
    keys = [field_of(table, each) for each in query.groups]
    rows = rows[filled(keys[0])[rows]]
    firsts, places = _combinations(keys, rows)
    group_of = np.zeros(len(table), np.intp)
    group_of[rows] = places
    aggregates = query.aggregates()
    groups, counted = _grouped(table, aggregates, rows, group_of, len(firsts))
    for column, key in zip(query.groups, keys, strict=True):
        groups.derived[column] = groups.derived[bare(column)] = taken(key, rows[firsts])
    met = np.flatnonzero(meeting(groups, query.having))
    shown = [filled(field_of(groups, each))[met] for each in shown_figures(query)]
    full = met[np.any(shown, axis=0)] if shown else met
    ranking, tied, span = _group_order(groups, query, full)
    kept = full[ranking]
    is_narrowed = aggregates and all(each.where for each in aggregates)
    matched = _united(table, list(counted.values())) if is_narrowed else rows
    evidence = matched[np.isin(np.arange(len(groups)), kept)[group_of[matched]]]
    if outer := query.aggregates_of_groups():
        groups, _ = _grouped(groups, outer, kept, np.zeros(len(groups), np.intp), 1)
        columns, kept = list(query.outputs), np.arange(1)
    else:
        chosen_by = [bare(it) for it in (query.order and query.order.column, *(h.column for h in query.having)) if it]
        columns = [*query.outputs, *(it for it in chosen_by[:1] if it not in map(bare, query.outputs))]
    fields = [field_of(groups, each) for each in columns]
    return Result(columns, fields, kept, len(query.outputs), matched, evidence, [], tied, span, len(full) < len(met))


def shown_figures(query: Query) -> list[Expression]:
    """The outputs that are a group's figures. A group that has none of them is left out."""
    return [] if query.aggregates_of_groups() else list(filter(is_aggregated, query.outputs))


def usual_order(table: Table, query: Query) -> list[Order]:
    """Of groups that are given none. Dates and numbers rise. Names go by their figure, the highest first."""
    rising = list(takewhile(lambda each: each.part or kind_of(table, each) != "text", query.groups))
    figures = (shown_figures(query) or query.aggregates())[:1] if len(rising) < len(query.groups) else []
    return [*map(Order, rising), *(Order(as_column(it), True) for it in figures if kind_of(table, it) != "text")]


def _group_order(groups: Groups, query: Query, kept: Positions) -> tuple[Positions, bool, tuple[int, int] | None]:
    if query.order and query.order.column:
        return _ranked(_keys(groups, query.order, kept), query.order)
    keys = [_keys(groups, it, kept) * (-1 if it.descending else 1) for it in usual_order(groups.source, query)]
    return np.lexsort([kept, *reversed(keys)]), False, None


def _combinations(fields: list[Field], rows: Positions) -> tuple[Positions, Positions]:
    """Where among the rows each combination of their values first stands, and the number of each row's."""
    firsts, places = numbered(fields[0].codes[rows])
    for each in fields[1:]:
        firsts, places = numbered(paired(places, each.codes[rows]))
    return firsts, places


def _keys(table: Table, order: Order, rows: Positions) -> Numbers:
    """Names are sorted by the alphabet, but are never the highest or the lowest."""
    if order.column is None:
        return rows.astype(np.float64)
    own = field_of(table, order.column)
    if order.limit is None and own.kind == "text" and np.isnan(own.numbers).any():
        places = np.unique(np.array([value.lower() for value in own.values], object), return_inverse=True)[1]
        return np.append(places.astype(np.float64), np.nan)[own.codes[rows]]
    return comparable(own)[0][rows] if own.kind == "date" else numbers_at(own, rows)


def _ranked(keys: Numbers, order: Order) -> tuple[Positions, bool, tuple[int, int]]:
    """The positions that an order keeps, whether it cuts among equals, and their span. One place may be shared."""
    keys = -keys if order.descending else keys
    known = np.flatnonzero(~np.isnan(keys))
    if order.limit is not None and (after := order.skip + order.limit) < len(known):
        known = np.flatnonzero(keys <= np.partition(keys[known], after)[after])  # The rest need no sorting.
    ranking = known[np.argsort(keys[known], kind="stable")]
    if order.limit is None:
        return np.concatenate([ranking, np.flatnonzero(np.isnan(keys))]), False, (0, len(keys))
    if order.limit == 1 and order.skip < len(ranking):
        sharing = np.flatnonzero(keys[ranking] == keys[ranking[order.skip]])
        return ranking[sharing], len(sharing) > 1, (int(sharing[0]), len(sharing))
    end = order.skip + order.limit
    tied = end < len(ranking) and bool(keys[ranking[end]] == keys[ranking[end - 1]])
    return ranking[order.skip : end], tied, (order.skip, len(ranking[order.skip : end]))


def _stepped(table: Table, query: Query, anchors: Positions, rows: Positions) -> Positions:
    """A run of matching rows is stepped from as one."""
    if query.order:
        rows = rows[_ranked(_keys(table, query.order, rows), replace(query.order, limit=len(rows) + 1, skip=0))[0]]
    is_anchor = np.isin(rows, anchors)
    places = np.flatnonzero(is_anchor) + query.step
    places = places[(places >= 0) & (places < len(rows))]
    return rows[places[~is_anchor[places]]]
