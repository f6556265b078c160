"""Take out of a text what is not part of what it says."""

import re
from collections.abc import Sequence
from contextlib import suppress

from tedder.evals.judge.text import CITATION, without_accents

_MOJIBAKE = re.compile("[ÂÃÄÅ][^\x00-\x7f]|â€[^\x00-\x7f]")
_LINK = re.compile(r"\[([^\[\]\n]{1,200})\]\([^()\s]{1,500}\)")
_LIST_MARK = re.compile(r"^[ \t]*(?:[-*+•>]|#{1,6})[ \t]+", re.MULTILINE)
_LIST_NUMBER = re.compile(r"^[ \t]*\d{1,2}[.)][ \t]+", re.MULTILINE)
_EMPHASIS = re.compile(r"[*`]+|(?<!\w)_+|(?<!_)_++(?!\w)")
_SHORT_RANGE = re.compile(r"(?<![\w-])(1\d|20)(\d\d)[-–](\d\d)(?![-–]?\d)")
# Finding sentences takes quadratic time in a run of full stops.
_LONG_RUN = re.compile(r"([.!?]{3}|\n\n)[.!?\n]{20,}")
_SPACED_MARK = re.compile(r"(?<=\d) ?([.,]) (?=\d)")
_ASKS_YEAR = re.compile(r"\b(?:when|year)\b", re.IGNORECASE)
_YEAR_AND_FOOTNOTES = re.compile(r"((?:\bin|\bof|\d,) (?:1\d|20)\d\d)(?=[1-5])1?2?3?4?5?(?=\.(?!\d))")


def cleaned(text: str) -> str:
    """Without citation markers, markdown, accents, or the damage of UTF-8 read as Windows-1252."""
    text = _MOJIBAKE.sub(_repaired, text.encode("utf-8", "replace").decode()).replace("Â ", " ")
    text = _LIST_MARK.sub("", CITATION.sub("", _LINK.sub(r"\1", text)))
    if len(_LIST_NUMBER.findall(text)) > 1:  # A single one may be the answer: "14. Mai".
        text = _LIST_NUMBER.sub("", text)
    text = without_accents(_SHORT_RANGE.sub(_whole_years, _EMPHASIS.sub("", text)))
    return re.sub(r"[^\S\n]+", " ", _LONG_RUN.sub(r"\1", text).replace("’", "'")).strip()


def unglued(answer: str, question: str, expected: Sequence[str]) -> str:
    """Text copied from a web page loses the spaces around bold words, and its footnote marks become digits."""
    for phrase in expected:
        if phrase[:1].isupper() and len(phrase) < 80:
            answer = re.sub(rf"\b([a-z]{{2,12}})({re.escape(phrase)})(?!\d{{3}})", r"\1 \2 ", answer)
        if last := re.search(r"\b[A-Za-z]{4,30}$", phrase[-40:]):
            answer = re.sub(rf"(?i)(?<= )({last[0]})(?=[1-5])1?2?3?4?5?(?=[.,](?!\w))", r"\1", answer)
    if (closed := _SPACED_MARK.sub(r"\1", answer)) in expected:  # A model that writes 2.5 as "2. 5".
        return closed
    answer = re.sub(r"\b(in|on|by|is|was|of)(?=[A-Z][a-z]|\d{4}\b)", r"\1 ", answer)
    return _YEAR_AND_FOOTNOTES.sub(r"\1", answer) if _ASKS_YEAR.search(question) else answer


def _repaired(damage: re.Match[str]) -> str:
    with suppress(UnicodeError):
        return damage[0].encode("cp1252").decode()
    return damage[0]


def _whole_years(span: re.Match[str]) -> str:
    """1914-18 is two years, but 2010-11 may be a month."""
    century, first, last = span.groups()
    return f"{century}{first} to {century}{last}" if last > max(first, "12") else span[0]
