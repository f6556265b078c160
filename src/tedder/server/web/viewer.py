"""Show a source at a citation's place: its text and grids, or a picture of its page."""

import base64
import hashlib
from pathlib import Path
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from tedder.app import Tedder
from tedder.app.uploads import address_of, uploaded_bytes
from tedder.core.errors import UnreadableError
from tedder.core.places import part_of
from tedder.documents.compressed import unpacked
from tedder.documents.raw import Allowance, RawFile
from tedder.knowledge.excerpt import Piece, Quote, excerpt_of
from tedder.knowledge.files import limits_of
from tedder.knowledge.members import read_anywhere
from tedder.server.openai.bodies import Body
from tedder.server.visitor import Visiting
from tedder.server.web.tasks import Json, source_by
from tedder.store.source import Source, is_url

routes = APIRouter(prefix="/api/sources/{key}")

DRAWN = ("pdf", "image")


class Place(Body):
    quote: str = ""
    page: int | None = Field(default=None, ge=1, le=10**6)
    line: int | None = None
    turned_to: int | None = Field(default=None, ge=1, le=10**6)
    """Another page or sheet than the quote's."""
    offset: int | None = Field(default=None, ge=0, le=10**9)


@routes.post("/reading")
async def reading(key: str, body: Place, visitor: Visiting) -> Any:
    return await visitor.call(_reading, key, Quote(body.quote, body.page, body.line), body.turned_to, body.offset)


@routes.post("/picture")
async def picture(key: str, body: Place, visitor: Visiting) -> Any:
    return await visitor.call(_picture, key, body.page or 1)


@routes.post("/marks")
async def marks(key: str, body: Place, visitor: Visiting) -> Any:
    return await visitor.call(_marks, key, body.page or 1, body.quote)


def _reading(tedder: Tedder, _: object, key: str, quote: Quote, page: int | None, start: int | None) -> Json:
    source = source_by(tedder, key)
    with tedder.reading(source.id) as opened:
        found, sheets = excerpt_of(opened, quote, page, start), list(opened.sheets.items())
    about = {"address": address_of(source, tedder.objects), "is_drawn": source.format in DRAWN}
    return (
        vars(found) | about | {"part": part_of(source.format), "sheets": sheets, "pieces": [*map(_shown, found.pieces)]}
    )


def _shown(piece: Piece) -> Json:
    """The text is cut here, since a browser counts some letters as two."""
    start, end = piece.mark or (0, 0)
    text = [] if piece.cells else [piece.text[:start], piece.text[start:end], piece.text[end:]]
    about = {"kind": piece.kind, "page": piece.page, "line": piece.line}
    return about | {"text": text, "cells": piece.cells, "is_cited": piece.mark is not None}


def _picture(tedder: Tedder, _: object, key: str, page: int) -> Json:
    """With no image if the file is no longer as it was read."""
    from tedder.documents.pdf.picture import picture_of

    source = source_by(tedder, key)
    try:
        drawn = picture_of(_as_read(tedder, source), source.format or "", page)
    except UnreadableError:
        return {"image": None}
    return {"image": f"data:image/png;base64,{base64.b64encode(drawn.png).decode()}", "pages": drawn.pages}


def _marks(tedder: Tedder, _: object, key: str, page: int, quote: str) -> list[Json]:
    from tedder.documents.pdf.picture import marks_of

    source = source_by(tedder, key)
    try:
        return [each._asdict() for each in marks_of(_as_read(tedder, source), source.format or "", page, quote)]
    except UnreadableError:
        return []


def _as_read(tedder: Tedder, source: Source) -> bytes:
    limits = limits_of(tedder.settings)
    if source.format not in DRAWN or is_url(source.location):
        raise UnreadableError("It has no pages to draw.")
    data = uploaded_bytes(source, tedder.objects) if source.is_upload else read_anywhere(Path(source.location), limits)
    if source.digest != hashlib.sha256(data).hexdigest():
        raise UnreadableError("It has changed since it was read.")
    return unpacked(RawFile(data, source.name, Allowance(limits))).data
