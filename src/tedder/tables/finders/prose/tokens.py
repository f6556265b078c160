"""Cut an entry into sentences, and a sentence into tokens with numbers, times and dates masked."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.tables.finders.prose.dates import DateShapes
from tedder.tables.finders.prose.frame_words import (
    ABBREVIATIONS,
    ARTICLES,
    FUNCTION_WORDS,
    LETTERED,
    MEASURE_OF,
    MEASURES,
    NUMBER_WORDS,
)
from tedder.text.date_codes import MONTH

Keys = tuple[str, ...]

MASK = "\n"
"""Starts the key of a token that is a number, a time or a date."""
DATE, CLOCK, NUMBER = f"{MASK}date", f"{MASK}clock", f"{MASK}number"
WORD = r"\w++(?>(?:[-&/.+@:]++|'(?!s\b))\w++)*+[.+]*+"
WORD_END = r"(?![\w]|[-&/.+@:]\w)"

_DIGITS = r"\d++(?>[.,']\d++)*+"
_SCALE = r"(?:[kKM]|bn| (?:million|billion|thousand))?"
_NUMBER_END = r"(?!\w|:\w|/(?!(?:5|10|100)(?![\w/]))\w|-(?![a-z]{3})\w)"
_COUNT = rf"(?:[-+−]?{_DIGITS}|(?i:{'|'.join(NUMBER_WORDS)})\b)"


def _any_of(units: Iterable[str]) -> str:
    return f"(?i:{'|'.join(map(re.escape, sorted(units, key=len, reverse=True)))})"


def _units(measure: str) -> str:
    return _any_of(MEASURES[measure].split())


PATTERNS = {f"{MASK}{measure}": rf"{_COUNT}[ -]?{_units(measure)}{_NUMBER_END}" for measure in MEASURES}
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF)"
PATTERNS[f"{MASK}amount"] = (
    rf"(?:-?(?![A-Z]{{3}}-\d){_CURRENCY} ?-?{_DIGITS}{_SCALE}|{_COUNT}{_SCALE} ?{_units('amount')}){_NUMBER_END}"
)
PATTERNS[CLOCK] = r"\d\d?(?:(?::\d\d){1,2}(?:\.\d+)?(?i: ?[ap]\.?m\b\.?| Uhr)?|(?i: ?[ap]\.?m\b\.?| Uhr))(?!\w)"
PATTERNS[NUMBER] = rf"{_COUNT}(?: (?:million|billion|thousand))?{_NUMBER_END}"

_MEASURED = rf"{_COUNT}[ -]?(?P<unit>{_any_of(MEASURE_OF)}){_NUMBER_END}"
_TOKEN = regex(
    rf"(?P<clock>{PATTERNS[CLOCK]})|(?P<amount>{PATTERNS[f'{MASK}amount']})|{_MEASURED}|(?P<number>{PATTERNS[NUMBER]})"
    rf"|{WORD}|'s\b|\S"
)
_SHORT_WORDS = [*ABBREVIATIONS, *"jan feb aug sep sept oct nov dec okt dez".split()]
_NO_ABBREVIATION = "".join(
    rf"(?<!\b(?:{'|'.join(word.title() for word in sorted(_SHORT_WORDS) if len(word) == length)})\.)"
    for length in (2, 3, 4)
)
_LETTERED = "|".join(rf"(?<=\b(?i:{noun})\ [A-Z]\.)" for noun in sorted(LETTERED))
_SENTENCE_END = regex(
    rf"""[.!?](?=\ [^a-zäöü])(?![^().]{{0,40}}(?:\.\d[^().]{{0,20}})?\))(?:
        {_NO_ABBREVIATION}(?<!\b[A-Z]\.)(?<!\bca\.)(?<!\bvs\.)(?<!\bre[fg]\.)(?<!\bapprox\.)(?<!\bno\.(?=\ \d))
        (?!(?<=\d\.)(?<!\d\d\d\.)\ (?i:{MONTH})(?!\w))(?<!\b[ai]m\ \d\.)(?<!\b[ai]m\ \d\d\.)
        |{_LETTERED}|(?=\ (?:The|It|Its|A|An|I|We|He|She|They|This|Der|Die|Das|Es)\ ))\ """,
    re.VERBOSE,
)
_QUOTED_END = regex(r'([.!?])(["”])(?= [A-Z]|$)')
_EMPHASIS = regex(r"(?<!\w)_++|(?<!_)_++(?!\w)")
_ITEM_MARK = regex(r"(?:[-•+>]|\d{1,6}[.)]|\[[ x]\]) +")


class Span(NamedTuple):
    """Consecutive tokens of one sentence of the sample."""

    keys: Keys
    raws: Keys
    sentence: int
    entry: int

    def cut(self, start: int, end: int | None = None) -> "Span":
        return Span(self.keys[start:end], self.raws[start:end], self.sentence, self.entry)


def plain(text: str) -> str:
    """One line, without emphasis."""
    if "*" in text or "`" in text:
        text = text.replace("*", "").replace("`", "")
    if "_" in text:
        text = _EMPHASIS.sub("", text)
    if not text.isascii():
        text = text.replace("’", "'")
    elif "\n" not in text and "  " not in text and "\t" not in text:
        return text.strip()
    return " ".join(text.split())


def without_item_mark(text: str) -> str:
    return text[mark.end() :] if (mark := _ITEM_MARK.match(text)) else text


def sentences(text: str) -> list[str]:
    """Without their full stops."""
    if '"' in text or "”" in text:
        text = _QUOTED_END.sub(r"\2\1", text)
    return _SENTENCE_END.split(text.rstrip(".!? "))


def sentence_starts(text: str) -> list[int]:
    return [0, *(end.end() for end in _SENTENCE_END.finditer(text.replace("\n", " ")))]


def tokenize(text: str, shapes: DateShapes, sentence: int, entry: int) -> Span:
    keys: list[str] = []
    raws: list[str] = []
    done = 0
    for date in [*shapes.anywhere.finditer(text), None]:
        for token in _TOKEN.finditer(text, done, date.start() if date else len(text)):
            keys.append(_key(token, is_first=not keys))
            raws.append(token[0])
        if date:
            keys.append(DATE)
            raws.append(date[1])
            done = date.end()
    return Span(tuple(keys), tuple(raws), sentence, entry)


def _key(token: re.Match[str], is_first: bool) -> str:
    if token.lastgroup and (is_first or not token[0].isalpha() or token[0].islower()):
        return MASK + (MEASURE_OF.get(token["unit"].lower(), "number") if token["unit"] else token.lastgroup)
    key = token[0].lower()
    # The capital makes "Gate A" and "The Hague" names.
    if key in FUNCTION_WORDS and key != token[0] and not is_first and key != "i":
        return token[0]
    return ARTICLES.get(key, key)


def common_start(sequences: Sequence[Sequence[str]]) -> list[str]:
    return [items[0] for items in takewhile(lambda items: len(set(items)) == 1, zip(*sequences, strict=False))]


def is_mask(key: str) -> bool:
    return key[0] == MASK


def is_content(key: str) -> bool:
    return key[0].isalnum() and key not in FUNCTION_WORDS


def is_frame(key: str) -> bool:
    """Whether it is a function word or punctuation."""
    return key[0] != MASK and not is_content(key)


def shape(raw: str) -> str:
    if not raw.isalpha() and any(map(str.isdigit, raw)):
        return "code"
    return "name" if raw[0].isupper() else "word"
