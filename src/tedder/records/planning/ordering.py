"""Forms that put rows or groups in order: highest, commonest, top n, first, last, next and previous."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tedder.records.planning.figures import counted, figures
from tedder.records.planning.frame import Draft, Frame, Pick
from tedder.records.planning.link import UNLIKELY, Link
from tedder.records.planning.profile import column_of
from tedder.records.query import Column, Order, Query
from tedder.records.table import Field
from tedder.records.word_forms import is_plural, name_words

MOST_KEPT = 1000
_IN_FILE = frozenset(["listed", "list", "table", "chart", "file", "row", "line"])


def _extents(frame: Frame, link: Link) -> Iterator[tuple[Order, Pick]]:
    """How many an order keeps: "the 3 highest", "the top 5", "the second highest"."""
    used: list[Link | None] = [link, *frame.of("top"), *(each for each in frame.of("per") if each.sense == "by")]
    used += frame.of("whether") if frame.choices() else []
    yield Order(), Pick(used=used)
    for number in frame.of("number"):
        if number.number.is_integer() and 0 < number.number <= MOST_KEPT and not number.unit:
            is_near = abs(frame.links.index(number) - frame.links.index(link)) == 1 or number is frame.links[1]
            doubt = None if is_near or frame.beside(number, -1, "top") else "it is not clear how many are asked for"
            yield Order(limit=int(number.number)), Pick(None, [*used, number], 0.1 + UNLIKELY * bool(doubt), doubt)
    if ordinal := frame.beside(link, -1, "ordinal"):
        yield Order(skip=max(0, int(ordinal.number) - 1)), Pick(used=[*used, ordinal])


def _superlatives(frame: Frame) -> list[Link]:
    """A comparative is one too, where the question offers a choice."""
    found = frame.of("most", "commonest") + (frame.of("more") if frame.choices() else [])
    return found or frame.of("top")


def _keys(frame: Frame, link: Link, *but: Link | None) -> Iterator[tuple[Pick, bool]]:
    """The columns to order by, each with whether the highest comes first."""
    profile = frame.profile
    for measure in frame.measures(link, *but):
        own = profile.field(measure.column)
        is_reversed = profile.is_rank(own) and "many" not in link.sense
        is_reversed |= link.dimension == "age" and (own.kind == "date" or profile.holds_years(own))
        is_reversed |= link.dimension in ("speed", "merit") and own.kind == "clock"
        is_unsure = (is_reversed and link.dimension not in ("merit", "age", "speed") and link.role != "top") or (
            link.dimension == "merit" and not is_reversed
        )
        doubt = (
            f'it is not clear whether "{frame.wording.of(link)}" means a high or a low {own.name}'
            if is_unsure
            else None
        )
        used = [*measure.used, *(each for each in frame.of("count") if each.start > link.start)]
        yield replace(measure, used=used, doubt=measure.doubt or doubt), link.rises != is_reversed
    if link.dimension == "age" and not profile.measuring("age"):
        yield from (
            (Pick(column_of(own), cost=0.3 + UNLIKELY * _names_a_time(frame, link)), not link.rises)
            for own in profile.dates + profile.years
        )
    if link.dimension == "speed" and not profile.measuring("speed"):
        yield from ((Pick(column_of(own), cost=0.3), not link.rises) for own in profile.measures if own.kind == "clock")
    if link.role == "top":
        yield from ((Pick(column_of(own), cost=0.5), not link.rises) for own in profile.fields if profile.is_rank(own))


def _names_a_time(frame: Frame, link: Link) -> bool:
    times = frame.profile.dates + frame.profile.years
    return any(each.role == "field" and frame.field_of(each) in times for each in frame.noun_phrase(link))


def best_rows(frame: Frame) -> Iterator[Draft]:
    for link in (each for each in _superlatives(frame) if each.role != "commonest"):
        for key, descending in _keys(frame, link):
            for extent, pick in _extents(frame, link):
                order = replace(extent, column=key.column, descending=descending)
                base = Draft(Query("values", key.column, frame.where(), order=order)).on(key).on(pick)
                if not frame.asks_which():
                    heads = Pick(used=frame.of("how", "much", "count"), cost=0.3)
                    is_plain = extent == Order()
                    yield base.on(
                        heads, **{"aggregate": "max" if descending else "min", "order": None} if is_plain else {}
                    )
                for target in frame.targets(*key.used):
                    if target.column != key.column:
                        cost = _grouping_preference(frame, link, target.column, key.column)
                        cost += _misplaced(frame, link, target, key.used)
                        wants_one = target.wants_one and order.limit == 1
                        yield base.on(
                            replace(target, cost=target.cost + cost, wants_one=wants_one), column=target.column
                        )
                if order.limit > 1:
                    totals = (each for each in figures(frame) if each.query.aggregate in ("sum", "mean"))
                    yield from (
                        base.on(each, aggregate=each.query.aggregate, column=each.query.column) for each in totals
                    )


def _misplaced(frame: Frame, link: Link, target: Pick, keys: Sequence[Link | None]) -> float:
    """What follows "highest" is what is high. Unless the question says "which", it is also what is asked for."""
    phrase = set(frame.noun_phrase(link))
    named = {each for each in target.used if each and each.role == "field"}
    if link.role in ("commonest", "top") or not (
        any(keys) or frame.profile.field(target.column) in frame.profile.amounts
    ):
        return 0.0
    is_unasked = (
        not named and phrase.intersection(keys) and not frame.asks_which() and not frame.of("who", "when", "where")
    )
    return 1.0 if named & phrase and not frame.of("per") else UNLIKELY * bool(is_unasked and not frame.choices())


def _grouping_preference(frame: Frame, link: Link, target: Column | None, key: Column | None) -> float:
    """ "The most goals" adds up each player's rows. "The highest bill" is one row's."""
    own = frame.profile.field(key)
    if frame.profile.variety(frame.profile.field(target)) == 1 and not (target and target.part):
        return 0.0
    if target and target.part not in (None, "date") and link.dimension:
        return 0.4
    return UNLIKELY if "many" in link.sense or link.role == "top" else 0.2 * any(map(is_plural, name_words(own.name)))


def best_groups(frame: Frame) -> Iterator[Draft]:
    for link in _superlatives(frame):
        for group in [*frame.targets(), *_after(frame, link)]:
            for draft in _group_figures(frame, link, group):
                if draft.query.column == group.column:
                    continue
                for extent, pick in _extents(frame, link):
                    order = replace(extent, descending=link.rises)
                    cost = group.cost + _misplaced(
                        frame, link, group, [u for u in draft.used if u and u.role == "field"]
                    )
                    one = replace(group, cost=cost, wants_one=group.wants_one and order.limit == 1)
                    yield draft.on(pick).on(one, group=group.column, order=order, shown="names")


def _after(frame: Frame, link: Link) -> Iterator[Pick]:
    """In "the most common colour" and "the top three cities", the group follows the operator."""
    anchor = frame.beside(link, 1, "number") or link
    if link.role in ("commonest", "top") or link.dimension == "traffic":
        named = [each for each in frame.noun_phrase(anchor) if each.role == "field" and not frame.is_fixed(each.column)]
        yield from (Pick(each.column, [frame.head, each], 0.3 * (each is not named[-1])) for each in named)


def _group_figures(frame: Frame, link: Link, group: Pick) -> Iterator[Draft]:
    count = Draft(Query("count", None, frame.where()))
    stated = [each for each in figures(frame, *group.used) if all(not u or u is not frame.head for u in each.used)]
    yield from stated
    if link.role == "commonest" or link.dimension == "traffic":
        yield count
    elif "many" in link.sense:
        drafts = counted(frame, link, *group.used)
        # A group's rows are counted more often than its different values.
        yield from (
            replace(each, cost=each.cost + 0.2 * (each.query.aggregate == "distinct" and not frame.of("distinct")))
            for each in drafts
        )
    elif link.role == "top" or link.dimension == "size":
        yield replace(count, cost=0.65, doubt=None if link.role == "top" else "the groups' rows were counted")
    if link.role != "commonest" and group.column:
        for measure in frame.measures(link, *group.used):
            own = frame.profile.field(measure.column)
            if own.kind != "number" or frame.profile.is_identifier(own):
                continue
            if link.dimension in ("", "size", "rain"):
                adds_up = (
                    "many" in link.sense
                    or link.role == "top"
                    or link.dimension == "rain"
                    or any(map(is_plural, name_words(own.name)))
                )
                yield Draft(Query("sum", measure.column, frame.where()), cost=0.1 if adds_up else 0.45).on(measure)
            elif _is_broad(frame, group.column) and not any(
                each.role in ("rows", "condition") for each in frame.noun_phrase(link)
            ):
                yield Draft(Query("mean", measure.column, frame.where()), cost=0.3).on(measure)


def _is_broad(frame: Frame, column: Column) -> bool:
    """Whether each of its values stands for many rows."""
    return column.part not in (None, "date") or frame.profile.variety(frame.profile.field(column)) < 0.3


def _time_orders(frame: Frame, by_time: bool) -> Iterator[tuple[Pick, bool]]:
    """What "first" goes by, and whether that runs backwards. No column means the order of the file."""
    profile = frame.profile
    fields = profile.dates or [own for own in profile.years if own.kind == "number"]
    for link in frame.of("field"):
        own = frame.field_of(link)
        if link.sense != "part" and (own in fields[1:] or (own.kind == "clock" and by_time)):
            yield Pick(link.column, [link]), False
        elif profile.is_rank(own) and not by_time:
            yield Pick(None, [link], 0.1), False
            yield Pick(link.column, [link], 0.15), False
    in_file = not _IN_FILE.isdisjoint(frame.wording.words[1:]) and not by_time
    trend = _trend(fields[0]) if fields else 1
    if trend and not (in_file and trend < 0):
        yield Pick(cost=0.2, doubt="no field gives the time" if by_time and not fields else None), trend < 0
        return
    yield Pick(cost=0.1 if in_file else 0.4 + UNLIKELY * by_time), False
    yield Pick(column_of(fields[0]), cost=0.3 + UNLIKELY * in_file), False


def _trend(own: Field) -> int:
    """1 if the field rises through the file, -1 if it falls, else 0."""
    numbers = own.row_numbers()
    steps = np.diff(numbers[~np.isnan(numbers)])
    return 1 if np.all(steps >= 0) else -1 if np.all(steps <= 0) else 0


def ends(frame: Frame) -> Iterator[Draft]:
    is_bounded = any(
        link.sense == "date" and link.condition and link.condition.test in "<>" for link in frame.conditions
    )
    onward = [replace(link, sense="-" if link.rises else "+") for link in frame.of("side") if is_bounded]
    for link, asked in [
        *((each, each) for each in frame.of("end", "ordinal")),
        *zip(frame.of("side"), onward, strict=False),
    ]:
        for key, backwards in _time_orders(frame, "time" in link.sense):
            for extent, pick in _extents(frame, link):
                order = replace(extent, column=key.column, descending=asked.rises != backwards)
                if link.role == "ordinal":
                    order, pick = replace(order, skip=max(0, int(link.number) - 1)), replace(pick, cost=pick.cost + 0.3)
                base = Draft(Query("values", None, frame.where(), order=order)).on(key).on(pick)
                yield from _of_kept_rows(frame, base)


def _of_kept_rows(frame: Frame, base: Draft) -> Iterator[Draft]:
    many = bool(base.query.order and base.query.order.limit > 1)
    for target in frame.targets():
        yield base.on(replace(target, wants_one=target.wants_one and not many), column=target.column)
    for each in figures(frame):
        if each.query.aggregate in ("sum", "mean", "median") and (many or each.used[0] in frame.of("count", "much")):
            yield base.on(each, aggregate=each.query.aggregate, column=each.query.column)


def neighbours(frame: Frame) -> Iterator[Draft]:
    sides = frame.of("side")
    is_counting = (
        frame.head
        and frame.head.role == "count"
        and not any(
            each.role == "field" and frame.field_of(each) in frame.profile.amounts
            for each in frame.noun_phrase(frame.head)
        )
    )
    for link in sides[-1:] if not is_counting else ():
        later = [each for each in frame.conditions if each.start > link.start]
        anchor = later[0] if later else frame.conditions[0] if frame.conditions else None
        if not anchor or not anchor.condition or anchor.condition.test not in ("is", "=", "mentions", "says"):
            continue
        others = [each for each in frame.conditions if each is not anchor]
        splits = [(frame.where(), ())] if others else []
        splits.insert(bool(later[1:]) or not later, ((anchor.condition,), frame.where(anchor)))
        orders = [(Pick(cost=0.2), False)] if "place" in link.sense else _time_orders(frame, False)
        free = replace(
            frame, links=[each for each in frame.links if each.role != "condition" or each in frame.choices()]
        )
        for key, backwards in orders:
            step = 1 if link.rises != backwards else -1
            order = Order(key.column) if key.column else None
            for rank, (where, among) in enumerate(splits):
                query = Query("values", None, where, among, step, order)
                base = Draft(query, sides, 0.2 * rank, wants_one=True).on(key)
                yield from (base.on(target, column=target.column) for target in free.targets())
                doubt = (
                    "the question names no field to give"
                    if frame.of("when", "count", "where", "how") or (frame.asks_which() and frame.of("rows"))
                    else None
                )
                yield base.on(
                    Pick(used=[frame.head], cost=0.3 + UNLIKELY * bool(frame.of("when", "count")), doubt=doubt),
                    column=anchor.column,
                )
