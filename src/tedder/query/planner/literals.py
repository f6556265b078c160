"""The links that hold for any table: operators, numbers, dates, times and words that ask for nothing."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tedder.query.planner.date_links import date_links, times_on_days
from tedder.query.planner.link import Link
from tedder.query.planner.operators import LONGEST_OPERATOR, OPERATORS
from tedder.query.planner.tokens import Wording
from tedder.query.planner.vocabulary import (
    AUXILIARIES,
    GRAMMAR,
    LIGHT,
    MULTIPLIERS,
    NUMBER_WORDS,
    ORDINALS,
    RESTATING,
    UNITS,
)
from tedder.text.word_forms import is_plural, singular

_NUMBER = re.compile(r"(\d+(?:\.\d+)?)([a-z]*)")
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


def general_links(wording: Wording) -> list[Link]:
    dates = date_links(wording)
    in_date = {n for link in dates if link.end - link.start > 1 for n in range(link.start, link.end)}
    # A table may have its years and its months in separate fields.
    in_date -= {link.end - 1 for link in dates if link.dates and len(link.dates[0]) == len("2024-07")}
    numbers = [link for n in range(len(wording)) if n not in in_date for link in _numbers(wording, n)]
    numbers = [
        replace(link, cost=link.cost + 0.45 * any(d.start < link.start < d.end for d in dates)) for link in numbers
    ]
    return [*_operators(wording), *_fillers(wording), *dates, *times_on_days(wording, dates), *numbers]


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
