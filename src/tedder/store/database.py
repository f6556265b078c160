"""Connections and transactions, on the default database. ``postgres`` replaces what differs there."""

import os
import sqlite3
import stat
import threading
import time
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, ColumnElement, Connection, Dialect, Table, bindparam, create_engine, event, insert, inspect
from sqlalchemy.exc import DBAPIError

from tedder.core import advice
from tedder.core.errors import StoreError

T = TypeVar("T")

LOCK_WAIT_SECONDS = 120
WIPE_WAIT_SECONDS = 3
WIPE_AGAIN_SECONDS = 0.5
MOST_PARAMETERS = 900
TURN_FILES = 4
_WIPES = threading.Lock()
_ADVICE = {
    "FULL": "Free some disk space and try again; what was stored before is intact.",
    "IOERR": "Check that the disk has space and works; what was stored before is intact.",
    "BUSY": "Another program has held it for minutes. End that program and try again.",
    "READONLY": f"Make it and its folder writable, or {advice.OTHER_HOME}.",
    "CANTOPEN": f"Make it and its folder writable, or {advice.OTHER_HOME}.",
    "CORRUPT": "Restore it from a backup, or move it away and add your files again.",
    "NOTADB": "Restore it from a backup, or move it away and add your files again.",
}


class Database:
    """One SQLite file in WAL mode: readers never wait, and writers take turns."""

    is_shared = False
    """Whether processes on other machines may be using it."""
    other_place = advice.OTHER_HOME
    _next_wipe: threading.Timer | None = None

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.path, self.name = path, str(path)
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not read_only:
                self._close_to_others()
        except OSError as error:
            raise StoreError(
                f"Cannot create the folder {path.parent}: {error.strerror}. Choose another TEDDER_HOME."
            ) from error
        self._engine = create_engine(
            _url(path, read_only), connect_args={"timeout": LOCK_WAIT_SECONDS, "isolation_level": None}, max_overflow=-1
        )
        if not read_only:
            event.listen(self._engine, "connect", _configure)

    def read(self) -> AbstractContextManager[Connection]:
        """A transaction that sees one unchanging state."""
        return self._transaction("BEGIN")

    def read_sources(self) -> AbstractContextManager[Connection]:
        """As ``read``, for the queries that a question's words shape. It needs only the sources' tables."""
        return self.read()

    def write(self, *keys: str) -> AbstractContextManager[Connection]:
        """A transaction that holds its locks from its start. Keep it short.

        Writers with a key in common take turns, and one with no key runs alone. On SQLite every one does.
        """
        return self._transaction("BEGIN IMMEDIATE")

    def turn(self, key: str) -> AbstractContextManager[object]:
        """Keep other threads and processes with this key waiting, across several transactions. Do not nest it."""
        from filelock import FileLock

        return FileLock(self.path.with_name(f".turn-{zlib.crc32(key.encode()) % TURN_FILES}"))

    def files(self) -> list[Path]:
        return [self.path.with_name(self.path.name + end) for end in ("", "-wal", "-shm")]

    def has_table(self, connection: Connection, table: Table) -> bool:
        return inspect(connection).has_table(table.name)

    def unhurried(self, connection: Connection) -> None:
        """Lift the time limits from a transaction whose time grows with the store."""

    def prepare(self, connection: Connection) -> None:
        """Whatever must exist before the first table."""

    def after_import(self, connection: Connection) -> None:
        """Whatever keeps the first questions quick."""

    def last_ids(self, connection: Connection) -> dict[str, int]:
        """The highest id that each table has ever given out."""
        return {row.name: row.seq for row in connection.exec_driver_sql("SELECT name, seq FROM sqlite_sequence")}

    def set_last_id(self, connection: Connection, table: Table, last: int) -> None:
        if table.dialect_options["sqlite"]["autoincrement"]:
            connection.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (table.name,))
            connection.exec_driver_sql("INSERT INTO sqlite_sequence VALUES (?, ?)", (table.name, last))

    def damage(self) -> list[str]:
        """What SQLite's own check finds wrong with the file."""
        with self.read() as connection:
            return [line for (line,) in connection.exec_driver_sql("PRAGMA quick_check") if line != "ok"]

    def weaknesses(self) -> list[str]:
        """What makes its set-up less safe than it could be."""
        return []

    def wipe_log(self) -> None:
        """Deleted text stays in the write-ahead log until that is emptied. If a reader lingers, it is tried again."""
        self._wipe(WIPE_WAIT_SECONDS)

    def close(self) -> None:
        while (timer := self._next_wipe) and timer.is_alive():
            timer.cancel()
            timer.join()
        self._engine.dispose()

    def _wipe(self, patience: float) -> None:
        with self._explained(), self._engine.connect() as connection:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {patience * 1000:.0f}")
            try:
                is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000}")
        if is_busy:
            with _WIPES:
                if self._next_wipe:
                    self._next_wipe.cancel()
                self._next_wipe = threading.Timer(WIPE_AGAIN_SECONDS, self._wipe_again)
                self._next_wipe.daemon = True
                self._next_wipe.start()

    def _wipe_again(self) -> None:
        with suppress(StoreError):  # The next write will report it.
            self._wipe(WIPE_AGAIN_SECONDS / 10)  # Writers wait meanwhile.

    def _close_to_others(self) -> None:
        """SQLite gives its logs the mode of the file. A group that was let in to write stays so."""
        with suppress(OSError):  # Opening it says what is wrong.
            if not self.path.exists():
                self.path.touch(0o600)
            for file in self.files():
                if (mode := stat.S_IMODE(file.stat().st_mode)) & 0o044 and not mode & 0o020:
                    file.chmod(mode & 0o700)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self._explained(), self._engine.begin() as connection:
            connection.exec_driver_sql(begin)
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            code = getattr(error.orig, "sqlite_errorname", "SQLITE_").split("_")[1]
            if code not in _ADVICE:
                raise
            raise StoreError(f"Cannot use the store {self.path}: {error.orig}. {_ADVICE[code]}") from error


