"""The English for numbers, days and lengths of time: a pattern for each, and its value."""

import re

from tedder.core.regex import regex
from tedder.text.english import BELOW_TWENTY, MONTH_NAMES, ORDINAL_NAMES, TENS, WEEKDAY_NAMES
from tedder.text.number_words import numbers_in

DAY = 86_400
SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": DAY, "week": 7 * DAY, "fortnight": 14 * DAY}
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}

_SMALL = BELOW_TWENTY[1:]
_TWO = regex(r"\b(?:other|alternate|couple)\b")

SPELLED = rf"(?:(?:{'|'.join(TENS)})(?:[-\s](?:{'|'.join(_SMALL[:9])}))?|{'|'.join(_SMALL)})\b"
NUMBER = rf"(?:\d{{1,9}}|{SPELLED})"
SPELLED_HOUR = rf"(?:{'|'.join(_SMALL[:12])})\b"
ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|(?:twenty[-\s]|thirty[-\s])?(?:{'|'.join(ORDINAL_NAMES)})|thirtieth)\b"
WEEKDAY = rf"(?:(?:{'|'.join(WEEKDAY_NAMES)})s?|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\b"
MONTH = rf"(?:{'|'.join(MONTH_NAMES)}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?:\.(?= \d))?)"
AND = r"(?:,? and |, ?| ?[&/+] ?)"
THROUGH = r"(?: ?[-–] ?| (?:to|through|thru|till|until) )"
UNIT = r"(?:(?:second|sec|minute|min|hour|hr|day|week|wk|fortnight|month|year|yr)s?|[smhdw])(?![a-z])"
_AMOUNT = (
    rf"(?:(?:\d{{1,9}}(?:\.\d{{1,3}})?|{SPELLED})(?: and a half)? ?|(?:a )?couple (?:of )?|(?:a )?half[-\s](?:an? )?"
    r"|(?:a |three )?quarters? (?:of an )?|an? )"
)
_LENGTH = rf"{_AMOUNT}{UNIT}(?: and a half)?"
DURATION = rf"{_LENGTH}(?:(?:,? and |,? ?){_LENGTH}){{0,3}}"


def compiled(pattern: str) -> re.Pattern[str]:
    """A pattern in which a space stands for any white space."""
    return regex(pattern.replace(" ?", r"\s{0,3}").replace(" ", r"\s{1,9}"), re.IGNORECASE)


def number(text: str) -> int:
    """The value of "21", "21st", "twenty-one" or "twenty-first", or 0 if the text has no number."""
    digits = re.search(r"\d+", text)
    return int(digits[0]) if digits else int(_spelled(text))


def _spelled(text: str) -> float:
    found = numbers_in(re.findall(r"[a-z]+", text), all_fractions=True)
    return found[0].value if found else 2 if _TWO.search(text) else 0


def month_number(text: str) -> int:
    return [month[:3].lower() for month in MONTH_NAMES].index(text[:3]) + 1


def weekday_numbers(text: str) -> list[int]:
    """The days of a list, a range, "weekdays" or "weekends", from 0 for Monday."""
    names = [day[:3].lower() for day in WEEKDAY_NAMES]
    days = {5, 6} if "weekend" in text else set()
    if re.search(r"(?:week|work|working|business) ?(?:day|night)", text):
        days |= {0, 1, 2, 3, 4}
    for first, last in compiled(rf"\b({WEEKDAY})(?:{THROUGH}({WEEKDAY}))?").findall(text):
        start, end = names.index(first[:3]), names.index((last or first)[:3])
        days |= {(start + step) % 7 for step in range((end - start) % 7 + 1)}
    return sorted(days)


def duration(text: str) -> tuple[float, float]:
    """A length of time as months, whose length varies, and seconds."""
    months = seconds = 0.0
    for amount, short, half in compiled(rf"({_AMOUNT})({UNIT})( and a half)?").findall(text):
        start = {"hr": "h", "wk": "w", "yr": "y"}.get(short[:2], short[:2])
        unit = next(unit for unit in (*SECONDS, *MONTHS_IN) if unit.startswith(start))
        count = _amount(amount) + 0.5 * bool(half)
        months += count * MONTHS_IN.get(unit, 0)
        seconds += count * SECONDS.get(unit, 0)
    return months, seconds


def _amount(text: str) -> float:
    if digits := re.match(r"[\d.]+", text):
        return float(digits[0]) + 0.5 * ("half" in text)
    return _spelled(text) or (0.25 if "quarter" in text else 1)
