"""One suite on several targets, side by side."""

import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tedder.core.errors import UsageError
from tedder.core.limits import Amount, Limits
from tedder.evals import breakdown
from tedder.evals.case import Case
from tedder.evals.gate import Gate, gate
from tedder.evals.history import History
from tedder.evals.resources import Bench
from tedder.evals.run import Run, names_of
from tedder.evals.session import Options, run_suite
from tedder.evals.suites.suite import Suite
from tedder.evals.targets.assistant import OpenTedder
from tedder.evals.targets.registry import choose_target


class Series:
    """Runs one after another. The limits cap them all together."""

    def __init__(
        self, options: Options, bench: Callable[[Limits], Bench], history: History, open_tedder: OpenTedder
    ) -> None:
        self._options, self._new_bench, self._history, self._open_tedder = options, bench, history, open_tedder
        self._benches: list[Bench] = []
        self._start = time.monotonic()

    def bench(self) -> Bench:
        """With what the earlier ones have left."""
        elapsed = round(1000 * (time.monotonic() - self._start)) if self._benches else 0
        spent = Amount.total(each.budget.spent for each in self._benches)._replace(milliseconds=elapsed)
        self._benches.append(self._new_bench(self._options.limits.after(spent)))
        return self._benches[-1]

    @property
    def run_id(self) -> str | None:
        return next((each.run_id for each in self._benches if each.run_id), None)

    def restart_clock(self) -> None:
        self._start = time.monotonic()

    async def compare(self, suite: Suite, targets: Sequence[Any]) -> list[Run]:
        """A faulty target is found before another has spent anything."""
        options = self._options
        earlier = self._history.group(self._history.get(options.resume)) if options.resume else []
        if earlier and "comparison" not in earlier[0].details:
            raise UsageError(
                f"Cannot resume {options.resume}: it is no comparison. Give its one target, or start anew."
            )
        for given in targets:
            async with self._new_bench(options.limits) as bench:
                await choose_target(given, suite, options.base_url, bench, self._open_tedder).open()
        about = {"comparison": earlier[0].details["comparison"] if earlier else {"group": secrets.token_hex(5)}}
        options, runs = options.as_in(earlier[0]) if earlier else options, []
        self.restart_clock()
        for number, target in enumerate(targets):
            own = replace(options, target=target, resume=earlier[number].id if earlier[number:] else None)
            runs.append(await run_suite(suite, own, self.bench(), self._history, self._open_tedder, about=about))
        return runs


@dataclass(frozen=True)
class Side:
    """One target of a comparison. ``gate`` holds it against the first."""

    name: str
    run: Run
    gate: Gate | None

    @property
    def standing(self) -> str | None:
        if not self.gate:
            return None
        words = {"regression": "worse", "inconclusive": "cannot tell", "pass": "no clear difference"}
        return "better" if self.gate.improved else words[self.gate.verdict]

    @property
    def median_seconds(self) -> float | None:
        seconds = breakdown.latencies(self.run)
        return breakdown.percentile(seconds, 0.5) if seconds else None

    def summary(self) -> dict[str, Any]:
        return self.run.summary() | {"against_first": self.standing, "change": self.gate and self.gate.change}


def sides_of(runs: Sequence[Run]) -> list[Side]:
    named = zip(names_of(runs), runs, strict=True)
    return [Side(name, run, gate(run, runs[0]) if run is not runs[0] else None) for name, run in named]


def disputed(runs: Sequence[Run]) -> list[Case]:
    """The cases that one target always passes and another fails."""

    def differs(id: str) -> bool:
        statuses = [{each.status for each in run.by_case.get(id, ())} for run in runs]
        return {"passed"} in statuses and any("failed" in each for each in statuses)

    return [case for case in runs[0].cases if differs(case.id)]
