"""Rows to tables: find the titles and headers that nothing marks."""

import re
from itertools import chain

from tedder.core.regex import regex
from tedder.documents.document import Block, Row, Table
from tedder.documents.headings import date_title
from tedder.text.column import is_error
from tedder.text.units import CURRENCY, header_unit

_MAX_PREAMBLE_ROWS = 20
_MAX_VALUE_LENGTH = 200
SAMPLE_ROWS = 60
_NUMBER = regex(rf"[-+−(]?(?:{CURRENCY})? ?-?\.?\d[\d.,'’ \xa0\u202f]*(?:[eE][-+]?\d+)?(?:%|{CURRENCY})?\)?")
_MISSING = {"-", "–", "—", "?", "n/a", "na", "nan", "null", "none", "unknown"}
_YEAR = regex(r"(?:1[6-9]|20)\d\d")
_IDENTIFIER = regex(r"\S+@\S+\.\w+|https?://\S+|\d{4}-\d\d-\d\d[T ]\S+|\d\d?:\d\d(?::\d\d)?")


def table_blocks(rows: list[Row], header_rows: int | None = None) -> list[Block]:
    """One drawn table. ``header_rows`` is None when the file does not say."""
    header = [row for row in rows[: header_rows or 0] if any(row.cells)]
    body = [row for row in rows[header_rows or 0 :] if any(row.cells)]
    if header_rows is None and body:
        count = count_header_rows(body, _is_banner(body[0]) + 1)
        header, body = body[:count], body[count:]
    if not body:
        header, body = [], header
    return [Table(header, body)] if body else []


def separate_tables(runs: list[list[Row]]) -> list[list[Row]]:
    """Blank rows part two tables only where a different header follows them."""
    tables: list[list[Row]] = []
    waiting: list[Row] = []
    for run in runs:
        if len(run) <= _MAX_PREAMBLE_ROWS and all(len(values_of(row)) == 1 for row in run):
            waiting += run
            continue
        if not tables or _opens_table(run, tables[-1], is_titled=bool(waiting)):
            tables.append([])
        tables[-1] += waiting + run
        waiting = []
    if not tables:
        return [waiting] if waiting else []
    tables[-1] += waiting
    return tables


def _opens_table(run: list[Row], previous: list[Row], is_titled: bool) -> bool:
    if len(run) < 2:
        return False
    start = find_start(run)
    first, body = run[start], run[start + 1 : start + SAMPLE_ROWS]
    if not body or any(first.cells == row.cells for row in previous[:_MAX_PREAMBLE_ROWS]):
        return False
    header = previous[find_start(previous)].cells
    # The same names under another period, which stands in their corner or over them, are one more block.
    if first.cells[1:] == header[1:] and all(re.search(r"\d\d", row[0]) for row in (first.cells, header)):
        return False
    if is_variant(first.cells, header):
        return not any(body[0].cells == row.cells for row in previous[:_MAX_PREAMBLE_ROWS])
    if any(map(cell_kind, first.cells)) and not _has_year_labels(first, body):
        return False
    columns = {index for row in previous[-SAMPLE_ROWS:] for index, cell in enumerate(row.cells) if cell}
    own = {index for index, cell in enumerate(first.cells) if cell}
    if own - columns:
        return True
    labelled, typed = labelled_columns(first, body)
    if not 0 < typed == labelled or _has_missing_mark(first) or _recurs(first, previous[-SAMPLE_ROWS:]):
        return False
    # One word among numbers may be an odd value, so it takes a title or a change of columns too.
    changed = own != columns or any(usual_kind(body, i) != usual_kind(previous[-20:], i) for i in own)
    return changed or typed > 1 or start > 0 or is_titled


def is_variant(names: list[str], header: list[str]) -> bool:
    """Whether it is the same header for another year or unit, as "Price (EUR)" is beside "Price (USD)"."""
    others = [pair for pair in zip(names, header, strict=False) if pair[0] != pair[1]]
    if len(others) >= len(names) or any(map(cell_kind, chain(*others))):
        return False
    marks = ([(header_unit(name), _YEAR.findall(name)) for name in pair] for pair in others)
    return any(any(own) and any(other) and own != other for own, other in marks)


