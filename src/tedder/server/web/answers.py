"""Asking in a chat, and following the answer. It is worked out and stored whether or not anyone still listens."""

import asyncio
import json
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field
from pydantic_core import to_jsonable_python
from starlette.responses import StreamingResponse

from tedder.search.question import checked_question
from tedder.server.errors import CUT_OFF, ApiError
from tedder.server.logs import note_failure
from tedder.server.openai.bodies import Body, new_id, now
from tedder.server.openai.store_files import links
from tedder.server.openai.streams import PING_SECONDS
from tedder.server.openai.unfinished import is_alive
from tedder.server.tasks import Reply
from tedder.server.visitor import Visiting, Visitor
from tedder.server.web import chat_tasks, choices
from tedder.server.web.answer_view import answer_event
from tedder.server.web.chat_tasks import FAILED, chats_of
from tedder.server.web.tasks import Json
from tedder.store.chat_erasure import PENDING
from tedder.store.source import OF_A_THREAD, UPLOAD

routes = APIRouter(prefix="/api")

MOST_PENDING = 10
MOST_CHOSEN = 200
DRAFT_SECONDS, STORE_SECONDS = 0.05, 0.5
"""How often a follower looks at work in this process, and at work of another server."""
LINGER_SECONDS = 10
GONE = "That chat has been deleted. Start a new one."

Within = Annotated[list[Annotated[str, Field(max_length=2000)]], Field(max_length=MOST_CHOSEN)]


class Question(Body):
    question: str
    chat: str = ""
    """Without one, a chat is begun."""
    within: Within = Field(default=[])


@dataclass
class _Progress:
    draft: str = ""
    secret: Json | None = None
    """The reply to a request to forget is here alone, and never in the store."""


_progress: dict[str, _Progress] = {}
"""By exchange, until a little after its end."""


@routes.post("/ask")
async def ask(body: Question, visitor: Visiting) -> Response:
    """As events: ``asked``, any ``draft``s, and then ``answer`` or ``error``."""
    exchange = {"id": new_id("ask_"), "created_at": now(), "_server": visitor.site.mark, "status": PENDING}
    exchange |= {"question": checked_question(body.question), "within": body.within}
    chat, name = await asyncio.to_thread(_keep, visitor, body.chat, exchange), str(exchange["id"])
    _progress[name] = _Progress()
    task = visitor.start(name, _work(visitor, chat, exchange, _progress[name]))
    task.add_done_callback(lambda _: task.get_loop().call_later(LINGER_SECONDS, _progress.pop, name))
    return _stream(_events(visitor, chat, name))


@routes.get("/chats/{chat}/exchanges/{name}/events")
async def follow(chat: str, name: str, visitor: Visiting) -> Response:
    """The same events, for a tab that did not ask or has been reloaded."""
    return _stream(_events(visitor, chat, name))


def settled(visitor: Visitor, chat: str, exchange: Json) -> Json:
    """As it is, unless the server that was answering it has gone."""
    if exchange["status"] != PENDING or is_alive(visitor, exchange):
        return exchange
    chats, failure = chats_of(visitor.tedder), {"status": FAILED, "error": CUT_OFF}
    chats.finish(chat, exchange["id"], failure)
    return chats.exchange(chat, exchange["id"]) or exchange | failure


def readiness(visitor: Visitor) -> dict[str, int]:
    """How many files can be answered from, and how many are still being read."""
    ready = choices.readable(visitor.tedder)
    roots = {each.root for each in ready}
    stores = (each["id"] for each in visitor.objects.all("vector_store") if not each["id"].startswith(OF_A_THREAD))
    waiting = {each["id"] for store in stores for each in links(visitor, store) if each["status"] == "in_progress"}
    return {"ready": len(ready), "reading": sum(UPLOAD + each not in roots for each in waiting)}


