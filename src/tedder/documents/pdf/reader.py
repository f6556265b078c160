"""Read a PDF into a Document."""

from collections.abc import Callable

from tedder.core.errors import UnreadableError
from tedder.documents.document import Block, Document, Paragraph
from tedder.documents.limits import Limits


def read_pdf(data: bytes, limits: Limits, on_page: Callable[[int, int], None] | None = None) -> Document:
    """Read a PDF. ``on_page(done, total)`` is called after each page."""
    import pypdfium2

    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        raise UnreadableError(str(error)) from error
    blocks: list[Block] = []
    for number, page in enumerate(pdf, 1):
        text = " ".join(page.get_textpage().get_text_range().replace("\ufffe", "").split())
        if text:
            blocks.append(Paragraph(text, number))
        if on_page:
            on_page(number, len(pdf))
    pdf.close()
    return Document("pdf", blocks)
