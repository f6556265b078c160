"""The paragraphs and tables of a word processor as blocks, whichever format they were saved in."""

import re
from collections.abc import Iterable, Iterator

from tedder.core.regex import regex
from tedder.documents.document import Block, Heading, Lines, Paragraph
from tedder.documents.headings import MAX_HEADING_LENGTH, MAX_TITLE_LENGTH, UNPLACED, date_title, place_headings
from tedder.documents.lines import line_ends_matter
from tedder.documents.merged_cells import Cell, spread
from tedder.documents.nested import placed_parts
from tedder.documents.package import clean
from tedder.documents.raw import Allowance
from tedder.documents.runs import STRUCK_OUT, Run, current_text, drawn_table

BULLET = "-"
_PAGE_NUMBER = regex(r"\W*(?:page|seite)?[\W\d]*(?:(?:of|von)[\W\d]*)?", re.IGNORECASE)


class Note(Paragraph):
    """A footnote or comment, until the document is finished. It is no part of the value of a cell that it is on."""

    __slots__ = ()


class Flow:
    def __init__(self, allowance: Allowance, warnings: list[str]) -> None:
        self.allowance, self.warnings = allowance, warnings
        self._bold_lines: list[Paragraph] = []

    def paragraph(self, runs: Iterable[Run], label: str = "", level: int | None = None) -> list[Block]:
        """``label`` is its number or bullet, and ``level`` its depth if it has a heading's style."""
        written = list(runs)
        if any(run.is_struck and run.text.strip() for run in written) and STRUCK_OUT not in self.warnings:
            self.warnings.append(STRUCK_OUT)
        if not (lines := [line for line in map(clean, current_text(written).split("\n")) if line]):
            return []
        lines[0] = f"{label} {lines[0]}".lstrip()
        if level and sum(map(len, lines)) <= MAX_HEADING_LENGTH:
            return [Heading(" ".join(lines), level)]
        blocks: list[Block] = []
        if not label and (date := date_title(lines[0])):
            blocks, lines = [Heading(date, UNPLACED)], lines[1:]
        if line_ends_matter(lines):
            blocks.append(Lines("\n".join(lines)))
        elif lines:
            blocks.append(block := Paragraph("\n".join(lines)))
            if label != BULLET and _is_bold_title(written, block.text):
                self._bold_lines.append(block)
        return blocks

    def table(self, grid: list[list[tuple[Cell, list[Block]]]], header_rows: int | None) -> list[Block]:
        """Each cell is its extent, and the blocks in it."""
        inside = [block for row in grid for _, blocks in row for block in blocks]
        if len(grid) == 1 or all(len(row) <= 1 for row in grid):
            # One row or one column is a frame around ordinary text.
            return inside
        for cell, blocks in (each for row in grid for each in row):
            cell.text = " ".join(texts_of(block for block in blocks if not isinstance(block, Note)))
        rows = list(spread(([cell for cell, _ in row] for row in grid), self.allowance))
        return drawn_table(rows, header_rows) + [block for block in inside if isinstance(block, Note)]

    def finished(self, body: Iterable[Block], margins: Iterable[Block] = ()) -> list[Block]:
        """Page headers and footers come first, once each. Without heading styles, short bold lines do their work."""
        blocks = _plain(body)
        if not any(isinstance(block, Heading) for block in blocks):
            headings: dict[int, Block] = {id(line): Heading(line.text, UNPLACED) for line in self._bold_lines}
            blocks = [headings.get(id(block), block) for block in blocks]
        repeated = (text for text in dict.fromkeys(texts_of(margins)) if not _PAGE_NUMBER.fullmatch(text[:40]))
        return [*map(Paragraph, repeated), *place_headings(blocks)]


def note(kind: str, author: str | None, blocks: Iterable[Block]) -> list[Note]:
    label = f"Comment by {author}" if author else kind.capitalize()
    return [Note(f"{label}: {text}")] if (text := " ".join(texts_of(blocks))) else []


def on_slide(page: int, title: str, content: list[Block], notes: list[Block]) -> list[Block]:
    """An untitled slide needs a heading too, or it would fall under the previous title."""
    blocks = _plain([Heading(title or f"Slide {page}", 1), *content, *([Heading("Notes", 2), *notes] if notes else [])])
    for part in placed_parts(blocks):
        part.page = page
    return blocks if title or len(blocks) > 1 else []


def texts_of(blocks: Iterable[Block]) -> Iterator[str]:
    return (" ".join(part.text.split()) for part in placed_parts(blocks))


def _plain(blocks: Iterable[Block]) -> list[Block]:
    return [Paragraph(block.text) if isinstance(block, Note) else block for block in blocks]


def _is_bold_title(runs: list[Run], text: str) -> bool:
    if len(text) > MAX_TITLE_LENGTH or text[-1] in ".,;!" or "\n" in text:
        return False
    return all(run.is_bold for run in runs if run.text.strip())
