"""``/assistants``, ``/threads`` and their messages."""

from typing import Any, Literal

from fastapi import APIRouter
from pydantic import Field

from tedder.server.errors import ApiError
from tedder.server.openai import stores
from tedder.server.openai.bodies import MESSAGE, RUN, Body, Paging, WithMetadata, deleted, new, now, page, shown
from tedder.server.openai.erasure import erase
from tedder.server.openai.exchange import functions_of, require_text, text_of
from tedder.server.openai.store_files import NewLink, attach, changeable
from tedder.server.openai.unfinished import ACTIVE, PAUSED, settled
from tedder.server.visitor import Visiting, Visitor
from tedder.store.objects import Data
from tedder.store.source import OF_A_THREAD

routes = APIRouter()


class Stores(Body):
    vector_store_ids: list[str] = Field(default=[], max_length=20)
    vector_stores: list[stores.NewStore] = Field(default=[], max_length=1)


class Resources(Body):
    ignored = "code_interpreter"
    file_search: Stores = Stores()


class WithResources(WithMetadata):
    tool_resources: Resources = Resources()


class AssistantChange(WithResources):
    ignored = "reasoning_effort top_p"
    nullable = "name description instructions temperature"
    model: str = "tedder"
    name: str | None = Field(default=None, max_length=256)
    description: str | None = Field(default=None, max_length=512)
    instructions: str | None = Field(default=None, max_length=256_000)
    tools: list[Data] = []
    temperature: float | None = Field(default=None, ge=0, le=2)
    response_format: Any = "auto"


class Attachment(Body):
    file_id: str
    tools: list[dict[Literal["type"], Literal["file_search"]]] = []


class NewMessage(WithMetadata):
    role: Literal["user", "assistant"]
    content: Any
    attachments: list[Attachment] = Field(default=[], max_length=20)


class NewThread(WithResources):
    messages: list[NewMessage] = Field(default=[], max_length=200)


def resources_of(visitor: Visitor, given: Resources) -> Data:
    """With any store that is described there made."""
    for name in given.file_search.vector_store_ids:
        stores.require_store(visitor, name)
    names = [
        *given.file_search.vector_store_ids,
        *(stores.create(each, visitor)["id"] for each in given.file_search.vector_stores),
    ]
    return {"file_search": {"vector_store_ids": names}} if names else {}


def stores_of(found: Data) -> list[str]:
    return list(found["tool_resources"].get("file_search", {}).get("vector_store_ids", []))


def message_of(thread: str, role: str, text: str, **fields: Any) -> Data:
    content = [{"type": "text", "text": {"value": text, "annotations": []}}]
    made = new(MESSAGE, "msg_", thread_id=thread, role=role, content=content, status="completed", completed_at=now())
    return made | {"assistant_id": None, "run_id": None, "attachments": [], "metadata": {}} | fields


def require_idle(visitor: Visitor, thread: Data) -> None:
    last = visitor.objects.get(RUN, thread.get("_run", ""), thread["id"])
    if last and settled(visitor, last, thread["id"])["status"] in (*ACTIVE, PAUSED):
        raise ApiError(400, f"Thread {thread['id']} already has an active run {last['id']}. Wait for it, or cancel it.")


def check_messages(visitor: Visitor, given: list[NewMessage]) -> None:
    for each in given:
        if not text_of(each.content, "content").strip():
            raise ApiError(400, "A message must have some text.", "content")
        for attachment in each.attachments:
            visitor.find("file", attachment.file_id)


@routes.post("/assistants")
def create_assistant(body: AssistantChange, visitor: Visiting) -> Data:
    visitor.objects.add(made := new("assistant", "asst_", **_checked(visitor, body, body.model_dump())))
    return made


@routes.get("/assistants")
def list_assistants(visitor: Visiting, paging: Paging) -> Data:
    return page(visitor, "assistant", paging)


@routes.get("/assistants/{name}")
def retrieve_assistant(name: str, visitor: Visiting) -> Data:
    return shown(visitor.find("assistant", name))


@routes.post("/assistants/{name}")
def update_assistant(name: str, body: AssistantChange, visitor: Visiting) -> Data:
    visitor.find("assistant", name)
    return shown(visitor.update("assistant", name, _checked(visitor, body, body.given())))


