"""Rows from cells that may span several columns or rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tedder.documents.document import Row
from tedder.documents.raw import Allowance

CELL_BYTES = 32
"""What one cell of a grid costs in memory, filled or not."""

_MAX_SPANNED_COLUMNS = 256


@dataclass(slots=True)
class Cell:
    text: str
    columns: int = 1
    rows: int = 1


def spread(rows: Iterable[list[Cell]], allowance: Allowance) -> Iterator[Row]:
    """Repeat each merged value in every cell it covers. A row's text holds it once."""
    hanging: dict[int, tuple[str, str, int]] = {}
    for row in rows:
        placed = hanging
        column = 0
        for cell in row:
            while column in placed:
                column += 1
            down = cell.rows if column < _MAX_SPANNED_COLUMNS else 1
            for offset in range(max(1, min(cell.columns, _MAX_SPANNED_COLUMNS - column))):
                placed[column] = (cell.text, "" if offset else cell.text, down)
                column += 1
        slots = [placed.get(index, ("", "", 1)) for index in range(max(placed, default=-1) + 1)]
        text = "\t".join(shown for _, shown, _ in slots)
        allowance.spend(len(slots) * CELL_BYTES + len(text))
        yield Row([value for value, _, _ in slots], text)
        hanging = {index: (value, shown, left - 1) for index, (value, shown, left) in placed.items() if left > 1}
