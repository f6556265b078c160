"""What each provider's protocol has to supply."""

from abc import ABC, abstractmethod
from collections.abc import Set
from typing import Any, ClassVar

from tedder.models.remote.chat import Json, Prompt, Reply, ToolSpec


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


def as_function(tool: ToolSpec) -> Json:
    return {"type": "function", "function": vars(tool)}
