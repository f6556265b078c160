"""Earlier turns, as plain text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tedder.core.errors import UsageError

EXCHANGES_KEPT = 20


class Exchange(NamedTuple):
    """One earlier turn."""

    question: str
    answer: str
    trace: str = ""
    """Where it is known, the exchange is left out once it has been forgotten."""


History = Iterable[Mapping[str, str] | Sequence[str]]


def exchanges_of(history: History) -> list[Exchange]:
    """The last of some turns, each given as ``{question, answer}`` or as a pair."""
    exchanges = []
    for each in history if isinstance(history, Iterable) else [history]:
        parts = [each.get("question"), each.get("answer", "")] if isinstance(each, Mapping) else each
        if not (isinstance(parts, list | tuple) and len(parts) in (2, 3) and all(isinstance(it, str) for it in parts)):
            raise UsageError('history must list the earlier turns, each as {"question": "...", "answer": "..."}.')
        exchanges.append(Exchange(*map(str, parts)))
    return exchanges[-EXCHANGES_KEPT:]
