"""Each column's heading, from header rows whose merged cells have lost their width."""

import re

from tedder.core.regex import regex
from tedder.tables.statements.figures import scale_in
from tedder.tables.statements.periods import mentions_in

CHANGE = regex(r"\b(?:change|variance|increase|decrease|growth|movement|vs|versus|inc|yoy)\b", re.IGNORECASE)
_OF_ALL = regex(r"\b(?:years?|months|weeks|ended|as (?:of|at)|fiscal)\b", re.IGNORECASE)


def headings_of(header: list[list[str]], columns: list[int]) -> dict[int, list[str]]:
    """The texts above each column of figures, from the top down."""
    rows = [texts for cells in header if any(texts := _over_figures(cells, columns))]
    spread = [_spread(texts, rows[n + 1 :]) for n, texts in enumerate(rows)]
    return {column: [texts[n] for texts in spread if texts[n]] for n, column in enumerate(columns)}


def _over_figures(cells: list[str], columns: list[int]) -> list[str]:
    """A heading may stand over the column that holds only the currency signs."""
    before = [cells[n - 1] if n > 1 and n - 1 not in columns else "" for n in columns]
    return [cells[n] or (text if mentions_in(text) else "") for n, text in zip(columns, before, strict=True)]


def _spread(texts: list[str], below: list[list[str]]) -> list[str]:
    filled = [n for n, text in enumerate(texts) if text]
    if len(filled) == 1:
        text = texts[filled[0]]
        is_of_all = scale_in(text) or _OF_ALL.search(text) or (below and mentions_in(text))
        if is_of_all and not CHANGE.search(text):
            return [text] * len(texts)
    if not below:
        return texts
    width, rest = divmod(len(texts), len(filled))
    if len(filled) > 1 and not rest and all(place // width == n for n, place in enumerate(filled)):
        return [texts[filled[n // width]] for n in range(len(texts))]
    if len(filled) == 1 and not any(mentions_in(text) for row in below for text in row):
        return texts  # The first line of one column's heading.
    return [texts[max((place for place in filled if place <= n), default=_first(texts, n))] for n in range(len(texts))]


def _first(texts: list[str], column: int) -> int:
    """A centred heading also covers the columns to its left."""
    first = next(n for n, text in enumerate(texts) if text)
    return column if CHANGE.search(texts[first]) else first
