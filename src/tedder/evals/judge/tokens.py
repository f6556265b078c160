"""Cut a cleaned text into words and figures: numbers, dates, times and ids."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from tedder.core.regex import regex
from tedder.evals.judge import languages
from tedder.evals.judge.numerals import NUMBER, ROMAN, canonical, in_digits, number_value, word_value
from tedder.evals.judge.text import ARTICLES, LETTER, SINGLES, folded, joined_up, without_accents
from tedder.evals.judge.units import CURRENCY, SIGNS, UNITS, Unit, may_be_same
from tedder.text.date_codes import MONTH, MONTHS, date_codes
from tedder.text.language import ENGLISH, FUNCTION_WORDS, UNKNOWN
from tedder.text.sentences import sentence_spans
from tedder.text.terms import LONGEST_TERM, stem


class Day(NamedTuple):
    """A date, in which a part that is not given is 0."""

    year: int
    month: int = 0
    day: int = 0


@dataclass(slots=True)
class Token:
    kind: Literal["word", "number", "date", "time", "id"]
    text: str
    stem: str = ""
    written: str = ""
    sentence: int = 0
    clause: int = 0
    is_filler: bool = False
    """A function word, or one that only hedges."""
    is_asked: bool = False
    """Whether the question has it too, so that saying it proves nothing."""
    value: Decimal = Decimal(0)
    unit: Unit | None = None
    days: tuple[Day, ...] = ()
    """The readings of a date, or of a number that may be a year, or a word that may be a month."""
    bound: int = 0
    """1 for "over 18", and -1 for "under 18"."""
    looks_back: bool = False
    """Whether it denies what stands before it, as Japanese and Turkish do."""

    @property
    def is_capitalised(self) -> bool:
        return self.kind == "word" and self.written[0].isupper()


_HEDGES = """about approximately approx around roughly nearly almost typically usually generally mainly mostly only just
    very over near per via etc etwa ca circa rund ungefahr mr mrs ms dr herr frau"""
_FILLERS = {
    language: {*map(without_accents, words), *_HEDGES.split()}
    for language, words in (FUNCTION_WORDS | {UNKNOWN: FUNCTION_WORDS[ENGLISH]}).items()
}
_BOUND = regex(
    r"""(?:\b(?P<denied>not?)\ )?(?:(?P<over>(?<![-=\w])>=?|≥|\b(?:over|above|(?:more|greater)\ than|at\ least|uber
        |mehr\ als|mindestens|plus\ de|au\ moins|mas\ de))|<=?|≤|\b(?:under|below|(?:less|fewer)\ than|at\ most|up\ to
        |unter|weniger\ als|hochstens|moins\ de|menos\ de))\ ?$""",
    re.VERBOSE | re.IGNORECASE,
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:\ ?,\ ?|\ |\ of\ )\d{4}(?!\d)"
_UNIT = "|".join(map(re.escape, sorted(UNITS, key=len, reverse=True)))
_TOKEN = regex(
    rf"""(?P<id>[\w.+-]{{1,64}}@\w[\w.-]*\w)
    |(?P<date>(?i:\d{{4}}([-/.])\d\d?\3\d\d?(?!\d)(?:T(?=\d))?|\d\d?([-./])\d\d?\4(?:\d{{4}}|\d\d)(?![.]?\d)
        |\b(?:{_DAY}\.?\ (?:of\ )?{MONTH}(?![a-z])(?:{_YEAR})?
            |{MONTH}\ (?:the\ )?{_DAY}\b(?![.,:]\d{{1,3}}\b)(?:{_YEAR})?|{MONTH}{_YEAR})))
    |(?P<month>(?:19|20)\d\d-(?:0[1-9]|1[0-2])(?![\d-]))
    |(?P<time>(?i:\d\d?(?:[:.]\d\d)?\ ?(?:[ap]m|uhr)\b|\d\d?:\d\d(?::\d\d)?(?!\d)))
    |(?P<code>(?!{CURRENCY})(?:[A-Z]{{1,10}}[-_]|[A-Za-z]{{1,20}}_?)\d[A-Za-z\d]*(?:[-_.][A-Z]*\d[A-Za-z\d]*|-[A-Z]\b)*
        |\d+[A-Za-z]+\d[A-Za-z\d]*|\d+(?:-\d+){{2,}}|0\d{{2,}})
    |(?:(?P<currency>{CURRENCY})\ ?)?(?P<number>{NUMBER})
        (?:(?i:[- ]?(?:degrees\ |grad\ )?(?P<unit>{_UNIT})(?![a-zа-я]|(?<=[{SIGNS}])\d))
            |(?:st|nd|rd|th)\b|(?P<suffix>[A-Za-z]{{1,2}}\b))?
    |(?P<word>{languages.PARTICLES}|[{SINGLES}]|{LETTER}+(?:\+\+|\#)?)
    |(?P<pause>[,;:()\n—、،]|\ [-–]\ )""",
    re.VERBOSE,
)
_SPELLED_OUT = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not", "'s": "", "&": " and "}
_CONTRACTION = regex(r"\bcan'?(?:no)?t\b|\bwon't|n't\b|'s\b|&", re.IGNORECASE)
_TURNS = frozenset("but however although though whereas because aber sondern jedoch".split())
_DENIES_LAST = regex("|".join([languages.DENIES_LAST, *languages.WORDS_DENYING_LAST]))
_BEFORE_PRONOUN = frozenset("no this that which each any".split())
_MONTH = regex(MONTH)
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9}


def tokenize(text: str, language: str) -> list[Token]:
    text = _CONTRACTION.sub(lambda short: _SPELLED_OUT.get(short[0].lower(), short[0]), text)
    text = in_digits(joined_up(languages.respelt(text, language)))
    ends = [end for _, end in sentence_spans(text)]
    tokens: list[Token] = []
    pauses = 0
    for found in _TOKEN.finditer(text):
        pauses += bool(found["pause"]) or found["word"] in _TURNS or found["word"] in languages.TURNS
        if found["pause"]:
            continue
        sentence = bisect_right(ends, found.start())
        before = tokens[-1] if tokens and tokens[-1].clause == sentence + pauses else None
        token = _token(found, before, language)
        if token.text in ARTICLES and not (
            found[0] == "A" and (before or not text[found.end() : found.end() + 2].strip(". "))
        ):
            continue
        token.written, token.stem = found[0], token.stem or token.text
        token.sentence, token.clause = sentence, sentence + pauses
        tokens.append(token)
        pauses += token.looks_back
    return tokens


def _token(found: re.Match[str], before: Token | None, language: str) -> Token:
    is_pronoun = found[0].lower() == "one" and (
        found.string.startswith(" of ", found.end()) or (before is not None and before.text in _BEFORE_PRONOUN)
    )
    if is_pronoun:
        return Token("word", "one", is_filler=True)
    if not found["word"]:
        return _figure(found, language)
    word = folded(found[0])
    is_in_name = found.string.startswith("-", found.end()) or (before is not None and found[0][0].isupper())
    if not is_in_name and (meaning := languages.in_english(word, language)):
        return Token("word", meaning, is_filler=meaning != "yes", looks_back=bool(_DENIES_LAST.fullmatch(word)))
    return _word(found[0], language, follows_name=bool(before and before.is_capitalised and not before.is_filler))


def _word(written: str, language: str, follows_name: bool) -> Token:
    word = folded(written)
    is_roman = written in ROMAN and (len(written) > 1 or follows_name)
    value = ROMAN[written] if is_roman else word_value(word, language)
    if value is not None:
        return Token("number", str(value), value=Decimal(value))
    if len(word) > 2 and written.istitle() and _MONTH.fullmatch(word):
        return Token("word", word, days=(Day(0, MONTHS[word[:3]]),))
    # "US" and "IT" are not "us" and "it".
    is_filler = word in _FILLERS[language] and not (written.isupper() and written != "I")
    root = stem(word, ENGLISH if language == UNKNOWN else language) if len(word) < LONGEST_TERM else word
    return Token("word", word, root, is_filler=is_filler)


def _figure(found: re.Match[str], language: str) -> Token:
    written = folded(found[0])
    if found["month"]:
        return Token("date", written, days=(Day(*map(int, written.split("-"))),))
    if found["date"] and (days := _days(written)):
        return Token("date", "-".join(map(str, days[0])), days=days)
    if found["time"]:
        return _time(written)
    if found["number"] and (number := _number(found, language)):
        return number
    return Token("id", re.sub(r"(?<!\d)[-_ ]|[-_ ](?!\d)|^v(?=\d)", "", written))


def _number(found: re.Match[str], language: str) -> Token | None:
    value = number_value(found["number"], language not in (ENGLISH, UNKNOWN)) if len(found["number"]) < 200 else None
    if value is None:
        return None
    unit, suffix = (found["unit"] or "").lower(), (found["suffix"] or "").lower()
    if (scale := unit or suffix) in _SHORT_SCALES and (found["currency"] or scale == "k"):
        value, unit = value * _SHORT_SCALES[scale], ""
    elif suffix == "in":
        unit = "inch"
    elif suffix:  # Flat 12b, or the 1990s.
        return None
    currency = found["currency"] or re.sub(f"[^{SIGNS}]", "", found["number"])  # The sign may come first: -$5.
    days = (Day(int(value)),) if re.fullmatch(r"[12]\d{3}", found[0]) else ()
    before, after = UNITS.get(currency.lower()), UNITS.get(unit)
    is_more_exact = before and after and may_be_same(before, after)  # As in $5 CAD.
    own = after if is_more_exact else before or after
    return Token("number", canonical(value), value=value, unit=own, days=days, bound=_bound(found))


def _bound(number: re.Match[str]) -> int:
    found = _BOUND.search(number.string, max(0, number.start() - 20), number.start())
    return 0 if not found else 1 if bool(found["over"]) != bool(found["denied"]) else -1


def _days(written: str) -> tuple[Day, ...]:
    if month := re.fullmatch(r"([a-z]{3})\D*(\d{4})", written):
        return (Day(int(month[2]), MONTHS.get(month[1], 0)),)
    if short := re.fullmatch(r"(\d\d?\W\d\d?\W)(\d\d)", written):
        written = short[1] + ("20" if short[2] < "69" else "19") + short[2]
    return tuple(Day(int(code[:4]), int(code[4:6]), int(code[6:])) for code in date_codes(written))


def _time(written: str) -> Token:
    hour, minute, second, *_ = *map(int, re.findall(r"\d+", written)), 0, 0
    on_the_clock = hour % 12 + 12 * written.endswith("pm") if written.endswith("m") else hour
    return Token("time", f"{on_the_clock}:{minute:02}:{second:02}", value=Decimal(-1 if minute else hour))
