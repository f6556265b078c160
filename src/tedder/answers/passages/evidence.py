"""What speaks for and against an answer from the passages: the features that its confidence is estimated from."""

import re
from collections.abc import Sequence

from tedder.answers.confidence import Features
from tedder.answers.passages.findings import Finding
from tedder.answers.passages.spans import MARGIN_CAP
from tedder.core.regex import regex
from tedder.search.focus import best_window, in_context
from tedder.search.hit import Hit
from tedder.search.question import Word
from tedder.search.searcher import WINDOW, Search
from tedder.text.date_codes import MONTH
from tedder.text.language import ENGLISH
from tedder.text.terms import words

_NAME = regex(r"(?<=[\w,] )(?!I\b)[A-Z][\w+#-]*|`[^`]+`|\b\w+(?= (?:sub)?(?:command|flag|option|plugin)\b)")
_ADDRESSED = regex(r"^([^,]+), [A-Z]\w+[?!.]*$")
MANY_NAMES = 4
"""One of so many is more likely a detail of the asker's own."""


def features_of(search: Search, key: Finding, held: set[str]) -> Features:
    """``held`` are the terms of what the reply shows."""
    question, hits = search.question, key.steps or [key.hit]
    near = held.union(*(hit.all_terms for hit in hits))
    total = sum(word.weight for word in question.words) or 1
    missed = [word for word in question.words if near.isdisjoint(word.terms)]
    foreign = [word for word in missed if not _is_in_source(word, search, hits)]
    relevance = max((hit.scores["rerank"] for hit in hits if "rerank" in hit.scores), default=0.0)
    names = names_in(search)
    places = [(hit.source, hit.titles) for hit in (key.hit, *hits)]
    elsewhere = [hit.score for hit in search.hits if (hit.source, hit.titles) not in places and not hit.via]
    return {
        "relevance": relevance / 10,
        "closeness": search.closeness(key.hit, key.span),
        "lead": min(1.0, (max(hit.score for hit in hits) - max(elsewhere, default=-99)) / 8),
        "relevance without the subject": (_alone(search, key.hit) if search.subject.is_needed else relevance) / 10,
        "words in the reply": question.coverage(held | key.hit.context_terms),
        "words in the passage": question.coverage(near),
        "weightiest word missed": max((word.weight for word in missed), default=0.0) / search.index.rarity(1),
        "words not in the source": sum(word.weight for word in foreign) / total,
        "a name missed": any(word.text in names for word in missed),
        "margin": max(-MARGIN_CAP, min(key.margin or 0, MARGIN_CAP)) / 10,
        "off the subject": 1 - key.hit.scores.get("subject", 1.0) if search.subject.is_needed else 0.0,
    }


def _alone(search: Search, hit: Hit) -> float:
    """Any text on the conversation's subject fits a question that has been given that subject's words."""
    text = in_context(search.question, hit, best_window(search.question, hit, WINDOW))
    return search.relevance([(hit, text)], search.wording)[0] or 0.0


def unknown_names(search: Search) -> list[str]:
    """The question's names that no source has. Text without one is about another thing."""
    if search.question.language != ENGLISH or search.question.text.istitle():
        return []
    names, index = names_in(search), search.index
    lacking = [word for word in search.question.words if word.text in names and not word.correction]
    lacking = [word for word in lacking if not (names[word.text].isupper() and len(word.text) <= 4)]  # RAM is memory.
    unknown = [names[it.text] for it in lacking if not any(map(index.frequency, _sure_terms(it)))]
    return unknown if len(names) < MANY_NAMES * len(unknown) else []


def names_in(search: Search) -> dict[str, str]:
    """Each as it is written, by its plain word."""
    text = search.question.text
    if (addressed := _ADDRESSED.match(text)) and addressed[1].split()[-1].islower():
        text = addressed[1]  # "When is lunch, Ada?" is not about Ada.
    found = [] if text.isupper() else _NAME.findall(text)
    return {word: name.strip("`") for name in found if not re.fullmatch(MONTH, name, re.I) for word in words(name)[:1]}


def _sure_terms(word: Word) -> list[str]:
    return [term for term, worth in word.terms.items() if worth >= 0.7]


def _is_in_source(word: Word, search: Search, hits: Sequence[Hit]) -> bool:
    index = search.index
    spans = [index.numbers(index.key(hit.number)[0]) for hit in hits]
    return any(index.holding({term})[span].any() for term in word.terms for span in spans)
