"""CSV and TSV, as spreadsheets and people save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile

from tedder.core.regex import regex
from tedder.documents.document import LEFT_OUT, Block, Document, Lines, Row, Table
from tedder.documents.headings import place_headings
from tedder.documents.raw import RawFile
from tedder.documents.sheet_layout import runs_of, sheet_blocks
from tedder.documents.tables import labelled_columns
from tedder.text.column import is_error

# Ties go to the earlier one: a comma may be a decimal mark, and a bar may part a list in a cell.
_DELIMITERS = "\t;,|"
_SEPARATOR_LINE = regex(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_COMMENT = regex(r"#(?![\d,;\t|])|// |-- ")
LONG_FROM = 10_000
END_LINES = 1000
"""Of a file with more lines than the first, all but the second number at each end may be read by column."""
_SAMPLE_ROWS = 200
_MAX_LINES_IN_ROW = 2000
_MAX_FIELD = 2**31 - 1


def read_delimited(raw: RawFile) -> Document:
    text = raw.text()
    head = text[: _line_break(text, 2 * _MAX_LINES_IN_ROW)].split("\n")
    delimiter = _delimiter(head)
    if text.count("\n") > LONG_FROM and (document := _read_long(text, head, delimiter)):
        return document
    broken: list[int] = []
    lines = [head[0], *text.split("\n")[1:]]
    return _document(list(_rows(lines, delimiter, broken)), delimiter, broken)


def _read_long(text: str, head: list[str], delimiter: str) -> Document | None:
    """The layout is found from the file's ends. None unless all between them carries on one table."""
    from tedder.documents.delimited_columns import has_names, read_columns
    from tedder.documents.long_rows import LongRows

    broken: list[int] = []
    before = list(takewhile(lambda row: (row.line or 0) <= END_LINES, _rows(head, delimiter, broken)))
    last, end = before[-1], len(text)
    for _ in range(END_LINES):
        end = text.rindex("\n", 0, end)
    start = _line_break(text, (last.line or 0) + last.text.count("\n"))
    csv.field_size_limit(_MAX_FIELD)
    if not (read := read_columns(text, start, end, delimiter, len(last.cells))):
        return None
    middle, end = read
    after = list(_rows(text[end + 1 :].split("\n"), delimiter, broken, text.count("\n", 0, end) + 2))
    document = _document(before + after, delimiter, broken)
    for table in (each for each in document.blocks if isinstance(each, Table)):
        rows = list(table.rows)
        seam = next((at + 1 for at, row in enumerate(rows[:-1]) if row is last and rows[at + 1] is after[0]), 0)
        width = len(table.header[-1].cells if table.header else last.cells)
        is_whole = width <= len(middle.cells) and not any(any(each.values) for each in middle.cells[width:])
        if seam and is_whole and not any(has_names(middle, row.cells) for row in table.header):
            table.rows = LongRows(rows[:seam], middle, rows[seam:])
            return document
    return None


def _line_break(text: str, number: int) -> int:
    """Where the line of this number ends."""
    at = -1
    for _ in range(number):
        if (at := text.find("\n", at + 1)) < 0:
            return len(text)
    return at


def _delimiter(lines: list[str]) -> str:
    """A first line that only declares it is emptied."""
    declared = _SEPARATOR_LINE.fullmatch(lines[0])
    if declared:
        lines[0] = ""
    plain = [line for line in lines[: 10 * _SAMPLE_ROWS] if not _COMMENT.match(line)]
    is_declared = declared and declared[1] in _DELIMITERS + ": ^~"
    return declared[1] if declared and is_declared else _find_delimiter(plain if any(plain) else lines)


def _document(rows: list[Row], delimiter: str, broken: list[int]) -> Document:
    runs: list[list[Row]] = [[]]
    rows, comments = _without_comments(rows)
    for row in rows:
        if any(row.cells):
            runs[-1].append(row)
        elif runs[-1]:
            runs.append([])
    top = next((run[0].line or 0 for run in runs if run), 0)
    above, below = ([row for row in comments if ((row.line or 0) < top) is side] for side in (True, False))
    blocks = [
        *_remarks(above),
        *place_headings(sheet_blocks([run for run in runs if run], delimiter)),
        *_remarks(below),
    ]
    broken = sorted(set(broken) - {row.line for row in comments})
    warnings = [f"line {line} has a quote mark that is never closed; its cells may be off" for line in broken[:10]]
    if below:
        warnings.append(f"{LEFT_OUT}comment lines ({len(below):,}), such as line {below[0].line}")
    return Document("tsv" if delimiter == "\t" else "csv", blocks, warnings=warnings)


