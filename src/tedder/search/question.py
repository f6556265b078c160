"""Work out which terms of the index a question's words stand for."""

import re
import unicodedata
from dataclasses import dataclass, field

from tedder.core.errors import UsageError
from tedder.core.language import ENGLISH, FUNCTION_WORDS, GERMAN, detect_language
from tedder.models.embedder import Embedder
from tedder.search.lexical import LexicalIndex
from tedder.search.terms import stem, words

MAX_CHARACTERS = 4000
MAX_WORDS = 64
SYNONYM_CLOSENESS = 0.44
SYNONYM_WORTH = 0.5
COMPOUND_WORTH = 0.6
TYPO_WORTH = 0.9
REQUEST_WORTH = 0.3

# These tell how to answer more often than they name the subject.
_REQUEST_WORDS = frozenset(
    """according answer assume based briefly describe detail details explain find give information know list
    mention mentioned please provide question rely relying respond response say says show shown tell using
    beschreibe bitte erklare laut nenne nennen sag sage zeige""".split()
)
_IGNORED = {language: frozenset(words(" ".join(known))) for language, known in FUNCTION_WORDS.items()}


@dataclass
class Word:
    """A meaningful word. ``terms`` gives what each term is worth as a match, from 0 to 1."""

    text: str
    terms: dict[str, float]
    weight: float = 0.0
    correction: str | None = None
    """The term that it was taken to be a typo of."""


@dataclass
class Question:
    text: str
    language: str
    words: list[Word] = field(default_factory=list)

    def strengths(self, found: set[str]) -> list[float]:
        """How well these terms match each word."""
        return [max((word.terms[term] for term in found & word.terms.keys()), default=0.0) for word in self.words]

    def coverage(self, found: set[str]) -> float:
        """The share of the question, by weight, that these terms match."""
        matched = sum(word.weight * strength for word, strength in zip(self.words, self.strengths(found), strict=True))
        return matched / (sum(word.weight for word in self.words) or 1)

    def weighted_terms(self) -> list[dict[str, float]]:
        return [{term: worth * word.weight for term, worth in word.terms.items()} for word in self.words]


def checked_question(text: str) -> str:
    if not text.strip():
        raise UsageError('The question is empty. Ask one, such as: tedder ask "When is the rent due?"')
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
    chosen = list(dict.fromkeys(meaningful_words(text, language) or words(text)))[:MAX_WORDS]
    found = [Word(word, {stem(word, other): 1.0 for other in index.languages}) for word in chosen]
    index.fetch(term for word in found for term in word.terms)
    english = embedder if language == ENGLISH else None
    for word in found:
        frequency = _frequency(word, index)
        if word.text.isalpha():
            if not frequency and not (english and english.knows(word.text)):
                _correct(word, index)
            if language == GERMAN:
                _add_compounds(word, index)
            if english:
                _add_synonyms(word, index, english)
        word.weight = index.rarity(frequency or _frequency(word, index))
        word.weight *= REQUEST_WORTH if word.text in _REQUEST_WORDS else 1
        for term, worth in word.terms.items():
            # A common stand-in must not earn the weight of a rare word.
            if worth < 1:
                word.terms[term] *= min(1.0, index.rarity(index.frequency(term)) / word.weight)
    return Question(text, language, found)


def _frequency(word: Word, index: LexicalIndex) -> int:
    index.fetch(word.terms)
    return max(map(index.frequency, word.terms), default=0)


def _offer(word: Word, candidates: set[str], worth: float, index: LexicalIndex) -> None:
    index.fetch(candidates)
    word.terms = {term: worth for term in sorted(candidates) if index.frequency(term)} | word.terms


def _correct(word: Word, index: LexicalIndex) -> None:
    """Match the commonest of the nearest terms: one slip away, or two in a long word."""
    if len(word.text) < 4:
        return
    from rapidfuzz.distance import OSA

    spelt, allowed = word.text, 1 if len(word.text) < 9 else 2
    shortest = min(map(len, word.terms)) - 4
    candidates = index.snapshot.terms(spelt[0], max(3, shortest), len(spelt) + allowed)
    distances = {term: min(OSA.distance(term, form) for form in (spelt, *word.terms)) for term in candidates}
    # A slip in the first letter or in the ending is only found by undoing it and stemming again.
    undone = {stem(edit, language) for edit in _edits(spelt) for language in index.languages}
    index.fetch(undone)
    distances |= {term: 0 for term in undone if index.frequency(term)}
    nearest = [term for term, distance in distances.items() if distance == min(allowed, *distances.values())]
    if nearest:
        index.fetch(nearest)
        word.correction = max(sorted(nearest), key=index.frequency)
        _offer(word, {word.correction}, TYPO_WORTH, index)


def _edits(word: str) -> set[str]:
    """Every word one deletion, swap, replacement or insertion away."""
    letters = "abcdefghijklmnopqrstuvwxyz"
    found = set()
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        found |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        found |= {head + letter + rest for letter in letters for rest in (tail, tail[1:])}
    return found


def _add_compounds(word: Word, index: LexicalIndex) -> None:
    """German joins words: "Urlaub" should find "Urlaubstage", and "Jahresmiete" should find "Miete"."""
    root = stem(word.text, GERMAN)
    if len(root) < 5:
        return
    halves = {half for cut in range(4, len(word.text) - 3) for half in (word.text[:cut], word.text[cut:])}
    parts = {part for half in halves if len(part := stem(half, GERMAN)) >= 4}
    _offer(word, index.snapshot.terms_holding(root, GERMAN), COMPOUND_WORTH, index)
    _offer(word, parts, COMPOUND_WORTH * 0.7, index)


def _add_synonyms(word: Word, index: LexicalIndex, embedder: Embedder) -> None:
    similar = embedder.similar_words(word.text, SYNONYM_CLOSENESS, 8).keys() - _IGNORED[ENGLISH]
    _offer(word, {stem(other, ENGLISH) for other in similar}, SYNONYM_WORTH, index)
