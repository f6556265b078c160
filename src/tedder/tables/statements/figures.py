"""Figures as statements print them, and the scale and currency that stand apart from them."""

import re
from typing import NamedTuple

from tedder.core.regex import regex

SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}

_CURRENCY = r"(?:[A-Z]{1,3} ?)?[$€£¥₹]|\b(?:USD|EUR|GBP|CHF|JPY|RMB|CNY|AUD|CAD|INR|SEK|NOK|DKK)"
_FOOTNOTE = regex(r"(?<=[\d)%])\s*(?:\((?:\d|[a-z])\)|[*†‡])+$")
_FIGURE = regex(
    r"(?P<sign>[-+−–(]*)(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.?\d+)\)?"
    r"(?P<unit>%|thousand|million|billion|bn|[mkx]|pts?|pps?|bps|p|cents|years|days)?\)?",
    re.IGNORECASE,
)
_NIL = regex(r"[-–—−]+%?")
_SCALE_MARKS = {
    "billion": r"\bbillions?\b|(?:[$€£¥]|\b)bn\b",
    "million": r"millions?\b|(?:[$€£¥]|usd|eur|gbp)\s?['’]?m\b|\(m\)|\bmn\b",
    "thousand": r"thousands?\b|(?<![\d,.])000['’]?s?\b|[$€£¥]\s?k\b",
}
_SCALE = regex("|".join(f"(?P<{name}>{marks})" for name, marks in _SCALE_MARKS.items()), re.IGNORECASE)
_STATED_SCALE = regex(
    r"\bin (?:\S{1,4} )?(thousand|million|billion)s?\b|(?<![\d.] )\b(thousand|million)s\b(?! of [a-z]{8})", re.I
)
_SHORT_SCALES = {"k": "thousand", "m": "million", "bn": "billion"}


class Figure(NamedTuple):
    """``value`` is as printed, with the sign of its brackets: 4,210 in a table of thousands is 4210."""

    value: float
    currency: str = ""
    scale: str = ""
    is_percent: bool = False
    is_nil: bool = False
    """A dash, which stands for nought."""


def figure_in(cell: str) -> Figure | None:
    bare = "".join(re.sub(_CURRENCY, "", _FOOTNOTE.sub("", cell.strip("*_ "))).split())
    if _NIL.fullmatch(bare):
        return Figure(0.0, is_percent="%" in bare, is_nil=True)
    if not (found := _FIGURE.fullmatch(bare)):
        return None
    value, unit = float(found["digits"].replace(",", "")), (found["unit"] or "").lower()
    scale = unit if unit in SCALES else _SHORT_SCALES.get(unit, "")
    return Figure(-value if found["sign"].strip("+") else value, currency_in(cell), scale, unit == "%")


def currency_in(text: str) -> str:
    found = re.search(_CURRENCY, text)
    return found[0] if found else ""


def scale_in(heading: str) -> str:
    found = _SCALE.search(heading)
    return found.lastgroup or "" if found else ""


def scale_stated_in(prose: str) -> str:
    """Of "in thousands", but not of "$2 million"."""
    found = _STATED_SCALE.search(prose)
    return (found[1] or found[2]).lower() if found else ""


def without_units(text: str) -> str:
    return _SCALE.sub(" ", re.sub(r"\b(?:USD|EUR|GBP|RMB)\b|\b[A-Z]{1,3}(?=\$)", " ", text))
