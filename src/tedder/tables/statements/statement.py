"""A table of figures as series: each is one line item under one heading, through its periods."""

from dataclasses import dataclass, field

from tedder.documents.document import Row
from tedder.store.passage import Passage
from tedder.tables.statements.figures import Figure
from tedder.tables.statements.periods import Period


@dataclass(frozen=True, eq=False)
class Cell:
    """``place`` names its line and column as they are printed."""

    figure: Figure
    period: Period
    place: str
    row: Row


@dataclass(eq=False)
class Series:
    """``label``, ``banner`` and ``heading`` are its line's, section's and column's words, without the period."""

    label: str
    banner: str
    heading: str
    is_total: bool
    cells: list[Cell] = field(default_factory=list)

    @property
    def name(self) -> str:
        return ": ".join(filter(None, [self.banner, self.label])) or self.heading


@dataclass(eq=False)
class Statement:
    """``caption`` is what holds for every figure: the titles, the text just above, and the header's common words."""

    source: str
    caption: str
    series: list[Series]
    has_period_columns: bool
    scale: str
    prose: list[Passage]
    """The paragraphs around it: those above, the nearest first, and then those below."""
