"""The forms that a question can take. Each yields the queries that fit; none has to rule out the others."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from tedder.query.planner.differences import differences, verdicts
from tedder.query.planner.figures import figures
from tedder.query.planner.frame import Draft, Frame
from tedder.query.planner.groups import groups_having, means_of_sums, per_group
from tedder.query.planner.link import SECOND_BEST, UNLIKELY
from tedder.query.planner.profile import is_called, is_computed
from tedder.query.planner.sequence import ends, neighbours
from tedder.query.planner.sketch import Sketch
from tedder.query.planner.superlatives import best_groups, best_rows
from tedder.query.planner.targets import targets
from tedder.query.planner.vocabulary import ADDED_UP


def look_ups(frame: Frame) -> Iterator[Draft]:
    if frame.head and frame.head.role in ("count", "much"):
        return
    for target in targets(frame):
        draft = Draft(Sketch("values", target.column, frame.where()), frame.of("distinct")).on(target)
        if (
            not frame.conditions
            and not frame.asks_for_all()
            and (
                target.wants_one
                or frame.unknown
                or frame.of("when")
                or frame.profile.field(target.column).kind == "date"
            )
        ):
            draft = draft.dearer(UNLIKELY, "the question does not say which row it is about")
        own = frame.profile.field(target.column)
        if frame.of("how") and own.kind == "text":
            draft = draft.dearer(0, f"{own.name} does not hold plain numbers")
        if frame.of("when") and frame.flags():
            draft = draft.dearer(0, f"{own.name} may not say when that was")
        is_of_each = frame.asks_for_all() and not is_computed(own)
        if frame.profile.is_amount(own) and not frame.of("list") and not is_of_each:
            draft = draft if frame.conditions else draft.dearer(0, "the question does not say which row it is about")
            draft = replace(draft, wants_one=draft.wants_one or not frame.head)
            if (is_called(own, ADDED_UP) or is_computed(own)) and draft.wants_one and not frame.asks_which():
                yield Draft(Sketch("sum", target.column, frame.where()), cost=SECOND_BEST).on(target)
        yield draft


def yes_or_no(frame: Frame) -> Iterator[Draft]:
    if not frame.of("whether") or not frame.conditions:
        return
    is_general = not {"all", "every", "each", "only"}.isdisjoint(frame.tokens.words)
    doubt = "only whether there is any such row was checked" if is_general else None
    offers = any(link.sense == "or" for link in frame.choices())
    sketch = Sketch("exists", None, frame.where(), verdicts=verdicts(frame))
    yield Draft(sketch, frame.of("whether"), SECOND_BEST + UNLIKELY * offers, doubt)
    for target in targets(frame) if frame.choices() else ():
        yield Draft(Sketch("values", target.column, frame.where()), cost=0.3).on(target)


FORMS: list[Callable[[Frame], Iterator[Draft]]] = [
    figures,
    look_ups,
    per_group,
    means_of_sums,
    groups_having,
    differences,
    yes_or_no,
    best_rows,
    best_groups,
    ends,
    neighbours,
]
