"""RTF, through anydoc."""

import re
from collections.abc import Iterator

import anydoc

from tedder.core.regex import regex
from tedder.documents.document import Block, Document, Paragraph
from tedder.documents.flow import BULLET, Flow, Note, note
from tedder.documents.merged_cells import Cell
from tedder.documents.raw import RawFile, damaged, locked
from tedder.documents.runs import TICKED, UNTICKED, Run
from tedder.documents.word_styles import list_number

# anydoc reports four formats. Italics mean nothing here, so they carry what it would lose.
_RESTYLED = {b"i": b"", b"super": b"\\i", b"nosupersub": b"\\i0", b"deleted": b"\\strike", b"v": b"\\strike"}
_FORMAT_WORD = regex(rb"\\\\|\\(i|super|nosupersub|deleted|v)(?![a-z])(\d*) ?")
# It skips comments and page margins too, so they pass as footnotes that open with their kind.
_ASIDE = regex(rb"\{(?:\\\*)?\\(annotation|header|footer)[lrf]?(?![a-z]) ?")
_KIND = regex(r"\w+: \((annotation|header|footer)\) ?(.*)")
_TICK_BOX = regex(rb"\{\\field(?![a-z])(?=(?:(?!\\field).){0,400}?\\fftype1(?!\d)([^{}]{0,200}))", re.DOTALL)
_MARKERS = {"lower_alpha": "lowerLetter", "upper_alpha": "upperLetter"}
_MARKERS |= {"lower_roman": "lowerRoman", "upper_roman": "upperRoman"}


def read_rtf(raw: RawFile) -> Document:
    data = _FORMAT_WORD.sub(_restyled, raw.data)
    data, ticks = _TICK_BOX.subn(_with_tick, _ASIDE.sub(rb"{\\footnote (\1)", data))
    flow = Flow(raw.allowance, [])
    if data.count(b"FORMCHECKBOX") > ticks:
        flow.warnings.append("its tick boxes are not read; save it as .docx")
    if not data.rstrip(b" \t\r\n\0\x1a").endswith(b"}"):
        flow.warnings.append("it is cut off before its end; get a fresh copy")
    body: list[Block] = []
    margins: list[Block] = []
    for block in converted(data, "rtf", flow):
        if not (isinstance(block, Note) and (aside := _KIND.fullmatch(block.text))):
            body.append(block)
        elif aside[1] == "annotation":
            body.append(Note(f"Comment: {aside[2]}"))
        else:
            margins.append(Paragraph(aside[2]))
    return Document("rtf", flow.finished(body, margins), warnings=flow.warnings)


def converted(data: bytes, kind: anydoc.Format, flow: Flow) -> list[Block]:
    try:
        document = anydoc.to_document(data, kind)
    except anydoc.EncryptedError:
        raise locked() from None
    except anydoc.ConvertError as error:
        raise damaged(str(error)[:100]) from error
    return list(_Converter(flow, document).blocks(document.blocks))


class _Converter:
    def __init__(self, flow: Flow, document: anydoc.Document) -> None:
        self.flow = flow
        self.notes = {each.id: each for each in document.notes}

    def blocks(self, given: list[anydoc.Block], label: str = "") -> Iterator[Block]:
        for block in given:
            if block.content is not None:
                asides: list[anydoc.Note] = []
                yield from self.flow.paragraph(self._runs(block.content, asides), label, block.level)
                for aside in asides:
                    yield from note(aside.kind, None, self.blocks(aside.blocks))
            elif block.list is not None:
                for number, item in enumerate(block.list.items, block.list.start):
                    counted = f"{list_number(number, _MARKERS.get(block.list.marker, ''))}."
                    own = BULLET if block.list.marker == "bullet" else item.marker_label or counted
                    yield from self.blocks(item.blocks, own)
            elif block.table is not None:
                cells = ([slot.cell for slot in row if slot.cell] for row in block.table.grid)
                grid = [[(Cell("", c.col_span, c.row_span), list(self.blocks(c.blocks))) for c in row] for row in cells]
                yield from self.flow.table(grid, None)
            else:
                yield from self.flow.paragraph([Run(block.text or "")])
                yield from self.blocks(block.blocks or [])
            label = ""

    def _runs(self, content: list[anydoc.Inline], asides: list[anydoc.Note]) -> Iterator[Run]:
        for inline in content:
            if inline.style:
                look = inline.style
                yield Run(inline.text or "", look.strike, "raised" if look.italic else "", look.bold)
            elif inline.note_id in self.notes:
                asides.append(self.notes.pop(inline.note_id))
            else:
                yield Run("\n" if inline.kind == "line_break" else inline.text or "")
                yield from self._runs(inline.content or [], asides)


def _restyled(word: re.Match[bytes]) -> bytes:
    if not word[1]:
        return word[0]
    # An empty group keeps the control word before it from running into the text after it.
    return new + word[2] + b" " if (new := _RESTYLED[word[1]]) else b"{}"


def _with_tick(field: re.Match[bytes]) -> bytes:
    """The result 25 stands for the default."""
    is_ticked = re.search(rb"\\ffres1(?!\d)", field[1]) or (b"\\ffdefres1" in field[1] and b"\\ffres0" not in field[1])
    return b"{\\uc1\\u%d? }%b" % (ord(TICKED if is_ticked else UNTICKED), field[0])
