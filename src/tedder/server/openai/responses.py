"""``/responses``."""

import asyncio
from itertools import groupby
from typing import Any, Literal

from fastapi import APIRouter
from pydantic import Field, ValidationError

from tedder.server.errors import ApiError, unsupported
from tedder.server.openai import filters, input_files
from tedder.server.openai.bodies import ITEM, Body, Paging, WithMetadata, deleted, new, page, shown
from tedder.server.openai.chat import TUNING
from tedder.server.openai.erasure import LONGEST_CHAIN, erase
from tedder.server.openai.exchange import Query, Said, functions_of, require_text
from tedder.server.openai.guests import GUEST, FromSomeone, continuing, in_conversation
from tedder.server.openai.items import items_from, said_in, shown_item, stored
from tedder.server.openai.responder import KIND, Listing, Responding
from tedder.server.openai.stores import MostResults, Ranking, require_store
from tedder.server.openai.streams import Events
from tedder.server.openai.unfinished import ACTIVE, cancel, settled
from tedder.server.visitor import Visiting, Visitor
from tedder.store.exchanges import Exchanges
from tedder.store.objects import Data

routes = APIRouter(prefix="/responses")


class FileSearch(Body):
    type: Literal["file_search"]
    vector_store_ids: list[str] = Field(default=[], max_length=20)
    filters: Any = None
    max_num_results: MostResults = 20
    ranking_options: Ranking = Ranking()


class NewResponse(WithMetadata, FromSomeone):
    ignored = f"{TUNING} max_tool_calls reasoning truncation stream_options top_logprobs"
    model: str = "tedder"
    input: str | list[Data] = []
    instructions: str | None = None
    tools: list[Data] = []
    tool_choice: Any = "auto"
    include: list[str] = []
    previous_response_id: str | None = None
    conversation: str | Data | None = None
    max_output_tokens: int | None = Field(default=None, ge=1)
    temperature: float | None = Field(default=None, ge=0, le=2)
    text: Data = {}
    stream: bool = False
    store: bool = True
    background: bool = False


@routes.post("", response_model=None)
async def create(body: NewResponse, visitor: Visiting) -> Any:
    events = Events(body.stream)
    responding = await asyncio.to_thread(_prepared, body, visitor, events)
    first = shown(responding.response)
    work = visitor.start(first["id"], responding.run())
    if body.stream or body.background:
        return events.response(work) if body.stream else first
    await asyncio.wait([work])
    if responding.error:
        raise responding.error
    return shown(responding.response)


@routes.get("/{name}")
def retrieve(name: str, visitor: Visiting, stream: bool = False) -> Data:
    if stream:
        raise unsupported("stream", "A stream cannot be taken up again. Poll the response.")
    return shown(settled(visitor, visitor.find(KIND, name)))


@routes.delete("/{name}")
def delete(name: str, visitor: Visiting) -> Data:
    erase(visitor, found := visitor.find(KIND, name))
    return deleted(found, KIND)


@routes.get("/{name}/input_items")
def input_items(name: str, visitor: Visiting, paging: Paging) -> Data:
    visitor.find(KIND, name)
    return page(visitor, ITEM, paging, name, show=shown_item)


@routes.post("/{name}/cancel")
async def cancel_response(name: str, visitor: Visiting) -> Data:
    return shown(await cancel(visitor, KIND, name))


