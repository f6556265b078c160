"""Word documents, as they read with every tracked change accepted."""

import re
from collections.abc import Iterator

from tedder.documents.document import Block, Document, Heading, Lines, Paragraph
from tedder.documents.drawings import linked_drawing
from tedder.documents.equations import office_equation
from tedder.documents.headings import MAX_HEADING_LENGTH, MAX_TITLE_LENGTH, UNPLACED, date_title, place_headings
from tedder.documents.lines import line_ends_matter
from tedder.documents.merged_cells import Cell, spread
from tedder.documents.nested import placed_parts
from tedder.documents.package import Package, Xml, attribute, clean, integer, local_name, related
from tedder.documents.raw import RawFile, only_images
from tedder.documents.runs import STRUCK_OUT, TICKED, UNTICKED, Position, Run, current_text, drawn_table, in_font
from tedder.documents.word_styles import Numbering, Styles, is_on, value

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A Fallback repeats its Choice for old programs; rt is the reading aid above Japanese text.
_NOT_SHOWN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"}
_NOTE_REFERENCES = {"footnoteReference": "footnote", "endnoteReference": "endnote", "commentReference": "comment"}
_ASIDES = {"txbxContent", "chart", "relIds", *_NOTE_REFERENCES}
_POSITIONS: dict[str, Position] = {"superscript": "raised", "subscript": "lowered"}
_PAGE_NUMBER = re.compile(r"\W*(?:page|seite)?[\W\d]*(?:(?:of|von)[\W\d]*)?", re.IGNORECASE)


def read_word(raw: RawFile) -> Document:
    package = Package(raw)
    main = package.main_part("word/document.xml")
    root = package.xml(main)
    reader = _WordReader(package, main)
    body = list(reader.blocks(root))
    if not body and next(root.iter("{*}blip", "{*}imagedata"), None) is not None:
        raise only_images()
    if not any(isinstance(block, Heading) for block in body):
        body = _promote(body, reader.bold_lines)
    blocks = reader.margins() + place_headings(body)
    package.warnings += [STRUCK_OUT] if reader.has_struck else []
    return Document("docx", blocks, reader.title or package.office_title(), package.warnings)


