"""Once the answer is known, give each passage of a trace one verdict."""

from collections.abc import Sequence
from typing import Any

from tedder.core.answer import Citation
from tedder.core.trace import USED, Trace
from tedder.search.hit import Hit, excerpt_of
from tedder.search.searcher import Search
from tedder.text.sentences import Span

SHORTEST_SHARED = 20
"""A shorter sentence may stand in a quote by chance."""
NOT_IN_ANSWER = "dropped: it was read, but the answer does not rest on it"


def settle(trace: Trace, searches: Sequence[Search], citations: Sequence[Citation]) -> None:
    """A passage was used if it is cited, or a language model was shown it. Several searches list it only once."""
    kept: dict[int, dict[str, Any]] = {}
    unplaced = dict.fromkeys(citations)
    for search in searches:
        for step in search.records:
            for hit, row in zip(search.hits, step["candidates"], strict=True):
                quoted = {each: spans for each in citations if (spans := _quoted(hit, each))}
                if quoted:
                    spans = [span for own in quoted.values() for span in own]
                    best = max(spans, key=lambda span: search.question.coverage(hit.sentences[span]))
                    row |= hit.describe(best, verdict=USED)
                    unplaced = {each: None for each in unplaced if each not in quoted}
                elif row["verdict"] == USED and not trace.requests:
                    row["verdict"] = NOT_IN_ANSWER
                if hit.number not in kept or (row["verdict"] == USED and kept[hit.number]["verdict"] != USED):
                    kept[hit.number] = row
    chosen = set(map(id, kept.values()))
    for step in (step for search in searches for step in search.records):
        step["candidates"] = [row for row in step["candidates"] if id(row) in chosen]
    if unplaced:
        trace.note("cited", candidates=list(map(_as_row, unplaced)))


def _quoted(hit: Hit, citation: Citation) -> list[Span]:
    """The sentences that the quote holds, or stands in."""
    if citation.source != hit.source.location or not (quote := "".join(citation.quote.split())):
        return []
    texts = {span: "".join(hit.passage.body[slice(*span)].split()) for span in hit.sentences}
    is_inside = quote in "".join(hit.passage.body.split())
    return [
        span
        for span, text in texts.items()
        if quote in text or (text in quote and (is_inside or len(text) >= SHORTEST_SHARED))
    ]


def _as_row(citation: Citation) -> dict[str, Any]:
    place = {"source": citation.source, "page": citation.page, "line": citation.line, "where": citation.where}
    return place | {"excerpt": excerpt_of(citation.quote), "scores": {}, "verdict": USED}
