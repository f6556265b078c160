"""Tables of JSON objects: JSON Lines, lists of objects at any depth, and objects of like objects."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import PurePath
from typing import Any

import numpy as np

from tedder.documents.document import Block, Heading, Lines
from tedder.documents.json_text import LIST_OF_RECORDS, is_comment
from tedder.tables.field_types import field_from_codes, make_field
from tedder.tables.finders import chats
from tedder.tables.finders.drawn.headers import unique_names
from tedder.tables.finders.json_outline import decode_each, rebuild, unwrapped
from tedder.tables.table import Field, Table, Units

_MAX_FIELDS = 300
_MAX_DEPTH = 6
_MAX_TABLES = 100
_FEW = 3
_SAMPLE = 200


@dataclass
class _Records:
    """Like objects. Anything but a dict among them is a record that could not be read."""

    path: list[str]
    values: list[Any]
    blocks: list[Lines]
    context: list[Field] = field(default_factory=list)
    """What the keys or the records around them say of each."""
    left_out: list[str] = field(default_factory=list)

    def leave_out(self, rows: set[int]) -> None:
        if rows:
            self.left_out += [self.blocks[row].text for row in sorted(rows)]
            kept = [row for row in range(len(self.values)) if row not in rows]
            self.values, self.blocks = [self.values[row] for row in kept], [self.blocks[row] for row in kept]


def find(blocks: list[Block], name: str) -> tuple[list[Table], list[Block]]:
    lines = [block for block in blocks if isinstance(block, Lines) and block.text.strip()]
    comments = [line.text for line in lines if is_comment(line.text)]
    lines = [line for line in lines if not is_comment(line.text)] if comments else lines
    has_headings = any(isinstance(block, Heading) for block in blocks)
    # An object with lists of records in it comes in one block only as a line, or as the item of a list.
    are_several = len(lines) > 1 or any(LIST_OF_RECORDS.search(line.text) for line in lines)
    are_several = are_several or chats.are_messages(decode_each([line.text for line in lines]))
    if not has_headings and are_several and sum(line.text.startswith("{") for line in lines) * 2 >= len(lines):
        found = [_Records([], decode_each([line.text for line in lines]), lines, left_out=comments)]
    else:
        found = list(_find_records(rebuild(blocks), [], None))
    tables: list[Table] = []
    stem = PurePath(name).stem
    for records in found[:_MAX_TABLES]:
        tables += _tables(_tidied(records), stem, is_named=len(found) > 1)
    taken = {id(block) for records in found for block in records.blocks} if tables else set()
    return tables, [block for block in blocks if id(block) not in taken]


def lone_record(blocks: list[Block]) -> Table | None:
    """A file's one object as a table. That it is a record shows only beside others."""
    value = unwrapped(rebuild(blocks))
    found = _placed([], [value], None) if isinstance(value, dict) else []
    return next((table for records in found for table in _tables(_tidied(records), "", is_named=False)), None)


def _tidied(records: _Records) -> _Records:
    """Without what is no record: a chat's notices, or a first or last line that only describes the export."""
    if records.context:
        return records
    if chats.are_messages(records.values):
        records.values = [chats.plain(value) for value in records.values]
        records.leave_out({row for row, value in enumerate(records.values) if chats.is_notice(value)})
    elif len(records.values) > _FEW:
        inner = [set(value) for value in records.values[1:-1][:_SAMPLE] if isinstance(value, dict)]
        usual, known = set.intersection(*inner or [set()]), set().union(*inner)

        def is_odd(row: int) -> bool:
            if isinstance(value := records.values[row], dict):
                return known.isdisjoint(value)
            return value is None and not re.search(r'[{}"]|\d:\d\d', records.blocks[row].text)

        records.leave_out(set(filter(is_odd, (0, len(records.values) - 1) if usual else ())))
    return records


def _find_records(value: Any, path: list[str], block: Lines | None) -> Iterator[_Records]:
    block = getattr(value, "block", None) or block
    if isinstance(value, list):
        if len(value) == 1 and isinstance(value[0], dict):
            inner = list(_find_records(value[0], path, block))
            yield from inner or (_placed(path, value, block) if path else [])
        elif _holds_objects(value):
            yield from _placed(path, value, block)
    elif isinstance(value, dict):
        yield from _find_in_object(value, path, block)


