"""Rows to tables: find the titles and headers that nothing marks."""

import re

from tedder.documents.document import Block, Heading, Paragraph, Row, Table
from tedder.documents.headings import UNPLACED, date_title

_MAX_PREAMBLE_ROWS = 20
_MAX_VALUE_LENGTH = 200
_SAMPLE_ROWS = 60
_NUMBER = re.compile(r"[-+−(]?[$€£¥]? ?-?\.?\d[\d.,'’ \xa0\u202f]*(?:[eE][-+]?\d+)?(?:[%$€£]|EUR|USD)?\)?")
_MISSING = {"-", "–", "—", "?", "n/a", "na", "nan", "null", "none", "unknown"}
_YEAR = re.compile(r"(?:1[6-9]|20)\d\d")
_IDENTIFIER = re.compile(r"\S+@\S+\.\w+|https?://\S+|\d{4}-\d\d-\d\d[T ]\S+|\d\d?:\d\d(?::\d\d)?")


def table_blocks(rows: list[Row], header_rows: int | None = None) -> list[Block]:
    """One drawn table. ``header_rows`` is None when the file does not say."""
    header = [row for row in rows[: header_rows or 0] if any(row.cells)]
    body = [row for row in rows[header_rows or 0 :] if any(row.cells)]
    if header_rows is None and body:
        count = _count_header_rows(body, _is_banner(body[0]) + 1)
        header, body = body[:count], body[count:]
    if not body:
        header, body = [], header
    return [Table(header, body)] if body else []


def sheet_blocks(runs: list[list[Row]]) -> list[Block]:
    """The titles, tables and notes of a sheet, given its runs of rows between blank ones."""
    blocks: list[Block] = []
    for rows in _separate_tables(runs):
        start = _find_start(rows)
        blocks += (_note(row, is_title=index == 0) for index, row in enumerate(rows[:start]))
        count = _count_header_rows(rows[start : start + _SAMPLE_ROWS])
        header, body = rows[start : start + count], rows[start + count :]
        _drop_empty_last_columns(rows[start:])
        for repeated in header:
            body = [row for row in body if row.cells != repeated.cells]
        width = max((len(row.cells) for row in header), default=0)
        for row in body:
            if len(row.cells) < width:
                row.cells += [""] * (width - len(row.cells))
        notes = _closing_notes(runs, body) if width > 1 else 0
        blocks.append(Table(header, body[: len(body) - notes]) if body else Table([], header))
        blocks += (_note(row, is_title=False) for row in body[len(body) - notes :])
    return blocks


def _drop_empty_last_columns(rows: list[Row]) -> None:
    if rows[0].cells[-1]:
        return
    width = max(index for row in rows for index, cell in enumerate(row.cells, 1) if cell)
    for row in rows:
        del row.cells[width:]


def _separate_tables(runs: list[list[Row]]) -> list[list[Row]]:
    """Blank rows part two tables only where a different header follows them."""
    tables: list[list[Row]] = []
    waiting: list[Row] = []
    for run in runs:
        if len(run) <= _MAX_PREAMBLE_ROWS and all(len(_values(row)) == 1 for row in run):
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
    start = _find_start(run)
    first, body = run[start], run[start + 1 : start + _SAMPLE_ROWS]
    if not body or any(first.cells == row.cells for row in previous[:_MAX_PREAMBLE_ROWS]):
        return False
    if any(map(_kind, first.cells)) and not _has_year_labels(first, body):
        return False
    columns = {index for row in previous[-_SAMPLE_ROWS:] for index, cell in enumerate(row.cells) if cell}
    own = {index for index, cell in enumerate(first.cells) if cell}
    if own - columns:
        return True
    labelled, typed = _labelled_columns(first, body)
    if not 0 < typed == labelled or _has_missing_mark(first) or _recurs(first, previous[-_SAMPLE_ROWS:]):
        return False
    # One word among numbers may be an odd value, so it takes a title or a change of columns too.
    changed = own != columns or any(_usual_kind(body, i) != _usual_kind(previous[-20:], i) for i in own)
    return changed or typed > 1 or start > 0 or is_titled


def _find_start(rows: list[Row]) -> int:
    """How many rows of titles and remarks stand above the table."""
    sample = rows[:_SAMPLE_ROWS]
    widths = [len(_values(row)) for row in sample]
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
    return len(_values(row)) > 1 and filled[-1] > 1 and not row.cells[filled[0]].endswith(":")


