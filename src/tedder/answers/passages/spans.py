"""Have the reader find the best span in the best passages."""

from collections.abc import Sequence

from tedder.answers.passages.findings import Finding
from tedder.answers.passages.window import Window
from tedder.models.reader import Reader
from tedder.search.focus import best_window, reading_cost
from tedder.search.hit import Hit
from tedder.search.searcher import Search
from tedder.text.language import ENGLISH
from tedder.text.sentences import Span
from tedder.text.terms import terms

PASSAGES_READ = 3
READ_CHARACTERS = 1400
READ_WINDOW = 1000
HOP_WINDOW = 400
# A hop is read as two steps if the second matches less of the question than this, and the first adds this.
STANDS_ALONE = 0.55
LEAST_GAIN = 0.15
MARGIN_WORTH = 0.8
MARGIN_CAP = 16.0
"""Past this the reader is simply sure, and the search decides."""


def read_spans(search: Search, reader: Reader) -> list[Finding]:
    """Best first. Reading stops as soon as no later passage could win."""
    findings: list[Finding] = []
    characters = 0
    for hit in search.hits[:PASSAGES_READ]:
        best = max((finding.score for finding in findings), default=None)
        if best is not None and (best >= hit.score + MARGIN_WORTH * MARGIN_CAP or characters > READ_CHARACTERS):
            break
        if hit.source.language == ENGLISH:
            window = _window(search, hit)
            characters += reading_cost(window.text) + len(search.wording)
            findings += read_windows(search, reader, [window])
    findings.sort(key=lambda finding: -finding.score)
    return [*_beyond(search, reader, findings[0]), *findings] if findings else []


def read_again(search: Search, reader: Reader) -> list[Finding]:
    """The best sentence of the best passage alone: what stands around it can mislead the reader."""
    hit = search.hits[0]
    if hit.source.language != ENGLISH or _needs_first_step(search, hit):
        return []
    alone = Window(search.question, (hit, search.question.best_sentence(hit)), headed=False)
    return read_windows(search, reader, [alone])


def read_windows(search: Search, reader: Reader, windows: Sequence[Window]) -> list[Finding]:
    findings = []
    for window, reading in zip(windows, reader.read(search.wording, [each.text for each in windows]), strict=True):
        score = max(hit.score for hit in window.hits) + MARGIN_WORTH * min(reading.margin, MARGIN_CAP)
        if finding := window.finding(reading, score):
            usable = search.form.fits(finding.value) and not echoes(search, finding)
            finding.score -= 0 if usable else MARGIN_WORTH * MARGIN_CAP
            findings.append(finding)
    return findings


def echoes(search: Search, finding: Finding) -> bool:
    """Whether the value only repeats words of the question."""
    asked = set(terms(search.wording, finding.hit.source.language))
    return set(terms(finding.value, finding.hit.source.language)) <= asked and " or " not in search.wording


def _window(search: Search, hit: Hit) -> Window:
    question = search.question
    if hit.via is None or not _needs_first_step(search, hit):
        return Window(question, (hit, best_window(question, hit, READ_WINDOW)))
    about = _paragraph_about(hit, hit.via.name)
    return Window(question, (hit.via.start, hit.via.span), (hit, best_window(question, hit, HOP_WINDOW, about)))


def _needs_first_step(search: Search, hit: Hit) -> bool:
    if hit.via is None:
        return False
    start, coverage = hit.via.start, search.question.coverage
    own = coverage(hit.all_terms)
    both = coverage(hit.all_terms | start.sentences[hit.via.span] | start.context_terms)
    return own < STANDS_ALONE and both - own >= LEAST_GAIN


def _paragraph_about(hit: Hit, name: str) -> Span | None:
    """Where a passage gathers several paragraphs, the others are about someone else."""
    passage, wanted = hit.passage, set(terms(name, hit.source.language))
    holding = [span for span, held in hit.sentences.items() if wanted <= held]
    if not holding or wanted <= hit.context_terms:
        return None
    last = passage.part_at(holding[-1][0])
    end = next((part.start for part in passage.parts if part.start > last.start), len(passage.body))
    return holding[0][0], end if last.wrapped else holding[-1][1]


def _beyond(search: Search, reader: Reader, best: Finding) -> list[Finding]:
    """If the answer so far is the name that links two passages, the real answer may lie in the second."""
    for hit in search.hits:
        if hit.via and hit.via.start is best.hit and best.value in hit.via.name and _needs_first_step(search, hit):
            findings = read_windows(search, reader, [_window(search, hit)])
            return [f for f in findings if f.hit is hit and (f.margin or 0) > 0 and best.value not in f.value]
    return []
