"""A column of dates. The order of day and month is decided for all of it."""

import math
import re
from collections import Counter
from functools import lru_cache

import numpy as np

from tedder.core.regex import regex
from tedder.text.column import Numbers, Parsed, Precision, bare
from tedder.text.dates import Moment, WrittenDate, full_year, parse_date, seconds_of
from tedder.text.zones import offsets_in

_ISO_LINES = regex(r"(?>(?!0000)\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?Z?)?\n)*+", re.ASCII)
_ZONE = regex(r"[-+](?<=:\d\d[-+]|\d{3}[-+])[01]\d:\d\d\n")
_SERIAL_HEADER = regex(r"(?i)(?<!to )(?<!to_)(?:\b|_)date$|datum$")
_STAMP_HEADER = regex(r"(?i)timestamp|epoch|^(?:ts|time|date|created|updated)$|_(?:at|ts|date)$")
_DATE_HEADER = regex(r"(?i)date|datum|(?:\b|_)(?:day|tag|dt|dob|born|when|month|monat|created|updated|due)(?:\b|_)")
_STATED_ORDER = regex(r"(?i)(dd?|tt)[-/.]mm?[-/.][yj]|mm?[-/.]dd?[-/.]y")
_COMPACT = regex(r"((?:1[6-9]|2[01])\d\d)(\d\d)(\d\d)")
_SHORT_MONTH = regex(r"([^\W\d]{3,9})(?:-| ['’])(\d\d)")
_SEASON = regex(r"(\d{4})[-/](\d\d)")
_YEAR = regex(r"[12]\d{3}")
_FULL_YEAR = regex(r"\b((?:1[6-9]|2[01])\d\d)\b")
_MANY = 1000
_SERIAL_OF_1970 = 25569
_LONGEST = 70
_UNCLEAR_YEARS = (range(2035, 2040), range(1940, 1950))
_seconds = lru_cache(maxsize=20_000)(seconds_of)

_Cell = tuple[WrittenDate, float | None]


def read_dates(values: list[str], name: str = "") -> Parsed | None:
    """A column's distinct values as seconds since 1970. None if they only look like dates."""
    if parsed := _read_wall_clocks(values, name):
        parsed.keeps_spellings |= parsed.precision == "second" and len(offsets_in(values)) > 1
    return parsed


def _read_wall_clocks(values: list[str], name: str) -> Parsed | None:
    if parsed := _read_iso(values) or _read_counted(values, name) or _read_by_day_of_year(values, name):
        return parsed
    is_named = bool(_DATE_HEADER.search(name))
    texts = [bare(value) if len(value) <= _LONGEST else "" for value in values]
    if is_named:
        texts = ["-".join(match.groups()) if (match := _COMPACT.fullmatch(text)) else text for text in texts]
    texts = [f"{m[1]} {full_year(int(m[2]))}" if (m := _SHORT_MONTH.fullmatch(text)) else text for text in texts]
    cells = [parse_date(text) for text in texts]
    dates = [cell[0] for cell in cells if cell]
    years = sum(1 for text in texts if _YEAR.fullmatch(text))
    if len(dates) <= years or (not is_named and (_are_seasons(texts) or _are_weak(dates))):
        return None
    if years:
        cells = [_year_cell(text) if _YEAR.fullmatch(text) else cell for text, cell in zip(texts, cells, strict=True)]
    parsed = _in_order(cells, name)
    days = [next(iter(cell[0].orders.values())) for cell in cells if cell]
    parsed.precision = _precision(cells, days)
    if gap := _gaps(cells, days):
        parsed.doubt = f"{parsed.doubt}, and {gap}" if parsed.doubt else gap
        parsed.other_numbers, parsed.keeps_spellings = None, True
    return parsed


def _read_iso(values: list[str]) -> Parsed | None:
    joined = "\n".join(values) + "\n"
    if ":" in joined[:20]:
        joined = _ZONE.sub("\n", joined).replace(",", ".")
    if joined.count("\n") != len(values) or not _ISO_LINES.fullmatch(joined):
        return None
    try:
        moments = np.array(joined.replace("Z", "").split("\n")[:-1], dtype="datetime64[us]")
    except ValueError:
        return None
    return _exact(moments.astype(np.int64) / 1e6)


