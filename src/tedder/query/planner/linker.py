"""Gather every way to take each word, and choose the cheapest ways to take them all."""

from dataclasses import replace

from tedder.message.tokens import Tokens
from tedder.query.evaluator import meeting
from tedder.query.planner.date_links import relative_times
from tedder.query.planner.entity_links import entity_links, mentioned_paths, name_links, with_owners
from tedder.query.planner.field_links import field_links
from tedder.query.planner.formulas import formula_links
from tedder.query.planner.guesses import corrected, meaning_links
from tedder.query.planner.how_much import with_counts
from tedder.query.planner.link import EACH_LINK, LESS_LIKELY, UNLIKELY, UNPLACED, Link
from tedder.query.planner.literals import general_links
from tedder.query.planner.profile import Profile
from tedder.query.planner.row_links import row_links
from tedder.query.planner.text_links import constant_links, mention_links, message_links
from tedder.query.planner.value_links import value_links
from tedder.query.tree import Column
from tedder.store.source import file_name
from tedder.tables.field_names import Meanings
from tedder.text.word_forms import fold, is_plural

TYPO = 0.1
PATHS = 120
WIDTH = 2.2
"""Paths that cost this much more than the cheapest are not followed."""


def plain_links(tokens: Tokens, profile: Profile) -> list[Link]:
    entities = entity_links(tokens, profile)
    profile = profile.focused(mentioned_paths(entities))
    general, fields = general_links(tokens), field_links(tokens, profile) + name_links(tokens, profile)
    links = [*general, *fields, *value_links(tokens, profile, fields)]
    links += [*mention_links(tokens, profile, general, fields), *message_links(tokens, profile)]
    links += _constants(tokens, profile, links)
    links += [*row_links(tokens, profile, links), *_file_endings(tokens, profile)]
    links = with_owners([*links, *entities], tokens, profile)
    links += formula_links(tokens, profile, links)
    relative = relative_times(tokens)
    kept = [it for it in links if it.sense in ("whole", "period") or relative.isdisjoint(range(it.start, it.end))]
    kept = [_unless_apart(_among(link, kept, tokens), kept, tokens, profile) for link in kept]
    return with_counts(tokens, profile, kept)


def _file_endings(tokens: Tokens, profile: Profile) -> list[Link]:
    """The "csv" of "orders.csv" says no more than the name does."""
    names = {fold(file_name(location)) for location in profile.table.sources[:1]}
    return [
        Link(n, n + 1, "filler")
        for n in range(1, len(tokens))
        if tokens.gap(n) == "." and any(name.endswith(f"{tokens.at(n - 1)}.{tokens.at(n)}") for name in names)
    ]


def _unless_apart(link: Link, links: list[Link], tokens: Tokens, profile: Profile) -> Link:
    """In "how many parcels were shipped", lines that say "parcels" are not meant if none is of the kind "ship"."""
    if link.sense != "text" or not link.condition or not tokens.is_counted(link.end - 1):
        return link
    deeds = [
        each.condition
        for each in links
        if each.condition and each.sense == "whole" and each.start >= link.end and tokens.of(each).endswith("ed")
    ]
    if not deeds or any(meeting(profile.table, [link.condition, deed]).any() for deed in deeds):
        return link
    return replace(link, cost=link.cost + UNPLACED, doubt=f'the text may not call them "{tokens.of(link)}"')


def _constants(tokens: Tokens, profile: Profile, links: list[Link]) -> list[Link]:
    """A word of the patterns that is also a value, or names a field, more likely means that."""
    named = [link for link in links if link.role == "field" and not link.sense]
    taken = {link.start for link in named if link.cost < 0.3 or profile.field(link.column).kind == "flag"}
    taken |= {link.start for link in links if link.sense == "whole"}
    return [
        replace(link, cost=link.cost + UNLIKELY * (link.start in taken)) for link in constant_links(tokens, profile)
    ]


def _among(link: Link, links: list[Link], tokens: Tokens) -> Link:
    """The link, at a higher cost if another has a better claim to its words."""
    if link.sense == "text" and (tokens.is_glued(link.start) or (link.end < len(tokens) and tokens.is_glued(link.end))):
        return replace(link, cost=link.cost + 1.0, doubt=f'"{tokens.of(link)}" is only a part of a word')
    counts = (other for other in links if other.role == "count" and other.start == link.start and other.end < link.end)
    if link.role == "field" and link.cost and is_plural(tokens.at(link.end - 1)) and any(counts):
        return replace(link, cost=link.cost + UNLIKELY)  # "The number of ships" is no ship's number.
    values = (other for other in links if other.sense == "whole" and other.column == link.column)
    if (
        link.role == "field"
        and not link.sense
        and any(it.start == link.end + 1 and tokens.at(link.end) in ("to", "from", "by", "in") for it in values)
    ):
        return replace(link, cost=min(link.cost, 0.15))  # "Shipped to Peru" is about the field that has Peru.
    covering = [other for other in links if other.start <= link.start and link.end <= other.end and other is not link]
    is_also_a_noun = link.role == "count" and tokens.at(link.start) in ("amount", "quantity")
    if is_also_a_noun or (link.role == "distinct" and link.sense):
        # Where there is a field called amount, "the amount of" is no count.
        is_header = any(other.role == "field" and other.cost < 0.2 and other.start == link.start for other in links)
        return replace(link, cost=UNLIKELY * is_header)
    return replace(link, cost=link.cost + max((_claim(other, link) for other in covering), default=0))


