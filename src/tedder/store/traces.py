"""Stored traces."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, insert, select

from tedder.core.scope import Scope
from tedder.core.trace import Trace
from tedder.store.database import Database
from tedder.store.schema import scan_verdicts, traces

LONGEST_DAYS = 100_000


class Traces:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, scope: Scope, trace: Trace) -> None:
        with self._database.write() as connection:
            connection.execute(insert(traces).values(owner=scope.owner, user_name=scope.user, **vars(trace)))

    def get(self, scope: Scope, trace_id: str | None) -> Trace | None:
        """The trace with this id, or without an id the newest."""
        query = select(traces).where(traces.c.owner.in_(scope.sees)).order_by(traces.c.time.desc()).limit(1)
        if trace_id is not None:
            query = query.where(traces.c.id == trace_id)
        with self._database.read() as connection:
            row = connection.execute(query).first()
        return Trace(row.question, row.id, row.time, row.steps, row.requests) if row else None

    def forget_older_than(self, days: float) -> None:
        """Everyone's traces, and the verdicts of scans."""
        before = (datetime.now(UTC) - timedelta(min(days, LONGEST_DAYS))).isoformat()
        old = select(traces.c.owner).where(traces.c.time < before).limit(1)
        with self._database.read() as connection:
            if connection.execute(old).first() is None:
                return
        with self._database.write() as connection:
            for table in (traces, scan_verdicts):
                connection.execute(delete(table).where(table.c.time < before))
