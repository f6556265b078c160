"""The words of a page's text layer, with their places and fonts.

Calls into PDFium dominate the cost, so a word is measured by its first and last character only,
and a font is looked up only where it may have changed.
"""

import ctypes
import math
import re
from collections import defaultdict
from ctypes import byref
from dataclasses import replace
from functools import lru_cache
from itertools import islice, pairwise
from statistics import mode

import pypdfium2
import pypdfium2.raw as pdfium

from tedder.core.regex import regex
from tedder.documents.pdf.calls import unchecked
from tedder.documents.pdf.characters import COMBINING_ACCENTS, clean_word, undecoded_share
from tedder.documents.pdf.geometry import Area, Box, Font, Word, area_of, direction
from tedder.documents.pdf.right_to_left import RIGHT_TO_LEFT, TATWEEL, is_mostly_right_to_left, words_of
from tedder.documents.pdf.strikes import STRUCK, is_at_strike_height
from tedder.documents.runs import in_font

_TOKEN = regex("[^ \t\r\n\xa0\u2000-\u200a\u2028\u2029\u202f\u3000\ufffe]+\ufffe?")
_LEADER = regex(r"(?:[.·…] ?){5,}|_{4,}")
_ACCENT = regex(f"[{''.join(COMBINING_ACCENTS)}]")
# The end of a number or a lone letter inside a word, which may be raised.
_INNER_MARK = regex(r"\d(?![,./:-]?\d)(?=.)|(?<=[\d)%])[a-z](?=\W)")
# Where a symbol font may keep a box or a tick.
_SYMBOL = regex(r"[\uf020-\uf0ff]|(?<!\S)[þýüû¨£o-rxO-T](?!\S)")
_SYMBOL_FONT = regex(rb"(wingdings)[ _-]?(\d?)|(symbol)(?:mt)?$")
_BOLD = regex(rb"bold|black|heavy|demi|-medi(?:ital)?$|(?:cm|sf|ec)(?:ss)?(?:bx|sx)|cmb\d|[-.]bd?$", re.I)
_ITALIC = regex(rb"ital|obli|-it$|(?:cm|sf)(?:ti|sl)", re.I)
_MONOSPACED = regex(rb"mono|courier|consol|menlo|nimbusmon|(?:cm|sf)s?l?tt", re.I)
_FORCE_BOLD_FLAG, _ITALIC_FLAG = 1 << 18, 1 << 6
_ACCENT_REACH = 150

_loose_box = unchecked(pdfium.FPDFText_GetLooseCharBox)
_origin = unchecked(pdfium.FPDFText_GetCharOrigin)
_matrix = unchecked(pdfium.FPDFText_GetMatrix)
_font_info = unchecked(pdfium.FPDFText_GetFontInfo)
_font_size = unchecked(pdfium.FPDFText_GetFontSize, ctypes.c_double)


