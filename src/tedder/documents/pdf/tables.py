"""Find the stretches of a column's lines that are tables."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from tedder.core.regex import regex
from tedder.documents.pdf.cells import is_amount, split_cells, split_like_neighbours
from tedder.documents.pdf.fields import find_forms
from tedder.documents.pdf.geometry import Line, Ruling, Run
from tedder.documents.pdf.grid import Grid, build_grid, form_grid

_MAX_ROW_GAP = 4.0
_MAX_LABEL_LINES = 6
_FORMULA = regex("[=∀-⋿←-⇿{}]")


def find_tables(lines: list[Line], page: int, ruling: Ruling) -> Iterator[Grid | list[Line]]:
    """The tables among the lines, and the stretches of text between them, in order."""
    lines = _level_staggered(lines)
    rows = split_like_neighbours([split_cells(line) for line in lines])
    done = 0
    for span, fields in find_forms(rows):
        yield from _tables(lines[done : span.start], rows[done : span.start], page, ruling)
        yield form_grid(fields, page)
        done = span.stop
    yield from _tables(lines[done:], rows[done:], page, ruling)


def _tables(lines: list[Line], rows: list[list[Run]], page: int, ruling: Ruling) -> Iterator[Grid | list[Line]]:
    done = index = 0
    while index < len(lines):
        if len(rows[index]) == 1:
            index += 1
            continue
        end = _table_end(lines, rows, index)
        if _is_table(rows[index:end], at_edge=index == 0 or end == len(lines)):
            start = _table_start(lines, rows[index:end], index, done)
            if done < start:
                yield lines[done:start]
            yield build_grid(rows[start:end], page, ruling)
            done = end
        index = end
    if done < len(lines):
        yield lines[done:]


def _level_staggered(lines: list[Line]) -> list[Line]:
    """Lift a cell that is centred on a taller neighbour onto that neighbour's line."""
    levelled = lines[:1]
    for line in lines[1:]:
        above = levelled[-1]
        close = line.y - above.y < 0.75 * line.size and abs(line.size - above.size) < 0.1 * line.size
        if close and all(
            max(run.x0 - other.x1, other.x0 - run.x1) > line.size for run in line.runs for other in above.runs
        ):
            levelled[-1] = Line(above.runs + line.runs)
            levelled[-1].y = above.y
        else:
            levelled.append(line)
    return levelled


def _table_end(lines: list[Line], rows: list[list[Run]], start: int) -> int:
    end, labels = start + 1, 0
    full = [rows[start]]
    for index in range(start + 1, len(lines)):
        line, cells = lines[index], rows[index]
        size = full[-1][0].size
        if line.y - lines[index - 1].y > _MAX_ROW_GAP * size or line.size > 1.25 * max(size, lines[start].size):
            break
        if len(cells) > 1:
            if _starts_another(full, cells, lines[index - 1]):
                break
            full.append(cells)
            end, labels = index + 1, 0
        elif _overruns(line, full) or labels == _MAX_LABEL_LINES:
            break
        elif end == index and _wraps(line, lines[index - 1], full):
            end = index + 1
        else:
            labels += 1
    return end


def _second_column(full: list[list[Run]]) -> float:
    return median(cells[1].x0 for cells in full[-8:])


def _overruns(line: Line, full: list[list[Run]]) -> bool:
    """Whether a lone cell starts in the first column and runs well into the next."""
    first_end = max(cells[0].x1 for cells in full[-8:])
    second = _second_column(full)
    return line.x0 < min(first_end, second - 2 * line.size) and line.x1 > second + 2 * line.size


