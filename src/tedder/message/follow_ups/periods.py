"""Move a question to another period."""

import re
from datetime import date, timedelta

from tedder.core.regex import regex
from tedder.message.follow_ups.earlier import TIME_UNIT, Earlier
from tedder.text.english import MONTH_NAMES

_MONTH = rf"(?:{'|'.join(each for each in MONTH_NAMES if each != 'May')}|(?-i:May)|(?<=in )may)"
_YEAR = r"(?:19|20)\d\d"
_ORDINALS = ("first", "second", "third", "fourth")
_PERIOD = regex(
    rf"\b(?:(?P<day>{_YEAR}-\d\d-\d\d)"
    rf"|(?:(?P<month>{_MONTH})|q(?P<quarter>[1-4])|(?:the )?(?P<nth>{'|'.join(_ORDINALS)}) quarter)"
    rf"(?:,? (?:of )?(?P<its_year>{_YEAR}))?"
    rf"|(?P<year>{_YEAR})|(?<!the )(?P<step>this|last|next) (?P<unit>{TIME_UNIT}))\b",
    re.I,
)
SHIFT = regex(
    rf"(?:(?:in|for) )?(?:the |a |one )?(?:(?P<unit>{TIME_UNIT}) (?P<side>before|after|earlier|later|prior)(?: that)?"
    rf"|(?P<which>previous|prior|preceding|following|(?<=the )next) (?P<what>{TIME_UNIT}))",
    re.I,
)
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_STEPS = {"last": -1, "this": 0, "next": 1}


def is_period(text: str) -> bool:
    return bool(_PERIOD.fullmatch(_bare(text)))


def in_period(earlier: Earlier, new: str) -> str | None:
    """A month keeps the year that was asked about, and a year keeps the month."""
    given, olds = _PERIOD.fullmatch(_bare(new)), list(_PERIOD.finditer(earlier.stem))
    if not given or len(olds) > 1:
        return None
    if not olds:
        return f"{earlier.stem} {'' if given['step'] else 'in '}{given[0]}?"
    old, text = olds[0], given[0]
    if given["year"] and _part(old):
        text = f"{_part(old)} {text}"
    elif _part(given) and not given["its_year"] and (year := _year(old, earlier.today)):
        text = f"{text} {year}"
    return _replaced(earlier, old, text)


def shifted(earlier: Earlier, shift: re.Match[str]) -> str | None:
    """ "The year before". None if the question has no one period, or a longer one than the step."""
    olds, unit = list(_PERIOD.finditer(earlier.stem)), (shift["unit"] or shift["what"]).lower()
    step = 1 if (shift["side"] or shift["which"]).lower() in ("after", "later", "following", "next") else -1
    if len(olds) != 1 or re.search(r"\d(?:st|nd|rd|th)?(?: of)? $", earlier.stem[: olds[0].start()]):
        return None
    text = _day_moved(olds[0]["day"], unit, step) if olds[0]["day"] else _moved(olds[0], unit, step, earlier.today)
    return text and _replaced(earlier, olds[0], text)


def _day_moved(day: str, unit: str, step: int) -> str | None:
    try:
        return str(date.fromisoformat(day) + timedelta(step)) if unit == "day" else None
    except ValueError:
        return None


def _moved(old: re.Match[str], unit: str, step: int, today: date) -> str | None:
    own = old["unit"].lower() if old["unit"] else "year" if old["year"] else "month" if old["month"] else "quarter"
    if own not in _MONTHS_IN or _MONTHS_IN.get(unit, 0) < _MONTHS_IN[own]:
        return None
    has_year = bool(old["step"] or old["year"] or old["its_year"])
    year, month = divmod(_first_month(old, today) + step * _MONTHS_IN[unit], 12)
    if not has_year and year:
        return None
    part = {"month": MONTH_NAMES[month], "quarter": f"Q{month // 3 + 1}", "year": ""}[own]
    return f"{part} {year if has_year else ''}".strip()


def _first_month(period: re.Match[str], today: date) -> int:
    """Counted from the year 0, which stands for no year."""
    if period["step"]:
        length, now = _MONTHS_IN[period["unit"].lower()], 12 * today.year + today.month - 1
        return now - now % length + length * _STEPS[period["step"].lower()]
    quarter = _ORDINALS.index(period["nth"].lower()) if period["nth"] else int(period["quarter"] or 1) - 1
    month = MONTH_NAMES.index(period["month"].title()) if period["month"] else 3 * quarter
    return 12 * int(period["year"] or period["its_year"] or 0) + month


def _year(period: re.Match[str], today: date) -> int:
    is_in_months = not period["day"] and (period["unit"] or "year").lower() in _MONTHS_IN
    return _first_month(period, today) // 12 if is_in_months else 0


def _part(period: re.Match[str]) -> str:
    """Its month or quarter."""
    return period["month"] or (period["quarter"] and f"Q{period['quarter']}") or _nth_quarter(period)


def _nth_quarter(period: re.Match[str]) -> str:
    return f"the {period['nth']} quarter" if period["nth"] else ""


def _bare(text: str) -> str:
    return re.sub(r"(?i)^(?:in|for|during|on) ", "", text)


def _replaced(earlier: Earlier, old: re.Match[str], text: str) -> str:
    before, is_relative = earlier.question[: old.start()], text.lower().startswith(tuple(_STEPS))
    if is_relative:
        before = re.sub(r"\bin $", "", before)
    elif old["step"] and not re.search(r"\b(?:in|for|of|during|since|before|after|from) $", before):
        before += "in "
    return before + text + earlier.question[old.end() :]
