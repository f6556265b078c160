"""Cells that a table's ruling shows to be merged, across columns or down rows."""

import math
from itertools import pairwise

from tedder.documents.pdf.cells import is_amount
from tedder.documents.pdf.geometry import Ruling, Run
from tedder.documents.pdf.table_columns import Span

SPANNED = "\ufdd1"
"""Stands for the text of the cell on its left, until a row's text has been written."""


def walled_in(cell: Run, line: list[Run], walls: list[float], inner: list[float], columns: list[Span]) -> list[int]:
    """The columns between the walls on both sides of a cell, if the ``inner`` walls of another line part them."""
    left = max((x for x in walls if x < cell.x0 + 1), default=-math.inf)
    right = min((x for x in walls if x > cell.x1 - 1), default=math.inf)
    if not walls or sum(left < (other.x0 + other.x1) / 2 < right for other in line) > 1:
        return []
    middles = {index: (x0 + x1) / 2 for index, (x0, x1) in enumerate(columns) if left < (x0 + x1) / 2 < right}
    parted = all(any(one < x < other for x in inner) for one, other in pairwise(middles.values()))
    return list(middles) if parted else []


def fill_down(rows: list[list[str]], baselines: list[float], columns: list[Span], ruling: Ruling) -> None:
    """Give a label to each row beside it, where the rules between those rows stop short of its column."""
    middles = [(x0 + x1) / 2 for x0, x1 in columns]
    walls = ruling.walls_at(baselines[0])
    # A statement underlines its figures and not its labels, but has no walls.
    if all(map(all, rows)) or not all(any(one < x < other for x in walls) for one, other in pairwise(middles)):
        return
    between = [[rule for rule in ruling.rules if upper < rule.y < lower] for upper, lower in pairwise(baselines)]
    for index, x in enumerate(middles):
        cuts = [at for at, rules in enumerate(between, 1) if not rules or any(r.x0 < x < r.x1 for r in rules)]
        for start, end in pairwise([0, *cuts, len(rows)]):
            texts = [row[index] for row in rows[start:end] if row[index]]
            # An amount that is repeated would be added twice.
            if len(texts) == 1 and not is_amount(texts[0]):
                for row in rows[start:end]:
                    # A label that is centred on its rows may have a line to itself.
                    row[index] = texts[0] if end - start == 1 or any(row[:index] + row[index + 1 :]) else ""


def spelled_out(cells: list[str]) -> list[str]:
    spelled: list[str] = []
    for cell in cells:
        text = cell.replace(SPANNED, "").strip()
        spelled.append(spelled[-1] if cell and not text and spelled else text)
    return spelled
