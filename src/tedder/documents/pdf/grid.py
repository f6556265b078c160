"""Arrange a table's cells in columns and rows, under one header."""

from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from statistics import median

from tedder.documents.pdf.cells import is_amount, is_bold, split_at_edges
from tedder.documents.pdf.fields import Field
from tedder.documents.pdf.geometry import Ruling, Run
from tedder.documents.pdf.hyphens import join_lines
from tedder.documents.pdf.merged import SPANNED, fill_down, walled_in
from tedder.documents.pdf.table_columns import Span, find_columns, nearest_column, overlap, touched_columns
from tedder.documents.pdf.table_header import header_line_count, merge_header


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
    corner: tuple[float, float]

    def absorb(self, other: "Grid") -> bool:
        """Take over the rows of ``other`` if it is this table's continuation."""
        repeated = bool(other.header) and _joined_words(other.header) == _joined_words(self.header)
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

    def unfold(self) -> None:
        """Where the header starts again on the right, the rows there continue those on the left."""
        names = self.header
        width = names.index(names[0], 1) if names and names[0] and names[0] in names[1:] else 0
        if width < 2 or names != names[:width] * (len(names) // width):
            return
        pages = [list(rows) for _, rows in groupby(self.rows, key=lambda row: row[0])]
        starts = range(0, len(names), width)
        self.header = names[:width]
        self.rows = [(page, cells[at : at + width]) for rows in pages for at in starts for page, cells in rows]

    def _places_of(self, other: "Grid", repeated: bool) -> list[int] | None:
        if repeated and len(other.columns) == len(self.columns):
            return list(range(len(self.columns)))
        places = [nearest_column(self.columns, span) for span in other.columns]
        aligned = all(
            overlap(self.columns[place], span) > -5 for place, span in zip(places, other.columns, strict=True)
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
    drawn: list[tuple[int, int]]  # each cell's drawing order and column

    @property
    def label_only(self) -> bool:
        return bool(self.cells[0]) and not any(self.cells[1:])


def build_grid(lines: list[list[Run]], page: int, ruling: Ruling) -> Grid:
    lines = split_at_edges(lines)
    count = header_line_count(lines)
    columns = find_columns(lines[count:], lines[:count])
    inner = ruling.walls_at(max(lines[count:], key=len)[0].y)
    rows, baselines = _join_wrapped([_align(cells, columns, ruling, inner) for cells in lines[count:]], columns)
    fill_down(rows, baselines, columns, ruling)
    header = merge_header(lines[:count], columns, ruling) if count else []
    guessed = not header and len(rows) > 2 and _could_be_header(rows)
    if guessed:
        header = rows.pop(0)
    plain = not any(is_bold(cells) for cells in lines[:count])
    # Plain words above numbers may also be a first row whose numbers are missing.
    guessed = guessed or (count == 1 and plain and bool(header[0]) and not all(header))
    top, paged = lines[0], [(page, row) for row in rows]
    return Grid(page, columns, header, paged, guessed, top[-1].size, is_bold(top), (columns[0][0], top[0].y))


def form_grid(fields: list[Field], page: int) -> Grid:
    """A row for each label and its value."""
    first = fields[0].label
    rows = [(page, [field.label.text, field.value]) for field in fields]
    columns = [(first.x0, first.x1), (first.x1, first.x1)]
    return Grid(page, columns, [], rows, False, first.size, False, (first.x0, first.y))


def _joined_words(cells: list[str]) -> list[str]:
    return "".join(cells).split()


def _could_be_header(rows: list[list[str]]) -> bool:
    first = rows[0]
    if len(first) == 2 and not all(is_amount(row[1]) for row in rows[1:]):
        return False  # Two columns of text are usually names and their values.
    return all(cell and len(cell) < 40 and not is_amount(cell) and cell[-1] != ":" for cell in first)


def _align(cells: list[Run], columns: list[Span], ruling: Ruling, inner: list[float]) -> _GridLine:
    texts = [""] * len(columns)
    drawn = []
    walls = ruling.walls_at(cells[0].y) if inner and len(cells) < len(columns) else []
    for cell in cells:
        touched = touched_columns(columns, cell)
        place = touched[0] if touched and not is_amount(cell.text) else nearest_column(columns, (cell.x0, cell.x1))
        merged = walled_in(cell, cells, walls, inner, columns) if walls and not is_amount(cell.text) else []
        if len(merged) > 1 and merged[0]:
            place = merged[0]
            for other in merged[1:]:
                texts[other] = texts[other] or SPANNED
        texts[place] = f"{texts[place]} {cell.text}".lstrip()
        drawn.append((cell.order, place))
    first = cells[0]
    y, size = min(cell.y for cell in cells), max(cell.size for cell in cells)
    return _GridLine(texts, y, size, first.x0, first.x1, is_bold(cells), drawn)


def _join_wrapped(lines: list[_GridLine], columns: list[Span]) -> tuple[list[list[str]], list[float]]:
    """Join the printed lines that make up one row. Returns the rows, and the first baseline of each."""
    pitch = _row_gap(lines)
    rows, baselines = [lines[0].cells], [lines[0].y]
    tied = _tied_by_drawing_order(lines)
    for index, (above, line) in enumerate(pairwise(lines), 1):
        # Where cells were drawn whole, going back to an earlier column starts a row.
        starts_row = bool(tied) and _goes_back(lines, index, tied)
        if index in tied or (not starts_row and _continues(rows[-1], above, line, pitch, columns[0])):
            rows[-1] = [join_lines(upper, lower) for upper, lower in zip(rows[-1], line.cells, strict=True)]
        else:
            rows.append(line.cells)
            baselines.append(line.y)
    return rows, baselines


def _tied_by_drawing_order(lines: list[_GridLine]) -> set[int]:
    """The lines that share a row with the line above, going by how they were drawn.

    Most producers finish a cell before they start the next, so the lines of a row interleave.
    """
    latest = list(accumulate((max(line.drawn)[0] for line in lines), max))
    earliest = list(accumulate((min(line.drawn)[0] for line in lines[::-1]), min))[::-1]
    cuts = [index for index in range(1, len(lines)) if latest[index - 1] < earliest[index]]
    blocks = [range(start, end) for start, end in pairwise([0, *cuts, len(lines)]) if end - start > 1]
    # With no cut at all, the table was drawn column by column.
    if cuts and all(_could_be_one_row(lines[block.start : block.stop]) for block in blocks):
        return {index for block in blocks for index in block[1:]}
    return set()


def _goes_back(lines: list[_GridLine], index: int, tied: set[int]) -> bool:
    end = next(end for end in range(index + 1, len(lines) + 1) if end not in tied)
    before = max(cell for line in lines[max(0, index - 12) : index] for cell in line.drawn)
    return min(cell for line in lines[index:end] for cell in line.drawn)[1] < before[1]


def _could_be_one_row(lines: list[_GridLine]) -> bool:
    places = [place for _, place in sorted(cell for line in lines for cell in line.drawn)]
    columns = zip(*(line.cells for line in lines), strict=True)
    numbers_stack = any(sum(map(is_amount, column)) > 1 for column in columns)
    all_full = len(lines) > 3 and all(all(line.cells) for line in lines)
    return places == sorted(places) and not numbers_stack and not all_full


def _row_gap(lines: list[_GridLine]) -> float:
    """The usual distance from a row's last line to the next row: with n rows, among the n - 1 widest."""
    amounts = max(sum(map(is_amount, column)) for column in zip(*(line.cells for line in lines), strict=True))
    labels = sum(bool(line.cells[0]) and not line.label_only and not line.cells[0][0].islower() for line in lines)
    rows = max(amounts, labels)
    gaps = sorted((line.y - above.y for above, line in pairwise(lines)), reverse=True)
    return median(gaps[: rows - 1]) if rows > 1 else 0.0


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
    if any(map(is_amount, line.cells)):
        return not line.cells[0] and not any(map(is_amount, row)) and not all(row)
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
