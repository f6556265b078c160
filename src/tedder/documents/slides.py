"""PowerPoint. A page is a slide."""

from collections.abc import Iterator

from tedder.documents.document import Block, Document, Paragraph
from tedder.documents.drawings import drawing_text, linked_drawing
from tedder.documents.flow import note, on_slide
from tedder.documents.merged_cells import Cell, spread
from tedder.documents.package import Package, Xml, attribute, clean, integer, local_name, related
from tedder.documents.raw import RawFile, only_images
from tedder.documents.runs import STRUCK_OUT, drawn_table

_TITLES = ("title", "ctrTitle")
_REPEATED = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_SHAPES = ("sp", "grpSp", "graphicFrame", "cxnSp", "AlternateContent")
# Shapes whose tops lie within a quarter of an inch stand side by side.
_ROW_HEIGHT_EMU = 228_600


def read_slides(raw: RawFile) -> Document:
    package = Package(raw)
    main = package.main_part("ppt/presentation.xml")
    relations = package.relations(main)
    listed = package.xml(main).findall("{*}sldIdLst/{*}sldId")
    authors = _authors(package, related(relations, "commentAuthors", "authors"))
    blocks: list[Block] = []
    pictured: list[int] = []
    title = None
    for page, entry in enumerate(listed, 1):
        relation = relations.get(attribute(entry, "id"))
        with package.optional(f"slide {page}"):
            slide = _Slide(package, relation.part if relation else f"slide{page}.xml", page)
            if slide.has_struck() and STRUCK_OUT not in package.warnings:
                package.warnings.append(STRUCK_OUT)
            if made := on_slide(page, slide.title, slide.content() + slide.comments(authors), slide.notes()):
                blocks += made
            elif slide.has_picture():
                pictured.append(page)
            title = slide.title if page == 1 else title
        if raw.on_page:
            raw.on_page(page, len(listed))
    if pictured and not blocks:
        raise only_images()
    package.warnings += [f"slide {page} holds only pictures, which are not read" for page in pictured]
    return Document("pptx", blocks, title or package.office_title(), package.warnings)


class _Slide:
    def __init__(self, package: Package, part: str, page: int) -> None:
        self.package = package
        self.page = page
        self.root = package.xml(part)
        self.relations = package.relations(part)
        titles = (shape for shape in self.root.iter("{*}sp") if _placeholder(shape) in _TITLES)
        self.title_shape = next(titles, None)
        self.title = "" if self.title_shape is None else drawing_text(self.title_shape)

    def has_picture(self) -> bool:
        return self.root.find(".//{*}blip") is not None

    def has_struck(self) -> bool:
        return any(look.get("strike", "noStrike") != "noStrike" for look in self.root.iter("{*}rPr"))

    def comments(self, authors: dict[str, str]) -> list[Block]:
        blocks: list[Block] = []
        for part in related(self.relations, "comments"):
            with self.package.optional(f"the comments on slide {self.page}"):
                for comment in self.package.xml(part).iter("{*}cm", "{*}reply"):
                    body = comment.find("{*}txBody")
                    text = clean(comment.findtext("{*}text") or "") if body is None else drawing_text(body)
                    blocks += note("comment", authors.get(comment.get("authorId", "")), [Paragraph(text)])
        return blocks

    def content(self) -> list[Block]:
        return list(self._all_shapes(self.root))

    def notes(self) -> list[Block]:
        blocks: list[Block] = []
        for part in related(self.relations, "notesSlide"):
            with self.package.optional(f"the notes of slide {self.page}"):
                blocks += self._all_shapes(self.package.xml(part))
        return blocks

    def _all_shapes(self, root: Xml) -> Iterator[Block]:
        for tree in root.iterfind("{*}cSld/{*}spTree"):
            yield from self._group(tree)

    def _group(self, group: Xml) -> Iterator[Block]:
        for shape in sorted((shape for shape in group if local_name(shape) in _SHAPES), key=_position):
            kind = local_name(shape)
            if kind == "grpSp":
                yield from self._group(shape)
            elif kind == "AlternateContent" and len(shape):
                yield from self._group(shape[0])
            elif kind == "graphicFrame":
                yield from self._frame(shape)
            elif shape is not self.title_shape and _placeholder(shape) not in _REPEATED:
                texts = map(drawing_text, shape.iterfind("{*}txBody/{*}p"))
                yield from (Paragraph(text, self.page) for text in texts if text)

    def _frame(self, frame: Xml) -> Iterator[Block]:
        for table in frame.iter("{*}tbl"):
            rows = list(spread(map(_cells, table.iterfind("{*}tr")), self.package.allowance))
            yield from drawn_table(rows)
        for link in frame.iter("{*}chart", "{*}relIds"):
            yield from linked_drawing(link, self.package, self.relations, self.page)


def _authors(package: Package, parts: list[str]) -> dict[str, str]:
    """The names of those who commented, by id."""
    listed = (author for part in parts if part in package for author in package.xml(part))
    return {author.get("id", ""): author.get("name", "") for author in listed}


def _cells(row: Xml) -> list[Cell]:
    return [
        Cell(drawing_text(cell), integer(cell.get("gridSpan"), 1), integer(cell.get("rowSpan"), 1))
        for cell in row.iterfind("{*}tc")
        if not {cell.get("hMerge"), cell.get("vMerge")} & {"1", "true"}
    ]


def _placeholder(shape: Xml) -> str:
    return attribute(shape.find("{*}nvSpPr/{*}nvPr/{*}ph"), "type")


def _position(shape: Xml) -> tuple[int, int]:
    """Top to bottom, then left to right. Placeholders, which the layout places, keep their order and lead."""
    offset = shape.find(".//{*}off")
    if offset is None or shape.find("{*}nvSpPr/{*}nvPr/{*}ph") is not None:
        return -(2**62), 0
    return integer(offset.get("y"), 0) // _ROW_HEIGHT_EMU, integer(offset.get("x"), 0)
