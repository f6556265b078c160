"""Forms that compare two figures: their difference or ratio, or whether one is the greater."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import cast

from tedder.query.columns import column_of
from tedder.query.planner.counts import counted
from tedder.query.planner.figures import figures
from tedder.query.planner.frame import Draft, Frame, Pick
from tedder.query.planner.link import LESS_LIKELY, SLIGHT, Link
from tedder.query.planner.measures import measures
from tedder.query.planner.profile import is_called, is_computed
from tedder.query.planner.sketch import Relation, Sketch, Summary
from tedder.query.planner.vocabulary import ADDED_UP
from tedder.query.tree import Condition


def differences(frame: Frame) -> Iterator[Draft]:
    for link, relation in _relations(frame):
        used = Pick(used=[link, *frame.of("count", "much", "how", "between", "whether", "or")])
        used = replace(used, used=[*used.used, *frame.of("share")]) if relation == "growth" else used
        for left, right in _sides(frame, link):
            one, other = left.sketch.column, right.column
            names = (one.field, other.field) if frame.of("or") and one and other and one != other else verdicts(frame)
            yield left.on(used, versus=right, relation=relation, verdicts=names)


def verdicts(frame: Frame) -> tuple[str, str]:
    """A question with "more or less" is answered with one of those words."""
    words = frame.tokens.words
    places = [n for n in range(len(words) - 2) if words[n] in ("more", "higher", "greater") and words[n + 1] == "or"]
    return (words[places[0]], words[places[0] + 2]) if places else ("yes", "no")


def _relations(frame: Frame) -> Iterator[tuple[Link, Relation]]:
    yield from (
        (link, "minus" if link.sense else cast(Relation, link.role)) for link in frame.of("difference", "ratio")
    )
    if not frame.of("difference") and frame.of("count", "how") and any(it.sense == "and" for it in frame.choices()):
        yield from ((link, "difference") for link in frame.of("between"))
    for link in frame.of("change"):
        yield link, "growth" if "rate" in link.sense or frame.of("share") else "change" if link.rises else "minus"
    for link in frame.of("share") if "as" in frame.tokens.words and not frame.of("change") else ():
        yield link, "percentage"
    for link in frame.of("more", "commonest", "same"):
        askers = frame.of("count", "much") if "many" in link.sense else frame.of("much")
        is_how_many_more = link.role == "more" and any(each.start < link.start for each in askers)
        if is_how_many_more and not (frame.tokens.at(link.end) == "than" and _is_amount(frame.tokens.at(link.end + 1))):
            yield (
                link,
                "difference"
                if "or" in frame.tokens.words or "many" not in link.sense
                else "minus"
                if link.rises
                else "change",
            )
        elif frame.of("whether") and not any(each.sense == "or" for each in frame.choices()):
            yield link, "=" if link.role == "same" else ">" if link.rises else "<"


def _is_amount(word: str) -> bool:
    return word[:1].isdecimal() or word in ("$", "€", "£")


def _sides(frame: Frame, link: Link) -> Iterator[tuple[Draft, Sketch]]:
    """One figure under two conditions, or two fields, or a field's two extremes."""
    for first, second, rest in _two_conditions(frame):
        if link.role == "change" and first.values and type(first.values[0]) is type(next(iter(second.values), None)):
            first, second = sorted([first, second], key=lambda each: each.values)  # A change is from the earlier.
        for draft in _comparable(frame, link):
            yield draft.on(where=(*rest, first)), replace(draft.sketch, where=(*rest, second))
    named = [each for each in frame.of("field") if each.sense != "part" and not each.is_entity]
    operators = frame.of("mean", "median") + frame.of("sum")
    for one, other in combinations((each for each in named if frame.profile.is_ordered(frame.field_of(each))), 2):
        usual = "values" if frame.field_of(one).kind == "date" else "sum"
        if one.column != other.column and not (operators and usual == "values"):
            sketch = Sketch(cast(Summary, operators[0].role if operators else usual), one.column, frame.where())
            yield Draft(sketch, [one, other, *operators]), replace(sketch, column=other.column)
    extremes = frame.of("most")
    if len(extremes) == 2 and extremes[0].rises != extremes[1].rises:
        for measure in measures(frame, extremes[1]):
            sketch = Sketch("max", measure.column, frame.where())
            yield Draft(sketch, extremes).on(measure), replace(sketch, aggregate="min")


def _two_conditions(frame: Frame) -> Iterator[tuple[Condition, Condition, tuple[Condition, ...]]]:
    """With the conditions that hold for both. "Between 2020 and 2021" gives two years here, and no range."""
    for link in frame.conditions:
        own = link.condition
        if own and len(own.parts) == 2 and own.test == "any":
            yield own.parts[0], own.parts[1], frame.where(link)
        elif own and [part.test for part in own.parts] == [">=", "<="]:
            yield replace(own.parts[0], test="="), replace(own.parts[1], test="="), frame.where(link)
    for one, other in combinations(frame.conditions, 2):
        if (
            one.condition
            and other.condition
            and one.column == other.column
            and one.condition.test == other.condition.test
        ):
            yield one.condition, other.condition, frame.where(one, other)


def _comparable(frame: Frame, link: Link) -> Iterator[Draft]:
    counts = frame.of("count")
    unlike = ("count", "share") if link.role in ("change", "share") else ("count",)
    yield from (each for each in figures(frame) if each.sketch.aggregate not in unlike and each.used[0] not in counts)
    for operator in frame.of("much") or ([link, *counts] if link.role != "between" else []):
        yield from (
            each.dearer(LESS_LIKELY * (operator.role in ("difference", "change"))) for each in counted(frame, operator)
        )
    for measure in measures(frame, link):
        yield Draft(Sketch("values", measure.column), cost=SLIGHT).on(measure)
        own = frame.profile.field(measure.column)
        adds_up = is_computed(own) or is_called(own, ADDED_UP)
        doubt = None if adds_up else "it is not clear whether to compare totals or averages"
        yield Draft(
            Sketch("sum", measure.column), cost=SLIGHT * 1.5 if adds_up else LESS_LIKELY + SLIGHT, doubt=doubt
        ).on(measure)
    for each in frame.of("field"):
        if each.sense == "part" and each.column and each.column.part == "date":
            yield Draft(Sketch("values", column_of(frame.field_of(each))), [each], 0.3)
        elif link.role == "same":
            yield Draft(Sketch("values", each.column), [each])
