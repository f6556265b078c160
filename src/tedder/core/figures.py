"""How the figures of a column are written, in the terminal and in the web app alike."""

from collections.abc import Iterable
from typing import NamedTuple

from tedder.core.regex import regex

_NO_AMOUNT = regex(r"(?i:^year\b|(?:\b|_)(?:year|id|no|number|code|key)$)|I[dD]$|No$")


class FigureStyle(NamedTuple):
    decimals: int
    has_separators: bool


def figure_style(heading: str, cells: Iterable[object]) -> FigureStyle:
    """Each has as many decimals. Years and ids have no separators."""
    numbers = [each for each in cells if isinstance(each, int | float)]
    largest = max((abs(each) for each in numbers), default=0)
    decimals = 0 if all(each % 1 == 0 for each in numbers) else 2 if largest >= 1 else 4
    return FigureStyle(decimals, bool(decimals) or not _NO_AMOUNT.search(heading))
