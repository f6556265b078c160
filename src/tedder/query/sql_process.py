"""Run one statement on a database from standard input. This is a script, with no import from Tedder.

It has a process of its own because SQLite's limit on memory holds for a whole process, and because only
ending a process stops one slow function call.
"""

import base64
import json
import math
import sqlite3
import sys
import time
from itertools import islice
from typing import Any

OWN_PAGES = 5000
"""20 MB."""
MOST_CHANGES = 10_000
SORTED_ON_DISK = 4_000_000
"""Bytes of tables. SQLite sorts more than this twice as fast in a temporary file, which has no name, as in memory."""

_WORDS = ("text", "value", "slot", "output", "question", "error")
_WRITING = {sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE, sqlite3.SQLITE_REINDEX}
_WRITING |= {
    sqlite3.SQLITE_CREATE_TABLE,
    sqlite3.SQLITE_DROP_TABLE,
    sqlite3.SQLITE_CREATE_INDEX,
    sqlite3.SQLITE_DROP_INDEX,
}
_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}


def _authorize(action: int, _: str | None, name: str | None, *__: str | None) -> int:
    is_refused = action == sqlite3.SQLITE_FUNCTION and name in ("load_extension", "fts3_tokenizer")
    return sqlite3.SQLITE_OK if action in _READING and not is_refused else sqlite3.SQLITE_DENY


def _plain(cell: object) -> object:
    if isinstance(cell, float) and not math.isfinite(cell):
        return str(cell)
    return cell.hex() if isinstance(cell, bytes) else cell


class _Refusal(Exception):
    """Its words are for the user."""


class _Guard:
    """Lets a statement change the main database, and nothing else."""

    def __init__(self, views: list[str]) -> None:
        self.has_written = self.has_read_words = False
        self._views = views

    def __call__(self, action: int, table: str | None, name: str | None, database: str | None, _: str | None) -> int:
        self.has_read_words |= action == sqlite3.SQLITE_READ and table in self._views and name in _WORDS
        is_own = action in _WRITING and (database == "main" or table == "sqlite_temp_master")
        if is_own or (action == sqlite3.SQLITE_ALTER_TABLE and table == "main"):
            self.has_written = True
            return sqlite3.SQLITE_OK
        return _authorize(action, table, name)

    def check(self, database: sqlite3.Connection) -> None:
        if self.has_read_words:
            raise _Refusal(
                "What people said cannot be copied to a table, where it could not be forgotten. Copy counts."
            )
        if database.total_changes > MOST_CHANGES:
            raise _Refusal(f"It would change over {MOST_CHANGES:,} rows, so nothing was changed. Do it in parts.")
        for name in {name.lower() for name in _own_tables(database)} & set(self._views):
            raise _Refusal(f"{name} is the name of a read-only view. Choose another.")


def _own_tables(database: sqlite3.Connection) -> list[str]:
    return [name for (name,) in database.execute("SELECT name FROM main.sqlite_master WHERE type = 'table'")]


class _Median(list[float]):
    """An aggregate that SQLite lacks."""

    def step(self, value: object) -> None:
        if isinstance(value, int | float):
            self.append(value)

    def finalize(self) -> float | None:
        self.sort()
        return (self[len(self) // 2] + self[(len(self) - 1) // 2]) / 2 if self else None


def _open(data: bytes, own: int | None, memory: int) -> sqlite3.Connection:
    """With tables of its own, those are the main database, and the rest are attached."""
    database = sqlite3.connect(":memory:", isolation_level=None)
    database.text_factory = lambda text: text.decode("utf-8", "replace")
    database.create_aggregate("median", 1, _Median)  # type: ignore[arg-type]
    if main := data if own is None else data[:own]:
        database.deserialize(main)
    if own is not None and data[own:]:
        database.execute("ATTACH ':memory:' AS given")
        database.deserialize(data[own:], name="given")
    limit = "query_only = ON" if own is None else f"max_page_count = {OWN_PAGES}; PRAGMA secure_delete = ON"
    room = memory + 2 * len(data)
    place = "FILE" if own is None and len(data) > SORTED_ON_DISK and _limit_files(room) else "MEMORY"
    database.executescript(f"PRAGMA temp_store = {place}; PRAGMA {limit}; PRAGMA hard_heap_limit = {room}")
    database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, memory // 8)
    return database


def _limit_files(size: int) -> bool:
    """Whether the system can hold this process's files to that size."""
    if sys.platform == "win32":
        return False
    import resource

    most = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
    resource.setrlimit(resource.RLIMIT_FSIZE, (size if most == resource.RLIM_INFINITY else min(size, most), most))
    return True


def _run(
    database: sqlite3.Connection, statement: str, rows: int, seconds: float, memory: int, guard: _Guard | None
) -> dict[str, Any]:
    database.set_authorizer(guard or _authorize)
    deadline = time.monotonic() + seconds
    database.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
    cursor = database.execute(statement)
    found, room = [], memory // 2
    for row in islice(cursor, rows):
        room -= sum(len(cell) + 50 if isinstance(cell, str | bytes) else 30 for cell in row)
        if room < 0:
            raise MemoryError
        found.append(list(map(_plain, row)))
    reply: dict[str, Any] = {"columns": [column[0] for column in cursor.description or ()], "rows": found}
    cursor.close()
    if guard and guard.has_written:
        database.set_authorizer(None)
        guard.check(database)
        reply |= {"data": base64.b64encode(database.serialize()).decode(), "changed": database.total_changes}
    return reply


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    own, views, tables = request.pop("own", None), request.pop("views", None), []
    try:
        database = _open(sys.stdin.buffer.read(), own, request["memory"])
        tables = _own_tables(database)
        reply = _run(database, **request, guard=None if own is None else _Guard(views))
    except _Refusal as error:
        reply = {"error": str(error), "is_plain": True}
    except MemoryError:
        reply = {"error": "out of memory"}
    except (sqlite3.Error, sqlite3.Warning, ValueError) as error:
        reply = {"error": str(error), "tables": tables}
    sys.stdout.write(json.dumps(reply))


if __name__ == "__main__":
    main()
