"""Read conditions as being about a thing with many rows, and not about each row.

A customer "with no returns" has none among all their orders. It is not enough that one order is no return.
"""

from collections.abc import Iterator
from dataclasses import replace

from tedder.query.evaluator import field_of, meeting
from tedder.query.planner.compiler import lies_under
from tedder.query.planner.frame import Draft, Frame, Pick
from tedder.query.planner.link import SECOND_BEST, UNLIKELY, Link
from tedder.query.planner.sketch import Lack
from tedder.query.tree import ROW, Column, Condition, all_of

_NONE_AT_ALL = frozenset(["no", "never", "without", "neither"])


def with_entities(draft: Draft, frame: Frame) -> Iterator[Draft]:
    """The draft, and before it the same question asked of whole groups of rows, where that could differ."""
    sketch = draft.sketch
    if lacking := list(_lacking(draft, frame)):
        yield from (*lacking, draft.dearer(UNLIKELY))
        return
    is_plain = sketch.aggregate in ("values", "distinct") and not (sketch.order or sketch.step or sketch.versus)
    thing = sketch.column if is_plain else None
    if not thing or not (_has_many_rows(frame, thing) or _cannot_both_hold(frame.conditions, frame)):
        yield draft
        return
    others = [link for link in frame.conditions if link.condition in sketch.where and link.column != thing]
    if thing.path and any(link.is_entity and link.column and link.column.path == thing.path for link in frame.links):
        thing = Column(ROW, path=thing.path)
        others = [link for link in others if not lies_under(link.condition, thing.path)]
    if denied := next((link for link in others if _opposite(link, frame)), None):
        later = [link for link in others if link.start > denied.start and not _opposite(link, frame)]
        tests = [each for link in later if (each := link.condition)]
        lacks = Condition("has", thing, negated=True, parts=(all_of(*_denied(denied, others, frame), *tests),))
        yield draft.on(where=(*frame.where(denied, *later), lacks))
        is_absolute = frame.tokens.at(denied.start) in _NONE_AT_ALL
        yield draft.dearer(UNLIKELY if is_absolute else SECOND_BEST)
    elif others and (loose := frame.of("not")):
        # In "which projects has Bo not worked on", the "not" is about all that was said.
        lacks = Condition(
            "has", thing, negated=True, parts=(all_of(*(each for link in others if (each := link.condition))),)
        )
        yield draft.on(Pick(used=loose[:1], cost=SECOND_BEST), where=(*frame.where(*others), lacks))
        yield draft
    elif both := next((link for link in others if link.sense == "and" and link in frame.choices()), None):
        assert both.condition
        each_one = (Condition("has", thing, parts=(part,)) for part in both.condition.parts)
        yield draft.on(where=(*sketch.where, *each_one)).dearer(SECOND_BEST * (not _is_said_of_them(both, frame)))
        yield draft.dearer(UNLIKELY if "both" in frame.tokens.words else SECOND_BEST / 2)
    elif _cannot_both_hold(others, frame):
        # Nothing is both before 1945 and after 1955, but a town can have people of both kinds.
        each_one = (Condition("has", thing, parts=(link.condition,)) for link in others if link.condition)
        yield draft.on(where=(*frame.where(*others), *each_one))
    else:
        yield draft


def _lacking(draft: Draft, frame: Frame) -> Iterator[Draft]:
    """Of things that have a table of their own, those that no such row points at."""
    sketch = draft.sketch
    if not sketch.column or sketch.group or sketch.step or sketch.versus or sketch.aggregate == "share":
        return
    mentioned = [link.column.path for link in frame.links if link.is_entity and link.column]
    under = [path for path in mentioned if path and lies_under(sketch.column, path)] or [sketch.column.path]
    path = min(under, key=len)
    beside = [
        sketch.order,
        frame.request.sort and frame.request.sort[0] and frame.request.sort[0].column,
        *(each.column for each in frame.request.outputs),
    ]
    if not path or not all(lies_under(each, path) for each in beside if each):
        return
    others = [link for link in frame.conditions if not lies_under(link.condition, path)]
    denied = next((link for link in others if _opposite(link, frame)), None)
    if denial := denied or next(iter(frame.of("not")), None):
        later = [link for link in others if link.start > denial.start and not _opposite(link, frame)]
        lacked = (*_denied(denial, others, frame), *(link.condition for link in later if link.condition))
        yield draft.on(Pick(used=[denial]), where=frame.where(denial, *later), lack=Lack(path, lacked))


def _cannot_both_hold(links: list[Link], frame: Frame) -> bool:
    is_pair = len(links) == 2 and links[0].column == links[1].column and bool(frame.of("and"))
    return is_pair and not meeting(frame.profile.table, frame.where()).any()


def _has_many_rows(frame: Frame, column: Column) -> bool:
    own = field_of(frame.profile.table, column)
    return bool(column.path) or (own.kind in ("text", "date") and len(own.values) < frame.profile.size * 0.8)


def _opposite(link: Link, frame: Frame) -> list[Condition]:
    """What a denying link denies. Empty for other links, and for a plain comparison such as "not over 5"."""
    condition = link.condition
    if not condition or frame.tokens.at(link.start) not in _NONE_AT_ALL | {"not", "except", "excluding", "but"}:
        return []
    if condition.test == "<=" and condition.values == (0,):
        return [replace(condition, test=">")]
    return [condition.opposite()] if condition.negated else []


def _denied(link: Link, others: list[Link], frame: Frame) -> list[Condition]:
    """In "a paid visit in 2024 but not in 2025", it is a paid visit that 2025 lacks."""
    earlier = [each for each in others if each.start < link.start and each.condition]
    is_short = frame.tokens.at(link.start) in ("but", "not") and any(each.column == link.column for each in earlier)
    carried = [each.condition for each in earlier if is_short and each.condition and each.column != link.column]
    return [*_opposite(link, frame), *carried]


def _is_said_of_them(link: Link, frame: Frame) -> bool:
    """In "who worked on X and Y" each one did both. In "which ailments did cats and dogs have" that is not meant."""
    return frame.tokens.before(link.start) not in ("did", "do", "does", "have", "has", "of", "for", "among")
