"""``import``, and the half of ``export`` that writes the whole store."""

from typing import Annotated

import typer
from typer import Argument

from tedder.cli.options import Home, Json, open_tedder
from tedder.cli.output import say, say_json, short

commands = typer.Typer()

ENDINGS = (".tedder", ".db")
_TOLD = ("sources", "passages", "memories", "traces", "schedules", "eval_runs", "tokens")


def export_all(file: str, overwrite: bool, home: str | None, as_json: bool) -> None:
    with open_tedder(home) as tedder:
        counts = tedder.export_store(file, overwrite=overwrite)
    _say(f"Wrote everything to {short(file)}", counts, as_json)


@commands.command("import")
def import_all(
    file: Annotated[str, Argument(metavar="FILE", help="From `tedder export`, or a home's tedder.db.")],
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Fill an empty store from an export."""
    with open_tedder(home) as tedder:
        counts = tedder.import_store(file)
    _say(f"Imported {short(file)}", counts, as_json)


def _say(done: str, counts: dict[str, int], as_json: bool) -> None:
    if as_json:
        say_json({"rows": counts})
    else:
        say(f"{done}: {', '.join(f'{name} {counts[name]:,}' for name in _TOLD).replace('_', ' ')}.")
