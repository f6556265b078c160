"""A possible answer, with what speaks for and against it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

from tedder.answers.confidence import Features, confidence_of
from tedder.core.answer import Answer, Citation
from tedder.core.doubt import BLOCKING, Doubt


class Standing(IntEnum):
    """Candidates are compared by this first, and then by their confidence."""

    FALLBACK = -1
    """It serves if nothing else does, as a table that may be only an example in a text."""
    USUAL = 0
    COUNTED = 1
    """All rows were read for it, so a search would add nothing."""
    NEWER = 2
    """What a user has said outranks the files."""
    FINAL = 3
    """Something was done, paid for or counted exactly, so nobody else is asked."""


@dataclass(eq=False)
class Candidate:
    """With no features, it reports a deed or a full count and has no need of an estimate."""

    answerer: str
    answer: Answer
    features: Features | None = None
    doubts: list[Doubt] = field(default_factory=list)
    standing: Standing = Standing.USUAL
    least: float | None = None
    """The confidence that it needs, if not the usual one for a figure or a quotation."""
    understood: str = ""
    """What it took the question for, or the nearest thing that it found. A reply that declines says this."""
    nearest: Citation | None = None
    """Where that nearest thing is."""
    suggest: Callable[[], Sequence[str]] = tuple
    """The nearest questions that can be answered."""
    on_choice: Callable[[], object] = tuple
    """Records in the trace what only the chosen candidate may."""

    @cached_property
    def confidence(self) -> float:
        if self.answer.status in ("not_found", "ambiguous") or self.is_blocked:
            return 0.0
        if self.features is None:
            return self.answer.confidence or 1.0
        return confidence_of(self.answerer, self.features)

    @property
    def is_from_records(self) -> bool:
        """Whether it is a figure or a cell, which a reader cannot judge as they can a quoted sentence."""
        return bool(self.answer.query or (self.features or {}).get("a row"))

    @property
    def is_blocked(self) -> bool:
        return any(doubt.kind in BLOCKING for doubt in self.doubts)


def final(answerer: str, answer: Answer) -> Candidate:
    return Candidate(answerer, answer, standing=Standing.FINAL)
