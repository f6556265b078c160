"""What the judge makes of an answer, held against one expected answer."""

from collections.abc import Iterable
from typing import NamedTuple

PASS_MARK = 0.5


class Finding(NamedTuple):
    score: float | None
    """None where the judge cannot tell."""
    reason: str

    @property
    def passes(self) -> bool:
        return self.score is not None and self.score >= PASS_MARK


def best_of(findings: Iterable[Finding]) -> Finding:
    """A pass, or else a doubt, or else the nearest miss."""
    return max(findings, key=lambda each: (each.passes, each.score is None, each.score or 0))
