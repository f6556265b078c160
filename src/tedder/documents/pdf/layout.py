"""From each page's words to a document's blocks."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from tedder.documents.document import Block, Document, Heading, Paragraph, Row
from tedder.documents.pdf.columns import split_regions
from tedder.documents.pdf.flow import Item, finish_sentences, join_tables
from tedder.documents.pdf.geometry import Comment, PageContent, Ruling, Run, group_runs, mend_runs
from tedder.documents.pdf.grid import Grid
from tedder.documents.pdf.headings import mark_headings, trusted_title
from tedder.documents.pdf.hyphens import Vocabulary
from tedder.documents.pdf.merged import SPANNED, spelled_out
from tedder.documents.pdf.paragraphs import Text, find_paragraphs, right_margin
from tedder.documents.pdf.raised import join_raised
from tedder.documents.pdf.running_heads import REACH, Margins, find_furniture, margins_of
from tedder.documents.pdf.tables import find_tables
from tedder.documents.runs import STRUCK_OUT, drawn_table


@dataclass(slots=True)
class _Page:
    """``turned`` holds the runs of each other writing direction."""

    runs: list[Run]
    turned: list[list[Run]]
    margins: Margins
    ruling: Ruling
    comments: list[Comment]
    has_struck: bool


class PageItems(NamedTuple):
    items: list[Item]
    has_struck: bool


def items_by_page(pages: Iterable[PageContent], first: int = 1) -> Iterator[PageItems]:
    """Each page is compared with ``REACH`` on each side."""
    compared = _with_neighbours(pages, first)
    return (PageItems(_page_items(page, neighbours), page.has_struck) for page, neighbours in compared)


def lay_out(pages: list[PageItems], stated_title: str) -> Document:
    items = join_tables([item for page in pages for item in page.items])
    for item, following in pairwise(items):
        if isinstance(item, Text):
            item.above_table = isinstance(following, Grid)
    mark_headings(_texts(items))
    items = finish_sentences(_without_repeated_asides(items))
    cells = [cell for item in items if isinstance(item, Grid) for _, row in item.rows for cell in row]
    vocabulary = Vocabulary([*(text.text for text in _texts(items)), " ".join(cells)])
    title = trusted_title(stated_title, _texts(items))
    blocks = [block for item in items for block in _blocks(item, vocabulary)]
    warnings = [STRUCK_OUT] if any(page.has_struck for page in pages) else []
    return Document("pdf", blocks, title and vocabulary.resolve(title), warnings)


def _texts(items: list[Item]) -> list[Text]:
    return [item for item in items if isinstance(item, Text)]


def _with_neighbours(pages: Iterable[PageContent], first: int) -> Iterator[tuple[_Page, list[Margins]]]:
    """Each page with the margins of those around it. Only those few pages' words are held at once."""
    waiting: deque[_Page] = deque()
    passed: deque[Margins] = deque(maxlen=REACH)

    def release() -> tuple[_Page, list[Margins]]:
        page = waiting.popleft()
        neighbours = [*passed, *(later.margins for later in waiting)]
        passed.append(page.margins)
        return page, neighbours

    for number, page in enumerate(pages, first):
        runs, *turned = [join_raised(mend_runs(group_runs(words))) for words in page.directions or [[]]]
        waiting.append(_Page(runs, turned, margins_of(number, runs), page.ruling, page.comments, page.has_struck))
        if len(waiting) > REACH:
            yield release()
    while waiting:
        yield release()


def _page_items(page: _Page, neighbours: list[Margins]) -> list[Item]:
    number = page.margins.page
    furniture = find_furniture(page.margins, neighbours)
    dropped = set(furniture.runs)
    items = _flow_items([run for run in page.runs if run not in dropped], number, page.ruling)
    items = _with_comments(items, page.comments, number)
    for runs in page.turned:
        turned = _flow_items(runs, number, Ruling())
        for text in _texts(turned):
            text.aside = True
        items += [item for item in turned if not (isinstance(item, Text) and item.text == str(number))]
    return items + [Text(text, number, aside=True) for text in furniture.new_texts]


def _with_comments(items: list[Item], comments: list[Comment], page: int) -> list[Item]:
    """Each comment follows the paragraph or table that it stands at."""
    following: dict[int, list[Item]] = defaultdict(list)
    for comment in comments:
        above = [index for index, item in enumerate(items) if item.corner[1] - item.size < comment.y]
        before = max(above, key=lambda i: (items[i].corner[0] <= comment.x, items[i].corner[1], i), default=0)
        following[before].append(Text(comment.text, page, aside=True, is_comment=True))
    return [each for index in range(max(1, len(items))) for each in items[index : index + 1] + following[index]]


def _flow_items(runs: list[Run], page: int, ruling: Ruling) -> list[Item]:
    items: list[Item] = []
    for lines in split_regions(runs):
        first = len(items)
        right_edge = right_margin(lines)
        for part in find_tables(lines, page, ruling):
            items += [part] if isinstance(part, Grid) else find_paragraphs(part, right_edge, page)
        for text in _texts(items[first:])[:1]:
            text.opens_column = True
    return items


def _without_repeated_asides(items: list[Item]) -> list[Item]:
    """Keep a running header or a watermark once, and not at all if a heading says the same."""

    def key(text: Text) -> str:
        return re.sub(r"^(?:chapter|kapitel) |\W", "", text.text.casefold())

    seen = {key(text) for text in _texts(items) if text.level}
    kept: list[Item] = []
    for item in items:
        if isinstance(item, Text) and item.aside and not item.is_comment:
            if key(item) in seen:
                continue
            seen.add(key(item))
        kept.append(item)
    return kept


def _blocks(item: Item, vocabulary: Vocabulary) -> list[Block]:
    def row(page: int, cells: list[str]) -> Row:
        cells = [vocabulary.resolve(cell) for cell in cells]
        return Row(spelled_out(cells), "\t".join(cells).replace(SPANNED, "").rstrip("\t "), page)

    if isinstance(item, Grid):
        item.unfold()
        header = [row(item.page, item.header)] if item.header else []
        return drawn_table([*header, *(row(page, cells) for page, cells in item.rows)], len(header))
    text = vocabulary.resolve(item.text)
    return [Heading(vocabulary.rejoin(text), item.level, item.page) if item.level else Paragraph(text, item.page)]
