"""What counting alone gives, for a tool or a language model that asks for a figure."""

from tedder.answers import mentions
from tedder.answers.candidate import Candidate, Standing
from tedder.answers.context import Context
from tedder.answers.definitions import defined
from tedder.answers.statement import rank, stated, will_do
from tedder.answers.statements import answerer as statements
from tedder.answers.tables import answerer as tables
from tedder.core.answer import Answer
from tedder.message.message import Message


def own_reading(message: Message, context: Context) -> Candidate | None:
    """The best, even if it will not do."""
    found: list[Candidate] = []
    for propose in (mentions.propose, statements.propose, defined(tables.propose)):
        if all(each.standing != Standing.FINAL for each in found):
            found += propose(message, context)
    return max(found, key=rank, default=None)


def computed(message: Message, context: Context) -> Answer | None:
    return given(own_reading(message, context))


def given(candidate: Candidate | None) -> Answer | None:
    if not candidate or candidate.answer.status != "answered" or not will_do(candidate):
        return None
    candidate.on_choice()
    return stated(candidate)
