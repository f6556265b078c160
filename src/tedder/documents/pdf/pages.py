"""Get each page's words from its text layer or by OCR, and account for the pages that gave none."""

import math
from collections import defaultdict
from enum import Enum
from itertools import groupby
from typing import Any

from numpy.typing import NDArray
from rapidfuzz.fuzz import partial_ratio

from tedder.core import advice
from tedder.documents.pdf import ocr
from tedder.documents.pdf.frames import Frames
from tedder.documents.pdf.geometry import PageContent, Word
from tedder.documents.pdf.source import DamagedPageError, PageText, Source, letter_count

INSTALL = f"Install Tedder's `ocr` extra {advice.INSTALL_EXTRA.format('ocr')} and add the file again."
_SCRIPTS = "It reads printed Latin, Chinese and Japanese letters. Add a copy that has its text."


class _Fault(Enum):
    """Why a page was not read, and the fix."""

    SCAN = f"image-only (a scan or a picture), which needs OCR. {INSTALL}"
    UNDECODABLE = f"set in a font that cannot be decoded, which needs OCR. {INSTALL}"
    INSERT = f"partly a picture of text, which needs OCR. {INSTALL}"
    GARBLED = f"set in a font that seems to give wrong letters, which needs OCR. {INSTALL}"
    ILLEGIBLE = "image-only, and OCR found no legible text. If there is some, scan it again more sharply."
    FOREIGN = f"in a script or a hand that OCR cannot read. {_SCRIPTS}"
    PARTLY_FOREIGN = f"partly in a script or a hand that OCR cannot read. {_SCRIPTS}"
    OCR_BROKEN = "image-only, and OCR failed ({error}). Reinstall Tedder's `ocr` extra and add the file again."
    DAMAGED = "corrupt. Download or export the file again."


_PARTIAL = (_Fault.PARTLY_FOREIGN, _Fault.GARBLED, _Fault.INSERT)


class PageReader:
    """Reads pages one by one and remembers those that it could not."""

    def __init__(self, source: Source | Frames) -> None:
        self._source = source
        self._unread: dict[_Fault, set[int]] = defaultdict(set)
        self._ocr_error = ""

    def read(self, number: int) -> PageContent:
        try:
            text = self._source.text(number)
            words = self._scanned_words(number, text) if text.needs_ocr else None
        except DamagedPageError:
            self._unread[_Fault.DAMAGED].add(number)
            return PageContent()
        if words is None:
            text.directions += filter(None, (self._inserted_words(number, each) for each in text.pictures))
            return text
        # A scan has a scale of its own, so the comments come last.
        return PageContent([words] if words else [], comments=[each._replace(y=math.inf) for each in text.comments])

    def warnings(self) -> list[str]:
        return [f"{_name_pages(sorted(pages), fault)} {self._cause(fault)}" for fault, pages in self._unread.items()]

    def why_empty(self, noun: str) -> str:
        """Why a file gave no text at all."""
        causes = [f"The {noun} is {self._cause(fault)}" for fault in self._unread]
        if not causes:
            return f"The {noun} is empty: its pages are blank. Check that it was exported correctly."
        return causes[0] if len(causes) == 1 else " ".join(self.warnings())

    @property
    def read_none(self) -> bool:
        """Whether every page failed, so that any text found is a mere stamp."""
        failed = (pages for fault, pages in self._unread.items() if fault not in _PARTIAL)
        return sum(map(len, failed)) == self._source.page_count

    def _cause(self, fault: _Fault) -> str:
        return fault.value.format(error=self._ocr_error)

    def _scanned_words(self, number: int, text: PageText) -> list[Word] | None:
        """None where the text layer is all that there is, or the better."""
        picture = self._source.picture(number)
        if ocr.is_blank(picture):
            return None
        fault = _Fault.GARBLED if text.garbled else _Fault.UNDECODABLE if text.undecodable else _Fault.SCAN
        if (found := self._recognise(number, picture, fault)) is None:
            return None
        words, partial = found
        if text.garbled and _shows(words, text.garbled):
            return None
        # The text layer is exact, so it wins unless the picture holds clearly more.
        better = bool(text.garbled) or letter_count(words) > 1.2 * sum(map(letter_count, text.directions))
        if partial:
            self._unread[_Fault.PARTLY_FOREIGN if words else _Fault.FOREIGN].add(number)
        elif not words and (text.garbled or not text.directions):
            self._unread[_Fault.ILLEGIBLE].add(number)
        return words if better else None

    def _inserted_words(self, number: int, picture: NDArray[Any]) -> list[Word]:
        found = self._recognise(number, picture, _Fault.INSERT)
        if found and found.partial:
            self._unread[_Fault.PARTLY_FOREIGN].add(number)
        return found.words if found else []

    def _recognise(self, number: int, picture: NDArray[Any], without_ocr: _Fault) -> ocr.Recognised | None:
        if not ocr.ocr_available():
            self._unread[without_ocr].add(number)
            return None
        try:
            return ocr.recognise(picture)
        except ocr.OcrError as error:
            self._ocr_error = str(error).strip().splitlines()[-1]
            self._unread[without_ocr if without_ocr in _PARTIAL else _Fault.OCR_BROKEN].add(number)
            return None


def _shows(words: list[Word], lines: list[str]) -> bool:
    """Whether the page really shows these lines, as it may if they are codes."""
    seen = "".join(word.text for word in words)
    return 2 * sum(partial_ratio(line.replace(" ", ""), seen) > 65 for line in lines) > len(lines)


def _name_pages(pages: list[int], fault: _Fault) -> str:
    """The start of a warning, with runs of pages as ranges."""
    ranges = []
    for _, group in groupby(enumerate(pages), key=lambda pair: pair[1] - pair[0]):
        first, *rest = (page for _, page in group)
        ranges.append(f"{first}-{rest[-1]}" if rest else str(first))
    read = "read in full" if fault in _PARTIAL else "read"
    if len(pages) == 1:
        return f"Page {pages[0]} was not {read}: it is"
    return f"Pages {', '.join(ranges)} were not {read}: they are"
