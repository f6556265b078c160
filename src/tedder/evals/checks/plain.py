"""Checks of an answer's words and numbers against one good answer. Each gives a score from 0 to 1."""

import re
from collections import Counter
from decimal import Decimal

from tedder.core.regex import regex
from tedder.evals.judge.text import amounts, numbers, plain_words, words_with_units
from tedder.evals.judge.units import SIGNS, Unit, may_be_same

_ITEM_BREAK = regex(rf"[;\n•、，；]|,(?!\d{{3}}\b|(?<=\d,)\d\d? ?[%{SIGNS}])|\band\b|\bund\b", re.I)
_BULLET = regex(r"(?m)^[^\S\n]*\d{1,3}[.)]\s")
_TELLING_SIGN = regex(
    rf"""(?<=[^\W\d])(?:\+\+?|\#)(?![\w+\#])|(?:(?<=\b[A-Z])|(?<=\b[A-Z]{{2}}))[-−](?![\w-])
    |(?:(?<![-=<>])[<>]=?|!=|[≤≥≠±])(?=\ ?[-−{SIGNS}]?\d)|(?:(?<=\d)|(?<=\d\ ))[+×÷^](?=\ ?\d)|(?<=\d)\*(?=\d)""",
    re.VERBOSE,
)
_TAG = regex(r"</?[A-Za-z][^<>]{0,200}>")
_SIGN_NAMES = {"+": "plus", "++": "plusplus", "#": "sharp", "-": "minus", "−": "minus", "<": " below", ">": " above"}
_SIGN_NAMES |= {"<=": " atmost", "≤": " atmost", ">=": " atleast", "≥": " atleast", "!=": " unequal", "≠": " unequal"}
_SIGN_NAMES |= {"±": " plusminus", "×": "times", "*": "times", "÷": "over", "^": "power"}


def _spelt_out(answer: str, good: str) -> tuple[str, str]:
    """What tells C++ from C#, <5 from >5, and plan A from plan B, is neither punctuation nor an article."""
    ends_in_letter = re.search(r"\w[ -][Aa]\W*$", good)

    def spelt(text: str) -> str:
        text = _TELLING_SIGN.sub(lambda sign: _SIGN_NAMES[sign[0]], _TAG.sub(lambda tag: tag[0][:-1] + " ", text))
        return re.sub(r"(?<=\w)\W+[Aa]\b", " lettera", text) if ends_in_letter else text

    return spelt(answer), spelt(good)


def _words(text: str) -> list[str]:
    """A text of only signs or articles, such as "A" or "++", stands for itself."""
    return plain_words(text) or text.casefold().split()


def _comparable(answers: list[str], goods: list[str]) -> tuple[list[list[str]], list[list[str]]]:
    """The words of each text. Currencies and shares count if both sides have some: 40 is $40, but €40 is not."""
    given, wanted = ([words_with_units(text) for text in side] for side in (answers, goods))
    if not (_units(given) and (units := _units(wanted))):
        return list(map(_words, answers)), list(map(_words, goods))
    return [_fused(words, units) for words in given], [_fused(words, units) for words in wanted]


def _units(texts: list[list[tuple[str, Unit | None]]]) -> list[Unit]:
    return [unit for words in texts for _, unit in words if unit]


def _fused(words: list[tuple[str, Unit | None]], wanted: list[Unit]) -> list[str]:
    """Each amount as one word, in the wanted unit that its own may stand for."""

    def name(unit: Unit) -> str:
        return (unit if unit in wanted else next((each for each in wanted if may_be_same(each, unit)), unit)).dimension

    return [f"{word}:{name(unit)}" if unit else word for word, unit in words]


def exact(answer: str, good: str) -> float:
    answer, good = _spelt_out(answer, good)
    given, wanted = _comparable([answer.rstrip(".")], [good.rstrip(".")])
    ours, theirs = (set(text) & set(SIGNS) for text in (good, answer))
    return float(given == wanted and not (ours and theirs and ours != theirs))


def contains(answer: str, good: str) -> float:
    """As whole words, so that 12 is not found in 120, nor $40 in "40 days"."""
    answer, good = _spelt_out(answer, good)
    if not (wanted := plain_words(good)):
        is_word = any(map(str.isalnum, good))
        return float(bool(re.search(rf"(?<!\w){re.escape(good)}(?!\w)", answer)) if is_word else good in answer)
    if units := _units([priced := words_with_units(good)]):
        given, wanted = _fused(words_with_units(answer), units), _fused(priced, units)
        if given == plain_words(good):
            return 1.0
    else:
        given = plain_words(answer)
    return float(f" {' '.join(wanted)} " in f" {' '.join(given)} ")


def f1(answer: str, good: str) -> float:
    answer, good = _spelt_out(answer, good)
    (given,), (wanted,) = _comparable([answer], [good])
    return 2 * (Counter(given) & Counter(wanted)).total() / max(1, len(given) + len(wanted))


def same_set(answer: str, good: str) -> float:
    """The share of all items that are in both. A lead-in that ends in a colon is passed over."""
    listed = re.sub(r"\A[^:\n,;]*:(?!\d)", "", answer) if ":" not in good else answer
    given, wanted = (set(map(tuple, side)) for side in _comparable(_items(listed), _items(good)))
    return len(given & wanted) / max(1, len(given | wanted))


def _items(text: str) -> list[str]:
    return [_spelt_out(item, item)[0] for item in _ITEM_BREAK.split(_BULLET.sub("", text)) if item.strip(" .-*\r\t")]


def stated_amount(answer: str, question: str, wanted: list[Decimal]) -> tuple[Decimal, Unit | None] | None:
    """The first that does not merely repeat the question, so that a list of guesses does not pass."""
    asked, given = set(numbers(question)), amounts(answer)
    repeated = next((each for each in given if each[0] in wanted), None)
    return next((each for each in given if each[0] not in asked), repeated)
