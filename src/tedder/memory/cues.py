"""What in a question calls up memories: its words, the people that it names, and a time."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime

from tedder.core.regex import regex
from tedder.memory.drafts import hashes
from tedder.memory.index import Index
from tedder.memory.periods import NamedTime, time_in
from tedder.models.embedder import Embedder
from tedder.search.question import MAX_WORDS, SYNONYM_CLOSENESS, SYNONYM_WORTH, meaningful_words
from tedder.text.language import ENGLISH, FUNCTION_WORDS, detect_language
from tedder.text.terms import stem, words

MOST_YEARS = 50
ABOUT_ONESELF = regex(r"(?<!\btell )(?<!\bgive )(?<!\bshow )\b(?:i|me|my|mine|myself|ich|mein\w*|mich)\b", re.I)
# They say that something was said, which holds of every memory.
_OF_TELLING = frozenset(
    "say said says tell told mention mentioned remember recall know ask asked please kind type".split()
)


@dataclass
class Cues:
    words: dict[str, dict[int, float]]
    """For each meaningful word, the hashed terms that stand for it, and what each is worth."""
    speakers: list[str]
    period: NamedTime | None
    without_names: str


def cues_of(question: str, asker: str, today: date, indexes: Sequence[Index], embedder: Embedder | None) -> Cues:
    language = detect_language(question)
    names = named_in(question, {name for index in indexes for name in index.names})
    first, last = min(each.times.min() for each in indexes), max(each.times.max() for each in indexes)
    start, end = (datetime.fromtimestamp(each, UTC).year for each in (first, last))
    period = time_in(question, range(max(start, end - MOST_YEARS), end + 1), today)
    of_names = {word for name in names for word in words(name)}
    bare = " ".join(chunk for chunk in question.split() if of_names.isdisjoint(words(chunk)))
    asked = question.replace(period.written, " ") if period else question
    spelt = [word for word in meaningful_words(asked, language) if word not in _OF_TELLING][:MAX_WORDS]
    languages = {each for index in indexes for each in index.languages}
    english = embedder if language == ENGLISH else None
    found = {word: _terms(word, languages, None if word in of_names else english) for word in spelt}
    if period:
        found[period.written] = dict.fromkeys(hashes(_codes(period)), 1.0)
    speakers = names or ([asker] if ABOUT_ONESELF.search(question) else [])
    return Cues(found, speakers, period, bare or question)


def named_in(text: str, names: Collection[str]) -> list[str]:
    """The people that a text names, wholly or by first name. A common word counts only with its capital."""
    said = set(words(text))
    firsts = {name: parts[0] for name in names if (parts := words(name.replace("_", " ")))}
    common = FUNCTION_WORDS[ENGLISH]
    found = [name for name, first in firsts.items() if first in said and (first not in common or f" {name}" in text)]
    return sorted([name for name in found if said >= set(words(name))] or found)


def _terms(word: str, languages: Collection[str], embedder: Embedder | None) -> dict[int, float]:
    similar = embedder.similar_words(word, SYNONYM_CLOSENESS, 8).keys() - FUNCTION_WORDS[ENGLISH] if embedder else ()
    own = dict.fromkeys(hashes(stem(word, language) for language in languages), 1.0)
    return dict.fromkeys(hashes(stem(other, ENGLISH) for other in similar), SYNONYM_WORTH) | own


def _codes(period: NamedTime) -> list[str]:
    """The date codes of a single day, since a memory may also name it."""
    days = [first for first, last in period.stretches if first == last]
    return [f"0000{day:%m%d}" for day in days[:2]]
