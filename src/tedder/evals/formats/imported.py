"""What a reader of another tool's file gives."""

import ast
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from tedder.evals.placeholders import as_text
from tedder.evals.suites.records import Record

WORKBOOKS = (".xlsx", ".xlsm")
LONGEST_LITERAL = 1_000_000
SYSTEM_NOTE = "A system message is put before the first question, since a case has no system role."
_ROLES = {"human": "user", "ai": "assistant", "developer": "system"}


class UnsupportedError(Exception):
    """Its message names what cannot be carried over."""


@dataclass
class Imported:
    """A suite in Tedder's own shape. ``no_target`` says why one must be named, if it must."""

    top: Record
    notes: list[str] = field(default_factory=list)
    no_target: str = ""


def case_at(origin: Record, fields: dict[str, Any]) -> Record:
    return Record({name: value for name, value in fields.items() if value}, origin.file, origin.line)


def unaskable(origin: Record, question: Any, error: UnsupportedError, **fields: Any) -> Record:
    """A case that expects nothing, so that it is not asked and still counts, as an error."""
    shown = as_text(question).strip()[:200] or f"The case at {origin.place()}"
    return case_at(origin, {**fields, "question": shown, "unsupported": [str(error)]})


def structured(value: Any) -> Any:
    """In a table's cell, a list or an object is JSON, or as Python prints it."""
    if isinstance(value, str) and value[:1] + value[-1:] in ("[]", "{}"):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            found = ast.literal_eval(value) if len(value) <= LONGEST_LITERAL else value
            return json.loads(json.dumps(found))
    return value


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None or value == "" else [value]


def is_chat(value: Any) -> bool:
    return bool(value) and isinstance(value, list) and all(isinstance(it, dict) and "content" in it for it in value)


def role_of(message: dict[str, Any]) -> str:
    role = as_text(message.get("role") or message.get("type"))
    return _ROLES.get(role, role)


def conversation(messages: Sequence[dict[str, Any]], notes: list[str]) -> dict[str, Any]:
    """The ``question`` and ``history`` of chat messages."""
    turns: list[dict[str, str]] = []
    asked: list[str] = []
    role = ""
    for message in messages:
        role = role_of(message)
        if role not in ("system", "user", "assistant") or message.get("tool_calls"):
            raise UnsupportedError("tool calls in the conversation" if role else "a message without a role")
        text = text_of(message["content"])
        if role == "system" and SYSTEM_NOTE not in notes:
            notes.append(SYSTEM_NOTE)
        if role != "assistant":
            asked.append(text)
        elif any(asked):
            turns.append({"question": "\n\n".join(asked), "answer": text})
            asked = []
        else:
            raise UnsupportedError("an assistant's message that answers no question")
    if role == "assistant" or not any(asked):
        raise UnsupportedError("a conversation that does not end with a question")
    return {"question": "\n\n".join(asked), "history": turns}


def text_of(content: Any) -> str:
    parts = listed(content)
    if other := next((part for part in parts if isinstance(part, dict) and "text" not in part), None):
        raise UnsupportedError(f"a message with {as_text(other.get('type') or 'other')[:30]} content")
    return "\n".join(as_text(part["text"] if isinstance(part, dict) else part) for part in parts).strip()


def tags_of(metadata: Any) -> list[str]:
    """Its short texts, as ``name=value``."""
    pairs = metadata.items() if isinstance(metadata, dict) else ()
    return [
        each if name in ("tag", "tags") else f"{name}={each}"
        for name, value in pairs
        for each in listed(value)
        if isinstance(each, str) and 0 < len(each) <= 40
    ]
