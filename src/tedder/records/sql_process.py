"""Run one statement on a database from standard input. This is a script, with no import from Tedder.

It has a process of its own because SQLite's limit on memory holds for a whole process, and because only
ending a process stops one slow function call.
"""

import json
import math
import sqlite3
import sys
import time
from itertools import islice
from typing import Any

_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}


def _authorize(action: int, _: str | None, name: str | None, *__: str | None) -> int:
    is_refused = action == sqlite3.SQLITE_FUNCTION and name in ("load_extension", "fts3_tokenizer")
    return sqlite3.SQLITE_OK if action in _READING and not is_refused else sqlite3.SQLITE_DENY


def _plain(cell: object) -> object:
    if isinstance(cell, float) and not math.isfinite(cell):
        return str(cell)
    return cell.hex() if isinstance(cell, bytes) else cell


def _run(statement: str, rows: int, seconds: float, memory: int, data: bytes) -> dict[str, Any]:
    database = sqlite3.connect(":memory:")
    database.text_factory = lambda text: text.decode("utf-8", "replace")
    if data:
        database.deserialize(data)
    database.executescript(
        f"PRAGMA temp_store = MEMORY; PRAGMA query_only = ON; PRAGMA hard_heap_limit = {memory + 2 * len(data)}"
    )
    database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, memory // 8)
    database.set_authorizer(_authorize)
    deadline = time.monotonic() + seconds
    database.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
    cursor = database.execute(statement)
    found, room = [], memory // 2
    for row in islice(cursor, rows):
        room -= sum(len(cell) + 50 if isinstance(cell, str | bytes) else 30 for cell in row)
        if room < 0:
            raise MemoryError
        found.append(list(map(_plain, row)))
    return {"columns": [column[0] for column in cursor.description or ()], "rows": found}


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    try:
        reply = _run(**request, data=sys.stdin.buffer.read())
    except MemoryError:
        reply = {"error": "out of memory"}
    except (sqlite3.Error, sqlite3.Warning, ValueError) as error:
        reply = {"error": str(error)}
    sys.stdout.write(json.dumps(reply))


if __name__ == "__main__":
    main()
