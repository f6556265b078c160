"""Draw one page of a PDF or an image, and find where a quote stands on it."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
from numpy.typing import NDArray

from tedder.core.errors import UnreadableError
from tedder.documents.pdf import ocr
from tedder.documents.pdf.frames import Frames
from tedder.documents.pdf.quote_boxes import Box, quote_boxes
from tedder.documents.pdf.source import PDFIUM, DamagedPageError, Source

LONGEST_SIDE = 1500
_FINE = 10
"""Pixels to a point, in which letters are placed."""


class Picture(NamedTuple):
    png: bytes
    pages: int


def picture_of(data: bytes, format: str, number: int) -> Picture:
    with _drawing():
        if format == "image":
            frames = Frames(data)
            return Picture(_png(frames.picture(number)), frames.page_count)
        with PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            page = document[number - 1]
            bitmap = page.render(scale=LONGEST_SIDE / max(page.get_size()), rev_byteorder=True)
            pixels, pages = bitmap.to_numpy()[:, :, :3].copy(), len(document)
    return Picture(_png(pixels), pages)


def marks_of(data: bytes, format: str, number: int, quote: str) -> list[Box]:
    """In shares of the page. What its text lacks is looked for by OCR, which takes seconds."""
    with _drawing():
        found = [] if format == "image" else _in_text(data, number, quote)
        if found or not ocr.ocr_available():
            return found
        if format == "image":
            picture = Frames(data).picture(number)
        else:
            with closing(Source(data)) as source:
                picture = source.picture(number)
        characters = ((each, Box(*box)) for each, box in ocr.characters(picture))
        return _as_shares(quote_boxes(characters, quote), *picture.shape[::-1])


@contextmanager
def _drawing() -> Iterator[None]:
    try:
        yield
    except (pypdfium2.PdfiumError, DamagedPageError, ocr.OcrError) as error:
        raise UnreadableError("The page cannot be drawn. Read its text instead.") from error


def _in_text(data: bytes, number: int, quote: str) -> list[Box]:
    characters = []
    with PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
        page = document[number - 1]
        text, (width, height) = page.get_textpage(), (round(_FINE * side) for side in page.get_size())
        to_pixels = pypdfium2.PdfPosConv(page, (0, 0, width, height, 0)).to_bitmap
        for index in range(text.count_chars()):
            code = pypdfium2.raw.FPDFText_GetUnicode(text, index)
            left, bottom, right, top = text.get_charbox(index, loose=True)
            (x0, x1), (y0, y1) = map(sorted, zip(to_pixels(left, bottom), to_pixels(right, top), strict=True))
            characters.append((chr(code) if code < 0x110000 else " ", Box(x0, y0, x1, y1)))
    return _as_shares(quote_boxes(characters, quote), width, height)


def _as_shares(boxes: list[Box], width: int, height: int) -> list[Box]:
    return [Box(it.left / width, it.top / height, it.right / width, it.bottom / height) for it in boxes]


def _png(pixels: NDArray[Any]) -> bytes:
    """Of grey or coloured pixels."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    height, width = pixels.shape[:2]
    lines = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0))).tobytes()  # Each opens with its filter: none.
    head = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2 if pixels.ndim == 3 else 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zlib.compress(lines, 3)) + chunk(b"IEND", b"")
