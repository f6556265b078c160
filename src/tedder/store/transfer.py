"""Copy a whole store to a file, and from a file into an empty store. The file is a SQLite store itself."""

import math
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, Table, Text, cast, delete, func, select
from sqlalchemy.exc import DatabaseError

from tedder.core.drafts import draft_beside
from tedder.core.errors import StoreError, UsageError
from tedder.core.progress import Progress
from tedder.store import columns, schema
from tedder.store.database import Database, insert_many
from tedder.store.generations import sweep
from tedder.store.migrations import FIRST_FORMAT, current_format, migrate
from tedder.store.store import Store

ROWS_AT_ONCE = 2000
_TABLES = [table for table in schema.metadata.sorted_tables if table is not schema.store_format]
_BULKY = (schema.table_pieces, schema.upload_pieces, schema.own_databases, schema.eval_runs, schema.traces)

Counts = dict[str, int]
"""The rows of each table."""


def export_store(store: Store, path: Path, progress: Progress) -> Counts:
    """As it stood at one moment, while others go on writing. The file appears whole or not at all."""
    target = Path(os.path.realpath(path))
    if target in map(Path.resolve, store.database.files()):
        raise UsageError(f"{path} is the store itself. Name another file.")
    copy = Database(draft_beside(target))
    try:
        migrate(copy)
        with copy.write() as connection:
            counts = _copy(store.database, copy, connection, progress)
        sweep(copy, draft_seconds=-math.inf)  # Only what is current belongs in a backup.
        copy.close()
        with closing(sqlite3.connect(copy.path)) as made:
            made.execute("PRAGMA journal_mode = DELETE")  # One file, which a read-only disk can serve too.
        copy.path.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise UsageError(f"Cannot write {path}: {getattr(error, 'strerror', error)}. Choose another place.") from error
    except StoreError as error:
        raise type(error)(str(error).replace(f"use the store {copy.path}", f"write {path}")) from error
    finally:
        copy.close()
        for leftover in filter(os.path.lexists, copy.files()):
            leftover.unlink()
    return counts


def import_store(store: Store, path: Path, progress: Progress) -> Counts:
    """In one transaction. The file is not changed."""
    database = store.database
    with _opened(path) as source, database.write() as connection:
        database.unhurried(connection)
        connection.execute(delete(schema.marks))
        if any(connection.execute(select(1).select_from(table).limit(1)).first() for table in _TABLES):
            raise UsageError(
                f"The store in {database.name} is not empty, and an import does not merge. Nothing was changed. "
                "Import into a new TEDDER_HOME, or a new database."
            )
        counts = _copy(source, database, connection, progress)
        store.jobs.adopt(connection)
        database.after_import(connection)
    return counts


def _copy(source: Database, target: Database, writing: Connection, progress: Progress) -> Counts:
    with source.read() as reading:
        source.unhurried(reading)
        counts = {table.name: reading.scalar(select(func.count()).select_from(table)) or 0 for table in _TABLES}
        done, last_ids = 0, source.last_ids(reading)
        for table in _TABLES:
            for rows in _rows(reading, table):
                insert_many(writing, table, rows)
                progress("Copying rows", done := done + len(rows), sum(counts.values()))
            # The id of something deleted is not given out again, since traces may still name it.
            if (id_column := table.autoincrement_column) is not None and (
                last := max(last_ids.get(table.name, 0), writing.scalar(select(func.max(id_column))) or 0)
            ):
                target.set_last_id(writing, table, last)
    return counts


def _rows(connection: Connection, table: Table) -> Iterator[list[tuple[object, ...]]]:
    query = select(*(cast(each, Text) if each.type is columns.JSON else each for each in table.c))
    with connection.execute(query, execution_options={"yield_per": 20 if table in _BULKY else ROWS_AT_ONCE}) as rows:
        for part in rows.partitions():
            yield list(map(tuple, part))


@contextmanager
def _opened(path: Path) -> Iterator[Database]:
    """A file of an older format is migrated in a temporary copy."""
    if not os.path.isfile(path):  # noqa: PTH113
        raise UsageError(f"There is no file {path}. Write one with `tedder export FILE.tedder`.")
    database = Database(path, read_only=True)
    try:
        with tempfile.TemporaryDirectory() as folder:
            if _format_of(database) < current_format():
                with database.read() as old, closing(sqlite3.connect(copy := Path(folder, "copy"))) as new:
                    old.connection.backup(new)
                database.close()
                migrate(database := Database(copy))
            yield database
            database.close()
    finally:
        database.close()


def _format_of(database: Database) -> int:
    try:
        with database.read() as connection:
            version = int(connection.execute(select(schema.store_format.c.version)).scalar_one())
        is_whole = not database.damage()
    except (StoreError, DatabaseError):
        version, is_whole = 0, False
    if not is_whole:
        raise UsageError(f"{database.path} is no whole export, or cannot be read. Write one with `tedder export`.")
    if version > current_format():
        raise UsageError(f"{database.path} has format {version}, from a newer Tedder. Upgrade, and import again.")
    if version < FIRST_FORMAT:
        raise UsageError(f"{database.path} has format {version}, which no release wrote. Add your files again.")
    return version
