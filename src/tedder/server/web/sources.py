"""Listing and removing sources."""

from collections import Counter
from pathlib import PurePath
from typing import Annotated, Any

from fastapi import APIRouter, Query

from tedder.app.uploads import ATTACHMENTS, LINK, address_of, shown_name, upload_path
from tedder.core.advice import notice_for_the_web
from tedder.core.errors import without_paths
from tedder.core.scope import TEAM
from tedder.knowledge.copies import stand_ins
from tedder.server.errors import ApiError
from tedder.server.openai.store_files import changeable, detach, links
from tedder.server.tasks import file_id
from tedder.server.visitor import Visiting, Visitor
from tedder.server.web import tasks
from tedder.server.web.tasks import PAGE, Json
from tedder.store.objects import Data
from tedder.store.source import UPLOAD, Source, is_url

routes = APIRouter(prefix="/api/sources")

Offset = Annotated[int, Query(ge=0)]


@routes.get("")
def list_sources(visitor: Visiting, q: str = "", offset: Offset = 0) -> Json:
    """The newest first, after those that are not in yet."""
    uploads = _uploads(visitor)
    ready = sorted(visitor.tedder.files(), key=lambda each: -each.id)
    taken, addresses = {each.root for each in ready}, {each["_location"]: each.get("_address") for each in uploads}
    waiting = [each for each in reversed(uploads) if each["status"] != "completed" and UPLOAD + each["id"] not in taken]

    def is_wanted(location: str) -> bool:
        name = upload_path(location) if location.startswith(UPLOAD) else PurePath(location).name
        return q.casefold() in (location if is_url(location) else f"{name} {addresses.get(location) or ''}").casefold()

    found: list[Any] = [each for each in waiting if is_wanted(each["_location"])]
    found += [each for each in ready if is_wanted(each.location)]
    offset = min(offset, max(0, len(found) - 1) // PAGE * PAGE)
    names, aside = Counter(each.name for each in ready), stand_ins(visitor.objects, ready)
    shown = [
        _of_source(it, visitor, names[it.name] > 1, aside.get(it.id))
        if isinstance(it, Source)
        else _of_link(it, visitor)
        for it in found[offset : offset + PAGE]
    ]
    folders = Counter((_folder_of(each), each["_owner"]) for each in uploads if is_wanted(each["_location"]))
    return {
        "sources": shown,
        "folders": [
            {"name": name, "files": files, **_rights(owner, visitor)}
            for (name, owner), files in folders.items()
            if name
        ],
        "has_tables": any(each.tables for each in ready),
        "offset": offset,
        "total": len(found),
        "size": PAGE,
        "busy": any(each["status"] == "in_progress" for each in waiting),
    }


@routes.delete("")
def remove_folder(visitor: Visiting, folder: Annotated[str, Query(min_length=1)], shared: bool = False) -> Json:
    """All that was dropped in one folder or archive."""
    for link in _uploads(visitor):
        if (_folder_of(link), link["_owner"] == TEAM) == (folder, shared):
            remove_upload(visitor, link)
    return {}


@routes.delete("/{key}")
def remove(key: str, visitor: Visiting) -> Json:
    found = visitor.objects.named(LINK, key)
    for link in found:
        remove_upload(visitor, link)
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


def own_stores(visitor: Visitor) -> list[Data]:
    """Those that the web app keeps its uploads in."""
    return [each for each in visitor.objects.all("vector_store") if each["metadata"].get("from") == "web"]


def remove_upload(visitor: Visitor, link: Data) -> None:
    changeable(visitor, link["vector_store_id"])
    detach(visitor, link["vector_store_id"], [link])
    if not visitor.objects.named(LINK, link["id"]) and (file := visitor.objects.get("file", link["id"])):
        visitor.objects.remove_file(file)


def label_of(source: Source, visitor: Visitor, has_namesake: bool) -> str:
    """Only an admin is told the server's folder that tells it from a namesake."""
    is_told = has_namesake and visitor.is_admin and not (source.is_upload or is_url(source.location))
    return "/".join(PurePath(source.location).parts[-2:]) if is_told else shown_name(source, visitor.objects)


def _uploads(visitor: Visitor) -> list[Data]:
    return [each for store in own_stores(visitor) for each in links(visitor, store["id"])]


def _folder_of(link: Data) -> str:
    folder, slash, _ = upload_path(link["_location"]).partition("/")
    return folder if slash else ""


def _rights(owner: str, visitor: Visitor) -> Json:
    return {"shared": owner == TEAM, "removable": owner != TEAM or visitor.is_admin}


def _of_source(source: Source, visitor: Visitor, has_namesake: bool, stand_in: Source | None) -> Json:
    return {
        "key": file_id(source),
        "name": label_of(source, visitor, has_namesake),
        "address": address_of(source, visitor.objects),
        "state": "replaced" if stand_in else source.state,
        "replaced_by": stand_in and {"name": shown_name(stand_in, visitor.objects), "shared": stand_in.owner == TEAM},
        "problems": [notice_for_the_web(without_paths(each)) for each in (source.reason, *source.warnings) if each],
        "passages": source.passages,
        "embedded": source.embedded,
        "tables": 0 if stand_in else source.tables or 0,
        **_rights(source.owner, visitor),
    }


def _of_link(link: Data, visitor: Visitor) -> Json:
    return {
        "key": link["id"],
        "name": link.get("_address") or upload_path(link["_location"]),
        "state": "reading" if link["status"] == "in_progress" else "failed",
        "problems": [notice_for_the_web(link["last_error"]["message"])] if link["last_error"] else [],
        **_rights(link["_owner"], visitor),
    }
