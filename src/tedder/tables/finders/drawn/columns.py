"""What a table's columns say about each other: decimal marks, labels left blank, and shifted cells."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from tedder.core.regex import regex
from tedder.documents.document import Row
from tedder.documents.long_rows import irregular
from tedder.tables.table import MISSING, Field, Mask
from tedder.text.numbers import DecimalMark, decimal_mark
from tedder.text.packed import Cells

SHEET_ENDINGS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_GERMAN = regex(r"(?i)betrag|preis|umsatz|anzahl|menge|einwohner|kosten|gehalt|datum|\b(?:jahr|wert|stadt|ort)\b")
_DOTTED_DATE = regex(r"\d\d\.\d\d\.\d{4}")
_OPTIONAL = regex(r"(?i)note|comment|remark|flag|mark|nick|prefix|bemerk|notiz|parent|optional|(?:\b|_)id\b")
_COMMA_IN_TEXT = regex(r"\d,\d\d? ?[^\W\d]")
_QUOTED = regex(r'"[^"]*"')
_SAMPLE = 300


def delimiter_of(row: Row) -> str:
    """What parts the cells of a CSV row; empty for other formats."""
    text = _QUOTED.sub("", row.text)
    return next((mark for mark in "\t;," if text.count(mark) >= len(row.cells) - 1 > 0), "").strip()


def decimal_hint(columns: list[Cells], names: list[str], delimiter: str, file: PurePath) -> DecimalMark:
    samples = [
        list(filter(None, each.only(slice(None, None, len(each.codes) // _SAMPLE + 1)).texts())) for each in columns
    ]
    marks = set(map(decimal_mark, samples)) - {""}
    if file.suffix.lower() in SHEET_ENDINGS:
        # True numbers come with a point in any language; only text cells have commas.
        if "," not in marks:
            return "."
        return "" if "." in marks else ";"
    if len(marks) == 1:
        return marks.pop()
    if marks:
        return ";" if delimiter == ";" else ""
    is_german = any(map(_GERMAN.search, names)) or any(map(_has_decimal_commas, samples))
    if delimiter == ";":
        return "," if is_german or any(_DOTTED_DATE.match(sample[0]) for sample in samples if sample) else ";"
    return ";" if is_german else ""


def _has_decimal_commas(texts: list[str]) -> bool:
    return sum(1 for text in texts if _COMMA_IN_TEXT.search(text[:100])) * 2 > len(texts)


def fill_down(columns: list[Cells], fields: list[Field]) -> int:
    """Repeat group labels that are written once, in the leftmost columns. Returns how many columns that were."""
    above = np.zeros(len(columns[0].codes), bool)
    for index, (column, field) in enumerate(zip(columns[:-1], fields, strict=False)):
        written = column.filled()
        if written.all() or not written[0] or not _are_group_labels(field, written, above):
            return index
        is_ordered = field.kind != "text"
        if written.mean() > (0.7 if is_ordered else 0.6):
            if written.mean() <= (0.85 if is_ordered else 0.75) and (~written).sum() > 1:
                field.doubt = "its empty cells may stand for the value above them"
            return index
        columns[index] = column.only(np.maximum.accumulate(written * np.arange(len(written))))
        above = written
    return len(columns) - 1


def _are_group_labels(field: Field, written: Mask, above: Mask) -> bool:
    codes = field.codes[written]
    if field.kind in ("flag", "clock") or _OPTIONAL.search(field.name) or len(set(codes.tolist())) < 2:
        return False
    if above.any():
        return bool(written[above].all() and field.kind == "text")
    # A label that comes twice is an ordinary value, in a column with gaps.
    if len(set(codes.tolist())) < len(codes) * 0.9:
        return False
    numbers = field.row_numbers()[written]
    is_sorted = (np.diff(numbers) > 0).all() or (np.diff(numbers) < 0).all()
    return field.kind == "text" or bool(is_sorted and (field.kind == "date" or (numbers % 1 == 0).all()))


def find_shifted(rows: Sequence[Row], last: Cells, fields: list[Field], delimiter: str) -> list[int]:
    """Rows with too few cells, where it cannot be told that the last ones are those left off."""
    width = len(fields)
    short = [index for index, row in irregular(rows) if len(row.cells) < width or not row.cells[width - 1]]
    lengths = {index: length for index in short if (length := _written_length(rows[index], delimiter)) < width}
    if not lengths:
        return []
    is_whole = np.ones(len(rows), bool)
    is_whole[list(lengths)] = False
    known = [{field.values[code] for code in np.unique(field.codes[is_whole]) if code != MISSING} for field in fields]
    is_rare = len(lengths) == (~last.filled()).sum() and len(lengths) * 5 <= len(rows)

    def is_shifted(row: int, length: int) -> bool:
        for field, own, following in zip(fields[:length], known, known[1:], strict=False):
            text = field.text_at(row)
            if text and text not in own:
                is_mistyped = field.kind != "text" and np.isnan(field.numbers[field.codes[row]])
                if is_mistyped or (field.kind == "text" and text in following):
                    return True
        final, lacking = fields[length - 1], fields[length]
        code = final.codes[row]
        return is_rare and lacking.kind != "text" and code != MISSING and not np.isnan(final.numbers[code])

    return [row for row, length in lengths.items() if is_shifted(row, length)]


def _written_length(row: Row, delimiter: str) -> int:
    """The reader pads short rows."""
    return min(len(row.cells), _QUOTED.sub("", row.text).count(delimiter) + 1) if delimiter else len(row.cells)
