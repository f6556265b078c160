"""What a question wants of a statement: its words, its periods, and the operations that it may name."""

import re
from dataclasses import dataclass
from itertools import product
from typing import Literal, NamedTuple

from tedder.answers.statements.words import FRAME, SMALL, key_of, spelt, words_at
from tedder.core.regex import regex
from tedder.tables.statements.periods import Mention, Period, mentions_in

Operation = Literal[
    "look-up", "change", "percentage change", "average", "total", "difference", "share", "ratio",
    "highest", "lowest", "periods", "count", "comparison",
]  # fmt: skip

_FALL = r"decreased?|declined?|f[ae]ll|drop(?:ped)?|reduction|reduced?|shr[ia]nk"
_MOVE = rf"(?:changes?|changed|increased?|r[io]se|gr[eo]w|growth|movement|variance|{_FALL})"
_MOVES = rf"{_MOVE}(?:\W+(?:or )?{_MOVE})?"
_PERCENT = r"(?:percent(?:age)?|%)"
_YEARLY = r"(?:year[- ](?:on|over|to)[- ]year |yoy )?"
_MORE = r"high(?:er|est)|large(?:r|st)|great(?:er|est)|bigg(?:er|est)|more|most|maximum|peak(?:ed)?"
_LESS = r"low(?:er|est)|small(?:er|est)|less(?:er)?|least|fewe(?:r|st)|minimum"
_PERIODS = r"(?:fiscal |financial )?(?:year|quarter|month|period|fy)"
_WHICH = rf"\b(?:which|what)(?: of the| (?:is|was|are) the(?= .{{0,20}}(?:with|which|that|when|where)))? {_PERIODS}"
# The groups of a pattern are the words that it uses up.
_CUES: dict[Operation, str] = {
    "percentage change": rf"({_YEARLY}{_PERCENT}\W+(?:of |in )?(?:the )?{_YEARLY}(?:{_MOVES}|difference)\b)"
    rf"|\b({_YEARLY}growth(?: rate)?|rate of {_MOVE})\b|\b({_MOVES})\b.*(?:\(|\b(?:in|as a) )({_PERCENT})(?! of)"
    rf"|\bwhat ({_PERCENT}) (?:did|has|have) .*\b({_MOVES})\b",
    "change": rf"\b({_YEARLY}(?:net |total |absolute |dollar )??{_MOVES}|difference)\b",
    "average": r"\b(average|mean)\b",
    "total": r"\b((?:total )?sum|total(?: sum)?|combined|altogether|together|aggregate|cumulative)\b",
    "difference": rf"\b(differences?|differ|gap|minus)\b|\bhow (?:much|many) (?:\w+ )??({_MORE}|{_LESS})\b"
    r"|\bhow much .*\b(exceed)\b",
    "share": rf"({_PERCENT}(?: share| proportion)?|\bshare(?= of)|\bportion)(?:.*\bin (percent(?:age)?))?",
    "ratio": r"\b(ratio|proportion|fraction|divided)\b(?!.*percent)",
    "highest": rf"(?:{_WHICH}|^when (?:was|were))\b.*?\b({_MORE})\b(?! than \W?\d)",
    "lowest": rf"(?:{_WHICH}|^when (?:was|were))\b.*?\b({_LESS})\b(?! than \W?\d)",
    "periods": rf"{_WHICH}s?\b",
    "count": rf"\b(?:how many|number of)(?: of the)? {_PERIODS}s\b",
    "comparison": rf"^(?:was|were|is|are|did)\b.*?\b({_MORE}|{_LESS}|{_MOVE})\b",
}
_PATTERNS = {operation: regex(pattern) for operation, pattern in _CUES.items()}
_OPERATOR = regex(rf"{_MOVE}|{_MORE}|{_LESS}|{_PERCENT}|average|difference|sum|ratio|proportion|median|not|without")
_BOUND = regex(
    r"\b(?:(?P<above>above|over|exceed(?:s|ed|ing)?|(?:more|greater|higher|larger) than|at least)"
    r"|below|under|(?:less|lower|fewer|smaller) than|at most) (?:[a-z]{0,3}[$€£¥] ?)?(?P<figure>-?\d[\d,]*(?:\.\d+)?)"
    r" ?(?P<scale>thousand|million|billion|%|percent)?"
)
_RANGE = regex(r" ?(?:to|through|until|-|–) ?(?:the )?(?:year )?")
_SOME_PERIODS = regex(r"\b(two|three|four|five|[2-5])[- ](?:fiscal |financial )?(?:year|quarter|month)s?\b(?! end)")
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5}
_JOINT = regex(r"\b(?:and|to|over|than|from|of|in|is|was|are|were|did|does|do|by|against|versus|vs|minus)\b|[,/]")
_WANTS_WORDS = regex(
    r"^\W*(?:why|who|where|how (?:is|are|was|were|do|does|often|long)\b(?!.*\bchange))|\bwhat (?:caused|drove|led)\b"
    r"|^what (?:is|was|are|were) (?:included|excluded|represented|meant)\b|\b(?:by|for|as)\W*$"
    r"|\b(?:reasons?|drivers?|causes?|factors?) (?:for|of|behind|that)\b"
    r"|\b(?:consist|comprise|include|refer|relate|mean|represent|attributable|due to|based|driven|comprised|made up)"
    r"(?: of| to| on| by)?(?: (?:in|for|as of) [\w ,]*\d{4})?\W*$"
)


