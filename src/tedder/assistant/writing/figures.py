"""Whether a number that a model wrote stands in its evidence."""

import re
from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_UP, Context, Decimal

NUMBER = re.compile(r"(?<![\w.,])\d+(?:[.,'’]\d+)*(?!\d)")
_ANY_NUMBER = re.compile(r"\d+(?:[.,'’]\d+)*")
_SPACED = re.compile(r"\b\d{1,3}(?:[ \u00a0\u202f]\d{3})+\b")
_SCALES = {"k": 3, "thousand": 3, "m": 6, "million": 6, "millionen": 6, "bn": 9, "billion": 9}
_SCALE = re.compile(rf" ?({'|'.join(_SCALES)})\b", re.I)
_WORDS = {
    word: Decimal(value)
    for names, values in [
        ("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen", range(16)),
        (
            "sixteen seventeen eighteen nineteen hundred thousand dozen once twice",
            [16, 17, 18, 19, 100, 1000, 12, 1, 2],
        ),
        ("twenty thirty forty fifty sixty seventy eighty ninety", range(20, 100, 10)),
        ("null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf", range(13)),
        ("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", range(1, 13)),
        ("january february march april may june july august september october november december", range(1, 13)),
    ]
    for word, value in zip(names.split(), values, strict=True)
}
LONGEST_NUMBER = 40
_WIDE = Context(prec=3 * LONGEST_NUMBER, rounding=ROUND_HALF_UP)


def numbers_in(text: str) -> set[Decimal]:
    """Every way in which the text's numbers can be read, and their parts, as of a date or a row."""
    found = {Decimal("".join(match.split())) for match in _SPACED.findall(text)}
    for match in _ANY_NUMBER.finditer(text):
        found.update(_readings(match, text))
        found.update(map(Decimal, re.findall(r"\d+(?:\.\d+)?", match[0])), map(Decimal, re.findall(r"\d+", match[0])))
    return found | {_WORDS[word] for word in re.findall(r"[^\W\d]+", text.lower()) if word in _WORDS}


def stands_in(match: re.Match[str], known: set[Decimal]) -> bool:
    """It may be rounded, or given in millions."""
    readings = list(_readings(match, match.string))
    if not readings:
        return all(Decimal(part) in known for part in re.findall(r"\d+", match[0]))
    if not known.isdisjoint(readings):
        return True
    return any(_rounds_to(reading, known) for reading in readings)


def _rounds_to(written: Decimal, known: Iterable[Decimal]) -> bool:
    near = (each for each in known if written / 2 <= each <= written * 2)
    return any(each.quantize(written, context=_WIDE) == written for each in near)


def _readings(match: re.Match[str], text: str) -> Iterator[Decimal]:
    """As English and as German write numbers."""
    written, scale = re.sub("['’]", "", match[0]), _SCALE.match(text, match.end())
    for thousands, point in (",.", ".,") if len(written) <= LONGEST_NUMBER else ():
        if re.fullmatch(rf"(?:\d+|\d{{1,3}}(?:[{thousands}]\d{{3}})+)(?:[{point}]\d+)?", written):
            number = Decimal(written.replace(thousands, "").replace(point, "."))
            yield number
            if scale:
                yield number.scaleb(_SCALES[scale[1].lower()])
