"""Put cases to a target, and store each result as it arrives."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tedder.core.errors import ModelError, OverBudgetError, PromptTooLongError, TargetError, UsageError
from tedder.evals.case import Case, digest
from tedder.evals.checks.check import Check
from tedder.evals.grader import grade
from tedder.evals.pool import Pace, Pool
from tedder.evals.resources import Bench
from tedder.evals.run import Result, Run
from tedder.evals.targets.documents import Document, context_documents
from tedder.evals.targets.target import Corpus, Response, Target
from tedder.store.eval_runs import ResultRow

if TYPE_CHECKING:
    from tedder.evals.experiments.experiment import Experiment

ERRORS_IN_A_ROW = 30

Slot = tuple[Case, int]


class Runner:
    def __init__(self, bench: Bench, target: Target, checks: dict[str, list[Check]], pool: Pool, pace: Pace) -> None:
        self._bench, self._target, self._checks, self._pool, self._pace = bench, target, checks, pool, pace
        self._errors_in_a_row = 0
        self._keys: dict[str, str] = {}
        self.results: list[Result] = []
        self.notes: list[str] = []

    async def load(self, cases: Sequence[Case], documents: list[Document]) -> None:
        """The target is reset when the bench closes."""
        corpus, closing = Corpus(documents), self._bench.closing
        if self._target.loads_contexts and any(case.context for case in cases):
            corpus.contexts = context_documents(cases, Path(closing.enter_context(tempfile.TemporaryDirectory())))
        closing.push_async_callback(self._reset)
        try:
            await self._target.load(corpus)
        except TargetError as error:
            raise TargetError(f"The target's load or reset step failed. {error}") from error

    async def finish(self, run: Run, experiment: "Experiment | None" = None) -> None:
        """Does what is missing from it, or was an error."""
        self._run = run
        slots = [(run.by_id[each.case], each.repeat) for each in run.results if each.status == "error"]
        if experiment:
            await self._pile_by_pile(slots, experiment)
        else:
            await self.do(run, slots)

    async def do(self, run: Run, slots: Sequence[Slot]) -> None:
        self._run = run
        if self._bench.use_cache:
            own = ((case.id, self._target.cache_key(case)) for case, _ in slots)
            self._keys = {id: digest(self._target.label, key) for id, key in own if key is not None}
            self._bench.fetch_ahead(self._keys.values())
        # A run that is cut short has then seen every case before it has seen any twice.
        await self._pool.each(sorted(slots, key=lambda slot: slot[1]), self._do)

    async def _pile_by_pile(self, slots: list[Slot], experiment: "Experiment") -> None:
        """The target holds one pile at a time. One that it cannot load makes errors of that pile's cases."""
        piles: dict[str, list[Slot]] = defaultdict(list)
        for slot in slots:
            piles[slot[0].facts["pile"]].append(slot)
        for name, own in piles.items():
            if self._pool.stopped:
                return
            with tempfile.TemporaryDirectory() as folder:
                documents = experiment.piles[name].documents(Path(folder))
                try:
                    await self._target.load(Corpus(documents, {}, experiment.prompt, experiment.is_generated))
                    await self._pool.each(own, self._do, len(self.results), len(slots))
                except (TargetError, UsageError) as error:
                    if getattr(error, "fatal", False):
                        self._pool.stop(str(error))
                    for case, repeat in own:
                        await self._keep(Result(case.id, repeat, "error", error=f"{name} was not loaded. {error}"))
                finally:
                    await self._reset()

    async def _keep(self, result: Result) -> None:
        self.results.append(result)
        await self._bench.journal.submit(ResultRow(self._run.id, result.case, result.repeat, result.to_json()))

    async def _do(self, slot: Slot) -> None:
        case, repeat = slot
        response = None
        try:
            response, cached = await self._response(case)
            result = await grade(case, repeat, response, self._checks[case.id])
            result.cached = cached
        except (TargetError, ModelError, OverBudgetError, UsageError) as error:
            result = Result(case.id, repeat, "error", response=response, error=str(error))
            if stop := self._bench.budget.refusal or (error if getattr(error, "fatal", False) else None):
                self._pool.stop(str(stop))
            # A prompt that is too long says nothing of the next case.
            if not response and not isinstance(error, PromptTooLongError):
                self._errors_in_a_row += 1
        if response:
            self._errors_in_a_row = 0
        if self._errors_in_a_row >= ERRORS_IN_A_ROW:
            self._pool.stop(f"{ERRORS_IN_A_ROW} cases in a row gave errors. The last: {result.error}")
        await self._keep(result)

    async def _response(self, case: Case) -> tuple[Response, bool]:
        key = self._keys.get(case.id)
        if key and (known := self._bench.recall(key)):
            return Response(**known), True
        await self._pace.wait()
        if self._bench.budget.seconds_left() <= 0:
            raise self._bench.budget.out_of_time()
        start = time.perf_counter()
        response = await self._target.ask(case)
        response.seconds = round(response.seconds or time.perf_counter() - start, 4)
        if key:
            self._bench.remember(key, vars(response))
        return response, False

    async def _reset(self) -> None:
        try:
            await self._target.reset()
        except TargetError as error:
            self.notes.append(f"The target's reset step failed, so it may still hold the documents. {error}")
