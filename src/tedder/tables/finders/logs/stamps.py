"""The spellings of a time stamp, and a log's stamps as one date field."""

import re
from calendar import timegm
from collections.abc import Sequence
from datetime import UTC, date, datetime
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.tables.field_types import make_field
from tedder.tables.table import Field

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_MONTH = rf"(?i:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_WEEKDAY = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?"
_ZONE = r"(?:Z| ?[+-][01]\d:?[0-5]\d(?!\d)|[+-][01]\d(?!\d)| (?:UTC|GMT|[ECMP][SD]T|[CEW]ES?T|[BIJ]ST|AE[SD]T)\b)?"
_SECONDS = r"(?:[.,]\d{1,9}|:\d{1,3})?"
_CLOCK = rf"(?P<h>\d\d?):(?P<m>\d\d|\d(?=:\d))(?::(?P<s>\d\d?){_SECONDS})?(?:\s?(?P<half>[AaPp])\.?[Mm]\b\.?)?{_ZONE}"
_PACKED_CLOCK = rf"(?P<h>[0-2]\d)[.-]?(?P<m>[0-5]\d)[.-]?(?P<s>[0-5]\d){_SECONDS}{_ZONE}"
_THEN = r"(?:T|,? {1,2}(?:at |- |\| )?|[-_:,|;\t]|\] ?\[)"
_YEAR_FIRST = r"\d{4}[-/.]\d\d?[-/.]\d\d?"
_YEAR_LAST = r"\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?"
_NAMED_DAY = rf"\d\d?[-/ ]{_MONTH}[-/ ]\d{{4}}|{_MONTH} {{1,2}}\d\d?,? \d{{4}}|\d{{4}}[-/ ]{_MONTH}[-/ ]\d\d?"
_PLAIN = regex(r"(\d+[-/.]\w+[-/.]\d+)[ T:](\d\d:\d\d:\d\d)(?>[.,]\d++)?+(?!\s?[AaPp])")
_PARTS = regex(r"\d+|[A-Za-z]{3}[A-Za-z]*")
_BUSY_HOURS = 4

Day = tuple[int, int, int]
"""Year, month and day. The year is 0 where the log has none."""


class Spelling(NamedTuple):
    """``is_telling`` is false where a number or a diary's date could look the same."""

    pattern: str
    is_telling: bool = True

    @property
    def bare(self) -> str:
        """The pattern without groups of its own."""
        return re.sub(r"\(\?P<\w+>", "(?:", self.pattern) + r"(?![\w]|[.:/]\d)"


SYSLOG = Spelling(rf"{_WEEKDAY}(?P<day>{_MONTH} {{1,2}}\d\d?),? {_CLOCK}(?: (?P<year>(?:19|20)\d\d)(?![\w.:-]))?")
UPTIME = Spelling(r"(?<=\[) {0,6}(?P<uptime>\d{1,8}\.\d{3,6})(?=\])")
SPELLINGS = (
    Spelling(rf"{_WEEKDAY}(?P<day>{_YEAR_FIRST}|{_YEAR_LAST}|{_NAMED_DAY}|(?:19|20)\d{{6}}){_THEN}{_CLOCK}"),
    SYSLOG,
    Spelling(rf"{_CLOCK},? (?P<day>{_YEAR_FIRST}|{_YEAR_LAST})"),
    Spelling(rf"(?P<day>{_YEAR_FIRST}|(?:19|20)?\d\d[01]\d[0-3]\d)[-T_ ]{_PACKED_CLOCK}"),
    Spelling(rf"(?P<day>(?:19|20)\d\d[01]\d[0-3]\d){_PACKED_CLOCK}", False),
    Spelling(rf"(?P<day>[0-3]\d[-/.][0-3]\d|[01]\d[0-3]\d|\d\d? {_MONTH}),? {_CLOCK}"),
    Spelling(_CLOCK),
    Spelling(r"(?P<epoch>1\d{9})(?:\d{3}|\.\d{1,9})?", False),
    UPTIME,
    Spelling(rf"(?P<day>{_YEAR_FIRST}|{_YEAR_LAST})", False),
)
"""The fullest first."""


def time_field(stamps: Sequence[str | None], spelling: Spelling) -> Field:
    """Times are kept as written, to the second: a zone's offset is not applied."""
    if spelling is UPTIME:
        return make_field("uptime", stamps, named_by="text", cues=("time", "seconds"))
    pattern = re.compile(spelling.pattern)
    parts = {stamp: _split(pattern, stamp) for stamp in dict.fromkeys(stamps) if stamp}
    clocks: dict[str, list[str]] = {}
    for day, clock in parts.values():
        clocks.setdefault(day, []).append(clock)
    clocks.pop("", None)
    readings = _readings(clocks, next(iter(parts), ""))
    field = _field(stamps, parts, readings[0])
    if len(readings) > 1:
        day = next(day for day in clocks if readings[0][day] != readings[1][day])
        field.doubt = f"{day} could be {_in_words(readings[0][day])} or {_in_words(readings[1][day])}"
        other = _field(stamps, parts, readings[1])
        field.other_numbers = other.numbers if len(other.numbers) == len(field.numbers) else None
    elif any(not a[0] and a[1] - b[1] > 6 for a, b in pairwise(readings[0].values())):
        field.doubt = "the log gives no year and runs into a new one"
    return field


