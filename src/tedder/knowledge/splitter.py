"""Split a document into passages that can each be understood alone."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.documents.document import Block, Document, Heading, Lines, Paragraph, Row, Table
from tedder.documents.long_rows import Columns, LongRows
from tedder.store.passage import Part, Passage, Title
from tedder.text.date_codes import DATE
from tedder.text.sentences import Span, line_spans, sentence_spans, trim
from tedder.text.versions import is_changelog, release_titled

LONGEST = 1000
"""Characters in a passage. Only a table row may be longer, since it is never cut."""
STANDS_ALONE = 120
"""A paragraph this long is a passage of its own. Shorter ones are gathered."""
GATHERED = 600
LONGEST_HEADING = 300
_OPENS_RELEASE = regex(r"[\w=\[]|\*+ ?(?:\w+ )?(?:changes|version|release)", re.IGNORECASE)


class RowRun(NamedTuple):
    """The regular rows of a long table, and an empty passage with the headings and header that theirs have."""

    rows: Columns
    model: Passage


def split(document: Document, name: str = "") -> Iterator[Passage]:
    for part in split_with_runs(document, name):
        if isinstance(part, RowRun):
            yield from _gathered(map(part.rows.row, range(len(part.rows))), part.model)
        else:
            yield part


def split_with_runs(document: Document, name: str) -> Iterator[Passage | RowRun]:
    """A passage never crosses a heading or a page. A date that starts the file's name heads them all."""
    section = _Section()
    if day := DATE.match(name):
        yield from section.add_heading(Heading(day[0], -1))
    for block in _with_release_headings(document.blocks) if is_changelog(name) else document.blocks:
        if isinstance(block, Table):
            yield from section.add_table(block)
        elif not block.text or block.text.isspace():
            continue
        elif not isinstance(block, Heading):
            yield from section.add_text(block)
        elif len(block.text) <= LONGEST_HEADING:
            yield from section.add_heading(block)
        else:
            yield from section.add_text(Paragraph(block.text, block.page, block.line))
    yield from section.close(-1)


def _with_release_headings(blocks: list[Block]) -> Iterator[Block]:
    """In a changelog of plain text, a line that only names a version heads what follows."""
    if any(isinstance(each, Heading) and release_titled(each.text) for each in blocks):
        yield from blocks
        return
    for block in blocks:
        if isinstance(block, Paragraph | Lines):
            title, _, rest = block.text.partition("\n")
            if _OPENS_RELEASE.match(title) and release_titled(title):
                yield Heading(title.strip("*=: "), 1, block.page, block.line)
                block = replace(block, text=rest, line=block.line and block.line + 1)
        yield replace(block, level=block.level + 1) if isinstance(block, Heading) else block


class _Section:
    """The headings in force, and the passage being gathered under them."""

    def __init__(self) -> None:
        self._levels: list[int] = []
        self._titles: tuple[Title, ...] = ()
        self._has_text = True
        self._open: Passage | None = None

    def add_heading(self, heading: Heading) -> Iterator[Passage]:
        yield from self.close(heading.level)
        kept = sum(level < heading.level for level in self._levels)
        self._levels = [*self._levels[:kept], heading.level]
        self._titles = (*self._titles[:kept], Title(heading.text, heading.page, heading.line))
        self._has_text = False

    def close(self, level: int) -> Iterator[Passage]:
        """End the section. A heading with nothing beneath it becomes a passage, so that it is found."""
        yield from self._flush()
        if not self._has_text and self._levels[-1] >= level:
            last = self._titles[-1]
            yield Passage(last.text, last.page, [Part(0, last.line)], self._titles[:-1])

    def add_text(self, block: Paragraph | Lines) -> Iterator[Passage]:
        self._has_text = True
        wrapped, syntax = isinstance(block, Paragraph), block.syntax if isinstance(block, Lines) else ""
        for text, line in _pieces(block, wrapped):
            if self._open and self._open.page == block.page and _belong_together(self._open.body, text):
                _append(self._open, "\n\n", text, Part(0, line, wrapped, None, syntax))
            else:
                yield from self._flush()
                self._open = Passage(text, block.page, [Part(0, line, wrapped, None, syntax)], self._titles)

    def add_table(self, table: Table) -> Iterator[Passage | RowRun]:
        yield from self._flush()
        header_rows, rows = (table.header, table.rows) if table.rows else ([], table.header)
        header = "\n".join(row.text for row in header_rows)
        columns = _column_names([row.cells for row in header_rows])
        model = Passage("", None, [], self._titles, header, columns)
        self._has_text = self._has_text or any(row.text.strip() for row in rows)
        if isinstance(rows, LongRows):
            yield from _gathered(rows.before, model)
            yield RowRun(rows.middle, model)
            rows = rows.after
        yield from _gathered(rows, model)

    def _flush(self) -> Iterator[Passage]:
        if self._open:
            yield self._open
        self._open = None


