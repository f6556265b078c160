"""Run a query over every row of a table."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from tedder.query.columns import DAY, Scalar, clock_text, field_of, tidy, value_at
from tedder.query.filters import COMPARISONS, meeting
from tedder.query.tree import Order, Query
from tedder.tables.items import one_row_an_item
from tedder.tables.table import MISSING, Field, Table
from tedder.text.column import Numbers

RowNumbers = NDArray[np.intp]
Value = Scalar | list[Scalar] | None


@dataclass
class Result:
    """``value`` is None where there is nothing to compute from, as with the mean of no rows."""

    value: Value
    rows: RowNumbers
    """The rows that it was computed from."""
    evidence: RowNumbers
    """The rows that show it best, such as the one with the highest value."""
    number: float = math.nan
    """The value on a scale, if it has one."""
    groups: list[tuple[Scalar, Scalar]] = field(default_factory=list)
    sides: tuple["Result", "Result"] | None = None
    tied: bool = False
    """Whether the order's limit falls among equals."""


def run(table: Table, query: Query) -> Result:
    if query.versus:
        return _compare(table, query, run(table, replace(query, versus=None)), run(table, query.versus))
    if query.by_item and (listing := query.group or query.column):
        spread, origins = one_row_an_item(table, field_of(table, listing))
        result = run(spread, replace(query, by_item=False))
        return replace(result, rows=np.unique(origins[result.rows]), evidence=origins[result.evidence])
    scope = meeting(table, query.among) & (table.units.fit | query.all_units)
    rows = np.flatnonzero(scope & meeting(table, query.where))
    if query.group:
        return _by_group(table, query, field_of(table, query.group), rows, np.flatnonzero(scope))
    if query.step:
        anchors = np.flatnonzero((table.units.fit | query.all_units) & meeting(table, query.where))
        return _aggregate(
            table, query, _stepped(table, query, anchors, np.union1d(np.flatnonzero(scope), anchors)), rows
        )
    if query.order is None:
        return _aggregate(table, query, rows, np.flatnonzero(scope))
    kept, tied = _ranked(_keys(table, query.order, rows), query.order)
    return replace(_aggregate(table, query, rows[kept], rows), rows=rows, tied=tied)


def _aggregate(table: Table, query: Query, rows: RowNumbers, scope: RowNumbers) -> Result:
    if query.aggregate == "exists":
        return Result(query.verdicts[not len(rows)], rows, rows)
    column = field_of(table, query.column) if query.column else None
    if query.aggregate == "share":
        part, whole = (_sum(column.row_numbers()[each]) if column else len(each) for each in (rows, scope))
        return _figure(100 * part / whole if whole else math.nan, rows)
    if column is None:
        return _figure(len(rows), rows)
    if query.aggregate in ("count", "distinct", "values"):
        return _of_values(query, column, rows[column.codes[rows] != MISSING])
    numbers = column.row_numbers()[rows]
    return _of_numbers(query, column, rows[~np.isnan(numbers)], numbers[~np.isnan(numbers)])


def _of_values(query: Query, column: Field, rows: RowNumbers) -> Result:
    if query.aggregate == "count":
        return _figure(len(rows), rows)
    if query.order and query.order.limit > 1 and column.kind == "number":
        firsts = rows  # The three highest may be equal.
    else:
        firsts = rows[np.sort(np.unique(column.codes[rows], return_index=True)[1])]
    if query.aggregate == "distinct":
        return replace(_figure(len(firsts), rows), evidence=firsts)
    values = [value_at(column, code) for code in column.codes[firsts]]
    if len(values) == 1:
        return Result(values[0], rows, rows, column.numbers[column.codes[rows[0]]])
    return Result(values or None, rows, firsts)


def _of_numbers(query: Query, column: Field, rows: RowNumbers, numbers: Numbers) -> Result:
    if not len(rows):
        return Result(None, rows, rows)
    if query.aggregate in ("min", "max"):
        number = numbers.min() if query.aggregate == "min" else numbers.max()
        best = rows[numbers == number]
        return Result(value_at(column, column.codes[best[0]]), rows, best, number)
    if query.aggregate == "range":
        return _span(column, float(np.ptp(numbers)), rows)
    number = float(np.median(numbers)) if query.aggregate == "median" else _sum(numbers)
    return _span(column, number / len(rows) if query.aggregate == "mean" else number, rows)


def _sum(numbers: Numbers) -> float:
    return math.fsum(numbers[~np.isnan(numbers)].tolist())


def _figure(number: float, rows: RowNumbers) -> Result:
    return Result(None if math.isnan(number) else tidy(number), rows, rows, number)


def _span(column: Field | None, number: float, rows: RowNumbers) -> Result:
    """An amount in the column's terms: days between dates, and a time for clocks."""
    if column and column.kind == "clock" and not math.isnan(number):
        return Result(clock_text(number) if number >= 60 else tidy(round(number, 3)), rows, rows, number)
    return _figure(number / DAY if column and column.kind == "date" else number, rows)


def _keys(table: Table, order: Order, rows: RowNumbers) -> Numbers:
    return field_of(table, order.column).row_numbers()[rows] if order.column else rows.astype(np.float64)