def is_whole(stamp: str, spelling: Spelling) -> bool:
    return bool(re.fullmatch(spelling.pattern, stamp))


def _split(pattern: re.Pattern[str], stamp: str) -> tuple[str, str]:
    """The day as written, and the time as 00:00:00."""
    if plain := _PLAIN.match(stamp):
        return plain[1], plain[2]
    found = match.groupdict() if (match := pattern.fullmatch(stamp)) else {}
    if epoch := found.get("epoch"):
        day, clock = f"{datetime.fromtimestamp(int(epoch), UTC):%Y-%m-%d %H:%M:%S}".split()
        return day, clock
    if not found:
        return "", stamp
    day = f"{found['day']} {year}" if (year := found.get("year")) else found.get("day", "")
    if not (hour := found.get("h")):
        return day, ""
    if half := found.get("half"):
        hour = str(int(hour) % 12 + (12 if half in "Pp" else 0))
    return day, f"{hour:0>2}:{found['m']:0>2}:{found['s'] or '':0>2}"


def _field(stamps: Sequence[str | None], parts: dict[str, tuple[str, str]], days: dict[str, Day]) -> Field:
    plain = {text: f"{y}-{m:02}-{d:02}" if y else f"{d} {_MONTHS[m - 1]}" for text, (y, m, d) in days.items()}
    texts: dict[str | None, str] = {
        stamp: f"{plain.get(day, day)} {clock}".strip() for stamp, (day, clock) in parts.items()
    }
    cues = ("date", "timestamp", "when", "logged")
    return make_field("time", list(map(texts.get, stamps)), named_by="text", cues=cues)


def _readings(clocks: dict[str, list[str]], example: str) -> list[dict[str, Day]]:
    """Each way to read the days that the lines allow, the likeliest first."""
    readings: list[dict[str, Day]] = []
    for order in _orders(next(iter(clocks), ""), example):
        days = {text: day for text in clocks if (day := _read_day(text, order))}
        if days not in readings:
            readings.append(days)
    most = max(map(len, readings))
    readings = [days for days in readings if len(days) == most]
    if len(readings) == 1 or most < len(clocks):
        return readings[:1]
    fewest = min(map(_turns, readings))
    readings = [days for days in readings if _turns(days) == fewest]
    # Running all day for three days is likelier than on one day each month. A monthly job is brief.
    is_busy = median(int(max(times)[:2] or 0) - int(min(times)[:2] or 0) for times in clocks.values()) >= _BUSY_HOURS
    shortest = min(map(_span, readings))
    readings = [days for days in readings if _span(days) <= shortest * (10 if is_busy else 100)]
    today = date.today().timetuple()[:3]
    readings = [days for days in readings if max(days.values()) <= today] or readings
    return sorted(readings, key=lambda days: -max(days.values())[0])


def _orders(day: str, stamp: str) -> tuple[str, ...]:
    numbers = re.findall(r"\d+", day)
    if len(numbers) == 2:
        return ("mdy",) if "-" in day else ("dmy", "mdy")
    if "." in day:
        return ("dmy", "mdy") if len(numbers) != 3 or int(numbers[1]) > 12 else ("dmy",)
    if re.search("[AaPp][Mm]", stamp):
        return "mdy", "dmy"
    # Only programs put the year first, and they pad their numbers and give seconds.
    return ("ymd", "dmy", "mdy") if re.match(r"(?:\d\d\D){3}\d\d:\d\d:", stamp) else ("dmy", "mdy")


def _read_day(text: str, order: str) -> Day | None:
    parts = _PARTS.findall(text)
    if len(parts) == 1:
        parts, order = [part for part in (text[:-4], text[-4:-2], text[-2:]) if part], "ymd"
    elif named := [part for part in parts if part.isalpha()]:
        numbers = sorted((part for part in parts if part.isdigit()), key=len, reverse=True)
        parts, order = [str(_MONTHS.index(named[0][:3].title()) + 1), *numbers], "myd"
    elif len(parts[0]) == 4:
        order = "ymd"
    found = dict(zip(order if len(parts) == 3 else order.replace("y", ""), map(int, parts), strict=False))
    year = found.get("y", 0)
    if "y" in found and year < 100:
        year += 2000 if year < 69 else 1900
    try:
        date(year or 2000, found["m"], found["d"])
    except ValueError:
        return None
    return year, found["m"], found["d"]


def _turns(days: dict[str, Day]) -> int:
    """How often the days go against the log's direction, which may be newest first."""
    back = sum(a > b for a, b in pairwise(days.values()))
    return min(back, len(days) - 1 - back)


def _span(days: dict[str, Day]) -> int:
    seconds = [timegm((year or 2000, month, day, 0, 0, 0)) for year, month, day in days.values()]
    return max(seconds) - min(seconds)


def _in_words(day: Day) -> str:
    return f"{day[2]} {_MONTHS[day[1] - 1]} {day[0] or ''}".strip()
