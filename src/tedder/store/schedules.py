"""Schedules and their runs. Moving a schedule on and queueing its run are one transaction, so it fires once."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, func, insert, select, true, update

from tedder.core.scope import Scope
from tedder.store.database import Database
from tedder.store.jobs import JobQueue
from tedder.store.schema import jobs, schedule_runs, schedules, time_zones
from tedder.store.tokens import REVOKED, is_revoked

RUN_JOB = "scheduled"
RUNS_KEPT = 200
"""Of each schedule."""
KEY = "schedules"

RunState = Literal["queued", "done", "failed", "skipped"]
_ZONE = select(time_zones.c.zone).where(time_zones.c.user_name == bindparam("user"))


@dataclass(frozen=True)
class StoredSchedule:
    id: int
    scope: Scope
    kind: str
    text: str
    cron: str | None
    start: float | None
    every: int | None
    zone: str
    due: float


@dataclass(frozen=True)
class StoredRun:
    id: int
    schedule: int
    scope: Scope
    kind: str
    text: str
    due: float
    state: RunState
    output: str | None
    trace: str | None


class Schedules:
    def __init__(self, database: Database, queue: JobQueue | None = None) -> None:
        self._database, self._queue = database, queue or JobQueue(database)

    def add(self, scope: Scope, **values: Any) -> StoredSchedule:
        adding = insert(schedules).values(owner=scope.owner, user_name=scope.user, channel=scope.channel, **values)
        with self._database.write(KEY) as connection:
            return _schedule(connection.execute(adding.returning(schedules)).one())

    def change(self, schedule: StoredSchedule, **values: Any) -> StoredSchedule | None:
        changing = update(schedules).where(schedules.c.id == schedule.id).values(values)
        with self._database.write(KEY) as connection:
            row = connection.execute(changing.returning(schedules)).first()
        return _schedule(row) if row else None

    def remove(self, schedule: StoredSchedule) -> None:
        waiting = (schedule_runs.c.schedule == schedule.id) & (schedule_runs.c.state == "queued")
        with self._database.write(KEY) as connection:
            connection.execute(delete(schedules).where(schedules.c.id == schedule.id))
            connection.execute(update(schedule_runs).where(waiting).values(state="skipped", output="It was deleted."))

    def find(self, scope: Scope) -> list[StoredSchedule]:
        """Those of this conversation that are still to fire, the next first."""
        query = select(schedules).where(schedules.c.owner == scope.owner).order_by(schedules.c.due, schedules.c.id)
        with self._database.read() as connection:
            return list(map(_schedule, connection.execute(query)))

    def count(self, user: str) -> int:
        with self._database.read() as connection:
            return connection.scalar(select(func.count()).where(schedules.c.user_name == user)) or 0

    def fire(self, following: Callable[[StoredSchedule, float], float | None]) -> int:
        """Start a run of everyone's due schedules. Times that passed while nothing ran make one run, not many."""
        now = time.time()
        due = select(schedules).where(schedules.c.due <= now).order_by(schedules.c.due)
        with self._database.read() as connection:
            if connection.execute(due.limit(1)).first() is None:
                return 0
        with self._database.write(KEY) as connection:
            found = list(map(_schedule, connection.execute(due.with_for_update())))
            for each in found:
                same, then = schedules.c.id == each.id, following(each, now)
                connection.execute(
                    delete(schedules).where(same) if then is None else update(schedules).where(same).values(due=then)
                )
                self._queue.add(connection, each.scope, RUN_JOB, {"run": _start_run(connection, each)}, now)
        return len(found)

    def run(self, scope: Scope, run_id: int) -> StoredRun | None:
        return next(iter(self._runs((schedule_runs.c.owner == scope.owner) & (schedule_runs.c.id == run_id), 1)), None)

    def runs(self, scope: Scope, schedule: int | None, limit: int) -> list[StoredRun]:
        """The newest first."""
        chosen = true() if schedule is None else schedule_runs.c.schedule == schedule
        return self._runs((schedule_runs.c.owner == scope.owner) & chosen, limit)

    def end(self, run: StoredRun, state: RunState, output: str, trace: str | None, is_news: bool) -> None:
        with self._database.write(KEY) as connection:
            ending = update(schedule_runs).where(schedule_runs.c.id == run.id)
            connection.execute(ending.values(state=state, output=output, trace=trace, is_news=is_news))

    def is_revoked(self, scope: Scope) -> bool:
        return self._queue.is_revoked(scope)

    def take_news(self, owners: Collection[str], user: str | None = None) -> list[StoredRun]:
        """The ended runs that nobody has been told of, oldest first. Only one caller gets each.

        A caller who tells one person names them, and gets only theirs. One who tells a whole room names nobody.
        """
        news = schedule_runs.c.is_news & schedule_runs.c.owner.in_(owners)
        if user is not None:
            news &= schedule_runs.c.user_name == user
        if not self._runs(news, 1):
            return []
        with self._database.write(KEY) as connection:
            taken = connection.execute(update(schedule_runs).where(news).values(is_news=False).returning(schedule_runs))
            return sorted(map(_run, taken), key=lambda run: run.id)

    def give_back(self, run_id: int) -> None:
        with self._database.write(KEY) as connection:
            connection.execute(update(schedule_runs).where(schedule_runs.c.id == run_id).values(is_news=True))

    def zone(self, user: str) -> str | None:
        with self._database.read() as connection:
            zone: str | None = connection.scalar(_ZONE, {"user": user})
        return zone

    def set_zone(self, user: str, zone: str) -> None:
        with self._database.write(KEY) as connection:
            connection.execute(delete(time_zones).where(time_zones.c.user_name == user))
            connection.execute(insert(time_zones).values(user_name=user, zone=zone))

    def _runs(self, where: ColumnElement[bool], limit: int) -> list[StoredRun]:
        query = select(schedule_runs).where(where).order_by(schedule_runs.c.id.desc()).limit(limit)
        with self._database.read() as connection:
            return list(map(_run, connection.execute(query)))


