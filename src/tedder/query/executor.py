"""Run a query over every row of a table."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from tedder.query.aggregates import Positions
from tedder.query.columns import ComputedField, Scalar, tidy, value_at
from tedder.query.evaluator import field_of, figures, meeting
from tedder.query.tree import Aggregate, Expression, Order, Overall, Query, bare, is_aggregated, walk
from tedder.tables.items import one_row_an_item
from tedder.tables.table import MISSING, Field, Table, Units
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

    def __len__(self) -> int:
        return len(self.kept)

    def cells(self, most: int | None = None) -> list[list[Scalar | None]]:
        columns = [[cell_at(each, code) for code in each.codes[self.kept[:most]].tolist()] for each in self.fields]
        return [list(row) for row in zip(*columns, strict=True)]

    @property
    def is_empty(self) -> bool:
        return all((each.codes[self.kept] == MISSING).all() for each in self.fields[: self.asked])

    @cached_property
    def value(self) -> Value:
        """For a program. None where there is nothing to compute from, as with the mean of no rows."""
        rows = [known for row in self.cells() if (known := [it for it in row[: self.asked] if it is not None])]
        has_figures = is_aggregated(self.expressions[self.asked - 1]) and not is_aggregated(self.expressions[0])
        if self.asked == 1:
            return rows[0][0] if len(rows) == 1 else [row[0] for row in rows] or None
        if len(rows) == 1 and not has_figures:
            return rows[0]
        if has_figures:
            return [f"{', '.join(map(str, row[:-1]))}: {row[-1]}" for row in rows] or None
        return [", ".join(map(str, row)) for row in rows] or None


def cell_at(own: Field, code: int) -> Scalar | None:
    if code == MISSING:
        return None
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
    rows = rows[np.any([each.codes[rows] != MISSING for each in fields], axis=0)]
    kept = rows[np.sort(np.unique(_combined(fields, rows), return_index=True)[1])] if query.distinct else rows
    return Result(list(query.outputs), fields, kept, len(fields), rows, rows if len(kept) == 1 else kept)


def _summed_up(table: Table, outputs: tuple[Expression, ...], rows: Positions) -> Result:
    aggregates = Query(outputs).aggregates()
    whole, counted = _grouped(table, aggregates, rows, np.zeros(len(table), np.intp), 1)
    own = [counted[each] for each in aggregates if each.where] or list(counted.values())
    matched = own[0] if len(own) == 1 else np.unique(np.concatenate(own))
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
        return rows[np.sort(np.unique(own.codes[rows], return_index=True)[1])]
    return np.compress(own.numbers[own.codes[rows]] == whole.derived[aggregate].row_numbers()[0], rows)


def _grouped(
    table: Table, aggregates: list[Aggregate], rows: Positions, group_of: Positions, size: int
) -> tuple[Table, dict[Aggregate, Positions]]:
    """A table with a row for each group and a field for each aggregate; and the rows that each of those counted."""
    nowhere, counted = np.zeros(size, np.int32), {}
    groups = Table(table.name, table.layout, [], Units([""] * size, nowhere, nowhere, np.ones(size, np.bool_)))
    for each in aggregates:
        groups.derived[each], counted[each] = figures(table, each, rows, group_of, size)
    return groups, counted


def _by_group(table: Table, query: Query, rows: Positions) -> Result:
    keys = [field_of(table, each) for each in query.groups]
    rows = rows[keys[0].codes[rows] != MISSING]
    _, firsts, places = np.unique(_combined(keys, rows), return_index=True, return_inverse=True)
    group_of = np.zeros(len(table), np.intp)
    group_of[rows] = places
    aggregates = query.aggregates()
    groups, counted = _grouped(table, aggregates, rows, group_of, len(firsts))
    for column, key in zip(query.groups, keys, strict=True):
        groups.derived[column] = _taken(key, rows[firsts])
    for each in (it for it in walk((query.having, query.outputs)) if isinstance(it, Overall)):
        groups.derived[each] = _taken(field_of(table, each), rows[firsts])
    kept, tied, span = np.flatnonzero(meeting(groups, query.having)), False, None
    if aggregates:
        kept = kept[groups.derived[aggregates[0]].codes[kept] != MISSING]
    if query.order and query.order.column:
        ranking, tied, span = _ranked(_keys(groups, query.order, kept), query.order)
        kept = kept[ranking]
    else:
        kept = kept[np.argsort(_usual_order(groups, query, keys[0])[kept], kind="stable")]
    matched = counted[aggregates[0]] if aggregates and aggregates[0].where else rows
    evidence = matched[np.isin(group_of[matched], kept)]
    if outer := [it for it in walk(query.outputs) if isinstance(it, Aggregate) and is_aggregated(it.of)]:
        whole, _ = _grouped(groups, outer, kept, np.zeros(len(groups), np.intp), 1)
        fields = [field_of(whole, each) for each in query.outputs]
        return Result(list(query.outputs), fields, np.arange(1), len(fields), matched, evidence, tied=tied, span=span)
    chosen_by = [bare(it) for it in (query.order and query.order.column, *(h.column for h in query.having)) if it]
    shown = [*query.outputs, *(it for it in chosen_by[:1] if it not in map(bare, query.outputs))]
    fields = [field_of(groups, each) for each in shown]
    return Result(shown, fields, kept, len(query.outputs), matched, evidence, tied=tied, span=span)


def _usual_order(groups: Table, query: Query, key: Field) -> Numbers:
    """Dates and numbers rise. Names go by their figure, the highest first."""
    if key.kind != "text" or query.groups[0].part:
        return groups.derived[query.groups[0]].row_numbers()
    figure = next(filter(is_aggregated, query.outputs), None) or next(iter(query.aggregates()), None)
    is_own = figure and not any(isinstance(it, Aggregate) and is_aggregated(it.of) for it in walk(figure))
    return -field_of(groups, figure).row_numbers() if figure and is_own else np.zeros(len(groups))


def _taken(own: Field, rows: Positions) -> Field:
    if isinstance(own, ComputedField):
        return ComputedField(own.column, own.row_numbers()[rows], own.kind, own.unit)
    return replace(own.origin, codes=own.codes[rows])


def _combined(fields: list[Field], rows: Positions) -> Positions:
    """One number for each combination of their values."""
    combined = fields[0].codes[rows].astype(np.intp)
    for each in fields[1:]:
        combined = np.unique(combined, return_inverse=True)[1] * (len(each.numbers) + 1) + each.codes[rows]
    return combined


def _keys(table: Table, order: Order, rows: Positions) -> Numbers:
    """Names are sorted by the alphabet, but are never the highest or the lowest."""
    if order.column is None:
        return rows.astype(np.float64)
    own = field_of(table, order.column)
    if order.limit is None and own.kind == "text" and np.isnan(own.numbers).any():
        places = np.argsort(np.argsort(np.array([value.lower() for value in own.values], object), kind="stable"))
        return np.append(places.astype(np.float64), np.nan)[own.codes[rows]]
    return np.append(own.numbers, np.nan)[own.codes[rows]]


def _ranked(keys: Numbers, order: Order) -> tuple[Positions, bool, tuple[int, int]]:
    """The positions that an order keeps, whether it cuts among equals, and their span. One place may be shared."""
    known = np.flatnonzero(~np.isnan(keys))
    ranking = known[np.argsort(-keys[known] if order.descending else keys[known], kind="stable")]
    if order.limit is None:
        return np.concatenate([ranking, np.flatnonzero(np.isnan(keys))]), False, (0, len(keys))
    if order.limit == 1 and order.skip < len(ranking):
        sharing = np.flatnonzero(keys[ranking] == keys[ranking[order.skip]])
        return ranking[sharing], len(sharing) > 1, (int(sharing[0]), len(sharing))
    end = order.skip + order.limit
    tied = end < len(ranking) and bool(keys[ranking[end]] == keys[ranking[end - 1]])
    return ranking[order.skip : end], tied, (order.skip, order.limit)


def _stepped(table: Table, query: Query, anchors: Positions, rows: Positions) -> Positions:
    """A run of matching rows is stepped from as one."""
    if query.order:
        rows = rows[_ranked(_keys(table, query.order, rows), replace(query.order, limit=len(rows) + 1))[0]]
    is_anchor = np.isin(rows, anchors)
    places = np.flatnonzero(is_anchor) + query.step
    places = places[(places >= 0) & (places < len(rows))]
    return rows[places[~is_anchor[places]]]
