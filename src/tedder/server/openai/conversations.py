"""``/conversations``."""

from fastapi import APIRouter
from pydantic import Field

from tedder.server.openai import input_files
from tedder.server.openai.bodies import ITEM, Body, Paging, WithMetadata, deleted, listed, new, page, shown
from tedder.server.openai.erasure import erase
from tedder.server.openai.guests import GUEST, FromSomeone
from tedder.server.openai.items import items_from, shown_item, stored
from tedder.server.visitor import Visiting, Visitor
from tedder.store.objects import Data

routes = APIRouter(prefix="/conversations")

KIND = "conversation"


class NewItems(Body):
    items: list[Data] = Field(default=[], max_length=20)


class NewConversation(NewItems, WithMetadata, FromSomeone):
    pass


@routes.post("")
def create(visitor: Visiting, body: NewConversation = NewConversation()) -> Data:  # noqa: B008
    guest, made = body.guest(visitor), new(KIND, "conv_", metadata=body.metadata)
    items = items_from(visitor, body.items, "items", guest)
    visitor.objects.add(made | {GUEST: guest})
    _keep(visitor, items, made["id"])
    return made


@routes.get("/{name}")
def retrieve(name: str, visitor: Visiting) -> Data:
    return shown(visitor.find(KIND, name))


@routes.post("/{name}")
def update(name: str, body: WithMetadata, visitor: Visiting) -> Data:
    return shown(visitor.update(KIND, name, body.given()))


@routes.delete("/{name}")
def delete(name: str, visitor: Visiting) -> Data:
    erase(visitor, found := visitor.find(KIND, name))
    return deleted(found)


@routes.post("/{name}/items")
def add_items(name: str, body: NewItems, visitor: Visiting) -> Data:
    items = items_from(visitor, body.items, "items", visitor.find(KIND, name).get(GUEST))
    _keep(visitor, items, name)
    return listed(list(map(shown_item, items)))


@routes.get("/{name}/items")
def list_items(name: str, visitor: Visiting, paging: Paging) -> Data:
    visitor.find(KIND, name)
    return page(visitor, ITEM, paging, name, show=shown_item)


@routes.get("/{name}/items/{item_id}")
def retrieve_item(name: str, item_id: str, visitor: Visiting) -> Data:
    return shown_item(visitor.find(ITEM, item_id, name))


@routes.delete("/{name}/items/{item_id}")
def delete_item(name: str, item_id: str, visitor: Visiting) -> Data:
    erase(visitor, visitor.find(ITEM, item_id, name), name)
    return retrieve(name, visitor)


def _keep(visitor: Visitor, items: list[Data], name: str) -> None:
    """The copy of an earlier reply is erased with its exchange."""
    for item in items:
        visitor.objects.add(stored(item), parent=name, trace=item.get("_trace"))
    input_files.keep(visitor, items)
