"""Every reading of a question on one table, each charged for the words that it leaves out."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from tedder.message.tokens import Tokens
from tedder.message.word_classes import AUXILIARIES
from tedder.query.planner.completion import completed
from tedder.query.planner.conditions import with_conditions
from tedder.query.planner.entities import with_entities
from tedder.query.planner.forms import FORMS
from tedder.query.planner.frame import Draft, Frame
from tedder.query.planner.link import RIVAL, SECOND_BEST, SLIGHT, UNLIKELY, UNPLACED, Link, Reading, cost_of
from tedder.query.planner.pitfalls import pitfalls
from tedder.query.planner.profile import Profile
from tedder.query.planner.requests import requests
from tedder.query.planner.sketch import Output, Sketch
from tedder.query.planner.unplaced import part_played
from tedder.query.planner.vocabulary import THINGS
from tedder.query.tree import Column
from tedder.tables.items import lists_items
from tedder.tables.labels import stem_words
from tedder.tables.schema import routes_of
from tedder.text.word_forms import singular

LEFT_OUT_OPERATOR = 2.0
LOOSE = 2.0
MOST_DRAFTS = 150
MOST_EFFORT = 1500
NEEDLESS_TABLE = 1.05
TOO_MANY_WAYS = "the question can be read in too many ways"
WORTH_READING = 1.25
"""A path that alone costs this much more than the best reading so far cannot give a rival."""


def readings(tokens: Tokens, profile: Profile, paths: list[list[Link]], best: float = math.inf) -> Iterator[Reading]:
    """The cheapest first, and each sketch once. ``best`` is the cost to beat. The work is bounded."""
    found: dict[Sketch, tuple[float, Draft, Frame, list[Link]]] = {}
    effort, is_settled = 0, True
    for path in paths:
        if cost_of(path) > best + WORTH_READING or effort > MOST_EFFORT:
            is_settled = cost_of(path) > best + RIVAL / 2
            break
        idle = [link for link in path if link.role in ("filler", "unknown")]
        for frame in _frames(path, idle, tokens, profile, best + WORTH_READING):
            least, effort = cost_of([*frame.links, *frame.request.links, *idle]), effort + 5
            for draft in (it for it in islice(_drafts(frame), MOST_DRAFTS) if least + it.cost <= best + WORTH_READING):
                cost, effort = least + _charges(draft, frame)[0], effort + 1
                sketch = _simplified(draft.sketch, profile)
                if sketch not in found or cost < found[sketch][0]:
                    found[sketch], best = (cost, draft, frame, idle), min(best, cost)
    for sketch, (cost, draft, frame, idle) in sorted(found.items(), key=lambda pair: pair[1][0]):
        reading = _reading(sketch, cost, draft, frame, idle)
        yield reading if is_settled else replace(reading, doubts=(*reading.doubts, TOO_MANY_WAYS))


def _frames(path: list[Link], idle: list[Link], tokens: Tokens, profile: Profile, most: float) -> Iterator[Frame]:
    unknown = [link for link in idle if link.role == "unknown"]
    for way in with_conditions([link for link in path if link not in idle], tokens, profile):
        if cost_of(way + idle) + _stray(way) <= most:
            yield from (Frame(rest, unknown, tokens, profile, it) for rest, it in requests(way, tokens, profile))


def _drafts(frame: Frame) -> Iterator[Draft]:
    for draft in (each for form in FORMS for each in form(frame)):
        yield from (each for variant in with_entities(draft, frame) for each in completed(variant, frame))


def _stray(links: list[Link]) -> float:
    """No form has a use for a date or a comparison that is in no condition."""
    return LEFT_OUT_OPERATOR * sum(link.role in ("date", "clock", "compare", "bound", "missing") for link in links)


def _charges(draft: Draft, frame: Frame) -> tuple[float, list[Link], list[str]]:
    """What a draft costs beyond its links, the links that it has no place for, and what is odd about it."""
    sketch, cost, unplaced = draft.sketch, draft.cost, list(frame.unknown)
    read = {replace(column, part=None) if column.part else column for column in sketch.columns()}
    for link in frame.links:
        if link.role != "condition" and link not in draft.used:
            charge, is_harmless = _left_over(link, sketch, read, frame)
            cost += charge
            unplaced += [] if is_harmless else [link]
    odd = list(_clashes(sketch, frame))
    cost += UNLIKELY * len(odd) + UNPLACED * _counts_each_once(sketch, frame.profile)
    if not _needs_its_rows(frame):
        cost, odd = (
            cost + NEEDLESS_TABLE,
            [*odd, f"the question does not say that it is about {frame.profile.table.name}"],
        )
    return cost, unplaced, odd


def _reading(sketch: Sketch, cost: float, draft: Draft, frame: Frame, idle: list[Link]) -> Reading:
    _, unplaced, odd = _charges(draft, frame)
    doubts = [link.doubt for link in (*frame.links, *frame.request.links) if link not in unplaced] + [draft.doubt]
    is_loose = cost - sum(link.cost for link in idle) > LOOSE + SLIGHT * len(sketch.columns())
    if is_loose and not unplaced and not any(doubts):
        odd.append("many of its words fit the table only loosely")
    return Reading(
        sketch,
        cost,
        tuple(dict.fromkeys(filter(None, [*doubts, *odd, *pitfalls(sketch, frame)]))),
        tuple(part_played(link, frame) for link in sorted(unplaced, key=lambda link: link.start)),
        _anchors(draft.sketch, frame, unplaced),
        draft.wants_one or "only" in frame.tokens.words,
        any(link.role == "rows" and link.sense == "named" and link.cost < SECOND_BEST for link in frame.links),
        not any(link and link.role == "field" and link.column == sketch.column for link in draft.used),
    )


def _needs_its_rows(frame: Frame) -> bool:
    """A question about singers alone is not put to the table of their concerts."""
    links, routes = [*frame.links, *frame.request.links], routes_of(frame.profile.table)
    paths = {each.column.path[:1] for each in links if each.column and each.sense != "guess"}
    if not paths or () in paths or any(each.role == "rows" and each.anchors and not each.doubt for each in links):
        return True
    by_role = {path for path in paths if not set(routes[path].link.role).isdisjoint(map(singular, frame.tokens.words))}
    by_role = {path for path in by_role if routes[path].link.role != stem_words(routes[path].link.key)}
    by_role |= {path for path in paths if routes[path].target is routes[path].link.table}
    return len({routes[path].target for path in paths}) > 1 or bool(by_role)


def _counts_each_once(sketch: Sketch, profile: Profile) -> bool:
    """To group rows by their own names is to count each of them alone."""
    is_counted = (
        sketch.group and not sketch.group.part and sketch.aggregate == "count" and (sketch.order or sketch.having)
    )
    is_its_name = is_counted and sketch.group and profile.field(sketch.group) is profile.label
    return bool(is_its_name) and profile.size > 1 and profile.variety(profile.field(sketch.group)) == 1


def _anchors(sketch: Sketch, frame: Frame, unplaced: list[Link]) -> int:
    placed = [link for link in (*frame.links, *frame.request.links) if link.anchors and link not in unplaced]
    strange = [*frame.unknown, *(link for link in frame.links if link.sense == "guess")]
    return sum(not (strange and _only_owns(link, sketch, frame, strange)) for link in placed)


def _only_owns(link: Link, sketch: Sketch, frame: Frame, strange: list[Link]) -> bool:
    """In "the club's mascot", a word of the table's title says whose the thing is, and not that the table has it."""
    tokens = frame.tokens
    if link.role != "rows" or link.sense != "named" or tokens.is_counted(link.start):
        return False
    if tokens.is_possessive(link.start):
        return True
    if sketch.conditions() or sketch.order or sketch.group:
        return False
    owns_next = any(each.start == link.end for each in strange) and not tokens.at(link.end).endswith("ed")
    return owns_next or not frame.is_plural(link)


