"""Tables in plain text: columns parted by bars or tabs, or lined up with spaces."""

import re
from collections import Counter
from itertools import pairwise

from tedder.core.regex import regex
from tedder.documents.document import Block, Heading, Lines, Paragraph, Row, Table
from tedder.documents.tables import table_blocks
from tedder.tables.field_types import kind_of

_RULE = regex(r"[-=+|:_ \t─━═┼┌┐└┘├┤┬┴╪╞╡]*")
_BAR = regex("[|│]")
_GAP = regex(r"\S {2,}\S")
_ROW_COUNT = regex(r"\(\d+ rows?\)")
_MAX_NAME_LENGTH = 40
_MAX_LINE_LENGTH = 1000


def plain_table(block: Lines | Paragraph) -> Table | None:
    """The block as a table, if all of it is one and its first line names the columns."""
    start = block.text[:_MAX_LINE_LENGTH]
    if "\n" not in start or not ("  " in start or "\t" in start or _BAR.search(start)):
        return None
    lines = block.text.split("\n")
    numbered = [(i, line) for i, line in enumerate(lines) if not (_RULE.fullmatch(line) or _ROW_COUNT.fullmatch(line))]
    if numbered and not (_GAP.search(title := numbered[0][1]) or _BAR.search(title) or "\t" in title):
        del numbered[0]
    texts = [line for _, line in numbered]
    if len(texts) < 3 or not (grid := _parted(texts) or _aligned(texts)):
        return None
    if not all(0 < len(name) <= _MAX_NAME_LENGTH and not name.endswith(":") for name in grid[0][1:]):
        return None
    if grid[0][0].endswith(":") or any(mark in texts[0] for mark in ("=", "{", ": ")):
        return None
    rows = [
        Row(cells, text, block.page, block.line and block.line + offset)
        for cells, (offset, text) in zip(grid, numbered, strict=True)
    ]
    has_rule = numbered[1][0] > numbered[0][0] + 1 and bool(lines[numbered[0][0] + 1].strip())
    has_figures = any(name[:1].isdigit() and not (name.isdecimal() and len(name) == 4) for name in grid[0])
    if not has_rule and (has_figures or not (_BAR.search(texts[0]) or _labels_values(grid))):
        return None
    tables = table_blocks(rows, 1 if has_rule else None)
    return tables[0] if tables and isinstance(tables[0], Table) and tables[0].header else None


def ruled_table(above: Block, block: Lines | Paragraph) -> Table | None:
    """A header over a row of dashes reads as a heading, and the rows as its text."""
    if not (isinstance(above, Heading) and above.line and block.line == above.line + 2 and _GAP.search(above.text)):
        return None
    # The reader strips the indent, so the columns are told by their gaps.
    lines = [above.text, "---", *block.text.split("\n")]
    grid = [re.split(r" {2,}", line.strip()) for line in lines if not _RULE.fullmatch(line)]
    if len(set(map(len, grid))) > 1 or len(grid) < 3:
        return plain_table(Lines("\n".join(lines), block.page, above.line))
    places = [(line, number) for number, line in enumerate(lines, above.line) if not _RULE.fullmatch(line)]
    rows = [Row(cells, line, block.page, number) for cells, (line, number) in zip(grid, places, strict=True)]
    return Table(rows[:1], rows[1:])


def _parted(lines: list[str]) -> list[list[str]] | None:
    if _BAR.search(lines[0]):
        is_framed = lines[0].lstrip()[0] in "|│"
        grid = [_BAR.split(line.strip().rstrip("|│")[is_framed:] if is_framed else line) for line in lines]
    elif "\t" in lines[0].strip():
        grid = [line.split("\t") for line in lines]
    else:
        return None
    width, count = Counter(map(len, grid)).most_common(1)[0]
    is_even = width == len(grid[0]) > 1 and count >= len(grid) * 0.8
    return [[cell.strip() for cell in cells] for cells in grid] if is_even else None


def _aligned(lines: list[str]) -> list[list[str]] | None:
    """Columns end where every line has two spaces."""
    if not _GAP.search(lines[0]) or max(map(len, lines)) > _MAX_LINE_LENGTH:
        return None
    width = max(map(len, lines))
    blank = set(range(width))
    for line in lines:
        blank = {index for index in blank if line[index : index + 1] in ("", " ")}
        if not blank:
            return None
    outline = "".join(" " if index in blank else "x" for index in range(width))
    starts = [0, *(gap.end() for gap in re.finditer(r"(?<=x) {2,}", outline)), width]
    grid = [[line[start:end].strip() for start, end in pairwise(starts)] for line in lines]
    # A wide gap inside a cell means that two columns ran together.
    return grid if len(starts) > 2 and not any(map(_GAP.search, grid[0])) else None


def _labels_values(grid: list[list[str]]) -> bool:
    if any(kind_of(name) != "text" for name in grid[0] if not name.isdecimal()):
        return False
    columns = zip(*grid[1:6], strict=False)
    return any(any(column) and all(kind_of(cell) != "text" for cell in column if cell) for column in columns)
