"""OpenDocument texts and presentations, as they read with every tracked change accepted. A page is a slide."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tedder.documents.document import Block, Document
from tedder.documents.equations import mathml_equation
from tedder.documents.flow import Flow, note, on_slide, texts_of
from tedder.documents.merged_cells import CELL_BYTES, Cell
from tedder.documents.open_styles import Counts, Look, OpenStyles, styled
from tedder.documents.package import Package, Xml, attribute, clean, integer, local_name, resolve
from tedder.documents.raw import RawFile, locked, only_images
from tedder.documents.runs import TICKED, UNTICKED, Run

_MANIFEST = "META-INF/manifest.xml"
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
_NOT_SHOWN = {"tracked-changes", "table-of-content", "forms", "notes", "number", "ruby-text", "title", "desc"}
_NOT_SHOWN |= {"hidden-text", "placeholder", "script", "binary-data", "annotation-end"}
_ASIDES = {"note", "annotation", "text-box", "custom-shape", "rect", "ellipse", "table"}
_REPEATED = ("page-number", "date-time", "footer", "header")
_MARGINS = [f"{{*}}{kind}{side}" for kind in ("header", "footer") for side in ("", "-left", "-first")]


def read_open_text(raw: RawFile) -> Document:
    package = Package(raw)
    if _MANIFEST in package and b"encryption-data" in package.read(_MANIFEST):
        raise locked()
    root = package.xml("content.xml")
    shared = [package.xml("styles.xml")] if "styles.xml" in package else []
    reader = _OpenReader(package, root, OpenStyles(*shared, root))
    if pages := root.findall("{*}body/*/{*}page"):
        kind, blocks = "odp", reader.flow.finished(b for page in enumerate(pages, 1) for b in reader.slide(*page))
    else:
        body = [block for text in root.iterfind("{*}body") for block in reader.blocks(text)]
        margins = (margin for styles in shared for margin in styles.iter(*_MARGINS))
        kind, blocks = "odt", reader.flow.finished(body, (b for margin in margins for b in reader.blocks(margin)))
    if not blocks and root.find(".//{*}image") is not None:
        raise only_images()
    title = clean(package.xml("meta.xml").findtext("*/{*}title") or "") if "meta.xml" in package else ""
    return Document(kind, blocks, title or None, package.warnings)


class _OpenReader:
    def __init__(self, package: Package, root: Xml, styles: OpenStyles) -> None:
        self.package, self.styles = package, styles
        self.flow = Flow(package.allowance, package.warnings)
        self.boxes = {attribute(box, "id"): box for box in root.iter("{*}checkbox", "{*}radio")}
        self.counts: dict[str | None, Counts] = defaultdict(dict)
        """Those of the last list in each style."""
        self.lists: dict[str, Counts] = {}

    def slide(self, number: int, page: Xml) -> list[Block]:
        shapes = [shape for shape in sorted(page, key=_position) if attribute(shape, "class") not in _REPEATED]
        titles = [shape for shape in shapes if attribute(shape, "class") == "title"]
        title = " ".join(texts_of(self._among(titles)))
        content = list(self._among([shape for shape in shapes if shape not in titles]))
        notes = [shape for shape in page.iterfind("{*}notes/*") if attribute(shape, "class") not in _REPEATED]
        blocks = on_slide(number, title, content, list(self._among(notes)))
        if not blocks and page.find(".//{*}image") is not None:
            self.package.warnings.append(f"slide {number} holds only pictures, which are not read")
        return blocks

    def blocks(self, container: Xml) -> Iterator[Block]:
        return self._among(list(container))

    def _among(self, elements: list[Xml]) -> Iterator[Block]:
        for element in elements:
            name = local_name(element)
            if name in ("p", "h"):
                yield from self._paragraph(element, None)
            elif name == "list":
                yield from self._outermost_list(element)
            elif name == "table":
                yield from self._table(element)
            elif name == "object":
                yield from self._embedded(element)
            elif name == "annotation":
                yield from note("comment", element.findtext("{*}creator"), self.blocks(element))
            elif name == "note":
                yield from note(attribute(element, "note-class") or "footnote", None, self.blocks(element))
            elif name not in _NOT_SHOWN and attribute(element, "display") != "none":
                yield from self.blocks(element)

    def _paragraph(self, paragraph: Xml, label: str | None) -> Iterator[Block]:
        level = min(integer(attribute(paragraph, "outline-level"), 1), 10) if local_name(paragraph) == "h" else None
        look = self.styles.look(attribute(paragraph, "style-name"))
        if label is None:
            is_numbered = attribute(paragraph, "is-list-header") != "true" and look.get("list-style-name") != ""
            label = self.styles.next_label(None, self.counts[None], level) if level and is_numbered else ""
        asides: list[Xml] = []
        yield from self.flow.paragraph(self._runs(paragraph, look, asides), label.strip(), level)
        yield from self._among(asides)

    def _runs(self, parent: Xml, look: Look, asides: list[Xml]) -> Iterator[Run]:
        yield styled(parent.text, look)
        for child in parent:
            name = local_name(child)
            if name in _CHARACTERS:
                yield Run(_CHARACTERS[name])
            elif (tick := self._tick(child)) is not None:
                yield Run(tick)
            elif name == "object" and (equation := self._equation(child)) is not None:
                yield Run(equation)
            elif name in _ASIDES or name == "object":
                asides.append(child)
            elif name not in _NOT_SHOWN:
                own = self.styles.look(attribute(child, "style-name")) if name == "span" else {}
                yield from self._runs(child, look | own, asides)
            yield styled(child.tail, look)

    def _tick(self, element: Xml) -> str | None:
        if local_name(element) == "control" and (box := self.boxes.get(attribute(element, "control"))) is not None:
            is_ticked = attribute(box, "current-state") == "checked" or attribute(box, "current-selected") == "true"
            return f" {TICKED if is_ticked else UNTICKED} {attribute(box, 'label')} "
        if local_name(element) == "fieldmark" and attribute(element, "type").endswith("FORMCHECKBOX"):
            states = (attribute(each, "value") for each in element if attribute(each, "name") == "Checkbox_Checked")
            return f" {TICKED if 'true' in states else UNTICKED} "
        return None

    def _object(self, link: Xml) -> Xml:
        part = resolve("", f"{attribute(link, 'href')}/content.xml")
        return self.package.xml(part) if attribute(link, "href") and part in self.package else link

    def _equation(self, link: Xml) -> str | None:
        return next(map(mathml_equation, self._object(link).iter("{*}math")), None)

    def _embedded(self, link: Xml) -> Iterator[Block]:
        """An equation, or the data of a chart."""
        yield from self.flow.paragraph([Run(self._equation(link) or "")])
        for table in self._object(link).iterfind(".//{*}chart/{*}table"):
            yield from self._table(table)

    def _outermost_list(self, element: Xml) -> Iterator[Block]:
        first = self.styles.look(attribute(next(element.iter("{*}p", "{*}h"), None), "style-name"))
        style = attribute(element, "style-name") or first.get("list-style-name", "")
        counts = self.counts[style] if attribute(element, "continue-numbering") == "true" else {}
        counts = self.lists.get(attribute(element, "continue-list"), counts)
        self.counts[style] = counts
        self.lists[attribute(element, "id") or style] = counts
        return self._list(element, style, counts, 1)

    def _list(self, element: Xml, style: str, counts: Counts, level: int) -> Iterator[Block]:
        for item in element:
            is_labelled = local_name(item) != "list-item"
            for child in item:
                if local_name(child) == "list":
                    yield from self._list(child, style, counts, level + 1)
                elif local_name(child) in ("p", "h"):
                    start = attribute(item, "start-value")
                    label = "" if is_labelled else self.styles.next_label(style, counts, level, start)
                    is_labelled = True
                    yield from self._paragraph(child, label)

    def _table(self, table: Xml) -> list[Block]:
        grid = []
        for row in _rows(table):
            cells = [cell for cell in row.iterfind("{*}table-cell") for _ in self._repeats(cell, "columns")]
            for _ in self._repeats(row, "rows"):
                self.package.allowance.spend(len(cells) * CELL_BYTES)
                grid.append([(_extent(cell), list(self.blocks(cell))) for cell in cells])
        return self.flow.table(grid, len(table.findall("{*}table-header-rows/*")) or None)

    def _repeats(self, element: Xml, axis: str) -> range:
        count = integer(attribute(element, f"number-{axis}-repeated"), 1)
        self.package.allowance.spend(max(0, count - 1) * 100 * CELL_BYTES)
        return range(count)


def _rows(parent: Xml) -> Iterator[Xml]:
    for child in parent:
        yield from [child] if local_name(child) == "table-row" else _rows(child)


def _extent(cell: Xml) -> Cell:
    return Cell("", *(integer(attribute(cell, f"number-{axis}-spanned"), 1) for axis in ("columns", "rows")))


def _position(shape: Xml) -> tuple[float, ...]:
    """Top to bottom, then left to right. Comments come last."""
    offsets = (re.match(r"-?\d+(?:\.\d)?", attribute(shape, axis)) for axis in "yx")
    return local_name(shape) == "annotation", *(float(offset[0]) if offset else 0.0 for offset in offsets)
