"""The numbers of chapters, sections and clauses."""

import re
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.text.english import BELOW_TWENTY

KINDS = "chapter|section|clause|article|part|appendix|annex|schedule|paragraph|rule|kapitel|abschnitt|artikel|anhang"
_NUMBER = rf"\d{{1,3}}(?:\.\d{{1,3}}){{0,4}}|(?-i:[IVXL]{{1,7}}|[A-Z](?:\.\d{{1,2}})*)|{'|'.join(BELOW_TWENTY[1:])}"
_NAMED = regex(rf"(?:\b(?P<kind>{KINDS}) |(?P<sign>§) ?)(?P<number>{_NUMBER})(?![\w'’]|\.\d)", re.IGNORECASE)
_BARE = regex(r"(?P<number>\d{1,3}(?:\.\d{1,3}){0,4})(?P<mark>[.)]?)\**\s+[\W]{0,3}(?P<next>\w)")
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}


class Label(NamedTuple):
    """``kind`` is empty where only the number is written. Chapter IV has the number 4."""

    kind: str
    number: str


def opening_label(text: str, is_heading: bool) -> Label | None:
    """A paragraph's must be set off more clearly than a heading's, since "3 people came" has none."""
    text = text[:60].lstrip("*_ ")
    if named := _NAMED.match(text):
        return _label(named) if is_heading or re.match(r"\**(?:[.:)–—-]|\s+[^a-z\s]|$)", text[named.end() :]) else None
    bare = _BARE.match(text)
    if bare and (is_heading or (bare["next"].isupper() and (bare["mark"] or "." in bare["number"]))):
        return Label("", bare["number"])
    return None


def label_in(question: str) -> tuple[Label, str] | None:
    """The one that a question names, and the question without it."""
    named = _NAMED.search(question)
    return (_label(named), question.replace(named[0], " ")) if named else None


def _label(named: re.Match[str]) -> Label:
    kind, number = (named["kind"] or "section").lower(), named["number"]
    if number.lower() in BELOW_TWENTY:
        number = str(BELOW_TWENTY.index(number.lower()))
    elif set(number) <= _ROMAN.keys() and kind not in ("appendix", "annex", "anhang"):
        values = [_ROMAN[letter] for letter in number]
        number = str(sum(-it if it < after else it for it, after in zip(values, [*values[1:], 0], strict=True)))
    return Label(kind, number)
