"""What the local models make of an answer whose words do not settle the matter."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tedder.text.language import ENGLISH

if TYPE_CHECKING:
    from tedder.models.local import LocalModels
    from tedder.models.reader import Reading

MOST_CHARACTERS = 600
MOST_WORDS_UNREAD = 8
SURE_MARGIN = 5.0


class Meaning:
    """The local models' readings of one answer's opening. Each model is loaded and run only when needed."""

    def __init__(self, models: LocalModels, question: str, answer: str, language: str) -> None:
        self._models, self._language = models, language
        self._question, self._answer = question[:MOST_CHARACTERS], answer[:MOST_CHARACTERS]
        self._reading: Reading | None = None

    def span(self, sure: bool = False) -> str | None:
        """The words that the reader takes for the answer. It knows only English."""
        if self._reading is None and self._language == ENGLISH and self._question and (reader := self._models.reader()):
            (self._reading,) = reader.read(self._question, [self._answer])
        if self._reading is None or (sure and self._reading.margin < SURE_MARGIN):
            return None
        return self._answer[self._reading.start : self._reading.end]

    def word_likeness(self, one: str, other: str) -> float:
        """The cosine between two words, or 0 with no model."""
        if (embedder := self._models.embedder(self._language)) is None:
            return 0.0
        first, second = embedder.embed([one, other])
        return float((first * second).sum())

    def likeness(self, expected: str, part: str) -> float | None:
        """The cosine between the expected answer and the closer of the answer's gist and a given part of it."""
        if (embedder := self._models.embedder(self._language)) is None:
            return None
        is_short = len(self._answer.split()) <= MOST_WORDS_UNREAD
        gist = self._answer if is_short else self.span() or self._answer
        wanted, *given = embedder.embed([expected[:MOST_CHARACTERS], *dict.fromkeys([gist, part[:MOST_CHARACTERS]])])
        return max(float((wanted * vector).sum()) for vector in given)
