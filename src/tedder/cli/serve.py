"""``serve``, ``mcp`` and ``token``."""

import sys
from typing import Annotated

import typer
from typer import Argument, Option

from tedder.cli.options import BaseUrl, Channel, Home, Json, Model, User, open_tedder
from tedder.cli.output import say, say_json, say_table

commands = typer.Typer()
token = typer.Typer(help="Make, list and revoke the server's access tokens.", no_args_is_help=True)
commands.add_typer(token, name="token")


@commands.command()
def serve(
    port: Annotated[int, Option("--port", metavar="N", min=0, max=65535, help="0 takes any free one.")] = 8377,
    host: Annotated[str, Option("--host", metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    is_open: Annotated[
        bool, Option("--open", help="Ask for no token: every account on this machine is you, and an admin.")
    ] = False,
    model: Model = None,
    base_url: BaseUrl = None,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Serve the web app, OpenAI's API at /v1 and MCP at /mcp, and run the background jobs."""
    from tedder.server.application import Entrance, serve

    def tell(entrance: Entrance) -> None:
        if as_json:
            say_json(entrance._asdict())
            return
        say(f"Tedder is at {entrance.url}. Ctrl-C stops it.")
        if entrance.link is None:
            say("It is open: every account on this machine can act as you.")
            return
        say(f"This link signs you in, once and within an hour:\n{entrance.link}")
        if entrance.token and sys.stdout.isatty():  # A service's output is kept in logs, which others read.
            say(f"Your token, for programs, is not shown again:\n{entrance.token}")
        else:
            say("A program needs a token from `tedder token create --user NAME`.")

    with open_tedder(home, user, model=model, base_url=base_url) as tedder:
        serve(tedder, host, port, tell, is_open=is_open)


@commands.command()
def mcp(
    model: Model = None, base_url: BaseUrl = None, user: User = None, channel: Channel = None, home: Home = None
) -> None:
    """Serve MCP on standard input and output."""
    from tedder.server.mcp_tools import serve_stdio

    with open_tedder(home, user, channel, model=model, base_url=base_url) as tedder:
        serve_stdio(tedder)


@token.command()
def create(
    user: User = None,
    admin: Annotated[bool, Option("--admin", help="It may manage tokens, and share vector stores.")] = False,
    channels: Annotated[
        list[str] | None, Option("--channel", metavar="NAME", help="It may act in this channel.")
    ] = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Make a token, with which a person or a program uses the server."""
    with open_tedder(home, user) as tedder:
        made = tedder.tokens.create(tedder.scope.user, admin=admin, channels=channels or ())
    if as_json:
        say_json(made)
    else:
        say(made.token or "")
        say(f"That is token {made.id}, for {made.user}. It is not shown again.", err=True, dim=True)


@token.command("list")
def list_tokens(home: Home = None, as_json: Json = False) -> None:
    """List the tokens, without their secrets."""
    with open_tedder(home) as tedder:
        found = tedder.tokens.list()
    if as_json:
        say_json({"tokens": found})
        return
    rows = [
        (
            each.id,
            each.user,
            ("admin" if each.admin else ""),
            ", ".join(each.channels),
            each.created[:10],
            (each.revoked or "")[:10],
        )
        for each in found
    ]
    say_table(("id", "user", "role", "channels", "created", "revoked"), rows)


@token.command()
def revoke(token_id: Annotated[int, Argument(metavar="ID")], home: Home = None, as_json: Json = False) -> None:
    """Revoke a token, at once. With a user's last one, their jobs stop too."""
    with open_tedder(home) as tedder:
        revoked = tedder.tokens.revoke(token_id)
        was_last = all(each.revoked for each in tedder.tokens.list() if each.user == revoked.user)
    if as_json:
        say_json(revoked)
    else:
        say(f"Token {revoked.id}, of {revoked.user}, is revoked.")
        if was_last:
            say("It was their last, so their schedules and jobs are skipped until they have another.")
