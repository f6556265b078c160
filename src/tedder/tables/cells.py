"""A field's values as other programs want them, and names that they accept."""

import re
from collections.abc import Iterable

import numpy as np

from tedder.tables.table import Field
from tedder.text.column import NO_YEAR
from tedder.text.phrases import fold

Cell = str | int | float | bool | None

_ISO_LENGTH = {"year": 4, "month": 7, "day": 10, "second": 19}
_EXACT_BELOW = 2**53


def typed_values(field: Field) -> list[Cell]:
    """For each value a number, a flag, an ISO date or a clock's seconds. None where it is not of the field's kind."""
    if field.kind == "text":
        return list(field.values)
    known = np.isfinite(field.numbers)
    numbers = np.where(known, field.numbers, 0)
    cells: list[Cell]
    if field.kind == "date":
        stamps = numbers.astype(np.int64).astype("datetime64[s]").astype(str).tolist()
        cells = [_iso(stamp[: _ISO_LENGTH[field.precision]]) for stamp in stamps]
    elif field.kind == "flag":
        cells = list(map(bool, numbers))
    else:
        cells = list(map(_number, numbers.tolist(), field.values))
    return [cell if is_known else None for cell, is_known in zip(cells, known.tolist(), strict=True)]


def faithful_values(field: Field) -> list[Cell]:
    """Typed where nothing is lost or guessed by it, and otherwise as written."""
    if field.doubt or field.kind == "clock":
        return list(field.values)
    return [text if cell is None else cell for cell, text in zip(typed_values(field), field.values, strict=True)]


def identifier(name: str) -> str:
    """Lower-case words joined by underscores."""
    plain = "_".join(re.findall(r"[^\W_]+", fold(name)))
    return f"n{plain}" if plain[:1].isdigit() else plain


def told_apart(names: Iterable[str]) -> list[str]:
    """A name that comes again gains _2, _3 and so on."""
    given = list(names)
    taken, last = set(given), dict.fromkeys(given, 0)
    for n, name in enumerate(given):
        last[name] += 1
        if last[name] > 1:
            while f"{name}_{last[name]}" in taken:
                last[name] += 1
            given[n] = f"{name}_{last[name]}"
            taken.add(given[n])
    return given


def column_names(fields: list[Field]) -> list[str]:
    return told_apart(identifier(field.name) or "field" for field in fields)


def field_by_column(fields: list[Field], name: str) -> Field | None:
    """The one that SQL would know by this name."""
    return dict(zip(column_names(fields), fields, strict=True)).get(identifier(name))


def _iso(stamp: str) -> str:
    """A date without a year is --MM-DD."""
    return "-" + stamp[4:] if stamp.startswith(f"{NO_YEAR:04}-") else stamp


def _number(number: float, written: str) -> int | float:
    if abs(number) < _EXACT_BELOW:
        return int(number) if number.is_integer() else number
    return int(written) if written.isdecimal() and len(written) < 19 else number
