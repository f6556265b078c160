"""``/files``."""

import asyncio
import re
from typing import IO

from fastapi import APIRouter, Request
from starlette.datastructures import FormData, UploadFile
from starlette.responses import StreamingResponse

from tedder.app.uploads import LINK
from tedder.documents.limits import MEGABYTE
from tedder.server.errors import ApiError, missing, unsupported
from tedder.server.openai.bodies import Paging, deleted, new, page, shown
from tedder.server.openai.store_files import detach
from tedder.server.visitor import Visiting, Visitor
from tedder.store.objects import Data, Objects
from tedder.store.source import OF_A_THREAD, UPLOAD

routes = APIRouter(prefix="/files")

PURPOSES = ("assistants", "user_data")
LONGEST_NAME = 200
LONGEST_LIFE = 365 * 86_400


@routes.post("")
async def upload(request: Request, visitor: Visiting) -> Data:
    async with request.form(max_files=1, max_fields=10) as form:
        file, purpose, most = form.get("file"), form.get("purpose"), visitor.tedder.settings.max_file_mb
        if not isinstance(file, UploadFile):
            raise ApiError(
                400, "Send the file itself, as multipart form data. A path on the server cannot be named.", "file"
            )
        if purpose not in PURPOSES:
            raise unsupported("purpose", f"Use {' or '.join(PURPOSES)}.")
        if not 0 < (file.size or 0) <= most * MEGABYTE:
            raise ApiError(
                413 if file.size else 400, f"A file must have from 1 byte to {most} MB. Send another.", "file"
            )
        return await asyncio.to_thread(
            stored, visitor.objects, file.filename or "", file.file, str(purpose), _life(form)
        )


@routes.get("")
def list_files(visitor: Visiting, paging: Paging, purpose: str | None = None) -> Data:
    return page(visitor, "file", paging, keep=lambda each: purpose in (None, each["purpose"]), sizes=(10_000, 10_000))


@routes.get("/{file_id}")
def retrieve(file_id: str, visitor: Visiting) -> Data:
    """A file in a store that is shared with the team is known by its name there, as a citation needs."""
    for found in [
        *filter(None, [visitor.objects.get("file", file_id)]),
        *(each["_file"] for each in visitor.objects.named(LINK, file_id)),
    ]:
        return shown(found)
    raise missing("file", file_id)


@routes.get("/{file_id}/content")
def content(file_id: str, visitor: Visiting) -> StreamingResponse:
    file = visitor.find("file", file_id)
    headers = {"Content-Length": str(file["bytes"]), "Content-Disposition": "attachment"}
    return StreamingResponse(visitor.objects.read_bytes(file), headers=headers, media_type="application/octet-stream")


@routes.delete("/{file_id}")
def delete(file_id: str, visitor: Visiting) -> Data:
    remove(visitor, file := visitor.find("file", file_id))
    return deleted(file, "file")


def remove(visitor: Visitor, file: Data) -> None:
    """With its bytes, and every source that was made of it: a chat's attachment is in no vector store."""
    for link in visitor.objects.named(LINK, file["id"]):
        detach(visitor, link["vector_store_id"], [link])
    for source in visitor.tedder.files():
        if source.root == UPLOAD + file["id"]:
            visitor.tedder.remove_at(source.collection, {source.location}, source.owner)
    visitor.objects.remove("vector_store", OF_A_THREAD + file["id"])  # It has one if it was an input_file.
    visitor.objects.remove_file(file)


def stored(objects: Objects, given_name: str, content: IO[bytes], purpose: str, life: int | None = None) -> Data:
    """The name is only a label, so any folders in it are dropped."""
    given_name = given_name.replace("%22", '"')  # As a form sends it.
    name = "".join(filter(str.isprintable, re.split(r"[/\\]", given_name)[-1])).strip()[-LONGEST_NAME:]
    made = new("file", "file-", filename=name if name.strip(".") else "upload", purpose=purpose, status="processed")
    if life:
        made["expires_at"] = made["created_at"] + life
    made["bytes"] = objects.write_bytes(made["id"], content)
    objects.add(made)
    return made


def _life(form: FormData) -> int | None:
    """The seconds of ``expires_after``. One that cannot be read is refused, or the file would stay for good."""
    if not any(name.startswith("expires_after") for name in form):
        return None
    anchor, seconds = form.get("expires_after[anchor]"), str(form.get("expires_after[seconds]"))
    if anchor != "created_at" or not re.fullmatch(r"[0-9]{1,9}", seconds) or not 0 < int(seconds) <= LONGEST_LIFE:
        advice = f"Give expires_after[anchor] as created_at, and expires_after[seconds] from 1 to {LONGEST_LIFE:,}."
        raise ApiError(400, advice, "expires_after")
    return int(seconds)
