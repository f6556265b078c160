"""The links that hold for any table: operators, numbers, dates, times and words that ask for nothing."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tedder.core.english import MONTH_NAMES, WEEKDAY_NAMES
from tedder.records.planning.link import UNLIKELY, Link
from tedder.records.planning.operators import LONGEST_OPERATOR, OPERATORS
from tedder.records.planning.vocabulary import (
    AUXILIARIES,
    GRAMMAR,
    LIGHT,
    MULTIPLIERS,
    NUMBER_WORDS,
    ORDINALS,
    RESTATING,
    UNITS,
)
from tedder.records.planning.wording import Wording
from tedder.records.values.dates import Moment, find_dates
from tedder.records.word_forms import is_plural, singular

_NUMBER = re.compile(r"(\d+(?:\.\d+)?)([a-z]*)")
_CLOCK = re.compile(
    r"(?<![\w:.])(\d\d?)(?::(\d\d)(?::(\d\d))?(\.\d+)? ?(?:([ap])\.?m\b)?| ?([ap])\.?m\b| o'clock| uhr)(?![\d:])"
)
_QUARTER = re.compile(r"\bq([1-4])\b|\b(first|second|third|fourth|last|1st|2nd|3rd|4th) (quarter|half)\b")
_PERIOD = "(?:year|quarter|month|week|day|night|hour|minute)"
_RELATIVE = re.compile(
    rf"(?<!the )\b(?:last|this|next|past) {_PERIOD}\b(?! of)|(?<=the )(?:last|next|past) \w+ {_PERIOD}s\b(?! of)"
    rf"|(?<=in the )(?:last|past) {_PERIOD}\b(?! of)|\b(?:today|yesterday|tomorrow)\b"
)
_SHARED_YEAR = re.compile(r"(?:, [a-z]+)*,? (?:and|or) [a-z]+,? (\d{4})\b")
_QUARTERS = {"fir": 1, "1st": 1, "sec": 2, "2nd": 2, "thi": 3, "3rd": 3}
_MONTHS = {name.lower()[:length]: number for number, name in enumerate(MONTH_NAMES, 1) for length in (3, 4, 9)}
_MONTHS |= {"januar": 1, "februar": 2, "marz": 3, "mai": 5, "juni": 6, "juli": 7, "oktober": 10, "dezember": 12}
_WEEKDAYS = {name.lower(): number for number, name in enumerate(WEEKDAY_NAMES)}
_ASKING = ("who", "whom", "whose", "which", "what", "when", "where")
_IDLE_PAIRS = (
    "on record",
    "so far",
    "take place",
    "took place",
    "of all",
    "turn up",
    "turned up",
    "brought in",
    "in question",
)
_ALSO_NAMES = ("may", "march", "mar", "marc", "jan", "dec", "augu")


def general_links(wording: Wording) -> list[Link]:
    dates = [*_dates(wording), *_date_parts(wording), *_clocks(wording)]
    in_date = {n for link in dates if link.end - link.start > 1 for n in range(link.start, link.end)}
    # A table may have its years and its months in separate fields.
    in_date -= {link.end - 1 for link in dates if link.dates and len(link.dates[0]) == len("2024-07")}
    numbers = [link for n in range(len(wording)) if n not in in_date for link in _numbers(wording, n)]
    numbers = [
        replace(link, cost=link.cost + 0.45 * any(d.start < link.start < d.end for d in dates)) for link in numbers
    ]
    return [*_operators(wording), *_fillers(wording), *dates, *_times_on_days(wording, dates), *numbers]


def relative_times(wording: Wording) -> set[int]:
    """The words of "last year" and "the past 30 days". They depend on today's date, and get no link."""
    places = (wording.covering(*match.span()) for match in _RELATIVE.finditer(wording.text))
    return {position for place in places if place for position in range(*place)}


