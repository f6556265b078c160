"""``eval``: the ready experiments."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from typer import Argument, Option

from tedder.cli.eval_generation import Out, say_made
from tedder.cli.eval_view import say_problems
from tedder.cli.evals import Concurrency, Judge, JudgeUrl, Rate, Resume, only_one, running
from tedder.cli.options import (
    BaseUrl,
    Home,
    Json,
    MaxCalls,
    MaxCost,
    MaxSeconds,
    MaxTokens,
    Model,
    Overwrite,
    User,
    limits_of,
    open_evals,
)
from tedder.cli.output import INCOMPLETE, SOME_FAILED, say, say_json, say_table
from tedder.core.errors import UsageError

if TYPE_CHECKING:
    from tedder.evals.experiments.api import Outcome
    from tedder.evals.experiments.runner import Estimate

commands = typer.Typer()

T = TypeVar("T")
_FORMS = "tedder, a model such as openai:NAME, vector-store:NAME, or any target of `eval run`."
Targets = Annotated[list[str] | None, Option("--target", metavar="TARGET", help=f"{_FORMS} Repeat it to compare.")]
Seed = Annotated[int, Option("--seed", metavar="N", help="The same seed gives the same cases.")]
Prompt = Annotated[
    str | None, Option("--prompt", metavar="TEXT", help="For a bare model, with {{context}} and {{question}}.")
]
Folder = Annotated[
    str | None, Option("--out", "-o", metavar="FOLDER", help="For the report, charts and rows. Default: in the home.")
]
OnlyEstimate = Annotated[bool, Option("--estimate", help="Give the estimate, and spend nothing.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Start without asking.")]
Files = Annotated[list[str] | None, Argument(metavar="FILE...", help="Documents, or folders of them.")]


@commands.command()
def diary(
    targets: Targets = None,
    base_url: BaseUrl = None,
    entries: Annotated[str, Option(metavar="N,...", help="The diaries' sizes.")] = "100,1000,10000,50000",
    dates: Annotated[str, Option(metavar="LAYOUT,...", help="inline, heading, or both with a comma.")] = "inline",
    prompt: Prompt = None,
    seed: Seed = 0,
    out: Folder = None,
    estimate: OnlyEstimate = False,
    yes: Yes = False,
    concurrency: Concurrency = None,
    rate: Rate = None,
    resume: Resume = None,
    max_tokens: MaxTokens = None,
    max_calls: MaxCalls = None,
    max_cost: MaxCost = None,
    max_seconds: MaxSeconds = None,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Find and count in a diary of thousands of like entries."""
    options = limits_of(max_tokens, max_calls, max_cost, max_seconds)
    options |= {"base_url": base_url, "concurrency": concurrency, "rate": rate, "resume": resume, "out": out}
    options |= {"entries": _list(entries, int, "--entries"), "dates": _list(dates, str, "--dates"), "prompt": prompt}
    with open_evals(home, user) as evals, running():
        outcome = evals.experiments.diary(targets or "tedder", seed=seed, approve=_approver(estimate, yes), **options)
    _say(outcome, as_json, ["By experiment"])


