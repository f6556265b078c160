"""OpenDocument spreadsheets. They store runs of equal cells; calamine would expand the empty runs too."""

import re
from bisect import bisect_right
from itertools import accumulate, product

from tedder.core.errors import UnreadableError
from tedder.core.regex import regex
from tedder.documents.document import Document, RowState
from tedder.documents.grid import UNCALCULATED, Comment, Grid, Position, hidden_sheet, struck, workbook_blocks
from tedder.documents.merged_cells import CELL_BYTES
from tedder.documents.number_formats import PLAIN, number_format, number_text
from tedder.documents.package import Package, Xml, attribute, clean, integer, local_name
from tedder.documents.raw import Allowance, RawFile, locked
from tedder.text.column import is_error

_MANIFEST = "META-INF/manifest.xml"
_CODE = regex(r"0[\d -]{0,30}\d|(?:[A-Z]{1,5}-|\d{1,9}-)[\d-]{0,30}\d")
_DIGITS = regex(r"(\d(?:[\d.,'’ ]*\d)?)")


def read_ods(raw: RawFile) -> Document:
    package = Package(raw)
    if _MANIFEST in package and b"encryption-data" in package.read(_MANIFEST):
        raise locked()
    spreadsheet = package.xml("content.xml").find("{*}body/{*}spreadsheet")
    if spreadsheet is None:
        raise UnreadableError("it is an OpenDocument text or presentation; save it as .docx, .pptx or PDF")
    styles = [*(package.xml("styles.xml").iter("{*}style") if "styles.xml" in package else ())]
    styles += spreadsheet.getroottree().iter("{*}style")
    hidden = _having(styles, "display", "false")
    crossed = _having(styles, "text-line-through-style", "solid") | _having(styles, "text-line-through-type", "single")
    grids = {}
    for page, table in enumerate(spreadsheet.iterfind("{*}table"), 1):
        if attribute(table, "style-name") in hidden:
            package.warnings.append(hidden_sheet(attribute(table, "name")))
        else:
            grids[page] = _grid(table, crossed, raw.allowance)
    blocks = workbook_blocks(grids, raw.allowance, package.warnings)
    return Document("ods", blocks, warnings=package.warnings)


def _having(styles: list[Xml], name: str, value: str) -> set[str]:
    """The names of the styles in which a property has this value, or inherits it."""
    found: set[str] = set()
    for style in styles:
        own = next(filter(None, (attribute(each, name) for each in style)), "")
        if own == value or (not own and attribute(style, "parent-style-name") in found):
            found.add(attribute(style, "name"))
    return found - {""}


def _grid(table: Xml, crossed: set[str], allowance: Allowance) -> Grid:
    grid = Grid(attribute(table, "name"))
    columns = list(table.iter("{*}table-column"))
    ends = list(accumulate(_count(each, "number-columns-repeated") for each in columns))
    defaults = [*(attribute(each, "default-cell-style-name") for each in columns), ""]
    number = 0
    for row in table.iter("{*}table-row"):
        cells: dict[int, str] = {}
        formulas: list[int] = []
        column = 0
        for cell in row:
            width = _count(cell, "number-columns-repeated")
            grid.comments += (_comment(note, (number, column)) for note in cell.iterfind("{*}annotation"))
            if local_name(cell) == "table-cell" and (text := _text(cell, crossed)):
                style = attribute(cell, "style-name") or attribute(row, "default-cell-style-name")
                text = struck(text) if (style or defaults[bisect_right(ends, column)]) in crossed else text
                allowance.check((len(cells) + width) * CELL_BYTES)
                cells.update(dict.fromkeys(range(column, column + width), text))
                formulas += range(column, column + width) if attribute(cell, "formula") else ()
                down, across = _count(cell, "number-rows-spanned"), _count(cell, "number-columns-spanned")
                if down * across > 1:
                    grid.merged.append(((number, column), (number + down - 1, column + across - 1)))
            column += width
        rows = range(number, number + _count(row, "number-rows-repeated"))
        if cells:
            allowance.spend(len(rows) * len(cells) * CELL_BYTES)
            grid.cells.update((each, dict(cells)) for each in rows)
            grid.formulas.update(product(rows, formulas))
            grid.hidden.update(dict.fromkeys(rows, state) if (state := _hiding(row)) else {})
        number = rows.stop
    return grid


def _hiding(row: Xml) -> RowState:
    if (visibility := attribute(row, "visibility")) not in ("filter", "collapse"):
        return ""
    return (
        "filtered" if visibility == "filter" or any(True for _ in row.iterancestors("{*}table-row-group")) else "hidden"
    )


def _count(element: Xml, name: str) -> int:
    return max(1, integer(attribute(element, name), 1))


def _comment(note: Xml, position: Position) -> Comment:
    return Comment(position, clean(note.findtext("{*}creator") or ""), _paragraphs(note))


def _text(cell: Xml, crossed: set[str]) -> str:
    kind, shown = attribute(cell, "value-type"), _paragraphs(cell)
    if is_error(shown):
        return shown
    if kind in ("float", "currency", "percentage") and (number := attribute(cell, "value")):
        return _number(float(number), kind, shown, attribute(cell, "currency"))
    if kind == "date" and (date := attribute(cell, "date-value")):
        return date.replace("T", " ")[:19].removesuffix(" 00:00:00")
    if kind == "boolean":
        return attribute(cell, "boolean-value").upper()
    if attribute(cell, "formula") and not kind and cell.find("{*}p") is None:
        return UNCALCULATED
    if spans := [span for span in cell.iterfind("{*}p/{*}span") if attribute(span, "style-name") in crossed]:
        for span in spans:
            span[:], span.text = [], ""
        return _paragraphs(cell) or struck(shown)
    return shown or clean(attribute(cell, "string-value"))


def _number(number: float, kind: str, shown: str, currency: str) -> str:
    """The cell holds the text that its format made, from which that format can be told."""
    if kind == "percentage":
        return number_format("0%").text(number)
    if _CODE.fullmatch(shown) and int(re.sub(r"\D", "", shown)) == number:
        return shown
    before, digits, after = [*_DIGITS.split(shown, maxsplit=1), "", ""][:3]
    is_scaled = len(re.sub(r"\D", "", digits)) < len(number_text(abs(number) // 1))
    found = number_format(f'"{before}"#.#{"," if is_scaled else ""}"{after}"')
    # A dollar sign does not say which dollar.
    is_vague = found == PLAIN or (currency != "USD" and "$" in before + after)
    return (number_format(f'"{currency}"#.#') if currency and is_vague else found).text(number)


def _paragraphs(element: Xml) -> str:
    for space in element.iter("{*}s", "{*}tab", "{*}line-break"):
        space.text = " "
    return clean(" ".join("".join(map(str, paragraph.itertext())) for paragraph in element.iterfind("{*}p")))
