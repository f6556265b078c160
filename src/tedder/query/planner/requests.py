"""What a question asks for besides its main figure: further outputs, and an order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

from tedder.message.tokens import Tokens
from tedder.query.columns import column_of
from tedder.query.planner.link import Link
from tedder.query.planner.profile import Profile, has_plural_name, is_called
from tedder.query.planner.sketch import Output, Summary
from tedder.query.planner.vocabulary import ADDED_UP, QUANTITIES
from tedder.query.tree import ROW, Column

_FIGURES = ("sum", "mean", "median", "most", "count")
_WITHIN_AN_ITEM = frozenset("of the their its all value values".split())
_ASKING = ("which", "list")
_BEFORE_AN_ITEM = frozenset(
    """the a an its their his her also corresponding respective is are was were me along with then please both all
    only just of that those these this i need want would like""".split()
)


@dataclass(frozen=True)
class Request:
    outputs: tuple[Output, ...] = ()
    replaces: bool = False
    """Whether a sentence of its own says what to give."""
    sort: tuple[Output | None, bool] | None = None
    """With whether it falls. Without an output, it is by the first."""
    links: tuple[Link, ...] = ()


NO_REQUEST = Request()


class _Item(NamedTuple):
    """One of a list of things that are asked for. Without an output it is a bare "average", which borrows a field."""

    links: list[Link]
    output: Output | None


def requests(links: list[Link], tokens: Tokens, profile: Profile) -> Iterator[tuple[list[Link], Request]]:
    """The links that are left for the main figure, and what the others ask for. To ask for nothing stays one way."""
    yield links, NO_REQUEST
    if sum(link.role == "end" and "time" in link.sense for link in links) > 1:
        # "The earliest and the latest year" are its lowest and its highest.
        links = [
            replace(it, role="most", sense=it.sense[0]) if it.role == "end" and it.sense[1:] else it for it in links
        ]
    rest, request = _sorting(links, tokens, profile)
    if request.sort:
        yield rest, request
    rest, whole = _further(rest, request, tokens, profile)
    if whole.outputs:
        yield rest, whole


def _sorting(links: list[Link], tokens: Tokens, profile: Profile) -> tuple[list[Link], Request]:
    said = [link for link in links if link.role == "sort"]
    ends = [link for link in links if link.role in ("most", "end") and _marks_a_direction(link, links, tokens)]
    if not (marks := sorted([*said, *ends], key=lambda link: link.start)):
        return links, NO_REQUEST
    by = [link for link in links if link.role == "per" and link.sense == "by" and link.start > marks[0].start - 5]
    by = [
        link for link in by if link.start > marks[0].start or _item(links, links.index(link) + 1, tokens, profile).links
    ][-1:]
    if not said and by and any(link.role in ("sum", "mean", "count") and link.start < by[0].start for link in links):
        # In "the total by shop, biggest first", the totals are sorted.
        return [link for link in links if link not in marks], Request(sort=(None, ends[0].rises), links=tuple(marks))
    falls = any(link.sense[:1] == "-" for link in said) if not ends else ends[0].rises
    for mark in [
        *by,
        *(each for each in reversed(marks) if not tokens.opens_sentence(each.start) or each.end > each.start + 1),
    ]:
        item = _item(links, links.index(mark) + 1, tokens, profile)
        if item.output and tokens.sentence_at(item.links[0].start) == tokens.sentence_at(mark.start):
            used = [*marks, *by, *item.links]
            return [it for it in links if it not in used], Request(sort=(item.output, falls), links=tuple(used))
    if not ends and not any(link.sense for link in said) and tokens.at(said[0].end - 1) in ("in", "by", "of"):
        return links, NO_REQUEST
    key = None
    if ends or any("time" in link.sense for link in said):
        fields = profile.measuring(ends[0].dimension) if ends else []
        is_by_date = not fields and (not ends or ends[0].dimension == "age" or ends[0].role == "end")
        fields = (profile.dates or profile.years) if is_by_date else fields
        key = Output("values", column_of(fields[0])) if fields else None
        falls = falls != bool(is_by_date and ends and ends[0].dimension == "age")
    return [link for link in links if link not in marks], Request(sort=(key, falls), links=tuple(marks))


def _marks_a_direction(link: Link, links: list[Link], tokens: Tokens) -> bool:
    """As in "from the oldest to the youngest", and "highest first"."""
    alike = [each for each in links if each.role in ("most", "end") and each is not link]
    opens = any(tokens.before(each.start) == "to" and each.start - link.end in (1, 2) for each in alike)
    closes = tokens.before(link.start) == "to" and any(link.start - each.end in (1, 2) for each in alike)
    is_first = tokens.at(link.end) == "first" and link.end + 1 == len(tokens)
    return (
        opens
        or closes
        or is_first
        or (tokens.of(link) == "first" and any(it.end == link.start == len(tokens) - 1 for it in alike))
    )


def _further(links: list[Link], request: Request, tokens: Tokens, profile: Profile) -> tuple[list[Link], Request]:
    """The items after "and" or a comma, and those of a later sentence."""
    items: list[_Item] = []
    taken: list[Link] = []
    replaces, at = False, 1
    while at < len(links):
        lead = _lead(links, at, tokens)
        item = _item(links, at + len(lead), tokens, profile) if lead is not None else _Item([], None)
        if lead is None or not item.links:
            at += 1
            continue
        opens_anew = tokens.sentence_at(item.links[0].start) > tokens.sentence_at(links[0].start)
        replaces |= opens_anew and not items and "also" not in tokens.words[links[at - 1].end :]
        items.append(item)
        taken += [*lead, *item.links]
        at += len(lead) + len(item.links)
    outputs = tuple(filter(None, (_completed(items, n, links, profile) for n in range(len(items)))))
    if len(outputs) < len(items):
        return links, request
    # "The average and highest fee" leaves the fee for the average.
    shared = _shared_field(links, links.index(items[0].links[0]), tokens, profile) if items else []
    is_bare = bool(items) and links[links.index(taken[0]) - 1].role in _FIGURES[:-1]
    taken = [each for each in taken if not (is_bare and each in shared)]
    # In "the name and age of the singers", the singers are still what the rest speaks of.
    plain = [
        each for each in items if each.output and each.output.aggregate != "count" and each.links[-1:] != each.links[:1]
    ]
    things = [each.links[-1] for each in plain if tokens.before(each.links[-1].start) in ("of", "all")]
    taken = [
        each
        for each in taken
        if each not in things or not (each.is_entity or each.role == "rows") or _is_counted(each, items)
    ]
    rest = [link for link in links if link not in taken]
    return rest, replace(request, outputs=outputs, replaces=replaces, links=(*request.links, *taken))


def _is_counted(link: Link, items: list[_Item]) -> bool:
    return any(link in each.links and each.output and each.output.column == link.column for each in items)


def _lead(links: list[Link], at: int, tokens: Tokens) -> list[Link] | None:
    """The links that open a further item at this place, or None if none opens there."""
    before, lead = links[at - 1], list[Link]()
    while at + len(lead) < len(links) - 1 and links[at + len(lead)].role in ("and", *_ASKING):
        lead.append(links[at + len(lead)])
    first = links[at + len(lead)]
    spanned = {n for each in lead for n in range(each.start, each.end)}
    between = [n for n in range(before.end, first.start) if n not in spanned]
    marks = "".join(tokens.gap(n) for n in range(before.end, first.start + 1))
    is_new = tokens.sentence_at(first.start) > tokens.sentence_at(before.start) or any(it.role == "and" for it in lead)
    is_with = [tokens.at(n) for n in between[:2]] in (["along", "with"], ["with", "their"], ["with", "its"])
    is_listed = "," in marks and (not lead or any(each.role in (*_ASKING, "who", "count") for each in links[:at]))
    is_listed &= bool(lead) or before.role in ("field", "rows", *_FIGURES)
    is_plain = all(tokens.at(n) in _BEFORE_AN_ITEM for n in between)
    return lead if (is_new or is_listed or is_with) and is_plain and re.search(r"\w", tokens.of(first)) else None


def _item(links: list[Link], at: int, tokens: Tokens, profile: Profile) -> _Item:
    """Any of "total", "number of", "different" and the like, and then a field or a thing with what describes it."""
    run: list[Link] = []
    for link in links[at:]:
        between = set(tokens.words[run[-1].end : link.start]) if run else set()
        has_noun = any(each.role in ("field", "rows") for each in run)
        if run and (re.search("[,;.?]", tokens.gap(link.start)) or not between <= _WITHIN_AN_ITEM):
            break
        is_thing = link.is_entity or link.role == "rows"
        if link.role not in (("field", "rows") if has_noun else ("field", "rows", "distinct", *_FIGURES)):
            break
        if has_noun and not is_thing and (between or not (run[-1].is_entity or run[-1].role == "rows")):
            break
        run.append(link)
    return _Item(run, _output(run, profile))


def _output(run: list[Link], profile: Profile) -> Output | None:
    figures = [link for link in run if link.role in _FIGURES]
    nouns = [link for link in run if link.role == "field" and not link.is_entity]
    nouns = nouns or [link for link in run if link.role in ("field", "rows")]
    column = nouns[0].column if nouns else None
    if not figures:
        return Output("values", column or (Column(ROW) if nouns else None)) if nouns else None
    own = profile.field(column) if column else None
    is_amount = own is not None and profile.is_amount(own)
    if (function := _function(figures[0])) != "count" and is_amount:
        return Output(function, column)
    if any(link.role == "count" for link in figures) or (function == "sum" and nouns):
        if own and is_amount and (has_plural_name(own) or is_called(own, ADDED_UP | QUANTITIES)):
            return Output("sum", column)
        return Output("distinct", column) if column else Output("count", None)
    measured = [own] if own and own.kind == "date" else profile.measuring(figures[0].dimension) if not own else []
    return (
        Output(function, column_of(measured[0]) if not own else column)
        if measured or (own and profile.is_ordered(own))
        else None
    )


def _function(link: Link) -> Summary:
    return cast(Summary, link.role) if link.role != "most" else "max" if link.rises else "min"


def _shared_field(links: list[Link], at: int, tokens: Tokens, profile: Profile) -> list[Link]:
    """The first field from a place on, with the thing that it is said of."""
    start = next((n for n in range(at, len(links)) if links[n].role == "field"), len(links))
    return _item(links, start, tokens, profile).links


def _completed(items: list[_Item], place: int, links: list[Link], profile: Profile) -> Output | None:
    """A bare "average" is of the next item's field, or else of the last one named."""
    item = items[place]
    if item.output or item.links[0].role not in _FIGURES or any(each.role == "field" for each in item.links):
        return item.output
    later = (each.output.column for each in items[place:] if each.output)
    earlier = (link.column for link in reversed(links[: links.index(item.links[0])]) if link.role == "field")
    column = next((it for it in (*later, *earlier) if it and profile.is_ordered(profile.field(it))), None)
    return Output(_function(item.links[0]), column) if column else None
