"""A request for the rest of a long answer."""

import re
from collections.abc import Sequence

from tedder.core.regex import regex
from tedder.message.history import Exchange

GO_ON = '(Say "go on" for more.)'
_ASKED = regex(
    r"(?:please |and )?(?:go on|more|continue|read on|next|(?:show|tell) me more|weiter)(?: please)?\W*", re.I
)


def pages_turned(text: str, history: Sequence[Exchange]) -> int:
    """How often in a row, with this message, more has been asked for of an answer that offered it."""
    said = [text, *(each.question for each in reversed(history))]
    turned = next((n for n, each in enumerate(said) if not _ASKED.fullmatch(each.strip())), 0)
    return turned if turned and GO_ON in history[-turned].answer else 0
