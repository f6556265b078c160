"""Commands that look after an installation: checks, models and usage."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from tedder.cli.options import Home, Json, User, open_tedder
from tedder.cli.output import SOME_FAILED, say, say_json
from tedder.cli.progress import status
from tedder.cli.usage_view import say_spending
from tedder.core.settings import Settings

if TYPE_CHECKING:
    from tedder.app.doctor import Check

commands = typer.Typer()
models = typer.Typer(help="List or download the local models.", no_args_is_help=True)
commands.add_typer(models, name="models")

_COLOURS = {"ok": None, "warning": "yellow", "failed": "red"}


@commands.command()
def usage(
    days: Annotated[int, Option("--days", metavar="N", help="How many days back.")] = 30,
    everyone: Annotated[bool, Option("--everyone", help="Every user's, not only yours.")] = False,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Show what was spent on language models."""
    with open_tedder(home, user) as tedder:
        spent = tedder.usage(days=days, everyone=everyone)
    if as_json:
        say_json(spent)
    else:
        say_spending(spent, days)


@commands.command()
def doctor(home: Home = None, as_json: Json = False) -> None:
    """Check this set-up, and put a real question through it."""
    from tedder.app.doctor import examine

    _say_checks(examine(Settings.load(home=home)), as_json)


@models.command("list")
def list_models(home: Home = None, as_json: Json = False) -> None:
    """Show each model, and whether it is ready."""
    from tedder.app.doctor import cached_models

    _say_checks(cached_models(Settings.load(home=home)), as_json)


@models.command()
def pull(
    english: Annotated[bool, Option("--english", help="Leave out the models for other languages.")] = False,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Download and compile the models, for offline use."""
    from tedder.app.doctor import pull_models

    _say_checks(pull_models(Settings.load(home=home), english, status.update), as_json)


def _say_checks(checks: Iterable["Check"], as_json: bool) -> None:
    made = []
    for check in checks:
        made.append(check)
        if not as_json:
            say(f"{check.status:9}{check.name:23}{check.detail}", fg=_COLOURS[check.status])
    ok = all(check.status != "failed" for check in made)
    if as_json:
        say_json({"ok": ok, "checks": made})
    if not ok:
        raise typer.Exit(SOME_FAILED)
