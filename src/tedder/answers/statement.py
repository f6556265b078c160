"""When a candidate is good enough to be given, and how its doubts are put."""

from collections.abc import Sequence
from dataclasses import replace

from tedder.answers.candidate import Candidate, Standing
from tedder.core.answer import Answer
from tedder.core.doubt import Doubt

LEAST_FOR_FIGURE = 0.4
LEAST_FOR_QUOTE = 0.15
"""A reader can judge a quotation, but has to trust a figure."""
LEAST_AS_FACT = 0.5
"""Below this, an answer is only offered."""
LEAST_FOR_STEPS = 0.35
LEAST_FOR_TEXT = 0.6
"""Any other stretch of text needs more, since text on the subject is so easily found."""
LEAST_FOR_EXACT = 0.7
WEAK = Doubt("weak", "the evidence for it is thin")
LOOSE = Doubt("weak", "its words fit the table only loosely")


def will_do(candidate: Candidate) -> bool:
    least = candidate.least or (LEAST_FOR_FIGURE if candidate.is_from_records else LEAST_FOR_QUOTE)
    return candidate.standing == Standing.FINAL or candidate.confidence >= least


def rank(candidate: Candidate) -> tuple[bool, Standing, float]:
    """The best is the greatest."""
    return will_do(candidate), candidate.standing, candidate.confidence


def stated(chosen: Candidate) -> Answer:
    """Its doubts come first in the reply. Only a count with none is exact."""
    answer, doubts = replace(chosen.answer, confidence=round(chosen.confidence, 3)), chosen.doubts
    least = LEAST_FOR_EXACT if answer.query else LEAST_AS_FACT
    if not doubts and chosen.standing != Standing.FINAL and chosen.confidence < least:
        doubts = [LOOSE if answer.query else WEAK]
    if doubts and answer.status == "answered":
        answer.doubts, answer.exact = [doubt.text for doubt in doubts], False
        answer.answer = f"{doubtful_opening(answer)}\n{answer.answer}"
    return answer


def doubtful_opening(answer: Answer) -> str:
    if answer.query:
        return f"{not_exact(answer.doubts)} As far as I could read the question:"
    return f"I am not sure, because {'; and '.join(answer.doubts)}. Perhaps:"


def not_exact(doubts: Sequence[str]) -> str:
    return f"Not exact, because {'; and '.join(doubts)}."
