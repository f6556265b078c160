"""The eval runs."""

from typing import Any

from fastapi import APIRouter, Response
from starlette.responses import HTMLResponse

from tedder.server.visitor import Visiting
from tedder.server.web import eval_tasks

routes = APIRouter(prefix="/api")

# The report brings a policy of its own, which allows its one script by its hash.
REPORT_POLICY = "sandbox allow-scripts; frame-ancestors 'none'"


@routes.get("/evals")
async def eval_runs(visitor: Visiting) -> Any:
    return await visitor.call(eval_tasks.eval_runs)


@routes.get("/evals/{run}/report")
async def eval_report(run: str, visitor: Visiting) -> Response:
    return HTMLResponse(
        await visitor.call(eval_tasks.eval_report, run), headers={"Content-Security-Policy": REPORT_POLICY}
    )


@routes.get("/evals/{before}/against/{after}")
async def eval_comparison(before: str, after: str, visitor: Visiting) -> Any:
    return await visitor.call(eval_tasks.eval_comparison, before, after)
