"""Every reading of a question on one table, each charged for the words that it leaves out."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from tedder.query.planner.conditions import with_conditions
from tedder.query.planner.entities import with_entities
from tedder.query.planner.forms import FORMS
from tedder.query.planner.frame import Draft, Frame
from tedder.query.planner.link import RIVAL, SECOND_BEST, UNLIKELY, UNPLACED, Link, Reading, cost_of
from tedder.query.planner.pitfalls import pitfalls
from tedder.query.planner.profile import Profile
from tedder.query.planner.tokens import Wording
from tedder.query.planner.vocabulary import AUXILIARIES, THINGS
from tedder.query.tree import Query
from tedder.tables.items import lists_items
from tedder.text.word_forms import singular

LEFT_OUT_OPERATOR = 2.0
LOOSE = 2.0
MOST_DRAFTS = 150
MOST_EFFORT = 1500
WORTH_READING = 1.25
"""A path that alone costs this much more than the best reading so far cannot give a rival."""


def readings(wording: Wording, profile: Profile, paths: list[list[Link]]) -> Iterator[Reading]:
    """The cheapest first, and each query once. The work is bounded, however many ways there are."""
    found: dict[Query, Reading] = {}
    frames: dict[Query, Frame] = {}
    best, effort = float("inf"), 0
    for path in paths:
        if cost_of(path) > best + WORTH_READING:
            break
        if effort > MOST_EFFORT:
            is_settled = cost_of(path) > best + RIVAL
            found = found if is_settled else {query: _doubted(each) for query, each in found.items()}
            break
        idle = [link for link in path if link.role in ("filler", "unknown")]
        unknown = [link for link in idle if link.role == "unknown"]
        for way in with_conditions([link for link in path if link not in idle], wording, profile):
            if cost_of(way + idle) + _stray(way) > best + WORTH_READING:
                continue
            frame, effort = Frame(way, unknown, wording, profile), effort + 5
            drafts = (each for form in FORMS for draft in form(frame) for each in with_entities(draft, frame))
            for draft in islice(drafts, MOST_DRAFTS):
                reading, effort = _charged(draft, frame, idle), effort + 1
                if reading.query not in found or reading.cost < found[reading.query].cost:
                    found[reading.query], best = reading, min(best, reading.cost)
                    frames[reading.query] = frame
    for reading in sorted(found.values(), key=lambda reading: reading.cost):
        yield replace(reading, doubts=(*reading.doubts, *pitfalls(reading.query, frames[reading.query])))


def _stray(links: list[Link]) -> float:
    """No form has a use for a date or a comparison that is in no condition."""
    return LEFT_OUT_OPERATOR * sum(link.role in ("date", "clock", "compare", "bound", "missing") for link in links)


def _doubted(reading: Reading) -> Reading:
    return replace(reading, doubts=(*reading.doubts, "the question can be read in too many ways"))


def _charged(draft: Draft, frame: Frame, idle: list[Link]) -> Reading:
    cost = draft.cost + cost_of(frame.links + idle)
    unplaced = list(frame.unknown)
    read = {column.field for column in draft.query.columns()}
    for link in frame.links:
        if link.role != "condition" and link not in draft.used:
            charge, is_harmless = _left_over(link, draft.query, read, frame)
            cost += charge
            unplaced += [] if is_harmless else [link]
    doubts = [link.doubt for link in frame.links if link not in unplaced] + [draft.doubt]
    odd = list(_clashes(draft.query, frame))
    cost += UNLIKELY * len(odd)
    if not unplaced and not any(doubts) and cost - sum(link.cost for link in idle) > LOOSE:
        odd.append("many of its words fit the table only loosely")
    return Reading(
        _simplified(draft.query, frame.profile),
        cost,
        tuple(dict.fromkeys(filter(None, doubts + odd))),
        tuple(frame.wording.of(link) for link in sorted(unplaced, key=lambda link: link.start)),
        _anchors(draft.query, frame, unplaced),
        draft.wants_one or "only" in frame.wording.words,
        any(link.role == "rows" and link.sense == "named" and link.cost < SECOND_BEST for link in frame.links),
    )


def _anchors(query: Query, frame: Frame, unplaced: list[Link]) -> int:
    placed = [link for link in frame.links if link.anchors and link not in unplaced]
    strange = [*frame.unknown, *(link for link in frame.links if link.sense == "guess")]
    return sum(not (strange and _only_owns(link, query, frame, strange)) for link in placed)


def _only_owns(link: Link, query: Query, frame: Frame, strange: list[Link]) -> bool:
    """In "the club's mascot", a word of the table's title says whose the thing is, and not that the table has it."""
    wording = frame.wording
    if link.role != "rows" or link.sense != "named" or wording.is_counted(link.start):
        return False
    if wording.is_possessive(link.start):
        return True
    if query.conditions() or query.order or query.group:
        return False
    owns_next = any(each.start == link.end for each in strange) and not wording.at(link.end).endswith("ed")
    return owns_next or not frame.is_plural(link)


