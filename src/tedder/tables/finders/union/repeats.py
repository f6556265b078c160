"""Keep each row once, as the newest file has it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tedder.tables.finders.union.pair import Overlap, compare
from tedder.tables.finders.union.part import Part
from tedder.tables.part_names import is_version, order_of, version_of

_TRIES = 150
"""Comparisons that may come to nothing, for all parts together. Each has at least two."""


class Shared(NamedTuple):
    """How many rows an older and a newer part both have."""

    old: Part
    new: Part
    rows: int
    is_sure: bool


@dataclass
class Repeats:
    """What was found. The parts themselves mark which of their rows are kept."""

    pairs: list[Shared] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    caveats: dict[int | None, str] = field(default_factory=dict)
    """By column, or None for any count over several files."""
    notes: list[str] = field(default_factory=list)


def drop_repeats(parts: list[Part]) -> Repeats:
    repeats, parts = Repeats(), _oldest_first(parts)
    spans = np.array([(*part.whole_span, len(part)) for part in parts])
    for n, old in enumerate(parts):
        tries = max(2, _TRIES // len(parts))
        for new in _partners(parts, n, spans):
            before = old.kept.sum()
            _apply(compare(old, new), old, new, repeats)
            tries -= bool(old.kept.sum() == before and new.kept.any())
            if not tries:
                break
    if repeats.pairs:
        old, new = repeats.pairs[0][:2]
        dropped = sum(len(part) - int(part.kept.sum()) for part in parts)
        where = f"{old.name} and {new.name}" if len(repeats.pairs) == 1 else f"several files, such as {old.name},"
        repeats.notes.append(f"Rows that stand in {where} count once, as last written. Left out: {dropped:,}.")
    return repeats


def _oldest_first(parts: list[Part]) -> list[Part]:
    """By the dates in their names if all have one, and otherwise by their last rows."""
    are_dated = all(part.period and part.period[0] and len(part.period) == len(parts[0].period) for part in parts)
    if are_dated or any(part.times is None or len(part.readings) > 1 for part in parts):
        return sorted(parts, key=lambda part: order_of(part.name))
    if any(is_version(part.name) for part in parts) and len({part.period for part in parts}) == 1:
        return sorted(parts, key=lambda part: (version_of(part.name), part.last, order_of(part.name)))
    return sorted(parts, key=lambda part: (part.last, order_of(part.name)))


def _partners(parts: list[Part], n: int, spans: NDArray[np.float64]) -> Iterator[Part]:
    """The newer parts that may hold what is left of this one: first the next, and those as long.

    ``spans`` has the first day, the last day and the length of each.
    """
    old, later = parts[n], np.arange(n + 1, len(parts))
    (start, end), left = old.whole_span, len(old)
    near = later[(spans[later, 0] <= end) & (spans[later, 1] >= start) | (later == n + 1)]
    if len(near) > _TRIES // len(parts):
        near = near[np.argsort((spans[near, 2] != len(old)) & (near > n + 1), kind="stable")]
    for index in near.tolist():
        if not old.kept.any():
            return
        if left != (left := int(old.kept.sum())):
            start, end = old.span(old.kept)
        if parts[index].kept.any() and (index == n + 1 or (spans[index, 0] <= end and spans[index, 1] >= start)):
            yield parts[index]


def _apply(overlap: Overlap, old: Part, new: Part, repeats: Repeats) -> None:
    repeats.doubts += filter(None, [overlap.doubt])
    if overlap.caveat:
        repeats.caveats.setdefault(None, overlap.caveat)
    if not len(overlap.same):
        return
    repeats.pairs.append(Shared(old, new, len(overlap.same), not overlap.doubt))
    is_copy = len(overlap.same) == len(old) == len(new) and not overlap.changed
    if is_copy and _worth(old) > _worth(new):
        new.kept[:] = False
        return
    old.kept[overlap.same] = old.kept[overlap.gone] = False
    if not _is_newer(new, old):
        for column in overlap.changed:
            differ = f"{old.name} and {new.name} differ in {old.field(column).name}"
            repeats.caveats.setdefault(column, f"{differ}, and the second was only guessed to be the newer")


def _worth(part: Part) -> tuple[int, bool, int]:
    """Of two copies, the fuller, the clearer or the original."""
    return len(part.table.fields), len(part.readings) == 1, -len(part.name)


def _is_newer(new: Part, old: Part) -> bool:
    if new.period != old.period and len(new.period) == len(old.period) and (new.period[0] or not new.last):
        return new.period > old.period and new.last >= old.last
    return version_of(new.name) > version_of(old.name) or new.last > old.last
