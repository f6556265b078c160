"""Store passages' vectors a few at a time, so that embedding can stop and resume anywhere."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, delete, select, update

from tedder.store.database import Database, insert_many
from tedder.store.generations import key_of
from tedder.store.passage import Passage
from tedder.store.row_blocks import read_passages
from tedder.store.schema import generations, sources, vectors
from tedder.store.source import Source
from tedder.store.sources import revise

LOOKED_AHEAD = 512


class Vectors:
    """Every method takes a Source, which only a scoped query can have returned."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def pending(
        self, source: Source, embedder: str, start: int, limit: int, stop: int | None = None
    ) -> dict[int, Passage]:
        """The next passages from position ``start`` that ``embedder`` has not embedded, by position."""
        end = source.passages if stop is None else min(stop, source.passages)
        done = (
            select(vectors.c.position).join(generations).where(_is_current(source), generations.c.embedder == embedder)
        )
        lacking: list[int] = []
        with self._database.read() as connection:
            if not connection.scalar(select(generations.c.id).where(_is_current(source))):
                return {}
            while start < end and len(lacking) < limit:
                window = range(start, start := min(start + LOOKED_AHEAD, end))
                taken = set(connection.scalars(done.where(vectors.c.position.between(window[0], window[-1]))))
                lacking += (at for at in window if at not in taken)
            return read_passages(connection, source.generation or 0, source.passages, lacking[:limit])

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
            revise(connection, sources.c.generation == source.generation)


def _is_current(source: Source) -> ColumnElement[bool]:
    return (generations.c.id == source.generation) & ~generations.c.retired
