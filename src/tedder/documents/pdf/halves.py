"""Lay out the second half of a long PDF on a second core, with the same result."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from tedder.core.second_core import can_sideline, sidelined
from tedder.documents.pdf import ocr
from tedder.documents.pdf.geometry import PageContent
from tedder.documents.pdf.layout import PageItems, items_by_page
from tedder.documents.pdf.running_heads import REACH
from tedder.documents.pdf.source import DamagedPageError, Source

PAGES_WORTH_A_CORE = 40
"""Each half also reads the nearest pages of the other."""


class _NotPlainError(Exception):
    """A page needs OCR or a warning, which are left to the first process."""


def items_of_all_pages(
    source: Source, pages: Iterable[PageContent], on_page: Callable[[int, int], None] | None
) -> list[PageItems]:
    """``pages`` is read only as far as the other core leaves it necessary."""
    own, count = items_by_page(pages), source.page_count
    if count < PAGES_WORTH_A_CORE or not can_sideline():
        return list(own)
    with sidelined(lambda: _items_after(source, count // 2), True) as other_half:
        first = list(islice(own, count // 2))
        second = other_half()
    if second is None:
        return [*first, *own]
    if on_page:
        on_page(count, count)
    return first + second


def _items_after(source: Source, last: int) -> list[PageItems] | None:
    start = last + 1 - REACH
    try:
        return list(items_by_page(_plain_pages(source, start), start))[REACH:]
    except (_NotPlainError, DamagedPageError):
        return None


def _plain_pages(source: Source, start: int) -> Iterator[PageContent]:
    for number in range(start, source.page_count + 1):
        text = source.text(number)
        if text.pictures or (text.needs_ocr and not ocr.is_blank(source.picture(number))):
            raise _NotPlainError
        yield text
