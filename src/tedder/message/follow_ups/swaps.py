"""Put another value, name or number into the earlier question: "and blue?"."""

import re

from tedder.core.regex import regex
from tedder.message.follow_ups.earlier import FIGURE, PREPOSITION, Earlier
from tedder.message.follow_ups.periods import in_period, is_period
from tedder.message.follow_ups.pronouns import FULL_NAME, NOUN
from tedder.text.english import MONTH_NAMES, WEEKDAY_NAMES
from tedder.text.language import ENGLISH, FUNCTION_WORDS

_KINDS = [
    regex(rf"\b(?:{'|'.join(MONTH_NAMES)})\b", re.I),
    regex(rf"\b(?:{'|'.join(WEEKDAY_NAMES)})s?\b", re.I),
    regex(r"\b(?:19|20)\d\d\b"),
    regex(r"\b(?!(?:19|20)\d\d\b)\d+(?:[.,]\d+)*\b"),
    FULL_NAME,
]
_QUALITY = regex(r"\b(?:is|are|was|were) (?!there\b)([a-z]+)\W*$")
_JOINED = regex(rf"(?:{PREPOSITION}|that|which|who|where|whose|excluding|except|not) ", re.I)
_AROUND_A_VALUE = regex(r"^(?:(?:in|for|at|from|to|the) )+| ones?$", re.I)


def swapped(earlier: Earlier, new: str) -> str | None:
    if is_period(new):
        return in_period(earlier, new)
    figure = FIGURE.fullmatch(re.sub(r"(?i)^(?:the|on|in) ", "", new))
    if figure and FIGURE.search(earlier.question):
        return FIGURE.sub(figure[0], earlier.question, 1)
    if by_table := _value_swapped(earlier, new):
        return by_table
    value, names = _AROUND_A_VALUE.sub("", new), FULL_NAME.findall(earlier.question)
    is_of_another_field = "Query: " in earlier.answer or (names and all(map(earlier.holds, names)))
    return _added(earlier, new) if is_of_another_field and earlier.holds(value) else _like_swapped(earlier, new)


def narrowed(earlier: Earlier, new: str) -> str | None:
    """ "Only Europe" keeps all else that was asked."""
    if is_period(new):
        return in_period(earlier, new)
    new = re.sub(r"(?i)^(?:the ones|those) ", "", new)
    return _value_swapped(earlier, new) or _added(earlier, re.sub(r" ones$", "", new))


def _added(earlier: Earlier, new: str) -> str:
    return f"{earlier.stem} {new if _JOINED.match(new) else f'for {new}'}?"


def _value_swapped(earlier: Earlier, new: str) -> str | None:
    """After "how many red or green kayaks", "and blue" replaces both colours, since one field holds all three."""
    value, question = _AROUND_A_VALUE.sub("", new), earlier.question
    if _KINDS[0].search(value) or not re.fullmatch(r"[\w &'.-]+", value) or value.isdecimal():
        return None
    # "Corporate clients" is a value and its noun.
    for wanted in dict.fromkeys([value, value.rsplit(" ", 1)[0]]):
        held = {each.casefold() for each in earlier.values_like(wanted, question) if len(each) > 1}
        olds = [each for each in held if each in question.casefold() and each not in FUNCTION_WORDS[ENGLISH]]
        one = rf"(?<![\w-])(?:{'|'.join(map(re.escape, sorted(olds, key=len, reverse=True)))})(?:e?s)?(?![\w-])"
        if olds and (found := re.search(rf"{one}(?:(?:,|,? and|,? or) {one})*", question, re.I)):
            if re.search(r"\b(?:not|except|excluding|without|outside|than)(?: \w+)? $", question[: found.start()]):
                return None
            return question[: found.start()] + wanted + question[found.end() :]
    return None


def _like_swapped(earlier: Earlier, new: str) -> str | None:
    """The earlier question, with the new month, number or name in place of its own."""
    changed = question = earlier.question
    rest = new
    for kind in _KINDS:
        given, old = kind.search(f" {rest}"), list(kind.finditer(changed))
        if given and old:
            changed = changed[: old[-1].start()] + given[0] + changed[old[-1].end() :]
            rest = rest.replace(given[0], "")
    if changed != question:
        left = " ".join(each for each in rest.split() if each.lower() not in FUNCTION_WORDS[ENGLISH])
        is_left_out = left and (is_period(left) or earlier.holds(left))
        if is_left_out:
            return f"{changed.rstrip('?.! ')} in {left}?"
        return changed if len(left.split()) < 2 else None  # More is asked than the name alone.
    if new.isalpha() and (quality := _QUALITY.search(question)):
        return question[: quality.start(1)] + new + question[quality.end(1) :]
    if not _JOINED.match(new) and (noun := NOUN.search(question)):
        return question.replace(noun[0].strip(), new, 1)
    head = re.escape(new.split()[-1])
    if not _JOINED.match(new) and (alike := re.search(rf"(?i)\ban? (?:[\w-]+ ){{1,2}}{head}\b", question)):
        return question[: alike.start()] + new + question[alike.end() :]  # "A red kayak" gives way to "the blue kayak".
    return f"{earlier.stem} {new}?"
