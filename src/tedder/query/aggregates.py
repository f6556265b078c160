"""The aggregate functions, each worked out for all groups at once."""

import math

import numpy as np
from numpy.typing import NDArray

from tedder.query.columns import DAY, ComputedField, filled, numbers_at, taken
from tedder.query.instants import comparable
from tedder.query.tree import Column, Function
from tedder.tables.table import MISSING, Field, Integers, Mask
from tedder.text.column import Numbers

Positions = NDArray[np.intp]
COUNTING = ("count", "distinct")
_FIGURE = Column("")


def numbered(keys: NDArray[np.integer]) -> tuple[Positions, Positions]:
    """Where each different key first stands, in that order, and for every key the number of its kind."""
    places = keys.astype(np.intp) - keys.min(initial=0)
    if places.max(initial=0) > 4 * len(places) + 1000:  # Sorting is slower than a table, unless that is mostly empty.
        places = np.unique(places, return_inverse=True)[1]
    first = np.full(places.max(initial=0) + 1, len(places))
    np.minimum.at(first, places, np.arange(len(places)))
    firsts = np.sort(first[first < len(places)])
    first[places[firsts]] = np.arange(len(firsts))
    return firsts, first[places]


def paired(groups: Positions, codes: Integers) -> Positions:
    """One number for each combination of a group and a code."""
    return groups * (int(codes.max(initial=0)) + 2) + codes


def usable(function: Function, field: Field | None, rows: Positions) -> Positions:
    """The rows that have something for the function to work on."""
    if field is None:
        return rows
    return rows[filled(field)[rows] if function in (*COUNTING, "only") else ~np.isnan(numbers_at(field, rows))]


def aggregated(function: Function, field: Field | None, rows: Positions, groups: Positions, size: int) -> Field:
    """One value for each of ``size`` groups. ``groups`` gives that of each of the rows, which must be usable."""
    counts = np.bincount(groups, minlength=size).astype(np.float64)
    if field is None or function == "count":
        return ComputedField(_FIGURE, counts)
    if function in ("distinct", "only"):
        kinds = np.bincount(groups[numbered(paired(groups, field.codes[rows]))[0]], minlength=size).astype(np.float64)
        return ComputedField(_FIGURE, kinds) if function == "distinct" else _picked(field, rows, groups, kinds == 1)
    numbers = comparable(field)[0][rows] if field.kind == "date" else numbers_at(field, rows)
    if function in ("sum", "mean"):
        divisors = np.where(counts, counts if function == "mean" else 1, np.nan)
        return _amount(field, _sums(numbers, groups, size) / divisors, function == "sum")
    if function in ("min", "max"):
        is_best = numbers == _extremes(function, numbers, groups, size)[groups]
        return _picked(field, rows[is_best], groups[is_best], counts > 0)
    if function == "range":
        spans = _extremes("max", numbers, groups, size) - _extremes("min", numbers, groups, size)
        return _amount(field, spans, is_span=True)
    ordered = np.append(np.sort(numbers) if size == 1 else numbers[np.lexsort((numbers, groups))], np.nan)
    first = np.where(counts > 0, np.cumsum(counts) - counts, -1).astype(np.intp)
    last = np.maximum(counts.astype(np.intp) - 1, 0)
    return _amount(field, (ordered[first + last // 2] + ordered[first + (last + 1) // 2]) / 2, is_span=False)


def _sums(numbers: Numbers, groups: Positions, size: int) -> Numbers:
    if size == 1:
        return np.array([math.fsum(numbers.tolist())])
    # The coarse parts add up exactly, so a million prices gather no error that would show.
    coarse = np.round(numbers * 1024) / 1024
    return np.asarray(np.bincount(groups, coarse, size) + np.bincount(groups, numbers - coarse, size), np.float64)


def _extremes(function: Function, numbers: Numbers, groups: Positions, size: int) -> Numbers:
    best = np.full(size, np.inf if function == "min" else -np.inf)
    (np.minimum if function == "min" else np.maximum).at(best, groups, numbers)
    return best


def _picked(field: Field, rows: Positions, groups: Positions, has_one: Mask) -> Field:
    """The first of each group's values, as the field has it."""
    picked = np.full(len(has_one), MISSING, np.intp)
    picked[groups[::-1]] = rows[::-1]
    picked[~has_one] = MISSING
    return taken(field, picked)


def _amount(field: Field, numbers: Numbers, is_span: bool) -> Field:
    """In the field's own terms. Sums that differ only by the noise of binary fractions are made equal."""
    if field.kind == "date":
        return (
            ComputedField(_FIGURE, numbers / DAY, unit="days") if is_span else ComputedField(_FIGURE, numbers, "date")
        )
    return ComputedField(_FIGURE, rounded(numbers), "clock" if field.kind == "clock" else "number", field.unit)


def rounded(numbers: Numbers) -> Numbers:
    """To 14 digits."""
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.clip(13 - np.floor(np.log10(np.abs(numbers))), 0, 20)
        return np.asarray(np.where(np.abs(numbers) < 1e14, np.round(numbers * scale) / scale, numbers))
