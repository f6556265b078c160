"""What the evals page has the answering processes do."""

import tempfile
from collections import Counter, defaultdict
from dataclasses import asdict, replace
from pathlib import Path

from tedder.app import Tedder
from tedder.core.advice import for_the_web
from tedder.core.errors import UsageError, without_paths
from tedder.evals.api import Evals
from tedder.evals.case_listing import Entry, entries_between, entries_of
from tedder.evals.run import Result, Run
from tedder.server.errors import ApiError
from tedder.server.tasks import without_locations
from tedder.server.web.tasks import Json
from tedder.store.own_suites import own_suite

RUNS_LISTED = 200
RUNS_IN_TREND = 30
PAGE = 50


def eval_runs(tedder: Tedder, _: object) -> Json:
    """By suite and target, each with the trend that its report shows."""
    groups: dict[tuple[str, str], list[Json]] = defaultdict(list)
    with _evals(tedder) as evals:
        for run in evals.runs(RUNS_LISTED):
            groups[run["suite"], run["target"]].append(run)
        suites = [{"runs": runs, "trend": evals.trend(runs[0]["run"], RUNS_IN_TREND)} for runs in groups.values()]
    marked = own_suite(tedder.settings.home, tedder.scope)
    return {"suites": suites, "marked": len(marked.read_bytes().splitlines()) if marked.exists() else 0}


def eval_report(tedder: Tedder, _: object, run: str, baseline: str | None) -> str:
    with _evals(tedder) as evals, tempfile.TemporaryDirectory() as folder:
        before = _run(tedder, evals, baseline) if baseline else None
        evals.report(
            _run(tedder, evals, run), path := Path(folder, "report.html"), baseline=before, zone=tedder.schedule.zone()
        )
        return path.read_text(encoding="utf-8")


def eval_cases(tedder: Tedder, _: object, name: str, offset: int) -> Json:
    with _evals(tedder) as evals:
        run = _run(tedder, evals, name)
    return {"runs": [run.summary()]} | _page(entries_of(run), offset)


def eval_comparison(tedder: Tedder, _: object, before: str, after: str, offset: int) -> Json:
    with _evals(tedder) as evals:
        baseline, run = _run(tedder, evals, before), _run(tedder, evals, after)
        gate = evals.gate(run, baseline)
    entries = entries_between(baseline, run, gate)
    told = {name: getattr(gate, name) for name in ("verdict", "improved", "change", "interval")}
    told |= {"reason": for_the_web(gate.reason), "notes": list(map(for_the_web, gate.notes))}
    told |= {"retrieval": list(map(asdict, gate.retrieval))}
    changes = Counter(each.change for each in entries if each.change)
    return {"runs": [baseline.summary(), run.summary()], "gate": told, "changes": changes} | _page(entries, offset)


def _page(entries: list[Entry], offset: int) -> Json:
    shown = list(map(asdict, entries[offset : offset + PAGE]))
    return {"cases": shown, "offset": offset, "size": PAGE, "total": len(entries)}


def _run(tedder: Tedder, evals: Evals, name: str) -> Run:
    """Without the server's paths, or advice for its terminal."""
    try:
        run = evals.get(name)
    except UsageError:
        raise ApiError(404, "That run was removed, or is someone else's. Choose one from the list.") from None
    results = list(map(Result.from_json, without_locations([each.to_json() for each in run.results], tedder)))
    for result in results:
        result.error = result.error and _told(result.error)
    stopped, notes = run.details.get("stopped"), run.details.get("notes", [])
    details = run.details | {"stopped": stopped and _told(stopped), "notes": list(map(_told, notes))}
    return replace(run, results=results, details=details)


def _told(text: str) -> str:
    return for_the_web(without_paths(text))


def _evals(tedder: Tedder) -> Evals:
    return Evals(channel=tedder.scope.channel, **replace(tedder.settings, user=tedder.scope.user).as_arguments())
