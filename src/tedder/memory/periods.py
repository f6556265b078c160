"""The stretch of time that a question names, and how near each memory was said to it."""

import calendar
import re
from datetime import date, datetime, tzinfo
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tedder.core.regex import regex
from tedder.models.weights import Floats
from tedder.text.date_codes import DATE, MONTH, MONTHS, date_codes
from tedder.text.periods import month_days, periods_in

DAY = 86_400
# People tell of a thing on its day, in the days after it, or ahead of it. Each is days before, days after, and worth.
NEARNESS = ((0, 0, 1.0), (1, 7, 0.75), (7, 30, 0.25))

_MONTH_ALONE = regex(rf"\b(?:in|during|of|last|early|late|mid|im)[ -]({MONTH})(?![\w'’])", re.I)
_YEAR = regex(r"\b(?:in|during|of) ((?:19|20)\d\d)\b", re.I)


class NamedTime(NamedTuple):
    """The words of a question that name a time, and the days that they may mean."""

    written: str
    stretches: list[tuple[date, date]]
    """The first and last day of each reading: a date without a year has one for every year."""

    def nearness(self, times: NDArray[np.float64], zone: tzinfo) -> Floats:
        near = np.zeros(len(times), np.float32)
        for first, last in self.stretches:
            start, end = _seconds(first, zone), _seconds(last, zone) + DAY
            for before, after, worth in NEARNESS:
                np.maximum(near, worth * ((times >= start - before * DAY) & (times < end + after * DAY)), out=near)
        return near


def time_in(question: str, years: range, today: date) -> NamedTime | None:
    """The most exact time that a question names. ``years`` are those that a date without one may be in."""
    for found in DATE.finditer(question):
        codes = [(int(code[:4]), int(code[4:6]), int(code[6:])) for code in date_codes(found[0])]
        days = [(each, month, day) for year, month, day in codes for each in ([year] if year else years)]
        if real := [date(*each) for each in days if each[2] <= calendar.monthrange(*each[:2])[1]]:
            return NamedTime(found[0], [(day, day) for day in real])
    words = list(re.finditer(r"\w+", question))
    periods = periods_in([word[0].lower() for word in words], today)
    if period := min(periods, key=lambda each: each.is_relative, default=None):
        written = question[words[period.start].start() : words[period.end - 1].end()]
        return NamedTime(written, [(period.first, period.last)])
    if named := _MONTH_ALONE.search(question):
        return NamedTime(named[0], [month_days(year, MONTHS.get(named[1][:3].lower(), 1)) for year in years])
    if named := _YEAR.search(question):
        return NamedTime(named[0], [month_days(int(named[1]), 1, 12)])
    return None


def _seconds(day: date, zone: tzinfo) -> float:
    return datetime(day.year, day.month, day.day, tzinfo=zone).timestamp()
