"""For wordings that the rules miss: what the nearest examples ask for."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from tedder.tools.router.new_reminders import reminder
from tedder.tools.router.phrases import ADD, QUESTION, REMOVE, has, starts, without
from tedder.tools.router.route import Route, to_tool
from tedder.tools.router.todos import addition

if TYPE_CHECKING:
    from tedder.models.embedder import Embedder

MAX_CHARACTERS = 200
LEAST_CLOSENESS = 0.5
LEAD_OVER_NONE = 0.03

_PERSONAL = r"\b(?:i|me|my)\b"
_FIGURE = r"(?<![\w.])(?!(?:19|20)\d\d\b)\d[\d.,]*"
# A tool can be guessed only if the message has all of its cues. Most questions have none, and need no embedder.
_CUES = {
    "todo": (
        r"\b(?:tasks?|chores?|errands?|to-?dos?|(?:the|my) list(?! of (?!things|stuff))|my agenda|(?:note|jot|"
        r"write) (?:it )?down|"
        r"a note to|"
        r"(?:do|done|tackle|finish|accomplish|work on|care of|get through|outstanding|left)(?: \w+)? "
        r"(?:today|tomorrow|tonight|this \w+)$|to (?:do|get done|accomplish)$)\b",
        rf"{_PERSONAL}|^(?:{ADD}|{REMOVE}|take|make a note)\b",
    ),
    "schedule": (
        r"\b(?:remind\w*|remember|recall|(?:keep|bear) in mind|forget\w*|forgotten|alarms?|timer|nudge|heads.up|"
        r"jog my|get me up|count ?down|"
        r"tell me (?:later|to))\b",
        rf"{_PERSONAL}|^(?!{QUESTION}).*\b(?:an?|the|that|new) reminders?\b",
    ),
    "calculator": (
        rf"\b(?:maths?|arithmetic|equation|numbers|long division)\b.*{_PERSONAL}|"
        rf"{_PERSONAL}.*\b(?:maths?|arithmetic|equation|(?:some|these|two) numbers|long division)\b|"
        rf"\b(?:square|cube) root of\b|\bsolve for\b|{_FIGURE} ?(?:[+*×÷^]|x|plus|minus|times|divided by|multiplied by|"
        rf"(?:%|percent) (?:of|tip on(?: a)?)) ?\$?{_FIGURE}",
    ),
    "briefing": (
        r"\b(?:caught up|catch up|i missed|i(?:'ve| was)(?: been)? (?:away|out|off|gone)|i'm back|an agenda|"
        r"talking points)\b",
    ),
    "review": (r"\byour?\b", r"\b(?:errors|mistakes|failures|failing|(?:going|gone|getting) wrong|performing)\b"),
}
_DESTRUCTIVE = ("clear", "remove", "delete")
_REMOVAL = rf"\b(?:{REMOVE}|stop|emptied|throw away|take .+ off)\b"
# Remembering a fact is the memory's job, and being reminded of one is a question.
_ABOUT_A_FACT = (
    r"(?:do you )?remember (?!to\b|what i (?:wanted|needed|had|asked))|forget\b|(?:can|may) (?:i|we)\b|"
    r"remind me (?:who|where|how|why|when)\b"
)
_ORDER_WORDS = (
    rf"^(?:{ADD}|{REMOVE}|take|make a note|note down|i(?:'ve| have)?(?: finished| did)?)\b(?: that i (?:have|"
    r"need))?(?: to\b)?|"
    r"(?:\b(?:to|on|from|off|as|with) )?(?:\b(?:the|my|an?|other) )*\b(?:list|tasks?|chores?|errands?|reminders?)\b|"
    r",.*|\b(?:(?:is|are) )?(?:done|complete|finished|off)$"
)


def guess(message: str, now: datetime, embedder: "Callable[[], Embedder | None]", cache: Path) -> Route | None:
    if len(message) > MAX_CHARACTERS or starts(_ABOUT_A_FACT, message):
        return None
    tools = [tool for tool, cues in _CUES.items() if all(has(cue, message) for cue in reversed(cues))]
    if not tools or (model := embedder()) is None:
        return None
    # Imported late, since it brings in numpy.
    from tedder.tools.router.examples import closeness_by_label

    closeness = closeness_by_label(message, model, cache)
    allowed = [label for label in closeness if label.split()[0] in tools and _may_mean(message, label)]
    label = max(allowed, key=closeness.__getitem__)
    if closeness[label] < max(LEAST_CLOSENESS, closeness["none"] + LEAD_OVER_NONE):
        return None
    return replace(_with_arguments(label, message, now), is_sure=False, why="the nearest example")


def _may_mean(message: str, label: str) -> bool:
    if label.endswith(_DESTRUCTIVE):
        is_total = not label.endswith("clear") or has(r"\b(?:all|every\w*|whole|entire|emptied)\b", message)
        is_doubted = starts(QUESTION, message) or has(rf"(?:n'?t|\bnot|\bnever) (?:\w+ ){{0,3}}{_REMOVAL}", message)
        return bool(has(_REMOVAL, message) and is_total and not is_doubted)
    return not (label in ("todo add", "todo finish", "schedule create") and starts(QUESTION, message))


def _with_arguments(label: str, message: str, now: datetime) -> Route:
    tool, _, action = label.partition(" ")
    if label == "todo add":
        return addition(without(_ORDER_WORDS, message), "", now)
    if label == "schedule create":
        subject = has(
            r"\b(?:(?:to|about|for|of) (?!be\b|remind|forget|remember|set|make|have a)|forget(?:ting)? )(.+)", message
        )
        return reminder(subject[1] if subject else "", message, now)
    if tool == "calculator":
        return to_tool(tool, "", expression=message)
    if tool == "briefing":
        return to_tool(tool, "", kind=action)
    named = without(_ORDER_WORDS, message) if action in ("finish", "remove", "delete") else ""
    # "all" would delete every reminder, which is too much for a guess.
    return to_tool(tool, "", action=action, text="" if named.lower() == "all" else named)
