"""An answer as the chat shows it."""

from dataclasses import asdict
from typing import Any

from tedder.server.tasks import Reply
from tedder.server.visitor import Visitor
from tedder.server.web import tasks as web_tasks
from tedder.server.web.labels import NUMBERED, relabelled


async def answer_event(reply: Reply, question: str, visitor: Visitor) -> dict[str, Any]:
    """All that ``shownAnswer`` needs."""
    answer = reply.answer
    if answer.query and NUMBERED.search(answer.answer):
        labels = await visitor.call(web_tasks.labels, answer.trace)
        answer.answer, answer.query = relabelled(answer.answer, labels), relabelled(answer.query, labels)
        answer.doubts = [relabelled(each, labels) for each in answer.doubts]
    return asdict(answer) | {"cited": reply.cited, "is_secret": reply.api_call.is_secret}
