"""Split a line into table cells, and say what a cell holds."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from statistics import median

from tedder.core.regex import regex
from tedder.documents.pdf.geometry import WIDE_GAP, Line, Run, Word

BULLETS = "•◦▪▫■□●○◆◇►▸▶➢➤✓✔‣⁃∙·☐☑☒"
LIST_MARK = regex(rf"[{BULLETS}*†‡–—o-]|\(?(?:\d{{1,2}}|([a-zA-Z])\1?|[ivx]{{1,4}})[.)]|\[\^?\w{{1,6}}\]")
_SECTION_NUMBER = regex(r"(?:(?:item|note|section|part) )?[\dA-Z]{1,3}(?:\.\d+)*\.?", re.I)
_CURRENCY = regex(r"\(?(?:US|[ACR])?[$€£¥]\(?")
_SUFFIXES = {"%", ")", "%)", ")%"}
_RAISED = r"(?:\^-?\d+| \[\^[\w,]+\])?"
_AMOUNT = regex(rf"[-–−+(]*+(?:US)?[$€£¥]? ?[-–−(]*\.?\d[\d.,' /:-]*\)? ?[%€x]?\)?\*?{_RAISED}|[$€£]? ?[—–-] ?%?")
_YEAR = regex(rf"(?:19|20)\d\d(?: ?\(\w\))?{_RAISED}")
_NARROW_GAP, _TWO_SPACES = 0.4, 0.57


def is_amount(text: str) -> bool:
    """A number, a numeric date or a dash for none. A year is more often a header."""
    return bool(_AMOUNT.fullmatch(text)) and not _YEAR.fullmatch(text)


def is_bold(cells: list[Run]) -> bool:
    return all(cell.words[0].font.bold for cell in cells)


def split_cells(line: Line) -> list[Run]:
    """The line's cells. Running text and list items come back whole."""
    if len(line.runs) == 1 and not any(map(_numbers_apart, line.words, line.words[1:])):
        return [line]
    words = _attach_signs(line.words)
    threshold = _cell_gap(words, line.size)
    groups = [[words[0]]]
    for before, word in pairwise(words):
        gap = word.x0 - before.x1
        ends_label = before.font.bold and not word.font.bold and _is_wider_than_spaces(before, word)
        if gap >= threshold or ends_label or gap < -line.size or _numbers_apart(before, word):
            groups.append([])
        groups[-1].append(word)
    cells = [Run(group) for group in groups]
    if len(cells) > 2 and cells[0].text in BULLETS and cells[0].text not in "☐☑☒":
        return [Run(groups[0] + groups[1]), *cells[2:]]
    return [line] if len(cells) == 2 and _is_marked_text(*cells) else cells


def split_like_neighbours(rows: list[list[Run]]) -> list[list[Run]]:
    """Also split a line at gaps that are narrow, if each continues a gap between the cells of the next line."""
    rows = list(rows)
    downwards = list(pairwise(range(len(rows))))
    for known, index in [*downwards, *((lower, upper) for upper, lower in reversed(downwards))]:
        model, cells = rows[known], rows[index]
        if len(cells) >= len(model) or abs(cells[0].y - model[0].y) > 2.5 * model[0].size:
            continue
        gaps = [pair for cell in cells for pair in pairwise(cell.words) if _is_wider_than_spaces(*pair)]
        gutters = [(before.x1, after.x0) for before, after in pairwise(model)]
        met = [[x0 < word.x0 and before.x1 < x1 for x0, x1 in gutters] for before, word in gaps]
        if gaps and all(map(any, met)) and len(cells) + len(gaps) == len(model) and not _is_marked(cells[0]):
            rows[index] = [part for cell in cells for part in _cut(cell, _is_wider_than_spaces)]
    return rows


def _is_marked(cell: Run) -> bool:
    return bool(LIST_MARK.fullmatch(cell.words[0].text) or _SECTION_NUMBER.fullmatch(cell.words[0].text))


def _is_wider_than_spaces(before: Word, word: Word) -> bool:
    return word.x0 - before.x1 > _TWO_SPACES * word.font.size and not word.font.monospaced


def _cut(cell: Run, parts: Callable[[Word, Word], bool]) -> list[Run]:
    cuts = [index for index, pair in enumerate(pairwise(cell.words), 1) if parts(*pair)]
    return [Run(cell.words[start:end]) for start, end in pairwise([0, *cuts, len(cell.words)])] if cuts else [cell]


