"""An open PDF. Every call into PDFium is made under the lock ``PDFIUM``, because it is not thread-safe."""

import threading
from contextlib import closing
from dataclasses import dataclass
from statistics import median_low
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from tedder.core.errors import UnreadableError
from tedder.documents.pdf.characters import clean_word
from tedder.documents.pdf.forms import Form
from tedder.documents.pdf.geometry import Font, Word
from tedder.documents.pdf.text_layer import TextLayer

PDFIUM = threading.Lock()
_SCAN_DPI = 200
_MAX_PIXELS = 5_000_000
_MAX_SIDE_PIXELS = 4000
# A page number has fewer characters than the first; a stamp or a fax header, fewer than the second.
_PAGE_NUMBER_LENGTH, _STAMP_LENGTH = 12, 160


class DamagedPageError(Exception):
    """PDFium cannot load or draw a page."""


@dataclass(slots=True)
class PageText:
    """``directions`` holds the words of each writing direction, the commonest first."""

    directions: list[list[Word]]
    needs_ocr: bool = False
    undecodable: bool = False


class Source:
    """Call ``close`` when done."""

    def __init__(self, data: bytes) -> None:
        with PDFIUM:
            try:
                self._pdf = pypdfium2.PdfDocument(data)
            except pypdfium2.PdfiumError as error:
                raise UnreadableError(_why_unopened(error.err_code, data)) from error
            self.page_count = len(self._pdf)
            self._form = Form(self._pdf)

    def close(self) -> None:
        with PDFIUM:
            self._form.close()
            self._pdf.close()

    def stated_title(self) -> str:
        """The title in the metadata, which is often a file name or a leftover."""
        with PDFIUM:
            try:
                title = self._pdf.get_metadata_value("Title")
            except UnicodeDecodeError:
                return ""
        return " ".join(map(clean_word, title.split()))

    def text(self, number: int) -> PageText:
        with PDFIUM:
            try:
                with closing(self._pdf[number - 1]) as page, closing(page.get_textpage()) as textpage:
                    return self._read(page, TextLayer(textpage))
            except pypdfium2.PdfiumError as error:
                raise DamagedPageError from error

    def picture(self, number: int) -> NDArray[Any]:
        """The page in grey, at a bounded size."""
        with PDFIUM:
            try:
                with closing(self._pdf[number - 1]) as page:
                    scale = bounded_scale(*page.get_size(), wanted=_SCAN_DPI / 72)
                    with closing(page.render(scale=scale, grayscale=True)) as bitmap:
                        pixels: NDArray[Any] = bitmap.to_numpy().reshape(bitmap.height, bitmap.width).copy()
                        return pixels
            except (pypdfium2.PdfiumError, ValueError) as error:
                raise DamagedPageError from error

    def _read(self, page: pypdfium2.PdfPage, layer: TextLayer) -> PageText:
        if layer.is_undecodable():
            return PageText([], needs_ocr=True, undecodable=True)
        by_angle = layer.words_by_angle(page.get_bbox())
        if layer.is_hidden():
            for words in by_angle.values():
                _even_out_sizes(words)
        if values := self._form.values(page):
            by_angle.setdefault(0, []).extend(values)
        directions = sorted(by_angle.values(), key=letter_count, reverse=True)
        return PageText(directions, _looks_scanned(page, sum(map(letter_count, directions))))


def letter_count(words: list[Word]) -> int:
    return sum([len(word.text) for word in words])


def _even_out_sizes(words: list[Word]) -> None:
    """A scanner guesses each line's size anew, which would look like headings and paragraph breaks."""
    usual = median_low(word.font.size for word in words)
    for word in words:
        if 0.65 < word.font.size / usual < 1.4:
            word.font = Font(usual)


def bounded_scale(width: float, height: float, wanted: float) -> float:
    """Pixels per unit. Small pages are enlarged: they are often scans that state a wrong resolution."""
    width, height = max(width, 1), max(height, 1)
    wanted = max(wanted, 1200 / max(width, height))
    return float(min(wanted, (_MAX_PIXELS / (width * height)) ** 0.5, _MAX_SIDE_PIXELS / max(width, height)))


def _looks_scanned(page: pypdfium2.PdfPage, letters: int) -> bool:
    if letters >= _STAMP_LENGTH:
        return False
    objects = pdfium.FPDFPage_CountObjects(page)
    if letters == 0:
        return bool(objects)
    if letters < _PAGE_NUMBER_LENGTH:
        # Hundreds of shapes beside a page number may be text that was converted to outlines.
        return bool(objects > 300) or _picture_share(page) > 0.2
    return _picture_share(page) > 0.6


def _picture_share(page: pypdfium2.PdfPage) -> float:
    area = 0.0
    for item in page.get_objects(max_depth=1):
        nested = page.get_objects(form=item) if item.type == pdfium.FPDF_PAGEOBJ_FORM else [item]
        if any(part.type == pdfium.FPDF_PAGEOBJ_IMAGE for part in nested):
            left, bottom, right, top = item.get_bounds()
            area += (right - left) * (top - bottom)
    return area / max(1.0, float(page.get_width() * page.get_height()))


def _why_unopened(code: int | None, data: bytes) -> str:
    if code == pdfium.FPDF_ERR_PASSWORD:
        return "The PDF is locked with a password. Open it with the password and save an unlocked copy."
    if code == pdfium.FPDF_ERR_SECURITY:
        return "The PDF is locked with a certificate or an unsupported password scheme. Save an unlocked copy."
    if b"%PDF" not in data[:1024]:
        return "The file is corrupt or not a PDF: it has no PDF header. Download or export it again."
    if b"%%EOF" not in data[-1024:]:
        return "The PDF is corrupt: it is cut off before its end. Download or export it again."
    return "The PDF is corrupt or has no pages. Download or export it again."
