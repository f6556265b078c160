"""What the web app has the answering processes do."""

import base64
import hashlib
from functools import reduce
from pathlib import Path
from typing import Any

from tedder.app import Tedder
from tedder.app.uploads import LINK
from tedder.core.errors import UnreadableError
from tedder.documents import read_document
from tedder.documents.compressed import unpacked
from tedder.documents.raw import Allowance, RawFile
from tedder.knowledge.files import read_file
from tedder.knowledge.sync import limits_of
from tedder.server.errors import ApiError
from tedder.server.tasks import file_id
from tedder.server.web.labels import labels_of
from tedder.store.passage import Passage
from tedder.store.source import Source, is_url
from tedder.tables.overview import TableOverview

PAGE = 50
PASSAGES_SHOWN = 30

Json = dict[str, Any]


def invoke(tedder: Tedder, _: object, method: str, *arguments: Any) -> Any:
    """A method that may need the embedder. Its name comes from a route, and never from a caller."""
    found: Any = reduce(getattr, method.split("."), tedder)
    return found(*arguments)


def source_by(tedder: Tedder, key: str) -> Source:
    """The key is a citation's file id, or ``source-`` and an id."""
    for each in tedder.files():
        if key in (file_id(each), f"source-{each.id}"):
            return each
    raise ApiError(404, "That source was replaced or removed. Ask again for a fresh citation.", code="not_found")


def reading_problem(tedder: Tedder, _: object, file: Json) -> str | None:
    try:
        data = b"".join(tedder.objects.read_bytes(file))
        read_document(data, file["filename"], limits_of(tedder.settings), readers=tedder.readers())
    except UnreadableError as error:
        return str(error)
    return None


def reading(
    tedder: Tedder, _: object, key: str, quote: str, page: int | None, line: int | None, start: int | None
) -> Json:
    """Some passages, around the quote unless a start is given."""
    source = source_by(tedder, key)
    passages = tedder.passages(source.id)
    cited = _cited(passages, quote, page, line)
    start = max(0, (cited or 0) - 3) if start is None else start
    shown = [
        {
            "text": each.body,
            "page": each.page,
            "line": each.line,
            "heading": " › ".join(title.text for title in each.headings),
            "header": each.header,
            "cited": number == cited,
        }
        for number, each in enumerate(passages[start : start + PASSAGES_SHOWN], start)
    ]
    about = {"name": source.name, "is_pdf": source.format == "pdf", "is_lost": bool(quote) and cited is None}
    return about | {"passages": shown, "offset": start, "total": len(passages), "size": PASSAGES_SHOWN}


def picture(tedder: Tedder, _: object, key: str, page: int, quote: str) -> Json:
    """With no image if the file is no longer as it was read."""
    from tedder.documents.pdf.picture import picture_of

    source = source_by(tedder, key)
    try:
        if source.is_upload:
            links = tedder.objects.named(LINK, file_id(source))
            file = links[0]["_file"] if links else tedder.objects.get("file", file_id(source))
            data = b"".join(tedder.objects.read_bytes(file)) if file else b""
        else:
            data = b"" if is_url(source.location) else read_file(Path(source.location), limits_of(tedder.settings))
        if not (source.fingerprint or "").endswith(hashlib.sha256(data).hexdigest()):
            return {"image": None}
        drawn = picture_of(
            unpacked(RawFile(data, source.name, Allowance(limits_of(tedder.settings)))).data, page, quote
        )
    except UnreadableError:
        return {"image": None}
    return {
        "image": f"data:image/png;base64,{base64.b64encode(drawn.png).decode()}",
        "pages": drawn.pages,
        "top": drawn.top,
    }


def tables(tedder: Tedder, _: object, key: str) -> list[Json]:
    found = tedder.tables_of(source_by(tedder, key).id)
    return [{"name": each.name, "rows": each.rows, "fields": _fields(each)} for each in found]


def _fields(table: TableOverview) -> list[Json]:
    labels = labels_of(table)
    return [vars(field) | {"label": labels.get(field.name, field.name)} for field in table.fields]


def _cited(passages: list[Passage], quote: str, page: int | None, line: int | None) -> int | None:
    """Of the passages that hold the quote's opening, the nearest to its place."""
    opening = "".join(quote.split())[:80]
    if not opening:
        return next((number for number, each in enumerate(passages) if page and each.page == page), None)
    holding = [number for number, each in enumerate(passages) if opening in "".join(each.body.split())]

    def distance(number: int) -> tuple[bool, bool, int]:
        gap = (line or 0) - (passages[number].line or 0)
        return passages[number].page != page, gap < 0, abs(gap)

    return min(holding, key=distance, default=None)
