"""The rules in their order, and then the nearest example."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from tedder.message.spelling import respelled
from tedder.tools.arithmetic import is_arithmetic
from tedder.tools.router.classifier import guess
from tedder.tools.router.lookups import lookup_route, page_route, statement_route
from tedder.tools.router.phrases import bare, has, starts
from tedder.tools.router.route import Route, to_tool
from tedder.tools.router.schedules import reminder_route, reminders_asked_for
from tedder.tools.router.timed_orders import job_route
from tedder.tools.router.todos import todo_route
from tedder.tools.router.topicless import topicless_route

if TYPE_CHECKING:
    from tedder.models.embedder import Embedder

# Only a statement or a sum is looked for in a longer message, which keeps the time linear.
MAX_CHARACTERS = 600

_FOR_MEMORY = (
    r"(?:remember|note|keep in mind) that\b|what do you (?:remember|know)\b|forget (?:that|wh|my (?!.*remind))"
)
_NO_ORDER = (
    r"how (?:do|can|should|would|does) (?:i|we|you|one)\b(?! (?:set|make|create) (?:up )?an? reminder)|why\b|"
    r"what (?:happens|if)\b|"
    r"(?:don'?t|do not|never) (?!let\b|forget\b|remind\b)"
)
_EQUIPMENT = (
    r"^(?!.*\bremind(?: me|er (?:to|for|about))\b).*\b(?:fire|smoke|burglar|security|intruder|door|car|oven|"
    r"boiler) (?:alarm|timer)"
)
_SECOND_REQUEST = (
    r"(?:\b(?:and|then|also)|[;?.]),? (?:then |also |please |can you )*(?:remind me|tell me|show me|what|"
    r"how (?:many|much)|"
    r"who (?:is|was)|set an? (?:reminder|alarm|timer)|(?:add|put|remove|take|clear) (?!it\b|that\b).*\blist|"
    r"cancel .*reminder)\b"
)


def route(text: str, now: datetime, embedder: "Callable[[], Embedder | None]", cache: Path) -> Route | None:
    """None if the message is for the files or the memory."""
    if statement := statement_route(text):
        return statement
    if is_arithmetic(text):
        return to_tool("calculator", "a sum", expression=text.strip())
    if len(text) > MAX_CHARACTERS:
        return None
    message = respelled(bare(text), ("remind", "reminder", "reminders", "remember"))
    if starts(_FOR_MEMORY, message) or starts(_NO_ORDER, message):
        return None
    found = _by_rule(message, now)
    if has(_EQUIPMENT, message) and not (found and found.tool == "todo"):
        return None
    if found and found.tool != "read_page" and has(_SECOND_REQUEST, message):
        return replace(found, is_sure=False, why=f"{found.why}, and more")
    return found if found and found.is_sure else guess(message, now, embedder, cache) or found


def _by_rule(message: str, now: datetime) -> Route | None:
    return (
        reminder_route(message, now)
        or todo_route(message, now)
        or reminders_asked_for(message)
        or topicless_route(message)
        or job_route(message, now)
        or page_route(message)
        or lookup_route(message)
    )
