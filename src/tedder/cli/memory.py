"""``memory`` and ``persona``."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from tedder.cli.batch import Request, run_batch
from tedder.cli.options import Batch, Channel, Home, Json, Overwrite, Question, User, open_tedder
from tedder.cli.output import SOME_FAILED, counted, say, say_indented, say_json, warn
from tedder.core.errors import UsageError

if TYPE_CHECKING:
    from tedder.store.memory import Memory

commands = typer.Typer(help="List, search, correct, share, export and forget memories.", no_args_is_help=True)
persona_commands = typer.Typer()

PROBLEMS_SHOWN = 10
Id = Annotated[int, Argument(metavar="ID", help="As `tedder memory list` shows it.")]
History = Annotated[bool, Option("--history", help="Include memories that were replaced.")]


@commands.command("list")
def list_memories(
    limit: Annotated[int | None, Option("--limit", "-n", metavar="N", help="Default: 50, and all with --json.")] = None,
    kind: Annotated[
        str | None, Option("--kind", metavar="KIND", help="Such as fact, preference, task or tool.")
    ] = None,
    by: Annotated[str | None, Option("--by", metavar="NAME", help="Only what this person said.")] = None,
    history: History = False,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """List the newest memories."""
    most = 50 if limit is None and not as_json else limit
    with open_tedder(home, user, channel) as tedder:
        found = tedder.memory.list(most, kind=kind, by=by, history=history)
    _say_memories(found, as_json, 'Nothing is remembered here. Try: tedder ask "Remember that I live in Oslo"')
    if len(found) == most and limit is None:
        say("There may be more; --limit shows them.", dim=True)


@commands.command()
def search(
    question: Question = None,
    k: Annotated[int, Option("-k", metavar="N", help="How many memories.")] = 5,
    history: History = False,
    batch: Batch = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """List the memories that best match a question."""
    if batch and question:
        raise UsageError("Give a question or --batch, not both.")

    def reply(request: Request) -> None:
        found = request.tedder.memory.search(request.question, k, history=history)
        _say_memories(found, as_json, "Nothing is remembered here. A channel's memories need --channel.")

    with open_tedder(home, user, channel) as tedder:
        if batch:
            run_batch(batch, tedder, [], as_json, reply)
        else:
            reply(Request(tedder, question or "", []))


@commands.command()
def show(memory_id: Id, user: User = None, channel: Channel = None, home: Home = None, as_json: Json = False) -> None:
    """Show a memory with the messages that it came from."""
    with open_tedder(home, user, channel) as tedder:
        found, sources = tedder.memory.get(memory_id), tedder.memory.sources(memory_id)[::-1]
    if as_json:
        say_json(
            {"memory": found, "messages": [{"id": each.name, "user": each.user, "text": each.text} for each in sources]}
        )
        return
    _say_memories([found], False)
    for each in sources:
        say(f"From message {each.name}, by {each.user}:", dim=True)
        say_indented(each.text)


@commands.command()
def add(
    text: Annotated[str, Argument(metavar="TEXT")],
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Remember this."""
    with open_tedder(home, user, channel) as tedder:
        _say_memories(tedder.memory.remember(text), as_json)


