"""Times of day."""

import re
from datetime import time

from tedder.core.errors import UsageError
from tedder.jobs.times.words import NUMBER, SPELLED, SPELLED_HOUR, compiled, number

PARTS = {"morning": 9, "lunchtime": 12, "lunch": 12, "afternoon": 15, "evening": 18, "night": 20}
_WORKDAY = {"first": 8, "end": 17, "eod": 17, "close": 17}
_HOUR = rf"(?:\d\d?(?!\d)|{SPELLED_HOUR}|noon|midday|midnight)"
_OFFSET = rf"(?:half|(?:a )?quarter|{NUMBER}(?: min(?:ute)?s?)?) (?:past|after|to|before) "
_DIGITS = r"\d\d?[:.h]\d\d(?::00)?|(?:[01]\d|2[0-3])[0-5]\d(?= ?h)|0\d[0-5]\d"
_SUFFIX = r"(?: ?o['’]?clock)?(?: ?(?:[ap]\.m\b\.?|[ap]m\b|h(?:rs)?\b)| noon| midnight)?"
CLOCK = rf"(?:{_OFFSET}{_HOUR}|{_DIGITS}|{SPELLED_HOUR}[-\s](?:oh )?{SPELLED}|{_HOUR}){_SUFFIX}"


def clocks(slots: dict[str, str]) -> list[list[time]]:
    """For each time that is named, what it may mean, likeliest first. A bare hour has two meanings."""
    words = slots.get("part", "").replace("nite", "night")
    part = next((part for part in PARTS if part in words), "")
    if "clock" not in slots:
        usual = PARTS | _WORKDAY
        hours = [usual[each] for each in re.findall("|".join(usual), words)]
        return [[time(hour)] for hour in hours or [9]]
    return [meanings(text, part) for text in compiled(CLOCK).findall(slots["clock"])]


def meanings(text: str, part: str = "") -> list[time]:
    shift, rest = 0, text
    if offset := compiled(_OFFSET).match(text):
        size = minutes_in(offset[0])
        shift, rest = -size if re.search(r"\b(to|before)\b", offset[0]) else size, text[offset.end() :]
    hour, minute = _hour_and_minute(rest)
    hours = _hours(hour, rest, part)
    if not hours or minute > 59 or abs(shift) > 59:
        raise UsageError(f"There is no such time as {f'{text} {part}'.strip()!r}. Write it like 17:30 or 5:30pm.")
    return [time(*divmod((each * 60 + minute + shift) % 1440, 60)) for each in hours]


def minutes_in(offset: str) -> int:
    """The minutes of "half past", "a quarter to" or "ten past"."""
    return 30 if "half" in offset else 15 if "quarter" in offset else number(offset)


def _hour_and_minute(text: str) -> tuple[int, int]:
    if digits := re.match(r"(\d\d?)(?:[:.h]?(\d\d))?", text):
        return int(digits[1]), int(digits[2] or 0)
    first, _, rest = text.replace("-", " ").partition(" ")
    return number(first) or 12, number(rest)


def _hours(hour: int, text: str, part: str) -> list[int]:
    if "midnight" in text or "noon" in text or "midday" in text:
        return [0 if "midnight" in text else 12] if hour == 12 else []
    if half := re.search(r"([ap])\.?m\b", text):
        if half[1] == "p":
            return [hour % 12 + 12] if 1 <= hour <= 23 else []
        return [hour % 12] if hour <= 12 else []
    if hour > 12 or text.startswith("0") or re.search(r"\d ?h", text):
        return [hour] if hour < (13 if part == "morning" else 24) else []
    if part:
        early = part == "morning" or (part == "night" and hour % 12 < 5) or ("lunch" in part and hour == 11)
        return [hour % 12 + 12 * (not early)]
    return [hour, hour + 12] if 7 <= hour <= 11 else [hour % 12 + 12, hour % 12]
