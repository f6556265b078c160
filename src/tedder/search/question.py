"""Work out which terms of the index a question's words stand for."""

import re
import unicodedata
from collections.abc import Set
from dataclasses import dataclass
from itertools import pairwise
from operator import mul

from tedder.core import advice
from tedder.core.errors import UsageError
from tedder.core.regex import regex
from tedder.message.instructions import weak_words, without_instructions
from tedder.models.embedder import Embedder
from tedder.search.hit import Hit
from tedder.search.lexical import LexicalIndex
from tedder.search.thesaurus import other_names, spelt_out
from tedder.text.date_codes import DATE, date_codes
from tedder.text.language import ENGLISH, FUNCTION_WORDS, GERMAN, detect_language
from tedder.text.sentences import Span
from tedder.text.terms import stem, terms, words

MAX_CHARACTERS = 4000
MAX_WORDS = 64
LONG_ROOT = 7
SYNONYM_CLOSENESS = 0.44
SYNONYM_WORTH = 0.5
KIN_WORTH = 0.75
COMPOUND_WORTH = 0.6
TYPO_WORTH = 0.9
WEAK_WORTH = 0.3
INSTRUCTION_WORTH = 0.5
OTHER_NAME_WORTH = 0.4

_IDENTIFIER = regex(r"\b[A-Za-z]{1,5}[-#]?(?!(?:19|20)\d\d\b)\d{2,}\b")
_SPECIFIC = regex(r"\b\w*\d\w*|\b[A-Z][a-z]+|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day")
_IGNORED = {language: frozenset(words(" ".join(known))) for language, known in FUNCTION_WORDS.items()}


@dataclass
class Word:
    """A meaningful word. ``terms`` gives what each term is worth as a match, from 0 to 1."""

    text: str
    terms: dict[str, float]
    weight: float = 0.0
    correction: str | None = None
    """The term that it was taken to be a typo of."""
    is_date: bool = False

    def weighted(self) -> dict[str, float]:
        return {term: worth * self.weight for term, worth in self.terms.items()}


@dataclass
class Question:
    """``text`` and ``words`` are what is asked. ``hints`` only help to find it: instructions, and other names."""

    text: str
    language: str
    words: list[Word]
    hints: list[Word]

    def __post_init__(self) -> None:
        self._matches: dict[str, list[tuple[int, float]]] = {}
        """For each term, the words that it matches and how well."""
        for number, word in enumerate(self.words):
            for term, worth in word.terms.items():
                self._matches.setdefault(term, []).append((number, worth))
        self._terms, self._weights = frozenset(self._matches), [word.weight for word in self.words]
        self._coverages: dict[frozenset[str], float] = {}

    def strengths(self, found: Set[str]) -> list[float]:
        """How well these terms match each word."""
        best = [0.0] * len(self.words)
        for term in self._terms.intersection(found):
            for number, worth in self._matches[term]:
                best[number] = max(worth, best[number])
        return best

    def coverage(self, found: Set[str]) -> float:
        """The share of the question, by weight, that these terms match."""
        if (own := self._terms.intersection(found)) not in self._coverages:
            self._coverages[own] = sum(map(mul, self._weights, self.strengths(own))) / (sum(self._weights) or 1)
        return self._coverages[own]

    def missed(self, found: Set[str]) -> set[str]:
        """The words that none of these terms match."""
        return {word.text for word in self.words if found.isdisjoint(word.terms)}

    def best_sentence(self, hit: Hit) -> Span:
        if len(hit.spans) == 1:
            return hit.spans[0]
        return max(hit.sentences, key=lambda span: self.coverage(hit.sentences[span]))

    def conditions_met(self, found: Set[str], names: bool = False) -> bool:
        """Whether these terms hold the question's dates and identifiers; with ``names``, its numbers and names too."""
        pattern = _SPECIFIC if names else _IDENTIFIER
        text = self.text[1:] if not self.text.isupper() else self.text.lower()
        required = set(words(" ".join(pattern.findall(text))))
        exact = [word for word in self.words if word.is_date or word.text in required]
        return all(any(word.terms[term] >= TYPO_WORTH for term in found & word.terms.keys()) for word in exact)

    def weighted_terms(self) -> list[dict[str, float]]:
        return [word.weighted() for word in self.words + self.hints]


