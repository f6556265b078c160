"""The links that users have stated, found again in the tables as they now are."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from tedder.store.source import Source
from tedder.tables.annotations import StatedLink, in_force
from tedder.tables.labels import is_unique
from tedder.tables.links import Link
from tedder.tables.table import Field, Table


class Correction(NamedTuple):
    """With no target and key, the field is no link."""

    table: Table
    field: Field
    target: Table | None = None
    key: Field | None = None


def corrections(sources: Iterable[Source], tables_of: Callable[[str], list[Table]]) -> Iterator[Correction]:
    """One is passed over while a table or field of it is gone, or while its key repeats."""
    stated = in_force(StatedLink, sources)
    for each in sorted(stated, key=lambda each: each.time):
        # A file that has moved has taken the statement with it.
        table, target = (
            next((it for place in (source, *sorted(stated[each])) for it in tables_of(place) if it.name == name), None)
            for name, source in ((each.table, each.source), (each.target, each.target_source))
        )
        if table is None or not (field := _field(table, each.field)):
            continue
        if each.key is None:
            yield Correction(table, field)
        elif target is not None and (key := _field(target, each.key)) and is_unique(key):
            yield Correction(table, field, target, key)


def corrected(found: Iterable[Link], by: Iterable[Correction]) -> list[Link]:
    last = {each.field: each for each in by}
    stated = [
        Link(table, field, target, key, "user", field.name)
        for table, field, target, key in last.values()
        if target is not None and key is not None
    ]
    is_reversed = {(each.key, each.field) for each in stated}
    return [*(each for each in found if each.field not in last and (each.field, each.key) not in is_reversed), *stated]


def _field(table: Table, name: str) -> Field | None:
    renamed = (each for each in table.fields if each.named_by == "user" and name.lower() in each.cues)
    return next((each for each in table.fields if each.name == name), None) or next(renamed, None)
