"""``ask``, ``search`` and ``trace``."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from tedder.cli.batch import Request, run_batch
from tedder.cli.options import Channel, Collection, Home, Json, Tagged, User, Within, open_tedder
from tedder.cli.output import SOME_FAILED, place, say, say_indented, say_json, warn
from tedder.cli.trace_view import say_trace
from tedder.core.errors import UsageError

if TYPE_CHECKING:
    from tedder.assistant.answer import Answer

commands = typer.Typer()

_LIMIT = "A limit on a language model. The local reader uses none, so it always keeps to it."

Question = Annotated[str | None, Argument(metavar="QUESTION", show_default=False)]
Batch = Annotated[
    str | None, Option("--batch", metavar="FILE", help="JSON Lines of question, and perhaps in, user and channel.")
]


@commands.command()
def ask(
    question: Question = None,
    paths: Annotated[
        list[str] | None, Argument(metavar="[PATH]...", help="Sync these first, and answer from them alone.")
    ] = None,
    within: Within = None,
    tags: Tagged = None,
    collection: Collection = None,
    batch: Batch = None,
    max_tokens: Annotated[int | None, Option(metavar="N", min=0, help=_LIMIT)] = None,
    max_calls: Annotated[int | None, Option(metavar="N", min=0, help=_LIMIT)] = None,
    max_cost: Annotated[float | None, Option(metavar="USD", min=0, help=_LIMIT)] = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Answer a question, with citations."""
    # With --batch there is no question, so every argument is a path.
    places = [*([question] if batch and question else []), *(paths or [])]
    failed: list[str] = []

    def reply(request: Request) -> None:
        answer = request.tedder.ask(
            request.question, places, within=request.within, tags=tags or (), collection=collection
        )
        failed.extend(answer.failed)
        warn(*answer.notes)
        (say_json if as_json else _say_answer)(answer)

    with open_tedder(home, user, channel) as tedder:
        if batch:
            run_batch(batch, tedder, within or [], as_json, reply)
        else:
            reply(Request(tedder, question or "", within or []))
    if failed:
        raise typer.Exit(SOME_FAILED)


@commands.command()
def search(
    question: Question = None,
    k: Annotated[int, Option("-k", metavar="N", help="How many passages.")] = 5,
    within: Within = None,
    tags: Tagged = None,
    collection: Collection = None,
    batch: Batch = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """List the passages that best match a question."""
    if batch and question:
        raise UsageError("Give a question or --batch, not both.")

    def reply(request: Request) -> None:
        matches = request.tedder.search(
            request.question, k, within=request.within, tags=tags or (), collection=collection
        )
        warn(*matches.notes)
        if as_json:
            say_json({"passages": matches, "trace": matches.trace, "notes": matches.notes})
            return
        for rank, match in enumerate(matches, 1):
            say(f"{rank}. {place(match.source, match.page, match.line)} (score {match.score:.1f})", bold=True)
            say_indented(match.text)
            say()
        if not matches:
            say("No passage matches. `tedder files` lists what was searched.")

    with open_tedder(home, user, channel) as tedder:
        if batch:
            run_batch(batch, tedder, within or [], as_json, reply)
        else:
            reply(Request(tedder, question or "", within or []))


@commands.command()
def trace(
    trace_id: Annotated[str | None, Argument(metavar="[ID]", help="Default: your newest.")] = None,
    everything: Annotated[bool, Option("--all", help="List every candidate, not only the first.")] = False,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Show how an answer came about."""
    with open_tedder(home, user, channel) as tedder:
        found = tedder.trace(trace_id)
    if as_json:
        say_json(found)
    else:
        say_trace(found, everything)


def _say_answer(answer: "Answer") -> None:
    lines = answer.answer.split("\n")
    for line in lines:
        # Of a computed answer, only the figure or the list stands out.
        say(line, bold=not answer.query or line.startswith("- ") or line is lines[bool(answer.doubts)] or None)
    say()
    for number, citation in enumerate(answer.citations, 1):
        say(f"[{number}] {place(citation.source, citation.page, citation.line)}", fg="cyan")
        if citation.quote not in answer.answer:
            say_indented(citation.quote)
    if answer.coverage and answer.coverage["matched"] > len(answer.citations):
        say(f"All {answer.coverage['matched']:,}: tedder rows {answer.trace}", dim=True)
    say(f"How: tedder trace {answer.trace}", dim=True)
