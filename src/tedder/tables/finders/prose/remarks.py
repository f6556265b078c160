"""The words by which an entry of a diary repeats, corrects or withdraws another."""

import re

from tedder.core.regex import regex

HINTS = (
    "same|ditto|dito|idem|likewise|as yesterday|as before|as above|as usual|as always|as on|repeat of|wie gestern|"
    "wie am|correct|korr|erratum|amend|edit|update|actually|in fact|sorry|oops|make that|meant|should |typo|wrong|"
    "mistake|error|withdraw|retract|scratch|strike|struck|ignore|disregard|delete|void|never|not happen|n't happen|"
    "take place|duplicate|twice|cancel|called off|count|storn|gestrichen|, not |, nicht |"
    "yesterday|above|previous|true|false|really"
).split("|")
"""Only an entry with one of these is looked at."""
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
OF_AN_ENTRY = frozenset("this that entry yesterday order later been were then".split())

_EARLIER = (
    r"yesterday|the day before|(?:the )?(?:previous|last) (?:day|entry|time)|before|above|gestern"
    rf"|(?:on |last )?(?:{'|'.join(WEEKDAYS)})"
    r"|(?:on |am )?(?:the )?(?:\w+ )?\d(?:[\w./-]*\w)?(?:\.? (?-i:[A-Z])\w+)?(?:,? \d{4})?"
)
_IT = (
    r"(?:(?:this|that|the|yesterday's|today's|dieser|der) (?:\w+ ){0,2}?(?:entry|record|line|note|one|eintrag)\b"
    r"[^.]{0,40}?|this|that|it|entry)"
)
_ENDS = r"\W*$|[:,;(\]]| [-–—]"


def _any(*patterns: str) -> re.Pattern[str]:
    return regex("|".join(patterns), re.IGNORECASE)


DITTO = _any(
    r"(?:today[,:]? (?:was |it was )?|heute )?(?:(?P<who>\w+) did )?"
    r"(?:(?:exactly |just |all |everything )?(?:the )?same (?:\w+ )?as|as|(?:a )?repeat of|(?:genau )?wie) "
    rf"(?P<of>{_EARLIER})(?:'s)?",
    r"ditto|dito|idem|likewise|(?:the )?same(?: again| today)?|-?[\"”〃]+-?",
)
"""A whole entry."""
AFTER_DITTO = _any(r"[.!]*$", r"[,;:]? ?[-–—]? ?(?:but|except|only|though|aber|nur)\b(?P<but>.*)", r"[.!] (?P<more>.*)")
LEANS = _any(
    rf"\bsame (?:\w+ ){{0,3}}(?:as (?:{_EARLIER}|usual|always|last \w+)|again)\b",
    r"\b(?:ditto|wie gestern)\b",
    r"^as (?:usual|always)\W*$",
    r"\b(?:see|like|as for|as with|repeat(?:ed)?|no change (?:from|since)) (?:yesterday|above|the previous)\b",
)
"""Part of an entry, which then does not say all by itself."""
CORRECTION = _any(
    r"\b(?:correction|corrected|erratum|amendment|amended|korrektur|korrigiert)\b"
    r"(?= ?[:,(–—-]| (?:to|for|of|from|zu[mr]?) (?:\d|yesterday|the (?:entry|previous|above|last)|(?-i:[A-Z])))",
    r"^(?:edit|typo)\b ?:",
    r"\b(?:make that|I meant|should (?:read|say|have (?:read|said))|miscounted)\b",
    r"\b(?:entry|figure|number|count) (?:\w+ ){0,4}(?:is|was) (?:wrong|incorrect)",
)
AFTERTHOUGHT = _any(
    r"^(?:actually|in fact|sorry|oops|update|no,)",
    r"\brecount",
    r"\b(?:actually|really|in fact|should (?:be|have been))\b.{0,40}\d",
    r"\d[^,]{0,40}, (?:not|nicht) \d",
)
"""A correction only if it gives a value."""
WITHDRAWAL = _any(
    rf"^\W*(?:{_IT} )?(?:is |was |has been |ist )?"
    rf"(?:withdrawn|retracted|void(?:ed)?|deleted|struck out|a duplicate|gestrichen)(?:{_ENDS})",
    r"\b(?:scratch|strike|ignore|disregard|delete|withdraw|retract|do not count|don't count) "
    rf"(?:{_IT}|the above)(?={_ENDS}| (?:for|of|from|above)\b)",
    r"\b(?:entered|logged|recorded|written|noted) (?:here )?(?:in error|by mistake)",
    r"\bduplicate entry\b",
    r"^\W*(?:please )?(?:ignore|disregard)\W*$",
)
UNDONE = _any(
    r"\b(?:cancell?ed|called off|withdrawn|retracted|storniert)\b",
    r"\b(?:never|did not|didn't) (?:happen(?:ed)?|t(?:ake|ook) place)\b",
    r"\b(?:(?:does not|doesn't) count|(?:entered|logged|recorded|counted) twice)\b",
    r"(?<=that |this )(?:is|was) (?:not (?:true|right|correct)|wrong|false|untrue|incorrect)\b",
    r"\bwas (?:a mistake|an error|a duplicate)\b",
)
"""It may be said of the entry, or of anything else that day."""
REFERENCE = _any(r"\b(?:yesterday|gestern|gestrigen?|(?:previous|last|earlier) (?:entry|one|note)|above)\b(?:'s)?")
