"""CSV and TSV, as spreadsheets and people save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from tedder.documents.document import Block, Document, Lines, Row
from tedder.documents.headings import place_headings
from tedder.documents.raw import RawFile
from tedder.documents.tables import sheet_blocks

# Ties go to the earlier one: a comma may be a decimal mark, and a bar may part a list in a cell.
_DELIMITERS = "\t;,|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_SAMPLE_ROWS = 200
_MAX_LINES_IN_ROW = 2000
_MAX_FIELD = 2**31 - 1


def read_delimited(raw: RawFile) -> Document:
    lines = raw.text().split("\n")
    declared = _SEPARATOR_LINE.fullmatch(lines[0])
    if declared:
        lines[0] = ""
    delimiter = declared[1] if declared and declared[1] in _DELIMITERS + ": ^~" else _find_delimiter(lines)
    broken: list[int] = []
    runs: list[list[Row]] = [[]]
    for row in _rows(lines, delimiter, broken):
        if any(row.cells):
            runs[-1].append(row)
        elif runs[-1]:
            runs.append([])
    comments = _take_comments(runs[0])
    blocks = comments + place_headings(sheet_blocks([run for run in runs if run]))
    warnings = [f"line {line} has a quote mark that is never closed; its cells may be off" for line in broken[:10]]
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


def _rows(lines: list[str], delimiter: str, broken: list[int]) -> Iterator[Row]:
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
                broken.append(index + 1)
                cells, count = text.split(delimiter), 1
            text = "\n".join(lines[index : index + count])
        yield Row([cell.strip() for cell in cells], text, None, index + 1)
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


def _take_comments(rows: list[Row]) -> list[Block]:
    """Remove the ``# remarks`` that instruments write above the header."""
    count = next((index for index, row in enumerate(rows) if not row.text.startswith("#")), 0)
    if count and len(rows[count - 1].cells) == len(rows[count].cells) > 1 and all(rows[count - 1].cells[:2]):
        count -= 1
    comments, rows[:count] = rows[:count], []
    return [Lines("\n".join(row.text for row in comments), line=comments[0].line)] if comments else []
