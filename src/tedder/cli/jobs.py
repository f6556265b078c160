"""``worker`` and ``jobs``."""

import time
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from tedder.cli.options import Channel, Home, Json, User, open_tedder
from tedder.cli.output import SOME_FAILED, say, say_indented, say_json
from tedder.cli.progress import status
from tedder.core.errors import StoreLostError

if TYPE_CHECKING:
    from tedder.app import Tedder
    from tedder.store.jobs import Job

commands = typer.Typer()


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
