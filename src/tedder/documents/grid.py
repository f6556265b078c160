"""A sheet's filled cells, whichever format they came from, as blocks."""

import datetime
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.documents.document import LEFT_OUT, Block, Heading, Paragraph, Row, RowState
from tedder.documents.headings import place_headings
from tedder.documents.merged_cells import CELL_BYTES
from tedder.documents.number_formats import PLAIN, NumberFormat, number_text
from tedder.documents.package import clean
from tedder.documents.raw import Allowance
from tedder.documents.sheet_layout import sheet_blocks
from tedder.text.column import is_struck

Position = tuple[int, int]
UNCALCULATED = "#UNCALCULATED!"
"""Stands for a formula whose result is not known."""

_LONGEST_LABEL = 60
_NO_RESULT = regex(r"(?:\D{0,4}0\D{0,4})?")


class Style(NamedTuple):
    numbers: NumberFormat = PLAIN
    is_struck: bool = False


class Comment(NamedTuple):
    position: Position
    author: str
    text: str


@dataclass
class Grid:
    """``cells[row][column]`` counts from 0 and holds only text, so distance costs nothing."""

    name: str
    cells: dict[int, dict[int, str]] = field(default_factory=dict)
    merged: list[tuple[Position, Position]] = field(default_factory=list)
    hidden: dict[int, RowState] = field(default_factory=dict)
    formulas: set[Position] = field(default_factory=set)
    comments: list[Comment] = field(default_factory=list)

    def blocks(self, page: int, allowance: Allowance, warnings: list[str]) -> list[Block]:
        runs = self._runs(page, allowance)
        if lines := [row.line for run in runs for row in run if _is_struck(row)]:
            runs = [kept for run in runs if (kept := [row for row in run if not _is_struck(row)])]
            example = f'row {lines[0]} of the sheet "{self.name}"'
            warnings.append(f"{LEFT_OUT}rows that are struck out ({len(lines):,}), such as {example}")
        comments = [Paragraph(self._worded(each), page, each.position[0] + 1) for each in self.comments if each.text]
        blocks = [*sheet_blocks(runs, "\t"), *comments]
        if comments:
            blocks.insert(-len(comments), Heading("Comments", 2, page))
        return place_headings([Heading(clean(self.name) or f"Sheet {page}", 1, page), *blocks]) if blocks else []

    def _runs(self, page: int, allowance: Allowance) -> list[list[Row]]:
        numbers = sorted(self.cells)
        used = {column for row in self.cells.values() for column in row}
        # One empty column stands for each gap, since a gap may part two tables.
        columns = sorted(used | {column + 1 for column in used})[:-1]
        allowance.spend(len(numbers) * len(columns) * CELL_BYTES)
        repeats = self._spread_merged(numbers, sorted(used), allowance)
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
            is_computed = self.formulas and all((number, column) in self.formulas for column in values)
            state = self.hidden.get(number, "computed" if is_computed else "")
            runs[-1].append(Row(cells, text, page, number + 1, state))
        return runs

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

    def _worded(self, comment: Comment) -> str:
        """With the start of its row and its cell's value, which say what it is about."""
        row, column = comment.position
        values = self.cells.get(row, {})
        words = [text for text in values.values() if text[0].isalpha()]
        shown = [*list(values.values())[:1], *words[:2], values.get(column, "")]
        about = ", ".join(text[:_LONGEST_LABEL] for text in dict.fromkeys(shown) if text)
        place = f"{column_letters(column)}{row + 1}" + (f" ({about})" if about else "")
        text = comment.text.removeprefix(f"{comment.author}:").strip()
        return f"Comment by {comment.author} on {place}: {text}" if comment.author else f"Comment on {place}: {text}"


def workbook_blocks(grids: dict[int, Grid], allowance: Allowance, warnings: list[str]) -> list[Block]:
    """Of sheets by their page. If no formula has a result but zero or nothing, they were saved uncalculated."""
    formulas = [(grid, row, column) for grid in grids.values() for row, column in grid.formulas]
    if all(_NO_RESULT.fullmatch(grid.cells.get(row, {}).get(column, "")) for grid, row, column in formulas):
        for grid, row, column in formulas:
            grid.cells.setdefault(row, {})[column] = UNCALCULATED
    return [block for page, grid in grids.items() for block in grid.blocks(page, allowance, warnings)]


def _is_struck(row: Row) -> bool:
    """Whether most of it is. A remark on why may be left standing."""
    return "~~" in row.text and sum(map(is_struck, row.cells)) * 2 > len(row.cells) - row.cells.count("")


def hidden_sheet(name: str) -> str:
    """The warning that names one."""
    return f'{LEFT_OUT}the hidden sheet "{name}"; unhide it to have it read'


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def struck(text: str) -> str:
    return f"~~{text}~~" if text and not is_struck(text) else text


def styled_text(value: object, style: Style) -> str:
    text = style.numbers.text(value) if type(value) is float or type(value) is int else cell_text(value)
    return struck(text) if style.is_struck else text


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, datetime.time):
        return value.isoformat("seconds")
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return "" if value is None else str(value)
