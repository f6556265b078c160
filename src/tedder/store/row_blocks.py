"""The passages of a long table, stored many to a compressed block. Part of the stored format."""

import csv
import json
import zlib
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from sqlalchemy import Connection, bindparam, select

from tedder.store.database import one_of
from tedder.store.passage import Part, Passage, Title, passage_from
from tedder.store.schema import ROW_BLOCKS, passages, table_pieces

PER_BLOCK = 64
"""A block holds the passages whose positions have the same quotient by this."""
_ALL = select(passages).where(passages.c.generation == bindparam("generation")).order_by(passages.c.position)
_SOME = _ALL.where(passages.c.position.in_(bindparam("positions", expanding=True, literal_execute=True)))
_AMONG = select(passages).where(
    passages.c.generation.in_(bindparam("generations", expanding=True, literal_execute=True)),
    passages.c.position.in_(bindparam("positions", expanding=True, literal_execute=True)),
)


def pack_block(
    model: Passage, delimiter: str, first: int, line: int, sizes: Sequence[int], rows: Sequence[str]
) -> bytes:
    """``model`` has the headings and header of them all, and ``sizes`` how many rows each has."""
    head = json.dumps([model.headings, model.header, model.columns, delimiter, first, line, sizes])
    return zlib.compress("\0".join([head, *rows]).encode(), 1)


def read_passages(
    connection: Connection, generation: int, count: int, positions: Collection[int] | None = None
) -> dict[int, Passage]:
    """In order: those at some positions, or all of the ``count`` that a generation has."""
    asked = {"generation": generation, "positions": sorted(positions or ())}
    rows = connection.execute(_ALL if positions is None else _SOME, asked).all()
    found = {row.position: passage_from(row) for row in rows}
    lacking = {at for at in (range(count) if positions is None else positions) if at not in found and 0 <= at < count}
    if not lacking:
        return found
    own = (table_pieces.c.generation == generation) & (table_pieces.c.position == ROW_BLOCKS)
    numbers = one_of(table_pieces.c.piece, {at // PER_BLOCK for at in lacking})
    for data in connection.scalars(select(table_pieces.c.data).where(own, numbers)):
        found.update(_unpacked(data, lacking))
    return dict(sorted(found.items()))


def read_short(connection: Connection, keys: Collection[tuple[int, int]]) -> dict[tuple[int, int], Passage]:
    """By generation and position, in one query. It passes over others of the same sources, so those should be short."""
    asked = {"generations": sorted({key[0] for key in keys}), "positions": sorted({key[1] for key in keys})}
    return {key: passage_from(row) for row in connection.execute(_AMONG, asked).all() if (key := row[:2]) in keys}


def _unpacked(data: bytes, wanted: Collection[int]) -> Iterator[tuple[int, Passage]]:
    rows = iter(zlib.decompress(data).decode().split("\0"))
    headings, header, columns, delimiter, first, line, sizes = json.loads(next(rows))
    titles = tuple(Title(*each) for each in headings)
    csv.field_size_limit(2**31 - 1)
    for position, size in enumerate(sizes, first):
        texts = list(islice(rows, size))
        body = "\n".join(texts)
        if position in wanted:
            parts, start = [], 0
            for text, cells in zip(texts, csv.reader(texts, delimiter=delimiter, skipinitialspace=True), strict=True):
                parts.append(Part(start, line + body.count("\n", 0, start), False, list(map(str.strip, cells))))
                start += len(text) + 1
            yield position, Passage(body, None, parts, titles, header, tuple(columns))
        line += body.count("\n") + 1