class TextLayer:
    """One page's characters. Use it only while the text page is open.

    Boxes and angles are taken as if the page were turned until most of its text is upright.
    """

    def __init__(self, textpage: pypdfium2.PdfTextPage) -> None:
        self._handle = textpage.raw
        self._rect = pdfium.FS_RECTF()
        self._to_rect = byref(self._rect)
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
        self._turn = 0
        sample = [token.start() for token in islice(_TOKEN.finditer(self.text), 0, 400, 40)]
        usual = mode([self._style(index)[2] for index in sample] or [0])
        self._turn = 0 if usual % 90 else usual
        self.text = _SYMBOL.sub(self._symbol, self.text)
        self.is_right_to_left = bool(RIGHT_TO_LEFT.search(self.text)) and is_mostly_right_to_left(self.text)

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

    def strike(self, strikes: list[Area], angle: int) -> None:
        """Put ``STRUCK`` for each character that one of the lines goes through."""

        def struck(match: re.Match[str]) -> str:
            area = area_of(self._box(match.start()), (angle - self._turn) % 360)
            crossing = (line.y for line in strikes if line.x0 < area.x < line.x1)
            if heights := [y for y in crossing if area.top < y < area.bottom]:
                font, baseline, _ = self._style(match.start())
                if any(is_at_strike_height(y, baseline, font.size) for y in heights):
                    return STRUCK
            return match[0]

        self.text = re.sub(r"\S", struck, self.text)

    def words_by_angle(self, visible: Box) -> dict[int, list[Word]]:
        """The words inside ``visible`` in drawing order, by the angle in degrees at which they run."""
        found: dict[int, list[Word]] = defaultdict(list)
        visible = self._upright(visible)
        text = _LEADER.sub(lambda match: " " * len(match[0]), self._place_accents())
        if RIGHT_TO_LEFT.search(text):
            glyphs, text = self._upright_glyphs(text, visible)
            found[0] = words_of(glyphs, self.is_right_to_left)
        left, bottom, right, top = visible
        before: Word | None = None
        cut: int | None = None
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
            token = text[start:end]
            is_plain = token.isalpha() and token.isascii() and not self._accented
            word = Word(token if is_plain else self._spell(text, start, end), box[0], last[2], y, font)
            # What follows a break may be raised itself, and so be level with a later mark.
            whole = angle == 0 and start != cut and _is_in_place(word, box, last)
            if whole and (abs(last[1] - box[1]) > 0.2 * font.size or (not is_plain and _INNER_MARK.search(token, 1))):
                whole = not self._has_raised(word, box, text, range(start, end))
            if not whole and (cut := self._first_break(start, end, angle)):
                spans += [(cut, end), (start, cut)]
                before = None
            elif word.text:
                if not (whole and is_plain):
                    starts, ends = zip(_extent(box, angle, font.size), _extent(last, angle, font.size), strict=True)
                    word.x0, word.x1 = min(starts), max(ends)
                found[angle].append(word)
                before, before_box = word, box
        return {(angle + self._turn) % 360: _tidy(words) for angle, words in found.items() if words}

    def _upright_glyphs(self, text: str, visible: Box) -> tuple[list[Word], str]:
        """Each upright character as a word of its own, and the text without them."""
        glyphs, rest = [], list(text)
        for index, character in enumerate(text):
            if character in "\r\n" or pdfium.FPDFText_IsGenerated(self._handle, index):
                continue
            (font, y, angle), (left, bottom, right, top) = self._style(index), self._box(index)
            if angle == 0:
                rest[index] = " "
                if right >= visible[0] and left <= visible[2] and top >= visible[1] and bottom <= visible[3]:
                    spelled = self._space(index, font) if character.isspace() else self._accented.get(index, character)
                    glyphs.append(Word(spelled, left, right, y, font))
        return glyphs, "".join(rest)

    def _space(self, index: int, font: Font) -> str:
        """The stroke that stretches a justified Arabic word may be called a space, but has ink."""
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))
        pdfium.FPDFText_GetCharBox(self._handle, index, left, right, bottom, top)
        return TATWEEL if 0.02 < (top.value - bottom.value) / font.size < 0.2 else " "

    def _symbol(self, match: re.Match[str]) -> str:
        if not pdfium.FPDFText_GetFontInfo(self._handle, match.start(), self._name, len(self._name), self._flags):
            return match[0]
        font = _SYMBOL_FONT.search(self._name.value.lower())
        sign = in_font(match[0], b" ".join(filter(None, font.groups())).decode()) if font else ""
        return sign if sign > "\xff" else match[0]

    def _has_raised(self, word: Word, first: Box, text: str, span: range) -> bool:
        """Whether a character that may be a mark lies off the word's baseline. A lowered one may stay in a word."""
        inner = [mark.start() for mark in _INNER_MARK.finditer(text, span.start + 1, span.stop)]
        size = word.font.size
        # A box is cheaper to get than a baseline, but differs between fonts too.
        shifted = (index for index in [*inner, span[-1]] if abs(self._box(index)[1] - first[1]) > 0.2 * size)
        rises = [(word.y - self._baseline(index)) / size for index in shifted]
        return any(rise > 0.18 or (rise < -0.18 and not word.text[:1].isalpha()) for rise in rises)

    def _first_break(self, start: int, end: int, angle: int) -> int | None:
        """Where characters that PDFium ran together turn, jump or become a superscript."""
        if angle:
            turns = self._style(end - 1)[2] != angle
            return next(index for index in range(start, end) if self._style(index)[2] != angle) if turns else None
        places = pairwise((self._box(index), self._baseline(index)) for index in range(start, end))
        return next((index for index, (one, other) in enumerate(places, start + 1) if _apart(*one, *other)), None)

    def _spell(self, text: str, start: int, end: int) -> str:
        if not self._accented:
            return clean_word(text[start:end])
        return clean_word("".join(self._accented.get(index, text[index]) for index in range(start, end)))

    def _place_accents(self) -> str:
        """Note the letter under each loose accent, and return the text with those accents blanked."""
        if not _ACCENT.search(self.text):
            return self.text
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
        _loose_box(self._handle, index, self._to_rect)
        box = rect.left, rect.bottom, rect.right, rect.top
        return self._upright(box) if self._turn else box

    def _upright(self, box: Box) -> Box:
        x0, top, x1, bottom = area_of(box, self._turn)
        return x0, -bottom, x1, -top

    def _baseline(self, index: int) -> float:
        """That of an upright character."""
        _origin(self._handle, index, byref(self._x), byref(self._y))
        cos, sin = direction(self._turn)
        return self._x.value * sin - self._y.value * cos

    def _style(self, index: int) -> tuple[Font, float, int]:
        """A character's font, baseline and angle."""
        handle, matrix = self._handle, self._matrix
        _matrix(handle, index, byref(matrix))
        _origin(handle, index, byref(self._x), byref(self._y))
        named = _font_info(handle, index, self._name, len(self._name), byref(self._flags))
        nominal = _font_size(handle, index)
        size = abs(nominal) * math.hypot(matrix.c, matrix.d)
        angle = _snap(math.degrees(math.atan2(matrix.b, matrix.a)) + (180 if nominal < 0 else 0))
        if size < 2 or not named:
            # Type 3 fonts carry their scale in their glyphs.
            left, bottom, right, top = self._box(index)
            height = top - bottom if (angle - self._turn) % 180 == 0 else right - left
            size = size if 0.4 * height < size < 4 * height else max(height, 1)
        cos, sin = direction(angle)
        font = _font(self._name.value if named else b"", self._flags.value, round(size, 1))
        return font, self._x.value * sin - self._y.value * cos, (angle - self._turn) % 360


