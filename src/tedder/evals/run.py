"""A run: the cases that were put to a target, and what became of each."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Literal

from tedder.evals.case import Case
from tedder.evals.retrieval import TOP_K, means
from tedder.evals.statistics import Interval, score_interval
from tedder.evals.targets.target import Response

Status = Literal["passed", "failed", "error"]
LEVELS = ("tool", "sources", "resource", "answer", "process")
NOT_RUN = "It was not run."


@dataclass
class Result:
    """``levels`` has the outcome at each level that the case tests. A failure is charged to ``level``, the first."""

    case: str
    repeat: int
    status: Status
    level: str | None = None
    levels: dict[str, str] = field(default_factory=dict)
    checks: list[dict[str, Any]] = field(default_factory=list)
    response: Response | None = None
    error: str | None = None
    cached: bool = False
    reference: float | None = None
    """The share of the case's model-labelled answers that pass the same checks."""
    retrieval: dict[str, Any] | None = None
    """``rank``, ``recall``, ``precision`` and the ``missing`` sources."""
    history: list[dict[str, str]] | None = None
    """For a turn: the conversation as it went until then."""

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"response": self.response and vars(self.response)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Result":
        return replace(cls(**data), response=Response(**data["response"]) if data.get("response") else None)


@dataclass
class Run:
    """``results`` has one for each case and repeat. What was not run is an error."""

    id: str
    time: str
    suite: str
    target: str
    cases: list[Case] = field(repr=False)
    results: list[Result] = field(repr=False)
    details: dict[str, Any] = field(default_factory=dict, repr=False)
    """Its ``repeats`` and ``checks``, what it ``spent``, why it ``stopped``, and ``notes``."""

    def __post_init__(self) -> None:
        known = {(result.case, result.repeat): result for result in self.results}
        slots = ((case.id, repeat) for case in self.cases for repeat in range(1, self.repeats + 1))
        self.results = [known.get(slot) or Result(*slot, "error", error=NOT_RUN) for slot in slots]

    @classmethod
    def new(cls, suite: str, target: str, cases: list[Case], details: dict[str, Any]) -> "Run":
        return cls(secrets.token_hex(5), datetime.now(UTC).isoformat(), suite, target, cases, [], details)

    @property
    def repeats(self) -> int:
        return int(self.details.get("repeats", 1))

    @property
    def top_k(self) -> int:
        return int(self.details.get("options", {}).get("top_k") or TOP_K)

    @cached_property
    def by_id(self) -> dict[str, Case]:
        return {case.id: case for case in self.cases}

    @cached_property
    def by_case(self) -> dict[str, list[Result]]:
        grouped = defaultdict(list)
        for result in self.results:
            grouped[result.case].append(result)
        return dict(grouped)

    @property
    def passed(self) -> int:
        return sum(result.status == "passed" for result in self.results)

    @property
    def failed(self) -> int:
        return sum(result.status == "failed" for result in self.results)

    @property
    def errors(self) -> int:
        return sum(result.status == "error" for result in self.results)

    @property
    def not_run(self) -> int:
        return sum(result.error == NOT_RUN for result in self.results)

    @property
    def is_finished(self) -> bool:
        return not (self.not_run or (self.details.get("stopped") and self.errors))

    @property
    def score(self) -> float | None:
        """The share of all results that passed. None if there are only errors, or the run is unfinished."""
        return self.passed / len(self.results) if self.is_finished and (self.passed or self.failed) else None

    @property
    def retrieval(self) -> dict[str, Any] | None:
        """The means over the results that expect sources and show them."""
        measures = [result.retrieval for result in self.results if result.retrieval]
        return {"cases": len(measures), "k": self.top_k, **means(measures)} if measures and self.is_finished else None

    @cached_property
    def interval(self) -> Interval:
        return self.interval_of(self.results)

    def interval_of(self, results: list[Result]) -> Interval:
        """At 95%. An error could have been either, so it fails for the lower end and passes for the upper."""
        clusters = [self.by_id[result.case].cluster for result in results]
        at_worst, at_best = [each.status == "passed" for each in results], [each.status != "failed" for each in results]
        low, high = score_interval(clusters, at_worst)
        return low, high if at_best == at_worst else score_interval(clusters, at_best)[1]

    def summary(self) -> dict[str, Any]:
        counts = {"cases": len(self.results), "passed": self.passed, "failed": self.failed, "errors": self.errors}
        return {"run": self.id, **counts, "score": self.score, "interval": list(self.interval)} | {
            "suite": self.suite,
            "target": self.target,
            "time": self.time,
            "repeats": self.repeats,
            "not_run": self.not_run,
            "finished": self.is_finished,
            "retrieval": self.retrieval,
            "cached": sum(result.cached for result in self.results),
            "failed_at": {level: sum(result.level == level for result in self.results) for level in LEVELS},
            "usage": self.details.get("usage"),
            "stopped": self.details.get("stopped"),
            "notes": self.details.get("notes", []),
        }


def names_of(runs: Sequence[Run]) -> list[str]:
    """The targets' names, told apart where they are the same."""
    labels = [run.target for run in runs]
    return [f"{label} ({n + 1})" if labels.count(label) > 1 else label for n, label in enumerate(labels)]
