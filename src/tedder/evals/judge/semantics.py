"""What the local models make of an answer whose words do not settle the matter."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from tedder.core.errors import as_sentence
from tedder.evals.judge.cleanup import sentences_of
from tedder.text.language import ENGLISH, FUNCTION_WORDS, UNKNOWN
from tedder.text.terms import terms

if TYPE_CHECKING:
    from tedder.models.local import LocalModels
    from tedder.models.reader import Reading

MOST_CHARACTERS = 600
MOST_WORDS_UNREAD = 8
SURE_MARGIN = 5.0
LIKELY = 0.5
UNLIKELY = 0.2
PREMISE_WORDS = 90
"""The entailer reads little more, and its time grows with them."""
LONGEST_QUESTION = 30
MOST_EMBEDDED = 60

Inference = Literal["follows", "contradicted", "unsaid", "unsure"]


class Meaning:
    """The local models' readings of one answer. Each model is loaded and run only when needed."""

    def __init__(self, models: LocalModels, question: str, answer: str, language: str) -> None:
        is_english = language == UNKNOWN and (question + answer).isascii()  # A few names or keywords.
        self._models, self.language = models, ENGLISH if is_english else language
        self._question, self._answer = question[:MOST_CHARACTERS], answer[:MOST_CHARACTERS]
        self._whole = answer
        self._reading: Reading | None = None

    def span(self, sure: bool = False) -> str | None:
        """The words that the reader takes for the answer. It knows only English."""
        if self._reading is None and self.language == ENGLISH and self._question and (reader := self._models.reader()):
            (self._reading,) = reader.read(self._question, [self._answer])
        if self._reading is None or (sure and self._reading.margin < SURE_MARGIN):
            return None
        return self._answer[self._reading.start : self._reading.end]

    def asked_for(self, expected: str) -> str | None:
        """The words of an expected answer that the reader takes to answer the question."""
        if self.language != ENGLISH or not self._question or (reader := self._models.reader()) is None:
            return None
        (reading,) = reader.read(self._question, [expected[:MOST_CHARACTERS]])
        return expected[reading.start : reading.end]

    def inferences(self, statements: Sequence[str], after_question: bool = False) -> list[Inference] | None:
        """Whether each statement follows from the answer. The entailer knows only English.

        Read after the question, an answer need not repeat what it is about.
        """
        if self.language != ENGLISH or (entailer := self._models.entailer()) is None:
            return None
        opening = f"{self._question} " if after_question and len(self._question.split()) <= LONGEST_QUESTION else ""
        premises = [opening + premise for premise in self._premises(statements)]
        pairs = list(zip(premises, map(as_sentence, statements), strict=True))
        return [_inference(follows, contradicted) for follows, _, contradicted in entailer.score(pairs)]

    def _premises(self, statements: Sequence[str]) -> list[str]:
        """For each statement the answer, or of a long one the nearest sentences, in their order."""
        sentences = [each if each.endswith((":", "!")) else as_sentence(each) for each in sentences_of(self._whole)]
        if len(self._whole.split()) <= PREMISE_WORDS:
            return [" ".join(sentences)] * len(statements)
        premises = []
        for nearness in self._nearness(statements, sentences):
            kept, room = [], PREMISE_WORDS
            for place in sorted(range(len(sentences)), key=nearness.__getitem__, reverse=True):
                if room > 0:
                    kept.append(place)
                    room -= len(sentences[place].split())
            premises.append(" ".join(sentences[place] for place in sorted(kept)))
        return premises

    def _nearness(self, statements: Sequence[str], sentences: list[str]) -> list[list[float]]:
        """Of each statement to each sentence: the share of its terms there, and their cosine."""
        said = [set(terms(sentence, ENGLISH)) for sentence in sentences]
        wanted = [set(terms(statement, ENGLISH)) - FUNCTION_WORDS[ENGLISH] for statement in statements]
        shares = [[len(own & other) / max(1, len(own)) for other in said] for own in wanted]
        if len(sentences) > MOST_EMBEDDED or (embedder := self._models.embedder(ENGLISH)) is None:
            return shares
        return list((embedder.embed(list(statements)) @ embedder.embed(sentences).T + shares).tolist())

    def word_likeness(self, one: str, other: str) -> float:
        """The cosine between two words, or 0 with no model."""
        if (embedder := self._models.embedder(self.language)) is None:
            return 0.0
        first, second = embedder.embed([one, other])
        return float((first * second).sum())

    def likeness(self, expected: str, part: str) -> float | None:
        """The cosine between the expected answer and the closer of the answer's gist and a given part of it."""
        if (embedder := self._models.embedder(self.language)) is None:
            return None
        is_short = len(self._answer.split()) <= MOST_WORDS_UNREAD
        gist = self._answer if is_short else self.span() or self._answer
        wanted, *given = embedder.embed([expected[:MOST_CHARACTERS], *dict.fromkeys([gist, part[:MOST_CHARACTERS]])])
        return max(float((wanted * vector).sum()) for vector in given)


def _inference(follows: float, contradicted: float) -> Inference:
    if follows >= LIKELY:
        return "follows"
    if follows >= UNLIKELY:
        return "unsure"
    return "contradicted" if contradicted >= LIKELY else "unsaid"
