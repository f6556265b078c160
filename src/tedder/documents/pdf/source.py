"""An open PDF. Every call into PDFium is made under the lock ``PDFIUM``, because it is not thread-safe."""

import threading
from contextlib import closing
from dataclasses import dataclass, field
from statistics import median_low
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from tedder.core.errors import UnreadableError
from tedder.documents.pdf.annotations import Annotations, Form
from tedder.documents.pdf.characters import clean_word
from tedder.documents.pdf.garbled import garbled_lines
from tedder.documents.pdf.geometry import Area, Font, PageContent, Word
from tedder.documents.pdf.rendering import SCAN_SCALE, patches, shown, written_pictures
from tedder.documents.pdf.right_to_left import mirror
from tedder.documents.pdf.shapes import Shapes
from tedder.documents.pdf.strikes import STRUCK, find_strikes, without_struck
from tedder.documents.pdf.text_layer import TextLayer
from tedder.documents.pdf.ticks import with_boxes

PDFIUM = threading.Lock()
# A page number has fewer characters than the first; a stamp or a fax header, fewer than the second.
_PAGE_NUMBER_LENGTH, _STAMP_LENGTH = 12, 160


class DamagedPageError(Exception):
    """PDFium cannot load or draw a page."""


@dataclass(slots=True)
class PageText(PageContent):
    """A page as its text layer has it. ``garbled`` holds the lines that may be in a font with a wrong map."""

    needs_ocr: bool = False
    undecodable: bool = False
    garbled: list[str] = field(default_factory=list)
    pictures: list[NDArray[Any]] = field(default_factory=list)
    """Those that show writing, on a page that has text of its own."""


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
                    return patches(page, [page.get_bbox()], SCAN_SCALE)[0]
            except (pypdfium2.PdfiumError, ValueError) as error:
                raise DamagedPageError from error

    def _read(self, page: pypdfium2.PdfPage, layer: TextLayer) -> PageText:
        if layer.is_undecodable():
            return PageText(comments=Annotations(page, self._form, 0).comments, needs_ocr=True, undecodable=True)
        garbled = garbled_lines(layer.text)
        by_angle = layer.words_by_angle(page.get_bbox())
        angle = max(by_angle, key=lambda angle: letter_count(by_angle[angle]), default=0)
        needs_ocr = bool(garbled) or _looks_scanned(page, sum(map(letter_count, by_angle.values())))
        shapes, notes = Shapes(page, angle), Annotations(page, self._form, angle)
        strikes = notes.strikes + shown(page, find_strikes(by_angle.get(angle, []), shapes.ruling.rules), angle)
        if strikes:
            layer.strike(strikes, angle)
            by_angle = {each: without_struck(words) for each, words in layer.words_by_angle(page.get_bbox()).items()}
        if layer.is_hidden():
            for words in filter(None, by_angle.values()):
                _even_out_sizes(words)
        # A field says itself whether it is ticked.
        figures = [figure for figure in shapes.figures if not any(_covers(each, figure.area) for each in notes.fields)]
        main = with_boxes(by_angle.pop(angle, []), figures) + notes.values
        directions = list(filter(None, [main, *sorted(by_angle.values(), key=letter_count, reverse=True)]))
        text = PageText(directions, shapes.ruling, notes.comments, STRUCK in layer.text, needs_ocr, garbled=garbled)
        if not needs_ocr:
            text.pictures = written_pictures(page, shapes.pictures, main, angle)
        if main and layer.is_right_to_left:
            mirror(text)
        return text


def _covers(outer: Area, inner: Area) -> bool:
    return outer.x0 < inner.x < outer.x1 and outer.top < inner.y < outer.bottom


def letter_count(words: list[Word]) -> int:
    return sum([len(word.text) for word in words])


def _even_out_sizes(words: list[Word]) -> None:
    """A scanner guesses each line's size anew, which would look like headings and paragraph breaks."""
    usual = median_low(word.font.size for word in words)
    for word in words:
        if 0.65 < word.font.size / usual < 1.4:
            word.font = Font(usual)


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
