"""Judge answers that were given elsewhere, and see how well the judge agrees with people."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tedder.core.errors import UsageError
from tedder.evals.case import Case
from tedder.evals.checks.check import Check, Verdict
from tedder.evals.grader import verdict_of
from tedder.evals.placeholders import as_text
from tedder.evals.pool import Pool
from tedder.evals.resources import Bench
from tedder.evals.statistics import Interval, kappa, score_interval
from tedder.evals.suites.cases import field_named, history_of, texts_of
from tedder.evals.suites.records import Record
from tedder.evals.targets.target import Response

LABELS = ("human", "label", "correct")
_WORST_FIRST = ("failed", "error", "not observed", "passed")
_TRUTHS = dict.fromkeys(("true", "yes", "y", "1", "pass", "correct", "right", "wahr"), True)
_TRUTHS |= dict.fromkeys(("false", "no", "n", "0", "fail", "incorrect", "wrong", "falsch"), False)


@dataclass
class Judged:
    """``correct`` is None where the judge could not tell. ``error`` is set for a line that could not be read."""

    line: int
    correct: bool | None = None
    score: float | None = None
    reason: str = ""
    label: bool | None = None
    error: str | None = None


@dataclass(frozen=True)
class Agreement:
    """An answer that the judge could not judge counts against it."""

    labelled: int
    agreement: float
    interval: Interval
    kappa: float | None
    false_passes: int
    false_fails: int
    unjudged: int
    disagreements: list[int]
    """Their lines."""


async def judge_all(
    records: Sequence[Record | UsageError], checks: list[Check], bench: Bench, pool: Pool
) -> list[Judged]:
    judged = [Judged(getattr(record, "line", 0)) for record in records]

    async def judge(number: int) -> None:
        record, own = records[number], judged[number]
        try:
            if isinstance(record, UsageError):
                raise record
            case, response, own.label = _parts(record)
        except UsageError as error:
            own.error = str(error)
            return
        verdicts = [await _verdict(check, case, response) for check in checks]
        worst = min(verdicts, key=lambda each: (_WORST_FIRST.index(each.outcome), each.score))
        own.correct = {"passed": True, "failed": False}.get(worst.outcome)
        own.score, own.reason = worst.score, worst.reason

    await pool.each(range(len(records)), judge)
    return judged


async def _verdict(check: Check, case: Case, response: Response) -> Verdict:
    if check.needs_expected and not case.expected:
        return Verdict("error", reason="Nothing is expected.")
    return await verdict_of(check, case, response)


def _parts(record: Record) -> tuple[Case, Response, bool | None]:
    fields: dict[str, Any] = {name.strip().lower(): value for name, value in record.items()}
    if "answer" not in fields:
        raise record.mistake('It has no answer. Give {"question": ..., "expected": ..., "answer": ...}.')
    answer = fields.pop("answer")
    case = Case("", as_text(fields.get("question")), context=as_text(fields.get("context")))
    try:
        given = ((name, value) for name, value in fields.items() if field_named(name) == ("expected", True))
        case.expected = [text for name, value in given for text in texts_of(value, name)]
        told = ((name, value) for name, value in fields.items() if field_named(name) == ("history", True))
        case.history = [turn for name, value in told for turn in history_of(value, name)]
        evidence = texts_of(fields.get("evidence"), "evidence") or None
    except UsageError as error:
        raise record.mistake(str(error)) from None
    label = next((as_text(fields[name]).strip().lower() for name in LABELS if name in fields), "")
    if label and label not in _TRUTHS:
        raise record.mistake(f"Its label is {label[:40]!r}. Give true or false.")
    text = "; ".join(map(as_text, answer)) if isinstance(answer, list) else as_text(answer)
    return case, Response(text.encode("utf-8", "replace").decode(), evidence=evidence), _TRUTHS.get(label)


def agreement(judged: Sequence[Judged]) -> Agreement | None:
    labelled = [each for each in judged if each.label is not None]
    if not labelled:
        return None
    agrees = [each.correct == each.label for each in labelled]
    pairs = [(each.correct, bool(each.label)) for each in labelled if each.correct is not None]
    return Agreement(
        len(labelled),
        sum(agrees) / len(labelled),
        score_interval(range(len(labelled)), agrees),
        kappa(pairs),
        pairs.count((True, False)),
        pairs.count((False, True)),
        len(labelled) - len(pairs),
        [each.line for each in labelled if each.correct != each.label],
    )
