"""A run case by case, alone or beside its baseline as the gate compared them."""

from collections.abc import Sequence
from dataclasses import dataclass

from tedder.evals.breakdown import why
from tedder.evals.case import Case
from tedder.evals.gate import Gate
from tedder.evals.run import NOT_RUN, Run

LONGEST_ANSWER = 600
CHANGES = ("worse", "retrieved worse", "better", "not compared", None)
"""In the order in which they are listed."""
_STATUSES = ("failed", "error", "not run", "passed")
_TELLING = {"worse": ("passed", "failed"), "better": ("failed", "passed")}
"""Of a case's several tries, those that show its change: before, and now."""


@dataclass(frozen=True)
class Outcome:
    """One try of a case, and how many of all its tries passed."""

    status: str
    passed: int
    tries: int
    level: str | None
    why: str
    answer: str


@dataclass(frozen=True)
class Entry:
    case: str
    question: str
    expected: dict[str, list[str]]
    """By level."""
    outcomes: list[Outcome]
    change: str | None = None
    note: str = ""


def entries_of(run: Run) -> list[Entry]:
    """The failures first."""
    entries = [_entry(case, [_outcome(run, case)]) for case in run.cases]
    return sorted(entries, key=lambda each: _STATUSES.index(each.outcomes[0].status))


def entries_between(baseline: Run, run: Run, gate: Gate) -> list[Entry]:
    """The cases that both have. Those that the gate lists come first, in its order."""
    listed = zip(CHANGES, (gate.worse, gate.retrieved_worse, gate.better), strict=False)
    flips = {flip.case: (change, flip) for change, own in listed for flip in own}
    entries = []
    for id in dict.fromkeys([*flips, *(case.id for case in run.cases if case.id in baseline.by_id)]):
        change, flip = flips.get(id, (None, None))
        wanted = _TELLING.get(change or "", (None, None))
        outcomes = [_outcome(side, side.by_id[id], it) for side, it in zip((baseline, run), wanted, strict=True)]
        if any(all(each.status == "error" for each in side.by_case[id]) for side in (baseline, run)):
            change = "not compared"
        note = flip.why if flip and change == "retrieved worse" else ""
        entries.append(_entry(run.by_id[id], outcomes, change, note))
    return sorted(entries, key=lambda each: (CHANGES.index(each.change), not each.change and _has_passed(each)))


def _has_passed(entry: Entry) -> bool:
    return entry.outcomes[-1].status == "passed"


def _entry(case: Case, outcomes: Sequence[Outcome], change: str | None = None, note: str = "") -> Entry:
    expected = {"answer": case.good_answers, "tool": case.tool, "sources": case.sources, "resource": case.resource}
    return Entry(case.id, case.question, {name: it for name, it in expected.items() if it}, [*outcomes], change, note)


def _outcome(run: Run, case: Case, wanted: str | None = None) -> Outcome:
    """The try with the wanted status, or else the worst."""
    results = run.by_case[case.id]
    shown = min(results, key=lambda each: (each.status != wanted, _STATUSES.index(each.status)))
    passed = sum(each.status == "passed" for each in results)
    if shown.error == NOT_RUN:
        return Outcome("not run", passed, len(results), None, "", "")
    answer = shown.response.answer[:LONGEST_ANSWER] if shown.response else ""
    return Outcome(shown.status, passed, len(results), shown.level, why(shown, case), answer)