@routes.delete("/assistants/{name}")
def delete_assistant(name: str, visitor: Visiting) -> Data:
    erase(visitor, found := visitor.find("assistant", name))
    return deleted(found)


@routes.post("/threads")
def create_thread(visitor: Visiting, body: NewThread = NewThread()) -> Data:  # noqa: B008
    check_messages(visitor, body.messages)
    made = new("thread", "thread_", metadata=body.metadata, tool_resources=resources_of(visitor, body.tool_resources))
    visitor.objects.add(made)
    for each in body.messages:
        create_message(made["id"], each, visitor)
    return retrieve_thread(made["id"], visitor)


@routes.get("/threads/{thread}")
def retrieve_thread(thread: str, visitor: Visiting) -> Data:
    return shown(visitor.find("thread", thread))


@routes.post("/threads/{thread}")
def update_thread(thread: str, body: WithResources, visitor: Visiting) -> Data:
    visitor.find("thread", thread)
    return shown(visitor.update("thread", thread, _with_resources(visitor, body, body.given())))


@routes.delete("/threads/{thread}")
def delete_thread(thread: str, visitor: Visiting) -> Data:
    found = visitor.find("thread", thread)
    in_use = {name for each in visitor.objects.all("assistant") for name in stores_of(each)}
    if visitor.objects.get("vector_store", found.get("_store", "")) and found["_store"] not in in_use:
        stores.delete(found["_store"], visitor)
    erase(visitor, found)
    return deleted(found)


@routes.post("/threads/{thread}/messages")
def create_message(thread: str, body: NewMessage, visitor: Visiting) -> Data:
    require_idle(visitor, visitor.find("thread", thread))
    check_messages(visitor, [body])
    return add_message(visitor, thread, body)


def add_message(visitor: Visitor, thread: str, body: NewMessage) -> Data:
    found = visitor.find("thread", thread)
    if body.attachments:
        attach(visitor, _own_store(visitor, found), [NewLink(file_id=each.file_id) for each in body.attachments])
    made = message_of(
        thread, body.role, text_of(body.content, "content"), **body.model_dump(include={"metadata", "attachments"})
    )
    visitor.objects.add(made, parent=thread)
    return made


@routes.get("/threads/{thread}/messages")
def list_messages(thread: str, visitor: Visiting, paging: Paging, run_id: str | None = None) -> Data:
    visitor.find("thread", thread)
    return page(visitor, MESSAGE, paging, thread, keep=lambda each: run_id in (None, each["run_id"]))


@routes.get("/threads/{thread}/messages/{name}")
def retrieve_message(thread: str, name: str, visitor: Visiting) -> Data:
    return shown(visitor.find(MESSAGE, name, thread))


@routes.post("/threads/{thread}/messages/{name}")
def update_message(thread: str, name: str, body: WithMetadata, visitor: Visiting) -> Data:
    return shown(visitor.update(MESSAGE, name, body.given(), thread))


@routes.delete("/threads/{thread}/messages/{name}")
def delete_message(thread: str, name: str, visitor: Visiting) -> Data:
    erase(visitor, found := visitor.find(MESSAGE, name, thread), thread)
    return deleted(found)


def _checked(visitor: Visitor, body: AssistantChange, fields: Data) -> Data:
    require_text(body.response_format, "response_format")
    functions_of(body.tools, "auto")
    return _with_resources(visitor, body, fields)


def _with_resources(visitor: Visitor, body: WithResources, fields: Data) -> Data:
    return fields | (
        {"tool_resources": resources_of(visitor, body.tool_resources)} if "tool_resources" in fields else {}
    )


def _own_store(visitor: Visitor, thread: Data) -> Data:
    """Attachments go into the thread's store if that is this user's, and otherwise into one made for them."""
    names = stores_of(thread)
    for store in filter(None, (visitor.objects.get("vector_store", name) for name in names)):
        if store["_owner"] == visitor.scope.owner:
            return store
    made = stores.make(stores.NewStore(name=f"Attachments of {thread['id']}"), visitor, OF_A_THREAD)["id"]
    visitor.update(
        "thread",
        thread["id"],
        {"tool_resources": {"file_search": {"vector_store_ids": [*names, made]}}, "_store": made},
    )
    return changeable(visitor, made)
