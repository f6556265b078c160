"""The record of who may see what is found beneath each added place, and of the sources that have gone from there."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import TypeVar

from sqlalchemy import delete, insert, select, update

from tedder.store.database import Database
from tedder.store.schema import absent_sources, roots


@dataclass(frozen=True)
class Root:
    """A folder, file or site that was added."""

    location: str
    owner: str
    collection: str
    tags: Sequence[str] = ()
    inode: str | None = None
    is_removed: bool = False
    """Nothing is added for its owner any more, and still nothing beneath it for anyone else."""
    id: int | None = None


@dataclass(frozen=True)
class AbsentSource:
    """What a source is to have again if its file comes back."""

    location: str
    owner: str
    collection: str
    tags: Sequence[str]
    renames: str | None
    digest: str | None
    sketch: Sequence[int] = field(repr=False)
    """A few checksums, by which an edited copy is known."""
    is_removed: bool = False
    id: int | None = None


Record = TypeVar("Record", Root, AbsentSource)
_TABLES = {Root: roots, AbsentSource: absent_sources}


class Roots:
    """Those of every owner, since a sync must respect what its user cannot see."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self, kind: type[Record]) -> list[Record]:
        table = _TABLES[kind]
        with self._database.read() as connection:
            return [kind(**row._mapping) for row in connection.execute(select(table).order_by(table.c.id))]

    def save(self, record: Record) -> Record:
        table, values = _TABLES[type(record)], asdict(record)
        del values["id"]
        with self._database.write("sources") as connection:
            if connection.execute(update(table).where(table.c.id == record.id).values(values)).rowcount:
                return record
            return replace(record, id=connection.execute(insert(table).values(values).returning(table.c.id)).scalar())

    def drop(self, record: Record) -> None:
        table = _TABLES[type(record)]
        with self._database.write("sources") as connection:
            connection.execute(delete(table).where(table.c.id == record.id))
