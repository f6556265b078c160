"""The items of responses and conversations."""

from collections.abc import Sequence
from typing import Any

from tedder.models.remote.chat import ToolCall
from tedder.server.errors import ApiError, unsupported
from tedder.server.openai.bodies import ITEM, new_id, shown
from tedder.server.openai.exchange import Said, text_of
from tedder.store.objects import Data

_FIELDS = {"function_call": ("call_id", "name", "arguments"), "function_call_output": ("call_id", "output")}


def items_from(given: str | Sequence[Data], param: str) -> list[Data]:
    """Each gets an id of its own. Earlier searches and reasoning are dropped, since a reply needs neither."""
    items = [{"role": "user", "content": given}] if isinstance(given, str) else given
    return [_item(each, param) for each in items if each.get("type") not in ("file_search_call", "reasoning")]


def message(role: str, text: str, **fields: Any) -> Data:
    part = (
        {"type": "output_text", "text": text, "annotations": []}
        if role == "assistant"
        else {"type": "input_text", "text": text}
    )
    return {"id": new_id("msg_"), "type": "message", "role": role, "status": "completed", "content": [part], **fields}


def stored(item: Data) -> Data:
    return item | {"object": ITEM}


def shown_item(item: Data) -> Data:
    return {name: value for name, value in shown(item).items() if name != "object"}


def said_in(items: Sequence[Data]) -> list[Said]:
    calls = {
        each["call_id"]: ToolCall(each["call_id"], each["name"], each["arguments"])
        for each in items
        if each["type"] == "function_call"
    }
    said = []
    for each in items:
        if each["type"] == "message":
            role: Any = "system" if each["role"] == "developer" else each["role"]
            said.append(Said(role, text_of(each["content"], "input"), each.get("_trace", "")))
        elif each["type"] == "function_call_output":
            if each["call_id"] not in calls:
                raise ApiError(400, "A function_call_output must answer a function_call before it.", "input")
            said.append(Said("tool", each["output"], call=calls[each["call_id"]]))
    return said


def _item(given: Data, param: str) -> Data:
    kind = given.get("type") or "message"
    if kind == "message" and given.get("role") in ("user", "assistant", "system", "developer"):
        return message(given["role"], text_of(given.get("content"), f"{param}.content"))
    if not isinstance(kind, str) or kind not in _FIELDS or not all(name in given for name in _FIELDS[kind]):
        raise unsupported(param, "Send messages with a role, function calls, and their outputs.")
    fields = {name: text_of(given[name], f"{param}.{name}") for name in _FIELDS[kind]}
    return {"id": new_id("fc_"), "type": kind, "status": "completed", **fields}
