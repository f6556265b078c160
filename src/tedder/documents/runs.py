"""Formatted text as plain text that means the same: nothing struck out, and no raised figure joined to its base."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

from tedder.core.regex import regex
from tedder.documents.document import LEFT_OUT, Block, Row
from tedder.documents.tables import table_blocks

TICKED, UNTICKED = "☒", "☐"
STRUCK_OUT = f"{LEFT_OUT}text that is struck out"
Position = Literal["", "raised", "lowered"]
POSITIONS: dict[str | None, Position] = {"superscript": "raised", "subscript": "lowered"}

_CONTEXT = 24
_ORDINAL = regex(r"(?:(?<![\d.,])\d{1,3}|\b[IVX]+)\0(?:st|nd|rd|th|[eè]?re?|[eè]me|e|o)|\b[MN]\0(?:me|lle|o)")
_AREA = regex(r"(?<![^\W\d])(?:[kcdm]?m|ft|in|yd|mi)\0[23]")
_CENTS = regex(r"[$€£] ?\d[\d,]*\0\d\d")
_BASE = regex(r"(?:(?<![^\W\d])[^\W\d]{1,2}|(?<![\d.,])(?:10|\d)|\))$")
_NOTE_NAME = regex(r"(?:\d{1,3}|[a-z])(?:[,–-] ?(?:\d{1,3}|[a-z]))*")
_NOTE_MARK = regex(r" ?\[\^[^\]]{1,40}\]")
_SIMPLE = regex(r"[-−+]?(?:\d+(?:\.\d+)?|[^\W\d])[-−+]?|\([^()]*\)")
_SYMBOLS = {
    "wingdings": dict.fromkeys("þýx", TICKED) | dict.fromkeys("¨opqr", UNTICKED) | {"ü": "✓", "û": "✗"},
    "wingdings 2": dict.fromkeys("QRST", TICKED) | dict.fromkeys("£*", UNTICKED) | {"P": "✓", "O": "✗"},
    "symbol": dict(zip("abgdelmpqrswDSW£³´¹»®", "αβγδελμπθρσωΔΣΩ≤≥×≠≈→", strict=True)),
}


class Run(NamedTuple):
    """A stretch of text in one format."""

    text: str
    is_struck: bool = False
    position: Position = ""
    is_bold: bool = False


def current_text(runs: Iterable[Run]) -> str:
    parts: list[str] = []
    for position, group in groupby((run for run in runs if run.text and not run.is_struck), lambda run: run.position):
        text = "".join(run.text for run in group)
        parts.append(placed(parts[-1] if parts else "", text, position))
    return "".join(parts)


def placed(before: str, text: str, position: Position) -> str:
    """Raised or lowered text, given the text before it: ``^6`` as a power, `` [^2]`` as a footnote's mark."""
    if not position or not (mark := text.strip()):
        return text
    before = before[-_CONTEXT:]
    if position == "lowered":
        return f"_{text}" if before[-1:].isdigit() and mark[0].isdigit() else text
    return _raised(before, mark) + text[len(text.rstrip()) :]


def _raised(before: str, mark: str) -> str:
    def fits(pattern: re.Pattern[str]) -> bool:
        return bool(re.search(f"(?:{pattern.pattern})$", f"{before}\0{mark}"))

    if fits(_ORDINAL) or mark == "TM" or not any(map(str.isalnum, mark)):
        return mark
    if fits(_AREA):
        return "²" if mark == "2" else "³"
    if fits(_CENTS):
        return f".{mark}"
    name = mark.strip("[()]")
    is_power = bool(_BASE.search(before)) and name != "1" and (name == mark or not _NOTE_NAME.fullmatch(name))
    if not is_power and _NOTE_NAME.fullmatch(name):
        return f"{' ' if before[-1:].strip() else ''}[^{name}]"
    return f"^{grouped(mark)}" if is_power or (before[-1:].isalnum() and not mark.isalpha()) else f" {mark}"


def grouped(term: str) -> str:
    """In brackets, unless it is one number or letter."""
    term = term.strip()
    return term if _SIMPLE.fullmatch(term) else f"({term})"


def in_font(text: str, font: str) -> str:
    """Symbol fonts draw their signs in the places of letters, or in the same places of the private use area."""
    if not (signs := _SYMBOLS.get(font.lower())):
        return text
    letters = (chr(ord(each) - 0xF000) if "\uf020" <= each <= "\uf0ff" else each for each in text)
    return "".join(signs.get(letter, letter) for letter in letters)


def drawn_table(rows: list[Row], header_rows: int | None = None) -> list[Block]:
    """A footnote's mark stays in its row's text, and is no part of the cell's value."""
    for row in rows:
        if "[^" in row.text:
            row.cells = [_NOTE_MARK.sub("", cell).strip() for cell in row.cells]
    return table_blocks(rows, header_rows)
