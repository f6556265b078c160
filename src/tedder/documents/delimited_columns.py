"""Read the middle of a long CSV file by column, where every row of it is a plain record."""

import csv
from collections.abc import Iterator, Sequence
from itertools import pairwise, repeat

import numpy as np

from tedder.core.regex import regex
from tedder.documents.long_rows import Columns
from tedder.text.packed import Cells, Codes, Texts, coded, narrowest, new_places

CHARACTERS_AT_ONCE = 200_000
MOST_LINES_IN_ROW = 2000
_REMARK = regex(r"\n(?:#(?!\d)|// |-- )")


class _Irregular(Exception):
    """A row that only the reading of each row can judge."""


def read_columns(text: str, start: int, end: int, delimiter: str, width: int) -> tuple[Columns, int] | None:
    """The rows after the line break at ``start``, and the line break, at ``end`` or soon after, where they stop."""
    marked = text.count("\n#", start, end)
    if text.find("~~", start, end) >= 0 or _REMARK.search(text, start, end) or delimiter == " ":
        return None
    places = [new_places() for _ in range(width)]
    codes: list[list[Codes]] = [[] for _ in range(width)]
    spans: list[Codes] = []
    at = start

    def row_texts() -> Iterator[str]:
        nonlocal at
        while at < end:
            stop = _row_end(text, at, text.index("\n", min(at + CHARACTERS_AT_ONCE, end)))
            texts, columns, lines = _parsed(text[at + 1 : stop], delimiter, width)
            for own, known, cells in zip(codes, places, columns, strict=True):
                own.append(coded(cells, known).astype(narrowest(len(known))))
            spans.append(lines)
            at = stop
            yield from texts

    try:
        texts = Texts.of(row_texts())
    except (_Irregular, csv.Error):
        return None
    cells = [Cells(np.concatenate(codes.pop(0)), list(map(str.strip, places.pop(0)))) for _ in range(width)]
    lengths = np.concatenate(spans)
    lines = np.cumsum(lengths, dtype=np.int32) - lengths + (text.count("\n", 0, start) + 2)
    is_plain = _have_several_texts(cells) and (not marked or marked * 2 > len(texts))
    return (Columns(cells, texts, lines, delimiter), at) if is_plain else None


def has_names(columns: Columns, names: Sequence[str]) -> bool:
    """Whether the header may be repeated among them."""
    pairs = zip(names, columns.cells, strict=False)
    named = sum(name.lower() in map(str.lower, each.values) for name, each in pairs if name)
    return named > min(1, len(names) - 2) and named > 0


def _row_end(text: str, start: int, stop: int) -> int:
    """The first line break from ``stop`` on that is in no quoted cell, as far as a count of quote marks tells."""
    quotes, end = text.count('"', start, stop), stop
    for _ in range(MOST_LINES_IN_ROW // 10):
        if not quotes % 2:
            return end
        if (following := text.find("\n", end + 1)) < 0:
            break
        quotes, end = quotes + text.count('"', end, following), following
    return stop


def _parsed(chunk: str, delimiter: str, width: int) -> tuple[list[str], list[Sequence[str]], Codes]:
    """Each row's text, the cells by column, and how many lines each row takes."""
    lines = chunk.split("\n")
    if '"' not in chunk:
        if set(map(str.count, lines, repeat(delimiter))) != {width - 1}:
            raise _Irregular
        cells = chunk.replace("\n", delimiter).split(delimiter)
        return lines, [cells[index::width] for index in range(width)], np.ones(len(lines), np.int32)
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, ends = zip(*((row, reader.line_num) for row in reader), strict=True)
    lengths = np.diff(ends, prepend=0).astype(np.int32)
    if set(map(len, rows)) != {width} or lengths.max() > MOST_LINES_IN_ROW:
        raise _Irregular
    texts = lines if len(rows) == len(lines) else ["\n".join(lines[a:b]) for a, b in pairwise((0, *ends))]
    return texts, list(zip(*rows, strict=True)), lengths


def _have_several_texts(columns: list[Cells]) -> bool:
    """A row with only one may be a banner or a note."""
    if len(columns) == 1:
        return bool(columns[0].filled().all())
    first = np.zeros(len(columns[0].codes), np.int64)
    several = np.zeros(len(first), bool)
    for column in columns:
        own = np.fromiter(map(hash, column.values), np.int64, len(column.values))[column.codes]  # 0 if empty.
        several |= (own != 0) & (first != 0) & (own != first)
        if several.all():
            return True
        first = np.where(first == 0, own, first)
    return False
