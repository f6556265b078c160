"""Index files whose bytes are in the store: those of vector stores, and the attachments of chat messages."""

import io
import secrets
import time

from tedder.core.errors import UnreadableError
from tedder.core.progress import silent
from tedder.core.scope import TEAM, Scope
from tedder.core.settings import Settings
from tedder.knowledge.library import Library
from tedder.knowledge.placement import FixedPlacement
from tedder.knowledge.sync import Sync
from tedder.store.jobs import Job
from tedder.store.objects import Data, Objects
from tedder.store.source import UPLOAD, Selection, Source, is_url
from tedder.store.sources import Destination
from tedder.store.store import Store

INDEX_JOB = "index upload"
LINK = "vector_store.file"
ATTACHMENTS = "attachments"


def index_upload(store: Store, library: Library, settings: Settings, job: Job) -> None:
    """Safe to repeat. If the file is detached or cancelled meanwhile, its source is removed again."""
    objects, name, parent = Objects(store.database, job.scope), job.arguments["file"], job.arguments["store"]
    link, file = objects.get(LINK, name, parent), objects.get("file", name)
    if not (link and file and link["status"] == "in_progress"):
        return
    to = Destination(TEAM if link["_owner"] == TEAM else job.scope.owner, parent)
    run = Sync(store, settings, FixedPlacement(store, job.scope, to), silent, library.readers())
    try:
        run.put(link["_location"], UPLOAD + name, b"".join(objects.read_bytes(file)))
        if renames := file.get("_renames"):  # Those of the file that it replaces.
            store.sources.change_renames(job.scope, {link["_location"]}, lambda _: renames)
            objects.change("file", name, "", lambda _: {"_renames": None})
        library.embed_if_brief(job.scope, Selection(ids=frozenset(run.touched)))
        outcome: Data = {"status": "completed", "usage_bytes": file["bytes"], "_source": min(run.touched)}
    except UnreadableError as error:
        outcome = {"status": "failed", "last_error": {"code": "invalid_file", "message": str(error)}}
    ended = objects.change(
        LINK, name, parent, lambda now: outcome if now["status"] in ("in_progress", "completed") else None
    )
    if ended is None:
        library.remove(store.sources.find(job.scope, Selection(ids=frozenset(run.touched))))


def keep_attachment(store: Store, library: Library, settings: Settings, scope: Scope, name: str, data: bytes) -> None:
    """For the conversation alone. It replaces one of the same name, unless it cannot be read."""
    objects, location = Objects(store.database, scope), f"{UPLOAD}/{ATTACHMENTS}/{name}"
    file: Data = {"id": f"file-{secrets.token_hex(15)}", "object": "file", "created_at": int(time.time())}
    file |= {"filename": name, "purpose": "user_data", "status": "processed"}
    run = Sync(
        store, settings, FixedPlacement(store, scope, Destination(scope.owner, ATTACHMENTS)), silent, library.readers()
    )
    run.put(location, UPLOAD + file["id"], data)
    objects.add(file | {"bytes": objects.write_bytes(file["id"], io.BytesIO(data))})
    for old in run.known.get(location, []):
        if replaced := objects.get("file", old.root.removeprefix(UPLOAD)):
            objects.remove_file(replaced)
    store.sources.sweep()
    library.embed(scope, Selection(ids=frozenset(run.touched)), settings.embed_on_add)


def drop_upload(store: Store, scope: Scope, source: Source) -> None:
    """Delete the bytes of a source that is being removed, unless another vector store has them too."""
    objects, name = Objects(store.database, scope), source.root.removeprefix(UPLOAD)
    if source.is_upload:
        objects.remove(LINK, name, source.collection)
        if not objects.named(LINK, name) and (file := objects.get("file", name)):
            objects.remove_file(file)


def uploaded_bytes(source: Source, objects: Objects) -> bytes:
    """Empty if they are gone."""
    file = _link_of(source, objects).get("_file") or objects.get("file", source.root.removeprefix(UPLOAD))
    return b"".join(objects.read_bytes(file)) if file else b""


def address_of(source: Source, objects: Objects) -> str | None:
    """The URL that a source was fetched from, if it was."""
    return source.location if is_url(source.location) else _link_of(source, objects).get("_address")


def shown_name(source: Source, objects: Objects) -> str:
    """As a caller of the server may know it: never by a path on the server."""
    return address_of(source, objects) or (upload_path(source.location) if source.is_upload else source.name)


def upload_path(location: str) -> str:
    """An upload's name, after the folders that it was dropped with."""
    return location.split("/", 2)[-1]


def _link_of(source: Source, objects: Objects) -> Data:
    return (source.is_upload and objects.get(LINK, source.root.removeprefix(UPLOAD), source.collection)) or {}
