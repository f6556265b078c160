"""What one request may search, as it stood when the request began."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import wraps
from typing import TypeVar

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from tedder.store.database import one_of
from tedder.store.listings import Listing
from tedder.store.outline import Outline
from tedder.store.passage import Passage
from tedder.store.row_blocks import read_passages, read_short
from tedder.store.schema import BLOCKS, SHARD_SIZE, postings, table_outlines, table_pieces, vectors
from tedder.store.source import Source
from tedder.store.vocabulary import LAST_CHARACTER, Vocabulary, vocabulary_of

T = TypeVar("T")
Key = tuple[int, int]
"""A passage's or table's generation and position."""

SHORT_SOURCE = 20
"""Passages. A query for each source this short would take longer than reading it whole."""
WHOLE_SHARD = 200
"""Going through a shard of small files takes about as long as looking up so many terms."""

# Built once, since that takes longer than running it.
_POSTINGS = select(postings.c.term, postings.c.generation, postings.c.batch, postings.c.entries).where(
    postings.c.shard.in_(bindparam("shards", expanding=True, literal_execute=True)),
    postings.c.term.in_(bindparam("terms", expanding=True)),
)


class Snapshot:
    """The text and indexes of some visible sources. Nothing else can be reached through it."""

    def __init__(
        self, connection: Connection, listing: Listing, chosen_tables: dict[str, set[str]] | None = None
    ) -> None:
        self._connection = connection
        self.chosen_tables = chosen_tables or {}
        """By location, the only tables of a source that a question may be put to."""
        self.listing = listing
        self.read: set[int] = set()
        """The generations of which any text has been given out. Whoever keeps some for later adds them again."""

    @property
    def sources(self) -> dict[int, Source]:
        """The readable ones, by generation."""
        return self.listing.readable

    @property
    def failed(self) -> list[Source]:
        return self.listing.failed

    def postings(self, terms: Collection[str]) -> Iterator[tuple[str, int, int, bytes]]:
        """Rows of term, generation, the position of the batch's first passage, and entries."""
        from tedder.store.entries import bucket_of, in_full, term_hash  # It loads numpy.

        buckets: dict[str, list[str]] = defaultdict(list)
        for term in terms:
            if not term.isalpha():
                buckets[bucket_of(term_hash(term))].append(term)
        wanted, shards = self._narrowed([*terms, *buckets])
        rows = self._connection.execute(_POSTINGS, {"shards": shards, "terms": wanted}).all() if wanted else []
        sources = self.sources
        for term, generation, first, entries in rows:
            if generation not in sources:
                continue
            if first >= 0:
                yield term, generation, first, entries
            elif term in buckets:
                yield from ((each, generation, ~first, in_full(entries, term_hash(each))) for each in buckets[term])
            else:
                yield term, generation, ~first, in_full(entries)

    def holders(self, terms: Collection[str]) -> list[tuple[str, int]]:
        """Each term with each generation that holds it."""
        wanted, shards = self._narrowed(list(terms))
        return self._holders(postings.c.term.in_(wanted), shards)

    def terms(self, prefix: str, shortest: int, longest: int) -> set[str]:
        """The indexed terms that start with ``prefix`` and have a length in this range."""
        if known := self._vocabulary(terms=1):
            return {term for term in known.starting(prefix) if shortest <= len(term) <= longest}
        in_range = (postings.c.term >= prefix) & (postings.c.term < prefix + LAST_CHARACTER)
        fitting = in_range & func.length(postings.c.term).between(shortest, longest)
        return {term for term, _ in self._holders(fitting, self.listing.shards)}

    def terms_holding(self, part: str, language: str) -> set[str]:
        """The terms of sources in a language that have ``part`` somewhere in them."""
        if known := self._vocabulary(terms=WHOLE_SHARD):
            return known.holding(part, language)
        written_in = {generation for generation, source in self.sources.items() if source.language == language}
        found = self._holders(postings.c.term.contains(part, autoescape=True), {n // SHARD_SIZE for n in written_in})
        return {term for term, generation in found if generation in written_in}

    def _vocabulary(self, terms: int) -> Vocabulary | None:
        return vocabulary_of(self._connection, self.listing, terms * len(self.listing.shards))

    def _narrowed(self, terms: list[str]) -> tuple[list[str], list[int]]:
        known = self._vocabulary(len(terms))
        return known.narrowed(terms) if known else (terms, self.listing.shards)

    def _holders(self, condition: ColumnElement[bool], shards: Collection[int]) -> list[tuple[str, int]]:
        among, sources = one_of(postings.c.shard, shards), self.sources
        rows = self._connection.execute(select(postings.c.term, postings.c.generation).where(among, condition)).all()
        return [(term, generation) for term, generation in rows if generation in sources]

    def passages(self, keys: Collection[Key]) -> dict[Key, Passage]:
        sources = self.sources
        visible = [key for key in keys if key[0] in sources]
        short = {key for key in visible if sources[key[0]].passages <= SHORT_SOURCE}
        self.read.update(generation for generation, _ in short)
        found = read_short(self._connection, short) if short else {}
        left: dict[int, list[int]] = defaultdict(list)
        for generation, position in (key for key in visible if key not in found):
            left[generation].append(position)
        for generation, positions in left.items():
            found |= {(generation, at): each for at, each in self._read(generation, positions).items()}
        return dict(sorted(found.items()))

    def all_passages(self, generation: int) -> list[Passage]:
        return list(self._read(generation).values())

    def passages_of(self, generations: Collection[int]) -> Iterator[tuple[Key, Passage]]:
        """Every passage of several sources, in order."""
        for generation in sorted(self.sources.keys() & generations):
            yield from (((generation, at), each) for at, each in self._read(generation).items())

    def _read(self, generation: int, positions: Collection[int] | None = None) -> dict[int, Passage]:
        self.read.add(generation)
        return read_passages(self._connection, generation, self.sources[generation].passages, positions)

    def outlines(self, generations: Collection[int]) -> dict[int, list[Outline]]:
        """The stored tables of each of these sources that has any, in order."""
        query = select(table_outlines).where(self._among(table_outlines.c.generation, generations))
        found: dict[int, list[Outline]] = defaultdict(list)
        for row in self._connection.execute(query.order_by(*table_outlines.primary_key)).all():
            found[row[0]].append(Outline(*row[2:]))
        return dict(found)

    def packed_tables(self, keys: Collection[Key]) -> dict[Key, bytes]:
        """The data of tables, by generation and position."""
        self.read.update(self.sources.keys() & {generation for generation, _ in keys})
        query = select(table_pieces).where(
            self._among(table_pieces.c.generation, {generation for generation, _ in keys}),
            one_of(table_pieces.c.position, {position for _, position in keys}),
        )
        pieces: dict[Key, list[bytes]] = defaultdict(list)
        for generation, position, _, data in self._connection.execute(query.order_by(*table_pieces.primary_key)):
            pieces[generation, position].append(data)
        return {key: b"".join(pieces[key]) for key in keys if key in pieces}

    def packed_blocks(self, generations: Collection[int]) -> dict[int, bytes]:
        """Of those among these sources that are small."""
        packed = self.packed_tables([(generation, BLOCKS) for generation in generations])
        return {generation: data for (generation, _), data in packed.items()}

    def _among(self, column: ColumnElement[int], generations: Collection[int]) -> ColumnElement[bool]:
        return one_of(column, self.sources.keys() & generations)

    def vectors(self, generation: int) -> tuple[list[int], bytes]:
        """The positions of a source's embedded passages, and their vectors end to end."""
        return self.vectors_of([self.sources[generation].generation or 0]).get(generation, ([], b""))

    def vectors_of(self, generations: Collection[int]) -> dict[int, tuple[list[int], bytes]]:
        query = select(vectors.c.generation, vectors.c.position, vectors.c.vector)
        found: dict[int, dict[int, bytes]] = defaultdict(dict)
        for row in self._connection.execute(query.where(self._among(vectors.c.generation, generations))).all():
            found[row[0]][row[1]] = row[2]
        return {generation: (list(own), b"".join(own.values())) for generation, own in found.items()}

    @property
    def has_vector_index(self) -> bool:
        return self._connection.dialect.name == "postgresql"

    def nearest(
        self, generations: Collection[int], question: list[float], limit: int, also: Collection[Key]
    ) -> dict[Key, float]:
        """From the index: the cosines of the passages that are nearest to a vector, and of some others."""
        from tedder.store.postgres import vector_index

        own = self.sources.keys() & generations
        return vector_index.nearest(self._connection, own, question, limit, [key for key in also if key[0] in own])


def once_per_listing(work: Callable[[Snapshot], T]) -> Callable[[Snapshot], T]:
    """Keep a result for later snapshots of the same sources. It must hold no passage's text, nor the snapshot."""

    @wraps(work)
    def known(snapshot: Snapshot) -> T:
        derived = snapshot.listing.derived
        if work not in derived:
            derived[work] = work(snapshot)
        result: T = derived[work]
        return result

    return known
