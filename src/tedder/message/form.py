"""The kind of answer that a question wants, as its form shows."""

import re
from dataclasses import dataclass

from tedder.core.regex import regex
from tedder.message.shape import Shape, shape_of
from tedder.text.language import detect_language
from tedder.text.number_words import numbers_in

# A request, and not a question that mentions a summary.
_SUMMARY = regex(
    r"""(?:(?:please|bitte|briefly|(?:can|could|would|will)\ you|kannst\ du|k[öo]nnen\ sie),?\ )*
    (?:summari[sz]e|sum\ up|recap|tl;?dr|fass\w*\ .*\bzusammen|(?!w)(?:\S+\ )*zusammenfassen|worum\ geht\ es\W*$
      |(?:(?:give(?:\ me)?|write|provide|list|i\ need|i\ want|what's|what\ is|what\ are|gib\ mir|schreibe)\ )?
       (?:(?:an?|the|eine|short|brief|quick|kurze)\ )*
       (?:summary|overview|synopsis|gist|zusammenfassung|(?:key|main)\ (?:points|ideas|takeaways))
       (?=\W*$|\ (?:of|in|from|von|de[rs]|please)\b)
      |what(?:'s|\ is|\ are)\ (?:this|these|it|\S+\.\w{2,4}|the\ (?:file|document|text)s?)\b[\w\ ]{0,12}\ about\W*$
    )(?!\w)""",
    re.IGNORECASE | re.VERBOSE,
)
SUMMARY_WORDS = frozenset(
    """summarise summarize summary sum up recap tl dr tldr overview synopsis gist key main points ideas takeaways
    give write please short brief briefly quick file files document documents text texts folder everything content
    contents page sentence sentences one two three four five six seven eight nine ten fasse fass fassen zusammen
    zusammenfassen zusammenfassung bitte kurz kurze gib schreibe datei dateien dokument dokumente inhalt geht alles
    satz satzen zwei drei vier funf need want kannst konnen""".split()
)
_LENGTH = regex(r"\b(\w+) (?:sentences?|points?|s[aä]tz(?:en)?)\b", re.I)

_ASKING_WORD = regex(r"\b(?:who|whom|whose|what|wh?at'?s|which|when|where|why|how|name|list)\b", re.I)
_YES_OR_NO = regex(r"^\W*(?:is|are|was|were|do|does|did|can|could|may|must|should|will|has|have|am|whether)\b", re.I)
_EXPLANATION = regex(
    r"\bwhy\b|\bhow (?:do|does|did|can|should|to|is|are)\b|\bwhat (?:happen|(?:should|do|can|must) (?:i|we|you) do)"
    r"|\b(?:explain|describe|tell me about|say about)\b|^\W*what(?:'s| is) (?:[\w-]+ ){0,3}[\w-]+\W*$",
    re.I,
)
_LIST = regex(
    r"^\W*(?:please )?(?:list|enumerate|nenne|liste)\b|\b(?:name|give|are|find|show)(?: me)? (?:all|every)\b", re.I
)
_PLURAL = regex(
    r"\b(?:what|which|who|where) (?:are|were)\b|\b(?:what|which) (?:\w+ ){0,2}?(?!(?:w?[aei]|ha|doe)s\b)\w+[^\Wsu]s\b"
    r"|\b(?:what|which) people\b|\bwelche\b",
    re.I,
)


