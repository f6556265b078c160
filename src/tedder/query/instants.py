"""Times with offsets. Their days and hours are as written, but their order and the gaps between them are true."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np

from tedder.query.columns import ComputedField
from tedder.tables.table import Field
from tedder.text.column import Numbers
from tedder.text.zones import offset_of, offsets_in

_zones: WeakKeyDictionary[Field, set[int]] = WeakKeyDictionary()
_instants: WeakKeyDictionary[Field, Numbers] = WeakKeyDictionary()


def zones_of(fields: Iterable[Field]) -> set[int]:
    """The different offsets that their times state."""
    timed = [
        it for it in fields if it.kind == "date" and it.precision == "second" and not isinstance(it, ComputedField)
    ]
    for field in (each.origin for each in timed if each.origin not in _zones):
        _zones[field] = offsets_in(field.values)
    return {offset for each in timed for offset in _zones[each.origin]}


def instants(field: Field) -> Numbers:
    """For each value its seconds in UTC. One that states no offset is taken to be in UTC."""
    if field.origin not in _instants:
        _instants[field.origin] = field.numbers - np.array([offset_of(value) or 0 for value in field.values])
    return _instants[field.origin]


def comparable(*fields: Field) -> list[Numbers]:
    """Each one's numbers by row, in UTC if they all state offsets and those differ."""
    if all(zones_of([each]) for each in fields) and len(zones_of(fields)) > 1:
        return [np.append(instants(each), np.nan)[each.codes] for each in fields]
    return [each.row_numbers() for each in fields]
