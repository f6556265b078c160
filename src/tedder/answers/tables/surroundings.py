"""What stands around the tables: a file of records is asked more readily than a table amid prose."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from tedder.store.snapshot import Snapshot, once_per_listing
from tedder.store.source import Source
from tedder.tables.shortlist import DATA_FORMATS
from tedder.tables.table import Table

SMALL = 30
MANY_TABLES = 3
CAPTION = 200
MOSTLY = 0.7
"""Of a source's text: with this much in tables, there is little else to read."""


class Surroundings:
    def __init__(self, snapshot: Snapshot, tables: Sequence[Table]) -> None:
        self._sources = _by_location(snapshot)
        self._tables = tables
        self._in_tables: Counter[str] = Counter()
        for table in tables:
            self._in_tables.update(dict.fromkeys(table.sources, _characters(table)))

    def is_amid_prose(self, table: Table) -> bool:
        source = self._sources[table.sources[0]]
        outside = source.characters - self._in_tables[source.location]
        return source.format not in DATA_FORMATS and outside > max(CAPTION, source.characters * (1 - MOSTLY))

    def is_small_amid_prose(self, table: Table) -> bool:
        return len(table) <= SMALL and self.is_amid_prose(table)

    def is_in_a_report(self, table: Table) -> bool:
        return (self._sources[table.sources[0]].tables or 0) > MANY_TABLES and self.is_amid_prose(table)

    def is_mere_layout(self, table: Table) -> bool:
        """Amid prose, columns with no header or a single row may hold a fact, but no records to count or list."""
        is_bare = len(table) == 1 or all(field.named_by != "header" for field in table.fields)
        return is_bare and table.layout == "table" and self.is_amid_prose(table)

    @cached_property
    def has_only_tables(self) -> bool:
        are_data = (each.location in self._in_tables or each.format in DATA_FORMATS for each in self._sources.values())
        return all(are_data) and not any(map(self.is_amid_prose, self._tables))


@once_per_listing
def _by_location(snapshot: Snapshot) -> dict[str, Source]:
    return {source.location: source for source in snapshot.sources.values()}


def _characters(table: Table) -> int:
    sample = table.units.texts[:: max(1, len(table) // 200)]
    return len(table) * sum(len(text) + 2 for text in sample) // max(1, len(sample))
