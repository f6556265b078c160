"""Dates in any usual English or German spelling. Times keep their wall clock; ``zones`` reads their offsets."""

import datetime
import re
from functools import lru_cache
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.text.column import NO_YEAR
from tedder.text.date_codes import MONTH, MONTHS

CENTURY_TURN = 40
"""Two-digit years below this are 20xx."""
WEEKDAY_NAMES = (
    r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch"
)

_MONTH = rf"(?:{MONTH}|mrz\.?)(?![^\W\d])"
_WEEKDAY = rf"(?:{WEEKDAY_NAMES})\.?,?\ (?:the\ |de[nr]\ )?"
_NTH = r"(?:st|nd|rd|th)"
_YEAR = r"\d{4}(?![\d:]\d|\d)"
_DAY = rf"""\d{{4}}(?P<a>[-/.])\d\d?(?P=a)\d\d?
    |\d\d?(?P<b>[-/.])\d\d?(?P=b)(?:\d{{4}}|\d\d)|\d\d?\.\ \d\d?\.\ \d{{4}}
    |\d{{4}}(?P<c>[-/ ]){_MONTH}(?P=c)\d\d?(?!,?\ \d{{4}})(?![\d:])
    |\d\d?(?P<d>[-/.]?){_MONTH}(?P=d)(?:\d{{4}}|\d\d)
    |\d\d?(?:\.|{_NTH})?[- ]?(?:of\ )?{_MONTH}(?!\.?\ \d\d?,\ \d{{4}})(?:,?\ (?:{_YEAR}|['’]\d\d|\d\d$))?
    |{_MONTH}[-/]\d\d?[-/](?:\d{{4}}|\d\d)
    |{_MONTH}\ {{1,2}}(?:the\ )?\d\d?{_NTH}?(?!\w|[:.]\d)(?:(?:,\ ?|\ )(?:{_YEAR}|['’]\d\d))?
    |{_MONTH}(?:,?\ |\ of\ |[-/]){_YEAR}
    |[12]\d{{3}}[-/]\d\d(?![-/]\d)|\d\d?/[12]\d{{3}}|\d\d\.\d\d\.(?!\d)"""
_TIME = r"""(?:[T_:-]|,?\ {1,2}(?:(?:at|um|[-–@])\ )?)(?P<hour>\d\d?)
    (?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9}))?)?|(?=\ ?[ap]\.?m\b|\ Uhr))
    (?:\ ?(?P<half>[ap])(?:\.m\.?|m)(?![a-z])|\ Uhr)?
    (?:Z|\ ?(?:UTC|GMT)?[-+](?:0\d|1[0-4]):?(?:00|30|45)|(?<=:\d\d:\d\d)[-+][01]\d
        |\ (?-i:UTC|GMT|BST|IST|JST|[CEMP][SD]?T|[CEW]ES?T|MES?Z))?"""
