"""The notes of one release or several, cut to what is asked and to the room of a reply."""

import re
from collections.abc import Sequence
from itertools import groupby, zip_longest

from tedder.answers.releases.changelog import Entry
from tedder.answers.sections.excerpts import LONG, Excerpt
from tedder.answers.sections.pieces import Piece, pieces_of, size
from tedder.core.regex import regex
from tedder.text.terms import stem, terms

LONGEST_LABEL = 40
_KINDS = [
    set(each.split())
    for each in (
        "bug fix bugfix",
        "break broke incompat backward compat",
        "featur add ad enhanc introduc improv",
        "remov drop",
        "deprec",
        "secur vulner cve",
    )
]
"""Stems that name one kind of change."""
_FIRST = regex(r"break|secur|incompat|highlight", re.IGNORECASE)
_LAST = regex(r"doc|internal|trivial|other|misc|chore|contribut|install|download|upgrade", re.IGNORECASE)

Item = list[Piece]


def items_of(entry: Entry) -> list[Item]:
    """Each change with the paragraphs and code that follow it."""
    items: list[Item] = []
    for _, group in groupby(pieces_of(entry.section.hits), lambda each: each.hit.passage.headings):
        pieces = list(group)
        is_listed = False
        for piece in pieces:
            if piece is pieces[0] or (piece.opens and (piece.in_list or piece.introduces or not is_listed)):
                items.append([])
            is_listed |= piece.in_list
            items[-1].append(piece)
    return items


def matching(entry: Entry, words: Sequence[str]) -> list[Item]:
    """The changes of the kind, or on the subject, that the words name."""
    language, is_sorted, found, others = entry.hit.source.language, False, list[Item](), list[Item]()
    stems = {stem(word, language) for word in words}
    kinds = set().union(*(each for each in _KINDS if each & stems))
    label: set[str] = set()
    for item in items_of(entry):
        if len(item) == 1 and item[0].introduces:  # "Fixes:" heads what follows.
            label = set(terms(item[0].text, language))
            continue
        heading = set(terms(" ".join(item[0].hit.titles[entry.depth :]), language)) | label
        held = set(terms(" ".join(each.text for each in item), language))
        is_of_kind = not kinds or bool(kinds & (heading or set(terms(item[0].text[:30], language))))
        is_sorted |= bool(heading)
        if stems - kinds <= held | heading:
            (found if is_of_kind else others).append(item)
    # Notes that do not sort their changes need not say of each what kind it is.
    return found or ([] if is_sorted else others)


def notes_of(entry: Entry, items: Sequence[Item], room: int = LONG) -> Excerpt:
    """If they do not all fit, the first sentence of the first few under each heading. The rest follow."""
    pieces = [piece for item in items for piece in item]
    if size(pieces) > room:
        groups = _groups(items)
        groups.sort(key=lambda it: (not _is_under(_FIRST, it, entry), _is_under(_LAST, it, entry)))
        rounds = zip_longest(*[each for each in groups if not _is_under(_LAST, each, entry)] or groups)
        kept: list[Piece] = []
        for item in (each for row in rounds for each in row if each):
            if not kept or size([*kept, item[0]]) + 25 * len({it.hit.passage.headings for it in kept}) <= room:
                kept.append(item[0])
        shown = [each for each in pieces if each in kept]
        rest = [piece for item in items if item[1:] or item[0] not in kept for piece in item]
        return Excerpt([*shown, *rest], 0, len(shown), shown[0], entry.depth - 1)
    return Excerpt(pieces, 0, len(pieces), pieces[0], entry.depth - 1)


def _groups(items: Sequence[Item]) -> list[list[Item]]:
    """Each starts at a heading, or at a line such as "Fixes:"."""
    groups: list[list[Item]] = []
    for item in items:
        is_label = item[0].introduces and len(item[0].text) < LONGEST_LABEL and not item[0].in_list
        if not groups or is_label or item[0].hit.passage.headings != groups[-1][0][0].hit.passage.headings:
            groups.append([])
        groups[-1].append(item)
    return groups


def _is_under(headings: re.Pattern[str], group: Sequence[Item], entry: Entry) -> bool:
    first = group[0][0]
    return bool(headings.search(" ".join([*first.hit.titles[entry.depth :], first.text if first.introduces else ""])))
