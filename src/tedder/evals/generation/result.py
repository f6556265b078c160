"""What the commands that write a suite give back."""

from dataclasses import dataclass, field

from tedder.evals.case import Case


@dataclass
class Made:
    """A suite that was made, and what the user should know of it."""

    cases: list[Case]
    notes: list[str] = field(default_factory=list)
    errors: int = 0
