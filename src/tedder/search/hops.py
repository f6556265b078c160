"""Follow a name from a passage that was found to another source that says more about it."""

import re
from dataclasses import dataclass

import numpy as np

from tedder.core.regex import regex
from tedder.search.hit import Hit
from tedder.search.lexical import LexicalIndex, best_numbers
from tedder.search.question import Question, meaningful_words
from tedder.text.sentences import Span
from tedder.text.terms import stem, terms

MAX_NAMES = 40
PER_NAME = 6
COMMON_NAME = 30
"""A name that more passages hold leads nowhere in particular, unless one of them is about it."""

_CAPITALISED = r"[A-ZÀ-ÞĀ-Ž][\w'’-]*"
_NAME = regex(rf"{_CAPITALISED}(?:\s(?:(?:of|the|de|van|von|der|la|[A-Z]\.)\s)*(?:{_CAPITALISED}|\d+\b))*")


@dataclass(frozen=True)
class Link:
    """A passage that shares a name with a hit. ``gain`` is the share of the question that only it matches."""

    hit: Hit
    name: str
    is_subject: bool
    holders: int
    gain: float
    span: Span
    """The sentence of the first passage that holds the name."""
    aptness: float
    """How well that sentence matches the question, as a share of the passage's best."""

    @property
    def strength(self) -> float:
        rarity = 0.5 / self.holders**0.5
        return float(rarity + 0.6 * self.is_subject + 2 * self.gain + self.aptness + self.hit.scores["fused"])


def linked_numbers(question: Question, start: Hit, index: LexicalIndex) -> dict[int, list[tuple[str, int]]]:
    """Passages of other sources, each with the names that it shares with ``start`` and their holders."""
    strengths = question.strengths(start.all_terms)
    rest = index.scores(
        [
            {term: worth * (1.2 - strength) for term, worth in word.weighted().items()}
            for word, strength in zip(question.words, strengths, strict=True)
        ],
        neighbours=False,
    )
    names = _names(start)
    index.fetch(term for held in names.values() for term in held)
    found: dict[int, list[tuple[str, int]]] = {}
    for name, held in names.items():
        holds = index.scores([{term: 1.0} for term in held], neighbours=False) * index.holding(held)
        holds[index.numbers(index.key(start.number)[0])] = 0
        holders = int(np.count_nonzero(holds))
        # The passage that uses a name most is likely about it; the others must match the question.
        for number in {*best_numbers(holds, 2), *best_numbers((rest + holds) * (holds > 0), PER_NAME - 2)}:
            found.setdefault(number, []).append((name, holders))
    return found


def best_link(question: Question, start: Hit, hit: Hit, names: list[tuple[str, int]]) -> Link | None:
    gain = question.coverage(start.all_terms | hit.all_terms) - question.coverage(start.all_terms)
    text = " ".join(hit.passage.text.split()).casefold()
    links = [
        Link(hit, name, subject, holders, gain, *_sentence_with(name, question, start))
        for name, holders in names
        if (subject := _is_subject(name, hit) or (_is_subject(name, start) and name.casefold() in text))
        or (holders <= COMMON_NAME and gain > 0 and name.casefold() in text)
    ]
    return max(links, key=lambda link: link.strength, default=None)


def _sentence_with(name: str, question: Question, start: Hit) -> tuple[Span, float]:
    wanted = set(terms(name, start.source.language)) - start.heading_terms
    coverages = {span: question.coverage(held) for span, held in start.sentences.items()}
    span = max(coverages, key=lambda span: (wanted <= start.sentences[span], coverages[span]))
    return span, coverages[span] / (max(coverages.values()) or 1)


def _names(hit: Hit) -> dict[str, set[str]]:
    language = hit.source.language
    subjects = [_without_brackets(title) for title in hit.titles[-1:]]
    names = {}
    for name in [*subjects, *_NAME.findall(hit.passage.body)]:
        name = re.sub(r"^(?:The|An?|In|Der|Die|Das) |['’]s$", "", " ".join(name.split()))
        if held := {stem(word, language) for word in meaningful_words(name, language)}:
            names[name] = held
    return dict(list(names.items())[:MAX_NAMES])


def _is_subject(name: str, hit: Hit) -> bool:
    """Whether a heading or the file is named so."""
    language = hit.source.language
    labels = [*hit.titles, hit.source.title or "", hit.source.name.rpartition(".")[0]]
    wanted = set(terms(" ".join(meaningful_words(name, language)), language))
    return any(
        wanted == set(terms(" ".join(meaningful_words(_without_brackets(label), language)), language))
        for label in labels
    )


def _without_brackets(title: str) -> str:
    return re.sub(r"\s*\(.*\)$", "", title)
