"""A stored source's structure: its packed blocks, and the headings and parts of its passages."""

import json
import zlib
from collections.abc import Collection
from typing import Any

from tedder.documents.document import Block, Heading, Lines, Paragraph, Row, Table
from tedder.store.passage import Passage, Title
from tedder.store.snapshot import Snapshot
from tedder.text.date_codes import DATE

SHORTEST_CUT = 200
"""A passage shorter than this did not end for want of room."""

_KINDS = {kind.__name__: kind for kind in (Heading, Paragraph, Lines, Row, Table)}


def pack_blocks(blocks: list[Block]) -> bytes:
    """Part of the stored format."""

    def plain(part: Any) -> dict[str, list[object]]:
        return {type(part).__name__: [getattr(part, name) for name in part.__slots__]}

    text = json.dumps(blocks, ensure_ascii=False, separators=(",", ":"), default=plain)
    return zlib.compress(text.encode("utf-8", "surrogatepass"))


def unpack_blocks(packed: bytes) -> list[Block]:
    def restore(plain: dict[str, list[Any]]) -> object:
        kind, values = plain.popitem()
        return _KINDS[kind](*values)

    blocks: list[Block] = json.loads(zlib.decompress(packed).decode("utf-8", "surrogatepass"), object_hook=restore)
    return blocks


def stored_blocks(snapshot: Snapshot, generations: Collection[int]) -> dict[int, list[Block]]:
    """The blocks of those among these sources that are small enough to be a row of their folder's table."""
    return {generation: unpack_blocks(data) for generation, data in snapshot.packed_blocks(generations).items()}


def own_headings(passage: Passage, name: str) -> tuple[Title, ...]:
    """Without the heading that splitting makes of a date in the file's name."""
    headings = passage.headings
    day = DATE.match(name) if headings and headings[0].line is None else None
    return headings[1:] if day and headings[0] == Title(day[0], None, None) else headings


def new_headings(headings: tuple[Title, ...], before: tuple[Title, ...]) -> list[tuple[int, Title]]:
    """The level and title of each heading that was not in force before."""
    if headings == before:
        return []
    return [(n, title) for n, title in enumerate(headings, 1) if headings[:n] != before[:n]]


def part_texts(passage: Passage) -> list[str]:
    ends = [*(part.start for part in passage.parts[1:]), len(passage.body)]
    return [passage.body[part.start : end].rstrip("\n") for part, end in zip(passage.parts, ends, strict=True)]
