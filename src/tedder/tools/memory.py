"""The memory as a tool. It cannot forget: that is for good, and so is left to the user's own words."""

from typing import Literal

from tedder.core import advice
from tedder.core.answer import Answer
from tedder.core.errors import UsageError
from tedder.core.scope import TEAM
from tedder.memory.blocks import citation_of, state_of
from tedder.tools.caller import Caller
from tedder.tools.tool import tool


@tool(cue=r"\b(?:remember|memor|note|correct|wrong|mistake)", changes=lambda given: given.get("action") != "search")
def memory(caller: Caller, action: Literal["search", "remember", "correct"], text: str, id: int = 0) -> Answer:
    """Search memories (which gives their ids), keep a new one, or correct one. To have one forgotten, the user says
    "forget memory ID"."""
    book, message = caller.memory, caller.conversation.message if caller.conversation.is_attended else None
    if not caller.settings.memory:
        raise UsageError(f"Memory is switched off. {advice.MEMORY_ON}")
    if action == "search":
        found = book.search(text, 8)
    elif action == "remember":
        found = book.remember(text, message)
    elif book.get(id).owner == TEAM:  # A model's wording could publish what was said in private.
        raise UsageError(f"Memory {id} is team-wide. The user must state the new fact, {advice.CORRECT_MEMORY}")
    else:
        found = [book.correct(id, text, message)]
    caller.shows(found)
    lines = [
        f"Memory {each.id}, from {each.user}{state_of(each)}: {each.text} [{number}]"
        for number, each in enumerate(found, 1)
    ]
    text = "\n".join(lines) or "Nothing like that is remembered."
    return Answer(text, status="answered" if found else "not_found", citations=list(map(citation_of, found)))
