"""The answerer that has a language model write the reply."""

from collections.abc import Iterator

from tedder.answers.candidate import Candidate, Standing, final
from tedder.answers.context import Context
from tedder.core import advice
from tedder.core.async_bridge import wait_for
from tedder.core.errors import UsageError
from tedder.message.message import Message


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    request = context.request
    if request.scan and not request.has_model:
        raise UsageError(f"A scan needs a language model. {advice.SET_MODEL}")
    if not request.has_model or not (context.candidates or context.guess or _has_work(message, context)):
        return
    from tedder.answers.model.session import Session

    session = Session(message, context)
    if context.candidates:
        yield final("talk", wait_for(session.converse(context.candidates[0].answer)))
    elif answer := wait_for(session.act(context.guess) if context.guess else session.answer()):
        # A count that the model has only put into words keeps its own confidence.
        features = None if answer.confidence else {"doubts": float(bool(answer.doubts or answer.notes))}
        yield Candidate("model", answer, features, standing=Standing.FINAL)


def _has_work(message: Message, context: Context) -> bool:
    if context.snapshot.sources or context.conversation.has_memories or context.request.has_functions:
        return True
    return any(tool.is_cued_by(message.asked) for tool in context.services.registry.all().values())
