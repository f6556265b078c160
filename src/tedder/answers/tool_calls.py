"""The answerer for requests that a tool meets."""

from collections.abc import Iterator
from dataclasses import replace

from tedder.answers.candidate import Candidate, final
from tedder.answers.context import Context
from tedder.message.claims.claim import Utterance
from tedder.message.message import Message
from tedder.tools.caller import Caller
from tedder.tools.dispatch import answer_by, choose


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    """A plain request costs no call to a model. One that the router is unsure of is left to the model, if any."""
    conversation, request, said = context.conversation, context.request, message.utterance
    is_dictated = said.intent == "remember" and any(claim.kind != "task" for claim in said.claims)
    if is_dictated or request.scan or request.has_functions:
        return
    route = choose(message.text, conversation, context.services.registry)
    if route and request.has_model and not route.is_sure:
        conversation.said, conversation.guessed_tool = replace(said, intent="other"), route.tool
        context.guess = route
    elif route:
        context.trace.note("route", tool=route.tool, why=route.why)
        conversation.said = Utterance("other")
        conversation.context(None, [route.tool], "")
        yield final("tools", answer_by(route, context.services.registry, Caller(context)))