def _claim(other: Link, link: Link) -> float:
    """What it costs to pass over ``other``, which covers the same words as ``link`` or more."""
    is_longer, is_header = other.end - other.start > link.end - link.start, link.role == "field" and not link.cost
    if is_longer and other.role in ("count", "compare", "bound", "most"):
        # The "least" of "at least" is no superlative, and the "number" of "number of" no field.
        is_exempt = link.role in ("filler", "not") or (is_header and link.column != Column("time"))
        return 0.0 if is_exempt else 1.0
    if link.role in ("end", "ordinal") and other.role == "field" and other.anchors and other.cost < 0.3:
        is_of_a_name = is_longer or (other.column and other.column.field.lower() not in ("first", "last", "final"))
        return 1.0 if is_of_a_name else 0.0  # The "last" of "last name" orders nothing.
    if link.role == "condition" and link.sense == "part" and other.role in ("field", "rows", "number", "ordinal"):
        is_related = other.is_entity or bool(link.column and link.column.path)
        return 1.0 if other.cost < 0.2 and (is_related or (other.role == "rows" and other.anchors)) else 0.0
    if other.sense == "whole" and other.start == link.start and link.role == "field" and not is_header:
        return 0.5  # Where "open" is a value, it is not the field called opened.
    if other.sense == "text" and other.anchors and other.condition and other.condition.column:
        # A log's own words: the "no" of "no free leases" denies nothing, and "found" is no mere verb.
        is_idle = link.role == "filler" or (link.role == "field" and link.cost >= LESS_LIKELY)
        return UNLIKELY if is_longer and link.role == "not" else LESS_LIKELY * (is_idle and not is_longer)
    return 0.0


def open_words(tokens: Tokens, links: list[Link]) -> list[int]:
    """The words with no link, or none but a doubtful or a vague one."""
    cued = {link.start for link in links if link.sense == "cue"}
    placed = relative_times(tokens)
    for link in (each for each in links if not each.doubt and each.sense not in ("thing", "cue")):
        # "How many different rooms" asks for a field, even if every entry has the word.
        wants_field = link.start in cued or tokens.before(link.start) in ("different", "distinct")
        is_vague = (link.role == "rows" and wants_field) or (link.role == "condition" and link.sense == "part")
        if not (is_vague and tokens.is_asked_for(link.start)):
            placed.update(range(link.start, link.end))
    return [position for position in range(len(tokens)) if position not in placed]


def guessed_links(
    tokens: Tokens, profile: Profile, links: list[Link], meanings: Meanings | None, by_meaning: bool
) -> tuple[Tokens, list[Link]]:
    unlinked = [n for n in range(len(tokens)) if not any(link.start <= n < link.end for link in links)]
    mended, doubts = corrected(tokens, profile, unlinked, meanings)
    if doubts and len(mended) == len(tokens):
        relinked = [_mended(link, doubts) for link in plain_links(mended, profile)]
        if any(link.start <= n < link.end for link in relinked for n in doubts):
            tokens, links = mended, relinked
    return tokens, links + list(
        meaning_links(tokens, profile, open_words(tokens, links), meanings if by_meaning else None)
    )


def _mended(link: Link, doubts: dict[int, str | None]) -> Link:
    own = [doubts[n] for n in range(link.start, link.end) if n in doubts]
    doubt = next(filter(None, own), None)
    return replace(link, cost=link.cost + TYPO + 1.0 * bool(doubt), doubt=doubt or link.doubt) if own else link


def paths(tokens: Tokens, links: list[Link]) -> list[list[Link]]:
    """Ways to cover the question with links, the cheapest first."""
    needless = {link.start for link in links if link.role == "filler" and link.end == link.start + 1}
    sure = {link.start for link in links if link.role in ("rows", "field") and not link.doubt} | needless
    unknown = [Link(n, n + 1, "unknown", UNPLACED) for n in range(len(tokens)) if n not in sure]
    ending: list[list[tuple[float, list[Link]]]] = [[] for _ in range(len(tokens) + 1)]
    ending[0].append((0.0, []))
    links = _without_repeats([*_near_the_cheapest(links), *unknown])
    for position in range(len(tokens)):
        best = _cheapest(ending[position])
        for link in (each for each in links if each.start == position):
            ending[link.end] += [(cost + link.cost + EACH_LINK, [*path, link]) for cost, path in best]
    return [path for _, path in _cheapest(ending[-1])]


def _near_the_cheapest(links: list[Link]) -> list[Link]:
    """Among many tables a word fits many fields, of which only the likelier are followed."""
    least: dict[object, float] = {}
    for link in links:
        least[link.start, link.end, link.role] = min(link.cost, least.get((link.start, link.end, link.role), link.cost))
    return [
        it for it in links if not (it.column and it.column.path) or it.cost < least[it.start, it.end, it.role] + 0.55
    ]


def _cheapest(paths: list[tuple[float, list[Link]]]) -> list[tuple[float, list[Link]]]:
    best = sorted(paths, key=lambda path: path[0])[:PATHS]
    return [path for path in best if path[0] <= best[0][0] + WIDTH]


def _without_repeats(links: list[Link]) -> list[Link]:
    def meaning(link: Link) -> object:
        sense = (
            "" if link.role in ("field", "rows", "condition") else (link.sense, link.dimension, link.unit, link.number)
        )
        return link.start, link.end, link.role, link.column, link.condition, sense, link.is_entity

    return list({meaning(link): link for link in sorted(links, key=lambda link: -link.cost)}.values())