def _count_header_rows(rows: list[Row], least: int = 1) -> int:
    """``least`` is how many rows a header has if there is one."""
    if len(rows) <= least or not _is_header(rows[least - 1], rows[least:_SAMPLE_ROWS]):
        return 0
    return least + _continues_header(rows[least - 1], rows[least], rows[least + 1 : _SAMPLE_ROWS])


def _continues_header(top: Row, second: Row, body: list[Row]) -> bool:
    """Whether the second row holds units, or labels within the groups that the top row names."""
    if not body or (any(map(_kind, second.cells)) and not _has_year_labels(second, body)):
        return False
    labelled, typed = _labelled_columns(second, body)
    if not labelled or _recurs(second, body) or _has_missing_mark(second):
        return False
    if labelled == sum(map(bool, second.cells)):
        return True
    columns = sum(1 for above, below in zip(top.cells, second.cells, strict=False) if above or below)
    return len(_values(top)) < columns and labelled > typed / 2


def _is_header(row: Row, body: list[Row]) -> bool:
    """Most tables have a header, so only evidence that the row is data counts against it."""
    labelled, typed = _labelled_columns(row, body)
    kinds = enumerate(map(_kind, row.cells))
    if alike := sum(1 for index, kind in kinds if kind and kind == _usual_kind(body, index)):
        return labelled > alike or (_counts_up(row) and not _kind(row.cells[0]))
    is_form = len(row.cells) == 2 and row.cells[0].endswith(":")
    return not is_form and (typed > 0 or not _recurs(row, body))


def _counts_up(row: Row) -> bool:
    """Columns headed 1, 2, 3 are rounds or months."""
    numbers = [int(cell) for cell in row.cells if cell.isdecimal() and len(cell) < 5]
    return len(numbers) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _labelled_columns(row: Row, body: list[Row]) -> tuple[int, int]:
    """How many columns of numbers, dates or the like this row labels, and how many there are."""
    kinds = [(cell, kind) for index, cell in enumerate(row.cells) if (kind := _usual_kind(body, index))]
    return sum(1 for cell, kind in kinds if cell and _kind(cell) != kind), len(kinds)


def _has_year_labels(row: Row, body: list[Row]) -> bool:
    typed = [index for index, cell in enumerate(row.cells) if _kind(cell)]
    return len(typed) > 1 and all(_kind(row.cells[i]) == "year" != _usual_kind(body, i) for i in typed)


def _recurs(row: Row, body: list[Row]) -> bool:
    """A value that stands again in its own column is data, unless the whole header is repeated."""
    filled = [(index, cell) for index, cell in enumerate(row.cells) if cell]
    for other in body:
        same = sum(1 for index, cell in filled if other.cells[index : index + 1] == [cell])
        if 0 < same <= len(filled) / 2 and len(_values(row)) == len(filled):
            return True
    return False


def _usual_kind(rows: list[Row], column: int) -> str:
    kinds = [_kind(row.cells[column]) for row in rows[:20] if column < len(row.cells) and row.cells[column]]
    if not kinds:
        return ""
    return max(("", "number", "year", "date", "identifier"), key=lambda kind: kinds.count(kind) + bool(kind) / 2)


def _kind(cell: str) -> str:
    """What sort of value a cell holds; empty for words."""
    if len(cell) > _MAX_VALUE_LENGTH:
        return ""
    if _YEAR.fullmatch(cell):
        return "year"
    if _IDENTIFIER.fullmatch(cell):
        return "identifier"
    if date_title(cell):
        return "date"
    return "number" if _NUMBER.fullmatch(cell) else ""


def _values(row: Row) -> set[str]:
    return set(row.cells) - {""}


def _has_missing_mark(row: Row) -> bool:
    return not _MISSING.isdisjoint(map(str.lower, row.cells))


def _is_banner(row: Row) -> bool:
    return len(row.cells) > 1 and len(set(row.cells)) == 1


def _closing_notes(runs: list[list[Row]], body: list[Row]) -> int:
    """How many remarks, such as a source, stand apart under the last table."""
    last = runs[-1]
    if len(last) >= len(body) or last[-1] is not body[-1]:
        return 0
    return len(last) if all(len(_values(row)) == 1 and row.text.count(" ") > 1 for row in last) else 0


def _note(row: Row, is_title: bool) -> Block:
    values = _values(row)
    if len(values) > 1:
        return Paragraph(row.text.rstrip("\t,;"), row.page, row.line)
    value = values.pop()
    # A quote mark is doubled in the source, and the text must be the source's.
    text = value if value in row.text else row.text
    if is_title and len(text) <= 200 and "\n" not in text:
        return Heading(text, UNPLACED, row.page, row.line)
    return Paragraph(text, row.page, row.line)
