"""A run as one HTML file that needs nothing else."""

import base64
import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from importlib.resources import files

import jinja2

from tedder.core.limits import dollars
from tedder.evals import breakdown
from tedder.evals.comparison import Side, disputed, sides_of
from tedder.evals.experiments.experiment import Findings
from tedder.evals.gate import gate
from tedder.evals.reports.tables import as_table, without_common
from tedder.evals.retrieval import MEASURES, label
from tedder.evals.run import LEVELS, Result, Run
from tedder.evals.targets.documents import is_named
from tedder.store.eval_runs import RunRow

BINS = 16
TOOLS_SHOWN = 14


@dataclass(frozen=True)
class Point:
    """A run in the trend. ``x`` is from 0 to 1, and ``low``, ``y`` and ``high`` are from the top."""

    x: float
    y: float
    low: float
    high: float
    run: RunRow
    score: float


def as_html(
    run: Run,
    trend: tuple[Sequence[RunRow], int],
    baseline: Run | None,
    group: list[Run],
    findings: Findings | None,
    zone: tzinfo,
) -> str:
    """``group`` has the runs of its comparison or experiment, itself among them."""
    folder = files(__package__)
    style, script, template = (folder.joinpath(f"page.{kind}").read_text("utf-8") for kind in ("css", "js", "html"))
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {
        "percent": lambda share: f"{100 * share:.1f}".removesuffix(".0") + "%",
        "moment": lambda time: f"{datetime.fromisoformat(time).astimezone(zone):%Y-%m-%d %H:%M}",
        "number": "{:,.0f}".format,
        "dollars": dollars,
        "duration": breakdown.duration,
        "last_part": breakdown.last_part,
        "json": lambda value: json.dumps(value, indent=1, ensure_ascii=False),
    }
    confusion, seconds = breakdown.confusion(run), breakdown.latencies(run)
    used = Counter(tool for pair in confusion.elements() for tool in pair)
    floor, points = _trend(trend[0])
    found = gate(run, baseline) if baseline else None
    sides = sides_of(group) if len(group) > 1 else []
    others = [("Before", baseline)] if baseline else []
    others += [(side.name, side.run) for side in sides if side.run.id != run.id]
    flips = {flip.case: "worse" for flip in (*found.worse, *found.retrieved_worse)} if found else {}
    flips |= {flip.case: "better" for flip in found.better} if found else {}
    return environment.from_string(template).render(
        run=run,
        zone=zone,
        summary=run.summary(),
        gate=found,
        sides=sides,
        others=others,
        own_name=next((side.name for side in sides if side.run.id == run.id), "Now" if baseline else "Answer"),
        disputed={case.id for case in disputed(group)},
        rulings=_rulings(sides),
        ranks=breakdown.ranks(run),
        left_out=trend[1],
        counterpart=_counterpart,
        is_wanted=lambda source, case: any(is_named(source, name) for name in case.sources),
        measures={name: label(name, run.top_k) for name in MEASURES},
        findings=findings,
        as_table=as_table,
        without_common=without_common,
        flips=flips,
        levels=LEVELS,
        funnel=breakdown.funnel(run),
        tags=breakdown.by_tag(run),
        variants=breakdown.by_variant(run),
        standing=breakdown.standing(run),
        confusion=confusion,
        tools=sorted(tool for tool, _ in used.most_common(TOOLS_SHOWN)),
        points=points,
        floor=floor,
        latency=[breakdown.percentile(seconds, share) for share in (0.5, 0.95, 1)] if seconds else None,
        bins=_bins(seconds),
        why=breakdown.why,
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _counterpart(result: Result, other: Run) -> Result | None:
    """The other run's result for the same case: the same repeat, or else its first."""
    own = other.by_case.get(result.case)
    return (own[result.repeat - 1 :] or own)[0] if own else None


def _rulings(sides: list[Side]) -> dict[str, list[str]]:
    """What a duel's model judge said of each case."""
    found = defaultdict(list)
    for side in sides[1:]:
        a, b = sides[0].name, side.name
        words = {"a_wins": f"Only {a} is right.", "b_wins": f"Only {b} is right."}
        words |= {"both_right": f"{a} and {b} are both right.", "both_wrong": f"{a} and {b} are both wrong."}
        for id, ruling in side.run.details.get("rulings", {}).items():
            found[id].append(words.get(ruling["outcome"]) or f"No verdict on {b}. {ruling.get('why') or ''}")
    return found


def _trend(rows: Sequence[RunRow]) -> tuple[float, list[Point]]:
    """The lowest score on the axis, and the points, oldest first."""
    scored = [(row, row.summary) for row in reversed(rows) if row.summary]
    lowest = min((summary["interval"][0] for _, summary in scored), default=0)
    floor = min(0.8, int(lowest * 5) / 5)
    points = []
    for n, (row, summary) in enumerate(scored):
        y, low, high = ((1 - share) / (1 - floor) for share in (summary["score"], *summary["interval"]))
        points.append(Point((n + 0.5) / len(scored), y, low, high, row, summary["score"]))
    return floor, points


def _bins(seconds: list[float]) -> list[int]:
    counts = Counter(min(BINS - 1, int(BINS * each / (seconds[-1] or 1))) for each in seconds)
    return [counts[n] for n in range(BINS)]
