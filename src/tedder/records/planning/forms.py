"""The forms that a question can take. Each yields the queries that fit; none has to rule out the others."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import cast

from tedder.records.planning.figures import counted, figures
from tedder.records.planning.frame import Draft, Frame, Pick
from tedder.records.planning.link import UNLIKELY, Link
from tedder.records.planning.ordering import best_groups, best_rows, ends, neighbours
from tedder.records.planning.profile import column_of
from tedder.records.query import Comparison, Condition, Query


def look_ups(frame: Frame) -> Iterator[Draft]:
    if frame.head and frame.head.role in ("count", "much"):
        return
    for target in frame.targets():
        is_bare = not frame.conditions and bool(target.wants_one or frame.unknown or frame.of("when"))
        doubt = "the question does not say which row it is about" if is_bare else None
        draft = Draft(Query("values", target.column, frame.where()), frame.of("distinct"), UNLIKELY * is_bare, doubt)
        is_text = frame.of("how") and frame.profile.field(target.column).kind == "text"
        yield draft.on(replace(target, doubt="the field does not hold plain numbers") if is_text else target)


def per_group(frame: Frame) -> Iterator[Draft]:
    for link in frame.of("per"):
        group = frame.beside(link, 1, "field", "rows")
        if group is None:
            continue
        drafts = list(figures(frame, group))
        if group.role == "rows":
            yield from (
                each.on(Pick(used=[link, group], cost=0.45))
                for each in drafts
                if each.query.aggregate in ("mean", "median")
            )
            continue
        if not drafts:
            drafts = [
                Draft(Query("count", None, frame.where()), cost=0.3 if frame.wording.of(link) in ("by", "per") else 1.0)
            ]
            drafts += [
                Draft(Query("sum", m.column, frame.where())).on(m) for m in frame.measures(None, group) if m.used
            ]
        for extreme in frame.of("most"):
            aggregate = "max" if extreme.rises else "min"
            measures = frame.measures(extreme, group)
            drafts += [Draft(Query(aggregate, m.column, frame.where()), [extreme]).on(m) for m in measures]  # type: ignore[arg-type]
        for mean in frame.of("mean"):
            # The mean a day of what is counted or added up each day.
            totals = [*counted(frame, mean, group), *(each for each in drafts if each.query.aggregate == "count")]
            cost = 0.0 if group.sense == "part" else UNLIKELY
            drafts += [
                each.on(Pick(used=[mean], cost=cost * (each.query.aggregate == "sum")), shown="mean") for each in totals
            ]
        yield from (each.on(Pick(used=[link, group]), group=group.column) for each in drafts)


def groups_having(frame: Frame) -> Iterator[Draft]:
    """As in "which doctors saw more than 600 animals"."""
    count = frame.head if frame.head and frame.head.role == "count" else next(iter(frame.of("count")), None)
    named = [link for link in (frame.noun_phrase(count) if count else []) if link.role == "field"][-1:]
    groups = [Pick(link.column, [count, link, *frame.of("distinct")]) for link in named] or list(frame.targets())
    for group in groups:
        shown = "count" if named else "names"
        for link in frame.of("having"):
            having = (cast(Comparison, link.sense), link.number)
            for draft in counted(frame, link, *group.used):
                if group.column == draft.query.column or frame.profile.field(group.column) in frame.profile.amounts:
                    continue
                yield draft.on(group, group=group.column, having=having, shown=shown)
        for link in (each for each in frame.conditions if each.sense == "named" and each.column != group.column):
            test = link.condition
            if not test or test.test not in ("<", "<=", ">", ">=") or isinstance(test.values[0], str):
                continue
            for operator in frame.of("sum", "mean", "median"):
                query = Query(operator.role, link.column, frame.where(link), shown=shown)  # type: ignore[arg-type]
                yield Draft(query, [operator]).on(group, group=group.column, having=(test.test, test.values[0]))


def differences(frame: Frame) -> Iterator[Draft]:
    counts = frame.of("count", "much")
    asked = [(link, "difference") for link in frame.of("difference")] + [(link, "ratio") for link in frame.of("ratio")]
    for link in frame.of("more", "commonest", "same"):
        if (
            counts
            and counts[0].start < link.start
            and link.role == "more"
            and not frame.wording.at(link.end + 1).isdecimal()
        ):
            asked.append((link, "difference"))
        elif frame.of("whether") and not any(each.sense == "or" for each in frame.choices()):
            asked.append((link, "=" if link.role == "same" else ">" if link.rises else "<"))
    for link, relation in asked:
        used = Pick(used=[link, *counts, *frame.of("between", "whether", "or")])
        for left, right in _sides(frame, link):
            verdicts = _verdicts(frame)
            if frame.of("or") and left.query.column and right.column and left.query.column != right.column:
                verdicts = (left.query.column.field, right.column.field)
            yield left.on(used, versus=right, relation=relation, verdicts=verdicts)


def _sides(frame: Frame, link: Link) -> Iterator[tuple[Draft, Query]]:
    """Two figures to compare: one figure under two conditions, or two fields, or a field's two extremes."""
    for first, second, rest in _two_conditions(frame):
        for draft in _comparable(frame, link):
            yield draft.on(Pick(), where=(*rest, first)), replace(draft.query, where=(*rest, second))
    numeric = [
        each for each in frame.of("field") if each.sense != "part" and frame.profile.is_ordered(frame.field_of(each))
    ]
    means = frame.of("mean", "median")[:1]
    for one, other in combinations(numeric, 2):
        if one.column != other.column:
            aggregate = means[0].role if means else "values" if frame.field_of(one).kind == "date" else "sum"
            query = Query(aggregate, one.column, frame.where())  # type: ignore[arg-type]
            yield Draft(query, [one, other, *frame.of("mean", "median", "sum")]), replace(query, column=other.column)
    extremes = frame.of("most")
    if len(extremes) == 2 and extremes[0].rises != extremes[1].rises:
        for measure in frame.measures(extremes[1]):
            query = Query("max", measure.column, frame.where())
            yield Draft(query, extremes).on(measure), replace(query, aggregate="min")


