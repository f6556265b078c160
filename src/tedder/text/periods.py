"""Read calendar periods in English or German words: "last month", "the past two weeks", "Q3 2024"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from tedder.text.date_codes import MONTH, MONTHS
from tedder.text.language import ENGLISH, GERMAN
from tedder.text.number_words import numbers_in

Days = tuple[date, date]

_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_DAYS_AWAY = {"today": 0, "yesterday": -1, "tomorrow": 1, "heute": 0, "gestern": -1, "vorgestern": -2}
_STEPS = {"this": 0, "last": -1, "past": -1, "next": 1}
_TO_DATE = {"ytd": "year", "qtd": "quarter", "mtd": "month"}
# Each word that the patterns use, and the words that mean the same.
_SYNONYMS = {
    "day": "days tag tage tagen",
    "week": "weeks woche wochen",
    "month": "months monat monats monate monaten",
    "quarter": "quarters quartal quartals quartale quartalen",
    "half": "halbjahr halbjahres hälfte",
    "year": "years jahr jahres jahre jahren",
    "this": "current diese diesem diesen dieser dieses laufende laufenden",
    "last": "previous prior preceding letzte letztem letzten letzter letztes vorige vorigen voriger voriges "
    "vergangene vergangenen vergangener vergangenes",
    "next": "coming nächste nächstem nächsten nächster nächstes kommende kommenden",
    "the": "der die das dem den des",
    "of": "von",
}
_CANONICAL = {word: meaning for meaning, words in _SYNONYMS.items() for word in words.split()}

_UNIT = "(?P<unit>day|week|fortnight|month|quarter|year)"
_NUMBER = r"(?P<count>[1-9]\d{0,3})"
_YEAR = r"(?:(?:the )?year )?(?P<year>(?:19|20)\d\d)|(?:the )?(?P<year_step>this|last|next) year"
_OF_YEAR = rf"(?: (?:, |of |in |/ )?(?:{_YEAR}|the year))"
# Tried in this order at each word.
_PATTERNS = {
    "part": rf"(?:the )?(?:(?P<nth>[1-4])(?:st|nd|rd|th|\.| \.) (?P<unit>quarter|half)|(?P<code>q[1-4]|h[12]))"
    rf"{_OF_YEAR}?",
    "year_part": r"(?P<year>(?:19|20)\d\d) (?P<code>q[1-4]|h[12])",
    "end": rf"(?:the )?(?P<side>1st|last) (?:{_NUMBER} )?(?P<unit>day|week|month|quarter|half){_OF_YEAR}",
    "month": rf"(?P<month>{MONTH}){_OF_YEAR}",
    "to_date": rf"(?:this |the )?{_UNIT} to date|so far this (?P<unit2>week|month|quarter|year)|(?P<code>[yqm]td)",
    "before_last": rf"the {_UNIT} before (?:last|yesterday)",
    "rolling": rf"(?:the )?(?P<step>last|past|next) {_NUMBER} {_UNIT}|(?:the )?past (?P<unit2>day|week|month|year)",
    "ago": rf"(?:{_NUMBER}|a) {_UNIT} ago|vor (?P<count2>[1-9]\d{{0,3}}) (?P<unit2>day|week|month|year)",
    "calendar": rf"(?:the )?(?P<step>this|last|past|next) (?:calendar )?(?!day){_UNIT}(?! of )",
    "named_month": rf"(?P<step>this|last|next) (?P<month>{MONTH})(?! \d)",
    "day": rf"(?P<day>{'|'.join(_DAYS_AWAY)})",
}


@dataclass(frozen=True)
class Period:
    """The days from ``first`` to ``last``, both included, that the tokens ``words[start:end]`` name."""

    start: int
    end: int
    first: date
    last: date
    is_relative: bool
    """Whether the days depend on today's date."""


def periods_in(words: Sequence[str], today: date) -> list[Period]:
    """The periods that lower-case tokens name, in order. Hyphenated words must already be split.

    "Last month" is the calendar month before this one, and weeks start on Monday. "The last 30 days" and "the past
    month" end today. "Q3" with no year is in this year. A single date, a bare year and a bare month are not read here.

    >>> periods_in("sales in q3 2024".split(), date(2025, 1, 1))[0].last
    datetime.date(2024, 9, 30)
    """
    tokens = _canonical_tokens(words)
    texts = [text for text, _, _ in tokens]
    found: list[Period] = []
    at = 0
    while at < len(tokens):
        length = 1
        if read := _period_at(" ".join(texts[at : at + 10]) + " ", today):
            length, (first, last), is_relative = read
            found.append(Period(tokens[at][1], tokens[at + length - 1][2], first, last, is_relative))
        at += length
    return found


