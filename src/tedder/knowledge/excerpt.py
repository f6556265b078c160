"""The part of a source around a citation, as headings, texts and rows, with the quote marked."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, NamedTuple

from tedder.core.places import has_sheets
from tedder.knowledge.reading import Reading
from tedder.store.passage import Passage
from tedder.text.sentences import Span

PASSAGES, PASSAGES_OF_ROWS = 30, 6
OPENINGS = (80, 24)
"""Letters. A quote may run over the end of its passage, or leave something out."""


class Quote(NamedTuple):
    text: str
    page: int | None
    line: int | None


@dataclass
class Piece:
    kind: Literal["heading", "header", "row", "text"]
    text: str
    page: int | None
    line: int | None
    position: int
    """That of its passage."""
    cells: Sequence[str] = ()
    mark: Span | None = None


@dataclass
class Excerpt:
    pieces: list[Piece]
    page: int | None
    """Where there are sheets, that of the one shown."""
    is_lost: bool
    """The quote is not in the source."""
    previous: int | None
    next: int | None
    """The starts of the excerpts beside it."""


def excerpt_of(reading: Reading, quote: Quote, page: int | None = None, start: int | None = None) -> Excerpt:
    """Around the quote, unless another page or a start is given. It keeps to one sheet."""
    cited = _position_of(reading, quote) if quote.text.strip() else None
    page = page or quote.page or min(reading.sheets, default=None)
    own = reading.on_page(page) if has_sheets(reading.source.format) else reading.positions
    centre = cited if cited is not None and page == quote.page else reading.near(page, None).start
    is_of_rows = any(each.parts[0].cells for _, each in reading.passages(range(centre, centre + 1)))
    size = PASSAGES_OF_ROWS if (is_of_rows and not page) or has_sheets(reading.source.format) else PASSAGES
    start = max(own.start, centre - 2 if start is None else start)
    shown = range(start, min(start + size, own.stop))
    pieces = list(_pieces(reading.passages(shown)))
    if cited in shown and (found := _best_match(pieces, quote)):
        for piece, span in found.marks:
            piece.mark = span
    previous = max(own.start, start - size) if start > own.start else None
    is_lost = bool(quote.text.strip()) and cited is None
    return Excerpt(pieces, page, is_lost, previous, shown.stop if shown.stop < own.stop else None)


class _Match(NamedTuple):
    distance: tuple[int, ...]
    """From the cited place. All 0 if it is just there."""
    marks: list[tuple[Piece, Span]]


def _position_of(reading: Reading, quote: Quote) -> int | None:
    found = _best_match(list(_pieces(reading.passages(reading.near(quote.page, quote.line)))), quote)
    if not found or any(found.distance):
        opening = _squeezed(quote.text)[: OPENINGS[-1]]
        holding = (it for it in reading.passages(reading.on_page(quote.page)) if opening in _squeezed(it[1].text))
        matches = filter(None, [found, _best_match(list(_pieces(holding)), quote)])
        found = min(matches, key=lambda each: each.distance, default=None)
    return found.marks[0][0].position if found else None


def _pieces(passages: Iterable[tuple[int, Passage]]) -> Iterator[Piece]:
    last = Passage("", None, [])
    for position, passage in passages:
        for title in (each for each in passage.headings if each not in last.headings):
            yield Piece("heading", title.text, title.page, title.line, position)
        if passage.header and (passage.header, passage.headings) != (last.header, last.headings):
            yield Piece("header", passage.header, passage.page, None, position, passage.columns)
        ends = [*(part.start for part in passage.parts[1:]), len(passage.body)]
        for part, end in zip(passage.parts, ends, strict=True):
            text = passage.body[part.start : end].rstrip()
            yield Piece("row" if part.cells else "text", text, passage.page, part.line, position, part.cells or ())
        last = passage


def _best_match(pieces: list[Piece], quote: Quote) -> _Match | None:
    """White space may differ. Of several matches, a whole one nearest the cited place is meant."""
    texts, wanted = [_squeezed(each.text) for each in pieces], _squeezed(quote.text)
    starts, whole = [0, *accumulate(map(len, texts))], "".join(texts)

    def match(start: int, end: int) -> _Match:
        covered = range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1))
        marks = [(pieces[n], _span(pieces[n].text, start - starts[n], end - starts[n])) for n in covered if texts[n]]
        (first, (left, _)), (last, (_, right)) = marks[0], marks[-1]
        is_cut = first.text[:left][-1:].isalnum() or (end - start == len(wanted) and last.text[right:][:1].isalnum())
        line = first.line and first.line + first.text.count("\n", 0, left)
        gap = abs(line - quote.line) if line and quote.line else 0
        return _Match((len(wanted) - (end - start), first.page != quote.page, gap, is_cut), marks)

    for opening in dict.fromkeys([wanted, *(wanted[:length] for length in OPENINGS)]):
        if found := [match(*each.span()) for each in re.finditer(re.escape(opening), whole)]:
            return min(found, key=lambda each: each.distance)
    return None


def _span(text: str, start: int, end: int) -> Span:
    """From a span of its squeezed form, which may reach beyond it."""
    kept = [index for index, letter in enumerate(text) if not letter.isspace()][max(0, start) : end]
    return kept[0], kept[-1] + 1


def _squeezed(text: str) -> str:
    return "".join(text.split())
