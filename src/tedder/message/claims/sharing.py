"""Read requests to share a memory. "Remember that I baked a cake for the team" is none: in doubt, it stays private."""

import re
from typing import NamedTuple

_TEAM = r"(?:(?:the |my |our )?(?:whole |entire )?team|every(?:one|body)(?: else| (?:in|on) the team)?|all of us)"
_FOR = rf"(?:for {_TEAM}|team[- ]?wide)"
_POLITE = r"(?:(?:please|also|now|and|ok|okay|(?:can|could|would|will) you),? )*"
_KEEP = r"(?:remember|note(?: down)?|memori[sz]e|save|store|make a note|keep in mind)"
_END = r"(?:,? (?:please|too|thanks))*[.!? ]*"
_SHARE_IT = rf"(?:share (?P<what>.+?) with {_TEAM}|make (?P<made>.+?) team[- ]?wide|{_KEEP} (?:that|this|it) {_FOR})"
_TELLING = [
    rf"{_POLITE}{_KEEP}(?: this| the following)?,? {_FOR}"
    r"(?:[,:]? that |[,:] ?| - | (?=to |the |our |we |i |my ))(?P<told>.*)",
    rf"{_FOR}[,:] {_POLITE}{_KEEP}(?: that |[,:] ?| )(?P<told>.+)",
    rf"{_POLITE}(?:{_KEEP} and )?share(?: this)? with {_TEAM}(?: that |: ?)(?P<told>.*)",
    rf"{_POLITE}(?:{_KEEP}(?: that |[,:] ?| ))?(?P<told>[^?]+?)(?:,? and|[,;]| -) {_POLITE}"
    rf"share (?:it|that|this) with {_TEAM}{_END}",
    rf"{_POLITE}{_KEEP}(?: that |[,:] ?| )(?P<told>.+?)(?:, | - | \(){_FOR}\)?{_END}",
]
_UNSHARING = (
    rf"(?:un-?share|stop sharing|(?:don['’]?t|do not) share) (?P<what>.+?)(?: with {_TEAM})?(?: any ?more)?"
    r"|(?:make|keep) (?P<made>.+?) private(?: again)?"
)
LONGEST = 2000
THAT = "that"


class Sharing(NamedTuple):
    topic: str
    """``that`` for what was just said, or else the speaker's words."""
    is_team_wide: bool


def told_for_team(sentence: str) -> str | None:
    """Of "remember for the team that X", the plain "Remember that X". With no X, the next sentences hold it."""
    if len(sentence) > LONGEST or not re.search("team|every|all of us", sentence, re.I):
        return None
    if not (found := next(filter(None, (re.fullmatch(each, sentence, re.I) for each in _TELLING)), None)):
        return None
    told = found["told"].rstrip("? ")
    return "Remember this:" if not told else f"Remember {told}" if told.startswith("to ") else f"Remember that {told}"


def sharing_of(sentence: str) -> Sharing | None:
    """Of a sentence that only asks to share something, or to take it back."""
    if len(sentence) > LONGEST or not re.search("shar|team|every|all of us|private", sentence, re.I):
        return None
    for pattern in (_SHARE_IT, _UNSHARING):
        if found := re.fullmatch(rf"{_POLITE}(?:{pattern}){_END}", sentence.strip(), re.I):
            topic = (found["what"] or found["made"] or THAT).lower()
            return Sharing(THAT if topic in ("this", "it") else topic, pattern is _SHARE_IT)
    return None


def names_team(text: str) -> bool:
    """Whether it has words that may have been meant as a request to share."""
    return bool(re.search(rf"\b{_FOR}\b", text, re.I))
