"""Read chat history: JSON Lines of ``id``, ``user``, ``channel``, ``time`` and ``text``."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from tedder.core.errors import UsageError
from tedder.core.scope import Scope
from tedder.models.remote.chat import json_object
from tedder.store.memory import KINDS, Message

LONGEST_MESSAGE = 50_000
LONGEST_NAME = 200
MOST_BAD_AT_START = 10_000
"""Lines. After so many, it is another kind of file."""
CLOCK_SLACK = 86_400
EXAMPLE = '{"id": "1", "user": "ada", "channel": "general", "time": "2025-03-01T09:30:00Z", "text": "Hello"}'
_EXPORTED = {"kind": str, "slot": str, "value": str, "due": str, "done": str, "replaced_by": int}


@dataclass
class ImportReport:
    messages: int = 0
    """Those that were new."""
    memories: int = 0
    unchanged: int = 0
    """Messages that were imported before, or forgotten since."""
    failed: list[dict[str, Any]] = field(default_factory=list)
    """Each has a ``line`` and a ``reason``."""
    notes: list[str] = field(default_factory=list)


def read_history(text: str, default: Scope, report: ImportReport) -> list[Message]:
    """A file's messages in the order of time. A line that cannot be read goes into the report."""
    found, now = [], time.time()
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                found.append(message_from(_object(line), default, f"line {number}", now))
            except UsageError as error:
                report.failed.append({"line": number, "reason": str(error)})
                if not found and len(report.failed) >= MOST_BAD_AT_START:
                    problem = f"None of the first {MOST_BAD_AT_START:,} lines is a message. Line {number}: {error}"
                    raise UsageError(problem) from None
    return sorted(found, key=lambda message: message.time)


def message_from(given: Mapping[str, Any], default: Scope, name: str, now: float) -> Message:
    """The message of one line, with defaults for what it leaves out. A channel of null is private."""
    text, name = given.get("text"), name if given.get("id") is None else given["id"]
    if not isinstance(text, str):
        raise UsageError(f'It has no "text". A line looks like {EXAMPLE}.')
    if len(text) > LONGEST_MESSAGE:
        raise UsageError(f"The text has {len(text):,} characters; the limit is {LONGEST_MESSAGE:,}. Add it as a file.")
    if isinstance(name, bool) or not isinstance(name, str | int | float) or len(str(name)) > LONGEST_NAME:
        raise UsageError(f'"id" must be a number, or text of up to {LONGEST_NAME} characters.')
    user, channel = given.get("user", default.user), given.get("channel", default.channel)
    scope = Scope(_name(user, "user"), None if channel is None else _name(channel, "channel"))
    when = now if given.get("time") is None else _seconds(given["time"])
    if when > now + CLOCK_SLACK:  # Nothing said from now on could replace it.
        raise UsageError(f'"time" is {str(given["time"])[:40]!r}, which is in the future. Correct it.')
    made = Message(
        scope.owner, scope.user, str(name) if isinstance(name, float) else name, min(when, now), storable(text)
    )
    if "origin" in given and given.get("kind") in KINDS:
        made.exported = {key: value for key, value in given.items() if type(value) is _EXPORTED.get(key)}
    return made


def channel_of(owner: str) -> str | None:
    kind, _, name = owner.partition(":")
    return name if kind == "channel" else None


def storable(text: str) -> str:
    return text.encode("utf-8", "replace").decode().replace("\0", " ").strip()


def _object(line: str) -> dict[str, Any]:
    if (given := json_object(line)) is None:
        raise UsageError(f"It is not a JSON object such as {EXAMPLE}.")
    return given


def _name(given: object, what: str) -> str:
    if isinstance(given, bool) or not isinstance(given, str | int) or not 0 < len(storable(str(given))) <= LONGEST_NAME:
        raise UsageError(f'"{what}" must be a name of up to {LONGEST_NAME} characters.')
    return storable(str(given))


def _seconds(given: object) -> float:
    """The seconds since 1970 of ISO 8601 (UTC unless it says otherwise), of seconds or of milliseconds."""
    seconds = -1.0
    try:
        if re.fullmatch(r"\d{9,13}(?:\.\d*)?", str(given)):
            seconds = float(str(given)) / (1000 if float(str(given)) > 1e11 else 1)
        elif isinstance(given, str):
            moment = datetime.fromisoformat(given.strip().upper())
            seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        pass
    if seconds < 0:
        raise UsageError(f'"time" is {str(given)[:40]!r}. Write it as 2025-03-01T09:30:00Z, or in seconds since 1970.')
    return seconds