def _simplified(sketch: Sketch, profile: Profile) -> Sketch:
    """To count a field that every row has, or the values of one that no two rows share, is to count rows."""
    versus = sketch.versus and _simplified(sketch.versus, profile)
    own = profile.field(sketch.column) if sketch.column and sketch.aggregate in ("count", "distinct") else None
    is_whole = sketch.column and (
        sketch.column.part is None or (sketch.column.part == "date" and own and own.precision == "day")
    )
    listing = sketch.group or (sketch.column if sketch.aggregate in ("count", "distinct", "values") else None)
    if listing and not listing.part and not sketch.step and lists_items(profile.table, profile.field(listing)):
        return replace(sketch, by_item=True, versus=versus)
    if (
        own
        and is_whole
        and not sketch.lack
        and profile.is_full(own)
        and (sketch.aggregate == "count" or profile.variety(own) == 1)
    ):
        sketch = replace(sketch, aggregate="count", column=None)
    return replace(sketch, versus=versus)


def _left_over(link: Link, sketch: Sketch, read: set[Column], frame: Frame) -> tuple[float, bool]:
    """The cost of a link that the query does not use, and whether the answer can be exact without it."""
    if link.role == "field":
        return _left_over_field(link, read, frame)
    if link.role == "which":
        is_lost = link is frame.head and frame.asks_which() and frame.tokens.at(link.end) not in AUXILIARIES
        return UNPLACED * is_lost, not is_lost
    if link.role == "and":
        later = [each.role for each in frame.links if each.start >= link.end and each.role != "which"]
        is_in_a_list = later[:1] in (["field"], ["rows"], ["count"], ["mean"], ["sum"]) and "condition" not in later[:2]
        is_in_a_list &= not sketch.versus and not any(each.formula for each in read)
        return (0.5 if is_in_a_list else 0.0), not is_in_a_list
    if link.role in ("rows", "list"):
        return 0.0, True
    if link.role == "mention":
        reads_text = any(each.sense == "text" for each in frame.conditions)
        return 0.45 * (not reads_text and not link.sense), link.end < len(frame.tokens) or not link.sense
    if link.role == "sum" and frame.tokens.of(link).lower() in ("overall", "altogether", "in all", "all together"):
        return 0.2, True
    if link.role == "count" and link.start and sketch.group and Output("count", None) in sketch.also:
        return 0.0, True
    if link.role == "distinct" and (sketch.aggregate == "values" or sketch.group):
        return 0.1, True
    if link.role == sketch.aggregate == "share":
        return 0.0, True
    if link.role == "other" and any(each.negated for each in sketch.conditions()):
        return 0.0, True
    return LEFT_OUT_OPERATOR, False


