"""The reader's span, set right by the grammar of its sentence."""

import re

from tedder.answers.passages.findings import Finding, quote
from tedder.core.regex import regex

LONGEST = 60
"""Words in a completed span."""
LEAST_DEFINITION = 4

_WANTS_CLAUSE = regex(
    r"^\W*why\b|\bwhat (?:happens|caused|drove|led to|contributed to)\b"
    r"|\b(?:reasons?|causes?|drivers?) (?:for|of|behind)\b"
    r"|^\W*what\b.*\b(?:consists? of|comprised? of|made up of|due to|attributable to|(?:influenced|driven|caused) by)"
    r"|^\W*what (?:do|does|did)\b.*\b(?:include|comprise|represent|mean|refer to|relate to)\b"
    r"|^\W*what (?:is|was|are|were) (?:included|excluded|represented|meant)\b"
    r"|^\W*how (?:is|are|was|were)\b.*\b(?:defined|calculated|determined|computed|measured)\b",
    re.IGNORECASE,
)
_WANTS_DEFINITION = regex(r"\W*what (?:is|are) (?!the\b)(?:[\w-]+ ){0,3}[\w-]+\W*$", re.IGNORECASE)
_YEAR = regex(r"(?<![\d$€£.])(?:19|20)\d\d\b")
_AMOUNT = r"(?:[A-Z]{0,3}[$€£¥] ?)?\d[\d,]*(?:\.\d+)?(?<!,)(?: ?%| (?:thousand|million|billion)\b)?"
_AMOUNTS = regex(rf"{_AMOUNT}(?:, {_AMOUNT})*,? and {_AMOUNT}")


def completed(question: str, finding: Finding) -> str | None:
    """A reason, a definition or a list of parts runs to the end of its sentence. The reader stops short of it."""
    is_definition = _WANTS_DEFINITION.match(question) and len(finding.value.split()) >= LEAST_DEFINITION
    if not finding.is_prose or not (is_definition or _WANTS_CLAUSE.search(question)):
        return None
    _, value, rest = quote(finding.hit, finding.span).partition(finding.value)
    # Where the question's own words follow, the answer came first in the sentence.
    asked = set(re.findall(r"\w{4,}", question.lower()))
    if asked and 2 * len(asked & set(re.findall(r"\w+", rest.lower()))) > len(asked):
        return None
    whole = (value + rest.partition("; ")[0]).rstrip(".: ")
    return whole if value and len(whole.split()) <= LONGEST else None


def respective(question: str, finding: Finding) -> str | None:
    """In "$2 and $3 in 2020 and 2019, respectively", the figure that goes with the year asked for."""
    sentence, asked = quote(finding.hit, finding.span), set(_YEAR.findall(question))
    if "respectively" not in sentence or len(asked) != 1:
        return None
    years = list(dict.fromkeys(_YEAR.findall(sentence)))
    for run in _AMOUNTS.findall(sentence) if asked <= set(years) else ():
        amounts: list[str] = re.findall(_AMOUNT, run)
        if len(amounts) == len(years) and finding.value in run and not _YEAR.search(run):
            return amounts[years.index(asked.pop())]
    return None
