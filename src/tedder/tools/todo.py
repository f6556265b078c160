"""The todo list as a tool."""

import re
from collections.abc import Sequence
from typing import Literal

from tedder.core import advice
from tedder.core.answer import Answer
from tedder.memory.todos import Todo
from tedder.tools.caller import Caller
from tedder.tools.tool import tool

MOST_LISTED = 50
CUE = (
    r"to.?dos?\b|\b(?:my|our) (?:\w+ ){0,2}list|\b(?:tasks?|chores?|done|finished|cross|tick|jot|plate)\b"
    r"|\b(?:need|have|got) to\b"
)


@tool(cue=CUE, changes=lambda given: given.get("action") != "list")
def todo(
    caller: Caller,
    action: Literal["add", "list", "change", "finish", "remove", "clear"],
    text: str = "",
    new_text: str = "",
    due: str = "",
) -> Answer:
    """The user's todo list. `text` is what to add, or the id or words of an item. `due` is a date."""
    todos = caller.todos
    if action == "add":
        return (
            _saying(caller, "On your list:", [todos.add(each, due or None) for each in _items(text)])
            if text.strip()
            else caller.asks("What shall I add?", "text")
        )
    undone = todos.list()
    if action == "list":
        return _listing(caller, undone, text)
    if not undone:
        return Answer("Your list is empty.", status="answered" if action == "clear" else "not_found")
    if re.search(r"\b(?:but|except|apart from|other than|besides)\b", text, re.I) and text not in [
        each.text for each in undone
    ]:
        return Answer(
            _saying(caller, "I cannot leave some out. Name one item at a time, of these:", undone).answer,
            status="ambiguous",
        )
    if action == "clear":
        return _saying(caller, "Taken off your list:", [todos.remove(each.id) for each in undone])
    return _changing(caller, action, undone, text, new_text, due)


def _items(text: str) -> list[str]:
    """Of "milk, eggs and bread", each; "salt and pepper" and "call Bob, then Sam" are one."""
    parts = re.split(r", (?:and )?| and (?!.*,)", text.strip())
    is_list = "," in text and len(parts) > 2 and all(0 < len(each.split()) <= 2 for each in parts)
    return parts if is_list and not parts[1].istitle() else [text]


def _changing(caller: Caller, action: str, undone: list[Todo], text: str, new_text: str, due: str) -> Answer:
    todos = caller.todos
    if action == "finish" and text.strip().lower() in ("all", "everything"):
        return _saying(caller, "Finished:", [todos.finish(each.id) for each in undone])
    found = todos.matching(text, undone) if text.strip() else undone
    if not found:
        answer = _saying(caller, "Nothing like that is on your list. It has:", undone)
        answer.status, answer.value = "not_found", None
        return answer
    if len(found) > 1 or not text.strip():
        return caller.asks(_saying(caller, "Which one?", found).answer, "text")
    if action == "change":
        if not (new_text or due):
            return caller.asks("What shall it say instead?", "new_text")
        return _saying(caller, "It is now:", [todos.change(found[0].id, new_text or None, due or None)])
    if action == "finish":
        return _saying(caller, "Finished:", [todos.finish(found[0].id)])
    return _saying(caller, "Taken off your list:", [todos.remove(found[0].id)])


def _listing(caller: Caller, undone: list[Todo], words: str) -> Answer:
    if not undone:
        return Answer("Your list is empty.", value=[])
    if not words.strip():
        return _saying(caller, "Your list:", undone, as_list=True)
    found = caller.todos.matching(words, undone)
    return _saying(
        caller, "Yes, it is on your list:" if found else "No, your list has only:", found or undone, as_list=True
    )


def _saying(caller: Caller, opening: str, todos: Sequence[Todo], as_list: bool = False) -> Answer:
    shown = todos[:MOST_LISTED]
    caller.shows(each.memory for each in shown)
    lines = [
        opening,
        *map(str, shown),
        *([f"And {len(todos) - len(shown):,} {advice.MORE_TODOS}"] if len(todos) > len(shown) else []),
    ]
    return Answer("\n".join(lines), [each.text for each in todos] if as_list or len(todos) > 1 else todos[0].text)
