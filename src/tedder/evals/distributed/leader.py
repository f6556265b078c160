"""Hand a run's cases to the workers in parts, and wait for them."""

import asyncio
import math
import secrets
import time
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from tedder.core.errors import StoreLostError
from tedder.evals.distributed.plan import ANSWERING, Board, Plan
from tedder.evals.pool import Pool
from tedder.evals.resources import Bench, in_thread
from tedder.evals.run import Run
from tedder.evals.runner import undone
from tedder.evals.suites.suite import Suite
from tedder.evals.targets.outside import Dressed
from tedder.store.eval_runs import EVAL_JOB

if TYPE_CHECKING:
    from tedder.evals.session import Options

PARTS = 16
LARGEST_PART = 200
POLL_SECONDS = 0.2
PATIENCE_SECONDS = 5
RENEW_SECONDS = 2


class Leader:
    def __init__(self, bench: Bench, pool: Pool) -> None:
        self._bench, self._pool = bench, pool
        self._board = Board(bench.store.eval_runs, bench.scope, secrets.token_hex(6))
        self._renewed = -math.inf
        self.notes: list[str] = []

    async def finish(self, run: Run, target: Dressed, suite: Suite, options: "Options") -> None:
        """What the workers spent is added to the bench's budget."""
        bench, cases, groups = self._bench, {case.id: case for case in suite.cases}, undone(run)
        size = min(LARGEST_PART, max(options.concurrency or target.concurrency, math.ceil(len(groups) / PARTS)))
        parts = [list(chain.from_iterable(groups[start : start + size])) for start in range(0, len(groups), size)]
        entries = {str(n): [(asdict(cases[case.id]), repeat) for case, repeat in part] for n, part in enumerate(parts)}
        sizes: dict[int, int] = {}
        try:
            self._board.post(entries | {"plan": asdict(self._plan(run, target, suite, options))})
            for number, part in enumerate(parts):
                self._renew()
                sizes[bench.store.jobs.put(bench.scope, EVAL_JOB, {"tag": self._board.tag, "part": number})] = len(part)
            await self._wait(sizes)
            told = self._board.read(*(f"notes {number}" for number in range(len(parts))))
            self.notes += dict.fromkeys(note for notes in told for note in notes or ())
        finally:
            self._board.clear()
            for job in sizes:
                bench.store.jobs.withdraw(job)
            bench.budget.spent = bench.budget.spent.plus(bench.budget.spent_under(self._board.tag))

    def _plan(self, run: Run, target: Dressed, suite: Suite, options: "Options") -> Plan:
        bench, settings = self._bench, self._bench.settings.as_arguments()
        spec = {name: value for name, value in target.spec.items() if name not in ("load", "reset")}
        chosen: dict[str, Any] = {name: getattr(options, name) for name in ("base_url", "judge", "judge_url", "checks")}
        chosen |= {"concurrency": options.concurrency, "top_k": options.top_k, "cache": bench.use_cache}
        limits, left = replace(options.limits.after(bench.budget.spent), seconds=None), bench.budget.seconds_left()
        return Plan(
            run=run.id,
            settings={name: settings[name] for name in ANSWERING},
            target=spec | {"name": target.label},
            loaded=target.loaded(),
            options=chosen,
            checks=suite.checks,
            limits=asdict(limits),
            deadline=time.time() + left if left < math.inf else None,
        )

    def _renew(self) -> None:
        if time.monotonic() - self._renewed > RENEW_SECONDS:
            self._board.renew()
            self._renewed = time.monotonic()

    async def _wait(self, sizes: dict[int, int]) -> None:
        idle_since: float | None = time.monotonic()
        while True:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(StoreLostError):
                await in_thread(self._renew)
                jobs = await in_thread(self._bench.store.jobs.among, list(sizes))
                states = {job.state for job in jobs}
                if reason := (await in_thread(self._board.read, "stop"))[0]:
                    self._pool.stop(reason)
                if self._bench.budget.seconds_left() <= 0:
                    self._pool.stop(str(self._bench.budget.out_of_time()))
                if "running" not in states and (self._pool.stopped or "queued" not in states):
                    self.notes += dict.fromkeys(f"A part failed. {job.error}" for job in jobs if job.state == "failed")
                    return
                if states != {"queued"}:
                    done = sum(sizes[job.id] for job in jobs if job.state == "done")
                    self._bench.progress("Cases", done, sum(sizes.values()))
                elif idle_since and time.monotonic() - idle_since > PATIENCE_SECONDS:
                    self._bench.progress("Waiting for a free worker; `tedder worker` starts one", 0, 0)
                    idle_since = None