def _find_in_object(value: dict[str, Any], path: list[str], block: Lines | None) -> Iterator[_Records]:
    objects = {key: child for key, child in value.items() if isinstance(child, dict)}
    if len(objects) > max(1, len(value) * 0.7) and _are_alike(list(objects.values())):
        yield from _placed(path, list(objects.values()), block, list(objects))
        return
    lists = {key: child for key, child in value.items() if isinstance(child, list) and _holds_objects(child)}
    key_sets = {frozenset(next(item for item in child if isinstance(item, dict))) for child in lists.values()}
    if len(lists) > 1 and len(key_sets) == 1:
        keys = [key for key, child in lists.items() for _ in child]
        yield from _placed(path, list(chain.from_iterable(lists.values())), block, keys)
        value = {key: child for key, child in value.items() if key not in lists}
    for key, child in value.items():
        yield from _find_records(child, [*path, key], block)


def _placed(path: list[str], values: list[Any], around: Lines | None, keys: list[str] | None = None) -> list[_Records]:
    blocks = [getattr(value, "block", None) or around for value in values]
    if not (known := next(filter(None, blocks), None)):
        return []
    context = [make_field("key", keys, named_by="meaning")] if keys else []
    return [_Records(path, values, [block or known for block in blocks], context)]


def _holds_objects(values: list[Any]) -> bool:
    return sum(isinstance(value, dict) for value in values) * 2 > len(values)


def _are_alike(objects: list[dict[str, Any]]) -> bool:
    counts = Counter(chain.from_iterable(objects))
    return sum(count for count in counts.values() if count * 2 > len(objects)) > counts.total() * 0.6


def _tables(records: _Records, stem: str, is_named: bool) -> list[Table]:
    """The records' table, then one for each list of objects inside them."""
    fit = np.array([isinstance(value, dict) for value in records.values], bool)
    own: list[Field] = []
    nested: list[tuple[str, list[Any]]] = []
    for name, cells in _columns(records.values, "", 0):
        if len(own) == _MAX_FIELDS:
            break
        types = set(map(type, cells))
        if list in types and any(type(cell) is list and _holds_objects(cell) for cell in cells):
            nested.append((name, cells))
        else:
            texts = cells if types <= {str, type(None)} else list(map(_text, cells))
            own.append(make_field(name, texts, decimal="."))
    fields = [*own, *records.context]
    for made, name in zip(fields, unique_names(made.name for made in fields), strict=True):
        made.name = name
    lines = np.array([block.line or 0 for block in records.blocks], np.int32)
    units = Units([block.text for block in records.blocks], np.zeros_like(lines), lines, fit)
    name = f"{stem} {records.path[-1]}" if is_named and records.path else stem
    tables = [Table(name, "json", fields, units, records.path, left_out=records.left_out)] if fields else []
    if len(records.path) < _MAX_DEPTH:
        for key, cells in nested[:_MAX_TABLES]:
            tables += _tables(_inner_records(records, key, cells, fields), stem, is_named=True)
    if not fit.all():
        for inner in tables[1:]:
            inner.doubt = "some of the records around its rows could not be read"
    return tables


def _columns(values: list[Any], prefix: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    objects = [value if isinstance(value, dict) else {} for value in values]
    counts = Counter(chain.from_iterable(objects))
    common = {key for key, _ in counts.most_common(_MAX_FIELDS)}
    for key in filter(common.__contains__, counts):
        cells = [value.get(key) for value in objects]
        if not any(issubclass(kind, dict) for kind in set(map(type, cells))):
            yield prefix + key, cells
            continue
        plain = [None if isinstance(cell, dict) else cell for cell in cells]
        if plain.count(None) < len(plain):
            yield prefix + key, plain
        if depth < _MAX_DEPTH:
            yield from _columns(cells, f"{prefix}{key}.", depth + 1)


def _text(value: Any) -> str | None:
    if isinstance(value, list):
        return ", ".join(filter(None, map(_text, value)))
    if isinstance(value, bool):
        return "true" if value else "false"
    return value if isinstance(value, str) else None


def _inner_records(outer: _Records, key: str, cells: list[Any], fields: list[Field]) -> _Records:
    pairs = [(row, item) for row, cell in enumerate(cells) if type(cell) is list for item in cell]
    rows = [row for row, _ in pairs]
    values = [item for _, item in pairs]
    blocks = [getattr(item, "block", None) or outer.blocks[row] for row, item in pairs]
    own_keys = set(chain.from_iterable(value for value in values if isinstance(value, dict)))
    owner = outer.path[-1] if outer.path else "parent"
    context = [
        field_from_codes(
            f"{owner}.{made.name}" if made.name in own_keys else made.name,
            made.codes[rows],
            made.values,
            named_by=made.named_by,
        )
        for made in fields
        # An amount repeated for each inner row would be summed too often.
        if made.kind != "number" or made.name.lower().endswith(("id", "year", "number"))
    ]
    return _Records([*outer.path, key], values, blocks, context)
