"""Spot dates in text, and give each spelling of one the same code."""

import re
from collections.abc import Iterator

from tedder.core.regex import regex

MONTH = (
    r"(?:(?:jan|febr?)(?:uary?)?|m[aä]r(?:ch|z)?|apr(?:il)?|ma[iy]|ju[nl][eiy]?|aug(?:ust)?"
    r"|o[ck]t(?:ober)?|(?:sept?|nov|de[cz])(?:ember)?)\.?"
)
DATE = regex(
    rf"""\d{{4}}[-/.]\d\d?[-/.]\d\d?|\b\d\d?[-./]\d\d?[-./]\d{{2,4}}\b
    |\b\d\d?(?:\.|st|nd|rd|th)?\ (?:of\ )?{MONTH}\b(?:,?\ \d{{4}})?
    |\b{MONTH}\ \d\d?(?:st|nd|rd|th)?\b(?:,?\ \d{{4}})?|\b{MONTH}\ \d{{4}}""",
    re.IGNORECASE | re.VERBOSE,
)

MONTHS = {"jan": 1, "feb": 2, "mar": 3, "mär": 3, "apr": 4, "may": 5, "mai": 5, "jun": 6, "jul": 7, "aug": 8}
MONTHS |= {"sep": 9, "oct": 10, "okt": 10, "nov": 11, "dec": 12, "dez": 12}
# A digit that more numbers or a month follow, or that follows the last letters of a month.
_HINT = regex(
    rf"""\d(?:[-/.]\d\d?[-/.]\d|(?i:(?:\.|st|nd|rd|th)?\ (?:of\ )?{MONTH}
    |(?<=(?:[abeäp]r|[au]n|[alnr]y|[aln]i|[ln]e|[iu]l|[ckps]t|e[bcpz]|ch|rz|ug|ov|[a-z]\.)\ \d)))""",
    re.VERBOSE,
)
_IN_FIGURES, _LETTER = regex(r"[-/.]\d\d?[-/.]\d"), regex("[a-zA-Z]")
# The commonest spelling, which needs no search.
_ISO = regex(r"(\d{4})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])", re.ASCII)
_ONE_ISO = regex(rf"\D*+{_ISO.pattern}\D*+")
_BEFORE_HINT, _AFTER_HINT = 12, 28


def date_codes(written: str) -> tuple[str, ...]:
    """A match of ``DATE`` as YYYYMMDD, with 0000 for a missing year. 03/04/2025 has two readings."""
    if iso := _ISO.fullmatch(written):
        return ("".join(iso.groups()),)
    numbers = re.findall(r"\d+", written)
    year = next((number for number in numbers if len(number) == 4), "0000")
    small = [int(number) for number in numbers if len(number) <= 2]
    if month := next((MONTHS[w[:3]] for w in re.findall(r"[a-zä]{3,}", written.lower()) if w[:3] in MONTHS), None):
        readings = [(month, day) for day in small]
    elif numbers[0] == year:
        readings = [(small[0], small[1])]
    else:
        readings = [(small[1], small[0])] + ([(small[0], small[1])] if "." not in written else [])
    possible = ((month, day) for month, day in dict.fromkeys(readings) if 0 < month < 13 and 0 < day < 32)
    return tuple(f"{year}{month:02}{day:02}" for month, day in possible)


def with_date_codes(text: str) -> str:
    """The text followed by its dates' codes, with and without the year, so that any spelling finds them."""
    if (iso := _ONE_ISO.fullmatch(text)) is not None:
        return f"{text} {iso[1]}{iso[2]}{iso[3]} 0000{iso[2]}{iso[3]}"
    codes = {code: f"0000{code[4:]}" for found in dates_in(text) for code in date_codes(found)}
    return " ".join([text, *codes, *codes.values()]) if codes else text


def may_hold_date(text: str) -> bool:
    """It may be wrong only in saying yes."""
    return bool(_IN_FIGURES.search(text) or (_LETTER.search(text) and _HINT.search(text)))


def dates_in(text: str) -> Iterator[str]:
    """The matches of ``DATE``. Looking only around the hints is many times faster than searching all the text."""
    done = looked = 0
    while hint := _HINT.search(text, looked):
        at = hint.start()
        found = _ISO.match(text, max(done, at - 3)) or DATE.search(text, max(done, at - _BEFORE_HINT), at + _AFTER_HINT)
        if found and found.start() <= at:
            yield found[0]
            done = found.end()
        looked = max(done, at + 1)