def _left_over_field(link: Link, read: set[Column], frame: Frame) -> tuple[float, bool]:
    own, profile = frame.field_of(link), frame.profile
    if link.is_entity and link.column:
        path = link.column.path
        is_passed = link.column in read or (bool(path) and any(each.path[: len(path)] == path for each in read))
        return (0.0, True) if is_passed else (0.45, profile.is_full(own))
    if link.sense == "part":
        is_plain = (link.column and replace(link.column, part=None) in read) or (
            link.column and link.column.part == "date" and profile.variety(own) == 1
        )
        return (0.15, True) if is_plain and frame.tokens.ends_phrase(link.end - 1) else (1.0, False)
    if link.column and replace(link.column, part=None) in read:
        return 0.0, True
    if link.sense == "verb":
        has_all = profile.is_full(own) and own.kind == "number" and not np.isnan(own.numbers).any()
        is_order = has_all and profile.is_identifier(own) and bool(frame.of("side", "end", "condition"))
        return (0.3, True) if is_order else (UNPLACED - link.cost, False)
    # Every row has one, so naming it picks none out.
    if profile.is_full(own) and not profile.is_flag(own) and link.cost < UNLIKELY:
        is_verb = link.sense == "cue" or frame.tokens.at(link.end - 1).endswith(("ed", "ing"))
        if (
            own is profile.label
            or singular(frame.tokens.at(link.end - 1)) in THINGS
            or (own.kind != "number" and is_verb)
            or own in profile.free_texts
        ):
            return 0.45, True
    return (0.7 if own.kind == "text" else 1.0), False


def _clashes(sketch: Sketch, frame: Frame) -> Iterator[str]:
    """A sign that the words were put together wrongly."""
    fixed = [each.column for each in sketch.where if each.test in ("is", "=") and each.values and not each.negated]
    for column in {each for each in fixed if each and fixed.count(each) > 1}:
        own = frame.profile.field(column)
        if own.kind != "date" and not frame.profile.holds_lists(own):
            yield f"the question gives two values for {column.field}"
