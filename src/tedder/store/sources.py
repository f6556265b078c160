"""Collections and their sources."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, select, update

from tedder.core.scope import TEAM, Scope
from tedder.store.database import MOST_PARAMETERS, Database
from tedder.store.generations import Draft, retire, sweep
from tedder.store.schema import collections, generations, sources
from tedder.store.source import Selection, Source


@dataclass(frozen=True)
class Destination:
    """The collection that sources go into, and the tags that they gain."""

    scope: Scope
    collection: str
    shared: bool
    tags: Sequence[str] = field(default=(), compare=False)

    @property
    def owner(self) -> str:
        return TEAM if self.shared else self.scope.owner


class Sources:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, scope: Scope, selection: Selection) -> list[Source]:
        with self._database.read() as connection:
            return selection.pick(visible_sources(connection, scope, selection))

    def draft(self, format: str, title: str | None, language: str) -> Draft:
        return Draft(self._database, format, title, language)

    def publish(self, to: Destination, location: str, root: str, draft: Draft, **facts: Any) -> int:
        """Make a draft the source's text, in one small transaction. Returns the source's id."""
        with self._database.write("sources") as connection:
            old = _row(connection, to, location)
            values = {**facts, "generation": draft.touch(connection), "state": "ready", "reason": None}
            retire(connection, old.generation if old else None)
            return _save(connection, to, location, root, old, {**values, "updated": _now()})

    def confirm(self, to: Destination, location: str, root: str, signature: str | None) -> None:
        """Record that the source was seen again with the same content."""
        with self._database.write("sources") as connection:
            if old := _row(connection, to, location):
                values = {"signature": signature, "state": "ready", "reason": None}
                _save(connection, to, location, root, old, values)

    def fail(self, to: Destination, location: str, root: str, reason: str) -> int:
        """Record why a source could not be read. An earlier version stays, marked stale."""
        with self._database.write("sources") as connection:
            old = _row(connection, to, location)
            values = {"state": "stale"} if old and old.generation else {"state": "failed", "updated": _now()}
            return _save(connection, to, location, root, old, {**values, "reason": reason})

    def set_tags(self, scope: Scope, source_id: int, tags: Sequence[str]) -> None:
        with self._database.write("sources") as connection:
            connection.execute(update(sources).where(_is_visible(scope, source_id)).values(tags=list(tags)))

    def change_renames(self, scope: Scope, locations: set[str], change: Callable[[str | None], str]) -> None:
        """A rename holds some of its table's values, so the team gets it only if it sees the whole table."""
        with self._database.write("sources") as connection:
            copies = [source for source in visible_sources(connection, scope) if source.location in locations]
            is_shared = locations <= {source.location for source in copies if source.owner == TEAM}
            for source in copies:
                if is_shared or source.owner != TEAM:
                    own = sources.c.id == source.id
                    connection.execute(update(sources).where(own).values(renames=change(source.renames)))

    def move(self, source_id: int, to: Destination) -> None:
        with self._database.write("sources") as connection:
            moving = update(sources).where(_is_visible(to.scope, source_id))
            connection.execute(moving.values(collection_id=_collection_id(connection, to)))

    def remove(self, scope: Scope, source_id: int) -> None:
        with self._database.write("sources") as connection:
            removing = delete(sources).where(_is_visible(scope, source_id)).returning(sources.c.generation)
            retire(connection, connection.execute(removing).scalar())

    def sweep(self) -> None:
        """Free the space of replaced and removed text."""
        sweep(self._database)


def visible_sources(connection: Connection, scope: Scope, selection: Selection | None = None) -> list[Source]:
    """A selection only spares the reading of some that it would not pick."""
    counts = [generations.c[name] for name in ("passages", "characters", "words", "embedded")]
    query = (
        select(
            *(column for column in sources.c if column is not sources.c.collection_id),
            collections.c.name.label("collection"),
            collections.c.owner,
            generations.c.format,
            generations.c.title,
            generations.c.embedder,
            generations.c.tables,
            func.coalesce(generations.c.language, "").label("language"),
            *(func.coalesce(count, 0).label(count.name) for count in counts),
        )
        .select_from(sources.join(collections).outerjoin(generations))
        .where(collections.c.owner.in_(scope.sees))
        .order_by(sources.c.location, sources.c.id)
    )
    if selection and selection.collection is not None:
        query = query.where(collections.c.name == selection.collection)
    if selection and selection.ids is not None and len(selection.ids) <= MOST_PARAMETERS:
        query = query.where(sources.c.id.in_(selection.ids))
    result = connection.execute(query)
    names = [str(name) for name in result.keys()]  # noqa: SIM118
    return [Source(**dict(zip(names, row, strict=True))) for row in result]


def _is_visible(scope: Scope, source_id: int) -> ColumnElement[bool]:
    visible = select(collections.c.id).where(collections.c.owner.in_(scope.sees))
    return (sources.c.id == source_id) & sources.c.collection_id.in_(visible)


def _is_collection(to: Destination) -> ColumnElement[bool]:
    return (collections.c.owner == to.owner) & (collections.c.name == to.collection)


def _row(connection: Connection, to: Destination, location: str) -> Row[Any] | None:
    query = select(sources).join(collections).where(_is_collection(to), sources.c.location == location)
    return connection.execute(query).first()


def _save(
    connection: Connection, to: Destination, location: str, root: str, old: Row[Any] | None, values: dict[str, Any]
) -> int:
    values = {**values, "root": root, "tags": sorted({*to.tags, *(old.tags if old else ())})}
    if old:
        connection.execute(update(sources).where(sources.c.id == old.id).values(values))
        return int(old.id)
    creating = insert(sources).values(collection_id=_collection_id(connection, to), location=location, **values)
    return int(connection.execute(creating.returning(sources.c.id)).scalar_one())


def _collection_id(connection: Connection, to: Destination) -> int:
    creating = insert(collections).values(owner=to.owner, name=to.collection).returning(collections.c.id)
    existing = connection.scalar(select(collections.c.id).where(_is_collection(to)))
    return int(existing or connection.execute(creating).scalar_one())


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
