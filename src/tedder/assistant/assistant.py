"""Answer with the language model if one is set, and otherwise with the local models."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from tedder.assistant.answer import Answer, Usage
from tedder.assistant.errand import Errand
from tedder.assistant.follow_up import Exchange, standalone
from tedder.assistant.remembering import replies
from tedder.assistant.remembering.answering import answer_with_memory
from tedder.assistant.remembering.recollection import Recollection
from tedder.assistant.tidying import tidied
from tedder.assistant.tools.caller import Caller
from tedder.assistant.tools.dispatch import answer_by, choose
from tedder.assistant.tools.registry import Registry
from tedder.assistant.turn import Turn
from tedder.assistant.writing.evidence import Room
from tedder.core.errors import UsageError
from tedder.core.progress import Progress
from tedder.core.scope import Scope
from tedder.core.settings import Settings
from tedder.core.waiting import wait_for
from tedder.memory.language.claim import Utterance
from tedder.store.verdicts import Verdicts

if TYPE_CHECKING:
    from tedder.assistant.scanning.scan import Approve
    from tedder.assistant.writing.turn import ModelTurn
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
    errand: Errand = field(default_factory=Errand)


class Assistant:
    def __init__(self, verdicts: Verdicts, progress: Progress, registry: Registry) -> None:
        self.registry = registry
        self._verdicts, self._progress = verdicts, progress
        self.quirks: Quirks | None = None

    def answer(self, request: Request, local: Turn, mind: Recollection) -> Answer:
        if self._has_functions(request):  # Then the message may be meant for them, whatever it looks like.
            mind.said = replace(mind.said, intent="other")
            answer = self._answer(request, local, mind)
        else:
            answer = (
                self._act(request, local, mind)
                or self._converse(request, local, mind)
                or self._answer(request, local, mind)
            )
        answer.usage = Usage.of(request.budget.spent)
        return answer

    def _act(self, request: Request, local: Turn, mind: Recollection) -> Answer | None:
        """A plain request costs no call to a model. One that the router is unsure of goes to the model, if any."""
        is_dictated = mind.said.intent == "remember" and any(claim.kind != "task" for claim in mind.said.claims)
        chosen = None if is_dictated or request.scan else choose(request.question, mind, self.registry)
        if chosen is None:
            return None
        if request.settings.model != "none" and not chosen.is_sure:
            mind.said, mind.guessed_tool = replace(mind.said, intent="other"), chosen.tool
            return wait_for(self._turn(request, local, mind).act(chosen))
        mind.trace.note("route", tool=chosen.tool, why=chosen.why)
        mind.said = Utterance("other")
        mind.context(None, [chosen.tool], "", EVERYTHING)
        return answer_by(chosen, self.registry, Caller(mind, local))

    def _converse(self, request: Request, local: Turn, mind: Recollection) -> Answer | None:
        """The reply to a message that asks nothing of the files."""
        if corrected := replies.correction(mind):
            return corrected
        intent = mind.said.intent
        if intent in ("other", "recite"):
            return replies.recite(mind) if intent == "recite" else None
        answer = replies.small_talk(mind) if intent == "small_talk" else replies.note(mind)
        if request.settings.model != "none" and intent != "remember" and not replies.concerns_team(mind):
            return wait_for(self._turn(request, local, mind).converse(answer))
        mind.context(None, LOCAL_TOOLS, "", EVERYTHING)
        return answer

    def _answer(self, request: Request, local: Turn, mind: Recollection) -> Answer:
        has_model = request.settings.model != "none"
        # A model can use what stands beside the question.
        asked = request.question if has_model else mind.said.question or request.question
        if (bare := tidied(asked)) != request.question:
            local.trace.note("tidy", question=bare)
        request = replace(request, question=bare, history=mind.history)
        if has_model and (local.snapshot.sources or mind.has_memories or self._wants_tool(request)):
            turn = self._turn(request, local, mind)
            answer = wait_for(turn.answer())
            understood = turn.course.question
        elif request.scan and not has_model:
            raise UsageError("A scan needs a language model. Set TEDDER_MODEL, such as ollama:NAME or openai:NAME.")
        else:
            understood = standalone(request.question, request.history, local.values_like)
            answer = answer_with_memory(understood, mind, partial(local.answer, understood))
            if mind.is_on:
                mind.context(understood, LOCAL_TOOLS, "", EVERYTHING)
        answer.understood = None if understood == request.question else understood
        return answer

    def _has_functions(self, request: Request) -> bool:
        return request.settings.model != "none" and bool(request.errand.functions or request.errand.results)

    def _wants_tool(self, request: Request) -> bool:
        is_cued = any(tool.is_cued_by(request.question) for tool in self.registry.all().values())
        return is_cued or self._has_functions(request)

    def _turn(self, request: Request, local: Turn, mind: Recollection) -> "ModelTurn":
        from tedder.assistant.scanning.scan import Scan
        from tedder.assistant.writing.turn import ModelTurn
        from tedder.models.remote.client import Call
        from tedder.models.remote.model import Model, Quirks

        self.quirks = self.quirks or Quirks()
        model, call = Model(request.settings, self._progress, self.quirks), Call(request.budget, local.trace, "answer")
        scan = Scan(local.snapshot, self._verdicts, request.scope, model, call, self._progress, request.approve)
        return ModelTurn(request, Caller(mind, local), self.registry, scan, model, call)
