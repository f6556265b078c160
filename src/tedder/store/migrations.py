"""Bring a store to the current format."""

from collections.abc import Callable

from sqlalchemy import Connection, insert, select, update

from tedder.core.errors import StoreError
from tedder.store import schema
from tedder.store.database import Database
from tedder.store.format_8 import to_format_8
from tedder.store.generations import sweep
from tedder.store.schema import metadata, store_format


def _add_tables(connection: Connection) -> None:
    connection.exec_driver_sql("ALTER TABLE generations ADD COLUMN tables INTEGER")
    connection.exec_driver_sql("ALTER TABLE sources ADD COLUMN renames TEXT")
    metadata.create_all(connection, [schema.table_outlines, schema.table_pieces])


def _add_spending(connection: Connection) -> None:
    metadata.create_all(connection, [schema.spending, schema.reservations, schema.scan_verdicts])


def _add_evals(connection: Connection) -> None:
    metadata.create_all(connection, [schema.eval_runs, schema.eval_results, schema.eval_cache])


def _add_memory(connection: Connection) -> None:
    added = [schema.messages, schema.memories, schema.memory_messages, schema.memory_owners, schema.trace_holdings]
    metadata.create_all(connection, added)


def _add_schedules(connection: Connection) -> None:
    metadata.create_all(connection, [schema.schedules, schema.schedule_runs, schema.time_zones])
    metadata.create_all(connection, [schema.own_databases, schema.database_writes, schema.aliases, schema.marks])


def _add_server(connection: Connection) -> None:
    metadata.create_all(connection, [schema.tokens, schema.api_objects, schema.upload_pieces])


MIGRATIONS: list[Callable[[Connection], None]] = [
    _add_tables,
    _add_spending,
    _add_evals,
    _add_memory,
    _add_schedules,
    _add_server,
    to_format_8,
]
"""In order: the first turns format 1 into 2. A new store starts at the current format."""


def current_format() -> int:
    return 1 + len(MIGRATIONS)


def migrate(database: Database) -> None:
    """Create or upgrade the tables in one transaction. A newer store is refused untouched."""
    with database.read() as connection:
        if _stored_format(connection, database) == current_format():
            return
    with database.write() as connection:
        # Read again under the write lock: another process may have been first.
        version = _stored_format(connection, database)
        database.prepare(connection)
        if version is None:
            metadata.create_all(connection, checkfirst=not database.is_shared)
            connection.execute(insert(store_format).values(version=current_format()))
            return
        for migration in MIGRATIONS[version - 1 :]:
            migration(connection)
        connection.execute(update(store_format).values(version=current_format()))
    sweep(database)


def _stored_format(connection: Connection, database: Database) -> int | None:
    if not database.has_table(connection, store_format):
        return None
    version: int = connection.execute(select(store_format.c.version)).scalar_one()
    if version > current_format():
        raise StoreError(
            f"The store in {database.name} has format {version}, but this release of Tedder reads up to format "
            f"{current_format()}. Upgrade Tedder, or {database.other_place}."
        )
    return version
