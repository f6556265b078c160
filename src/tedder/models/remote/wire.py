"""What each provider's protocol has to supply."""

from abc import ABC, abstractmethod
from collections.abc import Set
from typing import Any, ClassVar

from tedder.models.remote.chat import Json, Prompt, Reply, ToolSpec

NOT_RUN = "It was not run, because there were too many calls at once."
"""The result of a call that was left out of a turn which must go back whole."""


class Wire(ABC):
    """An instance puts one reply together, from a whole body or from the events of a stream."""

    path: ClassVar[str]

    def __init__(self) -> None:
        self.reply = Reply()
        self.is_finished = False

    @staticmethod
    @abstractmethod
    def body(name: str, prompt: Prompt, stream: bool, refused: Set[str], context: int | None) -> Json:
        """``refused`` names the parameters that this server does not take."""

    @abstractmethod
    def read_whole(self, data: Json) -> None: ...

    @abstractmethod
    def read_event(self, event: Json) -> None: ...


def count(value: Any) -> int | None:
    """A server's figure for tokens, if it is one."""
    return int(value) if isinstance(value, int | float) and 0 <= value < 10**12 else None


def read_usage(reply: Reply, usage: Json, read: str, written: str) -> None:
    """From either of OpenAI's forms, given its names for the tokens in and out."""
    reply.input_tokens, reply.output_tokens = count(usage.get(read)), count(usage.get(written))
    details = usage.get(f"{read}_details") or {}
    reply.cached_tokens = count(details.get("cached_tokens")) or 0
    reply.cache_write_tokens = count(details.get("cache_write_tokens")) or 0
    reply.has_thought |= bool(count((usage.get(f"{written}_details") or {}).get("reasoning_tokens")))
    # Gemini and xAI bill thought, but count it only in the total.
    rest = (count(usage.get("total_tokens")) or 0) - (reply.input_tokens or 0)
    if reply.input_tokens and rest > (reply.output_tokens or 0):
        reply.output_tokens, reply.has_thought = rest, True


def as_function(tool: ToolSpec) -> Json:
    return {"type": "function", "function": vars(tool)}