def insert_many(connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]], ending: str = "") -> None:
    """Insert tuples in column order, skipping SQLAlchemy's work on each row, which triples the time."""
    if rows and not ending and connection.dialect.name == "postgresql":
        from tedder.store.postgres.values import copy_in

        copy_in(connection, table, rows)
    elif rows and connection.dialect.positional:
        # Many rows to a statement take half the time.
        text, size = _insert_text(table, connection.dialect), MOST_PARAMETERS // len(table.c)
        whole = len(rows) - len(rows) % size
        if whole:
            joined = [tuple(chain.from_iterable(rows[start : start + size])) for start in range(0, whole, size)]
            connection.exec_driver_sql(text + f", {text.partition(' VALUES ')[2]}" * (size - 1) + ending, joined)
        if rest := list(rows[whole:]):
            connection.exec_driver_sql(text + ending, rest)
    elif rows:
        named = [dict(zip(table.c.keys(), row, strict=True)) for row in rows]
        connection.exec_driver_sql(_insert_text(table, connection.dialect) + ending, named)


def one_of(column: ColumnElement[int], numbers: Collection[int]) -> ColumnElement[bool]:
    # Written into the statement, since there may be more of them than it may have parameters.
    return column.in_(bindparam(None, sorted(numbers), literal_execute=True))


def in_parts(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """Few enough at a time for one ``IN``."""
    return (values[start : start + MOST_PARAMETERS] for start in range(0, len(values), MOST_PARAMETERS))


@lru_cache(64)
def _insert_text(table: Table, dialect: Dialect) -> str:
    return str(insert(table).compile(dialect=dialect))


def _url(path: Path, read_only: bool) -> URL:
    if read_only:
        # Even a reader makes a log beside the file. Where it cannot, and there is none, the file is all there is.
        is_sealed = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
        query = {"mode": "ro", "uri": "true", "immutable": str(int(is_sealed))}
        return URL.create("sqlite", database=path.absolute().as_uri(), query=query)
    return URL.create("sqlite", database=str(path))


def _configure(connection: sqlite3.Connection, _: object) -> None:
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            # Two processes that create the file together: SQLite does not wait by itself here.
            if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")  # What is forgotten must not linger in free pages.
    connection.execute("PRAGMA journal_size_limit = 0")  # Nor in the log's tail, if a reader put off its wiping.
    connection.execute("PRAGMA cache_size = -32000")
