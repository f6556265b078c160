"""The runs of a thread, and their steps."""

import asyncio
from typing import Any, Literal

from fastapi import APIRouter
from pydantic import Field

from tedder.server.errors import ApiError
from tedder.server.openai import assistants
from tedder.server.openai.assistants import NewMessage, NewThread, Resources, require_idle, stores_of
from tedder.server.openai.bodies import RUN, Body, Paging, WithMetadata, new, now, page, shown
from tedder.server.openai.exchange import functions_of, require_text
from tedder.server.openai.runner import STEP, Running
from tedder.server.openai.streams import Events
from tedder.server.openai.unfinished import PAUSED, cancel, settled
from tedder.server.visitor import Visiting, Visitor
from tedder.store.objects import Data

routes = APIRouter(prefix="/threads")

_UNSET = "started_at expires_at completed_at failed_at cancelled_at last_error required_action incomplete_details usage"


class Truncation(Body):
    type: Literal["auto", "last_messages"] = "auto"
    last_messages: int | None = Field(default=None, ge=1)


class NewRun(WithMetadata):
    ignored = "reasoning_effort top_p parallel_tool_calls"
    assistant_id: str
    model: str | None = None
    instructions: str | None = None
    additional_instructions: str | None = None
    additional_messages: list[NewMessage] = Field(default=[], max_length=200)
    tools: list[Data] | None = None
    tool_choice: Any = "auto"
    temperature: float | None = Field(default=None, ge=0, le=2)
    max_prompt_tokens: int | None = Field(default=None, ge=1)
    max_completion_tokens: int | None = Field(default=None, ge=1)
    truncation_strategy: Truncation = Truncation()
    response_format: Any = "auto"
    stream: bool = False


class NewThreadAndRun(NewRun):
    thread: NewThread = NewThread()
    tool_resources: Resources | None = None


class Output(Body):
    tool_call_id: str
    output: str = ""


class Outputs(Body):
    tool_outputs: list[Output]
    stream: bool = False


@routes.post("/runs", response_model=None)
async def create_thread_and_run(body: NewThreadAndRun, visitor: Visiting) -> Any:
    await asyncio.to_thread(_assistant, visitor, body)
    thread, events = await asyncio.to_thread(assistants.create_thread, visitor, body.thread), Events(body.stream)
    events.send("thread.created", thread)
    return _started(
        visitor, await asyncio.to_thread(_new_run, visitor, thread["id"], body, body.tool_resources), events
    )


@routes.post("/{thread}/runs", response_model=None)
async def create(thread: str, body: NewRun, visitor: Visiting) -> Any:
    return _started(visitor, await asyncio.to_thread(_new_run, visitor, thread, body, None), Events(body.stream))


@routes.get("/{thread}/runs")
def list_runs(thread: str, visitor: Visiting, paging: Paging) -> Data:
    visitor.find("thread", thread)
    return page(visitor, RUN, paging, thread, show=lambda each: shown(settled(visitor, each, thread)))


@routes.get("/{thread}/runs/{name}")
def retrieve(thread: str, name: str, visitor: Visiting) -> Data:
    return shown(settled(visitor, visitor.find(RUN, name, thread), thread))


@routes.post("/{thread}/runs/{name}")
def update(thread: str, name: str, body: WithMetadata, visitor: Visiting) -> Data:
    return shown(visitor.update(RUN, name, body.given(), thread))


@routes.post("/{thread}/runs/{name}/cancel")
async def cancel_run(thread: str, name: str, visitor: Visiting) -> Data:
    return shown(await cancel(visitor, RUN, name, thread))


@routes.post("/{thread}/runs/{name}/submit_tool_outputs", response_model=None)
async def submit_tool_outputs(thread: str, name: str, body: Outputs, visitor: Visiting) -> Any:
    events = Events(body.stream)
    run, step = await asyncio.to_thread(_resumed, visitor, thread, name, body)
    events.send(f"{STEP}.completed", shown(step))
    return _started(visitor, run, events)


