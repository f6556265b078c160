"""Words and numbers in a form that can be compared. Imports nothing heavy."""

import re
import unicodedata
from decimal import Decimal

from tedder.core.regex import regex
from tedder.evals.judge.numerals import NUMBER, SIGNED_DIGITS, canonical, in_digits, number_value
from tedder.evals.judge.units import CURRENCY, MONEY_AND_SHARES, SIGNS, Unit
from tedder.text.terms import ACCENTS, PLAIN_LETTERS, UNSPACED

ARTICLES = frozenset({"a", "an", "the"})
CITATION = regex(r"\[\^?\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,20}\^?\]|【[^】]{1,40}】")
SINGLES = UNSPACED + "\uac00-\ud7a3"
"""Scripts that are compared character by character. Korean has spaces, but joins its particles to the word."""
LETTER = rf"(?:[^\W\d_{SINGLES}]|[\u0900-\u0963\u0970-\u0dff])"

_PLAIN = regex(rf"({SIGNED_DIGITS})|[{SINGLES}]|{LETTER}+")
_AFTER_AMOUNT = "|".join(map(re.escape, sorted(MONEY_AND_SHARES, key=len, reverse=True)))
_AMOUNT = regex(
    rf"(?:(?P<before>{CURRENCY}) ?)?(?P<number>{NUMBER})(?i: ?(?P<after>{_AFTER_AMOUNT})(?!{LETTER}|(?<=[{SIGNS}])\d))?"
)
_APOSTROPHE = regex(r"(?<=[^\W\d])['’](?=[^\W\d])")
_INITIALS = regex(r"(?<![\w.])(?:[^\W\d_]\.){2,}")
_GROUPING_SPACE = regex(r"(?<=\d)[\u00a0\u202f\u2009](?=\d{3}(?!\d))")
_SUPERSCRIPT = regex("(?<=[0-9])(?=[⁰¹²³⁴-⁹¼-¾])")


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    # Unicode's plain forms would part 1 996, and make 102 of 10².
    text = _SUPERSCRIPT.sub(" ", _GROUPING_SPACE.sub("'", text))
    return unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFKD", text)))


def folded(text: str) -> str:
    return text.casefold().translate(PLAIN_LETTERS)


def joined_up(text: str) -> str:
    """The text with initials and apostrophes closed up: U.S. as US, and O'Neil as ONeil."""
    return _APOSTROPHE.sub("", _INITIALS.sub(lambda initials: initials[0].replace(".", "") + " ", text))


def plain_words(text: str) -> list[str]:
    """Words without case, accents, punctuation, citations or English articles. 1,996 is 1996, and 3.50 is 3.5."""
    words: list[str] = []
    for found in _PLAIN.finditer(joined_up(folded(without_accents(CITATION.sub(" ", text))))):
        if found[1]:
            value = number_value(found[1])
            words += found[1].split(",") if value is None else [canonical(value)]
        elif found[0] not in ARTICLES:
            words.append(found[0])
    return words


def words_with_units(text: str) -> list[tuple[str, Unit | None]]:
    """The plain words, with each currency or share as the unit of its number: €40 and 40 euros are alike."""
    text = without_accents(CITATION.sub(" ", text))
    found: list[tuple[str, Unit | None]] = []
    done = 0
    for amount in _AMOUNT.finditer(text):
        if (unit := _unit_of(amount)) and (value := number_value(amount["number"])) is not None:
            found += [*((word, None) for word in plain_words(text[done : amount.start()])), (canonical(value), unit)]
            done = amount.end()
    return found + [(word, None) for word in plain_words(text[done:])]


def amounts(text: str) -> list[tuple[Decimal, Unit | None]]:
    """The numbers in digits or words, in order, each with its currency or share. 1,2,3 and 14.05.2024 are three."""
    found: list[tuple[Decimal, Unit | None]] = []
    for amount in _AMOUNT.finditer(in_digits(without_accents(CITATION.sub(" ", text)))):
        value, unit = number_value(amount["number"]), _unit_of(amount)
        values = map(Decimal, re.findall(r"\d+", amount["number"])) if value is None else [value]
        found += [(each, unit) for each in values]
    return found


def numbers(text: str) -> list[Decimal]:
    return [value for value, _ in amounts(text)]


def _unit_of(amount: re.Match[str]) -> Unit | None:
    """The sign may stand within the number, as in -$5. What follows is the more exact, as in $5 CAD."""
    name = amount["after"] or amount["before"] or re.sub(f"[^{SIGNS}]", "", amount["number"])
    return MONEY_AND_SHARES.get(name.lower())
