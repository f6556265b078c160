"""The check ``assert``: one of promptfoo's assertions, with the meaning that it has there."""

import json
import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rapidfuzz.distance import Levenshtein

from tedder.core.advice import GIVE_JUDGE
from tedder.core.errors import UsageError
from tedder.evals.case import Case
from tedder.evals.checks.check import Check, Verdict
from tedder.evals.placeholders import as_text
from tedder.evals.targets.target import Response

Test = Callable[[str], bool]
LONGEST_NAME = 60
MOST_JSON_STARTS = 1000
NEEDS_JUDGE = f"It needs a language model. {GIVE_JUDGE}"
RUBRICS = ("llm-rubric", "model-graded-closedqa")
FACTS = ("factuality", "model-graded-factuality")
BY_MODELS = (*RUBRICS, *FACTS, "similar", "context-faithfulness")


def _contains(kind: str, value: Any) -> Test:
    fold = str.lower if kind.startswith("i") else str
    wanted = [fold(as_text(each)) for each in (value if isinstance(value, list) else [value])]
    if not wanted or not all(wanted):
        raise UsageError(f"{kind} needs a value.")
    return lambda answer: (any if kind.endswith("any") else all)(each in fold(answer) for each in wanted)


def _equals(_: str, value: Any) -> Test:
    if isinstance(value, dict | list):
        return lambda answer: value in _as_json(answer)
    return lambda answer: answer == as_text(value)


def _starts_with(kind: str, value: Any) -> Test:
    if not as_text(value):
        raise UsageError(f"{kind} needs a value.")
    return lambda answer: answer.startswith(as_text(value))


def _regex(kind: str, value: Any) -> Test:
    """In JavaScript's dialect, where a word's letters are ASCII and a group's name has no P."""
    pattern = re.sub(r"(?<!\\)\(\?<(?=\w)", "(?P<", as_text(value))
    try:
        found = re.compile(pattern, re.ASCII)
    except (re.error, ValueError, RecursionError, OverflowError) as error:
        raise UsageError(f"{pattern[:80]!r} is no regular expression: {error}.") from None
    if not pattern:
        raise UsageError(f"{kind} needs a value.")
    return lambda answer: bool(found.search(answer))


def _word_count(kind: str, value: Any) -> Test:
    bounds = value if isinstance(value, dict) else {"min": value, "max": value}
    least, most = _number(kind, bounds.get("min", 0)), _number(kind, bounds.get("max", "inf"))
    return lambda answer: least <= len(answer.split()) <= most


def _json(kind: str, schema: Any) -> Test:
    found = _as_json if kind == "is-json" else _json_within
    if not schema:
        return lambda answer: any(True for _ in found(answer))
    from jsonschema import Draft7Validator, SchemaError
    from jsonschema.validators import validator_for
    from referencing import Registry

    try:
        dialect = validator_for(schema, Draft7Validator) if isinstance(schema, dict) else Draft7Validator
        dialect.check_schema(schema)
    except SchemaError as error:
        raise UsageError(f"{kind} takes a JSON schema: {error.message[:100]}.") from None
    validator = dialect(schema, registry=Registry())  # With a registry of its own, it fetches no $ref.
    return lambda answer: any(map(validator.is_valid, found(answer)))


def _refuse_constant(name: str) -> None:
    raise ValueError(name)


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


def _as_json(answer: str) -> list[Any]:
    try:
        return [_DECODER.decode(answer)]
    except (ValueError, RecursionError):
        return []


def _json_within(answer: str) -> Iterator[Any]:
    """The outermost objects."""
    end = 0
    for _ in range(MOST_JSON_STARTS):
        if (start := answer.find("{", end)) < 0:
            return
        end = start + 1
        with suppress(ValueError, RecursionError):
            found, end = _DECODER.raw_decode(answer, start)
            yield found


def _number(kind: str, value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        raise UsageError(f"{kind} takes a number, not {as_text(value)[:40]!r}.") from None


_TESTS: dict[str, Callable[[str, Any], Test]] = {
    **{f"{fold}contains{which}": _contains for fold in ("", "i") for which in ("", "-all", "-any")},
    "equals": _equals,
    "starts-with": _starts_with,
    "regex": _regex,
    "word-count": _word_count,
    "is-json": _json,
    "contains-json": _json,
}
PLAIN = (*_TESTS, "levenshtein")


def plain_test(kind: str, spec: dict[str, Any]) -> Test:
    if kind == "levenshtein":
        most, wanted = _number(kind, spec.get("threshold", 5)), as_text(spec.get("value"))
        return lambda answer: Levenshtein.distance(answer, wanted) <= most
    return _TESTS[kind](kind, spec.get("value"))


async def assertion(spec: Any, make: Callable[[Any], Awaitable[Check]], has_model: bool) -> Check:
    """``make`` gives Tedder's own checks, which stand in for promptfoo's models."""
    named = as_text(spec.get("type")) if isinstance(spec, dict) else ""
    kind, is_negated = named.removeprefix("not-"), named.startswith("not-")
    if kind not in (*PLAIN, *BY_MODELS) or spec.keys() - {"type", "value", "threshold"}:
        types = ", ".join((*PLAIN, *BY_MODELS))
        raise UsageError(f"An assert has a value, a threshold and a type, which may start with not-: {types}.")
    value = as_text(spec.get("value"))
    test = plain_test(kind, spec) if kind in PLAIN else None
    inner = None if test or (kind in RUBRICS and not has_model) else await make(_stand_in(kind, spec, has_model))

    async def run(case: Case, response: Response) -> Verdict:
        if test:
            return Verdict.of(test(response.answer) != is_negated)
        if not inner:
            return Verdict("error", reason=NEEDS_JUDGE)
        if kind == "context-faithfulness":
            case, response = replace(case, context=value), replace(response, evidence=[value])
        else:
            case = replace(case, expected=[] if kind in RUBRICS else [value], references=[])
        verdict = await inner.run(case, response)
        is_turned = is_negated and verdict.outcome in ("passed", "failed")
        return Verdict.of(verdict.outcome == "failed", reason=verdict.reason) if is_turned else verdict

    shown = " ".join(value.split()) if kind != "context-faithfulness" else ""
    name = f"{named}={shown[:LONGEST_NAME]}" if shown else named
    return Check(name, run, needs_expected=False)


def _stand_in(kind: str, spec: dict[str, Any], has_model: bool) -> Any:
    if not as_text(spec.get("value")).strip():
        raise UsageError(f"{kind} needs a value.")
    if kind in RUBRICS:
        return {"rubric": as_text(spec["value"])}
    if kind in FACTS:
        return "rubric" if has_model else "judge"
    return {"similarity": spec.get("threshold")} if kind == "similar" else "grounded"
