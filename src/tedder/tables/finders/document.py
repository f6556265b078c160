"""Find the tables in a document. Each finder takes the blocks that it can read and leaves the rest to the next."""

from collections import Counter
from collections.abc import Callable
from pathlib import PurePath

from tedder.core.errors import as_sentence
from tedder.documents.document import LEFT_OUT, Block, Document, Heading, Lines
from tedder.documents.nested import placed_parts
from tedder.tables.finders import drawn, json_records, keyed, logs, prose
from tedder.tables.part_names import lasting_words, without_compression
from tedder.tables.table import Table

Finder = Callable[[list[Block], str], tuple[list[Table], list[Block]]]

_SETTINGS_ENDINGS = (".ini", ".cfg", ".toml", ".yaml", ".yml")
_DELIMITED_ENDINGS = (".csv", ".tsv", ".tab", ".psv")


def find_tables(document: Document, name: str) -> list[Table]:
    """``name`` is the file's name."""
    tables: list[Table] = []
    blocks, name = document.blocks, without_compression(name)
    for find in _finders(document, PurePath(name).suffix.lower()):
        found, blocks = find(blocks, name)
        tables += found
    if not tables and document.format not in ("code", "json", "jsonl"):
        tables, _ = logs.find_any(blocks, name)
    for table in tables:
        table.notes += [as_sentence(warning) for warning in document.warnings if warning.startswith(LEFT_OUT)]
        # Only the files of a folder are compared for overlap.
        if document.format == "archive" and len(set(table.units.texts)) < len(table):
            table.doubt = table.doubt or "some rows in the archive are alike, and may be counted twice"
    _name_apart(tables)
    return tables


def _finders(document: Document, ending: str) -> list[Finder]:
    if document.format == "code":
        return [keyed.find] if ending in _SETTINGS_ENDINGS else []
    if document.format in ("json", "jsonl"):
        return [json_records.find]
    if document.format == "sqlite":
        return [_find_in_database]
    if document.format in ("mbox", "eml"):
        return [keyed.find_mails, drawn.find, logs.find, keyed.find, prose.find]
    if document.format in ("csv", "tsv") and ending not in _DELIMITED_ENDINGS:
        return [_find_log_in_rows, drawn.find]
    first: Finder = _find_json_in_log if document.format == "log" else drawn.find
    return [first, logs.find, keyed.find, prose.find]


def _find_in_database(blocks: list[Block], name: str) -> tuple[list[Table], list[Block]]:
    """Its tables are apart even with the same columns, unless only a date or number tells their names apart."""
    series: dict[tuple[str, ...], list[Block]] = {}
    for heading, table in zip(blocks[::2], blocks[1::2], strict=True):
        if isinstance(heading, Heading):
            series.setdefault(lasting_words(heading.text), []).extend([heading, table])
    found = (drawn.find(own, f"{' '.join(words)}.db" if words else name)[0] for words, own in series.items())
    return [table for tables in found for table in tables], []


def _find_log_in_rows(blocks: list[Block], name: str) -> tuple[list[Table], list[Block]]:
    """A comma in each time stamp makes a log look like CSV."""
    parts = list(placed_parts(blocks))
    if not logs.has_comma_in_stamps([part.text for part in parts[:50]]):
        return [], blocks
    tables, _ = logs.find([Lines(part.text, part.page, part.line) for part in parts], name)
    return tables, [] if tables else blocks


def _find_json_in_log(blocks: list[Block], name: str) -> tuple[list[Table], list[Block]]:
    texts = [block for block in blocks if isinstance(block, Lines)]
    start = [line for block in texts[:20] for line in block.text.split("\n", 20)[:20]]
    if 2 * sum(line.startswith("{") and line.rstrip().endswith("}") for line in start) <= len(start):
        return [], blocks
    lines: list[Block] = [
        Lines(text, None, number)
        for block in texts
        for number, text in enumerate(block.text.split("\n"), block.line or 1)
    ]
    tables, _ = json_records.find(lines, name)
    return tables, [] if tables else blocks


def _name_apart(tables: list[Table]) -> None:
    taken = {table.name.casefold() for table in tables}
    seen: Counter[str] = Counter()
    for table in tables:
        key = table.name.casefold()
        seen[key] += 1
        if seen[key] > 1:
            while f"{key} {seen[key]}" in taken:
                seen[key] += 1
            table.name = f"{table.name} {seen[key]}"
            taken.add(table.name.casefold())
