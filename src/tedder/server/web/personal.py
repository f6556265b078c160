"""Memories, todos and schedules."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter

from tedder.core.errors import without_paths
from tedder.jobs.scheduler import Scheduler
from tedder.server.openai.bodies import Body
from tedder.server.visitor import Visiting, Visitor
from tedder.server.web.sources import Offset
from tedder.server.web.tasks import PAGE, Json, invoke

routes = APIRouter(prefix="/api")

FOUND = 20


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
    zone: str | None = None


@routes.get("/memories")
def memories(visitor: Visiting, offset: Offset = 0, history: bool = False) -> Json:
    found = visitor.tedder.memory.list(offset + PAGE + 1, history=history)
    return {
        "memories": found[offset : offset + PAGE],
        "offset": offset,
        "more": len(found) > offset + PAGE,
        "size": PAGE,
    }


@routes.post("/memories/search")
async def search_memories(body: Words, visitor: Visiting) -> Json:
    return {"memories": await visitor.call(invoke, "memory.search", body.text, FOUND), "offset": 0, "size": FOUND}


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
def todos(visitor: Visiting) -> Any:
    return [each.plain() for each in visitor.tedder.todos.list(done=True, everyone=True)]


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


@routes.get("/jobs")
def jobs(visitor: Visiting) -> Json:
    scheduler = _scheduler(visitor)
    runs = [
        {"due": each.due, "state": each.state, "text": without_paths(str(each))}
        for each in scheduler.history(limit=PAGE)
    ]
    background = [
        {"id": each.id, "kind": each.kind, "state": each.state, "error": without_paths(each.error or "")}
        for each in visitor.tedder.jobs(FOUND)
    ]
    return {"schedules": scheduler.list(), "runs": runs, "jobs": background}


@routes.post("/news")
def news(visitor: Visiting) -> list[str]:
    return [without_paths(str(each)) for each in _scheduler(visitor).news()]


@routes.post("/schedules")
def add_schedule(body: ScheduleChange, visitor: Visiting) -> Any:
    return _scheduler(visitor).add(body.when or "", body.text or "", body.kind, body.zone)


@routes.post("/schedules/{number}")
def change_schedule(number: int, body: ScheduleChange, visitor: Visiting) -> Any:
    return _scheduler(visitor).change(number, when=body.when, text=body.text)


@routes.delete("/schedules/{number}")
def delete_schedule(number: int, visitor: Visiting) -> Any:
    return _scheduler(visitor).delete(number)


def _scheduler(visitor: Visitor) -> Scheduler:
    return replace(visitor.tedder.schedule, is_operator=False)
