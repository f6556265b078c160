"""Blocks as single lines, each with its key and value if it has them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from tedder.core.regex import regex
from tedder.documents.document import Block, Heading, Table

_BULLET = r"[ \t]*+(?>(?:[-*+•]|\d{1,4}[.)])[ \t]++)?+"
_KEY = r"[^\W\d][\w.'’/()#%$€£&?-]{0,40}+(?> [\w.'’/()#%$€£&?-]{1,30}+){0,4}+"
_MARK = r"(?>\*\*?|__|`)?+"
_SIGN = r"(?:[:：](?![/\\:])|=(?![=>]))(?>(?:\*\*?|__)(?!\S))?+"
KEY_LINE = rf"({_BULLET}){_MARK}({_KEY})(?>;[A-Z][\w=,;-]*+)?+{_MARK}[ \t]*+{_SIGN}"
_KEY_LINE = regex(KEY_LINE)
_LINK = regex(r"\[([^\[\]]++)\]\([^()\s]*+\)")
_SECTION = regex(r"\[{1,2}([^\[\]]{1,80})\]{1,2}\s*|@\w+\{([^,\s]+),\s*")
_FRAME = regex(r"\s*+(?:(?:BEGIN|END):V[A-Z]+|[-=_*~#+%.}─━═ ]*+)\s*")
_WRAPPERS = (("**", "**"), ('"', '"'), ("'", "'"), ("{", "}"), ("[", "]"), ("`", "`"), ("*", "*"))
PLAIN_TITLE = 99
"""The level of a title that is only a line of text."""


@dataclass(slots=True)
class Line:
    text: str
    page: int
    number: int
    block: int
    opens: bool
    """Whether a blank line, rule or heading stands above it."""
    key: str = ""
    value: str = ""
    indent: int = 0
    level: int = 0
    """A title's level. Its words are in ``value``."""
    more: tuple[tuple[str, str], ...] = ()
    """Further keys and values on the same line."""
    is_frame: bool = False
    """Whether it is a rule, or a mark that opens or closes a record."""


def lines_of(blocks: Iterable[Block], marks_headings: bool = False, reads_forms: bool = False) -> list[Line]:
    """``marks_headings`` gives headings their Markdown marks again, as they stand in the source.

    ``reads_forms`` takes each row of a table with two columns as a key and its value.
    """
    lines: list[Line] = []
    for index, block in enumerate(blocks):
        if isinstance(block, Table):
            lines += _form_lines(block, index) if reads_forms else []
            continue
        page = block.page or 0
        if isinstance(block, Heading):
            text = f"{'#' * block.level} {block.text}" if marks_headings else block.text
            lines.append(
                Line(text, page, block.line or 0, index, opens=True, value=block.text, level=max(1, block.level))
            )
            continue
        # The items of a list are blocks of their own, with no blank line between them.
        opens = not (lines and block.line and lines[-1].number == block.line - 1 and not lines[-1].level)
        # In a PDF, keyed lines fall into paragraphs by their lengths.
        if page and not block.line and lines and lines[-1].key and _KEY_LINE.match(block.text):
            opens = False
        for offset, text in enumerate(block.text.split("\n")):
            line = Line(text, page, block.line + offset if block.line else 0, index, opens)
            if opens := bool(_FRAME.fullmatch(text)):
                line.is_frame = True
            elif match := _KEY_LINE.match(text):
                line.key, line.value, line.indent = plain_key(match[2]), text[match.end() :].strip(), match.end(1)
            elif section := _SECTION.fullmatch(text):
                line.value, line.level = section[1] or section[2], PLAIN_TITLE
            lines.append(line)
    return lines


def _form_lines(table: Table, index: int) -> list[Line]:
    rows = table.rows if table.header and _is_form_header(table.header[0].cells) else [*table.header, *table.rows]
    if any(len(row.cells) != 2 for row in rows) or not all(_KEY_LINE.match(f"{row.cells[0]}:") for row in rows):
        return []
    return [
        Line(row.text, row.page or 0, row.line or 0, index, False, plain_key(row.cells[0].strip("*: ")), row.cells[1])
        for row in rows
    ]


def _is_form_header(cells: list[str]) -> bool:
    return cells[-1].strip("* ").lower() in ("value", "details", "wert", "")


@lru_cache(maxsize=10_000)
def plain_key(key: str) -> str:
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|_", " ", key).lower().split())


def plain_value(value: str) -> str:
    """Without the quotes, braces or emphasis around it."""
    if value[:1] not in "\"'{[*`_" and not value.endswith((",", ";")):
        return value
    value = value.rstrip(",;")
    if link := _LINK.fullmatch(value):
        return link[1]
    for opening, closing in _WRAPPERS:
        inner = value[len(opening) : -len(closing)]
        if len(value) > 1 and value.startswith(opening) and value.endswith(closing):
            if opening == "[":
                return ", ".join(item.strip(" \"'") for item in inner.split(","))
            return inner if opening == "{" or opening not in inner else value
    return value
