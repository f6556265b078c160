"""Make one typed table of the pieces that share a header."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from tedder.core.regex import regex
from tedder.documents.document import Row
from tedder.documents.long_rows import column_of, irregular, places_of, rows_where
from tedder.tables.field_types import field_from_codes, make_field
from tedder.tables.finders.drawn.balances import find_balances, stated_balances
from tedder.tables.finders.drawn.columns import SHEET_ENDINGS, decimal_hint, delimiter_of, fill_down, find_shifted
from tedder.tables.finders.drawn.headers import unique_names
from tedder.tables.finders.drawn.idle_rows import is_half_struck
from tedder.tables.finders.drawn.outline import find_groups
from tedder.tables.finders.drawn.pieces import Piece, part_labels
from tedder.tables.finders.drawn.rows import find_records
from tedder.tables.finders.drawn.total_labels import TOTAL, row_strengths
from tedder.tables.finders.drawn.totals import find_totals
from tedder.tables.table import Balance, Field, Mask, Namer, Table, Units
from tedder.text.numbers import MIXED, written_unit
from tedder.text.packed import Cells
from tedder.text.units import CODES, is_money

_MAX_COLUMNS = 2000
_YEAR = regex(r"(?<!\d)(?:19|20)\d\d(?![\d/]|[-–]\d)")


def build_table(group: list[Piece], file: PurePath) -> Table | None:
    draft = _Draft(group, file)
    if not draft.rows:
        return None
    fields = draft.fields()
    draft.fit[find_shifted(draft.rows, draft.columns[-1], fields, draft.delimiter)] = False
    # Under another header that starts with the same name, the columns mean other things.
    if fields[0].kind != "text" and draft.header[0] and (named := draft.columns[0].equal_to(draft.header[0])).any():
        draft.fit[named.argmax() :] = False
    if draft.leave_out_balances(fields):
        fields = draft.fields()
    if draft.leave_out_groups(fields):
        fields = draft.fields()
    totals, unsure = find_totals(fields, draft.section_starts())
    draft.fit &= ~unsure
    if totals.any() and not totals.all():
        draft.leave_out(totals)
        fields = draft.fields()
    for index in range(fill_down(draft.columns, fields)):
        fields[index] = draft.field(index)
    # A column with neither a name nor values is only a margin.
    fields = [field for field in fields if field.values or field.named_by == "header"]
    added = [(name, cells) for name, cells in draft.added if cells.filled().any()]
    fields += [field_from_codes(name, cells.codes, cells.values, named_by="meaning") for name, cells in added]
    fields += [*_year_fields(fields, added), *_unit_fields(fields)]
    for field, name in zip(fields, unique_names(field.name for field in fields), strict=True):
        field.name = name
    return Table(
        file.stem,
        "table",
        fields,
        Units(*places_of(draft.rows), draft.fit),
        _about(group),
        left_out=draft.left_out,
        notes=draft.notes,
        doubt=draft.doubt,
        balances=draft.balances,
    )


def _year_fields(fields: list[Field], added: list[tuple[str, Cells]]) -> list[Field]:
    """The year of each part, where titles such as "First half of 2023" are all that gives it."""
    if any(field.kind == "date" or "year" in field.name.lower() for field in fields):
        return []
    for labels in (cells.texts() for _, cells in added):
        found = {label: _YEAR.findall(label) for label in set(labels)}
        years = {label: own[0] for label, own in found.items() if len(own) == 1}
        if len(years) == len(found) and len(set(years.values())) > 1 and set(years) != set(years.values()):
            return [make_field("year", [years[label] for label in labels])]
    return []


def _unit_fields(fields: list[Field]) -> list[Field]:
    """For amounts that are written with several currencies or units, a field that says which."""
    found: dict[tuple[str, ...], Field] = {}
    for field in (each for each in fields if each.kind == "number" and (each.doubt or "").startswith(MIXED)):
        units = [CODES.get(unit, unit) for unit in map(written_unit, field.values)] + [""]
        cells = tuple(units[code] for code in field.codes.tolist())
        if len(set(units) - {""}) > 1 and cells not in found:
            name = "currency" if all(map(is_money, filter(None, units))) else "unit"
            is_taken = found or any(each.name.lower() == name for each in fields)
            found[cells] = make_field(f"{field.name} {name}" if is_taken else name, cells, named_by="meaning")
    return list(found.values())


def _about(group: list[Piece]) -> list[str]:
    titles = group[0].headings + group[0].captions
    shared = [text for text in titles if all(text in piece.headings + piece.captions for piece in group)]
    return list(dict.fromkeys(shared if part_labels(group) else titles))


class _Draft:
    """The records' cells by column, with the columns that headings and banners add."""

    def __init__(self, group: list[Piece], file: PurePath) -> None:
        parts = [find_records(piece) for piece in group]
        self.rows = parts[0].rows if len(parts) == 1 else [row for part in parts for row in part.rows]
        odd = [row for _, row in irregular(self.rows)]
        self.left_out = [text for part in parts for text in part.left_out]
        self.fit = np.concatenate([~np.isin(np.arange(len(part.rows)), list(part.unsure)) for part in parts])
        self.starts: list[int] = np.cumsum([len(part.rows) for part in parts]).tolist()
        self.notes = [
            *_named("Rows that a filter or a fold hides are counted", [it for it in odd if it.state == "filtered"]),
            *_named("Rows that are struck out in part are left out", list(filter(is_half_struck, odd))),
        ]
        self.balances: list[Balance] = []
        hidden = [row.line for part in parts for row in part.hidden]
        self.doubt = f"hidden rows were left out ({len(hidden):,}), such as row {hidden[0]}" if hidden else None
        self.delimiter = delimiter_of((group[0].header or group[0].rows)[-1])
        self.header = _widened(group[0].names, self.rows)[:_MAX_COLUMNS]
        self.names = unique_names(self.header)
        self.columns = [column_of(self.rows, index) for index in range(len(self.header))]
        self._mark_long_rows(len(group[0].names))
        self.decimal = decimal_hint(self.columns, self.header, self.delimiter, file)
        self.sections = Cells.joined([part.sections for part in parts])
        self.added: list[tuple[str, Cells]] = []
        for labels in part_labels(group):
            is_sheet = file.suffix.lower() in SHEET_ENDINGS and labels == [piece.headings[0] for piece in group]
            cells = Cells.of(labels).only(np.repeat(np.arange(len(parts)), [len(part.rows) for part in parts]))
            is_grid = self.delimiter or file.suffix.lower() in SHEET_ENDINGS
            self.added.append(("sheet" if is_sheet else "section" if is_grid else "heading", cells))
        if self.rows and not self.columns[0].filled().any():
            self.columns[0] = self.sections
        else:
            self.added.append(("section", self.sections))

    def field(self, index: int) -> Field:
        name, cells = self.names[index], self.columns[index]
        named_by: Namer = "header" if self.header[index] else "nothing"
        return field_from_codes(name, cells.codes, cells.values, named_by=named_by, decimal=self.decimal)

    def fields(self) -> list[Field]:
        return [self.field(index) for index in range(len(self.names))]

    def section_starts(self) -> list[int]:
        codes = Cells.of(self.sections.values).codes[self.sections.codes]
        return [*self.starts, *(np.flatnonzero(np.diff(codes)) + 1).tolist()]

    def leave_out_balances(self, fields: list[Field]) -> bool:
        balances, unsure = find_balances(fields)
        self.fit &= ~unsure | balances
        if balances.any():
            self.notes += _named("Balances are no entries, and are left out", rows_where(self.rows, balances))
            self.balances = stated_balances(fields, {n: self.rows[n] for n in np.flatnonzero(balances).tolist()})
            self._drop(balances)
        return bool(balances.any())

    def leave_out_groups(self, fields: list[Field]) -> bool:
        """A group's name becomes a field of its members."""
        groups, is_sure = find_groups(fields)
        if groups and not is_sure:
            self.doubt = self.doubt or "some of its rows are the sums of others, and may be their groups"
        if not (groups and is_sure):
            return False
        labels = next((field for field in fields if field.kind != "number" and field.values), fields[0])
        levels: dict[int, list[str]] = {}
        heads = np.zeros(len(self.rows), bool)
        for group in groups:
            heads[group.row], cells = True, levels.setdefault(group.level, [""] * len(self.rows))
            for row in group.members:
                cells[row] = labels.text_at(group.row) or ""
        self.added += zip(("group", "subgroup", "subgroup"), map(Cells.of, levels.values()), strict=False)
        self.notes += _named("Rows that sum up a group are left out", rows_where(self.rows, heads))
        self._drop(heads | (row_strengths(labels) >= TOTAL))
        return True

    def leave_out(self, rows: Mask) -> None:
        self._hand_down_labels(rows)
        self._drop(rows)

    def _drop(self, rows: Mask) -> None:
        self.starts = np.append(0, np.cumsum(~rows))[self.starts].tolist()
        self.sections = self.sections.only(~rows)
        self.left_out += [row.text for row in rows_where(self.rows, rows)]
        self.rows, self.fit = rows_where(self.rows, ~rows), self.fit[~rows]
        self.columns = [column.only(~rows) for column in self.columns]
        self.added = [(name, cells.only(~rows)) for name, cells in self.added]

    def _hand_down_labels(self, totals: Mask) -> None:
        """In a pivot table, a group's name may stand only in the subtotal above its rows."""
        if not self.columns[0].filled()[~totals].any():
            follows = np.append(False, totals[:-1] & ~totals[1:])
            self.columns[0] = self.columns[0].only(np.arange(len(totals)) - follows)

    def _mark_long_rows(self, named: int) -> None:
        """More cells than names: a delimiter inside a value may have pushed the others along."""
        width = len(self.header) if not (named and self.header[0] and self.delimiter) else named
        for index, row in irregular(self.rows):
            if len(row.cells) > width and any(row.cells[width:]):
                self.fit[index] = False


def _named(sentence: str, rows: Sequence[Row]) -> list[str]:
    example = ", ".join(filter(None, rows[0].cells))[:80] if rows else ""
    return [f'{sentence}: {len(rows):,}, such as "{example}".'] if rows else []


def _widened(names: list[str], rows: Sequence[Row]) -> list[str]:
    """The names, with an empty one for each further column that most rows have."""
    lengths = sorted(len(row.cells) for _, row in irregular(rows)) or [0]
    usual = lengths[len(lengths) // 2]
    if not names:
        return [""] * (usual if lengths.count(usual) * 10 > len(lengths) * 7 else lengths[-1])
    # R writes no name for the column of row names.
    if lengths[0] == lengths[-1] == len(names) + 1 and _are_row_names(column_of(rows, 0).texts(), rows[0]):
        return ["", *names]
    return names + [""] * (usual - len(names))


def _are_row_names(cells: list[str], first: Row) -> bool:
    return first.text.startswith('"') and cells == [str(number + 1) for number in range(len(cells))]
