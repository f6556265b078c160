"""Web pages, and the HTML inside books and emails, as blocks."""

import re
import unicodedata
from collections.abc import Iterator

from tedder.core.errors import UnreadableError
from tedder.core.regex import regex
from tedder.documents.document import Block, Document, Heading, Lines, Paragraph
from tedder.documents.headings import MAX_HEADING_LENGTH, UNPLACED, date_title, place_headings
from tedder.documents.html_boilerplate import remove_chrome, remove_invisible
from tedder.documents.html_marks import spell_out
from tedder.documents.html_scripts import SHELL_LENGTH, asks_for_scripts, has_place_for_scripts
from tedder.documents.html_tree import BLOCK_TAGS, HEADINGS, Element, End, Text, decode_html, parse_html
from tedder.documents.lines import first_line_start
from tedder.documents.merged_cells import Cell, spread
from tedder.documents.nested import forget_lines, placed_parts
from tedder.documents.raw import Allowance, RawFile
from tedder.documents.runs import STRUCK_OUT, drawn_table

_MAX_CELL_LENGTH = 1000
_SPACES = regex(r"[^\S\n]+")
_AROUND_NEWLINE = regex(r" ?\n ?")


def read_html(raw: RawFile) -> Document:
    source = decode_html(raw.data, raw.charset)
    root = parse_html(source, raw.limits)
    title = next((title.text() for title in root.find("title", outside="svg")), None)
    remove_invisible(root)
    warnings = [STRUCK_OUT] if spell_out(root, source) else []
    has_scripts = "<script" in source.lower()
    is_unfilled = has_scripts and has_place_for_scripts(root)
    may_be_shell = is_unfilled or (has_scripts and root.length < 10 * SHELL_LENGTH and asks_for_scripts(root))
    remove_chrome(root)
    blocks = _Writer(raw.allowance).write(root)
    if not blocks and not may_be_shell:
        # A page of nothing but links, such as an index, is its own content.
        blocks = _visible_blocks(source, raw.allowance)
    if has_scripts and sum(len(part.text) for part in placed_parts(blocks)) < (SHELL_LENGTH if may_be_shell else 1):
        raise UnreadableError("the page has no content until its scripts run; save it from a browser and add that")
    if is_unfilled:
        warnings.append("a part of the page is empty until its scripts run; save it from a browser and add that")
    first_heading = next((block.text for block in blocks if isinstance(block, Heading)), None)
    return Document("html", blocks, title or first_heading, warnings)


def embedded_html_blocks(source: str, allowance: Allowance) -> list[Block]:
    """HTML within another file has no site around it, and no lines that a user could look up."""
    blocks = _visible_blocks(source, allowance)
    for block in blocks:
        if isinstance(block, Paragraph):
            block.text = " ".join(block.text.split())
    forget_lines(blocks)
    return blocks


def _visible_blocks(source: str, allowance: Allowance) -> list[Block]:
    root = parse_html(source, allowance.limits)
    remove_invisible(root)
    spell_out(root, source)
    return _Writer(allowance).write(root)


