"""A table's stored columns as fields, with the parts of its dates and its rows' names; and values as typed."""

import calendar
import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import chain
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tedder.core.errors import UsageError
from tedder.query.tree import ROW, Column, Part
from tedder.tables.cells import faithful_values
from tedder.tables.export import pick
from tedder.tables.labels import label_fields
from tedder.tables.schema import JoinedField, route_at
from tedder.tables.table import MISSING, Field, Integers, Kind, Mask, Path, Table
from tedder.text.column import NO_YEAR, Numbers, Precision
from tedder.text.english import MONTH_NAMES, WEEKDAY_NAMES

Scalar = str | int | float
DAY = 86_400

_NO_YEAR_TEXT = f"{NO_YEAR:04}"
_derived: WeakKeyDictionary[Field, dict[Part, Field]] = WeakKeyDictionary()
_rows: WeakKeyDictionary[Table, Field] = WeakKeyDictionary()


class ComputedField(Field):
    """Numbers that were worked out. Their codes and texts are made only if somebody reads those."""

    def __init__(
        self, column: Column, numbers: Numbers, kind: Kind = "number", unit: str = "", precision: Precision = "day"
    ) -> None:
        super().__init__(column.field, kind, np.empty(0, np.int32), [], numbers, unit, precision)
        del self.codes, self.values, self.numbers
        self.column, self._of_rows = column, np.where(np.isfinite(numbers), numbers, np.nan)
        self._of_rows.flags.writeable = False

    def row_numbers(self) -> Numbers:
        return self._of_rows

    @cached_property
    def numbers(self) -> Numbers:  # type: ignore[override]
        return np.unique(self._of_rows[~np.isnan(self._of_rows)])

    @cached_property
    def codes(self) -> Integers:  # type: ignore[override]
        return np.where(np.isnan(self._of_rows), MISSING, np.searchsorted(self.numbers, self._of_rows)).astype(np.int32)

    @cached_property
    def values(self) -> list[str]:  # type: ignore[override]
        return [clock_text(each) if self.kind == "clock" else str(tidy(each)) for each in self.numbers.tolist()]


def filled(field: Field) -> Mask:
    """The rows that have a value."""
    return ~np.isnan(field.row_numbers()) if isinstance(field, ComputedField) else np.asarray(field.codes != MISSING)


def numbers_at(field: Field, rows: NDArray[np.intp]) -> Numbers:
    if isinstance(field, ComputedField):
        return field.row_numbers()[rows]
    return np.append(field.numbers, np.nan)[field.codes[rows]]


def taken(field: Field, rows: NDArray[np.intp]) -> Field:
    """A field of just these rows' values. A row of MISSING has none."""
    if isinstance(field, ComputedField):
        numbers = np.append(field.row_numbers(), np.nan)[rows]
        return ComputedField(field.column, numbers, field.kind, field.unit, field.precision)
    return replace(field.origin, codes=np.append(field.codes, np.int32(MISSING))[rows])


def column_of(field: Field, part: Part | None = None) -> Column:
    return field.column if isinstance(field, ComputedField) else Column(field.name, part, field.path)


def stored_field(table: Table, column: Column) -> Field:
    if column.field == ROW and not any(each.name == ROW for each in table.fields):
        key = (ROW, column.path)
        return table.derived.get(key) or table.derived.setdefault(key, _rows_at(table, column.path))
    there = [each for each in table.fields if each.path == column.path]
    renamed = (each for each in there if column.field in each.aliases)
    field = next(chain((each for each in there if each.name == column.field), renamed), None)
    if field is None:
        name = route_at(table, column.path).target.name if column.path else table.name
        names = ", ".join(each.name for each in there)
        raise UsageError(f"The table {name} has no field {column.field!r}. Its fields are {names}.")
    if column.part is None or (column.part == "date" and field.precision != "second"):
        return field
    parts = _derived.setdefault(field, {})
    if column.part not in parts:
        parts[column.part] = _derive(field, column.part)
    return parts[column.part]


def _rows_at(table: Table, path: Path) -> Field:
    """Each row is a value of its own, even where two have one name."""
    route = route_at(table, path) if path else None
    base = route.target if route else table.base
    if base not in _rows:
        _rows[base] = _row_names(base)
    return JoinedField(_rows[base], route) if route else _rows[base]


def _row_names(table: Table) -> Field:
    labels, codes = label_fields(table), np.arange(len(table), dtype=np.int32)
    if not labels:
        return Field(ROW, "number", codes, list(map(str, range(1, len(table) + 1))), codes.astype(np.float64) + 1)
    first = labels[0]
    if first.kind == "number" and not first.doubt and np.all((numbers := first.row_numbers()) % 1 == 0):
        return Field(ROW, "number", codes, np.array(first.values, object)[first.codes].tolist(), numbers)
    parts = [pick(faithful_values(each), each.codes) for each in labels]
    names = [" ".join(str(cell) for cell in cells if cell is not None) for cells in zip(*parts, strict=True)]
    return Field(ROW, "text", codes, names, np.full(len(table), np.nan))


def period(iso: str) -> tuple[float, float]:
    """The first second of a year, month, day, minute or second, and the first second after it."""
    start = np.datetime64(iso)
    step = np.array(1, f"timedelta64[{np.datetime_data(start.dtype)[0]}]")
    first, after = np.array([start, start + step]).astype("datetime64[s]").astype(np.int64)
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
        return _day_text(int(number)) if isinstance(field, ComputedField) else field.values[code]
    if not isinstance(field, ComputedField) and field.values[code] == iso.replace("T", " "):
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
    is_unnamed = (part == "month" and not 1 <= number <= 12) or (part == "weekday" and not 0 <= number <= 6)
    return str(tidy(number)) if is_unnamed else _LABELS[part](int(number))


def _iso(seconds: float) -> str:
    return str(np.datetime64(int(seconds), "s"))


def _day_text(seconds: int) -> str:
    year, month, day = map(int, _iso(seconds)[:10].split("-"))
    return f"{day} {MONTH_NAMES[month - 1]}" if year == NO_YEAR else _iso(seconds)[:10]


_LABELS: dict[Part, Callable[[int], str]] = {
    "date": _day_text,
    "year": str,
    "quarter": "Q{}".format,
    "month": lambda month: MONTH_NAMES[month - 1],
    "year and month": lambda months: f"{months // 12:04}-{months % 12 + 1:02}",
    "month and day": lambda number: f"{number % 100} {MONTH_NAMES[number // 100 - 1]}",
    "weekday": lambda day: WEEKDAY_NAMES[day - calendar.MONDAY],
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
