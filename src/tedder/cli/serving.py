"""``serve``, ``mcp`` and ``token``."""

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
    host: Annotated[str, Option("--host", metavar="ADDRESS", help="Any but loopback needs tokens.")] = "127.0.0.1",
    model: Model = None,
    base_url: BaseUrl = None,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Serve the web app, OpenAI's API at /v1 and MCP at /mcp, and run the background jobs."""
    from tedder.server.serving import serve

    def tell(url: str) -> None:
        if as_json:
            say_json({"url": url})
        else:
            say(f"Tedder is at {url}. Ctrl-C stops it.")

    with open_tedder(home, user, model=model, base_url=base_url) as tedder:
        serve(tedder, host, port, tell)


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
    """Make a token. From then on, the server wants one from everybody."""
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
            "admin" * each.admin,
            ", ".join(each.channels),
            each.created[:10],
            (each.revoked or "")[:10],
        )
        for each in found
    ]
    say_table(("id", "user", "role", "channels", "created", "revoked"), rows)


@token.command()
def revoke(token_id: Annotated[int, Argument(metavar="ID")], home: Home = None, as_json: Json = False) -> None:
    """Revoke a token, at once."""
    with open_tedder(home) as tedder:
        revoked = tedder.tokens.revoke(token_id)
    if as_json:
        say_json(revoked)
    else:
        say(f"Token {revoked.id}, of {revoked.user}, is revoked.")
