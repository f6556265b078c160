"""What a question gets back."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from tedder.core.limits import Amount
from tedder.core.places import placed, where_in
from tedder.core.regex import regex

Status = Literal["answered", "not_found", "ambiguous", "over_budget"]
Scalar = str | int | float
MARKER = regex(r"```.*?```|`[^`\n]*`| ?\[(\d+)\]", re.DOTALL)
"""A citation's number. Code matches too, with none, so that an index in it is left alone."""


@dataclass(frozen=True)
class Citation:
    """The quote stands verbatim in the source, white space aside, and starts on that page and line."""

    source: str
    page: int | None
    line: int | None
    quote: str
    where: str = field(default="", compare=False)
    """The page and line in words, such as ``sheet "Orders", row 4``."""

    def place(self) -> str:
        return placed(self.source, self.where or where_in(None, self.page, self.line))


@dataclass(frozen=True)
class Usage:
    """What a language model was given and cost. The local models cost nothing and are not counted."""

    input_tokens: int = 0
    output_tokens: int = 0
    calls: int = 0
    cost: float | None = 0.0
    """In US dollars. None if a model with no known price was called."""

    @classmethod
    def of(cls, spent: Amount) -> "Usage":
        return cls(spent.input_tokens, spent.output_tokens, spent.calls, spent.known_cost)


@dataclass(frozen=True)
class ResultTable:
    """Several figures or rows. ``units`` has one for each column, or an empty text."""

    columns: list[str]
    rows: list[list[Scalar | None]]
    units: list[str]

    def headings(self) -> list[str]:
        return [f"{name} ({unit})" if unit else name for name, unit in zip(self.columns, self.units, strict=True)]


@dataclass(frozen=True)
class Choice:
    """One thing that an ambiguous question may mean. To choose it, ask ``question`` within those sources."""

    text: str
    question: str
    within: list[str] = field(default_factory=list)


@dataclass
class Answer:
    """``answer`` is for a person, with ``[1]`` for the first citation. ``value`` is for a program."""

    answer: str
    value: Scalar | list[Scalar] | None = None
    status: Status = "answered"
    exact: bool = False
    tool: str | None = "search"
    resource: str | None = None
    citations: list[Citation] = field(default_factory=list)
    coverage: dict[str, int] | None = None
    usage: Usage = field(default_factory=Usage)
    trace: str = ""
    notes: list[str] = field(default_factory=list)
    """What limited this answer, such as a missing model or a file that could not be read."""
    failed: list[str] = field(default_factory=list)
    """The files and URLs given with the question that could not be read."""
    query: str | None = None
    """What was computed, in plain words."""
    groups: list[tuple[Scalar, Scalar]] = field(default_factory=list)
    """For a grouped query: each group's name and figure."""
    doubts: list[str] = field(default_factory=list)
    """Reasons to distrust it."""
    confidence: float = 0.0
    """The estimated chance that it is right. 0 where none is given."""
    table: ResultTable | None = None
    sql: str | None = None
    """What was computed, as ``tedder sql`` takes it."""
    suggestions: list[str] = field(default_factory=list)
    """Where it declines: the nearest questions that can be answered."""
    understood: str | None = None
    """What a follow-up question was taken to mean."""
    file: str | None = None
    """The chart or export that was saved."""
    choices: list[Choice] = field(default_factory=list)
    """Where it asks back: what may be meant."""
    listing: list[str] = field(default_factory=list)
    """The lines of ``answer`` that only list the table's rows or the choices."""

    def __str__(self) -> str:
        return self.answer


def markers(count: int) -> str:
    """Those of the first citations, such as ``[1][2]``."""
    return "".join(f"[{number}]" for number in range(1, count + 1))


def without_markers(text: str) -> str:
    return MARKER.sub(lambda found: "" if found[1] else found[0], text)


def followed_by(answer: Answer, text: str, more: Answer) -> Answer:
    """``text`` has the markers of ``more``, which are renumbered."""
    offset = len(answer.citations)
    text = MARKER.sub(
        lambda found: found[0].replace(found[1], str(int(found[1]) + offset)) if found[1] else found[0], text
    )
    return replace(answer, answer=f"{answer.answer}\n{text}", citations=[*answer.citations, *more.citations])