def _simplified(query: Query, profile: Profile) -> Query:
    """To count a field that every row has, or the values of one that no two rows share, is to count rows."""
    versus = query.versus and _simplified(query.versus, profile)
    own = profile.field(query.column) if query.column and query.aggregate in ("count", "distinct") else None
    is_whole = query.column and (
        query.column.part is None or (query.column.part == "date" and own and own.precision == "day")
    )
    listing = query.group or (query.column if query.aggregate in ("count", "distinct", "values") else None)
    if listing and not listing.part and not query.step and lists_items(profile.table, profile.field(listing)):
        return replace(query, by_item=True, versus=versus)
    if own and is_whole and profile.is_full(own) and (query.aggregate == "count" or profile.variety(own) == 1):
        query = replace(query, aggregate="count", column=None)
    return replace(query, versus=versus)


def _left_over(link: Link, query: Query, read: set[str], frame: Frame) -> tuple[float, bool]:
    """The cost of a link that the query does not use, and whether the answer can be exact without it."""
    if link.role == "field":
        return _left_over_field(link, read, frame)
    if link.role == "which":
        is_lost = link is frame.head and frame.asks_which() and frame.wording.at(link.end) not in AUXILIARIES
        return UNPLACED * is_lost, not is_lost
    if link.role in ("rows", "list", "and"):
        return 0.0, True
    if link.role == "mention":
        reads_text = any(each.sense == "text" for each in frame.conditions)
        return 0.45 * (not reads_text and not link.sense), link.end < len(frame.wording) or not link.sense
    if link.role == "sum" and frame.wording.of(link).lower() in ("overall", "altogether", "in all", "all together"):
        return 0.2, True
    if link.role == "distinct" and (query.aggregate == "values" or query.group):
        return 0.1, True
    if link.role == query.aggregate == "share":
        return 0.0, True
    if link.role == "other" and any(each.negated for each in query.conditions()):
        return 0.0, True
    return LEFT_OUT_OPERATOR, False


def _left_over_field(link: Link, read: set[str], frame: Frame) -> tuple[float, bool]:
    own, profile = frame.field_of(link), frame.profile
    if link.sense == "part":
        is_plain = own.name in read or (link.column and link.column.part == "date" and profile.variety(own) == 1)
        return (0.15, True) if is_plain and frame.wording.ends_phrase(link.end - 1) else (1.0, False)
    if own.name in read:
        return 0.0, True
    if link.sense == "verb":
        has_all = profile.is_full(own) and own.kind == "number" and not np.isnan(own.numbers).any()
        is_order = has_all and profile.is_identifier(own) and bool(frame.of("side", "end", "condition"))
        return (0.3, True) if is_order else (UNPLACED - link.cost, False)
    # Every row has one, so naming it picks none out.
    if profile.is_full(own) and not profile.is_flag(own) and link.cost < UNLIKELY:
        is_verb = link.sense == "cue" or frame.wording.at(link.end - 1).endswith(("ed", "ing"))
        if (
            own is profile.label
            or singular(frame.wording.at(link.end - 1)) in THINGS
            or (own.kind != "number" and is_verb)
            or own in profile.free_texts
        ):
            return 0.45, True
    return (0.7 if own.kind == "text" else 1.0), False


def _clashes(query: Query, frame: Frame) -> Iterator[str]:
    """A sign that the words were put together wrongly."""
    fixed = [each.column for each in query.where if each.test in ("is", "=") and not each.negated]
    for column in {each for each in fixed if each and fixed.count(each) > 1}:
        own = frame.profile.field(column)
        if own.kind != "date" and not frame.profile.holds_lists(own):
            yield f"the question gives two values for {column.field}"
