"""The items of responses and conversations."""

from collections.abc import Sequence
from typing import Any

from tedder.models.remote.chat import ToolCall
from tedder.server.errors import ApiError, missing, unsupported
from tedder.server.openai import input_files
from tedder.server.openai.bodies import ITEM, RESPONSE, new_id, shown
from tedder.server.openai.exchange import Said, text_of
from tedder.server.openai.guests import GUEST
from tedder.server.visitor import Visitor
from tedder.store.objects import Data

MOST_REFERENCES = 500
THOUGHT = "reasoning_text"
_FIELDS = {"function_call": ("call_id", "name", "arguments"), "function_call_output": ("call_id", "output")}


def items_from(visitor: Visitor, given: str | Sequence[Data], param: str, guest: str | None) -> list[Data]:
    """Each gets an id of its own. Earlier searches and reasoning are dropped, since a reply needs neither."""
    items = [{"role": "user", "content": given}] if isinstance(given, str) else given
    if sum(map(_is_reference, items)) > MOST_REFERENCES:
        raise ApiError(400, f"Give up to {MOST_REFERENCES} item references, or use a conversation.", param)
    made = []
    for each in items:
        own, trace = _referred(visitor, str(each.get("id")), guest) if _is_reference(each) else (each, None)
        if own.get("type") not in ("file_search_call", "reasoning"):
            made.append(_item(visitor, own, param) | {GUEST: guest} | ({"_trace": trace} if trace else {}))
    return made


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
            said.append(Said(role, text_of(each["content"][:1], "input"), each.get("_trace", "")))
        elif each["type"] == "function_call_output":
            if each["call_id"] not in calls:
                raise ApiError(400, "A function_call_output must answer a function_call before it.", "input")
            said.append(Said("tool", each["output"], call=calls[each["call_id"]]))
    return said


def _is_reference(item: Data) -> bool:
    """Its type may be left out."""
    return item.get("type") == "item_reference" or {name for name, value in item.items() if value} == {"id"}


def _referred(visitor: Visitor, name: str, guest: str | None) -> tuple[Data, str | None]:
    """A stored input or output, and the trace of the exchange that gave it. One guest cannot name another's."""
    found = [
        (item, response.get(GUEST), response.get("tedder", {}).get("trace"))
        for response in visitor.objects.mentioning(RESPONSE, name)
        for item in response["output"]
        if item["id"] == name
    ] or [(item, item.get(GUEST), item.get("_trace")) for item in visitor.objects.named(ITEM, name)]
    for item, whose, trace in found:
        if not (whose and guest and whose != guest):
            return item, trace
    raise missing("item", name)


def _message(visitor: Visitor, given: Data, param: str) -> Data:
    """Its first part is all its text, and any others are files."""
    content, attached = given.get("content"), []
    if isinstance(content, list):
        kinds = [part.get("type") if isinstance(part, dict) else None for part in content]
        attached = [part for part, kind in zip(content, kinds, strict=True) if kind == input_files.KIND]
        content = [it for it, kind in zip(content, kinds, strict=True) if kind not in (input_files.KIND, THOUGHT)]
    made = message(given["role"], text_of(content, param))
    parts, brought = input_files.take(visitor, attached, param)
    return made | {"content": [*made["content"], *parts], input_files.BROUGHT: brought}


def _item(visitor: Visitor, given: Data, param: str) -> Data:
    kind = given.get("type") or "message"
    if kind == "message" and given.get("role") in ("user", "assistant", "system", "developer"):
        return _message(visitor, given, f"{param}.content")
    if not isinstance(kind, str) or kind not in _FIELDS or not all(name in given for name in _FIELDS[kind]):
        raise unsupported(param, "Send messages with a role, function calls, their outputs, and item references.")
    fields = {name: text_of(given[name], f"{param}.{name}") for name in _FIELDS[kind]}
    return {"id": new_id("fc_"), "type": kind, "status": "completed", **fields}
