"""Make one typed table of the pieces that share a header."""

from itertools import compress
from pathlib import PurePath

import numpy as np

from tedder.documents.document import Row
from tedder.tables.field_types import make_field
from tedder.tables.finders.drawn.columns import SHEET_ENDINGS, decimal_hint, delimiter_of, fill_down, find_shifted
from tedder.tables.finders.drawn.headers import unique_names
from tedder.tables.finders.drawn.pieces import Piece, part_labels
from tedder.tables.finders.drawn.rows import find_records
from tedder.tables.finders.drawn.totals import find_totals
from tedder.tables.table import Field, Mask, Table, Units

_MAX_COLUMNS = 2000


def build_table(group: list[Piece], file: PurePath) -> Table | None:
    draft = _Draft(group, file)
    if not draft.rows:
        return None
    fields = draft.fields()
    draft.fit[find_shifted(draft.rows, fields, draft.delimiter)] = False
    # Under another header that starts with the same name, the columns mean other things.
    if fields[0].kind != "text" and draft.header[0] and draft.header[0] in draft.columns[0]:
        draft.fit[draft.columns[0].index(draft.header[0]) :] = False
    totals, unsure = find_totals(fields, draft.section_starts())
    draft.fit &= ~unsure
    if totals.any() and not totals.all():
        draft.leave_out(totals)
        fields = draft.fields()
    for index in range(fill_down(draft.columns, fields)):
        fields[index] = draft.field(index)
    # A column with neither a name nor values is only a margin.
    fields = [field for field in fields if field.values or field.named_by == "header"]
    fields += [make_field(name, cells, named_by="meaning") for name, cells in draft.added if any(cells)]
    for field, name in zip(fields, unique_names(field.name for field in fields), strict=True):
        field.name = name
    pages = np.array([row.page or 0 for row in draft.rows], np.int32)
    lines = np.array([row.line or 0 for row in draft.rows], np.int32)
    units = Units([row.text for row in draft.rows], pages, lines, draft.fit)
    return Table(file.stem, "table", fields, units, _about(group), left_out=draft.left_out)


def _about(group: list[Piece]) -> list[str]:
    titles = group[0].headings + group[0].captions
    shared = [text for text in titles if all(text in piece.headings + piece.captions for piece in group)]
    return list(dict.fromkeys(shared if part_labels(group) else titles))


class _Draft:
    """The records' cells by column, with the columns that headings and banners add."""

    def __init__(self, group: list[Piece], file: PurePath) -> None:
        parts = [find_records(piece) for piece in group]
        self.rows = [row for part in parts for row in part.rows]
        self.left_out = [text for part in parts for text in part.left_out]
        self.fit = np.array([i not in part.unsure for part in parts for i in range(len(part.rows))], bool)
        self.starts: list[int] = np.cumsum([len(part.rows) for part in parts]).tolist()
        self.delimiter = delimiter_of((group[0].header or group[0].rows)[-1])
        self.header = _widened(group[0].names, self.rows)[:_MAX_COLUMNS]
        self.names = unique_names(self.header)
        self.columns = _columns(self.rows, len(self.header))
        self._mark_long_rows(len(group[0].names))
        self.decimal = decimal_hint(self.columns, self.header, self.delimiter, file)
        self.sections = [section for part in parts for section in part.sections]
        self.added: list[tuple[str, list[str]]] = []
        for labels in part_labels(group):
            is_sheet = file.suffix.lower() in SHEET_ENDINGS and labels == [piece.headings[0] for piece in group]
            cells = [label for label, part in zip(labels, parts, strict=True) for _ in part.rows]
            self.added.append(("sheet" if is_sheet else "heading", cells))
        if self.rows and not any(self.columns[0]):
            self.columns[0] = self.sections
        else:
            self.added.append(("section", self.sections))

    def field(self, index: int) -> Field:
        name, cells = self.names[index], self.columns[index]
        return make_field(name, cells, named_by="header" if self.header[index] else "nothing", decimal=self.decimal)

    def fields(self) -> list[Field]:
        return [self.field(index) for index in range(len(self.names))]

    def section_starts(self) -> list[int]:
        sections = self.sections
        return self.starts + [row for row in range(1, len(sections)) if sections[row] != sections[row - 1]]

    def leave_out(self, rows: Mask) -> None:
        self._hand_down_labels(rows)
        keep = (~rows).tolist()
        self.left_out += [row.text for row in compress(self.rows, rows.tolist())]
        self.rows, self.fit = list(compress(self.rows, keep)), self.fit[~rows]
        self.columns = [list(compress(column, keep)) for column in self.columns]
        self.added = [(name, list(compress(cells, keep))) for name, cells in self.added]

    def _hand_down_labels(self, totals: Mask) -> None:
        """In a pivot table, a group's name may stand only in the subtotal above its rows."""
        labels = self.columns[0]
        if any(compress(labels, (~totals).tolist())):
            return
        for row in np.flatnonzero(totals[:-1] & ~totals[1:]).tolist():
            labels[row + 1] = labels[row]

    def _mark_long_rows(self, named: int) -> None:
        """More cells than names: a delimiter inside a value may have pushed the others along."""
        width = len(self.header) if not (named and self.header[0] and self.delimiter) else named
        for index, row in enumerate(self.rows):
            if len(row.cells) > width and any(row.cells[width:]):
                self.fit[index] = False


def _widened(names: list[str], rows: list[Row]) -> list[str]:
    """The names, with an empty one for each further column that most rows have."""
    lengths = sorted(len(row.cells) for row in rows) or [0]
    usual = lengths[len(lengths) // 2]
    if not names:
        return [""] * (usual if lengths.count(usual) * 10 > len(lengths) * 7 else lengths[-1])
    # R writes no name for the column of row names.
    if lengths[0] == lengths[-1] == len(names) + 1 and _are_row_names([row.cells[0] for row in rows], rows[0]):
        return ["", *names]
    return names + [""] * (usual - len(names))


def _are_row_names(cells: list[str], first: Row) -> bool:
    return first.text.startswith('"') and cells == [str(number + 1) for number in range(len(cells))]


def _columns(rows: list[Row], width: int) -> list[list[str]]:
    grid = [row.cells if len(row.cells) >= width else row.cells + [""] * (width - len(row.cells)) for row in rows]
    return [[cells[index] for cells in grid] for index in range(width)]
