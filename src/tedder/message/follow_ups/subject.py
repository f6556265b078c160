"""What a conversation has been about, and whether a question leans on that."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tedder.core.answer import without_markers
from tedder.core.regex import regex
from tedder.message.history import Exchange

QUESTION_WORTHS = (1.0, 0.6, 0.35)
ANSWER_WORTH = 0.5
LONGEST_TURN = 300

CORRECTION = regex(
    r"(?:(?:no|oh|oops|sorry|i am sorry|i'm sorry|actually|well|wait)\W+)*"
    r"(?:what )?i (?:meant?|(?:was|am) (?:asking|talking) about)(?: to (?:ask|say))?(?: is| was)?\W+",
    re.IGNORECASE,
)
_POINTS_BACK = regex(
    r"""\b(?:it(?!\ (?:is\ |was\ )?(?:possible|true|safe|necessary|ok|okay|better|worth|legal|takes?|a\ good)\b)
    |its|they|them|their|he|she|him|his|her|this|these|those|that(?=\W*$|\ (?:is|one|mean|work)\b)
    |(?<!is\ )(?<!are\ )there(?!\ (?:is|are)\b)|(?:ones?|too|then)(?=\W*$)
    |others?|another|else|the\ same|also|instead|more\ about)\b
    |^\W*(?:and|but|so|or|if|then|what\ about|how\ about|what\ if)\b""",
    re.IGNORECASE | re.VERBOSE,
)


class Turn(NamedTuple):
    """Something that was said, and how much its words count towards the subject."""

    text: str
    worth: float


def subject_of(history: Sequence[Exchange]) -> list[Turn]:
    """The last question counts most."""
    questions = (each.question for each in reversed(history))
    turns = [Turn(text[:LONGEST_TURN], worth) for text, worth in zip(questions, QUESTION_WORTHS, strict=False)]
    return turns + [Turn(without_markers(each.answer)[:LONGEST_TURN], ANSWER_WORTH) for each in history[-1:]]


def points_back(question: str) -> bool:
    """By its wording. One with few words of its own may lean on the subject too."""
    return bool(CORRECTION.match(question) or _POINTS_BACK.search(question))
