"""Print for people and for programs."""

import dataclasses
import json
import os
import shutil
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import typer

from tedder.cli.progress import status
from tedder.core.errors import ModelError, ModelUnavailableError, OverBudgetError, TargetError, TedderError
from tedder.core.places import placed
from tedder.core.regex import regex

SOME_FAILED = 1
WRONG_CALL = 2
INCOMPLETE = 3

# A document must not be able to move the cursor, recolour the terminal or reverse the text.
_CONTROLS = regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def exit_status(error: TedderError) -> int:
    return (
        INCOMPLETE
        if isinstance(error, ModelUnavailableError | ModelError | OverBudgetError | TargetError)
        else WRONG_CALL
    )


def say(text: str = "", *, err: bool = False, **style: Any) -> None:
    status.clear()
    typer.secho(_CONTROLS.sub("\ufffd", text), err=err, **style)


def warn(*texts: str) -> None:
    for text in texts:
        say(text, err=True, fg="yellow")


def say_json(value: Any) -> None:
    status.clear()
    print(json.dumps(value, default=dataclasses.asdict), flush=True)


def say_indented(text: str, indent: int = 4) -> None:
    width = max(40, min(shutil.get_terminal_size((110, 24)).columns, 110)) - indent
    lines = [part for line in text.split("\n") for part in textwrap.wrap(line.replace("\t", " | "), width)]
    say(textwrap.indent("\n".join(lines), " " * indent))


def say_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    cells = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    heading, *lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    say(heading, bold=True)
    if lines:
        say("\n".join(lines))


def short(source: str) -> str:
    """A path from the current folder, if it lies beneath it."""
    return source.removeprefix(f"{Path.cwd()}{os.sep}")


def place(source: str, where: str) -> str:
    return placed(short(source), where)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
