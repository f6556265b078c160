"""The tables on a sheet: beside each other, under each other, or repeated for each period under a title."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from tedder.core.regex import regex
from tedder.documents.document import Block, Heading, Paragraph, Row, Table
from tedder.documents.headings import UNPLACED
from tedder.documents.tables import SAMPLE_ROWS, cell_kind, count_header_rows, find_start, separate_tables, values_of

_MAX_TITLE_ROWS = 4
_MAX_TITLE_LENGTH = 200
_MAX_CUTS = 50
_UNDER_A_TITLE = 3
_PAGE = regex(r"(?i)\b(?:page|seite) \d")


def sheet_blocks(runs: list[list[Row]], delimiter: str) -> list[Block]:
    """The titles, tables and notes of a sheet, given its runs of rows between blank ones."""
    blocks: list[Block] = []
    for rows in separate_tables(runs):
        parts = _side_by_side(rows, delimiter)
        if len(parts) == 1:
            blocks += _stacked_blocks(_without_margins(rows, delimiter), runs[-1])
            continue
        # What stands above all of them is the sheet's title.
        top = min(part[0].line or 0 for part in parts[1:])
        titles = [row for row in parts[0][:_MAX_TITLE_ROWS] if (row.line or 0) < top and len(values_of(row)) == 1]
        if not all(len(values_of(part[0])) == 1 for part in (parts[0][len(titles) :], *parts[1:])):
            titles = []
        blocks += _notes(titles)
        for part in (parts[0][len(titles) :], *parts[1:]):
            own = runs_of(part)
            for each in separate_tables(own):
                blocks += _stacked_blocks(each, own[-1], _UNDER_A_TITLE if titles else UNPLACED)
    return blocks


def _side_by_side(rows: list[Row], delimiter: str) -> list[list[Row]]:
    parts: list[list[Row]] = []
    while len(parts) < _MAX_CUTS and (cut := next(_cuts(rows), None)):
        parts.append(_without_margins(_columns(rows, range(cut), delimiter), delimiter))
        rows = _columns(rows, range(cut, _width(rows)), delimiter)
    return [*parts, _without_margins(rows, delimiter)] if parts else [rows]


def _cuts(rows: list[Row]) -> Iterator[int]:
    """Columns at which another table starts: after an empty one, or where the header starts again."""
    sample = rows if len(rows) < 4 * SAMPLE_ROWS else rows[: 3 * SAMPLE_ROWS] + rows[-SAMPLE_ROWS:]
    width = _width(sample)
    if width < 4:
        return
    used = {index for row in sample if len(values_of(row)) > 1 for index, cell in enumerate(row.cells) if cell}
    names = sample[find_start(sample)].cells
    gaps = [index for index in range(3, width - 1) if index in used and index - 1 not in used]
    again = [index for index, name in enumerate(names) if name and name in names[:index]][:1]
    for cut in [*gaps, *(index - names.index(names[index]) for index in again)][:_MAX_CUTS]:
        left, right = ([replace(row, cells=row.cells[at]) for row in sample] for at in (slice(cut), slice(cut, None)))
        if _are_apart(left, right, has_gap=cut in gaps):
            yield cut


def _are_apart(left: list[Row], right: list[Row], has_gap: bool) -> bool:
    """One table may have an empty column too. Two differ in their rows, or each has labels of its own."""
    own, other = ([n for n, row in enumerate(side) if _has_several(row)] for side in (left, right))
    if len(own) < 2 or not other or other == own[:1]:
        return False
    names, other_names = ([cell for cell in row.cells if cell] for row in (left[own[0]], right[other[0]]))
    first = right[other[0]].cells.index(other_names[0])
    labels = [cell for n in other for cell in right[n].cells[first : first + 1] if _is_label(cell)]
    has_labels = names[0] == other_names[0] or len(labels) > 0.7 * len(other)
    # Some columns of one table may be filled in only here and there.
    is_solid = all(any(row.cells) for row in right[other[0] : other[-1]])
    is_uneven = not any(right[own[-1]].cells) or not any(left[other[-1]].cells)
    if not has_gap:
        return has_labels and is_solid and is_uneven and len(names) == len(other_names) and names[0] != other_names[0]
    is_longer = sum(not any(left[n].cells) for n in other if n > own[-1]) > 1
    have_figures = all("number" in map(cell_kind, row.cells) for row in (left[own[-1]], right[other[-1]]))
    is_a_list = is_solid and (is_uneven or (have_figures and len(set(labels)) == len(other)))
    return is_longer or (has_labels and (is_a_list or not set(names).isdisjoint(other_names)))


def _has_several(row: Row) -> bool:
    """A merged title counts as one value."""
    filled = [cell for cell in row.cells if cell]
    return len(set(filled)) > 1 or (len(filled) > 1 and cell_kind(filled[0]) == "number")


def _is_label(cell: str) -> bool:
    return any(map(str.isalnum, cell)) and cell_kind(cell) not in ("number", "year")


def _without_margins(rows: list[Row], delimiter: str) -> list[Row]:
    """Without the columns that are empty from top to bottom."""
    width = max(len(row.cells) for row in rows)
    empty = set(range(width))
    for row in rows:
        if not (empty := {index for index in empty if index >= len(row.cells) or not row.cells[index]}):
            return rows
    kept = [index for index in range(width) if index not in empty]
    if rows[0].page:
        return _columns(rows, kept, delimiter)
    for row in rows:  # Without a page it is CSV, whose text must stay the source's.
        del row.cells[kept[-1] + 1 :]
    return rows


def _columns(rows: list[Row], columns: range | list[int], delimiter: str) -> list[Row]:
    fields = re.compile(rf'{re.escape(delimiter)}( *"(?>[^"]|"")*+"|[^{re.escape(delimiter)}]*)')
    parts = []
    for row in rows:
        cells = [row.cells[index] for index in columns if index < len(row.cells)]
        written = fields.findall(delimiter + row.text)
        text = delimiter.join(written[index] for index in columns if index < len(written)).rstrip("\t")
        if any(cells) and text.strip(delimiter):
            parts.append(replace(row, cells=cells, text=text))
    return parts


def _width(rows: list[Row]) -> int:
    return max(len(row.cells) for row in rows)


def runs_of(rows: list[Row]) -> list[list[Row]]:
    starts = [n for n in range(1, len(rows)) if _is_gap(rows[n - 1], rows[n])]
    return [rows[start:end] for start, end in pairwise([0, *starts, len(rows)])]


def _is_gap(above: Row, below: Row) -> bool:
    return (below.line or 0) > (above.line or 0) + above.text.count("\n") + 1


def _stacked_blocks(rows: list[Row], last_run: list[Row], level: int = UNPLACED) -> list[Block]:
    """One table; or one for each time that its header comes again under another title."""
    start = find_start(rows)
    end = start + count_header_rows(rows[start : start + SAMPLE_ROWS])
    stack = _titled_parts(rows, end - 1) if end > start else []
    if not stack:
        return [*_notes(rows[:start], level), *_table(rows[start:end], rows[end:], last_run)]
    blocks = _notes(rows[: stack[0][0]], level)
    level = _UNDER_A_TITLE if blocks else level
    for (top, title, head), (bottom, _, _) in pairwise([*stack, (len(rows), "", 0)]):
        # A row of the header that holds the title names no columns.
        names = max(top, head - (end - 1 - start))
        names += names < head and title in rows[names].cells
        header = rows[names : head + 1]
        header[-1].cells = ["" if cell == title else cell for cell in header[-1].cells]
        at = next(row for row in rows[top : head + 1] if title in row.cells or row is header[-1])
        blocks.append(Heading(title, level, at.page, at.line))
        blocks += (_paragraph(row) for row in rows[top:names] if values_of(row) != {title})
        blocks += _table(header, rows[head + 1 : bottom], runs_of(rows[head:bottom])[-1])
    return blocks


def _titled_parts(rows: list[Row], first: int) -> list[tuple[int, str, int]]:
    """Where each part starts, the title that tells it from the others, and where its header ends."""
    names = rows[first].cells
    heads = [n for n in range(first, len(rows)) if rows[n].cells[1:] == names[1:]] if any(names[1:]) else []
    if len(heads) < 2:
        return []
    corners = [rows[head].cells[0] for head in heads]
    if len(set(corners)) > 1 and all(re.search(r"\d\d", corner) for corner in corners):
        return list(zip(heads, corners, heads, strict=True))
    heads = [head for head in heads if rows[head].cells == names]
    above = [_titles_above(rows, head, rows[:first]) for head in heads[1:]]
    if not (depth := min(map(len, above), default=0)) or depth > first:
        return []
    for step in range(depth, 0, -1):
        shared = set.intersection(*(values_of(rows[head - step]) for head in heads))
        own = [values_of(rows[head - step]) - shared for head in heads]
        titles = [min(values) for values in own if len(values) == 1]
        if len(titles) == len(heads) and not any(len(it) > _MAX_TITLE_LENGTH or _PAGE.search(it) for it in titles):
            return [(head - depth, title, head) for head, title in zip(heads, titles, strict=True)]
    return []


def _titles_above(rows: list[Row], head: int, first_titles: list[Row]) -> list[Row]:
    """The rows over a repeated header that are filled in as those over the first are, up to a blank one."""
    titles: list[Row] = []
    for step in range(1, min(_MAX_TITLE_ROWS, len(first_titles)) + 1):
        row, model = rows[head - step], first_titles[-step]
        is_alike = len(values_of(row)) == len(values_of(model)) and "number" not in map(cell_kind, row.cells)
        if not is_alike or (titles and _is_gap(row, titles[-1]) and not _is_gap(model, first_titles[1 - step])):
            break
        titles.append(row)
        if _is_gap(rows[head - step - 1], row) and len(values_of(rows[head - step - 1])) > 1:
            break
    return titles


def _table(header: list[Row], body: list[Row], last_run: list[Row]) -> list[Block]:
    for repeated in header:
        body = [row for row in body if row.cells != repeated.cells]
    width = max((len(row.cells) for row in header), default=0)
    for row in body:
        if len(row.cells) < width:
            row.cells += [""] * (width - len(row.cells))
    end = len(body) - (_closing_notes(last_run, body) if width > 1 else 0)
    return [Table(header, body[:end]) if body else Table([], header), *map(_paragraph, body[end:])]


def _closing_notes(last_run: list[Row], body: list[Row]) -> int:
    """How many remarks, such as a source, stand apart under the last table."""
    if len(last_run) >= len(body) or last_run[-1].line != body[-1].line:
        return 0
    remarks = body[-len(last_run) :]
    return len(remarks) if all(len(values_of(row)) == 1 and row.text.count(" ") > 1 for row in remarks) else 0


def _notes(rows: list[Row], level: int = UNPLACED) -> list[Block]:
    """The rows above a table, of which the first may be its title."""
    blocks: list[Block] = list(map(_paragraph, rows))
    if rows and len(values_of(rows[0])) == 1:
        text = _paragraph(rows[0]).text
        if len(text) <= _MAX_TITLE_LENGTH and "\n" not in text:
            blocks[0] = Heading(text, level, rows[0].page, rows[0].line)
    return blocks


def _paragraph(row: Row) -> Paragraph:
    values = values_of(row)
    if len(values) > 1:
        return Paragraph(row.text.rstrip("\t,;"), row.page, row.line)
    value = values.pop()
    # A quote mark is doubled in the source, and the text must be the source's.
    return Paragraph(value if value in row.text else row.text, row.page, row.line)
