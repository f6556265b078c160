"""Who the accounts and rooms of a chat service are, and what has been done there once."""

import time
from collections.abc import Collection
from itertools import count
from typing import Literal

from sqlalchemy import delete, insert, select

from tedder.store.database import Database, insert_many
from tedder.store.schema import aliases, marks

Party = Literal["user", "channel"]
MARK_SECONDS = 30 * 86_400


class Aliases:
    def __init__(self, database: Database) -> None:
        self._database = database

    def name(self, service: str, kind: Party, address: str, wanted: str) -> str:
        """Given at first sight and kept, so that nobody can take over a name by renaming their account."""
        own = select(aliases.c.name).filter_by(service=service, kind=kind, address=address)
        with self._database.read() as connection:
            if known := connection.scalar(own):
                return str(known)
        with self._database.write("aliases") as connection:
            if known := connection.scalar(own):
                return str(known)
            taken = {name.casefold() for name in connection.scalars(select(aliases.c.name).filter_by(kind=kind))}
            names = (f"{wanted}{f'-{n}' if n > 1 else ''}@{service}" for n in count(1))
            name = next(each for each in names if each.casefold() not in taken)
            connection.execute(insert(aliases).values(service=service, kind=kind, address=address, name=name))
        return name

    def link(self, service: str, kind: Party, address: str, name: str | None) -> None:
        with self._database.write("aliases") as connection:
            connection.execute(delete(aliases).filter_by(service=service, kind=kind, address=address))
            if name is not None:
                connection.execute(insert(aliases).values(service=service, kind=kind, address=address, name=name))

    def addresses(self, service: str, kind: Party) -> dict[str, str]:
        """By name."""
        query = select(aliases.c.name, aliases.c.address).filter_by(service=service, kind=kind)
        with self._database.read() as connection:
            return {row.name: row.address for row in connection.execute(query)}

    def mark(self, key: str, seconds: float = MARK_SECONDS) -> bool:
        """True for the first caller in so many seconds, of any process."""
        now = time.time()
        with self._database.write("marks") as connection:
            connection.execute(delete(marks).where(marks.c.time <= now))
            if connection.scalar(select(marks.c.key).where(marks.c.key == key)):
                return False
            connection.execute(insert(marks).values(key=key, time=now + seconds))
        return True

    def renew(self, keys: Collection[str], seconds: float) -> None:
        now = time.time()
        with self._database.write("marks") as connection:
            connection.execute(delete(marks).where(marks.c.key.in_(keys) | (marks.c.time <= now)))
            insert_many(connection, marks, [(key, now + seconds) for key in keys])

    def is_marked(self, key: str) -> bool:
        with self._database.read() as connection:
            return (connection.scalar(select(marks.c.time).where(marks.c.key == key)) or 0) > time.time()

    def unmark(self, key: str) -> None:
        with self._database.write("marks") as connection:
            connection.execute(delete(marks).where(marks.c.key == key))
