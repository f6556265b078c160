"""``eval``: run suites, and compare, watch and report the runs."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from tedder.cli import eval_view
from tedder.cli.options import (
    BaseUrl,
    Home,
    Json,
    MaxCalls,
    MaxCost,
    MaxSeconds,
    MaxTokens,
    User,
    limits_of,
    open_evals,
)
from tedder.cli.output import INCOMPLETE, SOME_FAILED, say, say_json, warn
from tedder.cli.progress import status
from tedder.core.errors import UsageError

commands = typer.Typer(help="Test an assistant, and tell whether it got better or worse.", no_args_is_help=True)

SuiteFile = Annotated[
    str,
    Argument(metavar="SUITE", help="Cases in YAML, JSON Lines, CSV or XLSX, or a file of promptfoo, Ragas or Inspect."),
]
AllowFiles = Annotated[
    str | None, Option("--allow-files", metavar="FOLDER", help="Let a promptfoo config read the files in this folder.")
]
RunName = Annotated[str, Argument(metavar="RUN", help="A run's id, an exported .json file, or last.")]
_FORMS = (
    "tedder, local, openai:NAME, anthropic:NAME, ollama:NAME, vector-store:NAME, a URL, python:FILE.py:FUNCTION, "
    "command:PROGRAM, a YAML file, or a name from the suite. Default: the suite's own, or tedder."
)
TargetName = Annotated[list[str] | None, Option("--target", metavar="TARGET", help=_FORMS)]
Targets = Annotated[list[str] | None, Option("--target", metavar="TARGET", help=f"{_FORMS} Repeat it to compare.")]
TopK = Annotated[int | None, Option("--top-k", metavar="K", help="Passages in which to seek `sources`. Default: 5.")]
Checks = Annotated[
    list[str] | None,
    Option(
        "--check",
        metavar="CHECK",
        help="judge (the default), exact, contains, not_contains=TEXT, regex, number, set, f1, similarity, grounded, "
        "rubric, max_calls=N, max_tokens=N, max_duplicate_tokens=N, max_cost=USD, max_seconds=N, "
        "or python:FILE.py:FUNCTION.",
    ),
]
Judge = Annotated[str | None, Option("--judge", metavar="MODEL", help="Let this language model judge, by a rubric.")]
JudgeUrl = Annotated[str | None, Option("--judge-url", metavar="URL", help="Where the judge is served.")]
Subset = Annotated[int | None, Option("--subset", metavar="N", help="Only a stable, stratified sample of N cases.")]
Tags = Annotated[list[str] | None, Option("--tag", metavar="TAG", help="Only the cases with this tag.")]
Repeats = Annotated[int | None, Option("--repeats", metavar="N", help="Ask each case N times, without the cache.")]
Concurrency = Annotated[int | None, Option("--concurrency", metavar="N", help="Cases at once. Default: by target.")]
Rate = Annotated[str | None, Option("--rate", metavar="N", help="At most N cases a second, or such as 300/min.")]
Resume = Annotated[str | None, Option("--resume", metavar="RUN", help="Redo only what that run lacks, and its errors.")]
Baseline = Annotated[str | None, Option("--baseline", metavar="RUN", help="A run's id, or an exported .json file.")]
Html = Annotated[str | None, Option("--html", metavar="FILE", help="Write the report as one HTML file.")]

_STATUSES = {"pass": 0, "baseline": 0, "regression": SOME_FAILED, "inconclusive": INCOMPLETE}


def only_one(given: list[str] | None, flag: str, advice: str) -> str | None:
    if given and len(given) > 1:
        raise UsageError(f"{flag} is given {len(given)} times, and here there can be only one. {advice}")
    return given[0] if given else None


@contextmanager
def running() -> Iterator[None]:
    """What a user's own function prints must not spoil the output. If the work stops, say how to go on."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except BaseException as error:
        warn(*getattr(error, "__notes__", ()))
        raise


@commands.command()
def run(
    suite: SuiteFile,
    targets: Targets = None,
    base_url: BaseUrl = None,
    checks: Checks = None,
    judge: Judge = None,
    judge_url: JudgeUrl = None,
    tags: Tags = None,
    subset: Subset = None,
    repeats: Repeats = None,
    top_k: TopK = None,
    concurrency: Concurrency = None,
    rate: Rate = None,
    no_cache: Annotated[bool, Option("--no-cache", help="Ask again what was asked before.")] = False,
    resume: Resume = None,
    html: Html = None,
    max_tokens: MaxTokens = None,
    max_calls: MaxCalls = None,
    max_cost: MaxCost = None,
    max_seconds: MaxSeconds = None,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
    allow_files: AllowFiles = None,
    workers: Annotated[bool, Option("--workers", help="Have the workers and servers do the cases.")] = False,
) -> None:
    """Put a suite to a target, or to several side by side. The limits cap it all."""
    options: dict[str, Any] = {"base_url": base_url, "checks": checks or (), "judge": judge, "judge_url": judge_url}
    options |= {"tags": tags or (), "subset": subset, "repeats": repeats, "concurrency": concurrency, "rate": rate}
    options |= limits_of(max_tokens, max_calls, max_cost, max_seconds) | {"top_k": top_k}
    if html and Path(html).is_dir():
        raise UsageError(f"{html} is a folder. Give --html the name of a file.")
    options |= {"cache": not no_cache, "resume": resume, "workers": workers, "allow_files": allow_files}
    with open_evals(home, user) as evals:
        with running():
            sides = evals.compare(suite, targets, **options) if targets and len(targets) > 1 else []
            done = [side.run for side in sides] or [evals.run(suite, targets[0] if targets else None, **options)]
        try:
            if html:
                evals.report(done[0], html)
        finally:
            written = html if html and Path(html).exists() else None
            if sides:
                eval_view.say_comparison(sides, as_json, written)
            else:
                eval_view.say_run(done[0], as_json, written)
    raise typer.Exit(
        INCOMPLETE if any(it.errors for it in done) else SOME_FAILED if any(it.failed for it in done) else 0
    )


