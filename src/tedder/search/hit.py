"""A passage found for a question."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from tedder.store.passage import Passage, Title
from tedder.store.source import Source, file_name
from tedder.text.date_codes import DATE
from tedder.text.sentences import Span
from tedder.text.terms import label_of, terms

EXCERPT = 300


class Via(NamedTuple):
    """The first step of a hop: a hit, its sentence that holds the linking name, and that name."""

    start: "Hit"
    span: Span
    name: str


@dataclass(eq=False)
class Hit:
    """``scores`` holds each stage's score by name; ``score`` is the one that orders the hits."""

    number: int
    source: Source
    passage: Passage
    scores: dict[str, float] = field(default_factory=dict)
    score: float = 0.0
    via: "Via | None" = None
    repeats: "list[Hit]" = field(default_factory=list)
    """The passages that were dropped because they say the same."""

    @cached_property
    def spans(self) -> list[Span]:
        """Of each sentence, line or row."""
        return self.passage.sentences()

    @cached_property
    def sentences(self) -> dict[Span, set[str]]:
        """The terms of each."""
        body, language = self.passage.body, self.source.language
        return {(start, end): set(terms(body[start:end], language)) for start, end in self.spans}

    @cached_property
    def heading_terms(self) -> set[str]:
        return set(terms("\n".join(self.titles), self.source.language))

    @property
    def nearest_heading_terms(self) -> set[str]:
        return set(terms("".join(self.titles[-1:]), self.source.language))

    @cached_property
    def label_terms(self) -> set[str]:
        """Of the source's name, title and tags."""
        source = self.source
        return set(_label_terms(source.location, source.title, " ".join(source.tags), source.language))

    @cached_property
    def context_terms(self) -> set[str]:
        """The terms that hold for every sentence."""
        return self.heading_terms | self.label_terms | set(terms(self.passage.header, self.source.language))

    @cached_property
    def all_terms(self) -> set[str]:
        return self.context_terms.union(*self.sentences.values())

    @property
    def titles(self) -> list[str]:
        return [title.text for title in self.passage.headings]

    @property
    def telling_headings(self) -> list[Title]:
        """The headings worth a model's time: the nearest, and any that give a date."""
        headings = self.passage.headings
        return [*(title for title in headings[:-1] if DATE.search(title.text)), *headings[-1:]]

    def describe(self, span: Span | None = None, **details: Any) -> dict[str, Any]:
        """The hit as a trace shows it: by the sentence that matched, or else by its opening."""
        start, end = span or (0, len(self.passage.body))
        return {
            "source": self.source.location,
            "page": self.passage.page,
            "line": self.passage.line_at(start),
            "where": self.passage.where(self.source.format, start),
            "excerpt": excerpt_of(self.passage.body[start:end]),
            "scores": {name: round(value, 3) for name, value in self.scores.items()},
            **details,
        }


def excerpt_of(text: str) -> str:
    return " ".join(text[:EXCERPT].split())


@lru_cache(maxsize=256)
def _label_terms(location: str, title: str | None, tags: str, language: str) -> tuple[str, ...]:
    return tuple(terms(f"{label_of(file_name(location), title)} {tags}", language))
