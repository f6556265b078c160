"""One name for each column, from however many header rows."""

from collections.abc import Iterable
from itertools import takewhile

from tedder.core.regex import regex
from tedder.documents.document import Row
from tedder.text.units import is_known

_BREAK = regex(r"<br ?/?>|\\n")
_FOOTNOTE = regex(r"\[(?:\d{1,3}|note \d+)\]|[*†‡]+$")


def read_header(rows: list[Row]) -> tuple[list[str], list[str]]:
    """The columns' names, empty where there is none, and the titles that span the table."""
    width = max((len(row.cells) for row in rows), default=0)
    levels = [[_tidy(cell) for cell in row.cells] + [""] * (width - len(row.cells)) for row in rows]
    titles = []
    while len(levels) > 1 and levels[0][0] and set(levels[0]) <= {levels[0][0], ""} and levels[1][0]:
        titles.append(levels.pop(0)[0])
    for index in range(len(levels) - 2, -1, -1):
        _spread_right(levels[index], levels[index + 1])
    return [_join(column) for column in zip(*levels, strict=True)], titles


def unique_names(names: Iterable[str]) -> list[str]:
    unique: dict[str, str] = {}
    for number, name in enumerate(names, 1):
        candidate, count = name or f"column {number}", 1
        while candidate.casefold() in unique:
            count = count + 1 if count < 100 else max(number, count + 1)
            candidate = f"{name or 'column'} {count}"
        unique[candidate.casefold()] = candidate
    return list(unique.values())


def _tidy(cell: str) -> str:
    return " ".join(_FOOTNOTE.sub("", _BREAK.sub(" ", cell[:300])).split())


def _spread_right(level: list[str], below: list[str]) -> None:
    """CSV keeps a merged group name only in its first column."""
    if groups := _repeated_groups(level, below):
        for columns in groups:
            level[columns] = [max(level[columns])] * len(below[columns])
        return
    for index in range(1, len(level)):
        if not level[index] and below[index] and below[index - 1]:
            level[index] = level[index - 1]


def _repeated_groups(level: list[str], below: list[str]) -> list[slice]:
    """Where the same names come again under each group, its name may stand over any of them."""
    start = next((index for index, name in enumerate(below) if name and below.count(name) > 1), None)
    if start is None:
        return []
    size = below.index(below[start], start + 1) - start
    names = below[start : start + size]
    starts = takewhile(lambda at: below[at : at + size][: len(names) - 1] == names[:-1], range(start, len(below), size))
    groups = [slice(at, at + size) for at in starts]
    return groups if len(groups) > 1 and all(len(set(level[at]) - {""}) == 1 for at in groups) else []


def _join(column: tuple[str, ...]) -> str:
    parts = [part for part in dict.fromkeys(column) if part]
    if len(parts) > 1 and is_known(parts[-1]) and len(parts[-1]) < 5 and not parts[-1].istitle():
        parts[-1] = f"({parts[-1]})"
    return " ".join(parts)
