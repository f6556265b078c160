"""What every check takes and gives."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from tedder.core.errors import TedderError
from tedder.evals.case import Case
from tedder.evals.targets.target import Response

Outcome = Literal["passed", "failed", "error", "not observed"]


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    score: float | None = None
    reason: str = ""

    @classmethod
    def of(cls, passed: bool, score: float | None = None, reason: str = "") -> "Verdict":
        return cls("passed" if passed else "failed", float(passed) if score is None else round(score, 4), reason)

    @classmethod
    def of_error(cls, error: Exception) -> "Verdict":
        is_ours = isinstance(error, TedderError)
        return cls("error", reason=str(error) if is_ours else f"It raised {type(error).__name__}: {error}")


@dataclass(frozen=True)
class Check:
    name: str
    run: Callable[[Case, Response], Awaitable[Verdict]]
    level: Literal["answer", "process"] = "answer"
    needs_expected: bool = True
    is_extra: bool = False
    """Whether it stands beside the checks that say if an answer is right, wherever it is given, and replaces none."""
