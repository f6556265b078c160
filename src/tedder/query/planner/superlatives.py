"""Forms that ask for the highest, the commonest or the top few: of the rows, or of groups of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tedder.query.columns import column_of
from tedder.query.planner.counts import counted
from tedder.query.planner.figures import figures
from tedder.query.planner.frame import Draft, Frame, Pick
from tedder.query.planner.link import LESS_LIKELY, SECOND_BEST, SLIGHT, UNLIKELY, Link
from tedder.query.planner.measures import measures
from tedder.query.planner.profile import has_plural_name, is_called, is_computed, is_quantity
from tedder.query.planner.sketch import Sketch
from tedder.query.planner.targets import targets
from tedder.query.planner.vocabulary import ADDED_UP, UNWANTED
from tedder.query.tree import Column, Order
from tedder.tables.table import Field

MOST_KEPT = 1000


def extents(frame: Frame, link: Link) -> Iterator[tuple[Order, Pick]]:
    """How many an order keeps: "the 3 highest", "the top 5", "the second highest"."""
    used = [link, *frame.of("top"), *(each for each in frame.of("per") if each.sense == "by")]
    used += frame.of("whether") if frame.choices() else []
    yield Order(), Pick(used=used)
    for number in frame.of("number"):
        if number.number.is_integer() and 0 < number.number <= MOST_KEPT and not number.unit:
            is_near = abs(frame.links.index(number) - frame.links.index(link)) == 1 or number is frame.links[1]
            doubt = None if is_near or frame.beside(number, -1, "top") else "it is not clear how many are asked for"
            yield Order(limit=int(number.number)), Pick(None, [*used, number], SLIGHT + UNLIKELY * bool(doubt), doubt)
    if ordinal := frame.beside(link, -1, "ordinal"):
        yield Order(skip=max(0, int(ordinal.number) - 1)), Pick(used=[*used, ordinal])


def best_rows(frame: Frame) -> Iterator[Draft]:
    for link in (each for each in _superlatives(frame) if each.role != "commonest"):
        for key, descending in _keys(frame, link):
            for extent, pick in extents(frame, link):
                order = replace(extent, column=key.column, descending=descending)
                base = Draft(Sketch("values", key.column, frame.where(), order=order)).on(key).on(pick)
                yield from _of_best(frame, link, key, base, order)


def _of_best(frame: Frame, link: Link, key: Pick, base: Draft, order: Order) -> Iterator[Draft]:
    """The figure itself, another field of its row, or the total of the top few."""
    if not frame.asks_which():
        # "The oldest book" is a book, and "the highest fee" a figure.
        nouns = [each for each in frame.noun_phrase(link)[-1:] if each.role == "rows" and not any(key.used)]
        is_thing = bool(nouns) and link.dimension not in ("", "size") and not frame.of("how", "much", "count")
        figure = base.on(Pick(used=frame.of("how", "much", "count"), cost=0.3 + UNLIKELY * is_thing))
        is_plain = order.limit == 1 and not order.skip
        yield figure.on(aggregate="max" if order.descending else "min", order=None) if is_plain else figure
    for target in (each for each in targets(frame, *key.used) if each.column != key.column):
        own = frame.profile.field(target.column)
        is_theirs = own is not frame.profile.label and not set(target.used).isdisjoint(frame.noun_phrase(link))
        if is_theirs and frame.of("who") and link.dimension == "age":
            target = replace(target, doubt=f"the table may not give the age of the {own.name}")
        if link.dimension == "length" and frame.tokens.at(link.end) in ("title", "name"):
            target = replace(target, doubt="letters were not counted")
        cost = _misplaced(frame, link, target, key.used) + _against_one_row(frame, link, target.column, key.column)
        yield base.on(replace(target, wants_one=target.wants_one and order.limit == 1), column=target.column).dearer(
            cost
        )
    for total in figures(frame) if order.limit != 1 else ():
        if total.sketch.aggregate in ("sum", "mean"):
            yield base.on(total, aggregate=total.sketch.aggregate, column=total.sketch.column)


def _superlatives(frame: Frame) -> list[Link]:
    """A comparative is one too, where the question offers a choice."""
    return frame.of("most", "commonest") + (frame.of("more") if frame.choices() else []) or frame.of("top")


def _keys(frame: Frame, link: Link) -> Iterator[tuple[Pick, bool]]:
    """The columns to order by, each with whether the highest comes first."""
    profile = frame.profile
    times, numbers_of = profile.dates + profile.years, [each for each in frame.of("count") if each.start > link.start]
    for measure in measures(frame, link):
        own = profile.field(measure.column)
        is_reversed = (profile.is_rank(own) and "many" not in link.sense) or (link.dimension == "age" and own in times)
        is_reversed |= link.dimension == "speed" and own.kind == "clock"
        is_reversed |= link.dimension == "merit" and _is_better_low(frame, own)
        is_clear = link.dimension in ("merit", "age", "speed") or link.role == "top"
        doubt = measure.doubt
        if (is_reversed and not is_clear) or (link.dimension == "merit" and not is_reversed):
            doubt = _high_or_low(frame, link, own)
        yield replace(measure, used=[*measure.used, *numbers_of], doubt=doubt), link.rises != is_reversed
    # The oldest has the lowest date, the fastest the lowest time, and the top the lowest rank.
    inverse = {"age": times, "speed": profile.clocks}.get(link.dimension, [])
    is_named = any(each.role == "field" and frame.field_of(each) in inverse for each in frame.noun_phrase(link))
    for own in inverse if not profile.measuring(link.dimension) else ():
        yield Pick(column_of(own), cost=0.3 + UNLIKELY * is_named), not link.rises
    for own in profile.ranks if link.role == "top" else ():
        yield Pick(column_of(own), cost=LESS_LIKELY + SLIGHT), not link.rises


def _is_better_low(frame: Frame, own: Field) -> bool:
    return frame.profile.is_rank(own) or own.kind == "clock" or is_called(own, UNWANTED)


def _high_or_low(frame: Frame, link: Link, own: Field) -> str:
    return f'it is not clear whether "{frame.tokens.of(link)}" means a high or a low {own.name}'


def _direction(frame: Frame, link: Link, figure: Sketch) -> tuple[bool, str | None]:
    """Whether the group with the highest figure comes first, and any doubt of that. The worst delay is the highest."""
    if link.dimension != "merit" or not figure.column or figure.aggregate in ("count", "distinct"):
        return link.rises, None
    own = frame.profile.field(figure.column)
    if _is_better_low(frame, own):
        return not link.rises, None
    is_clear = own in frame.profile.measuring("merit") or _adds_up(own) or is_quantity(own)
    return link.rises, None if is_clear else _high_or_low(frame, link, own)


def _misplaced(frame: Frame, link: Link, target: Pick, keys: Sequence[Link | None]) -> float:
    """What follows "highest" is what is high. Unless the question says "which", it is also what is asked for."""
    is_amount = frame.profile.is_amount(frame.profile.field(target.column))
    if link.role in ("commonest", "top") or not (any(keys) or is_amount or "many" in link.sense):
        return 0.0
    phrase = set(frame.noun_phrase(link))
    named = {each for each in target.used if each and each.role == "field"}
    if named & phrase and not frame.of("per"):
        return UNLIKELY + LESS_LIKELY
    is_asked_for = named or frame.asks_which() or frame.of("who", "when", "where") or frame.choices()
    return UNLIKELY * bool(not is_asked_for and phrase.intersection(keys))


def _against_one_row(frame: Frame, link: Link, target: Column | None, key: Column | None) -> float:
    """Who has "the most goals" is found by adding up each player's rows. "The highest bill" is one row's."""
    part = target and target.part
    if key and key.path and target and target.path[: len(key.path)] == key.path:
        return 0.0
    if frame.profile.variety(frame.profile.field(target)) == 1 and not part:
        return 0.0
    if part not in (None, "date") and link.dimension:
        return LESS_LIKELY
    return UNLIKELY if _is_many(link) else SECOND_BEST * _adds_up(frame.profile.field(key))


def best_groups(frame: Frame) -> Iterator[Draft]:
    for link in _superlatives(frame):
        for group in [*targets(frame), *_groups_after(frame, link)]:
            for draft in (each for each in _group_figures(frame, link, group) if each.sketch.column != group.column):
                cost = _misplaced(frame, link, group, [each for each in draft.used if each and each.role == "field"])
                descending, doubt = _direction(frame, link, draft.sketch)
                for extent, pick in extents(frame, link):
                    asked = replace(group, wants_one=group.wants_one and extent.limit == 1)
                    order = replace(extent, descending=descending)
                    yield draft.dearer(cost, doubt).on(pick).on(asked, group=group.column, order=order, shown="names")


def _groups_after(frame: Frame, link: Link) -> Iterator[Pick]:
    """In "the most common colour" and "the top three cities", the group follows the operator."""
    if link.role in ("commonest", "top") or link.dimension == "traffic":
        phrase = frame.noun_phrase(frame.beside(link, 1, "number") or link)
        named = [each for each in phrase if each.role == "field" and not frame.is_fixed(each.column)]
        yield from (Pick(each.column, [frame.head, each], 0.3 * (each is not named[-1])) for each in named)


def _group_figures(frame: Frame, link: Link, group: Pick) -> Iterator[Draft]:
    count = Draft(Sketch("count", None, frame.where()))
    yield from (each for each in figures(frame, *group.used) if frame.head not in each.used)
    if link.role == "commonest" or link.dimension == "traffic":
        yield count
    elif "many" in link.sense:
        # A group's rows are counted more often than its different values.
        for each in counted(frame, link, *group.used):
            yield each.dearer(SECOND_BEST * (each.sketch.aggregate == "distinct" and not frame.of("distinct")))
    elif link.role == "top" or link.dimension == "size":
        yield count.dearer(UNLIKELY + SLIGHT / 2, None if link.role == "top" else "the groups' rows were counted")
    for measure in measures(frame, link, *group.used) if link.role != "commonest" else ():
        own = frame.profile.field(measure.column)
        is_the_groups_own = own.path and group.column and group.column.path[: len(own.path)] == own.path
        if own.kind != "number" or frame.profile.is_identifier(own) or is_the_groups_own:
            continue
        if link.dimension in ("", "size"):
            adds_up = _is_many(link) or _adds_up(own)
            yield count.on(measure, aggregate="sum", column=measure.column).dearer(SLIGHT if adds_up else 0.45)
        elif _is_about_groups(frame, link, group):
            yield count.on(measure, aggregate="mean", column=measure.column).dearer(0.3)


def _is_about_groups(frame: Frame, link: Link, group: Pick) -> bool:
    """Means may be compared for "which breed is heaviest", but not for "who saw the heaviest dog"."""
    is_coarse = group.column and group.column.part not in (None, "date")
    is_broad = is_coarse or frame.profile.variety(frame.profile.field(group.column)) < 0.3
    return is_broad and not any(each.role in ("rows", "condition") for each in frame.noun_phrase(link))


def _is_many(link: Link) -> bool:
    return "many" in link.sense or link.role == "top"


def _adds_up(own: Field) -> bool:
    return is_called(own, ADDED_UP - {"amount", "cost", "expense"}) or has_plural_name(own) or is_computed(own)
