"""Get a stored source's blocks back: exactly if they were packed, and otherwise as nearly as its passages allow."""

import json
import zlib
from collections.abc import Collection, Iterable
from itertools import groupby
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
    blocks = {generation: unpack_blocks(data) for generation, data in snapshot.packed_blocks(generations).items()}
    if rest := set(generations) - blocks.keys():
        for generation, rows in groupby(snapshot.passages_of(rest), lambda row: row[0][0]):
            blocks[generation] = blocks_from((passage for _, passage in rows), snapshot.sources[generation].name)
    return blocks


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


def blocks_from(passages: Iterable[Passage], name: str) -> list[Block]:
    blocks: list[Block] = []
    before: tuple[Title, ...] = ()
    for passage in passages:
        headings = own_headings(passage, name)
        blocks += [Heading(t.text, level, t.page, t.line) for level, t in new_headings(headings, before)]
        before = headings
        if passage.parts[0].cells is None:
            _add_text(blocks, passage)
        else:
            _add_rows(blocks, passage)
    return blocks


def _add_text(blocks: list[Block], passage: Passage) -> None:
    for part, text in zip(passage.parts, part_texts(passage), strict=True):
        block = (Paragraph if part.wrapped else Lines)(text, passage.page, part.line)
        last = blocks[-1] if blocks and part.start == 0 else None
        if isinstance(last, Paragraph | Lines) and (joint := _joint(last, block)):
            last.text += joint + text
        else:
            blocks.append(block)


def _joint(last: Paragraph | Lines, block: Paragraph | Lines) -> str | None:
    """What stood between two pieces of one block. None if they are two blocks."""
    if type(last) is not type(block) or last.line is None or block.line is None or len(last.text) < SHORTEST_CUT:
        return None
    return {0: " ", 1: "\n"}.get(block.line - last.line - last.text.count("\n"))


def _add_rows(blocks: list[Block], passage: Passage) -> None:
    pairs = zip(passage.parts, part_texts(passage), strict=True)
    rows = [Row(part.cells or [], text, passage.page, part.line) for part, text in pairs]
    header = [Row(list(passage.columns), passage.header)] if passage.columns else []
    last = blocks[-1] if blocks else None
    if isinstance(last, Table) and last.header == header:
        last.rows += rows
    else:
        blocks.append(Table(header, rows))
