"""The words of a page's text layer, with their places and fonts.

Calls into PDFium dominate the cost, so a word is measured by its first and last character only,
and a font is looked up only where it may have changed.
"""

import ctypes
import math
import re
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import pypdfium2
import pypdfium2.raw as pdfium

from tedder.documents.pdf.characters import COMBINING_ACCENTS, clean_word, undecoded_share
from tedder.documents.pdf.geometry import RIGHT_TO_LEFT, Font, Word

Box = tuple[float, float, float, float]  # left, bottom, right, top

_TOKEN = re.compile("[^ \t\r\n\xa0\u2000-\u200a\u2028\u2029\u202f\u3000\ufffe]+\ufffe?")
_LEADER = re.compile(r"(?:[.·…] ?){5,}|_{4,}")
_ACCENT = re.compile(f"[{''.join(COMBINING_ACCENTS)}]")
_NOTE_MARK = re.compile(r"(?:\w{3}|[\d.,;:)”%])\d$")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi(?:ital)?$|(?:cm|sf|ec)(?:ss)?(?:bx|sx)|cmb\d|[-.]bd?$", re.I)
_ITALIC = re.compile(rb"ital|obli|-it$|(?:cm|sf)(?:ti|sl)", re.I)
_MONOSPACED = re.compile(rb"mono|courier|consol|menlo|nimbusmon|(?:cm|sf)s?l?tt", re.I)
_FORCE_BOLD_FLAG, _ITALIC_FLAG = 1 << 18, 1 << 6
_ACCENT_REACH = 150


