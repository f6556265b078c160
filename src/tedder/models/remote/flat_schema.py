"""A tool's JSON schema in the few keywords that Gemini and Ollama keep, with no references."""

import json
from collections import deque
from typing import Any

Json = dict[str, Any]

DEEPEST = 24
MOST_REFERENCES = 500
"""Definitions that each use the next one twice would grow without bound."""
_IN_WORDS = """default format pattern minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength
minItems maxItems uniqueItems""".split()
_LIKE = "$like"
"""Marks a place that only names its definition."""


def flat_schema(schema: Json) -> Json:
    """It has only ``type``, ``description``, ``enum``, ``properties``, ``required``, ``items`` and ``anyOf``.

    Other constraints are put into the description. A recursive definition is written out once, at its shallowest
    place, and its other places name it.
    """
    return {"type": "object", "properties": {}} | _Flattener(schema).run()


class _Flattener:
    def __init__(self, root: Json) -> None:
        self._root, self._references = root, 0
        self._written = {"#"}
        self._waiting: deque[tuple[Json, Json, int]] = deque()

    def run(self) -> Json:
        flat = self._place(self._opened(self._root, 0), 0)
        while self._waiting:
            schema, place, depth = self._waiting.popleft()
            place |= self._flat(schema, depth + 1)
        return flat

    def _place(self, schema: Json, depth: int) -> Json:
        """It is filled once all shallower places are."""
        place: Json = {}
        self._waiting.append((schema, place, depth))
        return place

    def _flat(self, schema: Json, depth: int) -> Json:
        words = [str(schema.get("description") or ""), *_constraints(schema)]
        if choices := self._choices(schema, depth):
            # Gemini takes nothing beside anyOf.
            choices[0] = _merged([{"description": " ".join(words)}, choices[0]])
            if len(choices) == 1:
                return self._flat(choices[0], depth + 1)
            return {"anyOf": [self._place(each, depth) for each in choices]}
        flat: Json = {"type": schema["type"]} if isinstance(schema.get("type"), str) else {}
        values = [schema["const"]] if "const" in schema else _listed(schema.get("enum"))
        if values and all(isinstance(each, str) for each in values):
            flat |= {"type": "string", "enum": values}
        elif values:  # Gemini's enums hold only text.
            words.append(f"One of {json.dumps(values)}.")
        if isinstance(properties := schema.get("properties"), dict):
            places = {name: self._place(self._opened(each, depth), depth) for name, each in properties.items()}
            required = [name for name in places if name in _listed(schema.get("required"))]
            flat |= {"type": "object", "properties": places} | ({"required": required} if required else {})
        elif flat.get("type") == "array":
            items = _listed(schema.get("prefixItems")) + _listed(schema.get("items"))
            flat["items"] = self._place({"anyOf": items}, depth)
        description = " ".join(" ".join(words).split())
        return flat | ({"description": description} if description else {})

    def _choices(self, schema: Json, depth: int) -> list[Json]:
        given = _listed(schema.get("anyOf") or schema.get("oneOf"))
        shared = {name: schema[name] for name in ("type", "properties", "required", "items", "enum") if name in schema}
        if isinstance(kinds := schema.get("type"), list):
            given = [{"type": kind} for kind in kinds]
        opened = [self._opened(each, depth) for each in given if each != {"type": "null"}] if depth < DEEPEST else []
        if len(opened) > 1 and (names := [name for each in opened for name in each.get(_LIKE, ())]):
            opened = [{"type": "object", _LIKE: names}, *(each for each in opened if _LIKE not in each)]
        if "properties" in shared and not isinstance(kinds, list):
            return []  # Such choices only say which properties go together.
        return [shared | each for n, each in enumerate(opened) if each and each not in opened[:n]]

    def _opened(self, schema: Any, depth: int) -> Json:
        """With what it refers to, and all that it combines."""
        if not isinstance(schema, dict) or depth >= DEEPEST:
            return {}
        parts = [self._definition(schema["$ref"], depth)] if isinstance(schema.get("$ref"), str) else []
        parts += [self._opened(each, depth + 1) for each in _listed(schema.get("allOf"))]
        return _merged([*parts, {name: value for name, value in schema.items() if name not in ("$ref", "allOf")}])

    def _definition(self, reference: str, depth: int) -> Json:
        name, target = reference.rpartition("/")[2].replace("#", "the whole"), self._target(reference)
        self._references += 1
        if reference in self._written or self._references > MOST_REFERENCES:
            return {"type": "object", _LIKE: [name]} if "properties" in target else {"description": f"Like {name}."}
        if not self._is_recursive(reference):
            return self._opened(target, depth + 1)
        self._written.add(reference)
        return _merged([{"description": f"{name}."}, self._opened(target, depth + 1)])

    def _target(self, reference: str) -> Json:
        """Empty for one that is outside the schema."""
        found: Any = {"#": self._root}
        for name in reference.split("/"):
            found = found.get(name.replace("~1", "/").replace("~0", "~")) if isinstance(found, dict) else None
        return found if isinstance(found, dict) else {}

    def _is_recursive(self, reference: str) -> bool:
        reached: set[str] = set()
        waiting: list[Any] = [self._target(reference)]
        while waiting and reference not in reached:
            node = waiting.pop()
            if isinstance(node, dict) and isinstance(other := node.get("$ref"), str) and other not in reached:
                reached.add(other)
                waiting.append(self._target(other))
            waiting += node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
        return reference in reached


def _constraints(schema: Json) -> list[str]:
    limits = ", ".join(f"{name} {json.dumps(schema[name], ensure_ascii=False)}" for name in _IN_WORDS if name in schema)
    names = " or ".join(map(str, _listed(schema.get(_LIKE))))
    return [*([f"Like {names}."] if names else []), *([f"({limits})"] if limits else [])]


def _merged(parts: list[Json]) -> Json:
    whole = {name: value for part in parts for name, value in part.items()}
    whole["description"] = " ".join(str(part.get("description") or "") for part in parts).strip()
    whole["required"] = [name for part in parts for name in _listed(part.get("required"))]
    if owners := [part["properties"] for part in parts if isinstance(part.get("properties"), dict)]:
        whole["properties"] = {name: value for each in owners for name, value in each.items()}
    return {name: value for name, value in whole.items() if value or name not in ("description", "required")}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