def _read_counted(values: list[str], name: str) -> Parsed | None:
    """Dates as Unix seconds or milliseconds, or as the day numbers of a spreadsheet."""
    is_serial, is_stamp = _SERIAL_HEADER.search(name), _STAMP_HEADER.search(name)
    if not (is_serial or is_stamp):
        return None
    try:
        numbers = np.array(values, dtype=np.float64)
    except ValueError:
        return None
    low, high = numbers.min(), numbers.max()
    if is_serial and low > 20_000 and high < 60_000:
        numbers = np.round((numbers - _SERIAL_OF_1970) * 86400)
    elif is_stamp and low > 9e11 and high < 2.5e12:
        numbers /= 1000
    elif not (is_stamp and low > 9e8 and high < 2.5e9):
        return None
    return _exact(numbers)


def _read_by_day_of_year(values: list[str], name: str) -> Parsed | None:
    """Many years repeat the same days, so each day is parsed once, in a leap year, and then moved to its own."""
    if len(values) < _MANY or not _FULL_YEAR.search(values[0]):
        return None
    parts = [_FULL_YEAR.split(value, maxsplit=1) for value in values]
    places: dict[str, int] = {}
    codes = [places.setdefault(f"{part[0]}2000{part[2]}", len(places)) for part in parts if part[1:]]
    if len(codes) < len(values) or 2 * len(places) > len(values):
        return None
    parsed = read_dates(list(places), name)
    if not parsed or parsed.doubt or parsed.precision == "month" or np.isnan(parsed.numbers).any():
        return None
    days = (parsed.numbers // 86400).astype("datetime64[D]")[codes]
    months = days.astype("datetime64[M]")
    moved = months + (np.array([int(part[1]) for part in parts]) - 2000) * np.timedelta64(12, "M")
    dates = moved + (days - months)
    if (days.astype("datetime64[Y]") != np.datetime64("2000")).any() or (dates.astype("datetime64[M]") != moved).any():
        return None
    return _exact(dates.astype(np.int64) * 86400 + parsed.numbers[codes] % 86400)


def _exact(numbers: Numbers) -> Parsed:
    return Parsed(numbers, precision="second" if (numbers % 86400).any() else "day")


def _year_cell(text: str) -> _Cell:
    return WrittenDate({"": Moment(int(text))}, has_short_year=False, is_weak=False), None


def _are_seasons(texts: list[str]) -> bool:
    seasons = [_SEASON.fullmatch(text) for text in texts]
    return sum(1 for season in seasons if season and (int(season[1]) + 1) % 100 == int(season[2])) * 2 > len(texts)


def _are_weak(dates: list[WrittenDate]) -> bool:
    return sum(date.is_weak for date in dates) * 3 > len(dates)


def _read(cell: _Cell | None, order: str) -> float:
    if not cell:
        return math.nan
    orders = cell[0].orders
    return _seconds(orders.get(order) or next(iter(orders.values()))) + (cell[1] or 0)


def _in_order(cells: list[_Cell | None], name: str) -> Parsed:
    def read(order: str) -> Numbers:
        return np.array([_read(cell, order) for cell in cells])

    open_dates = [cell[0] for cell in cells if cell and "" not in cell[0].orders]
    fits = Counter(order for date in open_dates for order in date.orders)
    possible = [order for order in ("mdy", "dmy") if fits[order] == len(open_dates)]
    if (stated := _STATED_ORDER.search(name)) and (order := "dmy" if stated[1] else "mdy") in possible:
        return Parsed(read(order))
    if not open_dates or (not possible and fits["ymd"] == len(open_dates)):
        return Parsed(read("ymd"))
    order = possible[0] if possible else max(("mdy", "dmy"), key=lambda order: fits[order])
    numbers = read(order)
    if fits["ymd"] == len(open_dates) and _span(year_first := read("ymd")) * 30 < _span(numbers):
        return Parsed(year_first, doubt="its dates may start or end with the year", other_numbers=numbers)
    if len(possible) == 1 or np.array_equal(other := read("dmy" if order == "mdy" else "mdy"), numbers, True):
        return Parsed(numbers)
    return Parsed(numbers, doubt="its dates may have the day or the month first", other_numbers=other)


def _span(numbers: Numbers) -> float:
    return float(np.nanmax(numbers) - np.nanmin(numbers))


def _precision(cells: list[_Cell | None], days: list[Moment]) -> Precision:
    if any(cell[1] for cell in cells if cell):
        return "second"
    return "day" if any(day.day for day in days) else "month"


def _gaps(cells: list[_Cell | None], days: list[Moment]) -> str | None:
    for part in ("year", "month", "day"):
        if len({getattr(day, part) is None for day in days}) > 1:
            return f"some of its dates give no {part}"
    short = {next(iter(cell[0].orders.values())).year for cell in cells if cell and cell[0].has_short_year}
    is_unclear = any(year in years for year in short for years in _UNCLEAR_YEARS)
    return "its years have only two digits" if is_unclear else None
