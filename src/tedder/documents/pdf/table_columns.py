"""Where a table's columns are."""

from tedder.documents.pdf.cells import is_amount
from tedder.documents.pdf.geometry import Run

Span = tuple[float, float]


def overlap(one: Span, other: Span) -> float:
    """Negative when the spans are apart."""
    return min(one[1], other[1]) - max(one[0], other[0])


def nearest_column(columns: list[Span], span: Span) -> int:
    start, end = span
    overlaps = [(x1 if x1 < end else end) - (x0 if x0 > start else start) for x0, x1 in columns]
    return overlaps.index(max(overlaps))


def touched_columns(columns: list[Span], cell: Run) -> list[int]:
    return [index for index, (x0, x1) in enumerate(columns) if x0 < cell.x1 and cell.x0 < x1]


def find_columns(body: list[list[Run]], header: list[list[Run]]) -> list[Span]:
    """Grow columns from the fullest lines first, so that a cell which spans two cannot fuse them."""
    columns: list[Span] = []
    for cells in sorted(body, key=lambda cells: (-len(cells), max(cell.x1 - cell.x0 for cell in cells))):
        for index, cell in enumerate(cells):
            touched = touched_columns(columns, cell)
            if index and touched and is_amount(cell.text) and touched == touched_columns(columns, cells[0]):
                # Long labels in other rows had hidden this column.
                columns[touched[0]] = (columns[touched[0]][0], cells[0].x1)
                columns.append((cell.x0, cell.x1))
            elif not touched:
                columns.append((cell.x0, cell.x1))
            elif len(touched) == 1:
                x0, x1 = columns[touched[0]]
                columns[touched[0]] = (min(x0, cell.x0), max(x1, cell.x1))
    names = max(header[::-1], key=len, default=[])
    if len(names) > len(columns):
        columns += [(cell.x0, cell.x1) for cell in names if not touched_columns(columns, cell)]
    return _fuse_staggered(sorted(columns), [*body, *header])


def _fuse_staggered(columns: list[Span], lines: list[list[Run]]) -> list[Span]:
    """Fuse neighbours that no line fills both of, as when dashes are centred and numbers are not."""
    used = [{nearest_column(columns, (cell.x0, cell.x1)) for cell in cells} for cells in lines]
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
