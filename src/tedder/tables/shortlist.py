"""What keeps the hundreds of small tables in manuals from crowding out a file of records."""

import re
from collections.abc import Callable

from tedder.core.regex import regex
from tedder.store.outline import Outline
from tedder.store.snapshot import Snapshot, once_per_listing
from tedder.store.source import Source
from tedder.tables.groups import Group
from tedder.tables.table import Table
from tedder.text.terms import words

DATA_FORMATS = ("csv", "tsv", "xlsx", "xls", "ods", "json", "jsonl", "xml", "sqlite", "parquet")
MANY_ENTRIES = 30

_KINDS = {"log": ("log",), "spreadsheet": ("xlsx", "xls", "ods", "csv", "tsv"), "csv": ("csv",)}
_CONTENTS = regex(r"\s(?:contents|inhaltsverzeichnis)(?: \d+)?$", re.IGNORECASE)
_FILE_NAME = regex(r"[\w-]+(?:\.[\w-]+)+")


def is_contents(table: Table) -> bool:
    """A table of contents has columns, but holds no records."""
    is_unheaded = any(field.named_by == "nothing" for field in table.fields[:1])
    return is_unheaded and table.layout == "table" and bool(_CONTENTS.search(table.name))


def holds_records(group: Group, outline: Outline, source: Source) -> bool:
    return source.format in DATA_FORMATS or (outline.layout != "table" and group.size > MANY_ENTRIES)


def kind_asked_for(question: str, sources: dict[int, Source]) -> Callable[[Group], bool]:
    """Whether a group is what "the log" or "the spreadsheet" would mean, though it holds no such word."""
    formats = {each for word in words(question) for each in _KINDS.get(word.removesuffix("s"), ())}
    return lambda group: sources[group.generations[0]].format in formats


def named_in(question: str, groups: list[Group], snapshot: Snapshot) -> list[Group]:
    """The stored tables of the files whose names the question spells out, as in "sales.csv"."""
    named = {each for name in _FILE_NAME.findall(question.casefold()) for each in _by_name(snapshot).get(name, ())}
    return [group for group in groups if group.parts and not named.isdisjoint(group.generations)] if named else []


@once_per_listing
def _by_name(snapshot: Snapshot) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for generation, source in snapshot.sources.items():
        found.setdefault(source.name.casefold(), []).append(generation)
    return found