class TextLayer:
    """One page's characters. Use it only while the text page is open."""

    def __init__(self, textpage: pypdfium2.PdfTextPage) -> None:
        self._handle = textpage.raw
        self._rect = pdfium.FS_RECTF()
        self._matrix = pdfium.FS_MATRIX()
        self._name = ctypes.create_string_buffer(256)
        self._flags = ctypes.c_int()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._accented: dict[int, str] = {}
        self.text: str = textpage.get_text_range()
        count = textpage.count_chars()
        if len(self.text) != count:
            # The bulk text leaves some characters out, which would shift every later position.
            codes = (pdfium.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            self.text = "".join(chr(min(code, 0x10FFFF)) for code in codes).replace("\x02", "\ufffe")

    def is_undecodable(self) -> bool:
        """Whether the characters are glyph numbers instead of text."""
        if undecoded_share(self.text) > 0.3:
            return True
        step = len(self.text) // 40 + 1
        sample = [index for index in range(0, len(self.text), step) if self.text[index] not in " \r\n"]
        unmapped = sum(pdfium.FPDFText_HasUnicodeMapError(self._handle, index) == 1 for index in sample)
        if unmapped <= 0.6 * len(sample):
            return False
        # Many fonts with no map use ASCII positions all the same.
        return len(re.findall("[aeiou]", self.text)) < 0.12 * len(self.text)

    def is_hidden(self) -> bool:
        """Whether the text is invisible, as what a scanner recognised and laid over its picture is."""
        middle = _TOKEN.search(self.text, len(self.text) // 2)
        item = middle and pdfium.FPDFText_GetTextObject(self._handle, middle.start())
        return bool(item and pdfium.FPDFTextObj_GetTextRenderMode(item) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)

    def words_by_angle(self, visible: Box) -> dict[int, list[Word]]:
        """The words inside ``visible`` in drawing order, by the angle in degrees at which they run."""
        found: dict[int, list[Word]] = defaultdict(list)
        text = _LEADER.sub(lambda match: " " * len(match[0]), self._place_accents())
        left, bottom, right, top = visible
        before: Word | None = None
        before_box, angle = visible, 0
        spans = [token.span() for token in _TOKEN.finditer(text)][::-1]
        while spans:
            start, end = spans.pop()
            box = self._box(start)
            if box[2] < left or box[0] > right or box[3] < bottom or box[1] > top:
                continue
            if before and angle == 0 and _same_font_likely(before, before_box, box):
                font, y = before.font, before.y
            else:
                font, y, angle = self._style(start)
            last = self._box(end - 1) if end - start > 1 else box
            word = Word(self._spell(text, start, end), *_extent(box, angle, font.size), y, font)
            whole = angle == 0 and _is_one_word(word, box, last)
            if not whole and (cut := self._first_break(start, end, angle)):
                spans += [(cut, end), (start, cut)]
                before = None
            elif word.text:
                x0, x1 = _extent(last, angle, font.size)
                word.x0, word.x1 = min(word.x0, x0), max(word.x1, x1)
                found[angle].append(word)
                before, before_box = word, box
        return {angle: _tidy(words) for angle, words in found.items()}

    def _first_break(self, start: int, end: int, angle: int) -> int | None:
        """Where characters that PDFium ran together turn, jump or become a superscript."""
        if angle:
            turns = self._style(end - 1)[2] != angle
            return next(index for index in range(start, end) if self._style(index)[2] != angle) if turns else None
        boxes = pairwise(map(self._box, range(start, end)))
        return next((index for index, pair in enumerate(boxes, start + 1) if _apart(*pair)), None)

    def _spell(self, text: str, start: int, end: int) -> str:
        if not self._accented:
            return clean_word(text[start:end])
        return clean_word("".join(self._accented.get(index, text[index]) for index in range(start, end)))

    def _place_accents(self) -> str:
        """Note the letter under each loose accent, and return the text with those accents blanked."""
        characters = list(self.text)
        for match in _ACCENT.finditer(self.text):
            base = self._letter_under(match.start())
            if base is not None:
                letter = self._accented.get(base, self.text[base]).replace("ı", "i")
                self._accented[base] = letter + COMBINING_ACCENTS[match[0]]
                characters[match.start()] = " "
        return "".join(characters)

    def _letter_under(self, accent: int) -> int | None:
        left, bottom, right, top = self._box(accent)
        x = (left + right) / 2
        # PDFium may move an accent to the end of its line. A backtick is common enough to deny it that.
        reach = 2 if self.text[accent] == "`" else _ACCENT_REACH
        nearby = range(max(0, accent - reach), min(len(self.text), accent + reach + 1))
        for index in sorted(nearby, key=lambda index: abs(index - accent)):
            if self.text[index].isalpha() and self.text[index] not in COMBINING_ACCENTS:
                box = self._box(index)
                if box[0] < x < box[2] and abs(box[1] - bottom) < 0.6 * max(top - bottom, box[3] - box[1]):
                    return index
        return None

    def _box(self, index: int) -> Box:
        rect = self._rect
        pdfium.FPDFText_GetLooseCharBox(self._handle, index, rect)
        return rect.left, rect.bottom, rect.right, rect.top

    def _style(self, index: int) -> tuple[Font, float, int]:
        """A character's font, baseline and angle."""
        handle, matrix = self._handle, self._matrix
        pdfium.FPDFText_GetMatrix(handle, index, matrix)
        pdfium.FPDFText_GetCharOrigin(handle, index, self._x, self._y)
        named = pdfium.FPDFText_GetFontInfo(handle, index, self._name, len(self._name), self._flags)
        nominal = pdfium.FPDFText_GetFontSize(handle, index)
        size = abs(nominal) * math.hypot(matrix.c, matrix.d)
        angle = _snap(math.degrees(math.atan2(matrix.b, matrix.a)) + (180 if nominal < 0 else 0))
        if size < 2 or not named:
            # Type 3 fonts carry their scale in their glyphs.
            left, bottom, right, top = self._box(index)
            height = top - bottom if angle % 180 == 0 else right - left
            size = size if 0.4 * height < size < 4 * height else max(height, 1)
        cos, sin = _direction(angle)
        font = _font(self._name.value if named else b"", self._flags.value, round(size, 1))
        return font, self._x.value * sin - self._y.value * cos, angle


def _snap(degrees: float) -> int:
    """The nearest right angle, unless the text is clearly slanted, as a watermark is."""
    right_angle = round(degrees / 90) * 90
    return (right_angle if abs(degrees - right_angle) < 12 else round(degrees)) % 360


@lru_cache(maxsize=360)
def _direction(angle: int) -> tuple[float, float]:
    return math.cos(math.radians(angle)), math.sin(math.radians(angle))


@lru_cache(maxsize=1024)
def _font(name: bytes, flags: int, size: float) -> Font:
    bold = bool(_BOLD.search(name) or flags & _FORCE_BOLD_FLAG)
    italic = bool(_ITALIC.search(name) or flags & _ITALIC_FLAG)
    return Font(max(size, 1), bold, italic, bool(_MONOSPACED.search(name)))


def _extent(box: Box, angle: int, size: float) -> tuple[float, float]:
    """Where a box starts and ends along text that runs at ``angle``."""
    if angle == 0:
        return box[0], box[2]
    cos, sin = _direction(angle)
    corners = [x * cos + y * sin for x in box[::2] for y in box[1::2]]
    # The box is upright, so around a slanted letter it has room to spare.
    spare = 1.15 * size * abs(cos * sin)
    return min(corners) + spare, max(corners) - spare


def _same_font_likely(before: Word, before_box: Box, box: Box) -> bool:
    """Emphasis matters only where it covers a whole line or cell, so a plain start settles the rest."""
    font = before.font
    return (
        not (font.bold or font.italic or font.monospaced)
        and len(before.text) > 1
        and 0 <= box[0] - before.x1 < 0.7 * font.size
        and abs(box[1] - before_box[1]) < 0.1 * font.size
        and abs(box[3] - before_box[3]) < 0.1 * font.size
    )


def _is_one_word(word: Word, first: Box, last: Box) -> bool:
    """Whether the last character lies where it would if the characters were one upright word."""
    size, rise = word.font.size, last[1] - first[1]
    if not 0 <= last[2] - first[0] < 1.3 * size * (len(word.text) + 1):
        return bool(RIGHT_TO_LEFT.search(word.text))
    if abs(rise) <= 0.2 * size:
        return True
    has_note_mark = _NOTE_MARK.search(word.text) if rise > 0 else not word.text[:1].isalpha()
    return not has_note_mark and abs(rise) <= 0.8 * size


def _apart(before: Box, box: Box) -> bool:
    height = max(before[3] - before[1], box[3] - box[1])
    return abs(box[1] - before[1]) > 0.22 * height or abs(box[0] - before[2]) > 0.8 * height


def _tidy(words: list[Word]) -> list[Word]:
    """Drop words overprinted to look bold, and rejoin words that were drawn in pieces."""
    words = list({(word.text, round(word.x0), round(word.y)): word for word in words}.values())
    touching = [_touch(before, word) for before, word in pairwise(words)]
    spaced = sum(abs(before.y - word.y) < 1 for before, word in pairwise(words)) - sum(touching)
    # Where most words touch, their widths are wrong, as in some scanners' hidden text.
    if not any(touching) or sum(touching) > max(4, spaced):
        return words
    joined = words[:1]
    for word, touches in zip(words[1:], touching, strict=True):
        if touches:
            joined[-1] = replace(joined[-1], text=joined[-1].text + word.text, x1=word.x1)
        else:
            joined.append(word)
    return joined


def _touch(before: Word, word: Word) -> bool:
    size = before.font.size
    gap, drop = (word.x0 - before.x1) / size, abs(word.y - before.y) / size
    if word.text in {",", ".", ";", ")"}:
        return -0.2 < gap < 0.12 and drop < 0.7
    if not -0.12 < gap < 0.06 or drop > 0.15:
        return False
    # An "f" or a slanted letter leans over the space that follows it.
    leans = before.font.italic or word.font.italic or before.text[-1] == "f"
    return not leans and not (before.text[-1].isdigit() and word.text[0].isdigit() and len(word.text) > 3)
