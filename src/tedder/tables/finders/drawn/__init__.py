"""Tables that a document draws: in CSV, sheets, HTML, Word, Markdown, slides, PDF and plain text."""

from pathlib import PurePath

from tedder.documents.document import Block
from tedder.tables.finders.drawn.builder import build_table
from tedder.tables.finders.drawn.pieces import find_pieces, group_alike
from tedder.tables.table import Table


def find(blocks: list[Block], name: str) -> tuple[list[Table], list[Block]]:
    pieces, left = find_pieces(blocks)
    groups = group_alike(pieces)
    tables = []
    for group in groups:
        if table := build_table(group, PurePath(name)):
            if len(groups) > 1 and len(group) == 1 and (title := group[0].title):
                table.name = f"{table.name} {title}"
            tables.append(table)
    return tables, left
