"""XLSX and XLSB workbooks, through calamine. A page is a sheet and a line is a row.

Calamine allocates the whole rectangle around a sheet's cells, and ends the process if it cannot.
So it gets a copy of an XLSX file in which the unused rows and columns are closed up.
"""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tedder.core.regex import regex
from tedder.documents.document import Block, Document
from tedder.documents.formulas import with_results
from tedder.documents.grid import Comment, Grid, cell_text, column_letters, hidden_sheet, styled_text
from tedder.documents.merged_cells import CELL_BYTES
from tedder.documents.package import Package, attribute, related
from tedder.documents.raw import RawFile, damaged, locked, only_images
from tedder.documents.sheet_parts import (
    Marks,
    cell_styles,
    column_index,
    find_comments,
    find_marks,
    with_strikes_marked,
)
from tedder.text.column import is_struck

_MAX_DENSE_CELLS = 1_000_000
_PLACE = regex(rb"""(\sr\s*=\s*["'])([A-Za-z]*)(\d+)""")
_EMPTY_CELL = regex(rb"<(?:\w+:)?c\s[^<>]*/>")
_STRIKE = regex(rb"<(?:\w+:)?strike\b")
_SIZE_HINT = regex(rb"<(?:\w+:)?dimension\s[^<>]*/>|\s(?:uniqueCount|count)=\"\d+\"(?=[^<>]*>)")


class _Axes(NamedTuple):
    """The true index of each row and column that calamine sees."""

    rows: Sequence[int] = range(2**32)
    columns: Sequence[int] = range(2**32)


@dataclass
class _Sheet:
    """What calamine does not tell of one."""

    marks: Marks = field(default_factory=Marks)
    comments: list[Comment] = field(default_factory=list)
    axes: _Axes = field(default_factory=_Axes)


def read_xlsx(raw: RawFile) -> Document:
    package = Package(raw)
    blocks: list[Block] = []
    for page, grid in sheets_in(package, raw.data):
        blocks += grid.blocks(page, raw.allowance, package.warnings)
    if not blocks and not package.warnings and any("/media/" in part for part in package.parts()):
        raise only_images()
    return Document("xlsx", blocks, package.office_title(), package.warnings)


def sheets_in(package: Package, file: bytes, keeps_lines: bool = False) -> Iterator[tuple[int, Grid]]:
    """The visible ones, each with its page. A cell's text is one line, unless it ``keeps_lines``."""
    data, sheets = _compact_copy(package, file)
    with _calamine_errors():
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for page, each in enumerate(workbook.sheets_metadata, 1):
        if each.typ != SheetTypeEnum.WorkSheet:
            continue
        if each.visible != SheetVisibleEnum.Visible:
            package.warnings.append(hidden_sheet(each.name))
            continue
        grid = Grid(each.name)
        with package.optional(f"the sheet {each.name}"), _calamine_errors():
            sheet = workbook.get_sheet_by_name(each.name, load_merged_cells=True)
            grid = _grid(sheet, sheets.get(each.name, _Sheet()), keeps_lines)
        yield page, grid


@contextmanager
def _calamine_errors() -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise locked() from None
    except CalamineError as error:
        raise damaged(str(error)[:100]) from error
    except BaseException as error:
        # A Rust panic is no Exception, and its class cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise damaged("its cells are inconsistent") from None


def _grid(sheet: CalamineSheet, known: _Sheet, keeps_lines: bool) -> Grid:
    marks, axes = known.marks, known.axes
    grid = Grid(sheet.name, {}, sheet.merged_cell_ranges, marks.hidden, set(marks.formulas), known.comments)
    if sheet.start is None:
        return grid
    left = sheet.start[1]
    columns = axes.columns[left : left + sheet.width]
    # Rows come from the top of the sheet, but columns from the first one in use.
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for row, given in enumerate(rows):
        if given.count("") == len(given):
            continue
        styles = marks.styles.get(axes.rows[row], {})
        values = zip(columns, (it.value if type(it) is CellError else it for it in given), strict=True)
        texts = ((at, styled_text(it, styles[at]) if at in styles else cell_text(it)) for at, it in values)
        if cells := {column: text for column, text in texts if text}:
            grid.cells[axes.rows[row]] = cells
        for column, value in zip(columns, given, strict=True) if keeps_lines else ():
            if isinstance(value, str) and column in cells and not is_struck(cells[column]):
                cells[column] = value.replace("\r\n", "\n").strip()
    return grid


