"""The answerer for a section that is asked for by its number or its title."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tedder.answers.candidate import Candidate, Standing, final
from tedder.answers.choices import asking_back, names_of
from tedder.answers.context import Context
from tedder.answers.passages.summary import outlined
from tedder.answers.sections.excerpts import LONG, excerpt_from, reply_of
from tedder.answers.sections.pieces import Piece, pieces_of, size
from tedder.answers.sections.tree import Section, hits_at, section_of
from tedder.core.answer import Answer, Choice
from tedder.core.regex import regex
from tedder.message.form import SUMMARY_WORDS
from tedder.message.message import Message
from tedder.search.hit import Hit
from tedder.search.landmarks import NUMBERED, numbered_lines
from tedder.search.lexical import LexicalIndex
from tedder.search.postings import IN_HEADING
from tedder.search.question import meaningful_words
from tedder.text.language import ENGLISH
from tedder.text.numbering import Label, label_in, opening_label
from tedder.text.terms import stem, words

NAME = "sections"
MOST_LOOKED_AT = 300
MOST_NAMED = 5
_ASKING = SUMMARY_WORDS | frozenset(
    "say says state states show read quote cover covers contain contains tell whats mean explain sagt steht".split()
)
_KINDS_OF_DOCUMENT = frozenset("agreement book contract guide manual policy report terms docs".split())
_TITLED = regex(
    r"""\b(?:the|in) ["“']?(?P<before>[\w&, -]{2,60}?)["”']? (?:section|chapter|clause)\b"""
    r"""|\b(?:section|chapter|clause) (?:on |about |called |titled )["“']?(?P<after>[^?"”']{2,60})""",
    re.IGNORECASE,
)


class _Place(NamedTuple):
    """A section under the first ``depth`` headings of the hit; with no depth, the paragraph at ``start``."""

    hit: Hit
    depth: int = 0
    start: int = 0
    fit: int = 0

    @property
    def name(self) -> str:
        title = self.hit.titles[self.depth - 1] if self.depth else self.hit.passage.body[self.start :][:50] + "…"
        return f"{' '.join(title.split())} ({self.hit.source.name})"


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    named, titled = label_in(message.question), _TITLED.search(message.question)
    if not context.snapshot.sources or not (named or titled):
        return
    index = LexicalIndex(context.snapshot)
    if named:
        places, rest = list(_numbered(named[0], index)), named[1]
    else:
        assert titled
        places, rest = (
            list(_titled(titled["before"] or titled["after"], index)),
            message.question.replace(titled[0], " "),
        )
    asked = set(meaningful_words(rest, ENGLISH)) - _ASKING
    if asked - _KINDS_OF_DOCUMENT - set().union(*(_names(each.hit) for each in places)):
        return  # A question about a thing in it is for the search, which favours that section.
    if not places:
        if named:
            doubt = f"the files have no {named[0].kind} {named[0].number}"
            yield Candidate(
                NAME, Answer(f"I could not find that: {doubt}.", status="not_found"), standing=Standing.COUNTED
            )
        return
    said = set(words(" ".join(turn.text for turn in message.subject)))
    ranks = [(len(asked & _names(each.hit)), each.fit, len(said & _names(each.hit))) for each in places]
    places = [each for each, rank in zip(places, ranks, strict=True) if rank == max(ranks)]
    context.trace.note(NAME, found=[each.name for each in places[:MOST_NAMED]])
    if len({each.hit.passage.body[each.start :] for each in places}) > 1:
        choices = [
            Choice(each.name, message.question, names_of([each.hit.source.location], context.snapshot))
            for each in places[:MOST_NAMED]
        ]
        yield final(NAME, asking_back("Which do you mean?", choices))
    else:
        yield Candidate(NAME, _reply(places[0], message, index), {"doubts": 0}, standing=Standing.FINAL)


def _names(hit: Hit) -> set[str]:
    return set(words(" ".join([*hit.source.location.split("/")[-2:], hit.source.title or "", *hit.titles[:1]])))


def _numbered(label: Label, index: LexicalIndex) -> Iterator[_Place]:
    """A heading of the kind asked for fits best, then one with a bare number, then a paragraph."""
    for hit in hits_at(index, index.marked(NUMBERED + label.number)[:MOST_LOOKED_AT]):
        for depth, title in enumerate(hit.titles, 1):
            own = opening_label(title, is_heading=True)
            is_its_start = own and own.number == label.number and _opens(index, hit, depth)
            if own and is_its_start and (own.kind in ("", label.kind) or "section" in (own.kind, label.kind)):
                yield _Place(hit, depth, fit=3 if own.kind == label.kind else 2 if not own.kind else 1)
        for start, number in numbered_lines(hit.passage):
            if number == label.number and label.kind not in ("chapter", "kapitel", "part", "appendix"):
                yield _Place(hit, start=start)


def _opens(index: LexicalIndex, hit: Hit, depth: int) -> bool:
    return section_of(index, hit, depth, reach=1).hits[0] is hit


def _titled(title: str, index: LexicalIndex) -> Iterator[_Place]:
    wanted = {stem(word, ENGLISH) for word in meaningful_words(title, ENGLISH)}
    numbers = index.holding({IN_HEADING + each for each in wanted}).nonzero()[0].tolist() if wanted else []
    for hit in hits_at(index, numbers[:MOST_LOOKED_AT]):
        own = {stem(word, ENGLISH) for word in meaningful_words(hit.titles[-1], ENGLISH) if not word.isdigit()}
        if len(own) <= 2 * len(wanted) + 1 and _opens(index, hit, len(hit.titles)):
            yield _Place(hit, len(hit.titles), fit=len(wanted) - len(own))


def _reply(place: _Place, message: Message, index: LexicalIndex) -> Answer:
    section = section_of(index, place.hit, place.depth or None)
    pieces = pieces_of(section.hits)
    if not place.depth:
        pieces = _clause(pieces, place)
    elif size(pieces) > 2 * LONG and not re.search(r"\b(?:say|read|quote|show)\b", message.question, re.IGNORECASE):
        return outlined([section], None)
    if message.form.summary and size(pieces) > LONG / 2:
        return outlined([section if place.depth else Section(section.titles, list({it.hit: 0 for it in pieces}))], None)
    excerpt = replace(excerpt_from(pieces, 0), depth=place.depth - 1 if place.depth else None)
    return reply_of([excerpt], page=message.page)


def _clause(pieces: list[Piece], place: _Place) -> list[Piece]:
    """From its number up to the next that is not one of its own parts."""
    first = max(n for n, it in enumerate(pieces) if (it.hit.number, it.span[0]) <= (place.hit.number, place.start))
    own = dict(numbered_lines(place.hit.passage))[place.start]
    for end, piece in enumerate(pieces[first + 1 :], first + 1):
        number = dict(numbered_lines(piece.hit.passage)).get(piece.span[0])
        if (number and not number.startswith(f"{own}.")) or piece.hit.passage.headings != place.hit.passage.headings:
            return pieces[first:end]
    return pieces[first:]
