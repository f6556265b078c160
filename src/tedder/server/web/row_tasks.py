"""What the answering processes do for an answer's rows."""

from collections.abc import Iterator
from typing import Any

from tedder.answers.tables.reply import counting_step
from tedder.app import Tedder
from tedder.app.uploads import shown_name
from tedder.core.advice import notice_for_the_web
from tedder.core.figures import figure_style
from tedder.core.places import has_sheets, part_of
from tedder.server.web.labels import NUMBERED, labels_of, relabelled
from tedder.store.source import Source, file_name
from tedder.tables.cells import Cell
from tedder.tables.export import PLACE, Rows, csv_text

PAGE = 50

Order = tuple[str, bool]
"""A column's name, or nothing, and whether it descends."""


def labels(tedder: Tedder, _: object, trace: str) -> dict[str, str]:
    """For the unnamed fields of the table that an answer was computed from."""
    step = counting_step(tedder.trace(trace))
    if not step or step["name"] != "query":
        return {}
    sources = (each for each in tedder.files() if each.location in step["sources"])
    found = (table for source in sources for table in tedder.tables_of(source.id) if table.name == step["table"])
    return next(map(labels_of, found), {})


def page(tedder: Tedder, _: object, trace: str, order: Order, offset: int) -> dict[str, Any]:
    """A row's text is shown only where its fields do not say it."""
    found = _matched(tedder, trace, order)
    text = len(found.columns) - 1 if len(found.columns) > len(PLACE) + 1 else None
    cells = list(zip(*found.rows, strict=True))
    shown = [n for n, own in enumerate(cells) if n != text and any(each is not None for each in own)]
    return {
        "columns": [_column(found.columns[n], cells[n]) for n in shown],
        "rows": [[row[n] for n in shown] for row in found.rows[offset : offset + PAGE]],
        "notes": list(map(notice_for_the_web, found.notes)),
        "offset": offset,
        "total": len(found),
        "size": PAGE,
    }


def matched_csv(tedder: Tedder, _: object, trace: str, order: Order) -> str:
    return csv_text(_matched(tedder, trace, order))


def result_csv(tedder: Tedder, _: object, trace: str, order: Order) -> str:
    return csv_text(_sorted(_relabelled(tedder.result(trace), tedder, trace), order))


def _matched(tedder: Tedder, trace: str, order: Order) -> Rows:
    """With no path of the server's."""
    found = _relabelled(tedder.rows(trace), tedder, trace)
    at = found.columns.index("_source")
    locations = {row[at] for row in found.rows}
    sources = [each for each in tedder.files() if each.location in locations]
    names = {each: file_name(str(each)) for each in locations}
    names |= {each.location: shown_name(each, tedder.objects) for each in sources}
    sheets = dict(_sheets(tedder, sources))
    found.rows = [
        (*row[:at], names[row[at]], sheets.get(row[at : at + 2], row[at + 1]), *row[at + 2 :]) for row in found.rows
    ]
    parts = "_or_".join(sorted({part_of(each.format) for each in sources})) or "page"
    words = {"_page": f"_{parts}", "_line": "_row" if sheets else "_line"}
    plain = {each: words.get(each, each) for each in PLACE}
    plain = {each: word if word[1:] in found.columns else word[1:].replace("_", " ") for each, word in plain.items()}
    found.columns = [plain.get(each, each) for each in found.columns]
    return _sorted(found, order)


def _sheets(tedder: Tedder, sources: list[Source]) -> Iterator[tuple[tuple[Cell, ...], str]]:
    """Each one's location and page, and its name."""
    for source in (each for each in sources if has_sheets(each.format)):
        with tedder.reading(source.id) as reading:
            yield from (((source.location, page), name) for page, name in reading.sheets.items())


def _relabelled(found: Rows, tedder: Tedder, trace: str) -> Rows:
    named = labels(tedder, None, trace) if any(map(NUMBERED.search, found.columns)) else {}
    return Rows([relabelled(each, named) for each in found.columns], found.rows, found.notes)


def _sorted(found: Rows, order: Order) -> Rows:
    """Figures come before texts, and empty cells last either way."""
    name, descends = order
    if name not in found.columns:
        return found
    at = found.columns.index(name)

    def rank(row: tuple[Cell, ...]) -> tuple[bool, Any]:
        cell = row[at]
        return (True, cell.casefold()) if isinstance(cell, str) else (False, cell)

    filled = sorted((row for row in found.rows if row[at] is not None), key=rank, reverse=descends)
    return Rows(found.columns, filled + [row for row in found.rows if row[at] is None], found.notes)


def _column(name: str, cells: tuple[Cell, ...]) -> dict[str, Any]:
    """Data is shown unrounded, and a whole number as it stands, since it may be a postcode."""
    if any(isinstance(each, str | bool) for each in cells):
        return {"name": name}
    decimals = min(2, figure_style(name, cells).decimals)
    return {"name": name, "figures": {"decimals": decimals, "most_decimals": 12, "has_separators": bool(decimals)}}
