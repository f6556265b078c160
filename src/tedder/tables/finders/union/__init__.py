"""Join the tables of files that are parts of one whole, such as a file for each month.

``families`` says which tables may belong together, ``columns`` lines their columns up, ``repeats`` drops the rows
that a newer file has too, and ``stack`` puts the rest under each other.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations

import numpy as np

from tedder.core import advice
from tedder.documents.document import Block, Lines
from tedder.tables.field_types import field_from_codes
from tedder.tables.finders.union.columns import Column, is_surely_the_same, match_fields
from tedder.tables.finders.union.families import (
    are_named_alike,
    are_one_whatever_their_names,
    by_series,
    families,
    file_of,
    is_chat,
    may_be_regions,
    may_go_on_in,
    series,
    shelves,
)
from tedder.tables.finders.union.part import Part
from tedder.tables.finders.union.repeats import Repeats, drop_repeats
from tedder.tables.finders.union.stack import stack
from tedder.tables.part_names import folder_name, is_version, order_of, series_of, split_location, telling_words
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
        for family, others in permutations(found if len(found) <= _MOST_APART else (), 2):
            for whole in filter(None, map(wholes.get, family)) if may_go_on_in(family[0], others[0]) else ():
                whole.doubt = whole.doubt or f"{file_of(others[0])} is named like a part of it, but has other columns"
    return list(filter(None, wholes.values()))


def _wholes(tables: list[Table]) -> Iterator[tuple[list[Table], Table]]:
    if len(tables) < 2:
        return
    columns = match_fields(tables)
    parts = [Part(table, [column[n] for column in columns]) for n, table in enumerate(tables)]
    repeats = drop_repeats(parts)
    if len(apart := _apart(tables, repeats)) > 1:
        for own in apart:
            yield from _wholes(_in_order(own))
    elif others := _other_versions(parts, repeats):
        yield from _wholes([table for table in tables if table not in others])
    else:
        yield tables, _join(parts, repeats)


def _apart(tables: list[Table], repeats: Repeats) -> list[list[Table]]:
    """Files with other names are one table if one runs on into the other, or they are kin and share no rows.

    A copy or a selection, such as orders-late beside orders, is a table of its own.
    """
    each_series = by_series(tables)
    if are_one_whatever_their_names(each_series):
        return [tables]

    def are_one(one: list[Table], other: list[Table]) -> bool:
        if are_named_alike(one[0], other[0]):
            return True
        across = [pair for pair in repeats.pairs if {pair.old.table in one, pair.new.table in one} == {True, False}]
        if shared := [pair for pair in across if pair.old.table in other or pair.new.table in other]:
            size = min(sum(map(len, one)), sum(map(len, other)))
            return all(pair.is_sure for pair in shared) and sum(pair.rows for pair in shared) < size
        return may_be_regions(one[0], other[0])

    found: list[list[Table]] = []
    for own in each_series:
        if kin := next((other for other in found if are_one(other, own)), None):
            kin += own
        else:
            found.append(own)
    return found


def _other_versions(parts: list[Part], repeats: Repeats) -> list[Table]:
    """A version replaces another file. If their rows are not much the same, they stay two."""
    matched = {
        part for old, new, rows, _ in repeats.pairs if 2 * rows >= min(len(old), len(new)) for part in (old, new)
    }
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
    whole = stack(_name([part.table for part in parts]), tables, list(columns.values()))
    fields = dict(zip(columns, whole.fields, strict=True))
    if is_log and len(used) > 1 and len(whole) <= _MAX_REREAD:
        _read_as_one_log(whole)
    names = [part.name for part in used]
    own = (f"in {part.name}, {part.table.doubt}" for part in used if part.table.doubt)
    whole.doubt = next(own, None) or next(iter(repeats.doubts), None)
    whole.balances = tables[0].balances if len(tables) == 1 else []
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
    overlap = any(series(pair.old.table) != series(pair.new.table) for pair in repeats.pairs)
    kin = by_series([part.table for part in parts])
    if not (are_one_whatever_their_names(kin) or (overlap and len(kin) == 2)):
        whole.caveats.append(Caveat(f"{' and '.join(file_of(own[0]) for own in kin)} were taken as one table"))
    if is_chat(tables[0]):
        whole.name = "messages"
        _add_field(whole, "channel", [name.partition("/")[0] for name in names], ())
    _add_field(whole, "file", names, ("file", "filename"))
    if repeats.pairs:
        shared = f"a row that stands in several files is given only one of them as its file {advice.CHOOSE_FILE}"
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


def _add_field(whole: Table, name: str, of_each_file: list[str], cues: tuple[str, ...]) -> None:
    assert whole.units.files is not None
    name = name if all(field.name.casefold() != name for field in whole.fields) else f"source {name}"
    whole.fields.append(field_from_codes(name, whole.units.files, of_each_file, named_by="text", cues=cues))


def _is_complete(column: Column) -> bool:
    """A slot that one log was too short to show would be counted in the others only."""
    return all(column) or next(filter(None, column)).name in _ALWAYS_SOUGHT


def _read_as_one_log(whole: Table) -> None:
    """All lines together show the templates, and the order of day and month, better than each part does."""
    from tedder.tables.finders import logs
    from tedder.tables.finders.logs.repeats import said_once

    blocks: list[Block] = [Lines("\n".join(map(said_once, whole.units.texts)), line=1)]
    tables, _ = logs.find_any(blocks, "whole.log")
    names = {field.name for table in tables for field in table.fields}
    lost_header = bool(whole.left_out) and any(field.name not in {*names, REPETITION} for field in whole.fields)
    if tables and len(tables[0]) == len(whole) and not lost_header:
        whole.fields = [*tables[0].fields, *(field for field in whole.fields if field.name == REPETITION)]
        whole.constants, whole.units.fit = tables[0].constants, tables[0].units.fit


def _name(parts: list[Table]) -> str:
    folder = folder_name(split_location(parts[0].sources[0])[0])
    names = [series_of(part.name) for part in parts]
    names = [name for name in names if telling_words(name)] or names
    shared = [word for word in names[0] if all(word in name for name in names)]
    return " ".join(shared) or folder or parts[0].name
