"""Numbers as people write them. Whether a comma is a decimal mark is decided for a whole column."""

import math
import re
from collections import Counter
from typing import Literal, NamedTuple

import numpy as np

from tedder.core.regex import regex
from tedder.text.column import Parsed, bare
from tedder.text.units import CURRENCY, header_unit, is_currency, is_known, plain_unit, unit_key

DecimalMark = Literal[".", ",", ";", ""]
"""The decimal mark of a table's other columns; ";" if all that is known is that semicolons part its cells."""

_SCALES = {"thousand": 3, "tausend": 3, "tsd": 3, "lakh": 5, "crore": 7, "million": 6, "millionen": 6, "mio": 6}
_SCALES |= {"mn": 6, "billion": 9, "bn": 9, "milliarde": 9, "milliarden": 9, "mrd": 9, "trillion": 12}
_LETTER_SCALES = {"k": 3, "m": 6, "b": 9}
_SCALE = rf"(?i:(?P<scale>{'|'.join(sorted(_SCALES, key=len, reverse=True))})s?\b\.?)"
_START = (
    rf"(?P<sign>[-+−–] ?)?(?:(?P<currency>{CURRENCY}) ?)?(?P<inner>[-−–(])?"
    r"(?P<digits>\d++(?>[.,'’]\d++| \d{3}(?!\d))*+|[.,]\d++)(?:[eE](?P<power>[-+]?\d{1,3})(?!\d))?"
    rf"(?: ?{_SCALE}|(?P<letter>[kKmMbB])(?![\w/²³]))?"
)
_NUMBER = regex(
    rf"(?P<open>\()?{_START}(?:[.,][-–]{{1,2}}|\.$)?(?P<close>\))?"
    rf"(?:(?P<gap> ?)(?P<unit>{CURRENCY}|[%‰℃]|° ?[CF]?|[^\W\d_]{{1,15}}(?:/[a-z]{{1,5}}|[23]|\.)?))?(?P<end>[-−)])?"
)
_LEADING = regex(rf"(?:[T=#~≈<>≤≥(] ?-?|(?i:no\.|ca?\.|approx\.|about) ?)?{_START}")
_POINT = regex(r"\d*\.\d+|\d+|[1-9]\d{0,2}(?:(?:[, '’]\d{3})+|(?:,\d\d)+,\d{3})(?:\.\d+)?")
_COMMA = regex(r"\d*,\d+|\d+|[1-9]\d{0,2}(?:[. '’]\d{3})+(?:,\d+)?")
_POINT_DIGITS = str.maketrans("", "", ", '’")
_COMMA_DIGITS = str.maketrans(",", ".", ". '’")
_PLAIN_LINES = regex(r"(?>-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,20})?\n)*+")
_PLAIN = regex(r"-?[0-9]{1,20}(\.(?:[0-9]{1,2}|[0-9]{4,20}))?")
_NO_THOUSANDS = regex(r"\.(?!\d{3}\n)|^-?(?:0|\d{4,})\.", re.MULTILINE)
_CODE = regex(r"0\d{2,}|\d{16,}|\+\d{10,}")
_LETTERED_CODE = regex(r"[A-Z]{3}-\d+")
_ADDRESS = regex(r"(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)")
_VERSION = regex(r"\d{1,3}\.\d\d?\.\d{1,3}")
_CODE_HEADER = regex(r"(?i)(?:\b|_)(?:(?:tele)?phone|telefon|tel|fax|version|isbn)(?:[ _](?:number|no|nr))?\W*$")
_FILE_SIZE = regex(r"\d{3}B|[\d.,]+G")
_ORDINALS = ("st", "nd", "rd", "th", "am", "pm")
_LONGEST = 60
MIXED = "it mixes "
"""Starts the doubt about a column of several units."""


class _Written(NamedTuple):
    """The number if a point is the decimal mark, and if a comma is; None where it cannot be."""

    point: float | None
    comma: float | None
    unit: str = ""
    is_scaled: bool = False

    def read(self, decimal: str) -> float:
        first, second = (self.comma, self.point) if decimal == "," else (self.point, self.comma)
        return first if first is not None else second if second is not None else math.nan


