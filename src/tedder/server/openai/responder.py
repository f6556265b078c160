"""Make one response, with its events."""

import asyncio
import itertools
from typing import Any, NamedTuple

from tedder.server.errors import ApiError
from tedder.server.logs import note_failure
from tedder.server.openai import input_files
from tedder.server.openai.bodies import ITEM, RESPONSE, new_id, now, shown
from tedder.server.openai.exchange import Outcome, Query, answer
from tedder.server.openai.items import stored
from tedder.server.openai.streams import Events, Telling
from tedder.server.openai.unfinished import end, failure
from tedder.server.visitor import Visitor
from tedder.store.objects import Data

KIND = RESPONSE


class Listing(NamedTuple):
    """Which of the retrieved passages the caller wants to see."""

    is_wanted: bool
    most: int
    least_score: float


class Responding:
    def __init__(
        self, visitor: Visitor, query: Query, response: Data, items: list[Data], listing: Listing, events: Events
    ) -> None:
        self.response = response
        self.error: ApiError | None = None
        self._visitor, self._query, self._items, self._listing, self._events = visitor, query, items, listing, events
        self._telling, self._numbers = Telling(lambda _: ""), itertools.count()
        self._output: list[Data] = []
        self._search: Data | None = None
        self._message: Data | None = None

    async def run(self) -> None:
        for event in ("created", "in_progress"):
            self._send(event, response=shown(self.response))
        try:
            outcome = await answer(self._visitor, self._query, self._draft if self._events.is_wanted else None)
            fields = self._finished(outcome)
            await asyncio.to_thread(self._keep, fields, outcome)
        except (Exception, asyncio.CancelledError) as error:
            self.error = note_failure(error)
            fields = failure(self.response, "server_error", str(self.error))
            if not await asyncio.to_thread(end, self._visitor, self.response, fields) and self.response["store"]:
                self.response["status"] = "cancelled"
                return
        finally:
            if not self.response["store"] and self._query.attached:
                await asyncio.to_thread(input_files.drop, self._visitor, self._items)
        self.response |= fields
        self._send(fields["status"], response=shown(self.response))

    def _send(self, event: str, **fields: Any) -> None:
        self._events.send(
            f"response.{event}", {"type": f"response.{event}", "sequence_number": next(self._numbers), **fields}
        )

    def _begin(self, item: Data) -> Data:
        self._send("output_item.added", output_index=len(self._output), item=item)
        self._output.append(item)
        return item

    def _about(self, item: Data) -> Data:
        return {"item_id": item["id"], "output_index": self._output.index(item)}

    def _done(self, item: Data, **fields: Any) -> None:
        item |= {"status": "completed", **fields}
        self._send("output_item.done", output_index=self._output.index(item), item=item)

    def _begin_search(self) -> Data:
        if self._search is None:
            item = {"id": new_id("fs_"), "type": "file_search_call", "status": "in_progress", "results": None}
            self._search = self._begin(item | {"queries": [self._query.asking().question]})
            for event in ("in_progress", "searching"):
                self._send(f"file_search_call.{event}", **self._about(self._search))
        return self._search

    def _say(self, text: str) -> Data:
        if self._message is None:
            item = {
                "id": new_id("msg_"),
                "type": "message",
                "role": "assistant",
                "status": "in_progress",
                "content": [],
            }
            self._message = self._begin(item)
            self._send(
                "content_part.added",
                **self._about(item),
                content_index=0,
                part={"type": "output_text", "text": "", "annotations": []},
            )
        if text:
            self._send("output_text.delta", **self._about(self._message), content_index=0, delta=text, logprobs=[])
        return self._message

    def _draft(self, draft: str) -> None:
        if self._query.stores:
            self._begin_search()
        self._say(self._telling.draft(draft))

    def _finished(self, outcome: Outcome) -> Data:
        reply, listing = outcome.reply, self._listing
        if self._search or (
            self._query.stores and not (reply.api_call.calls or reply.api_call.is_secret) and self._message is None
        ):
            results = [
                each | {"text": text} for each, text in outcome.results() if each["score"] >= listing.least_score
            ]
            self._send("file_search_call.completed", **self._about(search := self._begin_search()))
            self._done(search, results=results[: listing.most] if listing.is_wanted else None)
        if self._message or not reply.api_call.calls:
            self._finish_message(outcome)
        for call in reply.api_call.calls:
            item = self._begin(
                {"id": new_id("fc_"), "type": "function_call", "call_id": call.id, "name": call.name, "arguments": ""}
            )
            self._send("function_call_arguments.delta", **self._about(item), delta=call.arguments)
            self._send("function_call_arguments.done", **self._about(item), name=call.name, arguments=call.arguments)
            self._done(item, arguments=call.arguments)
        usage = outcome.usage("input_tokens", "output_tokens")
        usage |= {
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        }
        ending = (
            {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
            if outcome.cut_by
            else {"status": "completed", "completed_at": now()}
        )
        return {"output": self._output, "usage": usage, "tedder": outcome.extra(), **ending}

    def _finish_message(self, outcome: Outcome) -> None:
        reply, telling = outcome.reply, self._telling
        message = self._say("" if reply.api_call.calls else telling.finish(reply.answer.answer, len(reply.cited)))
        notes = [
            {
                "type": "file_citation",
                "file_id": reply.cited[number - 1],
                "filename": reply.answer.citations[number - 1].source,
                "index": start,
            }
            for number, start in telling.places
            if number <= len(reply.cited)
        ]
        place = self._about(message) | {"content_index": 0}
        part = {"type": "output_text", "text": telling.text, "annotations": notes}
        for number, note in enumerate(notes):
            self._send("output_text.annotation.added", **place, annotation_index=number, annotation=note)
        self._send("output_text.done", **place, text=telling.text, logprobs=[])
        self._send("content_part.done", **place, part=part)
        self._done(message, content=[part])

    def _keep(self, fields: Data, outcome: Outcome) -> None:
        objects, trace, name = self._visitor.objects, outcome.reply.answer.trace, self.response["id"]
        if not self.response["store"]:
            return
        is_secret, conversation = outcome.reply.api_call.is_secret, self.response["conversation"]
        for item in self._items if is_secret else ():
            objects.remove(ITEM, item["id"], name)
        is_kept = end(self._visitor, self.response, fields, trace=trace)
        if conversation and is_kept and not is_secret and objects.get("conversation", conversation["id"]):
            items = [*self._items, *(each | {"_trace": trace} for each in self._output)]
            objects.add(*map(stored, items), parent=conversation["id"], trace=trace)
