"""Store passages' vectors a few at a time, so that embedding can stop and resume anywhere."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, delete, select, update

from tedder.store.database import Database, insert_many
from tedder.store.generations import key_of
from tedder.store.passage import Passage, passage_from
from tedder.store.schema import generations, passages, vectors
from tedder.store.source import Source


class Vectors:
    """Every method takes a Source, which only a scoped query can have returned."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def pending(
        self, source: Source, embedder: str, start: int, limit: int, stop: int | None = None
    ) -> dict[int, Passage]:
        """The next passages from position ``start`` that ``embedder`` has not embedded, by position."""
        same_passage = (vectors.c.generation == passages.c.generation) & (vectors.c.position == passages.c.position)
        done = select(vectors.c.position).where(same_passage, generations.c.embedder == embedder).exists()
        query = select(passages).join(generations).where(_is_current(source), passages.c.position >= start, ~done)
        query = query if stop is None else query.where(passages.c.position < stop)
        with self._database.read() as connection:
            rows = connection.execute(query.order_by(passages.c.position).limit(limit))
            return {row.position: passage_from(row) for row in rows}

    def add(self, source: Source, embedder: str, made: Sequence[tuple[int, bytes, bytes]]) -> None:
        """Store positions, digests and vectors, but for those that another process has stored meanwhile."""
        own = vectors.c.generation == source.generation
        with self._database.write(key_of(source.generation)) as connection:
            state = connection.execute(select(generations).where(_is_current(source))).first()
            if state is None:
                return
            if state.embedder != embedder:
                connection.execute(delete(vectors).where(own))
            stored = select(vectors.c.position).where(own, vectors.c.position.in_([row[0] for row in made]))
            taken = set(connection.scalars(stored))
            new = [(state.id, *row) for row in made if row[0] not in taken]
            insert_many(connection, vectors, new)
            count = len(new) + (state.embedded if state.embedder == embedder else 0)
            connection.execute(update(generations).where(_is_current(source)).values(embedder=embedder, embedded=count))


def _is_current(source: Source) -> ColumnElement[bool]:
    return (generations.c.id == source.generation) & ~generations.c.retired
