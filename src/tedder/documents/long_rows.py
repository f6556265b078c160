"""The rows of a long table. Its ends are rows like any other; the regular ones between them are kept by column."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import overload

import numpy as np
from numpy.typing import NDArray

from tedder.documents.document import Row
from tedder.text.packed import Cells, Codes, Picks, Texts


@dataclass(eq=False)
class Columns:
    """Rows that all have the same number of cells, and more than one text in them."""

    cells: list[Cells]
    texts: Texts
    lines: Codes
    delimiter: str

    def __len__(self) -> int:
        return len(self.lines)

    def only(self, rows: Picks) -> "Columns":
        return Columns(
            [each.only(rows) for each in self.cells], self.texts.only(rows), self.lines[rows], self.delimiter
        )

    def row(self, at: int) -> Row:
        return Row([each.values[each.codes[at]] for each in self.cells], self.texts[at], None, int(self.lines[at]))


@dataclass(eq=False)
class LongRows(Sequence[Row]):
    before: list[Row]
    middle: Columns
    after: list[Row]

    def __len__(self) -> int:
        return len(self.before) + len(self.middle) + len(self.after)

    @overload
    def __getitem__(self, at: int) -> Row: ...
    @overload
    def __getitem__(self, at: slice) -> list[Row]: ...
    def __getitem__(self, at: int | slice) -> Row | list[Row]:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        at = range(len(self))[at] - len(self.before)
        if at < 0:
            return self.before[at]
        return self.middle.row(at) if at < len(self.middle) else self.after[at - len(self.middle)]


def irregular(rows: Sequence[Row]) -> Iterator[tuple[int, Row]]:
    """Each row that may be other than a plain record, with its index."""
    if not isinstance(rows, LongRows):
        yield from enumerate(rows)
        return
    yield from enumerate(rows.before)
    yield from enumerate(rows.after, len(rows) - len(rows.after))


def rows_where(rows: Sequence[Row], kept: NDArray[np.bool_]) -> Sequence[Row]:
    if not isinstance(rows, LongRows):
        return _picked(rows, kept)
    first, last = len(rows.before), len(rows) - len(rows.after)
    return LongRows(
        _picked(rows.before, kept[:first]), rows.middle.only(kept[first:last]), _picked(rows.after, kept[last:])
    )


def column_of(rows: Sequence[Row], index: int) -> Cells:
    if not isinstance(rows, LongRows):
        return Cells.of([row.cells[index] if index < len(row.cells) else "" for row in rows])
    own = rows.middle.cells[index : index + 1] or [Cells(np.zeros(len(rows.middle), np.int32), [""])]
    return Cells.joined([column_of(rows.before, index), *own, column_of(rows.after, index)])


def places_of(rows: Sequence[Row]) -> tuple[Sequence[str], Codes, Codes]:
    """The rows' texts, pages and lines, with 0 for none."""
    if not isinstance(rows, LongRows):
        return [row.text for row in rows], _numbers(row.page for row in rows), _numbers(row.line for row in rows)
    (before, _, first), (after, _, last) = places_of(rows.before), places_of(rows.after)
    texts = Texts.of(chain(before, rows.middle.texts, after), compress=True)
    return texts, np.zeros(len(rows), np.int32), np.concatenate([first, rows.middle.lines, last])


def _numbers(numbers: Iterable[int | None]) -> Codes:
    return np.array([each or 0 for each in numbers], np.int32)


def _picked(rows: Sequence[Row], kept: NDArray[np.bool_]) -> list[Row]:
    return [rows[at] for at in np.flatnonzero(kept).tolist()]
