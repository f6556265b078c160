"""Let the model say what to search for, where a conversation or the user's instructions bear on it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tedder.answers.model.prompt_room import has_room
from tedder.answers.model.prompts import REWRITING, STEERING, conversation, turns, with_instructions
from tedder.answers.model.retrieval import BREADTHS
from tedder.core.errors import PromptTooLongError
from tedder.message.message import Message
from tedder.models.remote.chat import Message as ChatMessage
from tedder.models.remote.chat import Prompt, object_schema
from tedder.models.remote.client import Call
from tedder.models.remote.model import Model
from tedder.models.room import Room
from tedder.search.question import MAX_CHARACTERS, checked_question

MOST_SEARCHES = 4
HISTORY_TOKENS = 1000
LEAST_OUTPUT = 1000
TURNS_SHOWN = 3
LONGEST_QUESTION = 60
"""Tokens."""
_SCHEMA = object_schema(
    question={"type": "string"},
    searches={"type": "array", "items": {"type": "string"}},
    breadth={"type": "string", "enum": list(BREADTHS)},
)


class Course(NamedTuple):
    question: str
    """It makes sense on its own."""
    searches: Sequence[str] = ()
    breadth: str = "normal"


async def steer(message: Message, model: Model, call: Call) -> Course:
    """The rules do it if the budget is too small for this call and an answer, or if the reply is unreadable."""
    question, history = message.asked, message.history
    by_rule, left = Course(message.question), call.budget.left()
    system = with_instructions(STEERING, model.settings.instructions)
    earlier = conversation(history, Room(min(HISTORY_TOKENS, (model.context or 10**6) // 4), float("inf")))
    said = "".join(f"{each.role}: {each.text}\n" for each in earlier)
    asked = ChatMessage("user", f"{said}The user's last question: {question}")
    prompt = Prompt(system, [asked], model.output_within(left), schema=_SCHEMA)
    is_short = left.output_tokens is not None and left.output_tokens < LEAST_OUTPUT
    if left.calls in (0, 1) or is_short or model.spare_input(prompt, left) < model.worst_case(prompt).input:
        return by_rule
    try:
        reply = await model.complete(prompt, replace(call, purpose="plan the search"))
    except PromptTooLongError:
        return by_rule
    given = {} if reply.prompt_cut else reply.structured() or {}
    rewritten = _texts([given.get("question")]) if history else []
    searches = _texts(given["searches"]) if isinstance(given.get("searches"), list) else []
    breadth = str(given.get("breadth"))
    return Course(
        rewritten[0] if rewritten else by_rule.question,
        searches[:MOST_SEARCHES],
        breadth if breadth in BREADTHS else by_rule.breadth,
    )


async def standing_alone(message: Message, model: Model, call: Call) -> str:
    """A small model's rewrite of a follow-up. The rules' own stands if the budget is too small."""
    asked = ChatMessage("user", "\n".join([*turns(message.history, TURNS_SHOWN), f"Last message: {message.asked}"]))
    left = call.budget.left()
    prompt = Prompt(REWRITING, [asked], min(model.output_within(left), LONGEST_QUESTION), pattern=r"[^\n?]+\?")
    if left.calls in (0, 1) or not has_room(prompt, model, call):
        return message.question
    reply = await model.complete(prompt, replace(call, purpose="rewrite the question"))
    return next(iter(_texts(re.findall(r"[^\n?]+\?", reply.text))), message.question)


def _texts(given: list[object]) -> list[str]:
    texts = (each for each in given if isinstance(each, str) and any(map(str.isalnum, each)))
    return list(dict.fromkeys(checked_question(text) for text in texts if len(text) <= MAX_CHARACTERS))
