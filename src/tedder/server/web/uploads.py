"""Adding files, folders, archives and pages. What is dropped in goes the way of any other upload."""

import hashlib
import io
import mimetypes
from dataclasses import dataclass, field, replace
from pathlib import PurePath, PurePosixPath
from urllib.parse import unquote, urlsplit

from anyio import from_thread
from fastapi import APIRouter
from pydantic import Field

from tedder.app.uploads import LINK, upload_path
from tedder.core.advice import ADD_ANYWAY, notice_for_the_web
from tedder.core.scope import TEAM
from tedder.documents.archives import inner_path
from tedder.documents.signatures import has_archive_name
from tedder.documents.unwanted import SNIFFED_BYTES, may_be_secret
from tedder.jobs.outbound import Outbound
from tedder.knowledge.copies import mark_of, marks_kept_with, may_be_copies, stand_in, stand_ins
from tedder.server.errors import ApiError
from tedder.server.openai import files, stores
from tedder.server.openai.bodies import Body, now
from tedder.server.openai.store_files import NewLink, attach, changeable, links
from tedder.server.tasks import file_id
from tedder.server.visitor import Visiting, Visitor
from tedder.server.web import upload_tasks
from tedder.server.web.sources import label_of, own_stores, remove_upload
from tedder.server.web.tasks import Json
from tedder.server.web.upload_tasks import WAITING_SECONDS, Skipped
from tedder.store.objects import Data
from tedder.store.source import OF_A_THREAD, Source

routes = APIRouter(prefix="/api/sources")

MOST_RIVALS = 20


class NewSource(Body):
    file_id: str = ""
    url: str = Field(default="", max_length=4000)
    shared: bool = False
    folder: str = Field(default="", max_length=800)
    replaces: str | None = None
    """The answer to a question: the key of the source that this is a copy of, or empty if it is none."""


class Folder(Body):
    paths: list[str] = Field(max_length=50_000)
    ignores: dict[str, str] = Field(default={})
    """The text of its .gitignore files, by path."""


@routes.post("/folder")
async def sift(body: Folder, visitor: Visiting) -> Json:
    wanted, skipped = await visitor.call(upload_tasks.sift, body.paths, body.ignores)
    return {"wanted": wanted, "skipped": _told(skipped)}


@routes.post("")
def add(body: NewSource, visitor: Visiting) -> Json:
    """A file of the same path is replaced, unless the new one cannot be read.

    One that may be a copy of another source is not added, but comes back among ``questions``.
    """
    with visitor.objects.turn("web store"):
        store = _store(visitor, body.shared)
    file = _fetched(visitor, body.url) if body.url else visitor.find("file", body.file_id)
    adding, path = _Adding(visitor, store), str(inner_path(f"{body.folder}/{file['filename']}"))
    if unpacked := has_archive_name(path) and _unpacked(visitor, file, path):
        adding.add_members(path, *unpacked)
    elif problem := (body.folder and _secret_in(visitor, file)) or adding.add(file, path, body.replaces):
        _discard(visitor, file)
        raise ApiError(400, problem)
    attach(visitor, store, adding.new)
    return {"key": file["id"], "questions": adding.questions, "skipped": _told(adding.skipped)}


