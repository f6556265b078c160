"""Adding, listing, reading and removing sources. What is dropped in goes the way of any other upload."""

import io
import mimetypes
from collections import Counter
from dataclasses import replace
from pathlib import PurePath
from typing import Annotated, Any
from urllib.parse import unquote, urlsplit

from anyio import from_thread
from fastapi import APIRouter, Query
from pydantic import Field

from tedder.app.uploads import ATTACHMENTS, LINK
from tedder.core.errors import without_paths
from tedder.core.scope import TEAM
from tedder.jobs.outbound import Outbound
from tedder.server.errors import ApiError
from tedder.server.openai import files, stores
from tedder.server.openai.bodies import Body
from tedder.server.openai.store_files import NewLink, attach, changeable, detach, links
from tedder.server.tasks import file_id
from tedder.server.visitor import Visiting, Visitor
from tedder.server.web import tasks
from tedder.server.web.tasks import PAGE, Json
from tedder.store.objects import Data
from tedder.store.source import UPLOAD, Source

routes = APIRouter(prefix="/api/sources")

Offset = Annotated[int, Query(ge=0)]


class NewSource(Body):
    file_id: str = ""
    url: str = Field(default="", max_length=4000)
    shared: bool = False


class Place(Body):
    quote: str = ""
    page: int | None = Field(default=None, ge=1)
    line: int | None = None
    offset: int | None = Field(default=None, ge=0)


@routes.get("")
def list_sources(visitor: Visiting, q: str = "", offset: Offset = 0) -> Json:
    """The newest first, after those that are not in yet."""
    waiting = [
        each for store in _own_stores(visitor) for each in links(visitor, store["id"]) if each["status"] != "completed"
    ]
    ready = sorted(visitor.tedder.files(), key=lambda each: -each.id)
    taken = {each.root for each in ready}
    waiting = [each for each in reversed(waiting) if UPLOAD + each["id"] not in taken]
    found: list[Any] = [each for each in waiting if q.casefold() in each["_file"]["filename"].casefold()]
    found += [each for each in ready if q.casefold() in each.name.casefold()]
    offset = min(offset, max(0, len(found) - 1) // PAGE * PAGE)
    names = Counter(each.name for each in ready)
    shown = [
        _of_source(each, visitor, names[each.name] > 1) if isinstance(each, Source) else _of_link(each, visitor)
        for each in found[offset : offset + PAGE]
    ]
    return {
        "sources": shown,
        "offset": offset,
        "total": len(found),
        "size": PAGE,
        "busy": any(each["status"] == "in_progress" for each in waiting),
    }


@routes.post("")
def add(body: NewSource, visitor: Visiting) -> Json:
    """A file of the same name is replaced, unless the new one cannot be read."""
    with visitor.objects.turn("web store"):
        store = _store(visitor, body.shared)
    file = _fetched(visitor, body.url) if body.url else visitor.find("file", body.file_id)
    namesakes = [each for each in links(visitor, store["id"]) if each["_file"]["filename"] == file["filename"]]
    older = [each for each in namesakes if each["id"] != file["id"]]
    is_at_stake = any(each["status"] != "failed" for each in older)
    if is_at_stake and (problem := from_thread.run(visitor.call, tasks.reading_problem, file)):
        if not visitor.objects.named(LINK, file["id"]):
            visitor.objects.remove_file(file)
        raise ApiError(400, f"{problem} The earlier file of that name is kept.")
    for old in older:
        _remove_upload(visitor, old)
    attach(visitor, store, [NewLink(file_id=file["id"])])
    return {"key": file["id"]}


@routes.delete("/{key}")
def remove(key: str, visitor: Visiting) -> Json:
    found = visitor.objects.named(LINK, key)
    for link in found:
        _remove_upload(visitor, link)
    if not found:
        source = tasks.source_by(visitor.tedder, key)
        if source.owner == TEAM:
            visitor.require_admin("remove a source of the team's")
        if source.is_upload and source.collection != ATTACHMENTS:
            raise ApiError(400, "Remove an upload by its file id.")
        if file := visitor.objects.get("file", file_id(source)):
            visitor.objects.remove_file(file)
        visitor.tedder.remove_at(source.collection, {source.location}, source.owner)
    return {}


@routes.post("/{key}/reading")
async def reading(key: str, body: Place, visitor: Visiting) -> Any:
    return await visitor.call(tasks.reading, key, body.quote, body.page, body.line, body.offset)


@routes.post("/{key}/picture")
async def picture(key: str, body: Place, visitor: Visiting) -> Any:
    return await visitor.call(tasks.picture, key, body.page or 1, body.quote)


@routes.get("/{key}/tables")
async def tables(key: str, visitor: Visiting) -> Any:
    return await visitor.call(tasks.tables, key)


def _own_stores(visitor: Visitor) -> list[Data]:
    return [each for each in visitor.objects.all("vector_store") if each["metadata"].get("from") == "web"]


def _store(visitor: Visitor, is_shared: bool) -> Data:
    found = next((each for each in _own_stores(visitor) if (each["_owner"] == TEAM) == is_shared), None)
    metadata = {"from": "web"} | ({"shared": "team"} if is_shared else {})
    return changeable(
        visitor, (found or stores.create(stores.NewStore(name="Uploads", metadata=metadata), visitor))["id"]
    )


def _remove_upload(visitor: Visitor, link: Data) -> None:
    changeable(visitor, link["vector_store_id"])
    detach(visitor, link["vector_store_id"], [link])
    if not visitor.objects.named(LINK, link["id"]) and (file := visitor.objects.get("file", link["id"])):
        visitor.objects.remove_file(file)


def _fetched(visitor: Visitor, url: str) -> Data:
    """An admin may name any public host, as at the command line. Others keep to the operator's list."""
    settings = visitor.tedder.settings
    page = Outbound(replace(settings, allowed_hosts=settings.allowed_hosts + (" *" if visitor.is_admin else ""))).get(
        url.strip()
    )
    if not page.data:
        raise ApiError(400, "That page is empty. Check the address.")
    parts = urlsplit(page.url)
    name = " ".join(filter(None, [parts.netloc.rpartition("@")[2], *unquote(parts.path).split("/"), parts.query]))
    ending = mimetypes.guess_extension((page.media_type or "").partition(";")[0].strip()) or ""
    is_named = PurePath(parts.path).suffix and not parts.query and ending != ".html"
    return files.stored(
        visitor, name if is_named or name.endswith(ending) else name + ending, io.BytesIO(page.data), "assistants"
    )


def _of_source(source: Source, visitor: Visitor, has_namesake: bool) -> Json:
    """Only an admin is told the folder that tells it from a namesake."""
    key = file_id(source)
    problems = map(without_paths, filter(None, [source.reason, *source.warnings]))
    counts = {"passages": source.passages, "embedded": source.embedded, "tables": source.tables or 0}
    rights = {"shared": source.owner == TEAM, "removable": source.owner != TEAM or visitor.is_admin}
    folder = PurePath(source.location).parent.name if has_namesake and visitor.is_admin and not source.is_upload else ""
    about = {"key": key, "name": source.name, "folder": folder, "state": source.state}
    return {**about, "problems": list(problems), **counts, **rights}


def _of_link(link: Data, visitor: Visitor) -> Json:
    problems = [link["last_error"]["message"]] if link["last_error"] else []
    state = "reading" if link["status"] == "in_progress" else "failed"
    return {
        "key": link["id"],
        "name": link["_file"]["filename"],
        "state": state,
        "problems": problems,
        "shared": link["_owner"] == TEAM,
        "removable": link["_owner"] != TEAM or visitor.is_admin,
    }
