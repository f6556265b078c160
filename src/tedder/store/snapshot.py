"""What one request may search, as it stood when the request began."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from sqlalchemy import ColumnElement, Connection, func, select

from tedder.store.generations import passage_from
from tedder.store.passage import Passage
from tedder.store.schema import generations, passages, postings, vectors
from tedder.store.source import Source

Key = tuple[int, int]
"""A passage's generation and position."""

# Up to this many sources, the database filters by source. Past it, scanning a term's rows is faster.
FEW_SOURCES = 50


class Snapshot:
    """The text and indexes of some visible sources. Nothing else can be reached through it."""

    def __init__(self, connection: Connection, sources: list[Source]) -> None:
        self._connection = connection
        self.sources = {source.generation: source for source in sources if source.generation is not None}

    def postings(self, terms: Collection[str]) -> Iterator[tuple[str, int, int, bytes]]:
        """Rows of term, generation, the position of the batch's first passage, and entries."""
        query = select(postings).where(postings.c.term.in_(terms))
        if len(self.sources) <= FEW_SOURCES:
            query = query.where(postings.c.generation.in_(self.sources))
        for term, generation, first, entries in self._connection.execute(query).all():
            if generation in self.sources:
                yield term, generation, first, entries

    def terms(self, prefix: str, shortest: int, longest: int) -> set[str]:
        """The indexed terms that start with ``prefix`` and have a length in this range."""
        in_range = (postings.c.term >= prefix) & (postings.c.term < prefix + "\U0010ffff")
        return self._terms(in_range & func.length(postings.c.term).between(shortest, longest))

    def terms_holding(self, part: str, language: str) -> set[str]:
        """The terms of sources in a language that have ``part`` somewhere in them."""
        written_in = select(generations.c.id).where(generations.c.language == language)
        return self._terms(postings.c.generation.in_(written_in) & postings.c.term.contains(part, autoescape=True))

    def _terms(self, condition: ColumnElement[bool]) -> set[str]:
        rows = self._connection.execute(select(postings.c.term, postings.c.generation).where(condition)).all()
        return {term for term, generation in rows if generation in self.sources}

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
