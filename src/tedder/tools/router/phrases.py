"""What the router's modules share: classes of verbs, matching, and a message without its courtesies."""

import re
from functools import cache

from tedder.jobs.times.words import MONTH

REMOVE = (
    r"(?:remove|delete|erase|drop|cancel|scrap|scratch|strike|nix|ditch|axe|kill|discard|eliminate|bin|trash|"
    r"get rid of|clear|wipe|empty|purge|dump|nuke|blank|reset)"
)
CHANGE = r"(?:change|rename|edit|update|reword|replace|swap|switch|move|reschedule|postpone|push|shift|delay|snooze)"
QUESTION = (
    r"(?:wh(?:at|ich|en|ere|o|y)(?:'?s)?|how|is|are|was|were|am|do(?= (?:i|we|you)\b)|does|did|have|has|any\w*)\b"
)

_OPENING = (
    r"(?:(?:hey|hi|hello|ok|okay|oh|so|um+|uh+|well|also|and|now|yo|alright|actually|btw|tedder|please|pls|plz|kindly|"
    r"just|quickly|go ahead and|(?:be|make) sure (?:to|you)|let'?s|(?:can|could|would|will) (?:you|u|ya)(?: mind)?|"
    r"are you able to|you (?:can|may|need to|should)|i(?:'d| would)? (?:like|love|want|need) (?:for )?you to|"
    # "Can I turn off the alarm?" asks for a rule, not for a deed.
    r"(?:(?:can|could|may) (?:i|we)|is it possible to)(?=.*\b(?:my|me|a reminder|to.?do|source)\b))\b[\s,:!.]*){1,6}"
)
_CLOSING = r"(?:[\s,.!?]+(?:please|pls|plz|thanks|thank you|thx|cheers|for me|ok|okay|will you|would you|tedder)){1,3}$"
_DATE = rf"(?:{MONTH}) (?:the )?\d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)? (?:of )?(?:{MONTH})|\d{{4}}-\d\d-\d\d"
_WISH = r"i(?:'d| would)? (?:like|want|need|wish|wanna)(?: to)? |(?:need|want) to |help me (?:to )?"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compile a pattern on first use, since most messages need only a few."""
    return re.compile(pattern, re.IGNORECASE)


def whole(pattern: str, text: str) -> re.Match[str] | None:
    return _compiled(pattern).fullmatch(text)


def starts(pattern: str, text: str) -> re.Match[str] | None:
    return _compiled(pattern).match(text)


def has(pattern: str, text: str) -> re.Match[str] | None:
    return _compiled(pattern).search(text)


def without(pattern: str, text: str) -> str:
    return " ".join(_compiled(pattern).sub(" ", text).split())


def first_of(patterns: tuple[str, ...], text: str) -> re.Match[str] | None:
    return next(filter(None, (whole(pattern, text) for pattern in patterns)), None)


def bare(text: str) -> str:
    """The message without the courtesies at its ends."""
    text = " ".join(text.replace("’", "'").split()).rstrip(" .!?")
    return without(_CLOSING, without(f"^{_OPENING}", text))


def as_command(text: str) -> str:
    """The order within a wish: "add X" of "I would like to add X"."""
    return without(f"^(?:{_WISH})", text)


def with_plain_time(text: str) -> str:
    """An opening "for Monday" or "for 6:30" as "on Monday" or "at 6:30", which are read as times."""
    if found := whole(r" ?for ((?:today|tomorrow|tonight|next|this|every)\b.*)", text):
        return found[1]
    if found := whole(rf" ?for ((?:\w+days?|{_DATE}|the \d+(?:st|nd|rd|th))\b.*)", text):
        return f"on {found[1]}"
    found = whole(r" ?for ((?:\d\d?(?::\d\d\b| ?[ap]\.?m\b|$| to | tomorrow)|noon|midnight).*)", text)
    return f"at {found[1]}" if found else text


def item(text: str) -> str:
    """The words to keep or to look for, or an id. A bare pronoun names nothing."""
    text = text.strip(" ,:;-–.")
    if quoted := whole(r"[\"'“‘]([^\"“”]*)[\"'”]", text):
        return quoted[1]
    if numbered := whole(r"(?:(?:item|task|number|no\.?|entry|job|to-?do) ?)*#?(\d+)", text):
        return numbered[1]
    nothing = (
        r"it|this|that|(?:do )?some(?:thing| things| stuff)(?: else)?|anything|things?|(?:an? )?(?:new )?(?:item|task)"
    )
    return "" if whole(nothing, text) else text
