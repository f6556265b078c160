"""The group rows of a pivot table or outline, which stand among their members with nothing to mark them."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from tedder.tables.finders.drawn.total_labels import TOTAL, row_strengths
from tedder.tables.finders.drawn.totals import digits_matched
from tedder.tables.table import Field
from tedder.text.column import Numbers

_MAX_ROWS = 20_000
_MAX_DEPTH = 3
_MAX_COLUMNS = 4
_SURE_DIGITS = 4
"""For a sum to be no chance, this many digits must agree, and more in a small table."""


@dataclass
class Group:
    row: int
    members: range
    level: int


def find_groups(fields: list[Field]) -> tuple[list[Group], bool]:
    """Groups that take in every row, each the sum of its members; and whether that is too much for chance."""
    labels = [field for field in fields if field.values and field.kind != "number"] or fields[:1]
    amounts = [field.row_numbers() for field in fields if field.kind == "number" and field not in labels]
    if len(labels) != 1 or not amounts or not 4 < len(amounts[0]) <= _MAX_ROWS:
        return [], False
    numbers = np.nan_to_num(np.column_stack(amounts)).clip(-1e100, 1e100)
    is_total = row_strengths(labels[0]) >= TOTAL
    rows = range(int(is_total[0]), len(numbers) - int(is_total[-1]))
    if is_total[rows].any():
        return [], False
    for column, order, depth in product(numbers.T[:_MAX_COLUMNS], (rows, rows[::-1]), range(_MAX_DEPTH, 0, -1)):
        groups = _groups(column, order, depth, 0)
        tops = [group.row for group in groups if not group.level]
        if len(tops) < 2 or len(rows) - len(groups) <= sum(group.level == depth - 1 for group in groups):
            continue
        evidence = sum(_evidence(numbers, group, depth) for group in groups)
        # A grand total that is not the sum of all rows proves that some are counted twice.
        if is_total.any():
            if np.isclose(column[is_total][0], column[tops].sum(), rtol=1e-9, atol=0.011):
                return groups, True
        elif evidence >= _SURE_DIGITS:
            return groups, evidence >= 1.5 * _SURE_DIGITS or "label" in labels[0].name.lower()
    return [], False


def _groups(column: Numbers, rows: range, depth: int, level: int) -> list[Group]:
    """Under a group of groups, each amount stands once for every level."""
    groups: list[Group] = []
    while rows:
        sums = np.cumsum(column[rows.start + rows.step :: rows.step][: len(rows) - 1])
        ends = np.flatnonzero(np.abs(sums - depth * column[rows[0]]) <= 0.011 * depth)
        if not len(ends):
            return []
        # Members that are zero belong to it too.
        end = int(ends[ends - ends[0] == np.arange(len(ends))][-1]) + 2
        inner = _groups(column, rows[1:end], depth - 1, level + 1) if depth > 1 else []
        if depth > 1 and not inner:
            return []
        groups += [Group(rows[0], rows[1:end], level), *inner]
        rows = rows[end:]
    return groups


def _evidence(numbers: Numbers, group: Group, depth: int) -> int:
    below = depth - group.level
    if len(group.members) <= below:
        return 0
    return int(digits_matched(numbers[[group.row]], numbers[group.members].sum(axis=0) / below, 0)[0])