def _prepared(body: NewResponse, visitor: Visitor, events: Events) -> Responding:
    """All that can be refused is refused here, before a stream has begun."""
    require_text(body.text.get("format"), "text.format")
    conversation = str(body.conversation.get("id")) if isinstance(body.conversation, dict) else body.conversation
    if (conversation and body.previous_response_id) or (body.background and not body.store):
        raise ApiError(
            400,
            "previous_response_id excludes conversation, and background needs store. Give one.",
            "conversation" if conversation else "store",
        )
    search, guest = _file_search(body.tools, visitor), body.guest(visitor)
    if conversation:
        guest = in_conversation(visitor, conversation, guest)
    elif body.previous_response_id:
        guest = continuing(visitor.find(KIND, body.previous_response_id), guest)
    earlier = (
        visitor.objects.all(ITEM, visitor.find("conversation", conversation)["id"])
        if conversation
        else _chain(visitor, body.previous_response_id)
    )
    items = items_from(visitor, body.input, "input", guest)
    said = [Said("system", body.instructions or ""), *said_in([*earlier, *items])]
    query = Query(
        said,
        search.vector_store_ids,
        search.filters,
        functions_of(body.tools, body.tool_choice),
        None,
        body.max_output_tokens,
        body.temperature,
    )
    query.is_kept, query.guest = body.store, guest
    query.asking()
    query.attached = input_files.stores_for(visitor, [*earlier, *items])
    echoed = body.model_dump(
        exclude={"input", "include", "stream", "conversation", "text", "user", "safety_identifier"}
    )
    response = new(
        KIND,
        "resp_",
        **echoed,
        status="queued" if body.background else "in_progress",
        output=[],
        error=None,
        usage=None,
    )
    response |= {
        "parallel_tool_calls": True,
        "incomplete_details": None,
        "conversation": conversation and {"id": conversation},
    }
    response |= {"_server": visitor.site.mark, GUEST: guest}
    if body.store:
        visitor.objects.add(response)
        _keep_input(visitor, guest, items, response["id"])
        input_files.keep(visitor, items)
        query.work = KIND, response["id"], ""
    listing = Listing(
        "file_search_call.results" in body.include, search.max_num_results, search.ranking_options.score_threshold
    )
    return Responding(visitor, query, response, items, listing, events)


def _keep_input(visitor: Visitor, guest: str | None, items: list[Data], response: str) -> None:
    """Clients send the whole chat again. Each earlier turn is tied to its first exchange, to be forgotten with it."""
    asked = {each["id"]: each["content"][0]["text"].strip() for each in items[:-1] if each.get("role") == "user"}
    firsts = Exchanges(visitor.objects.database).with_questions(visitor.as_guest(guest).scope, set(asked.values()))
    trace, tied = None, []
    for each in items:
        if each.get("role") == "user":
            trace = firsts.get(asked.get(each["id"], ""))
        tied.append((each.get("_trace") or trace, stored(each)))
    for trace, turn in groupby(tied, key=lambda pair: pair[0]):
        visitor.objects.add(*(item for _, item in turn), parent=response, trace=trace)


def _file_search(tools: list[Data], visitor: Visitor) -> FileSearch:
    given = [each for each in tools if each.get("type") == "file_search"]
    if len(given) > 1:
        raise unsupported("tools", "Give one file_search tool, with all the vector stores.")
    try:
        search = FileSearch.model_validate(given[0] if given else {"type": "file_search"})
    except ValidationError as error:
        param = ".".join(["tools", *map(str, error.errors()[0]["loc"])])
        raise ApiError(400, f"{param}: {error.errors()[0]['msg']}.", param) from error
    if search.filters is not None:
        filters.compiled(search.filters)
        if not search.vector_store_ids:
            raise ApiError(400, "Filters need vector_store_ids. Name a store.", "tools.vector_store_ids")
    for name in search.vector_store_ids:
        require_store(visitor, name)
    return search


def _chain(visitor: Visitor, name: str | None) -> list[Data]:
    """The items of the responses before. One that has been deleted or forgotten ends the chain."""
    items: list[Data] = []
    response = settled(visitor, visitor.find(KIND, name)) if name else None
    if response and response["status"] in ACTIVE:
        raise ApiError(400, "The previous response is not finished. Wait for it.", "previous_response_id")
    for _ in range(LONGEST_CHAIN):
        if response is None:
            break
        output = [each | {"_trace": response.get("tedder", {}).get("trace", "")} for each in response["output"]]
        items[:0] = [*visitor.objects.all(ITEM, response["id"]), *output]
        response = visitor.objects.get(KIND, response["previous_response_id"] or "")
    called = {each["call_id"] for each in items if each["type"] == "function_call"}
    return [each for each in items if each["type"] != "function_call_output" or each["call_id"] in called]
