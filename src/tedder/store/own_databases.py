"""The assistant's own tables in each conversation, and the log of writes to them."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import delete, insert, select

from tedder.core.scope import Scope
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