@commands.command()
def needles(
    targets: Targets = None,
    base_url: BaseUrl = None,
    lengths: Annotated[str, Option(metavar="N,...", help="Of the texts, in tokens.")] = "1000,8000,32000,120000",
    counts: Annotated[
        str | None, Option("--needles", metavar="N,...", help="How many in a text. Default: 1,3,10.")
    ] = None,
    depths: Annotated[str, Option(metavar="N,...", help="Of the first needle, in percent.")] = "0,25,50,75",
    spacing: Annotated[str, Option(metavar="KIND", help="linear, or sigmoid for depths nearer the ends.")] = "linear",
    tasks: Annotated[str, Option(metavar="TASK,...", help="What is asked.")] = "retrieval,reasoning",
    replicates: Annotated[int, Option(metavar="N", help="Texts for each point of the grid.")] = 1,
    random: Annotated[bool, Option("--random", help="Made-up words, which no model has memorised.")] = False,
    decoys: Annotated[int, Option(metavar="N", help="Add facts that look alike, but are wrong answers.")] = 0,
    chain: Annotated[bool, Option("--chain", help="Each fact leads to the next.")] = False,
    haystack: Annotated[list[str] | None, Option(metavar="PATH", help="Your own files, in place of filler.")] = None,
    needle: Annotated[list[str] | None, Option(metavar="TEXT", help="A fact of your own. Repeat it for more.")] = None,
    question: Annotated[str | None, Option(metavar="TEXT", help="The question about your facts.")] = None,
    answer: Annotated[list[str] | None, Option(metavar="TEXT", help="Its answer, or one for each fact.")] = None,
    prompt: Prompt = None,
    seed: Seed = 0,
    out: Folder = None,
    estimate: OnlyEstimate = False,
    yes: Yes = False,
    concurrency: Concurrency = None,
    rate: Rate = None,
    resume: Resume = None,
    max_tokens: MaxTokens = None,
    max_calls: MaxCalls = None,
    max_cost: MaxCost = None,
    max_seconds: MaxSeconds = None,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Find facts that are hidden in a long text."""
    options = limits_of(max_tokens, max_calls, max_cost, max_seconds)
    options |= {"base_url": base_url, "concurrency": concurrency, "rate": rate, "resume": resume, "out": out}
    options |= {
        "lengths": _list(lengths, int, "--lengths"),
        "needles": _list(counts, int, "--needles") if counts else [],
    }
    options |= {"depths": _list(depths, float, "--depths"), "spacing": spacing, "tasks": _list(tasks, str, "--tasks")}
    options |= {"replicates": replicates, "random": random, "decoys": decoys, "chain": chain, "prompt": prompt}
    options |= {"haystack": haystack or [], "needle": needle or [], "question": question, "answer": answer or []}
    with open_evals(home, user) as evals, running():
        outcome = evals.experiments.needles(targets or "tedder", seed=seed, approve=_approver(estimate, yes), **options)
    _say(outcome, as_json)


@commands.command()
def generate(
    out: Out,
    files: Files = None,
    kinds: Annotated[
        list[str] | None,
        Option(
            "--kind",
            metavar="KIND",
            help="all, or plain, hard, unanswerable or follow-up; repeat it for more. Default: pairs for a duel.",
        ),
    ] = None,
    count: Annotated[int | None, Option("-n", metavar="N", help="At most so many of each kind. Default: 20.")] = None,
    model: Model = None,
    base_url: BaseUrl = None,
    seed: Seed = 0,
    overwrite: Overwrite = False,
    estimate: OnlyEstimate = False,
    yes: Yes = False,
    max_tokens: MaxTokens = None,
    max_calls: MaxCalls = None,
    max_cost: MaxCost = None,
    max_seconds: MaxSeconds = None,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Write a suite of questions about documents: by a model, or else by rule."""
    options: dict[str, Any] = limits_of(max_tokens, max_calls, max_cost, max_seconds)
    options |= {"kinds": kinds or (), "count": count, "seed": seed, "overwrite": overwrite}
    shown: list[Estimate] = []
    with open_evals(home, user, model=model, base_url=base_url) as evals:
        made = evals.experiments.generate(files or [], out, approve=_approver(estimate, yes, shown), **options)
    if made:
        if not (kinds or as_json):
            made.notes.append("For a suite with hard, unanswerable and follow-up questions, add --kind all.")
        say_made(made, out, as_json)
    elif as_json:
        say_json({"estimates": list(map(vars, shown))})


@commands.command()
def duel(
    a: Annotated[list[str], Option("--a", metavar="TARGET", help=_FORMS)],
    b: Annotated[list[str], Option("--b", metavar="TARGET", help="Its rival. Repeat it for several.")],
    files: Files = None,
    suite: Annotated[
        str | None, Option(metavar="FILE", help="Questions from `eval generate`, in place of files.")
    ] = None,
    base_url: BaseUrl = None,
    model: Annotated[
        str | None, Option("--model", metavar="MODEL", help="Writes the questions. Default: the setting.")
    ] = None,
    judge: Judge = None,
    judge_url: JudgeUrl = None,
    seed: Seed = 0,
    out: Folder = None,
    estimate: OnlyEstimate = False,
    yes: Yes = False,
    concurrency: Concurrency = None,
    rate: Rate = None,
    resume: Resume = None,
    max_tokens: MaxTokens = None,
    max_calls: MaxCalls = None,
    max_cost: MaxCost = None,
    max_seconds: MaxSeconds = None,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Ask two targets the same questions about each document, and see which wins."""
    options = limits_of(max_tokens, max_calls, max_cost, max_seconds)
    options |= {"base_url": base_url, "concurrency": concurrency, "rate": rate, "resume": resume, "out": out}
    options |= {"suite": suite, "seed": seed, "judge": judge, "judge_url": judge_url, "model": model}
    own = only_one(a, "--a", "Give the others as --b.")
    with open_evals(home, user) as evals, running():
        outcome = evals.experiments.duel(files or [], own, b, approve=_approver(estimate, yes), **options)
    _say(outcome, as_json, is_contest=True)


def _list(text: str, kind: Callable[[str], T], flag: str) -> list[T]:
    try:
        return [kind(each.strip()) for each in text.split(",")]
    except ValueError:
        raise UsageError(f"{flag} is {text!r}. Give numbers with commas between them, such as 100,1000.") from None


def _approver(
    only_estimate: bool, yes: bool, shown: list["Estimate"] | None = None
) -> Callable[[list["Estimate"]], bool]:
    def approve(estimates: list["Estimate"]) -> bool:
        if shown is not None:
            shown.extend(estimates)
        for estimate in estimates:
            say(str(estimate), err=True)
        may_ask = not yes and sys.stdin.isatty() and sys.stderr.isatty() and any(each.tokens for each in estimates)
        return not only_estimate and (not may_ask or typer.confirm("Start?", default=True, err=True))

    return approve


def _say(outcome: "Outcome", as_json: bool, shown: list[str] | None = None, is_contest: bool = False) -> None:
    from tedder.evals.reports.tables import as_table

    summary: dict[str, Any] = outcome.summary()
    if as_json:
        say_json(summary)
    elif findings := outcome.findings:
        for title in shown or findings.tables:
            say(title, bold=True)
            say_table(*as_table(findings.tables[title]))
            say()
        for remark in findings.remarks:
            say(remark)
        say(f"The report, charts and rows are in {outcome.folder}", dim=True)
    for run in outcome.runs:
        say_problems(run)
    has_failures = not is_contest and any(run.failed for run in outcome.runs)
    raise typer.Exit(INCOMPLETE if summary.get("errors") else SOME_FAILED * has_failures)
