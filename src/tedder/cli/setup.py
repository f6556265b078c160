"""Commands that look after an installation: checks, models, usage and background jobs."""

import time
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from tedder.cli.options import Channel, Home, Json, User, open_tedder
from tedder.cli.output import SOME_FAILED, say, say_indented, say_json
from tedder.cli.progress import status
from tedder.cli.usage_view import say_spending
from tedder.core.errors import StoreLostError
from tedder.core.settings import Settings

if TYPE_CHECKING:
    from tedder.app import Tedder
    from tedder.doctor import Check
    from tedder.store.jobs import Job

commands = typer.Typer()
models = typer.Typer(help="List or download the local models.", no_args_is_help=True)
commands.add_typer(models, name="models")

_COLOURS = {"ok": None, "warning": "yellow", "failed": "red"}


@commands.command()
def worker(
    once: Annotated[bool, Option("--once", help="Stop when no job is due.")] = False,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Run background jobs: schedules, indexing, reflection and eval cases. It prints your reminders and results."""
    failed = False
    with open_tedder(home) if once else _opened_when_up(home) as tedder:
        if not once:
            status.update("Waiting for jobs; Ctrl-C stops", 0, 0)
        for job in tedder.work(wait=not once):
            failed |= job.state != "done"
            (say_json if as_json else _say_job)(job)
            if job.kind == "scheduled" and job.scope.user == tedder.scope.user and not as_json:
                with suppress(StoreLostError):
                    runs = tedder.as_user(job.scope.user, job.scope.channel).schedule.history()
                    say_indented("\n".join(str(each) for each in runs if each.id == job.arguments["run"]))
    if failed:
        raise typer.Exit(SOME_FAILED)


@commands.command()
def jobs(user: User = None, channel: Channel = None, home: Home = None, as_json: Json = False) -> None:
    """List the newest background jobs."""
    with open_tedder(home, user, channel) as tedder:
        found = tedder.jobs()
    if as_json:
        say_json({"jobs": found})
    elif not found:
        say("No jobs.")
    else:
        for job in found:
            _say_job(job)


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
    """Check this set-up."""
    from tedder.doctor import examine

    _say_checks(examine(Settings.load(home=home)), as_json)


@models.command("list")
def list_models(home: Home = None, as_json: Json = False) -> None:
    """Show each model, and whether it is ready."""
    from tedder.doctor import cached_models

    _say_checks(cached_models(Settings.load(home=home)), as_json)


@models.command()
def pull(
    english: Annotated[bool, Option("--english", help="Leave out the models for other languages.")] = False,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Download and compile the models, for offline use."""
    from tedder.doctor import pull_models

    _say_checks(pull_models(Settings.load(home=home), english, status.update), as_json)


def _opened_when_up(home: str | None) -> "Tedder":
    told = ""
    while True:
        try:
            return open_tedder(home)
        except StoreLostError as error:
            if told != (told := f"{error} Waiting for it"):
                status.update(told, 0, 0)
        time.sleep(1)


def _say_job(job: "Job") -> None:
    say(f"Job {job.id}, {job.kind}: {job.state}" + (f" ({job.error})" if job.error else ""))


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
