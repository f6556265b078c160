"""What every target takes and gives."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tedder.core.errors import TargetError
from tedder.core.limits import Amount
from tedder.evals.case import Case
from tedder.evals.placeholders import MISSING, as_text, at_path
from tedder.evals.targets.documents import Document

FIGURES = ("calls", "input_tokens", "output_tokens", "cost")
PARTS = ("answer", "value", "tool", "resource", "evidence", "sources", "trace", *FIGURES)
LONGEST_ANSWER = 1_000_000
LONGEST_IN_TRACE = 6000
_TEXT_AT = ("text", "content", "page_content", "quote", "snippet")
_SOURCE_AT = ("source", "metadata.source", "url", "path", "file", "filename", "name", "id", "title")


@dataclass
class Response:
    """``None`` is what the target does not show. An empty list of tools means that it used none."""

    answer: str
    value: str | None = None
    """The short answer, if the target gives one."""
    tools: list[str] | None = None
    resources: list[str] | None = None
    evidence: list[str] | None = None
    """The texts that it retrieved."""
    calls: int | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    seconds: float = 0.0
    trace: Any = None
    tool_calls: list[str] | None = None
    """Each with its arguments."""
    sources: list[str] | None = None
    """Where each passage that it retrieved came from, best first."""

    @property
    def tokens(self) -> int | None:
        is_shown = self.input_tokens is not None or self.output_tokens is not None
        return (self.input_tokens or 0) + (self.output_tokens or 0) if is_shown else None

    def charge(self, spent: Amount) -> None:
        self.calls, self.cost = spent.calls, spent.known_cost
        self.input_tokens, self.output_tokens = spent.input_tokens, spent.output_tokens


@dataclass
class Corpus:
    """What a target is loaded with."""

    documents: list[Document] = field(default_factory=list)
    contexts: dict[str, Document] = field(default_factory=dict)
    prompt: str | None = None
    """How a bare model is given the text and the question."""
    is_passing: bool = False
    """Whether it is loaded for only a few questions, as the files that come with one are."""

    def __bool__(self) -> bool:
        return bool(self.documents or self.contexts)

    def files(self) -> list[Document]:
        return [*self.documents, *self.contexts.values()]


class Target:
    label: str
    """Its name in runs and reports. It holds no key."""
    concurrency = 8
    loads_contexts = False
    """Whether it needs the cases' contexts as files."""

    def cache_key(self, case: Case) -> Any:
        """All that its answer depends on, or None if that cannot be known."""
        return None

    def refusal(self, case: Case) -> str | None:
        """Why it cannot be asked this case as it is meant. One that can hold a conversation overrides this."""
        return f"{self.label} cannot hold a conversation." if case.history or case.conversation else None

    def takes(self, name: str) -> bool:
        """Whether it is given that field of a case."""
        return True

    def setup(self) -> Any:
        """The settings that shape its answers, once it is open."""

    def notes(self) -> list[str]:
        """What the user should know, once it has been asked."""
        return []

    def estimate(self, tokens: int) -> Amount:
        """What a question about a text of this length is likely to take."""
        return Amount(calls=1, unpriced_calls=1)

    async def open(self) -> None:
        """Raises if it could answer no case."""

    async def load(self, corpus: Corpus) -> None: ...

    async def reset(self) -> None: ...

    def loaded(self) -> Any:
        """What the same target on another machine needs to answer as this loaded one does, as JSON."""

    def join(self, loaded: Any) -> None:
        """In place of ``load``. Such a target is not reset."""

    async def ask(self, case: Case) -> Response:
        raise NotImplementedError


def response_from(data: Any, paths: Mapping[str, str] | None = None) -> Response:
    """A part without a path is looked for under its own name, and is not observed if it is not there."""
    paths = paths or {}
    if isinstance(data, str | int | float | list) and "answer" not in paths:
        return Response(_answer(data))
    found = {part: at_path(data, paths.get(part, part)) for part in PARTS}
    found |= {part: at_path(data, f"usage.{part}") for part in FIGURES if found[part] is MISSING and part not in paths}
    if found["answer"] is MISSING or found["answer"] is None:
        shown = json.dumps(data, default=repr, ensure_ascii=False)[:200]
        raise TargetError(
            f"The reply has nothing at {paths.get('answer', 'answer')!r}: {shown}. Set the path `answer`."
        )
    tools, resources = (_texts(found[part], part in paths) for part in ("tool", "resource"))
    evidence, sources = (
        _texts(_of_passages(found[part], found[other], names), part in paths)
        for part, other, names in (("evidence", "sources", _TEXT_AT), ("sources", "evidence", _SOURCE_AT))
    )
    return Response(
        _answer(found["answer"]),
        value=None if found["value"] is MISSING or found["value"] is None else _answer(found["value"]),
        tools=tools,
        resources=resources,
        evidence=evidence,
        sources=sources,
        calls=_count(found["calls"]),
        input_tokens=_count(found["input_tokens"]),
        output_tokens=_count(found["output_tokens"]),
        cost=_figure(found["cost"]),
        trace=None if found["trace"] is MISSING else shortened(found["trace"]),
    )


def shortened(value: Any, depth: int = 0) -> Any:
    """As JSON, with long texts cut: a run keeps a trace for every case."""
    if isinstance(value, Mapping) and depth < 20:
        return {str(name): shortened(part, depth + 1) for name, part in value.items()}
    if isinstance(value, list | tuple) and depth < 20:
        return [shortened(part, depth + 1) for part in value[:200]]
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    text, half = str(value), LONGEST_IN_TRACE // 2
    if len(text) <= LONGEST_IN_TRACE:
        return text
    return f"{text[:half]}\n[{len(text) - 2 * half:,} characters are left out]\n{text[-half:]}"


def _answer(value: Any) -> str:
    text = "; ".join(map(str, value)) if isinstance(value, list) else value if isinstance(value, str) else _json(value)
    if len(text) > LONGEST_ANSWER:
        raise TargetError(f"The answer has over {LONGEST_ANSWER:,} characters. Have the target give less.")
    return text.encode("utf-8", "replace").decode()


def _json(value: Any) -> str:
    return as_text(shortened(value))


def _of_passages(own: Any, other: Any, names: Sequence[str]) -> Any:
    """The texts, or the sources. Passages that are objects with both serve for both, under either name."""
    given = other if own is MISSING or own is None else own
    if given is MISSING or given is None:
        return own
    passages = given if isinstance(given, list | tuple) else [given]
    parts = [_part_of(each, names) for each in passages]
    if given is own:
        return [each if part is MISSING else part for each, part in zip(passages, parts, strict=True)]
    return own if any(part is MISSING for part in parts) or not parts else parts


def _part_of(passage: Any, names: Sequence[str]) -> Any:
    fields = passage if isinstance(passage, Mapping) else getattr(passage, "__dict__", {})
    found = (at_path(fields, name) for name in names) if fields else ()
    return next((each for each in found if isinstance(each, str | int) and each != ""), MISSING)


def _texts(value: Any, is_promised: bool) -> list[str] | None:
    if value is MISSING:
        return [] if is_promised else None
    values: Sequence[Any] = value if isinstance(value, list | tuple) else [value]
    return [_answer(each) for each in values if each is not None and each != ""]


def _figure(value: Any) -> float | None:
    return float(value) if isinstance(value, int | float) and 0 <= value < 1e9 else None


def _count(value: Any) -> int | None:
    figure = _figure(value)
    return None if figure is None else int(figure)
