"""Carry one run until it ends or needs functions run, with its steps and events."""

import asyncio

from tedder.memory.echoes import Echoes
from tedder.models.remote.chat import ToolCall
from tedder.server.logs import note_failure
from tedder.server.openai.assistants import message_of
from tedder.server.openai.bodies import MESSAGE, RUN, new, new_id, now, shown
from tedder.server.openai.exchange import Outcome, Query, Said, answer, functions_of
from tedder.server.openai.streams import Events, Telling
from tedder.server.openai.unfinished import ACTIVE, PAUSED, end, failure, usage_of
from tedder.server.visitor import Visitor
from tedder.store.exchanges import Exchanges
from tedder.store.objects import Data

STEP = "thread.run.step"
WAIT_FOR_OUTPUTS = 600
MOST_RESULTS = 100
"""Of functions, in one run. A model that never stops calling must not run for ever."""


class Running:
    """Steps and the message are stored when the answer is there, so a run that is cut off leaves no half of them."""

    def __init__(self, visitor: Visitor, run: Data, events: Events) -> None:
        self._visitor, self._run, self._events, self._thread = visitor, run, events, run["thread_id"]
        self._telling = Telling("【{}†source】".format)
        self._steps: list[Data] = []
        self._asked: list[Data] = []
        self._search: Data | None = None
        self._message: Data | None = None

    async def run(self) -> None:
        for event in ("queued",) if self._run["_results"] else ("created", "queued"):
            self._events.send(f"{RUN}.{event}", shown(self._run))
        try:
            query = await asyncio.to_thread(self._query)
            self._events.send(f"{RUN}.in_progress", shown(self._run))
            outcome = await answer(self._visitor, query, self._draft if self._events.is_wanted else None)
            await asyncio.to_thread(self._keep, self._finished(outcome), outcome)
        except (Exception, asyncio.CancelledError) as error:
            told = note_failure(error)
            fields = failure(self._run, "invalid_prompt" if told.status == 400 else "server_error", str(told))
            await asyncio.to_thread(end, self._visitor, self._run, fields, self._thread)
        if ended := await asyncio.to_thread(self._visitor.objects.get, RUN, self._run["id"], self._thread):
            self._events.send(f"{RUN}.{ended['status']}", shown(ended))
        self._events.send("done", "[DONE]")

    def _query(self) -> Query:
        objects = self._visitor.objects
        started = {"status": "in_progress", "started_at": self._run["started_at"] or now()}
        run = self._run = (
            objects.change(RUN, self._run["id"], self._thread, lambda old: started if old["status"] in ACTIVE else None)
            or self._run
        )
        messages = objects.all(MESSAGE, self._thread)[-(run["truncation_strategy"]["last_messages"] or 200) :]
        last_reply = max((number for number, each in enumerate(messages) if each["role"] == "assistant"), default=-1)
        # A run on a thread that ends with a reply answers its last question again.
        messages = messages if last_reply < len(messages) - 1 else messages[:last_reply]
        last_reply = max((number for number, each in enumerate(messages) if each["role"] == "assistant"), default=-1)
        self._asked = messages[last_reply + 1 :]
        for each in self._asked:
            objects.change(MESSAGE, each["id"], self._thread, lambda old: {"_runs": [*old.get("_runs", ()), run["id"]]})
        said = [Said("system", run["instructions"])]
        said += [
            Said(each["role"], each["content"][0]["text"]["value"], each.get("tedder", {}).get("trace", ""))
            for each in messages
        ]
        for each in run["_results"]:
            said.append(
                Said(
                    "tool",
                    each["function"]["output"],
                    call=ToolCall(each["id"], each["function"]["name"], each["function"]["arguments"]),
                )
            )
        limits = (run["max_prompt_tokens"], run["max_completion_tokens"])
        left = [
            None if limit is None else max(0, limit - spent) for limit, spent in zip(limits, run["_spent"], strict=True)
        ]
        functions = functions_of(run["tools"], run["tool_choice"]) if len(run["_results"]) < MOST_RESULTS else []
        query = Query(said, run["_stores"], None, functions, left[0], left[1], run["temperature"])
        query.guest, query.work = self._visitor.scope.guest_in(self._thread).user, (RUN, run["id"], self._thread)
        return query

    def _begin(self, kind: str, details: object) -> Data:
        names = {"run_id": self._run["id"], "thread_id": self._thread, "assistant_id": self._run["assistant_id"]}
        step = new(STEP, "step_", **names, type=kind, status="in_progress", step_details={"type": kind, kind: details})
        self._steps.append(step)
        for event in ("created", "in_progress"):
            self._events.send(f"{STEP}.{event}", step)
        return step

    def _call(self, step: Data, calls: list[Data]) -> None:
        for number, call in enumerate(calls):
            delta = {"step_details": {"type": "tool_calls", "tool_calls": [call | {"index": number}]}}
            self._events.send(f"{STEP}.delta", {"id": step["id"], "object": f"{STEP}.delta", "delta": delta})
        step["step_details"]["tool_calls"] = calls

    def _complete(self, step: Data) -> None:
        step |= {"status": "completed", "completed_at": now()}
        self._events.send(f"{STEP}.completed", step)

    def _begin_search(self) -> Data:
        if self._search is None:
            self._search = self._begin("tool_calls", [])
            self._call(self._search, [{"id": new_id("call_"), "type": "file_search", "file_search": {}}])
        return self._search

    def _say(self, text: str, notes: list[Data] | None = None) -> Data:
        if self._message is None:
            names = {"assistant_id": self._run["assistant_id"], "run_id": self._run["id"]}
            self._message = message_of(
                self._thread, "assistant", "", **names, status="in_progress", content=[], completed_at=None
            )
            self._begin("message_creation", {"message_id": self._message["id"]})
            for event in ("created", "in_progress"):
                self._events.send(f"{MESSAGE}.{event}", self._message)
        if text or notes:
            numbered = {"annotations": [note | {"index": number} for number, note in enumerate(notes or ())]}
            delta = {"content": [{"index": 0, "type": "text", "text": {"value": text, **numbered}}]}
            self._events.send(
                f"{MESSAGE}.delta", {"id": self._message["id"], "object": f"{MESSAGE}.delta", "delta": delta}
            )
        return self._message

    def _draft(self, draft: str) -> None:
        if self._run["_stores"]:
            self._begin_search()
        self._say(self._telling.draft(draft))

    def _finished(self, outcome: Outcome) -> Data:
        """The fields that the run now has."""
        reply, usage = outcome.reply, outcome.reply.answer.usage
        if self._search or reply.retrieved:
            results = [
                {
                    "file_id": each["file_id"],
                    "file_name": each["filename"],
                    "score": each["score"],
                    "content": [{"type": "text", "text": text}],
                }
                for each, text in outcome.results()
            ]
            (search := self._begin_search())["step_details"]["tool_calls"][0]["file_search"] = {"results": results}
            self._complete(search)
        if self._message or not reply.api_call.calls:
            self._finish_message(outcome)
        read, written = self._run["_spent"][0] + usage.input_tokens, self._run["_spent"][1] + usage.output_tokens
        if calls := outcome.calls():
            self._call(step := self._begin("tool_calls", []), calls)
            action = {"type": "submit_tool_outputs", "submit_tool_outputs": {"tool_calls": calls}}
            return {
                "status": PAUSED,
                "required_action": action,
                "expires_at": now() + WAIT_FOR_OUTPUTS,
                "_step": step["id"],
                "_spent": [read, written],
            }
        self._steps[-1]["usage"] = outcome.usage("prompt_tokens", "completion_tokens")
        total = {"usage": usage_of(read, written)}
        if outcome.cut_by:
            reason = "max_completion_tokens" if outcome.cut_by == "output" else "max_prompt_tokens"
            return total | {"status": "incomplete", "incomplete_details": {"reason": reason}}
        return total | {"status": "completed", "completed_at": now()}

    def _finish_message(self, outcome: Outcome) -> None:
        reply, telling, notes = outcome.reply, self._telling, []
        added = "" if reply.api_call.calls else telling.finish(reply.answer.answer, len(reply.cited))
        for number, start in (each for each in telling.places if each[0] <= len(reply.cited)):
            place = {"text": telling.mark(number), "start_index": start, "end_index": start + len(telling.mark(number))}
            citation = {"file_id": reply.cited[number - 1], "quote": reply.answer.citations[number - 1].quote}
            notes.append({"type": "file_citation", **place, "file_citation": citation})
        message = self._say(added, notes)
        message |= {
            "content": [{"type": "text", "text": {"value": telling.text, "annotations": notes}}],
            "tedder": outcome.extra(),
        }
        message |= (
            {"status": "incomplete", "incomplete_details": {"reason": "max_tokens"}}
            if outcome.cut_by
            else {"status": "completed", "completed_at": now()}
        )
        self._events.send(f"{MESSAGE}.{message['status']}", message)
        self._complete(next(each for each in self._steps if each["type"] == "message_creation"))

    def _keep(self, fields: Data, outcome: Outcome) -> None:
        """The run ends last, so that whoever sees it ended finds its message."""
        objects, trace = self._visitor.objects, outcome.reply.answer.trace
        if (objects.get(RUN, self._run["id"], self._thread) or {}).get("status") not in ACTIVE:
            return
        objects.add(*self._steps, parent=self._run["id"], trace=trace)
        objects.add(*filter(None, [self._message]), parent=self._thread, trace=trace)
        for each in self._asked:
            if outcome.reply.api_call.is_secret:
                objects.remove(MESSAGE, each["id"], self._thread)
            else:
                objects.change(MESSAGE, each["id"], self._thread, lambda _: {}, trace)
        holds_words = outcome.reply.api_call.calls or self._run["_results"]
        ended = end(self._visitor, self._run, fields, self._thread, trace if holds_words else None)
        if not ended and not objects.get(RUN, self._run["id"], self._thread):  # It was deleted just now.
            Exchanges(objects.database).erase([trace], Echoes)
