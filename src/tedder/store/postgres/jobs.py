"""Procrastinate carries the jobs: it picks who gets which, and tells when a worker has gone.

The table ``jobs`` stays the record that users see and backups hold. Both change in one transaction.
"""

import re
import time
from collections.abc import Collection
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, delete, select, text, update

from tedder.store.jobs import KEY, Job, JobQueue, JobState, job_of
from tedder.store.postgres.database import PostgresDatabase
from tedder.store.postgres.setup import QUEUE_SCHEMA
from tedder.store.schema import jobs

if TYPE_CHECKING:
    from tedder.store.postgres.carrier import Carrier, Ticket

STALLED_SECONDS = 15
"""The longest that a worker may go without a heartbeat."""
DONE_KEPT_SECONDS = 86_400


class PostgresJobQueue(JobQueue):
    _database: PostgresDatabase

    def __init__(self, database: PostgresDatabase) -> None:
        super().__init__(database)
        self._tickets: dict[tuple[int, int], Ticket] = {}

    def install(self) -> None:
        """A newer Procrastinate gets new tables, which are filled again from the record."""
        with self._database.read() as connection:
            if _is_current(connection):
                return
        with self._database.write() as connection:
            if not _is_current(connection):
                _carrier(connection).install(QUEUE_SCHEMA, version("procrastinate"))
                self.adopt(connection)

    def adopt(self, connection: Connection) -> None:
        super().adopt(connection)
        for row in connection.execute(select(jobs).where(jobs.c.state == "queued").order_by(jobs.c.id)).all():
            self._on_added(connection, row.id, row.kind, row.due)

    def claim(self, kinds: Collection[str], lease: float) -> Job | None:
        silence = min(lease, STALLED_SECONDS)
        with self._database.read() as connection:
            # What kept this process from the database may have kept the others from it, too.
            watched = kinds if time.monotonic() - self._database.back_since > silence else ()
            if not (self._is_any_due(connection, kinds, "queued") or _carrier(connection).stalled(watched, silence)):
                return None
        with self._database.write(KEY) as connection:
            carrier = _carrier(connection)
            for ticket in carrier.stalled(watched, silence):
                carrier.retry(ticket, 0)
                connection.execute(update(jobs).where(jobs.c.id == ticket.job).values(state="queued", due=0))
            if (taken := carrier.fetch(kinds)) is None:
                return None
            taking = update(jobs).where(jobs.c.id == taken.job).values(state="running", attempts=jobs.c.attempts + 1)
            job = job_of(connection.execute(taking.returning(jobs)).one())
        self._tickets[job.id, job.attempts] = taken
        return job

    def _on_added(self, connection: Connection, job_id: int, kind: str, due: float) -> None:
        _carrier(connection).defer(job_id, kind, due)

    def _on_withdrawn(self, connection: Connection, job_id: int) -> None:
        _carrier(connection).cancel(job_id)

    def _on_changed(self, connection: Connection, job: Job, state: JobState, due: float) -> None:
        carrier, ticket = _carrier(connection), self._tickets[job.id, job.attempts]
        if state == "queued":
            carrier.retry(ticket, due)
        else:
            carrier.finish(ticket)
            connection.execute(delete(jobs).where(jobs.c.state == "done", jobs.c.due < time.time() - DONE_KEPT_SECONDS))

    def _change_held(self, job: Job, **values: Any) -> None:
        if (ticket := self._tickets.get((job.id, job.attempts))) and values["state"] == "running":
            with self._database.write_at_once() as connection:
                _carrier(connection).beat(ticket)
        elif ticket:
            super()._change_held(job, **values)
            self._tickets.pop((job.id, job.attempts), None)


def _carrier(connection: Connection) -> "Carrier":
    from tedder.store.postgres.carrier import Carrier

    return Carrier(connection)


def _is_current(connection: Connection) -> bool:
    stored = connection.scalar(text(f"SELECT obj_description(to_regnamespace('{QUEUE_SCHEMA}'), 'pg_namespace')"))
    theirs, own = ([int(n) for n in re.findall(r"\d+", each or "")[:2]] for each in (stored, version("procrastinate")))
    return theirs >= own
