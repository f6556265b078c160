"""Hold an answer against a long expected answer, point by point."""

import re
from collections.abc import Sequence

from tedder.core.regex import regex
from tedder.evals.judge import figures, roles, stance
from tedder.evals.judge.cleanup import cleaned, sentences_of
from tedder.evals.judge.comparison import Comparison
from tedder.evals.judge.expected import ExpectedAnswer
from tedder.evals.judge.finding import PASS_MARK, Finding
from tedder.evals.judge.overlap import Alignment
from tedder.evals.judge.semantics import Inference, Meaning
from tedder.evals.judge.tokens import Token

LONG_SENTENCE = 12
LONG_TEXT = 10
"""Words from which one sentence, and several, are taken point by point."""
SHORTEST_POINT = 3
SHORTEST_CLAUSE = 4
MOST_POINTS = 40
SURE_BY_WORDS = 0.9
MOST_OF_A_POINT = 0.7

_JOINT = regex(r"; |,? (?:because|weil|parce que|porque) |, (?:and|but|so|while|whereas|und|aber|et|mais|pero) ")
_YES_OR_NO = regex(r"\A(yes|no)[.,;:] ", re.IGNORECASE)
_SCRIPT_WORD = regex(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+")
_FAULTS: dict[Inference, str] = {
    "contradicted": "contradicts",
    "unsaid": "lacks",
    "unsure": "cannot tell whether it has",
}


def is_long(expected: str) -> bool:
    if _length(expected) < LONG_TEXT:
        return False
    whole = [each for each in _sentences(expected) if _length(each) >= SHORTEST_POINT]
    return len(whole) > 1 or (bool(whole) and _length(expected) >= LONG_SENTENCE)


def key_points(expected: str) -> list[str]:
    """Its sentences, lines and main clauses. An opening yes or no is a point of its own."""
    return [clause for sentence in _sentences(_YES_OR_NO.sub(r"\1!\n", expected)) for clause in _clauses(sentence)]


def is_one_sentence(text: str) -> bool:
    return len(_sentences(text)) == 1


class KeyPoints:
    """Every point must be there. Words settle those that are copied, and the entailer the others."""

    def __init__(self, comparison: Comparison, meaning: Meaning) -> None:
        self._comparison, self._meaning = comparison, meaning

    def finding(self, points: list[str]) -> Finding:
        if len(points) > MOST_POINTS:
            return Finding(None, f"the expected answer has more than {MOST_POINTS} points; use a rubric")
        phrases = [ExpectedAnswer(point, self._comparison.tokens(cleaned(point))) for point in points]
        yes, said = stance.said_yes(phrases[0].tokens), stance.said_yes(self._comparison.answer)
        if None not in (yes, said) and yes != said:
            return Finding(0.0, f"says {'yes' if said else 'no'}")
        phrases = [each for each in phrases if each.content and (yes is None or len(each.tokens) > 1)]
        expected = [token for phrase in phrases for token in phrase.tokens]
        found = [self._by_rules(phrase, expected) for phrase in phrases]
        if "contradicted" not in found:
            read = iter(self._by_meaning([each for each, own in zip(phrases, found, strict=True) if own is None]))
            found = [own or next(read) for own in found]
        return _summed_up([each.text for each in phrases], found)

    def _by_rules(self, phrase: ExpectedAnswer, expected: Sequence[Token]) -> Inference | None:
        answer = self._comparison.answer
        places = phrase.places_in(answer)
        if any(_opens_clause(answer, place[0]) and not stance.is_negated(answer, *place) for place in places):
            return "follows"
        others = [t for t in answer if t.kind != "word" and not any(figures.same_figure(own, t) for own in expected)]
        for wanted in (phrase.tokens[place] for place in phrase.figures):
            is_stated = any(figures.same_figure(wanted, token) for token in answer)
            if not is_stated and any(figures.is_rival(wanted, token) or _is_alike(wanted, token) for token in others):
                return "contradicted"
        return "contradicted" if not places and roles.is_exchanged(phrase, answer) else None

    def _by_meaning(self, phrases: list[ExpectedAnswer]) -> list[Inference]:
        if not phrases:
            return []
        found = self._meaning.inferences([each.text for each in phrases], after_question=True)
        if found is None:
            return [self._by_words(phrase) for phrase in phrases]
        # The entailer misses a point for want of any detail, which may not matter if most of it is there.
        return [
            "unsure" if own == "unsaid" and self._cover(phrase) >= MOST_OF_A_POINT else own
            for phrase, own in zip(phrases, found, strict=True)
        ]

    def _cover(self, phrase: ExpectedAnswer) -> float:
        return Alignment(phrase, self._comparison.answer).overlap().cover

    def _by_words(self, phrase: ExpectedAnswer) -> Inference:
        """With no entailer, a point in other words can be neither passed nor failed."""
        found = self._comparison.best([cleaned(phrase.text)])
        if found.score is not None and found.score >= SURE_BY_WORDS:
            return "follows"
        return "unsaid" if found.score is not None and found.score < PASS_MARK / 2 else "unsure"


def _summed_up(points: list[str], found: list[Inference | None]) -> Finding:
    for fault, words in _FAULTS.items():
        if fault in found:
            score = {"contradicted": 0.0, "unsaid": PASS_MARK * found.count("follows") / len(found)}.get(fault)
            return Finding(score, f"{words} the point: {points[found.index(fault)][:200]}")
    return Finding(1.0, "has every expected point") if found else Finding(None, "no expected point can be read")


def _opens_clause(answer: Sequence[Token], first: int) -> bool:
    """Whether nothing before the words could qualify them, as "It is a myth that" does."""
    before = answer[first - 1] if first else None
    return before is None or before.clause != answer[first].clause or before.text in ("and", "und")


def _is_alike(wanted: Token, given: Token) -> bool:
    """Whether it is the same number in another unit, such as 30 weeks for 30 days."""
    return wanted.kind == given.kind == "number" and wanted.value == given.value and not given.is_asked


def _sentences(text: str) -> list[str]:
    """Without those that only lead in to a list."""
    return [each for each in sentences_of(text) if not each.endswith(":")]


def _clauses(sentence: str) -> list[str]:
    """The end of a list, as in "rye, spelt, and oats", is no clause."""
    clauses, start = [], 0
    for joint in _JOINT.finditer(sentence):
        if min(_length(sentence[start : joint.start()]), _length(sentence[joint.end() :])) >= SHORTEST_CLAUSE:
            clauses.append(sentence[start : joint.start()])
            start = joint.end()
    return [*clauses, sentence[start:]]


def _length(text: str) -> int:
    return len(_SCRIPT_WORD.findall(text))
