"""Whether a number that a model wrote stands in its evidence."""

import re
from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_UP, Context, Decimal

from tedder.core.regex import regex
from tedder.text.english import BELOW_TWENTY, MONTH_NAMES, ORDINAL_NAMES, TENS

NUMBER = regex(r"(?:(?<![\w.,])|(?<=USD|EUR|GBP|CHF))\d+(?:[.,'’]\d+)*(?!\d)")
_ANY_NUMBER = regex(r"\d+(?:[.,'’]\d+)*")
_SPACED = regex(r"\b\d{1,3}(?:[ \u00a0\u202f]\d{3})+\b")
_SCALES = {"k": 3, "thousand": 3, "m": 6, "million": 6, "millionen": 6, "bn": 9, "billion": 9}
_SCALE = regex(rf" ?({'|'.join(_SCALES)})\b", re.I)
_WORDS = {
    word.lower(): Decimal(value)
    for names, values in [
        (BELOW_TWENTY, range(20)),
        (TENS, range(20, 100, 10)),
        ("hundred thousand dozen once twice".split(), [100, 1000, 12, 1, 2]),
        ("null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf".split(), range(13)),
        (ORDINAL_NAMES[:12], range(1, 13)),
        (MONTH_NAMES, range(1, 13)),
    ]
    for word, value in zip(names, values, strict=True)
}
_CARDINAL = "|".join([*BELOW_TWENTY, *TENS])
_MULTIPLES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_MULTIPLE = "|".join(_MULTIPLES)
_SPELT = regex(rf"\b(?:a|{_CARDINAL})(?:(?:\s+and)?[\s-]+(?:{_CARDINAL}|{_MULTIPLE})\b){{1,12}}")
LONGEST_NUMBER = 40
_WIDE = Context(prec=3 * LONGEST_NUMBER, rounding=ROUND_HALF_UP)


def numbers_in(text: str) -> set[Decimal]:
    """Every way in which the text's numbers can be read, and their parts, as of a date or a row."""
    found = {Decimal("".join(match.split())) for match in _SPACED.findall(text)}
    for match in _ANY_NUMBER.finditer(text):
        found.update(_readings(match, text))
        found.update(map(Decimal, re.findall(r"\d+(?:\.\d+)?", match[0])), map(Decimal, re.findall(r"\d+", match[0])))
    found.update(map(_spelt_out, _SPELT.findall(text.lower())))
    return found | {_WORDS[word] for word in re.findall(r"[^\W\d]+", text.lower()) if word in _WORDS}


def stands_in(match: re.Match[str], known: set[Decimal]) -> bool:
    """It may be rounded, or given in millions."""
    readings = list(_readings(match, match.string))
    if not readings:
        return all(Decimal(part) in known for part in re.findall(r"\d+", match[0]))
    if _SCALE.match(match.string, match.end()):
        # "4.5 billion" may come from a column of billions, but not from "4.5 million".
        bare, scaled = readings[::2], readings[1::2]
        is_scaled_otherwise = any(each.scaleb(power) in known for each in bare for power in _SCALES.values())
        readings = scaled if is_scaled_otherwise else readings
    return not known.isdisjoint(readings) or any(_rounds_to(reading, known) for reading in readings)


def _spelt_out(words: str) -> Decimal:
    """Such as "two hundred and twenty-five"."""
    total = group = Decimal(0)
    for word in re.findall(r"\w+", words):
        if word == "hundred":
            group = (group or Decimal(1)) * 100
        elif word in _MULTIPLES:
            total, group = total + (group or 1) * _MULTIPLES[word], Decimal(0)
        else:
            group += _WORDS.get(word, 0)
    return total + group


def _rounds_to(written: Decimal, known: Iterable[Decimal]) -> bool:
    near = (each for each in known if written / 2 <= each <= written * 2)
    return any(each.quantize(written, context=_WIDE) == written for each in near)


def _readings(match: re.Match[str], text: str) -> Iterator[Decimal]:
    """As English and as German write numbers. Before "million" and the like, each is given bare and then scaled."""
    written, scale = re.sub("['’]", "", match[0]), _SCALE.match(text, match.end())
    for thousands, point in (",.", ".,") if len(written) <= LONGEST_NUMBER else ():
        if re.fullmatch(rf"(?:\d+|\d{{1,3}}(?:[{thousands}]\d{{3}})+)(?:[{point}]\d+)?", written):
            number = Decimal(written.replace(thousands, "").replace(point, "."))
            yield number
            if scale:
                yield number.scaleb(_SCALES[scale[1].lower()])
