"""The assistant's own tables in each conversation, and the log of writes to them."""

import re
import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, delete, insert, select, update

from tedder.core.scope import Scope
from tedder.core.trace import FORGOTTEN
from tedder.store.database import Database
from tedder.store.schema import database_writes, own_databases


@dataclass(frozen=True)
class Write:
    user: str
    time: str
    statement: str
    rows: int
    trace: str | None


class OwnDatabases:
    def __init__(self, database: Database) -> None:
        self._database = database

    def load(self, scope: Scope) -> tuple[int, bytes]:
        """The revision and the file."""
        with self._database.read() as connection:
            row = connection.execute(select(own_databases).where(own_databases.c.owner == scope.owner)).first()
        return (row.revision, row.data) if row else (0, b"")

    def save(self, scope: Scope, revision: int, data: bytes, statement: str, rows: int, trace: str | None) -> bool:
        """False, with nothing changed, if another write has come since ``revision``."""
        own = own_databases.c.owner == scope.owner
        with self._database.write(f"tables {scope.owner}") as connection:
            if (connection.scalar(select(own_databases.c.revision).where(own).with_for_update()) or 0) != revision:
                return False
            connection.execute(delete(own_databases).where(own))
            key = {"owner": scope.owner, "revision": revision + 1}
            connection.execute(insert(own_databases).values(**key, data=data))
            details = {"time": datetime.now(UTC).isoformat(), "statement": statement, "row_count": rows, "trace": trace}
            connection.execute(insert(database_writes).values(**key, user_name=scope.user, **details))
        return True

    def has_write(self, scope: Scope, trace_prefix: str) -> bool:
        own = (database_writes.c.owner == scope.owner) & database_writes.c.trace.startswith(trace_prefix)
        with self._database.read() as connection:
            return connection.scalar(select(database_writes.c.revision).where(own).limit(1)) is not None

    def writes(self, scope: Scope, limit: int) -> list[Write]:
        """The newest first."""
        query = select(database_writes).where(database_writes.c.owner == scope.owner)
        with self._database.read() as connection:
            rows = connection.execute(query.order_by(database_writes.c.revision.desc()).limit(limit))
            return [Write(row.user_name, row.time, row.statement, row.row_count, row.trace) for row in rows]


def strike_rows(
    connection: Connection, owner: str, is_meant: Callable[[str], bool], traces: Collection[str] | None = None
) -> int:
    """Delete the rows whose text is meant, and blank such statements in the log. Returns how many rows went.

    With ``traces``, only in the tables that those wrote to.
    """
    own, log = own_databases.c.owner == owner, database_writes.c
    writes = connection.execute(select(database_writes).where(log.owner == owner)).all()
    writes = [each for each in writes if traces is None or each.trace in traces]
    stored = connection.execute(select(own_databases).where(own)).first()
    if not (stored and stored.data):
        return 0
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        database.deserialize(stored.data)
        database.text_factory = lambda text: text.decode("utf-8", "replace")
        database.create_function("is_meant", 1, lambda text: is_meant(str(text)))
        names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'")
        statements = "\n".join(each.statement for each in writes)
        for (name,) in names.fetchall():
            if traces is None or re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", statements):
                columns = database.execute("SELECT name FROM pragma_table_info(?)", (name,)).fetchall()
                text = " || ' ' || ".join(f"coalesce({_quoted(column)}, '')" for (column,) in columns)
                database.execute(f"DELETE FROM {_quoted(name)} WHERE is_meant({text})")
        struck = database.total_changes
        database.execute("VACUUM")
        data = database.serialize()
    if struck:  # The new revision makes a write that began before this start again.
        connection.execute(update(own_databases).where(own).values(data=data, revision=stored.revision + 1))
    for each in (each for each in writes if is_meant(each.statement)):
        blanking = update(database_writes).where(log.owner == owner, log.revision == each.revision)
        connection.execute(blanking.values(statement=_without_literals(each.statement)))
    return struck


def strike_rows_of(connection: Connection, scope: Scope) -> int:
    """The rows that hold a text which one user of a channel wrote there, and nobody else did."""
    texts: dict[bool, set[str]] = {True: set(), False: set()}
    for write in connection.execute(select(database_writes).where(database_writes.c.owner == scope.owner)):
        found = (each.replace("''", "'") for each in re.findall(r"'((?:[^']|'')*)'", write.statement))
        texts[write.user_name == scope.user].update(each for each in found if re.search(r"[^\W\d]", each))
    own = [re.compile(rf"(?<!\w){re.escape(each)}(?!\w)") for each in texts[True] - texts[False]]
    return strike_rows(connection, scope.owner, lambda text: any(each.search(text.replace("''", "'")) for each in own))


def drop_own_tables(connection: Connection, owner: str) -> int:
    """With their log. Returns how many rows they had."""
    rows = strike_rows(connection, owner, lambda _: True)
    connection.execute(delete(database_writes).where(database_writes.c.owner == owner))
    emptying = update(own_databases).where(own_databases.c.owner == owner)
    connection.execute(emptying.values(data=b"", revision=own_databases.c.revision + 1))
    return rows


def _without_literals(statement: str) -> str:
    """The names of its tables stay, by which a later erasure finds them."""
    return re.sub(r"'(?:[^']|'')*'|\b\d[\d.]*|--.*|/\*.*?\*/", FORGOTTEN, statement)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
