"""Tables as the bytes of a SQLite file. Of a long table, only the columns that a statement names are filled."""

import sqlite3
import threading
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from itertools import chain, islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from tedder.core.errors import UsageError
from tedder.tables.cells import Cell, column_names, typed_values
from tedder.tables.export import PLACE, Rows, place_columns
from tedder.tables.gaps import remarks_on
from tedder.tables.table import Table

LONG = 20_000
IMAGES_KEPT = 4
VALUES_AT_ONCE = 900
ROWS_AT_ONCE = 100_000
_TYPES = {"text": "TEXT COLLATE NOCASE", "date": "TEXT", "number": "NUMERIC", "clock": "NUMERIC", "flag": "INTEGER"}
_EXTRAS = dict(zip([*PLACE, "_fit"], ["TEXT", "INTEGER", "INTEGER", "TEXT", "INTEGER"], strict=True))


class Image(NamedTuple):
    data: bytes
    notes: list[str]
    """What the user should know of the columns that are used."""


_kept: WeakKeyDictionary[Table, dict[object, Image]] = WeakKeyDictionary()
"""The last few of a long table alone, for as long as it is loaded."""
_lock = threading.Lock()


def image_of(tables: Mapping[str, Table], plain: Mapping[str, Rows], used: Collection[str], takes_all: bool) -> Image:
    """Its notes are the caller's to change."""
    wanted = {name: _wanted(table, used, takes_all) for name, table in tables.items()}
    if plain or len(tables) != 1 or len(table := next(iter(tables.values()))) < LONG:
        return _made(tables, plain, wanted)
    key = (*wanted.items(), *column_names(table.fields))
    image = _kept.get(table, {}).get(key) or _made(tables, plain, wanted)
    with _lock:
        others = [each for each in _kept.get(table, {}).items() if each[0] != key]
        _kept[table] = dict([*others, (key, image)][-IMAGES_KEPT:])
    return image._replace(notes=list(image.notes))


def _wanted(table: Table, used: Collection[str], takes_all: bool) -> tuple[str, ...]:
    """The places come only on request, so that `select *` gives the fields."""
    fields = (each for each in column_names(table.fields) if takes_all or each in used)
    return *fields, *(each for each in _EXTRAS if each in used or not table.fields)


def _made(tables: Mapping[str, Table], plain: Mapping[str, Rows], wanted: Mapping[str, tuple[str, ...]]) -> Image:
    notes: list[str] = []
    with closing(sqlite3.connect(":memory:")) as database:
        for name, table in tables.items():
            try:
                notes += _copy(database, name, table, wanted[name])
            except (sqlite3.Error, UnicodeError) as error:
                raise UsageError(f"SQLite cannot hold the table {name}: {error}. Export it instead.") from error
        for name, rows in plain.items():
            database.execute(f"CREATE TABLE {name} ({', '.join(rows.columns)})")
            database.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(rows.columns))})", rows.rows)
        database.commit()
        return Image(database.serialize() if tables or plain else b"", notes)


def _copy(database: sqlite3.Connection, name: str, table: Table, wanted: tuple[str, ...]) -> list[str]:
    notes = [f"{name} may lack rows, because {table.doubt}."] if table.doubt else []
    notes += remarks_on(table)
    if unfit := int(np.count_nonzero(~table.units.fit)):
        notes.append(f"Rows of {name} that were not read in full: {unfit:,}. They have _fit = 0.")
    definitions, columns = [], []
    for column, field in zip(column_names(table.fields), table.fields, strict=True):
        if column not in wanted and len(table) >= LONG:
            continue
        values = typed_values(field)
        # A price of 3 must not make price / 2 a division of integers.
        definitions.append(f'"{column}" {"REAL" if float in set(map(type, values)) else _TYPES[field.kind]}')
        columns.append((np.array([*values, None], object), field.codes))
        if column in wanted:
            notes += [f"{name}.{column} may be misread, because {field.doubt}."] if field.doubt else []
            odd = field.values[values.index(None)] if None in values else None
            notes += [f"{name}.{column} is NULL where it is no {field.kind}, as in {odd!r}."] if odd is not None else []
    # A table needs a column, even to be counted.
    extras = [each for each in _EXTRAS if each in wanted] or ([] if columns else ["_fit"])
    database.execute(f'CREATE TABLE "{name}" ({", ".join([*definitions, *(f"{it} {_EXTRAS[it]}" for it in extras)])})')
    for start in range(0, len(table), ROWS_AT_ONCE):
        rows = np.arange(start, min(start + ROWS_AT_ONCE, len(table)))
        places = dict(zip(PLACE, place_columns(table, rows), strict=True)) if set(extras) & set(PLACE) else {}
        cells = [values[codes[rows]].tolist() for values, codes in columns]
        _insert(database, name, cells + [places.get(each) or table.units.fit[rows].tolist() for each in extras])
    return notes


def _insert(database: sqlite3.Connection, name: str, columns: Sequence[list[Cell]]) -> None:
    """Many rows to a statement take half the time."""
    width, cells = len(columns), chain.from_iterable(zip(*columns, strict=True))
    row, size = f"({', '.join('?' * width)})", max(1, VALUES_AT_ONCE // width) * width
    while some := list(islice(cells, size)):
        database.execute(f'INSERT INTO "{name}" VALUES {", ".join([row] * (len(some) // width))}', some)
