"""Decide whether the evidence is enough to answer. Each function gives the reason if it is not.

The reranker's relevance and the reader's margin are log-odds, so they add up. How much of the question
the passage's words cover is a third witness, counted from one half.
"""

from collections.abc import Sequence

from tedder.assistant.finding import Finding
from tedder.assistant.reading import echoes
from tedder.assistant.wording import fits_type
from tedder.core.language import ENGLISH
from tedder.models.reader import Reader
from tedder.search.hit import Hit
from tedder.search.searcher import Search

COVERAGE_WORTH = 10.0
MARGIN_RANGE = 8.0
"""Below minus this the reader's "no" is final; above it, its "yes" counts no more."""
LEAST_SUPPORT = -2.0
LEAST_SUPPORT_MULTILINGUAL = -5.5
EXPLAINS = 1.5
"""The relevance at which a whole sentence may answer a "why" or "how" that the reader could not."""


def doubt_span(search: Search, reader: Reader, finding: Finding) -> str | None:
    if finding.margin is None:
        return None
    if echoes(search, finding):
        return "it only repeats the question"
    if not fits_type(search.wording, finding.value):
        return "it is not the kind of answer asked for"
    if finding.margin < -MARGIN_RANGE:
        return "the reader finds no answer in the passage"
    support = _support(search, finding.steps)
    if support + min(finding.margin, MARGIN_RANGE) < LEAST_SUPPORT:
        return "the reranker and the reader are not sure enough"
    return "the passage is not about the question" if support < LEAST_SUPPORT and not reader.abstains else None


def doubt_passage(search: Search, hit: Hit) -> str | None:
    """For a whole sentence as the answer, where no reader vouches for it."""
    least = LEAST_SUPPORT if search.language_for(hit) == ENGLISH else LEAST_SUPPORT_MULTILINGUAL
    if "rerank" not in hit.scores:
        least = -1.0
    return "the passage is not about the question" if _support(search, [hit]) < least else None


def _support(search: Search, hits: Sequence[Hit]) -> float:
    relevance = max((hit.scores["rerank"] for hit in hits if "rerank" in hit.scores), default=0)
    coverage = search.question.coverage(set().union(*(hit.all_terms for hit in hits)))
    return relevance + COVERAGE_WORTH * (coverage - 0.5)
