"""A conversation with a language model, in no provider's terms."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from tedder.core.regex import regex
from tedder.models.remote.flat_schema import flat_schema

Json = dict[str, Any]

_THOUGHTS = regex(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_OBJECT_START = regex(r"""\{\s*+(?:["'}]|\w++\s*+:|\Z)""")
_GOES_ON = regex(r"\s*+(?:[\]}]|,\s*+(?:[\[{\"]|\Z))")


@dataclass
class ToolCall:
    id: str
    name: str
    arguments: str
    """JSON as the model wrote it, which may be malformed."""

    def parsed(self) -> Json | None:
        return json_object(self.arguments.strip() or "{}")


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: Json
    """Any JSON schema. It is kept in the flat form that every provider reads."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "parameters", flat_schema(self.parameters))


@dataclass
class Message:
    role: Literal["user", "assistant", "tool"]
    text: str = ""
    calls: Sequence[ToolCall] = ()
    answers: ToolCall | None = None
    """The call of which this is the result."""
    thinking: Sequence[Json] = ()
    """What the provider wants back as it came, in its own form: its thoughts, in their places among the calls."""


@dataclass
class Prompt:
    system: str
    messages: list[Message]
    max_output: int
    """For the reply's words and calls. A model that thinks is given room for that on top."""
    tools: Sequence[ToolSpec] = ()
    may_call: bool = True
    """False keeps the tools known, as earlier messages need, but forbids their use."""
    schema: Json | None = None
    """The JSON schema of the reply."""
    pattern: str | None = None
    """A regular expression for the reply. Only the built-in model is held to it, so the prompt must say it too."""
    sampling: dict[str, float] = field(default_factory=dict)
    """Such as temperature. What a provider does not take is left out."""

    def text(self) -> str:
        return "\n".join([self.system, *(message.text for message in self.messages)])


@dataclass
class Reply:
    """The token counts are ``None`` where the server gave none."""

    raw_text: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    thinking: list[Json] = field(default_factory=list)
    stop: Literal["end", "length", "refusal"] = "end"
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int = 0
    sureness: float | None = None
    """The chance that the model gave its first token, where it tells. The built-in model counts those allowed."""
    prompt_cut: bool = False
    """Whether the server read only a part of the prompt, and did not say so."""
    cache_write_tokens: int = 0
    has_thought: bool = False
    limit: int = 0
    """The tokens that it was allowed, with the room for thought, if that is known."""

    @property
    def text(self) -> str:
        """Without the thoughts that some local models write first."""
        return _THOUGHTS.sub("", self.raw_text.encode("utf-8", "replace").decode()).strip()

    def message(self) -> Message:
        return Message("assistant", self.text, self.calls, thinking=self.thinking)

    def structured(self) -> Json | None:
        """The last JSON object in the reply, whatever is written around it.

        Those before it are drafts, so there is none if the last is cut off or malformed.
        """
        text, at, last, is_broken = self.text, 0, None, False
        while start := _OBJECT_START.search(text, at):
            try:
                last, at = json.JSONDecoder().raw_decode(text, start.start())
            except json.JSONDecodeError as error:
                last, at, is_broken = None, max(error.pos, start.end()), True
            except (ValueError, RecursionError):
                return None
            if is_broken and _GOES_ON.match(text, at):  # It was only a part of the broken one.
                last = None
        return last


def json_object(text: str | bytes) -> Json | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def object_schema(**properties: Json) -> Json:
    """As the providers' strict modes want it: every property required, and no others."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
