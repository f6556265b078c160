"""What a program that asks through a protocol adds to a question, and what it gets back besides the answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tedder.core.limits import Limits
from tedder.models.remote.chat import ToolCall, ToolSpec
from tedder.search.results import Match


@dataclass
class ApiCall:
    sources: frozenset[int] | None = None
    """Keep to these."""
    functions: Sequence[ToolSpec] = ()
    """The program's own, which it runs itself."""
    results: Sequence[tuple[ToolCall, str]] = ()
    """Of those that it has run for this question."""
    limits: Limits = field(default_factory=Limits)
    is_kept: bool = True
    """If not, no word of the question or its answer is stored: no trace, message or memory."""

    calls: list[ToolCall] = field(default_factory=list)
    """Given back in place of an answer: the functions that the model wants run."""
    retrieved: list[Match] = field(default_factory=list)
    is_secret: bool = False
    """The question asked to forget something, so its words are not to be kept."""
