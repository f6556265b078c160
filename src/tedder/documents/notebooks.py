"""Jupyter notebooks. A page is a cell."""

import json
from typing import Any

from tedder.documents.document import Block, Document, Heading, Lines
from tedder.documents.encoding import decode_text
from tedder.documents.html_text import embedded_html_blocks
from tedder.documents.nested import placed_parts
from tedder.documents.prose import markdown_document
from tedder.documents.raw import RawFile


def read_notebook(raw: RawFile) -> Document:
    notebook = json.loads(raw.text())
    cells = notebook.get("cells") or [cell for sheet in notebook.get("worksheets", ()) for cell in sheet["cells"]]
    blocks: list[Block] = []
    for page, cell in enumerate(cells, 1):
        source = _text(cell.get("source") or cell.get("input"))
        own = markdown_document(source).blocks if cell.get("cell_type") == "markdown" else _lines(source)
        own += [block for output in cell.get("outputs", ()) for block in _output(output, raw)]
        for part in placed_parts(own):
            part.page, part.line = page, None
        blocks += own
    first_heading = next((block.text for block in blocks if isinstance(block, Heading)), None)
    warnings = ["a table in its output is shortened; add the table's own file"] if _has_cut_table(blocks) else []
    return Document("notebook", blocks, notebook.get("metadata", {}).get("title") or first_heading, warnings)


def _output(output: dict[str, Any], raw: RawFile) -> list[Block]:
    versions = output.get("data", {})
    if "ename" in output:
        return _lines(f"{output['ename']}: {output.get('evalue', '')}")
    if "text/markdown" in versions:
        return markdown_document(_text(versions["text/markdown"])).blocks
    if any(kind.startswith("image/") for kind in versions):  # Its text is only the name of an object.
        return []
    shown = embedded_html_blocks(_text(versions["text/html"]), raw.allowance) if "text/html" in versions else []
    return shown or _lines(_text(output.get("text") or versions.get("text/plain")))


def _text(value: str | list[str] | None) -> str:
    return decode_text("".join(value or "").encode(errors="replace"))


def _lines(text: str) -> list[Block]:
    return [Lines(text.strip("\n"))] if text.strip() else []


def _has_cut_table(blocks: list[Block]) -> bool:
    return any(part.text.startswith(("...\t...", "…\t…")) for part in placed_parts(blocks))
