"""Templates with {{placeholders}}, and paths into JSON."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from tedder.core.regex import regex

PLACEHOLDER = regex(r"\{\{\s*+([\w.\[\] -]+?)(?<! )\s*+\}\}")
MISSING: Any = object()


class Spread(list[Any]):
    """A value whose items take its place in a template's list."""


def at_path(data: Any, path: str) -> Any:
    """Such as ``choices[0].text``, ``choices.0.text`` or ``calls[*].name``. MISSING if it leads nowhere."""
    if isinstance(data, Mapping) and path in data:
        return data[path]
    return _follow(data, re.findall(r"[^.\[\]]+", path.removeprefix("$")))


def _follow(data: Any, steps: list[str]) -> Any:
    for done, step in enumerate(steps, 1):
        if step == "*" and isinstance(data, list):
            parts = [found for each in data if (found := _follow(each, steps[done:])) is not MISSING]
            return [each for part in parts for each in (part if isinstance(part, list) else [part])]
        if isinstance(data, list) and re.fullmatch(r"-?\d{1,9}", step) and -len(data) <= int(step) < len(data):
            data = data[int(step)]
        elif isinstance(data, Mapping) and step in data:
            data = data[step]
        else:
            return MISSING
    return data


def as_text(value: Any) -> str:
    return "" if value is None else str(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def fill(template: Any, values: Mapping[str, Any], escape: Callable[[str, str], str] | None = None) -> Any:
    """Fills each text once, so that a value is never read as a template. Raises KeyError for an unknown name.

    A text that is one placeholder becomes the value itself, list or not, unless there is an ``escape``.
    """
    if isinstance(template, Mapping):
        return {name: fill(part, values, escape) for name, part in template.items()}
    if isinstance(template, list):
        parts = (fill(part, values, escape) for part in template)
        return [each for part in parts for each in (part if isinstance(part, Spread) else [part])]
    if not isinstance(template, str):
        return template

    def value_of(name: str) -> Any:
        if (value := at_path(values, name)) is MISSING:
            raise KeyError(name)
        return value

    if not escape and (whole := PLACEHOLDER.fullmatch(template)):
        return value_of(whole[1])
    escaped = escape or (lambda _, text: text)
    return PLACEHOLDER.sub(lambda found: escaped(found[1], as_text(value_of(found[1]))), template)