def checked_question(text: str) -> str:
    if not text.strip():
        raise UsageError(f"The question is empty. {advice.ASK_ONE}")
    if len(text) > MAX_CHARACTERS:
        raise UsageError(f"The question has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}. Shorten it.")
    return unicodedata.normalize("NFC", text.encode("utf-8", "replace").decode().replace("\0", " ").strip())


def meaningful_words(text: str, language: str) -> list[str]:
    """Without function words, unless they are written as abbreviations ("US", "WHO")."""
    shouted = set() if text.isupper() else {word.lower() for word in re.findall(r"\b[A-Z]{2,}\b", text)}
    ignored = _IGNORED.get(language, frozenset()) - shouted
    return [word for word in words(text) if word not in ignored]


def understand(text: str, index: LexicalIndex, embedder: Embedder | None) -> Question:
    """``embedder`` is the English one: it knows real words from typos, and their synonyms."""
    language = detect_language(text, index.languages[0] if len(index.languages) == 1 else ENGLISH)
    english = embedder if language == ENGLISH else None
    asked = spelt_out(without_instructions(text), lambda name: all(map(index.frequency, terms(name, language))))
    # A whole date is one word, whatever its spelling. Its parts are only hints.
    dates = [
        Word(day, dict.fromkeys(codes, 1.0), is_date=True) for day in DATE.findall(asked) if (codes := date_codes(day))
    ]
    rest = DATE.sub(lambda day: " " if date_codes(day[0]) else day[0], asked)
    spelt = (meaningful_words(rest, language) or ([] if dates else words(rest)))[:MAX_WORDS]
    worths = dict.fromkeys((part for word in spelt for part in _parted(word, index, english)), 1.0)
    own = len(worths)
    for extra, worth in ((text, INSTRUCTION_WORTH), (" ".join(other_names(text)), OTHER_NAME_WORTH)):
        worths |= {word: worth for word in meaningful_words(extra, language)[:MAX_WORDS] if word not in worths}
    found = [_word(word, index) for word in worths]
    joined = _joined(found[:own], index)
    index.fetch(term for word in [*found, *(both for _, _, both in joined)] for term in word.terms)
    for first, second, both in joined:
        _offer(first, set(both.terms), 1.0, index)
        _offer(second, set(both.terms), 1.0, index)
    weak = weak_words(asked)
    for word in found:
        frequency = _frequency(word, index)
        if worths[word.text] == 1 and word.text.isalpha() and word.text not in weak:
            _widen(word, index, language, english)
        rarity = index.rarity(frequency or _frequency(word, index))
        word.weight = rarity * worths[word.text]
        if word.text in weak:
            word.weight *= WEAK_WORTH if frequency else WEAK_WORTH**2
        for term, worth in word.terms.items():
            # A common stand-in must not earn the weight of a rare word.
            if worth < 1:
                word.terms[term] *= min(1.0, index.rarity(index.frequency(term)) / rarity)
    for date in dates:
        date.weight = index.rarity(_frequency(date, index))
    return Question(asked, language, found[:own] + dates, found[own:])


def _word(text: str, index: LexicalIndex) -> Word:
    return Word(text, {stem(text, language): 1.0 for language in index.languages})


def _parted(word: str, index: LexicalIndex, english: Embedder | None) -> list[str]:
    """An unknown word that is two known ones run together, as in "cashflow", counts as those two."""
    if english is None or len(word) < 6 or _frequency(_word(word, index), index) or english.knows(word):
        return [word]
    if any(map(index.frequency, _undone(word, index))):
        return [word]
    for cut in range(3, len(word) - 2):
        halves = [word[:cut], word[cut:]]
        if all(english.knows(half) and _frequency(_word(half, index), index) for half in halves):
            return [half for half in halves if half not in _IGNORED[ENGLISH]] or [word]
    return [word]


