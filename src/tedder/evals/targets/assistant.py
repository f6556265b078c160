"""Tedder itself, asked as any user asks it."""

import re
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tedder.core.errors import TargetError, UsageError
from tedder.core.limits import Amount
from tedder.evals.case import Case
from tedder.evals.resources import Bench, in_thread
from tedder.evals.targets.documents import Document
from tedder.evals.targets.target import Corpus, Response, Target, response_from, shortened
from tedder.models.remote.client import Tokens

OpenTedder = Callable[..., Any]
"""Makes a ``Tedder`` from settings. It is handed in, since that class stands above the evals."""

CANDIDATES_KEPT = 5
FRAME_TOKENS = 1200
"""Of the instructions and the tools' descriptions."""
_WORKING = ("Query: ", "Scan: ", "Not exact, because")
_PASSAGE = re.compile(r"<passage>[^\n]*\n(.*?)\n</passage>", re.DOTALL)


class TedderTarget(Target):
    """A suite's own documents are kept apart, in a channel of their own. Without any, it answers from the home."""

    loads_contexts = True

    def __init__(self, bench: Bench, open_tedder: OpenTedder, settings: dict[str, Any]) -> None:
        self._bench, self._open = bench, open_tedder
        self._settings = bench.settings.changed(**settings)
        model = self._settings.model
        self.label = "tedder" if model == "none" else f"tedder with {model}"
        self.concurrency = 1 if model == "none" else 4
        self._corpus, self._collection = Corpus(), f"eval-{secrets.token_hex(4)}"

    async def open(self) -> None:
        given = self._settings.as_arguments()
        given |= {"memory": False, "dry_run": True}  # No case may lean on another, or leave anything in the home.
        self._tedder = self._open(channel=self._bench.scope.channel, progress=self._bench.progress, **given)
        self._bench.closing.callback(self._tedder.close)
        if self._settings.model != "none":
            self._model = await self._bench.model(
                self._settings.model, self._settings.base_url, price=self._settings.price
            )

    def estimate(self, tokens: int) -> Amount:
        if self._settings.model == "none":
            return Amount()
        return self._model.client.amount(Tokens(min(tokens, self._settings.evidence_tokens) + FRAME_TOKENS, 150))

    async def load(self, corpus: Corpus) -> None:
        if not corpus:
            if not self._tedder.files():
                raise UsageError("Tedder has nothing to answer from. Run `tedder add`, or give the suite `documents`.")
            return
        self._corpus, self._tedder = corpus, self._tedder.as_user(self._settings.user, self._collection)
        if corpus.is_passing:
            self._tedder.settings = self._settings.changed(embed_on_add=self._settings.embed_on_ask)
        report = self._tedder.add_copies([each.path for each in corpus.files()], collection=self._collection)
        if report.failed:
            problem = report.failed[0]
            raise UsageError(f"Cannot load {problem.source}. {problem.reason}")

    async def reset(self) -> None:
        if self._corpus and any(source.collection == self._collection for source in self._tedder.files()):
            self._tedder.remove(collection=self._collection)

    def loaded(self) -> Any:
        corpus = self._corpus
        contexts = {text: (str(each.path), each.alias) for text, each in corpus.contexts.items()}
        return self._collection, [str(each.path) for each in corpus.documents], contexts

    def join(self, loaded: Any) -> None:
        self._collection, paths, contexts = loaded
        known = {text: Document(Path(path), alias) for text, (path, alias) in contexts.items()}
        self._corpus = Corpus([Document(Path(path)) for path in paths], known)
        if self._corpus:
            self._tedder = self._tedder.as_user(self._settings.user, self._collection)

    async def ask(self, case: Case) -> Response:
        # Where a resource is expected, finding it among the others is part of the test.
        own = [self._corpus.contexts[case.context].path] if case.context and not case.resource else case.within
        collection = self._collection if self._corpus else None
        try:
            answer = await in_thread(
                self._tedder.ask, case.question, within=own, collection=collection, budget=self._bench.budget
            )
        except UsageError as error:
            raise TargetError(str(error)) from error
        if answer.status == "over_budget":
            raise TargetError(" ".join(answer.notes))
        return self._response(answer, self._tedder.trace(answer.trace))

    def _response(self, answer: Any, trace: Any) -> Response:
        """Markers and working hold numbers that a check must not take for the answer."""
        said = "\n".join(line for line in answer.answer.split("\n") if not line.startswith(_WORKING))
        aliases = {str(each.path): each.alias for each in self._corpus.contexts.values()}
        resource = aliases.get(answer.resource) or answer.resource
        parts = {"answer": re.sub(r" ?\[\d+\]", "", said), "value": answer.value, "tool": answer.tool}
        response = response_from(parts | {"resource": resource, "usage": vars(answer.usage)})
        messages = [body.get("messages") or body.get("input") for body in trace.requests[-1:]]
        sent = [_PASSAGE.findall(text) for text in _texts_in(messages)]
        response.evidence = [each for found in sent for each in found] or [each.quote for each in answer.citations]
        steps = [
            {name: _first_few(part) for name, part in step.items() if name != "generations"} for step in trace.steps
        ]
        response.tool_calls = [f"{step['tool']} {step['arguments']}" for step in trace.steps if step["name"] == "tool"]
        citations = [vars(citation) for citation in answer.citations]
        response.trace = shortened(
            {"id": trace.id, "citations": citations, "steps": steps, "requests": trace.requests[-1:]}
        )
        return response


def _first_few(part: Any) -> Any:
    return part[:CANDIDATES_KEPT] if isinstance(part, list) else part


def _texts_in(value: Any) -> list[str]:
    if isinstance(value, dict):
        return _texts_in(list(value.values()))
    if isinstance(value, list):
        return [text for part in value for text in _texts_in(part)]
    return [value] if isinstance(value, str) else []