def _wraps(line: Line, above: Line, full: list[list[Run]]) -> bool:
    """Whether a lone cell carries on a cell of the row above."""
    gap = line.y - above.y
    if gap > 1.45 * line.size or abs(line.size - full[-1][0].size) > 0.1 * line.size:
        return False
    if full[-1][0].order < line.order < full[-1][-1].order:
        return True  # It was drawn before the row's last cell.
    if line.x0 > full[-1][0].x1:
        return not is_amount(full[-1][-1].text) or len(full[-1]) > 2
    pitch = full[-1][0].y - full[-2][0].y if len(full) > 1 else 0
    return line.text[0].islower() or gap < 0.8 * pitch < 2.4 * line.size


def _starts_another(full: list[list[Run]], cells: list[Run], above: Line) -> bool:
    """Whether a row after some white space is a new header, or has other columns."""
    in_header = not any(map(_has_amounts, full[-3:])) and len(full) <= 3
    gap = min(cell.y for cell in cells) - (above.y if in_header else full[-1][0].y)
    pitch = min(full[-1][0].y - full[-2][0].y, 2 * cells[0].size) if len(full) > 1 else 1.3 * cells[0].size
    if gap < max(1.4 * pitch, 1.8 * cells[0].size):
        return False
    if len(full) > 1 and _has_amounts(full[-1]) and not _has_amounts(cells):
        if 2 * len(cells) < len(full[-1]) and abs(cells[0].x0 - full[-1][0].x0) < 1 and not cells[1].words[0].font.bold:
            return False  # The first line of a row whose numbers stand on its last.
        return sum(map(_has_amounts, full)) >= 0.5 * len(full)
    widest = max(full[-8:], key=len)
    covering = sum(_covered(cell, widest) > 1 for cell in cells)
    covered = sum(_covered(cell, cells) > 1 for cell in widest)
    if len(full) == 1:
        # A header's top line covers several of the names below it.
        return covering > 0 or (covered > 0 and gap > 2.5 * cells[0].size)
    return covering + covered > 1 and (_has_amounts(full[-1]) or not _has_amounts(cells))


def _has_amounts(cells: list[Run]) -> bool:
    return any(is_amount(cell.text) for cell in cells[1:])


def _covered(cell: Run, others: list[Run]) -> int:
    return sum(cell.x0 < other.x1 and other.x0 < cell.x1 for other in others)


def _table_start(lines: list[Line], rows: list[list[Run]], start: int, limit: int) -> int:
    """Take in the lines above that head the value columns, such as "Year ended December 31"."""
    full = [cells for cells in rows if len(cells) > 1]
    values = median(cells[1].x0 for cells in full)
    labels = median(cells[0].x1 for cells in full)
    size = lines[start].size
    for index in range(start - 1, max(limit, start - 4) - 1, -1):
        line = lines[index]
        gap = lines[index + 1].y - line.y
        over_values = line.x0 > max(labels, values - 5 * size) and gap < 2 * size and len(full[0]) < 12
        centred = abs(line.x0 + line.x1 - full[-1][0].x0 - full[-1][-1].x1) < 2 * size and gap > 1.4 * size
        if not (over_values or gap < 0.8 * size) or centred or line.size > 1.15 * size:
            break
        start = index
    return start


def _is_table(rows: list[list[Run]], at_edge: bool) -> bool:
    full = [cells for cells in rows if len(cells) > 1]
    texts = [cell.text for cells in full for cell in cells]
    if sum(bool(_FORMULA.search(text)) for text in texts) > 0.25 * len(texts):
        return False
    if sum(len(text) > 1 or text.isdigit() for text in texts) < 0.4 * len(texts):
        return False
    if len(full) == 1:
        # A lone row may be all that a page break left of a table.
        return at_edge and (len(full[0]) > 2 or full[0][1].x0 - full[0][0].x1 > 3 * full[0][0].size)
    return any(_gaps_align(upper, lower) for upper, lower in pairwise(full))


def _gaps_align(upper: list[Run], lower: list[Run]) -> bool:
    return any(
        min(upper[above].x0, lower[below].x0) - max(upper[above - 1].x1, lower[below - 1].x1) > 0.4 * upper[0].size
        for above in range(1, len(upper))
        for below in range(1, len(lower))
    )
