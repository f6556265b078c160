"""Runs for someone who may not use the machine: their cases go to Tedder, as them, and reach no code, file or host."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from tedder.core.errors import UsageError
from tedder.core.limits import Limits
from tedder.core.regex import regex
from tedder.evals.api import Evals, open_tedder
from tedder.evals.checks.registry import NAMES, is_own_code, names_a_model
from tedder.evals.conversations import unfolded
from tedder.evals.formats.detect import HEADINGS
from tedder.evals.formats.imported import WORKBOOKS
from tedder.evals.resources import Bench
from tedder.evals.run import Run
from tedder.evals.session import Options, run_suite
from tedder.evals.suites.records import Record, read_file
from tedder.evals.suites.suite import Suite
from tedder.store.source import Selection

ENDINGS = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".yaml", ".yml", *WORKBOOKS)
MOST_RESULTS = 5000
_KEYS = ("name", "cases", "checks")
_PLAIN_CHECK = regex(rf"(?:{'|'.join(NAMES)})(?:=[\d.]+%?)?|(?:regex|contains|not_contains)=[^\[].*", re.DOTALL)
"""The names of checks that say all there is to them."""


def suite_in(path: Path) -> Suite:
    """Of this one file. What would lead to another is refused before it is followed."""
    top = None if path.suffix.lower() in WORKBOOKS else read_file(path, HEADINGS)
    if isinstance(top, Record):
        if others := [key for key in top if key not in _KEYS and (key, top[key]) != ("target", "tedder")]:
            why = "A run from here puts the cases to Tedder, which answers from your sources"
            raise top.mistake(f"{why}. Remove {others[0]!r}, and keep only {', '.join(_KEYS)}.", others[0])
        if not isinstance(top.get("cases", []), list):
            raise top.mistake("The cases must stand in this file. Upload the file that holds them.", "cases")
    read = Suite.read(path)
    return Suite(read.name, read.cases, checks=read.checks, checks_place=read.checks_place, notes=read.notes)


def suite_of(run: Run) -> Suite:
    """Its cases, each with the checks that it had."""
    if "experiment" in run.details:
        raise UsageError("That run is an experiment, whose texts are not kept. Choose another.")
    if specs := run.details.get("specs"):
        cases = [replace(case, checks=specs["cases"].get(case.id, [])) for case in run.cases]
        return Suite(run.suite, cases, checks=specs["suite"])
    if other := [name for name in run.details.get("checks", ()) if not _PLAIN_CHECK.fullmatch(name)]:
        raise UsageError(f"That run's check {other[0][:60]!r} cannot be made again from here. Upload its suite.")
    used = {id: [check["name"] for each in own for check in each.checks] for id, own in run.by_case.items()}
    given = run.details.get("options", {}).get("checks", [])
    return Suite(run.suite, [replace(case, checks=list(dict.fromkeys(used[case.id])) or given) for case in run.cases])


class ConfinedEvals(Evals):
    async def run_confined(self, suite: Suite, repeats: int, on_progress: Callable[[str, int, int], None]) -> Run:
        """Within the user's own budgets. Once it has begun, ``on_progress`` gets its id, what is done, and of how much.

        If its task is cancelled, the run is stored as stopped.
        """
        cases = unfolded(suite.cases)
        specs = {"suite": suite.checks, "cases": {case.id: case.checks for case in cases if case.checks}}
        for place, checks in [(suite.checks_place, suite.checks), *((case.place, case.checks) for case in cases)]:
            _require_built_in(checks, place or suite.name)
        if len(cases) * repeats > MOST_RESULTS:
            raise UsageError(f"A run from here may ask {MOST_RESULTS:,} questions, with its repeats. Ask fewer.")
        if not (any(case.context for case in cases) or self._store.sources.find(self.scope, Selection())):
            raise UsageError("There is nothing to answer from yet. Add files under Sources.")

        def progress(_: str, done: int = 0, total: int = 0) -> None:
            if bench.run_id:
                on_progress(bench.run_id, done, total)

        bench = Bench(self._store, self.settings, self.scope, Limits(), progress)
        options = Options(target="tedder", repeats=repeats)
        return await run_suite(suite, options, bench, self._history, _open_without_rights, about={"specs": specs})


def _open_without_rights(**settings: Any) -> Any:
    tedder = open_tedder(**settings)
    tedder.is_admin = False
    return tedder


def _require_built_in(checks: list[Any], place: str) -> None:
    for spec in checks:
        try:
            is_barred = is_own_code(spec) or names_a_model(spec)
        except UsageError as error:
            raise UsageError(f"{place}: {error}") from None
        if is_barred:
            raise UsageError(f"{place}: A run from here may not name code, a model or an address. Remove that check.")
