"""Read numbers in digits, with their signs and scales. ``in_digits`` rewrites those in words first."""

import re
from decimal import Decimal
from functools import lru_cache

from tedder.core.regex import regex
from tedder.evals.judge.units import SIGNS
from tedder.text.language import GERMAN
from tedder.text.number_words import GERMAN_SCALES, SCALES, NumberWords, numbers_in, replace_numbers
from tedder.text.terms import UNSPACED

_ROMAN_NAMES = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX".split()
ROMAN = {name: value for value, name in enumerate(_ROMAN_NAMES, 1)}

_SCALES = GERMAN_SCALES | SCALES | {"bn": 10**9}
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
# A hyphen after a word or number joins or spans; it is a sign only where it stands free.
_SIGN = rf"(?:(?<![^\W{UNSPACED}])(?<![)%-])(?:[-−]|(?<!\d\ )–)[{SIGNS}]?|\bminus\ )"
_SPACED = r"(?<!\d\ )[1-9]\d{0,2}(?:[\ \u00a0\u202f\u2009]\d{3}){1,6}(?![-:/]?\d)(?:[.,]\d+)?"
DIGITS = rf"(?:{_SPACED}|\d+(?:[.,'’]\d+)*|(?<![\w.,)\]])\.\d+)"
SIGNED_DIGITS = rf"{_SIGN}?{DIGITS}"
NUMBER = rf"(?i:{SIGNED_DIGITS}(?:\ ?{_SCALE}){{0,2}}|{_SIGN}?\bone\b)"
_PART = regex(rf"{DIGITS}|[a-z]+")
_GROUPED = regex(r"([1-9]\d{0,2}(?:([.,'’\s])\d{3})(?:\2\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:(?!\2)[.,](\d+))?")
_HAN_DIGITS = str.maketrans("零〇一二两兩三四五六七八九", "0012223456789")
_HAN_SCALES = {"十": 10, "百": 100, "千": 10**3, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_HAN_DIGIT, _HAN_SCALE = "零〇一二两兩三四五六七八九", "".join(_HAN_SCALES)
# Alone, a numeral is as often part of a word, unless a measure word follows. 千克 and 千米 are units.
_HAN_NUMBER = regex(
    rf"(?:(?<![0-9.,])[0-9][0-9,]{{0,15}}(?:\.[0-9]{{1,6}})?[{_HAN_SCALE}]{{1,2}}(?![克米瓦]))+(?:[0-9]{{1,4}})?"
    rf"|[{_HAN_DIGIT}十][{_HAN_DIGIT}{_HAN_SCALE}]{{1,20}}"
    rf"|[{_HAN_DIGIT}十](?=[个個人名天日年月岁歳次件位台本元円周週倍层階号つ]|小时|時|分钟)|(?<!\w)[{_HAN_DIGIT}十](?!\w)"
)


def in_digits(text: str) -> str:
    """The text with its English and Chinese cardinals in digits. "One" stays, since it may be a pronoun."""

    def written(number: NumberWords, words: str) -> str:
        is_word = words.lower() in ("one", "half") or (number.is_ordinal and words.isalpha())
        if is_word or (words[0].isdigit() and " and " not in words):
            return words
        return canonical(Decimal(repr(round(number.value, 6)))) + ("th" if number.is_ordinal else "")

    return replace_numbers(text if text.isascii() else _HAN_NUMBER.sub(_han_in_digits, text), written)


def _han_in_digits(number: re.Match[str]) -> str:
    """三万五千 and 3.5万 as 35000, and 二〇二四 as 2024."""
    total = group = digits = Decimal(0)
    for part in re.findall(r"[0-9.]+|.", number[0].replace(",", "").translate(_HAN_DIGITS)):
        scale = _HAN_SCALES.get(part, 0)
        if not scale:
            digits = Decimal(part) if part.count(".") < 2 else digits
        elif scale < 10**4:
            group, digits = group + (digits or 1) * scale, Decimal(0)
        else:
            total, group, digits = total + (group + digits) * scale, Decimal(0), Decimal(0)
    return canonical(total + group + digits)


@lru_cache(maxsize=10_000)
def word_value(word: str, language: str) -> int | None:
    """The value of one folded word that is an ordinal, or any German number."""
    found = numbers_in([word.replace("funf", "fünf").replace("zwolf", "zwölf")], language) or numbers_in([word])
    is_wanted = found and (found[0].is_ordinal or language == GERMAN) and found[0].value.is_integer()
    return int(found[0].value) if is_wanted else None


def digits_value(written: str, has_comma: bool = False) -> Decimal | None:
    """The value of digits, or None for such as 1.2.3. Only where decimals take a comma is 1.996 more than two."""
    grouped = _GROUPED.fullmatch(written)
    if grouped and (has_comma or not re.fullmatch(r"\d+\.\d+", written)):
        return Decimal(re.sub(r"\D", "", grouped[1]) + "." + (grouped[3] or ""))
    return Decimal(written.replace(",", ".")) if re.fullmatch(r"(?:\d*+[.,])?\d+", written) else None


def number_value(written: str, has_comma: bool = False) -> Decimal | None:
    """The value of a match of ``NUMBER``."""
    value = Decimal(1)
    for part in _PART.findall(written.lower()):
        if part in _SCALES:
            value *= _SCALES[part]
        elif not part.isalpha():
            if (digits := digits_value(part, has_comma)) is None:
                return None
            value = digits
    return value.copy_negate() if value and written.lower().startswith(("-", "−", "–", "minus")) else value


def canonical(value: Decimal) -> str:
    """One spelling for each value: no exponent, and no zeros that say nothing."""
    written = f"{value:f}"
    return written.rstrip("0").rstrip(".") if "." in written else written
