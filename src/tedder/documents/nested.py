"""Fit the blocks of one document into another."""

from collections.abc import Iterable, Iterator

from tedder.documents.document import Block, Heading, Lines, Paragraph, Row, Table


def placed_parts(blocks: Iterable[Block]) -> Iterator[Heading | Paragraph | Lines | Row]:
    """Everything that has a text and a place: the blocks, with each table replaced by its rows."""
    for block in blocks:
        if isinstance(block, Table):
            yield from block.header
            yield from block.rows
        else:
            yield block


def forget_lines(blocks: list[Block]) -> None:
    """Lines of an inner part are not lines of the file that the user has."""
    for table in (each for each in blocks if isinstance(each, Table)):
        table.rows = list(table.rows)  # Those of a long table are made anew each time.
    for part in placed_parts(blocks):
        part.line = None


def lower_headings(blocks: list[Block], levels: int) -> list[Block]:
    for block in blocks:
        if isinstance(block, Heading):
            block.level += levels
    return blocks