def _compact_copy(package: Package, file: bytes) -> tuple[bytes, dict[str, _Sheet]]:
    main = package.main_part("xl/workbook.xml")
    changed: dict[str, bytes] = {}
    sheets: dict[str, _Sheet] = {}
    if main.endswith(".bin"):
        package.warnings.append("its number formats, hidden rows and comments are not read; save it as .xlsx")
    else:
        changed, sheets = _prepared_parts(package, main, file)
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as archive:
        for part in package.parts():
            if part.endswith((".xml", ".rels", ".bin")) or part.lower() in changed:
                content = changed.pop(part.lower(), None) or package.read(part)
                # Calamine reserves memory for the sizes that a part claims at its start.
                archive.writestr(part, content if part.endswith(".bin") else _without_size_hints(content))
    return copy.getvalue(), sheets


def _prepared_parts(package: Package, main: str, file: bytes) -> tuple[dict[str, bytes], dict[str, _Sheet]]:
    """The parts that calamine gets in another form, and the visible sheets by name."""
    relations, styles = package.relations(main), cell_styles(package, main)
    parts = {
        sheet.get("name", ""): relation.part
        for sheet in package.xml(main).iter("{*}sheet")
        if (relation := relations.get(attribute(sheet, "id"))) and relation.part in package
        if sheet.get("state") not in ("hidden", "veryHidden")
    }
    contents = {name: package.read(part) for name, part in parts.items()}
    marks = {name: find_marks(package, part, contents[name], styles) for name, part in parts.items()}
    contents |= with_results(file, package.read(main), contents, marks)
    changed, sheets = {}, {name: _Sheet(marks[name]) for name in parts}
    for name, part in parts.items():
        changed[part.lower()], sheets[name].axes = _close_gaps(contents.pop(name), package)
        with package.optional(f"the comments on the sheet {name}"):
            sheets[name].comments = find_comments(package, main, part)
    for part in (each for each in related(relations, "sharedStrings") if each in package):
        content = package.read(part)
        changed[part.lower()] = with_strikes_marked(package, part) if _STRIKE.search(content) else content
    return changed, sheets


def _without_size_hints(content: bytes) -> bytes:
    return _SIZE_HINT.sub(b"", content[:4096]) + content[4096:]


def _close_gaps(sheet: bytes, package: Package) -> tuple[bytes, _Axes]:
    start, end = sheet.find(b"sheetData"), sheet.rfind(b"sheetData")
    data = sheet[start:end]
    row_numbers, letters = _used(data)
    if max(row_numbers, default=0) * (max(map(column_index, letters), default=0) + 1) <= _MAX_DENSE_CELLS:
        return sheet, _Axes()
    # Cells may omit their place, and then even an empty one holds a column open.
    if not re.search(rb"<(?:\w+:)?c(?:\s(?![^<>]*\br=)|/?>)", data):
        data = _EMPTY_CELL.sub(b"", data)
        row_numbers, letters = _used(data)
    rows, columns = sorted(row_numbers), sorted(set(map(column_index, letters)))
    package.allowance.check(len(rows) * len(columns) * CELL_BYTES)
    if rows and columns and rows[-1] * (columns[-1] + 1) <= 2 * len(rows) * len(columns):
        return sheet[:start] + data + sheet[end:], _Axes()
    new_rows = {row: index for index, row in enumerate(rows, 1)}
    new_columns = {column: column_letters(index).encode() for index, column in enumerate(columns)}
    new_letters = {old: new_columns[column_index(old)] for old in letters} | {b"": b""}
    data = _PLACE.sub(lambda place: b"%b%b%d" % (place[1], new_letters[place[2]], new_rows[int(place[3])]), data)
    return sheet[:start] + data + sheet[end:], _Axes([row - 1 for row in rows], columns or _Axes().columns)


def _used(data: bytes) -> tuple[set[int], set[bytes]]:
    rows, letters = set(), set()
    for place in _PLACE.finditer(data):
        letters.add(place[2])
        rows.add(place[3])
    return set(map(int, rows)), letters - {b""}
