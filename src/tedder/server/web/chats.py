"""The stored chats: listing, reading, naming and deleting them, choosing their sources, and marking their answers."""

import asyncio
import hashlib
import json
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Field

from tedder.server.errors import ApiError
from tedder.server.openai.bodies import Body, shown
from tedder.server.visitor import Visiting
from tedder.server.web import chat_tasks, choices
from tedder.server.web.answers import GONE, Within, readiness, settled
from tedder.server.web.chat_tasks import chats_of
from tedder.server.web.tasks import PAGE, Json
from tedder.store.chats import LONGEST_NAME
from tedder.store.own_suites import drop_case, own_suite

routes = APIRouter(prefix="/api")

LATEST = "latest"
Search = Annotated[str, Query(max_length=200)]


class Change(Body):
    name: str = Field(default="", max_length=LONGEST_NAME)
    """With none, it goes by its first question."""
    within: Within = Field(default=[])


class Mark(Body):
    is_right: bool
    correction: str = Field(default="", max_length=4000)
    is_unanswerable: bool = False


@routes.get("/chats")
def list_chats(visitor: Visiting, q: Search = "", offset: Annotated[int, Query(ge=0)] = 0) -> Json:
    found = chats_of(visitor.tedder).newest(q)
    offset = min(offset, max(0, len(found) - 1) // PAGE * PAGE)
    return {"chats": found[offset : offset + PAGE], "offset": offset, "total": len(found), "size": PAGE}


@routes.get("/chat")
def view(visitor: Visiting, id: str = "", most: Annotated[int, Query(ge=1, le=10_000)] = PAGE, known: str = "") -> Json:
    """All that the page shows, or only its ``version`` if that is ``known``. A chat that has gone is null."""
    chats = chats_of(visitor.tedder)
    chat = next(iter(chats.newest()), None) if id == LATEST else chats.get(id)
    last = [shown(settled(visitor, chat["id"], each)) for each in chats.exchanges(chat["id"], most + 1)] if chat else []
    whole = {"chat": chat, "exchanges": last[-most:], "has_earlier": len(last) > most, "files": readiness(visitor)}
    states = [(each["id"], each["status"], not each.get("shown"), each.get("mark")) for each in last]
    version = hashlib.sha256(json.dumps(whole | {"exchanges": states, "most": most}).encode()).hexdigest()[:16]
    return {"version": version} | ({} if version == known else whole)


@routes.post("/chats/{chat}")
def change(chat: str, body: Change, visitor: Visiting) -> Json:
    fields = body.given() | ({"name": " ".join(body.name.split())} if body.name else {})
    if not chats_of(visitor.tedder).change(chat, fields):
        raise ApiError(404, GONE, code="not_found")
    return {}


@routes.delete("/chats/{chat}")
@routes.delete("/chats/{chat}/exchanges/{name}")
def remove(chat: str, visitor: Visiting, name: str | None = None) -> Json:
    """With the traces and messages. Memories, todos and marked cases stay."""
    chat_tasks.clear(visitor.tedder, chats_of(visitor.tedder).remove(chat, name))
    return {}


@routes.post("/chats/{chat}/exchanges/{name}/mark")
async def mark(chat: str, name: str, body: Mark, visitor: Visiting) -> Json:
    chats, correction = chats_of(visitor.tedder), body.correction.strip()
    exchange = await asyncio.to_thread(chats.exchange, chat, name)
    if not (exchange and exchange.get("shown")):
        raise ApiError(404, "That answer is no longer in the chat. Ask again.", code="not_found")
    if body.is_right + bool(correction) + body.is_unanswerable != 1:
        raise ApiError(400, "Give the right answer, or say that the sources hold none.")
    if body.is_right and not exchange["shown"]["view"].get("can_be_right"):
        raise ApiError(400, "That reply gave no answer that a run could repeat. Mark it wrong, and give the right one.")
    await visitor.call(chat_tasks.mark, exchange["trace"], correction, body.is_unanswerable)
    await asyncio.to_thread(chats.change_exchange, chat, name, {"mark": body.model_dump() | {"correction": correction}})
    return {}


@routes.delete("/chats/{chat}/exchanges/{name}/mark")
def unmark(chat: str, name: str, visitor: Visiting) -> Json:
    chats = chats_of(visitor.tedder)
    if (exchange := chats.exchange(chat, name)) and exchange["trace"]:
        drop_case(own_suite(visitor.tedder.settings.home, visitor.scope), exchange["trace"])
        chats.change_exchange(chat, name, {"mark": None})
    return {}


@routes.get("/choices/sources")
def source_choices(visitor: Visiting, q: Search = "") -> Json:
    return choices.sources(visitor.tedder, q)


@routes.get("/choices/tables")
async def table_choices(visitor: Visiting, q: Search = "") -> Any:
    return await visitor.call(choices.tables, q)
