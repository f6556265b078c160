"""The default judge. Rules settle what is clear; the local models are asked only about other wordings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tedder.evals.judge.cleanup import cleaned
from tedder.evals.judge.comparison import PASS_MARK, Comparison, Finding
from tedder.evals.judge.semantics import Meaning
from tedder.evals.judge.stance import without_refusals
from tedder.text.language import ENGLISH, GERMAN, detect_language

if TYPE_CHECKING:
    from tedder.models.local import LocalModels


@dataclass(frozen=True)
class Judgement:
    """A verdict. ``correct`` is whether ``score``, from 0 to 1, is 0.5 or more; both are None if there is none."""

    correct: bool | None
    score: float | None
    reason: str


class LocalJudge:
    """Judges an answer by rules and the local models. It keeps nothing between cases, so threads may share it."""

    def __init__(self, models: LocalModels) -> None:
        self._models = models

    def judge(self, question: str, expected: Sequence[str], answer: str) -> Judgement:
        """Judge an answer. Any one of ``expected`` is acceptable."""
        given = [expected] if isinstance(expected, str) else expected
        usable = [text for text in dict.fromkeys(map(cleaned, given)) if any(map(str.isalnum, text))]
        if not usable:
            return Judgement(None, None, "no expected answer")
        score, reason = self._find(cleaned(question), usable, cleaned(answer))
        score = round(score, 3)
        return Judgement(score >= PASS_MARK, score, reason)

    def _find(self, question: str, expected: list[str], answer: str) -> Finding:
        if not any(map(str.isalnum, answer)):
            return Finding(0.0, "empty answer")
        if answer.casefold() in map(str.casefold, expected):
            return Finding(1.0, "same as the expected answer")
        answer = _without_echo(answer, question)
        if not any(map(str.isalnum, answer)):
            return Finding(0.0, "only repeats the question")
        claims = without_refusals(answer)
        answers = [text for text in expected if without_refusals(text)]
        if not any(map(str.isalnum, claims)):
            is_expected = len(answers) < len(expected)
            return Finding(1.0, "declines, as expected") if is_expected else Finding(0.0, "declines to answer")
        if not answers:
            return Finding(0.0, "answers, but should have declined")
        language = GERMAN if GERMAN in (detect_language(question), detect_language(claims[:1000])) else ENGLISH
        comparison = Comparison(question, claims, language, Meaning(self._models, question, claims, language))
        return comparison.best(answers)


def _without_echo(answer: str, question: str) -> str:
    """The answer without an opening repeat of the question. A repeat counts only if it ends as a question."""
    words = re.findall(r"\w+", question)
    if not 1 < len(words) < 200:
        return answer
    return re.sub(r"(?i)(?<!\w)" + r"\W{1,4}".join(words) + r"(?:\W{0,2}[?:]|\W{0,4}$)", "", answer).strip()