def _joined(found: list[Word], index: LexicalIndex) -> list[tuple[Word, Word, Word]]:
    """Two words also match where they are run together, as names often are in file names."""
    pairs = (pair for pair in pairwise(found) if all(word.text.isalpha() for word in pair))
    return [(first, second, _word(first.text + second.text, index)) for first, second in pairs]


def _widen(word: Word, index: LexicalIndex, language: str, english: Embedder | None) -> None:
    if not _frequency(word, index) and not (english and english.knows(word.text)):
        _correct(word, index, language)
    if language == GERMAN:
        _add_compounds(word, index)
    if english:
        _add_synonyms(word, index, english)


def _frequency(word: Word, index: LexicalIndex) -> int:
    index.fetch(word.terms)
    return max(map(index.frequency, word.terms), default=0)


def _offer(word: Word, candidates: set[str], worth: float, index: LexicalIndex) -> None:
    index.fetch(candidates)
    word.terms = {term: worth for term in sorted(candidates) if index.frequency(term)} | word.terms


def _correct(word: Word, index: LexicalIndex, language: str) -> None:
    """Match the commonest of the nearest terms: one slip away, or two in a long word."""
    if len(word.text) < 4:
        return
    from rapidfuzz.distance import OSA

    spelt, allowed = word.text, 1 if len(word.text) < 9 else 2
    shortest = min(map(len, word.terms)) - 4
    candidates = index.snapshot.terms(spelt[0], max(3, shortest), len(spelt) + allowed)
    distances = {term: min(OSA.distance(term, form) for form in (spelt, *word.terms)) for term in candidates}
    # A slip in the first letter or in the ending is only found by undoing it and stemming again.
    distances |= {term: 0 for term in _undone(spelt, index) if index.frequency(term)}
    close = [term for term, distance in distances.items() if distance <= allowed]
    index.fetch(close)
    # A German word is no typo of an English one.
    if close := [term for term in close if language in index.languages_of(term)]:
        word.correction = min(close, key=lambda term: (distances[term], -index.frequency(term), term))
        _offer(word, {word.correction}, TYPO_WORTH, index)


def _undone(word: str, index: LexicalIndex) -> set[str]:
    """The terms of every word one deletion, swap, replacement or insertion away."""
    letters = "abcdefghijklmnopqrstuvwxyz"
    found = set()
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        found |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        found |= {head + letter + rest for letter in letters for rest in (tail, tail[1:])}
    stems = {stem(edit, language) for edit in found for language in index.languages}
    # With another first letter and a long ending gone, it is another word.
    stems = {each for each in stems if each[0] == word[0] or len(each) >= len(word) - 3}
    index.fetch(stems)
    return stems


def _add_compounds(word: Word, index: LexicalIndex) -> None:
    """German joins words: "Urlaub" should find "Urlaubstage", and "Jahresmiete" should find "Miete"."""
    root = stem(word.text, GERMAN)
    if len(root) < 4:
        return
    halves = {half for cut in range(4, len(word.text) - 3) for half in (word.text[:cut], word.text[cut:])}
    parts = {part for half in halves if len(part := stem(half, GERMAN)) >= 4}
    _offer(
        word,
        {term for term in index.snapshot.terms_holding(root, GERMAN) if len(root) > 4 or len(term) > 7},
        COMPOUND_WORTH,
        index,
    )
    _offer(word, parts, COMPOUND_WORTH * 0.7, index)


def _add_synonyms(word: Word, index: LexicalIndex, embedder: Embedder) -> None:
    similar = embedder.similar_words(word.text, SYNONYM_CLOSENESS, 8).keys() - _IGNORED[ENGLISH]
    related = {stem(other, ENGLISH) for other in similar}
    if len(root := stem(word.text, ENGLISH)) >= LONG_ROOT:
        # The stemmer keeps "geography" apart from "geographic".
        related |= index.snapshot.terms(root[:-1], len(root) - 1, len(root) + 2)
    _offer(word, {term for term in related if len(term) >= 5 and term[:5] == word.text[:5]}, KIN_WORTH, index)
    _offer(word, related, SYNONYM_WORTH, index)