AGGREGATES = frozenset(
    """average biggest cheapest count fewest highest largest least longest lowest maximum mean median minimum most
    oldest shortest smallest sum total youngest""".split()
)
"""These ask for a figure over many records, which no single record gives."""
_GREETING = regex(r"(?:Hi|Hello|Hey|Dear) ")
_WHEN = regex(r"^\W*when\b|\b(?:what|which) (?:year|date|day|month|time)\b|\bwann\b|\bwelche[mns] jahr\b", re.I)
_HOW_MUCH = regex(
    r"\bhow (?:many|much|long|old|far|often|big|tall|high|large|fast|heavy)\b|\bwie ?(?:viel|lang|hoch|alt|oft)", re.I
)
_HOW_LONG = regex(r"^\W*(?:for )?how long (?:does|did|do|will|can|should|must|is .*ed\W*$|are .*ed\W*$)", re.I)
_NUMBER = regex(
    r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w{3,5}ty|hundred|thousand"
    r"|\w+illion|dozen|half|third|quarter|no|none|zero|few|several|once|twice|every|all|most|free|an?)s?\b|\wly\b",
    re.I,
)
_TIME_UNIT = regex(
    r"(?:sec|second|min|minute|hour|hr|day|night|week|month|year|decade)s?\b|centur|\d\s?[smh]\b|\d{4}|\d:\d|until",
    re.I,
)
_TIME_WORD = regex(
    r"\d|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|spring|summer|autumn|fall|winter|noon|midnight|dawn"
    r"|morning|evening|afternoon|tomorrow|weekend|now)|\S+ \S+ \S+",
    re.I,
)


@dataclass(frozen=True)
class Form:
    """What a question asks for. Several of these may hold at once."""

    shape: Shape
    summary: bool
    yes_or_no: bool
    sentence: bool
    """Keywords and yes-or-no questions have no span for an answer."""
    explanation: bool
    """A sentence may answer where no few words do."""
    how_or_why: bool
    how_to: bool
    events: bool
    person: bool
    amount: bool
    duration: bool
    time: bool
    listing: bool
    several: bool
    """Surely so, where ``plural`` says only that there may be several."""
    plural: bool

    @classmethod
    def of(cls, question: str) -> "Form":
        def opens(pattern: str) -> bool:
            return bool(re.match(rf"\W*(?:{pattern})\b", question, re.I))

        amount, time, listing = (bool(each.search(question)) for each in (_HOW_MUCH, _WHEN, _LIST))
        yes_or_no = bool(_YES_OR_NO.match(question)) and not re.search(r"\bor\b|\bwh(?:at|o|ich|ere)\b", question)
        sentence = yes_or_no or not (_ASKING_WORD.search(question) or "?" in question)
        return cls(
            shape=shape_of(question, sentence or not _ASKING_WORD.search(question)),
            summary=bool(_SUMMARY.match(question)),
            yes_or_no=yes_or_no,
            sentence=sentence,
            explanation=bool(_EXPLANATION.search(question)),
            how_or_why=opens("how|why") and not (amount or time),
            how_to=opens("how (?:to|(?:do|can|should|would) (?:i|we|you|one))"),
            events=opens("what (?:happened|did (?:i|we) do)"),
            person=opens("who"),
            amount=amount,
            duration=bool(_HOW_LONG.match(question)),
            time=time,
            listing=listing,
            several=listing or opens("(?:what|which|who) (?:are|were) the"),
            plural=listing or bool(_PLURAL.search(question)),
        )

    @property
    def quantity(self) -> bool:
        return self.amount or self.time

    def fits(self, value: str) -> bool:
        """Whether the value is the kind of thing asked for: a time for "when", a number for "how many"."""
        if _GREETING.match(value):
            return False
        if self.duration:
            return bool(_TIME_UNIT.search(value))
        if self.amount:
            return bool(_NUMBER.search(value) or _TIME_UNIT.search(value))
        if self.time:
            return bool(_TIME_WORD.search(value) or _TIME_UNIT.search(value)) or not value.islower()
        return not self.person or any(map(str.isalpha, value))


def summary_length(question: str) -> tuple[int | None, str]:
    """The number of sentences asked for, if any, and the question without that part."""
    for match in _LENGTH.finditer(question):
        spelt = numbers_in([match[1].casefold()], detect_language(question))
        if count := int(match[1][:2]) if match[1].isdecimal() else int(spelt[0].value) if spelt else 0:
            return count, question.replace(match[0], " ")
    return None, question
