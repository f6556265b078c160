"""Decide which texts are headings, and at which level."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from tedder.core.regex import regex
from tedder.documents.pdf.cells import BULLETS
from tedder.documents.pdf.paragraphs import Text

CAPTION = regex(
    r"(?:fig(?:ure|\.)|table|abb(?:ildung|\.)|tab(?:elle|\.)|listing) ?[A-Z]?\d[\d.-]*(?:[:.]| [–—-])", re.I
)
_DECIMAL = regex(r"((?:\d{1,2}|[A-Z](?=\.\d))(?:\.\d{1,2})*)\.? +[^\W\d]")
_DIVISIONS = [
    regex(rf"(?:{words})(?: |(?=\d))(?:\d+[A-C]?|[IVXL]+|[A-Z])\b", re.I)
    for words in ("part|teil|exhibit", "chapter|kapitel|appendix|anhang|item|article|artikel", "note|section|§")
]
_CALLOUTS = {"note", "tip", "warning", "caution", "important", "anmerkung", "tipp", "hinweis", "warnung", "achtung"}
_PLAIN_WORDS = regex(r"[^\W\d]{3,}(?:[ &/’'-]+[^\W\d]{2,})*")
_MAX_WORDS = 28
# How many pages a heading may govern once other headings have followed it. A numbered one is surer.
_REACH, _NUMBERED_REACH = 3, 80


@dataclass(slots=True)
class _Open:
    """A heading that still governs the text."""

    rank: tuple[float, ...]
    last_page: int
    numbering: tuple[int, ...]


def mark_headings(texts: list[Text]) -> None:
    """Set ``level`` on the headings."""
    body_sizes = _body_sizes(texts)
    mostly_bold = 2 * sum(len(text.text) for text in texts if text.bold) > _length(texts) > 1000
    headings = [
        text for text in texts if _could_be_heading(text) and _stands_out(text, body_sizes[text.page], mostly_bold)
    ]
    _assign_levels(texts, {id(heading) for heading in headings})


def trusted_title(stated: str, texts: list[Text]) -> str | None:
    """The stated title if the first pages show it, or else a first-page heading larger than any other."""
    opening = _letters(" ".join(text.text for text in texts if text.page <= 2))
    if " " in stated and len(_letters(stated)) > 5 and _letters(stated) in opening:
        return stated
    headings = sorted((text for text in texts if text.level), key=lambda text: -text.size)
    if not headings or not any(headings[0] is text for text in texts[:3]) or headings[0].page != 1:
        return None
    first = headings[0]
    unrivalled = all(first.size > 1.1 * text.size for text in texts if text is not first and not text.aside)
    return first.text if unrivalled and not _numbering(first.text) else None


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text).casefold()


def _length(texts: list[Text]) -> int:
    return sum(len(text.text) for text in texts)


def _body_sizes(texts: list[Text]) -> dict[int, float]:
    """The size of running text on each page. An appended letter or contract may have a larger one."""
    pages: dict[int, Counter[float]] = defaultdict(Counter)
    overall: Counter[float] = Counter()
    for text in texts:
        weight = 0 if text.aside else len(text.text)
        pages[text.page][text.size] += weight
        overall[text.size] += weight
    usual = max(overall, key=overall.__getitem__, default=0.0)
    commonest = {page: sizes.most_common(1)[0] for page, sizes in pages.items()}
    return {page: max(usual, size) if length > 250 else usual for page, (size, length) in commonest.items()}


def _could_be_heading(text: Text) -> bool:
    words = text.text.split()
    if text.aside or len(words) > _MAX_WORDS or text.lines > 4 or text.text[0] in BULLETS + "([":
        return False
    if text.text.lower().rstrip(":!") in _CALLOUTS:
        return False
    # A caption counts only as the bold title of the table beneath it.
    is_caption = CAPTION.match(text.text) and not (text.above_table and text.bold)
    if is_caption or text.text[-1] in ",;" or re.search("[=@☐☒]", text.text):
        return False
    return bool(re.search(r"[^\W\d]{3}|[\u3400-\u9fff]{2}|\d{4}", text.text))


def _stands_out(text: Text, body_size: float, mostly_bold: bool) -> bool:
    words = len(text.text.split())
    numbering = _numbering(text.text)
    division = bool(numbering) and numbering[0] < len(_DIVISIONS)
    is_sentence = text.text[-1] == "." and words > (_MAX_WORDS if division else 14 if numbering else 5)
    if text.size >= 1.15 * body_size:
        return not is_sentence and (text.bold or words <= 18)
    if is_sentence or text.text[0].islower() or text.size < (0.7 if text.above_table else 0.85) * body_size:
        return False
    if text.bold and not mostly_bold:
        return True
    if text.lines > 1 or words > 10 or text.text[-1] in ".:" or text.text[-1].isdigit():
        return False
    capitals = text.text.isupper() and bool(re.fullmatch(r"(?:[\dIVX.]+ )?[^\W\d]{2}[\w &,'’/-]{5,}", text.text))
    subsection = len(numbering) > 1 and not text.runs_on
    return capitals or subsection or (text.italic and words <= 6 and bool(_PLAIN_WORDS.fullmatch(text.text)))


def _numbering(text: str) -> tuple[int, ...]:
    """The kind of division that a heading names, then a zero for each further part of its number."""
    for kind, pattern in enumerate(_DIVISIONS):
        if pattern.match(text):
            return (kind,)
    match = _DECIMAL.match(text)
    return (len(_DIVISIONS), *[0] * match[1].count(".")) if match else ()


def _rank(text: Text) -> tuple[float, ...]:
    """Greater for a more prominent heading."""
    numbering = _numbering(text.text)
    division = len(_DIVISIONS) - numbering[0] if numbering else 0
    depth = max(len(numbering), 1)
    return (round(text.size), division, -depth, text.bold, text.text.isupper() and not numbering, not text.italic)


def _assign_levels(texts: list[Text], headings: set[int]) -> None:
    pages_by_rank: dict[tuple[float, ...], set[int]] = defaultdict(set)
    for text in texts:
        if id(text) in headings:
            pages_by_rank[_rank(text)].add(text.page)
    is_long = bool(texts) and texts[-1].page > 2 * _REACH
    governing: list[_Open] = []
    previous = None
    for text in texts:
        if id(text) in headings:
            rank, numbering = _rank(text), _numbering(text.text)
            # Headings with nothing between them belong together, so neither replaces the other.
            stacked = previous and previous.level and previous.page == text.page and previous.size >= text.size
            if numbering or not stacked or len(governing) >= 6:
                del governing[_first_closed(governing, rank, numbering, text.page) :]
            # Type that is used on one page only, as on a cover, is no level of the outline.
            one_off = is_long and len(pages_by_rank[rank]) == 1
            reach = _NUMBERED_REACH if numbering else 0 if one_off else _REACH
            governing.append(_Open(rank, text.page + reach, numbering))
            text.level = len(governing)
        previous = None if text.above_table else text


def _first_closed(governing: list[_Open], rank: tuple[float, ...], numbering: tuple[int, ...], page: int) -> int:
    """The position of the outermost heading that a new one ends."""
    for index, heading in enumerate(governing):
        if numbering and heading.numbering and numbering[0] == heading.numbering[0]:
            closed = len(numbering) <= len(heading.numbering)
        else:
            closed = rank >= heading.rank
        if closed or page > heading.last_page:
            return index
    return len(governing)
