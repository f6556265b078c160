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
    sources: list[str] = field(default_factory=list)
    """The documents that should all be retrieved."""
    history: list[dict[str, str]] = field(default_factory=list)
    """The earlier exchanges, oldest first, each a ``question`` and an ``answer``."""
    turns: list["Case"] = field(default_factory=list)
    """In place of a question: several, each asked after the target's own answers to those before."""
    conversation: str = ""
    """For a turn in a run: what it shares with the other turns."""
    unsupported: list[str] = field(default_factory=list)
    """What it had in another tool and lacks here. With any, it can fail but never pass."""
    lead_in: list[str] = field(default_factory=list)
    """For a turn in a run: the turns just before it, which are asked and not scored."""

    @property
    def cluster(self) -> str:
        """Variants of one question, and turns of one conversation, are not independent. Statistics count them once."""
        return self.origin or self.conversation or self.id

    @property
    def messages(self) -> list[dict[str, str]]:
        """The history and then the question, as chat APIs take them."""
        roles = (("user", "question"), ("assistant", "answer"))
        earlier = [{"role": role, "content": each[part]} for each in self.history for role, part in roles if each[part]]
        return [*earlier, {"role": "user", "content": self.question}]

    @property
    def lacks(self) -> str:
        """The error that stands in the place of a pass."""
        return f"Not carried over: {'; '.join(self.unsupported)}." if self.unsupported else ""

    @property
    def good_answers(self) -> list[str]:
        """People's, or for want of those, models'."""
        return self.expected or [reference.answer for reference in self.references]

    def to_json(self) -> dict[str, Any]:
        """As a suite has it."""
        own = {name: value for name, value in vars(self).items() if value and name not in ("place", "extra")}
        if self.references:
            own["references"] = [{name: part for name, part in vars(each).items() if part} for each in self.references]
        if self.turns:
            own["turns"] = [turn.to_json() for turn in self.turns]
        return own | self.extra

    @classmethod
    def from_stored(cls, data: dict[str, Any]) -> "Case":
        """From its fields by name, as a run or a worker's part holds them."""
        return replace(cls(**data), references=[Reference(**each) for each in data.get("references", [])])


def digest(*parts: Any) -> str:
    return hashlib.blake2b(json.dumps(parts, sort_keys=True, default=str).encode(), digest_size=16).hexdigest()