@dataclass
class _Adding:
    """Some files on their way into one store."""

    visitor: Visitor
    store: Data
    new: list[NewLink] = field(default_factory=list)
    questions: list[Json] = field(default_factory=list)
    skipped: Skipped = field(default_factory=dict)

    def __post_init__(self) -> None:
        visible = [each for each in self.visitor.tedder.files() if not each.collection.startswith(OF_A_THREAD)]
        aside = stand_ins(self.visitor.objects, visible)
        self._sources = {file_id(each): each for each in visible}
        self._answering = [each for each in visible if each.generation and each.id not in aside]
        self._links = {upload_path(each["_location"]): each for each in links(self.visitor, self.store["id"])}

    def add_members(self, archive: str, members: dict[str, Data], skipped: Skipped) -> None:
        """What an earlier archive of that name held, and this one lacks, goes."""
        self.skipped |= skipped
        for path, link in self._links.items():
            if members and f"{path}/".startswith(f"{archive}/") and path not in members and path not in skipped:
                remove_upload(self.visitor, link)
        for path, file in members.items():
            if problem := self.add(file, path, None):
                _discard(self.visitor, file)
                self.skipped[path] = problem

    def add(self, file: Data, path: str, replaces: str | None) -> str | None:
        """Returns what stops it."""
        rival = self._sources.get(replaces or "")
        is_settled = replaces == "" or rival
        if not is_settled and (rivals := self._rivals(file, path)):
            self._ask(file, path, rivals)
            return None
        if rival and rival.collection == self.store["id"] and path not in self._links:
            path = str(PurePosixPath(upload_path(rival.location)).with_name(file["filename"]))
        own = self._links.get(path)
        if own and own["id"] == file["id"] and own["status"] != "failed":
            return None
        if own and not rival and self._is_unchanged(file, own):
            _discard(self.visitor, file)
            return None
        is_at_stake = rival or (own and own["status"] != "failed")
        if is_at_stake and (problem := from_thread.run(self.visitor.call, upload_tasks.reading_problem, file)):
            return f"{problem} The earlier file of that name is kept."
        self._take_over(file, path, own if own and own["id"] != file["id"] else None, rival)
        return None

    def _take_over(self, file: Data, path: str, own: Data | None, rival: Source | None) -> None:
        """With the names, links and definitions of its tables. A rival that others need is only set aside."""
        objects, owner = self.visitor.objects, self.store["_owner"]
        gone = {own["id"]: own} if own else {}
        is_removable = rival and rival.owner in (owner, self.visitor.scope.owner)
        if rival and is_removable and rival.collection in (each["id"] for each in own_stores(self.visitor)):
            gone[file_id(rival)] = self.visitor.find(LINK, file_id(rival), rival.collection)
        earlier = list(filter(None, [self._sources.get(own["id"]) if own else None, rival]))
        marks = [mark for each in {*gone, *map(file_id, earlier)} for mark in marks_kept_with(objects, each)]
        marks += [mark_of(each) for each in earlier if each.owner == TEAM or file_id(each) not in gone]
        renames = next((each.renames for each in earlier if each.renames and each.owner in (owner, TEAM)), None)
        for link in gone.values():
            remove_upload(self.visitor, link)
        self.visitor.update("file", file["id"], {"_path": path, "_renames": renames, "expires_at": None})
        stand_in(objects, file["id"], marks, owner)
        self.new.append(NewLink(file_id=file["id"]))

    def _rivals(self, file: Data, path: str) -> list[Source]:
        """Within one store the folders tell files apart, unless the new one comes without any."""
        is_placed = "/" in path or path in self._links
        found = [
            each
            for each in self._answering
            if not (is_placed and each.collection == self.store["id"])
            if may_be_copies(each.name, file["filename"]) or each.location == file.get("_address")
        ]
        parts = set(path.split("/"))
        return sorted(found, key=lambda each: -len(parts.intersection(PurePath(each.location).parts)))[:MOST_RIVALS]

    def _ask(self, file: Data, path: str, rivals: list[Source]) -> None:
        if not self.visitor.objects.named(LINK, file["id"]):
            self.visitor.update("file", file["id"], {"expires_at": now() + WAITING_SECONDS})
        named = [
            {"key": file_id(each), "name": label_of(each, self.visitor, len(rivals) > 1), "shared": each.owner == TEAM}
            for each in rivals
        ]
        self.questions.append({"file_id": file["id"], "folder": path.rpartition("/")[0], "path": path, "rivals": named})

    def _is_unchanged(self, file: Data, link: Data) -> bool:
        source, digest = self._sources.get(link["id"]), hashlib.sha256()
        if not source or (link["_file"]["bytes"], link.get("_address")) != (file["bytes"], file.get("_address")):
            return False
        for piece in self.visitor.objects.read_bytes(file):
            digest.update(piece)
        return source.digest == digest.hexdigest()


def _store(visitor: Visitor, is_shared: bool) -> Data:
    found = next((each for each in own_stores(visitor) if (each["_owner"] == TEAM) == is_shared), None)
    metadata = {"from": "web"} | ({"shared": "team"} if is_shared else {})
    return changeable(
        visitor, (found or stores.create(stores.NewStore(name="Uploads", metadata=metadata), visitor))["id"]
    )


def _unpacked(visitor: Visitor, file: Data, path: str) -> tuple[dict[str, Data], Skipped] | None:
    """The archive itself is not kept."""
    try:
        found: tuple[dict[str, Data], Skipped] | None = from_thread.run(visitor.call, upload_tasks.unpack, file, path)
    except ApiError:
        _discard(visitor, file)
        raise
    if found:
        _discard(visitor, file)
        if not any(found):
            raise ApiError(400, "The archive holds no files.")
    return found


def _secret_in(visitor: Visitor, file: Data) -> str | None:
    is_secret = may_be_secret(file["filename"], next(visitor.objects.read_bytes(file))[:SNIFFED_BYTES])
    return f"It may hold keys or passwords. {ADD_ANYWAY}" if is_secret else None


def _discard(visitor: Visitor, file: Data) -> None:
    if not visitor.objects.named(LINK, file["id"]):
        visitor.objects.remove_file(file)


def _told(skipped: Skipped) -> list[Json]:
    return [{"path": path, "reason": notice_for_the_web(reason)} for path, reason in sorted(skipped.items())]


def _fetched(visitor: Visitor, url: str) -> Data:
    """An admin may name any public host, as at the command line. Others keep to the operator's list."""
    settings = visitor.tedder.settings
    page = Outbound(replace(settings, allowed_hosts=settings.allowed_hosts + (" *" if visitor.is_admin else ""))).get(
        url.strip()
    )
    if not page.data:
        raise ApiError(400, "That page is empty. Check the address.")
    parts = urlsplit(page.url)
    parts = parts._replace(netloc=parts.netloc.rpartition("@")[2])
    name = " ".join(filter(None, [parts.netloc, *unquote(parts.path).split("/"), parts.query]))
    ending = mimetypes.guess_extension((page.media_type or "").partition(";")[0].strip()) or ""
    is_named = PurePath(parts.path).suffix and not parts.query and ending != ".html"
    name += "" if is_named or name.endswith(ending) else ending
    file = files.stored(visitor.objects, name, io.BytesIO(page.data), "assistants")
    return visitor.update("file", file["id"], {"_address": parts.geturl()})
