"""The story of a question: parse it, let the answerers propose, choose one candidate or decline."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from tedder.answers import (
    clock,
    definitions,
    files,
    languages,
    memory,
    mentions,
    names,
    references,
    sharing,
    talk,
    tool_calls,
)
from tedder.answers.candidate import Candidate, Standing, final
from tedder.answers.context import Context
from tedder.answers.model import answerer as model
from tedder.answers.passages import answerer as passages
from tedder.answers.releases import answerer as releases
from tedder.answers.sections import answerer as sections
from tedder.answers.statement import will_do
from tedder.answers.statements import answerer as statements
from tedder.answers.tables import answerer as tables
from tedder.assistant.chooser import choose, joined
from tedder.assistant.style import styled
from tedder.core.answer import Answer, Usage
from tedder.message.history import Exchange
from tedder.message.message import Message, parse
from tedder.message.parts import parts_of

Answerer = Callable[[Message, Context], Iterable[Candidate]]


def _in_parts(message: Message, context: Context) -> Iterator[Candidate]:
    """Two questions at once are each put to the answerers that only read, the second after the first."""
    if any(map(will_do, context.candidates)) or not (parts := parts_of(message.question)):
        return
    history, replies = list(message.history), {}
    for text in parts:
        part, own = (
            parse(text, context.today, None, history, tables.values_like(context)),
            replace(context, candidates=[]),
        )
        _gather(part, own, ANSWERERS[ANSWERERS.index(releases.propose) :])
        replies[text] = choose(part, own)
        history.append(Exchange(text, replies[text].answer))
    yield final("parts", joined(replies))


ANSWERERS: list[Answerer] = [
    definitions.propose,
    files.saving(definitions.defined(tables.propose), tables.values_like),
    clock.propose,
    sharing.propose,
    tool_calls.propose,
    talk.propose,
    languages.propose,
    releases.propose,
    model.propose,
    references.propose,
    sections.propose,
    memory.propose_about_asker,
    names.propose,
    mentions.propose,
    statements.propose,
    definitions.defined(tables.propose),
    _in_parts,
    passages.propose,
    memory.propose,
]
"""Those that act come first. The rest run from cheap to dear, but for a language model, which answers if it can."""
LOCAL_TOOLS = ("search", "query", "memory")
OVER_BUDGET = "Over budget. The best answer so far:"


def answer(text: str, context: Context) -> Answer:
    message = _parse(text, context)
    _gather(message, context, ANSWERERS)
    reply = choose(message, context)
    _record_context(message, context)
    return _finished(reply, message, context)


def _parse(text: str, context: Context) -> Message:
    conversation, request = context.conversation, context.request
    if request.has_functions:
        conversation.said = replace(conversation.said, intent="other")
    # A language model can use what stands beside the question.
    said = replace(conversation.said, question="") if request.has_model else conversation.said
    message = parse(text, context.today, said, conversation.history, tables.values_like(context))
    conversation.said = replace(message.utterance, question=conversation.said.question)
    if message.asked != text and said.intent == "other":
        context.trace.note("tidy", question=message.asked)
    return message


def _gather(message: Message, context: Context, answerers: list[Answerer]) -> None:
    for answerer in answerers:
        context.candidates += answerer(message, context)
        if any(each.standing == Standing.FINAL for each in context.candidates):
            return


def _record_context(message: Message, context: Context) -> None:
    """Without a language model nothing is assembled for a prompt, but the trace still shows what would be."""
    conversation, steps = context.conversation, {step["name"] for step in context.trace.steps}
    if conversation.is_on and not context.request.has_model and "context" not in steps:
        is_asked = conversation.said.intent == "other"
        conversation.context(message.question if is_asked else None, LOCAL_TOOLS, "")


def _finished(reply: Answer, message: Message, context: Context) -> Answer:
    if not reply.usage.calls and not context.request.budget.spent.calls:
        reply = styled(reply, context.conversation)
    if context.is_over_budget:
        reply.status, reply.answer = "over_budget", f"{OVER_BUDGET}\n{reply.answer}"
    sources = context.snapshot.listing.at(citation.source for citation in reply.citations)
    cited = sorted({each.location for each in sources if each.state == "stale"})
    reply.notes += [*(f"{source} is stale: this cites an earlier version." for source in cited), *context.notes]
    reply.notes += context.trace.warnings if context.request.budget.spent.calls else []
    if message.question != message.asked and reply.tool in LOCAL_TOOLS:
        reply.understood = reply.understood or message.question
    reply.usage = Usage.of(context.request.budget.spent)
    return reply
