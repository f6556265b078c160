"""Stored traces."""

import time
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from tedder.core.scope import Scope
from tedder.core.trace import ERASED, Trace
from tedder.store.chat_erasure import drop_old_exchanges
from tedder.store.database import Database, insert_many
from tedder.store.origins import Origins, record_origins
from tedder.store.schema import (
    api_objects,
    database_writes,
    memories,
    memory_messages,
    messages,
    origin_runs,
    origins,
    scan_verdicts,
    schedule_runs,
    trace_holdings,
    traces,
)

LONGEST_DAYS = 100_000
CLEARING_SECONDS = 600
_SAVE = insert(traces)


class Traces:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._next_clearing = 0.0

    def save(self, scope: Scope, trace: Trace, read: Origins | None = None) -> bool:
        """Returns whether a source that it read has changed meanwhile, which calls for a sweep."""
        read = read or Origins()
        with self._database.write(f"trace {trace.id}", *read.keys) as connection:
            is_outdated = record_origins(connection, scope.owner, trace.id, read)
            held, clean = _still_held(connection, trace)
            connection.execute(_SAVE, {"owner": scope.owner, "user_name": scope.user, **vars(clean)})
            insert_many(connection, trace_holdings, [(trace.id, key) for key in held])
        if clean is not trace:  # This turn's reading kept the log from being wiped.
            self._database.wipe_log()
        return is_outdated

    def erased(self, trace_ids: Collection[str]) -> set[str]:
        """Those whose reply went with its source."""
        query = select(trace_holdings.c.trace).where(trace_holdings.c.trace.in_(trace_ids))
        with self._database.read() as connection:
            return set(connection.scalars(query.where(trace_holdings.c.held == ERASED)))

    def extend(self, scope: Scope, more: Trace) -> None:
        """Add steps and requests to the stored trace of the same id, if it is still there."""
        same = (traces.c.id == more.id) & (traces.c.owner == scope.owner)
        with self._database.write(f"trace {more.id}") as connection:
            if (row := connection.execute(select(traces).where(same)).first()) is None:
                return
            stored, (held, more) = trace_of(row), _still_held(connection, more)
            moved = [
                step | {"request": step["request"] + len(row.requests)} if "request" in step else step
                for step in more.steps
            ]
            change = {"steps": [*row.steps, *moved], "requests": [*row.requests, *more.requests]}
            connection.execute(update(traces).where(same).values(change))
            insert_many(connection, trace_holdings, [(more.id, key) for key in held - stored.holdings])

    def get(self, scope: Scope, trace_id: str | None) -> Trace | None:
        """The trace with this id, or without an id the newest."""
        query = select(traces).where(traces.c.owner.in_(scope.sees)).order_by(traces.c.time.desc()).limit(1)
        if trace_id is not None:
            query = query.where(traces.c.id == trace_id)
        with self._database.read() as connection:
            row = connection.execute(query).first()
        return trace_of(row) if row else None

    def newest(self, scope: Scope, limit: int) -> list[tuple[str, Trace]]:
        """This conversation's, oldest first, each with its user and without its requests."""
        columns = [each for each in traces.c if each.name != "requests"]
        query = select(*columns).where(traces.c.owner == scope.owner).order_by(traces.c.time.desc()).limit(limit)
        with self._database.read() as connection:
            rows = connection.execute(query).all()
        return [(row.user_name, Trace(row.question, row.id, row.time, row.steps)) for row in reversed(rows)]

    def page(self, scope: Scope, search: str, offset: int, size: int) -> tuple[list[tuple[str, Trace]], int]:
        """As ``newest``, but newest first, and how many there are. Each has every word in its question, user or id."""
        wanted, own = search.casefold().split(), traces.c.owner == scope.owner
        names = select(traces.c.id, traces.c.user_name, traces.c.question).where(own).order_by(traces.c.time.desc())
        columns = [each for each in traces.c if each.name != "requests"]
        with self._database.read() as connection:
            # Not in SQL: SQLite folds the case of ASCII letters only.
            texts = ((row.id, " ".join(row).casefold()) for row in connection.execute(names))
            ids = [id for id, text in texts if all(word in text for word in wanted)]
            query = select(*columns).where(traces.c.id.in_(ids[offset : offset + size]))
            rows = connection.execute(query.order_by(traces.c.time.desc())).all()
        return [(row.user_name, Trace(row.question, row.id, row.time, row.steps)) for row in rows], len(ids)

    def forget_older_than(self, days: float) -> None:
        """Everyone's traces, their messages that no memory rests on, and the verdicts of scans."""
        if self._database.is_shared and time.monotonic() < self._next_clearing:
            return
        self._next_clearing = time.monotonic() + CLEARING_SECONDS
        moment = datetime.now(UTC) - timedelta(min(days, LONGEST_DAYS))
        before, is_source = moment.isoformat(), messages.c.id.in_(select(memory_messages.c.message))
        old = select(traces.c.owner).where(traces.c.time < before).limit(1)
        with self._database.read() as connection:
            if connection.execute(old).first() is None:
                return
        with self._database.write("old traces") as connection:
            drop_old_exchanges(connection, before)
            for table in (traces, scan_verdicts):
                connection.execute(delete(table).where(table.c.time < before))
            old_messages = (messages.c.time < moment.timestamp()) & messages.c.trace.is_not(None)
            connection.execute(delete(messages).where(old_messages, ~is_source))
            holders = (traces.c.id, *(each.c.trace for each in (messages, api_objects, schedule_runs, database_writes)))
            for table in (origin_runs, origins):
                unheld = (table.c.trace.not_in(select(each).where(each.is_not(None))) for each in holders)
                connection.execute(delete(table).where(*unheld))


def trace_of(row: Row[Any]) -> Trace:
    return Trace(row.question, row.id, row.time, row.steps, row.requests)


def _still_held(connection: Connection, trace: Trace) -> tuple[set[str], Trace]:
    """What was forgotten while the question was being answered must not come back with its trace."""
    held = trace.holdings
    kept = {key for key in held if not key.startswith(("memory:", "message:"))}
    for kind, table in (("memory", memories), ("message", messages)):
        if ids := [int(key.partition(":")[2]) for key in held if key.startswith(kind)]:
            found = select(table.c.id).where(table.c.id.in_(ids), table.c.text.is_not(None))
            kept.update(f"{kind}:{each}" for each in connection.scalars(found))
    return kept, trace if kept == held else trace.without(held - kept)
