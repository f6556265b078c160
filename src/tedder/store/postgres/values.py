"""Send values to PostgreSQL so that they come back as they were."""

from collections.abc import Sequence
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Dumper, Loader
from psycopg.pq import Format
from sqlalchemy import Boolean, Column, Connection, Double, Integer, LargeBinary, Table

from tedder.core.regex import regex
from tedder.store.columns import HalfVector
from tedder.store.schema import vectors

# PostgreSQL's text cannot hold a zero byte. It is escaped with a code point that Unicode keeps for such uses.
_ESCAPE = "\ufdd0"
_ESCAPED = regex(f"{_ESCAPE}([01])")
_SENT_AS = {Integer: "int8", Double: "float8", Boolean: "bool", LargeBinary: "bytea"}


class _TextDumper(Dumper):
    def dump(self, text: str) -> bytes:
        return text.replace(_ESCAPE, f"{_ESCAPE}1").replace("\0", f"{_ESCAPE}0").encode()


class _CopyDumper(_TextDumper):
    format, oid = Format.BINARY, psycopg.postgres.types["text"].oid


class _TextLoader(Loader):
    def load(self, data: Buffer) -> str:
        text = str(data, "utf-8")
        return _ESCAPED.sub(lambda found: _ESCAPE if found[1] == "1" else "\0", text) if _ESCAPE in text else text


def adapt_text(connection: psycopg.Connection) -> None:
    connection.adapters.register_dumper(None, _CopyDumper)
    connection.adapters.register_dumper(str, _TextDumper)
    connection.adapters.register_loader("text", _TextLoader)


def driver_of(connection: Connection) -> psycopg.Connection:
    driver = connection.connection.driver_connection
    assert isinstance(driver, psycopg.Connection)
    return driver


def copy_in(connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Tuples in column order, with JSON as its text."""
    if table is vectors:
        rows = [(*row[:-1], HalfVector.to_send(row[-1])) for row in rows]
    names = ", ".join(f'"{column.name}"' for column in table.c)
    statement = f"COPY {table.name} ({names}) FROM STDIN (FORMAT BINARY)"
    with driver_of(connection).cursor() as cursor, cursor.copy(statement.encode()) as copy:
        copy.set_types(list(map(_sent_as, table.c)))
        for row in rows:
            copy.write_row(row)


def _sent_as(column: Column[Any]) -> str:
    return next((name for kind, name in _SENT_AS.items() if isinstance(column.type, kind)), "text")
