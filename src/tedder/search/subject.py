"""The words that a search takes over from the conversation."""

from collections.abc import Sequence
from dataclasses import dataclass

from tedder.message.follow_ups.subject import Turn
from tedder.message.instructions import WEAK_WORDS
from tedder.search.lexical import LexicalIndex
from tedder.search.question import Question, Word, meaningful_words
from tedder.text.terms import stem

MOST_WORDS = 12
SAID_WORDS = 4
STANDS_ALONE = 9.0
"""A question whose words weigh less than this, about two rare ones, names no subject of its own."""


@dataclass(frozen=True)
class Subject:
    """``words`` are those that the question lacks, the weightiest first."""

    words: list[Word]
    is_needed: bool

    def with_question(self, wording: str) -> str:
        """For a model, which sees nothing of the conversation."""
        return f"{wording} ({' '.join(each.text for each in self.words[:SAID_WORDS])})"


def subject_for(question: Question, turns: Sequence[Turn], points_back: bool, index: LexicalIndex) -> Subject:
    own = {term for word in question.words for term, worth in word.terms.items() if worth == 1}
    found: dict[str, Word] = {}
    for turn in turns:
        said = {stem(word, question.language): word for word in meaningful_words(turn.text, question.language)}
        index.fetch(said)
        for term, text in said.items():
            if term not in own and text not in WEAK_WORDS and (frequency := index.frequency(term)):
                found.setdefault(term, Word(text, {term: 1.0})).weight += turn.worth * index.rarity(frequency)
    words = sorted(found.values(), key=lambda each: -each.weight)[:MOST_WORDS]
    is_vague = sum(each.weight for each in question.words) < STANDS_ALONE * index.rarity(1) / 8
    return Subject(words, bool(words) and (points_back or is_vague))
