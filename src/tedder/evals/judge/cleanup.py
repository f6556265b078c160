"""Take out of a text what is not part of what it says."""

import re
from contextlib import suppress

from tedder.core.regex import regex
from tedder.evals.judge.text import CITATION, without_accents
from tedder.text.sentences import sentence_spans

_MOJIBAKE = regex("[ÂÃÄÅ][^\x00-\x7f]|â€[^\x00-\x7f]")
_LINK = regex(r"\[([^\[\]\n]{1,200})\]\([^()\s]{1,500}\)")
_LIST_MARK = regex(r"^[ \t]*(?:[-*+•]|>(?! \d)|#{1,6})[ \t]+", re.MULTILINE)
_LIST_NUMBER = regex(r"^[ \t]*\d{1,2}[.)][ \t]+", re.MULTILINE)
_EMPHASIS = regex(r"[*`]+|(?<!\w)_+|(?<!_)_++(?!\w)")
_SHORT_RANGE = regex(r"(?<![\w-])(1\d|20)(\d\d)[-–](\d\d)(?![-–]?\d)")
# Finding sentences takes quadratic time in a run of full stops.
_LONG_RUN = regex(r"([.!?]{3}|\n\n)[.!?\n]{20,}")


def cleaned(text: str) -> str:
    """The text tidied, and without accents."""
    return without_accents(tidied(text))


def tidied(text: str) -> str:
    """The text without citation markers, markdown, or the damage of UTF-8 read as Windows-1252."""
    text = _MOJIBAKE.sub(_repaired, text.encode("utf-8", "replace").decode()).replace("Â ", " ")
    text = _LIST_MARK.sub("", CITATION.sub("", _LINK.sub(r"\1", text)))
    if len(_LIST_NUMBER.findall(text)) > 1:  # A single one may be the answer: "14. Mai".
        text = _LIST_NUMBER.sub("", text)
    text = _SHORT_RANGE.sub(_whole_years, _EMPHASIS.sub("", text))
    return re.sub(r"[^\S\n]+", " ", _LONG_RUN.sub(r"\1", text).replace("’", "'")).strip()


def sentences_of(text: str) -> list[str]:
    """Each line counts as one, unless it goes on in lower case."""
    lines = [line.strip() for line in re.sub(r"(?<=[\w,])\n(?=[a-z])", " ", text).splitlines()]
    return [line[start:end] for line in lines for start, end in sentence_spans(line)]


def _repaired(damage: re.Match[str]) -> str:
    with suppress(UnicodeError):
        return damage[0].encode("cp1252").decode()
    return damage[0]


def _whole_years(span: re.Match[str]) -> str:
    """A short range with both years in full. 1914-18 is two years, but 2010-11 may be a month."""
    century, first, last = span.groups()
    return f"{century}{first} to {century}{last}" if last > max(first, "12") else span[0]
