"""Answer with the language model if one is set, and otherwise with the local models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from tedder.assistant.answer import Answer, Usage
from tedder.assistant.follow_up import Exchange, standalone
from tedder.assistant.tidying import tidied
from tedder.assistant.turn import Turn
from tedder.core.errors import UsageError
from tedder.core.progress import Progress
from tedder.core.scope import Scope
from tedder.core.settings import Settings
from tedder.store.verdicts import Verdicts

if TYPE_CHECKING:
    from tedder.assistant.scanning.scan import Approve
    from tedder.models.budget import Budget
    from tedder.models.remote.model import Quirks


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


class Assistant:
    def __init__(self, verdicts: Verdicts, progress: Progress) -> None:
        self._verdicts, self._progress = verdicts, progress
        self._quirks: Quirks | None = None

    def answer(self, request: Request, local: Turn) -> Answer:
        if (bare := tidied(request.question)) != request.question:
            local.trace.note("tidy", question=bare)
            request = replace(request, question=bare)
        if request.settings.model != "none" and local.snapshot.sources:
            answer, understood = self._with_model(request, local)
        elif request.scan and request.settings.model == "none":
            raise UsageError("A scan needs a language model. Set TEDDER_MODEL, such as ollama:NAME or openai:NAME.")
        else:
            understood = standalone(request.question, request.history)
            answer = local.answer(understood)
        answer.understood = None if understood == request.question else understood
        answer.usage = Usage.of(request.budget.spent)
        return answer

    def _with_model(self, request: Request, local: Turn) -> tuple[Answer, str]:
        from tedder.assistant.scanning.scan import Scan
        from tedder.assistant.writing.turn import ModelTurn
        from tedder.core.waiting import wait_for
        from tedder.models.remote.client import Call
        from tedder.models.remote.model import Model, Quirks

        self._quirks = self._quirks or Quirks()
        model, call = Model(request.settings, self._progress, self._quirks), Call(request.budget, local.trace, "answer")
        scan = Scan(local.snapshot, self._verdicts, request.scope, model, call, self._progress, request.approve)
        turn = ModelTurn(request, local, scan, model, call)
        return wait_for(turn.answer()), turn.course.question
