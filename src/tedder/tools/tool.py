"""A typed function that can be called by name. Built-ins and plug-ins are declared alike."""

import inspect
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

from tedder.core.answer import Answer
from tedder.core.errors import TedderError, UsageError
from tedder.core.regex import regex

if TYPE_CHECKING:
    from tedder.models.remote.chat import ToolSpec
    from tedder.tools.caller import Caller

Function = Callable[..., Any]
CALLER = "caller"
"""A parameter of this name is given the Caller, and is hidden from the model."""

_NAME = regex(r"[A-Za-z][A-Za-z0-9_]{0,63}")


@dataclass(frozen=True)
class Tool:
    """The function's name, docstring and annotations are all that a model is told."""

    function: Function
    examples: Sequence[str] = ()
    """Requests that call it with no model, with each argument as ``{name}``."""
    cue: str | None = None
    """A pattern. Beside text from files, a model is offered the tool only if the user's own words match it."""
    changes: bool | Callable[[Mapping[str, Any]], bool] = False
    """Whether a call, given its arguments, changes something or sends something out."""

    def __post_init__(self) -> None:
        if not callable(self.function) or not _NAME.fullmatch(getattr(self.function, "__name__", "")):
            raise UsageError(f"{self.function!r} cannot be a tool. Give a function with a plain name.")
        for each in self.parameters.values():
            is_named = each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
            if each.annotation is each.empty or not is_named:
                raise UsageError(f"The parameter {each.name} of the tool {self.name} must be a named one with a type.")
        in_examples = {name for each in self.examples for name in re.findall(r"\{(\w+)\}", each)}
        if unknown := in_examples - self.parameters.keys():
            name = min(unknown)
            raise UsageError(f"An example of the tool {self.name} has {{{name}}}, which is none of its parameters.")

    def __call__(self, *given: Any, **named: Any) -> Any:
        return self.function(*given, **named)

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        return {name: each for name, each in inspect.signature(self.function).parameters.items() if name != CALLER}

    @property
    def spec(self) -> "ToolSpec":
        from tedder.models.remote.chat import ToolSpec
        from tedder.tools.schema import arguments_of

        return ToolSpec(self.name, self.description, arguments_of(self.function)[1])

    def is_cued_by(self, text: str) -> bool:
        return self.cue is None or bool(re.search(self.cue, text, re.I))

    def would_change(self, given: Mapping[str, Any]) -> bool:
        return self.changes if isinstance(self.changes, bool) else self.changes(given)

    def run(self, given: Mapping[str, Any], caller: "Caller") -> Answer | str:
        """Raises UsageError, with words from which a person or a model can correct the call."""
        from tedder.tools.schema import validated

        arguments = validated(self.function, given)
        if caller.settings.dry_run and self.would_change(arguments):
            return f"A dry run: {self.name} would be called with {json.dumps(given, ensure_ascii=False, default=str)}."
        arguments |= {CALLER: caller} if CALLER in inspect.signature(self.function).parameters else {}
        result = self._result(arguments)
        if isinstance(result, Answer | str):
            return result
        return "Done." if result is None else json.dumps(result, ensure_ascii=False, default=str)

    def answer(self, given: Mapping[str, Any], caller: "Caller") -> Answer:
        """What ``run`` gives, as this tool's answer."""
        result = self.run(given, caller)
        return replace(Answer(result) if isinstance(result, str) else result, tool=self.name)

    def _result(self, arguments: dict[str, Any]) -> Any:
        try:
            result = self.function(**arguments)
            if inspect.iscoroutine(result):
                from tedder.core.async_bridge import wait_for

                return wait_for(result)
        except (TedderError, Interruption):
            raise
        except Exception as error:  # A plug-in's fault must not end the conversation.
            raise UsageError(f"The tool {self.name} failed with {type(error).__name__}: {error}") from error
        return result


class Interruption(Exception):
    """A tool's way to end the turn."""


@overload
def tool(function: Function, /) -> Tool: ...
@overload
def tool(
    *, examples: Sequence[str] = (), cue: str | None = None, changes: bool | Callable[[Mapping[str, Any]], bool] = False
) -> Callable[[Function], Tool]: ...
def tool(function: Function | None = None, /, **options: Any) -> Tool | Callable[[Function], Tool]:
    """Declare a tool, as ``@tool`` or ``@tool(examples=[...], cue=..., changes=...)``."""
    return Tool(function, **options) if function else lambda function: Tool(function, **options)
