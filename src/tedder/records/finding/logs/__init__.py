"""Logs."""

from tedder.documents.document import Block
from tedder.records.table import Table


def find(blocks: list[Block], name: str) -> tuple[list[Table], list[Block]]:
    return [], blocks


find_any = find


def has_comma_in_stamps(lines: list[str]) -> bool:
    return False
