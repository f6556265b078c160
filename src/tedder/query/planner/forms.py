"""The forms that a question can take. Each yields the queries that fit; none has to rule out the others."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from tedder.query.planner.differences import differences, verdicts
from tedder.query.planner.figures import figures
from tedder.query.planner.frame import Draft, Frame
from tedder.query.planner.groups import groups_having, per_group
from tedder.query.planner.link import SECOND_BEST, UNLIKELY
from tedder.query.planner.profile import is_called
from tedder.query.planner.sequence import ends, neighbours
from tedder.query.planner.superlatives import best_groups, best_rows
from tedder.query.planner.targets import targets
from tedder.query.planner.vocabulary import ADDED_UP
from tedder.query.tree import Query


def look_ups(frame: Frame) -> Iterator[Draft]:
    if frame.head and frame.head.role in ("count", "much"):
        return
    for target in targets(frame):
        draft = Draft(Query("values", target.column, frame.where()), frame.of("distinct")).on(target)
        if not frame.conditions and (
            target.wants_one or frame.unknown or frame.of("when") or frame.profile.field(target.column).kind == "date"
        ):
            draft = draft.dearer(UNLIKELY, "the question does not say which row it is about")
        own = frame.profile.field(target.column)
        if frame.of("how") and own.kind == "text":
            draft = draft.dearer(0, f"{own.name} does not hold plain numbers")
        if frame.of("when") and frame.flags():
            draft = draft.dearer(0, f"{own.name} may not say when that was")
        if own in frame.profile.amounts and not frame.of("list"):
            draft = draft if frame.conditions else draft.dearer(0, "the question does not say which row it is about")
            draft = replace(draft, wants_one=draft.wants_one or not frame.head)
            if is_called(own, ADDED_UP) and draft.wants_one and not frame.asks_which():
                yield Draft(Query("sum", target.column, frame.where()), cost=SECOND_BEST).on(target)
        yield draft


def yes_or_no(frame: Frame) -> Iterator[Draft]:
    if not frame.of("whether") or not frame.conditions:
        return
    is_general = not {"all", "every", "each", "only"}.isdisjoint(frame.wording.words)
    doubt = "only whether there is any such row was checked" if is_general else None
    offers = any(link.sense == "or" for link in frame.choices())
    query = Query("exists", None, frame.where(), verdicts=verdicts(frame))
    yield Draft(query, frame.of("whether"), SECOND_BEST + UNLIKELY * offers, doubt)
    for target in targets(frame) if frame.choices() else ():
        yield Draft(Query("values", target.column, frame.where()), cost=0.3).on(target)


FORMS: list[Callable[[Frame], Iterator[Draft]]] = [
    figures,
    look_ups,
    per_group,
    groups_having,
    differences,
    yes_or_no,
    best_rows,
    best_groups,
    ends,
    neighbours,
]
