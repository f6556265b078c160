"""Choose a reader for a file and hold it to the rules that all readers share."""

from collections.abc import Callable

from tedder.core.errors import UnreadableError
from tedder.documents.document import Document
from tedder.documents.limits import Limits
from tedder.documents.prose import read_markdown, read_text
from tedder.documents.raw import Allowance, RawFile


def read_document(
    data: bytes,
    name: str,
    limits: Limits = Limits(),  # noqa: B008 (frozen)
    *,
    media_type: str | None = None,
    on_page: Callable[[int, int], None] | None = None,
) -> Document:
    raw = RawFile(data, name, Allowance(limits), media_type, on_page)
    if data.startswith(b"%PDF"):
        from tedder.documents.pdf import read_pdf

        return read_pdf(data, limits, on_page)
    document = read_markdown(raw) if raw.extension == "md" else read_text(raw)
    if not document.blocks:
        raise UnreadableError("it holds no text")
    return document
