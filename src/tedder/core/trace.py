"""The record of how an answer came about."""

import secrets
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

Step = dict[str, Any]

USED = "used"
"""The verdict on a passage that is cited, or that a language model was shown."""
FORGOTTEN = "(forgotten)"
DERIVED = "derived:0"
"""The key of a text that was made from memories at large."""
REMOVED = "(removed with its source)"
ERASED = "erased:0"
"""The key that marks a trace whose reply went with its source."""
_OUTLINE = ("name", "tool", "model", "purpose", "status")
_STRUCTURE = ("name", "id", "role", "type")


@dataclass
class Trace:
    """Each step has a ``name``, its ``start`` and ``seconds``, and details. ``requests`` went to a language model."""

    question: str
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat())
    steps: list[Step] = field(default_factory=list)
    requests: list[dict[str, Any]] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        """Steps may overlap. Those of older traces have no start, and do not."""
        ends = (step["start"] + step["seconds"] for step in self.steps if "start" in step)
        return float(max(ends, default=sum(step["seconds"] for step in self.steps)))

    @property
    def holdings(self) -> set[str]:
        """The keys of the memories and messages that steps list as ``recalled``, and of ``earlier`` exchanges."""
        recalled = {item["id"] for step in self.steps for item in step.get("recalled", ())}
        return recalled | {f"trace:{name}" for step in self.steps for name in step.get("earlier", ())}

    @property
    def is_stripped(self) -> bool:
        return any(step["name"] == "removal" for step in self.steps)

    @property
    def reply(self) -> str:
        return next((str(step.get("answer", "")) for step in self.steps if step["name"] == "outcome"), "")

    def stripped(self, others: Collection[str], keeps_reply: bool) -> "Trace":
        """A copy with the question, the figures and the passages of those other sources, and no further text."""
        steps = [_outline(step, others) for step in self.steps if step["name"] not in ("removal", "pending")]
        for step in steps:
            if step["name"] == "outcome" and self.reply:
                step["answer"] = self.reply if keeps_reply else REMOVED
        why = "A source that this read has been edited, removed or made private. Its text is gone from here too."
        steps.append({"name": "removal", "start": self.seconds, "seconds": 0.0, "why": why})
        return replace(self, steps=steps, requests=[{"model": REMOVED} for _ in self.requests])

    def without(self, keys: Collection[str]) -> "Trace":
        """A copy in which those memories and messages are struck out, in the requests too."""
        items = [item for step in self.steps for item in step.get("recalled", ()) if item["id"] in keys]
        texts = sorted({item["text"] for item in items} - {FORGOTTEN}, key=len, reverse=True)
        return replace(self, steps=_struck(self.steps, texts), requests=_struck(self.requests, texts))

    @contextmanager
    def step(self, name: str, **details: Any) -> Iterator[Step]:
        """Time a step. The caller adds what it finds to the yielded step."""
        since = (datetime.now(UTC) - datetime.fromisoformat(self.time)).total_seconds()
        step: Step = {"name": name, "start": round(since, 4), "seconds": 0.0, **details}
        self.steps.append(step)
        start = time.perf_counter()
        try:
            yield step
        finally:
            step["seconds"] = round(time.perf_counter() - start, 4)

    def note(self, name: str, **details: Any) -> Step:
        """A step that takes no time."""
        with self.step(name, **details) as step:
            return step

    def warn(self, text: str) -> None:
        """Record, once, something that the asker is to be told."""
        if text not in self.warnings:
            self.note("warning", text=text)

    @property
    def warnings(self) -> list[str]:
        return [step["text"] for step in self.steps if step["name"] == "warning" and "text" in step]


def _outline(step: Step, sources: Collection[str]) -> Step:
    kept = {
        name: value
        for name, value in step.items()
        if name in _OUTLINE or name == "earlier" or value is None or isinstance(value, int | float)
    }
    if "candidates" in step:
        # Why a passage was dropped may name another.
        others = (each for each in step["candidates"] if each["source"] in sources)
        kept["candidates"] = [each | {"verdict": each["verdict"].partition(":")[0]} for each in others]
    return kept


def _struck(value: Any, texts: list[str]) -> Any:
    if isinstance(value, dict):
        return {name: part if name in _STRUCTURE else _struck(part, texts) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [_struck(part, texts) for part in value]
    for text in texts if isinstance(value, str) else ():
        value = value.replace(text, FORGOTTEN)
    return value
