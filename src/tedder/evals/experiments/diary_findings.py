"""What a diary run shows."""

import statistics
from collections import Counter, defaultdict

from tedder.evals.checks.process import duplicate_tokens
from tedder.evals.experiments.diary import NAMES, POSITIONS, TOKENS_AN_ENTRY
from tedder.evals.experiments.experiment import FAILURES, Chart, Findings, Row, failure_of, grouped, mean
from tedder.evals.reports.charts import Cell, heat_maps, lines
from tedder.evals.run import Result, Run, names_of
from tedder.evals.targets.target import Response
from tedder.models.tokens import likely_tokens

_WORK = ("seconds", "tokens", "quotes", "retrieved_tokens", "share_of_file", "useful_tokens", "duplicate_tokens")


def diary_findings(runs: list[Run]) -> Findings:
    raw = [_raw(name, run, result) for name, run in zip(names_of(runs), runs, strict=True) for result in run.results]
    rows = [_tally(*each) for each in grouped(raw, "target", "dates", "entries", "experiment")]
    placed = [row for row in raw if row["position"]]
    positions = [_tally(*each) for each in grouped(placed, "target", "dates", "entries", "position")]
    work = [_work(*each) for each in grouped(raw, "target", "dates", "entries")]
    correlations = [key | {"r": _correlation(own)} for key, own in grouped(raw, "target", "dates")]
    remarks = [
        f"{_series(each)}: the correlation of size with run time is {each['r']:.2f}."
        for each in correlations
        if each["r"] is not None
    ]
    figures = {"rows": rows, "positions": positions, "work": work, "correlations": correlations}
    named = [row | {"experiment": f"{row['experiment']} {NAMES[row['experiment']]}"} for row in rows]
    tables = {"By experiment": named, "By position": positions, "What an answer took, on average": work}
    return Findings(figures, tables, raw, _charts(rows, positions, work), remarks)


def _raw(target: str, run: Run, result: Result) -> Row:
    case, response = run.by_id[result.case], result.response or Response("")
    facts = {name: case.facts.get(name) for name in ("dates", "entries", "experiment", "position")}
    retrieved = None if response.evidence is None else sum(map(likely_tokens, response.evidence))
    repeated, calls = duplicate_tokens(response), response.tool_calls
    return {
        "target": target,
        **facts,
        "question": case.question,
        "expected": case.expected[0],
        "answer": response.answer,
        "right": result.status == "passed",
        "failure": failure_of(result, case),
        "seconds": response.seconds if result.response else None,
        "tokens": response.tokens,
        "quotes": None if response.evidence is None else len(response.evidence),
        "retrieved_tokens": retrieved,
        "share_of_file": None if retrieved is None else retrieved / (case.facts["entries"] * TOKENS_AN_ENTRY),
        "useful_tokens": None if retrieved is None else max(0, retrieved - (repeated or 0)),
        "duplicate_tokens": repeated,
        "repeated_tool_calls": None if calls is None else len(calls) - len(set(calls)),
        "cost": response.cost,
        "error": result.error,
    }


def _tally(key: Row, own: list[Row]) -> Row:
    failures = Counter(row["failure"] for row in own)
    counts = {"asked": len(own), "right": failures[None], **{kind: failures[kind] for kind in FAILURES}}
    return key | counts | {"seconds": mean([row["seconds"] for row in own])}


def _work(key: Row, own: list[Row]) -> Row:
    costs = [row["cost"] for row in own if row["cost"] is not None]
    figures = {name: mean([row[name] for row in own]) for name in (*_WORK, "repeated_tool_calls")}
    return key | figures | {"cost": sum(costs) / len(costs) if costs else None}


def _correlation(own: list[Row]) -> float | None:
    """Pearson's, over the answers."""
    timed = [row for row in own if row["seconds"] is not None]
    try:
        return round(statistics.correlation([row["entries"] for row in timed], [row["seconds"] for row in timed]), 3)
    except statistics.StatisticsError:
        return None


def _series(row: Row) -> str:
    return f"{row['target']}, dates {'inline' if row['dates'] == 'inline' else 'as headings'}"


def _charts(rows: list[Row], positions: list[Row], work: list[Row]) -> list[Chart]:
    sizes = [f"{size:,}" for size in dict.fromkeys(row["entries"] for row in rows)]

    def panels(tallies: list[Row], label: str) -> dict[str, dict[tuple[str, str], Cell]]:
        found: dict[str, dict[tuple[str, str], Cell]] = defaultdict(dict)
        for row in tallies:
            graded, name = row["asked"] - row["error"], str(NAMES.get(row[label], row[label]))
            cell = Cell(row["right"] / graded, f"{row['right']}/{graded}") if graded else Cell(None, "error")
            found[_series(row)][name, f"{row['entries']:,}"] = cell
        return found

    def series(name: str) -> dict[str, dict[str, float]]:
        found: dict[str, dict[str, float]] = defaultdict(dict)
        for row in (row for row in work if row[name] is not None):
            found[_series(row)][f"{row['entries']:,}"] = row[name]
        return found

    axis = "Entries in the diary"
    by_experiment, by_position = panels(rows, "experiment"), panels(positions, "position")
    drawn = {
        "success": heat_maps("Right answers in a diary of like entries", by_experiment, [*NAMES.values()], sizes, axis),
        "position": heat_maps("Right days, by their place in the diary", by_position, POSITIONS, sizes, axis),
        "time": lines("Seconds for an answer", series("seconds"), sizes, axis),
    }
    retrieved = {
        f"{name}: {kind}": points
        for kind in ("useful", "duplicate")
        for name, points in series(f"{kind}_tokens").items()
    }
    if retrieved:
        drawn["retrieved"] = lines("Tokens retrieved for an answer", retrieved, sizes, axis)
    return [Chart(name, svg) for name, svg in drawn.items()]
