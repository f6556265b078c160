"""Runs as they are stored, and as files."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from tedder.core.errors import UsageError
from tedder.core.scope import Scope
from tedder.documents.user_files import read_text
from tedder.evals.case import Case
from tedder.evals.run import NOT_RUN, Result, Run
from tedder.store.eval_runs import EvalRuns, RunRow

FILE_FORMAT = 1
RUNS_SEARCHED = 10_000
NEWEST = "last"
_BRIEF = ("origin", "conversation", "sources", "history", "lead_in")


class History:
    def __init__(self, runs: EvalRuns, scope: Scope) -> None:
        self._runs, self._scope = runs, scope

    def start(self, run: Run) -> Run:
        row = RunRow(run.id, run.time, run.suite, run.target, run.details, None)
        self._runs.create(self._scope, row, list(map(_case_json, run.cases)))
        return run

    def update(self, run: Run) -> None:
        self._runs.update(self._scope, run.id, run.details, run.summary())

    def get(self, name: str) -> Run:
        """By its id, or ``last``."""
        found = self._runs.get(self._scope, None if name == NEWEST else name)
        if found is None:
            raise UsageError(f"There is no run {name!r}. `tedder eval runs` lists them.")
        row, cases, results = found
        return Run(*row[:4], list(map(Case.from_stored, cases)), list(map(Result.from_json, results)), row.details)

    def find(self, given: "Run | str | Path") -> Run:
        """A stored run, or one that was exported."""
        if isinstance(given, Run):
            return given
        return from_file(Path(given)) if isinstance(given, Path) or Path(given).suffix else self.get(given)

    def group(self, run: Run) -> list[Run]:
        """The stored runs of its experiment or comparison, in the order of their targets, or else the run alone."""
        group = _group_of(run.details)
        rows = self._runs.recent(self._scope, RUNS_SEARCHED, suite=run.suite) if group else []
        return [self.get(row.id) for row in reversed(rows) if _group_of(row.details) == group] or [run]

    def recent(self, limit: int, summed: bool = True, **alike: str) -> list[RunRow]:
        """The newest first. A run that is under way, or was killed, is summed up as it stands."""
        rows = self._runs.recent(self._scope, limit, **alike)
        return list(map(self._summed, rows)) if summed else rows

    def trend(self, run: Run, limit: int) -> tuple[list[RunRow], int]:
        """The newest scores up to this run that measure the same thing, and how many other runs were passed over."""
        rows = self.recent(10 * limit, summed=False, suite=run.suite, target=run.target)
        earlier = [row for row in rows if row.time <= run.time]
        alike = [self._summed(row) for row in earlier if _setup_of(row.details) == _setup_of(run.details)]
        scored = [row for row in alike if row.summary and row.summary["score"] is not None]
        return scored[:limit], len(earlier) - len(scored)

    def _summed(self, row: RunRow) -> RunRow:
        """A stored summary with cases still to do may be behind the results."""
        is_current = row.summary and not (row.summary.get("not_run") or row.summary.get("stopped"))
        return row if is_current else row._replace(summary=self.get(row.id).summary())


def to_json(run: Run, brief: bool) -> str:
    """One case or result a line, so that a file in git changes by lines. A brief one has only what a gate needs."""
    cases, results = run.cases, [result.to_json() for result in run.results]
    if brief:
        cases = [
            Case(case.id, case.question, case.good_answers, **{name: getattr(case, name) for name in _BRIEF})
            for case in cases
        ]
        results = [
            {name: each[name] for name in ("case", "repeat", "status", "level", "retrieval") if each[name]}
            for each in results
            if each["error"] != NOT_RUN
        ]
    head = {"format": FILE_FORMAT, "summary": run.summary(), "details": run.details}
    lists = {"cases": list(map(_case_json, cases)), "results": results}
    parts = [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in head.items()]
    parts += [f'"{name}": [\n' + ",\n".join(map(json.dumps, entries)) + "\n]" for name, entries in lists.items()]
    return "{\n" + ",\n".join(parts) + "\n}\n"


def from_file(path: Path) -> Run:
    text = read_text(path)
    try:
        data = json.loads(text)
        if data["format"] > FILE_FORMAT:
            raise UsageError(f"{path} was written by a newer Tedder. Upgrade.")
        id, time, suite, target = (data["summary"][name] for name in ("run", "time", "suite", "target"))
        results = list(map(Result.from_json, data["results"]))
        if not data["cases"] or any(result.status not in ("passed", "failed", "error") for result in results):
            raise ValueError
        return Run(id, time, suite, target, list(map(Case.from_stored, data["cases"])), results, data["details"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UsageError(f"{path} is no exported run. Write one with `tedder eval export RUN FILE.json`.") from None


def _case_json(case: Case) -> dict[str, Any]:
    own = {name: value for name, value in vars(case).items() if value and name not in ("checks", "extra", "place")}
    references = [vars(replace(each, embedder="", embedding="")) for each in case.references]
    return own | ({"references": references} if references else {})


def _group_of(details: dict[str, Any]) -> Any:
    return (details.get("experiment") or details.get("comparison") or {}).get("group")


def _setup_of(details: dict[str, Any]) -> Any:
    """The target's settings, the cases, and how they were graded."""
    options = details.get("options", {})
    grading = [options.get(name) for name in ("judge", "tags", "subset", "top_k")]
    return details.get("setup"), details.get("checks"), grading, details.get("experiment", {}).get("settings")
