"""What an XLSX file says besides its values: styles, hidden rows, formulas and comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from lxml import etree

from tedder.core.regex import regex
from tedder.documents.document import RowState
from tedder.documents.grid import Comment, Position, Style, struck
from tedder.documents.number_formats import number_format
from tedder.documents.package import Package, Xml, clean, integer, related

_BUILT_IN = dict.fromkeys(("5", "6", "7", "8", "42", "44"), "$0") | {"9": "0%", "10": "0%"}
_ROW_OR_CELL = regex(rb"<(?:\w+:)?(?:(?P<row>row)|c)(?P<attributes>(?:\s[^<>]*)?)>")
_CELL_END = regex(rb"</(?:\w+:)?c>")
_FORMULA = regex(rb"<(?:\w+:)?f[\s>/]")
_REFERENCE = regex(rb"""\sr\s*=\s*["']([A-Za-z]{0,3})(\d{1,9})""")
_STYLE = regex(rb"""\ss\s*=\s*["'](\d+)""")
_HIDDEN = regex(rb"""hidden\s*=\s*["'](?:1|true)""")
_FOLDED = regex(rb"""outlineLevel\s*=\s*["'][1-9]""")
_FILTER = regex(rb"""filterColumn[^<>]*[^/]>|filterMode\s*=\s*["'](?:1|true)""")


@dataclass
class Marks:
    """Of one sheet. Cells of the plain style are not listed."""

    styles: dict[int, dict[int, Style]] = field(default_factory=dict)
    hidden: dict[int, RowState] = field(default_factory=dict)
    formulas: dict[Position, tuple[int, int]] = field(default_factory=dict)
    """Where in the sheet's XML each formula's cell starts, and where its content ends."""


def cell_styles(package: Package, workbook: str) -> dict[bytes, Style]:
    """Those that change what a cell says, by their number."""
    styles = {}
    for part in related(package.relations(workbook), "styles"):
        with package.optional("the number formats"):
            root = package.xml(part)
            codes = {it.get("numFmtId"): it.get("formatCode", "") for it in root.iterfind("{*}numFmts/{*}numFmt")}
            fonts = {str(number): _is_struck(font) for number, font in enumerate(root.iterfind("{*}fonts/{*}font"))}
            for number, each in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
                key = each.get("numFmtId", "")
                numbers = number_format(codes.get(key, _BUILT_IN.get(key, "")))
                styles[b"%d" % number] = Style(numbers, fonts.get(each.get("fontId", ""), False))
    return {number: style for number, style in styles.items() if style != Style()}


def find_marks(package: Package, part: str, sheet: bytes, styles: dict[bytes, Style]) -> Marks:
    marks, has_formulas = Marks(), _FORMULA.search(sheet)
    if not (styles or has_formulas or _HIDDEN.search(sheet)):
        return marks
    tables = [package.read(each) for each in related(package.relations(part), "table") if each in package]
    is_filtered = any(map(_FILTER.search, [sheet, *tables]))
    for tag, row, column in _tags(sheet):
        attributes = tag["attributes"]
        if tag["row"]:
            if _HIDDEN.search(attributes):
                marks.hidden[row] = "filtered" if is_filtered or _FOLDED.search(attributes) else "hidden"
        elif not attributes.endswith(b"/"):
            if (number := _STYLE.search(attributes)) and (style := styles.get(number[1])):
                marks.styles.setdefault(row, {})[column] = style
            if has_formulas and _FORMULA.search(sheet, tag.end(), tag.end() + 40):
                if not (end := _CELL_END.search(sheet, tag.end())):
                    break
                if _FORMULA.search(sheet, tag.end(), end.start()):
                    marks.formulas[row, column] = (tag.start(), end.start())
    return marks


def with_strikes_marked(package: Package, part: str) -> bytes:
    """Shared strings without their struck-out runs. One that is all struck out is marked as such."""
    root = package.xml(part)
    for string in root:
        runs = [run for run in string.iterfind("{*}r") if _is_struck(run.find("{*}rPr"))]
        text = "".join(run.findtext("{*}t") or "" for run in runs)
        for run in runs[1:]:
            string.remove(run)
        if runs and (first := runs[0].find("{*}t")) is not None:
            first.text = ""
            first.text = "" if clean(_text(string)) else struck(clean(text))
    return etree.tostring(root)


def find_comments(package: Package, workbook: str, part: str) -> list[Comment]:
    """A thread is also saved as a note, for old versions of Excel."""
    relations = package.relations(part)
    found: list[tuple[str, str, str]] = []
    for each in related(relations, "threadedComment"):
        lists = related(package.relations(workbook), "person")
        people = {it.get("id"): it.get("displayName", "") for name in lists for it in package.xml(name)}
        for reply in package.xml(each).iter("{*}threadedComment"):
            found.append((reply.get("ref", ""), people.get(reply.get("personId"), ""), reply.findtext("{*}text") or ""))
    threads = {reference for reference, _, _ in found}
    for each in related(relations, "comments"):
        root = package.xml(each)
        authors = dict(enumerate(author.text or "" for author in root.iter("{*}author")))
        for note in root.iter("{*}comment"):
            if (reference := note.get("ref", "")) not in threads:
                found.append((reference, authors.get(integer(note.get("authorId"), -1), ""), _text(note)))
    comments = [Comment(_position(reference), clean(author), clean(text)) for reference, author, text in found]
    return sorted(comments, key=lambda comment: comment.position)


@lru_cache(maxsize=20_000)
def column_index(letters: bytes) -> int:
    index = 0
    for letter in letters.upper():
        index = index * 26 + letter - ord("A") + 1
    return index - 1


def _tags(sheet: bytes) -> Iterator[tuple[re.Match[bytes], int, int]]:
    """The start of each row and cell, with its position. One that states none follows the one before."""
    row = column = -1
    for tag in _ROW_OR_CELL.finditer(sheet):
        if reference := _REFERENCE.search(tag["attributes"]):
            row, column = int(reference[2]) - 1, column_index(reference[1])
        else:
            row, column = (row + 1, -1) if tag["row"] else (row, column + 1)
        yield tag, row, column


def _position(reference: str) -> Position:
    match = re.match(rb"([A-Za-z]{1,3})([1-9]\d{0,8})", reference.encode())
    return (int(match[2]) - 1, column_index(match[1])) if match else (0, 0)


def _is_struck(font: Xml | None) -> bool:
    strike = None if font is None else font.find("{*}strike")
    return strike is not None and strike.get("val") not in ("0", "false")


def _text(element: Xml) -> str:
    return "".join(each.text or "" for each in element.iter("{*}t"))
