"""Reading memories. ``visible`` is the one rule of who may recall what."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, select, true

from tedder.core.scope import TEAM, Scope
from tedder.store.database import Database, in_parts
from tedder.store.memory import Kind, Memory, Name, iso_time
from tedder.store.schema import memories, memory_messages, memory_owners, messages

_SHOWN = [each for each in memories.c if each.name not in ("digest", "language", "terms", "embedder", "vector")]
_INDEXED = [memories.c[name] for name in ("id", "time", "user_name", "language", "terms", "embedder", "vector")]


class Shelf(NamedTuple):
    """One owner's memories, as far as an index has not seen them."""

    owner: str
    revision: int
    rows: Sequence[Any]
    """Each is id, time, user, language, terms, embedder and vector."""
    replaced: Sequence[int]


def visible(connection: Connection, scope: Scope) -> dict[str, int]:
    """The owners whose memories the scope may recall, each with its revision."""
    seen = memory_owners.c.owner.in_(scope.sees) | memory_owners.c.team_wide
    query = select(memory_owners.c.owner, memory_owners.c.revision).where(seen).order_by(memory_owners.c.owner)
    return {row.owner: row.revision for row in connection.execute(query)}


def load(connection: Connection, where: ColumnElement[bool], limit: int | None = None) -> list[Memory]:
    """The newest first."""
    query = select(*_SHOWN).where(where).order_by(memories.c.time.desc(), memories.c.id.desc()).limit(limit)
    rows = connection.execute(query).all()
    names: dict[int, list[Name]] = defaultdict(list)
    for part in in_parts([row.id for row in rows]):
        linked = select(memory_messages.c.memory, messages.c.name).join(messages).order_by(messages.c.id)
        for memory, name in connection.execute(linked.where(memory_messages.c.memory.in_(part))):
            names[memory].append(json.loads(name))
    return [
        Memory(
            *(row.id, row.kind, row.text, row.user_name, iso_time(row.time), row.owner, row.origin, names[row.id]),
            *(row.slot, row.value, row.replaced_by, row.due, row.done and iso_time(row.done)),
        )
        for row in rows
    ]


class Memories:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, scope: Scope, ids: Collection[int]) -> list[Memory]:
        """Those of them that are visible, in the order given."""
        with self._database.read() as connection:
            owners = visible(connection, scope)
            parts = in_parts([each for each in ids if 0 < each < 2**31])
            found = {each.id: each for part in parts for each in load(connection, memories.c.id.in_(part))}
        return [found[each] for each in ids if each in found and found[each].owner in owners]

    def newest(
        self,
        scope: Scope,
        limit: int | None = None,
        *,
        kinds: Collection[Kind] = (),
        user: str | None = None,
        slots: Collection[str] = (),
        history: bool = False,
        undone: bool = False,
        own: bool = False,
    ) -> list[Memory]:
        """With ``history``, the replaced ones too. With ``own``, only what was said in this conversation."""
        column = memories.c
        where: ColumnElement[bool] = true() if history else column.replaced_by + 0 == None  # noqa: E711
        where &= column.kind.in_(kinds) if kinds else true()
        where &= column.user_name == user if user else true()
        where &= column.slot.in_(slots) if slots else true()
        where &= column.done.is_(None) if undone else true()
        where &= column.origin == scope.owner if own else true()
        with self._database.read() as connection:
            # One owner at a time, so that an index gives the order and nothing is sorted.
            owners = visible(connection, scope)
            found = [each for owner in owners for each in load(connection, where & (column.owner == owner), limit)]
        return sorted(found, key=lambda each: (each.time, each.id), reverse=True)[:limit]

    def of_message(self, scope: Scope, message: int) -> list[Memory]:
        linked = select(memory_messages.c.memory).where(memory_messages.c.message == message)
        with self._database.read() as connection:
            return load(connection, memories.c.id.in_(linked) & (memories.c.origin == scope.owner))

    def any_visible(self, scope: Scope) -> bool:
        """Whether there is any to search."""
        with self._database.read() as connection:
            searched = (memories.c.kind != "tool") & memories.c.owner.in_(visible(connection, scope))
            return connection.scalar(select(memories.c.id).where(searched).limit(1)) is not None

    def shelves(self, scope: Scope, known: dict[str, tuple[int, int]]) -> Iterator[Shelf]:
        """``known`` has the revision and the last id that an index holds of each owner."""
        column = memories.c
        with self._database.read() as connection:
            for owner, revision in visible(connection, scope).items():
                seen, last = known.get(owner, (None, 0))
                new = (column.owner == owner) & (column.id > (last if seen == revision else 0))
                rows = connection.execute(select(*_INDEXED).where(new, column.kind != "tool").order_by(column.id)).all()
                replaced = select(column.id, column.owner).where(column.replaced_by > 0)
                yield Shelf(owner, revision, rows, [n for n, whose in connection.execute(replaced) if whose == owner])

    def unembedded(self, scope: Scope, embedder: str, limit: int, after: int = 0) -> list[Memory]:
        column = memories.c
        stale = column.embedder.is_distinct_from(embedder) & (column.kind != "tool") & (column.id > after)
        with self._database.read() as connection:
            ids = select(column.id).where(stale, column.owner.in_(visible(connection, scope))).order_by(column.id)
            return load(connection, column.id.in_(connection.scalars(ids.limit(limit)).all()))

    def persona(self, scope: Scope) -> str | None:
        """The conversation's own, or else the team's."""
        query = select(memory_owners.c.owner, memory_owners.c.persona).where(memory_owners.c.owner.in_(scope.sees))
        with self._database.read() as connection:
            found: dict[str, str | None] = {row.owner: row.persona for row in connection.execute(query)}
        return found.get(scope.owner) or found.get(TEAM)
