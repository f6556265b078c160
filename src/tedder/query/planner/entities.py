"""Read conditions as being about a thing with many rows, and not about each row.

A customer "with no returns" has none among all their orders. It is not enough that one order is no return.
"""

from collections.abc import Iterator
from dataclasses import replace

from tedder.query.columns import field_of
from tedder.query.planner.frame import Draft, Frame, Pick
from tedder.query.planner.link import SECOND_BEST, UNLIKELY, Link
from tedder.query.tree import Column, Condition, all_of

_NONE_AT_ALL = frozenset(["no", "never", "without", "neither"])


def with_entities(draft: Draft, frame: Frame) -> Iterator[Draft]:
    """The draft, and before it the same question asked of whole groups of rows, where that could differ."""
    query = draft.query
    is_plain = query.aggregate in ("values", "distinct") and not (query.order or query.step or query.versus)
    thing = query.column if is_plain else None
    if not thing or not _has_many_rows(frame, thing):
        yield draft
        return
    others = [link for link in frame.conditions if link.condition in query.where and link.column != thing]
    if denied := next((link for link in others if _opposite(link, frame)), None):
        later = [link for link in others if link.start > denied.start and not _opposite(link, frame)]
        tests = [each for link in later if (each := link.condition)]
        lacks = Condition("has", thing, negated=True, parts=(all_of(*_opposite(denied, frame), *tests),))
        yield draft.on(where=(*frame.where(denied, *later), lacks))
        is_absolute = frame.wording.at(denied.start) in _NONE_AT_ALL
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
        yield draft.on(where=(*query.where, *each_one)).dearer(SECOND_BEST * (not _is_said_of_them(both, frame)))
        yield draft.dearer(UNLIKELY if "both" in frame.wording.words else SECOND_BEST / 2)
    else:
        yield draft


def _has_many_rows(frame: Frame, column: Column) -> bool:
    own = field_of(frame.profile.table, column)
    return own.kind in ("text", "date") and len(own.values) < frame.profile.size * 0.8


def _opposite(link: Link, frame: Frame) -> list[Condition]:
    """What a denying link denies. Empty for other links, and for a plain comparison such as "not over 5"."""
    condition = link.condition
    if not condition or frame.wording.at(link.start) not in _NONE_AT_ALL | {"not"}:
        return []
    if condition.test == "<=" and condition.values == (0,):
        return [replace(condition, test=">")]
    return [condition.opposite()] if condition.negated else []


def _is_said_of_them(link: Link, frame: Frame) -> bool:
    """In "who worked on X and Y" each one did both. In "which ailments did cats and dogs have" that is not meant."""
    return frame.wording.before(link.start) not in ("did", "do", "does", "have", "has", "of", "for", "among")
