"""Connections and transactions on PostgreSQL, which any number of processes on any machines may share."""

import hashlib
import math
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

import psycopg
from sqlalchemy import Connection, Table, create_engine, func, inspect, select
from sqlalchemy.exc import DBAPIError

from tedder.core.errors import StoreLostError
from tedder.store.database import LOCK_WAIT_SECONDS, Database
from tedder.store.postgres import pooler, setup
from tedder.store.postgres.address import Address
from tedder.store.postgres.failures import explained
from tedder.store.postgres.values import adapt_text
from tedder.store.schema import metadata

STATEMENT_SECONDS = 120
STALLED_WRITER_SECONDS = 60
"""A frozen process must not keep its locks."""
RECONNECT_SECONDS = 15
TURN_LOCKS = 16
MOST_KEYS = 20
"""PostgreSQL has room for few locks, so a writer with more runs alone."""
_READ = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"


class PostgresDatabase(Database):
    is_shared = True
    other_place = "set another database_url"

    def __init__(self, url: str) -> None:
        self._address = Address.of(url)
        self.name = self._address.name
        self._engine = create_engine(
            "postgresql+psycopg://", creator=self._connect, max_overflow=-1, use_native_hstore=False
        )
        self._patient_until: float | None = 0.0
        """None while it is reachable. A process that has never reached it does not wait."""
        self.back_since = -math.inf
        """When the last outage ended, by the monotonic clock."""
        self._turns = [threading.Lock() for _ in range(TURN_LOCKS)]
        self.reader: str | None = None
        """The role that may only read sources, if there is one."""
        self._is_pooled = False
        self._admission = pooler.Admission(self.name, self._begun)

    def read(self) -> AbstractContextManager[Connection]:
        return self._transaction(_READ)

    def read_sources(self) -> AbstractContextManager[Connection]:
        confining = [f"SET LOCAL ROLE {self.reader}"] if self.reader else []
        return self._transaction(_READ, *confining, is_long=True)

    def write(self, *keys: str) -> AbstractContextManager[Connection]:
        numbers = sorted(set(map(_lock_number, keys)))
        locks = [f"pg_advisory_xact_lock_shared({_EVERYTHING})", *(f"pg_advisory_xact_lock({n})" for n in numbers)]
        locks = locks if 0 < len(numbers) <= MOST_KEYS else [f"pg_advisory_xact_lock({_EVERYTHING})"]
        return self._transaction(_begin_writing(), f"SELECT {', '.join(locks)}")

    def write_at_once(self) -> AbstractContextManager[Connection]:
        """For one statement that must wait for nobody."""
        return self._transaction(_begin_writing())

    @contextmanager
    def turn(self, key: str) -> Iterator[None]:
        number = _lock_number(f"turn {key}")
        # Threads queue here first, or each would wait on a connection that the one whose turn it is may need.
        with self._turns[number % TURN_LOCKS], self._transaction(_begin_writing(), is_long=True) as connection:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({number})")
            yield

    def files(self) -> list[Path]:
        return []

    def has_table(self, connection: Connection, table: Table) -> bool:
        return inspect(connection).has_table(table.name, setup.SCHEMA)

    def confine_readers(self) -> None:
        """Find or make the role for ``read_sources``. A user who may not do that reads under their own."""
        with self.read() as connection:
            self.reader = setup.reader_role(connection)
            if self.reader or not setup.could_have_reader(connection):
                return
        with self.write() as connection:
            setup.make_reader(connection)
            self.reader = setup.reader_role(connection)

    def weaknesses(self) -> list[str]:
        with self.read() as connection:
            found = ["Its user is a superuser."] if setup.is_superuser(connection) else []
        if not self.reader:
            found.append("It has no role that can only read sources.")
        return [*found, "See the set-up in docs/postgres.md."] if found else []

    def prepare(self, connection: Connection) -> None:
        setup.prepare(connection, self.name)
        self.unhurried(connection)

    def unhurried(self, connection: Connection) -> None:
        connection.exec_driver_sql("SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")

    def after_import(self, connection: Connection) -> None:
        connection.exec_driver_sql(f"ANALYZE {', '.join(metadata.tables)}")

    def last_ids(self, connection: Connection) -> dict[str, int]:
        query = f"SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = '{setup.SCHEMA}'"
        return {name.rsplit("_", 2)[0]: last for name, last in connection.exec_driver_sql(query) if last}

    def set_last_id(self, connection: Connection, table: Table, last: int) -> None:
        if (column := table.autoincrement_column) is not None:
            connection.execute(select(func.setval(func.pg_get_serial_sequence(table.name, column.name), last)))

    def damage(self) -> list[str]:
        return []

    def wipe_log(self) -> None:
        """PostgreSQL's vacuum and its log's recycling do this, in their own time."""

    def _connect(self) -> psycopg.Connection:
        connection = psycopg.connect(**self._address.options)
        adapt_text(connection)
        if pooler.is_pooled(connection):
            # A prepared statement stays in one of the pooler's sessions, and the next transaction may get another.
            self._is_pooled, connection.prepare_threshold = True, None
        return connection

    @contextmanager
    def _transaction(self, begin: str, *then: str, is_long: bool = False) -> Iterator[Connection]:
        """A long one is open while others are begun."""
        opening = "; ".join([begin, setup.local_settings(STATEMENT_SECONDS, LOCK_WAIT_SECONDS), *then])
        enter = self._admission.admitted if is_long and self._is_pooled else self._begun
        with self._explaining(), enter(opening) as connection:
            try:
                yield connection
            # Inside the driver itself, so the pool has not seen it. A COPY that is cut off cannot be rolled back.
            except (psycopg.OperationalError, KeyboardInterrupt):
                connection.invalidate()
                raise
            # What was read holds, even if the database has gone since.
            with suppress(DBAPIError) if begin == _READ else nullcontext():
                connection.commit()

    def _begun(self, begin: str) -> Connection:
        """Nothing has been done yet, so it is safe to wait out a restart. In a longer outage, callers fail at once."""
        pause = 0.0
        while True:
            connection = None
            try:
                with self._explaining():
                    connection = self._engine.connect()
                    connection.exec_driver_sql(begin)
            except BaseException as error:
                if connection:
                    connection.close()
                if not isinstance(error, StoreLostError):
                    raise
                until = time.monotonic() + RECONNECT_SECONDS if self._patient_until is None else self._patient_until
                self._patient_until = until
                if time.monotonic() >= until:
                    raise
            else:
                self.back_since = time.monotonic() if self._patient_until else self.back_since
                self._patient_until = None
                return connection
            time.sleep(pause)
            pause = min(1, 2 * pause + 0.05)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, psycopg.Error) as error:
            if told := explained(error.orig if isinstance(error, DBAPIError) else error, self.name):
                raise told from None
            raise


def _begin_writing() -> str:
    watch = f"SET LOCAL idle_in_transaction_session_timeout = '{STALLED_WRITER_SECONDS}s'"
    return f"BEGIN ISOLATION LEVEL READ COMMITTED; {watch}"


def _lock_number(key: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"tedder {key}".encode(errors="replace"), digest_size=7).digest())


_EVERYTHING = _lock_number("")
