"""Tedder itself, asked as any user asks it."""

import re
import secrets
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from tedder.core.errors import TargetError, UsageError
from tedder.core.limits import Amount
from tedder.core.regex import regex
from tedder.evals.case import Case
from tedder.evals.distributed.plan import ANSWERING
from tedder.evals.resources import Bench, in_thread
from tedder.evals.targets.documents import Document
from tedder.evals.targets.target import Corpus, Response, Target, response_from, shortened
from tedder.models.remote.client import Tokens

OpenTedder = Callable[..., Any]
"""Makes a ``Tedder`` from settings. It is handed in, since that class stands above the evals."""

CANDIDATES_KEPT = 5
PASSAGES_RANKED = 20
FRAME_TOKENS = 1200
"""Of the instructions and the tools' descriptions."""
_WORKING = ("Query: ", "Scan: ", "Not exact, because")
_SHOWN = regex(r"<(passage|result)>(?:\[\d+\] [^\n]*\n)?(.*?)\n?</\1>", re.DOTALL)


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

    def refusal(self, case: Case) -> None:
        return None

    def setup(self) -> Any:
        settings = self._settings.as_arguments()
        return [settings[name] for name in (*ANSWERING, "embedder")]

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
        try:
            return await in_thread(self._ask, case)
        except UsageError as error:
            raise TargetError(str(error)) from error

    def _ask(self, case: Case) -> Response:
        from tedder.tools.api_call import ApiCall

        # Where a resource or a source is expected, finding it among the others is part of the test.
        is_alone = case.context and not (case.resource or case.sources)
        where = {
            "within": [self._corpus.contexts[case.context].path] if is_alone else case.within,
            "collection": self._collection if self._corpus else None,
        }
        call = ApiCall()
        answer = self._tedder.ask(
            case.question, history=case.history, budget=self._bench.budget, api_call=call, **where
        )
        if answer.status == "over_budget":
            raise TargetError(" ".join(answer.notes))
        trace, ranked = self._tedder.trace(answer.trace), call.retrieved
        response = self._response(answer, trace)
        response.evidence = _evidence(answer, response.answer, ranked, trace)
        if case.sources and any(step.get("whole") for step in trace.steps):  # A model that is shown all ranks nothing.
            ranked = list(self._tedder.search(answer.understood or case.question, PASSAGES_RANKED, **where))
        sources = [each.source for each in (ranked if case.sources else ranked[:CANDIDATES_KEPT])] or filter(
            None, [answer.resource]
        )
        response.sources = [self._aliases.get(source) or source for source in sources]
        return response

    @cached_property
    def _aliases(self) -> dict[str, str]:
        return {str(each.path): each.alias for each in self._corpus.contexts.values()}

    def _response(self, answer: Any, trace: Any) -> Response:
        """Markers and working hold numbers that a check must not take for the answer."""
        said = "\n".join(line for line in answer.answer.split("\n") if not line.startswith(_WORKING))
        resource = self._aliases.get(answer.resource) or answer.resource
        parts = {"answer": re.sub(r" ?\[\d+\]", "", said), "value": answer.value, "tool": answer.tool}
        response = response_from(parts | {"resource": resource, "usage": vars(answer.usage)})
        steps = [
            {name: _first_few(part) for name, part in step.items() if name != "generations"} for step in trace.steps
        ]
        response.tool_calls = [f"{step['tool']} {step['arguments']}" for step in trace.steps if step["name"] == "tool"]
        citations = [vars(citation) for citation in answer.citations]
        response.trace = shortened(
            {"id": trace.id, "citations": citations, "steps": steps, "requests": trace.requests[-1:]}
        )
        return response


def _evidence(answer: Any, said: str, ranked: list[Any], trace: Any) -> list[str]:
    """What a model was last sent, or else the best passages; then any other that is cited, and what was computed."""
    requests = (_texts_in([body.get("messages") or body.get("input")]) for body in reversed(trace.requests))
    sent = ([shown for text in texts for _, shown in _SHOWN.findall(text) if shown.strip()] for texts in requests)
    texts = next(filter(None, sent), None) or [each.text for each in ranked[:CANDIDATES_KEPT]]
    for quote in (" ".join(each.quote.split()) for each in answer.citations):
        if not any(quote in " ".join(text.split()) for text in texts):
            texts += [each.text for each in ranked if quote in " ".join(each.text.split())][:1]
    if answer.status != "answered" or answer.tool == "search":
        return texts
    if not answer.usage.calls:
        return [f"Computed by Tedder: {said}", *texts]
    # A model's own sentence must not vouch for itself.
    return [f"Computed by Tedder: {answer.query}: {answer.value}", *texts] if answer.query and answer.exact else texts


def _first_few(part: Any) -> Any:
    return part[:CANDIDATES_KEPT] if isinstance(part, list) else part


def _texts_in(value: Any) -> list[str]:
    if isinstance(value, dict):
        return _texts_in(list(value.values()))
    if isinstance(value, list):
        return [text for part in value for text in _texts_in(part)]
    return [value] if isinstance(value, str) else []
