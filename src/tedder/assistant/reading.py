"""Find the best answer in the best passages: a span, a cell, or failing those a sentence."""

from collections.abc import Sequence

from tedder.assistant.cells import named_cell
from tedder.assistant.excerpt import Excerpt
from tedder.assistant.finding import Finding, quote
from tedder.core.sentences import Span
from tedder.models.reader import Reader
from tedder.search.focus import best_window, in_context
from tedder.search.hit import Hit
from tedder.search.searcher import Search
from tedder.search.terms import terms

PASSAGES_READ = 3
READ_CHARACTERS = 2300
READ_WINDOW = 800
HOP_WINDOW = 330
MARGIN_WORTH = 0.7
MARGIN_CAP = 12.0
"""Past this the reader is simply sure, and the search decides."""
SENTENCES_COMPARED = 6
SENTENCE_COVERAGE_WORTH = 4.0


def read_spans(search: Search, reader: Reader) -> list[Finding]:
    """Best first. Reading stops as soon as no later passage could win."""
    question = search.question
    findings: list[Finding] = []
    characters = 0
    for hit in search.hits[:PASSAGES_READ]:
        best = max((finding.score for finding in findings), default=None)
        if best is not None and (best >= hit.score + MARGIN_WORTH * MARGIN_CAP or characters > READ_CHARACTERS):
            break
        if cell := named_cell(question, hit, best_sentence(search, hit)):
            cell.score += MARGIN_WORTH * MARGIN_CAP
            findings.append(cell)
            continue
        if hit.via:
            pair = (hit.via[0], hit)
            excerpt = Excerpt(question, *((each, best_window(question, each, HOP_WINDOW)) for each in pair))
        else:
            excerpt = Excerpt(question, (hit, best_window(question, hit, READ_WINDOW)))
        characters += len(excerpt.text) + len(search.wording)
        findings += read_excerpts(search, reader, [excerpt])
    return sorted(findings, key=lambda finding: -finding.score)


def read_excerpts(search: Search, reader: Reader, excerpts: Sequence[Excerpt]) -> list[Finding]:
    findings = []
    for excerpt, reading in zip(excerpts, reader.read(search.wording, [each.text for each in excerpts]), strict=True):
        score = max(hit.score for hit in excerpt.hits) + MARGIN_WORTH * min(reading.margin, MARGIN_CAP)
        if finding := excerpt.finding(reading, score):
            findings.append(finding)
    return findings


def best_sentence(search: Search, hit: Hit) -> Span:
    return max(hit.sentences, key=lambda span: search.question.coverage(hit.sentences[span]))


def rank_sentences(search: Search) -> list[Finding]:
    """The likeliest sentences of the best passages, best first. This needs no reader."""
    question = search.question
    findings = [
        Finding(quote(hit, span), hit, span, hit.score + SENTENCE_COVERAGE_WORTH * question.coverage(held))
        for hit in search.hits[:PASSAGES_READ]
        for span, held in hit.sentences.items()
    ]
    findings = sorted(findings, key=lambda finding: -finding.score)[:SENTENCES_COMPARED]
    texts = [(finding.hit, in_context(finding.hit, finding.span)) for finding in findings]
    for finding, relevance in zip(findings, search.relevance(texts), strict=True):
        finding.score += relevance or 0
    return sorted(findings, key=lambda finding: -finding.score)


def echoes(search: Search, finding: Finding) -> bool:
    """Whether the value only repeats words of the question."""
    asked = set(terms(search.wording, finding.hit.source.language))
    return set(terms(finding.value, finding.hit.source.language)) <= asked and " or " not in search.wording