class Word(NamedTuple):
    """``weight`` is what it costs to leave the word unused."""

    start: int
    text: str
    key: str
    weight: float


class Cue(NamedTuple):
    operation: Operation
    text: str
    starts: frozenset[int]
    """Of the words that name the operation."""

    @property
    def is_downward(self) -> bool:
        return bool(re.search(rf"\b(?:{_FALL}|{_LESS})\b", self.text)) and not re.search("increase|change", self.text)


class Bound(NamedTuple):
    text: str
    figure: float
    scale: str
    is_above: bool


@dataclass
class Question:
    text: str
    words: list[Word]
    mentions: list[Mention]
    cues: list[Cue]
    bound: Bound | None
    period_count: int
    """The 3 of "the last three years"."""

    @property
    def joints(self) -> list[int]:
        """Where one line item may end and another begin."""
        found = (match.start() for match in _JOINT.finditer(self.text))
        return [at for at in found if not any(each.start <= at < each.end for each in self.mentions)]

    @property
    def is_range(self) -> bool:
        if len(self.mentions) != 2:
            return False
        first, last = self.mentions
        return bool(_RANGE.fullmatch(self.text[first.end : last.start])) or "between" in self.text[: first.start][-25:]


def question_of(asked: str) -> Question | None:
    """None if it asks for words, which no figure gives."""
    text = " ".join(spelt(asked).split())
    if _WANTS_WORDS.search(text):
        return None
    cues, bound = _cues(text), None
    if any(cue.operation in ("periods", "count") for cue in cues) and (found := _BOUND.search(text)):
        bound = Bound(found[0], float(found["figure"].replace(",", "")), found["scale"] or "", bool(found["above"]))
        text = text.replace(found[0], " " * len(found[0]))
    is_for_periods = any(cue.operation in ("periods", "count") for cue in cues)
    cues = [cue for cue in cues if (cue.operation in ("periods", "count")) == bool(bound)]
    if is_for_periods or text.startswith("when"):
        cues = [cue for cue in cues if cue.operation in ("periods", "count", "highest", "lowest")]
    elif re.match(r"(?:was|were|is|are|did|does|do|has|have)\b", text):
        cues = [cue for cue in cues if cue.operation == "comparison"]
    else:
        cues.append(Cue("look-up", "", frozenset()))
    mentions, some = mentions_in(text), _SOME_PERIODS.search(text)
    words = [_word(at, word, mentions, some) for at, word in words_at(text) if word not in SMALL]
    return Question(text, words, mentions, cues, bound, _COUNTS.get(some[1]) or int(some[1]) if some else 0)


def _cues(text: str) -> list[Cue]:
    cues = []
    for operation, pattern in _PATTERNS.items():
        for match in pattern.finditer(text):
            groups = [n for n in range(1, pattern.groups + 1) if match[n]]
            starts = frozenset(at for n in groups for at in range(*match.span(n)))
            cues.append(Cue(operation, " ".join(match[n] for n in groups), starts))
    return [_with_echoes(cue, text) if cue.operation == "share" else cue for cue in cues]


def _with_echoes(cue: Cue, text: str) -> Cue:
    """One operation is named twice in "the percentage of A as a percentage of B"."""
    echoes = re.finditer(rf"{_PERCENT}|ratio|proportion", text)
    return cue._replace(starts=cue.starts | {match.start() for match in echoes})


def _word(at: int, word: str, mentions: list[Mention], some: re.Match[str] | None) -> Word:
    is_period = any(each.start <= at < each.end for each in mentions) or (some and some.start() <= at < some.end())
    if is_period or word in FRAME:
        weight = 0.0
    else:
        weight = 0.3 if word in ("total", "one") else 2.0 if _OPERATOR.fullmatch(word) else 1.0
    return Word(at, word, key_of(word), weight)


def periods_of(mentions: list[Mention]) -> list[Period]:
    """As in speech, "the first quarter of 2021 and 2022" is two quarters, and "March and April 2022" two months."""
    periods = list(dict.fromkeys(each.period for each in mentions))
    parts, years = [it for it in periods if not it.year], [it for it in periods if it.year]
    if not (parts and years):
        return periods
    filled = [part.within(Period(each.year)) for part, each in product(parts, years)]
    return list(dict.fromkeys([*filled, *(each for each in years if each != Period(each.year))]))


def is_operator(word: Word) -> bool:
    return word.weight > 1
