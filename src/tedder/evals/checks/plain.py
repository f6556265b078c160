"""Checks of an answer's words and numbers against one good answer. Each gives a score from 0 to 1."""

import re
from collections import Counter
from decimal import Decimal

from tedder.evals.judge.text import numbers, plain_words

_ITEM_BREAK = re.compile(r"[;\n•]|,(?!\d{3}\b)|\band\b|\bund\b", re.I)
_BULLET = re.compile(r"(?m)^[^\S\n]*\d{1,3}[.)]\s")
_SIGN_IN_NAME = re.compile(r"(?<=[^\W\d])(?:\+\+?|#)(?![\w+#])")


def _spelt_out(answer: str, good: str) -> tuple[str, str]:
    """What tells C++ from C#, and plan A from plan B, is neither punctuation nor an article."""
    ends_in_letter = re.search(r"\w[ -][Aa]\W*$", good)

    def spelt(text: str) -> str:
        text = _SIGN_IN_NAME.sub(lambda sign: sign[0].replace("+", "plus").replace("#", "sharp"), text)
        return re.sub(r"(?<=\w)\W+[Aa]\b", " lettera", text) if ends_in_letter else text

    return spelt(answer), spelt(good)


def _words(text: str) -> list[str]:
    """A text of only signs or articles, such as "A" or "++", stands for itself."""
    return plain_words(text) or text.casefold().split()


def exact(answer: str, good: str) -> float:
    answer, good = _spelt_out(answer, good)
    return float(_words(answer.rstrip(".")) == _words(good.rstrip(".")))


def contains(answer: str, good: str) -> float:
    """As whole words, so that 12 is not found in 120."""
    answer, good = _spelt_out(answer, good)
    if wanted := plain_words(good):
        return float(f" {' '.join(wanted)} " in f" {' '.join(plain_words(answer))} ")
    return float(bool(re.search(rf"(?<!\w){re.escape(good)}(?!\w)", answer)))


def f1(answer: str, good: str) -> float:
    given, wanted = map(_words, _spelt_out(answer, good))
    return 2 * (Counter(given) & Counter(wanted)).total() / max(1, len(given) + len(wanted))


def same_set(answer: str, good: str) -> float:
    """The share of all items that are in both. A lead-in that ends in a colon is passed over."""
    given, wanted = _items(re.sub(r"\A[^:\n,;]*:(?!\d)", "", answer) if ":" not in good else answer), _items(good)
    return len(given & wanted) / max(1, len(given | wanted))


def _items(text: str) -> set[tuple[str, ...]]:
    return {
        tuple(_words(_spelt_out(item, item)[0]))
        for item in _ITEM_BREAK.split(_BULLET.sub("", text))
        if item.strip(" .-*\r\t")
    }


def stated_number(answer: str, question: str, wanted: list[Decimal]) -> Decimal | None:
    """The first that does not merely repeat the question, so that a list of guesses does not pass."""
    asked = set(numbers(question))
    given = numbers(answer)
    return next((each for each in given if each not in asked), next((each for each in given if each in wanted), None))
