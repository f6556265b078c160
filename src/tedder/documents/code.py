"""Source code and logs: text in which every line end matters and nothing is a heading."""

from tedder.core.regex import regex
from tedder.documents.document import Block, Document, Lines
from tedder.documents.lines import first_line_start, stretches
from tedder.documents.raw import RawFile

# A blank line inside a definition is followed by an indented line or by the definition's end.
_TOP_LEVEL = regex(r"(?!end\b)[^\s})\]]")
_BLANK_LINES = regex(r"\n(?>[ \t\f]*+\n)++")


def read_log(raw: RawFile) -> Document:
    return Document("log", [Lines(text, line=line) for text, line in stretches(raw.text())])


def read_code(raw: RawFile) -> Document:
    return Document("code", code_blocks(raw.text()))


def code_blocks(text: str) -> list[Block]:
    """One block for each top-level definition, with the comments directly above it."""
    blocks: list[Block] = []
    start, line = 0, 1
    ends = [gap.end() for gap in _BLANK_LINES.finditer(text) if _TOP_LEVEL.match(text, gap.end())]
    for end in [*ends, len(text)]:
        part = text[start:end]
        if code := part.rstrip():
            first = first_line_start(code)
            blocks.append(Lines(code[first:], line=line + code.count("\n", 0, first)))
        start, line = end, line + part.count("\n")
    return blocks
