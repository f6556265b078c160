"""Which database the tests use. With --postgres, each home stands for a database of its own."""

import os
import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from tedder.core.settings import Settings
from tedder.store.schema import metadata
from tedder.store.store import Store

SERVER = os.environ.get("POSTGRES_TEST_URL")
needs_postgres = pytest.mark.skipif(not SERVER, reason="It needs PostgreSQL. Run it under .ci/with_postgres.py.")
on_postgres = False


def use_postgres(patch):
    load, start = Settings.load, Store.__init__

    def loaded(**given):
        settings = load(**given)
        return replace(settings, database_url=settings.database_url or _database_of(settings.home))

    patch.setattr(Settings, "load", loaded)
    patch.setattr(Store, "__init__", lambda store, home, url="": start(store, home, url or _database_of(home)))
    patch.setattr("stores.on_postgres", True)


def variables_for(home):
    """What gives another process the same store."""
    return {"TEDDER_HOME": str(home)} | ({"TEDDER_DATABASE_URL": _database_of(Path(home))} if on_postgres else {})


def query(home, sql):
    if on_postgres:
        from postgres_server import run

        return run(_database_of(home), sql)
    with closing(sqlite3.connect(home / "tedder.db")) as database, database:
        return database.execute(sql).fetchall()


def stored_bytes(home):
    """In lower case. On SQLite, free pages and the log count too."""
    if on_postgres:
        rows = (row for table in metadata.tables for row in query(home, f"select * from {table}"))
        return repr(list(rows)).encode().lower()
    return b"".join(path.read_bytes() for path in home.iterdir()).lower()


@cache
def _database_of(home):
    from postgres_server import database_of

    return database_of(SERVER, home)
