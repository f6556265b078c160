"""One question, and what should become of it."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from typing import Any

MODEL_LABELLED = "model-labelled"


@dataclass(frozen=True)
class Reference:
    """A model's answer, given the right context. ``embedding`` is 16-bit floats in base 64."""

    answer: str
    model: str = ""
    label: str = MODEL_LABELLED
    embedder: str = ""
    embedding: str = ""


@dataclass
class Case:
    """Any one of ``expected`` is right, as is any one of ``tool`` and of ``resource``."""

    id: str
    question: str
    expected: list[str] = field(default_factory=list)
    context: str = ""
    tags: list[str] = field(default_factory=list)
    tool: list[str] = field(default_factory=list)
    resource: list[str] = field(default_factory=list)
    within: list[str] = field(default_factory=list)
    """The documents that the question is about."""
    checks: list[Any] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    origin: str = ""
    """For a variant: the id of the case that it was made from."""
    variant: str = ""
    how: str = ""
    """The stages that made a variant, and who wrote them."""
    extra: dict[str, Any] = field(default_factory=dict)
    """The suite's own further fields."""
    facts: dict[str, Any] = field(default_factory=dict)
    """Where it stands in an experiment."""
    place: str = field(default="", compare=False)
    """Its file and line."""

    @property
    def cluster(self) -> str:
        """Variants of one question stand or fall together, so statistics count them as one."""
        return self.origin or self.id

    @property
    def good_answers(self) -> list[str]:
        """People's, or for want of those, models'."""
        return self.expected or [reference.answer for reference in self.references]

    def to_json(self) -> dict[str, Any]:
        """As a suite has it."""
        own = {name: value for name, value in vars(self).items() if value and name not in ("place", "extra")}
        if self.references:
            own["references"] = [{name: part for name, part in vars(each).items() if part} for each in self.references]
        return own | self.extra

    @classmethod
    def from_stored(cls, data: dict[str, Any]) -> "Case":
        """From its fields by name, as a run or a worker's part holds them."""
        return replace(cls(**data), references=[Reference(**each) for each in data.get("references", [])])


def digest(*parts: Any) -> str:
    return hashlib.blake2b(json.dumps(parts, sort_keys=True, default=str).encode(), digest_size=16).hexdigest()