def month_days(year: int, month: int, months: int = 1) -> Days:
    """The first and last day of some months. ``month`` may lie outside 1 to 12, and then counts on from ``year``."""
    first, after = (date(year + index // 12, index % 12 + 1, 1) for index in (month - 1, month - 1 + months))
    return first, after - timedelta(1)


def _canonical_tokens(words: Sequence[str]) -> list[tuple[str, int, int]]:
    """The words as the patterns spell them, with numbers in digits, and the tokens that each stands for."""
    numbers = {number.start: number for language in (GERMAN, ENGLISH) for number in numbers_in(words, language)}
    tokens, at = [], 0
    while at < len(words):
        if (number := numbers.get(at)) and number.value.is_integer():
            suffix = ("st" if number.value == 1 else "th") if number.is_ordinal else ""
            tokens.append((f"{number.value:.0f}{suffix}", at, number.end))
        elif number and words[number.end - 1] == "quarters":
            # In "the last three quarters of 2024" they are no fraction.
            tokens.append((f"{number.value * 4:.0f}", at, number.end - 1))
        else:
            word = "".join(words[at].split()).removesuffix("'s").removesuffix("’s")
            tokens.append((_CANONICAL.get(word, word), at, at + 1))
        at = tokens[-1][2]
    return tokens


def _period_at(text: str, today: date) -> tuple[int, Days, bool] | None:
    """How many words at the start of the text name a period, its days, and whether they depend on today."""
    for kind, pattern in _PATTERNS.items():
        if match := re.match(f"(?:{pattern})(?= )", text):
            parts = {name.rstrip("2"): value for name, value in match.groupdict().items() if value}
            try:
                days = _days_in_year(kind, parts, today) or _days_from_today(kind, parts, today)
            except (ValueError, OverflowError):  # It lies outside the calendar.
                return None
            return match[0].count(" ") + 1, days, "year" not in parts
    return None


def _days_in_year(kind: str, parts: dict[str, str], today: date) -> Days | None:
    year = int(parts.get("year", today.year + _STEPS[parts.get("year_step", "this")]))
    if kind in ("part", "year_part"):
        code = parts.get("code") or parts["unit"][0] + parts["nth"]
        months = 3 if code[0] == "q" else 6
        return month_days(year, (int(code[1]) - 1) * months + 1, months)
    if kind == "end":
        count, (first, last) = int(parts.get("count", 1)), month_days(year, 1, 12)
        if parts["side"] == "last":
            return _shifted(last + timedelta(1), parts["unit"], -count), last
        return first, _shifted(first, parts["unit"], count) - timedelta(1)
    if "month" not in parts:
        return None
    month, step = MONTHS[parts["month"][:3]], _STEPS[parts.get("step", "this")]
    # "Last March" is the latest one that is over, and "next March" the first that has not begun.
    return month_days(year + (step if (month - today.month) * step <= 0 else 0), month)


def _days_from_today(kind: str, parts: dict[str, str], today: date) -> Days:
    if kind == "day":
        return _calendar_unit(today, "day", _DAYS_AWAY[parts["day"]])
    unit, count = parts.get("unit") or _TO_DATE[parts["code"]], int(parts.get("count", 1))
    if kind == "to_date":
        return _calendar_unit(today, unit, 0)[0], today
    if kind == "rolling" and parts.get("step") == "next":
        return today, _shifted(today, unit, count) - timedelta(1)
    if kind == "rolling":
        return _shifted(today, unit, -count) + timedelta(1), today
    return _calendar_unit(today, unit, _STEPS[parts["step"]] if kind == "calendar" else -count if kind == "ago" else -2)


def _calendar_unit(today: date, unit: str, step: int) -> Days:
    """The day, week, month, quarter or year that lies ``step`` of them from today's."""
    if months := _MONTHS_IN.get(unit):
        return month_days(today.year, ((today.month - 1) // months + step) * months + 1, months)
    first = _shifted(today - timedelta(0 if unit == "day" else today.weekday()), unit, step)
    return first, first + timedelta(_DAYS_IN[unit] - 1)


def _shifted(day: date, unit: str, count: int) -> date:
    if unit in _DAYS_IN:
        return day + timedelta(_DAYS_IN[unit] * count)
    first, last = month_days(day.year, day.month + _MONTHS_IN[unit] * count)
    return first.replace(day=min(day.day, last.day))