def _two_conditions(frame: Frame) -> Iterator[tuple[Condition, Condition, tuple[Condition, ...]]]:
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
    yield from (each for each in figures(frame) if each.query.aggregate != "count" and each.used[0].role != "count")  # type: ignore[union-attr]
    for operator in frame.of("much") or [link, *frame.of("count")]:
        cost = 0.0 if operator.role != "difference" else 0.4
        yield from (replace(each, cost=each.cost + cost) for each in counted(frame, operator))
    for measure in frame.measures(link):
        yield Draft(Query("values", measure.column), cost=0.1).on(measure)
        doubt = "it is not clear whether to compare totals or averages"
        yield Draft(Query("sum", measure.column), cost=0.5, doubt=doubt).on(measure)
    for each in frame.of("field"):
        if each.sense == "part":
            yield Draft(Query("values", column_of(frame.field_of(each))), [each], 0.3)
        elif link.role == "same":
            yield Draft(Query("values", each.column), [each])


def _verdicts(frame: Frame) -> tuple[str, str]:
    """ "More or less" is answered with one of its words."""
    words = frame.wording.words
    place = next(
        (n for n in range(1, len(words) - 1) if words[n] == "or" and words[n - 1] in ("more", "higher", "greater")), 0
    )
    return (words[place - 1], words[place + 1]) if place else ("yes", "no")


def yes_or_no(frame: Frame) -> Iterator[Draft]:
    if frame.of("whether") and frame.conditions:
        is_general = not {"all", "every", "each", "only"}.isdisjoint(frame.wording.words)
        doubt = "only whether there is any such row was checked" if is_general else None
        query = Query("exists", None, frame.where(), verdicts=_verdicts(frame))
        offers = any(link.sense == "or" for link in frame.choices())
        yield Draft(query, frame.of("whether"), 0.2 + UNLIKELY * offers, doubt)
    if frame.of("whether"):
        for target in (each for each in frame.targets() if frame.choices()):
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
