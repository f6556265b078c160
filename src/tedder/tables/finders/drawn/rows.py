"""Tell a table's records from its repeated headers, section banners and notes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from tedder.core.regex import regex
from tedder.documents.document import Row
from tedder.documents.long_rows import LongRows
from tedder.documents.tables import is_variant
from tedder.tables.field_types import kind_of
from tedder.tables.finders.drawn.columns import delimiter_of
from tedder.tables.finders.drawn.idle_rows import find_fillers, is_half_struck
from tedder.tables.finders.drawn.pieces import Piece
from tedder.tables.finders.drawn.total_labels import is_total_label
from tedder.text.column import is_error
from tedder.text.packed import Cells
from tedder.text.units import is_known

_NOTE = regex(
    r"(?i)[*†‡©#]+ ?[^\W\d]|\(?\d\) |(?:sources?|notes?|quellen?|hinweise?|anmerkung\w*|stand|legend|key|nb)\b ?[:–]"
    r"|(?:generated|exported|printed|prepared|last updated|as of|end of|page \d|seite \d|erstellt|confidential)\b"
    r"|\(?\d+ (?:rows|records)\b|[-=_]{3,}$"
)
_YEAR = regex(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_SAMPLE = 200


@dataclass
class Records:
    rows: Sequence[Row]
    sections: Cells
    """The banner above each row."""
    unsure: set[int] = field(default_factory=set)
    """Indices of rows that may be no records."""
    left_out: list[str] = field(default_factory=list)
    hidden: list[Row] = field(default_factory=list)
    """Those that the author hid, and that are left out."""


def find_records(piece: Piece) -> Records:
    if not isinstance(long := piece.rows, LongRows):
        return _records_of(piece)
    # The rows between a long table's ends are records if those on both sides of them are.
    ends = _records_of(replace(piece, rows=long.before + long.after))
    rows = list(ends.rows)
    seam = next((at + 1 for at, row in enumerate(rows[:-1]) if row is long.before[-1]), 0)
    if not seam or rows[seam] is not long.after[0] or ends.unsure & {seam - 1, seam}:
        return _records_of(piece)
    copies = np.ones(len(rows), np.intp)
    copies[seam - 1] += len(long.middle)
    sections = Cells(np.repeat(ends.sections.codes, copies), ends.sections.values)
    unsure = {at if at < seam else at + len(long.middle) for at in ends.unsure}
    return replace(ends, rows=LongRows(rows[:seam], long.middle, rows[seam:]), sections=sections, unsure=unsure)


def _records_of(piece: Piece) -> Records:
    headers = [row.cells for row in piece.header]
    rows = [row for row in piece.rows if any(row.cells) and not _repeats(row.cells, headers)]
    if len(rows) > 1 and len(rows[0].cells) > 2 and _holds_units(rows[0], rows[1]):
        del rows[0]
    hidden = [row for row in rows if row.state == "hidden"]
    rows = [row for row in rows if row.state != "hidden"]
    fillers = find_fillers(rows)
    records = _by_role([row for index, row in enumerate(rows) if index not in fillers], piece)
    records.left_out += [row.text for row in (*hidden, *(rows[index] for index in sorted(fillers)))]
    records.hidden = hidden
    records.unsure |= {index for index, row in enumerate(records.rows) if is_half_struck(row)} | _commented(
        records.rows
    )
    return records


def _commented(rows: Sequence[Row]) -> set[int]:
    """A few lines of CSV that start with # may be records that were taken out."""
    marked = {index for index, row in enumerate(rows) if row.text[:1] == "#" and row.text[1:2].isalnum()}
    if not marked or len(marked) * 3 > len(rows) or not delimiter_of(rows[0]):
        return set()
    return {index for index in marked if not is_error(rows[index].cells[0])}


def _by_role(rows: list[Row], piece: Piece) -> Records:
    lone = {index: text for index, row in enumerate(rows) if (text := _lone_text(row))} if piece.width > 1 else {}
    if not lone or len(lone) == len(rows):
        return Records(rows, Cells.of([""] * len(rows)))
    roles = _Roles(rows, lone, piece.width)
    kept, sections, unsure, left_out = list[Row](), list[str](), set[int](), list[str]()
    # Where the header is repeated under each banner, the first banner stands above the table.
    section = (piece.captions or piece.headings or [""])[-1] if roles.lacks_first_banner() else ""
    for index, row in enumerate(rows):
        role = roles.of.get(index, "record")
        if role in ("banner", "note"):
            section = lone[index].rstrip(":") if role == "banner" else section
            left_out.append(row.text)
            continue
        if role == "unsure":
            unsure.add(len(kept))
        kept.append(row)
        sections.append(section)
    return Records(kept, Cells.of(sections), unsure, left_out)


def _repeats(cells: list[str], headers: list[list[str]]) -> bool:
    """Whether a row is the header again, perhaps in other letter case or with a few other names."""
    for header in headers:
        if cells == header:
            return True
        if cells[0].lower() == header[0].lower() or cells[-1] == header[-1]:
            pairs = zip(cells, header, strict=False)
            same = [cell for cell, name in pairs if cell and cell.lower() == name.lower() and kind_of(cell) == "text"]
            if len(same) > max(1, len(header) / 2) and not is_variant(cells, header):
                return True
    return False


def _holds_units(row: Row, below: Row) -> bool:
    """Whether a row under the header has only units and dashes, over numbers."""
    pairs = [pair for pair in zip(row.cells, below.cells, strict=False) if pair[0] not in ("", "-")]
    return bool(pairs) and all(is_known(unit.strip("()[]")) and kind_of(cell) == "number" for unit, cell in pairs)


