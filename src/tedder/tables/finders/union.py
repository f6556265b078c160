"""Join the tables of files that are plainly parts of one whole, such as a file for each month."""

from collections import defaultdict
from collections.abc import Hashable

import numpy as np

from tedder.documents.document import Block, Lines
from tedder.tables.field_types import field_from_codes
from tedder.tables.finders import logs
from tedder.tables.finders.stack import Column, match_fields, stack
from tedder.tables.part_names import folder_name, is_version, lasting_words, order_of, split_location
from tedder.tables.table import Table

_MANY = 4
"""This many like tables in a folder are one, whatever their files are called."""
_MAX_REREAD = 100_000
_ALWAYS_SOUGHT = {"ip address", "second ip address", "exception"}


def combine(tables: list[Table]) -> list[Table]:
    """Tables that are no part of another come back as they were."""
    shelves: dict[Hashable, list[Table]] = defaultdict(list)
    for table in tables:
        if len(table.sources) == 1 and len(table) and not is_version(_file(table)):
            shelves[split_location(table.sources[0])[0], table.layout, _sheet(table)].append(table)
    wholes: dict[int, Table | None] = {}
    for shelf in shelves.values():
        for family in _families(shelf):
            if len(parts := _without_copies(family)) > 1:
                wholes |= dict.fromkeys(map(id, parts))
                wholes[id(parts[0])] = _join(_in_order(parts))
    return [whole for table in tables if (whole := wholes.get(id(table), table)) is not None]


def _file(table: Table) -> str:
    return split_location(table.sources[0])[1]


def _sheet(table: Table) -> tuple[str, ...]:
    """The words that tell the table from others of its file."""
    known = lasting_words(_file(table))
    return tuple(word for word in lasting_words(table.name) if word not in known)


def _families(shelf: list[Table]) -> list[list[Table]]:
    kinds: list[list[Table]] = []
    for table in sorted(shelf, key=len, reverse=True):
        if kind := next((kind for kind in kinds if _are_alike(kind[0], table)), None):
            kind.append(table)
        else:
            kinds.append([table])
    families: list[list[Table]] = []
    for kind in kinds:
        by_name: dict[Hashable, list[Table]] = defaultdict(list)
        for table in kind:
            by_name[lasting_words(_file(table))].append(table)
        has_header = kind[0].layout != "table" or any(field.named_by == "header" for field in kind[0].fields)
        families += [kind] if len(by_name) >= _MANY and has_header else by_name.values()
    # Of two like tables in one file, it cannot be told which goes on in the next.
    return [family for family in families if len({table.sources[0] for table in family}) == len(family)]


def _are_alike(one: Table, other: Table) -> bool:
    names, others = ({field.name.casefold() for field in table.fields} for table in (one, other))
    if one.layout == "log":
        return _prefix(one) == _prefix(other)
    if one.layout == "prose":
        columns = match_fields([one, other])
        shared = one.constants.keys() & other.constants.keys()
        is_worded_alike = 2 * len(shared) >= min(len(one.constants), len(other.constants))
        return is_worded_alike and sum(map(all, columns)) >= 0.6 * len(columns)
    # A key may be optional, but a column is there or not.
    return names == others or (one.layout != "table" and len(names & others) >= 0.6 * len(names | others))


def _prefix(table: Table) -> set[str]:
    return {field.name for field in table.fields} & {"time", "level", "process", "component", "sender", "user agent"}


def _without_copies(family: list[Table]) -> list[Table]:
    """A file that mostly repeats a larger one is a copy or an older state of it."""
    seen: set[str] = set()
    wholes: set[int] = set()
    parts = []
    for table in sorted(family, key=lambda table: (-len(table), len(_file(table)), _file(table))):
        texts, whole = set(table.units.texts), hash(tuple(table.units.texts))
        # Rows that repeat within a file, or take their date from a heading, may be equal by chance.
        are_telling = len(texts) >= 0.9 * len(table) and (table.layout != "prose" or texts <= seen)
        if whole not in wholes and not (are_telling and 2 * len(texts & seen) > len(texts) > 2):
            parts.append(table)
            seen |= texts
            wholes.add(whole)
    return parts


def _in_order(parts: list[Table]) -> list[Table]:
    """Rotated logs count backwards, so their times decide."""
    parts = sorted(parts, key=lambda part: order_of(_file(part)))
    times = [field for part in parts for field in part.fields[:1] if part.layout == "log" and field.kind == "date"]
    if len(times) < len(parts):
        return parts
    return [parts[n] for n in sorted(range(len(parts)), key=lambda n: float(np.nanmin(times[n].numbers)))]


def _join(parts: list[Table]) -> Table:
    columns = match_fields(parts)
    is_log = parts[0].layout == "log"
    whole = stack(_name(parts), parts, [column for column in columns if not is_log or _is_complete(column)])
    if is_log and len(whole) <= _MAX_REREAD:
        _read_as_one_log(whole)
    names = [_file(part) for part in parts]
    whole.doubt = next(
        (f"in {name}, {part.doubt}" for name, part in zip(names, parts, strict=True) if part.doubt), None
    )
    if parts[0].layout == "prose" and (partial := next((column for column in columns if not all(column)), None)):
        field = next(filter(None, partial))
        whole.doubt = whole.doubt or f"no {field.name} was found in {names[partial.index(None)]}"
    assert whole.units.files is not None
    name = "file" if all(field.name.casefold() != "file" for field in whole.fields) else "source file"
    whole.fields.append(field_from_codes(name, whole.units.files, names, named_by="text", cues=("file", "filename")))
    return whole


def _is_complete(column: Column) -> bool:
    """A slot that one log was too short to show would be counted in the others only."""
    return all(column) or next(filter(None, column)).name in _ALWAYS_SOUGHT


def _read_as_one_log(whole: Table) -> None:
    """All lines together show the templates, and the order of day and month, better than each part does."""
    blocks: list[Block] = [Lines("\n".join(whole.units.texts), line=1)]
    tables, _ = logs.find_any(blocks, "whole.log")
    names = {field.name for table in tables for field in table.fields}
    lost_header = bool(whole.left_out) and any(field.name not in names for field in whole.fields)
    if tables and len(tables[0]) == len(whole) and not lost_header:
        whole.fields, whole.constants, whole.units.fit = tables[0].fields, tables[0].constants, tables[0].units.fit


def _name(parts: list[Table]) -> str:
    folder = folder_name(split_location(parts[0].sources[0])[0])
    shared = [word for word in lasting_words(parts[0].name) if all(word in lasting_words(part.name) for part in parts)]
    return " ".join(shared) or folder or parts[0].name