def find_start(rows: list[Row]) -> int:
    """How many rows of titles and remarks stand above the table."""
    sample = rows[:SAMPLE_ROWS]
    widths = [len(values_of(row)) for row in sample]
    usual = sorted(widths)[len(widths) * 3 // 4]
    if usual == 1:
        usual = max(widths[:_MAX_PREAMBLE_ROWS])
    for index, row in enumerate(sample[:_MAX_PREAMBLE_ROWS]):
        is_last = index == len(sample) - 1
        if widths[index] > max(1, usual / 2) or _groups_columns(row):
            # A full row of data under a sparse one means that the sparse one was no title.
            is_data = index and not is_last and not _is_header(row, sample[index + 1 :])
            return 0 if is_last or (is_data and widths[0] > 1) else index
    return 0


def _groups_columns(row: Row) -> bool:
    """A sparse row that reaches past the second column, or skips the first, labels groups of columns."""
    filled = [index for index, cell in enumerate(row.cells) if cell]
    return len(values_of(row)) > 1 and filled[-1] > 1 and not row.cells[filled[0]].endswith(":")


def count_header_rows(rows: list[Row], least: int = 1) -> int:
    """``least`` is how many rows a header has if there is one."""
    if len(rows) <= least or not _is_header(rows[least - 1], rows[least:SAMPLE_ROWS]):
        return 0
    if not _continues_header(rows[least - 1], rows[least], rows[least + 1 : SAMPLE_ROWS]):
        return least
    # A third row only under groups within groups.
    is_nested = all(1 < len(values_of(row)) < len(row.cells) - 1 for row in rows[least - 1 : least + 1])
    return least + 1 + (is_nested and _continues_header(rows[least], rows[least + 1], rows[least + 2 : SAMPLE_ROWS]))


def _continues_header(top: Row, second: Row, body: list[Row]) -> bool:
    """Whether the second row holds units, or labels within the groups that the top row names."""
    if not body or (any(map(cell_kind, second.cells)) and not _has_year_labels(second, body)):
        return False
    labelled, typed = labelled_columns(second, body)
    if not labelled or _recurs(second, body) or _has_missing_mark(second):
        return False
    if labelled == sum(map(bool, second.cells)):
        return True
    columns = sum(1 for above, below in zip(top.cells, second.cells, strict=False) if above or below)
    return len(values_of(top)) < columns and labelled > typed / 2


def _is_header(row: Row, body: list[Row]) -> bool:
    """Most tables have a header, so only evidence that the row is data counts against it."""
    labelled, typed = labelled_columns(row, body)
    kinds = enumerate(map(cell_kind, row.cells))
    if alike := sum(1 for index, kind in kinds if kind and kind == usual_kind(body, index)):
        return labelled > alike or (_counts_up(row) and not cell_kind(row.cells[0]))
    is_form = len(row.cells) == 2 and row.cells[0].endswith(":")
    return not is_form and (typed > 0 or not _recurs(row, body))


def _counts_up(row: Row) -> bool:
    """Columns headed 1, 2, 3 are rounds or months."""
    numbers = [int(cell) for cell in row.cells if cell.isdecimal() and len(cell) < 5]
    return len(numbers) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def labelled_columns(row: Row, body: list[Row]) -> tuple[int, int]:
    """How many columns of numbers, dates or the like this row labels, and how many there are."""
    kinds = [(cell, kind) for index, cell in enumerate(row.cells) if (kind := usual_kind(body, index))]
    return sum(1 for cell, kind in kinds if cell and cell_kind(cell) != kind), len(kinds)


def _has_year_labels(row: Row, body: list[Row]) -> bool:
    typed = [index for index, cell in enumerate(row.cells) if cell_kind(cell)]
    return len(typed) > 1 and all(cell_kind(row.cells[i]) == "year" != usual_kind(body, i) for i in typed)


def _recurs(row: Row, body: list[Row]) -> bool:
    """A value that stands again in its own column is data, unless the whole header is repeated."""
    filled = [(index, cell) for index, cell in enumerate(row.cells) if cell]
    for other in body:
        same = sum(1 for index, cell in filled if other.cells[index : index + 1] == [cell])
        if 0 < same <= len(filled) / 2 and len(values_of(row)) == len(filled):
            return True
    return False


def usual_kind(rows: list[Row], column: int) -> str:
    cells = (row.cells[column] for row in rows[:20] if column < len(row.cells))
    kinds = [cell_kind(cell) for cell in cells if cell and not is_error(cell) and cell.lower() not in _MISSING]
    if not kinds:
        return ""
    return max(("", "number", "year", "date", "identifier"), key=lambda kind: kinds.count(kind) + bool(kind) / 2)


def cell_kind(cell: str) -> str:
    """What sort of value a cell holds; empty for words."""
    if len(cell) > _MAX_VALUE_LENGTH:
        return ""
    cell = cell.strip("~")
    if _YEAR.fullmatch(cell):
        return "year"
    if _IDENTIFIER.fullmatch(cell):
        return "identifier"
    if date_title(cell):
        return "date"
    return "number" if _NUMBER.fullmatch(cell) else ""


def values_of(row: Row) -> set[str]:
    return set(row.cells) - {""}


def _has_missing_mark(row: Row) -> bool:
    return not _MISSING.isdisjoint(map(str.lower, row.cells)) or any(map(is_error, row.cells))


def _is_banner(row: Row) -> bool:
    return len(row.cells) > 1 and len(set(row.cells)) == 1
