"""Where a run fails: by level, by tag, by kind of variant and by tool."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from tedder.evals.case import Case
from tedder.evals.run import LEVELS, Result, Run
from tedder.evals.statistics import Interval, difference_interval
from tedder.evals.targets.documents import is_named

CLOSE_ENOUGH = 0.05
ORIGINAL = "original"
Rank = Literal["caught up", "behind", "too close to tell"]


@dataclass(frozen=True)
class Stage:
    """What became of the results that had not failed before this level."""

    level: str
    reached: int
    passed: int
    failed: int
    not_observed: int

    @property
    def not_tested(self) -> int:
        return self.reached - self.passed - self.failed - self.not_observed


@dataclass(frozen=True)
class Group:
    name: str
    cases: int
    score: float
    interval: Interval
    errors: int
    failed_at: dict[str, int]


@dataclass(frozen=True)
class Standing:
    """The target beside the model-labelled reference, on the cases that have one."""

    verdict: Rank
    cases: int
    score: float
    reference_score: float
    interval: Interval
    models: list[str]

    def __str__(self) -> str:
        figures = f"{self.score:.0%} against {self.reference_score:.0%} on {self.cases:,} cases"
        reference = f"the model-labelled reference ({', '.join(self.models)})"
        if self.verdict == "caught up":
            return f"It has caught up with {reference}: {figures}. To see further gains, use a stronger reference."
        if self.verdict == "behind":
            return f"It is behind {reference}: {figures}."
        return f"There are too few cases to tell whether it has caught up with {reference}: {figures}."


def funnel(run: Run) -> list[Stage]:
    """Without errors, and without the levels of sources and of process checks unless they are tested."""
    left, stages = [result for result in run.results if result.status != "error"], []
    for level in LEVELS:
        outcomes = Counter(result.levels.get(level) for result in left)
        if level not in ("sources", "process") or any(level in result.levels for result in run.results):
            stages.append(Stage(level, len(left), outcomes["passed"], outcomes["failed"], outcomes["not observed"]))
        left = [result for result in left if result.level != level]
    return stages


def by_tag(run: Run) -> list[Group]:
    return sorted(_groups(run, lambda case: case.tags), key=lambda group: (group.score, group.name))


def by_variant(run: Run) -> list[Group]:
    return _groups(run, lambda case: [case.variant or ORIGINAL]) if any(case.variant for case in run.cases) else []


def _groups(run: Run, names_of: Callable[[Case], Iterable[str]]) -> list[Group]:
    grouped: dict[str, list[Result]] = defaultdict(list)
    for result in run.results:
        for name in dict.fromkeys(names_of(run.by_id[result.case])):
            grouped[name].append(result)
    groups = []
    for name, results in grouped.items():
        statuses = Counter(each.status for each in results)
        levels = Counter(each.level for each in results if each.level)
        score = statuses["passed"] / len(results)
        groups.append(Group(name, len(results), score, run.interval_of(results), statuses["error"], dict(levels)))
    return groups


def confusion(run: Run) -> Counter[tuple[str, str]]:
    """How often each tool was expected and each was used."""
    counts: Counter[tuple[str, str]] = Counter()
    for result in run.results:
        wanted = [tool.casefold() for tool in run.by_id[result.case].tool]
        if wanted and result.response and result.response.tools is not None:
            used = [tool.casefold() for tool in result.response.tools] or ["none"]
            right = next((tool for tool in used if tool in wanted), None)
            counts[right or wanted[0], right or used[0]] += 1
    return counts


def ranks(run: Run) -> list[tuple[str, int]]:
    """How often the first passage from an expected source came first, within the top k, later, or not at all."""
    found, k = [each.retrieval["rank"] or 0 for each in run.results if each.retrieval], run.top_k
    bands = {
        "First": (1, 1),
        f"2 to {k}" if k > 2 else "Second": (2, k),
        f"After {k}": (k + 1, math.inf),
        "Not found": (0, 0),
    }
    return [(name, sum(low <= it <= high for it in found)) for name, (low, high) in bands.items() if low <= high]


def standing(run: Run) -> Standing | None:
    """It has caught up when it is, with 95% confidence, less than five points behind."""
    clusters, own, theirs = [], [], []
    for case in run.cases:
        results = run.by_case[case.id]
        outcomes = [each.levels["answer"] for each in results if each.levels.get("answer") in ("passed", "failed")]
        if outcomes and results[0].reference is not None:
            clusters.append(case.cluster)
            own.append(outcomes.count("passed") / len(outcomes))
            theirs.append(results[0].reference)
    if not clusters:
        return None
    low, high = difference_interval(clusters, [a - b for a, b in zip(own, theirs, strict=True)])
    models = sorted({reference.model for case in run.cases for reference in case.references})
    figures = len(own), sum(own) / len(own), sum(theirs) / len(own)
    verdict: Rank = "caught up" if low > -CLOSE_ENOUGH else "behind" if high < 0 else "too close to tell"
    return Standing(verdict, *figures, (low, high), models)


def latencies(run: Run) -> list[float]:
    """In order, of the answers that were not cached."""
    return sorted(result.response.seconds for result in run.results if result.response and not result.cached)


def percentile(ordered: list[float], share: float) -> float:
    return ordered[min(len(ordered) - 1, int(share * len(ordered)))]


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:,.1f} s"


def why(result: Result, case: Case) -> str:
    """What went wrong, in a line: at the level that is charged, and by each failed check that gives a reason."""
    response = result.response
    if result.error or not response or not result.level:
        return result.error or result.level or ""
    failed = [check for check in result.checks if check["outcome"] == "failed"]
    parts = [f"{it['name'].partition('=')[0]}: {' '.join(it['reason'].split())}" for it in failed if it["reason"]]
    if result.level == "sources" and result.retrieval:
        parts[:0] = (_missed(name, response.sources or []) for name in result.retrieval["missing"])
    elif result.level in ("tool", "resource"):
        names = map(last_part, (response.tools if result.level == "tool" else response.resources) or ["none"])
        parts.insert(0, f"{result.level} was {', '.join(names)}, not {' or '.join(getattr(case, result.level))}")
    elif result.level == "answer":
        compares = [check for check in failed if check.get("compares", True)] if case.good_answers else []
        if named := compares or [check for check in failed if not check["reason"]]:
            wanted = f", not {' or '.join(map(_brief, case.good_answers[:2]))}" if compares else ""
            name = "" if named[0]["reason"] else f"{named[0]['name']}: "
            parts.append(f"{name}answer was {_brief(response.answer)}{wanted}")
    return "; ".join(part.removesuffix(".") for part in parts)


def _missed(name: str, ranked: list[str]) -> str:
    rank = next((n for n, source in enumerate(ranked, 1) if is_named(source, name)), None)
    return f"{name} was only at rank {rank}" if rank else f"{name} was not retrieved"


def last_part(source: str) -> str:
    return source.replace("\\", "/").rpartition("/")[2] or source


def _brief(text: str) -> str:
    line = " ".join(text.split())
    return f'"{line[:80]}…"' if len(line) > 80 else f'"{line}"'
