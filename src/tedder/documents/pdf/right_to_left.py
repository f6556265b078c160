"""Put Arabic and Hebrew in reading order, so that the layout can take them for text that runs from the left.

PDFium's own order depends on how a producer drew the text, so only the glyphs' places are trusted.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from tedder.core.regex import regex
from tedder.documents.pdf.characters import clean_word
from tedder.documents.pdf.geometry import WIDE_GAP, PageContent, Word, group_runs

RIGHT_TO_LEFT = regex("[\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc]")
TATWEEL = "\u0640"
"""It only stretches a word to fill its line."""
_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "0", "AN": "0", "ET": "$", "CS": ",", "ES": ","}
# Over the classes of a line's glyphs, as they stand from the left.
_LEFTWARD = regex("R(?:[^L]*R)?")
_RIGHTWARD = regex(r"\$?0(?:,?0)*[$%]?(?!,?[0L])|[0L](?:[^R]*[0L])?")
_LAM_ALEF, _ALEF_LAM = regex("ل[اأإآ]"), regex("[اأإآ]ل")
_SPACE = 0.23
_OPENING, _CLOSING = regex(r"^\W+(?=\w)"), regex(r"(?<=\w)\W+$")


def is_mostly_right_to_left(text: str) -> bool:
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def words_of(glyphs: list[Word], leftward_page: bool) -> list[Word]:
    """Words from single characters in PDFium's order. Each run keeps its place, but is filled from the left."""
    for index, glyph in enumerate(glyphs):
        glyph.order = index
    runs = [run for row in _rows(_join_ligatures(glyphs)) for run in _runs(row)]
    runs.sort(key=lambda run: min(glyph.order for glyph in run))
    return [word for run in runs for word in _words(_in_reading_order(run, leftward_page))]


def mirror(page: PageContent) -> None:
    """Move what stands on the right to the left, where columns and rows start. Each run reads as before."""
    for run in group_runs(page.directions[0]):
        for word in run.words:
            word.x0, word.x1 = word.x0 - run.x0 - run.x1, word.x1 - run.x0 - run.x1
    for lines in (page.ruling.rules, page.ruling.walls):
        lines[:] = [line._replace(x0=-line.x1, x1=-line.x0) for line in lines]
    page.comments = [comment._replace(x=-comment.x) for comment in page.comments]


def _is_mark(glyph: Word) -> bool:
    return all(map(unicodedata.combining, glyph.text))


def _join_ligatures(glyphs: list[Word]) -> list[Word]:
    """The letters of one glyph share its place. PDFium reverses them, unless it spelled them out itself."""
    groups = [list(group) for _, group in groupby(glyphs, key=lambda glyph: (glyph.x0, glyph.x1, glyph.y))]
    texts = ["".join(glyph.text for glyph in group) for group in groups]
    spelled_out = any(map(_LAM_ALEF.fullmatch, texts))
    joined = []
    for group, text in zip(groups, texts, strict=True):
        if RIGHT_TO_LEFT.search(text):
            backwards = _ALEF_LAM.fullmatch(text) or not spelled_out
            text = "".join(sorted(text[::-1] if backwards else text, key=lambda each: unicodedata.combining(each) > 0))
        joined.append(replace(group[0], text=text.strip() or " "))
    return joined


def _rows(glyphs: list[Word]) -> list[list[Word]]:
    """The glyphs of each baseline from the left, with the vowel marks on their letters."""
    rows: list[list[Word]] = []
    for glyph in sorted((glyph for glyph in glyphs if not _is_mark(glyph)), key=lambda glyph: glyph.y):
        if not rows or glyph.y - rows[-1][0].y > 0.55 * glyph.font.size:
            rows.append([])
        rows[-1].append(glyph)
    rows = [sorted(row, key=lambda glyph: glyph.x0 + glyph.x1) for row in rows if any(g.text != " " for g in row)]
    for mark in filter(_is_mark, glyphs if rows else []):
        row = min(rows, key=lambda row: abs(row[0].y - mark.y))
        letter = next((glyph for glyph in row if glyph.x1 > (mark.x0 + mark.x1) / 2 and glyph.text != " "), row[-1])
        letter.text, letter.x0 = letter.text + mark.text, min(letter.x0, mark.x0)
    return [_with_spaces_in_gaps(row) for row in rows]


