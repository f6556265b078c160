"""A typed function that a language model may call."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from tedder.core.errors import UsageError
from tedder.models.remote.chat import Json, ToolCall, ToolSpec

PROBLEMS_LISTED = 5


class Tool:
    """The function's name, docstring and annotations are all that the model is told."""

    def __init__(self, function: Callable[..., str]) -> None:
        self._function = function
        self._arguments, schema = _arguments_of(getattr(function, "__func__", function))
        self.spec = ToolSpec(function.__name__, " ".join((function.__doc__ or "").split()), schema)

    def run(self, call: ToolCall) -> str:
        """Raises UsageError with words from which the model can correct its call."""
        given = call.parsed()
        if given is None:
            raise UsageError("The arguments are not a JSON object.")
        try:
            arguments = self._arguments.model_validate(given)
        except ValidationError as error:
            problems = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()]
            raise UsageError("; ".join(problems[:PROBLEMS_LISTED])) from error
        return self._function(**dict(arguments))


@cache
def _arguments_of(function: Callable[..., str]) -> tuple[type[BaseModel], Json]:
    fields: dict[str, Any] = {
        name: (parameter.annotation, ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in inspect.signature(function, eval_str=True).parameters.items()
        if name != "self"
    }
    # A misspelt filter that was ignored would give a wrong count.
    config = ConfigDict(extra="forbid", allow_inf_nan=False)
    model = create_model(function.__name__, __config__=config, **fields)
    return model, _lean(model.model_json_schema())


def _lean(schema: Any, holds_names: bool = False) -> Any:
    """Without what only costs tokens."""
    if isinstance(schema, list):
        return [_lean(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if holds_names:
        return {name: _lean(value) for name, value in schema.items()}
    kept = {
        name: _lean(value, name in ("properties", "$defs"))
        for name, value in schema.items()
        if name not in ("title", "additionalProperties") and not (name == "default" and not value)
    }
    choices = [each for each in kept.pop("anyOf", []) if each != {"type": "null"}]
    return kept | (choices[0] if len(choices) == 1 else {"anyOf": choices} if choices else {})
