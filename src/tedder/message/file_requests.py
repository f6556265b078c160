"""Requests for a result as a file: "chart it" and "export that"."""

import re
from typing import Literal, NamedTuple

from tedder.core.regex import regex

_IT = r"(?:it|that|this|them|those|these|(?:the|that|this|those|these) (?:results?|table|list|figures|numbers|rows))"
_CHART = r"(?:an? )?(?:(?P<shape>bar|line|column|pie) )?(?:chart|graph|plot)"
_SHEET = r"(?:an? )?(?:csv|spreadsheet|excel)(?: file)?"
_LEAD = r"(?:(?:and|now|then|ok|okay|please|(?:can|could) (?:you|i|we))\b,? )*"
_NAMED = r"(?: (?:to|as|in|into) (?P<name>\S+\.{}))?"
_GIVE = r"(?:show|give|get|have|make|draw|put|send|turn)(?: me)?"
_GROUPED = r"(?P<question>.+ (?:by|per|for each) .+?)"
_FORMS: list[tuple[Literal["chart", "export"], str]] = [
    ("chart", rf"(?:chart|plot|graph|visuali[sz]e) (?:{_IT}|{_GROUPED})(?: as {_CHART})?{_NAMED.format('svg')}"),
    ("chart", rf"(?:{_GIVE} )?(?:{_IT} |{_GROUPED} )?(?:as|in|into) {_CHART}"),
    ("chart", rf"{_GIVE} {_CHART}(?: of (?:{_IT}|{_GROUPED}))?"),
    ("export", rf"(?:export|download) (?:{_IT}|{_GROUPED})(?: (?:to|as) {_SHEET})?{_NAMED.format('csv')}"),
    ("export", rf"(?:(?:{_GIVE}|save|export) )?(?:{_IT} )?(?:as|to|in|into) {_SHEET}"),
    ("export", rf"(?:save|write) {_IT} (?:to|as|in) (?P<name>\S+\.csv)"),
]
_PATTERNS = [(kind, regex(rf"{_LEAD}{form}(?: for me)?(?:,? please)?[?.! ]*", re.I)) for kind, form in _FORMS]
LONGEST = 300


class FileRequest(NamedTuple):
    kind: Literal["chart", "export"]
    question: str
    """Empty where the last one is meant."""
    name: str
    shape: str
    """Of a chart, if it was said."""


def file_request_in(text: str) -> FileRequest | None:
    for kind, pattern in _PATTERNS if len(text) <= LONGEST else ():
        if found := pattern.fullmatch(text.strip()):
            parts = found.groupdict("")
            return FileRequest(kind, parts.get("question", ""), parts.get("name", ""), parts.get("shape", "").lower())
    return None
