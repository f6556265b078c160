"""The aggregate functions, each worked out for all groups at once."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tedder.query.columns import DAY, ComputedField
from tedder.query.tree import Column, Function
from tedder.tables.table import MISSING, Field
from tedder.text.column import Numbers

Positions = NDArray[np.intp]
COUNTING = ("count", "distinct")
_FIGURE = Column("")


def usable(function: Function, field: Field | None, rows: Positions) -> Positions:
    """The rows that have something for the function to work on."""
    if field is None:
        return rows
    codes = field.codes[rows]
    is_usable = (
        codes != MISSING if function in (*COUNTING, "only") else ~np.isnan(np.append(field.numbers, np.nan)[codes])
    )
    return np.compress(is_usable, rows)


def aggregated(function: Function, field: Field | None, rows: Positions, groups: Positions, size: int) -> Field:
    """One value for each of ``size`` groups. ``groups`` gives that of each of the rows, which must be usable."""
    counts = np.bincount(groups, minlength=size).astype(np.float64)
    if field is None or function == "count":
        return ComputedField(_FIGURE, counts)
    codes = field.codes[rows]
    if function in ("distinct", "only"):
        pairs = np.unique(groups.astype(np.int64) * len(field.numbers) + codes)
        kinds = np.bincount(pairs // max(1, len(field.numbers)), minlength=size).astype(np.float64)
        return ComputedField(_FIGURE, kinds) if function == "distinct" else _picked(field, codes, groups, kinds == 1)
    numbers = field.numbers[codes]
    if function in ("sum", "mean"):
        sums = np.array([math.fsum(numbers.tolist())]) if size == 1 else np.bincount(groups, numbers, size)
        return _amount(field, sums / np.where(counts, counts if function == "mean" else 1, np.nan), function == "sum")
    if function in ("min", "max"):
        best = np.full(size, np.inf if function == "min" else -np.inf)
        (np.minimum if function == "min" else np.maximum).at(best, groups, numbers)
        is_best = numbers == best[groups]
        return _picked(field, codes[is_best], groups[is_best], counts > 0)
    ordered = np.append(numbers[np.lexsort((numbers, groups))], np.nan)
    first = np.where(counts > 0, np.cumsum(counts) - counts, -1).astype(np.intp)
    last = np.maximum(counts.astype(np.intp) - 1, 0)
    if function == "range":
        return _amount(field, ordered[first + last] - ordered[first], is_span=True)
    return _amount(field, (ordered[first + last // 2] + ordered[first + (last + 1) // 2]) / 2, is_span=False)


def _picked(field: Field, codes: NDArray[np.int32], groups: Positions, has_one: NDArray[np.bool_]) -> Field:
    """The first of each group's values, as the field has it."""
    picked = np.full(len(has_one), MISSING, np.int32)
    picked[groups[::-1]] = codes[::-1]
    picked[~has_one] = MISSING
    if isinstance(field, ComputedField):
        return ComputedField(_FIGURE, np.append(field.numbers, np.nan)[picked], field.kind, field.unit)
    return replace(field.origin, codes=picked)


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
