"""Arrange a table's cells in columns and rows, under one header."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from tedder.documents.pdf.cells import is_amount, split_at_edges
from tedder.documents.pdf.geometry import Run
from tedder.documents.pdf.hyphens import join_lines

Span = tuple[float, float]

_MAX_HEADER_LINES = 7
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


@dataclass(slots=True)
class Grid:
    """A table as laid out. Each row comes with its page.

    A ``guessed`` header is a first row of words that nothing in its looks sets apart.
    """

    page: int
    columns: list[Span]
    header: list[str]
    rows: list[tuple[int, list[str]]]
    guessed: bool
    size: float
    bold: bool

    def absorb(self, other: "Grid") -> bool:
        """Take over the rows of ``other`` if it is this table's continuation."""
        repeated = bool(other.header) and _filled(other.header) == _filled(self.header)
        if other.header and not repeated and not other.guessed:
            return False
        places = self._places_of(other, repeated)
        if places is None:
            return False
        first = [(other.page, other.header)] if other.header and not repeated else []
        for page, cells in first + other.rows:
            row = [""] * len(self.columns)
            for place, cell in zip(places, cells, strict=True):
                row[place] = join_lines(row[place], cell)
            self.rows.append((page, row))
        return True

    def _places_of(self, other: "Grid", repeated: bool) -> list[int] | None:
        if repeated and len(other.columns) == len(self.columns):
            return list(range(len(self.columns)))
        places = [_nearest(self.columns, span) for span in other.columns]
        aligned = all(
            _overlap(self.columns[place], span) > -5
            for place, span in zip(places, other.columns, strict=True)
        )
        distinct = len(set(places))
        fits = aligned and distinct >= 0.8 * len(places) and distinct >= 0.6 * len(self.columns)
        return places if fits or repeated else None


@dataclass(slots=True)
class _GridLine:
    """One printed line of a table: a row, or a part of one."""

    cells: list[str]
    y: float
    size: float
    x0: float
    label_end: float
    bold: bool

    @property
    def label_only(self) -> bool:
        return bool(self.cells[0]) and not any(self.cells[1:])


def build_grid(lines: list[list[Run]], page: int) -> Grid:
    lines = split_at_edges(lines)
    count = _header_line_count(lines)
    columns = _find_columns(lines[count:], lines[:count])
    rows = _join_wrapped([_align(cells, columns) for cells in lines[count:]], columns)
    header = _merge_header(lines[:count], columns) if count else []
    guessed = not header and len(rows) > 2 and _could_be_header(rows)
    if guessed:
        header = rows.pop(0)
    plain = not any(_is_bold(cells) for cells in lines[:count])
    # Plain words above numbers may also be a first row whose numbers are missing.
    guessed = guessed or (count == 1 and plain and bool(header[0]) and not all(header))
    return Grid(
        page, columns, header, [(page, row) for row in rows], guessed, lines[0][-1].size, _is_bold(lines[0])
    )


def _filled(cells: list[str]) -> list[str]:
    return "".join(cells).split()


def _is_bold(cells: list[Run]) -> bool:
    return all(cell.words[0].font.bold for cell in cells)


def _header_line_count(lines: list[list[Run]]) -> int:
    """The lines before the first with a number, or the bold lines at the top."""
    left = min(cells[0].x0 for cells in lines)
    numeric = [any(is_amount(cell.text) for cell in cells) for cells in lines]
    bold = next((index for index, cells in enumerate(lines) if not _is_bold(cells) or numeric[index]), 0)
    count = numeric.index(True) if any(numeric) else 0
    labelled = sum(len(cells) > 1 and cells[0].x0 < left + cells[0].size for cells in lines[:count])
    mostly_numbers = 2 * sum(numeric) >= sum(len(cells) > 1 for cells in lines[count:])
    if count > _MAX_HEADER_LINES or not mostly_numbers or labelled > (1 if bold else 2):
        count = bold if bold <= _MAX_HEADER_LINES else 0
    # A lone label under the header starts the body.
    while (
        count and len(lines[count - 1]) == 1 and lines[count - 1][0].x0 < left + 3 * lines[count - 1][0].size
    ):
        if count > 1 and lines[count - 1][0].y - lines[count - 2][0].y < 0.8 * lines[count - 1][0].size:
            break
        count -= 1
    return count if any(len(cells) > 1 for cells in lines[count:]) else 0


def _could_be_header(rows: list[list[str]]) -> bool:
    first = rows[0]
    if len(first) == 2 and not all(is_amount(row[1]) for row in rows[1:]):
        return False  # Two columns of text are usually names and their values.
    return all(cell and len(cell) < 40 and not is_amount(cell) and cell[-1] != ":" for cell in first)


def _overlap(one: Span, other: Span) -> float:
    """Negative when the spans are apart."""
    return min(one[1], other[1]) - max(one[0], other[0])


def _nearest(columns: list[Span], span: Span) -> int:
    return max(range(len(columns)), key=lambda index: _overlap(columns[index], span))


def _touched(columns: list[Span], cell: Run) -> list[int]:
    return [index for index, (x0, x1) in enumerate(columns) if x0 < cell.x1 and cell.x0 < x1]


