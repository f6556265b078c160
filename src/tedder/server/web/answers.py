"""Chat, and what stands behind an answer: its rows and its trace; and the eval runs."""

import asyncio
from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field
from starlette.responses import HTMLResponse

from tedder.search.question import checked_question
from tedder.server import tasks
from tedder.server.logs import note_failure
from tedder.server.openai.bodies import Body, new_id
from tedder.server.openai.streams import Events
from tedder.server.visitor import Visiting
from tedder.server.web import tasks as web_tasks
from tedder.server.web.labels import NUMBERED, relabelled
from tedder.server.web.sources import Offset

routes = APIRouter(prefix="/api")

TRACES_LISTED = 100
# The report brings a policy of its own, which allows its one script by its hash.
REPORT_POLICY = "sandbox allow-scripts; frame-ancestors 'none'"


class Question(Body):
    question: str
    history: list[tuple[str, str, str]] = Field(default=[], max_length=20)


@routes.post("/ask")
async def ask(body: Question, visitor: Visiting) -> Response:
    """As events: any ``draft``s, and then ``answer`` or ``error``."""
    asking, events = tasks.Asking(checked_question(body.question), body.history, streams=True), Events(is_wanted=True)

    async def work() -> None:
        try:
            reply: tasks.Reply = await visitor.call(
                tasks.ask, asking, on_draft=lambda text: events.send("draft", {"text": text})
            )
            answer = reply.answer
            if answer.query and NUMBERED.search(answer.answer):
                labels = await visitor.call(web_tasks.labels, answer.trace)
                answer.answer, answer.query = relabelled(answer.answer, labels), relabelled(answer.query, labels)
                answer.doubts = [relabelled(each, labels) for each in answer.doubts]
            events.send("answer", asdict(answer) | {"cited": reply.cited, "is_secret": reply.api_call.is_secret})
        except (Exception, asyncio.CancelledError) as error:
            events.send("error", note_failure(error).body())

    return events.response(visitor.start(new_id("ask_"), work()))


@routes.get("/traces")
def traces(visitor: Visiting) -> Any:
    return visitor.tedder.turns(TRACES_LISTED)


@routes.get("/traces/{trace_id}/rows")
async def rows(trace_id: str, visitor: Visiting, offset: Offset = 0) -> Any:
    return await visitor.call(web_tasks.rows, trace_id, offset)


@routes.get("/evals")
async def eval_runs(visitor: Visiting) -> Any:
    return await visitor.call(web_tasks.eval_runs)


@routes.get("/evals/{run}/report")
async def eval_report(run: str, visitor: Visiting) -> Response:
    return HTMLResponse(
        await visitor.call(web_tasks.eval_report, run), headers={"Content-Security-Policy": REPORT_POLICY}
    )


@routes.get("/evals/{before}/against/{after}")
async def eval_comparison(before: str, after: str, visitor: Visiting) -> Any:
    return await visitor.call(web_tasks.eval_comparison, before, after)
