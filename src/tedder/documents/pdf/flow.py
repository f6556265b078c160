"""Mend what column and page breaks cut apart: tables and sentences."""

import re

from tedder.core.regex import regex
from tedder.documents.pdf.cells import BULLETS
from tedder.documents.pdf.grid import Grid
from tedder.documents.pdf.headings import CAPTION
from tedder.documents.pdf.hyphens import join_lines
from tedder.documents.pdf.merged import SPANNED
from tedder.documents.pdf.paragraphs import Text, ends_sentence

Item = Text | Grid

_CONTINUED = regex(r"\b(?:continued|cont['’]?d|fortsetzung|fortgesetzt)\b", re.I)
_SENTENCE_BREAK = regex(r"(?<!\b[A-Z])(?<!\b(?:al|Dr|Mr|Ms|No|vs))[.!?][\"”’)]* (?=[^a-z\d(])|。")
_LOOK_AHEAD = 40


def join_tables(items: list[Item]) -> list[Item]:
    """Append each table that continues another to it. Lone rows that continue nothing become text."""
    joined: list[Item] = []
    table: Grid | None = None
    last_page = 0
    for item in items:
        if isinstance(item, Text):
            if table and not _may_interrupt(item):
                table = None
        elif table and item.page == last_page + 1 and table.absorb(item):
            last_page = item.page
            continue
        else:
            table, last_page = item, item.page
        joined.append(item)
    return [_as_text(item) if isinstance(item, Grid) and _is_lone_row(item) else item for item in joined]


def _may_interrupt(text: Text) -> bool:
    return text.aside or (len(text.text) < 150 and bool(_CONTINUED.search(text.text)))


def _is_lone_row(grid: Grid) -> bool:
    return not grid.header and len(grid.rows) == 1


def _as_text(grid: Grid) -> Text:
    return Text(" ".join(" ".join(grid.rows[0][1]).replace(SPANNED, "").split()), grid.page, grid.size, grid.bold)


def finish_sentences(items: list[Item]) -> list[Item]:
    """Finish a sentence in the paragraph where it starts. What follows it keeps its own page."""
    for index, item in enumerate(items):
        while isinstance(item, Text) and _is_cut_off(item):
            rest = _continuation(item, items[index + 1 : index + _LOOK_AHEAD])
            if rest is None:
                break
            end = _SENTENCE_BREAK.search(rest.text) if rest.page != item.page else None
            cut = end.end() if end else len(rest.text)
            item.text = join_lines(item.text, rest.text[:cut].rstrip())
            item.runs_on = rest.runs_on and not end
            rest.text = rest.text[cut:]
    return [item for item in items if isinstance(item, Grid) or item.text]


def _is_cut_off(text: Text) -> bool:
    return len(text.text) > 20 and not (text.level or text.aside or ends_sentence(text.text))


def _continuation(cut: Text, following: list[Item]) -> Text | None:
    """The next paragraph in the same type, if only footnotes, captions and tables lie between."""
    crossed_break = False
    for item in following:
        if item.page > cut.page + 1:
            break
        if isinstance(item, Grid):
            crossed_break = crossed_break or item.page > cut.page
            continue
        crossed_break = crossed_break or item.opens_column
        if item.aside or not item.text or CAPTION.match(item.text) or _is_figure_label(item):
            continue
        if item.level and _CONTINUED.search(item.text):
            continue
        if item.level or (item.size > 1.06 * cut.size and len(item.text) > 80):
            break
        if abs(item.size - cut.size) <= 0.06 * cut.size:
            return item if crossed_break and _reads_on(cut, item) else None
    return None


def _is_figure_label(text: Text) -> bool:
    return len(text.text) < 40 and not (text.level or ends_sentence(text.text))


def _reads_on(cut: Text, rest: Text) -> bool:
    if rest.text[0].islower():
        return (cut.runs_on or cut.lines > 1 or len(cut.text) > 60) and not re.match(r"(?:[a-z][.)]|o) ", rest.text)
    if not cut.runs_on:
        return False
    last = cut.text.rsplit(" ", 1)[-1]
    wordy = cut.lines > 1 or last.islower()
    starts_item = rest.text[0] in BULLETS or re.match(r"\(?\w{1,3}[.)] |\[\d+\] |\d+[-./]\d+[-./]\d", rest.text)
    return wordy and cut.bold == rest.bold and not starts_item and last[-1] != ";"
