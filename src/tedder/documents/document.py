"""What every reader produces: blocks of text in reading order, each with its place.

Pages and lines count from 1. Where a block has a ``line``, each newline in its text is a
newline of the source, so the line of any character can be computed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

LEFT_OUT = "left out: "
"""Starts a warning about what was skipped on purpose, such as a hidden sheet. It puts no figure in doubt."""
RowState = Literal["", "hidden", "filtered", "computed"]
"""A sheet's row may be hidden by hand, hidden by a filter or a fold, or made of nothing but formulas."""


@dataclass(slots=True)
class Heading:
    """A title that governs what follows, until the next heading of the same or a lower level."""

    text: str
    level: int
    page: int | None = None
    line: int | None = None


@dataclass(slots=True)
class Paragraph:
    """Running text. A newline in it is only a line wrap."""

    text: str
    page: int | None = None
    line: int | None = None


@dataclass(slots=True)
class Lines:
    """Text whose line ends matter: code, log entries, JSON, key-value blocks."""

    text: str
    page: int | None = None
    line: int | None = None
    syntax: str = field(default="", compare=False)
    """The language that a block of code says it is in."""


@dataclass(slots=True)
class Row:
    """One table row. ``text`` is the row as written, or its cells joined by tabs."""

    cells: list[str]
    text: str
    page: int | None = None
    line: int | None = None
    state: RowState = ""


@dataclass(slots=True)
class Table:
    """Rows under the header rows that explain them. ``header`` is empty when there is none."""

    header: list[Row]
    rows: Sequence[Row]


Block = Heading | Paragraph | Lines | Table


@dataclass(slots=True)
class Document:
    """A file's text. ``warnings`` names each part that could not be read, with its cause."""

    format: str
    blocks: list[Block]
    title: str | None = None
    warnings: list[str] = field(default_factory=list)

    def warnings_from(self, place: str) -> list[str]:
        """Its warnings as those of the file that it lies in."""
        return [
            f"{LEFT_OUT if each.startswith(LEFT_OUT) else ''}{place}{each.removeprefix(LEFT_OUT)}"
            for each in self.warnings
        ]
