"""The verdicts of the checks that need no model."""

import re
from collections.abc import Callable
from decimal import Decimal

from tedder.core.errors import UsageError
from tedder.evals.case import Case
from tedder.evals.checks import plain
from tedder.evals.checks.check import Verdict
from tedder.evals.imports import UsersFunction
from tedder.evals.judge.text import amounts
from tedder.evals.judge.units import may_be_same
from tedder.evals.targets.target import Response

OFFERED = ("answer", "expected", "question", "context", "case", "response")
"""What a custom check may take."""


def scored(name: str, scorer: Callable[[str, str], float], least: float, case: Case, response: Response) -> Verdict:
    """The short answer, where the target gives one, may pass in place of the whole."""
    texts = [response.answer, *filter(None, [response.value])]
    goods = ["; ".join(case.expected)] if name == "set" and _is_one_set(case) else case.good_answers
    score = max(scorer(text, good) for text in texts for good in goods)
    return Verdict.of(score >= least, score)


def _is_one_set(case: Case) -> bool:
    """Whether the list of what is expected gives the set's items, and not several acceptable sets."""
    return len(case.expected) > 1 and not any(re.search("[,;\n]", each) for each in case.expected)


def has_all(texts: list[str], _: Case, response: Response) -> Verdict:
    missing = [text for text in texts if not plain.contains(response.answer, text)]
    return Verdict.of(not missing, reason=f"It lacks {', '.join(map(repr, missing))}." if missing else "")


def has_none(texts: list[str], case: Case, response: Response) -> Verdict:
    """With no texts, it is the expected ones that must not be there."""
    if not (texts or case.expected):
        return Verdict("error", reason="Nothing is ruled out. Give not_contains=TEXT.")
    found = [text for text in texts or case.expected if plain.contains(response.answer, text)]
    return Verdict.of(not found, reason=f"It has {', '.join(map(repr, found))}." if found else "")


def compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        raise UsageError(f"{pattern[:80]!r} is no regular expression: {error}.") from None


def matches(patterns: list[re.Pattern[str]], case: Case, response: Response) -> Verdict:
    if not (patterns or case.expected):
        return Verdict("error", reason="A model's answer is no pattern. Give `expected`, or regex=PATTERN.")
    return Verdict.of(any(each.search(response.answer) for each in patterns or map(compiled, case.expected)))


def number(tolerance: Decimal, is_share: bool, case: Case, response: Response) -> Verdict:
    wanted = [found[0] for good in case.good_answers if (found := amounts(good))]
    if not wanted:
        return Verdict("error", reason="No number is expected. Give one, or use another check.")
    stated = plain.stated_amount(response.value or response.answer, case.question, [value for value, _ in wanted])
    if stated is None:
        return Verdict.of(False, reason="It gives no number.")
    given, unit = stated
    alike = [value for value, own in wanted if not (unit and own) or may_be_same(unit, own)]
    if not alike:
        return Verdict.of(False, reason=f"It gives {given:f}, in another currency or unit.")
    is_near = any(abs(given - each) <= tolerance * (abs(each) / 100 if is_share else 1) for each in alike)
    return Verdict.of(is_near, reason=f"It gives {given:f}.")


async def custom(function: UsersFunction, case: Case, response: Response) -> Verdict:
    values = (response.answer, case.good_answers, case.question, case.context, case, response)
    result = await function(dict(zip(OFFERED, values, strict=True)))
    result, reason = result if isinstance(result, tuple) and len(result) == 2 else (result, "")
    result = result.item() if hasattr(result, "dtype") else result
    if isinstance(result, int | float) and 0 <= result <= 1:
        return Verdict.of(result >= 0.5, float(result), str(reason))
    return Verdict("error", reason=f"It returned {result!r:.80}. Return True, False, or a score from 0 to 1.")
