"""Read a PDF, or an image through OCR, into a Document."""

from collections.abc import Callable, Iterator
from contextlib import closing

from tedder.core.errors import UnreadableError
from tedder.documents.document import Document
from tedder.documents.limits import MEGABYTE, Limits
from tedder.documents.pdf.geometry import PageContent


def read_pdf(data: bytes, limits: Limits, on_page: Callable[[int, int], None] | None = None) -> Document:
    """Read a PDF. ``on_page(done, total)`` is called after each page.

    Pages that cannot be read are named in the document's warnings.

    Raises:
        UnreadableError: The file is too large, locked or corrupt, or no page has readable text.
    """
    # Imported here so that asking whether OCR is available does not load PDFium and NumPy.
    from tedder.documents.pdf.halves import items_of_all_pages
    from tedder.documents.pdf.layout import lay_out
    from tedder.documents.pdf.pages import PageReader
    from tedder.documents.pdf.source import Source

    if len(data) > limits.max_file_mb * MEGABYTE:
        raise UnreadableError(f"The PDF is larger than {limits.max_file_mb} MB. Raise max_file_mb to read it.")
    with closing(Source(data)) as source:
        reader = PageReader(source)

        def pages() -> Iterator[PageContent]:
            for number in range(1, source.page_count + 1):
                yield reader.read(number)
                if on_page:
                    on_page(number, source.page_count)

        document = lay_out(items_of_all_pages(source, pages(), on_page), source.stated_title())
    if reader.read_none or not document.blocks:
        raise UnreadableError(reader.why_empty("PDF"))
    document.warnings[:0] = reader.warnings()
    return document


def read_image(data: bytes) -> Document:
    """Read the text in an image as that of a scan. Each frame of a TIFF is a page.

    Raises:
        UnreadableError: The ``ocr`` extra is missing, or the image is corrupt or has no legible text.
    """
    from tedder.documents.pdf.frames import Frames
    from tedder.documents.pdf.layout import items_by_page, lay_out
    from tedder.documents.pdf.ocr import ocr_available
    from tedder.documents.pdf.pages import INSTALL, PageReader

    if not ocr_available():
        raise UnreadableError(f"The file is an image, which needs OCR. {INSTALL}")
    frames = Frames(data)
    reader = PageReader(frames)
    document = lay_out(list(items_by_page(map(reader.read, range(1, frames.page_count + 1)))), "")
    if not document.blocks:
        raise UnreadableError(reader.why_empty("file"))
    return Document("image", document.blocks, document.title, reader.warnings())
