"""OpenDocument spreadsheets. They store runs of equal cells; calamine would expand the empty runs too."""

from tedder.core.errors import UnreadableError
from tedder.documents.document import Block, Document
from tedder.documents.grid import Grid, cell_text
from tedder.documents.merged_cells import CELL_BYTES
from tedder.documents.package import Package, Xml, attribute, clean, integer, local_name
from tedder.documents.raw import Allowance, RawFile, locked

_MANIFEST = "META-INF/manifest.xml"


def read_ods(raw: RawFile) -> Document:
    package = Package(raw)
    if _MANIFEST in package and b"encryption-data" in package.read(_MANIFEST):
        raise locked()
    spreadsheet = package.xml("content.xml").find("{*}body/{*}spreadsheet")
    if spreadsheet is None:
        raise UnreadableError("it is an OpenDocument text or presentation; save it as .docx, .pptx or PDF")
    blocks: list[Block] = []
    for page, table in enumerate(spreadsheet.iterfind("{*}table"), 1):
        blocks += _grid(table, raw.allowance).blocks(page, raw.allowance)
    return Document("ods", blocks)


def _grid(table: Xml, allowance: Allowance) -> Grid:
    grid = Grid(attribute(table, "name"))
    number = 0
    for row in table.iter("{*}table-row"):
        cells: dict[int, str] = {}
        column = 0
        for cell in row:
            width = _count(cell, "number-columns-repeated")
            if local_name(cell) == "table-cell" and (text := _text(cell)):
                allowance.check((len(cells) + width) * CELL_BYTES)
                cells.update(dict.fromkeys(range(column, column + width), text))
                down, across = _count(cell, "number-rows-spanned"), _count(cell, "number-columns-spanned")
                if down * across > 1:
                    grid.merged.append(((number, column), (number + down - 1, column + across - 1)))
            column += width
        height = _count(row, "number-rows-repeated")
        if cells:
            allowance.spend(height * len(cells) * CELL_BYTES)
            grid.cells.update((number + offset, dict(cells)) for offset in range(height))
        number += height
    return grid


def _count(element: Xml, name: str) -> int:
    return max(1, integer(attribute(element, name), 1))


def _text(cell: Xml) -> str:
    kind = attribute(cell, "value-type")
    if kind in ("float", "currency", "percentage") and (number := attribute(cell, "value")):
        return cell_text(float(number))
    if kind == "date" and (date := attribute(cell, "date-value")):
        return date.replace("T", " ")[:19].removesuffix(" 00:00:00")
    if kind == "boolean":
        return attribute(cell, "boolean-value").upper()
    for space in cell.iter("{*}s", "{*}tab", "{*}line-break"):
        space.text = " "
    paragraphs = ("".join(map(str, paragraph.itertext())) for paragraph in cell.iterfind("{*}p"))
    return clean(" ".join(paragraphs) or attribute(cell, "string-value"))
