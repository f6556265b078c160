"""A table found in a source: its units of text, and the typed fields read from them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tedder.text.column import Numbers, Precision

Integers = NDArray[np.int32]
Mask = NDArray[np.bool_]

Kind = Literal["text", "number", "date", "clock", "flag"]
"""A clock is a time of day or a duration, such as 1:47.06."""
Layout = Literal["table", "json", "log", "blocks", "files", "prose"]
Namer = Literal["header", "text", "meaning", "user", "nothing"]

Path = tuple[str, ...]
"""The names of some links, in the order in which they are followed."""

Balance = tuple[str, float, str, int | None, int | None]
"""A row such as "Closing balance", which is no record: its label, figure, text, page and line."""

MISSING = -1
REPETITION = "repetition"
"""In a log, the field that marks the rows which have no line of their own."""


@dataclass(eq=False)
class Field:
    """A column. Each distinct value is held once, and ``codes`` gives each row's, or MISSING."""

    name: str
    kind: Kind
    codes: Integers
    values: list[str]
    """As first written. Texts that differ only in case, accents or spacing are one value."""
    numbers: Numbers
    """For each value: the number, a date's seconds since 1970, a clock's seconds, or a flag's 1 or 0.
    NaN where it is none of these. A text has the number that it starts with, which is only a guide."""
    unit: str = ""
    precision: Precision = "day"
    named_by: Namer = "header"
    cues: list[str] = field(default_factory=list)
    """Lower-case words that stand beside its values in the text, the most telling first."""
    doubt: str | None = None
    """Why ``numbers`` may be misread, such as 03/04 for a date. It follows "because"."""
    other_numbers: Numbers | None = None
    """The second reading, where the doubt is between two."""
    aliases: list[str] = field(default_factory=list)
    """What it was called before it was named by meaning."""
    path: Path = ()
    """The links that lead to it, where it belongs to another table."""

    @property
    def origin(self) -> "Field":
        """The stored field whose values it has."""
        return self

    def row_numbers(self) -> Numbers:
        """Each row's number, NaN where it has none."""
        return np.append(self.numbers, np.nan)[self.codes]

    def counts(self) -> NDArray[np.intp]:
        """How many rows have each value."""
        return np.bincount(self.codes[self.codes != MISSING], minlength=len(self.values))

    def commonest(self, most: int) -> list[str]:
        return [self.values[code] for code in np.argsort(-self.counts(), kind="stable")[:most]]

    def only(self, rows: NDArray[np.intp]) -> "Field":
        """With the values of these rows alone."""
        codes = self.codes[rows]
        used = np.flatnonzero(np.bincount(codes[codes != MISSING], minlength=len(self.values)))
        places = np.full(len(self.values) + 1, MISSING, np.int32)
        places[used] = np.arange(len(used))
        values = [self.values[code] for code in used.tolist()]
        others = None if self.other_numbers is None else self.other_numbers[used]
        return replace(self, codes=places[codes], values=values, numbers=self.numbers[used], other_numbers=others)

    def text_at(self, row: int) -> str | None:
        return None if self.codes[row] == MISSING else self.values[self.codes[row]]


@dataclass(eq=False)
class Units:
    """Each row's text as the source has it, and its place. A page or line of 0 means that there is none."""

    texts: Sequence[str]
    pages: Integers
    lines: Integers
    fit: Mask
    """False for a unit that belongs here but was not read in full, such as a diary's rare entry."""
    files: Integers | None = None
    """In a table of several sources: each row's index in ``Table.sources``."""


@dataclass(frozen=True)
class Caveat:
    """A doubt about how a table was put together from files, which only some queries meet."""

    text: str
    """It follows "because"."""
    field: Field | None = None
    """Only a query that reads this field meets it. Without one, only a query over rows of several files does."""


@dataclass(eq=False)
class Table:
    name: str
    """The file's name without its ending, or the folder's; with the sheet or heading if that tells tables apart."""
    layout: Layout
    fields: list[Field]
    units: Units
    about: list[str] = field(default_factory=list)
    """The titles and headings above it."""
    constants: dict[str, int] = field(default_factory=dict)
    """Lower-case words of the patterns, outside any field, and how many rows have each."""
    left_out: list[str] = field(default_factory=list)
    """Rows that are no records, such as totals, as written."""
    doubt: str | None = None
    """Why rows may be missing, such as a page that could not be read. It follows "because"."""
    sources: list[str] = field(default_factory=list)
    """Locations, set when the table is loaded or combined."""
    notes: list[str] = field(default_factory=list)
    """Sentences for each answer, which name what was left out on purpose."""
    balances: list[Balance] = field(default_factory=list)
    caveats: list[Caveat] = field(default_factory=list)
    """Set when the table is combined."""
    derived: dict[Hashable, Field] = field(default_factory=dict, init=False, repr=False)
    """Fields that were computed for recent queries."""

    @property
    def base(self) -> "Table":
        """The stored table whose rows it has."""
        return self

    def __len__(self) -> int:
        return len(self.units.texts)

    def only(self, rows: NDArray[np.intp]) -> "Table":
        """A table of these rows, with a new field for each of its own."""
        units = self.units
        texts = [units.texts[row] for row in rows.tolist()]
        files = None if units.files is None else units.files[rows]
        fields = [each.only(rows) for each in self.fields]
        return replace(
            self, fields=fields, units=Units(texts, units.pages[rows], units.lines[rows], units.fit[rows], files)
        )

    def source_of(self, row: int) -> str:
        return self.sources[0 if self.units.files is None else self.units.files[row]]
