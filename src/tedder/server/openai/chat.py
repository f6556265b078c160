"""``/models`` and ``/chat/completions``."""

import asyncio
from collections.abc import Callable
from typing import Any, Literal

from fastapi import APIRouter
from pydantic import Field

from tedder.models.remote.chat import ToolCall
from tedder.server.errors import ApiError, missing
from tedder.server.logs import note_failure
from tedder.server.openai.bodies import Body, listed, new_id, now
from tedder.server.openai.exchange import Outcome, Query, Said, answer, functions_of, require_text, text_of
from tedder.server.openai.guests import FromSomeone
from tedder.server.openai.streams import Events, Telling
from tedder.server.visitor import Visiting, Visitor
from tedder.store.objects import Data
from tedder.store.source import is_url

routes = APIRouter()

MODEL = {"id": "tedder", "object": "model", "created": 0, "owned_by": "tedder"}
TUNING = "top_p parallel_tool_calls service_tier prompt_cache_key prompt_cache_options prompt_cache_retention"


class Function(Body):
    ignored = "parsed_arguments"
    name: str
    arguments: str


class Called(Body):
    ignored = "index type"
    id: str
    function: Function


class ChatMessage(Body):
    ignored = "name annotations refusal parsed reasoning reasoning_content"
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: Any = None
    tool_calls: list[Called] = []
    tool_call_id: str = ""


class Completing(FromSomeone):
    ignored = f"{TUNING} frequency_penalty presence_penalty logit_bias seed stop"
    ignored += " metadata reasoning_effort verbosity prediction modalities top_logprobs"
    model: str
    messages: list[ChatMessage]
    stream: bool = False
    stream_options: Data = {}
    max_tokens: int | None = Field(default=None, ge=1)
    max_completion_tokens: int | None = Field(default=None, ge=1)
    temperature: float | None = Field(default=None, ge=0, le=2)
    tools: list[Data] = []
    tool_choice: Any = "auto"
    response_format: Any = None
    n: Literal[1] = 1
    logprobs: Literal[False] = False
    store: bool = True
    vector_store_ids: list[str] = []


@routes.get("/models")
async def models() -> Data:
    return listed([MODEL])


@routes.get("/models/{name:path}")
async def model(name: str) -> Data:
    if name != MODEL["id"]:
        raise missing("model", name)
    return MODEL


@routes.post("/chat/completions", response_model=None)
async def complete(body: Completing, visitor: Visiting) -> Any:
    query = _query(body)
    query.guest = body.guest(visitor)
    head: Data = {"id": new_id("chatcmpl-"), "created": now(), "model": body.model}
    query.asking()
    if body.stream:
        events = Events(is_wanted=True)
        return events.response(visitor.start(head["id"], _stream(visitor, query, head, events, body)))
    outcome, telling = await answer(visitor, query), Telling("[{}]".format)
    _finish(telling, outcome)
    message = {"role": "assistant", "content": telling.text or None, "refusal": None, **_rest(telling, outcome)}
    choice = {"index": 0, "message": message, "finish_reason": _reason(outcome), "logprobs": None}
    return head | {
        "object": "chat.completion",
        "choices": [choice],
        "usage": _usage(outcome),
        "tedder": outcome.extra(),
    }


def _query(body: Completing) -> Query:
    require_text(body.response_format, "response_format")
    calls = {
        each.id: ToolCall(each.id, each.function.name, each.function.arguments)
        for message in body.messages
        for each in message.tool_calls
    }
    said = []
    for each in body.messages:
        if each.role == "tool" and each.tool_call_id not in calls:
            raise ApiError(400, "A tool message must answer one of the tool_calls before it.", "messages")
        text = "" if each.tool_calls else text_of(each.content, "messages.content")
        said.append(Said("system" if each.role == "developer" else each.role, text, call=calls.get(each.tool_call_id)))
    query = Query(
        said, body.vector_store_ids, None, functions_of(body.tools, body.tool_choice), temperature=body.temperature
    )
    query.most_output = body.max_completion_tokens or body.max_tokens
    query.is_kept = body.store
    return query


async def _stream(visitor: Visitor, query: Query, head: Data, events: Events, body: Completing) -> None:
    head, telling = head | {"object": "chat.completion.chunk"}, Telling("[{}]".format)

    def send(delta: Data, reason: str | None = None, **more: Any) -> None:
        events.send(None, head | {"choices": [{"index": 0, "delta": delta, "finish_reason": reason}], **more})

    send({"role": "assistant", "content": ""})
    try:
        outcome = await answer(visitor, query, _if_any(telling, lambda text: send({"content": text})))
    except (Exception, asyncio.CancelledError) as error:
        events.send(None, {"error": note_failure(error).body()})
        return
    added, rest = _finish(telling, outcome), _rest(telling, outcome)
    for number, call in enumerate(rest.get("tool_calls", ())):
        call["index"] = number
    send({"content": added} if added else {})
    send(rest, _reason(outcome), tedder=outcome.extra())
    if body.stream_options.get("include_usage"):
        events.send(None, head | {"choices": [], "usage": _usage(outcome)})
    events.send(None, "[DONE]")


def _if_any(telling: Telling, send: Callable[[str], None]) -> Callable[[str], None]:
    return lambda draft: send(added) if (added := telling.draft(draft)) else None


def _finish(telling: Telling, outcome: Outcome) -> str:
    """Chat programs show only the content, so the sources are listed in it."""
    told = outcome.reply.answer
    added = telling.finish(told.answer, 0 if outcome.cut_by else len(told.citations))
    places = [f"[{number}] {each.place()}" for number, each in enumerate(told.citations, 1) if not outcome.cut_by]
    sources = "\n\n" + "\n".join(places) if places else ""
    telling.text += sources
    return added + sources


def _rest(telling: Telling, outcome: Outcome) -> Data:
    reply, notes = outcome.reply, []
    for number, start in telling.places:
        source, name = reply.answer.citations[number - 1].source, reply.cited[number - 1]
        url = (
            source if is_url(source) else f"/v1/files/{name}/content" if name.startswith("file-") else f"tedder:{name}"
        )
        citation = {"url": url, "title": source, "start_index": start, "end_index": start + len(f"[{number}]")}
        notes.append({"type": "url_citation", "url_citation": citation})
    calls = outcome.calls()
    return {"annotations": notes} | ({"tool_calls": calls} if calls else {})


def _reason(outcome: Outcome) -> str:
    return "tool_calls" if outcome.reply.api_call.calls else "length" if outcome.cut_by else "stop"


def _usage(outcome: Outcome) -> Data:
    return outcome.usage("prompt_tokens", "completion_tokens")
