"""The unit of search: a stretch of a source with everything needed to understand and cite it."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from tedder.core.places import has_sheets, where_in
from tedder.text.sentences import Span, line_spans, sentence_spans, trim


class Title(NamedTuple):
    """A heading above a passage, with its own place."""

    text: str
    page: int | None
    line: int | None


class Part(NamedTuple):
    """A paragraph, a run of lines or a table row that starts at ``start`` in a passage's body."""

    start: int
    line: int | None
    wrapped: bool = True
    """Whether a newline in it is only a line wrap."""
    cells: list[str] | None = None
    syntax: str = ""
    """The language that a block of code says it is in."""


@dataclass(slots=True)
class Passage:
    """``body`` is the source's own text. ``header`` and ``columns`` are set for table rows."""

    body: str
    page: int | None
    parts: list[Part]
    headings: tuple[Title, ...] = ()
    header: str = ""
    columns: tuple[str, ...] = ()

    @property
    def line(self) -> int | None:
        return self.parts[0].line

    @property
    def page_title(self) -> str | None:
        """The first heading above it on its own page, which in a workbook is the sheet's name."""
        return next((title.text for title in self.headings if title.page == self.page), None)

    def where(self, format: str | None, offset: int = 0) -> str:
        return where_in(format, self.page, self.line_at(offset), self.page_title if has_sheets(format) else None)

    @property
    def text(self) -> str:
        """The body under its headings and table header."""
        if not self.headings and not self.header:
            return self.body
        return "\n".join(filter(None, [*(title.text for title in self.headings), self.header, self.body]))

    @property
    def digest(self) -> bytes:
        return hashlib.blake2b(self.text.encode(), digest_size=12).digest()

    def part_at(self, offset: int) -> Part:
        return next(part for part in reversed(self.parts) if part.start <= offset)

    def line_at(self, offset: int) -> int | None:
        part = self.part_at(offset)
        return None if part.line is None else part.line + self.body.count("\n", part.start, offset)

    def sentences(self) -> list[Span]:
        """What can be quoted on its own: each sentence, line or row of the body."""
        spans: list[Span] = []
        ends = [*(part.start for part in self.parts[1:]), len(self.body)]
        for part, end in zip(self.parts, ends, strict=True):
            if part.cells is not None:
                spans.append(trim(self.body, part.start, end))
                continue
            split = sentence_spans if part.wrapped else line_spans
            spans += [(part.start + a, part.start + b) for a, b in split(self.body[part.start : end])]
        return spans


def layout_of(passage: Passage) -> str | None:
    if not passage.headings and passage.parts == [Part(0, passage.line)]:
        return None
    parts = [each if each.syntax else each[:-1] for each in passage.parts]
    return _to_json([passage.headings, parts, passage.header, passage.columns])


_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def passage_from(row: Any) -> Passage:
    if row.layout is None:
        return Passage(row.body, row.page, [Part(0, row.line)])
    headings, parts, header, columns = json.loads(row.layout)
    titles = tuple(Title(*title) for title in headings)
    return Passage(row.body, row.page, [Part(*part) for part in parts], titles, header, tuple(columns))
