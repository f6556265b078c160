"""Numbers, dates, times and ids are right or wrong: being alike earns them nothing."""

from collections.abc import Sequence
from itertools import pairwise

from tedder.core.regex import regex
from tedder.evals.judge.stance import is_negated
from tedder.evals.judge.tokens import Day, Token
from tedder.evals.judge.units import same_amount

_DECADE = regex(r"[0-9]{3}0s")
_NOTHING = frozenset("no none nothing nobody never kein keine keinen nichts".split())


def same_figure(wanted: Token, given: Token) -> bool:
    """Whether two figures agree. A date that is more exact than the one wanted does."""
    if len(wanted.days) > 1 and len(given.days) > 1:  # However 03/04 is read, 04/03 is another day.
        return wanted.days == given.days
    if wanted.days and given.days:
        return any(_holds(day, other) for day in wanted.days for other in given.days)
    if given.days and _DECADE.fullmatch(wanted.text):
        return given.days[0].year // 10 == int(wanted.text[:3])
    if wanted.kind == given.kind == "number":
        return wanted.bound * given.bound >= 0 and same_amount(wanted.value, wanted.unit, given.value, given.unit)
    if {wanted.kind, given.kind} == {"time", "number"}:
        return wanted.value == given.value and not (wanted.unit or given.unit)
    return wanted.text == given.text


def states(wanted: Token, answer: Sequence[Token], negated: bool) -> bool:
    """Whether the answer commits to the figure."""
    for place, token in enumerate(answer):
        if same_figure(wanted, token) and is_negated(answer, place, place) == negated:
            return True
        if wanted.kind == "id" and place and answer[place - 1].text + token.text == wanted.text:
            return True
    others = [token for token in answer if token.kind == "number" and not token.is_asked]
    return wanted.text == "0" and not others and any(token.text in _NOTHING for token in answer)


def states_coarsely(wanted: Token, answer: Sequence[Token], question: Sequence[Token]) -> bool:
    """Whether the answer gives part of a date, which the question did not, and nothing that goes against it."""
    if wanted.kind != "date":
        return False
    asked = {day for token in question for day in token.days}
    given = [(place, day) for place, token in enumerate(answer) for day in token.days if day not in asked]
    given = [(place, day) for place, day in given if day.year or day.day]
    partial = [(place, day) for place, day in given if not all(day)]
    fitting = {place for place, day in partial if any(_holds(day, whole) for whole in wanted.days)}
    if any(day.month and place not in fitting for place, day in given):
        fitting = {place for place in fitting if answer[place].days[0].day}
    return any(not is_negated(answer, place, place) for place in fitting)


def wavers(wanted: Sequence[Token], answer: Sequence[Token]) -> bool:
    """Whether a wanted figure is only one of the guesses in "12 or 13"."""
    for one, word, other in zip(answer, answer[1:], answer[2:], strict=False):
        if word.text in ("or", "oder") and one.kind == other.kind != "word" and one.unit in (None, other.unit):
            hits = [any(same_figure(each, guess) for each in wanted) for guess in (one, other)]
            if hits[0] != hits[1]:
                return True
    return False


def is_reversed(wanted: Sequence[Token], answer: Sequence[Token]) -> bool:
    """Whether a score or a ratio is given as 1-3 for 3-1."""
    is_pair = len(wanted) == 2 and wanted[0].clause == wanted[1].clause
    return is_pair and any(
        same_figure(wanted[1], one) and same_figure(wanted[0], other) and wanted[0].kind == wanted[1].kind == "number"
        for one, other in pairwise(answer)
    )


def is_rival(wanted: Token, given: Token) -> bool:
    """Whether a figure is another answer to the same question."""
    if given.is_asked or given.kind == "word" or same_figure(wanted, given):
        return False
    if wanted.days or given.days:
        return bool(wanted.days and given.days)
    return wanted.kind == given.kind and (wanted.unit is None or wanted.unit == given.unit)


def _holds(coarse: Day, exact: Day) -> bool:
    return all(part in (0, other) for part, other in zip(coarse, exact, strict=True))
