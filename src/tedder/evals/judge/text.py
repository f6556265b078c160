"""Words and numbers in a form that can be compared. Imports nothing heavy."""

import re
import unicodedata
from decimal import Decimal

from tedder.evals.judge.numerals import NUMBER, SIGNED_DIGITS, canonical, in_digits, number_value
from tedder.text.terms import ACCENTS, PLAIN_LETTERS, UNSPACED

ARTICLES = frozenset({"a", "an", "the"})
CITATION = re.compile(r"\[\^?\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,20}\^?\]|【[^】]{1,40}】")
LETTER = rf"(?:[^\W\d_{UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])"

_PLAIN = re.compile(rf"({SIGNED_DIGITS})|[{UNSPACED}]|{LETTER}+")
_NUMBER = re.compile(NUMBER)
_APOSTROPHE = re.compile(r"(?<=[^\W\d])['’](?=[^\W\d])")
_INITIALS = re.compile(r"(?<![\w.])(?:[^\W\d_]\.){2,}")
_GROUPING_SPACE = re.compile(r"(?<=\d)[\u00a0\u202f\u2009](?=\d{3}(?!\d))")
_SUPERSCRIPT = re.compile("(?<=[0-9])(?=[⁰¹²³⁴-⁹¼-¾])")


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


def numbers(text: str) -> list[Decimal]:
    """The numbers in digits or English words, in order. 1,2,3 and 14.05.2024 are three each."""
    values: list[Decimal] = []
    for written in _NUMBER.findall(in_digits(without_accents(CITATION.sub(" ", text)))):
        value = number_value(written)
        values += map(Decimal, re.findall(r"\d+", written)) if value is None else [value]
    return values
