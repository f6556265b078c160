"""Gather a document's drawn tables, and see which of them are parts of one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tedder.core.regex import regex
from tedder.documents import document
from tedder.documents.document import Block, Heading, Lines, Paragraph, Row
from tedder.documents.long_rows import LongRows, irregular
from tedder.tables.field_types import fold, kind_of
from tedder.tables.finders.drawn.headers import read_header
from tedder.tables.finders.drawn.plain import plain_table, ruled_table
from tedder.text.date_codes import MONTH

_MAX_TITLE_LENGTH = 150
_MAX_TITLES = 6
_MAX_MEAN_CELL_LENGTH = 300
_EMPHASIS = regex(r"(\*\*|__|[*`])([^*`]{1,300})\1")
_LINK = regex(r"\[([^\[\]]{1,300})\]\([^()\s]{1,500}\)")
_CONTINUED = regex(r"(?i)\W{0,4}\b(?:continued|cont['’]?d|cont\.|fortsetzung)\W{0,3}$")
_PERIOD = regex(rf"(?i)\d|\b{MONTH}(?!\w)")
_OVERVIEW = regex(r"(?i)\b(?:totals?|summary|overview|all|combined|overall|gesamt\w*|summe|übersicht|alle)\b")


@dataclass
class Piece:
    """A table as drawn in one place."""

    names: list[str]
    header: list[Row]
    rows: Sequence[Row]
    headings: list[str]
    captions: list[str] = field(default_factory=list)
    """The short paragraphs and spanning rows just above it."""

    label: str = ""
    """What tells it from the tables beside it."""

    @property
    def title(self) -> str:
        return self.label or (self.headings[-1] if self.headings else "")

    @property
    def width(self) -> int:
        return len(self.names) or max(len(row.cells) for _, row in irregular(self.rows))


def find_pieces(blocks: list[Block]) -> tuple[list[Piece], list[Block]]:
    """The tables, each joined across pages, and the other blocks."""
    pieces: list[Piece] = []
    left: list[Block] = []
    headings: list[Heading] = []
    between: list[Block] = []
    for block in blocks:
        table: Block | None = block
        if isinstance(block, Lines | Paragraph):
            if between and (table := ruled_table(between[-1], block)) and isinstance(between[-1], Heading):
                headings = headings[:-1]
            else:
                table = plain_table(block)
        if isinstance(table, document.Table) and table.rows:
            piece = _piece(table, headings, between)
            if pieces and _continue(pieces[-1], piece, between):
                between = []
                continue
            if not _is_layout(piece):
                pieces.append(piece)
                between = []
                continue
        elif isinstance(block, Heading):
            headings = [*(heading for heading in headings if heading.level < block.level), block]
        between.append(block)
        left.append(block)
    places: dict[object, list[Piece]] = {}
    for piece in (each for each in pieces if each.header and each.header[-1].line):
        places.setdefault((piece.header[-1].page, piece.header[-1].line), []).append(piece)
    for beside in (each for each in places.values() if len(each) > 1):
        _tell_apart(beside)
    return pieces, left


def _tell_apart(beside: list[Piece]) -> None:
    """Tables side by side are known by their titles or first columns, which go before the amounts that they share.

    Those that differ only in their period, or in nothing, stay parts of one.
    """
    options = ([piece.title for piece in beside], [piece.names[0] for piece in beside])
    labels = next((each for each in options if all(each) and len(set(each)) == len(beside)), [])
    if not labels or all(map(_PERIOD.search, labels)):
        return
    counts = Counter(name for piece in beside for name in piece.names)
    for piece, label in zip(beside, labels, strict=True):
        kinds = zip(piece.names, _column_kinds(piece.rows[:20], piece.width), strict=True)
        piece.label = label
        piece.names = [f"{label} {name}" if counts[name] > 1 and kind == "number" else name for name, kind in kinds]


def group_alike(pieces: list[Piece]) -> list[list[Piece]]:
    """Tables with the same header are one, unless one of them sums up or repeats the others."""
    groups: dict[object, list[Piece]] = {}
    for number, piece in enumerate(pieces):
        groups.setdefault(tuple(map(fold, piece.names)) if len(piece.names) > 1 else number, []).append(piece)
    parted: list[list[Piece]] = []
    for group in groups.values():
        overviews = [piece for piece in group if _OVERVIEW.search(_label(piece, group))] if len(group) < 200 else []
        overviews = overviews if len(overviews) < len(group) else []
        parts = [piece for piece in group if not any(piece is overview for overview in overviews)]
        if _overlap(parts):
            parted += [[piece] for piece in parts]
        elif parts:
            parted.append(parts)
        parted += [[overview] for overview in overviews]
    return parted


def part_labels(group: list[Piece]) -> list[list[str]]:
    """For each level of headings that tells the pieces apart, each piece's heading."""
    depth = max(len(piece.headings) for piece in group)
    levels = [[_heading_at(piece, level) for piece in group] for level in range(depth)]
    if levels := [level for level in levels if len(set(level)) > 1]:
        return levels
    captions = [_CONTINUED.sub("", piece.captions[-1]) if piece.captions else "" for piece in group]
    return [captions] if all(captions) and len(set(captions)) > 1 else []