class _WordReader:
    def __init__(self, package: Package, main: str) -> None:
        self.package = package
        self.relations = package.relations(main)
        self.styles = Styles(next(self._parts("styles"), None))
        self.numbering = Numbering(next(self._parts("numbering"), None))
        self.notes = {
            (local_name(note), attribute(note, "id")): note
            for part in self._parts("footnotes", "endnotes", "comments")
            for note in part
        }
        self.title: str | None = None
        self.bold_lines: list[Paragraph] = []
        self.has_struck = False
        self.table_notes: list[Block] | None = None
        """While a table is read, the notes on its cells, which are no part of their values."""

    def blocks(self, container: Xml) -> Iterator[Block]:
        for element in _children(container, "p", "tbl", "altChunk"):
            name = local_name(element)
            if name == "p":
                yield from self._paragraph(element)
            elif name == "tbl":
                yield from self._table(element)
            else:
                self.package.warnings.append("an imported part is not read; open the file in Word and save it")

    def margins(self) -> list[Block]:
        """Page headers and footers, once each."""
        texts = (text for part in self._parts("header", "footer") for text in _texts(self.blocks(part)))
        return [Paragraph(text) for text in dict.fromkeys(texts) if not _PAGE_NUMBER.fullmatch(text[:40])]

    def _parts(self, *kinds: str) -> Iterator[Xml]:
        for part in related(self.relations, *kinds):
            with self.package.optional(f"the part {part}"):
                yield self.package.xml(part)

    def _paragraph(self, paragraph: Xml) -> Iterator[Block]:
        asides: list[Xml] = []
        properties = paragraph.find("{*}pPr")
        style = value(properties, "pStyle")
        runs = list(self._runs(paragraph, style, {}, asides))
        self.has_struck |= any(run.is_struck and run.text.strip() for run in runs)
        # An empty or struck-out item keeps its number, and a deleted one gives it up.
        is_gone = paragraph.find("{*}pPr/{*}rPr/{*}del") is not None or self.styles.is_contents_entry(style)
        label = "" if is_gone else self.numbering.next_label(*self.styles.list_position(properties, style))
        lines = [line for line in map(clean, current_text(runs).split("\n")) if line]
        if lines and not self.styles.is_contents_entry(style):
            yield from self._text_blocks(paragraph, label, lines)
        for aside in asides:
            yield from self._aside(aside)

    def _runs(self, parent: Xml, style: str, look: dict[str, str], asides: list[Xml]) -> Iterator[Run]:
        """``look`` is the format of the run that ``parent`` is, or lies in."""
        for child in parent:
            name = local_name(child)
            if (text := _characters(child, name, look.get("rFonts", ""))) is not None:
                is_struck = bool(look.get("strike") or look.get("dstrike"))
                yield Run(text, is_struck, _POSITIONS.get(look.get("vertAlign", ""), ""))
            elif name in _ASIDES:
                asides.append(child)
            elif name == "r":
                if not (own := self.styles.run_format(child.find("{*}rPr"), style)).get("vanish"):
                    yield from self._runs(child, style, own, asides)
            elif name not in _NOT_SHOWN and not _is_empty_control(child):
                yield from self._runs(child, style, look, asides)

    def _text_blocks(self, paragraph: Xml, label: str, lines: list[str]) -> Iterator[Block]:
        properties = paragraph.find("{*}pPr")
        style = value(properties, "pStyle")
        lines[0] = f"{label} {lines[0]}".lstrip()
        level = self.styles.heading_level(properties, style)
        if level and sum(map(len, lines)) <= MAX_HEADING_LENGTH:
            yield Heading(" ".join(lines), level)
            if self.title is None and self.styles.is_title(style):
                self.title = " ".join(lines)
            return
        if not label and (date := date_title(lines[0])):
            yield Heading(date, UNPLACED)
            lines = lines[1:]
        if line_ends_matter(lines):
            yield Lines("\n".join(lines))
        elif lines:
            yield (block := Paragraph("\n".join(lines)))
            if label != "-" and _is_bold_title(paragraph, block.text):
                self.bold_lines.append(block)

    def _aside(self, aside: Xml) -> Iterator[Block]:
        """Text boxes, charts and notes follow the paragraph that they belong to."""
        name = local_name(aside)
        if name == "txbxContent":
            yield from self.blocks(aside)
        elif name not in _NOTE_REFERENCES:
            yield from linked_drawing(aside, self.package, self.relations, None)
        elif (note := self.notes.pop((_NOTE_REFERENCES[name], attribute(aside, "id")), None)) is not None:
            author = attribute(note, "author")
            label = f"Comment by {author}" if author else _NOTE_REFERENCES[name].capitalize()
            text = " ".join(_texts(self.blocks(note)))
            if text and self.table_notes is not None:
                self.table_notes.append(Paragraph(f"{label}: {text}"))
            elif text:
                yield Paragraph(f"{label}: {text}")

    def _table(self, table: Xml) -> Iterator[Block]:
        rows = [row for row in _children(table, "tr") if row.find("{*}trPr/{*}del") is None]
        grid = [list(_children(row, "tc")) for row in rows]
        if len(rows) == 1 or all(len(cells) == 1 for cells in grid):
            # One row or one column is a frame around ordinary text.
            yield from (block for cells in grid for cell in cells for block in self.blocks(cell))
            return
        marked = next((i for i, row in enumerate(rows) if not is_on(row.find("{*}trPr"), "tblHeader")), 0)
        is_outermost = self.table_notes is None
        self.table_notes = self.table_notes or []
        yield from drawn_table(list(spread(self._merged_cells(rows, grid), self.package.allowance)), marked or None)
        if is_outermost:
            notes, self.table_notes = self.table_notes, None
            yield from notes

    def _merged_cells(self, rows: list[Xml], grid: list[list[Xml]]) -> list[list[Cell]]:
        merged: list[list[Cell]] = []
        above: dict[int, Cell] = {}
        for row, elements in zip(rows, grid, strict=True):
            column = integer(value(row, "trPr", "gridBefore"), 0)
            cells = [Cell("", column)] if column else []
            current: dict[int, Cell] = {}
            for element in elements:
                cell = Cell(" ".join(_texts(self.blocks(element))), integer(value(element, "tcPr", "gridSpan"), 1))
                merge = element.find("{*}tcPr/{*}vMerge")
                if merge is not None and attribute(merge, "val") != "restart" and column in above:
                    cell = above[column]
                    cell.rows += 1
                else:
                    cells.append(cell)
                current[column] = cell
                column += cell.columns
            merged.append(cells)
            above = current
        return merged


def _children(parent: Xml, *names: str) -> Iterator[Xml]:
    """Children with these names, also inside content controls and other wrappers."""
    for child in parent:
        name = local_name(child)
        if name in names:
            yield child
        elif name not in _NOT_SHOWN and not _is_empty_control(child):
            yield from _children(child, *names)


def _characters(element: Xml, name: str, font: str) -> str | None:
    """None for an element that is no text itself."""
    if name == "t":
        return in_font(element.text or "", font)
    if name == "sym":
        return in_font(chr(int(attribute(element, "char")[:4] or "20", 16)), attribute(element, "font"))
    if name == "checkBox":
        is_ticked = is_on(element, "default" if element.find("{*}checked") is None else "checked")
        return f"{TICKED if is_ticked else UNTICKED} "
    if name == "ddList":
        entries = [attribute(entry, "val") for entry in element.iterfind("{*}listEntry")]
        return "".join(entries[integer(value(element, "result"), 0) :][:1])
    return office_equation(element) if name in ("oMath", "oMathPara") else _CHARACTERS.get(name)


def _is_empty_control(element: Xml) -> bool:
    """A content control that still shows its "Click here to enter text"."""
    return element.tag.endswith("}sdt") and is_on(element.find("{*}sdtPr"), "showingPlcHdr")


def _is_bold_title(paragraph: Xml, text: str) -> bool:
    if len(text) > MAX_TITLE_LENGTH or text[-1] in ".,;!" or "\n" in text:
        return False
    runs = (run for run in paragraph.iter("{*}r") if (run.findtext("{*}t") or "").strip())
    return {is_on(run.find("{*}rPr"), "b") for run in runs} == {True}


def _promote(blocks: list[Block], bold_lines: list[Paragraph]) -> list[Block]:
    """In a document without heading styles, short bold lines do their work."""
    headings: dict[int, Block] = {id(line): Heading(line.text, UNPLACED) for line in bold_lines}
    return [headings.get(id(block), block) for block in blocks]


def _texts(blocks: Iterator[Block]) -> Iterator[str]:
    return (" ".join(part.text.split()) for part in placed_parts(blocks))
