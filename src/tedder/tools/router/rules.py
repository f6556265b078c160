"""Choose the tool that a message asks for: by its form if that shows it, and else by the fitted classifier."""

import re
from dataclasses import replace
from datetime import datetime

from tedder.message.claims.phrase import Phrase
from tedder.message.intents.classifier import classifier
from tedder.text.word_forms import respelled
from tedder.tools.arithmetic import is_arithmetic
from tedder.tools.router.jobs import job_route
from tedder.tools.router.lookups import page_route, source_route, statement_route
from tedder.tools.router.phrases import QUESTION, bare, has, starts
from tedder.tools.router.route import Route, to_tool
from tedder.tools.router.schedules import schedule_arguments
from tedder.tools.router.todos import todo_arguments

# Only a statement or a sum is looked for in a longer message, which keeps the time linear.
MAX_CHARACTERS = 600
LEAST_PROBABILITY = 0.5
LEAST_PROBABILITY_TO_READ = 0.45  # Showing a list by mistake changes nothing.
SURE_PROBABILITY = 0.8

_READING_ACTIONS = ("list", "history")
# The files know nothing of these, so little more evidence is needed.
_OWN_LIST = r"\bmy (?:\w+ )?(?:to.?do ?list|to-?dos|task list|reminder list|reminders)\b"
# A channel has one list, which its people call theirs. "Our list of prices" is in the files.
_OURS = r"(?i)\b(?:our|the (?:team|channel)'?s?)(?= (?:(?:to.?do ?|task )?list(?! of| price)|to-?dos|reminders)\b)"
# With none of these, a message is more likely about the files: "what work is planned for March?".
_PERSONAL = r"\b(?:i|im|ive|me|my|to.?dos?|to do|list|tasks?|chores?|errands?)\b"
_TIMED = r"\b(?:remind|remember|forget|schedul|alarm|timer|alert|upcoming|coming up|planned|set\b|due\b|job)"
_ABOUT_A_YEAR = r"\b(?:in|of|for|since|against) (?:19|20)\d\d\b"
_ABOUT_CHANGES = r"\d\.\d+\.\d|\bv\d|\b(?:version|release|changed|new)\b"
# A question or a prohibition changes nothing, whatever the classifier makes of its other words.
_NO_ORDER = (
    r"(?!how (?:do|can) i (?:set|make|create)|how about a|have a|when (?:it'?s|it is) .*remind me)"
    rf"{QUESTION}|(?:don'?t|do not|never) (?!let|forget|remind)"
)
# Tedder keeps none of these, though requests about them are worded just like those about the todo list.
_KEPT_ELSEWHERE = (
    r"\b(?:(?:shopping|grocery|groceries|wish|play) ?list|(?:on|to|in|from|off|of) (?:my|the) (?:\w+ )?calendar)\b"
)
_KEPT_HERE = r"\b(?:to.?do ?list|to-?dos?|tasks?|chores?|my list|remind\w*|forget|remember|alarm)\b"
# What is told before a question is its setting, and no order: "I want it woken once a minute. Which event is that?"
_TOLD_THEN_ASKED = r"(?:i|we|my|our|the|it)\b.*[.!] (?:what|which|how|why|where)\b[^.!]*$"
_NAMES_A_TOOL = rf"{_KEPT_HERE}|\b(?:schedule[ds]?|timers?|alerts?|list)\b"
_DOUBTED = r"(?:n'?t|\bnot|\bnever|\bif|\bwhether|\bshould i) (?:\w+ ){0,3}(?:remove|delete|erase|clear|cancel|take)"
_SECOND_REQUEST = (
    r"(?:\b(?:and|then|also)|[;?.]),? (?:then |also |please |can you )*(?:remind me|tell me|show me|what|"
    r"how (?:many|much)|who (?:is|was)|set an? (?:reminder|alarm|timer)|"
    r"(?:add|put|remove|take|clear) (?!it\b|that\b).*\blist|cancel .*reminder)\b"
)


def route(text: str, now: datetime) -> Route | None:
    """The call that a message asks for, or None if it is for the files or the memory."""
    if statement := statement_route(text):
        return statement
    if is_arithmetic(text):
        return to_tool("calculator", "a sum", expression=text.strip())
    if len(text) > MAX_CHARACTERS:
        return None
    message = normalised(text)
    if starts(_TOLD_THEN_ASKED, message) and not has(_NAMES_A_TOOL, message):
        return page_route(message) or source_route(message)
    second = has(_SECOND_REQUEST, message)
    found = _predicted(message, now) or (_predicted(message[: second.start()], now) if second else None)
    # What is to be noted or said later may itself name a time, an address or a file.
    if not (found and found.is_sure and found.arguments.get("action") in ("add", "create")):
        found = job_route(message, now) or page_route(message) or source_route(message) or found
    if found and found.tool != "read_page" and second:
        return replace(found, is_sure=False, why=f"{found.why}, and more")
    return found


def normalised(text: str) -> str:
    """The message as the classifier sees it: without courtesies, and with its key words spelt rightly."""
    return respelled(bare(text), ("remind", "reminder", "reminders", "remember"))


def _predicted(message: str, now: datetime) -> Route | None:
    if has(_KEPT_ELSEWHERE, message) and not has(_KEPT_HERE, message):
        return None
    as_own = re.sub(_OURS, "my", message)
    label, probability = classifier("requests").predict(Phrase.of(as_own).said)
    least = LEAST_PROBABILITY_TO_READ if label.endswith(_READING_ACTIONS) else LEAST_PROBABILITY
    if has(_OWN_LIST, as_own):
        least /= 10
    elif label == "todo list" and not has(_PERSONAL, as_own):
        least = SURE_PROBABILITY
    elif label == "schedule list" and not (has(_PERSONAL, message) or has(_TIMED, message)):
        return None
    is_about_files = has(_ABOUT_A_YEAR, message) or has(_ABOUT_CHANGES, message)
    if probability < least or (label == "calculator" and is_about_files):
        return None
    if label.startswith("briefing") and has(r"\d\.\d", message):
        return None
    tool, why = label.split()[0], f"classified as {label} ({probability:.2f})"
    if (arguments := _arguments(label, message, now)) is not None:
        return to_tool(tool, why, is_sure=probability >= SURE_PROBABILITY, **arguments)
    # The rules refuse the change, but the message is still about the list: "did I add milk?".
    is_about_list = probability >= LEAST_PROBABILITY and (starts(QUESTION, message) or has(_OWN_LIST, message))
    return to_tool(tool, f"{why}, but no order", is_sure=False, action="list") if is_about_list else None


def _arguments(label: str, message: str, now: datetime) -> dict[str, str] | None:
    tool, _, action = label.partition(" ")
    if tool not in ("todo", "schedule"):
        return {"calculator": {"expression": message}, "briefing": {"kind": action}}.get(tool, {})
    if action not in _READING_ACTIONS and starts(_NO_ORDER, message):
        return None
    if action in ("clear", "remove", "delete") and has(_DOUBTED, message):
        return None
    return (todo_arguments if tool == "todo" else schedule_arguments)(action, message, now)
