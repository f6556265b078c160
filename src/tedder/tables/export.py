"""Rows as plain values, and as CSV or JSON Lines."""

import csv
import io
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TextIO

import numpy as np
from numpy.typing import NDArray

from tedder.core.drafts import draft_beside
from tedder.core.errors import UsageError
from tedder.tables.cells import Cell, faithful_values, told_apart
from tedder.tables.gaps import remarks_on
from tedder.tables.table import Table

Format = Literal["csv", "jsonl"]
PLACE = ["_source", "_page", "_line", "_text"]

_FORMATS: dict[str, Format] = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl"}
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


@dataclass
class Rows:
    """Iterating gives each row as a dict."""

    columns: list[str]
    rows: list[tuple[Cell, ...]]
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[dict[str, Cell]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)


def rows_of(table: Table, chosen: NDArray[np.integer] | None = None) -> Rows:
    """The fields, and then each row's place and text."""
    chosen = np.arange(len(table)) if chosen is None else chosen
    columns = [pick(faithful_values(each), each.codes[chosen]) for each in table.fields]
    names = told_apart([*PLACE, *(each.name for each in table.fields)])[len(PLACE) :]
    rows = list(zip(*columns, *place_columns(table, chosen), strict=True))
    notes = [f"Rows may be missing, because {table.doubt}."] if table.doubt else []
    notes += remarks_on(table)
    notes += [f"{each.name} is given as written, because {each.doubt}." for each in table.fields if each.doubt]
    if unfit := int(np.count_nonzero(~table.units.fit[chosen])):
        notes.append(f"Rows that were not read in full: {unfit:,}. _text holds all that they say.")
    return Rows([*names, *PLACE], rows, notes)


def pick(values: Sequence[Cell], codes: NDArray[np.integer]) -> list[Cell]:
    return list(map([*values, None].__getitem__, codes.tolist()))


def place_columns(table: Table, chosen: NDArray[np.integer]) -> list[list[Cell]]:
    units = table.units
    files = np.zeros_like(chosen) if units.files is None else units.files[chosen]
    pages, lines = ([each or None for each in numbers[chosen].tolist()] for numbers in (units.pages, units.lines))
    return [pick(table.sources, files), pages, lines, pick(units.texts, chosen)]


def write_rows(rows: Rows, stream: TextIO, format: Format) -> None:
    if format == "jsonl":
        stream.writelines(json.dumps(row) + "\n" for row in rows)
    else:
        lines: Iterable[Sequence[Cell]] = [rows.columns, *rows.rows]
        csv.writer(stream).writerows(map(for_spreadsheet, row) for row in lines)


def csv_text(rows: Rows) -> str:
    text = io.StringIO(newline="")
    text.write("\ufeff")  # Without it, Excel misreads accents.
    write_rows(rows, text, "csv")
    return text.getvalue()


def format_of(path: Path | None, format: str | None) -> Format:
    """The one asked for, or else the one that the file's name says."""
    if format is not None and f".{format}" not in _FORMATS:
        raise UsageError(f"There is no format {format!r}. Use csv or jsonl.")
    if found := _FORMATS.get(f".{format}" if format else path.suffix.lower() if path else ".csv"):
        return found
    raise UsageError(
        f"Cannot tell a format from the name {path}. End it with .csv or .jsonl, which spreadsheets open too."
    )


def save_rows(rows: Rows, path: Path, format: Format, overwrite: bool) -> None:
    """The file appears whole or not at all."""
    if os.path.lexists(path) and not overwrite:
        raise UsageError(f"{path} exists already. Choose another name, or give --overwrite.")
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is not a regular file. Name a file to write.")
    target = Path(os.path.realpath(path))
    draft = draft_beside(target)
    # Without the byte order mark, Excel misreads accents.
    encoding = "utf-8-sig" if format == "csv" else "utf-8"
    try:
        with draft.open("x", encoding=encoding, errors="backslashreplace", newline="") as stream:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            write_rows(rows, stream, format)
        draft.replace(target)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def for_spreadsheet(cell: Cell) -> Cell:
    """An apostrophe keeps a text from being run as a formula."""
    if isinstance(cell, str):
        return "'" + cell if cell.lstrip().startswith(_FORMULA_STARTS) and len(cell) > 1 else cell
    return str(cell).lower() if isinstance(cell, bool) else cell
