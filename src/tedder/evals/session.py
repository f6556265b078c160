"""One run from start to end: read the suite, make the target and the checks, run, and store."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass, fields, replace
from typing import TYPE_CHECKING, Any

from tedder.core.errors import UsageError
from tedder.core.limits import Amount, Limits
from tedder.evals.case import Case, digest
from tedder.evals.checks.check import Check
from tedder.evals.checks.registry import DEFAULT, CheckMaker
from tedder.evals.conversations import followed, only_scored, unfolded
from tedder.evals.distributed.leader import Leader
from tedder.evals.distributed.plan import require_portable
from tedder.evals.history import History
from tedder.evals.pool import Pace, Pool
from tedder.evals.resources import Bench
from tedder.evals.retrieval import TOP_K
from tedder.evals.run import Run
from tedder.evals.runner import Runner
from tedder.evals.suites.subset import subset
from tedder.evals.suites.suite import Suite
from tedder.evals.targets.assistant import OpenTedder
from tedder.evals.targets.documents import documents_at
from tedder.evals.targets.registry import choose_target
from tedder.evals.targets.target import Target

if TYPE_CHECKING:
    from tedder.evals.experiments.experiment import Experiment

MOST_REPEATS = 100
REMARKS = ("metadata", "note", "notes", "comment", "description", "quote", "page", "line", "written_by")
"""Further fields of a case that are plainly for people."""


@dataclass(frozen=True)
class Options:
    """Those of ``tedder eval run``. The limits cap the whole run."""

    target: Any = None
    base_url: str | None = None
    checks: Sequence[Any] = ()
    judge: str | None = None
    judge_url: str | None = None
    tags: Sequence[str] = ()
    subset: int | None = None
    repeats: int | None = None
    concurrency: int | None = None
    rate: float | str | None = None
    cache: bool = True
    resume: str | None = None
    max_tokens: int | None = None
    max_calls: int | None = None
    max_cost: float | None = None
    max_seconds: float | None = None
    workers: bool = False
    top_k: int | None = None
    allow_files: str | os.PathLike[str] | None = None

    @classmethod
    def of(cls, **given: Any) -> "Options":
        """One check or tag serves where a list is wanted."""
        known = [each.name for each in fields(cls)]
        if unknown := given.keys() - set(known):
            raise UsageError(f"There is no option {min(unknown)!r}. There are {', '.join(known)}.")
        lone: dict[str, Any] = {
            name: [given[name]] for name in ("checks", "tags") if not isinstance(given.get(name, []), list | tuple)
        }
        options = cls(**given | lone)
        if not all(each is None or each >= 0 for each in astuple(options.limits)):
            raise UsageError("A limit must be a number from 0.")
        if options.top_k is not None and not (isinstance(options.top_k, int) and options.top_k >= 1):
            raise UsageError(f"top_k is {options.top_k!r}. Give a whole number from 1.")
        if options.workers and options.rate is not None:
            raise UsageError("A rate holds within one process. Leave out --rate or --workers.")
        return options

    @property
    def limits(self) -> Limits:
        return Limits(self.max_tokens, self.max_calls, self.max_cost, self.max_seconds)

    def as_in(self, earlier: Run) -> "Options":
        """What is not given is as it was in that run."""
        before = earlier.details["options"] | {"repeats": earlier.repeats}
        unsaid = {name: value for name, value in before.items() if name != "cache" and not getattr(self, name)}
        return replace(self, **unsaid, cache=self.cache and before["cache"])


@contextmanager
def resumable(run_id: Callable[[], str | None]) -> Iterator[None]:
    """Whatever ends a run that has begun says how to go on with it."""
    try:
        yield
    except BaseException as error:
        if id := run_id():
            error.add_note(f"What was done is kept. To go on, add --resume {id}")
        raise


async def run_suite(
    suite: Suite,
    options: Options,
    bench: Bench,
    history: History,
    open_tedder: OpenTedder,
    experiment: "Experiment | None" = None,
    about: dict[str, Any] | None = None,
) -> Run:
    """``about`` is added to the run's details: the experiment or comparison that it is a part of."""
    earlier = history.get(options.resume) if options.resume else None
    if earlier:
        options = options.as_in(earlier)
    repeats = 1 if options.repeats is None else options.repeats
    if not 1 <= repeats <= MOST_REPEATS:
        raise UsageError(f"repeats is {repeats}. It must be from 1 to {MOST_REPEATS}.")
    bench.use_cache = options.cache and repeats == 1
    cases, run = _chosen(suite, options), None
    try:
        async with bench:
            target = choose_target(options.target, suite, options.base_url, bench, open_tedder)
            checks = await checks_for(cases, suite, options, bench)
            cases = only_scored(cases, checks)
            size = target.concurrency if options.concurrency is None else options.concurrency
            pool = Pool(size, "Cases", bench.progress)
            runner = Runner(bench, target, checks, pool, Pace(options.rate))
            names = sorted({check.name for own in checks.values() for check in own})
            leader = Leader(bench, pool)
            if options.workers:
                require_portable(target.spec, every_check(cases, suite, options))
            if earlier:
                _require_same(earlier, cases, target.label, names, repeats, options.top_k or TOP_K)
            await target.open()
            if not experiment:
                await runner.load(unfolded(suite.cases), documents_at(suite.documents))
            bench.budget.restart_clock()
            run = earlier or history.start(_new_run(suite, cases, target, options, repeats, names, about))
            bench.run_id = run.id
            bench.progress(f"Run {run.id}, cases to do: {run.errors:,}", 0, 0)
            if options.workers and not experiment:
                await leader.finish(run, target, replace(suite, cases=cases), options)
            else:
                await runner.finish(run, experiment)
    except BaseException as error:
        if run:
            pool.stop(str(error) or "It was interrupted.")
        raise
    finally:
        if run:
            usage = _usage(bench.budget.spent, run.details.get("usage"))
            notes = (
                _unused(cases) + target.unheeded(cases) + runner.notes + leader.notes + target.notes() + bench.notes()
            )
            results = history.get(run.id).results if options.workers else run.results + runner.results
            ending = {"usage": usage, "stopped": pool.stopped, "notes": suite.notes + notes}
            run = replace(run, results=results, details=run.details | ending)
            history.update(run)
    return run


