"""A message, read once: what it wants, and the question that it asks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from tedder.message.claims.claim import Utterance
from tedder.message.claims.mood import asks
from tedder.message.follow_ups.earlier import ValuesLike
from tedder.message.follow_ups.paging import pages_turned
from tedder.message.follow_ups.refinements import refinement_in
from tedder.message.follow_ups.remarks import question_behind
from tedder.message.follow_ups.rewrite import dangling_reference, standalone
from tedder.message.follow_ups.subject import CORRECTION, Turn, points_back, subject_of
from tedder.message.form import Form
from tedder.message.history import Exchange
from tedder.message.instructions import without_instructions
from tedder.message.tokens import Tokens
from tedder.message.typos import tidied
from tedder.text.versions import Version, versions_in


@dataclass(frozen=True)
class Message:
    """Each part is worked out when it is first wanted, and kept."""

    text: str
    """As it was typed."""
    asked: str
    """Its question, without courtesies and slips."""
    question: str
    """The same, with what it takes over from earlier turns."""
    today: date
    utterance: Utterance
    history: tuple[Exchange, ...]
    page: int = 0
    """How often the asker has said "go on" since the question."""

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens(without_instructions(self.question), self.today)

    @cached_property
    def form(self) -> Form:
        return Form.of(self.question)

    @cached_property
    def versions(self) -> list[Version]:
        return versions_in(self.question, only_sure=True)

    @cached_property
    def subject(self) -> list[Turn]:
        return subject_of(self.history)

    @cached_property
    def points_back(self) -> bool:
        return bool(self.history) and points_back(self.asked)

    @cached_property
    def dangling(self) -> str | None:
        """Words such as "those" or "the year before" that point at nothing."""
        return dangling_reference(self.question, bool(self.history) and self.question == self.asked)


def parse(
    text: str,
    today: date,
    utterance: Utterance | None = None,
    history: Sequence[Exchange] = (),
    values_like: ValuesLike | None = None,
) -> Message:
    """``utterance`` is its intent and claims, where it is said to an assistant that remembers."""
    if page := pages_turned(text, history):
        return replace(parse(history[-page].question, today, None, history[:-page], values_like), text=text, page=page)
    # "I meant the other loan" asks again, and is nothing to remember.
    asks_again = history and CORRECTION.match(text) and asks(history[-1].question)
    utterance = utterance if utterance and not asks_again else Utterance("other")
    if utterance.intent == "statement" and (behind := question_behind(text, history)):
        utterance = Utterance("other", question=behind)
    asked = tidied(utterance.question or text)
    question = standalone(asked, history, values_like, today)
    if question != asked and refinement_in(asked):  # "Only Europe" tells nothing, though it is no question.
        utterance = Utterance("other")
    return Message(text, asked, question, today, utterance, tuple(history))
