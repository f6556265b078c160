"""The shape that an answer should have, as the question's wording shows."""

import re
from typing import Literal

from tedder.core.regex import regex

Shape = Literal["fact", "steps", "fix", "comparison", "reason", "description"]
"""A description is a few sentences, as for a definition, a yes-or-no question or mere keywords."""

_ERROR = regex(
    r"(?i:\b(?:error|fatal|failed|warning|panic|exception)(?: ?\[?[A-Z]*\d+\]?)?:|\btraceback\b|\berrno\b"
    r"|\b(?:i|we)(?:'m| am| are| keep)? (?:get|got|getting|see|seeing)\b.*\b(?:errors?|fail\w*|denied|refused)\b"
    r"|\b(?:fails|failed|failing|crashes) with\b|\bhow (?:do|can) (?:i|we) (?:fix|solve|resolve) (?:it|this|that)\b)"
    r"|\b[A-Z]\w+(?:Error|Exception|Warning)\b|\b(?:ERROR|FATAL|ERR_\w+)\b"
)
_STEPS = regex(
    r"\bhow (?:to|(?:do|can|should|would|could|might) (?:i|we|you|one))\b|\b(?:steps|procedure|instructions)\b"
    r"|\bwhat (?:should|do|can|must) (?:i|we) (?:need to )?do\b|\b(?:any|a|best|right|easiest) way (?:to|of)\b"
    r"|^\W*i(?: want|'d like| would like| need|'m trying| am trying) to (?!know|ask)"
    r"|\bwie (?:kann|mache) (?:ich|man)\b",
    re.IGNORECASE,
)
_SIDE = r"(?:an? |the )?([^,?]{1,60}?)"
_END = r"(?=\s*[,?.]?\s*$|[,?] | (?:in|for|when|on|which)\b)"
_COMPARISONS = [
    regex(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b(?:differences?|distinction|choose|choice) between {_SIDE} (?:and|or|vs\.?) {_SIDE}{_END}",
        rf"\b(?:is|are|does|do) {_SIDE} (?:differ|(?:any )?different|compare|the same|better|worse) "
        rf"(?:from|to|with|than|as) {_SIDE}{_END}",
        rf"\bhow (?:do|are) {_SIDE} and {_SIDE} (?:differ|compare|different)",
        rf"^{_SIDE} or {_SIDE}[,:] (?:what(?:'s| is) the difference|which)",
        rf"\bcompare {_SIDE} (?:and|with|to) {_SIDE}{_END}",
        rf"\b(?:should (?:i|we) (?:use|choose|pick)|which is better,?) {_SIDE} (?:or|over|instead of) {_SIDE}{_END}",
        rf"(?:^|[:,] ){_SIDE} (?:vs\.?|versus|compared (?:to|with)) {_SIDE}{_END}",
    )
]
_REASON = regex(r"\bwhy\b|\bhow come\b|\b(?:reasons?|purpose|cause) (?:of|for|that|behind)\b|\bwarum\b", re.I)
_DESCRIPTION = regex(
    r"\bhow (?:do|does|did|can|is|are|was|were|will)\b|\bwhat (?:happens|if|about)\b"
    r"|\bwhat (?:do|does) .* (?:do|mean)\b|\b(?:explain|describe|define|tell me|say about)\b"
    r"|^\W*(?:what|who)(?:'s| is| are) (?:[\w.`-]+ ){0,3}[\w.`-]+\W*$",
    re.IGNORECASE,
)


def shape_of(question: str, has_no_span: bool) -> Shape:
    if _ERROR.search(question):
        return "fix"
    if sides_in(question) or re.search(r"\bdifferent from\b|\bthe differences?\W*$", question, re.IGNORECASE):
        return "comparison"
    if _STEPS.search(question):
        return "steps"
    if _REASON.search(question):
        return "reason"
    return "description" if has_no_span or _DESCRIPTION.search(question) else "fact"


def sides_in(question: str) -> tuple[str, ...]:
    """The two things that it compares."""
    return next((found.groups() for each in _COMPARISONS if (found := each.search(question))), ())