def _chosen(suite: Suite, options: Options) -> list[Case]:
    cases = [case for case in suite.cases if set(options.tags) <= _tags(case)]
    if not cases:
        raise UsageError(f"No case has the tags {', '.join(options.tags)}. Check their spelling.")
    return unfolded(cases if options.subset is None else subset(cases, options.subset))


def _tags(case: Case) -> set[str]:
    """A conversation is chosen whole."""
    return {*case.tags, *(tag for turn in case.turns for tag in turn.tags)}


def _unused(cases: list[Case]) -> list[str]:
    names = ", ".join(sorted({name for case in cases for name in case.extra} - set(REMARKS)))
    advice = "Put them under `metadata` if that is meant."
    return [f"No target or built-in check reads these fields of the cases: {names[:200]}. {advice}"] if names else []


def every_check(cases: list[Case], suite: Suite, options: Options) -> list[Any]:
    return [*options.checks, *suite.checks, *(check for case in cases for check in case.checks)]


async def checks_for(cases: list[Case], suite: Suite, options: Options, bench: Bench) -> dict[str, list[Check]]:
    """At each level, the flags' checks come before a case's own, and those before the suite's. Extras add up.

    A turn that only leads in to a later one has no entry.
    """
    maker = CheckMaker(bench, suite.folder, options.judge, options.judge_url)
    given = [await maker.make(spec) for spec in options.checks]
    common = [await maker.make(spec, suite.checks_place) for spec in suite.checks]
    found, may_lead_in = {}, followed(cases)
    for case in cases:
        own = [await maker.make(spec, case.place) for spec in case.checks]
        answer, process = (_first_at(level, given, own, common) for level in ("answer", "process"))
        if case.good_answers and not answer:
            answer = [await maker.make("rubric" if options.judge else DEFAULT)]
        answer += {check.name: check for check in (*given, *own, *common) if check.is_extra}.values()
        answer = [check for check in answer if case.good_answers or not check.needs_expected]
        if case.unsupported and not (case.checks or case.good_answers):
            answer = []  # What it would ask may not be what was meant.
        if answer or case.tool or case.resource or case.sources or any(check.level == "process" for check in own):
            found[case.id] = answer + process
        elif case.unsupported:
            found[case.id] = []
        elif case.id not in may_lead_in:
            advice = "Give it `expected`, `sources`, `tool` or `resource`, or run `tedder eval reference`."
            advice += " Or use a check that needs none, such as --check grounded or --check rubric=TEXT."
            raise UsageError(f"{case.place}: Nothing is expected of this case. {advice}")
    return found


def _first_at(level: str, *choices: list[Check]) -> list[Check]:
    for checks in choices:
        if found := [check for check in checks if check.level == level and not check.is_extra]:
            return found
    return []


def _new_run(
    suite: Suite, cases: list[Case], target: Target, options: Options, repeats: int, checks: list[str], about: Any
) -> Run:
    given = [spec for spec in options.checks if isinstance(spec, str)]
    chosen = {"checks": given, "judge": options.judge, "tags": list(options.tags), "subset": options.subset}
    chosen |= {"top_k": options.top_k} if options.top_k else {}
    details = {"repeats": repeats, "checks": checks, "options": chosen | {"cache": options.cache}}
    details |= {"setup": digest(target.setup(), _digest_of(cases))} | (about or {})
    return Run.new(suite.name, target.label, cases, details)


def _require_same(earlier: Run, cases: list[Case], target: str, checks: list[str], repeats: int, k: int) -> None:
    """One run must not mix two things."""
    pairs = {
        f"its target was {earlier.target}": (earlier.target, target),
        f"its checks were {', '.join(earlier.details['checks'])}": (earlier.details["checks"], checks),
        f"it had {earlier.repeats} repeats": (earlier.repeats, repeats),
        f"its top_k was {earlier.top_k}": (earlier.top_k, k),
        "it had other cases": (_digest_of(earlier.cases), _digest_of(cases)),
    }
    for why, (before, now) in pairs.items():
        if before != now:
            raise UsageError(f"Cannot resume {earlier.id}: {why}. Give the same, or start a new run.")


def _digest_of(cases: list[Case]) -> str:
    """Of what is asked and expected, in any order."""
    names = ("id", "question", "context", "good_answers", "tool", "resource", "sources", "history", "lead_in")
    return digest([[getattr(case, name) for name in names] for case in sorted(cases, key=lambda case: case.id)])


def _usage(spent: Amount, before: dict[str, Any] | None) -> dict[str, Any]:
    now = {"input_tokens": spent.input_tokens, "output_tokens": spent.output_tokens, "calls": spent.calls}
    figures = now | {"cost": spent.known_cost}
    pairs = {name: (figure, (before or {}).get(name, 0)) for name, figure in figures.items()}
    return {name: None if a is None or b is None else a + b for name, (a, b) in pairs.items()}
