"""The days that words name."""

import calendar
import re
from collections.abc import Iterator
from datetime import date, timedelta

from tedder.core.errors import UsageError
from tedder.jobs.times.words import DAY, ORDINAL, compiled, duration, month_number, number, weekday_numbers

Slots = dict[str, str]
DAY_SLOTS = {"day", "delay", "numeric", "weekdays", "which", "span", "dates", "month", "year", "place", "monthly"}
_NO_SUCH_DATE = "There is no such date. Check the day and the month."


def only(slots: Slots, allowed: str, among: set[str] | None = None) -> None:
    """Refuse words that would have no effect, so that none is dropped silently."""
    for name in slots:
        if name not in allowed.split() and (among is None or name in among):
            raise UsageError(f"{slots[name]!r} does not go with the rest of that time. Leave it out, or use cron.")


def refuse(slots: Slots, *names: str) -> None:
    only(slots, "", among=set(names))


def days_named(slots: Slots, today: date) -> list[date]:
    """The days that may be meant, earliest first: "Friday" is today only if the time is still to come."""
    days = _days(slots, today)
    if "shift" in slots:
        return [days[0] + timedelta(seconds=duration(slots["shift"])[1])]
    return days


def months_later(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def days_of_month(text: str) -> list[int]:
    days = [number(each) for each in compiled(rf"{ORDINAL}|\d+").findall(text)] or [1]
    if not all(1 <= day <= 31 for day in days):
        raise UsageError(_NO_SUCH_DATE)
    return sorted(set(days))


def is_last(text: str) -> bool:
    return text.startswith(("last", "end"))


def _days(slots: Slots, today: date) -> list[date]:
    if slots.keys() & {"dates", "place", "numeric", "day"}:
        days = _dated(slots, today)
        if "weekdays" in slots and (first := next((day for day in days if day >= today), None)):
            days = [day for day in days if day.weekday() in weekday_numbers(slots["weekdays"])]
            if first not in days:
                raise UsageError(f"{first} is not a {slots['weekdays'].title()}. Correct the day or the date.")
        return days
    if "delay" in slots:
        only(slots, "delay", DAY_SLOTS)
        months, seconds = duration(slots["delay"])
        return [months_later(today, int(months)) + timedelta(days=round(months % 1 * 30) + seconds // DAY)]
    if "weekdays" in slots:
        return _on_weekday(slots, today)
    if "span" in slots:
        step = _step(slots["span"])
        if "week" in slots["span"]:
            return [today + timedelta(days=7 * step - today.weekday() * bool(step))]
        first = today.replace(day=1, month=today.month if "month" in slots["span"] else 1)
        return [months_later(first, step * (1 if "month" in slots["span"] else 12)) if step else today]
    return [today, today + timedelta(days=1)]


def _dated(slots: Slots, today: date) -> list[date]:
    if "numeric" in slots:
        only(slots, "numeric weekdays", DAY_SLOTS)
        days = _numeric(slots["numeric"], today)
    elif "day" in slots:
        only(slots, "day weekdays", DAY_SLOTS)
        words = {"day after": 2, "yesterday": -1, "last": -1, "tom": 1, "tmr": 1}
        days = [today + timedelta(days=next((step for word, step in words.items() if word in slots["day"]), 0))]
    else:
        only(slots, f"{'place' if 'place' in slots else 'dates'} month year span monthly weekdays", DAY_SLOTS)
        days = [day for year, month in _months(slots, today) for day in _in_month(slots, year, month)]
    if not days:
        raise UsageError(_NO_SUCH_DATE)
    return days


def _months(slots: Slots, today: date) -> Iterator[tuple[int, int]]:
    span = slots.get("span", "")
    if span and not span.endswith("year" if "month" in slots else "month"):
        refuse(slots, "span")
    if "month" in slots:
        years = [today.year + _step(span)] if span else range(today.year, today.year + 9)
        yield from (
            (year, month_number(slots["month"])) for year in ([int(slots["year"])] if "year" in slots else years)
        )
    else:
        for step in [_step(span)] if span else range(13):
            later = months_later(today, step)
            yield later.year, later.month


def _in_month(slots: Slots, year: int, month: int) -> list[date]:
    days = [date(year, month, day + 1) for day in range(calendar.monthrange(year, month)[1])]
    if "place" in slots:
        days = [day for day in days if day.weekday() in weekday_numbers(slots["weekdays"])]
        return days[-1:] if is_last(slots["place"]) else days[number(slots["place"]) - 1 :][:1]
    if is_last(slots["dates"]):
        return [day for day in days if day.weekday() in (weekday_numbers(slots["dates"]) or range(7))][-1:]
    wanted, *others = days_of_month(slots["dates"])
    if others:
        raise UsageError("That names several days. Give one, or add 'of every month'.")
    return days[wanted - 1 : wanted]


def _numeric(text: str, today: date) -> list[date]:
    first, second, *rest = map(int, re.split(r"[-/.]", text))
    if text[:4].isdecimal():
        years, month, day = [first], second, rest[0]
    elif first != second and max(first, second) <= 12:
        raise UsageError(f"In {text!r} the day and the month could be either way round. Name the month, as in 3 April.")
    else:
        years = [year + 2000 * (year < 100) for year in rest] or list(range(today.year, today.year + 9))
        month, day = sorted((first, second))
    if not (1 <= month <= 12 and years[0]):
        return []
    return [date(year, month, day) for year in years if 1 <= day <= calendar.monthrange(year, month)[1]]


def _on_weekday(slots: Slots, today: date) -> list[date]:
    weekday, *others = weekday_numbers(slots["weekdays"])
    if others and slots["weekdays"] != "weekend":
        raise UsageError("That names several days. Give one, or start with 'every'.")
    if "span" in slots:
        if "week" not in slots["span"]:
            refuse(slots, "span")
        return [today + timedelta(days=7 * _step(slots["span"]) + weekday - today.weekday())]
    step = _step(slots.get("which", ""))
    offsets = {-1: range(-7, 0), 0: range(8), 1: range(1 + bool(others), 9)}[step]
    days = [today + timedelta(days=offset) for offset in offsets]
    return [day for day in days if day.weekday() in (weekday, *others)]


def _step(text: str) -> int:
    return text.startswith("next") - text.startswith("last")
