"""The eval runs: listed, compared, started and stopped."""

import asyncio
import re
from pathlib import PurePath
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Response
from pydantic import Base64Bytes, Field
from starlette.responses import HTMLResponse

from tedder.core.scope import Scope
from tedder.evals.confined import ENDINGS
from tedder.server.errors import ApiError
from tedder.server.openai.bodies import Body, new_id
from tedder.server.visitor import Visiting, Visitor
from tedder.server.web import eval_tasks
from tedder.server.web.eval_process import Order, RunProcess
from tedder.store.own_suites import own_suite

routes = APIRouter(prefix="/api/evals")

# The report brings a policy of its own, which allows its one script by its hash.
REPORT_POLICY = "sandbox allow-scripts; frame-ancestors 'none'"
MOST_UNDER_WAY = 2
MOST_REPEATS = 10
LONGEST_NAME = 60
RUN_ID = r"^[A-Za-z0-9-]{1,64}$"
"""Anything else would be taken for a path."""
RunId = Annotated[str, Path(pattern=RUN_ID)]
Offset = Annotated[int, Query(ge=0)]

_under_way: dict[Scope, tuple[RunProcess, asyncio.Task[None]]] = {}


class NewRun(Body):
    """An earlier run's cases, a file, or with neither the answers that the visitor has marked."""

    again: str | None = Field(default=None, pattern=RUN_ID)
    name: str | None = None
    data: Base64Bytes = b""
    repeats: int = Field(default=1, ge=1, le=MOST_REPEATS)


@routes.get("")
async def eval_runs(visitor: Visiting) -> Any:
    return await visitor.call(eval_tasks.eval_runs)


@routes.post("")
async def start(body: NewRun, visitor: Visiting) -> Any:
    """Returns once the run has begun, so that a mistake in its suite is told here."""
    scope, order = visitor.scope, await asyncio.to_thread(_order, body, visitor)
    if any(each.user == scope.user for each in _under_way):
        raise ApiError(409, "You have a run under way. Wait for it, or stop it.")
    if len(_under_way) >= MOST_UNDER_WAY:
        raise ApiError(429, f"{MOST_UNDER_WAY} runs are under way on this server. Try again when one has ended.")
    process = RunProcess(visitor.tedder.settings, scope, order)
    task = visitor.start(new_id("eval_"), process.run())
    _under_way[scope] = process, task
    task.add_done_callback(lambda _: _under_way.pop(scope))
    task.add_done_callback(lambda _: process.is_settled.set())
    await process.is_settled.wait()
    if not process.progress["run"]:
        was_stopped = task.cancelling()
        await asyncio.wait([task])
        if not was_stopped:
            raise process.error or ApiError(503, "The run ended before it began. Try again.")
    return process.progress


@routes.get("/running")
async def running(visitor: Visiting) -> Any:
    return _under_way[visitor.scope][0].progress if visitor.scope in _under_way else None


@routes.delete("/running")
async def stop(visitor: Visiting) -> Any:
    if visitor.scope in _under_way:
        _, task = _under_way[visitor.scope]
        if not task.cancelling():
            task.cancel()
        await asyncio.wait([task])
    return {}


@routes.get("/{run}")
async def eval_cases(run: RunId, visitor: Visiting, offset: Offset = 0) -> Any:
    return await visitor.call(eval_tasks.eval_cases, run, offset)


@routes.get("/{run}/report")
async def eval_report(
    run: RunId, visitor: Visiting, baseline: Annotated[str | None, Query(pattern=RUN_ID)] = None
) -> Response:
    page = await visitor.call(eval_tasks.eval_report, run, baseline)
    return HTMLResponse(page, headers={"Content-Security-Policy": REPORT_POLICY})


@routes.get("/{before}/against/{after}")
async def eval_comparison(before: RunId, after: RunId, visitor: Visiting, offset: Offset = 0) -> Any:
    return await visitor.call(eval_tasks.eval_comparison, before, after, offset)


def _order(body: NewRun, visitor: Visitor) -> Order:
    if body.again:
        return Order(body.repeats, again=body.again)
    if body.name is not None:
        name = PurePath(re.sub(r"[^\w. -]", "_", body.name))
        if name.suffix.lower() not in ENDINGS:
            raise ApiError(400, f"A suite's name ends with one of {', '.join(ENDINGS)}. Choose another file.", "name")
        return Order(body.repeats, name=name.stem[:LONGEST_NAME] + name.suffix, data=body.data)
    marked = own_suite(visitor.tedder.settings.home, visitor.scope)
    try:
        return Order(body.repeats, name=marked.name, data=marked.read_bytes())
    except FileNotFoundError:
        raise ApiError(400, "You have marked no answer yet. Mark some as right or wrong in the chat.") from None
