"""Find forms that set several labels side by side, each with its value."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from tedder.documents.pdf.cells import is_amount, is_bold
from tedder.documents.pdf.geometry import Run
from tedder.documents.pdf.hyphens import join_lines

_LONGEST_LABEL = 40


@dataclass(slots=True)
class Field:
    """``last`` is the last line of the value."""

    label: Run
    value: str = ""
    last: Run | None = None


def fields_of(cells: list[Run]) -> list[Field]:
    """The line's fields, if it is nothing else. A label ends in a colon, or is bold where its value is not."""
    fields: list[Field] = []
    for cell, following in zip_longest(cells, cells[1:]):
        awaited = bool(fields) and not fields[-1].last
        stands_out = not awaited and following and is_bold([cell]) and not is_bold([following])
        is_words = len(cell.text) < _LONGEST_LABEL and cell.text[0].isalpha() and not is_amount(cell.text)
        if is_words and (cell.text[-1] in ":：" or stands_out):
            fields.append(Field(cell))
        elif awaited:
            fields[-1].value, fields[-1].last = cell.text, cell
        else:
            return []
    return fields if len(cells) > 1 else []


def find_forms(rows: list[list[Run]]) -> Iterator[tuple[range, list[Field]]]:
    """Each form's lines, and its fields column by column."""
    start = 0
    while start < len(rows):
        fields: list[Field] = []
        end, wide = start, 0
        while end < len(rows):
            more = fields_of(rows[end]) if len(rows[end]) > 1 else []
            if not more and not _wraps(rows[end], fields):
                # A label that is centred on its value stands below the value's first line.
                more = _opened_by(rows[end], rows[end + 1]) if end + 1 < len(rows) else []
                if not more:
                    break
                end += 1
            fields += more
            end, wide = end + 1, wide + (len(more) > 1)
        labels = [field.label for field in fields]
        has_header = start > 0 and len(rows[start - 1]) > 3 and is_bold(rows[start - 1])
        colons = all(label.text[-1] in ":：" for label in labels)
        filled = 2 * sum(bool(field.value) for field in fields) >= len(fields)
        distinct = len({label.text for label in labels}) == len(labels)
        if wide and filled and (colons or (wide > 1 and distinct and not has_header)):
            yield range(start, end), _by_column(fields)
        start = max(end, start + 1)


def _wraps(cells: list[Run], fields: list[Field]) -> bool:
    """Add a lone cell to the value right above it, if there is one."""
    cell = cells[0]
    for field in fields[-4:] if len(cells) == 1 else []:
        if field.last and abs(field.last.x0 - cell.x0) < 2 and cell.y - field.last.y < 1.6 * cell.size:
            field.value, field.last = join_lines(field.value, cell.text), cell
            return True
    return False


def _opened_by(cells: list[Run], below: list[Run]) -> list[Field]:
    """The fields of the line below, if a lone cell is the start of one of their values."""
    cell = cells[0]
    fields = fields_of(below) if len(cells) == 1 and below[0].y - cell.y < 0.8 * cell.size else []
    for field in fields:
        if field.last and abs(field.last.x0 - cell.x0) < 2:
            field.value = join_lines(cell.text, field.value)
            return fields
    return []


def _by_column(fields: list[Field]) -> list[Field]:
    first_value = min((field.last.x0 for field in fields if field.last), default=0)
    return sorted(fields, key=lambda field: field.label.x0 > first_value)
