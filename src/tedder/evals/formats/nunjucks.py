"""promptfoo's templates, as far as they only put data into text: values, conditions, loops and plain filters."""

import json
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.sandbox import SandboxedEnvironment

from tedder.evals.formats.imported import UnsupportedError
from tedder.evals.placeholders import as_text

LONGEST = 2_000_000
MOST_STEPS = 200_000
MOST_FILTERS = 50
_HARMLESS = (
    *(nodes.Output, nodes.TemplateData, nodes.Name, nodes.Const, nodes.Getattr, nodes.Getitem, nodes.Filter),
    *(nodes.If, nodes.CondExpr, nodes.Compare, nodes.Operand, nodes.Not, nodes.And, nodes.Or, nodes.For, nodes.Tuple),
)
_NOT_AT_HAND = {"env": "environment variables in a template", "_conversation": "_conversation in a template"}
_LOOP_FIELDS = ("index", "index0", "revindex", "revindex0", "first", "last", "length")
_TOO_LARGE = "a template that unfolds to too much"


def _shown(value: Any) -> str:
    return "" if isinstance(value, jinja2.Undefined) else as_text(value)


def _bounded(text: str) -> str:
    if len(text) > LONGEST:
        raise UnsupportedError(_TOO_LARGE)
    return text


def _joined(items: Any, between: str = "") -> str:
    if len(items) * len(between) > LONGEST:
        raise UnsupportedError(_TOO_LARGE)
    return between.join(map(_shown, items))


def _dumped(value: Any, indent: int | None = None) -> str:
    spacing = None if indent else (",", ":")
    return _bounded(json.dumps(value, ensure_ascii=False, indent=indent and min(indent, 10), separators=spacing))


_OWN_FILTERS: dict[str, Callable[..., Any]] = {
    "dump": _dumped,
    "load": json.loads,
    "join": _joined,
    "safe": lambda value: value,
    "replace": lambda text, old, new: _joined(_shown(text).split(old), new),
}
_SHARED_FILTERS = "upper lower trim title capitalize length first last default d int float".split()


class _Environment(SandboxedEnvironment):
    """A name leads only into the data, and never to a Python object's attributes."""

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, jinja2.runtime.LoopContext) and argument in _LOOP_FIELDS:
            return getattr(obj, argument)
        if isinstance(obj, Mapping) and argument in obj:
            return obj[argument]
        if isinstance(obj, list | str) and isinstance(argument, int) and 0 <= argument < len(obj):
            return obj[argument]
        return len(obj) if argument == "length" and isinstance(obj, list | str) else self.undefined()

    def getattr(self, obj: Any, attribute: str) -> Any:
        return self.getitem(obj, attribute)


@jinja2.pass_context
def _looped(context: jinja2.runtime.Context, items: Any, is_unpacked: bool) -> list[Any]:
    """What a loop goes over, counted against the template's allowance."""
    found = list(items.items() if is_unpacked and isinstance(items, Mapping) else items)
    steps = context["<steps>"]
    steps[0] += len(found)
    if steps[0] > MOST_STEPS:
        raise UnsupportedError(_TOO_LARGE)
    return found


_ENVIRONMENT = _Environment(finalize=_shown, keep_trailing_newline=True, optimized=False)
_ENVIRONMENT.globals.clear()
_FILTERS = {name: _ENVIRONMENT.filters[name] for name in _SHARED_FILTERS} | _OWN_FILTERS
_ENVIRONMENT.filters = _FILTERS | {"looped": _looped}


def rendered(template: str, values: Mapping[str, Any]) -> str:
    """As in promptfoo, a name without a value gives no text."""
    if not any(mark in template for mark in ("{{", "{%", "{#")):
        return template
    parts, size = [], 0
    try:
        for part in _compiled(template).generate({**values, "<steps>": [0]}):
            parts.append(part)
            if (size := size + len(part)) > LONGEST:
                raise UnsupportedError(_TOO_LARGE)
    except (jinja2.TemplateError, ValueError, TypeError, SyntaxError, ArithmeticError, RecursionError) as error:
        raise UnsupportedError(f"a template that cannot be filled ({str(error)[:80]})") from error
    return "".join(parts)


def rendered_within(value: Any, values: Mapping[str, Any]) -> Any:
    """Each text of a list or an object."""
    if isinstance(value, dict):
        return {name: rendered_within(part, values) for name, part in value.items()}
    if isinstance(value, list):
        return [rendered_within(part, values) for part in value]
    return rendered(value, values) if isinstance(value, str) else value


@lru_cache(200)
def _compiled(template: str) -> jinja2.Template:
    tree = _ENVIRONMENT.parse(template)
    for node in tree.find_all(nodes.Node):
        if not isinstance(node, _HARMLESS):
            raise UnsupportedError("a template that calls, computes or includes something")
        if isinstance(node, nodes.Filter) and node.name not in _FILTERS:
            raise UnsupportedError(f"the template filter {node.name}")
        if isinstance(node, nodes.Name) and node.name in _NOT_AT_HAND:
            raise UnsupportedError(_NOT_AT_HAND[node.name])
    if len(list(tree.find_all(nodes.Filter))) > MOST_FILTERS:
        raise UnsupportedError(_TOO_LARGE)
    for loop in list(tree.find_all(nodes.For)):
        is_unpacked = nodes.Const(isinstance(loop.target, nodes.Tuple))
        loop.iter = nodes.Filter(loop.iter, "looped", [is_unpacked], [], None, None, lineno=loop.lineno)
    return _ENVIRONMENT.from_string(tree.set_environment(_ENVIRONMENT))  # type: ignore[arg-type]
