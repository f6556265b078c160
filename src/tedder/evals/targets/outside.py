"""A system of the user's own. Each request to it counts as a call, with the tokens and cost that it reports."""

import asyncio
import hashlib
import time
from collections.abc import Mapping
from typing import Any

from tedder.core.limits import NANO, Amount
from tedder.core.settings import REQUEST_SECONDS
from tedder.evals.case import Case, digest
from tedder.evals.resources import Bench
from tedder.evals.targets.action import Action, call_within
from tedder.evals.targets.request import Busy
from tedder.evals.targets.target import Corpus, Response, Target, response_from
from tedder.models.remote.failures import LONGEST_WAIT

ASKED = ("question", "context", "id", "tags")
LOADED = ("path", "name", "text")


class Outside(Target):
    def __init__(self, bench: Bench, action: Action, paths: Mapping[str, str]) -> None:
        self._bench, self._action, self._paths = bench, action, paths
        self.label, self.concurrency = action.label, action.concurrency
        self._unmatched: set[str] | None = None

    def notes(self) -> list[str]:
        return [
            f"No reply had anything at {self._paths[part]!r}. Check the path `{part}`."
            for part in sorted(self._unmatched or ())
        ]

    async def ask(self, case: Case) -> Response:
        values, tries = {name: getattr(case, name) for name in ASKED}, 0
        while True:
            try:
                return await self._try(values)
            except Busy as busy:
                wait, tries = busy.failure.wait(tries), tries + 1
                if tries > self._bench.settings.retries or wait > min(LONGEST_WAIT, self._bench.budget.seconds_left()):
                    raise
            await asyncio.sleep(wait)

    async def _try(self, values: Mapping[str, Any]) -> Response:
        seconds = self._bench.settings.request_seconds or REQUEST_SECONDS
        worst = Amount(calls=1, milliseconds=round(1000 * seconds), unpriced_calls=1)
        async with self._bench.budget.hold(self.label, worst) as hold:
            start = time.perf_counter()
            response = response_from(await call_within(hold.worst.seconds, self._action, values), self._paths)
            response.seconds = time.perf_counter() - start
            lacking = {part for part, seen in (("tool", response.tools), ("resource", response.resources)) if not seen}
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
        return own, self._version, self._loaded, [getattr(case, name) for name in (*ASKED, "within")]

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