def _with_spaces_in_gaps(row: list[Word]) -> list[Word]:
    """PDFium gives some spaces no width, and a place that is only near theirs."""
    loose = [glyph for glyph in row if glyph.text == " " and glyph.x1 - glyph.x0 < 0.1]
    placed = [glyph for glyph in row if glyph.text != " " or glyph.x1 - glyph.x0 >= 0.1]
    gaps = [(before.x1, after.x0) for before, after in pairwise(placed)]
    reach = 0.5 * max(glyph.font.size for glyph in row)
    for space in loose:
        if near := [gap for gap in gaps if gap[0] - reach < space.x0 < gap[1] + reach]:
            space.x0, space.x1 = max(near, key=lambda gap: gap[1] - gap[0])
    return sorted(row, key=lambda glyph: glyph.x0 + glyph.x1)


def _runs(row: list[Word]) -> Iterator[list[Word]]:
    inked = [index for index, glyph in enumerate(row) if glyph.text != " "]
    gaps = [pair for pair in pairwise(inked) if row[pair[1]].x0 - row[pair[0]].x1 >= WIDE_GAP * row[pair[0]].font.size]
    ends = [*inked[:1], *(index for pair in gaps for index in pair), *inked[-1:]]
    return (row[first : last + 1] for first, last in zip(ends[::2], ends[1::2], strict=True))


def _in_reading_order(run: list[Word], leftward_page: bool) -> list[Word]:
    classes = "".join(_class_of(glyph.text[0]) for glyph in run)
    if any(unicodedata.bidirectional(glyph.text[0]) == "AL" for glyph in run):
        # Beside Arabic, numbers that a hyphen joins run from the right.
        classes = "".join(" " if glyph.text == "-" else kind for glyph, kind in zip(run, classes, strict=True))
    right, left = classes.count("R"), classes.count("L")
    is_latin = left > right and not re.match("[^L]*R|.*R[^L]*$", classes)
    leftward = not is_latin if leftward_page else right > left
    for start, end in [(0, len(run))] if leftward else [match.span() for match in _LEFTWARD.finditer(classes)]:
        # Numbers and Latin words are turned twice, and so stay as they are.
        for match in _RIGHTWARD.finditer(classes, start, end):
            _turn(run, *match.span())
        _turn(run, start, end)
    return run


def _class_of(character: str) -> str:
    return "%" if character in "%٪" else _CLASSES.get(unicodedata.bidirectional(character), " ")


def _turn(run: list[Word], start: int, end: int) -> None:
    axis = run[start].x0 + run[end - 1].x1
    run[start:end] = [replace(glyph, x0=axis - glyph.x1, x1=axis - glyph.x0) for glyph in reversed(run[start:end])]


def _face_brackets(word: str) -> str:
    """Producers name a bracket by its shape or by its meaning. One that starts a word opens."""
    word = _OPENING.sub(lambda match: match[0].translate(str.maketrans(")]", "([")), word)
    return _CLOSING.sub(lambda match: match[0].translate(str.maketrans("([", ")]")), word)


def _words(run: list[Word]) -> list[Word]:
    words = [run[0]]
    for before, glyph in pairwise(run):
        size = before.font.size
        if glyph.text == " ":
            continue
        changes = before.text.isalnum() and glyph.text.isalnum() and before.text.isascii() != glyph.text.isascii()
        space = _SPACE / 2 if changes else _SPACE
        if before.text == " " or glyph.x0 - before.x1 > space * size or abs(glyph.y - before.y) > 0.2 * size:
            words.append(glyph)
        else:
            words[-1] = replace(words[-1], text=words[-1].text + glyph.text, x1=glyph.x1)
    texts = (_face_brackets(clean_word(word.text).replace(TATWEEL, "")) for word in words)
    return [replace(word, text=text) for word, text in zip(words, texts, strict=True) if text]
