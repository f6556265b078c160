"""Draw one page of a PDF, with a quote highlighted."""

import struct
import unicodedata
import zlib
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
from numpy.typing import NDArray

from tedder.core.errors import UnreadableError
from tedder.documents.pdf.source import PDFIUM

LONGEST_SIDE = 1500
HIGHLIGHT = np.array([255, 226, 110], np.uint16)
OPENING = 40
"""Letters. Where the whole quote is not found as it was read, its opening may be."""


class Picture(NamedTuple):
    png: bytes
    pages: int
    top: float | None
    """Where the highlight starts, as a share of the height."""


def picture_of(data: bytes, number: int, quote: str) -> Picture:
    try:
        with PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            page = document[min(max(number, 1), len(document)) - 1]
            bitmap = page.render(scale=LONGEST_SIDE / max(page.get_size()), rev_byteorder=True)
            pixels, to_pixels = bitmap.to_numpy()[:, :, :3].copy(), bitmap.get_posconv(page).to_bitmap
            marked = np.zeros(pixels.shape[:2], np.bool_)
            for left, bottom, right, top in _boxes(page.get_textpage(), quote):
                (x0, x1), (y0, y1) = map(sorted, zip(to_pixels(left, bottom), to_pixels(right, top), strict=True))
                marked[max(0, y0 - 4) : max(0, y1 + 4), max(0, x0 - 3) : max(0, x1 + 3)] = True
            pages = len(document)
    except pypdfium2.PdfiumError as error:
        raise UnreadableError("The page cannot be drawn. Read its text instead.") from error
    pixels[marked] = pixels[marked] * HIGHLIGHT // 255
    rows = np.flatnonzero(marked.any(axis=1))
    return Picture(_png(pixels), pages, float(rows[0] / len(pixels)) if len(rows) else None)


def _boxes(text: Any, quote: str) -> list[tuple[float, float, float, float]]:
    """Only letters and digits are compared, since reading mends hyphens and spaces."""
    codes = (pypdfium2.raw.FPDFText_GetUnicode(text, index) for index in range(text.count_chars()))
    placed = [(letter, index) for index, code in enumerate(codes) if code < 0x110000 for letter in _letters(chr(code))]
    page, wanted = "".join(letter for letter, _ in placed), _letters(quote)
    start = next((at for part in (wanted, wanted[:OPENING]) if part and (at := page.find(part)) >= 0), None)
    if start is None:
        return []
    first, last = placed[start][1], placed[min(start + len(wanted), len(placed)) - 1][1]
    return [text.get_rect(each) for each in range(text.count_rects(first, last - first + 1))]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _png(pixels: NDArray[np.uint8]) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    height, width, _ = pixels.shape
    lines = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0))).tobytes()  # Each opens with its filter: none.
    head = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zlib.compress(lines, 3)) + chunk(b"IEND", b"")
