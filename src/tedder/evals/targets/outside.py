"""A system of the user's own. Each request to it counts as a call, with the tokens and cost that it reports."""

import asyncio
import hashlib
import time
import uuid
from collections.abc import Mapping, Sequence
from typing import Any

from tedder.core.limits import NANO, Amount
from tedder.core.settings import REQUEST_SECONDS
from tedder.evals.case import Case, digest
from tedder.evals.placeholders import Spread
from tedder.evals.resources import Bench
from tedder.evals.targets.action import Action, call_within
from tedder.evals.targets.request import Busy
from tedder.evals.targets.target import PARTS, Corpus, Response, Target, response_from
from tedder.models.remote.failures import LONGEST_WAIT

_ALWAYS = ("question", "context", "id", "tags")
ASKED = (*_ALWAYS, "within", "history", "messages", "conversation")
LOADED = ("path", "name", "text")


class Outside(Target):
    def __init__(self, bench: Bench, action: Action, paths: Mapping[str, str]) -> None:
        self._bench, self._action, self._paths = bench, action, paths
        self.label, self.concurrency = action.label, action.concurrency
        self._unmatched: set[str] | None = None
        self._wanted = {name for name in ASKED if action.wants(name)}

    def refusal(self, case: Case) -> str | None:
        if self._wanted & {"history", "messages"} or not (case.history or case.conversation):
            return None
        if case.history:
            return f"The case has a history, which {self.label} is not given. Have it take `history` or `messages`."
        if "conversation" in self._wanted:
            return None
        advice = "Have it take `history` or `messages`, or `conversation` if it keeps them itself."
        return f"The case has turns, and {self.label} is not given the earlier ones. {advice}"

    def takes(self, name: str) -> bool:
        return name in self._wanted

    def notes(self) -> list[str]:
        return [
            f"No reply had anything at {self._paths[part]!r}. Check the path `{part}`."
            for part in sorted(self._unmatched or ())
        ]

    async def ask(self, case: Case) -> Response:
        values, tries = self._values(case), 0
        while True:
            try:
                return await self._try(values)
            except Busy as busy:
                wait, tries = busy.failure.wait(tries), tries + 1
                if tries > self._bench.settings.retries or wait > min(LONGEST_WAIT, self._bench.budget.seconds_left()):
                    raise
            await asyncio.sleep(wait)

    def _values(self, case: Case) -> dict[str, Any]:
        """One that is sent everything gets no field that the case does not use."""
        values = {name: getattr(case, name) for name in (*_ALWAYS, "within", "history")}
        if self._action.sends_everything:
            values["conversation"] = case.conversation
            return {name: value for name, value in values.items() if value or name in _ALWAYS}
        return values | {"messages": Spread(case.messages), "conversation": case.conversation or str(uuid.uuid4())}

    async def _try(self, values: Mapping[str, Any]) -> Response:
        seconds = self._bench.settings.request_seconds or REQUEST_SECONDS
        worst = Amount(calls=1, milliseconds=round(1000 * seconds), unpriced_calls=1)
        async with self._bench.budget.hold(self.label, worst) as hold:
            start = time.perf_counter()
            response = response_from(await call_within(hold.worst.seconds, self._action, values), self._paths)
            response.seconds = time.perf_counter() - start
            seen = {"tool": response.tools, "resource": response.resources}
            seen |= {"evidence": response.evidence, "sources": response.sources}
            lacking = {part for part, texts in seen.items() if not texts}
            self._unmatched = lacking & (set(self._paths) if self._unmatched is None else self._unmatched)
            read, written, cost = response.input_tokens or 0, response.output_tokens or 0, response.cost
            hold.actual = Amount(read, written, 1, round((cost or 0) * NANO), unpriced_calls=cost is None)
        return response


class Dressed(Target):
    """Any target, with the name, the version and the steps that a suite gives it in its ``spec``."""

    def __init__(
        self,
        bench: Bench,
        inner: Target,
        spec: dict[str, Any],
        name: str,
        version: Any,
        load: list[Action],
        reset: list[Action],
    ) -> None:
        self._inner, self._version, self._load, self._reset = inner, version, load, reset
        self._seconds = bench.settings.request_seconds or REQUEST_SECONDS
        self._progress = bench.progress
        self._loaded = ""
        self.spec = spec
        self.label, self.concurrency = name or inner.label, inner.concurrency
        self.loads_contexts = inner.loads_contexts or bool(load)

    def cache_key(self, case: Case) -> Any:
        own = self._inner.cache_key(case)
        if self._version is None:
            return own
        if case.conversation:  # It may keep the earlier turns itself, and so must hear them.
            return None
        return own, self._version, self._loaded, [getattr(case, name) for name in (*_ALWAYS, "within", "history")]

    def refusal(self, case: Case) -> str | None:
        return self._inner.refusal(case)

    def setup(self) -> Any:
        """A new version is what a trend is to show, and a header may hold a key that changes."""
        return self._inner.setup(), [self.spec.get(name) for name in ("url", "body", "command", *PARTS)]

    def unheeded(self, cases: Sequence[Case]) -> list[str]:
        """Notes on the fields of these cases that never reach it."""
        counts = {
            "`context`": 0
            if self.loads_contexts or self._inner.takes("context")
            else sum(bool(it.context) for it in cases),
            "`in`": 0 if self._inner.takes("within") else sum(bool(it.within) for it in cases),
        }
        return [f"Cases with {name}, which the target is not given: {n:,}." for name, n in counts.items() if n]

    def notes(self) -> list[str]:
        return self._inner.notes()

    def estimate(self, tokens: int) -> Amount:
        return self._inner.estimate(tokens)

    async def open(self) -> None:
        await self._inner.open()

    async def load(self, corpus: Corpus) -> None:
        """What an earlier run left behind is cleared first."""
        for step in self._reset:
            await call_within(self._seconds, step, {})
        files = corpus.files()
        if self._version is not None:
            self._loaded = digest([(each.name, hashlib.sha256(each.path.read_bytes()).hexdigest()) for each in files])
        for step in self._load:
            for done, file in enumerate(files):
                self._progress("Loading documents", done, len(files))
                text = {"text": file.text} if step.wants("text") else {}
                await call_within(self._seconds, step, {"path": str(file.path), "name": file.name, **text})
            if not files:
                await call_within(self._seconds, step, dict.fromkeys(LOADED, ""))
        await self._inner.load(corpus)

    async def reset(self) -> None:
        await self._inner.reset()
        for step in self._reset:
            await call_within(self._seconds, step, {})

    def loaded(self) -> Any:
        return self._loaded, self._inner.loaded()

    def join(self, loaded: Any) -> None:
        self._loaded = loaded[0]
        self._inner.join(loaded[1])

    async def ask(self, case: Case) -> Response:
        return await self._inner.ask(case)