def _times_on_days(wording: Wording, links: list[Link]) -> Iterator[Link]:
    """In "since 18:00 on 2 March", the time belongs to the day."""
    for clock in (each for each in links if each.role == "clock" and wording.at(each.end) == "on"):
        for day in (each for each in links if each.start == clock.end + 1 and each.dates):
            time = f"T{int(clock.number) // 3600:02}:{int(clock.number) % 3600 // 60:02}"
            if wording.at(clock.start - 1) not in ("and", "to") and all(
                len(each) in (7, 10) and each[-3] == "-" for each in day.dates
            ):
                yield Link(clock.start, day.end, "date", -UNLIKELY, dates=tuple(each + time for each in day.dates))


def _operators(wording: Wording) -> Iterator[Link]:
    for start in range(len(wording)):
        for end in range(start + 1, min(start + LONGEST_OPERATOR, len(wording)) + 1):
            for role, sense, dimension in OPERATORS.get(tuple(wording.words[start:end]), ()):
                yield Link(start, end, role, sense=sense, dimension=dimension)
        if wording.at(start) == "by":
            yield Link(start, start + 1, "per", 0.1, sense="by")
    if _opens_yes_or_no(wording):
        yield Link(0, 1, "whether")


def _opens_yes_or_no(wording: Wording) -> bool:
    return wording.at(0) == "whether" or (wording.at(0) in AUXILIARIES and wording.at(1) not in ("you", "i"))


def _fillers(wording: Wording) -> Iterator[Link]:
    for position, word in enumerate(wording.words):
        if (wording.is_glued(position) and wording.gap(position) != "-") or wording.is_logging_in(position):
            continue
        if not position and _opens_yes_or_no(wording):
            continue
        if word in _ASKING:
            opens = set(wording.words[:position]) <= GRAMMAR or "," in wording.gap(position)
            if not opens and position < len(wording) - 1:
                yield Link(position, position + 1, "filler", 0.1)
        elif word in GRAMMAR:
            # As an operator, such a word must win if it can.
            yield Link(position, position + 1, "filler", 0.45 * ((word,) in OPERATORS))
        elif word in LIGHT | RESTATING and not (is_plural(word) and wording.is_counted(position)):
            yield Link(position, position + 1, "filler", 0.15)
        if word in ("paid", "pay") and wording.at(position + 1) in ("in", "with", "for", "by"):
            yield Link(position, position + 1, "filler", 0.45)
        if word in ("right", "straight") and wording.at(position + 1) in ("after", "before"):
            yield Link(position, position + 1, "filler")
        if f"{word} {wording.at(position + 1)}" in _IDLE_PAIRS:
            yield Link(position, position + 2, "filler")


def _numbers(wording: Wording, start: int) -> Iterator[Link]:
    word, end = wording.words[start], start + 1
    if word in ORDINALS:
        yield Link(start, end, "ordinal", 0.1, number=ORDINALS[word])
    if word in ("a", "an") and wording.at(start - 1) in ("than", "over", "under", "least", "within"):
        yield from (link for link in _with_units(wording, start, end, 1.0, "") if link.unit or link.number > 1)
    match = _NUMBER.fullmatch(word)
    if not match and word not in NUMBER_WORDS:
        return
    number, ending = (float(match[1]), match[2]) if match else (NUMBER_WORDS[word], "")
    if ending in ("st", "nd", "rd", "th"):
        yield Link(start, end, "ordinal", number=number)
        return
    if ending == "s" and number % 10 == 0 and 1000 <= number < 3000:
        yield Link(start, end, "date", sense="decade", number=number)
        return
    if wording.gap(end) == "," and len(wording.at(end)) < 3 and wording.at(end).isdecimal():
        number, end = float(f"{int(number)}.{wording.at(end)}"), end + 1
    if wording.at(start - 1) == "minus" or re.search(r"(?:^|[\s(])[-−]$", wording.gap(start)):
        number, start = -number, start - (wording.at(start - 1) == "minus")
    is_status = ending == "s" and 100 <= number < 600 and wording.at(start - 1) not in ("than", "over", "under")
    yield from _with_units(wording, start, end, number, ending * (not is_status))
    if match and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", match[1]) and wording.at(end) in ("€", "euro", "euros", "eur"):
        yield from (
            replace(each, cost=each.cost - 0.1)
            for each in _with_units(wording, start, end, float(round(number * 1000)), ending)
        )


