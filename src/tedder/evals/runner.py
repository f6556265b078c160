"""Put cases to a target, and store each result as it arrives."""

import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from tedder.core.errors import ModelError, OverBudgetError, PromptTooLongError, TargetError, UsageError
from tedder.evals.case import Case, digest
from tedder.evals.checks.check import Check
from tedder.evals.conversations import Slot, left_to_do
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
BROKEN_OFF = "An earlier turn of its conversation got no answer."


def undone(run: Run) -> list[list[Slot]]:
    done = {(each.case, each.repeat) for each in run.results if each.status != "error"}
    return left_to_do(((run.by_id[each.case], each.repeat) for each in run.results), done)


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
        if experiment:
            await self._pile_by_pile(undone(run), experiment)
        else:
            await self.do(run, undone(run))

    async def do(self, run: Run, groups: Sequence[list[Slot]]) -> None:
        self._run = run
        if self._bench.use_cache:
            alone = (group[0][0] for group in groups if not group[0][0].conversation)
            self._keys = {case.id: key for case in alone if (key := self._key(case))}
            self._bench.fetch_ahead(self._keys.values())
        await self._pool.each(groups, self._do)

    async def _pile_by_pile(self, groups: list[list[Slot]], experiment: "Experiment") -> None:
        """The target holds one pile at a time. One that it cannot load makes errors of that pile's cases."""
        piles: dict[str, list[list[Slot]]] = defaultdict(list)
        for group in groups:
            piles[group[0][0].facts["pile"]].append(group)
        for name, own in piles.items():
            if self._pool.stopped:
                return
            with tempfile.TemporaryDirectory() as folder:
                documents = experiment.piles[name].documents(Path(folder))
                try:
                    await self._target.load(Corpus(documents, {}, experiment.prompt, experiment.is_generated))
                    await self._pool.each(own, self._do, len(self.results), len(groups))
                except (TargetError, UsageError) as error:
                    if getattr(error, "fatal", False):
                        self._pool.stop(str(error))
                    for case, repeat in chain.from_iterable(own):
                        await self._keep(Result(case.id, repeat, "error", error=f"{name} was not loaded. {error}"))
                finally:
                    await self._reset()

    async def _keep(self, result: Result) -> None:
        self.results.append(result)
        await self._bench.journal.submit(ResultRow(self._run.id, result.case, result.repeat, result.to_json()))

    async def _do(self, group: list[Slot]) -> None:
        first, repeat = group[0]
        is_untested = not (self._checks[first.id] or first.tool or first.resource or first.sources)
        if refusal := (first.lacks if is_untested and len(group) == 1 else "") or self._target.refusal(first):
            for case, _ in group:
                await self._keep(Result(case.id, repeat, "error", error=refusal))
        elif first.conversation:
            await self._converse(group)
        else:
            await self._keep(await self._result(first, repeat))

    async def _converse(self, turns: list[Slot]) -> None:
        """Each turn gets the target's own answers to those before. The id is new each time, for one that keeps them."""
        history, id, is_broken = turns[0][0].history, str(uuid.uuid4()), False
        for turn, repeat in turns:
            result = Result(turn.id, repeat, "error", error=BROKEN_OFF)
            if not is_broken:
                asked = replace(turn, history=list(history), conversation=id)
                result = await self._result(asked, repeat)
                result.history, is_broken = asked.history, result.response is None
            if result.response:
                history = [*asked.history, {"question": turn.question, "answer": result.response.answer}]
            await self._keep(result)

    async def _result(self, case: Case, repeat: int) -> Result:
        """What leads in to a turn is asked first, and added to its history."""
        response = None
        try:
            for question in case.lead_in:
                said, _ = await self._response(replace(case, question=question, history=list(case.history)))
                case.history.append({"question": question, "answer": said.answer})
            response, cached = await self._response(case)
            result = await grade(case, repeat, response, self._checks[case.id], self._run.top_k)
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
        return result

    def _key(self, case: Case) -> str | None:
        own = self._target.cache_key(case) if self._bench.use_cache else None
        return None if own is None else digest(self._target.label, own)

    async def _response(self, case: Case) -> tuple[Response, bool]:
        key = self._key(case) if case.conversation else self._keys.get(case.id)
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
