"""What counting alone gives, for a tool or a language model that asks for a figure."""

from tedder.answers import mentions
from tedder.answers.context import Context
from tedder.answers.definitions import defined
from tedder.answers.statement import stated, will_do
from tedder.answers.tables import answerer as tables
from tedder.core.answer import Answer
from tedder.message.message import Message


def computed(message: Message, context: Context) -> Answer | None:
    for propose in (mentions.propose, defined(tables.propose)):
        for candidate in propose(message, context):
            if candidate.answer.status == "answered" and will_do(candidate):
                candidate.on_choice()
                return stated(candidate)
    return None
