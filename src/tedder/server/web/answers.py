"""Chat."""

import asyncio
from dataclasses import asdict

from fastapi import APIRouter, Response
from pydantic import Field

from tedder.search.question import checked_question
from tedder.server import tasks
from tedder.server.logs import note_failure
from tedder.server.openai.bodies import Body, new_id
from tedder.server.openai.streams import Events
from tedder.server.visitor import Visiting
from tedder.server.web import tasks as web_tasks
from tedder.server.web.labels import NUMBERED, relabelled

routes = APIRouter(prefix="/api")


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
