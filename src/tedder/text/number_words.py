"""Read numbers that are written in English or German words.

text2num reads the cardinals and ordinals. This module adds fractions and scales: "two and a half million", "a dozen".
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from text_to_num import find_numbers

from tedder.core.regex import regex
from tedder.text.language import ENGLISH, GERMAN

SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
GERMAN_SCALES = {"dutzend": 12, "hundert": 100, "tausend": 10**3, "million": 10**6, "millionen": 10**6, "mio": 10**6}
GERMAN_SCALES |= {"milliarde": 10**9, "milliarden": 10**9, "mrd": 10**9, "billion": 10**12, "billionen": 10**12}

_ARTICLES = frozenset("a an ein eine einem einen einer".split())
_AND = frozenset({"and", "und"})
_HALF = frozenset("half halb halbe halben halbes".split())
_ONE_AND_A_HALF = frozenset({"anderthalb", "eineinhalb"})
_PARTS = {"half": 2, "halves": 2, "quarter": 4, "quarters": 4, "drittel": 3, "viertel": 4, "fünftel": 5, "zehntel": 10}
# text2num takes these for numbers, but they name no one amount.
_VAGUE = frozenset("o ein ones tens hundreds thousands millions billions".split())
_DIGITS = regex(r"\d{1,15}(?:[.,]\d{1,2}|\.\d{1,9})?", re.ASCII)
_GROUPED = regex(r"\d{1,3}(?:,\d{3}){1,4}(?:\.\d{1,9})?", re.ASCII)
_WORD = regex(r"\d+(?:[.,]\d+)*|[^\W\d_]+(?:['’][^\W\d_]+)?|[^\s-]|(?<![^\W\d_])-|-(?![^\W\d_])")


@dataclass(frozen=True)
class NumberWords:
    """A number that the tokens ``words[start:end]`` spell."""

    start: int
    end: int
    value: float
    is_ordinal: bool = False


def numbers_in(words: Sequence[str], language: str = ENGLISH, *, all_fractions: bool = False) -> list[NumberWords]:
    """The numbers that lower-case tokens spell, in order. Hyphenated words must already be split.

    Digits count only as part of such a number, as in "2.5 million". "A third" and "three quarters" are fractions only
    before "of", since "a third party" and "the last three quarters" are not, unless ``all_fractions`` is set.
    Other languages are read as English.

    >>> numbers_in("over two hundred and five orders".split())
    [NumberWords(start=1, end=5, value=205.0, is_ordinal=False)]
    """
    reader = _Reader(words, language, all_fractions)
    found: list[NumberWords] = []
    at = 0
    while at < len(words):
        if number := reader.number(at):
            found.append(number)
        at = number.end if number else at + 1
    return found


def number_of(text: str, language: str = ENGLISH) -> float | None:
    """The value of a text that is one number in words and nothing else, such as "twenty-first"."""
    words = _WORD.findall(text.lower())
    found = numbers_in(words, language)
    return found[0].value if found and found[0].end - found[0].start == len(words) else None


def replace_numbers(
    text: str, write: Callable[[NumberWords, str], str], language: str = ENGLISH, *, all_fractions: bool = False
) -> str:
    """The text with each number in words replaced by ``write(number, its words)``."""
    tokens = list(_WORD.finditer(text))
    pieces, done = [], 0
    for number in numbers_in([token[0].lower() for token in tokens], language, all_fractions=all_fractions):
        start, end = tokens[number.start].start(), tokens[number.end - 1].end()
        pieces += [text[done:start], write(number, text[start:end])]
        done = end
    return "".join(pieces) + text[done:]


class _Token:
    """A word as text2num wants it."""

    def __init__(self, word: str) -> None:
        self._word = word

    def text(self) -> str:
        return self._word

    def nt_separated(self, previous: "_Token") -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


class _Reader:
    """Joins text2num's numbers with the scales and fractions around them. Each step gives a value and where it ends."""

    def __init__(self, words: Sequence[str], language: str, all_fractions: bool) -> None:
        self._all_fractions = all_fractions
        self._words = words
        self._is_german = language == GERMAN
        self._scales = GERMAN_SCALES if self._is_german else SCALES
        tokens = [_Token("," if self._is_hidden(at) else word) for at, word in enumerate(words)]
        self._plain = {each.start: each for each in find_numbers(tokens, GERMAN if self._is_german else ENGLISH, 0)}

    def number(self, start: int) -> NumberWords | None:
        if (plain := self._plain.get(start)) and plain.is_ordinal:
            return None if plain.text.endswith("s") else NumberWords(start, plain.end, plain.value, is_ordinal=True)
        if not (group := self._group(start)):
            return None
        total, end, scale = group
        if end == start + 1 and self._word(start)[0].isdigit():
            return None
        # "Two million three hundred thousand and five": each further group is worth less than the last one's scale.
        while scale >= 1000 and (after := end + (self._word(end) in _AND)) in self._plain:
            if not (group := self._group(after)) or group[0] >= scale:
                break
            total, end, scale = total + group[0], group[1], group[2]
        return NumberWords(start, end, float(total))

    def _group(self, at: int) -> tuple[Fraction, int, int] | None:
        """An amount times the scales after it, and their product."""
        if not (amount := self._amount(at)):
            return None
        (value, end), scale, last = amount, 1, 1
        while (factor := self._scales.get(self._word(end), 0)) > last:
            scale, last, end = scale * factor, factor, end + 1
        return value * scale, end, scale

    def _amount(self, at: int) -> tuple[Fraction, int] | None:
        word = self._word(at)
        if fraction := self._fraction(at):
            # "Half a million" and "a quarter of a million" run on to their scale.
            scale_at = fraction[1] + (self._word(fraction[1]) == "of") + 1
            runs_on = self._word(scale_at - 1) in _ARTICLES and self._word(scale_at) in self._scales
            return (fraction[0], scale_at) if runs_on else fraction
        if word in _ONE_AND_A_HALF:
            return Fraction(3, 2), at + 1
        if word in _ARTICLES and self._word(at + 1) in self._scales:
            return self._cardinal(at + 1) or (Fraction(1), at + 1)
        if not (whole := self._cardinal(at)):
            return (Fraction(1), at) if word in self._scales else None
        if self._word(whole[1]) in _AND and (fraction := self._fraction(whole[1] + 1, is_sure=True)):
            return whole[0] + fraction[0], fraction[1]
        return whole

    def _cardinal(self, at: int) -> tuple[Fraction, int] | None:
        if _GROUPED.fullmatch(word := self._word(at)) and not self._is_german:
            return Fraction(word.replace(",", "")), at + 1
        if _DIGITS.fullmatch(word):
            return Fraction(word.replace(",", ".")), at + 1
        plain = self._plain.get(at)
        return (Fraction(str(plain.value)), plain.end) if plain and not plain.is_ordinal else None

    def _fraction(self, at: int, is_sure: bool = False) -> tuple[Fraction, int] | None:
        is_article = self._word(at) in _ARTICLES
        if self._word(at + is_article) in _HALF:
            is_period = (before := self._plain.get(at - 1)) and before.is_ordinal
            return None if is_period else (Fraction(1, 2), at + is_article + 1)
        if not (counted := (Fraction(1), at + 1) if is_article else self._cardinal(at)):
            return None
        count, end = counted
        name, plain = self._word(end), self._plain.get(end)
        is_part = plain and plain.is_ordinal and plain.value > 2 and plain.end == end + 1 and not self._is_german
        parts = int(plain.value) if plain and is_part else _PARTS.get(name)
        if not parts or not (self._is_german or count == 1 or name.endswith("s")):
            return None
        is_ambiguous = not (self._is_german or self._all_fractions) and (is_article or name.startswith("quarter"))
        return None if is_ambiguous and not is_sure and self._word(end + 1) != "of" else (count / parts, end + 1)

    def _is_hidden(self, at: int) -> bool:
        """Whether text2num must not see a word. It would read "between twenty and five" as 25."""
        word = self._word(at)
        if word == "and":
            return self._word(at - 1) != "hundred" or self._word(at + 2) == "hundred"
        return word in _VAGUE or self._scales.get(word, 0) >= 1000

    def _word(self, at: int) -> str:
        return self._words[at] if 0 <= at < len(self._words) else ""
