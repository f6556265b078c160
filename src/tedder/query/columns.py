"""A query's columns as fields: the parts of a date are derived, and values are given back typed."""

import calendar
import math
from collections.abc import Callable
from itertools import chain
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from tedder.core.errors import UsageError
from tedder.query.tree import Column, Part
from tedder.tables.table import MISSING, Field, Kind, Table
from tedder.text.column import NO_YEAR, Numbers

Scalar = str | int | float
DAY = 86_400
MONTHS = "January February March April May June July August September October November December".split()
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()

_NO_YEAR_TEXT = f"{NO_YEAR:04}"
_derived: WeakKeyDictionary[Field, dict[Part, Field]] = WeakKeyDictionary()


def field_of(table: Table, column: Column) -> Field:
    renamed = (each for each in table.fields if column.field in each.aliases)
    field = next(chain((each for each in table.fields if each.name == column.field), renamed), None)
    if field is None:
        names = ", ".join(each.name for each in table.fields)
        raise UsageError(f"The table {table.name} has no field {column.field!r}. Its fields are {names}.")
    if column.part is None or (column.part == "date" and field.precision != "second"):
        return field
    parts = _derived.setdefault(field, {})
    if column.part not in parts:
        parts[column.part] = _derive(field, column.part)
    return parts[column.part]


def period(iso: str) -> tuple[float, float]:
    """The first second of a year, month, day, minute or second, and the first second after it."""
    start = np.datetime64(iso)
    first, after = np.array([start, start + 1]).astype("datetime64[s]").astype(np.int64)
    return float(first), float(after)


def has_years(field: Field) -> bool:
    return bool(np.any(field.numbers >= period(f"{NO_YEAR + 2:04}")[0]))


def value_at(field: Field, code: int) -> Scalar:
    """A number as a number, a whole date as ISO 8601, and all else as written."""
    number = field.numbers[code]
    if math.isnan(number) or field.kind not in ("number", "date"):
        return field.values[code]
    if field.kind == "number":
        return tidy(number)
    if field.precision not in ("day", "second") or (iso := _iso(number)).startswith(_NO_YEAR_TEXT):
        return field.values[code]
    return iso[: 19 if field.precision == "second" else 10]


def tidy(number: float) -> int | float:
    """Without the noise of binary fractions."""
    rounded = float(f"{number:.15g}") if abs(number) < 1e15 else float(number)
    return int(rounded) if rounded.is_integer() else rounded


def clock_text(seconds: float) -> str:
    minutes, rest = divmod(round(seconds, 3), 60)
    return f"{int(minutes // 60)}:{int(minutes % 60):02}:{rest:06.3f}".rstrip("0").rstrip(".")


def part_text(part: Part, number: float) -> str:
    return _LABELS[part](int(number))


def _iso(seconds: float) -> str:
    return str(np.datetime64(int(seconds), "s"))


def _day_text(seconds: int) -> str:
    year, month, day = map(int, _iso(seconds)[:10].split("-"))
    return f"{day} {MONTHS[month - 1]}" if year == NO_YEAR else _iso(seconds)[:10]


_LABELS: dict[Part, Callable[[int], str]] = {
    "date": _day_text,
    "year": str,
    "quarter": "Q{}".format,
    "month": lambda month: MONTHS[month - 1],
    "year and month": lambda months: f"{months // 12:04}-{months % 12 + 1:02}",
    "month and day": lambda number: f"{number % 100} {MONTHS[number // 100 - 1]}",
    "weekday": lambda day: WEEKDAYS[day - calendar.MONDAY],
    "hour": str,
    "time": clock_text,
}
_KINDS: dict[Part, Kind] = {"date": "date", "year": "number", "hour": "number", "time": "clock"}


def _derive(field: Field, part: Part) -> Field:
    known = ~np.isnan(field.numbers)
    numbers, inverse = np.unique(_part_numbers(field.numbers[known], part), return_inverse=True)
    recoded = np.full(len(field.values) + 1, MISSING, np.int32)
    recoded[:-1][known] = inverse
    values = [part_text(part, number) for number in numbers]
    return Field(part, _KINDS.get(part, "text"), recoded[field.codes], values, numbers.astype(np.float64))


def _part_numbers(seconds: Numbers, part: Part) -> Numbers:
    days = (seconds // DAY).astype(np.int64)
    months = days.astype("datetime64[D]").astype("datetime64[M]")
    month = months.astype(np.int64) + 1970 * 12
    parts: dict[Part, Callable[[], ArrayLike]] = {
        "date": lambda: days * DAY,
        "year": lambda: month // 12,
        "quarter": lambda: month % 12 // 3 + 1,
        "month": lambda: month % 12 + 1,
        "year and month": lambda: month,
        "month and day": lambda: (month % 12 + 1) * 100 + days - months.astype("datetime64[D]").astype(np.int64) + 1,
        "weekday": lambda: (days + calendar.THURSDAY) % 7,
        "hour": lambda: seconds % DAY // 3600,
        "time": lambda: seconds % DAY,
    }
    return np.asarray(parts[part](), np.float64)