def parse_number(text: str) -> float | None:
    """One lone number, such as "$1,000" or "2.5 million". 1,234 and 1.234 are read as in English."""
    written = _parse(text)
    return written.read(".") if written and (not written.unit or is_known(written.unit)) else None


def written_unit(text: str) -> str:
    return written.unit if (written := _parse(text)) else ""


def leading_number(text: str) -> float:
    """The number that a text such as "3rd" or "$500 million (est.)" starts with, or NaN."""
    match = _LEADING.match(text[:_LONGEST].replace("\xa0", " "))
    if not match:
        return math.nan
    is_scaled = bool(match["letter"] and match["currency"])
    power = _LETTER_SCALES[match["letter"].lower()] if is_scaled else 0
    written = _readings(match, power, is_negative=_has_minus(match))
    return written.read(".") if written else math.nan


def decimal_mark(cells: list[str]) -> DecimalMark:
    """The decimal mark that a column's cells prove. A few like "1,2" prove nothing, as they may be lists."""
    numbers = [written for cell in cells if (written := _parse(cell))]
    points, commas = sum(w.comma is None for w in numbers), sum(w.point is None for w in numbers)
    if len(numbers) < len(cells) * 0.7:
        return ""
    return "." if points > commas * 4 else "," if commas > max(points * 4, len(cells) * 0.3) else ""


def read_numbers(values: list[str], name: str = "", hint: DecimalMark = "") -> Parsed | None:
    """A column's distinct values as numbers. None if they are codes, phone numbers or versions."""
    if _CODE_HEADER.search(name):
        return None
    joined = "\n".join(values) + "\n"
    is_plain = joined.count("\n") == len(values) and _PLAIN_LINES.fullmatch(joined)
    if is_plain and ("." not in joined or _NO_THOUSANDS.search(joined)):
        return Parsed(np.array(values, dtype=np.float64), unit=header_unit(name))
    if _are_codes(values):
        return None
    cells = _with_units([_parse(value) for value in values], values)
    numbers = [cell for cell in cells if cell]
    decimal, doubt = _decide(numbers, hint)
    parsed = Parsed(np.array([cell.read(decimal) if cell else math.nan for cell in cells]), doubt=doubt)
    if doubt:
        other = "." if decimal == "," else ","
        parsed.other_numbers = np.array([cell.read(other) if cell else math.nan for cell in cells])
    units = {unit_key(cell.unit): cell.unit for cell in numbers if cell.unit}
    parsed.unit = next(iter(units.values()), header_unit(name))
    if mixed := _mixed_units(numbers, list(units.values()), header_unit(name)):
        parsed.unit, parsed.doubt, parsed.other_numbers, parsed.keeps_spellings = "", mixed, None, True
    return parsed


def _are_codes(values: list[str]) -> bool:
    if any(map(_CODE.fullmatch, values)) and not any("." in value or "," in value for value in values):
        return True
    return sum(1 for value in values if _VERSION.fullmatch(value)) * 10 > len(values)


def _parse(text: str, letters_scale: bool = False) -> _Written | None:
    if plain := _PLAIN.fullmatch(text):
        return _Written(float(text), None if plain[1] else float(text))
    if len(text) > _LONGEST or _LETTERED_CODE.fullmatch(text) or not (match := _NUMBER.fullmatch(bare(text))):
        return None
    opened = bool(match["open"]) + (match["inner"] == "(")
    if opened != bool(match["close"]) + (match["end"] == ")") or _ADDRESS.fullmatch(match["digits"]):
        return None
    currency, unit, letter = plain_unit(match["currency"] or ""), plain_unit(match["unit"] or ""), match["letter"]
    is_glued = (
        unit and not match["gap"] and (not is_known(unit) or (len(unit) == 1 and unit.isupper() and unit in "DHST"))
    )
    if is_glued or unit.lower() in _ORDINALS:
        return None
    if currency and not letter and unit.lower() in _LETTER_SCALES:
        letter, unit = unit, ""
    power = 0
    if letter and (letter in "kKM" or currency or unit or letters_scale):
        power = _LETTER_SCALES[letter.lower()]
    elif letter:
        unit = letter
    if currency and unit and unit != currency:
        unit = unit if is_currency(unit) else f"{currency} {unit}"
    is_negative = bool(opened) or _has_minus(match) or match["end"] in ("-", "−")
    return _readings(match, power, is_negative, unit or currency)


