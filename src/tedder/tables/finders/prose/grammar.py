"""A sentence pattern: constant words, slots, and choices between smaller patterns."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from tedder.tables.finders.prose.tokens import CLOCK, DATE, NUMBER, Keys, Span, is_content, is_mask

TEXT, CHOICE = "{}", "[]"
SlotKind = Literal["text", "typed", "free", "statement"]
"""A typed slot holds a number, a time or a date. A statement is a whole sentence that has no slot."""


@dataclass(eq=False)
class Word:
    key: str
    raw: str


@dataclass(eq=False)
class Slot:
    kind: SlotKind
    spans: list[Span]
    mask: str = ""
    before: list[Word] = field(default_factory=list)
    """The constants since the last slot."""
    after: list[Word] = field(default_factory=list)
    is_first: bool = False
    is_adjacent: bool = False
    """Whether another slot of text may touch it."""
    follows_number: bool = False
    borrowed: dict[Keys, Keys] = field(default_factory=dict)
    """Values that only other phrasings showed for what seems the same field, and how each is written."""
    values: Counter[Keys] = field(init=False)
    """The sample's values, in lower case."""

    def __post_init__(self) -> None:
        self.values = Counter(map(value_of, self.spans))

    @property
    def is_quantity(self) -> bool:
        """Whether it holds a number, with or without a unit."""
        return self.kind == "typed" and self.mask not in (DATE, CLOCK)

    @property
    def has_unit(self) -> bool:
        return self.mask not in ("", DATE, CLOCK, NUMBER)

    @cached_property
    def novelty(self) -> float:
        """The chance that the next value is a new one, after Good and Turing."""
        return sum(count == 1 for count in self.values.values()) / len(self.spans)


@dataclass(eq=False)
class Branch:
    nodes: list["Node"]
    spans: list[Span]
    """The part of the sample that it reads."""

    def walk(self) -> Iterator["Node"]:
        for node in self.nodes:
            yield node
            if isinstance(node, Choice):
                for branch in node.branches:
                    yield from branch.walk()

    def branches(self) -> Iterator["Branch"]:
        """Itself, and all within it."""
        yield self
        for node in self.walk():
            if isinstance(node, Choice):
                yield from node.branches

    def slots(self) -> list[Slot]:
        return [node for node in self.walk() if isinstance(node, Slot)]

    def outline(self) -> Keys:
        """Its keys, with TEXT for a slot of text and CHOICE for a choice."""
        return tuple(
            node.key if isinstance(node, Word) else node.mask or TEXT if isinstance(node, Slot) else CHOICE
            for node in self.nodes
        )

    def content_words(self) -> set[str]:
        return {node.key for node in self.walk() if isinstance(node, Word) and is_content(node.key)}


@dataclass(eq=False)
class Choice:
    branches: list[Branch]


Node = Word | Slot | Choice


def without_article(span: Span) -> Span:
    return span.cut(1) if len(span.keys) > 1 and span.keys[0] in ("a", "the") else span


def value_of(span: Span) -> Keys:
    """Its keys, with each number as written."""
    if any(map(is_mask, span.keys)):
        return tuple(raw.lower() if is_mask(key) else key for key, raw in zip(span.keys, span.raws, strict=True))
    return span.keys
