"""Run a suite again and again, and tell a webhook when it really drops."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from tedder.core.errors import TargetError, UsageError
from tedder.evals.gate import Gate, gate
from tedder.evals.history import RUNS_SEARCHED, History
from tedder.evals.run import Run

WEBHOOK_SECONDS = 15
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
_SETUP = ("repeats", "checks", "options")
_EVENTS = {"pass": "recovered", "regression": "dropped", "inconclusive": "is failing with errors"}


@dataclass
class Watch:
    """One round of a monitor. ``gate`` is None in the round that sets the baseline."""

    run: Run
    gate: Gate | None = None
    alerted: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        return self.gate.verdict if self.gate else "inconclusive" if self.run.errors else "baseline"


def seconds_in(period: str) -> float:
    found = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([smhd])", period)
    if not found or not float(found[1]):
        raise UsageError(f"The period is {period!r}. Give one such as 30m, 6h or 1d.")
    return float(found[1]) * _UNITS[found[2]]


class Monitor:
    """Its baseline stays put, so that a slow slide adds up. Its state is kept with its runs, and outlasts a restart."""

    def __init__(self, name: str, history: History, run_once: Callable[[], Run], webhook: str | None) -> None:
        if webhook and not re.match(r"https?://[^/\s]", webhook):
            raise UsageError("The webhook must be a URL that starts with http:// or https://.")
        self._name, self._history, self._run_once, self._webhook = name, history, run_once, webhook

    def watch(self, baseline: Run | None, accept: bool) -> Watch:
        """``accept`` makes this round's run the baseline."""
        state = {} if accept else self._state()
        before = baseline or self._baseline(state)
        watch = Watch(self._run(before))
        if before:
            watch.gate = gate(watch.run, before)
        told = state.get("told", "pass")
        if before and watch.verdict not in ("pass", told):
            # Tested every hour, chance alone would raise an alarm every day or two.
            self._keep(watch, state)
            watch.run = self._run(before)
            watch.gate = gate(watch.run, before)
        if watch.gate and watch.verdict != told and self._tell(watch, watch.gate):
            state = state | {"told": watch.verdict}
        self._keep(watch, state | ({"baseline": watch.run.id} if watch.verdict == "baseline" else {}))
        return watch

    def _run(self, baseline: Run | None) -> Run:
        """A target too broken to be loaded is what a monitor is for, so that is a round of errors and not its end."""
        try:
            return self._run_once()
        except TargetError as error:
            if baseline is None:
                raise
            details = {name: baseline.details[name] for name in _SETUP if name in baseline.details}
            details["stopped"] = str(error)
            return self._history.start(Run.new(baseline.suite, baseline.target, baseline.cases, details))

    def _baseline(self, state: dict[str, Any]) -> Run | None:
        try:
            return self._history.get(state["baseline"]) if state.get("baseline") else None
        except UsageError:
            raise UsageError(f"The baseline {state['baseline']} was removed. Give --accept to set a new one.") from None

    def _state(self) -> dict[str, Any]:
        states = (row.details.get("monitor", {}) for row in self._history.recent(RUNS_SEARCHED, summed=False))
        return next((state for state in states if state.get("name") == self._name), {})

    def _keep(self, watch: Watch, state: dict[str, Any]) -> None:
        kept = state | {"name": self._name, "verdict": watch.verdict}
        self._history.update(replace(watch.run, details=watch.run.details | {"monitor": kept}))

    def _tell(self, watch: Watch, found: Gate) -> bool:
        """What could not be told is tried again next round. No answer is sent, only figures and ids."""
        import httpx2

        if not self._webhook:
            return True
        run = watch.run
        about = re.sub(r"[<>@]", " ", f"{run.suite} on {run.target}")
        text = f"{about} {_EVENTS[found.verdict]}. {found.reason} See `tedder eval report {run.id}`."
        figures = {
            name: getattr(found, name) for name in ("verdict", "run", "baseline", "score", "baseline_score", "p_value")
        }
        body = {"text": text, "content": text, "suite": run.suite, "target": run.target, **figures}
        try:
            httpx2.post(
                self._webhook, json=body | {"worse": [each.case for each in found.worse]}, timeout=WEBHOOK_SECONDS
            ).raise_for_status()
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            why = (
                f"HTTP {error.response.status_code}"
                if isinstance(error, httpx2.HTTPStatusError)
                else type(error).__name__
            )
            watch.notes.append(f"The webhook failed ({why}), and will be tried again next round. Check its URL.")
            return False
        watch.alerted = True
        return True
