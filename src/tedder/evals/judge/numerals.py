"""Read numbers in digits, with their signs and scales. ``in_digits`` rewrites those in words first."""

import re
from decimal import Decimal
from functools import lru_cache

from tedder.text.language import GERMAN
from tedder.text.number_words import GERMAN_SCALES, SCALES, NumberWords, numbers_in, replace_numbers

_ROMAN_NAMES = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX".split()
ROMAN = {name: value for value, name in enumerate(_ROMAN_NAMES, 1)}

_SCALES = GERMAN_SCALES | SCALES | {"bn": 10**9}
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
# A hyphen after a word or number joins or spans; it is a sign only where it stands free.
_SIGN = r"(?:(?<![\w)%-])[-−][$€£]?|\bminus\ )"
DIGITS = r"(?:\d{1,3}(?:[\u00a0\u202f\u2009]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,'’]\d+)*|(?<![\w.,)\]])\.\d+)"
SIGNED_DIGITS = rf"{_SIGN}?{DIGITS}"
NUMBER = rf"(?i:{SIGNED_DIGITS}(?:\ ?{_SCALE}){{0,2}}|{_SIGN}?\bone\b)"
_PART = re.compile(rf"{DIGITS}|[a-z]+")
_GROUPED = re.compile(r"([1-9]\d{0,2}(?:([.,'’\s])\d{3})(?:\2\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:(?!\2)[.,](\d+))?")


def in_digits(text: str) -> str:
    """The text with its English cardinals in digits. "One" stays, since it may be a pronoun."""

    def written(number: NumberWords, words: str) -> str:
        is_word = words.lower() in ("one", "half") or (number.is_ordinal and words.isalpha())
        if is_word or (words[0].isdigit() and " and " not in words):
            return words
        return canonical(Decimal(repr(round(number.value, 6)))) + ("th" if number.is_ordinal else "")

    return replace_numbers(text, written)


@lru_cache(maxsize=10_000)
def word_value(word: str, language: str) -> int | None:
    """The value of one folded word that is an ordinal, or any German number."""
    found = numbers_in([word.replace("funf", "fünf").replace("zwolf", "zwölf")], language) or numbers_in([word])
    is_wanted = found and (found[0].is_ordinal or language == GERMAN) and found[0].value.is_integer()
    return int(found[0].value) if is_wanted else None


def digits_value(written: str, german: bool = False) -> Decimal | None:
    """The value of digits, or None for such as 1.2.3. Only in German is 1.996 more than two."""
    grouped = _GROUPED.fullmatch(written)
    if grouped and (german or not re.fullmatch(r"\d+\.\d+", written)):
        return Decimal(re.sub(r"\D", "", grouped[1]) + "." + (grouped[3] or ""))
    return Decimal(written.replace(",", ".")) if re.fullmatch(r"(?:\d*+[.,])?\d+", written) else None


def number_value(written: str, german: bool = False) -> Decimal | None:
    """The value of a match of ``NUMBER``."""
    value = Decimal(1)
    for part in _PART.findall(written.lower()):
        if part in _SCALES:
            value *= _SCALES[part]
        elif not part.isalpha():
            if (digits := digits_value(part, german)) is None:
                return None
            value = digits
    return value.copy_negate() if value and written.lower().startswith(("-", "−", "minus")) else value


def canonical(value: Decimal) -> str:
    """One spelling for each value: no exponent, and no zeros that say nothing."""
    written = f"{value:f}"
    return written.rstrip("0").rstrip(".") if "." in written else written