def _start_run(connection: Connection, schedule: StoredSchedule) -> int:
    scope, own = schedule.scope, schedule_runs.c.schedule == schedule.id
    whose = {"owner": scope.owner, "user_name": scope.user, "channel": scope.channel}
    state = {"state": "queued"}
    if is_revoked(connection, scope):
        state = {"state": "skipped", "output": REVOKED}
    elif schedule.kind == "remind":  # It has no work to wait for, so a busy worker cannot hold it up.
        state = {"state": "done", "output": schedule.text}
    what = {"schedule": schedule.id, "kind": schedule.kind, "text": schedule.text, "due": schedule.due}
    adding = insert(schedule_runs).values(**whose, **what, **state, is_news=state["state"] == "done")
    run: int = connection.execute(adding.returning(schedule_runs.c.id)).scalar_one()
    oldest = select(schedule_runs.c.id).where(own).order_by(schedule_runs.c.id.desc()).offset(RUNS_KEPT).limit(1)
    connection.execute(delete(schedule_runs).where(own, schedule_runs.c.id <= oldest.scalar_subquery()))
    ended = (jobs.c.kind == RUN_JOB) & (jobs.c.state == "done") & (jobs.c.owner == scope.owner)
    connection.execute(delete(jobs).where(ended))
    return run


def _schedule(row: Row[Any]) -> StoredSchedule:
    scope = Scope(row.user_name, row.channel)
    return StoredSchedule(row.id, scope, row.kind, row.text, row.cron, row.start, row.every, row.zone, row.due)


def _run(row: Row[Any]) -> StoredRun:
    scope = Scope(row.user_name, row.channel)
    return StoredRun(row.id, row.schedule, scope, row.kind, row.text, row.due, row.state, row.output, row.trace)