@routes.get("/{thread}/runs/{name}/steps")
def list_steps(thread: str, name: str, visitor: Visiting, paging: Paging) -> Data:
    retrieve(thread, name, visitor)
    return page(visitor, STEP, paging, name)


@routes.get("/{thread}/runs/{name}/steps/{step}")
def retrieve_step(thread: str, name: str, step: str, visitor: Visiting) -> Data:
    retrieve(thread, name, visitor)
    return shown(visitor.find(STEP, step, name))


def _started(visitor: Visitor, run: Data, events: Events) -> Any:
    work = visitor.start(run["id"], Running(visitor, run, events).run())
    return events.response(work) if events.is_wanted else shown(run)


def _assistant(visitor: Visitor, body: NewRun) -> Data:
    """As this run's fields change it."""
    assistant = visitor.find("assistant", body.assistant_id) | body.model_dump(
        include={"model", "instructions", "tools", "temperature"}, exclude_none=True
    )
    require_text(body.response_format, "response_format")
    functions_of(assistant["tools"], body.tool_choice)
    return assistant


def _new_run(visitor: Visitor, name: str, body: NewRun, resources: Resources | None) -> Data:
    assistant = _assistant(visitor, body)
    assistant |= {"tool_resources": assistants.resources_of(visitor, resources)} if resources else {}
    assistants.check_messages(visitor, body.additional_messages)
    require_idle(visitor, thread := visitor.find("thread", name))
    run = new(
        RUN,
        "run_",
        thread_id=name,
        status="queued",
        parallel_tool_calls=True,
        **{each: assistant[each] for each in ("model", "tools", "temperature")},
    )
    run |= body.model_dump(
        include={
            "assistant_id",
            "metadata",
            "tool_choice",
            "max_prompt_tokens",
            "max_completion_tokens",
            "truncation_strategy",
        }
    )
    run |= dict.fromkeys(_UNSET.split())
    run["instructions"] = "\n\n".join(filter(None, [assistant["instructions"], body.additional_instructions]))
    run |= {"_results": [], "_spent": [0, 0], "_server": visitor.site.mark}
    visitor.objects.add(run, parent=name)
    if not visitor.objects.change(
        "thread", name, "", lambda old: {"_run": run["id"]} if old.get("_run") == thread.get("_run") else None
    ):
        visitor.objects.remove(RUN, run["id"], name)
        raise ApiError(400, f"Thread {name} already has an active run. Wait for it, or cancel it.")
    for each in body.additional_messages:
        assistants.add_message(visitor, name, each)
    return visitor.update(
        RUN, run["id"], {"_stores": [*stores_of(assistant), *stores_of(visitor.find("thread", name))]}, name
    )


def _resumed(visitor: Visitor, thread: str, name: str, body: Outputs) -> tuple[Data, Data]:
    """The run, and the step that the outputs complete."""
    run = settled(visitor, visitor.find(RUN, name, thread), thread)
    outputs = {each.tool_call_id: each.output for each in body.tool_outputs}
    calls = run["required_action"]["submit_tool_outputs"]["tool_calls"] if run["status"] == PAUSED else []
    if calls and outputs.keys() != {each["id"] for each in calls}:
        raise ApiError(400, f"Give one output for each of {', '.join(each['id'] for each in calls)}.", "tool_outputs")
    done = [each | {"function": each["function"] | {"output": outputs[each["id"]]}} for each in calls]
    fields: Data = {
        "status": "queued",
        "required_action": None,
        "expires_at": None,
        "_results": [*run["_results"], *done],
    }
    fields |= {"_server": visitor.site.mark, "_resumed": now()}
    resumed = visitor.objects.change(
        RUN, name, thread, lambda old: fields if calls and old["required_action"] == run["required_action"] else None
    )
    if resumed is None:
        raise ApiError(400, "This run is not waiting for tool outputs. Check its status.")
    details = {"type": "tool_calls", "tool_calls": done}
    return resumed, visitor.update(
        STEP, run["_step"], {"status": "completed", "completed_at": now(), "step_details": details}, name
    )
