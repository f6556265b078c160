"""Join the tables of files that are parts of one whole, such as a file for each month.

``families`` says which tables may belong together, ``columns`` lines their columns up, ``repeats`` drops the rows
that a newer file has too, and ``stack`` puts the rest under each other.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from tedder.documents.document import Block, Lines
from tedder.tables.field_types import field_from_codes
from tedder.tables.finders import logs
from tedder.tables.finders.logs.repeats import said_once
from tedder.tables.finders.union.columns import Column, is_surely_the_same, match_fields
from tedder.tables.finders.union.families import MANY, by_series, families, file_of, may_go_on_in, series, shelves
from tedder.tables.finders.union.part import Part
from tedder.tables.finders.union.repeats import Repeats, drop_repeats
from tedder.tables.finders.union.stack import stack
from tedder.tables.part_names import folder_name, is_version, order_of, series_of, split_location
from tedder.tables.table import REPETITION, Caveat, Field, Table

_MAX_REREAD = 100_000
_ALWAYS_SOUGHT = {"ip address", "second ip address", "exception", REPETITION}
_MOST_APART = 30


def combine(tables: list[Table]) -> list[Table]:
    """Tables that are no part of another come back as they were."""
    wholes: dict[Table, Table | None] = {table: table for table in tables}
    for shelf in shelves(tables):
        found = families(shelf)
        for family in found:
            for parts, whole in _wholes(_in_order(family)):
                wholes |= dict.fromkeys(parts) | {parts[0]: whole}
        for family in found if len(found) <= _MOST_APART else ():
            if other := next(
                (each[0] for each in found if each is not family and may_go_on_in(family[0], each[0])), None
            ):
                for whole in filter(None, map(wholes.get, family)):
                    whole.doubt = whole.doubt or f"{file_of(other)} is named like a part of it, but has other columns"
    return list(filter(None, wholes.values()))


def _wholes(tables: list[Table]) -> Iterator[tuple[list[Table], Table]]:
    if len(tables) < 2:
        return
    columns = match_fields(tables)
    parts = [Part(table, [column[n] for column in columns]) for n, table in enumerate(tables)]
    repeats = drop_repeats(parts)
    each_series = by_series(tables)
    # A selection, such as orders-late beside orders, is a table of its own.
    if 1 < len(each_series) < MANY and any(series(old.table) != series(new.table) for old, new, _ in repeats.pairs):
        for own in each_series:
            yield from _wholes(own)
    elif others := _other_versions(parts, repeats):
        yield from _wholes([table for table in tables if table not in others])
    else:
        yield tables, _join(parts, repeats)


def _other_versions(parts: list[Part], repeats: Repeats) -> list[Table]:
    """A version replaces another file. If their rows are not much the same, they stay two."""
    matched = {part for old, new, same in repeats.pairs if 2 * same >= min(len(old), len(new)) for part in (old, new)}
    places = Counter((series(part.table), part.period) for part in parts)
    versions = (part for part in parts if is_version(part.name) and part not in matched)
    return [part.table for part in versions if places[series(part.table), part.period] > 1 or not part.period]


def _in_order(parts: list[Table]) -> list[Table]:
    """Rotated logs count backwards, so their times decide."""
    parts = sorted(parts, key=lambda part: order_of(file_of(part)))
    times = [field for part in parts for field in part.fields[:1] if part.layout == "log" and field.kind == "date"]
    if len(times) < len(parts):
        return parts
    return [parts[n] for n in sorted(range(len(parts)), key=lambda n: float(np.nanmin(times[n].numbers)))]


def _join(parts: list[Part], repeats: Repeats) -> Table:
    used = [part for part in parts if part.kept.any()]
    tables = [part.table if part.kept.all() else part.table.only(np.flatnonzero(part.kept)) for part in used]
    is_log = tables[0].layout == "log"
    columns = {n: column for n, column in enumerate(_columns(used, tables)) if any(column)}
    columns = {n: column for n, column in columns.items() if not is_log or _is_complete(column)}
    whole = stack(_name(tables), tables, list(columns.values()))
    fields = dict(zip(columns, whole.fields, strict=True))
    if is_log and len(used) > 1 and len(whole) <= _MAX_REREAD:
        _read_as_one_log(whole)
    names = [part.name for part in used]
    own = (f"in {part.name}, {part.table.doubt}" for part in used if part.table.doubt)
    whole.doubt = next(own, None) or next(iter(repeats.doubts), None)
    whole.notes[:0] = repeats.notes
    whole.sources += [part.table.sources[0] for part in parts if part not in used]
    whole.caveats = [
        Caveat(text, None if n is None else fields[n])
        for n, text in repeats.caveats.items()
        if n is None or n in fields
    ]
    if whole.layout == "prose" and (partial := next((column for column in columns.values() if not all(column)), None)):
        field = next(filter(None, partial))
        whole.doubt = whole.doubt or f"no {field.name} was found in {names[partial.index(None)]}"
    if whole.layout in ("table", "json"):
        whole.caveats += [each for n in columns for each in _of_a_column(fields[n], columns[n], used)]
    if 1 < len(kin := by_series(tables)) < MANY:
        whole.caveats.append(Caveat(f"{' and '.join(file_of(own[0]) for own in kin)} were taken as one table"))
    _add_file_field(whole, names)
    if repeats.pairs:
        shared = "a row that stands in several files counts for only one of them; keep to a file with --in"
        whole.caveats.append(Caveat(shared, whole.fields[-1]))
    return whole


def _columns(parts: list[Part], tables: list[Table]) -> Iterator[Column]:
    """Those of the parts, as the tables of their kept rows have them."""
    kept = [dict(zip(part.table.fields, table.fields, strict=True)) for part, table in zip(parts, tables, strict=True)]
    for column in zip(*(part.fields for part in parts), strict=True):
        yield [field and own[field] for field, own in zip(column, kept, strict=True)]


def _of_a_column(whole: Field, column: Column, parts: list[Part]) -> Iterator[Caveat]:
    model = next((field for field in column if field and field.name == whole.name), whole)
    for field, part in zip(column, parts, strict=True):
        if field is None and part.table.layout == "table":
            yield Caveat(f"{part.name} has no column {whole.name}", whole)
            return
        if field and not is_surely_the_same(field, model):
            yield Caveat(f'"{field.name}" in {part.name} was taken to be {whole.name}', whole)
            return


def _add_file_field(whole: Table, names: list[str]) -> None:
    assert whole.units.files is not None
    name = "file" if all(field.name.casefold() != "file" for field in whole.fields) else "source file"
    whole.fields.append(field_from_codes(name, whole.units.files, names, named_by="text", cues=("file", "filename")))


def _is_complete(column: Column) -> bool:
    """A slot that one log was too short to show would be counted in the others only."""
    return all(column) or next(filter(None, column)).name in _ALWAYS_SOUGHT


def _read_as_one_log(whole: Table) -> None:
    """All lines together show the templates, and the order of day and month, better than each part does."""
    blocks: list[Block] = [Lines("\n".join(map(said_once, whole.units.texts)), line=1)]
    tables, _ = logs.find_any(blocks, "whole.log")
    names = {field.name for table in tables for field in table.fields}
    lost_header = bool(whole.left_out) and any(field.name not in {*names, REPETITION} for field in whole.fields)
    if tables and len(tables[0]) == len(whole) and not lost_header:
        whole.fields = [*tables[0].fields, *(field for field in whole.fields if field.name == REPETITION)]
        whole.constants, whole.units.fit = tables[0].constants, tables[0].units.fit


def _name(parts: list[Table]) -> str:
    folder = folder_name(split_location(parts[0].sources[0])[0])
    shared = [word for word in series_of(parts[0].name) if all(word in series_of(part.name) for part in parts)]
    return " ".join(shared) or folder or parts[0].name
