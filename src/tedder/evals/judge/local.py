"""The default judge. Rules settle what is clear; the local models are asked only about other wordings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tedder.evals.judge.cleanup import cleaned, tidied
from tedder.evals.judge.comparison import Comparison
from tedder.evals.judge.finding import PASS_MARK, Finding, best_of
from tedder.evals.judge.key_points import KeyPoints, is_long, is_one_sentence, key_points
from tedder.evals.judge.languages import language_of
from tedder.evals.judge.refusals import asks_for_refusal, may_decline, tells_anyway, without_refusals
from tedder.evals.judge.semantics import Meaning
from tedder.evals.judge.stance import NEGATORS
from tedder.evals.judge.tokens import tokenize

if TYPE_CHECKING:
    from tedder.models.local import LocalModels

_REFUSALS = ("I cannot answer the question.", "The information is not available.")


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
        usable = {plain: text for text in given if any(map(str.isalnum, plain := cleaned(text)))}
        if not usable:
            return Judgement(None, None, "no expected answer")
        score, reason = self._find(cleaned(question), usable, cleaned(answer), language_of(question, answer))
        if score is None:
            return Judgement(None, None, reason)
        score = round(score, 3)
        return Judgement(score >= PASS_MARK, score, reason)

    def _find(self, question: str, expected: dict[str, str], answer: str, language: str) -> Finding:
        """``expected`` gives each cleaned text as it was written."""
        if not any(map(str.isalnum, answer)):
            return Finding(0.0, "empty answer")
        if answer.casefold() in map(str.casefold, expected):
            return Finding(1.0, "same as the expected answer")
        answer = _without_echo(answer, question)
        if not any(map(str.isalnum, answer)):
            return Finding(0.0, "only repeats the question")
        claims = without_refusals(answer)
        answers = {plain: text for plain, text in expected.items() if not asks_for_refusal(plain)}
        declines = not any(map(str.isalnum, claims))
        findings = []
        if len(answers) < len(expected):
            findings.append(self._as_refusal(question, answer, declines, language))
        # An answer may open as a refusal does, and so may the expected one: "I can't say. It was deleted in May."
        said = answer if not all(map(without_refusals, answers)) else claims
        if answers and any(map(str.isalnum, said)):
            findings.append(self._as_answer(question, answers, said, language))
        return best_of(findings or [Finding(0.0, "declines to answer")])

    def _as_refusal(self, question: str, answer: str, declines: bool, language: str) -> Finding:
        if declines and tells_anyway(answer, question):
            return Finding(None, "declines, but cannot tell whether it then answers all the same")
        if declines:
            return Finding(1.0, "declines, as expected")
        has_negator = any(token.text in NEGATORS for token in tokenize(answer, language))
        if without_refusals(answer).split() == answer.split() and (has_negator or may_decline(answer)):
            meaning = Meaning(self._models, question, answer, language)
            found = meaning.inferences(_REFUSALS) or ["unsure"]
            if "follows" in found and not tells_anyway(answer, question):
                return Finding(0.8, "declines in its own words, as expected")
            if "follows" in found or "unsure" in found:
                return Finding(None, "cannot tell whether it declines")
        return Finding(0.0, "answers, but should have declined")

    def _as_answer(self, question: str, expected: dict[str, str], answer: str, language: str) -> Finding:
        meaning = Meaning(self._models, question, answer, language)
        comparison = Comparison(question, answer, language, meaning)
        short, long = [], []
        for plain, text in expected.items():
            if not is_long(plain):
                short.append(plain)
            elif is_one_sentence(plain) and (fact := comparison.fact_in(plain)):
                short.append(fact)
            else:
                long.append(text)
        findings = [comparison.best(short)] if short else []
        for text in long:
            if not any(finding.passes for finding in findings):
                findings.append(KeyPoints(comparison, meaning).finding(key_points(tidied(text))))
        return best_of(findings)


def _without_echo(answer: str, question: str) -> str:
    """The answer without an opening repeat of the question. A repeat counts only if it ends as a question."""
    words = re.findall(r"\w+", question)
    if not 1 < len(words) < 200:
        return answer
    return re.sub(r"(?i)(?<!\w)" + r"\W{1,4}".join(words) + r"(?:\W{0,2}[?:]|\W{0,4}$)", "", answer).strip()