def _find_columns(body: list[list[Run]], header: list[list[Run]]) -> list[Span]:
    """Grow columns from the fullest lines first, so that a cell which spans two cannot fuse them."""
    columns: list[Span] = []
    for cells in sorted(body, key=lambda cells: (-len(cells), max(cell.x1 - cell.x0 for cell in cells))):
        for cell in cells:
            touched = _touched(columns, cell)
            if not touched:
                columns.append((cell.x0, cell.x1))
            elif len(touched) == 1:
                x0, x1 = columns[touched[0]]
                columns[touched[0]] = (min(x0, cell.x0), max(x1, cell.x1))
    names = max(header[::-1], key=len, default=[])
    if len(names) > len(columns):
        columns += [(cell.x0, cell.x1) for cell in names if not _touched(columns, cell)]
    return _fuse_staggered(sorted(columns), [*body, *header])


def _fuse_staggered(columns: list[Span], lines: list[list[Run]]) -> list[Span]:
    """Fuse neighbours that no line fills both of, as when dashes are centred and numbers are not."""
    used = [{_nearest(columns, (cell.x0, cell.x1)) for cell in cells} for cells in lines]
    fused, members = columns[:1], {0}
    for index, column in enumerate(columns[1:], 1):
        near = column[0] - fused[-1][1] < 3 * lines[0][0].size
        if near and not any(index in places and members & places for places in used):
            fused[-1] = (fused[-1][0], column[1])
            members.add(index)
        else:
            fused.append(column)
            members = {index}
    return fused


def _align(cells: list[Run], columns: list[Span]) -> _GridLine:
    texts = [""] * len(columns)
    for cell in cells:
        touched = _touched(columns, cell)
        place = touched[0] if touched and not is_amount(cell.text) else _nearest(columns, (cell.x0, cell.x1))
        texts[place] = f"{texts[place]} {cell.text}".lstrip()
    first = cells[0]
    return _GridLine(texts, first.y, max(cell.size for cell in cells), first.x0, first.x1, _is_bold(cells))


def _merge_header(lines: list[list[Run]], columns: list[Span]) -> list[str]:
    """One name for each column. A cell over several columns goes into the name of each."""
    names = [""] * len(columns)
    # Years, or names that repeat, need the line above to tell them apart.
    lowest = [cell.text for cell in lines[-1]]
    grouped = sum(bool(_YEAR.search(text)) for text in lowest) >= 2 or len(set(lowest)) < len(lowest)
    for number, cells in enumerate(lines):
        fullest_below = max(map(len, lines[number + 1 :]), default=0)
        for cell in cells:
            places = [_nearest(columns, (cell.x0, cell.x1))]
            spans = len(_touched(columns, cell)) != 1 or grouped
            if places != [0] and spans and len(cells) < max(fullest_below, len(columns) - 1):
                places = _spanned(cell, cells, columns) or places
            for place in places:
                names[place] = join_lines(names[place], cell.text)
    return names


def _spanned(cell: Run, line: list[Run], columns: list[Span]) -> list[int]:
    """The widest range of value columns that is centred under a header cell and under no other."""
    own = [
        index
        for index in range(1, len(columns))
        if max(line, key=lambda other: _overlap(columns[index], (other.x0, other.x1))) is cell
    ]
    ranges = [
        list(range(first, last + 1))
        for first in own
        for last in own
        if first <= last and abs(columns[first][0] + columns[last][1] - cell.x0 - cell.x1) < 4 * cell.size
    ]
    return max(ranges, key=len, default=[index for index in _touched(columns, cell) if index])


def _join_wrapped(lines: list[_GridLine], columns: list[Span]) -> list[list[str]]:
    """Join the printed lines that make up one row."""
    gaps = [line.y - above.y for above, line in pairwise(lines) if line.cells[0] and not line.label_only]
    pitch = median(gaps) if gaps else 0
    rows = [lines[0].cells]
    for above, line in pairwise(lines):
        if _continues(rows[-1], above, line, pitch, columns[0]):
            rows[-1] = [join_lines(upper, lower) for upper, lower in zip(rows[-1], line.cells, strict=True)]
        else:
            rows.append(line.cells)
    return rows


def _continues(row: list[str], above: _GridLine, line: _GridLine, pitch: float, labels: Span) -> bool:
    gap = line.y - above.y
    clash = any(is_amount(upper) and is_amount(lower) for upper, lower in zip(row, line.cells, strict=True))
    if clash or gap > 1.6 * line.size:
        return False
    if gap < 0.8 * line.size:
        return True  # Cells that are centred on a taller neighbour.
    if not any(row[1:]):
        return _label_runs_on(above, line, labels) or (gap < 0.85 * pitch and not row[0].endswith(":"))
    if gap < min(0.85 * pitch, 1.35 * line.size):
        return True
    if any(is_amount(cell) for cell in line.cells):
        return False
    if not line.cells[0]:
        return not all(line.cells[1:]) or len(row) == 2 or line.cells[-1][0].islower()
    return row[0][:1].isupper() and all(cell[0].islower() for cell in line.cells if cell)


def _label_runs_on(above: _GridLine, line: _GridLine, labels: Span) -> bool:
    """Whether a label with no values is the start of the next line's label, not a section's name."""
    if not line.cells[0]:
        return True
    if above.cells[0].endswith(":") or above.bold != line.bold:
        return False
    fills_column = labels[1] - above.label_end < 4 * line.size and above.label_end - above.x0 > 15 * line.size
    return line.cells[0][0].islower() or fills_column or above.cells[0].endswith((",", "-", " and", " of"))
