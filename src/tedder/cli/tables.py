"""``tables``, ``rename``, ``export``, ``sql`` and ``rows``."""

import io
import sys
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from tedder.cli import backup
from tedder.cli.options import Channel, Collection, Home, Json, Overwrite, Tagged, User, Within, open_tedder
from tedder.cli.output import counted, say, say_json, short, warn
from tedder.cli.progress import status
from tedder.cli.table_view import say_overview, say_overviews, say_rows
from tedder.core.errors import UsageError

if TYPE_CHECKING:
    from tedder.tables.export import Format, Rows

commands = typer.Typer()

TableName = Annotated[str, Argument(metavar="TABLE", help="As `tedder tables` lists it, or its file.")]
Csv = Annotated[bool, Option("--csv", help="Print CSV.")]


@commands.command()
def tables(
    name: Annotated[str | None, Argument(metavar="[TABLE]", help="Show this table, or those of this file.")] = None,
    within: Within = None,
    tags: Tagged = None,
    collection: Collection = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Show the tables found in the sources, and their fields."""
    with open_tedder(home, user, channel) as tedder:
        found = tedder.tables(name, within=within or (), tags=tags or (), collection=collection)
    if as_json:
        say_json({"tables": found})
    else:
        say_overviews(found, in_full=name is not None)


@commands.command()
def rename(
    table: TableName,
    field: Annotated[str, Argument(metavar="FIELD")],
    new: Annotated[str, Argument(metavar="NEW-NAME")],
    within: Within = None,
    tags: Tagged = None,
    collection: Collection = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Give a table's field the name that your questions use."""
    with open_tedder(home, user, channel) as tedder:
        renamed = tedder.rename_field(table, field, new, within=within or (), tags=tags or (), collection=collection)
    (say_json if as_json else say_overview)(renamed)


@commands.command()
def export(
    table: Annotated[str, Argument(metavar="TABLE|FILE.tedder", help="A table, or where to write everything.")],
    file: Annotated[str | None, Argument(metavar="[FILE]", help="A .csv or .jsonl file. Default: print.")] = None,
    overwrite: Overwrite = False,
    as_csv: Annotated[bool, Option("--csv", help="Write CSV, whatever the file is called.")] = False,
    within: Within = None,
    tags: Tagged = None,
    collection: Collection = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Annotated[bool, Option("--json", help="Write JSON Lines, whatever the file is called.")] = False,
    everything: Annotated[bool, Option("--all", help="Write the whole store, whatever the file is called.")] = False,
) -> None:
    """Write a table as CSV or JSON Lines, or the whole store as a backup."""
    if everything or (file is None and table.lower().endswith(backup.ENDINGS)):
        if file or as_csv or within or tags or collection or user or channel:
            raise UsageError("A backup holds everything, of every user. Give only its file, such as backup.tedder.")
        backup.export_all(table, overwrite, home, as_json)
        return
    format = _format(as_csv, as_json)
    with open_tedder(home, user, channel) as tedder:
        found = tedder.export(
            table, file, format=format, overwrite=overwrite, within=within or (), tags=tags or (), collection=collection
        )
    if file is None:
        _say(found, format or "csv")
    else:
        warn(*found.notes)
        say(f"Wrote {counted(len(found), 'row')} to {short(file)}.")


@commands.command()
def sql(
    statement: Annotated[str, Argument(metavar="SELECT", help="In SQLite's dialect.")],
    limit: Annotated[int, Option(metavar="N", min=1, help="The most rows to give.")] = 10_000,
    seconds: Annotated[int, Option(metavar="N", min=1, help="The longest that it may run.")] = 10,
    as_csv: Csv = False,
    within: Within = None,
    tags: Tagged = None,
    collection: Collection = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Run read-only SQL on the tables."""
    format = _format(as_csv, as_json)
    with open_tedder(home, user, channel) as tedder:
        found = tedder.sql(
            statement, limit=limit, seconds=seconds, within=within or (), tags=tags or (), collection=collection
        )
    _say(found, format)


@commands.command()
def rows(
    trace_id: Annotated[str | None, Argument(metavar="[TRACE]", help="Default: your newest.")] = None,
    as_csv: Csv = False,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """List all the rows or mentions that an answer counted."""
    format = _format(as_csv, as_json)
    with open_tedder(home, user, channel) as tedder:
        _say(tedder.rows(trace_id), format)


def _format(as_csv: bool, as_json: bool) -> "Format | None":
    if as_csv and as_json:
        raise UsageError("Give --csv or --json, not both.")
    return "csv" if as_csv else "jsonl" if as_json else None


def _say(found: "Rows", format: "Format | None") -> None:
    from tedder.tables.export import write_rows

    status.clear()
    if format is None:
        say_rows(found)
    elif sys.stdout.isatty():
        text = io.StringIO(newline=None)
        write_rows(found, text, format)
        say(text.getvalue().removesuffix("\n"))
    else:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
        write_rows(found, sys.stdout, format)
        sys.stdout.flush()
    warn(*found.notes)
