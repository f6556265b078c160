"""A promptfoo test's assertions as checks."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from tedder.core.errors import UsageError
from tedder.core.regex import regex
from tedder.evals.checks.assertions import BY_MODELS, FACTS, PLAIN, RUBRICS, plain_test
from tedder.evals.formats.imported import UnsupportedError, listed
from tedder.evals.formats.named_files import PREFIX, NamedFiles, text_in
from tedder.evals.formats.nunjucks import rendered_within
from tedder.evals.placeholders import as_text
from tedder.evals.suites.records import read_file, typed

_CAPS = {"latency": ("max_seconds", 1000), "cost": ("max_cost", 1)}
_OTHERS = """agent-rubric answer-relevance bleu classifier contains-html contains-sql contains-xml context-recall
context-relevance conversation-relevance finish-reason g-eval gleu guardrails is-html is-refusal is-sql
is-valid-function-call is-valid-openai-function-call is-valid-openai-tools-call is-xml javascript meteor moderation
perplexity perplexity-score pi python rouge-n ruby search-rubric similar:cosine similar:dot similar:euclidean
skill-used tool-call-f1 trace-error-spans trace-span-count trace-span-duration trajectory:[a-z-]+ webhook""".split()
"""Types that have no check here. A cell that starts with one must not be taken for a text to equal."""
_TYPES = "|".join(sorted([*PLAIN, *BY_MODELS, *_CAPS, *_OTHERS, "fn", "eval", "grade"], key=len, reverse=True))
_CELL = regex(rf"(?!(?:fn|eval|grade)\Z)((?:not-)?(?:{_TYPES}))(?:\((\d+(?:\.\d+)?)\))?(?::(.*))?", re.DOTALL)
_SAME = {"fn": "javascript", "eval": "javascript", "grade": "llm-rubric", "similar:cosine": "similar"}
_CHANGING = ("transform", "contextTransform", "rubricPrompt")
_REMARKS = {
    "similar": "similar is measured with Tedder's embedder, whose cosines differ from those of promptfoo's.",
    "context-faithfulness": "context-faithfulness is the check grounded: every claim must be supported.",
    **dict.fromkeys(FACTS, "factuality is decided by Tedder's judge: --judge MODEL, or else the local one."),
    **dict.fromkeys(RUBRICS, "A rubric goes to --judge MODEL, not to a grader that the config names."),
}


def assertion_in(cell: str) -> dict[str, Any]:
    """As a table's ``__expected`` column has it: ``type(threshold): value``, or a text to equal."""
    if not (found := _CELL.fullmatch(cell)):
        return {"type": "equals", "value": cell}
    threshold = found[2] or {"similar": 0.8, "cost": 0.75, "latency": 0.75}.get(found[1])
    return {"type": found[1], "value": (found[3] or "").strip()} | (
        {"threshold": float(threshold)} if threshold else {}
    )


@dataclass
class Expectations:
    """What one test's assertions come to."""

    files: NamedFiles
    values: dict[str, Any]
    prompt: str
    notes: list[str]
    checks: list[Any] = field(default_factory=list)
    expected: list[str] = field(default_factory=list)
    unsupported: list[str] = field(default_factory=list)

    def add(self, assertions: list[Any]) -> None:
        for given in _flat(assertions):
            try:
                self.checks.append(self._check(given))
            except UnsupportedError as error:
                self.unsupported.append(str(error))

    def _check(self, given: dict[str, Any]) -> Any:
        named = as_text(given.get("type"))[:60]
        named = _SAME.get(named, named)
        kind, threshold = named.removeprefix("not-"), given.get("threshold")
        if named in _CAPS and isinstance(threshold, int | float) and threshold >= 0:
            return {_CAPS[named][0]: threshold / _CAPS[named][1]}
        if kind not in (*PLAIN, *BY_MODELS):
            raise UnsupportedError(f"the assertion {named or 'without a type'}")
        if changing := [name for name in _CHANGING if given.get(name)]:
            raise UnsupportedError(f"{named} with a {changing[0]}")
        if threshold and kind in RUBRICS:
            raise UnsupportedError(f"{named} with a threshold")
        spec = {"type": named, "value": self._value(kind, given.get("value"))}
        spec |= {"threshold": threshold} if threshold is not None and kind in ("similar", "levenshtein") else {}
        if kind in PLAIN:
            try:
                plain_test(kind, spec)
            except UsageError as error:
                raise UnsupportedError(f"{named} ({str(error).rstrip('.')})") from error
        elif not isinstance(spec["value"], str | int | float) or not as_text(spec["value"]).strip():
            raise UnsupportedError(f"{named} without one text as its value")
        if kind in _REMARKS and _REMARKS[kind] not in self.notes:
            self.notes.append(_REMARKS[kind])
        if named in ("equals", "similar", *FACTS) and not self.expected:
            self.expected = [as_text(spec["value"])]
        return {"assert": {name: part for name, part in spec.items() if part is not None}}

    def _value(self, kind: str, value: Any) -> Any:
        if kind == "context-faithfulness":
            return "\n\n".join(map(as_text, listed(self.values.get("context")))) or self.prompt
        if isinstance(value, str) and value.startswith(PREFIX):
            path = self.files.paths(value)[0]
            is_data = path.suffix.lower() in (".json", ".yaml", ".yml")
            return typed(read_file(path, ())) if is_data else text_in(path)
        value = rendered_within(value, self.values)
        if isinstance(value, str) and value.strip() and kind.endswith("-json"):
            from tedder.evals.suites.yaml_records import read_yaml

            try:
                return typed(read_yaml(value, "schema.json"))
            except UsageError as error:
                raise UnsupportedError(f"{kind} with a value that is no schema") from error
        if isinstance(value, str) and kind.endswith(("-all", "-any")):
            rows = csv.reader(value.splitlines(), skipinitialspace=True)
            return [each.strip() for row in rows for each in row if each.strip()]
        return value


def _flat(assertions: list[Any]) -> Iterator[dict[str, Any]]:
    """A set that needs all its members is just those. An assertion of no weight always passes."""
    for given in assertions:
        given = given if isinstance(given, dict) else {}
        if given.get("weight") == 0:
            continue
        if given.get("type") == "assert-set" and given.get("threshold") in (None, 1):
            yield from _flat(listed(given.get("assert")))
        else:
            yield given
