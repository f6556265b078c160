"""Schedules in plain words."""

import re
from collections.abc import Iterable
from datetime import datetime

from tedder.core.regex import regex
from tedder.jobs.times.words import SECONDS
from tedder.text.english import MONTH_NAMES, WEEKDAY_NAMES

_NUMBERS = regex(r"\d+(?:,\d+)*")
_PLACES = {"#1": "first", "#2": "second", "#3": "third", "#4": "fourth", "#5": "fifth", "L": "last"}


def describe_moment(wall: datetime) -> str:
    day = f"{WEEKDAY_NAMES[wall.weekday()]} {wall.day} {MONTH_NAMES[wall.month - 1]} {wall.year}"
    return f"{day} at {wall:%H:%M}"


def describe_period(seconds: int) -> str:
    unit = next(unit for unit in ("week", "day", "hour", "minute", "second") if seconds % SECONDS[unit] == 0)
    return _every(seconds // SECONDS[unit], unit)


def describe_cron(cron: str) -> str:
    minute, hour, day, month, weekday = cron.upper().split()
    days = _days(day, month, weekday)
    if days and _NUMBERS.fullmatch(minute) and _NUMBERS.fullmatch(hour):
        times = [f"{h:02}:{m:02}" for h in _numbers(hour) for m in _numbers(minute)]
        if len(times) <= 6:
            return f"{days} at {_listed(times)}"
    elif days and (pace := _pace(minute, hour)):
        return pace if days == "every day" else f"{pace}, {days}"
    return f"cron {cron}"


def _pace(minute: str, hour: str) -> str | None:
    minutes, hours = _step(minute, 60), _step(hour, 24)
    if minutes and hours == 1:
        return _every(minutes, "minute")
    if hours and minute.isdecimal():
        return _every(hours, "hour") + (f" at {int(minute)} past" if int(minute) else "")
    return None


def _step(field: str, whole: int) -> int | None:
    """The even step of a field, if any. One that does not divide the whole is uneven, as */45 is."""
    match = re.fullmatch(r"\*(?:/([1-9]\d*))?", field)
    return step if match and whole % (step := int(match[1] or 1)) == 0 else None


def _days(day: str, month: str, weekday: str) -> str | None:
    if weekday != "*":
        return _weekdays(weekday) if day == month == "*" else None
    if month == "*" and _NUMBERS.fullmatch(day):
        return f"on the {_listed(map(_ordinal, _numbers(day)))} of every month"
    if month == "*":
        last = "on the last {} of every month"
        return {"*": "every day", "L": last.format("day"), "LW": last.format("weekday")}.get(day)
    if day.isdecimal() and month.isdecimal():
        return f"every year on {int(day)} {MONTH_NAMES[int(month) - 1]}"
    return None


def _weekdays(field: str) -> str | None:
    for number, name in enumerate(WEEKDAY_NAMES, 1):
        field = field.replace(name[:3].upper(), str(number))
    if match := re.fullmatch(r"(\d)(#[1-5]|L)", field):
        return f"on the {_PLACES[match[2]]} {WEEKDAY_NAMES[int(match[1]) - 1]} of every month"
    if not re.fullmatch(r"\d(-\d)?(,\d(-\d)?)*", field):
        return None
    days = sorted({(day - 1) % 7 for span in field.split(",") for day in range(int(span[0]), int(span[-1]) + 1)})
    named = {(0, 1, 2, 3, 4): "weekday", tuple(range(7)): "day"}.get(tuple(days))
    return f"every {named or _listed(WEEKDAY_NAMES[day] for day in days)}"


def _every(count: int, unit: str) -> str:
    return f"every {unit}" if count == 1 else f"every {count} {unit}s"


def _numbers(field: str) -> list[int]:
    return sorted(set(map(int, field.split(","))))


def _ordinal(number: int) -> str:
    return f"{number}{'th' if 11 <= number <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
