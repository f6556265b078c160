"""Rows of a sheet that may hold no current record: struck out in part, or only waiting to be filled in."""

from collections import Counter

from tedder.core.regex import regex
from tedder.documents.document import Row
from tedder.tables.field_types import kind_of
from tedder.tables.finders.drawn.total_labels import label_strength
from tedder.text.column import is_error, is_struck

_NOTHING = regex(r"(?:[^\w\s]|[A-Z]{3})? ?0+(?:[.,:]0+)* ?(?:[^\w\s]|[A-Z]{3})?|[-–—]|FALSE|1899-12-3[01]")
_SAMPLE = 200
_USUAL = 0.9


def is_half_struck(row: Row) -> bool:
    """Whether its first cell or first name is struck out, which may withdraw the row or only that cell."""
    if "~~" not in row.text:
        return False
    filled = list(filter(None, row.cells))
    names = [cell for cell in filled if kind_of(cell.strip("~")) == "text"]
    return any(map(is_struck, filled[:1] + names[:1]))


def find_fillers(rows: list[Row]) -> set[int]:
    """Rows in which formulas were filled down past the entries. They lack what every record has."""
    suspects = {index for index, row in enumerate(rows) if row.state == "computed"} | _idle_tail(rows)
    records = [row for index, row in enumerate(rows[: len(suspects) + _SAMPLE]) if index not in suspects]
    if not suspects or not records:
        return set()
    counts = Counter(column for row in records for column, cell in enumerate(row.cells) if cell)
    usual = [column for column, count in counts.items() if count >= _USUAL * len(records)]
    return {index for index in suspects if not all(_cell(rows[index], column) for column in usual)}


def _idle_tail(rows: list[Row]) -> set[int]:
    """The last rows, if they hold only zeros, errors, a running number and values that are carried down."""
    if not (end := len(rows)):
        return set()
    while end > max(1, len(rows) - 5) and any(map(label_strength, rows[end - 1].cells)):
        end -= 1
    start = end
    while start > 1 and _adds_nothing(rows[start - 1], rows[start - 2]):
        start -= 1
    is_plain = any(_is_nothing(cell) for row in rows[start:end] for cell in row.cells)
    has_words = any(kind_of(cell) != "number" and cell and not _is_nothing(cell) for cell in rows[end - 1].cells)
    if end - start < (1 if is_plain and not has_words else 2 if is_plain else 3):
        return set()
    # Without a column of names that stays empty, they may be records in which nothing happened.
    last, first = rows[start - 1], rows[start]
    lacking = [cell for column, cell in enumerate(last.cells) if cell and not _cell(first, column)]
    has_names = any(kind_of(cell) in ("text", "date") for cell in lacking)
    return set(range(start, end)) if has_names or len(lacking) * 2 >= len(last.cells) else set()


def _adds_nothing(row: Row, above: Row) -> bool:
    for column, cell in enumerate(row.cells):
        before = _cell(above, column)
        counts_on = not column and len(cell) < 10 and cell.isdecimal() and before == str(int(cell) - 1)
        if cell and not (_is_nothing(cell) or counts_on or cell == before):
            return False
    return True


def _is_nothing(cell: str) -> bool:
    return bool(_NOTHING.fullmatch(cell)) or is_error(cell)


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""
