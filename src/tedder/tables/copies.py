"""Whether the rows of two tables that stand apart are the same ones."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from tedder.tables.field_types import fold
from tedder.tables.part_names import plain_name
from tedder.tables.table import MISSING, Field, Table

_COMPARED = 5000


def hold_other_rows(one: Table, rows: NDArray[np.intp], other: Table, other_rows: NDArray[np.intp]) -> bool:
    """Whether the tables have much the same columns, and these rows of theirs are different ones."""
    first, second = _by_name(one), _by_name(other)
    shared = [name for name in first if name in second and not (first[name].doubt or second[name].doubt)]
    if one is other or 4 * len(first.keys() & second.keys()) < 3 * max(len(first), len(second)) or not shared:
        return False
    if len(rows) != len(other_rows):
        return True
    mine, theirs = (
        _values([first[name] for name in shared], rows),
        _values([second[name] for name in shared], other_rows),
    )
    # Of a long table only the start is compared, and a copy may be in another order.
    are_equal = mine == theirs if len(rows) <= _COMPARED else not mine.keys().isdisjoint(theirs)
    # A row or two of a name and an amount are equal by chance too, unless all the others are.
    is_thin = len(rows) < min(3, len(one), len(other)) and len(shared) < 3
    return not are_equal or (is_thin and hold_other_rows(one, np.arange(len(one)), other, np.arange(len(other))))


def _by_name(table: Table) -> dict[str, Field]:
    return {plain_name(field.name): field for field in table.fields if "filename" not in field.cues}


def _values(fields: list[Field], rows: NDArray[np.intp]) -> Counter[tuple[object, ...]]:
    def typed(field: Field, code: int) -> object:
        if code == MISSING:
            return None
        return (
            fold(field.values[code]) if field.kind == "text" or np.isnan(field.numbers[code]) else field.numbers[code]
        )

    columns = ([typed(field, code) for code in field.codes[rows[:_COMPARED]].tolist()] for field in fields)
    return Counter(zip(*columns, strict=True))