class _Run:
    """The text of one block. It gets a newline for each one that the source has, also inside tags."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.first_line: int | None = None
        self.line = 0

    def add(self, piece: Text, keeps_spaces: bool) -> None:
        text = piece.text
        if piece.line is None or not text.strip():
            if text:
                self.parts.append(text if keeps_spaces else text.replace("\n", " "))
                self.line += self.parts[-1].count("\n")
            return
        if self.first_line is None:
            self.first_line = self.line = piece.line
        if missing := "\n" * (piece.line - self.line):
            # A line that ends inside a tag must not split a word.
            glued = not self.parts[-1][-1].isspace()
            text = re.sub(r"(?=\s)", missing, text, count=1) if glued else missing + text
        self.parts.append(text)
        self.line += text.count("\n")


class _Writer:
    def __init__(self, allowance: Allowance) -> None:
        self.allowance = allowance
        self.blocks: list[Block] = []
        self.run = _Run()
        self.preformatted = 0
        self.after_break = False
        self.list_numbers: list[int | None] = []
        self.marker = ""
        self.written: Element | None = None

    def write(self, root: Element) -> list[Block]:
        for node in root.walk(lambda element: element is not self.written):
            if isinstance(node, Text):
                self._add_text(node)
            elif isinstance(node, End):
                self._close(node.element)
            else:
                self._open(node)
        self._end_block()
        return place_headings(self.blocks)

    def _add_text(self, piece: Text) -> None:
        if self.after_break and piece.text.strip():
            self.after_break = False
            # A <br> is no newline of the source, so it ends the block unless the sentence goes on.
            if self.preformatted or not piece.text.lstrip()[0].islower():
                self._end_block()
        self.run.add(piece, keeps_spaces=self.preformatted > 0)

    def _open(self, element: Element) -> None:
        tag = element.tag
        if tag in BLOCK_TAGS:
            self._end_block()
        if tag == "br":
            self.run.add(Text(" ", None), keeps_spaces=False)
            self.after_break = True
        elif tag == "pre":
            self.preformatted += 1
        elif tag in ("ol", "ul"):
            self.list_numbers.append(_number(element.get("start"), 1) if tag == "ol" else None)
        elif tag == "li" and self.list_numbers and (number := self.list_numbers[-1]) is not None:
            self.marker = f"{number}. "
            self.list_numbers[-1] = number + 1
        elif level := _heading_level(element):
            self._add_heading(element, level)
        elif tag == "table" and _is_data_table(element):
            self._add_table(element)

    def _close(self, element: Element) -> None:
        if element.tag in BLOCK_TAGS:
            self._end_block()
        if element.tag == "pre":
            self.preformatted -= 1
        elif element.tag in ("ol", "ul"):
            self.list_numbers.pop()
        elif element.tag == "li":
            self.marker = ""

    def _end_block(self) -> None:
        if not self.run.parts:
            return
        run, self.run = self.run, _Run()
        text = unicodedata.normalize("NFC", "".join(run.parts)).rstrip()
        if not text:
            return
        if self.preformatted:
            self.blocks.append(Lines(text[first_line_start(text) :], None, run.first_line))
            return
        text = _AROUND_NEWLINE.sub("\n", _SPACES.sub(" ", text)).lstrip()
        if not self.list_numbers and "\n" not in text and (date := date_title(text)):
            self.blocks.append(Heading(date, UNPLACED, None, run.first_line))
        else:
            self.blocks.append(Paragraph(self.marker + text, None, run.first_line))
        self.marker = ""

    def _add_heading(self, element: Element, level: int) -> None:
        self._end_block()
        self.written = element
        if text := element.text().rstrip("¶ "):
            self.blocks.append(Heading(text, level, None, element.first_line()))

    def _add_table(self, table: Element) -> None:
        self.written = table
        for stray in _outside_cells(table):
            self.blocks.append(Paragraph(stray.text(), None, stray.first_line()))
        elements = _rows(table)
        grid = [_cells(row) for row in elements]
        rows = list(spread(([_cell(cell) for cell in cells] for cells in grid), self.allowance))
        for row, element in zip(rows, elements, strict=True):
            row.line = element.first_line()
        self.blocks += drawn_table(rows, _count_header_rows(table, grid))


def _heading_level(element: Element) -> int | None:
    level = HEADINGS.get(element.tag)
    if element.get("role") == "heading":
        level = _number(element.get("aria-level"), 2)
    # An unclosed heading tag takes in the text below it.
    return level if element.length <= MAX_HEADING_LENGTH and "table" not in element.tags else None


def _is_data_table(table: Element) -> bool:
    if table.get("role") in ("presentation", "none") or table.tags & {"h1", "pre", "main", "article"}:
        return False
    grid = [_cells(row) for row in _rows(table)]
    cells = [cell for row in grid for cell in row]
    if len(grid) < 2 or max(sum(1 for cell in row if cell.length) for row in grid) < 2:
        return False
    # With unclosed tags a cell can take in the cells after it.
    if any("td" in cell.tags and "table" not in cell.tags for cell in cells):
        return False
    if any(cell.tag == "th" for cell in cells):
        return True
    holds_page = any(cell.length > _MAX_CELL_LENGTH and cell.tags & {"p", "br", "div"} for cell in cells)
    return not holds_page and "table" not in table.tags and table.tags.isdisjoint(HEADINGS)


def _rows(table: Element) -> list[Element]:
    return list(table.find("tr", outside="table"))


def _cells(row: Element) -> list[Element]:
    nodes = row.walk(lambda element: element.tag not in ("td", "th", "tr", "table"))
    return [node for node in nodes if isinstance(node, Element) and node.tag in ("td", "th")]


def _outside_cells(table: Element) -> Iterator[Element]:
    """The caption, and any text that sloppy markup leaves between the cells."""
    in_rows = {cell for row in _rows(table) for cell in _cells(row)}

    def is_frame(element: Element) -> bool:
        return element not in in_rows and element.tag != "table" and bool(element.tags & {"td", "th"})

    for node in table.walk(is_frame):
        if isinstance(node, Text) and node.text.strip():
            yield Element("p", {}, [node])
        elif isinstance(node, Element) and node not in in_rows and not is_frame(node) and node.text():
            yield node


def _cell(cell: Element) -> Cell:
    return Cell(cell.text(), _number(cell.get("colspan"), 1), _number(cell.get("rowspan"), 1))


def _count_header_rows(table: Element, grid: list[list[Element]]) -> int | None:
    marked = sum(len(_rows(head)) for head in table.find("thead", outside="table"))
    if 0 < marked < len(grid):
        return marked
    if "th" not in table.tags:
        return None
    is_data = (any(cell.tag == "td" and cell.length for cell in row) for row in grid)
    return next((index for index, found in enumerate(is_data) if found), 1)


def _number(text: str, default: int) -> int:
    digits = re.match(r"\s*(\d{1,6})", text)
    return int(digits[1]) if digits else default
