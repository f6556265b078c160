"""Write a source's text in short batches, and clear away versions that no source points to."""

import secrets
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, insert, or_, select, tuple_, update

from tedder.core.errors import StoreError
from tedder.store.database import Database, insert_many
from tedder.store.erasure import erase_due
from tedder.store.origins import review_origins
from tedder.store.outline import Outline
from tedder.store.passage import Passage, layout_of
from tedder.store.schema import (
    BLOCKS,
    ROW_BLOCKS,
    SHARD_SIZE,
    drafts,
    generations,
    passages,
    postings,
    sources,
    table_outlines,
    table_pieces,
    vectors,
)
from tedder.store.source import Source

ABANDONED_AFTER_SECONDS = 3600
ROWS_PER_DELETE = 20_000
PIECE_BYTES = 2_000_000


class Intent(NamedTuple):
    """What a draft is to become."""

    location: str
    owner: str
    fingerprint: str


class Draft:
    """A generation being written. Nobody sees it until ``Sources.publish`` makes it current."""

    def __init__(self, database: Database, intent: Intent, format: str, title: str | None, language: str) -> None:
        self._database, self._intent = database, intent
        self._description = {"format": format, "title": title, "language": language}
        self._totals = {"passages": 0, "characters": 0, "words": 0, "embedded": 0, "tables": 0}
        self._inherited: dict[bytes, bytes] = {}
        self.id: int | None = None

    @property
    def characters(self) -> int:
        return self._totals["characters"]

    @property
    def passages(self) -> int:
        return self._totals["passages"]

    def inherit_vectors(self, old: Source) -> None:
        """Let passages that an edit left alone keep the vectors that they had."""
        query = select(vectors.c.digest, vectors.c.vector).join(generations)
        query = query.where(generations.c.id == old.generation, generations.c.embedder == old.embedder)
        with self._database.read() as connection:
            self._inherited = {row.digest: row.vector for row in connection.execute(query)}
        self._description["embedder"] = old.embedder

    def append(self, batch: Sequence[Passage], entries: dict[str, bytes], words: int) -> None:
        """Store passages after those already written, with each term's index entries."""
        first = self._totals["passages"]
        self._totals["passages"] += len(batch)
        self._totals["characters"] += sum(len(passage.body) for passage in batch)
        self._totals["words"] += words
        rows = [(first + n, p.page, p.line, p.body, layout_of(p)) for n, p in enumerate(batch)]
        terms = sorted(entries.items())
        digests = enumerate((passage.digest for passage in batch if self._inherited), first)
        kept = [(at, digest, self._inherited[digest]) for at, digest in digests if digest in self._inherited]
        self._totals["embedded"] += len(kept)
        with self._database.write(key_of(self.id)) as connection:
            own = self.touch(connection)
            insert_many(connection, passages, [(own, *row) for row in rows])
            insert_many(connection, postings, [(own // SHARD_SIZE, term, own, first, data) for term, data in terms])
            insert_many(connection, vectors, [(own, *row) for row in kept])

    def append_rows(
        self, blocks: dict[int, bytes], entries: dict[str, bytes], count: int, characters: int, words: int
    ) -> None:
        """As ``append``, for passages that are packed in blocks, with brief entries."""
        first, terms = self._totals["passages"], sorted(entries.items())
        for name, more in (("passages", count), ("characters", characters), ("words", words)):
            self._totals[name] += more
        with self._database.write(key_of(self.id)) as connection:
            own = self.touch(connection)
            insert_many(connection, table_pieces, [(own, ROW_BLOCKS, *each) for each in blocks.items()])
            insert_many(connection, postings, [(own // SHARD_SIZE, term, own, ~first, data) for term, data in terms])

    def append_tables(self, packed: Iterable[tuple[Outline, bytes]], blocks: bytes | None) -> None:
        """Store the packed tables, and a small source's packed blocks. Small things share a transaction."""
        outlines: list[tuple[Any, ...]] = []
        pieces: list[tuple[Any, ...]] = [(BLOCKS, 0, blocks)] if blocks else []
        waiting = 0
        for outline, data in packed:
            position = self._totals["tables"]
            self._totals["tables"] += 1
            outlines.append((position, *outline))
            for number, start in enumerate(range(0, len(data), PIECE_BYTES)):
                pieces.append((position, number, data[start : start + PIECE_BYTES]))
                waiting += len(pieces[-1][-1])
                if waiting >= PIECE_BYTES:
                    self._write_tables(outlines, pieces)
                    outlines, pieces, waiting = [], [], 0
        if pieces:
            self._write_tables(outlines, pieces)

    def discard(self) -> None:
        """Give its space back now, which a full disk needs. If that fails too, a later sweep does it."""
        if self.id is not None:
            with suppress(StoreError):
                with self._database.write(key_of(self.id)) as connection:
                    retire(connection, self.id)
                sweep(self._database)

    def _write_tables(self, outlines: list[tuple[Any, ...]], pieces: list[tuple[Any, ...]]) -> None:
        with self._database.write(key_of(self.id)) as connection:
            own = self.touch(connection)
            insert_many(connection, table_outlines, [(own, *row) for row in outlines])
            insert_many(connection, table_pieces, [(own, *row) for row in pieces])

    def touch(self, connection: Connection) -> int:
        """Record that the draft is still being written, and return its id."""
        values = {**self._totals, "touched": time.time()}
        if self.id is None:
            created = insert(generations).values(**self._description, **values).returning(generations.c.id)
            self.id = connection.execute(created).scalar_one()
            connection.execute(insert(drafts).values(generation=self.id, **self._intent._asdict()))
        elif not connection.execute(
            update(generations).where(generations.c.id == self.id, ~generations.c.retired).values(values)
        ).rowcount:
            raise StoreError("A file was removed or changed during this add, or it paused for an hour. Add again.")
        return self.id


def key_of(generation: int | None) -> str:
    """For writing to it. A draft that has no id yet waits for nobody."""
    return f"generation {generation or secrets.token_hex(8)}"


def retire(connection: Connection, generation: int | None) -> None:
    connection.execute(update(generations).where(generations.c.id == generation).values(retired=True))
    review_origins(connection, generation)


def sweep(database: Database, draft_seconds: float | None = None) -> None:
    """Delete retired generations with all that was made from them, and drafts untouched for so many seconds."""
    has_erased = erase_due(database)
    patience = ABANDONED_AFTER_SECONDS if draft_seconds is None else draft_seconds
    unused = or_(
        generations.c.retired,
        (generations.c.touched < time.time() - patience)
        & ~select(sources.c.id).where(sources.c.generation == generations.c.id).exists(),
    )
    with database.write("sources") as connection:
        retiring = update(generations).where(unused).values(retired=True).returning(generations.c.id)
        retired = connection.execute(retiring).scalars().all()
    for generation in retired:
        while not _delete_some(database, generation):
            pass
    if retired or has_erased:
        database.wipe_log()


def _delete_some(database: Database, generation: int) -> bool:
    """Returns whether the generation is gone."""
    with database.write(key_of(generation)) as connection:
        for table in (table_pieces, table_outlines, vectors, postings, passages):
            some = select(*table.primary_key).where(table.c.generation == generation).limit(ROWS_PER_DELETE)
            if table is postings:
                some = some.where(postings.c.shard == generation // SHARD_SIZE)
            if connection.execute(delete(table).where(tuple_(*table.primary_key).in_(some))).rowcount == (
                ROWS_PER_DELETE
            ):
                return False
        connection.execute(delete(drafts).where(drafts.c.generation == generation))
        connection.execute(delete(generations).where(generations.c.id == generation))
    return True
