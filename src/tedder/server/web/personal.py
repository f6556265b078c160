"""Memories, todos and schedules."""

import asyncio
from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Request

from tedder.core.errors import UsageError, without_paths
from tedder.jobs.scheduler import Scheduler
from tedder.server.gate import COOKIE
from tedder.server.openai.bodies import Body
from tedder.server.visitor import Visiting, Visitor
from tedder.server.web.sources import Offset
from tedder.server.web.tasks import PAGE, Json, invoke
from tedder.store.memory import Memory
from tedder.store.schedules import RUN_JOB

routes = APIRouter(prefix="/api")

FOUND = 20
UNDO_SECONDS = 120
PLACED = ("sync", "eval")


class Words(Body):
    text: str


class Sharing(Body):
    team_wide: bool


class TodoChange(Body):
    text: str | None = None
    due: str | None = None
    done: bool | None = None


class ScheduleChange(Body):
    text: str | None = None
    when: str | None = None
    kind: str = "remind"


@routes.get("/memories")
def memories(visitor: Visiting, offset: Offset = 0, history: bool = False) -> Json:
    found = visitor.tedder.memory.list(offset + PAGE + 1, history=history)
    return {
        "memories": _with_actions(found[offset : offset + PAGE], visitor),
        "offset": offset,
        "more": len(found) > offset + PAGE,
        "size": PAGE,
    }


@routes.post("/memories/search")
async def search_memories(body: Words, visitor: Visiting) -> Json:
    found = await visitor.call(invoke, "memory.search", body.text, FOUND)
    return {"memories": _with_actions(found, visitor), "offset": 0, "size": FOUND}


@routes.get("/memories/map")
async def memory_map(visitor: Visiting) -> Any:
    return await visitor.call(invoke, "memory.map")


@routes.post("/memories")
async def remember(body: Words, visitor: Visiting) -> Any:
    return await visitor.call(invoke, "memory.remember", body.text)


@routes.post("/memories/{number}")
async def correct(number: int, body: Words, visitor: Visiting) -> Any:
    return await visitor.call(invoke, "memory.correct", number, body.text)


@routes.post("/memories/{number}/sharing")
def share(number: int, body: Sharing, visitor: Visiting) -> Any:
    return visitor.tedder.memory.share(number, body.team_wide)


@routes.delete("/memories/{number}")
async def forget(number: int, visitor: Visiting) -> Any:
    return (await visitor.call(invoke, "memory.forget", number))._asdict()


@routes.get("/todos")
def todos(visitor: Visiting) -> Json:
    found = visitor.tedder.todos.list(done=True, everyone=True)
    return {"todos": [each.plain() for each in found], "today": visitor.tedder.schedule.now().date()}


@routes.post("/todos")
async def add_todo(body: TodoChange, visitor: Visiting) -> Any:
    return (await visitor.call(invoke, "todos.add", body.text or "", body.due)).plain()


@routes.post("/todos/{number}")
async def change_todo(number: int, body: TodoChange, visitor: Visiting) -> Any:
    change = ("todos.change", number, body.text, body.due) if body.done is None else ("todos.finish", number, body.done)
    return (await visitor.call(invoke, *change)).plain()


@routes.delete("/todos/{number}")
def remove_todo(number: int, visitor: Visiting) -> Any:
    return visitor.tedder.todos.remove(number).plain()


@routes.post("/todos/{number}/restore")
def restore_todo(number: int, visitor: Visiting) -> Any:
    return visitor.tedder.todos.restore(number).plain()


@routes.get("/jobs")
def jobs(visitor: Visiting) -> Json:
    scheduler = _scheduler(visitor)
    runs = [
        {"id": each.id, "due": each.due, "state": each.state, "text": without_paths(str(each))}
        for each in scheduler.history(limit=PAGE)
    ]
    background = [
        {"id": each.id, "kind": each.kind, "state": each.state, "error": without_paths(each.error or "")}
        for each in visitor.tedder.jobs(FOUND)
        if each.state != "done" and each.kind != RUN_JOB  # Those are among the runs.
    ]
    offered = {"kinds": scheduler.kinds(), "suites": [each.name for each in scheduler.suites()]}
    schedules = [
        vars(each) | {"text": without_paths(each.text) if each.kind in PLACED else each.text}
        for each in scheduler.list()
    ]
    return {"schedules": schedules, "runs": runs, "jobs": background, "zone": scheduler.zone().key} | offered


@routes.post("/news")
def news(request: Request, visitor: Visiting) -> Json:
    """From every conversation that this browser may open, whichever it shows."""
    token, scheduler = visitor.site.sessions.find(request.cookies.get(COOKIE, "")), _scheduler(visitor)
    runs = scheduler.news(also=[None, *(token.channels if token else ())])
    told = [{"id": each.id, "text": without_paths(str(each)), "channel": each.channel} for each in runs]
    return {"news": told, "zone": scheduler.schedules.zone(visitor.scope.user)}


@routes.post("/schedules")
def add_schedule(body: ScheduleChange, visitor: Visiting) -> Any:
    return _scheduler(visitor).add(body.when or "", body.text or "", body.kind)


@routes.post("/schedules/{number}")
def change_schedule(number: int, body: ScheduleChange, visitor: Visiting) -> Any:
    """A new time is in the user's zone, wherever the old one was set."""
    scheduler = _scheduler(visitor)
    return scheduler.change(number, when=body.when, text=body.text, zone=body.when and scheduler.zone().key)


@routes.delete("/schedules/{number}")
async def delete_schedule(number: int, visitor: Visiting) -> Json:
    deleted, key = visitor.site.deleted, (visitor.scope, number)
    taken = deleted[key] = await asyncio.to_thread(_scheduler(visitor).take, number)
    asyncio.get_running_loop().call_later(UNDO_SECONDS, lambda: deleted.get(key) is taken and deleted.pop(key, None))
    return {"id": number}


@routes.post("/schedules/{number}/restore")
def restore_schedule(number: int, visitor: Visiting) -> Any:
    if (taken := visitor.site.deleted.pop((visitor.scope, number), None)) is None:
        raise UsageError("That can no longer be undone. Set it again.")
    return _scheduler(visitor).restore(taken)


def _with_actions(found: list[Memory], visitor: Visitor) -> list[Json]:
    book = visitor.tedder.memory
    return [vars(each) | {"actions": book.actions(each)} for each in found]


def _scheduler(visitor: Visitor) -> Scheduler:
    return replace(visitor.tedder.schedule, is_operator=False)