_DATE = regex(
    rf"""(?<![^\W_])(?<!\d[.,/:])(?:{_WEEKDAY})?(?P<day>{_DAY})(?:{_TIME}(?:\ (?P<year>(?:19|20)\d\d)(?![-/:]))?)?
    (?![^\W_]|[./]\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_MODAL = regex(r" (?:be|have|not|also|well)\b")
_EPOCH = datetime.date(1970, 1, 1).toordinal()


class Moment(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None
    hour: int | None = None
    minute: int | None = None
    second: int | None = None


class DateMention(NamedTuple):
    """Of two readings, the first has the day before the month."""

    start: int
    end: int
    readings: list[Moment]


class WrittenDate(NamedTuple):
    """``orders`` maps "dmy", "mdy" and "ymd" to the day so read; "" is the key where the spelling settles it."""

    orders: dict[str, Moment]
    has_short_year: bool
    is_weak: bool
    """Whether it may as well be a version or a score, like 1.2.10 and 2-1-10."""


def find_dates(text: str) -> list[DateMention]:
    """Each date with its readings. A bare year or month name is none."""
    mentions = []
    for match in _DATE.finditer(text):
        written = _read_day(match["day"], match["year"])
        if written.is_weak or (match["day"].endswith(" may") and _MODAL.match(text, match.end())):
            continue
        days = [day for order, day in written.orders.items() if order != "ymd"] or list(written.orders.values())
        time = _read_time(match)
        end = match.end() if time else match.end("day")
        end -= text[end - 1] == "." and text[end - 2].isalpha()
        if match["year"] and not any(day.year == int(match["year"]) for day in days) and time:
            end = match.start("year") - 1
        if readings := [Moment(*day[:3], *time) for day in dict.fromkeys(days)]:
            mentions.append(DateMention(match.start(), end, readings))
    return mentions


def parse_date(text: str) -> tuple[WrittenDate, float | None] | None:
    """A text that is one date and nothing else, and its seconds since midnight if it has a time."""
    if not (match := _DATE.fullmatch(text)) or not (written := _read_day(match["day"], match["year"])).orders:
        return None
    if not match["hour"]:
        return written, None
    if not (time := _read_time(match)):
        return None
    hour, minute, second = time
    return written, (hour or 0) * 3600 + (minute or 0) * 60 + (second or 0) + float(f"0.{match['fraction'] or 0}")


def seconds_of(moment: Moment) -> float:
    """Seconds from 1970 to the start of a moment."""
    day = datetime.date(moment.year or NO_YEAR, moment.month or 1, moment.day or 1).toordinal() - _EPOCH
    return day * 86400.0 + (moment.hour or 0) * 3600 + (moment.minute or 0) * 60 + (moment.second or 0)


def _read_time(match: re.Match[str]) -> tuple[int | None, ...]:
    if not match["hour"]:
        return ()
    hour, minute, second = int(match["hour"]), match["minute"], match["second"]
    if match["half"] and hour <= 12:
        hour = hour % 12 + 12 * (match["half"] in "pP")
    if hour > 23 or int(minute or 0) > 59 or int(second or 0) > 60:
        return ()
    return hour, int(minute) if minute else None, int(second) if second else None


@lru_cache(maxsize=20_000)
def _read_day(text: str, late_year: str | None) -> WrittenDate:
    numbers = re.findall(r"\d+", text)
    year = next((int(number) for number in numbers if len(number) == 4), None)
    small = [int(number) for number in numbers if len(number) < 4]
    names = re.findall(r"[a-zä]{3,}", text.lower().replace("mrz", "mar"))
    month = next((MONTHS[name[:3]] for name in names if name[:3] in MONTHS), None)
    is_short = year is None and len(small) == (2 if month else 3)
    if is_short:
        year = full_year(small[-1])
    elif year is None and late_year:
        year = int(late_year)
    if month:
        orders = {"": Moment(year, month, small[0] if small else None)}
    elif len(numbers[0]) == 4 or len(small) == 1:
        orders = {"": Moment(year, *small)}
    elif "." in text:
        orders = {"": Moment(year, small[1], small[0])}
        if not _exists(orders[""]) and not is_short and year:
            orders = {"mdy": Moment(year, small[0], small[1])}
    else:
        orders = {"dmy": Moment(year, small[1], small[0]), "mdy": Moment(year, small[0], small[1])}
        if is_short and len(numbers[0]) == 2:
            orders["ymd"] = Moment(full_year(small[0]), small[1], small[2])
    is_weak = is_short and not month and "/" not in text and len(text) < 8
    return WrittenDate({order: day for order, day in orders.items() if _exists(day)}, is_short, is_weak)


def full_year(short: int) -> int:
    return short + (2000 if short < CENTURY_TURN else 1900)


def _exists(day: Moment) -> bool:
    if 0 in day:
        return False
    try:
        seconds_of(day)
    except ValueError:
        return False
    return True
