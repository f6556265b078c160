"""The files of a vector store, one at a time and in batches."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import PurePosixPath
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import Field

from tedder.app.uploads import INDEX_JOB, LINK
from tedder.server.errors import ApiError
from tedder.server.openai.bodies import Attributes, Body, Paging, deleted, new, now, page, shown
from tedder.server.visitor import Visiting, Visitor
from tedder.store.objects import Data
from tedder.store.source import UPLOAD

routes = APIRouter(prefix="/vector_stores/{store_id}")

BATCH = "vector_store.files_batch"
MOST_IN_BATCH = 2000
STATES = ("in_progress", "completed", "failed", "cancelled")
SURELY_STARTED = 10
EXPIRED = "expired"
ACTIVE_SECONDS = 60
"""How stale a store's ``last_active_at`` may be, so that questions do not each write."""
State = Annotated[Literal["in_progress", "completed", "failed", "cancelled"] | None, Query(alias="filter")]


class Attributed(Body):
    attributes: Attributes = {}


class NewLink(Attributed):
    ignored = "chunking_strategy"
    file_id: str


class NewBatch(Attributed):
    ignored = "chunking_strategy"
    file_ids: list[str] = Field(default=[], max_length=MOST_IN_BATCH)
    files: list[NewLink] = Field(default=[], max_length=MOST_IN_BATCH)


def changeable(visitor: Visitor, store_id: str) -> Data:
    store = visitor.find("vector_store", store_id)
    if store["_owner"] != visitor.scope.owner:
        visitor.require_admin("change a vector store that is shared with the team")
    return store


def activity(policy: Data | None) -> Data:
    """The fields of a store with this ``expires_after`` that is being used now."""
    return {"last_active_at": now(), "expires_at": policy and now() + policy["days"] * 86_400}


def use(visitor: Visitor, store: Data) -> None:
    """Put off its expiry, or refuse if that has come."""
    if store.get("status") == EXPIRED or (store.get("expires_at") or math.inf) <= now():
        raise ApiError(400, f"Vector store {store['id']} has expired. Make another.", code="vector_store_expired")
    if store.get("expires_after") and now() - store["last_active_at"] >= ACTIVE_SECONDS:
        visitor.objects.change("vector_store", store["id"], "", lambda old: activity(old["expires_after"]))


def attach(visitor: Visitor, store: Data, wanted: Sequence[NewLink]) -> None:
    """All or none. A file that failed or was cancelled is tried again."""
    if not wanted:
        return  # The web app makes its empty store during a turn, and turns must not nest.
    use(visitor, store)
    with visitor.objects.turn(f"naming {store['id']}"):
        added = _link(visitor, store, wanted)
    for link in added:
        _queue(visitor, link)


def _link(visitor: Visitor, store: Data, wanted: Sequence[NewLink]) -> list[Data]:
    files, objects = [visitor.find("file", each.file_id) for each in wanted], visitor.objects
    present = {each["id"]: each for each in links(visitor, store["id"])}
    taken, added = {each["_location"] for each in present.values()}, []
    for file, given in zip(files, wanted, strict=True):
        if (old := present.get(file["id"])) and old["status"] in ("in_progress", "completed"):
            visitor.update(LINK, file["id"], {"attributes": given.attributes or old["attributes"]}, store["id"])
            continue
        if old:
            objects.remove(LINK, file["id"], store["id"])
        # Files of one store lie side by side, so that those of one shape make one table.
        name = PurePosixPath(file.get("_path") or file["filename"])
        names = (name.with_stem(f"{name.stem} ({number})") if number > 1 else name for number in count(1))
        location = next(place for each in names if (place := f"{UPLOAD}/{store['id']}/{each}") not in taken)
        taken.add(location)
        link = {
            "id": file["id"],
            "object": LINK,
            "created_at": now(),
            "vector_store_id": store["id"],
            "status": "in_progress",
        }
        link |= {
            "usage_bytes": 0,
            "last_error": None,
            "attributes": given.attributes,
            "chunking_strategy": {"type": "other"},
        }
        added.append(link | {"_location": location, "_file": shown(file), "_address": file.get("_address")})
    objects.add(*added, parent=store["id"], owner=store["_owner"])
    return added


def detach(visitor: Visitor, store_id: str, detached: Sequence[Data]) -> None:
    for link in detached:
        visitor.objects.remove(LINK, link["id"], store_id)
    visitor.tedder.remove_at(store_id, {link["_location"] for link in detached})
    visitor.objects.database.wipe_log()


def links(visitor: Visitor, store_id: str) -> list[Data]:
    return [_settled(visitor, each) for each in visitor.objects.all(LINK, store_id)]


def counts(found: Sequence[Data]) -> Data:
    states = Counter(each["status"] for each in found)
    return {state: states[state] for state in STATES} | {"total": len(found)}


