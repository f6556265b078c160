"""Forms that compare two figures: their difference or ratio, or whether one is the greater."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import cast

from tedder.query.planner.counts import counted
from tedder.query.planner.figures import figures
from tedder.query.planner.frame import Draft, Frame, Pick
from tedder.query.planner.link import LESS_LIKELY, SLIGHT, Link
from tedder.query.planner.measures import measures
from tedder.query.planner.profile import column_of
from tedder.query.tree import Aggregate, Condition, Query, Relation


def differences(frame: Frame) -> Iterator[Draft]:
    for link, relation in _relations(frame):
        used = Pick(used=[link, *frame.of("count", "much", "between", "whether", "or")])
        for left, right in _sides(frame, link):
            one, other = left.query.column, right.column
            names = (one.field, other.field) if frame.of("or") and one and other and one != other else verdicts(frame)
            yield left.on(used, versus=right, relation=relation, verdicts=names)


def verdicts(frame: Frame) -> tuple[str, str]:
    """A question with "more or less" is answered with one of those words."""
    words = frame.wording.words
    places = [n for n in range(len(words) - 2) if words[n] in ("more", "higher", "greater") and words[n + 1] == "or"]
    return (words[places[0]], words[places[0] + 2]) if places else ("yes", "no")


def _relations(frame: Frame) -> Iterator[tuple[Link, Relation]]:
    yield from ((link, cast(Relation, link.role)) for link in frame.of("difference", "ratio"))
    for link in frame.of("more", "commonest", "same"):
        askers = frame.of("count", "much") if "many" in link.sense else frame.of("much")
        is_how_many_more = link.role == "more" and any(each.start < link.start for each in askers)
        if is_how_many_more and not (
            frame.wording.at(link.end) == "than" and _is_amount(frame.wording.at(link.end + 1))
        ):
            yield link, "difference"
        elif frame.of("whether") and not any(each.sense == "or" for each in frame.choices()):
            yield link, "=" if link.role == "same" else ">" if link.rises else "<"


def _is_amount(word: str) -> bool:
    return word[:1].isdecimal() or word in ("$", "€", "£")


def _sides(frame: Frame, link: Link) -> Iterator[tuple[Draft, Query]]:
    """One figure under two conditions, or two fields, or a field's two extremes."""
    for first, second, rest in _two_conditions(frame):
        for draft in _comparable(frame, link):
            yield draft.on(where=(*rest, first)), replace(draft.query, where=(*rest, second))
    named = [each for each in frame.of("field") if each.sense != "part"]
    operators = frame.of("mean", "median") + frame.of("sum")
    for one, other in combinations((each for each in named if frame.profile.is_ordered(frame.field_of(each))), 2):
        if one.column != other.column:
            usual = "values" if frame.field_of(one).kind == "date" else "sum"
            query = Query(cast(Aggregate, operators[0].role if operators else usual), one.column, frame.where())
            yield Draft(query, [one, other, *operators]), replace(query, column=other.column)
    extremes = frame.of("most")
    if len(extremes) == 2 and extremes[0].rises != extremes[1].rises:
        for measure in measures(frame, extremes[1]):
            query = Query("max", measure.column, frame.where())
            yield Draft(query, extremes).on(measure), replace(query, aggregate="min")


def _two_conditions(frame: Frame) -> Iterator[tuple[Condition, Condition, tuple[Condition, ...]]]:
    """With the conditions that hold for both. "Between 2020 and 2021" gives two years here, and no range."""
    for link in frame.conditions:
        own = link.condition
        if own and len(own.parts) == 2 and own.test == "any":
            yield own.parts[0], own.parts[1], frame.where(link)
        elif own and [part.test for part in own.parts] == [">=", "<="]:
            yield replace(own.parts[0], test="="), replace(own.parts[1], test="="), frame.where(link)
    for one, other in combinations(frame.conditions, 2):
        if one.condition and other.condition and one.column == other.column:
            yield one.condition, other.condition, frame.where(one, other)


def _comparable(frame: Frame, link: Link) -> Iterator[Draft]:
    counts = frame.of("count")
    yield from (each for each in figures(frame) if each.query.aggregate != "count" and each.used[0] not in counts)
    for operator in frame.of("much") or [link, *counts]:
        yield from (each.dearer(LESS_LIKELY * (operator.role == "difference")) for each in counted(frame, operator))
    for measure in measures(frame, link):
        yield Draft(Query("values", measure.column), cost=SLIGHT).on(measure)
        doubt = "it is not clear whether to compare totals or averages"
        yield Draft(Query("sum", measure.column), cost=LESS_LIKELY + SLIGHT, doubt=doubt).on(measure)
    for each in frame.of("field"):
        if each.sense == "part" and each.column and each.column.part == "date":
            yield Draft(Query("values", column_of(frame.field_of(each))), [each], 0.3)
        elif link.role == "same":
            yield Draft(Query("values", each.column), [each])
