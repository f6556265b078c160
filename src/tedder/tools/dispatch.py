"""Choose a tool for a message with no language model, and run it."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from tedder.core.answer import Answer
from tedder.core.errors import UsageError
from tedder.jobs.times.parser import split_when
from tedder.memory.conversation import Conversation
from tedder.memory.likeness import gist, is_within
from tedder.memory.todos import Todos
from tedder.message.chatter import ASKING, without_chatter
from tedder.text.quotation import Quoting
from tedder.tools.caller import Caller, last_steps
from tedder.tools.registry import Registry
from tedder.tools.router.phrases import CHANGE, QUESTION, bare, starts, whole
from tedder.tools.router.route import Route, to_tool
from tedder.tools.router.rules import MAX_CHARACTERS, normalised, route
from tedder.tools.router.todos import reopened, todo_arguments
from tedder.tools.schedule import DELETED
from tedder.tools.tool import Tool

LONGEST_EXAMPLE_MATCH = 300
_UNDO = r"(?:(?:no|oops|sorry|wait),? )?(?:undo(?: that| this| it)?|(?:put|bring) (?:it|that|them) back)"


def choose(text: str, conversation: Conversation, registry: Registry) -> Route | None:
    """What is pasted may be an argument, but is never the request."""
    quoting = Quoting.of(text, conversation.scope.user)
    found = _routed(quoting.request() if quoting.has_pasted else text, conversation, registry)
    if found and quoting.has_pasted:
        typed = {name: quoting.restored(each) for name, each in found.arguments.items() if isinstance(each, str)}
        return replace(found, arguments={**found.arguments, **typed})
    return found or _continued(text, conversation)


def _routed(text: str, conversation: Conversation, registry: Registry) -> Route | None:
    if (found := _by_example(text, registry)) and not (
        conversation.said.intent == "statement" and registry.get(found.tool).would_change(found.arguments)
    ):
        return found
    found = _undoing(text, conversation) or _reopening(text, conversation)
    return found or route(text, conversation.scheduler.now()) or _redating(text, conversation)


def _reopening(text: str, conversation: Conversation) -> Route | None:
    """A message such as "reopen the ticket" is about a todo only if it says so, or there is such a todo."""
    if len(text) > MAX_CHARACTERS or starts(QUESTION, message := normalised(text)) or not (said := reopened(message)):
        return None
    words, is_of_todo = said
    if not is_of_todo:
        todos = Todos(conversation.book, conversation.scheduler.now)
        # To tell that a thing is not done neither brings back one that was given up, nor bears on an open one.
        is_told = conversation.said.intent == "statement"
        known = [*todos.list(done=True, everyone=True), *([] if is_told else todos.closed())]
        known = [each for each in known if each.done or not is_told]
        is_of_todo = any(words == str(each.id) or _names(gist(words), gist(each.text)) for each in known)
    return to_tool("todo", "it is not done", action="reopen", text=words) if is_of_todo else None


def _redating(text: str, conversation: Conversation) -> Route | None:
    """Likewise "move the ticket to Friday"."""
    if len(text) > MAX_CHARACTERS or not starts(rf"{CHANGE}\b", message := normalised(text)):
        return None
    todos = Todos(conversation.book, conversation.scheduler.now)
    change = todo_arguments("change", message, todos.now()) or {}
    if "due" in change and any(_names(gist(change["text"]), gist(each.text)) for each in todos.list(everyone=True)):
        return Route("todo", change, True, "a todo's new date")
    return None


def _names(said: list[str], todo: list[str]) -> bool:
    return bool(said) and is_within(said, todo) and 2 * len(said) >= len(todo)


def _undoing(text: str, conversation: Conversation) -> Route | None:
    """Of the todos that the last reply finished or removed, or the jobs that it deleted."""
    if len(text) > MAX_CHARACTERS or not whole(_UNDO, bare(text)):
        return None
    if DELETED in (steps := last_steps(conversation)):
        return to_tool("schedule", "an undoing", action="restore")
    action = json.loads(steps["tool"]["arguments"]).get("action") if steps.get("tool", {}).get("tool") == "todo" else ""
    has_closed = action in ("finish", "remove", "clear") and steps["outcome"]["status"] == "answered"
    shown = steps.get("shown" if has_closed else "finish", {}).get("recalled", [])
    ids = dict.fromkeys(each["id"].removeprefix("memory:") for each in shown)
    return to_tool("todo", "an undoing", action="reopen", text=", ".join(ids)) if ids else None


def call(tool: Tool, arguments: Mapping[str, Any], caller: Caller) -> Answer:
    """As a step of the trace. Raises UsageError."""
    with caller.trace.step(
        "tool", tool=tool.name, arguments=json.dumps(arguments, ensure_ascii=False, default=str)
    ) as step:
        try:
            return tool.answer(arguments, caller)
        except UsageError as error:
            step["error"] = str(error)
            raise


def answer_by(chosen: Route, registry: Registry, caller: Caller) -> Answer:
    """A tool's error is its answer, with what is remembered of the tool's earlier errors."""
    tool = registry.get(chosen.tool)
    try:
        return call(tool, chosen.arguments, caller)
    except UsageError as error:
        answer = Answer(str(error), status="not_found", tool=tool.name)
        before = [
            each for each in caller.conversation.tool_memories([tool.name], ["error"]) if str(error)[:40] in each.text
        ]
        days = [datetime.fromisoformat(each.time).astimezone(caller.schedule.zone()).date() for each in before[:1]]
        answer.notes += [f"This has failed in the same way before, last on {day}." for day in days]
        return answer


def _by_example(text: str, registry: Registry) -> Route | None:
    examples = [(tool, each) for tool in registry.plugged.values() for each in tool.examples]
    if not examples or len(text) > LONGEST_EXAMPLE_MATCH:
        return None
    for said in dict.fromkeys(_plain(each) for each in (text, without_chatter(text))):
        for tool, example in examples:
            parts = re.split(r"\{(\w+)\}", _plain(example))
            pattern = "".join(f"(?P<{part}>.+?)" if n % 2 else re.escape(part) for n, part in enumerate(parts))
            if found := re.fullmatch(pattern, said, re.I):
                return Route(tool.name, found.groupdict(), True, f"its example {example!r}")
    return None


def _plain(text: str) -> str:
    return re.sub(r"(?i)\b(what|who|how|where)['’]s\b", r"\1 is", " ".join(text.split())).strip("?.! ")


def _continued(text: str, conversation: Conversation) -> Route | None:
    """The message as the missing argument that Tedder has just asked this user for."""
    if conversation.said.intent not in ("other", "statement"):
        return None
    steps = last_steps(conversation, if_asking=True)
    if not {"pending", "route"} <= steps.keys() or "?" in text or text.split()[0].lower() in ASKING:
        return None
    tool = steps["tool"]["tool"]
    missing = steps["pending"]["missing"]
    arguments = json.loads(steps["tool"]["arguments"])
    when, rest = split_when(text, conversation.scheduler.now())
    if missing == "when":
        given = (
            {"when": when}
            if when and not re.search(r"\w", re.sub(r"(?i)\b(?:please|make it|ok|yes)\b", "", rest))
            else {}
        )
    elif tool == "schedule" and arguments.get("action") == "create":
        given = {"text": re.sub(r"(?i)^(?:to|about|of) ", "", rest)} | ({"when": when} if when else {})
    else:
        given = {missing: text.rstrip(".")}
    return Route(tool, arguments | given, True, "the reply to its question") if given else None