def _lone_text(row: Row) -> str:
    """The row's text, if it has just one: in one cell, or merged across the table."""
    cells = row.cells
    if len(cells) > 1 and cells[0] and cells[1] and cells[0] != cells[1]:
        return ""
    texts = set(cells) - {""}
    return texts.pop() if len(texts) == 1 else ""


def _is_merged(row: Row) -> bool:
    return len(row.cells) > 1 and row.cells[0] == row.cells[1] != "" and row.text.count(row.cells[0]) == 1


class _Roles:
    """What each row with only one text is: a record with gaps, a banner, a note, or unsure."""

    def __init__(self, rows: list[Row], lone: dict[int, str], width: int) -> None:
        self.rows, self.lone, self.width = rows, lone, width
        full = [index for index in range(len(rows)) if index not in lone]
        self.first, self.last = full[0], full[-1]
        self.sample = [rows[index] for index in full[:: len(full) // _SAMPLE + 1]]
        self.columns = [{row.cells[i] for row in self.sample if i < len(row.cells)} - {""} for i in range(width)]
        self.kinds = [{kind_of(cell) for cell in column} for column in self.columns]
        self.longest = [max((len(cell.split()) for cell in column), default=0) for column in self.columns]
        self.shapes = set(map(_shape, self.columns[0])) - {"a"}
        self.has_only_labels = self.columns[0] <= set(lone.values())
        heads = [index for index in lone if index < self.last and index + 1 not in lone]
        is_dense = sum(len(row.cells) - row.cells.count("") for row in self.sample) > 2.5 * len(self.sample)
        is_spaced = len(full) >= 2 * len(heads) and not any(index > self.last and self._fits(index) for index in lone)
        is_regular = len(heads) > 1 and heads[0] < self.first and is_spaced
        # With two columns, a banner looks just like a name whose number is missing.
        totals = sum(is_total_label(rows[index].cells[0]) for index in full) if is_regular else 0
        is_marked = all(lone[index].isupper() for index in heads) or totals >= len(heads)
        is_marked |= all(_YEAR.search(lone[index]) for index in heads) and not any(map(_YEAR.search, self.columns[0]))
        self.is_sectioned = is_regular and (is_dense or is_marked)
        self.may_be_sectioned = is_regular or (is_dense and self.first > 0)
        self.of = {index: self._role(index) for index in lone}

    def lacks_first_banner(self) -> bool:
        banners = [index for index, role in self.of.items() if role == "banner"]
        return self.first == 0 and bool(banners) and all(map(self._follows_gap, banners))

    def _role(self, index: int) -> str:
        text, row, column = self.lone[index], self.rows[index], self._column(index)
        if column >= self.width or (text in self.columns[column] and not self._is_repeated_below(index)):
            return "record"
        is_spread = _is_merged(row) or (self.width > 2 and all(row.cells) and self._is_foreign(text))
        if row.cells.count(text) > 1 and not is_spread:
            return "record"
        if _NOTE.match(text) or self._is_sentence(text, column) or (is_total_label(text) and index > self.last):
            return "note"
        is_odd = is_spread or text.endswith(":") or kind_of(text) not in self.kinds[column]
        if index > self.last:
            if kind_of(text) != "text":
                return "record"
            if is_odd:
                return "note"
            return "unsure" if self._follows_gap(index) else "record"
        if column and not is_odd:
            return "record"
        return self._role_above_rows(index, is_odd)

    def _role_above_rows(self, index: int, is_odd: bool) -> str:
        text = self.lone[index]
        if is_odd or self._is_repeated_below(index):
            return "banner"
        if kind_of(text) != "text" or _shape(text) in self.shapes:
            return "record"
        if index + 1 not in self.lone and (self.is_sectioned or self._follows_gap(index)):
            return "banner"
        return "unsure" if self.may_be_sectioned else "record"

    def _column(self, index: int) -> int:
        return self.rows[index].cells.index(self.lone[index])

    def _fits(self, index: int) -> bool:
        text = self.lone[index]
        return not (_NOTE.match(text) or is_total_label(text) or self._follows_gap(index) or len(text.split()) > 3)

    def _is_foreign(self, text: str) -> bool:
        """Whether it cannot be every column's value, as 0 or "yes" can."""
        kind = kind_of(text)
        return any(kinds and kind not in kinds for kinds in self.kinds) or (len(text) > 5 and kind == "text")

    def _is_sentence(self, text: str, column: int) -> bool:
        words = len(text.split())
        return words > max(6, 2 * self.longest[column]) or (words > self.longest[column] + 1 and text.endswith("."))

    def _is_repeated_below(self, index: int) -> bool:
        """Whether the rows under it leave its column empty, or repeat it."""
        if not self.has_only_labels or index > self.last or index + 1 in self.lone or self._column(index):
            return False
        is_first = index == 0 or self.rows[index - 1].cells[0] != self.lone[index]
        return is_first and self.rows[index + 1].cells[0] in ("", self.lone[index]) and self.width > 2

    def _follows_gap(self, index: int) -> bool:
        above, row = self.rows[index - 1], self.rows[index]
        if not (index and above.line and row.line) or not self._are_close:
            return False
        return row.line > above.line + above.text.count("\n") + 1

    @cached_property
    def _are_close(self) -> bool:
        """Whether rows usually stand on successive lines, as they do not in HTML."""
        steps = [(below.line or 0) - (above.line or 0) for above, below in pairwise(self.rows[:_SAMPLE])]
        return steps.count(1) * 2 > len(steps)


def _shape(text: str) -> str:
    """Equal for INV-204 and INV-7. All texts without digits have the shape "a"."""
    shape = re.sub(r"\d+", "0", text)
    return shape if "0" in shape else "a"
