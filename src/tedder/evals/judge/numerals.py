"""Read numbers that are written in digits or in words."""

import re
from decimal import Decimal


def _counted(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * place for place, word in enumerate(words.split())}


_SMALL = _counted("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen", 0)
_SMALL |= _counted("sixteen seventeen eighteen nineteen", 16)
_TENS = _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SCALES |= {"tausend": 10**3, "millionen": 10**6, "mio": 10**6, "milliarden": 10**9, "mrd": 10**9, "bn": 10**9}

_GERMAN_ONES = _counted("ein zwei drei vier funf sechs sieben acht neun", 1)
_GERMAN_TENS = _counted("zwanzig dreissig vierzig funfzig sechzig siebzig achtzig neunzig", 20, 10)
GERMAN_NUMBERS = (
    _counted("null eins zwei drei vier funf sechs sieben acht neun zehn elf zwolf dreizehn vierzehn funfzehn", 0)
    | _counted("sechzehn siebzehn achtzehn neunzehn", 16)
    | _GERMAN_TENS
    | {f"{one}und{ten}": m + n for one, m in _GERMAN_ONES.items() for ten, n in _GERMAN_TENS.items()}
    | {"hundert": 100, "tausend": 1000}
)
ORDINALS = _counted("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1)
ORDINALS |= _counted("thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth", 13)
ROMAN = _counted("I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX", 1)

_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(list(_SMALL)[1:10])})\b)?|{'|'.join(_SMALL)})\b"
# A hyphen after a word or number joins or spans; it is a sign only where it stands free.
_SIGN = r"(?:(?<![\w)%-])[-−][$€£]?|\bminus\ )"
DIGITS = r"(?:\d{1,3}(?:[\u00a0\u202f\u2009]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,'’]\d+)*|(?<![\w.,)\]])\.\d+)"
SIGNED_DIGITS = rf"{_SIGN}?{DIGITS}"
NUMBER = (
    rf"(?i:{SIGNED_DIGITS}(?:\ ?{_SCALE}){{0,2}}"
    rf"|{_SIGN}?\b(?:{_BELOW_100}|(?:a\ )?(?=dozen|hundred|thousand|[mb]illion){_SCALE})"
    rf"(?:\ {_SCALE}(?:(?:\ and)?\ {_BELOW_100})?){{0,8}})"
)
_PART = re.compile(rf"{DIGITS}|[a-z]+")
_GROUPED = re.compile(r"([1-9]\d{0,2}(?:([.,'’\s])\d{3})(?:\2\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:(?!\2)[.,](\d+))?")


def digits_value(written: str, german: bool = False) -> Decimal | None:
    """None for what is no single number, such as 1.2.3. Only in German is 1.996 more than two."""
    grouped = _GROUPED.fullmatch(written)
    if grouped and (german or not re.fullmatch(r"\d+\.\d+", written)):
        return Decimal(re.sub(r"\D", "", grouped[1]) + "." + (grouped[3] or ""))
    return Decimal(written.replace(",", ".")) if re.fullmatch(r"(?:\d*+[.,])?\d+", written) else None


def number_value(written: str, german: bool = False) -> Decimal | None:
    """The value of a match of ``NUMBER``."""
    total = group = Decimal(0)
    for part in _PART.findall(written.lower()):
        if (scale := _SCALES.get(part, 0)) > 100:
            total, group = total + (group or 1) * scale, Decimal(0)
        elif scale:
            group = (group or Decimal(1)) * scale
        elif part.isalpha():
            group += _SMALL.get(part) or _TENS.get(part, 0)
        elif (value := digits_value(part, german)) is None:
            return None
        else:
            group = value
    # Arithmetic would round a very long number, so one that needs none gets none.
    value = total + group if total else group
    return value.copy_negate() if value and written.lower().startswith(("-", "−", "minus")) else value


def canonical(value: Decimal) -> str:
    """One spelling for each value: no exponent, and no zeros that say nothing."""
    written = f"{value:f}"
    return written.rstrip("0").rstrip(".") if "." in written else written
