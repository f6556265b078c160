"""Store passages' vectors, in order, so that embedding can stop and resume anywhere."""

from collections.abc import Sequence

from sqlalchemy import delete, select, update

from tedder.store.database import Database, insert_many
from tedder.store.generations import passage_from
from tedder.store.passage import Passage
from tedder.store.schema import generations, passages, vectors
from tedder.store.source import Source


class Vectors:
    """Every method takes a Source, which only a scoped query can have returned."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def pending(self, source: Source, embedder: str, limit: int) -> tuple[int, list[Passage]]:
        """The position of the first passage that ``embedder`` has not embedded, and some from there."""
        current = (generations.c.id == source.generation) & ~generations.c.retired
        with self._database.read() as connection:
            state = connection.execute(select(generations).where(current)).first()
            if state is None:
                return 0, []
            first = state.embedded if state.embedder == embedder else 0
            query = select(passages).where(passages.c.generation == state.id, passages.c.position >= first)
            rows = connection.execute(query.order_by(passages.c.position).limit(limit))
            return first, [passage_from(row) for row in rows]

    def known(self, embedder: str, digests: Sequence[bytes]) -> dict[bytes, bytes]:
        """The vectors already made for these texts, as in the version of a file before an edit."""
        query = select(vectors.c.digest, vectors.c.vector).join(generations)
        query = query.where(vectors.c.digest.in_(digests), generations.c.embedder == embedder)
        with self._database.read() as connection:
            return {digest: vector for digest, vector in connection.execute(query)}  # noqa: C416

    def append(self, source: Source, embedder: str, first: int, made: Sequence[tuple[bytes, bytes]]) -> None:
        """Store digests and vectors from position ``first``, unless another process already has."""
        current = (generations.c.id == source.generation) & ~generations.c.retired
        with self._database.write() as connection:
            state = connection.execute(select(generations).where(current)).first()
            if state is None or first != (state.embedded if state.embedder == embedder else 0):
                return
            if first == 0:
                connection.execute(delete(vectors).where(vectors.c.generation == state.id))
            insert_many(connection, vectors, [(state.id, first + n, *pair) for n, pair in enumerate(made)])
            done = first + len(made)
            connection.execute(update(generations).where(current).values(embedder=embedder, embedded=done))