def _ranked(keys: Numbers, order: Order) -> tuple[RowNumbers, bool]:
    """The positions that an order keeps. One place is shared by all that tie for it."""
    known = np.flatnonzero(~np.isnan(keys))
    ranking = known[np.argsort(-keys[known] if order.descending else keys[known], kind="stable")]
    end = order.skip + order.limit
    if order.limit == 1 and order.skip < len(ranking):
        kept = ranking[keys[ranking] == keys[ranking[order.skip]]]
        return kept, len(kept) > 1
    return ranking[order.skip : end], end < len(ranking) and bool(keys[ranking[end]] == keys[ranking[end - 1]])


def _stepped(table: Table, query: Query, anchors: RowNumbers, rows: RowNumbers) -> RowNumbers:
    """A run of matching rows is stepped from as one."""
    if query.order:
        rows = rows[_ranked(_keys(table, query.order, rows), replace(query.order, limit=len(rows) + 1))[0]]
    is_anchor = np.isin(rows, anchors)
    places = np.flatnonzero(is_anchor) + query.step
    places = places[(places >= 0) & (places < len(rows))]
    return rows[places[~is_anchor[places]]]


def _by_group(table: Table, query: Query, group: Field, rows: RowNumbers, scope: RowNumbers) -> Result:
    # A group with no matching row has a count too, and that may be the lowest.
    with_empty = query.aggregate == "share" or (query.aggregate == "count" and _wants_few(query))
    own = [each for each in query.where if any(leaf.column == query.group for leaf in each.leaves())]
    known = scope[meeting(table, own)[scope]] if with_empty else rows
    codes = np.setdiff1d(group.codes[known], [MISSING])
    figures = _figures(table, query, group, rows, scope)[codes]
    kept, tied = np.flatnonzero(~np.isnan(figures)), False
    if query.having:
        kept = kept[COMPARISONS[query.having[0]](figures[kept], query.having[1])]
    if query.order:
        places, tied = _ranked(figures[kept], query.order)
        kept = kept[places]
    elif group.kind != "text" or (query.group and query.group.part):
        kept = kept[np.argsort(group.numbers[codes[kept]], kind="stable")]
    else:
        kept = kept[np.argsort(-figures[kept], kind="stable")]
    groups: list[tuple[Scalar, Scalar]] = [(value_at(group, codes[n]), tidy(figures[n])) for n in kept]
    evidence = rows[np.isin(group.codes[rows], codes[kept])]
    return Result(_shown(query, groups, figures[kept]), rows, evidence, groups=groups, tied=tied)


def _wants_few(query: Query) -> bool:
    return bool((query.order and not query.order.descending) or (query.having and "<" in query.having[0]))


def _shown(query: Query, groups: list[tuple[Scalar, Scalar]], figures: Numbers) -> Value:
    if query.shown == "count":
        return len(groups)
    if not groups:
        return None
    if query.shown in ("figure", "mean"):
        return tidy(figures[0] if query.shown == "figure" else figures.mean())
    if query.shown == "figures":
        return [f"{name}: {figure}" for name, figure in groups]
    return groups[0][0] if len(groups) == 1 else [name for name, _ in groups]


def _figures(table: Table, query: Query, group: Field, rows: RowNumbers, scope: RowNumbers) -> Numbers:
    """The aggregate for each of the group's values."""
    size = len(group.values) + 1
    if query.aggregate == "share":
        weights = np.nan_to_num(field_of(table, query.column).row_numbers()) if query.column else np.ones(len(table))
        parts, wholes = (np.bincount(group.codes[each] + 1, weights[each], size)[1:] for each in (rows, scope))
        # With no condition, each group's share is of all the rows.
        wholes = wholes if query.where else np.full(size - 1, weights[scope].sum())
        return np.asarray(100 * parts / np.where(wholes == 0, np.nan, wholes))
    if query.aggregate == "count" and query.column is None:
        return np.bincount(group.codes[rows] + 1, minlength=size)[1:].astype(np.float64)
    figures = np.full(size, 0.0 if query.aggregate == "count" else np.nan)
    column = field_of(table, query.column) if query.column else group
    numbers = column.row_numbers()
    rows = rows[np.argsort(group.codes[rows], kind="stable")]
    for members in np.split(rows, np.flatnonzero(np.diff(group.codes[rows])) + 1) if len(rows) else []:
        if query.aggregate in ("count", "distinct"):
            figure = _of_values(query, column, members[column.codes[members] != MISSING]).number
        else:
            known = members[~np.isnan(numbers[members])]
            figure = _of_numbers(query, column, known, numbers[known]).number
        figures[group.codes[members[0]]] = figure if math.isnan(figure) else tidy(figure)
    return figures[:-1]


def _compare(table: Table, query: Query, left: Result, right: Result) -> Result:
    rows = np.union1d(left.rows, right.rows)
    if query.relation == "=" and left.value is not None and right.value is not None:
        result = Result(query.verdicts[left.value != right.value], rows, rows)
    elif math.isnan(left.number) or math.isnan(right.number):
        result = Result(None, rows, rows)
    elif query.relation == "difference":
        measured = query.column if query.aggregate not in ("count", "distinct", "share") else None
        gap = round(abs(left.number - right.number), 10)
        result = _span(field_of(table, measured) if measured else None, gap, rows)
    elif query.relation == "ratio":
        result = _figure(left.number / right.number if right.number else math.nan, rows)
    else:
        result = Result(query.verdicts[not COMPARISONS[query.relation](left.number, right.number)], rows, rows)
    return replace(result, evidence=np.concatenate([left.evidence[:2], right.evidence[:2]]), sides=(left, right))
