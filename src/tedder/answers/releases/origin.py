"""The release that added, fixed or removed a thing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tedder.answers.candidate import Candidate, Standing
from tedder.answers.context import Context
from tedder.answers.passages.findings import cite_heading
from tedder.answers.sections.excerpts import Excerpt, reply_of
from tedder.answers.sections.pieces import Piece, pieces_of
from tedder.answers.sections.tree import hits_at
from tedder.core.doubt import Doubt
from tedder.core.regex import regex
from tedder.message.message import Message
from tedder.search.landmarks import IN_RELEASE, release_over
from tedder.search.lexical import LexicalIndex, best_numbers
from tedder.search.question import Question, understand
from tedder.text.terms import terms
from tedder.text.versions import Release

PASSAGES = 150
LEAST_COVERAGE = 0.6
NEAR = 0.15
SURE = 0.99
_ASKING = regex(
    r"\b(?:(?:since|from|as of|in) )?(?:which|what) (?:[\w-]+ )?(?:version|release)\b|^\W*when\b"
    r"|\b(?:first|support|works?|possible|available)\b"
    r"|\b(?:add|introduc|fix|remov|dropp?|deprecat|land|arriv|appear|brought|bring|got|get|start)(?:e|ed|es|s)?\b",
    re.IGNORECASE,
)
_DEEDS = [
    (regex(asked, re.IGNORECASE), regex(done, re.IGNORECASE))
    for asked, done in (
        (r"\bfix", r"\bfix|\bbug"),
        (r"\b(?:remov|drop)", r"\b(?:remov|drop|no longer)"),
        (r"\bdeprecat", r"\bdeprecat"),
        (r"", r"\b(?:add|new|introduc|support|implement|feature|allow|can now)"),
    )
]


class _Change(NamedTuple):
    piece: Piece
    release: Release
    depth: int
    fit: float


def origin(message: Message, context: Context) -> Iterator[Candidate]:
    """Of the changes that fit about equally, the earliest: later ones only build on it."""
    index = LexicalIndex(context.snapshot)
    thing = " ".join(_ASKING.sub(" ", message.question).split())
    question = understand(thing, index, context.models.embedder())
    deed = next(done for asked, done in _DEEDS if asked.search(message.question))
    changes = list(_changes(question, deed, index))
    if not changes:
        return
    best = max(each.fit for each in changes)
    first = min((each for each in changes if each.fit >= best - NEAR), key=lambda it: (it.release.order, -it.fit))
    name = first.release.name
    excerpt = Excerpt([first.piece], 0, 1, first.piece, lead=f"In {name}:")
    answer = reply_of([excerpt], name)
    answer.citations += cite_heading(first.piece.hit, first.piece.hit.passage.headings[first.depth - 1])
    if first.fit >= SURE:
        yield Candidate("releases", answer, {}, standing=Standing.FINAL)
    else:
        yield Candidate(
            "origin", answer, {"doubts": 1}, [Doubt("guess", "this change may not be the one that you mean")]
        )


def _changes(question: Question, deed: re.Pattern[str], index: LexicalIndex) -> Iterator[_Change]:
    scores, marked = np.zeros(index.size, np.float32), index.marked(IN_RELEASE)
    scores[marked] = index.scores([word.weighted() for word in question.words], neighbours=False)[marked]
    spelt = r"\W+".join(re.escape(word.text) for word in question.words[:6])
    for hit in hits_at(index, best_numbers(scores, PASSAGES)):
        release, depth = release_over(hit.passage.headings) or (None, 0)
        for piece in pieces_of([hit]) if release else ():
            coverage = question.coverage(set(terms(piece.text, hit.source.language)))
            if release and coverage >= LEAST_COVERAGE:
                is_deed = deed.search(" ".join([*hit.titles[depth:], piece.text]))
                is_spelt = re.search(rf"\b{spelt}\b(?!-)", piece.text, re.IGNORECASE)
                yield _Change(piece, release, depth, coverage + 0.2 * bool(is_deed) + 0.3 * bool(is_spelt))