def is_delimited(start: str) -> bool:
    """Whether text with no telling name is a table: every line has the same, tightly set, fields."""
    lines = [line for line in start.splitlines()[:-1] if line]
    if len(lines) < 3 or any(line[0] in " \t|" for line in lines):
        return False
    for delimiter in "\t;,":
        widths = {len(row.cells) for row in _rows(lines, delimiter, [])}
        is_tight = delimiter == "\t" or (f"{delimiter} " not in lines[0] and not lines[0].endswith(delimiter))
        if len(widths) == 1 and widths != {1} and is_tight and not re.search(r"\d\d:\d\d", lines[0]):
            return True
    return False


def _find_delimiter(lines: list[str]) -> str:
    def evenness(delimiter: str) -> float:
        rows = [row for row in islice(_rows(lines, delimiter, []), _SAMPLE_ROWS) if any(row.cells)]
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        if not widths:
            return 0
        width, count = widths.most_common(1)[0]
        # One column of decimal commas or of sentences: the header has no delimiter, all else has.
        if delimiter == "," and len(rows[0].cells) == 1 and _is_one_column(rows[1:]):
            return 0
        stray_quotes = sum(1 for row in rows if any(cell.count('"') % 2 for cell in row.cells))
        score = (count + widths.total() - stray_quotes) / len(rows)
        return score + min(width, 10) / 1000 * (delimiter in "\t;") if score > 0.5 else 0

    best = max(_DELIMITERS, key=evenness)
    if evenness(best):
        return best
    return "," if any(line.startswith('"') or ',"' in line for line in lines[:_SAMPLE_ROWS]) else "\x1f"


def _is_one_column(rows: list[Row]) -> bool:
    return all(re.fullmatch(r"-?[\d.]+(?:,\d+)?\D*", row.text) for row in rows)


def _rows(lines: list[str], delimiter: str, broken: list[int], first: int = 1) -> Iterator[Row]:
    """Every row with its source text. The numbers of lines with an unclosed quote go into ``broken``."""
    csv.field_size_limit(_MAX_FIELD)
    index = 0
    while index < len(lines):
        text, count = lines[index], 1
        if '"' not in text:
            cells = text.split(delimiter)
        else:
            cells, count = _quoted_row(lines, index, delimiter)
            if not count:
                broken.append(index + first)
                cells, count = text.split(delimiter), 1
            text = "\n".join(lines[index : index + count])
        yield Row([cell.strip() for cell in cells], text, None, index + first)
        index += count


def _quoted_row(lines: list[str], start: int, delimiter: str) -> tuple[list[str], int]:
    """The cells, and the lines they take: none if a stray quote would swallow the rows below."""
    for escape in (None, "\\") if '\\"' in lines[start] else (None,):
        source = (lines[index] + "\n" for index in range(start, min(start + _MAX_LINES_IN_ROW, len(lines))))
        reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True, escapechar=escape)
        try:
            return next(reader), reader.line_num
        except csv.Error:
            continue
    if lines[start].count('"') % 2:
        return [], 0
    return next(csv.reader([lines[start]], delimiter=delimiter, skipinitialspace=True)), 1


def _without_comments(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The rows, and the ``# remarks`` among them. A header or a value may start with the same mark."""
    marked = {n for n, row in enumerate(rows) if _COMMENT.match(row.text) and not is_error(row.cells[0])}
    others = [n for n, row in enumerate(rows) if n not in marked and any(row.cells)] if marked else []
    if not others:
        return rows, []
    first = others[0]
    width = Counter(len(rows[n].cells) for n in others).most_common(1)[0][0]
    is_value = {n for n in marked if len(rows[n].cells) == width and rows[n].cells[0][:3].count(" ") == 0}
    is_header = first - 1 in marked and len(rows[first - 1].cells) == width > 1 and all(rows[first - 1].cells[:2])
    marked -= {n for n in is_value if n > first or width > 1}
    if is_header and not labelled_columns(rows[first], rows[first + 1 : first + _SAMPLE_ROWS])[0]:
        marked.discard(first - 1)
    return [row for n, row in enumerate(rows) if n not in marked], [rows[n] for n in sorted(marked)]


def _remarks(rows: list[Row]) -> list[Block]:
    return [Lines("\n".join(row.text for row in run), line=run[0].line) for run in runs_of(rows) if run]
