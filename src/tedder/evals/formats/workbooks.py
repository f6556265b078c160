"""A workbook's rows as records."""

from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from tedder.core.errors import UnreadableError, UsageError
from tedder.core.regex import regex
from tedder.documents.document import LEFT_OUT
from tedder.documents.grid import Grid, column_letters
from tedder.documents.readers import read_sheets
from tedder.documents.user_files import read_bytes
from tedder.evals.suites.records import MOST_CASES, MOST_TITLE_LINES, TOO_MANY, Record
from tedder.text.column import is_struck

_ERROR = regex(r"#(?:REF!|DIV/0!|N/A|NAME\?|NULL!|NUM!|VALUE!|SPILL!|CALC!|UNCALCULATED!)")


def rows_in(path: Path, headings: Collection[str], notes: list[str], sheet: str = "") -> list[Record]:
    """Of each sheet that has one of the ``headings``, or of the ``sheet`` with that name or number."""
    try:
        grids, warnings = read_sheets(read_bytes(path), path.name)
    except UnreadableError as error:
        raise UsageError(f"Cannot read {path}. {error}") from error
    notes += [f"Left out of {path.name}: {each.removeprefix(LEFT_OUT)}." for each in warnings]
    if sheet:
        named = [grid for grid in grids.values() if grid.name == sheet]
        if not (chosen := named or [grid for page, grid in grids.items() if str(page) == sheet]):
            raise UsageError(f"{path} has no sheet {sheet}. It has: {', '.join(it.name for it in grids.values())}.")
    else:
        filled = [grid for grid in grids.values() if grid.cells]
        chosen = [grid for grid in filled if _header_row(grid, headings) is not None] or filled[:1]
        if others := [grid.name for grid in filled if grid not in chosen]:
            notes.append(f"Left out of {path.name}: the sheets without a column of questions ({', '.join(others)}).")
    rows: list[Record] = []
    for grid in chosen:
        own = list(_records(grid, f"{path}, sheet {grid.name}", headings, notes))
        for row in own if len(chosen) > 1 else ():
            row["tags 99"] = [grid.name]  # A further column of tags, so that the sheet's own stay.
        rows += own
    if headings and len(rows) > MOST_CASES:
        raise rows[MOST_CASES].mistake(TOO_MANY)
    return rows


def _header_row(grid: Grid, headings: Collection[str]) -> int | None:
    """One that names further columns beats a title such as "Questions"."""
    top = sorted(grid.cells)[:MOST_TITLE_LINES]
    headed = [row for row in top if any(text.lower() in headings for text in grid.cells[row].values())]
    return min(headed, key=lambda row: len(grid.cells[row]) == 1, default=None)


def _records(grid: Grid, place: str, headings: Collection[str], notes: list[str]) -> Iterator[Record]:
    if not grid.cells:
        return
    first = _header_row(grid, headings)
    first = min(grid.cells) if first is None else first
    _spread_merged(grid, first)
    seen, names = Counter[str](), dict[int, str]()
    for column, text in sorted(grid.cells[first].items()):
        seen[text := " ".join(text.split())] += 1
        names[column] = f"{text} {seen[text]}" if seen[text] > 1 else text
    struck = []
    for row in sorted(each for each in grid.cells if each > first):
        cells = {column: text for column, text in grid.cells[row].items() if column in names}
        crossed = [names[column].lower() for column, text in cells.items() if is_struck(text)]
        if 2 * len(crossed) > len(cells) or set(crossed) & set(headings):
            struck.append(row + 1)
        elif cells and cells != grid.cells[first]:
            kept = {name: "" if is_struck(text := cells.get(column, "")) else text for column, name in names.items()}
            record = Record(kept, place, row + 1)
            if broken := [it for it in cells if (row, it) in grid.formulas and _ERROR.fullmatch(cells[it])]:
                cell = f"{column_letters(broken[0])}{row + 1}"
                raise record.mistake(f"The formula in {cell} gives {cells[broken[0]]}. Mend it, and save again.")
            yield record
    if struck:
        notes.append(f"Left out of {place}: {len(struck):,} struck out, from row {struck[0]}.")


def _spread_merged(grid: Grid, header: int) -> None:
    """A merged cell holds for each row beside it, and a merged heading for each column under it."""
    used = {column for row in grid.cells.values() for column in row}
    for (top, left), (bottom, right) in grid.merged:
        if top < header or not (text := grid.cells.get(top, {}).get(left)):
            continue
        if top == header:
            grid.cells[top] |= {column: text for column in used if left <= column <= right}
            continue
        for row in range(top, bottom + 1) if bottom - top < len(grid.cells) else list(grid.cells):
            if top <= row <= bottom and row in grid.cells:
                grid.cells[row].setdefault(left, text)
