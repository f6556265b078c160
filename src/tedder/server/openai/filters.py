"""Filters on the attributes of a vector store's files."""

import operator
from collections.abc import Callable
from typing import Any

from tedder.server.errors import ApiError
from tedder.store.objects import Data

Test = Callable[[Data], bool]
DEEPEST = 20
_ORDERS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
_FORM = "A filter is {type: eq|ne|gt|gte|lt|lte|in|nin, key, value} or {type: and|or, filters}."


def compiled(given: Any, depth: int = 0) -> Test:
    """A file that lacks the key passes only ``ne`` and ``nin``."""
    kind = given.get("type") if isinstance(given, dict) and depth < DEEPEST else None
    if kind in ("and", "or") and isinstance(given.get("filters"), list):
        tests, joined = [compiled(each, depth + 1) for each in given["filters"]], all if kind == "and" else any
        return lambda attributes: joined(test(attributes) for test in tests)
    is_known = kind in ("eq", "ne", "in", "nin", *_ORDERS) and isinstance(given.get("key"), str)
    if not is_known or not isinstance(given.get("value"), list if kind in ("in", "nin") else str | int | float):
        raise ApiError(400, _FORM, "filters")
    key, value = given["key"], given["value"]
    if kind in _ORDERS:
        return lambda attributes: _are_alike(attributes.get(key), value) and _ORDERS[kind](attributes[key], value)
    values, wanted = value if isinstance(value, list) else [value], kind in ("eq", "in")
    return lambda attributes: (
        wanted == any(_are_alike(attributes.get(key), each) and attributes[key] == each for each in values)
    )


def _are_alike(one: object, other: object) -> bool:
    """True is not 1, and "2" is not 2."""
    return one is not None and (type(one) is type(other) or {type(one), type(other)} == {int, float})
