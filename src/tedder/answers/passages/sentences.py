"""Answer with whole sentences, where the reader cannot read the language or no span would do."""

from tedder.answers.passages.findings import Finding, quote
from tedder.core.regex import regex
from tedder.search.focus import in_context
from tedder.search.hit import Hit
from tedder.search.searcher import Search
from tedder.text.sentences import Span

PASSAGES = 3
COMPARED = 6
COVERAGE_WORTH = 4.0
FIGURE_WORTH = 2.0
CLOSE_SCORE = 4.0
LONGEST_PAIR = 400
ALIKE = 0.6
WHOLE = 0.75

_REFERS_BACK = regex(r"(?:It|He|She|They|This|These|Er|Sie|Es|Dies\w*|Da(?:bei|zu|nach|durch|mit))\b")


def rank_sentences(search: Search) -> list[Finding]:
    """The likeliest sentences of the best passages, best first."""
    findings = [_weigh(search, hit, span) for hit in search.hits[:PASSAGES] for span in hit.sentences]
    findings = sorted(findings, key=lambda finding: -finding.score)[:COMPARED]
    texts = [(finding.hit, in_context(search.question, finding.hit, finding.span)) for finding in findings]
    for finding, relevance in zip(findings, search.relevance(texts), strict=True):
        finding.score += relevance or 0
    return sorted(findings, key=lambda finding: -finding.score)


def with_neighbour(findings: list[Finding]) -> Finding:
    """The best sentence, with the one that it refers back to, or with a neighbour nearly as likely."""
    best = findings[0]
    passage, spans = best.hit.passage, list(best.hit.sentences)
    at = spans.index(best.span)
    wanted = spans[max(0, at - 1) : at] if _REFERS_BACK.match(best.value) else []
    wanted += [
        other.span
        for other in findings[1:]
        if other.hit is best.hit and abs(spans.index(other.span) - at) == 1 and best.score - other.score < CLOSE_SCORE
    ]
    for other in wanted:
        span = min(best.span[0], other[0]), max(best.span[1], other[1])
        if span[1] - span[0] <= LONGEST_PAIR and passage.part_at(other[0]) == passage.part_at(best.span[0]):
            return Finding(quote(best.hit, span), best.hit, span, best.score)
    return best


def parallel_sentences(search: Search, best: Finding) -> list[Finding]:
    """Others that match the question as well and are worded much the same, so that they answer it too."""
    question, own = search.question, best.hit.sentences[best.span]
    found = {
        (quote(hit, span), *hit.titles[-1:]): _weigh(search, hit, span)
        for hit in search.hits
        for span, held in hit.sentences.items()
        if len(held & own) >= ALIKE * len(held | own)
        and question.coverage(held | hit.context_terms) >= question.coverage(own | best.hit.context_terms) > 0
    }
    return [finding for said, finding in found.items() if said != (best.value, *best.hit.titles[-1:])]


def matching_sentences(search: Search) -> list[Finding]:
    """Every sentence or line that has all that a request for a list names, with what its headings say."""
    question = search.question
    return [
        _weigh(search, hit, span)
        for hit in search.hits
        for span, held in hit.sentences.items()
        if question.coverage(held | hit.heading_terms) >= WHOLE and question.conditions_met(held | hit.context_terms)
    ]


def _weigh(search: Search, hit: Hit, span: Span) -> Finding:
    text = quote(hit, span)
    has_figure = search.form.quantity and any(map(str.isdigit, text))
    coverage = search.question.coverage(hit.sentences[span])
    return Finding(text, hit, span, hit.score + COVERAGE_WORTH * coverage + FIGURE_WORTH * has_figure)
