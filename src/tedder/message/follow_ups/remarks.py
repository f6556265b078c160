"""Remarks that go on with the subject of a conversation, and so ask something."""

import re
from collections.abc import Sequence

from tedder.message.claims.mood import asks
from tedder.message.history import Exchange
from tedder.text.matches import content_stems

_OPENING = r"(?:(?:ok(?:ay)?|but|and|so|well|now|also)\W+){0,2}"
_REMARKS = {
    "Is it true that": r"(?:I(?:'ve| have)? (?:heard|read)|I was told|I thought)(?: somewhere)?(?: that)?",
    "How do I": r"I(?: (?:also |just )?want|(?: would|'d) (?:also )?like|(?: am|'m) trying) to",
}


def question_behind(text: str, history: Sequence[Exchange]) -> str | None:
    """Hearsay is to be checked and a wish to be met, if they are about what has been asked."""
    for opening, pattern in _REMARKS.items():
        if found := re.fullmatch(rf"{_OPENING}{pattern} ([^?\n]+?)[.! ]*", text.replace("’", "'"), re.I):
            said = (f"{each.question} {each.answer}" for each in history if asks(each.question))
            return f"{opening} {found[1]}?" if content_stems(found[1]) & content_stems(" ".join(said)) else None
    return None