def _snap(degrees: float) -> int:
    """The nearest right angle, unless the text is clearly slanted, as a watermark is."""
    right_angle = round(degrees / 90) * 90
    return (right_angle if abs(degrees - right_angle) < 12 else round(degrees)) % 360


@lru_cache(maxsize=1024)
def _font(name: bytes, flags: int, size: float) -> Font:
    bold = bool(_BOLD.search(name) or flags & _FORCE_BOLD_FLAG)
    italic = bool(_ITALIC.search(name) or flags & _ITALIC_FLAG)
    return Font(max(size, 1), bold, italic, bool(_MONOSPACED.search(name)))


def _extent(box: Box, angle: int, size: float) -> tuple[float, float]:
    """Where a box starts and ends along text that runs at ``angle``."""
    if angle == 0:
        return box[0], box[2]
    cos, sin = direction(angle)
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


def _is_in_place(word: Word, first: Box, last: Box) -> bool:
    """Whether the last character lies about where it would if the characters were one upright word."""
    size = word.font.size
    return 0 <= last[2] - first[0] < 1.3 * size * (len(word.text) + 1) and abs(last[1] - first[1]) <= 0.8 * size


def _apart(before: Box, before_y: float, box: Box, y: float) -> bool:
    height = max(before[3] - before[1], box[3] - box[1])
    return abs(y - before_y) > 0.16 * height or abs(box[0] - before[2]) > 0.8 * height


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
    if (gap := (word.x0 - before.x1) / size) >= 0.12:
        return False
    drop = abs(word.y - before.y) / size
    if word.text in {",", ".", ";", ")"}:
        return gap > -0.2 and drop < 0.7
    if not -0.12 < gap < 0.06 or drop > 0.15:
        return False
    # An "f" or a slanted letter leans over the space that follows it.
    leans = before.font.italic or word.font.italic or before.text[-1] == "f"
    return not leans and not (before.text[-1].isdigit() and word.text[0].isdigit() and len(word.text) > 3)
