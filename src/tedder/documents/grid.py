"""A sheet's filled cells, whichever format they came from, as blocks."""

import datetime
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

from tedder.documents.document import Block, Heading, Row
from tedder.documents.headings import place_headings
from tedder.documents.merged_cells import CELL_BYTES
from tedder.documents.package import clean
from tedder.documents.raw import Allowance
from tedder.documents.tables import sheet_blocks

Position = tuple[int, int]


@dataclass
class Grid:
    """``cells[row][column]`` counts from 0 and holds only text, so distance costs nothing."""

    name: str
    cells: dict[int, dict[int, str]] = field(default_factory=dict)
    merged: list[tuple[Position, Position]] = field(default_factory=list)

    def blocks(self, page: int, allowance: Allowance) -> list[Block]:
        if not self.cells:
            return []
        numbers = sorted(self.cells)
        columns = sorted({column for row in self.cells.values() for column in row})
        allowance.spend(len(numbers) * len(columns) * CELL_BYTES)
        repeats = self._spread_merged(numbers, columns, allowance)
        runs: list[list[Row]] = []
        for number in numbers:
            if number - 1 not in self.cells:
                runs.append([])
            values = self.cells[number]
            cells = [values.get(column, "") for column in columns]
            text = "\t".join(cells).rstrip("\t")
            allowance.spend(len(text))
            if beside := repeats.get(number):
                cells = [values.get(column) or beside.get(column, "") for column in columns]
            runs[-1].append(Row(cells, text, page, number + 1))
        return place_headings([Heading(clean(self.name) or f"Sheet {page}", 1, page), *sheet_blocks(runs)])

    def _spread_merged(self, rows: list[int], columns: list[int], allowance: Allowance) -> dict[int, dict[int, str]]:
        """Copy each merged value down. Returns the copies to its right, which a row's text leaves out."""
        repeats: dict[int, dict[int, str]] = {}
        for (top, left), (bottom, right) in self.merged:
            if not (text := self.cells.get(top, {}).get(left)):
                continue
            covered = columns[bisect_right(columns, left) : bisect_right(columns, right)]
            for row in rows[bisect_left(rows, top) : bisect_right(rows, bottom)]:
                allowance.spend((1 + len(covered)) * CELL_BYTES)
                self.cells[row].setdefault(left, text)
                repeats.setdefault(row, {}).update(dict.fromkeys(covered, text))
        return repeats


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        # Spreadsheets show 15 digits, which hides the noise in 0.1 + 0.2.
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, datetime.time):
        return value.isoformat("seconds")
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return "" if value is None else str(value)
