"""Chat."""

import asyncio

from fastapi import APIRouter, Response
from pydantic import Field

from tedder.search.question import checked_question
from tedder.server import tasks
from tedder.server.logs import note_failure
from tedder.server.openai.bodies import Body, new_id
from tedder.server.openai.streams import Events
from tedder.server.visitor import Visiting
from tedder.server.web.answer_view import answer_event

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
            events.send("answer", await answer_event(reply, body.question, visitor))
        except (Exception, asyncio.CancelledError) as error:
            events.send("error", note_failure(error).for_the_web().body())

    return events.response(visitor.start(new_id("ask_"), work()))
