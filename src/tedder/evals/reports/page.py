"""A run as one HTML file that needs nothing else."""

import base64
import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

import jinja2

from tedder.core.limits import dollars
from tedder.evals import breakdown
from tedder.evals.experiments.experiment import Findings
from tedder.evals.gate import Gate
from tedder.evals.reports.tables import as_table
from tedder.evals.run import LEVELS, Run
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


def as_html(run: Run, earlier: Sequence[RunRow], gate: Gate | None, findings: Findings | None = None) -> str:
    folder = files(__package__)
    style, script, template = (folder.joinpath(f"page.{kind}").read_text("utf-8") for kind in ("css", "js", "html"))
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {
        "percent": lambda share: f"{100 * share:.1f}".removesuffix(".0") + "%",
        "number": "{:,.0f}".format,
        "dollars": dollars,
        "duration": breakdown.duration,
        "json": lambda value: json.dumps(value, indent=1, ensure_ascii=False),
    }
    confusion, seconds = breakdown.confusion(run), breakdown.latencies(run)
    used = Counter(tool for pair in confusion.elements() for tool in pair)
    floor, points = _trend(earlier)
    return environment.from_string(template).render(
        run=run,
        summary=run.summary(),
        gate=gate,
        findings=findings,
        as_table=as_table,
        flips={flip.case: name for name in ("worse", "better") for flip in getattr(gate, name, ())},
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


def _trend(rows: Sequence[RunRow]) -> tuple[float, list[Point]]:
    """The lowest score on the axis, and the points, oldest first."""
    scored = [(row, row.summary) for row in reversed(rows) if row.summary and row.summary["score"] is not None]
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
