"""Tables that a document draws: in CSV, sheets, HTML, Word, Markdown, slides, PDF and plain text."""

from pathlib import PurePath

from tedder.documents.document import Block
from tedder.tables.finders.drawn.builder import build_table
from tedder.tables.finders.drawn.pieces import Piece, find_pieces, group_alike
from tedder.tables.table import Table


def find(blocks: list[Block], name: str) -> tuple[list[Table], list[Block]]:
    pieces, left = find_pieces(blocks)
    groups = group_alike(pieces)
    tables = []
    for group in groups:
        if table := build_table(group, PurePath(name)):
            if len(groups) > 1 and len(group) == 1 and (title := _title(group[0], pieces)):
                table.name = f"{table.name} {title}"
            tables.append(table)
    return tables, left


def _title(piece: Piece, pieces: list[Piece]) -> str:
    """Tables side by side under one title are known by their first columns."""
    first = piece.rows[0]
    beside = (
        it for it in pieces if it is not piece and it.headings == piece.headings and it.rows[0].page == first.page
    )
    is_beside = first.line and piece.names and any(it.rows[0].line == first.line for it in beside)
    return piece.names[0] if is_beside and piece.names[0] else piece.title
