"""A language model with nothing around it. Context and documents go in its prompt."""

import math
from pathlib import Path
from typing import Any

from tedder.core.errors import PromptTooLongError, TargetError
from tedder.core.limits import Amount
from tedder.evals.case import Case
from tedder.evals.placeholders import fill
from tedder.evals.resources import Bench
from tedder.evals.targets.documents import Document, context_for
from tedder.evals.targets.target import LONGEST_IN_TRACE, Corpus, Response, Target, shortened
from tedder.models.remote.chat import Message, Prompt
from tedder.models.remote.client import Tokens

PROMPT = "<context>\n{{context}}\n</context>\n\n{{question}}"
OVERESTIMATE = 1.25
"""A prompt that seems only so much too long is left to the server to judge."""
CUT = "The server cut the prompt without saying so. Raise its context, or use less text."


class BareModel(Target):
    def __init__(self, bench: Bench, name: str, url: str | None, settings: dict[str, Any]) -> None:
        self.label, self._bench, self._url, self._settings = name, bench, url, settings
        self._corpus = Corpus()

    async def open(self) -> None:
        self._model = await self._bench.model(self.label, self._url, **self._settings)

    async def load(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def loaded(self) -> Any:
        return [(str(each.path), each.text) for each in self._corpus.documents]

    def join(self, loaded: Any) -> None:
        self._corpus = Corpus([Document.known(Path(path), text) for path, text in loaded])

    def refusal(self, case: Case) -> None:
        return None

    def cache_key(self, case: Case) -> Any:
        return *self.setup(), self._asked(case), *case.history

    def setup(self) -> tuple[Any, ...]:
        own = self._model.settings
        return (
            self._model.client.endpoint.url,
            own.instructions,
            own.temperature,
            own.max_output_tokens,
            own.reasoning_effort,
        )

    def estimate(self, tokens: int) -> Amount:
        return self._model.client.amount(Tokens(tokens + 100, 100)) if self._may_fit(tokens) else Amount()

    def _may_fit(self, tokens: int) -> bool:
        return tokens < (self._model.context or math.inf) * OVERESTIMATE

    async def ask(self, case: Case) -> Response:
        model, call = self._model, self._bench.call("answer")
        own = model.settings
        earlier = [Message("user" if it["role"] == "user" else "assistant", it["content"]) for it in case.messages[:-1]]
        prompt = Prompt(own.instructions, [*earlier, Message("user", self._asked(case))], self._output())
        prompt.sampling = {} if own.temperature is None else {"temperature": own.temperature}
        if not self._may_fit(sum(len(each.text) for each in prompt.messages) // 4):
            raise PromptTooLongError(f"The prompt does not fit in the {model.context:,} tokens of {self.label}.")
        reply = await model.complete(prompt, call)
        if reply.prompt_cut:
            raise PromptTooLongError(CUT)
        if reply.stop == "length" and (not reply.text or prompt.max_output < model.max_output):
            limit = reply.limit or prompt.max_output
            raise TargetError(f"The reply was cut off at {limit:,} tokens. Raise the limit on tokens or cost.")
        response = Response(reply.text, trace={"steps": call.trace.steps, "requests": call.trace.requests[-1:]})
        response.charge(call.budget.spent)
        if len(prompt.text()) + len(reply.raw_text) > LONGEST_IN_TRACE:
            response.trace = shortened(response.trace)
        return response

    def _output(self) -> int:
        budget = self._bench.budget
        return self._model.output_within(budget.left()) if budget.is_limited else self._model.max_output

    def _asked(self, case: Case) -> str:
        context = context_for(case, self._corpus.documents)
        values = {"context": context, "question": case.question}
        return str(fill(self._corpus.prompt or PROMPT, values)) if context else case.question
