"""Numbers in words, such as "two hundred and five" or "a third", rewritten in digits."""

import re
from decimal import Decimal

from tedder.text.english import BELOW_TWENTY, ORDINAL_NAMES, TENS

_VALUES = {word: n for n, word in enumerate(BELOW_TWENTY)} | {word: 20 + 10 * n for n, word in enumerate(TENS)}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_MULTIPLES = {"hundred": 100, "dozen": 12}
_ORDINALS = {word: n for n, word in enumerate(ORDINAL_NAMES[1:10], 2)}
_PARTS = {word: n for word, n in _ORDINALS.items() if n > 2} | {"half": 2, "halve": 2, "quarter": 4, "hundredth": 100}

_DIGIT = "|".join(BELOW_TWENTY[:10])
_BELOW_100 = rf"(?:(?:{'|'.join(TENS)})(?:[ -](?:{'|'.join(BELOW_TWENTY[1:10])})\b)?|{'|'.join(BELOW_TWENTY)})\b"
_BIG = rf"(?:{'|'.join(_SCALES | _MULTIPLES)})\b"
_NUMBER = (
    rf"(?<![\w.])(?:(?:(?:{_BELOW_100}|\d+(?:\.\d+)?|a) )?{_BIG}(?: {_BIG}| (?:and )?{_BELOW_100})*|{_BELOW_100})"
    rf"(?: point(?: (?:{_DIGIT})\b)+(?: {_BIG})?)?"
)
_PART = "|".join(_PARTS)


def in_digits(text: str) -> str:
    text = re.sub(rf"\b({'|'.join(_ORDINALS)})(?= power| root)", lambda m: f"{_ORDINALS[m[1]]}th", text)
    text = re.sub(rf"(?<=to the )({'|'.join(_ORDINALS)})\b", lambda m: f"{_ORDINALS[m[1]]}th", text)
    text = re.sub(r"\bhalf a (?=[a-z])", "0.5 ", text)
    text = re.sub(_NUMBER, lambda m: _number(m[0]), text)
    text = re.sub(rf"\b(\d+) and (an?|\d+)[ -]({_PART})s?\b", lambda m: f"({m[1]} + {_part(m[2], m[3])})", text)
    text = re.sub(rf"\b(?:(an?|\d+)[ -])?({_PART})s?\b(?= ?(\d)?)", _fraction, text)
    return re.sub(r"(?<![\d./])(\d+) (\d+/\d+)\b", r"(\1 + \2)", text)


def _fraction(found: re.Match[str]) -> str:
    return f"({_part(found[1], found[2])})" + (" of" if found[3] else "")


def _part(count: str | None, name: str) -> str:
    return f"{count if count and count.isdigit() else 1}/{_PARTS[name]}"


def _number(words: str) -> str:
    total = group = Decimal(0)
    place: Decimal | None = None
    for word in re.split("[ -]", words):
        if word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], Decimal(0)
        elif word in _MULTIPLES:
            group = (group or Decimal(1)) * _MULTIPLES[word]
        elif word == "point":
            place = Decimal(1)
        elif place:
            place /= 10
            group += place * _VALUES[word]
        elif word not in ("a", "and"):
            group += Decimal(_VALUES.get(word, word))
    return f"{total + group:f}"
