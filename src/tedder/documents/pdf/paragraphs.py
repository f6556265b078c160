"""Group a column's lines into paragraphs."""

import re
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

from tedder.core.regex import regex
from tedder.documents.pdf.cells import BULLETS, LIST_MARK
from tedder.documents.pdf.geometry import Line
from tedder.documents.pdf.hyphens import UNSPACED_SCRIPT, join_lines

_SENTENCE_END = regex(r"[.!?:。！？؟][\"'”’“)\]」』）]*(?: \[\^[\w,–-]+\]| \d{1,2})?$")
_TITLE_SIZE = 14
_NUMBERED = regex(r"(?:\d+(?:\.\d+)*\.?|(?i:item|note|part) [\dIVX]+\w?\.?) +[^\W\da-z]")


@dataclass(slots=True)
class Text:
    """A paragraph or heading as laid out.

    ``runs_on`` says that its last line is full. An ``aside`` is outside the flow, such as a margin
    note. ``level`` is set once the text is known to be a heading.
    """

    text: str
    page: int
    size: float = 0.0
    bold: bool = False
    italic: bool = False
    lines: int = 1
    runs_on: bool = False
    opens_column: bool = False
    above_table: bool = False
    aside: bool = False
    is_comment: bool = False
    level: int = 0
    corner: tuple[float, float] = (0, 0)


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-14:]))


def right_margin(lines: list[Line]) -> float:
    """Where full lines end. In justified text, a line that sticks out does not count."""
    ends = sorted((line.x1 for line in lines), reverse=True)
    shared = (end for end, fourth in zip(ends, ends[3:], strict=False) if end - fourth < 1)
    margin = next(shared, ends[0])
    return margin if ends[0] - margin < 0.2 * (ends[0] - min(line.x0 for line in lines)) else ends[0]


def find_paragraphs(lines: list[Line], right_edge: float, page: int) -> list[Text]:
    leading = _usual_leading(lines, right_edge)
    groups = [[lines[0]]]
    for line in lines[1:]:
        if _continues(groups[-1], line, leading, right_edge):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [_text(group, right_edge, page) for group in groups]


def _text(lines: list[Line], right_edge: float, page: int) -> Text:
    last = lines[-1]
    return Text(
        reduce(join_lines, (line.text for line in lines)),
        page,
        size=max(lines, key=lambda line: len(line.text)).size,
        bold=all(line.bold for line in lines),
        italic=all(line.italic for line in lines),
        lines=len(lines),
        runs_on=len(last.text) > 20 and right_edge - last.x1 < max(6 * last.size, 0.15 * (last.x1 - last.x0)),
        corner=(lines[0].x0, lines[0].y),
    )


def _usual_leading(lines: list[Line], right_edge: float) -> float:
    """The distance in ems between the lines of a paragraph, from those that surely are."""
    gaps = sorted(
        (line.y - above.y) / above.size
        for above, line in pairwise(lines)
        if not ends_sentence(above.text)
        and ((line.text[0].islower() and len(above.text) > 25) or _wraps_without_case(above, line, right_edge))
    )
    return min(max(gaps[len(gaps) // 2], 1.1), 2.6) if gaps else 1.35


def _wraps_without_case(above: Line, line: Line, right_edge: float) -> bool:
    """In a script that has no capitals, only a full line shows that a sentence goes on."""
    caseless = any(letter.isalpha() and letter.lower() == letter.upper() for letter in above.text[-3:] + line.text[:3])
    return caseless and above.x1 - above.x0 > 12 * above.size and not _had_room([above], line, right_edge)


def _continues(paragraph: list[Line], line: Line, leading: float, right_edge: float) -> bool:
    above = paragraph[-1]
    size = max(above.size, line.size)
    gap = (line.y - above.y) / size
    mid_sentence = not ends_sentence(above.text) and (line.text[0].islower() or above.text[-1] in "-,\u00ad")
    if line.text[0] in BULLETS or gap > leading * (1.5 if mid_sentence else 1.22):
        return False
    if abs(above.size - line.size) > (0.25 if mid_sentence and line.text[0].islower() else 0.08) * size:
        return False
    off_centre, indent = abs(above.x0 + above.x1 - line.x0 - line.x1), abs(above.x0 - line.x0)
    centred_title = size >= _TITLE_SIZE and off_centre < size < indent
    if ((above.bold and line.bold) or centred_title) and len(paragraph) < 4:
        return not _NUMBERED.match(line.text) and not (ends_sentence(above.text) and len(paragraph) > 1)
    short = _had_room(paragraph, line, right_edge)
    if above.bold != line.bold and (short or ends_sentence(above.text) or not mid_sentence):
        return above.bold and not short and len(above.text) > 40 and not line.words[0].font.bold and mid_sentence
    if mid_sentence:
        return not (short and (above.words[0].font.monospaced or _starts_item(line)))
    return not short and not _starts_paragraph(paragraph, line)


def _had_room(paragraph: list[Line], line: Line, right_edge: float) -> bool:
    """Whether the line's first word would have fitted on the line above, so that the break was meant."""
    above = paragraph[-1]
    local_edge = max(other.x1 for other in [*paragraph[-3:], line])
    # A block quote or text beside a picture has an edge of its own.
    narrower = len(paragraph) > 1 or (local_edge - above.x0 > 0.75 * (right_edge - above.x0))
    first = line.words[0]
    # Chinese and Japanese may break after any character.
    longest = (1 if UNSPACED_SCRIPT.match(first.text) else 10) * line.size
    needed = min(first.x1 - first.x0, longest) + (1 if ends_sentence(above.text) else 3) * line.size
    return (local_edge if narrower else right_edge) - above.x1 > needed


def _starts_item(line: Line) -> bool:
    return len(line.words) > 1 and bool(LIST_MARK.fullmatch(line.words[0].text))


def _starts_paragraph(paragraph: list[Line], line: Line) -> bool:
    """Whether an indent or a list mark starts something new after a full line."""
    above = paragraph[-1]
    shift = (line.x0 - above.x0) / line.size
    if _starts_item(line) and (ends_sentence(above.text) or _starts_item(paragraph[0]) or above.text[-1] == ";"):
        return True
    if _same_opening(paragraph[0].text, line.text):
        return True
    return len(paragraph) > 1 and abs(shift) > 0.7 and ends_sentence(above.text)


def _same_opening(first: str, line: str) -> bool:
    """Whether two lines start with a date or time of one shape, as the entries of a log do."""
    shapes = [re.sub(r"\d", "0", text[:8]) for text in (first, line)]
    return shapes[0] == shapes[1] and shapes[0].count("0") >= 5
