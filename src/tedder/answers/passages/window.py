"""The text that the reader is shown, and the way back from its span to the source."""

import re
from dataclasses import dataclass

from tedder.answers.passages.findings import Finding, cite, cite_heading, quote
from tedder.core.regex import regex
from tedder.models.reader import Reading
from tedder.search.hit import Hit
from tedder.search.question import Question
from tedder.store.passage import Title
from tedder.text.sentences import Span

ROWS_SHOWN = 2

_PRONOUNS = frozenset("i we you he she they it".split())
_MARKER = regex(r"^[-*+•] ")


@dataclass(frozen=True)
class _Piece:
    """A sentence, a cell or a heading, at ``start`` in the window."""

    start: int
    text: str
    hit: Hit
    origin: Span | Title


class Window:
    """Stretches of one passage, or of two that a name links, each under its headings."""

    def __init__(self, question: Question, *stretches: tuple[Hit, Span], headed: bool = True) -> None:
        self.text = ""
        self._question = question
        self._pieces: list[_Piece] = []
        self.hits = [hit for hit, _ in stretches]
        for hit, (start, end) in stretches:
            for title in hit.telling_headings if headed else ():
                self._add(title.text, hit, title, ":")
            spans = [span for span in hit.sentences if start <= span[0] and span[1] <= end]
            if hit.passage.columns:
                spans = sorted(spans, key=lambda span: -question.coverage(hit.sentences[span]))[:ROWS_SHOWN]
            for span in spans:
                self._add_sentence(hit, span)

    def finding(self, reading: Reading, score: float) -> Finding | None:
        """What the reader's span says and where it stands. None if it holds no word."""
        overlap = {
            piece: min(reading.end, piece.start + len(piece.text)) - max(reading.start, piece.start)
            for piece in self._pieces
        }
        piece = max(overlap, key=overlap.__getitem__)
        value = _tidy(piece.text, max(0, reading.start - piece.start), reading.end - piece.start)
        if overlap[piece] <= 0 or not re.search(r"\w", value):
            return None
        hit, support = piece.hit, []
        if isinstance(piece.origin, Title):
            span = self._best_sentence(hit)
            support += cite_heading(hit, piece.origin)
        else:
            span = piece.origin
            # A pronoun says nothing alone, and a cell's quotation marks are doubled in its row.
            if value.lower() in _PRONOUNS or value not in " ".join(quote(hit, span).split()):
                value = quote(hit, span)
        if hit is not self.hits[0]:
            support.append(cite(self.hits[0], self._best_sentence(self.hits[0])))
        return Finding(value, hit, span, score, reading.margin, support, self.hits)

    def _best_sentence(self, hit: Hit) -> Span:
        shown = [p.origin for p in self._pieces if p.hit is hit and not isinstance(p.origin, Title)]
        return max(shown or hit.sentences, key=lambda span: self._question.coverage(hit.sentences[span]))

    def _add_sentence(self, hit: Hit, span: Span) -> None:
        passage = hit.passage
        part = passage.part_at(span[0])
        if part.cells is None or not passage.columns:
            self._add(passage.body[span[0] : span[1]], hit, span, "" if part.wrapped else ";")
            return
        for column, cell in zip(passage.columns, part.cells, strict=False):
            if cell.strip():
                self.text += f"{column}: " if column else ""
                self._add(cell, hit, span, ",")
        self.text = self.text.removesuffix(", ") + ". "

    def _add(self, text: str, hit: Hit, origin: Span | Title, ending: str) -> None:
        text = " ".join(text.split())
        self._pieces.append(_Piece(len(self.text), text, hit, origin))
        self.text += f"{text}{ending} "


def _tidy(text: str, start: int, end: int) -> str:
    """The span in whole words and numbers, without stray punctuation."""
    for word in re.finditer(r"\d+(?:[-.,:/]\d+)+|\w+", text):
        if word.start() < start < word.end():
            start = word.start()
        if word.start() < end < word.end():
            end = word.end()
    value = _MARKER.sub("", text[start:end]).strip(" ,;:*_`|—–")
    value = re.sub(r"^(?:the|an?) [*_`]+(?=[^*_`]+$)", "", value, flags=re.IGNORECASE)  # Half of a pair of marks.
    for opening, closing in ("()", "[]", "“”", '""'):
        if value.count(opening) != value.count(closing) or (opening == closing and value.count(opening) % 2):
            closes = text[end : end + 1] == closing and not value.startswith(opening)
            value = value + closing if closes else value.strip(opening + closing)
    return value if re.search(r"\.\w\.$", value) else value.rstrip(".").strip(" ,;:*_`")