@commands.command()
def correct(
    memory_id: Id,
    text: Annotated[str, Argument(metavar="TEXT", help="What it should say.")],
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Replace a memory. The old one stays as history."""
    with open_tedder(home, user, channel) as tedder:
        _say_memories([tedder.memory.correct(memory_id, text)], as_json)


@commands.command()
def forget(
    memory_ids: Annotated[list[int] | None, Argument(metavar="[ID]...", show_default=False)] = None,
    everything: Annotated[bool, Option("--all", help="All that you said in this conversation.")] = False,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Forget memories for good, with their history, messages and traces."""
    if bool(memory_ids) == everything:
        raise UsageError("Give the ids of memories, or --all. `tedder memory list` shows the ids.")
    with open_tedder(home, user, channel) as tedder:
        forgotten = tedder.memory.forget(*memory_ids) if memory_ids else tedder.memory.forget_all()
    if as_json:
        say_json(forgotten._asdict())
    else:
        say(f"Forgotten. {forgotten}")


@commands.command()
def share(
    memory_id: Annotated[int | None, Argument(metavar="[ID]", help="Default: the whole channel.")] = None,
    undo: Annotated[bool, Option("--undo", help="Keep it to where it was said again.")] = False,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Mark a memory, or a channel, as team-wide."""
    with open_tedder(home, user, channel) as tedder:
        if memory_id is not None:
            _say_memories([tedder.memory.share(memory_id, not undo)], as_json)
            return
        tedder.memory.share_channel(not undo)
    if as_json:
        say_json({"channel": channel, "team_wide": not undo})
    else:
        say(f"What is said in {channel} is now recalled {'only there' if undo else 'everywhere'}.")


@commands.command("import")
def import_history(
    file: Annotated[str, Argument(metavar="FILE", help="JSON Lines of id, user, channel, time and text.")],
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Take in chat history. A channel of null is private to its user."""
    with open_tedder(home, user, channel) as tedder:
        report = tedder.memory.import_history(file)
    warn(
        *(f"Error: {file}, line {each['line']}: {each['reason']}" for each in report.failed[:PROBLEMS_SHOWN]),
        *report.notes,
    )
    if as_json:
        say_json(report)
    else:
        counts = {"New messages": report.messages, "memories made": report.memories, "known already": report.unchanged}
        say(
            ", ".join(
                f"{name}: {number:,}" for name, number in (counts | {"lines not read": len(report.failed)}).items()
            )
        )
    if report.failed:
        raise typer.Exit(SOME_FAILED)


@commands.command()
def export(
    file: Annotated[str | None, Argument(metavar="[FILE]", help="Default: standard output.")] = None,
    overwrite: Overwrite = False,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Write the memories as JSON Lines, history too."""
    from tedder.memory.book import exported

    with open_tedder(home, user, channel) as tedder:
        found = tedder.memory.export(file, overwrite=overwrite)
    if file is None:
        print("".join(json.dumps(exported(each)) + "\n" for each in found), end="")
    elif as_json:
        say_json({"file": file, "memories": len(found)})
    else:
        say(f"Wrote {counted(len(found), 'line')} to {file}.")


@commands.command("map")
def draw_map(
    file: Annotated[str, Argument(metavar="[FILE]", help="An SVG picture.")] = "memories.svg",
    overwrite: Overwrite = False,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Draw the newest 1,000 memories by meaning."""
    from tedder.documents.user_files import require_new, write_text

    if Path(file).suffix.lower() != ".svg":
        raise UsageError(f"The map is an SVG picture, so {file} must end in .svg. Any browser opens it.")
    require_new(Path(file), overwrite)
    with open_tedder(home, user, channel) as tedder:
        drawn = tedder.memory.map()
    if drawn.points:
        write_text(Path(file), drawn.svg())
    if as_json:
        say_json({"file": file if drawn.points else None, **vars(drawn)})
    elif drawn.points:
        say("\n".join([*(f"- {name}" for name in drawn.groups), f"Open {file} in a browser."]))
    else:
        say("Nothing is remembered here, so there is nothing to draw.")


@persona_commands.command()
def persona(
    text: Annotated[str | None, Argument(metavar="[TEXT]", help="The new persona, in its own voice.")] = None,
    reset: Annotated[bool, Option("--reset", help="Go back to the default.")] = False,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Show or rewrite the persona: the team's, or a channel's."""
    if text is not None and reset:
        raise UsageError("Give a new persona or --reset, not both.")
    with open_tedder(home, user, channel) as tedder:
        if text is not None or reset:
            tedder.memory.set_persona(text)
        shown = tedder.memory.persona()
    if as_json:
        say_json({"persona": shown})
    else:
        say(shown)


def _say_memories(found: "list[Memory]", as_json: bool, if_none: str = "") -> None:
    if as_json:
        say_json({"memories": found})
        return
    for each in found:
        kind, _, name = each.owner.partition(":")
        place = {"user": "private", "channel": f"in {name}", "team": "team-wide"}[kind]
        state = f", replaced by {each.replaced_by}" if each.replaced_by else ", done" if each.done else ""
        say(f"{each.id}. {each.kind} from {each.user}, {each.time[:10]}, {place}{state}", fg="cyan")
        say_indented(each.text)
    if not found:
        say(if_none)
