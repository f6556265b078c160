"""Spot dates in text, and give each spelling of one the same code."""

import re

MONTH = (
    r"(?:(?:jan|febr?)(?:uary?)?|m[aä]r(?:ch|z)?|apr(?:il)?|ma[iy]|ju[nl][eiy]?|aug(?:ust)?"
    r"|o[ck]t(?:ober)?|(?:sept?|nov|de[cz])(?:ember)?)\.?"
)
DATE = re.compile(
    rf"""\d{{4}}[-/.]\d\d?[-/.]\d\d?|\b\d\d?[-./]\d\d?[-./]\d{{2,4}}\b
    |\b\d\d?(?:\.|st|nd|rd|th)?\ (?:of\ )?{MONTH}\b(?:,?\ \d{{4}})?
    |\b{MONTH}\ \d\d?(?:st|nd|rd|th)?\b(?:,?\ \d{{4}})?|\b{MONTH}\ \d{{4}}""",
    re.IGNORECASE | re.VERBOSE,
)

MONTHS = {"jan": 1, "feb": 2, "mar": 3, "mär": 3, "apr": 4, "may": 5, "mai": 5, "jun": 6, "jul": 7, "aug": 8}
MONTHS |= {"sep": 9, "oct": 10, "okt": 10, "nov": 11, "dec": 12, "dez": 12}
_DIGITS = re.compile(r"\d(?:\D{0,17}\d)*")


def date_codes(written: str) -> list[str]:
    """A match of ``DATE`` as YYYYMMDD, with 0000 for a missing year. 03/04/2025 has two readings."""
    numbers = re.findall(r"\d+", written)
    year = next((number for number in numbers if len(number) == 4), "0000")
    small = [int(number) for number in numbers if len(number) <= 2]
    if month := next((MONTHS[w[:3]] for w in re.findall(r"[a-zä]{3,}", written.lower()) if w[:3] in MONTHS), None):
        readings = [(month, day) for day in small]
    elif numbers[0] == year:
        readings = [(small[0], small[1])]
    else:
        readings = [(small[1], small[0])] + [(small[0], small[1])] * ("." not in written)
    return [f"{year}{month:02}{day:02}" for month, day in dict.fromkeys(readings) if 0 < month < 13 and 0 < day < 32]


def with_date_codes(text: str) -> str:
    """The text followed by its dates' codes, with and without the year, so that any spelling finds them."""
    # Looking only around the digits is many times faster than searching all the text.
    stretches = (text[max(0, digits.start() - 11) : digits.end() + 17] for digits in _DIGITS.finditer(text))
    codes = list(
        dict.fromkeys(code for near in stretches for found in DATE.findall(near) for code in date_codes(found))
    )
    return " ".join([text, *codes, *(f"0000{code[4:]}" for code in codes)])
