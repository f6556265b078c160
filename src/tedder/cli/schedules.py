"""``schedule``."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from tedder.cli.options import Channel, Home, Json, User, open_tedder
from tedder.cli.output import say, say_indented, say_json

if TYPE_CHECKING:
    from tedder.jobs.scheduler import Schedule

commands = typer.Typer(help="Reminders and timed jobs. `tedder worker` runs them.", no_args_is_help=True)

Id = Annotated[int, Argument(metavar="ID", help="As `tedder schedule list` shows it.")]
Zone = Annotated[str | None, Option("--zone", metavar="ZONE", help="Such as Europe/Vienna. Default: yours.")]


@commands.command()
def add(
    when: Annotated[str, Argument(metavar="WHEN", help='Cron, ISO 8601, or such as "on Mondays at nine".')],
    text: Annotated[str, Argument(metavar="[TEXT]", help="The reminder, prompt, statement, URL, path or suite.")] = "",
    kind: Annotated[str, Option("--kind", metavar="KIND", help="remind, ask, sql, webhook, sync or eval.")] = "remind",
    zone: Zone = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Set a reminder or a job."""
    with open_tedder(home, user, channel) as tedder:
        _say_schedules([tedder.schedule.add(when, text, kind, zone)], as_json)


@commands.command("list")
def list_schedules(user: User = None, channel: Channel = None, home: Home = None, as_json: Json = False) -> None:
    """List what is to come, the next first."""
    with open_tedder(home, user, channel) as tedder:
        _say_schedules(tedder.schedule.list(), as_json)


@commands.command()
def change(
    schedule_id: Id,
    when: Annotated[str | None, Option("--when", metavar="WHEN")] = None,
    text: Annotated[str | None, Option("--text", metavar="TEXT")] = None,
    zone: Zone = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Change a schedule's time, text or zone."""
    with open_tedder(home, user, channel) as tedder:
        _say_schedules([tedder.schedule.change(schedule_id, when=when, text=text, zone=zone)], as_json)


@commands.command()
def delete(
    schedule_id: Id, user: User = None, channel: Channel = None, home: Home = None, as_json: Json = False
) -> None:
    """Delete a schedule. Its history stays."""
    with open_tedder(home, user, channel) as tedder:
        deleted = tedder.schedule.delete(schedule_id)
    if as_json:
        say_json({"deleted": deleted})
    else:
        say(f"Deleted {deleted}")


@commands.command()
def history(
    schedule_id: Annotated[int | None, Argument(metavar="[ID]", help="Default: all of this conversation's.")] = None,
    limit: Annotated[int, Option("--limit", "-n", metavar="N")] = 20,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Show the newest runs, and what came of them."""
    with open_tedder(home, user, channel) as tedder:
        runs = tedder.schedule.history(schedule_id, limit)
    if as_json:
        say_json({"runs": runs})
        return
    for run in runs:
        say(
            f"{run.due[:16].replace('T', ' ')} UTC, {run.state}" + (f", trace {run.trace}" if run.trace else ""),
            fg="cyan",
        )
        say_indented(str(run))
    if not runs:
        say("Nothing has run here yet. Jobs run while `tedder worker` does.")


@commands.command()
def zone(
    name: Annotated[str | None, Argument(metavar="[ZONE]", help="Such as Europe/Vienna.")] = None,
    user: User = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Show or set your time zone."""
    with open_tedder(home, user) as tedder:
        found = tedder.schedule.set_zone(name) if name else tedder.schedule.zone()
    if as_json:
        say_json({"zone": found.key})
    else:
        say(found.key)


def _say_schedules(found: "list[Schedule]", as_json: bool) -> None:
    if as_json:
        say_json({"schedules": found})
        return
    for each in found:
        say(str(each))
        say(f"    next: {each.next[:16].replace('T', ' ')}, set by {each.user}", dim=True)
    if not found:
        say('Nothing is scheduled here. Try: tedder ask "Remind me on Mondays at nine to water the plants"')
