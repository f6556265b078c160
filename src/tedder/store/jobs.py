"""The queue of jobs. A worker holds a job by a lease, which runs out if the worker is killed."""

import json
import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Row, delete, func, insert, select, update

from tedder.core.scope import Scope
from tedder.store.database import Database
from tedder.store.schema import jobs

JobState = Literal["queued", "running", "done", "failed"]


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
        same = {
            "user_name": scope.user,
            "owner": scope.owner,
            "kind": kind,
            "arguments": json.dumps(arguments, sort_keys=True),
            "state": "queued",
        }
        due = time.time() + delay
        with self._database.write() as connection:
            waiting = connection.scalar(select(jobs.c.id).filter_by(**same).where(jobs.c.due <= due))
            creating = insert(jobs).values(**same, channel=scope.channel, due=due).returning(jobs.c.id)
            return int(waiting or connection.execute(creating).scalar_one())

    def claim(self, kinds: Collection[str], lease: float) -> Job | None:
        """Take the job that has been due longest, of anyone's."""
        now = time.time()
        due = select(jobs.c.id).where(jobs.c.state.in_(("queued", "running")), jobs.c.kind.in_(kinds))
        first = due.where(jobs.c.due <= now).order_by(jobs.c.due).limit(1).scalar_subquery()
        taken = {"state": "running", "attempts": jobs.c.attempts + 1, "due": now + lease}
        with self._database.read() as connection:  # An idle worker does not take the write lock.
            if connection.scalar(select(first)) is None:
                return None
        with self._database.write() as connection:
            row = connection.execute(update(jobs).where(jobs.c.id == first).values(taken).returning(jobs)).first()
        return _job(row) if row else None

    def settle(self, job: Job, state: JobState, delay: float = 0, error: str | None = None) -> None:
        """End, requeue or renew a claimed job. Does nothing if another worker has taken it over."""
        self._change_held(job, state=state, due=time.time() + delay, error=error)

    def release(self, job: Job) -> None:
        """Hand a claimed job back without counting the attempt."""
        self._change_held(job, state="queued", due=time.time(), attempts=job.attempts - 1)

    def _change_held(self, job: Job, **values: Any) -> None:
        held = (jobs.c.id == job.id) & (jobs.c.attempts == job.attempts) & (jobs.c.state == "running")
        with self._database.write() as connection:
            connection.execute(update(jobs).where(held).values(values))

    def withdraw(self, job_id: int) -> None:
        """Remove a job that is still waiting, because its work has been done in another way."""
        with self._database.write() as connection:
            connection.execute(delete(jobs).where(jobs.c.id == job_id, jobs.c.state == "queued"))

    def under_way(self, scope: Scope, kind: str) -> int:
        waiting = jobs.c.state.in_(("queued", "running")) & (jobs.c.kind == kind) & (jobs.c.owner == scope.owner)
        with self._database.read() as connection:
            return connection.scalar(select(func.count()).where(waiting)) or 0

    def state(self, job_id: int) -> JobState | None:
        with self._database.read() as connection:
            state: JobState | None = connection.scalar(select(jobs.c.state).where(jobs.c.id == job_id))
        return state

    def recent(self, scope: Scope, limit: int) -> list[Job]:
        query = select(jobs).where(jobs.c.owner.in_(scope.sees)).order_by(jobs.c.id.desc()).limit(limit)
        with self._database.read() as connection:
            return [_job(row) for row in connection.execute(query)]


def _job(row: Row[Any]) -> Job:
    scope = Scope(row.user_name, row.channel)
    return Job(row.id, row.kind, json.loads(row.arguments), scope, row.state, row.attempts, row.error)
