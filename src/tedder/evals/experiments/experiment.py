"""What an experiment hands to the runner, and what it makes of the results."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tedder.core.regex import regex
from tedder.evals.case import Case
from tedder.evals.experiments.replies import unformatted
from tedder.evals.judge.refusals import without_refusals
from tedder.evals.judge.text import plain_words
from tedder.evals.run import Result
from tedder.evals.targets.documents import Document

Row = dict[str, Any]
FAILURES = ("wrong", "refused", "echoed", "error")
ECHO_SLACK = 4
_FINDS_NOTHING = regex(
    r"\b(?:unable to|no (?:such |matching )?(?:entry|record))\b|(?:\bnot|n't) (?:mention|contain|record|include)\b",
    re.I,
)


@dataclass(frozen=True)
class Pile:
    """The documents for some of the cases. They are written only when their turn comes."""

    tokens: int
    documents: Callable[[Path], list[Document]]

    @classmethod
    def of_text(cls, name: str, tokens: int, text: Callable[[], str]) -> "Pile":
        def documents(folder: Path) -> list[Document]:
            document = Document.known(folder / name, text())
            document.path.write_text(document.text, encoding="utf-8")
            return [document]

        return cls(tokens, documents)


@dataclass
class Experiment:
    """Each case names its pile in ``facts``."""

    kind: str
    settings: dict[str, Any]
    cases: list[Case]
    piles: dict[str, Pile]
    prompt: str | None = None
    """How a bare model is given the text and the question."""
    is_generated: bool = True


@dataclass(frozen=True)
class Chart:
    name: str
    svg: str


@dataclass
class Findings:
    """``figures`` are for programs, ``tables`` and ``remarks`` for people, and ``raw`` has a row for each answer."""

    figures: dict[str, Any]
    tables: dict[str, list[Row]]
    raw: list[Row]
    charts: list[Chart]
    remarks: list[str] = field(default_factory=list)


def failure_of(result: Result, case: Case) -> str | None:
    if result.status == "passed":
        return None
    if result.status == "error" or result.response is None:
        return "error"
    answer = unformatted(result.response.answer)
    claims = without_refusals(answer)
    if not any(map(str.isalnum, claims)) or (_FINDS_NOTHING.search(claims) and not any(map(str.isdigit, claims))):
        return "refused"
    said, asked = plain_words(answer), plain_words(case.question)
    is_echo = len(said) <= len(asked) + ECHO_SLACK and len(set(asked) - set(said)) <= len(asked) // 4
    return "echoed" if is_echo else "wrong"


def grouped(rows: list[Row], *names: str) -> list[tuple[Row, list[Row]]]:
    """Each combination of values in these columns, as first seen, with its rows."""
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[name] for name in names)].append(row)
    return [(dict(zip(names, key, strict=True)), own) for key, own in groups.items()]


def mean(values: list[Any]) -> float | None:
    known = [value for value in values if value is not None]
    return round(sum(known) / len(known), 4) if known else None
