"""Drawn tables, put together again from the passages that they were stored as."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tedder.documents.document import Row
from tedder.store.passage import Passage

CAPTION = 300
NEAR = 6
"""Passages on each side that count as the text around a table."""


@dataclass
class Drawn:
    """``positions`` are those of its passages among the ones given."""

    positions: range
    header: list[list[str]]
    rows: list[Row]
    caption: str
    prose: list[Passage]


def is_rows(passage: Passage) -> bool:
    return passage.parts[0].cells is not None


def drawn_in(passages: Sequence[Passage]) -> Iterator[Drawn]:
    """The passages are neighbours in one source."""
    end = 0
    for (is_table, *_), group in groupby(passages, lambda each: (is_rows(each), each.header, each.headings)):
        run = list(group)
        start, end = end, end + len(run)
        if is_table:
            before, after = passages[max(0, start - NEAR) : start], passages[end : end + NEAR]
            above = [each.body[-CAPTION:] for each in before[-1:] if not is_rows(each)]
            caption = "\n".join([*(title.text for title in run[0].headings), *above])
            prose = [each for each in [*reversed(before), *after] if not is_rows(each)]
            yield Drawn(range(start, end), _header(run[0]), [row for it in run for row in _rows(it)], caption, prose)


def _header(passage: Passage) -> list[list[str]]:
    """Only the text of a header is stored row by row."""
    lines = passage.header.split("\n")
    if len(lines) > 1 and all("\t" in line for line in lines):
        return [line.split("\t") for line in lines]
    return [list(passage.columns)] if passage.columns else []


def _rows(passage: Passage) -> Iterator[Row]:
    for part, (start, end) in zip(passage.parts, passage.sentences(), strict=False):
        yield Row(part.cells or [], passage.body[start:end], passage.page, part.line)
