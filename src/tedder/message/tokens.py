"""A question as a row of plain words, with the numbers, dates, periods and quotations among them."""

import re
from datetime import date
from functools import cached_property
from itertools import accumulate
from typing import Protocol

from tedder.core.regex import regex
from tedder.message.operators import OPERATORS
from tedder.message.word_classes import ARTICLES, GRAMMAR, LIGHT
from tedder.text.dates import Moment, find_dates
from tedder.text.language import ENGLISH, GERMAN
from tedder.text.number_words import NumberWords, numbers_in
from tedder.text.periods import Period, periods_in
from tedder.text.word_forms import WORD, fold, is_plural

_TOKEN = regex(rf"{WORD.pattern}|[<>!=]=|[<>=≥≤%$€£&+°]")
_QUOTED = regex(r"""["“„«`]([^"“”«»`]+)["”“»`]|(?<!\w)['‘]([^'‘’]+)['’](?!\w)""")
_CONTRACTED_NOT = regex(
    r"n['’]t\b|(?:(?<=\bdid)|(?<=\bdo)|(?<=\bdoes)|(?<=\bwas)|(?<=\bwere)|(?<=\bis)|(?<=\bare))nt\b"
)
_ASKS_IN_GERMAN = regex(
    r"\W*(?:\w+ )?(?:wie ?(?:viel|oft|hoch)|welche|wer |wann |wo |was (?:ist|war) |nenne|liste|zeige)"
)
_OPENERS = frozenset("and also then please just only can could would you me to i want need like kindly".split())
_FROM_GERMAN = {
    word: english
    for english, words in {
        "the": "der die das den dem des ein eine einen",
        "is": "ist sind war waren wurde wurden gibt gab hat hatte hatten haben",
        "in": "im bei auf fur",
        "from": "von vom aus",
        "to": "zu zum zur",
        "with": "mit",
        "than": "als",
        "there": "es wir ich",
    }.items()
    for word in words.split()
}


