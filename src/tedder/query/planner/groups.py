"""Forms that give a figure for each group, or the groups whose figure passes a test."""

from collections.abc import Iterator
from typing import cast

from tedder.query.planner.counts import counted
from tedder.query.planner.figures import figures
from tedder.query.planner.frame import Draft, Frame, Pick
from tedder.query.planner.link import LESS_LIKELY, SECOND_BEST, SLIGHT, UNLIKELY, Link
from tedder.query.planner.measures import measures
from tedder.query.planner.profile import is_called, is_computed
from tedder.query.planner.sketch import Sketch, Summary
from tedder.query.planner.targets import targets
from tedder.query.planner.vocabulary import ADDED_UP
from tedder.query.tree import Comparison


def per_group(frame: Frame) -> Iterator[Draft]:
    for link in frame.of("per"):
        group = frame.beside(link, 1, "field", "rows")
        while group and (later := frame.beside(group, 1, "field")) and later.start == group.end:
            if (
                not (group.is_entity or group.role == "rows")
                or frame.is_plural(group)
                or "," in frame.tokens.gap(later.start)
            ):
                break
            group = later  # "Per customer country" is per country.
        if kinds := frame.beside(link, 1, "distinct"):
            group = frame.beside(kinds, 1, "field")
        if group and group.role == "field":
            for draft in _for_each(frame, link, group):
                yield draft.on(Pick(used=[link, group]), group=group.column)
        elif not group and frame.choices() and frame.tokens.of(link).lower() == "each":
            yield from (each.on(Pick(used=[link]), group=frame.choices()[0].column) for each in figures(frame))
        elif group:
            # A mean per row is a plain mean.
            means = (each for each in figures(frame) if each.sketch.aggregate in ("mean", "median"))
            yield from (each.on(Pick(used=[link, group], cost=LESS_LIKELY + SLIGHT)) for each in means)


def means_of_sums(frame: Frame) -> Iterator[Draft]:
    """In "the average order value", each order's lines are added up first."""
    for mean in frame.of("mean"):
        things = [each for each in frame.of("field") if each.is_entity and each.column and each.start > mean.start]
        for thing in (each for each in things if frame.tokens.before(each.start) in ("average", "mean", "avg", "of")):
            for measure in measures(frame, mean):
                own = frame.profile.field(measure.column)
                if not own.path and (is_computed(own) or is_called(own, ADDED_UP)) and not frame.is_plural(thing):
                    sketch = Sketch("sum", measure.column, frame.where(), group=thing.column, shown="mean")
                    yield Draft(sketch, [mean, thing], -SLIGHT).on(measure)


def _for_each(frame: Frame, link: Link, group: Link) -> Iterator[Draft]:
    stated = list(figures(frame, group))
    yield from stated
    is_by = frame.tokens.of(link).lower() not in ("each", "every") or (not frame.head and frame.links[0].role == "rows")
    if not stated and (is_by or not frame.of("list")):
        # "List every colour" asks for no figures, and "visits per doctor" does.
        things = [each for each in frame.of("field")[:1] if each.is_entity and each.start < link.start]
        count = Sketch("distinct" if things else "count", things[0].column if things else None, frame.where())
        yield Draft(count, things, (SECOND_BEST if things else 0.3) if is_by else 1.0)
        yield from (Draft(Sketch("sum", m.column, frame.where())).on(m) for m in measures(frame, None, group) if m.used)
    for extreme in frame.of("most"):
        draft = Draft(Sketch("max" if extreme.rises else "min", None, frame.where()), [extreme])
        yield from (draft.on(measure, column=measure.column) for measure in measures(frame, extreme, group))
    for mean in frame.of("mean"):
        # "The average sales per day" adds up each day first.
        for total in [*counted(frame, mean, group), *(each for each in stated if each.sketch.aggregate == "count")]:
            is_added = bool(total.sketch.column and is_computed(frame.profile.field(total.sketch.column)))
            is_odd = total.sketch.aggregate == "sum" and group.sense != "part" and not (is_added and group.is_entity)
            cost = UNLIKELY if is_odd else -SLIGHT if is_added and link.sense != "by" and is_by else 0.0
            yield total.on(Pick(used=[mean], cost=cost), shown="mean")


def groups_having(frame: Frame) -> Iterator[Draft]:
    """As in "which doctors saw more than 600 animals"."""
    count = next(iter(frame.of("count")), None)
    named = [link for link in (frame.noun_phrase(count) if count else []) if link.role == "field"][-1:]
    groups = [Pick(link.column, [count, link, *frame.of("distinct")]) for link in named] or list(targets(frame))
    for group in (
        each
        for each in groups
        if each.column and (each.column.path or not frame.profile.is_amount(frame.profile.field(each.column)))
    ):
        for draft in _tested(frame, group):
            if draft.sketch.column != group.column:
                yield draft.on(group, group=group.column, shown="count" if named else "names")


def _adds_up(frame: Frame, link: Link) -> bool:
    """Customers who "spent over 500" did so in all."""
    own = frame.field_of(link)
    return (
        not own.path
        and (is_computed(own) or is_called(own, ADDED_UP))
        and not frame.of("sum", "mean", "median", "rows")
    )


def _tested(frame: Frame, group: Pick) -> Iterator[Draft]:
    for link in frame.of("having"):
        yield from (each.on(having=(link.sense, link.number)) for each in counted(frame, link, *group.used))
    for link in frame.conditions:
        test = link.condition
        if link.sense == "date" or not test or not test.values or test.test not in ("<", "<=", ">", ">="):
            continue
        if not frame.profile.is_amount(frame.field_of(link)):
            continue
        having = cast(Comparison, test.test), float(test.values[0])
        if group.column and group.column.path != frame.field_of(link).path and _adds_up(frame, link):
            yield Draft(Sketch("sum", link.column, frame.where(link), having=having), cost=-SLIGHT)
        for operator in frame.of("sum", "mean", "median"):
            yield Draft(Sketch(cast(Summary, operator.role), link.column, frame.where(link), having=having), [operator])
