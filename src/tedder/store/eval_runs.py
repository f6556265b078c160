"""Eval runs, their results, and the answers that are cached for them."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select, update

from tedder.core.scope import Scope
from tedder.store.database import Database, insert_many
from tedder.store.schema import eval_cache, eval_results, eval_runs

KEYS_AT_ONCE = 5000
LONGEST_KEY = 500
"""In characters of up to four bytes. PostgreSQL cannot index more than 2,700 bytes."""
EVAL_JOB = "eval cases"

Json = dict[str, Any]


class RunRow(NamedTuple):
    id: str
    time: str
    suite: str
    target: str
    details: Json
    summary: Json | None
    """None until it has ended."""


class ResultRow(NamedTuple):
    run: str
    case_id: str
    repeat: int
    data: Json


class CacheRow(NamedTuple):
    owner: str
    key: str
    data: Any


_ROW = [eval_runs.c[name] for name in RunRow._fields]


class EvalRuns:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, scope: Scope, row: RunRow, cases: list[Json]) -> None:
        with self._database.write("evals") as connection:
            connection.execute(insert(eval_runs).values(**row._asdict(), owner=scope.owner, cases=cases))

    def update(self, scope: Scope, run_id: str, details: Json, summary: Json) -> None:
        with self._database.write("evals") as connection:
            own = update(eval_runs).where(_visible(scope), eval_runs.c.id == run_id)
            connection.execute(own.values(details=details, summary=summary))

    def append(self, rows: Sequence[ResultRow | CacheRow]) -> list[None]:
        """Each replaces one with the same key."""
        results = [row for row in rows if isinstance(row, ResultRow)]
        cached = [row for row in rows if isinstance(row, CacheRow)]
        with self._database.write("evals") as connection:
            for row in results:
                if len(row.case_id) > LONGEST_KEY:  # Earlier releases stored it under its whole id.
                    whole = {"run": row.run, "case_id": row.case_id, "repeat": row.repeat}
                    connection.execute(delete(eval_results).filter_by(**whole))
            _replace(connection, eval_results, {(it.run, _case_key(it.case_id), it.repeat): it.data for it in results})
            _replace(connection, eval_cache, {(it.owner, it.key): it.data for it in cached})
        return [None] * len(rows)

    def get(self, scope: Scope, run_id: str | None) -> tuple[RunRow, list[Json], list[Json]] | None:
        """With its cases and results. Without an id, the newest."""
        query = select(*_ROW, eval_runs.c.cases).where(_visible(scope)).order_by(eval_runs.c.time.desc()).limit(1)
        with self._database.read() as connection:
            row = connection.execute(query if run_id is None else query.where(eval_runs.c.id == run_id)).first()
            if row is None:
                return None
            own = select(eval_results.c.data).where(eval_results.c.run == row.id)
            results = connection.scalars(own.order_by(*eval_results.primary_key))
            return RunRow(*row[:-1]), row.cases, list(map(json.loads, results))

    def results(self, scope: Scope, run_id: str, case_ids: Sequence[str]) -> list[Json]:
        own = select(eval_results.c.data).join(eval_runs).where(_visible(scope), eval_runs.c.id == run_id)
        own = own.where(eval_results.c.case_id.in_(list(map(_case_key, case_ids))))
        with self._database.read() as connection:
            return list(map(json.loads, connection.scalars(own)))

    def recent(self, scope: Scope, limit: int, **alike: str) -> list[RunRow]:
        query = select(*_ROW).where(_visible(scope)).filter_by(**alike).order_by(eval_runs.c.time.desc()).limit(limit)
        with self._database.read() as connection:
            return [RunRow(*row) for row in connection.execute(query)]

    def remove(self, scope: Scope, run_id: str) -> None:
        own = select(eval_runs.c.id).where(_visible(scope), eval_runs.c.id == run_id)
        with self._database.write("evals") as connection:
            connection.execute(delete(eval_results).where(eval_results.c.run.in_(own)))
            connection.execute(delete(eval_runs).where(eval_runs.c.id.in_(own)))

    def cached(self, scope: Scope, keys: Sequence[str]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        query = select(eval_cache.c.key, eval_cache.c.data).where(eval_cache.c.owner == scope.owner)
        with self._database.read() as connection:
            for start in range(0, len(keys), KEYS_AT_ONCE):
                rows = connection.execute(query.where(eval_cache.c.key.in_(keys[start : start + KEYS_AT_ONCE])))
                found |= {key: json.loads(data) for key, data in rows}
        return found

    def clear_cache(self, scope: Scope, prefix: str = "") -> None:
        key = eval_cache.c.key
        own = (eval_cache.c.owner == scope.owner) & (key >= prefix) & (key < prefix + "\U0010ffff")
        with self._database.write("evals") as connection:
            connection.execute(delete(eval_cache).where(own))


def _case_key(case_id: str) -> str:
    """What a case's results are stored under. They hold its whole id themselves."""
    if len(case_id) <= LONGEST_KEY:
        return case_id
    digest = hashlib.sha256(case_id.encode(errors="replace")).hexdigest()
    return case_id[: LONGEST_KEY - len(digest)] + digest


def _visible(scope: Scope) -> ColumnElement[bool]:
    return eval_runs.c.owner.in_(scope.sees)


def _replace(connection: Connection, table: Table, rows: dict[tuple[Any, ...], Any]) -> None:
    if rows:
        keys = ", ".join(column.name for column in table.primary_key)
        clash = f" ON CONFLICT ({keys}) DO UPDATE SET data = excluded.data"
        insert_many(connection, table, [(*key, json.dumps(data)) for key, data in rows.items()], clash)
