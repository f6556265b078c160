"""Excel workbooks of before 2007, through xlrd, which also gives their formats and notes."""

import datetime
import io
import re
import struct
from collections.abc import Iterator
from itertools import pairwise

import xlrd

from tedder.core.regex import regex
from tedder.documents.document import Document
from tedder.documents.grid import Comment, Grid, Position, Style, hidden_sheet, styled_text, workbook_blocks
from tedder.documents.merged_cells import CELL_BYTES
from tedder.documents.number_formats import number_format
from tedder.documents.package import clean
from tedder.documents.raw import Allowance, RawFile, damaged, locked

# The workbook's opening record, then the one that announces a password.
_ENCRYPTED = regex(rb"\x09\x08\x10\0\0\x06\x05\0.{12}(?:\x86\0\0\0)?\x2f\0", re.DOTALL)
_FORMULA_RECORD, _END_RECORD = 0x06, 0x0A
_DURATION = regex(r"(?i)\[(?:h+|m+|s+)\]")


def read_xls(raw: RawFile) -> Document:
    if _ENCRYPTED.search(raw.data):
        raise locked()
    try:
        book = xlrd.open_workbook(
            file_contents=raw.data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
    except xlrd.XLRDError as error:
        raise damaged(str(error)[:100]) from error
    grids = {}
    warnings: list[str] = []
    for index in range(book.nsheets):
        sheet = book.sheet_by_index(index)
        if sheet.visibility:
            warnings += [hidden_sheet(sheet.name)] if sheet.nrows else []
        else:
            grids[index + 1] = _grid(book, sheet, raw.allowance)
        book.unload_sheet(index)
    return Document("xls", workbook_blocks(grids, raw.allowance, warnings), warnings=warnings)


def _grid(book: xlrd.Book, sheet: xlrd.sheet.Sheet, allowance: Allowance) -> Grid:
    grid = Grid(sheet.name, formulas=set(_formulas(book, sheet)))
    for row in range(sheet.nrows):
        allowance.spend(sheet.row_len(row) * CELL_BYTES)
        texts = ((column, _text(book, sheet, row, column)) for column in range(sheet.row_len(row)))
        if cells := {column: text for column, text in texts if text}:
            grid.cells[row] = cells
    grid.merged = [((top, left), (bottom - 1, right - 1)) for top, bottom, left, right in sheet.merged_cells]
    is_filtered = any(name.name == "_FilterDatabase" and name.scope == sheet.number for name in book.name_obj_list)
    for row, info in sheet.rowinfo_map.items():
        if info.hidden:
            grid.hidden[row] = "filtered" if is_filtered or info.outline_level else "hidden"
    grid.comments = [Comment(at, clean(it.author), clean(it.text)) for at, it in sorted(sheet.cell_note_map.items())]
    return grid


def _formulas(book: xlrd.Book, sheet: xlrd.sheet.Sheet) -> Iterator[Position]:
    """xlrd gives a formula's result as any other value, so the sheet's records are gone through."""
    start = book._sh_abs_posn[sheet.number] if book.biff_version >= 50 else len(book.mem)
    while start + 8 <= len(book.mem):
        kind, size, row, column = struct.unpack_from("<4H", book.mem, start)
        if kind == _END_RECORD:
            return
        if kind == _FORMULA_RECORD:
            yield row, column
        start += 4 + size


def _text(book: xlrd.Book, sheet: xlrd.sheet.Sheet, row: int, column: int) -> str:
    kind, value = sheet.cell_type(row, column), sheet.cell_value(row, column)
    if value == "":
        return ""
    look = book.xf_list[sheet.cell_xf_index(row, column)]
    code = getattr(book.format_map.get(look.format_key), "format_str", None) or ""
    font = look.font_index
    if kind == xlrd.XL_CELL_ERROR:
        value = xlrd.error_text_from_code.get(value, "#VALUE!")
    elif kind == xlrd.XL_CELL_BOOLEAN:
        value = bool(value)
    elif kind == xlrd.XL_CELL_DATE:
        value, code = _moment(value, code, book.datemode), ""
    elif changes := sheet.rich_text_runlist_map.get((row, column)):
        runs = [(0, font), *changes, (len(value), font)]
        texts = [(value[start:end], own) for (start, own), (end, _) in pairwise(runs)]
        kept = "".join(text for text, own in texts if not _is_struck(book, own))
        return clean(kept) or styled_text(value, Style(is_struck=True))
    return styled_text(value, Style(number_format(code), _is_struck(book, font)))


def _is_struck(book: xlrd.Book, font: int) -> bool:
    return font < len(book.font_list) and bool(book.font_list[font].struck_out)


def _moment(days: float, code: str, epoch: int) -> object:
    try:
        if _DURATION.search(code):
            return datetime.timedelta(days)
        moment = xlrd.xldate_as_datetime(days, epoch)
    except (OverflowError, ValueError):
        return days
    return moment.time() if 0 <= days < 1 else moment
