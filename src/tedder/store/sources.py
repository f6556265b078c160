"""Collections and their sources."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, func, insert, select, true, update

from tedder.core.scope import TEAM, Scope
from tedder.store.database import MOST_PARAMETERS, Database, one_of
from tedder.store.generations import Draft, Intent, key_of, retire, sweep
from tedder.store.listings import Listing, Listings
from tedder.store.origins import review_origins
from tedder.store.schema import collections, drafts, generations, origins, passages, sources
from tedder.store.source import Selection, Source, file_name

PASSAGES_SKETCHED = 200
_REVISIONS = (
    select(collections.c.id, collections.c.name, collections.c.revision)
    .where(collections.c.owner.in_(bindparam("owners", expanding=True)))
    .order_by(collections.c.id)
)


@dataclass(frozen=True)
class Destination:
    """The collection that sources go into, and the tags that they gain."""

    owner: str
    collection: str
    tags: Sequence[str] = field(default=(), compare=False)


class Sources:
    """A method that takes a Source trusts its caller to have found that by a scope, or on the disk."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._listings = Listings()

    def find(self, scope: Scope, selection: Selection) -> list[Source]:
        with self._database.read() as connection:
            return list(self.listing(connection, scope, selection).sources)

    def at(self, scope: Scope, locations: Iterable[str]) -> list[Source]:
        with self._database.read() as connection:
            return self.listing(connection, scope, Selection()).at(locations)

    def listing(self, connection: Connection, scope: Scope, selection: Selection) -> Listing:
        """The selected sources as a reading transaction sees them. They are read only if a collection has changed."""
        visible = connection.execute(_REVISIONS, {"owners": scope.sees}).all()
        chosen = [(number, revision) for number, name, revision in visible if selection.takes_collection(name)]
        unnamed = replace(selection, names=(), tags=tuple(selection.tags), collection=None, without=None)
        key, revisions = (tuple(number for number, _ in chosen), unnamed), tuple(chosen)
        listing = self._listings.get(key, revisions, lambda: unnamed.pick(_in(connection, key[0], selection.ids)))
        if not selection.names:
            return listing
        named = Selection(selection.names).pick(listing.sources)  # What a path names depends on the disk too.
        return self._listings.get((key, tuple(source.id for source in named)), revisions, lambda: named)

    def everyones(self) -> list[Source]:
        """For a sync, which must not take another's file for a new one."""
        with self._database.read() as connection:
            return _load(connection, true())

    def texts(self, source: Source) -> Iterator[str]:
        query = select(passages.c.body).where(passages.c.generation == source.generation)
        with self._database.read() as connection:
            yield from connection.scalars(query.order_by(passages.c.position).limit(PASSAGES_SKETCHED))

    def draft(self, intent: Intent, format: str, title: str | None, language: str) -> Draft:
        return Draft(self._database, intent, format, title, language)

    def unfinished(self) -> dict[int, Intent]:
        """Everyone's drafts, by generation."""
        with self._database.read() as connection:
            return {row.generation: Intent(*row[1:]) for row in connection.execute(select(drafts))}

    def abandon(self, generation: int) -> None:
        """Retire a draft, unless it has been published meanwhile."""
        with self._database.write("sources") as connection:
            if connection.execute(delete(drafts).where(drafts.c.generation == generation)).rowcount:
                retire(connection, generation)

    def publish(self, to: Destination, location: str, root: str, draft: Draft, **facts: Any) -> int:
        """Make a draft the source's text, in one small transaction. Returns the source's id."""
        with self._database.write("sources") as connection:
            old = _row(connection, to, location)
            values = {**facts, "generation": draft.touch(connection), "state": "ready", "reason": None}
            connection.execute(delete(drafts).where(drafts.c.generation == draft.id))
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
            revise(connection, sources.c.id == source_id)

    def change_renames(self, scope: Scope, locations: set[str], change: Callable[[str | None], str]) -> None:
        """A rename holds some of its table's values, so the team gets it only if it sees the whole table."""
        with self._database.write("sources") as connection:
            visible = _load(connection, collections.c.owner.in_(scope.sees))
            copies = [source for source in visible if source.location in locations]
            is_shared = locations <= {source.location for source in copies if source.owner == TEAM}
            changed = {source.id: change(source.renames) for source in copies if is_shared or source.owner != TEAM}
            for number, renames in changed.items():
                connection.execute(update(sources).where(sources.c.id == number).values(renames=renames))
            revise(connection, one_of(sources.c.id, changed))

    def move(self, source: Source, to: Destination) -> Source:
        """To another owner or collection."""
        if to == Destination(source.owner, source.collection):
            return source
        # With the generation's key, no vectors are counted meanwhile to the collection that it leaves.
        with self._database.write("sources", key_of(source.generation)) as connection:
            left = connection.scalar(select(sources.c.collection_id).where(sources.c.id == source.id))
            moving = update(sources).where(sources.c.id == source.id)
            connection.execute(moving.values(collection_id=_collection_id(connection, to)))
            if to.owner not in (TEAM, source.owner):
                review_origins(connection, source.generation)
            revise(connection, sources.c.id == source.id)
            _revise(connection, collections.c.id == left)
        return replace(source, owner=to.owner, collection=to.collection)

    def relocate(self, source: Source, location: str, root: str) -> Source:
        """Its file has moved. Under another name it is read again, since the name is indexed and names its tables."""
        values: dict[str, Any] = {"location": location, "root": root, "signature": None}
        if file_name(location) != source.name:
            values["fingerprint"] = f"renamed:{source.digest}"
        with self._database.write("sources") as connection:
            if not _row(connection, Destination(source.owner, source.collection), location):
                connection.execute(update(sources).where(sources.c.id == source.id).values(values))
                read = update(origins).where(origins.c.generation == source.generation)
                connection.execute(read.values(location=location))
                revise(connection, sources.c.id == source.id)
        return replace(source, **values)

    def remove(self, source: Source) -> None:
        with self._database.write("sources") as connection:
            if removed := connection.execute(select(sources).where(sources.c.id == source.id)).first():
                retire(connection, removed.generation)
                connection.execute(delete(sources).where(sources.c.id == source.id))
                _revise(connection, collections.c.id == removed.collection_id)

    def sweep(self) -> None:
        """Delete replaced and removed text, and all that was made from it."""
        sweep(self._database)


