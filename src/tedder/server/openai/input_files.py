"""The files of ``input_file`` parts. Each is read into a vector store of its own, which no other question reaches."""

import base64
import hashlib
import io
from collections import Counter
from collections.abc import Sequence

from tedder.documents.limits import MEGABYTE
from tedder.server.errors import ApiError, unsupported
from tedder.server.openai import files
from tedder.server.openai.bodies import now
from tedder.server.openai.store_files import NewLink, activity, attach
from tedder.server.visitor import Visitor
from tedder.store.objects import Data
from tedder.store.source import OF_A_THREAD

KIND = "input_file"
BROUGHT = "_brought"
"""The field of an item that lists the files that came as data in it, and that go when it does."""
MOST_FILES = 20
UNKEPT_SECONDS = 3600
"""The life of a file that came as data until its item is stored, in case the request is refused or cut off."""


def take(visitor: Visitor, given: Sequence[Data], param: str) -> tuple[list[Data], list[str]]:
    """The parts, each by its file's id, and the ids of the files that had to be made."""
    if len(given) > MOST_FILES:
        raise ApiError(400, f"A message may have {MOST_FILES} files. Put more in a vector store.", param)
    found = [_file(visitor, part, param) for part in given]
    parts = [{"type": KIND, "file_id": each["id"], "filename": each["filename"]} for each in found]
    return parts, [part["file_id"] for part, own in zip(parts, given, strict=True) if not own.get("file_id")]


def stores_for(visitor: Visitor, items: Sequence[Data]) -> list[str]:
    """Of the files that are still there. One that is sent again with a later turn counts once."""
    named = (part["file_id"] for item in items for part in item.get("content", ()) if part["type"] == KIND)
    found = list(filter(None, (visitor.objects.get("file", name) for name in dict.fromkeys(named))))
    names = Counter(each["filename"] for each in found)
    distinct = {(it["filename"], _digest(visitor, it) if names[it["filename"]] > 1 else b""): it for it in found}
    return [_store_of(visitor, file) for file in distinct.values()]


def keep(visitor: Visitor, items: Sequence[Data]) -> None:
    for file in _brought(visitor, items):
        visitor.objects.change("file", file["id"], "", lambda _: {"expires_at": None})


def drop(visitor: Visitor, items: Sequence[Data]) -> None:
    for file in _brought(visitor, items):
        files.remove(visitor, file)


def _brought(visitor: Visitor, items: Sequence[Data]) -> list[Data]:
    names = {name for item in items for name in item.get(BROUGHT, ())}
    return list(filter(None, (visitor.objects.get("file", name) for name in names)))


def _digest(visitor: Visitor, file: Data) -> bytes:
    digest = hashlib.sha256()
    for piece in visitor.objects.read_bytes(file):
        digest.update(piece)
    return digest.digest()


def _file(visitor: Visitor, part: Data, param: str) -> Data:
    if part.get("file_id"):
        return visitor.find("file", str(part["file_id"]))
    if part.get("file_url"):
        raise unsupported(f"{param}.file_url", "It fetches no address for a caller. Send file_data or a file_id.")
    if not (isinstance(part.get("file_data"), str) and isinstance(part.get("filename"), str)):
        raise ApiError(400, "An input_file needs a file_id, or file_data and a filename. Give one.", param)
    try:
        data = base64.b64decode("".join(part["file_data"].rpartition(";base64,")[2].split()), validate=True)
    except ValueError:
        raise ApiError(400, "file_data is not in base 64. Encode the file's bytes.", f"{param}.file_data") from None
    if not 0 < len(data) <= (most := visitor.tedder.settings.max_file_mb) * MEGABYTE:
        raise ApiError(400, f"A file must have from 1 byte to {most} MB. Send another.", f"{param}.file_data")
    return files.stored(visitor.objects, part["filename"], io.BytesIO(data), "user_data", UNKEPT_SECONDS)


def _store_of(visitor: Visitor, file: Data) -> str:
    name = f"{OF_A_THREAD}{file['id']}"
    store = {"id": name, "object": "vector_store", "created_at": now(), "name": f"Input file {file['id']}"}
    visitor.objects.add(store | {"metadata": {}, "expires_after": None} | activity(None))
    attach(visitor, visitor.find("vector_store", name), [NewLink(file_id=file["id"])])
    return name
