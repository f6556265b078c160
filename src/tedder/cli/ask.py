"""``ask``, ``chat``, ``search`` and ``trace``."""

from typing import Annotated, Any

import typer
from typer import Argument, Option

from tedder.cli.answer_view import AnswerView
from tedder.cli.batch import Request, run_batch
from tedder.cli.chat import converse
from tedder.cli.head_start import open_to_answer
from tedder.cli.options import (
    BaseUrl,
    Batch,
    Channel,
    Collection,
    Home,
    Instructions,
    Json,
    MaxCalls,
    MaxCost,
    MaxSeconds,
    MaxTokens,
    Model,
    Paths,
    Question,
    Remembering,
    Seed,
    Tagged,
    User,
    Variety,
    Within,
    limits_of,
    open_tedder,
)
from tedder.cli.output import place, say, say_indented, say_json, warn
from tedder.cli.trace_view import say_trace
from tedder.core.errors import UsageError

commands = typer.Typer()


@commands.command()
def ask(
    question: Question = None,
    paths: Paths = None,
    within: Within = None,
    tags: Tagged = None,
    collection: Collection = None,
    batch: Batch = None,
    model: Model = None,
    base_url: BaseUrl = None,
    instructions: Instructions = None,
    scan: Annotated[
        bool | None, Option("--scan/--no-scan", help="Have the model read every item, or not. Default: as needed.")
    ] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Start a scan without asking.")] = False,
    max_tokens: MaxTokens = None,
    max_calls: MaxCalls = None,
    max_cost: MaxCost = None,
    max_seconds: MaxSeconds = None,
    memory: Remembering = None,
    variety: Variety = None,
    seed: Seed = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Answer a question, with citations."""
    # With --batch there is no question, so every argument is a path.
    places = [*([question] if batch and question else []), *(paths or [])]
    view = AnswerView(as_json, asks_first=not (yes or batch))

    def reply(request: Request) -> None:
        chosen: dict[str, Any] = {"within": request.within, "tags": tags or (), "collection": collection, "scan": scan}
        chosen |= {"history": request.history, "save_in": "."}
        view.say(request.tedder.ask(request.question, places, **chosen, **view.listeners()))

    given = limits_of(max_tokens, max_calls, max_cost, max_seconds)
    given |= {"memory": memory, "variety": variety, "seed": seed}
    given |= {"model": model, "base_url": base_url, "instructions": instructions}
    with open_to_answer(places, home, user, channel, **given) as tedder:
        if batch:
            run_batch(batch, tedder, within or [], as_json, reply)
        else:
            reply(Request(tedder, question or "", within or []))
            view.say_news(tedder)
    raise typer.Exit(view.exit_status)


@commands.command()
def chat(
    paths: Paths = None,
    within: Within = None,
    tags: Tagged = None,
    collection: Collection = None,
    model: Model = None,
    base_url: BaseUrl = None,
    instructions: Instructions = None,
    max_tokens: MaxTokens = None,
    max_calls: MaxCalls = None,
    max_cost: MaxCost = None,
    max_seconds: MaxSeconds = None,
    memory: Remembering = None,
    variety: Variety = None,
    seed: Seed = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Ask one question a line, with follow-ups. The limits hold for each answer."""
    view = AnswerView(as_json, asks_first=True)
    given = limits_of(max_tokens, max_calls, max_cost, max_seconds)
    given |= {"memory": memory, "variety": variety, "seed": seed}
    with open_tedder(home, user, channel, model=model, base_url=base_url, instructions=instructions, **given) as tedder:
        converse(
            tedder.chat(paths or [], within=within or [], tags=tags or (), collection=collection, save_in="."),
            view,
            lambda: view.say_news(tedder),
        )
    raise typer.Exit(view.exit_status)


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
            say(f"{rank}. {place(match.source, match.where)} (score {match.score:.1f})", bold=True)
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
    everything: Annotated[bool, Option("--all", help="Show every candidate, and all that a model was sent.")] = False,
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
