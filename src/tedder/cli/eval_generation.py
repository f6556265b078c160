"""``eval``: import a suite, make more of one, and test a judge."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from tedder.cli.eval_view import say_judged
from tedder.cli.evals import AllowFiles, Checks, Judge, JudgeUrl, SuiteFile
from tedder.cli.options import (
    BaseUrl,
    Channel,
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
from tedder.cli.output import INCOMPLETE, WRONG_CALL, counted, say, say_json, short, warn

if TYPE_CHECKING:
    from tedder.evals.generation.result import Made

commands = typer.Typer()

Out = Annotated[str, Option("--out", "-o", metavar="FILE", help="The file to write.")]


@commands.command()
def judge(
    batch: Annotated[
        str,
        Option("--batch", metavar="FILE", help="JSON Lines or CSV of question, expected, answer and perhaps label."),
    ],
    checks: Checks = None,
    judge: Judge = None,
    judge_url: JudgeUrl = None,
    agreement: Annotated[bool, Option("--agreement", help="Give only the agreement with the labels.")] = False,
    max_tokens: MaxTokens = None,
    max_calls: MaxCalls = None,
    max_cost: MaxCost = None,
    max_seconds: MaxSeconds = None,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Judge answers, and show how well the judge agrees with your own labels."""
    from tedder.documents.user_files import decoded, read_text

    text = decoded(sys.stdin.buffer.read(), "The input") if batch == "-" else read_text(Path(batch))
    limits = limits_of(max_tokens, max_calls, max_cost, max_seconds)
    with open_evals(home, user) as evals:
        judged = evals.judge(text, batch, checks=checks or (), judge=judge, judge_url=judge_url, **limits)
    say_judged(judged, agreement, as_json)
    raise typer.Exit(WRONG_CALL * any(each.error for each in judged))


@commands.command("import")
def import_suite(
    file: Annotated[str, Argument(metavar="FILE", help="A promptfoo config, a Ragas or Inspect data set, or XLSX.")],
    out: Out,
    allow_files: AllowFiles = None,
    overwrite: Overwrite = False,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Write another tool's file as a suite to edit. `eval run` takes the file as it is, too."""
    with open_evals(home, user) as evals:
        say_made(evals.import_suite(file, out, allow_files=allow_files, overwrite=overwrite), out, as_json)


@commands.command()
def add(
    trace: Annotated[str, Argument(metavar="TRACE", help="The id of an answer's trace, or last.")],
    suite: Annotated[str, Argument(metavar="SUITE", help="A YAML, JSON Lines or CSV file. It may be new.")],
    expected: Annotated[
        list[str] | None, Option("--expected", metavar="TEXT", help="The right answer, if that one was wrong.")
    ] = None,
    unanswerable: Annotated[bool, Option("--unanswerable", help="It should have been declined.")] = False,
    sources: Annotated[
        list[str] | None, Option("--source", metavar="NAME", help="A file that should be found. Default: those cited.")
    ] = None,
    tags: Annotated[list[str] | None, Option("--tag", metavar="TAG", help="A tag for the case.")] = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Turn an answer into a case, at the end of a suite."""
    with open_evals(home, user, channel=channel) as evals:
        made = evals.add_case(
            trace, suite, expected=expected or (), sources=sources or (), unanswerable=unanswerable, tags=tags or ()
        )
    warn(*made.notes)
    (case,) = made.cases
    if as_json:
        say_json({"file": suite, "case": case.to_json(), "notes": made.notes})
        return
    last = (case.turns or [case])[-1]
    earlier = len(case.history) + len(case.turns[:-1])
    say(f"Added to {suite}: {last.question}")
    details = {"After": counted(earlier, "earlier turn") if earlier else "", "Expected": " or ".join(last.expected)}
    for name, text in (details | {"Sources": ", ".join(last.sources)}).items():
        if text:
            say(f"  {name}: {short(text)}")


@commands.command()
def subset(
    suite: SuiteFile,
    out: Out,
    size: Annotated[int, Option("-n", metavar="N", help="How many cases.")] = 50,
    run: Annotated[str | None, Option("--run", metavar="RUN", help="Leave out what was flaky in its repeats.")] = None,
    overwrite: Overwrite = False,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Write a small, stable, stratified sample of a suite."""
    with open_evals(home, user) as evals:
        say_made(evals.subset(suite, size, out, run=run, overwrite=overwrite), out, as_json)


@commands.command()
def vary(
    suite: SuiteFile,
    out: Out,
    count: Annotated[int, Option("-n", metavar="N", help="How many variants of each kind for a question.")] = 1,
    stages: Annotated[
        list[str] | None, Option("--stage", metavar="STAGE", help="reworded, non-native or slips. Default: all.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same variants.")] = 0,
    model: Model = None,
    base_url: BaseUrl = None,
    overwrite: Overwrite = False,
    max_tokens: MaxTokens = None,
    max_calls: MaxCalls = None,
    max_cost: MaxCost = None,
    max_seconds: MaxSeconds = None,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Add variants of each question: reworded, then non-native, then with slips."""
    limits = limits_of(max_tokens, max_calls, max_cost, max_seconds)
    with open_evals(home, user, model=model, base_url=base_url) as evals:
        made = evals.vary(suite, out, count=count, stages=stages or (), seed=seed, overwrite=overwrite, **limits)
    say_made(made, out, as_json)


@commands.command()
def reference(
    suite: SuiteFile,
    out: Out,
    models: Annotated[
        list[str] | None,
        Option("--model", metavar="MODEL", help="Such as openai:NAME, or MODEL@URL. Repeat it for more."),
    ] = None,
    base_url: BaseUrl = None,
    overwrite: Overwrite = False,
    max_tokens: MaxTokens = None,
    max_calls: MaxCalls = None,
    max_cost: MaxCost = None,
    max_seconds: MaxSeconds = None,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Add model-labelled answers, from models that are handed the right context."""
    limits = limits_of(max_tokens, max_calls, max_cost, max_seconds)
    placed = [f"{name}@{base_url}" if base_url and "@http" not in name else name for name in models or ()]
    with open_evals(home, user, base_url=None if models else base_url) as evals:
        say_made(evals.reference(suite, out, models=placed, overwrite=overwrite, **limits), out, as_json)


@commands.command()
def grow(
    items: Annotated[str, Argument(metavar="ITEMS", help="A YAML, JSON Lines or CSV file of example items.")],
    out: Out,
    count: Annotated[int, Option("-n", metavar="N", help="How many new items.")] = 20,
    model: Model = None,
    base_url: BaseUrl = None,
    overwrite: Overwrite = False,
    max_tokens: MaxTokens = None,
    max_calls: MaxCalls = None,
    max_cost: MaxCost = None,
    max_seconds: MaxSeconds = None,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Have a model write more context items like your examples."""
    limits = limits_of(max_tokens, max_calls, max_cost, max_seconds)
    with open_evals(home, user, model=model, base_url=base_url) as evals:
        added, stopped = evals.grow(items, out, count, overwrite=overwrite, **limits)
    warn(*filter(None, [stopped]))
    if as_json:
        say_json({"file": out, "added": added})
    else:
        say(f"Wrote {out}, with {counted(added, 'new item')}.")
    raise typer.Exit(INCOMPLETE * bool(stopped))


def say_made(made: "Made", out: str, as_json: bool) -> None:
    warn(*made.notes)
    if as_json:
        say_json({"file": out, "cases": len(made.cases), "errors": made.errors, "notes": made.notes})
    else:
        say(f"Wrote {out}, with {counted(len(made.cases), 'case')}.")
    raise typer.Exit(INCOMPLETE * bool(made.errors))
