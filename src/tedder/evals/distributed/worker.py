"""Do one part of a spread run. Cases that have a result are skipped, so it is safe to repeat."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tedder.core.async_bridge import wait_for
from tedder.core.errors import StoreError, TedderError
from tedder.core.limits import Limits
from tedder.core.progress import silent
from tedder.core.settings import Settings
from tedder.evals.case import Case
from tedder.evals.conversations import Slot, left_to_do
from tedder.evals.distributed.plan import Board, Plan, require_portable
from tedder.evals.pool import Pace, Pool
from tedder.evals.resources import Bench, in_thread
from tedder.evals.run import Result, Run
from tedder.evals.runner import Runner
from tedder.evals.session import Options, checks_for, every_check
from tedder.evals.suites.suite import Suite
from tedder.evals.targets.assistant import OpenTedder
from tedder.evals.targets.registry import choose_target
from tedder.store.jobs import Job
from tedder.store.store import Store


def do_part(store: Store, settings: Settings, job: Job, open_tedder: OpenTedder) -> None:
    board, number = Board(store.eval_runs, job.scope, job.arguments["tag"]), job.arguments["part"]
    (is_wanted, stop), (stored, part) = board.standing(), board.read("plan", str(number))
    if stop or not (is_wanted and stored and part):
        return
    plan = Plan(**stored)
    slots = [(Case.from_stored(case), repeat) for case, repeat in part]
    results = store.eval_runs.results(job.scope, plan.run, [case.id for case, _ in slots])
    done = {(each["case"], each["repeat"]) for each in results if each["status"] != "error"}
    try:
        bench = _bench(store, settings, job, plan, [case.checks for case, _ in slots])
        bench.budget.share(board.tag)
        stop, notes = wait_for(_work(bench, board, plan, left_to_do(slots, done), open_tedder))
    except StoreError:
        raise
    except TedderError as error:
        stop, notes = f"A worker could not start on it. {error}", []
    if (stop or notes) and board.read(str(number))[0]:
        board.post({f"notes {number}": notes} | ({"stop": stop} if stop else {}))


def _bench(store: Store, settings: Settings, job: Job, plan: Plan, own_checks: list[Any]) -> Bench:
    """This worker's key goes only where its own settings would send it."""
    urls = {plan.settings["base_url"], *_urls_in([plan.target, plan.options, plan.checks, own_checks])}
    provider = settings.model.partition(":")[0]
    is_own = urls == {settings.base_url} and provider in ("none", plan.settings["model"].partition(":")[0])
    settings = settings.changed(**plan.settings, user=job.scope.user, api_key=settings.api_key * is_own)
    seconds = None if plan.deadline is None else max(0, plan.deadline - time.time())
    return Bench(
        store, settings, job.scope, replace(Limits(**plan.limits), seconds=seconds), silent, plan.options["cache"]
    )


def _urls_in(spec: Any) -> Iterator[str]:
    """Where it says that models are served."""
    if isinstance(spec, dict):
        yield from (str(spec[name]) for name in ("base_url", "judge_url") if spec.get(name))
    for part in spec.values() if isinstance(spec, dict) else spec if isinstance(spec, list) else ():
        yield from _urls_in(part)


async def _work(
    bench: Bench, board: Board, plan: Plan, groups: list[list[Slot]], open_tedder: OpenTedder
) -> tuple[str | None, list[str]]:
    cases, options = list({case.id: case for group in groups for case, _ in group}.values()), Options(**plan.options)
    suite = Suite("", cases, checks=plan.checks)
    require_portable(plan.target, every_check(cases, suite, options))
    async with bench:
        target = choose_target(plan.target, suite, options.base_url, bench, open_tedder)
        pool = Pool(options.concurrency or target.concurrency, "Cases", silent)
        runner = _Follower(bench, target, await checks_for(cases, suite, options, bench), pool, Pace(None))
        runner.board = board
        await target.open()
        target.join(plan.loaded)
        await runner.do(Run(plan.run, "", "", target.label, [], [], {"options": plan.options}), groups)
    return pool.stopped, target.notes() + bench.notes()


class _Follower(Runner):
    board: Board

    async def _keep(self, result: Result) -> None:
        """Once the leader has gone, its documents may have too, and an answer says nothing of the target."""
        is_wanted, stop = await in_thread(self.board.standing)
        if stop or not is_wanted:
            self._pool.stop(stop or "It was interrupted.")
        if is_wanted:
            await super()._keep(result)
