"""Word and PowerPoint 97-2003, through Office Oxide. A page is a slide."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any, Literal

import office_oxide

from tedder.core.errors import UnreadableError
from tedder.core.regex import regex
from tedder.documents.document import Block, Document
from tedder.documents.flow import BULLET, Flow, note, on_slide, texts_of
from tedder.documents.merged_cells import Cell
from tedder.documents.package import clean
from tedder.documents.raw import RawFile, damaged, locked
from tedder.documents.rich_text import converted
from tedder.documents.runs import POSITIONS, Run

Node = dict[str, Any]

_LABEL = regex(r"-|\(?\w{1,4}[.)]|\d[\d.]*")
_UNREAD = {"FORMCHECKBOX": "tick boxes", "EMBED Equation": "equations"}


def read_doc(raw: RawFile) -> Document:
    sections = _sections(raw, "doc")
    reader = _OldReader(Flow(raw.allowance, []), _labels(raw))
    body = [block for section in sections for block in reader.blocks(section["elements"])]
    margins = [part for each in sections for key, part in each.items() if key.endswith(("header", "footer")) and part]
    blocks = reader.flow.finished(body, reader.blocks(margins))
    for field, what in _UNREAD.items():
        if field.encode() in raw.data or field.encode("utf-16-le") in raw.data:
            reader.flow.warnings.append(f"its {what} are not read; save it as .docx")
    return Document("doc", blocks, warnings=reader.flow.warnings)


def read_ppt(raw: RawFile) -> Document:
    reader = _OldReader(Flow(raw.allowance, []), {})
    blocks: list[Block] = []
    for page, slide in enumerate(_sections(raw, "ppt"), 1):
        titles = [each for each in slide["elements"] if each["type"] == "heading"][:1]
        content = list(reader.blocks([each for each in slide["elements"] if each not in titles]))
        notes = list(reader.blocks(slide.get("speaker_notes") or []))
        made = on_slide(page, " ".join(texts_of(reader.blocks(titles))), content, notes)
        if not made and slide["elements"]:
            reader.flow.warnings.append(f"slide {page} holds only pictures, which are not read")
        blocks += made
    return Document("ppt", reader.flow.finished(blocks), warnings=reader.flow.warnings)


def _sections(raw: RawFile, kind: Literal["doc", "ppt"]) -> list[Node]:
    try:
        return list(office_oxide.Document.from_bytes(raw.data, kind).to_ir()["sections"])
    except office_oxide.OfficeOxideError as error:
        raise (locked() if re.search("encrypt|password", str(error)) else damaged(str(error)[:100])) from error


def _labels(raw: RawFile) -> dict[str, deque[str]]:
    """The numbers and bullets by their text. Only anydoc counts them, but it takes deleted text for current."""
    labels: dict[str, deque[str]] = defaultdict(deque)
    try:
        blocks = converted(raw.data, "doc", Flow(raw.allowance, []))
    except UnreadableError:
        return labels
    for label, _, rest in (text.partition(" ") for text in texts_of(blocks)):
        if _LABEL.fullmatch(label):
            labels[_key(rest)].append(label)
    return labels


def _key(text: str) -> str:
    return "".join(filter(str.isalpha, text))[:16]


class _OldReader:
    def __init__(self, flow: Flow, labels: dict[str, deque[str]]) -> None:
        self.flow, self.labels = flow, labels

    def blocks(self, nodes: list[Node], is_item: bool = False) -> Iterator[Block]:
        for node in nodes:
            kind, content = node.get("type"), node.get("content") or []
            if kind in ("paragraph", "heading"):
                runs = list(map(_run, content))
                label = self._label(runs, BULLET if is_item else "") if is_item or kind == "heading" else ""
                yield from self.flow.paragraph(runs, label, node.get("level"))
            elif kind == "table":
                cells = (row["cells"] for row in node["rows"])
                yield from self.flow.table([list(map(self._cell, row)) for row in cells], None)
            elif kind in ("footnote", "endnote"):
                named = "comment" if node.get("marker") == "comment" else kind
                yield from note(named, node.get("author"), self.blocks(content))
            elif isinstance(content, list):
                yield from self.blocks(content, is_item)
                yield from self.blocks(node.get("items") or ([node["nested"]] if node.get("nested") else []), True)

    def _cell(self, cell: Node) -> tuple[Cell, list[Block]]:
        return Cell("", cell["col_span"], cell["row_span"]), list(self.blocks(cell["content"]))

    def _label(self, runs: list[Run], default: str) -> str:
        text = clean("".join(run.text for run in runs if not run.is_struck))
        waiting = self.labels.get(_key(text))
        label = waiting.popleft() if waiting else default
        return "" if text.startswith(f"{label} ") else label


def _run(inline: Node) -> Run:
    text = "\n" if inline["type"] == "line_break" else inline.get("text") or ""
    position = POSITIONS.get(inline.get("vertical_align"), "")
    return Run(text, bool(inline.get("strikethrough")), position, bool(inline.get("bold")))
