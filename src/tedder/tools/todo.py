"""The todo list as a tool."""

import re
from collections.abc import Sequence
from typing import Literal

from tedder.core import advice
from tedder.core.answer import Answer
from tedder.memory.likeness import is_same
from tedder.memory.todos import Todo
from tedder.tools.caller import Caller
from tedder.tools.tool import tool

MOST_LISTED = 50
CUE = (
    r"to.?dos?\b|\b(?:my|our) (?:\w+ ){0,2}list|\b(?:tasks?|chores?|done|finished|cross|tick|jot|plate)\b"
    r"|\b(?:reopen|undo|un(?:done|tick|check|mark|finished))\b"
    r"|\b(?:need|have|got) to\b"
)


@tool(cue=CUE, changes=lambda given: given.get("action") != "list")
def todo(
    caller: Caller,
    action: Literal["add", "list", "change", "finish", "reopen", "remove", "clear"],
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
    # A channel has one list, but what takes all at once takes only the speaker's.
    is_all = action == "clear" or (action == "finish" and text.strip().lower() in ("all", "everything"))
    undone = todos.list(everyone=True)
    if action == "list":
        return _listing(caller, undone, text)
    if action == "reopen":
        return _reopening(caller, undone, text)
    if not undone:
        return Answer("Your list is empty.", status="answered" if action == "clear" else "not_found")
    if re.search(r"\b(?:but|except|apart from|other than|besides)\b", text, re.I) and text not in [
        each.text for each in undone
    ]:
        return Answer(
            _saying(caller, "I cannot leave some out. Name one item at a time, of these:", undone).answer,
            status="ambiguous",
        )
    return _all(caller, action, undone) if is_all else _changing(caller, action, undone, text, new_text, due)


def _items(text: str) -> list[str]:
    """Of "milk, eggs and bread", each; "salt and pepper" and "call Bob, then Sam" are one."""
    parts = re.split(r", (?:and )?| and (?!.*,)", text.strip())
    is_list = "," in text and len(parts) > 2 and all(0 < len(each.split()) <= 2 for each in parts)
    return parts if is_list and not parts[1].istitle() else [text]


def _all(caller: Caller, action: str, undone: list[Todo]) -> Answer:
    own = [each for each in undone if each.user == caller.user]
    if not own:
        return Answer("Only other people's todos are open here. Name one at a time.", status="not_found")
    opening, change = (
        ("Taken off your list:", caller.todos.remove) if action == "clear" else ("Finished:", caller.todos.finish)
    )
    answer = _saying(caller, opening, [change(each.id) for each in own])
    if len(own) < len(undone):
        answer.answer += "\nOther people's todos stay."
    return answer


def _reopening(caller: Caller, undone: list[Todo], text: str) -> Answer:
    """Of finished or removed todos: one by its words, or any by their ids."""
    todos, closed = caller.todos, caller.todos.closed()
    ids = re.findall(r"\d+", text) if re.fullmatch(r"\d+(?:, \d+)+", text) else []
    if ids:
        found = [each for each in closed if str(each.id) in ids]
    else:
        found = todos.matching(text, [*undone, *closed]) if text.strip() else closed
    if found and all(each in undone for each in found):
        return _saying(caller, "That is still open:", found)
    if not (found := [each for each in found if each in closed]):
        return Answer("Nothing like that has been finished or removed here.", status="not_found")
    if not ids and not all(is_same(each.text, found[0].text) for each in found):
        return caller.asks(_saying(caller, "Which one?", found).answer, "text")
    opened = [todos.finish(todos.restore(each.id).id, done=False) for each in (found if ids else found[:1])]
    return _saying(caller, "Open again:", opened)


def _changing(caller: Caller, action: str, undone: list[Todo], text: str, new_text: str, due: str) -> Answer:
    todos = caller.todos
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
        *(str(each) if each.user == caller.user else f"{each} ({each.user})" for each in shown),
        *([f"And {len(todos) - len(shown):,} {advice.MORE_TODOS}"] if len(todos) > len(shown) else []),
    ]
    return Answer("\n".join(lines), [each.text for each in todos] if as_list or len(todos) > 1 else todos[0].text)
