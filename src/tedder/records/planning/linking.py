"""Gather every way to take each word, and choose the cheapest ways to take them all."""

from dataclasses import replace

from tedder.records.naming import Meanings
from tedder.records.planning.field_links import field_links, row_links
from tedder.records.planning.guessing import corrected, meaning_links
from tedder.records.planning.link import EACH_LINK, UNLIKELY, UNPLACED, Link
from tedder.records.planning.literals import general_links, relative_times
from tedder.records.planning.profile import Profile
from tedder.records.planning.text_links import constant_links, mention_links, message_links
from tedder.records.planning.value_links import value_links
from tedder.records.planning.wording import Wording
from tedder.records.query import Column

TYPO = 0.1
PATHS = 120
WIDTH = 2.2
"""Paths that cost this much more than the cheapest are not followed."""


def plain_links(wording: Wording, profile: Profile) -> list[Link]:
    general, fields = general_links(wording), field_links(wording, profile)
    links = [
        *general,
        *fields,
        *value_links(wording, profile, fields),
        *mention_links(wording, profile, general, fields),
    ]
    links += message_links(wording, profile)
    constants = list(constant_links(wording, profile))
    values = {
        link.start
        for link in links
        if link.sense == "whole" or (link.role == "field" and not link.sense and link.cost < 0.3)
    }
    links += [replace(link, cost=link.cost + 0.6 * (link.start in values)) for link in constants]
    phrases = [
        link for link in general if link.end > link.start + 1 and link.role in ("count", "compare", "bound", "most")
    ]
    # Where there is a field called amount, "the amount of" is no count.
    amounts = {link.start for link in fields if not link.cost and wording.at(link.start) in ("amount", "quantity")}
    links = [replace(link, cost=UNLIKELY) if link.role == "count" and link.start in amounts else link for link in links]
    links = [_outside(link, phrases) for link in [*links, *row_links(wording, profile, links)]]
    # Where "open" is a value, it is not the field called opened.
    wholes = {link.start for link in links if link.sense == "whole"}
    links = [
        replace(link, cost=link.cost + 0.5) if link.role == "field" and link.cost and link.start in wholes else link
        for link in links
    ]
    relative = relative_times(wording)
    return [link for link in links if link.sense == "whole" or relative.isdisjoint(range(link.start, link.end))]


def _outside(link: Link, phrases: list[Link]) -> Link:
    """The "least" of "at least" is no superlative, and the "number" of "number of" no field."""
    is_piece = any(
        each.start <= link.start and link.end <= each.end and each.end - each.start > link.end - link.start
        for each in phrases
    )
    is_header = link.role == "field" and not link.cost and link.column != Column("time")
    return (
        replace(link, cost=link.cost + 1.0)
        if is_piece and not is_header and link.role not in ("filler", "not")
        else link
    )


def open_words(wording: Wording, links: list[Link]) -> list[int]:
    """The words with no link, or none but a doubtful one."""
    cued = {link.start for link in links if link.sense == "cue" and wording.is_asked_for(link.start)}
    placed = {
        n
        for link in links
        if not link.doubt and link.sense not in ("thing", "cue") and not (link.role == "rows" and link.start in cued)
        for n in range(link.start, link.end)
    }
    return [position for position in range(len(wording)) if position not in placed | relative_times(wording)]


def guessed_links(
    wording: Wording, profile: Profile, links: list[Link], meanings: Meanings | None
) -> tuple[Wording, list[Link]]:
    unlinked = [n for n in range(len(wording)) if not any(link.start <= n < link.end for link in links)]
    mended, doubts = corrected(wording, profile, unlinked, meanings)
    if doubts and len(mended) == len(wording):
        relinked = [_mended(link, doubts) for link in plain_links(mended, profile)]
        if any(link.start <= n < link.end for link in relinked for n in doubts):
            wording, links = mended, relinked
    return wording, links + list(meaning_links(wording, profile, open_words(wording, links), meanings))


def _mended(link: Link, doubts: dict[int, str | None]) -> Link:
    own = [doubts[n] for n in range(link.start, link.end) if n in doubts]
    doubt = next(filter(None, own), None)
    return replace(link, cost=link.cost + TYPO + 1.0 * bool(doubt), doubt=doubt or link.doubt) if own else link


def paths(wording: Wording, links: list[Link]) -> list[list[Link]]:
    """Ways to cover the question with links, the cheapest first."""
    needless = {link.start for link in links if link.role == "filler" and link.end == link.start + 1}
    sure = {link.start for link in links if link.role in ("rows", "field") and not link.doubt} | needless
    unknown = [Link(n, n + 1, "unknown", UNPLACED) for n in range(len(wording)) if n not in sure]
    ending: list[list[tuple[float, list[Link]]]] = [[] for _ in range(len(wording) + 1)]
    ending[0].append((0.0, []))
    links = _without_repeats([*links, *unknown])
    for position in range(len(wording)):
        best = _cheapest(ending[position])
        for link in (each for each in links if each.start == position):
            ending[link.end] += [(cost + link.cost + EACH_LINK, [*path, link]) for cost, path in best]
    return [path for _, path in _cheapest(ending[-1])]


def _cheapest(paths: list[tuple[float, list[Link]]]) -> list[tuple[float, list[Link]]]:
    best = sorted(paths, key=lambda path: path[0])[:PATHS]
    return [path for path in best if path[0] <= best[0][0] + WIDTH]


def _without_repeats(links: list[Link]) -> list[Link]:
    def meaning(link: Link) -> object:
        sense = (
            "" if link.role in ("field", "rows", "condition") else (link.sense, link.dimension, link.unit, link.number)
        )
        return link.start, link.end, link.role, link.column, link.condition, sense

    return list({meaning(link): link for link in sorted(links, key=lambda link: -link.cost)}.values())
