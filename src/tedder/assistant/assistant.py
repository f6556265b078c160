"""Answer with the language model if one is set, and otherwise with the local models."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from tedder.answers import talk
from tedder.answers.memory import answer_with_memory
from tedder.answers.passages.answerer import Turn
from tedder.core.answer import Answer, Usage
from tedder.core.async_bridge import wait_for
from tedder.core.errors import UsageError
from tedder.core.progress import Progress
from tedder.core.scope import Scope
from tedder.core.settings import Settings
from tedder.memory.conversation import Conversation
from tedder.message.claims.claim import Utterance
from tedder.message.history import Exchange, standalone
from tedder.message.typos import tidied
from tedder.models.room import Room
from tedder.store.verdicts import Verdicts
from tedder.tools.api_call import ApiCall
from tedder.tools.caller import Caller
from tedder.tools.dispatch import answer_by, choose
from tedder.tools.registry import Registry

if TYPE_CHECKING:
    from tedder.answers.model.answerer import ModelTurn
    from tedder.answers.scan.scanner import Approve
    from tedder.models.budget import Budget
    from tedder.models.remote.model import Quirks

LOCAL_TOOLS = ("search", "query", "memory")
EVERYTHING = Room(math.inf, math.inf)


@dataclass(frozen=True)
class Request:
    question: str
    scope: Scope
    settings: Settings
    budget: "Budget"
    history: Sequence[Exchange] = ()
    scan: bool | None = None
    """True or False overrules the question's wording."""
    approve: "Approve | None" = None
    on_text: Callable[[str], None] | None = None
    api_call: ApiCall = field(default_factory=ApiCall)


class Assistant:
    def __init__(self, verdicts: Verdicts, progress: Progress, registry: Registry) -> None:
        self.registry = registry
        self._verdicts, self._progress = verdicts, progress
        self.quirks: Quirks | None = None

    def answer(self, request: Request, local: Turn, conversation: Conversation) -> Answer:
        if self._has_functions(request):  # Then the message may be meant for them, whatever it looks like.
            conversation.said = replace(conversation.said, intent="other")
            answer = self._answer(request, local, conversation)
        else:
            answer = (
                self._act(request, local, conversation)
                or self._converse(request, local, conversation)
                or self._answer(request, local, conversation)
            )
        answer.usage = Usage.of(request.budget.spent)
        return answer

    def _act(self, request: Request, local: Turn, conversation: Conversation) -> Answer | None:
        """A plain request costs no call to a model. One that the router is unsure of goes to the model, if any."""
        is_dictated = conversation.said.intent == "remember" and any(
            claim.kind != "task" for claim in conversation.said.claims
        )
        chosen = None if is_dictated or request.scan else choose(request.question, conversation, self.registry)
        if chosen is None:
            return None
        if request.settings.model != "none" and not chosen.is_sure:
            conversation.said, conversation.guessed_tool = replace(conversation.said, intent="other"), chosen.tool
            return wait_for(self._turn(request, local, conversation).act(chosen))
        conversation.trace.note("route", tool=chosen.tool, why=chosen.why)
        conversation.said = Utterance("other")
        conversation.context(None, [chosen.tool], "", EVERYTHING)
        return answer_by(chosen, self.registry, Caller(conversation, local))

    def _converse(self, request: Request, local: Turn, conversation: Conversation) -> Answer | None:
        """The reply to a message that asks nothing of the files."""
        if corrected := talk.correction(conversation):
            return corrected
        intent = conversation.said.intent
        if intent in ("other", "recite"):
            return talk.recite(conversation) if intent == "recite" else None
        answer = talk.small_talk(conversation) if intent == "small_talk" else talk.note(conversation)
        if request.settings.model != "none" and intent != "remember" and not talk.concerns_team(conversation):
            return wait_for(self._turn(request, local, conversation).converse(answer))
        conversation.context(None, LOCAL_TOOLS, "", EVERYTHING)
        return answer

    def _answer(self, request: Request, local: Turn, conversation: Conversation) -> Answer:
        has_model = request.settings.model != "none"
        # A model can use what stands beside the question.
        asked = request.question if has_model else conversation.said.question or request.question
        if (bare := tidied(asked)) != request.question:
            local.trace.note("tidy", question=bare)
        request = replace(request, question=bare, history=conversation.history)
        if has_model and (local.snapshot.sources or conversation.has_memories or self._wants_tool(request)):
            turn = self._turn(request, local, conversation)
            answer = wait_for(turn.answer())
            understood = turn.course.question
        elif request.scan and not has_model:
            raise UsageError("A scan needs a language model. Set TEDDER_MODEL, such as ollama:NAME or openai:NAME.")
        else:
            understood = standalone(request.question, request.history, local.values_like)
            answer = answer_with_memory(understood, conversation, partial(local.answer, understood))
            if conversation.is_on:
                conversation.context(understood, LOCAL_TOOLS, "", EVERYTHING)
        answer.understood = None if understood == request.question else understood
        return answer

    def _has_functions(self, request: Request) -> bool:
        return request.settings.model != "none" and bool(request.api_call.functions or request.api_call.results)

    def _wants_tool(self, request: Request) -> bool:
        is_cued = any(tool.is_cued_by(request.question) for tool in self.registry.all().values())
        return is_cued or self._has_functions(request)

    def _turn(self, request: Request, local: Turn, conversation: Conversation) -> "ModelTurn":
        from tedder.answers.model.answerer import ModelTurn
        from tedder.answers.scan.scanner import Scan
        from tedder.models.remote.client import Call
        from tedder.models.remote.model import Model, Quirks

        self.quirks = self.quirks or Quirks()
        model, call = Model(request.settings, self._progress, self.quirks), Call(request.budget, local.trace, "answer")
        scan = Scan(local.snapshot, self._verdicts, request.scope, model, call, self._progress, request.approve)
        return ModelTurn(request, Caller(conversation, local), self.registry, scan, model, call)