def revise(connection: Connection, changed: ColumnElement[bool]) -> None:
    """Every write to what a Source shows ends with this. It comes last, since it locks the collections' rows."""
    _revise(connection, collections.c.id.in_(select(sources.c.collection_id).where(changed)))


def _revise(connection: Connection, which: ColumnElement[bool]) -> None:
    # Not a count, which would come round again after a restore from a backup.
    connection.execute(update(collections).where(which).values(revision=secrets.token_hex(8)))


def _in(connection: Connection, collection_ids: Sequence[int], ids: frozenset[int] | None) -> list[Source]:
    """The ids only spare the reading of some other sources."""
    where = one_of(collections.c.id, collection_ids)
    if ids is not None and len(ids) <= MOST_PARAMETERS:
        where &= sources.c.id.in_(ids)
    return _load(connection, where)


def _load(connection: Connection, where: ColumnElement[bool]) -> list[Source]:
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
        .where(where)
        .order_by(sources.c.location, sources.c.id)
    )
    in_order = query.with_only_columns(*(query.selected_columns[each.name] for each in fields(Source)))
    return [Source(*row) for row in connection.execute(in_order).all()]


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
        revise(connection, sources.c.id == old.id)
        return int(old.id)
    creating = insert(sources).values(collection_id=_collection_id(connection, to), location=location, **values)
    created = int(connection.execute(creating.returning(sources.c.id)).scalar_one())
    revise(connection, sources.c.id == created)
    return created


def _collection_id(connection: Connection, to: Destination) -> int:
    creating = insert(collections).values(owner=to.owner, name=to.collection).returning(collections.c.id)
    existing = connection.scalar(select(collections.c.id).where(_is_collection(to)))
    return int(existing or connection.execute(creating).scalar_one())


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
