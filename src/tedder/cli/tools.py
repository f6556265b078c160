"""``todo``, ``tools``, ``database`` and ``discord``."""

import logging
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from tedder.cli.answer_view import AnswerView
from tedder.cli.options import BaseUrl, Channel, Home, Json, Model, User, open_tedder
from tedder.cli.output import say, say_indented, say_json, say_table
from tedder.core.errors import UsageError

if TYPE_CHECKING:
    from tedder.memory.todos import Todo

commands = typer.Typer()
todo = typer.Typer(help="Add, list, change and finish todos.", no_args_is_help=True)
commands.add_typer(todo, name="todo")

Id = Annotated[int, Argument(metavar="ID", help="As `tedder todo list` shows it.")]
Due = Annotated[str | None, Option("--due", metavar="WHEN", help='A date, or such as "Friday".')]


@todo.command("add")
def add_todo(
    text: Annotated[str, Argument(metavar="TEXT")],
    due: Due = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Put something on your list."""
    with open_tedder(home, user, channel) as tedder:
        _say_todos([tedder.todos.add(text, due)], as_json)


@todo.command("list")
def list_todos(
    done: Annotated[bool, Option("--done", help="Include the finished ones.")] = False,
    everyone: Annotated[bool, Option("--everyone", help="All of this channel's.")] = False,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """List the open todos."""
    with open_tedder(home, user, channel) as tedder:
        _say_todos(tedder.todos.list(done=done, everyone=everyone), as_json, everyone)


@todo.command("change")
def change_todo(
    todo_id: Id,
    text: Annotated[str | None, Argument(metavar="[TEXT]")] = None,
    due: Due = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Change a todo's text or date. --due none takes the date away."""
    if text is None and due is None:
        raise UsageError("Give a new text, or --due.")
    with open_tedder(home, user, channel) as tedder:
        _say_todos([tedder.todos.change(todo_id, text, due)], as_json)


@todo.command("finish")
def finish_todo(
    todo_id: Id,
    undo: Annotated[bool, Option("--undo", help="Open it again.")] = False,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Mark a todo as done."""
    with open_tedder(home, user, channel) as tedder:
        _say_todos([tedder.todos.finish(todo_id, not undo)], as_json)


@todo.command("remove")
def remove_todo(
    todo_id: Id, user: User = None, channel: Channel = None, home: Home = None, as_json: Json = False
) -> None:
    """Take a todo off the list, undone."""
    with open_tedder(home, user, channel) as tedder:
        _say_todos([tedder.todos.remove(todo_id)], as_json)


@commands.command()
def tools(
    name: Annotated[str | None, Argument(metavar="[TOOL]", help="Call this one.")] = None,
    arguments: Annotated[list[str] | None, Argument(metavar="[NAME=VALUE]...")] = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """List the tools, or call one."""
    for each in arguments or ():
        if "=" not in each:
            raise UsageError(f"{each!r} is no argument. Write it as NAME=VALUE; `tedder tools` lists the names.")
    with open_tedder(home, user, channel) as tedder:
        if name:
            AnswerView(as_json, False).say(tedder.use(name, **dict(each.split("=", 1) for each in arguments or ())))
        elif as_json:
            say_json({"tools": [each.spec for each in tedder.tools()]})
        else:
            for tool in tedder.tools():
                say(f"{tool.name}({', '.join(tool.parameters)})", bold=True)
                say_indented(tool.description)


@commands.command()
def database(
    statement: Annotated[str | None, Argument(metavar="[STATEMENT]", help="Default: show the log of writes.")] = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Run SQL on the assistant's own tables, and on its usage, errors and memories."""
    with open_tedder(home, user, channel) as tedder:
        if statement and as_json:
            say_json(tedder.use("database", statement=statement))
        elif statement:
            say(tedder.use("database", statement=statement).answer)
        elif as_json:
            say_json({"writes": tedder.database_writes()})
        else:
            rows = [
                (each.time[:19], each.user, each.rows, " ".join(each.statement.split())[:80])
                for each in tedder.database_writes()
            ]
            say_table(("time (UTC)", "user", "rows", "statement"), rows)


@commands.command()
def discord(model: Model = None, base_url: BaseUrl = None, home: Home = None) -> None:
    """Run the Discord bot, and the background jobs. It needs TEDDER_DISCORD_TOKEN."""
    from tedder.discord import serve

    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("tedder").setLevel(logging.INFO)
    with open_tedder(home, model=model, base_url=base_url) as tedder:
        serve(tedder)


def _say_todos(found: "list[Todo]", as_json: bool, with_users: bool = False) -> None:
    if as_json:
        say_json({"todos": [each.plain() for each in found]})
    else:
        say("\n".join(f"{each}{f', for {each.user}' if with_users else ''}" for each in found) or "The list is empty.")
