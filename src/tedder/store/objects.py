"""The objects of the server's protocols, and the bytes of uploaded files."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass
from typing import IO, Any

from sqlalchemy import ColumnElement, Connection, Text, cast, delete, insert, select, true, update

from tedder.core.errors import StoreError
from tedder.core.scope import Scope
from tedder.store.database import Database, in_parts
from tedder.store.erasure import strip_late_objects
from tedder.store.schema import api_objects, upload_pieces

Data = dict[str, Any]
"""Its ``id`` and ``object``, which is its kind, name it. ``_owner`` is added on reading."""

PIECE_BYTES = 1_000_000
ORPHAN_SECONDS = 3600
EXPIRING = ("file", "vector_store")
_column = api_objects.c


@dataclass(frozen=True)
class Objects:
    """Those that one scope sees. An object has its parent's owner."""

    database: Database
    scope: Scope

    def add(self, *added: Data, parent: str = "", owner: str | None = None, trace: str | None = None) -> None:
        """One that is there already stays as it is."""
        with self.database.write(f"objects {parent}") as connection:
            for data in added:
                key = {"id": data["id"], "kind": data["object"], "parent": parent}
                if not connection.scalar(select(_column.number).filter_by(**key)):
                    values = {"owner": owner or self.scope.owner, "data": data, "trace": trace}
                    connection.execute(insert(api_objects), key | values | {"expires": _expiry(data)})
            if trace:
                strip_late_objects(connection, trace)

    def turn(self, name: str) -> AbstractContextManager[object]:
        """For reading some objects and then writing others, while no other server does the same."""
        return self.database.turn(name)

    def get(self, kind: str, name: str, parent: str = "") -> Data | None:
        return next(iter(self._read(self._one(kind, name, parent))), None)

    def all(self, kind: str, parent: str = "") -> list[Data]:
        """Oldest first."""
        return self._read(self._seen(kind) & (_column.parent == parent))

    def named(self, kind: str, name: str) -> list[Data]:
        """Under whatever parent."""
        return self._read(self._seen(kind) & (_column.id == name))

    def mentioning(self, kind: str, name: str) -> list[Data]:
        """Those with no parent in which this id stands anywhere."""
        holds = cast(_column.data, Text).contains(name, autoescape=True)
        return self._read(self._seen(kind) & (_column.parent == "") & holds)

    def expired(self) -> list[Data]:
        """Everyone's."""
        return self._read(_column.expires <= time.time())

    def traces(self, kind: str, name: str, parent: str = "") -> set[str]:
        """Of the exchanges whose words it holds."""
        with self.database.read() as connection:
            return set(filter(None, connection.scalars(select(_column.trace).where(self._one(kind, name, parent)))))

    def untie(self, kind: str, name: str, parent: str) -> None:
        """Let it outlast its exchange."""
        with self.database.write(f"objects {parent}") as connection:
            connection.execute(update(api_objects).where(self._one(kind, name, parent)).values(trace=None))

    def following(self, kind: str, parent: str, cursor: str | None, newest_first: bool) -> Iterator[Data]:
        """Those after the cursor, read as they are wanted. If it is gone, by the order of the ids."""
        where: ColumnElement[bool] = true()
        if cursor is not None:
            with self.database.read() as connection:
                number = connection.scalar(select(_column.number).where(self._one(kind, cursor, parent)))
            key, last = (_column.id, cursor) if number is None else (_column.number, number)
            where = key < last if newest_first else key > last
        return self._stream(self._seen(kind) & (_column.parent == parent) & where, newest_first)

    def change(
        self, kind: str, name: str, parent: str, change: Callable[[Data], Data | None], trace: str | None = None
    ) -> Data | None:
        """Set the fields that ``change`` returns, atomically. None if it is gone, or ``change`` returns None."""
        with self.database.write(f"objects {parent}") as connection:
            row = connection.execute(select(api_objects).where(self._one(kind, name, parent)).with_for_update()).first()
            if row is None or (fields := change(row.data)) is None:
                return None
            data: Data = row.data | fields
            values = {"data": data, "trace": trace or row.trace, "expires": _expiry(data)}
            connection.execute(update(api_objects).where(_column.number == row.number).values(values))
            if trace:
                strip_late_objects(connection, trace)
        return data | {"_owner": row.owner}

    def remove(self, kind: str, name: str, parent: str = "") -> None:
        with self.database.write(f"objects {parent}") as connection:
            remove_objects(connection, self._one(kind, name, parent))

    def write_bytes(self, file: str, stream: IO[bytes]) -> int:
        """In short transactions, before the file's object is added. What a killed upload left is cleared."""
        known = select(_column.id).where(_column.kind == "file")
        with self.database.write("uploads") as connection:
            old = upload_pieces.c.time < time.time() - ORPHAN_SECONDS
            connection.execute(delete(upload_pieces).where(upload_pieces.c.file.not_in(known), old))
        size = 0
        try:
            for piece, data in enumerate(iter(lambda: stream.read(PIECE_BYTES), b"")):
                with self.database.write(f"upload {file}") as connection:
                    connection.execute(
                        insert(upload_pieces), {"file": file, "piece": piece, "time": time.time(), "data": data}
                    )
                size += len(data)
        except StoreError:
            with suppress(StoreError):  # A full disk needs the space back now.
                self._remove_bytes(file, size)
            raise
        return size

    def read_bytes(self, file: Data) -> Iterator[bytes]:
        for piece in range(-(-file["bytes"] // PIECE_BYTES)):
            with self.database.read() as connection:
                data = connection.scalar(select(upload_pieces.c.data).filter_by(file=file["id"], piece=piece))
            yield data or b""

    def remove_file(self, file: Data) -> None:
        """The bytes go first, so that after a kill the file is still there to be deleted or to expire."""
        self._remove_bytes(file["id"], file["bytes"])
        self.remove("file", file["id"])
        self.database.wipe_log()

    def _remove_bytes(self, file: str, size: int) -> None:
        for piece in range(-(-size // PIECE_BYTES)):
            with self.database.write(f"upload {file}") as connection:
                connection.execute(delete(upload_pieces).filter_by(file=file, piece=piece))

    def _seen(self, kind: str) -> ColumnElement[bool]:
        return (_column.kind == kind) & _column.owner.in_(self.scope.sees)

    def _one(self, kind: str, name: str, parent: str) -> ColumnElement[bool]:
        return self._seen(kind) & (_column.id == name) & (_column.parent == parent)

    def _read(self, where: ColumnElement[bool]) -> list[Data]:
        return list(self._stream(where, newest_first=False))

    def _stream(self, where: ColumnElement[bool], newest_first: bool) -> Iterator[Data]:
        query = (
            select(_column.owner, _column.data)
            .where(where)
            .order_by(_column.number.desc() if newest_first else _column.number)
        )
        with self.database.read() as connection, closing(connection.execute(query)) as rows:
            yield from (row.data | {"_owner": row.owner} for row in rows)


def _expiry(data: Data) -> float | None:
    """A run has ``expires_at`` too, but stays when that passes."""
    is_due = data["object"] in EXPIRING and data.get("status") != "expired"
    return data.get("expires_at") if is_due else None


def remove_objects(connection: Connection, where: ColumnElement[bool]) -> None:
    """With all that is beneath them."""
    names: Sequence[str] = connection.scalars(delete(api_objects).where(where).returning(_column.id)).all()
    for part in in_parts(names):
        remove_objects(connection, _column.parent.in_(part))
