"""Forms that give a figure for each group, or the groups whose figure passes a test."""

from collections.abc import Iterator
from typing import cast

from tedder.query.planner.counts import counted
from tedder.query.planner.figures import figures
from tedder.query.planner.frame import Draft, Frame, Pick
from tedder.query.planner.link import LESS_LIKELY, SLIGHT, UNLIKELY, Link
from tedder.query.planner.measures import measures
from tedder.query.planner.targets import targets
from tedder.query.tree import Aggregate, Comparison, Query


def per_group(frame: Frame) -> Iterator[Draft]:
    for link in frame.of("per"):
        group = frame.beside(link, 1, "field", "rows")
        if group and group.role == "field":
            for draft in _for_each(frame, link, group):
                yield draft.on(Pick(used=[link, group]), group=group.column)
        elif not group and frame.choices() and frame.wording.of(link).lower() == "each":
            yield from (each.on(Pick(used=[link]), group=frame.choices()[0].column) for each in figures(frame))
        elif group:
            # A mean per row is a plain mean.
            means = (each for each in figures(frame) if each.query.aggregate in ("mean", "median"))
            yield from (each.on(Pick(used=[link, group], cost=LESS_LIKELY + SLIGHT)) for each in means)


def _for_each(frame: Frame, link: Link, group: Link) -> Iterator[Draft]:
    stated = list(figures(frame, group))
    yield from stated
    is_by = frame.wording.of(link).lower() not in ("each", "every")
    if not stated and (is_by or not frame.of("list")):
        # "List every colour" asks for no figures, and "visits per doctor" does.
        yield Draft(Query("count", None, frame.where()), cost=0.3 if is_by else 1.0)
        yield from (Draft(Query("sum", m.column, frame.where())).on(m) for m in measures(frame, None, group) if m.used)
    for extreme in frame.of("most"):
        draft = Draft(Query("max" if extreme.rises else "min", None, frame.where()), [extreme])
        yield from (draft.on(measure, column=measure.column) for measure in measures(frame, extreme, group))
    for mean in frame.of("mean"):
        # "The average sales per day" adds up each day first.
        for total in [*counted(frame, mean, group), *(each for each in stated if each.query.aggregate == "count")]:
            is_odd = total.query.aggregate == "sum" and group.sense != "part"
            yield total.on(Pick(used=[mean], cost=UNLIKELY * is_odd), shown="mean")


def groups_having(frame: Frame) -> Iterator[Draft]:
    """As in "which doctors saw more than 600 animals"."""
    count = next(iter(frame.of("count")), None)
    named = [link for link in (frame.noun_phrase(count) if count else []) if link.role == "field"][-1:]
    groups = [Pick(link.column, [count, link, *frame.of("distinct")]) for link in named] or list(targets(frame))
    for group in (each for each in groups if frame.profile.field(each.column) not in frame.profile.amounts):
        for draft in _tested(frame, group):
            if draft.query.column != group.column:
                yield draft.on(group, group=group.column, shown="count" if named else "names")


def _tested(frame: Frame, group: Pick) -> Iterator[Draft]:
    for link in frame.of("having"):
        yield from (each.on(having=(link.sense, link.number)) for each in counted(frame, link, *group.used))
    for link in frame.conditions:
        test = link.condition
        if link.sense != "named" or not test or test.test not in ("<", "<=", ">", ">="):
            continue
        for operator in frame.of("sum", "mean", "median"):
            having = cast(Comparison, test.test), float(test.values[0])
            yield Draft(
                Query(cast(Aggregate, operator.role), link.column, frame.where(link), having=having), [operator]
            )
