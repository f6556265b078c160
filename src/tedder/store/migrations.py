"""Bring a store to the current format."""

from collections.abc import Callable

from sqlalchemy import Connection, insert, select, update

from tedder.core.errors import StoreError
from tedder.store.database import Database
from tedder.store.format_8 import to_format_8
from tedder.store.generations import sweep
from tedder.store.schema import metadata, store_format

FIRST_FORMAT = 7
"""That of the first release."""
MIGRATIONS: list[Callable[[Connection], None]] = [to_format_8]
"""In order, from ``FIRST_FORMAT`` on. A new store starts at the current format."""


def current_format() -> int:
    return FIRST_FORMAT + len(MIGRATIONS)


def migrate(database: Database) -> None:
    """Create or upgrade the tables in one transaction. A store of an unknown format is refused untouched."""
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
        for migration in MIGRATIONS[version - FIRST_FORMAT :]:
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
    if version < FIRST_FORMAT:
        raise StoreError(
            f"The store in {database.name} has format {version}, which no release of Tedder wrote. "
            f"To start afresh, {database.other_place}, and add your files again."
        )
    return version
