"""A function's signature as a JSON schema, and as a check on the arguments of a call."""

import inspect
from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict, PydanticUserError, ValidationError, create_model

from tedder.core.errors import UsageError
from tedder.models.remote.chat import Json
from tedder.tools.tool import CALLER, Function

PROBLEMS_LISTED = 5


def validated(function: Function, given: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return dict(arguments_of(function)[0].model_validate(given))
    except ValidationError as error:
        problems = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()]
        raise UsageError("; ".join(problems[:PROBLEMS_LISTED])) from error


def arguments_of(function: Function) -> tuple[type[BaseModel], Json]:
    try:
        return _arguments_of(getattr(function, "__func__", function))
    except (PydanticUserError, NameError) as error:
        raise UsageError(f"The types of the tool {function.__name__} cannot be written as JSON: {error}") from error


@cache
def _arguments_of(function: Function) -> tuple[type[BaseModel], Json]:
    fields: dict[str, Any] = {
        name: (parameter.annotation, ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in inspect.signature(function, eval_str=True).parameters.items()
        if name not in ("self", CALLER)
    }
    # A misspelt filter that was ignored would give a wrong count.
    config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)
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