def _heading_at(piece: Piece, level: int) -> str:
    return _CONTINUED.sub("", piece.headings[level]) if level < len(piece.headings) else ""


def _label(piece: Piece, group: list[Piece]) -> str:
    """The headings that it does not share with all the others."""
    return " ".join(text for text in piece.headings if not all(text in other.headings for other in group))


def _overlap(group: list[Piece]) -> bool:
    """Whether one piece is a copy of another, or an extract from it."""
    if len(group) < 2:
        return False
    rows = [{tuple(row.cells) for row in piece.rows} for piece in group]
    counts = Counter(row for own in rows for row in own)
    return any(len(own) > 2 and sum(counts[row] > 1 for row in own) > len(own) * 0.9 for own in rows)


def _piece(table: document.Table, headings: list[Heading], between: list[Block]) -> Piece:
    header, rows = table.header, table.rows
    if "|" in rows[0].text and len(rows[0].cells) > 1 and not isinstance(rows, LongRows):
        header, rows = list(map(_without_markup, header)), list(map(_without_markup, rows))
    captions: list[str] = []
    for block in reversed(between[-_MAX_TITLES:]):
        if not isinstance(block, Paragraph) or len(block.text) > _MAX_TITLE_LENGTH:
            break
        captions.insert(0, " ".join(block.text.split()))
    names, titles = read_header(header)
    return Piece(names, header, rows, [heading.text for heading in headings], captions + titles)


def _without_markup(row: Row) -> Row:
    if not any(mark in row.text for mark in ("*", "__", "`", "](")):
        return row
    cells = [_LINK.sub(r"\1", cell) for cell in row.cells]
    cells = [match[2] if (match := _EMPHASIS.fullmatch(cell)) else cell for cell in cells]
    return Row(cells, row.text, row.page, row.line)


def _is_layout(piece: Piece) -> bool:
    cells = [cell for row in piece.rows[:50] for cell in row.cells if cell]
    if len(piece.rows) < 4 and sum(map(len, cells)) > _MAX_MEAN_CELL_LENGTH * len(cells):
        return True
    if piece.names:
        return piece.width == 1 and len(piece.rows) == 1
    labels = sum(row.cells[0].endswith(":") for row in piece.rows if row.cells)
    return len(piece.rows) < 2 or labels * 2 > len(piece.rows)


def _continue(first: Piece, second: Piece, between: list[Block]) -> bool:
    """Add the second's rows to the first, if it has no header of its own and carries on after a break."""
    if second.width != first.width or len(between) > 4 or second.headings != first.headings:
        return False
    last_page, page = first.rows[-1].page, second.rows[0].page
    if between and not (last_page and page == last_page + 1):
        return False
    kinds = _column_kinds(first.rows[-20:], first.width)
    following = _column_kinds(second.rows[:20], first.width)
    if any(own and other and own != other for own, other in zip(kinds, following, strict=True)):
        return False
    if second.names and not _is_data(second.header, first, kinds):
        return False
    first.rows = [*first.rows, *second.header, *second.rows]
    return True


def _is_data(header: list[Row], first: Piece, kinds: list[str]) -> bool:
    """Whether the row that was taken for a header is one more row of the table before it."""
    if len(header) != 1 or (first.header and header[0].cells == first.header[-1].cells):
        return False
    typed = [
        kind_of(cell) == kind for cell, kind in zip(header[0].cells, kinds, strict=True) if kind not in ("", "text")
    ]
    if typed:
        return all(typed)
    return any(cell and row.cells[i : i + 1] == [cell] for row in first.rows for i, cell in enumerate(header[0].cells))


def _column_kinds(rows: Sequence[Row], width: int) -> list[str]:
    columns = ([row.cells[i] for row in rows if i < len(row.cells) and row.cells[i]] for i in range(width))
    return [Counter(map(kind_of, cells)).most_common(1)[0][0] if cells else "" for cells in columns]
