"""What users have said about tables. A source stores one JSON list, with renames as lists and these as objects."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import TypeVar

from tedder.store.source import Source
from tedder.text.word_forms import plain_words, singular

Change = Callable[[str | None], str]
"""From what a source has stored to what it is to store."""


@dataclass(frozen=True)
class Definition:
    """A term, and the words that it stands for in questions. Part of the stored format."""

    term: str
    meaning: str
    table: str
    """The name of the one that it was understood on."""
    user: str
    time: float

    @property
    def subject(self) -> tuple[str, ...]:
        return term_words(self.term)


@dataclass(frozen=True)
class StatedLink:
    """Where a user says that a field points. Part of the stored format."""

    table: str
    source: str
    field: str
    target: str
    target_source: str
    key: str | None
    """None says that the field is no link."""
    time: float

    @property
    def subject(self) -> tuple[str, ...]:
        return (self.source, self.table, self.field)


Annotation = TypeVar("Annotation", Definition, StatedLink)
_KINDS: dict[type, str] = {Definition: "definition", StatedLink: "link"}


def term_words(term: str) -> tuple[str, ...]:
    return tuple(map(singular, plain_words(term)))


def in_force(kind: type[Annotation], sources: Iterable[Source]) -> dict[Annotation, set[str]]:
    """The newest on each subject, with the locations that store it."""
    held: dict[Annotation, set[str]] = {}
    for source in (each for each in sources if each.renames):
        for each in _of_kind(kind, source.renames):
            held.setdefault(each, set()).add(source.location)
    newest = {each.subject: each for each in sorted(held, key=lambda each: each.time)}
    return {each: held[each] for each in newest.values()}


def adding(new: Annotation) -> Change:
    """It replaces any other on its subject."""

    def change(stored: str | None) -> str:
        olds: list[object] = [_as_json(each) for each in _of_kind(type(new), stored) if each.subject == new.subject]
        return json.dumps([*(each for each in _parsed(stored) if each not in olds), _as_json(new)])

    return change


def removing(old: Annotation) -> Change:
    return lambda stored: json.dumps([each for each in _parsed(stored) if each != _as_json(old)])


def _as_json(annotation: Annotation) -> dict[str, object]:
    return {_KINDS[type(annotation)]: asdict(annotation)}


def _of_kind(kind: type[Annotation], stored: str | None) -> list[Annotation]:
    name = _KINDS[kind]
    return [kind(**each[name]) for each in _parsed(stored) if isinstance(each, dict) and name in each]


@lru_cache(maxsize=256)
def _parsed(stored: str | None) -> tuple[object, ...]:
    return tuple(json.loads(stored or "[]"))
