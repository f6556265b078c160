"""Find the best span or cell in the best passages."""

from collections.abc import Sequence

from tedder.assistant.cells import named_cell
from tedder.assistant.excerpt import Excerpt
from tedder.assistant.finding import Finding
from tedder.assistant.wording import fits_type
from tedder.core.language import ENGLISH
from tedder.core.sentences import Span
from tedder.models.reader import Reader
from tedder.search.focus import best_window
from tedder.search.hit import Hit
from tedder.search.searcher import Search
from tedder.search.terms import terms

PASSAGES_READ = 3
READ_CHARACTERS = 1500
READ_WINDOW = 1000
HOP_WINDOW = 330
MARGIN_WORTH = 0.8
MARGIN_CAP = 16.0
"""Past this the reader is simply sure, and the search decides."""


def read_spans(search: Search, reader: Reader) -> list[Finding]:
    """Best first. Reading stops as soon as no later passage could win."""
    question = search.question
    findings: list[Finding] = []
    characters = 0
    for hit in search.hits[:PASSAGES_READ]:
        best = max((finding.score for finding in findings), default=None)
        if best is not None and (best >= hit.score + MARGIN_WORTH * MARGIN_CAP or characters > READ_CHARACTERS):
            break
        if hit.source.language != ENGLISH:
            continue
        if cell := named_cell(question, hit, best_sentence(search, hit)):
            cell.score += MARGIN_WORTH * MARGIN_CAP
            findings.append(cell)
            continue
        excerpt = _excerpt(search, hit)
        characters += len(excerpt.text) + len(search.wording)
        findings += read_excerpts(search, reader, [excerpt])
    findings.sort(key=lambda finding: -finding.score)
    return [*_beyond(search, reader, findings[0]), *findings] if findings else []


def _excerpt(search: Search, hit: Hit) -> Excerpt:
    hits, size = ([hit.via[0], hit], HOP_WINDOW) if hit.via else ([hit], READ_WINDOW)
    return Excerpt(search.question, *((each, best_window(search.question, each, size)) for each in hits))


def _beyond(search: Search, reader: Reader, best: Finding) -> list[Finding]:
    """If the answer so far is the name that links two passages, the real answer may lie in the second."""
    for hit in search.hits:
        if hit.via and hit.via[0] is best.hit and best.value in hit.via[1]:
            findings = read_excerpts(search, reader, [_excerpt(search, hit)])
            return [f for f in findings if f.hit is hit and (f.margin or 0) > 0 and best.value not in f.value]
    return []


def read_again(search: Search, reader: Reader) -> list[Finding]:
    """The best sentence of the best passage alone: what stands around it can mislead the reader."""
    hit = search.hits[0]
    return read_excerpts(search, reader, [Excerpt(search.question, (hit, best_sentence(search, hit)), headed=False)])


def read_excerpts(search: Search, reader: Reader, excerpts: Sequence[Excerpt]) -> list[Finding]:
    findings = []
    for excerpt, reading in zip(excerpts, reader.read(search.wording, [each.text for each in excerpts]), strict=True):
        score = max(hit.score for hit in excerpt.hits) + MARGIN_WORTH * min(reading.margin, MARGIN_CAP)
        if finding := excerpt.finding(reading, score):
            usable = fits_type(search.wording, finding.value) and not echoes(search, finding)
            finding.score -= 0 if usable else MARGIN_WORTH * MARGIN_CAP
            findings.append(finding)
    return findings


def best_sentence(search: Search, hit: Hit) -> Span:
    return max(hit.sentences, key=lambda span: search.question.coverage(hit.sentences[span]))


def echoes(search: Search, finding: Finding) -> bool:
    """Whether the value only repeats words of the question."""
    asked = set(terms(search.wording, finding.hit.source.language))
    return set(terms(finding.value, finding.hit.source.language)) <= asked and " or " not in search.wording