def _with_units(wording: Wording, start: int, end: int, number: float, unit: str) -> Iterator[Link]:
    if wording.at(start - 1) in ("$", "€", "£"):
        start, unit, ending = start - 1, wording.at(start - 1), unit
        number *= 1e6 if ending == "m" else MULTIPLIERS.get(ending, 1)
    elif unit in MULTIPLIERS:
        number, unit = number * MULTIPLIERS[unit], ""
    if wording.at(end) in MULTIPLIERS:
        number, end = number * MULTIPLIERS[wording.at(end)], end + 1
    if unit and singular(unit) not in UNITS:
        return
    yield Link(start, end, "number", number=number, unit=singular(unit))
    for length in range(1, min(2, len(wording) - end) + 1):
        name = "".join(wording.gap(n).strip() * (n > end) + wording.at(n) for n in range(end, end + length))
        if not unit and singular(name) in UNITS:
            stop = end + length + (wording.at(end + length) in ("old", "celsius"))
            yield Link(start, stop, "number", 0.05, number=number, unit=singular(name))


def _dates(wording: Wording) -> Iterator[Link]:
    for mention in find_dates(wording.text):
        if place := wording.covering(mention.start, mention.end):
            yield Link(*place, "date", dates=tuple(map(_iso, mention.readings)))


def _iso(moment: Moment) -> str:
    parts = zip("--T::", moment[1:], strict=True)
    year = "-" if moment.year is None else f"{moment.year:04}"
    return year + "".join(f"{mark}{part:02}" for mark, part in parts if part is not None)


def _date_parts(wording: Wording) -> Iterator[Link]:
    for start, word in enumerate(wording.words):
        # In "May and June 2024", the year is May's too.
        year = _SHARED_YEAR.match(wording.text, wording.spans[start][1]) if word in _MONTHS else None
        if year:
            yield Link(start, start + 1, "date", dates=(f"{year[1]}-{_MONTHS[word]:02}",))
        if word in _MONTHS:
            yield Link(
                start,
                start + 1,
                "date",
                0.1 * (word in _ALSO_NAMES) + 0.5 * bool(year),
                sense="month",
                number=_MONTHS[word],
            )
        if singular(word) in _WEEKDAYS:
            yield Link(start, start + 1, "date", 0.1, sense="weekday", number=_WEEKDAYS[singular(word)])
        if singular(word) in ("weekend", "weekday"):
            yield Link(start, start + 1, "date", 0.1, sense=f"any {singular(word)}")
    for match in _QUARTER.finditer(wording.text):
        if place := wording.covering(*match.span()):
            number = int(match[1] or _QUARTERS.get(match[2][:3], 2 if match[3] == "half" else 4))
            yield Link(*place, "date", sense=match[3] or "quarter", number=number)


def _clocks(wording: Wording) -> Iterator[Link]:
    """The sense is the number of seconds that the time as written takes in."""
    for match in _CLOCK.finditer(wording.text):
        hour, minute, second, fraction, half = *match.groups()[:4], match[5] or match[6]
        hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
        seconds = hours * 3600 + int(minute or 0) * 60 + int(second or 0)
        if place := wording.covering(*match.span()):
            if fraction and not second:
                yield Link(*place, "clock", sense="0", number=seconds / 60 + float(fraction))
            else:
                width = "0" if fraction else "1" if second else "60"
                yield Link(*place, "clock", sense=width, number=seconds + float(fraction or 0))
    for start, word in enumerate(wording.words):
        if word in ("noon", "midday"):
            yield Link(start, start + 1, "clock", UNLIKELY / 2, sense="60", number=43_200)
