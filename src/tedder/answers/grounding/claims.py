"""The sentences of an answer that claim something."""

import re

from tedder.core.answer import without_markers
from tedder.core.regex import regex
from tedder.text.refusal import REFUSAL
from tedder.text.sentences import Span, line_spans, sentence_spans

_FENCE = regex(r"^\s*(?:```|~~~).*$", re.MULTILINE)
_MARKUP = regex(r"\*\*|__|`|^\s*(?:[-*+•>]|\d{1,3}[.)])\s+|^\s*\||\|\s*$")
_LINK = regex(r"\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)")
_FILES = r"(?:the|your|our|these|this)\ (?:\w+\ ){0,2}?(?:files?|doc\w*|sources?|context|texts?|passages?|information)"
_LEAD_IN = regex(
    rf"""(?:(?:yes|no|sure|certainly|of\ course|unfortunately|sorry|however|also|in\ short|please\ note|ja|nein)[,:!]\s*
    |(?:according\ to|based\ on|from|per)\ {_FILES}(?:\ \w+)?,\s*|{_FILES}\ (?:says?|states?|shows?)\ that\s*
    |(?:i\ (?:think|believe|found)|(?:please\ )?note)\ that\s*|the\ answer\ is:?\s*)+""",
    re.VERBOSE | re.IGNORECASE,
)
_COURTESY = regex(
    r"""\b(?:let\ (?:me|us)\ know|feel\ free|hope\ (?:this|that|it)|(?:happy|glad)\ to\ help|(?:good|great)\ question)
    |\bi(?:['’]m|\ am)\ (?:sorry|afraid|here)|\bi\ apolog
    |^(?:hi|hello|hey|thanks(?!\ to)|thank\ you|you['’]re\ welcome|hallo|danke|gerne?)\b
    |^(?:yes|no|sure|ok|okay|certainly|of\ course|sorry|unknown|n/a|ja|nein)\W*$""",
    re.VERBOSE | re.IGNORECASE,
)
_TURN = regex(r"[,;]? (?:but|however|although|though|aber|jedoch),? |; |[,:] (?=(?:the|a|an|it|you)\b)| [–—] ")
_FIGURE = regex(r"\d")


def claim_spans(answer: str) -> list[Span]:
    """Each sentence, list item, row and line of code."""
    text = _FENCE.sub(lambda fence: " " * len(fence[0]), answer)
    # A line that goes on in lower case was only wrapped.
    text = re.sub(r"(?<=[a-z,])\n(?=[a-z]+ )", " ", text) if text == answer else text
    spans = [(at + start, at + end) for at, to in line_spans(text) for start, end in sentence_spans(text[at:to])]
    return [span for span in spans if claim_of(answer[slice(*span)])]


def claim_of(sentence: str) -> str:
    """What it says of the world, in plain words. Empty for a heading, a question, a courtesy or a refusal."""
    text = " ".join(_MARKUP.sub("", _LINK.sub(r"\1", without_markers(sentence))).split())
    if (text.endswith(("?", ":", "？")) or text.startswith("#")) and not _FIGURE.search(text):
        return ""
    if lead_in := _LEAD_IN.match(text):
        text = text[lead_in.end() :]
    if _is_of_the_exchange(text):
        text = ", ".join(part for part in _TURN.split(text) if not _is_of_the_exchange(part))
    return text if any(map(str.isalnum, text)) else ""


def _is_of_the_exchange(text: str) -> bool:
    return bool(
        REFUSAL.search(text.casefold().replace("’", "'")) or (_COURTESY.search(text) and not _FIGURE.search(text))
    )
