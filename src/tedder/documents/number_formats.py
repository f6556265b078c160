"""What a sheet's number format says of a value: its currency, percent, unit or leading zeros. Nothing is rounded."""

import re
from functools import lru_cache
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.text.units import CURRENCY, SIGNS

_TOKEN = regex(r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<money>[^\]]*)\]|\[[^\]]*\]|[_*].|(?P<plain>.)')
_CURRENCY = regex(rf"(?<![A-Za-z])(?:{CURRENCY})(?![A-Za-z])")
_UNIT = regex(r"[^\s\d()+-]+(?: [^\s\d()+-]{1,3})?")
_DOLLARS = {0x1009: "C$", 0xC0C: "C$", 0xC09: "A$", 0x1409: "NZ$", 0x80A: "MX$", 0x1004: "S$", 0x4809: "S$"}
_DIGITS = "0#?"
_LONGEST = 255


class NumberFormat(NamedTuple):
    before: str = ""
    after: str = ""
    factor: int = 1
    mask: tuple[str, ...] = ()
    """Of a code such as 000-0000: a place for each digit, and what stands between."""

    def text(self, number: float) -> str:
        digits = number_text(abs(number) * self.factor)
        if self.mask:
            return _masked(digits, self.mask) if number >= 0 and digits.isdecimal() else number_text(number)
        if self.before and digits[-2:-1] == ".":
            digits += "0"
        return f"{'-' if number < 0 else ''}{self.before}{digits}{self.after}"


PLAIN = NumberFormat()


def number_text(number: float) -> str:
    """Spreadsheets show 15 digits, which hides the noise in 0.1 + 0.2."""
    return str(int(number)) if float(number).is_integer() and abs(number) < 1e18 else f"{number:.15g}"


@lru_cache(maxsize=1000)
def number_format(code: str) -> NumberFormat:
    """Read a format code, such as ``#,##0.00 [$€-407]``. Its part for positive numbers decides."""
    tokens = _tokens(code[:_LONGEST].replace("General", "#").replace("\xa0", " "))
    places = [index for index, token in enumerate(tokens) if token in tuple(_DIGITS)]
    if not places:
        return PLAIN
    if "%" in tokens:
        return NumberFormat(after="%", factor=100)
    digits, rest = tokens[places[0] : places[-1] + 1], tokens[places[-1] + 1 :]
    before, after = _literal(tokens[: places[0]]), _literal(rest).lstrip(".,")
    # Commas after the digits show thousands or millions, and the unit is then not the value's.
    unit = after if _UNIT.fullmatch(after) and rest[:1] != [","] else ""
    if currency := _CURRENCY.search(before) or (not unit and _CURRENCY.search(after)):
        return NumberFormat(currency[0] + ("" if currency[0][-1] in SIGNS else " "))
    if unit:
        return NumberFormat(after=unit if unit == "%" else f" {unit}")
    if {".", ",", "/", "E"}.isdisjoint(digits) and (digits.count("0") > 1 or before[:1].isalpha()):
        return NumberFormat(mask=tuple(tokens[: places[-1] + 1]))
    return PLAIN


def _tokens(code: str) -> list[str]:
    """A character that has a meaning stands alone; literal text starts with a quote mark."""
    tokens = []
    for match in _TOKEN.finditer(code):
        if match["plain"] == ";":
            break
        if match["money"]:
            sign, _, locale = match["money"].partition("-")
            is_local = sign == "$" and re.fullmatch("[0-9A-Fa-f]+", locale)
            tokens.append('"' + (_DOLLARS.get(int(locale, 16), sign) if is_local else sign))
        elif literal := match["quoted"] or match["escaped"]:
            tokens.append('"' + literal)
        elif match["plain"]:
            tokens.append(match["plain"])
    return tokens


def _literal(tokens: list[str]) -> str:
    return "".join(token.removeprefix('"') for token in tokens).strip()


def _masked(digits: str, mask: tuple[str, ...]) -> str:
    digits = digits.zfill(mask.count("0"))
    places = [index for index, token in enumerate(mask) if token in tuple(_DIGITS)]
    filled = list(mask)
    for index in reversed(places):
        filled[index], digits = (digits, "") if index == places[0] else (digits[-1:], digits[:-1])
    return _literal(filled)