def _has_minus(match: re.Match[str]) -> bool:
    return (match["sign"] or "+")[0] != "+" or match["inner"] not in (None, "(")


def _readings(match: re.Match[str], power: int, is_negative: bool, unit: str = "") -> _Written | None:
    digits, sign = match["digits"], ("-" if is_negative else "")
    power += _SCALES.get((match["scale"] or "").lower(), 0)
    exponent = f"e{power + int(match['power'] or 0)}"
    point = float(sign + digits.translate(_POINT_DIGITS) + exponent) if _POINT.fullmatch(digits) else None
    comma = float(sign + digits.translate(_COMMA_DIGITS) + exponent) if _COMMA.fullmatch(digits) else None
    if (point is None and comma is None) or math.inf in (abs(point or 0), abs(comma or 0)):
        return None
    return _Written(point, comma, unit, bool(power))


def _with_units(cells: list[_Written | None], values: list[str]) -> list[_Written | None]:
    """An unknown word is a unit only if most cells have it: "12 crates" is a number, "12 Monkeys" is not."""
    units = Counter(unit_key(cell.unit) for cell in cells if cell and cell.unit)
    if any(cell.is_scaled for cell in cells if cell) and not any(map(_FILE_SIZE.fullmatch, values)):
        cells = [_parse(value, letters_scale=True) for value in values]
    return [
        cell
        if cell
        and (not cell.unit or is_known(cell.unit.split()[0]) or units[unit_key(cell.unit)] > max(1, len(cells) * 0.6))
        else None
        for cell in cells
    ]


def _mixed_units(numbers: list[_Written], units: list[str], of_header: str) -> str | None:
    if len(units) > 1:
        return f"{MIXED}{' and '.join(units[:3])}"
    if not units or all(cell.unit or not cell.read(".") for cell in numbers):
        return None
    if is_known(of_header) and unit_key(of_header) != unit_key(units[0]):
        return f"{MIXED}{of_header} and {units[0]}"
    is_fraction = units == ["%"] and all(abs(cell.read(".")) <= 1 for cell in numbers if not cell.unit)
    is_size = units[0] in ("B", "G") and any(cell.is_scaled for cell in numbers)
    return f"only some of its values are in {units[0]}" if is_fraction or is_size else None


def _decide(numbers: list[_Written], hint: DecimalMark) -> tuple[str, str | None]:
    """The decimal mark, and the doubt about it."""
    points, commas = sum(cell.comma is None for cell in numbers), sum(cell.point is None for cell in numbers)
    either = [
        (cell.point, cell.comma)
        for cell in numbers
        if cell.point is not None and cell.comma is not None and cell.point != cell.comma
    ]
    if not either:
        return ".", None
    dotted = sum(abs(point) < abs(comma) for point, comma in either)
    doubt = f"a {'point' if dotted else 'comma'} in it may mark decimals or thousands"
    if points and commas:
        return ("." if points >= commas else ","), doubt
    if points:
        return ".", doubt if hint == "," and dotted > points else None
    if commas:
        # One "12,50" among many like "1,250" may be a slip of the pen.
        is_thin = hint not in (",", ";") and len(either) - dotted > commas * 15
        return (".", doubt) if is_thin else (",", None)
    if hint in (".", ","):
        return hint, None
    if hint == ";":
        return ",", doubt
    # 850 beside 1.200 suggests thousands, and so does a price with three decimals.
    has_hundreds = any(cell.point == cell.comma and 100 <= abs(cell.read(".")) < 1000 for cell in numbers)
    is_euros = any(cell.unit == "€" and not cell.is_scaled for cell in numbers)
    return ".", doubt if dotted and (has_hundreds or is_euros or dotted < len(either)) else None
