"""What the evals page has the answering processes do."""

import tempfile
from dataclasses import replace
from pathlib import Path

from tedder.app import Tedder
from tedder.core.errors import UsageError
from tedder.evals.api import Evals
from tedder.server.web.tasks import Json

MOST_COMPARED = 500


def eval_runs(tedder: Tedder, _: object) -> list[Json]:
    with _evals(tedder) as evals:
        return evals.runs(200)


def eval_report(tedder: Tedder, _: object, run: str) -> str:
    with _evals(tedder, run) as evals, tempfile.TemporaryDirectory() as folder:
        evals.report(run, path := Path(folder, "report.html"))
        return path.read_text(encoding="utf-8")


def eval_comparison(tedder: Tedder, _: object, before: str, after: str) -> Json:
    """The cases that differ come first."""
    with _evals(tedder, before, after) as evals:
        runs = [evals.get(before), evals.get(after)]
        gate = evals.gate(runs[1], runs[0])
    cases: list[Json] = []
    for case in (each for each in runs[1].cases if each.id in runs[0].by_id):
        sides = []
        for results in (run.by_case[case.id] for run in runs):
            worst = next((each for each in results if each.status != "passed"), results[0] if results else None)
            text = worst and (worst.error or (worst.response and worst.response.answer))
            sides.append({"status": worst.status if worst else "not run", "answer": (text or "")[:600]})
        cases.append({"question": case.question, "sides": sides, "differs": sides[0]["status"] != sides[1]["status"]})
    cases.sort(key=lambda each: not each["differs"])
    return {
        "runs": [run.summary() for run in runs],
        "verdict": gate.verdict,
        "reason": gate.reason,
        "cases": cases[:MOST_COMPARED],
        "total": len(cases),
    }


def _evals(tedder: Tedder, *runs: str) -> Evals:
    if not all(each.isascii() and each.replace("-", "").isalnum() for each in runs):  # Evals would take a path.
        raise UsageError("That is no id of a run. Choose one from the list.")
    return Evals(**replace(tedder.settings, user=tedder.scope.user).as_arguments())
