"""Excel workbooks, through calamine. A page is a sheet and a line is a row.

Calamine allocates the whole rectangle around a sheet's cells, and ends the process if it cannot.
So it gets a copy of an XLSX file in which the unused rows and columns are closed up.
"""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum

from tedder.core.errors import UnreadableError
from tedder.documents.document import Block, Document
from tedder.documents.grid import Grid, cell_text
from tedder.documents.merged_cells import CELL_BYTES
from tedder.documents.package import Package, attribute
from tedder.documents.raw import RawFile, damaged, locked, only_images

_MAX_DENSE_CELLS = 1_000_000
_PLACE = re.compile(rb"""(\sr\s*=\s*["'])([A-Za-z]*)(\d+)""")
# The workbook's opening record, then the one that announces a password.
_ENCRYPTED_XLS = re.compile(rb"\x09\x08\x10\0\0\x06\x05\0.{12}(?:\x86\0\0\0)?\x2f\0", re.DOTALL)
_EMPTY_CELL = re.compile(rb"<(?:\w+:)?c\s[^<>]*/>")
_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_SIZE_HINT = re.compile(rb"<(?:\w+:)?dimension\s[^<>]*/>|\s(?:uniqueCount|count)=\"\d+\"(?=[^<>]*>)")


class _Axes(NamedTuple):
    """The true index of each row and column that calamine sees."""

    rows: Sequence[int] = range(2**32)
    columns: Sequence[int] = range(2**32)


def read_xlsx(raw: RawFile) -> Document:
    package = Package(raw)
    data, axes = _compact_copy(package)
    blocks = _workbook_blocks(data, raw, axes, package.warnings)
    if not blocks and not package.warnings and any("/media/" in part for part in package.parts()):
        raise only_images()
    return Document("xlsx", blocks, package.office_title(), package.warnings)


def read_xls(raw: RawFile) -> Document:
    if _ENCRYPTED_XLS.search(raw.data):
        raise locked()
    warnings: list[str] = []
    return Document("xls", _workbook_blocks(raw.data, raw, {}, warnings), warnings=warnings)


def _workbook_blocks(data: bytes, raw: RawFile, axes: dict[str, _Axes], warnings: list[str]) -> list[Block]:
    with _calamine_errors():
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    blocks: list[Block] = []
    for page, sheet in enumerate(workbook.sheets_metadata, 1):
        if sheet.typ != SheetTypeEnum.WorkSheet:
            continue
        try:
            with _calamine_errors():
                grid = _grid(
                    workbook.get_sheet_by_name(sheet.name, load_merged_cells=True), axes.get(sheet.name, _Axes())
                )
        except UnreadableError as error:
            warnings.append(f"the sheet {sheet.name} could not be read: {error}")
        else:
            blocks += grid.blocks(page, raw.allowance)
    return blocks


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


def _grid(sheet: CalamineSheet, axes: _Axes) -> Grid:
    grid = Grid(sheet.name, merged=sheet.merged_cell_ranges or [])
    if sheet.start is None:
        return grid
    left = sheet.start[1]
    columns = axes.columns[left : left + sheet.width]
    # Rows come from the top of the sheet, but columns from the first one in use.
    for row, values in enumerate(sheet.iter_rows()):
        if values.count("") == len(values):
            continue
        texts = zip(columns, map(cell_text, values), strict=True)
        if cells := {column: text for column, text in texts if text}:
            grid.cells[axes.rows[row]] = cells
    return grid


def _compact_copy(package: Package) -> tuple[bytes, dict[str, _Axes]]:
    names = _sheet_names(package)
    axes: dict[str, _Axes] = {}
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as archive:
        for part in package.parts():
            if not part.endswith((".xml", ".rels", ".bin")) and part not in names:
                continue
            content = package.read(part)
            if name := names.get(part.lower()):
                if _UNCALCULATED.search(content):
                    package.warnings.append(
                        f"the sheet {name} has formulas without saved results; open it and save it again"
                    )
                content, axes[name] = _close_gaps(content, package)
            # Calamine reserves memory for the sizes that a part claims at its start.
            archive.writestr(part, content if part.endswith(".bin") else _without_size_hints(content))
    return copy.getvalue(), axes


def _without_size_hints(content: bytes) -> bytes:
    return _SIZE_HINT.sub(b"", content[:4096]) + content[4096:]


def _sheet_names(package: Package) -> dict[str, str]:
    """The name of the sheet in each part."""
    main = package.main_part("xl/workbook.xml")
    if main.endswith(".bin"):
        return {}
    relations = package.relations(main)
    return {
        relation.part.lower(): sheet.get("name", "")
        for sheet in package.xml(main).iter("{*}sheet")
        if (relation := relations.get(attribute(sheet, "id")))
    }


def _close_gaps(sheet: bytes, package: Package) -> tuple[bytes, _Axes]:
    start, end = sheet.find(b"sheetData"), sheet.rfind(b"sheetData")
    data = sheet[start:end]
    row_numbers, letters = _used(data)
    if max(row_numbers, default=0) * (max(map(_column_index, letters), default=0) + 1) <= _MAX_DENSE_CELLS:
        return sheet, _Axes()
    # Cells may omit their place, and then even an empty one holds a column open.
    if not re.search(rb"<(?:\w+:)?c(?:\s(?![^<>]*\br=)|/?>)", data):
        data = _EMPTY_CELL.sub(b"", data)
        row_numbers, letters = _used(data)
    rows, columns = sorted(row_numbers), sorted(set(map(_column_index, letters)))
    package.allowance.check(len(rows) * len(columns) * CELL_BYTES)
    if rows and columns and rows[-1] * (columns[-1] + 1) <= 2 * len(rows) * len(columns):
        return sheet[:start] + data + sheet[end:], _Axes()
    new_rows = {row: index for index, row in enumerate(rows, 1)}
    new_columns = {column: _column_letters(index) for index, column in enumerate(columns)}
    new_letters = {old: new_columns[_column_index(old)] for old in letters} | {b"": b""}
    data = _PLACE.sub(lambda place: b"%b%b%d" % (place[1], new_letters[place[2]], new_rows[int(place[3])]), data)
    return sheet[:start] + data + sheet[end:], _Axes([row - 1 for row in rows], columns or _Axes().columns)


def _used(data: bytes) -> tuple[set[int], set[bytes]]:
    rows, letters = set(), set()
    for place in _PLACE.finditer(data):
        letters.add(place[2])
        rows.add(place[3])
    return set(map(int, rows)), letters - {b""}


def _column_index(letters: bytes) -> int:
    index = 0
    for letter in letters.upper():
        index = index * 26 + letter - ord("A") + 1
    return index - 1


def _column_letters(index: int) -> bytes:
    return (_column_letters(index // 26 - 1) if index >= 26 else b"") + bytes([ord("A") + index % 26])
