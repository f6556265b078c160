"""Put many questions to one loaded Tedder."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from tedder.cli.output import exit_status, say_json, warn
from tedder.cli.progress import status
from tedder.core.errors import ModelError, UsageError

if TYPE_CHECKING:
    from tedder.app import Tedder


@dataclass(frozen=True)
class Request:
    tedder: "Tedder"
    question: str
    within: list[str]
    history: Any = ()


def run_batch(file: str, tedder: "Tedder", within: list[str], as_json: bool, reply: Callable[[Request], None]) -> None:
    """A line that cannot be answered gets an error in its place, so that replies stay in step with lines."""
    lines = [(number, line) for number, line in enumerate(_read(file).split("\n"), 1) if line.strip()]
    worst = 0
    for done, (number, line) in enumerate(lines):
        status.update("Questions", done, len(lines))
        try:
            reply(_request(line, tedder, within))
        except (UsageError, ModelError) as error:
            if isinstance(error, ModelError) and error.fatal:
                raise
            worst = max(worst, exit_status(error))
            warn(f"Error: {file}, line {number}: {error}")
            if as_json:
                say_json({"error": str(error), "line": number})
    if worst:
        raise typer.Exit(worst)


def _read(file: str) -> str:
    from tedder.documents import decode_text

    try:
        data = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}. Give a JSON Lines file, or - for input.") from error
    return decode_text(data) if data else ""


def _request(line: str, tedder: "Tedder", within: list[str]) -> Request:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or not isinstance(fields.get("question"), str):
        raise UsageError('Each line must be a JSON object such as {"question": "When is the rent due?"}.')
    names = fields.get("in") or within
    names = names if isinstance(names, list) else [names]
    user, channel = fields.get("user") or tedder.scope.user, fields.get("channel", tedder.scope.channel)
    if not all(isinstance(value, str) for value in [*names, user, "" if channel is None else channel]):
        raise UsageError('"in", "user" and "channel" must be text.')
    return Request(tedder.as_user(user, channel), fields["question"], names, fields.get("history") or ())