@routes.post("/files")
def create(store_id: str, body: NewLink, visitor: Visiting) -> Data:
    attach(visitor, changeable(visitor, store_id), [body])
    return retrieve(store_id, body.file_id, visitor)


@routes.get("/files")
def list_files(store_id: str, visitor: Visiting, paging: Paging, state: State = None) -> Data:
    visitor.find("vector_store", store_id)
    links(visitor, store_id)
    return page(visitor, LINK, paging, store_id, keep=lambda each: state in (None, each["status"]))


@routes.get("/files/{file_id}")
def retrieve(store_id: str, file_id: str, visitor: Visiting) -> Data:
    return shown(_settled(visitor, visitor.find(LINK, file_id, store_id)))


@routes.post("/files/{file_id}")
def update(store_id: str, file_id: str, body: Attributed, visitor: Visiting) -> Data:
    changeable(visitor, store_id)
    return shown(visitor.update(LINK, file_id, {"attributes": body.attributes}, store_id))


@routes.delete("/files/{file_id}")
def delete(store_id: str, file_id: str, visitor: Visiting) -> Data:
    changeable(visitor, store_id)
    detach(visitor, store_id, [link := visitor.find(LINK, file_id, store_id)])
    return deleted(link)


@routes.get("/files/{file_id}/content")
def content(store_id: str, file_id: str, visitor: Visiting) -> Data:
    link = visitor.find(LINK, file_id, store_id)
    parts = [{"type": "text", "text": each.text} for each in visitor.tedder.passages(link.get("_source", 0))]
    about = {"file_id": file_id, "filename": link["_file"]["filename"], "attributes": link["attributes"]}
    return {"object": "vector_store.file_content.page", "data": parts, "has_more": False, "next_page": None, **about}


@routes.post("/file_batches")
def create_batch(store_id: str, body: NewBatch, visitor: Visiting) -> Data:
    if bool(body.file_ids) == bool(body.files):
        raise ApiError(400, "Give either file_ids or files, with at least one.", "file_ids")
    store = changeable(visitor, store_id)
    wanted = body.files or [NewLink(file_id=each, attributes=body.attributes) for each in body.file_ids]
    attach(visitor, store, wanted)
    batch = new(BATCH, "vsfb_", vector_store_id=store_id, _files=[each.file_id for each in wanted])
    visitor.objects.add(batch, parent=store_id, owner=store["_owner"])
    return retrieve_batch(store_id, batch["id"], visitor)


@routes.get("/file_batches/{batch_id}")
def retrieve_batch(store_id: str, batch_id: str, visitor: Visiting) -> Data:
    batch = visitor.find(BATCH, batch_id, store_id)
    own = set(batch["_files"])
    states = counts([each for each in links(visitor, store_id) if each["id"] in own])
    has_failed = states["failed"] == states["total"] > 0
    status = (
        "cancelled"
        if states["cancelled"]
        else "in_progress"
        if states["in_progress"]
        else "failed"
        if has_failed
        else "completed"
    )
    return shown(batch) | {"status": status, "file_counts": states}


@routes.get("/file_batches/{batch_id}/files")
def batch_files(store_id: str, batch_id: str, visitor: Visiting, paging: Paging, state: State = None) -> Data:
    own = set(visitor.find(BATCH, batch_id, store_id)["_files"])
    return page(
        visitor, LINK, paging, store_id, keep=lambda each: each["id"] in own and state in (None, each["status"])
    )


@routes.post("/file_batches/{batch_id}/cancel")
def cancel_batch(store_id: str, batch_id: str, visitor: Visiting) -> Data:
    changeable(visitor, store_id)
    for name in reversed(visitor.find(BATCH, batch_id, store_id)["_files"]):
        visitor.objects.change(
            LINK, name, store_id, lambda link: {"status": "cancelled"} if link["status"] == "in_progress" else None
        )
    return retrieve_batch(store_id, batch_id, visitor)


def _queue(visitor: Visitor, link: Data) -> None:
    job = visitor.tedder.queue(INDEX_JOB, {"store": link["vector_store_id"], "file": link["id"]})
    visitor.objects.change(LINK, link["id"], link["vector_store_id"], lambda _: {"_job": job})


def _settled(visitor: Visitor, link: Data) -> Data:
    """A file whose job was never queued gets one, and one whose job gave up has failed."""
    if link["status"] != "in_progress" or now() - link["created_at"] < SURELY_STARTED:
        return link
    if "_job" not in link:
        if visitor.objects.get("file", link["id"]):
            _queue(visitor, link)
        return link
    if visitor.tedder.job_state(link["_job"]) not in ("failed", "done"):
        return link
    failed = {
        "status": "failed",
        "last_error": {"code": "server_error", "message": "Indexing gave up. Attach it again."},
    }
    return (
        visitor.objects.change(
            LINK, link["id"], link["vector_store_id"], lambda old: failed if old["status"] == "in_progress" else {}
        )
        or link
    )
