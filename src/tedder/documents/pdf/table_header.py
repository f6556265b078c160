"""Find a table's header lines and make one name for each column of them."""

from tedder.core.regex import regex
from tedder.documents.pdf.cells import is_amount, is_bold, split_between
from tedder.documents.pdf.fields import fields_of
from tedder.documents.pdf.geometry import Ruling, Run
from tedder.documents.pdf.hyphens import join_lines
from tedder.documents.pdf.merged import walled_in
from tedder.documents.pdf.table_columns import Span, nearest_column, overlap, touched_columns

_MAX_HEADER_LINES = 8
_YEAR = regex(r"\b(?:19|20)\d\d\b")


def header_line_count(lines: list[list[Run]]) -> int:
    """The lines before the first with a number, or the bold lines at the top."""
    left = min(cells[0].x0 for cells in lines)
    numeric = [any(is_amount(cell.text) for cell in cells) for cells in lines]
    bold = next((index for index, cells in enumerate(lines) if not is_bold(cells) or numeric[index]), 0)
    count = numeric.index(True) if any(numeric) else 0
    named = [
        index for index in range(min(count, _MAX_HEADER_LINES)) if sum(is_bold([cell]) for cell in lines[index]) > 1
    ]
    bold = max(bold, named[-1] + 1) if named else bold
    labelled = sum(len(cells) > 1 and cells[0].x0 < left + cells[0].size for cells in lines[:count])
    mostly_numbers = 2 * sum(numeric) >= sum(len(cells) > 1 for cells in lines[count:])
    body_under_bold = 0 < bold < count and _starts_body(lines[bold], left) and max(map(len, lines[:bold])) > 1
    if count > _MAX_HEADER_LINES or not mostly_numbers or body_under_bold or labelled > max(2, bold):
        count = bold if bold <= _MAX_HEADER_LINES else 0
    if count and max(map(len, lines)) == 2 and (labelled > max(1, bold) or (not bold and fields_of(lines[0]))):
        return 0  # Labels and their values, of which the later ones are numbers.
    if 0 < count < len(lines) - 1 and _names_columns(lines[count], lines[:count], lines[count + 1 :]):
        count += 1
    # A lone label under the header starts the body.
    while count and len(lines[count - 1]) == 1 and lines[count - 1][0].x0 < left + 3 * lines[count - 1][0].size:
        if count > 1 and lines[count - 1][0].y - lines[count - 2][0].y < 0.8 * lines[count - 1][0].size:
            break
        count -= 1
    return count if any(len(cells) > 1 for cells in lines[count:]) else 0


def _names_columns(cells: list[Run], above: list[list[Run]], below: list[list[Run]]) -> bool:
    """Whether a full line of words names the columns, so that the few cells above it only name groups."""
    texts = [cell.text for cell in cells]
    if any(map(is_amount, texts)) or len(cells) < max(max(map(len, above)) + 2, len(below[0])):
        return False
    return 2 * sum(is_amount(cell.text) for cell in below[0]) >= len(cells) or is_bold(cells)


def _starts_body(cells: list[Run], left: float) -> bool:
    """Whether a line starts with a label or a phrase, other than a note on units, and names no years."""
    label = (cells[0].x0 < left + 3 * cells[0].size or len(cells[0].words) > 4) and cells[0].text[0] not in "($"
    return label and not any(_YEAR.search(cell.text) for cell in cells[1:])


def merge_header(lines: list[list[Run]], columns: list[Span], ruling: Ruling) -> list[str]:
    """One name for each column. A cell over several columns goes into the name of each."""
    crossing = [ruling.walls_at(cells[0].y) for cells in lines]
    lines = [
        [part for cell in cells for part in split_between(cell, xs, columns)]
        for cells, xs in zip(lines, crossing, strict=True)
    ]
    columns = _widen(columns, max(lines[::-1], key=len))
    names = [""] * len(columns)
    for number, cells in enumerate(lines):
        below = [cell for line in lines[number + 1 :] for cell in line]
        repeated = _repeated_groups(cells, lines[-1], columns) if below else {}
        for cell in cells:
            places = [nearest_column(columns, (cell.x0, cell.x1))]
            if group := walled_in(cell, cells, crossing[number], crossing[-1], columns) or repeated.get(cell):
                places = group
            elif places != [0] and len(cells) < len(columns) - 1 and _may_span(cell, cells, lines, below, columns):
                places = _spanned(cell, cells, columns, topmost=number == 0) or places
            for place in places:
                names[place] = join_lines(names[place], cell.text)
    return names


