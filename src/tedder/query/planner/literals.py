"""The links that hold for any table: operators, numbers, dates, times and words that ask for nothing."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tedder.core.regex import regex
from tedder.message.operators import LONGEST_OPERATOR, OPERATORS
from tedder.message.tokens import Tokens
from tedder.message.word_classes import AUXILIARIES, GRAMMAR, LIGHT, RESTATING
from tedder.query.planner.date_links import date_links, times_on_days
from tedder.query.planner.link import UNLIKELY, Link
from tedder.query.planner.vocabulary import MULTIPLIERS, UNITS
from tedder.text.word_forms import is_plural, singular

_NUMBER = regex(r"(\d+(?:\.\d+)?)([a-z]*)")
_TIMES = {"once": 1.0, "twice": 2.0}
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


def general_links(tokens: Tokens) -> list[Link]:
    dates = date_links(tokens)
    in_date = {n for link in dates if link.end - link.start > 1 for n in range(link.start, link.end)}
    # A table may have its years and its months in separate fields.
    in_date -= {link.end - 1 for link in dates if link.dates and len(link.dates[0]) == len("2024-07")}
    numbers = [link for n in range(len(tokens)) if n not in in_date for link in _numbers(tokens, n)]
    numbers = [
        replace(link, cost=link.cost + 0.45 * any(d.start < link.start < d.end for d in dates)) for link in numbers
    ]
    return [*_operators(tokens), *_fillers(tokens), *dates, *times_on_days(tokens, dates), *numbers]


def _operators(tokens: Tokens) -> Iterator[Link]:
    for start in range(len(tokens)):
        for end in range(start + 1, min(start + LONGEST_OPERATOR, len(tokens)) + 1):
            for role, sense, dimension in OPERATORS.get(tuple(tokens.words[start:end]), ()):
                if tokens.at(start) == "out" and tokens.at(end) in tokens.capitalised:
                    role = "filler"  # Trains out of Leeds are not trains without it.
                is_noun = tokens.at(end) in ("and", "of") or "," in tokens.gap(end)
                is_order = role != "list" or (
                    tokens.opens_sentence(start) and not (is_noun and tokens.at(start) == "name")
                )
                if is_order or tokens.words[start] in ("list", "show") or (tokens.at(start) == "name" and not is_noun):
                    yield Link(start, end, role, 0.0 if is_order else UNLIKELY, sense=sense, dimension=dimension)
        if tokens.at(start) == "best" and (tokens.at(start + 1) == "selling" or "by" in tokens.words[start:]):
            yield Link(start, start + 1, "top", sense="+")
        if tokens.words[start : start + 3] == ["his", "or", "her"]:
            yield Link(start, start + 3, "filler")
        if tokens.at(start) == "by":
            yield Link(start, start + 1, "per", 0.1, sense="by")
    if _opens_yes_or_no(tokens):
        yield Link(0, 1, "whether")


def _opens_yes_or_no(tokens: Tokens) -> bool:
    return tokens.at(0) == "whether" or (tokens.at(0) in AUXILIARIES and tokens.at(1) not in ("you", "i"))


def _fillers(tokens: Tokens) -> Iterator[Link]:
    for position, word in enumerate(tokens.words):
        if (tokens.is_glued(position) and tokens.gap(position) != "-") or tokens.is_logging_in(position):
            continue
        if not position and _opens_yes_or_no(tokens):
            continue
        if word in _ASKING:
            opens = set(tokens.words[:position]) <= GRAMMAR or re.search("[,.?]", tokens.gap(position))
            if not opens and position < len(tokens) - 1:
                yield Link(position, position + 1, "filler", 0.1)
        elif word in GRAMMAR:
            # As an operator, such a word must win if it can.
            yield Link(position, position + 1, "filler", 0.45 * ((word,) in OPERATORS))
        elif word in LIGHT | RESTATING and not (is_plural(word) and tokens.is_counted(position)):
            is_order = (word,) in OPERATORS and tokens.opens_sentence(position)
            yield Link(position, position + 1, "filler", UNLIKELY if is_order else 0.15)
        if word in ("paid", "pay") and tokens.at(position + 1) in ("in", "with", "for", "by"):
            yield Link(position, position + 1, "filler", 0.45)
        if word == "placed" and "order" in map(singular, tokens.words):
            yield Link(position, position + 1, "filler", 0.15)
        if word in ("right", "straight") and tokens.at(position + 1) in ("after", "before"):
            yield Link(position, position + 1, "filler")
        if f"{word} {tokens.at(position + 1)}" in _IDLE_PAIRS:
            yield Link(position, position + 2, "filler")


def _numbers(tokens: Tokens, start: int) -> Iterator[Link]:
    word, end = tokens.words[start], start + 1
    spelt = next((each for each in tokens.number_words if each.start == start and word.isalpha()), None)
    if spelt and spelt.is_ordinal:
        yield Link(start, spelt.end, "ordinal", 0.1, number=spelt.value)
    elif spelt:
        yield from _with_units(tokens, start, spelt.end, spelt.value, "")
    elif word in _TIMES:
        yield Link(start, end, "number", number=_TIMES[word])
    if word in ("a", "an") and tokens.at(start - 1) in ("than", "over", "under", "least", "within"):
        yield from (link for link in _with_units(tokens, start, end, 1.0, "") if link.unit or link.number > 1)
    match = _NUMBER.fullmatch(word)
    if not match:
        return
    number, ending = float(match[1]), match[2]
    if ending in ("st", "nd", "rd", "th"):
        yield Link(start, end, "ordinal", number=number)
        return
    if ending == "s" and number % 10 == 0 and 1000 <= number < 3000:
        yield Link(start, end, "date", sense="decade", number=number)
        return
    if tokens.gap(end) == "," and len(tokens.at(end)) < 3 and tokens.at(end).isdecimal():
        number, end = float(f"{int(number)}.{tokens.at(end)}"), end + 1
    if tokens.at(start - 1) == "minus" or re.search(r"(?:^|[\s(])[-−]$", tokens.gap(start)):
        number, start = -number, start - (tokens.at(start - 1) == "minus")
    is_status = ending == "s" and 100 <= number < 600 and tokens.at(start - 1) not in ("than", "over", "under")
    yield from _with_units(tokens, start, end, number, ending * (not is_status))
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", match[1]) and tokens.at(end) in ("€", "euro", "euros", "eur"):
        yield from (
            replace(each, cost=each.cost - 0.1)
            for each in _with_units(tokens, start, end, float(round(number * 1000)), ending)
        )


def _with_units(tokens: Tokens, start: int, end: int, number: float, unit: str) -> Iterator[Link]:
    if tokens.at(start - 1) in ("$", "€", "£"):
        start, unit, ending = start - 1, tokens.at(start - 1), unit
        number *= 1e6 if ending == "m" else MULTIPLIERS.get(ending, 1)
    elif unit in MULTIPLIERS:
        number, unit = number * MULTIPLIERS[unit], ""
    if tokens.at(end) in MULTIPLIERS:
        number, end = number * MULTIPLIERS[tokens.at(end)], end + 1
    if unit and singular(unit) not in UNITS:
        return
    yield Link(start, end, "number", number=number, unit=singular(unit))
    for length in range(1, min(2, len(tokens) - end) + 1):
        name = "".join(tokens.gap(n).strip() * (n > end) + tokens.at(n) for n in range(end, end + length))
        if not unit and singular(name) in UNITS:
            stop = end + length + (tokens.at(end + length) in ("old", "celsius"))
            yield Link(start, stop, "number", 0.05, number=number, unit=singular(name))
