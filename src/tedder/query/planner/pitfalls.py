"""Ways in which a query can use every word and still not be what was asked. Each check yields its doubts."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from tedder.core.regex import regex
from tedder.message.word_classes import AUXILIARIES
from tedder.query.evaluator import meeting
from tedder.query.planner.field_links import is_row_time
from tedder.query.planner.frame import Frame
from tedder.query.planner.profile import is_called, is_quantity
from tedder.query.planner.sketch import Sketch
from tedder.query.planner.value_links import PART_OF_VALUE
from tedder.query.planner.vocabulary import MONEY_NAMES
from tedder.tables.table import Field
from tedder.text.word_forms import is_doer, is_past, name_words, singular

_COUNTING = ("count", "distinct", "sum", "share")
_LEVELS = frozenset("balance temperature temp humidity pressure rate ratio margin percent percentage pct".split())
"""These say how things stand, and do not add up."""
_ATTRIBUTES = frozenset("age rating height length speed price salary average mean".split())
"""These add up only if the question says so."""
_OUTGOINGS = frozenset("spend spent spending cost expense pay paid loss".split())
_PLAIN_TIMES = frozenset("date time timestamp datetime year day month at on of utc".split())
_OF_WHICH = regex(r"\W*(?:of which|thereof|davon)\b", re.IGNORECASE)
FAR = 100
"""A bound this many times beyond all values is more likely in another unit."""


def pitfalls(sketch: Sketch, frame: Frame) -> Iterator[str]:
    for check in _CHECKS:
        yield from check(sketch, frame)


def _parts_of_values(sketch: Sketch, frame: Frame) -> Iterator[str]:
    for link in (each for each in frame.conditions if each.column and each.condition):
        assert link.column and link.condition
        words, values = frame.tokens.of(link), link.condition.values
        gives_names = sketch.aggregate == "values" or sketch.shown == "names"
        is_part = link.sense in ("part", "listed") or link.cost >= PART_OF_VALUE
        if gives_names and is_part and link.column in (sketch.group, sketch.column):
            yield f'"{words}" names only a part of {link.column.field}'
        if link.sense == "part" and all(str(value)[0].isdigit() for value in values):
            yield f'"{words}" may be what the numbers in {link.column.field} count'
        elif link.sense == "part" and values[1:] and sketch.column and frame.profile.variety(frame.field_of(link)) == 1:
            yield f'"{words}" may be {values[0]} or {values[1]}'


def _small_words(sketch: Sketch, frame: Frame) -> Iterator[str]:
    words, is_count = set(frame.tokens.words), sketch.aggregate in _COUNTING
    joins = any(link.sense == "and" for link in frame.choices())
    unheeded = {"only"} if is_count else set()
    unheeded |= {"still", "currently", "actually"} if not sketch.where else set()
    unheeded |= {"together", "both"} if joins and sketch.aggregate == "count" and not sketch.versus else set()
    unheeded |= {"and"} if joins and sketch.aggregate == "exists" else set()
    unheeded |= {"each"} if joins and not sketch.group and not sketch.also and sketch.aggregate != "values" else set()
    yield from (f'"{word}" was not applied' for word in sorted(unheeded & words))


def _one_named_row(sketch: Sketch, frame: Frame) -> Iterator[str]:
    """To count the rows that are one person is seldom what is wanted."""
    if sketch.aggregate == "count" and not sketch.group and not sketch.versus and frame.conditions:
        keys = [link for link in frame.conditions if link.condition and link.condition.test == "is"]
        for link in (each for each in keys if frame.tokens.before(each.start) == "with"):
            if frame.field_of(link) is frame.profile.label and frame.profile.variety(frame.field_of(link)) == 1:
                yield f'"{frame.tokens.of(link)}" names one row'


def _sums(sketch: Sketch, frame: Frame) -> Iterator[str]:
    if sketch.aggregate != "sum" or not sketch.column:
        return
    own = frame.profile.field(sketch.column)
    is_stated = frame.of("sum", "count") or {"did", "spent", "paid", "charged"} & set(frame.tokens.words)
    if not sketch.group and meeting(frame.profile.table, sketch.where).sum() < 2:
        return
    texts = frame.profile.table.units.texts
    if any(_OF_WHICH.match(texts[row]) for row in np.flatnonzero(meeting(frame.profile.table, sketch.where))[:200]):
        yield 'a row that starts with "of which" is part of another'
    if sketch.column.formula:
        return
    if is_called(own, _LEVELS) or own.unit == "%" or own.kind == "flag":
        yield f"the values of {own.name} do not add up to anything"
    elif not is_stated and (frame.tokens.words[:3] == ["how", "much", "is"] or is_called(own, _ATTRIBUTES)):
        yield f"the question may not mean the sum of {own.name}"


def _money(sketch: Sketch, frame: Frame) -> Iterator[str]:
    words = set(map(singular, frame.tokens.words))
    if any(each.formula for each in sketch.columns()):
        return
    for own in (frame.profile.field(each) for each in sketch.columns()):
        if own.kind != "number":
            continue
        if words & _OUTGOINGS and np.any(own.numbers < 0):
            yield f"{own.name} has negative values, which may be what was spent"
        is_each = is_called(own, {"unit", "each", "per"}) and is_called(own, MONEY_NAMES)
        if is_each and not words & {"unit", "price"} and any(map(is_quantity, frame.profile.amounts)):
            yield f"{own.name} was not multiplied by the quantity"


def _far_bounds(sketch: Sketch, frame: Frame) -> Iterator[str]:
    for each in sketch.conditions():
        own = (
            frame.profile.field(each.column)
            if each.column and each.values and each.test in ("<", "<=", ">", ">=")
            else None
        )
        if own and own.kind == "number" and abs(float(each.values[0])) > FAR * np.nanmax(np.abs(own.numbers)) > 0:
            yield f"{own.name} may be in another unit than the question's number"


def _which_date(sketch: Sketch, frame: Frame) -> Iterator[str]:
    """A ticket that was "closed in May" need not have been opened then."""
    times = frame.profile.dates + frame.profile.years
    for link in (each for each in frame.conditions if each.sense == "date"):
        own = frame.field_of(link)
        events = [word for word in name_words(own.name) if word not in _PLAIN_TIMES]
        before = frame.tokens.at(link.start - 2)
        if own not in times or _is_named(own, frame):
            continue
        follows_verb = before.endswith("ed") or any(each.end == link.start - 1 for each in frame.flags())
        if (
            sum(each.path == own.path for each in times) > 1
            and (events or own.name.lower() in ("from", "to"))
            and not is_row_time(own, frame.profile)
        ):
            yield f"the question does not say that its date is {own.name}"
        elif (
            follows_verb and (events or frame.flags()) and any(each.end == link.start - 1 for each in frame.conditions)
        ):
            yield f'{own.name} may not say when it was "{before}"'
    counts_years = frame.of("count") and any(frame.field_of(each) in times for each in frame.of("field"))
    if counts_years and len(times) > 1 and "years" in frame.tokens.words and sketch.aggregate in ("count", "distinct"):
        yield "the years between two fields were not counted"


def _is_named(own: Field, frame: Frame) -> bool:
    return any(frame.field_of(link) is own and link.sense != "part" for link in frame.of("field"))


def _roles(sketch: Sketch, frame: Frame) -> Iterator[str]:
    """In "which tickets did Bob close", the table may have Bob in another role."""
    for link in (each for each in frame.conditions if each.column and each.sense in ("whole", "either")):
        own, after = frame.field_of(link), frame.beside(link, 1, "condition")
        is_subject = frame.tokens.at(link.start - 1) in AUXILIARIES and any(map(is_doer, name_words(own.name)))
        if is_subject and after and after.start == link.end and after.cost >= 0.2 and own.named_by == "header":
            yield f'"{frame.tokens.of(link)}" was looked for as {own.name}'


def _names_for_groups(sketch: Sketch, frame: Frame) -> Iterator[str]:
    """Among thousands of people, one is called League, or Day."""
    for link in (each for each in frame.conditions if each.column and each.end == each.start + 1):
        tokens, own = frame.tokens, frame.field_of(link)
        is_after_by = tokens.at(link.start - 1) in ("by", "per", "each") and not is_past(tokens.at(link.start - 2))
        is_a_name = (
            own.kind == "text" and "name" in own.name.lower() and tokens.at(link.start) not in tokens.capitalised
        )
        if is_after_by and is_a_name and not sketch.group and sketch.aggregate not in ("values", "exists"):
            yield f'"{tokens.of(link)}" may be something to group by, and no name'


def _odd_groups(sketch: Sketch, frame: Frame) -> Iterator[str]:
    if not sketch.group or sketch.shown != "figures":
        return
    own, profile = frame.profile.field(sketch.group), frame.profile
    if not sketch.group.part and profile.is_amount(own) and profile.variety(own) > 0.7:
        yield f"{own.name} is an amount, and may not be meant to group by"
    elif sketch.where and meeting(profile.table, sketch.where).sum() == 1:
        yield "there is only one row to group"


_CHECKS: list[Callable[[Sketch, Frame], Iterator[str]]] = [
    _parts_of_values,
    _small_words,
    _one_named_row,
    _sums,
    _money,
    _far_bounds,
    _which_date,
    _roles,
    _names_for_groups,
    _odd_groups,
]
