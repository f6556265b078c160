"""Word documents, as they read with every tracked change accepted."""

from collections.abc import Iterator

from tedder.documents.document import Block, Document, Heading
from tedder.documents.drawings import linked_drawing
from tedder.documents.equations import office_equation
from tedder.documents.flow import Flow, note
from tedder.documents.merged_cells import Cell
from tedder.documents.package import Package, Xml, attribute, integer, local_name, related
from tedder.documents.raw import RawFile, only_images
from tedder.documents.runs import POSITIONS, TICKED, UNTICKED, Run, in_font
from tedder.documents.word_styles import Numbering, Styles, is_on, value

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A Fallback repeats its Choice for old programs; rt is the reading aid above Japanese text.
_NOT_SHOWN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"}
_NOTE_REFERENCES = {"footnoteReference": "footnote", "endnoteReference": "endnote", "commentReference": "comment"}
_ASIDES = {"txbxContent", "chart", "relIds", *_NOTE_REFERENCES}


def read_word(raw: RawFile) -> Document:
    package = Package(raw)
    main = package.main_part("word/document.xml")
    root = package.xml(main)
    reader = _WordReader(package, main)
    body = list(reader.blocks(root))
    if not body and next(root.iter("{*}blip", "{*}imagedata"), None) is not None:
        raise only_images()
    blocks = reader.flow.finished(body, reader.margins())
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
        self.flow = Flow(package.allowance, package.warnings)

    def blocks(self, container: Xml) -> Iterator[Block]:
        for element in _children(container, "p", "tbl", "altChunk"):
            name = local_name(element)
            if name == "p":
                yield from self._paragraph(element)
            elif name == "tbl":
                yield from self._table(element)
            else:
                self.package.warnings.append("an imported part is not read; open the file in Word and save it")

    def margins(self) -> Iterator[Block]:
        return (block for part in self._parts("header", "footer") for block in self.blocks(part))

    def _parts(self, *kinds: str) -> Iterator[Xml]:
        for part in related(self.relations, *kinds):
            with self.package.optional(f"the part {part}"):
                yield self.package.xml(part)

    def _paragraph(self, paragraph: Xml) -> Iterator[Block]:
        properties = paragraph.find("{*}pPr")
        style = value(properties, "pStyle")
        if self.styles.is_contents_entry(style):
            return
        # An empty or struck-out item keeps its number, and a deleted one gives it up.
        is_deleted = paragraph.find("{*}pPr/{*}rPr/{*}del") is not None
        label = "" if is_deleted else self.numbering.next_label(*self.styles.list_position(properties, style))
        asides: list[Xml] = []
        runs = self._runs(paragraph, style, {}, asides)
        for block in self.flow.paragraph(runs, label, self.styles.heading_level(properties, style)):
            if self.title is None and isinstance(block, Heading) and self.styles.is_title(style):
                self.title = block.text
            yield block
        for aside in asides:
            yield from self._aside(aside)

    def _runs(self, parent: Xml, style: str, look: dict[str, str], asides: list[Xml]) -> Iterator[Run]:
        """``look`` is the format of the run that ``parent`` is, or lies in."""
        for child in parent:
            name = local_name(child)
            if (text := _characters(child, name, look.get("rFonts", ""))) is not None:
                is_struck = bool(look.get("strike") or look.get("dstrike"))
                yield Run(text, is_struck, POSITIONS.get(look.get("vertAlign"), ""), bool(look.get("b")))
            elif name in _ASIDES:
                asides.append(child)
            elif name == "r":
                if not (own := self.styles.run_format(child.find("{*}rPr"), style)).get("vanish"):
                    yield from self._runs(child, style, own, asides)
            elif name not in _NOT_SHOWN and not _is_empty_control(child):
                yield from self._runs(child, style, look, asides)

    def _aside(self, aside: Xml) -> Iterator[Block]:
        """Text boxes, charts and notes follow the paragraph that they belong to."""
        name = local_name(aside)
        if name == "txbxContent":
            yield from self.blocks(aside)
        elif name not in _NOTE_REFERENCES:
            yield from linked_drawing(aside, self.package, self.relations, None)
        elif (text := self.notes.pop((_NOTE_REFERENCES[name], attribute(aside, "id")), None)) is not None:
            yield from note(_NOTE_REFERENCES[name], attribute(text, "author"), self.blocks(text))

    def _table(self, table: Xml) -> list[Block]:
        rows = [row for row in _children(table, "tr") if row.find("{*}trPr/{*}del") is None]
        marked = next((i for i, row in enumerate(rows) if not is_on(row.find("{*}trPr"), "tblHeader")), 0)
        return self.flow.table(list(self._merged_cells(rows)), marked or None)

    def _merged_cells(self, rows: list[Xml]) -> Iterator[list[tuple[Cell, list[Block]]]]:
        above: dict[int, Cell] = {}
        for row in rows:
            column = integer(value(row, "trPr", "gridBefore"), 0)
            cells: list[tuple[Cell, list[Block]]] = [(Cell("", column), [])] if column else []
            current: dict[int, Cell] = {}
            for element in _children(row, "tc"):
                cell = Cell("", integer(value(element, "tcPr", "gridSpan"), 1))
                merge = element.find("{*}tcPr/{*}vMerge")
                if merge is not None and attribute(merge, "val") != "restart" and column in above:
                    cell = above[column]
                    cell.rows += 1
                else:
                    cells.append((cell, list(self.blocks(element))))
                current[column] = cell
                column += cell.columns
            yield cells
            above = current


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
