"""Text from outside, made safe to stand between the tags of a prompt."""

import re

from tedder.core.regex import regex

_TAG = regex(r"<(?=\s*/?\s*(?:passage|result|evidence|tables|item|context)\b)", re.I)
_FOOTNOTE = regex(r"(?<![\w\])])\[(\d+)\]")


def as_data(text: str) -> str:
    """A document cannot close its own fence, or bring markers of its own."""
    return _FOOTNOTE.sub(r"(\1)", _TAG.sub("‹", text))
