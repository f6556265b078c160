"""What a connection pooler in transaction mode, such as PgBouncer, asks of its clients."""

import selectors
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import psycopg
from psycopg.pq import ExecStatus
from sqlalchemy import Connection

from tedder.core.errors import StoreLostError
from tedder.store.database import LOCK_WAIT_SECONDS
from tedder.store.postgres.values import driver_of

FIRST_WAIT_SECONDS = 0.25
LONGEST_WAIT_SECONDS = 2
_is_admitted = ContextVar("is_admitted", default=False)


def is_pooled(connection: psycopg.Connection) -> bool:
    """A pooler makes up the process id that it greets its clients with."""
    return connection.execute("SELECT pg_backend_pid()").fetchone() != (connection.info.backend_pid,)


class Admission:
    """Lets a long transaction begin only if it leaves one of the pooler's sessions free.

    A question holds a session for its snapshot, and meanwhile needs another for a moment. If snapshots took them
    all, each would wait for the others. No pooler tells its size, so a second session is asked for as a test.
    """

    def __init__(self, name: str, begun: Callable[[str], Connection]) -> None:
        self._name, self._begun = name, begun
        self._one_at_a_time = threading.Lock()

    @contextmanager
    def admitted(self, begin: str) -> Iterator[Connection]:
        was_admitted = _is_admitted.get()
        with self._begun(begin) if was_admitted else self._begun_with_room(begin) as connection:
            _is_admitted.set(True)
            try:
                yield connection
            finally:
                _is_admitted.set(was_admitted)

    def _begun_with_room(self, begin: str) -> Connection:
        wait, deadline = FIRST_WAIT_SECONDS, time.monotonic() + LOCK_WAIT_SECONDS
        with self._one_at_a_time:
            while time.monotonic() < deadline:
                with self._begun("SELECT 1") as second:
                    connection = self._begun(begin)
                    if _answers_within(second, wait):
                        return connection
                    second.invalidate()  # Its query is still waiting.
                connection.close()
                time.sleep(wait)  # Those under way have the session meanwhile.
                wait = min(2 * wait, LONGEST_WAIT_SECONDS)
        raise StoreLostError(f"Cannot reach {self._name}: its pooler has no two sessions free. Raise its pool size.")


def _answers_within(connection: Connection, seconds: float) -> bool:
    wire = driver_of(connection).pgconn
    try:
        wire.send_query(b"SELECT 1")
        with selectors.DefaultSelector() as selector:
            selector.register(wire.socket, selectors.EVENT_READ)
            if not selector.select(seconds):
                return False
        return [result.status for result in iter(wire.get_result, None)] == [ExecStatus.TUPLES_OK]
    except psycopg.OperationalError:
        return False