def _gathered(rows: Iterable[Row], model: Passage) -> Iterator[Passage]:
    passage = None
    for row in (each for each in rows if each.text.strip()):
        part = Part(0, row.line, False, row.cells)
        if passage and passage.page == row.page and len(passage.body) + len(row.text) <= GATHERED:
            _append(passage, "\n", row.text, part)
            continue
        yield from filter(None, [passage])
        passage = Passage(row.text, row.page, [part], model.headings, model.header, model.columns)
    yield from filter(None, [passage])


def _append(passage: Passage, separator: str, text: str, part: Part) -> None:
    passage.parts.append(part._replace(start=len(passage.body) + len(separator)))
    passage.body += separator + text


def _belong_together(gathered: str, text: str) -> bool:
    size = len(gathered) + len(text) + 2
    if size > LONGEST or DATE.match(text.lstrip("*_[(-• ")):
        return False
    if gathered.endswith(":"):
        return True
    if len(text) >= STANDS_ALONE:
        return len(gathered) < STANDS_ALONE / 2
    return size <= GATHERED and len(gathered.rpartition("\n\n")[2]) < STANDS_ALONE


def _pieces(block: Paragraph | Lines, wrapped: bool) -> Iterator[tuple[str, int | None]]:
    """A block's text and line, in even pieces of whole sentences or lines if it is too long."""
    text, line = block.text, block.line
    limit = LONGEST if wrapped else GATHERED
    if len(text) <= limit and not text[0].isspace():
        yield text.rstrip(), line
        return
    units = [piece for span in (sentence_spans if wrapped else line_spans)(text) for piece in _cut(text, span)]
    target = len(text) / -(-len(text) // limit)
    counted = 0
    for start, end in _pack(units, target, limit):
        if not wrapped and text[(opening := text.rfind("\n", 0, start) + 1) : start].isspace():
            start = max(opening, end - LONGEST)  # Code keeps its indentation.
        line = None if line is None else line + text.count("\n", counted, start)
        counted = start
        yield text[start:end], line


def _pack(units: list[Span], target: float, limit: int) -> Iterator[Span]:
    start, end = units[0]
    for next_start, next_end in units[1:]:
        if next_end - start > limit or end - start >= target:
            yield start, end
            start = next_start
        end = next_end
    yield start, end


def _cut(text: str, span: Span) -> Iterator[Span]:
    """A sentence or line longer than a passage is cut at white space, or anywhere if it has none."""
    start, end = span
    while end - start > LONGEST:
        space = max(text.rfind(gap, start + LONGEST // 2, start + LONGEST) for gap in " \n\t")
        cut = space if space > 0 else start + LONGEST
        yield trim(text, start, cut)
        start = cut
        while text[start].isspace():
            start += 1
    yield start, end


def _column_names(header: list[list[str]]) -> tuple[str, ...]:
    width = max(map(len, header), default=0)
    stacked = ([cells[n] for cells in header if n < len(cells) and cells[n]] for n in range(width))
    return tuple(" ".join(dict.fromkeys(names)) for names in stacked)
