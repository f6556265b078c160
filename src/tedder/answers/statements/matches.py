"""How well a question's words name a series."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from tedder.answers.statements.question import Word, is_operator
from tedder.answers.statements.words import FRAME, is_near, key_of, keys_in, spelt, words_at
from tedder.core.regex import regex
from tedder.tables.statements.headings import CHANGE
from tedder.tables.statements.statement import Series, Statement

# What a word of the question costs, as a share of its weight, by where it is found.
IN_BANNER = 0.1
OF_A_TOTAL = 0.2
IN_CAPTION = 0.4
NEAR = 0.2
# What a word of the table costs that the question lacks.
OF_LABEL = 0.55
OF_HEADING = 0.35
OF_BANNER = 0.06
SLIGHT = 0.12
BORROWED = 0.2
"""Of that cost, where the word is in the question but beside another item."""
CHANGE_COLUMN = 0.7
"""A printed change is rounded, and may be between other periods."""
TOTAL, PERCENT = key_of("total"), key_of("percent")
_SLIGHT = {
    key_of(word) for word in (*FRAME, "total", "net", "restated", "unaudited", "balance", "consolidated", "less")
}
_ASIDE = regex(r"\((?:[^()]|\([^()]*\))*\)|, (?:net of|including|excluding|less)\b.*|\bnet of\b.*", re.IGNORECASE)


@dataclass
class Match:
    """``costs`` has one for each word that was found; ``named`` are those in the series' own label or heading."""

    series: Series
    costs: dict[Word, float]
    named: set[Word]
    unused: list[Word]
    lacking: list[str]
    """The words of its label and heading that the question does not have."""
    cost: float


class Matcher:
    """One question's words, looked for in one statement."""

    def __init__(self, words: Sequence[Word], statement: Statement) -> None:
        self._words, self._places = words, dict[str, dict[Word, tuple[float, tuple[str, ...]]]]()
        totals = " ".join(each.label for each in statement.series if each.is_total)
        self._caption = set(self._found(f"{statement.caption} {totals}"))
        for pair in pairwise(words):  # Names are run together in the names of files.
            if key_of(pair[0].text + pair[1].text) in keys_in(statement.caption):
                self._caption.update(pair)
        # A word that is all of some line's or column's name picks that one, whatever the caption says.
        names = {keys_in(text) for each in statement.series for text in (each.label, each.heading)}
        self._general = {word for word in self._caption if (word.key,) not in names and not is_operator(word)}
        self._has_headings = len({each.heading for each in statement.series}) > 1
        self.series = [each for each in statement.series if self._may_be_meant(each)]

    def _may_be_meant(self, series: Series) -> bool:
        own = [*self._found(series.label), *self._found(series.heading), *self._found(series.banner)]
        return any(word.weight for word in own) or bool(series.is_total and self._caption)

    def _found(self, text: str) -> dict[Word, tuple[float, tuple[str, ...]]]:
        """Each word that the text holds, with how loosely, and the keys that it stands for."""
        if text not in self._places:
            found = ((word, _place_of(word.text, word.key, text)) for word in self._words)
            self._places[text] = {word: place for word, place in found if place}
        return self._places[text]

    def match(self, series: Series, own: Sequence[Word], shared: Sequence[Word] = ()) -> Match | None:
        """``shared`` are the words of another item, which may hold for this one too."""
        label, heading, banner = (self._found(it) for it in (_label(series), series.heading, series.banner))
        costs: dict[Word, float] = {}
        places = [(label, 0.0), (heading, 0.0), (banner, IN_BANNER)]
        for word in own:
            found = [place[word][0] + cost for place, cost in places[: 2 if is_operator(word) else 3] if word in place]
            if word in self._general and word.key != TOTAL:
                found.append(OF_A_TOTAL if series.is_total or not series.label else IN_CAPTION)
            if word.key == PERCENT and series.cells[0].figure.is_percent:
                found.append(SLIGHT)
            if found:
                costs[word] = min(found) * word.weight
        named = {word for word in costs if word.weight and (word in label or word in heading)}
        is_bare = set(keys_in(series.label)) <= _SLIGHT
        if not any(word in label and word.weight for word in (*own, *shared)) and not is_bare:
            return None
        if not named and not (is_bare and any(word.weight for word in costs)):
            return None
        unused = [word for word in own if word not in costs and word.weight]
        cost, lacking = sum(costs.values()) + sum(word.weight for word in unused), list[str]()
        for text, each in ((_label(series), OF_LABEL), (series.heading, OF_HEADING), (series.banner, OF_BANNER)):
            found_in = self._found(text)
            said = {key for word in own if word in found_in for key in found_in[word][1]}
            lent = {key for word in shared if word in found_in for key in found_in[word][1]} - said
            absent = [(word, is_slight) for word, key, is_slight in _parts(text) if key not in said | lent]
            cost += each * BORROWED * len(lent) + min(2.0, sum(min(each, SLIGHT) if it else each for _, it in absent))
            if each == OF_LABEL or (each == OF_HEADING and self._has_headings):
                lacking += [word for word, is_slight in absent if not is_slight]
        cost += CHANGE_COLUMN if self._has_headings and is_change_column(series) else 0
        return Match(series, costs, named, unused, lacking, cost + 0.1 * _breaks(series.label, own))


def is_change_column(series: Series) -> bool:
    return bool(CHANGE.search(series.heading))


def _label(series: Series) -> str:
    return series.label or ("total" if series.is_total else "")


@lru_cache(maxsize=4096)
def _parts(text: str) -> list[tuple[str, str, bool]]:
    """Each word with its key, and whether it tells little."""
    keys, main = keys_in(text), keys_in(_ASIDE.sub(" ", text))
    found = {key_of(word): word for _, word in words_at(spelt(text))}
    return [(word, key, key in _SLIGHT or key not in main) for key, word in found.items() if key in keys]


@lru_cache(maxsize=50_000)
def _place_of(word: str, key: str, text: str) -> tuple[float, tuple[str, ...]] | None:
    keys = keys_in(text)
    if key in keys:
        # An abbreviation in brackets stands for the whole name.
        is_short = f"({word.upper()})" in text or re.search(rf"\([“\"]{re.escape(word)}[”\"]\)", text, re.IGNORECASE)
        return 0.0, keys if is_short else (key,)
    if near := next((each for each in keys if is_near(key, each)), None):
        return NEAR, (near,)
    every = [each for _, each in words_at(spelt(text))]
    if joined := next((pair for pair in pairwise(every) if key_of("".join(pair)) == key), None):
        return 0.0, tuple(map(key_of, joined))
    letters = word.replace("&", "")
    if 3 <= len(word) <= 5 and word not in FRAME:
        for run in (every, [each for each in every if each not in ("and", "of")]):
            if (at := "".join(each[0] for each in run).find(letters)) >= 0:
                return NEAR / 2, tuple(map(key_of, run[at : at + len(letters)]))
    return None


def _breaks(label: str, words: Sequence[Word]) -> int:
    """How many neighbours in the label are apart in the question."""
    keys = [word.key for word in words]
    together = set(pairwise(keys))
    return sum(pair not in together and set(pair) <= set(keys) for pair in pairwise(keys_in(label)))
