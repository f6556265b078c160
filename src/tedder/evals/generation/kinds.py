"""The kinds of question in a generated suite, and a question as a case."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from random import Random
from typing import TypeVar

from tedder.core.errors import UsageError
from tedder.evals.case import MODEL_LABELLED, Case, digest
from tedder.evals.generation.facts import Quote

T = TypeVar("T")
PLAIN, HARD, UNANSWERABLE, FOLLOW_UP = KINDS = ("plain", "hard", "unanswerable", "follow-up")
RULES = "rules"
NO_ANSWER = "I don't know."


@dataclass
class Question:
    """``answers`` are the parts that a right answer has, all of them. An unanswerable one has none."""

    kind: str
    text: str
    answers: list[str]
    quotes: list[Quote]
    history: list[dict[str, str]] = field(default_factory=list)
    note: str = ""
    writer: str = RULES

    @property
    def source(self) -> str:
        return self.quotes[0].source

    def as_case(self) -> Case:
        case = Case(digest(self.text, self.history)[:10], self.text, ["; ".join(self.answers) or NO_ANSWER])
        case.history, case.tags = self.history, [self.kind, *([] if self.writer == RULES else [MODEL_LABELLED])]
        about: dict[str, object] = {"note": self.note}
        if self.answers:
            case.sources = list(dict.fromkeys(quote.source for quote in self.quotes))
            about["quote"] = " … ".join(dict.fromkeys(quote.text for quote in self.quotes))
            about |= {"page": self.quotes[0].page, "line": self.quotes[0].line}
        case.extra = {name: value for name, value in about.items() if value} | {"written_by": self.writer}
        return case


def kinds_named(names: Sequence[str]) -> list[str]:
    wanted = {part.strip().lower().replace("_", "-") for name in names for part in name.split(",")}
    if unknown := wanted - {*KINDS, "all"}:
        raise UsageError(f"There is no kind {min(unknown)!r}. There are {', '.join(KINDS)} and all.")
    return [kind for kind in KINDS if wanted & {kind, "all"}]


def in_turns(groups: Iterable[Sequence[T]]) -> list[T]:
    """The first of each group, then the second of each, and so on."""
    return [each for row in zip_longest(*groups) for each in row if each is not None]


def spread(items: Iterable[tuple[str, T]], chance: Random) -> list[T]:
    """In a seeded order, with one from each source before a second from any."""
    groups = defaultdict(list)
    for source, item in items:
        groups[source].append(item)
    return in_turns(chance.sample(own, len(own)) for own in chance.sample(list(groups.values()), len(groups)))
