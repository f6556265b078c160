"""A drawn table's rows, sorted into header rows, section banners and lines of figures."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from tedder.core.regex import regex
from tedder.documents.document import Row
from tedder.tables.statements.drawn import Drawn
from tedder.tables.statements.figures import Figure, figure_in, scale_in
from tedder.tables.statements.headings import headings_of
from tedder.tables.statements.periods import mentions_in

LEAST_FIGURES = 0.6
"""Of the filled cells beside the labels. With fewer, it is a table of records."""
_TOTAL = regex(r"^(?:sub-?|grand )?totals?\b|\btotal$|^(?:group|consolidated)$", re.IGNORECASE)
_FOOTNOTE = regex(r"\s*\((?:\d|[a-z]|notes? [\w.]+)(?:, ?\w)*\)|(?<=[a-zA-Z)]{3})\d(?:,\d)*\b|[*†‡]+")
_YEAR = regex(r"(?:19|20)\d\d(?:\s*\(\w\)|[1-4])?")
_NOTES = regex(r"notes?(?: no\.?)?", re.IGNORECASE)


@dataclass
class Line:
    """``corner`` is the header's text above the labels."""

    label: str
    banner: str
    corner: str
    headings: dict[int, list[str]]
    figures: dict[int, Figure]
    row: Row

    @property
    def is_total(self) -> bool:
        return not self.label or bool(_TOTAL.search(self.label))


def lines_of(drawn: Drawn) -> list[Line]:
    """Empty unless the table is labels with figures beside them."""
    rows = [*(Row(cells, "") for cells in drawn.header), *drawn.rows]
    width = max(len(row.cells) for row in rows)
    grid = [[*map(_tidied, row.cells), *[""] * (width - len(row.cells))] for row in rows]
    first = next((n for n in range(width) if any(cells[n] for cells in grid)), 0)
    grid = [cells[first:] for cells in grid]
    figures = [_figures(cells) if row.text else {} for row, cells in zip(rows, grid, strict=True)]
    lines = [(cells, own) for cells, own in zip(grid, figures, strict=True) if own]
    texts = sum(len(cell) > 3 and n not in own for cells, own in lines for n, cell in enumerate(cells) if n)
    if (count := sum(map(len, figures))) < LEAST_FIGURES * (count + texts):
        return []
    columns = sorted({n for own in figures for n in own})
    columns = [n for n in columns if not any(_NOTES.fullmatch(cells[n]) for cells in grid)]
    found = list(_lines(rows, grid, figures, columns)) if columns else []
    is_dated = any(mentions_in(text) for line in found for texts in line.headings.values() for text in texts)
    # Outside a statement, a row with no label may be any row.
    return found if is_dated or all(it.label or _adds_up(it, found[:n]) for n, it in enumerate(found)) else []


def _adds_up(line: Line, above: list[Line]) -> bool:
    """Whether one of its figures is the sum of those just above it."""
    for column, figure in line.figures.items():
        sums = accumulate(each.figures[column].value for each in reversed(above) if column in each.figures)
        if any(math.isclose(each, figure.value, rel_tol=0.005) for each in sums):
            return True
    return False


def _tidied(cell: str) -> str:
    text = " ".join(cell.split()).strip("*_")
    return text.replace(" ", "") if _YEAR.fullmatch(text.replace(" ", "")) else text


def _figures(cells: list[str]) -> dict[int, Figure]:
    """None in a row of years or of units, which is a header."""
    found = {n: figure for n, cell in enumerate(cells) if n and (figure := figure_in(cell))}
    years = [int(cells[n][:4]) for n in found if _YEAR.fullmatch(cells[n])]
    are_close = len(years) == len(found) and max(years, default=0) - min(years, default=0) <= 2 * len(years) + 4
    if are_close or all(scale_in(cells[n]) and not found[n].value for n in found):
        return {}
    percents = {n - 1 for n, cell in enumerate(cells) if cell in ("%", ")%")}
    return {n: figure._replace(is_percent=True) if n in percents else figure for n, figure in found.items()}


def _lines(
    rows: list[Row], grid: list[list[str]], figures: list[dict[int, Figure]], columns: list[int]
) -> Iterator[Line]:
    header: list[list[str]] = []
    waiting: list[list[str]] = []
    headings: dict[int, list[str]] = {n: [] for n in columns}
    banner = dated = corner = ""
    is_after_banner = False
    for row, cells, own in zip(rows, grid, figures, strict=True):
        label = _FOOTNOTE.sub("", cells[0]).strip(" :")
        if own:
            if waiting:
                header, waiting = _renewed(header, waiting), []
                headings, corner = headings_of(header, columns), " ".join(each[0] for each in header).strip()
            kept = {n: own[n] for n in columns if n in own}
            yield (line := Line(label, f"{dated} {banner}".strip(), corner, headings, kept, row))
            banner, is_after_banner = "" if line.is_total else banner, False
        elif set(cells[1:]) - {"", cells[0]}:
            if not header or not label or any(mentions_in(cell) for cell in cells[1:]):
                waiting.append([_FOOTNOTE.sub("", cell) for cell in cells])
        elif any(each.period.year for each in mentions_in(label)):
            dated, banner = label, ""  # A period holds until the next, past any total.
        elif label:
            banner, is_after_banner = f"{banner} {label}" if is_after_banner else label, True


def _renewed(header: list[list[str]], rows: list[list[str]]) -> list[list[str]]:
    """A header in the middle of a table replaces the rows of its own kind: periods, or other headings."""

    def is_dated(cells: list[str]) -> bool:
        return any(each.period.year for cell in cells[1:] for each in mentions_in(cell))

    kinds = set(map(is_dated, rows))
    kept = [cells for cells in header if is_dated(cells) not in kinds]
    return [*rows, *kept] if True in kinds else [*kept, *rows]
