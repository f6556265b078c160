"""Procrastinate's job manager, run inside one of Tedder's transactions."""

import time
from collections.abc import Collection, Coroutine
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

from procrastinate.connector import BaseConnector
from procrastinate.jobs import Job, Status
from procrastinate.manager import JobManager
from procrastinate.schema import SchemaManager
from procrastinate.sync_psycopg_connector import SyncPsycopgConnector
from sqlalchemy import Connection, text

from tedder.store.postgres.values import driver_of

T = TypeVar("T")


class Ticket(NamedTuple):
    """A job under way. Each counts as a worker of its own, so that one which a living process has lost stalls too."""

    job: int
    entry: int
    worker: int | None


class Carrier:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._manager = connection, JobManager(_Connector(connection))

    def install(self, schema: str, release: str) -> None:
        path = self._connection.scalar(text("SHOW search_path"))
        statements = [f"DROP SCHEMA IF EXISTS {schema} CASCADE", f"CREATE SCHEMA {schema}"]
        statements += [f"COMMENT ON SCHEMA {schema} IS '{release}'", f"SET LOCAL search_path = {schema}"]
        statements += [SchemaManager.get_schema(), f"SET LOCAL search_path = {path}"]
        driver_of(self._connection).execute(";\n".join(statements).encode())

    def defer(self, job: int, kind: str, due: float) -> None:
        entry = Job(queue=kind, task_name=kind, lock=None, queueing_lock=str(job), scheduled_at=_later(due))
        _now(self._manager.defer_job_async(entry))

    def cancel(self, job: int) -> None:
        for entry in _now(self._manager.list_jobs_async(queueing_lock=str(job), status=Status.TODO.value)):
            _now(self._manager.cancel_job_by_id_async(entry.id or 0, delete_job=True))

    def fetch(self, kinds: Collection[str]) -> Ticket | None:
        worker = _now(self._manager.register_worker())
        if entry := _now(self._manager.fetch_job(list(kinds), worker)):
            return _ticket(entry)
        _now(self._manager.unregister_worker(worker))
        return None

    def stalled(self, kinds: Collection[str], seconds: float) -> list[Ticket]:
        """None just after a restart, during which the living could not be heard either."""
        found = _now(self._manager.get_stalled_jobs(seconds_since_heartbeat=seconds))
        tickets = [_ticket(entry) for entry in found if entry.queue in kinds]
        uptime = text("SELECT extract(epoch FROM now() - pg_postmaster_start_time())")
        return tickets if tickets and self._connection.scalar(uptime) > seconds else []

    def beat(self, ticket: Ticket) -> None:
        _now(self._manager.update_heartbeat(ticket.worker or 0))

    def retry(self, ticket: Ticket, due: float) -> None:
        _now(self._manager.retry_job_by_id_async(ticket.entry, _later(due) or datetime.fromtimestamp(0, UTC)))
        _now(self._manager.unregister_worker(ticket.worker or 0))

    def finish(self, ticket: Ticket) -> None:
        _now(self._manager.finish_job_by_id_async(ticket.entry, Status.SUCCEEDED, delete_job=True))
        _now(self._manager.unregister_worker(ticket.worker or 0))


class _Connector(BaseConnector):
    """Most of the manager is async only. These answer it at once, so no event loop is needed."""

    def __init__(self, connection: Connection) -> None:
        self._driver, self._plain = driver_of(connection), SyncPsycopgConnector()

    async def execute_query_async(self, query: Any, **arguments: Any) -> None:
        await self.execute_query_all_async(query, **arguments)

    async def execute_query_one_async(self, query: Any, **arguments: Any) -> dict[str, Any]:
        return (await self.execute_query_all_async(query, **arguments))[0]

    async def execute_query_all_async(self, query: Any, **arguments: Any) -> list[dict[str, Any]]:
        try:
            return self._plain.execute_query_all_with_connection(self._driver, query, **arguments)
        except Exception as error:
            raise error.__cause__ or error from None  # The driver's own error is the one that can be explained.


def _now(call: Coroutine[Any, Any, T]) -> T:
    try:
        call.send(None)
    except StopIteration as done:
        result: T = done.value
        return result
    raise RuntimeError("Procrastinate waited for something other than its connector.")


def _later(due: float) -> datetime | None:
    """What is due now does not wait for a database whose clock is behind."""
    return datetime.fromtimestamp(due, UTC) if due > time.time() else None


def _ticket(entry: Job) -> Ticket:
    return Ticket(int(entry.queueing_lock or 0), entry.id or 0, entry.worker_id)
