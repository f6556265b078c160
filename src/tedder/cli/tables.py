"""``tables``, ``rename``, ``link``, ``define``, ``export``, ``sql`` and ``rows``."""

import io
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from tedder.cli import backup
from tedder.cli.options import Channel, Collection, Home, Json, Overwrite, Tagged, User, Within, open_tedder
from tedder.cli.output import counted, say, say_json, short, warn
from tedder.cli.progress import status
from tedder.cli.table_view import say_definitions, say_overview, say_overviews, say_rows
from tedder.core.errors import UsageError

if TYPE_CHECKING:
    from tedder.app import Tedder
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
    """Show the tables found in the sources, with their fields, links and definitions."""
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
def link(
    table: TableName,
    field: Annotated[str, Argument(metavar="FIELD")],
    target: Annotated[str | None, Argument(metavar="[TARGET]", help="The table that the field points at.")] = None,
    key: Annotated[str | None, Argument(metavar="[KEY]", help="Default: the target's key.")] = None,
    remove: Annotated[bool, Option("--remove", help="Say that the field is no link.")] = False,
    within: Within = None,
    tags: Tagged = None,
    collection: Collection = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Add, correct or remove a link from a table's field to another table."""
    if remove == bool(target):
        raise UsageError("Give the table that the field points at, or else --remove.")
    chosen: dict[str, Any] = {"within": within or (), "tags": tags or (), "collection": collection}
    with open_tedder(home, user, channel) as tedder:
        changed = tedder.link(table, field, target, key, **chosen) if target else tedder.unlink(table, field, **chosen)
    (say_json if as_json else say_overview)(changed)


@commands.command()
def define(
    term: Annotated[str | None, Argument(metavar="[TERM]", help="Default: list the definitions.")] = None,
    meaning: Annotated[str | None, Argument(metavar="[MEANING]", help='Such as "price times quantity".')] = None,
    remove: Annotated[bool, Option("--remove", help="Remove the term's definition.")] = False,
    within: Within = None,
    tags: Tagged = None,
    collection: Collection = None,
    user: User = None,
    channel: Channel = None,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Say what a term means in questions about tables, or list or remove definitions."""
    if (remove and not term) or (term and remove == bool(meaning)):
        raise UsageError('Give a term with its meaning or with --remove: tedder define revenue "price times quantity"')
    chosen: dict[str, Any] = {"within": within or (), "tags": tags or (), "collection": collection}
    with open_tedder(home, user, channel) as tedder:
        if term:
            found = [tedder.define(term, meaning, **chosen) if meaning else tedder.undefine(term, **chosen)]
        else:
            found = tedder.definitions(**chosen)
    if as_json:
        say_json({"removed" if remove else "definitions": found})
    elif remove:
        say(f"Removed: {found[0].term} means {found[0].meaning}.")
    else:
        say_definitions(found)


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
        _say(found, format or "csv", tedder)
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
        _say(found, format, tedder)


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
        _say(tedder.rows(trace_id), format, tedder)


def _format(as_csv: bool, as_json: bool) -> "Format | None":
    if as_csv and as_json:
        raise UsageError("Give --csv or --json, not both.")
    return "csv" if as_csv else "jsonl" if as_json else None


def _say(found: "Rows", format: "Format | None", tedder: "Tedder") -> None:
    from tedder.tables.export import write_rows

    status.clear()
    if format is None:
        say_rows(found, tedder.places_of(found))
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
