"""What a needles run shows."""

from collections import defaultdict
from collections.abc import Callable

from tedder.evals.experiments.experiment import Chart, Findings, Row, failure_of, grouped
from tedder.evals.experiments.needles import found_in, needles_label
from tedder.evals.reports.charts import Cell, heat_maps, lines
from tedder.evals.run import Result, Run, names_of
from tedder.evals.statistics import score_interval

EFFECTIVE = 0.85
"""The share of the needles that must be found, at a length and at all shorter ones."""
AXIS = "Length of the text, in tokens"

Panels = dict[str, dict[tuple[str, str], Cell]]


def needle_findings(runs: list[Run]) -> Findings:
    rows = [_row(name, run, result) for name, run in zip(names_of(runs), runs, strict=True) for result in run.results]
    shares = [key | _share(own) for key, own in grouped(rows, "target", "task", "needles", "length")]
    shares.sort(key=lambda row: (names_of(runs).index(row["target"]), row["task"] != "retrieval", row["needles"]))
    effective = _effective(shares)
    raw = [
        {name: value for name, value in row.items() if name not in ("found", "positions")}
        | {"needle": n + 1, "position": position, "found": row["found"][n] if row["found"] else None}
        for row in rows
        for n, position in enumerate(row["positions"])
    ]
    brief = [{name: value for name, value in row.items() if name != "answer"} for row in rows]
    tables = {"Needles found": shares, f"Effective context: the longest text with {EFFECTIVE:.0%} found": effective}
    return Findings({"rows": brief, "shares": shares, "effective": effective}, tables, raw, _charts(rows, shares))


def _row(target: str, run: Run, result: Result) -> Row:
    """An error has nothing in ``found``: it is no miss."""
    case, response = run.by_id[result.case], result.response
    facts = {name: case.facts[name] for name in ("length", "needles", "task", "depth", "replicate", "positions")}
    found = found_in(response.answer, case.facts) if response and result.status != "error" else []
    spent = {name: getattr(response, name, None) for name in ("seconds", "tokens", "cost", "answer")}
    return {
        "target": target,
        **facts,
        "found": found,
        "failure": failure_of(result, case),
        "error": result.error,
        **spent,
    }


def _share(rows: list[Row]) -> Row:
    """The needles of one text are a cluster."""
    found = [each for row in rows for each in row["found"]]
    interval = score_interval([n for n, row in enumerate(rows) for _ in row["found"]], found)
    share = round(sum(found) / len(found), 4) if found else None
    return {
        "found": sum(found),
        "of": len(found),
        "share": share,
        "interval": list(interval),
        "errors": sum(not row["found"] for row in rows),
    }


def _effective(shares: list[Row]) -> list[Row]:
    longest: dict[tuple[str, str, int], int] = {}
    ended = set()
    for row in shares:
        key = row["target"], row["task"], row["needles"]
        longest.setdefault(key, 0)
        if row["share"] is None:  # Only errors, which are no misses.
            continue
        if row["share"] < EFFECTIVE:
            ended.add(key)
        elif key not in ended:
            longest[key] = row["length"]
    return [
        dict(zip(("target", "task", "needles", "tokens"), (*key, length), strict=True))
        for key, length in longest.items()
    ]


def _panels(rows: list[Row], cells_of: Callable[[Row], list[tuple[str, list[bool]]]]) -> Panels:
    gathered: dict[str, dict[tuple[str, str], list[bool]]] = defaultdict(lambda: defaultdict(list))
    for row in sorted(rows, key=lambda row: row["needles"]):
        for label, found in cells_of(row):
            gathered[f"{row['target']}, {needles_label(row['needles'])}"][label, f"{row['length']:,}"] += found
    return {
        name: {
            key: Cell(sum(own) / len(own), f"{sum(own) / len(own):.0%}") if own else Cell(None, "error")
            for key, own in cells.items()
        }
        for name, cells in gathered.items()
    }


def _charts(rows: list[Row], shares: list[Row]) -> list[Chart]:
    lengths = [f"{length:,}" for length in sorted({row["length"] for row in rows})]
    task = "retrieval" if any(row["task"] == "retrieval" for row in rows) else "reasoning"
    most = max(row["needles"] for row in rows)
    own = [row for row in rows if row["task"] == task]
    depths = [f"from {depth:g}%" for depth in sorted({row["depth"] for row in rows})]
    by_depth = _panels(own, lambda row: [(f"from {row['depth']:g}%", row["found"])])
    fullest = [row for row in own if row["needles"] == most]
    by_needle = _panels(fullest, lambda row: [(f"needle {n + 1}", row["found"][n : n + 1]) for n in range(most)])

    def curves(chosen: list[Row], name_of: Callable[[Row], str]) -> dict[str, dict[str, tuple[float, float, float]]]:
        found: dict[str, dict[str, tuple[float, float, float]]] = defaultdict(dict)
        for row in (row for row in chosen if row["share"] is not None):
            found[name_of(row)][f"{row['length']:,}"] = (row["share"], *row["interval"])
        return found

    tasks = curves([row for row in shares if row["needles"] == most], lambda row: f"{row['target']}: {row['task']}")
    reach = {(row["target"], row["needles"]): row["tokens"] for row in _effective(shares) if row["task"] == task}

    def with_reach(row: Row) -> str:
        tokens = reach[row["target"], row["needles"]]
        return f"{row['target']}, {needles_label(row['needles'])}: " + (f"{tokens:,} tokens" if tokens else "none")

    counts = curves([row for row in shares if row["task"] == task], with_reach)
    return [
        Chart("depth", heat_maps(f"Needles found, by the first one's depth ({task})", by_depth, depths, lengths, AXIS)),
        Chart(
            "needle",
            heat_maps(
                f"Each needle, from the shallowest to the deepest ({task})",
                by_needle,
                [f"needle {n + 1}" for n in range(most)],
                lengths,
                AXIS,
            ),
        ),
        Chart(
            "tasks",
            lines(f"Retrieval against reasoning, with {needles_label(most)}", tasks, lengths, AXIS, shares=True),
        ),
        Chart(
            "context", lines(f"Effective context length ({task})", counts, lengths, AXIS, shares=True, bar=EFFECTIVE)
        ),
    ]