class Run(Protocol):
    """Some neighbouring words, by their positions."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class Tokens:
    """``words`` are folded. ``spans`` are their places in ``text``, which is the folded question."""

    def __init__(self, question: str, today: date) -> None:
        self.today = today
        self.text = _CONTRACTED_NOT.sub(" not", fold(question))
        matches = list(_TOKEN.finditer(self.text))
        self.words = [match[0].replace(",", "") for match in matches]
        self.language = GERMAN if _ASKS_IN_GERMAN.match(self.text) else ENGLISH
        self._own_words = self.words
        if self.language == GERMAN:
            self.words = [_FROM_GERMAN.get(word, word) for word in self.words]
        self.spans = [match.span() for match in matches]
        typed = WORD.findall(question)
        self._typed = {fold(word): word for word in typed}
        self.capitalised = {fold(word) for word in typed[1:] if word[0].isupper() and not question.isupper()}
        self._owners = {fold(word) for word in re.findall(r"(\w+)(?:['’]s\b|(?<=s)['’](?= ))", question)}
        self.quoted = {
            place: match[match.lastindex or 0].strip()
            for match in _QUOTED.finditer(self.text)
            if (place := self.covering(*match.span()))
        }

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def number_words(self) -> list[NumberWords]:
        return numbers_in(self._own_words, self.language)

    @cached_property
    def periods(self) -> list[Period]:
        return periods_in(self._own_words, self.today)

    @cached_property
    def dates(self) -> dict[tuple[int, int], tuple[Moment, ...]]:
        """Each reading of each date, by its place."""
        found = ((self.covering(each.start, each.end), each) for each in find_dates(self.text))
        return {place: tuple(each.readings) for place, each in found if place}

    def at(self, position: int) -> str:
        return self.words[position] if 0 <= position < len(self.words) else ""

    def before(self, position: int) -> str:
        """The word before a position, articles aside."""
        return next((word for word in reversed(self.words[:position]) if word not in ARTICLES), "")

    def gap(self, position: int) -> str:
        """The characters between a word and the one before it."""
        if position > len(self):
            return ""
        start = self.spans[position - 1][1] if position else 0
        return self.text[start : self.spans[position][0] if position < len(self) else None]

    def opens_sentence(self, position: int) -> bool:
        """Whether only small words stand between the word and a full stop, a comma or the start."""
        while position and not re.search(r"[,;:.?!] ", self.gap(position)):
            position -= 1
            if self.words[position] not in _OPENERS:
                return False
        return True

    def sentence_at(self, position: int) -> int:
        """How many sentences have ended before the word."""
        return self._sentences[position]

    @cached_property
    def _sentences(self) -> list[int]:
        ends = (bool(re.search(r"[;.?!] ", self.gap(n + 1))) and len(word) > 2 for n, word in enumerate(self.words))
        return [0, *accumulate(map(int, ends))]

    def is_possessive(self, position: int) -> bool:
        return self.at(position) in self._owners

    def is_logging_in(self, position: int) -> bool:
        """In "did Bo log in", the word is no mere name for the records."""
        is_verb = self.at(position) == "log" and "did" in self.words[:position]
        return is_verb and self.at(position + 1) in ("in", "on", "out")

    def is_glued(self, position: int) -> bool:
        """Whether the word goes on a name, as in SCREEN_ON and check-in."""
        return position > 0 and self.gap(position) in ("_", ".", "-", "$", "::") and self.at(position - 1).isalpha()

    def covering(self, start: int, end: int) -> tuple[int, int] | None:
        """The words within a stretch of the text."""
        inside = [n for n, span in enumerate(self.spans) if span[0] < end and span[1] > start]
        return (inside[0], inside[-1] + 1) if inside else None

    def typed(self, start: int, end: int) -> str:
        """Some words much as they were typed."""
        words = (self._typed.get(self.text[slice(*self.spans[n])], self.words[n]) for n in range(start, end))
        return "".join((self.gap(n) if n > start else "") + word for n, word in enumerate(words, start))

    def spelt(self, start: int, end: int) -> str:
        """Some words as they are looked for, with typos mended."""
        return self.text[self.spans[start][0] : self.spans[end - 1][1]]

    def of(self, run: Run) -> str:
        return self.typed(run.start, run.end)

    def respelt(self, spellings: dict[int, str]) -> "Tokens":
        """The same question with other words at some positions."""
        words = (self.gap(n) + spellings.get(n, self.text[slice(*span)]) for n, span in enumerate(self.spans))
        other = Tokens("".join(words) + self.gap(len(self)), self.today)
        other._typed = self._typed | {word: self.typed(n, n + 1) for n, word in spellings.items()}
        other.capitalised, other._owners = self.capitalised, self._owners
        return other

    def ends_phrase(self, position: int) -> bool:
        """Whether the word is a noun of its own, and not one that describes the next."""
        after = self.at(position + 1)
        return (
            not after
            or after in GRAMMAR
            or after in LIGHT
            or (after,) in OPERATORS
            or after.endswith("ed")
            or is_plural(self.at(position))
        )

    def is_asked_for(self, position: int) -> bool:
        return (
            self.before(position).isdecimal()
            or any(each.end == position and not each.is_ordinal for each in self.number_words)
            or self.before(position)
            in ("which", "what", "list", "every", "each", "all", "per", "common", "different", "of")
        )

    def is_counted(self, position: int) -> bool:
        """Whether the word ends the noun phrase after "how many"."""
        start = max(0, position)
        while start and self.words[start - 1] not in GRAMMAR | {"many", "much"}:
            start -= 1
        is_many = self.at(start - 1) == "many" or (self.at(start - 1) == "much" and is_plural(self.at(position)))
        return is_many or self.words[max(0, start - 2) : start] == ["number", "of"]