def _keep(visitor: Visitor, chat: str, exchange: Json) -> str:
    chats = chats_of(visitor.tedder)
    if not chat:
        chats.begin(chat := new_id("chat_"), exchange["within"], exchange)
    elif len(_pending(visitor, chat)) >= MOST_PENDING:
        raise ApiError(429, f"{MOST_PENDING} questions are waiting in this chat. Send this one after the next answer.")
    elif not chats.add(chat, exchange):
        raise ApiError(404, GONE, code="not_found")
    return chat


def _pending(visitor: Visitor, chat: str, before: str | None = None) -> list[str]:
    last = chats_of(visitor.tedder).exchanges(chat, MOST_PENDING, before)
    return [each["id"] for each in last if settled(visitor, chat, each)["status"] == PENDING]


async def _work(visitor: Visitor, chat: str, exchange: Json, progress: _Progress) -> None:
    """It waits for the questions before it, since it may lean on their answers."""
    chats, name = chats_of(visitor.tedder), exchange["id"]
    finish = partial(chat_tasks.finish, visitor.tedder, chat, name)
    try:
        while earlier := await asyncio.to_thread(_pending, visitor, chat, name):
            await _pause(visitor, earlier[-1], STORE_SECONDS)
        if await asyncio.to_thread(chats.exchange, chat, name):
            unread = 0 if exchange["within"] else (await asyncio.to_thread(readiness, visitor))["reading"]
            reply: Reply = await visitor.call(
                chat_tasks.ask, chat, exchange, on_draft=lambda text: setattr(progress, "draft", text)
            )
            if unread and reply.answer.tool in ("search", "query"):
                files = "1 file was" if unread == 1 else f"{unread:,} files were"
                reply.answer.notes.append(f"{files} still being read, so this answer may be incomplete.")
            shown = to_jsonable_python(await answer_event(reply, exchange["question"], visitor), inf_nan_mode="null")
            progress.secret = shown if reply.api_call.is_secret else None
            await asyncio.to_thread(finish, *chat_tasks.outcome_of(reply, shown))
    except (Exception, asyncio.CancelledError) as error:
        await asyncio.to_thread(finish, {"status": FAILED, "error": str(note_failure(error).for_the_web())})


async def _pause(visitor: Visitor, name: str, seconds: float) -> None:
    """Until that work ends, if it is this server's and does so sooner."""
    if task := visitor.site.work.get(name):
        await asyncio.wait([task], timeout=seconds)
    else:
        await asyncio.sleep(STORE_SECONDS)


async def _events(visitor: Visitor, chat: str, name: str) -> AsyncIterator[tuple[str, Json]]:
    def stored() -> Json | None:
        found = chats_of(visitor.tedder).exchange(chat, name)
        return found and settled(visitor, chat, found)

    yield "asked", {"chat": chat, "exchange": name}
    progress, told, clock = _progress.get(name, _Progress()), "", asyncio.get_running_loop().time
    is_own = await asyncio.to_thread(stored) is not None
    told_at = clock()
    while is_own and (name in visitor.site.work or (await asyncio.to_thread(stored) or {}).get("status") == PENDING):
        if progress.draft != told or clock() - told_at > PING_SECONDS:  # A proxy cuts a stream that is silent.
            told, told_at = progress.draft, clock()
            yield "draft", {"text": told}
        await _pause(visitor, name, DRAFT_SECONDS)
    if is_own and progress.draft != told:
        yield "draft", {"text": progress.draft}
    if (exchange := await asyncio.to_thread(stored)) is None:
        yield "error", {"message": "That question has been deleted."}
    elif shown := progress.secret or exchange.get("shown"):
        yield "answer", shown
    else:
        yield "error", {"message": exchange.get("error") or exchange["text"]}


def _stream(events: AsyncIterator[tuple[str, Json]]) -> Response:
    lines = (f"event: {name}\ndata: {json.dumps(data)}\n\n" async for name, data in events)
    return StreamingResponse(lines, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
