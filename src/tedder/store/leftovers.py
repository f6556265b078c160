"""Delete every row of a user who was made up for a trial."""

from sqlalchemy import delete, select

from tedder.core.scope import Scope
from tedder.store.database import Database
from tedder.store.schema import collections, metadata


def users_named(database: Database, prefix: str) -> set[str]:
    """Those whose names start so, and who have a collection."""
    owners = collections.c.owner.startswith(f"user:{prefix}", autoescape=True)
    with database.read() as connection:
        return {owner.removeprefix("user:") for owner in connection.scalars(select(collections.c.owner).where(owners))}


def delete_rows_of(database: Database, scope: Scope) -> None:
    """From every table that has owners. Their sources must have been removed."""
    with database.write(scope.owner) as connection:
        for table in reversed(metadata.sorted_tables):
            if "owner" in table.c:
                connection.execute(delete(table).where(table.c.owner == scope.owner))