def _repeated_groups(line: list[Run], names: list[Run], columns: list[Span]) -> dict[Run, list[int]]:
    """The columns of each label, where the same names come again under each of them."""
    labels = [cell for cell in line if cell.x0 > columns[0][1]]
    texts = [name.text for name in names]
    if len(labels) < 2 or len({label.text for label in labels}) < len(labels):
        return {}
    for first in dict.fromkeys(texts):
        starts = [index for index, text in enumerate(texts) if text == first]
        if len(starts) == len(labels) and (width := starts[1] - starts[0]) > 1:
            groups = dict(zip(labels, (names[start : start + width] for start in starts), strict=True))
            alike = texts[starts[0] : starts[-1] + width] == texts[starts[0] : starts[1]] * len(labels)
            if alike and all(label.x0 < own[-1].x1 and own[0].x0 < label.x1 for label, own in groups.items()):
                return {
                    label: sorted({nearest_column(columns, (name.x0, name.x1)) for name in own})
                    for label, own in groups.items()
                }
    return {}


def _widen(columns: list[Span], names: list[Run]) -> list[Span]:
    """Stretch each column to its name, which may be centred while its numbers keep to the right."""
    unnamed = len(columns) - len(names)
    if unnamed not in (0, 1) or (unnamed and names[0].x0 < columns[0][1]):
        return columns
    pairs = zip(columns[unnamed:], names, strict=True)
    return columns[:unnamed] + [(min(x0, name.x0), max(x1, name.x1)) for (x0, x1), name in pairs]


def _may_span(cell: Run, line: list[Run], lines: list[list[Run]], below: list[Run], columns: list[Span]) -> bool:
    """Whether a cell may name a group of columns, rather than be one line of one column's name."""
    touched = touched_columns(columns, cell)
    if len(touched) > 1:
        return True
    alone = sum(other.x0 > columns[0][1] for other in line) == 1
    if alone and sum(bool(_YEAR.search(other.text)) for other in below) >= 2:
        return True

    def is_stacked(own: Run) -> bool:
        others = (other for cells in lines for other in cells if other is not own)
        return any(_aligned(own, other) and len(touched_columns(columns, other)) <= 1 for other in others)

    between = any(other.x1 < cell.x1 for other in below) and any(other.x0 > cell.x0 for other in below)
    if line is lines[0] and 1 < len(line) <= len(lines[-1]) / 2:
        # A label over an odd number of columns stands right above one name.
        return between and (not is_stacked(cell) or (len(lines) == 2 and not all(map(is_stacked, line))))
    texts = [other.text for other in below]
    repeats = len(set(texts)) < len(texts)
    return not is_stacked(cell) and len(below) > len(line) and between and (not touched or repeats)


def _aligned(one: Run, other: Run) -> bool:
    left, right = one.x0 - other.x0, one.x1 - other.x1
    return min(abs(left), abs(right), abs(left + right) / 2) < 0.2 * one.size


def _spanned(cell: Run, line: list[Run], columns: list[Span], topmost: bool) -> list[int]:
    """The widest range of value columns that is centred under a header cell and under no other."""
    own = [
        index
        for index in range(1, len(columns))
        if max(line, key=lambda other: overlap(columns[index], (other.x0, other.x1))) is cell
    ]

    def centred(first: int, last: int) -> bool:
        # A column of right-aligned numbers starts somewhere in the white space before it.
        start = cell.x0 + cell.x1 - columns[last][1]
        earliest = max(columns[first - 1][1], columns[first][0] - 6 * cell.size)
        slack = max(
            2.5 * cell.size,
            (columns[last][1] - columns[first][0]) / 4 if topmost and len(own) == len(columns) - 1 else 0,
        )
        return earliest - slack < start < columns[first][0] + slack

    ranges = [range(first, last + 1) for first in own for last in own if first <= last and centred(first, last)]
    widest = max(ranges, key=len, default=range(0))
    return list(widest) or [index for index in touched_columns(columns, cell) if index]
