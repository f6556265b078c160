"""Forms that go by the order of the rows: first, last, next and previous."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tedder.query.columns import column_of
from tedder.query.instants import comparable
from tedder.query.planner.figures import figures
from tedder.query.planner.frame import Draft, Frame, Pick
from tedder.query.planner.link import LESS_LIKELY, SECOND_BEST, SLIGHT, UNLIKELY, Link
from tedder.query.planner.sketch import Sketch
from tedder.query.planner.superlatives import extents
from tedder.query.planner.targets import targets
from tedder.query.tree import Order
from tedder.tables.table import Field

_IN_FILE = frozenset(["listed", "list", "table", "chart", "file", "row", "line"])


def ends(frame: Frame) -> Iterator[Draft]:
    asked = [(link, link.rises) for link in frame.of("end", "ordinal")]
    if _is_bounded(frame):
        # The next one after a date is the first of those after it.
        asked += [(link, not link.rises) for link in frame.of("side")]
    for link, is_last in asked:
        for key, backwards in _orders(frame, "time" in link.sense):
            for extent, pick in extents(frame, link):
                order = replace(extent, column=key.column, descending=is_last != backwards)
                if link.role == "ordinal":
                    order = replace(order, skip=max(0, int(link.number) - 1))
                base = Draft(Sketch("values", None, frame.where(), order=order), cost=0.3 * (link.role == "ordinal"))
                yield from _of_kept_rows(frame, base.on(key).on(pick), order.limit != 1)


def _of_kept_rows(frame: Frame, base: Draft, are_several: bool) -> Iterator[Draft]:
    for target in targets(frame):
        yield base.on(replace(target, wants_one=target.wants_one and not are_several), column=target.column)
    for each in figures(frame):
        is_asked_for = are_several or each.used[0] in frame.of("count", "much")
        if each.sketch.aggregate in ("sum", "mean", "median") and is_asked_for:
            yield base.on(each, aggregate=each.sketch.aggregate, column=each.sketch.column)


def neighbours(frame: Frame) -> Iterator[Draft]:
    sides = frame.of("side")
    if not sides or not frame.conditions or _counts_rows(frame) or _is_bounded(frame):
        return
    later = [each for each in frame.conditions if each.start > sides[-1].start]
    anchor = (later or frame.conditions)[0]
    if not anchor.condition or anchor.condition.test not in ("is", "=", "mentions", "says"):
        return
    # The other conditions may describe the row to step from, or the rows to step among.
    splits = [Sketch("values", None, (anchor.condition,), frame.where(anchor)), Sketch("values", None, frame.where())]
    splits = splits[:1] if len(sides) > 1 and len(later) == 1 else splits[::-1] if len(later) != 1 else splits
    orders = [(Pick(cost=SECOND_BEST), False)] if "place" in sides[-1].sense else _orders(frame, False)
    for key, backwards in orders:
        for rank, sketch in enumerate(splits):
            base = Draft(sketch, sides, SECOND_BEST * rank, wants_one=True)
            step, order = 1 if sides[-1].rises != backwards else -1, Order(key.column) if key.column else None
            yield from _of_neighbour(frame, base.on(key, step=step, order=order), anchor)


def _of_neighbour(frame: Frame, base: Draft, anchor: Link) -> Iterator[Draft]:
    # What the question says of one row does not fix the next row's fields.
    free = replace(frame, links=[each for each in frame.links if each.role != "condition" or each in frame.choices()])
    yield from (base.on(target, column=target.column) for target in targets(free))
    wants_other = frame.of("when", "count", "where", "how") or (frame.asks_which() and frame.of("rows"))
    doubt = "the question names no field to give" if wants_other else None
    yield base.on(
        Pick(None, [frame.head], 0.3 + UNLIKELY * bool(frame.of("when", "count")), doubt), column=anchor.column
    )


def _is_bounded(frame: Frame) -> bool:
    return any(
        link.sense == "date" and link.condition and link.condition.test in ("<", ">") for link in frame.conditions
    )


def _counts_rows(frame: Frame) -> bool:
    if not frame.head or frame.head.role != "count":
        return bool(frame.of("much")) and not {"next", "previous"} & set(frame.tokens.words)
    named = [frame.field_of(each) for each in frame.noun_phrase(frame.head) if each.role == "field"]
    return set(named).isdisjoint(frame.profile.amounts)


def _orders(frame: Frame, by_time: bool) -> Iterator[tuple[Pick, bool]]:
    """What "first" goes by, and whether that runs backwards. No column means the order of the file."""
    profile = frame.profile
    times = profile.dates or [own for own in profile.years if own.kind == "number"]
    for link in frame.of("field"):
        own = frame.field_of(link)
        if link.sense != "part" and (own in times[1:] or (own.kind == "clock" and by_time)):
            yield Pick(link.column, [link]), False
        elif profile.is_rank(own) and not by_time:
            yield Pick(None, [link], SLIGHT), False
            yield Pick(link.column, [link], 1.5 * SLIGHT), False
    in_file = not _IN_FILE.isdisjoint(frame.tokens.words[1:]) and not by_time
    trend = _trend(times[0]) if times else 1
    if trend and not (in_file and trend < 0):
        yield Pick(cost=SECOND_BEST, doubt="no field gives the time" if by_time and not times else None), trend < 0
        return
    yield Pick(cost=SLIGHT if in_file else LESS_LIKELY + UNLIKELY * by_time), False
    yield Pick(column_of(times[0]), cost=0.3 + UNLIKELY * in_file), False


def _trend(own: Field) -> int:
    """1 if the field rises through the file, -1 if it falls, else 0."""
    (numbers,) = comparable(own)
    steps = np.diff(numbers[~np.isnan(numbers)])
    return 1 if np.all(steps >= 0) else -1 if np.all(steps <= 0) else 0
