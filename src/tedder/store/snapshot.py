"""What one request may search, as it stood when the request began."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from tedder.store.generations import passage_from
from tedder.store.passage import Passage
from tedder.store.schema import SHARD_SIZE, passages, postings, vectors
from tedder.store.source import Source

Key = tuple[int, int]
"""A passage's generation and position."""


class Snapshot:
    """The text and indexes of some visible sources. Nothing else can be reached through it."""

    def __init__(self, connection: Connection, sources: list[Source]) -> None:
        self._connection = connection
        self.sources = {source.generation: source for source in sources if source.generation is not None}

    def postings(self, terms: Collection[str]) -> Iterator[tuple[str, int, int, bytes]]:
        """Rows of term, generation, the position of the batch's first passage, and entries."""
        columns = (postings.c.term, postings.c.generation, postings.c.batch, postings.c.entries)
        query = select(*columns).where(_in_shards_of(self.sources), postings.c.term.in_(terms))
        for term, generation, first, entries in self._connection.execute(query).all():
            if generation in self.sources:
                yield term, generation, first, entries

    def terms(self, prefix: str, shortest: int, longest: int) -> set[str]:
        """The indexed terms that start with ``prefix`` and have a length in this range."""
        in_range = (postings.c.term >= prefix) & (postings.c.term < prefix + "\U0010ffff")
        return self._terms(self.sources, in_range & func.length(postings.c.term).between(shortest, longest))

    def terms_holding(self, part: str, language: str) -> set[str]:
        """The terms of sources in a language that have ``part`` somewhere in them."""
        written_in = {generation for generation, source in self.sources.items() if source.language == language}
        return self._terms(written_in, postings.c.term.contains(part, autoescape=True))

    def _terms(self, generations: Collection[int], condition: ColumnElement[bool]) -> set[str]:
        query = select(postings.c.term, postings.c.generation).where(_in_shards_of(generations), condition)
        return {term for term, generation in self._connection.execute(query).all() if generation in generations}

    def passages(self, keys: Collection[Key]) -> dict[Key, Passage]:
        wanted: dict[int, list[int]] = defaultdict(list)
        for generation, position in keys:
            wanted[generation].append(position)
        found: dict[Key, Passage] = {}
        for generation in wanted.keys() & self.sources.keys():
            query = select(passages).where(
                passages.c.generation == generation, passages.c.position.in_(wanted[generation])
            )
            found |= {(generation, row.position): passage_from(row) for row in self._connection.execute(query)}
        return found

    def all_passages(self, generation: int) -> list[Passage]:
        query = select(passages).where(passages.c.generation == self.sources[generation].generation)
        return [passage_from(row) for row in self._connection.execute(query.order_by(passages.c.position))]

    def vectors(self, generation: int) -> tuple[list[int], bytes]:
        """The positions of a source's embedded passages, and their vectors end to end."""
        own = vectors.c.generation == self.sources[generation].generation
        rows = self._connection.execute(select(vectors.c.position, vectors.c.vector).where(own)).all()
        return [position for position, _ in rows], b"".join(vector for _, vector in rows)


def _in_shards_of(generations: Collection[int]) -> ColumnElement[bool]:
    shards = sorted({generation // SHARD_SIZE for generation in generations})
    # Written into the statement, since there may be more of them than it may have parameters.
    return postings.c.shard.in_(bindparam("shards", shards, literal_execute=True))
