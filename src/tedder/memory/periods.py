"""The stretch of time that a question names, and how near each memory was said to it."""

import calendar
import re
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tedder.models.weights import Floats
from tedder.text.date_codes import DATE, MONTH, MONTHS, date_codes

DAY = 86_400
# People tell of a thing on its day, in the days after it, or ahead of it. Each is days before, days after, and worth.
NEARNESS = ((0, 0, 1.0), (1, 7, 0.75), (7, 30, 0.25))

_MONTH_ALONE = re.compile(rf"\b(?:in|during|of|last|early|late|mid|im)[ -]({MONTH})(?![\w'’])(?:,? (\d{{4}}))?", re.I)
_MONTH_AND_YEAR = re.compile(rf"\b({MONTH}),? (\d{{4}})\b", re.I)
_YEAR = re.compile(r"\b(?:in|during|of) ((?:19|20)\d\d)\b", re.I)
_DAYS_BACK = {"today": (0, 0), "yesterday": (1, 1), "this week": (6, 0), "last week": (13, 1), "last month": (60, 1)}
_RELATIVE = re.compile(rf"\b(?:{'|'.join(_DAYS_BACK)})\b", re.I)


class Period(NamedTuple):
    written: str
    stretches: list[tuple[date, date]]
    """The first and last day of each reading: a date without a year has one for every year."""

    def nearness(self, times: NDArray[np.float64]) -> Floats:
        near = np.zeros(len(times), np.float32)
        for first, last in self.stretches:
            start, end = _seconds(first), _seconds(last) + DAY
            for before, after, worth in NEARNESS:
                np.maximum(near, worth * ((times >= start - before * DAY) & (times < end + after * DAY)), out=near)
        return near


def period_in(question: str, years: range, today: date) -> Period | None:
    """``years`` are those that a date without one may be in."""
    for found in DATE.finditer(question):
        codes = [(int(code[:4]), int(code[4:6]), int(code[6:])) for code in date_codes(found[0])]
        days = [(each, month, day) for year, month, day in codes for each in ([year] if year else years)]
        if real := [date(*each) for each in days if each[2] <= calendar.monthrange(*each[:2])[1]]:
            return Period(found[0], [(day, day) for day in real])
    if named := _MONTH_AND_YEAR.search(question) or _MONTH_ALONE.search(question):
        month = MONTHS.get(named[1][:3].lower(), 1)
        chosen = [int(named[2])] if named[2] and int(named[2]) else years
        months = [(date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1])) for year in chosen]
        return Period(named[0], months)
    if named := _YEAR.search(question):
        return Period(named[0], [(date(int(named[1]), 1, 1), date(int(named[1]), 12, 31))])
    if named := _RELATIVE.search(question):
        first, last = (today - timedelta(days) for days in _DAYS_BACK[named[0].lower()])
        return Period(named[0], [(first, last)])
    return None


def _seconds(day: date) -> float:
    return datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()
