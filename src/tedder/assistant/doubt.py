"""Decide whether the evidence is enough to answer. Each function gives the reason if it is not."""

from tedder.assistant.finding import Finding
from tedder.assistant.reading import echoes
from tedder.core.language import ENGLISH
from tedder.models.reader import Reader
from tedder.search.hit import Hit
from tedder.search.searcher import Search

# Relevance and margin are log-odds, from the reranker and the reader.
LEAST_MARGIN = -4.0
LEAST_SUPPORT = -3.0
RELEVANT = 0.0
HALF_RELEVANT = -3.0
LEAST_COVERAGE = 0.5


def doubt_span(search: Search, reader: Reader, finding: Finding) -> str | None:
    if finding.margin is None:
        return None
    if echoes(search, finding):
        return "it only repeats the question"
    if finding.margin < LEAST_MARGIN:
        return "the reader finds no answer in the passage"
    scores = [hit.scores["rerank"] for hit in finding.steps if "rerank" in hit.scores]
    if not scores:
        return doubt_passage(search, finding.hit)
    relevance = max(scores)
    if relevance + finding.margin < LEAST_SUPPORT:
        return "neither the reranker nor the reader is sure enough"
    return doubt_passage(search, finding.hit) if relevance < RELEVANT and not reader.abstains else None


def doubt_passage(search: Search, hit: Hit) -> str | None:
    """For a whole sentence as the answer, where no reader vouches for it."""
    coverage = search.question.coverage(hit.all_terms)
    relevance = hit.scores.get("rerank")
    if relevance is None:
        return None if coverage >= LEAST_COVERAGE else "too few of the question's words are in the passage"
    # The multilingual reranker's scores are lower and closer together.
    relevant = RELEVANT if search.language_for(hit) == ENGLISH else RELEVANT - 1
    if relevance >= relevant or (relevance >= HALF_RELEVANT and coverage >= LEAST_COVERAGE) or coverage > 0.95:
        return None
    return "the passage is not about the question"
