"""The queue of jobs. A worker holds a job by a lease, which runs out if the worker is killed."""

import json
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, Row, Select, delete, func, insert, select, update

from tedder.core.scope import Scope
from tedder.store.database import Database, in_parts
from tedder.store.schema import jobs
from tedder.store.tokens import is_revoked

JobState = Literal["queued", "running", "done", "failed"]
KEY = "jobs"


@dataclass(frozen=True)
class Job:
    id: int
    kind: str
    arguments: dict[str, Any]
    scope: Scope
    state: JobState
    attempts: int
    error: str | None


class JobQueue:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, scope: Scope, kind: str, arguments: dict[str, Any], delay: float = 0) -> int:
        """Queue a job and return its id. If the same job is already waiting, that one serves."""
        due = time.time() + delay
        serves = (jobs.c.state == "queued") & (jobs.c.due <= due)
        with self._database.write(KEY) as connection:
            waiting = connection.scalar(select(jobs.c.id).filter_by(**_identity(scope, kind, arguments)).where(serves))
            return waiting or self.add(connection, scope, kind, arguments, due)

    def add(self, connection: Connection, scope: Scope, kind: str, arguments: dict[str, Any], due: float) -> int:
        """Within the caller's transaction."""
        values = _identity(scope, kind, arguments) | {"channel": scope.channel, "state": "queued", "due": due}
        job_id: int = connection.execute(insert(jobs).values(values).returning(jobs.c.id)).scalar_one()
        self._on_added(connection, job_id, kind, due)
        return job_id

    def adopt(self, connection: Connection) -> None:
        """Queue the unfinished jobs of a store that was copied here, which no worker holds."""
        again = {"state": "queued", "attempts": jobs.c.attempts - 1, "due": time.time()}
        connection.execute(update(jobs).where(jobs.c.state == "running").values(again))

    def claim(self, kinds: Collection[str], lease: float) -> Job | None:
        """Take the job that has been due longest, of anyone's."""
        with self._database.read() as connection:  # An idle worker does not take the write lock.
            if not self._is_any_due(connection, kinds, "queued", "running"):
                return None
        first = _due(kinds, "queued", "running").order_by(jobs.c.due).scalar_subquery()
        taken = {"state": "running", "attempts": jobs.c.attempts + 1, "due": time.time() + lease}
        with self._database.write(KEY) as connection:
            row = connection.execute(update(jobs).where(jobs.c.id == first).values(taken).returning(jobs)).first()
        return job_of(row) if row else None

    def settle(self, job: Job, state: JobState, delay: float = 0, error: str | None = None) -> None:
        """End, requeue or renew a claimed job. Does nothing if another worker has taken it over."""
        self._change_held(job, state=state, due=time.time() + delay, error=error)

    def release(self, job: Job) -> None:
        """Hand a claimed job back without counting the attempt."""
        self._change_held(job, state="queued", due=time.time(), attempts=job.attempts - 1)

    def _change_held(self, job: Job, **values: Any) -> None:
        held = (jobs.c.id == job.id) & (jobs.c.attempts == job.attempts) & (jobs.c.state == "running")
        with self._database.write(KEY) as connection:
            if connection.execute(update(jobs).where(held).values(values)).rowcount:
                self._on_changed(connection, job, values["state"], values["due"])

    def withdraw(self, job_id: int) -> None:
        """Remove a job that is still waiting, because its work has been done in another way."""
        with self._database.write(KEY) as connection:
            if connection.execute(delete(jobs).where(jobs.c.id == job_id, jobs.c.state == "queued")).rowcount:
                self._on_withdrawn(connection, job_id)

    def is_revoked(self, scope: Scope) -> bool:
        """Whether no work may be done for this scope, because its user has lost their access."""
        with self._database.read() as connection:
            return is_revoked(connection, scope)

    def under_way(self, scope: Scope, kind: str) -> int:
        waiting = jobs.c.state.in_(("queued", "running")) & (jobs.c.kind == kind) & (jobs.c.owner == scope.owner)
        with self._database.read() as connection:
            return connection.scalar(select(func.count()).where(waiting)) or 0

    def state(self, job_id: int) -> JobState | None:
        with self._database.read() as connection:
            state: JobState | None = connection.scalar(select(jobs.c.state).where(jobs.c.id == job_id))
        return state

    def among(self, job_ids: Sequence[int]) -> list[Job]:
        with self._database.read() as connection:
            parts = (connection.execute(select(jobs).where(jobs.c.id.in_(part))) for part in in_parts(job_ids))
            return [job_of(row) for part in parts for row in part]

    def recent(self, scope: Scope, limit: int) -> list[Job]:
        query = select(jobs).where(jobs.c.owner.in_(scope.sees)).order_by(jobs.c.id.desc()).limit(limit)
        with self._database.read() as connection:
            return [job_of(row) for row in connection.execute(query)]

    def _is_any_due(self, connection: Connection, kinds: Collection[str], *states: JobState) -> bool:
        return connection.scalar(_due(kinds, *states)) is not None

    def _on_added(self, connection: Connection, job_id: int, kind: str, due: float) -> None:
        """These three let another queue follow the table. Here the table is the queue."""

    def _on_changed(self, connection: Connection, job: Job, state: JobState, due: float) -> None: ...

    def _on_withdrawn(self, connection: Connection, job_id: int) -> None: ...


def _due(kinds: Collection[str], *states: JobState) -> Select[int]:
    return select(jobs.c.id).where(jobs.c.state.in_(states), jobs.c.kind.in_(kinds), jobs.c.due <= time.time()).limit(1)


def _identity(scope: Scope, kind: str, arguments: dict[str, Any]) -> dict[str, Any]:
    whose = {"user_name": scope.user, "owner": scope.owner}
    return whose | {"kind": kind, "arguments": json.dumps(arguments, sort_keys=True)}


def job_of(row: Row[Any]) -> Job:
    scope = Scope(row.user_name, row.channel)
    return Job(row.id, row.kind, json.loads(row.arguments), scope, row.state, row.attempts, row.error)
