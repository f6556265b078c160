"""Fields whose cells list several values, such as tags."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tedder.core.regex import regex
from tedder.tables.field_types import make_field
from tedder.tables.table import Field, Table, Units
from tedder.text.word_forms import is_plural, name_words

_SEPARATOR = regex(r"(?:(?<!\s)\s++)?[,;|]\s*")
_SAMPLE = 200
LONGEST_ITEM = 40

_spread: WeakKeyDictionary[Field, tuple[Field, NDArray[np.intp]]] = WeakKeyDictionary()


def lists_items(table: Table, field: Field) -> bool:
    """A place such as "Leeds, England" is one value. Lists vary in length, and are headed in the plural."""
    cells = [_SEPARATOR.split(value) for value in field.values[:_SAMPLE]] if field.kind == "text" else []
    if len({len(items) for items in cells}) < 2 or any(len(item) > LONGEST_ITEM for items in cells for item in items):
        return False
    words = name_words(field.name)
    return bool(words) and is_plural(words[-1]) and words[-1] not in ("notes", "remarks", "comments", "details")


def one_row_an_item(table: Table, field: Field) -> tuple[Table, NDArray[np.intp]]:
    """The table with each row repeated for each of its items, and the row that each came from."""
    if field not in _spread:
        items: list[list[str | None]] = [[*_SEPARATOR.split(value)] for value in field.values] + [[None]]
        cells = [items[code] for code in field.codes.tolist()]
        origins = np.repeat(np.arange(len(table)), [len(each) for each in cells])
        _spread[field] = make_field(field.name, [item for each in cells for item in each]), origins
    single, origins = _spread[field]
    fields = [
        replace(single, name=field.name, path=field.path) if each is field else _repeated(each, origins)
        for each in table.fields
    ]
    old = table.units
    units = Units(
        [old.texts[row] for row in origins.tolist()], old.pages[origins], old.lines[origins], old.fit[origins]
    )
    return replace(table.base, fields=fields, units=units), origins


def _repeated(field: Field, origins: NDArray[np.intp]) -> Field:
    return replace(field.origin, codes=field.codes[origins], path=field.path)
