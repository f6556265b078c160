"""What the readers of numbers, dates and clocks have in common."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tedder.core.regex import regex

Numbers = NDArray[np.float64]
Precision = Literal["year", "month", "day", "second"]
NO_YEAR = 4
"""Stands in where a date gives no year. It is a leap year, and one that no data has."""

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_FOOTNOTES = regex(r"(?> ?(?:\[[\w ]{1,16}\]|[*†‡§]))++$")
_ERROR = regex(
    r"#(?:DIV/0|N/A|NAME|NULL|NUM|REF|VALUE|SPILL|CALC|ERROR|CIRC|N/IMPL|UNCALCULATED|NV|WERT|BEZUG|ZAHL|VALEUR|NOM"
    r"|NOMBRE|N/D|N/B|WAARDE|VALORE|RIF|VALOR|¡[A-Z/0]+|¿NOMBRE|#{3,})[!?]?|(?:Err|Fehler):5\d\d"
)


@dataclass
class Parsed:
    """A column's distinct values as numbers, NaN where one is not of the kind. See ``Field``."""

    numbers: Numbers
    unit: str = ""
    precision: Precision = "day"
    doubt: str | None = None
    other_numbers: Numbers | None = None
    keeps_spellings: bool = False
    """Whether equal numbers may be different values, as $5 and €5 are."""


def is_error(text: str) -> bool:
    """Whether it is what a spreadsheet shows for a formula that failed."""
    return bool(_ERROR.fullmatch(text))


def is_struck(text: str) -> bool:
    """Whether it is a sheet's cell that is struck out, which is written ``~~so~~``."""
    return len(text) > 4 and text[:2] == text[-2:] == "~~" and text[2] != "~"


def bare(text: str) -> str:
    """A short text without emphasis, footnote marks and odd spaces."""
    text = " ".join((text if text.isascii() else text.translate(_FULL_WIDTH)).split()).strip("*_`")
    return _FOOTNOTES.sub("", text) if text[-1:] in "]†‡§" else text.strip()