def split_at_edges(rows: list[list[Run]]) -> list[list[Run]]:
    """Also split at narrow gaps, where most rows start a cell or a word after such a gap."""
    starts = [word.x0 for cells in rows for cell in cells for word in [cell.words[0], *_after_gaps(cell)]]
    needed = max(3, 0.5 * sum(len(cells) > 1 for cells in rows))

    # A cell that fills its column leaves a mere space before the next, so that takes stronger evidence.
    cell_starts = Counter(round(cell.x0, 1) for cells in rows for cell in cells[1:])
    sure = {x for x, count in cell_starts.items() if count >= max(8, 0.8 * len(rows))}

    def split(cell: Run) -> list[Run]:
        narrow = [word for word in _after_gaps(cell) if sum(abs(x - word.x0) < 1 for x in starts) >= needed]
        edges = [word for word in cell.words[1:] if word in narrow or round(word.x0, 1) in sure]
        cuts = [0, *(cell.words.index(word) for word in edges), len(cell.words)]
        return [Run(cell.words[start:end]) for start, end in pairwise(cuts)] if edges else [cell]

    return [[part for cell in cells for part in split(cell)] for cells in rows]


def split_between(cell: Run, walls: list[float], columns: list[tuple[float, float]]) -> list[Run]:
    """Split a header cell at a rule, and where a gap parts words over different columns."""

    def parts(before: Word, word: Word) -> bool:
        if any(before.x1 - 1 < x < word.x0 + 1 for x in walls):
            return True
        gutters = (right > before.x1 and left < word.x0 for (_, left), (right, _) in pairwise(columns))
        return _is_wider_than_spaces(before, word) and any(gutters)

    return _cut(cell, parts)


def _after_gaps(cell: Run) -> list[Word]:
    return [
        word
        for before, word in pairwise(cell.words)
        if word.x0 - before.x1 > _NARROW_GAP * cell.size
        and not word.font.monospaced
        and not LIST_MARK.fullmatch(before.text)
    ]


def _numbers_apart(before: Word, word: Word) -> bool:
    if word.x0 - before.x1 <= _NARROW_GAP * word.font.size or word.font.monospaced:
        return False
    return before.text[-1] != "," and is_amount(before.text) and is_amount(word.text)


def _attach_signs(words: list[Word]) -> list[Word]:
    """Give "$" and "%" to their number. Accounts set them apart, even nearer to another number."""
    joined: list[Word] = []
    for index, word in enumerate(words):
        before = joined[-1] if joined else None
        if before and _CURRENCY.fullmatch(before.text) and _AMOUNT.fullmatch(word.text):
            near = word.x0 - before.x1 < WIDE_GAP * word.font.size
            joined[-1] = replace(word, text=f"{before.text} {word.text}", x0=before.x0 if near else word.x0)
        elif before and _is_suffix(before, word, last=index == len(words) - 1):
            space = "" if word.text[0] == ")" else " "
            joined[-1] = replace(before, text=before.text + space + word.text)
        else:
            joined.append(word)
    return joined


def _is_suffix(number: Word, sign: Word, last: bool) -> bool:
    gap = (sign.x0 - number.x1) / sign.font.size
    if sign.text == "€":
        return (last or gap < _NARROW_GAP) and is_amount(number.text)
    return sign.text in _SUFFIXES and gap < 2.5 and is_amount(number.text)


def _cell_gap(words: list[Word], size: float) -> float:
    """The narrowest gap that parts cells. Justified text stretches all its spaces alike."""
    if len(words) >= 4 and 2 * sum(word.text.islower() for word in words) >= len(words):
        usual = median(word.x0 - before.x1 for before, word in pairwise(words))
        if usual < 1.5 * size:
            return max(WIDE_GAP * size, 2.2 * usual)
    return WIDE_GAP * size


def _is_marked_text(mark: Run, text: Run) -> bool:
    """Whether two cells are only a list item, a footnote or a numbered heading."""
    if is_amount(text.text):
        return False
    if LIST_MARK.fullmatch(mark.text) or (len(mark.text) <= 3 and mark.size < 0.85 * text.size):
        return True
    stands_out = text.words[0].font.bold or "." in mark.text
    return stands_out and bool(_SECTION_NUMBER.fullmatch(mark.text)) and text.x0 - mark.x1 < 3 * text.size
