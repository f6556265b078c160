"""Run an experiment on each target in turn: the estimate first, and the files last."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from tedder.core.errors import UsageError
from tedder.core.limits import Amount, dollars
from tedder.evals.comparison import Series
from tedder.evals.experiments.diary_findings import diary_findings
from tedder.evals.experiments.duel_findings import duel_findings
from tedder.evals.experiments.experiment import Experiment, Findings
from tedder.evals.experiments.needle_findings import needle_findings
from tedder.evals.placeholders import PLACEHOLDER
from tedder.evals.run import Run
from tedder.evals.session import run_suite
from tedder.evals.suites.suite import Suite
from tedder.evals.targets.registry import choose_target

_FINDINGS = {"diary": diary_findings, "needles": needle_findings, "duel": duel_findings}


@dataclass(frozen=True)
class Estimate:
    """What a target is likely to take. ``tokens`` and ``cost`` are None where that cannot be known."""

    target: str
    questions: int
    calls: int
    tokens: int | None
    cost: float | None

    def __str__(self) -> str:
        if not self.calls:
            return f"{self.target}: {self.questions:,} questions, at no cost."
        tokens = "" if self.tokens is None else f" and about {self.tokens:,} tokens"
        cost = "at an unknown price" if self.cost is None else f"about {dollars(self.cost)}"
        return f"{self.target}: {self.calls:,} calls{tokens}, {cost}."


def findings_of(runs: list[Run]) -> Findings:
    return _FINDINGS[runs[0].details["experiment"]["kind"]](runs)


class Conductor(Series):
    """The runs of one experiment."""

    async def estimate(self, experiment: Experiment, targets: Sequence[Any]) -> list[Estimate]:
        """It also finds a faulty target before another has spent anything."""
        if experiment.prompt is not None and set(PLACEHOLDER.findall(experiment.prompt)) != {"context", "question"}:
            raise UsageError("The prompt must hold {{context}} and {{question}}, and no other placeholder.")
        found = []
        for given in targets:
            async with self._new_bench(self._options.limits) as bench:
                target = choose_target(given, Suite("", []), self._options.base_url, bench, self._open_tedder)
                await target.open()
                each = [target.estimate(experiment.piles[case.facts["pile"]].tokens) for case in experiment.cases]
            total = Amount.total(each)
            tokens = total.tokens if total.tokens or not total.calls else None
            found.append(Estimate(target.label, len(each), total.calls, tokens, total.known_cost))
        return found

    async def run(self, experiment: Experiment, targets: Sequence[Any], remarks: Sequence[str] = ()) -> list[Run]:
        """Without the cache, since run time is measured and a question is asked again on purpose."""
        earlier = self._history.group(self._history.get(self._options.resume)) if self._options.resume else []
        fresh = {"group": secrets.token_hex(5), "settings": experiment.settings}
        about = earlier[0].details.get("experiment") if earlier else fresh
        if not about or about["settings"] != experiment.settings:
            raise UsageError(
                f"Cannot resume {self._options.resume}: its settings were not these. Give the same, or start anew."
            )
        about = about | {"kind": experiment.kind, "remarks": list(remarks)}
        suite, runs = Suite(experiment.kind, experiment.cases), list[Run]()
        for number, target in enumerate(targets):
            options = replace(
                self._options, target=target, cache=False, resume=earlier[number].id if earlier[number:] else None
            )
            runs.append(
                await run_suite(
                    suite, options, self.bench(), self._history, self._open_tedder, experiment, {"experiment": about}
                )
            )
        return runs
