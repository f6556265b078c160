"""What a chat model's reply gives as its days, count or letters, whatever prose and Markdown stand around them."""

import re
from decimal import Decimal

from tedder.core.regex import regex
from tedder.evals.judge.numerals import NUMBER, in_digits
from tedder.evals.judge.text import CITATION, numbers
from tedder.text.date_codes import DATE, date_codes

_TYPOGRAPHY = str.maketrans("\u00a0\u202f\u2009\u2010\u2011\u2013‘’", "   ---''", "*_`")
_GROUPED = regex(r"(?<=\d)[\u00a0\u202f\u2009](?=\d{3}(?!\d))")
_OF_YEAR = regex(r"(?<=\d\w\w) of(?= \d{4}\b)")

_N = f"(?:{NUMBER})"
_NUMBERING = regex(r"(?m)^[ \t]*(\d+)[.)][ \t]+(?=\S)")
_ASIDE = regex(
    rf"""\b(?:between|from)\ \d{{4}}\ (?:and|to)\ \d{{4}}\b|\b(?:in|since|until|year)\ \d{{4}}\b|\b(?:day|entry)\ \d+
    |\b(?:out\ of|(?:of|across|among|through)(?=\ the|\ all))(?:\ (?:all|the|a\ total\ of))*\ {_N}
    |\b(?:one\ by|each|every)\ one\b""",
    re.I | re.X,
)
_COUNT = rf"({_N}(?: ?(?:or|to|-) ?{_N})*)"
_STATED = [
    regex(pattern, re.I)
    for pattern in (
        rf"{_COUNT} (?:different |distinct |unique )?colou?rs\b",
        rf"\btotal(?: of| is|[^\d\n.:]{{0,40}}:)\s*{_COUNT}|{_COUNT}(?: [a-z]+){{0,4}} in total\b",
        rf"{_COUNT} [a-z]+ asteroids?\b",
    )
]
"""Ways to state the count, the surest first."""

_NO_LETTERS = regex(r"\b(?:i\.e\.|e\.g\.|N/A\b|NO\b|NOT\b|NONE\b|OK\b)|(?<=\w)\(s\)|(?<=\w)'\w+")


def unformatted(reply: str) -> str:
    """Without Markdown's marks and citations, and with plain spaces, hyphens and apostrophes."""
    return _GROUPED.sub(",", CITATION.sub(" ", reply)).translate(_TYPOGRAPHY)


def days_in(reply: str) -> list[tuple[str, ...]]:
    """The readings of each date that has a day."""
    return [codes for written in DATE.findall(_OF_YEAR.sub("", unformatted(reply))) if (codes := date_codes(written))]


def count_in(reply: str) -> Decimal | None:
    """The count that it states last, or else its first number, or the length of its list. "4 or 5" is no count."""
    text = in_digits(unformatted(reply))
    items = _NUMBERING.findall(text)
    items = items if "1" in items else []  # "4. They were…" is no list.
    text = _ASIDE.sub(";", DATE.sub(";", _NUMBERING.sub("", text) if items else text))
    stated = next((found[-1] for pattern in _STATED if (found := [*pattern.finditer(text)])), None)
    if said := stated or re.search(_COUNT, text, re.I):
        values = numbers(said[said.lastindex or 0])
        return values[0] if len(values) == 1 else None
    return Decimal(items[-1]) if items else None


def letters_in(reply: str) -> set[str]:
    """Those that stand alone, or else in a run of capitals. A and I are words."""
    # The bold letter of "**B**arometer" stands alone.
    text = _NO_LETTERS.sub(" ", unformatted(reply.replace("*", " ")))
    alone = set(re.findall(r"\b[^\W\d_]\b", text.lower())) - {"a", "i"}
    return alone or set("".join(re.findall(r"\b[A-Z]{2,}\b", text)).lower())