@commands.command()
def gate(
    run: RunName,
    baseline: Annotated[str, Option("--baseline", metavar="RUN", help="A run's id, or an exported .json file.")],
    strict: Annotated[bool, Option("--strict", help="Fail on any case that got worse.")] = False,
    junit: Annotated[str | None, Option(metavar="FILE", help="Write JUnit XML.")] = None,
    markdown: Annotated[str | None, Option(metavar="FILE", help="Write a Markdown summary.")] = None,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Compare a run with a baseline. Exits 1 on a regression, and 3 if errors could hide one."""
    with open_evals(home, user) as evals:
        found = evals.gate(run, baseline, strict=strict, junit=junit, markdown=markdown)
    (say_json if as_json else eval_view.say_gate)(found)
    raise typer.Exit(_STATUSES[found.verdict])


@commands.command()
def monitor(
    suite: SuiteFile,
    targets: TargetName = None,
    every: Annotated[str | None, Option(metavar="PERIOD", help="Such as 30m or 6h. Default: one round.")] = None,
    webhook: Annotated[str | None, Option(metavar="URL", envvar="TEDDER_WEBHOOK", help="Told of each change.")] = None,
    baseline: Baseline = None,
    accept: Annotated[bool, Option("--accept", help="Make the first run the new baseline.")] = False,
    base_url: BaseUrl = None,
    checks: Checks = None,
    judge: Judge = None,
    judge_url: JudgeUrl = None,
    tags: Tags = None,
    subset: Subset = None,
    repeats: Repeats = None,
    top_k: TopK = None,
    concurrency: Concurrency = None,
    rate: Rate = None,
    max_tokens: MaxTokens = None,
    max_calls: MaxCalls = None,
    max_cost: MaxCost = None,
    max_seconds: MaxSeconds = None,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Run a suite on a schedule, and call a webhook on a real drop. The limits cap each run."""
    from tedder.evals.monitor import seconds_in

    options: dict[str, Any] = {"base_url": base_url, "checks": checks or (), "judge": judge, "judge_url": judge_url}
    options |= {"tags": tags or (), "subset": subset, "repeats": repeats, "concurrency": concurrency, "rate": rate}
    options |= limits_of(max_tokens, max_calls, max_cost, max_seconds) | {"top_k": top_k}
    period, target = seconds_in(every) if every else 0, only_one(targets, "--target", "Start a monitor for each.")
    with open_evals(home, user) as evals:
        while True:
            due = time.monotonic() + period
            with running():
                watch = evals.monitor(suite, target, webhook=webhook, baseline=baseline, accept=accept, **options)
            eval_view.say_watch(watch, as_json)
            if not every:
                raise typer.Exit(_STATUSES[watch.verdict])
            accept = accept and watch.verdict != "baseline"
            status.update(f"Waiting for the next round, every {every}; Ctrl-C stops", 0, 0)
            time.sleep(max(0, due - time.monotonic()))


@commands.command()
def report(
    run: RunName = "last",
    html: Html = None,
    baseline: Baseline = None,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Sum a run up, or write its full report."""
    with open_evals(home, user) as evals:
        found = evals.get(run)
        if html:
            evals.report(found, html, baseline=baseline)
        eval_view.say_run(found, as_json, html)
        if baseline and not as_json:
            eval_view.say_gate(evals.gate(found, baseline))


@commands.command()
def export(
    run: RunName,
    file: Annotated[str, Argument(metavar="FILE", help="Ending in .csv or .json.")],
    brief: Annotated[bool, Option("--brief", help="Only what a gate needs: a baseline to keep in git.")] = False,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Write a run's results as CSV or JSON."""
    with open_evals(home, user) as evals:
        evals.export(run, file, brief=brief)
    say_json({"file": file}) if as_json else say(f"Wrote {file}.")


@commands.command()
def runs(
    limit: Annotated[int, Option("-n", metavar="N", min=1, max=100_000, help="How many.")] = 20,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """List the newest runs."""
    with open_evals(home, user) as evals:
        found = evals.runs(limit)
    say_json({"runs": found}) if as_json else eval_view.say_runs(found)


@commands.command()
def remove(
    names: Annotated[list[str] | None, Argument(metavar="[RUN]...")] = None,
    cache: Annotated[bool, Option("--cache", help="Empty the cache of answers and verdicts.")] = False,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Delete runs, or empty the cache."""
    if not (names or cache):
        raise UsageError("Name a run to remove, or give --cache. `tedder eval runs` lists them.")
    with open_evals(home, user) as evals:
        evals.remove(*names or (), cache=cache)
    say_json({"removed": names or [], "cache": cache}) if as_json else say("Removed.")
