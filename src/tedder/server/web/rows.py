"""The rows behind an answer."""

from typing import Any

from fastapi import APIRouter

from tedder.server.visitor import Visiting
from tedder.server.web import tasks as web_tasks
from tedder.server.web.sources import Offset

routes = APIRouter(prefix="/api")


@routes.get("/traces/{trace_id}/rows")
async def rows(trace_id: str, visitor: Visiting, offset: Offset = 0) -> Any:
    return await visitor.call(web_tasks.rows, trace_id, offset)
