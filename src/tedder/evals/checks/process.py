"""Caps on what an answer took."""

from collections.abc import Callable

from tedder.evals.checks.check import Verdict
from tedder.evals.targets.target import Response
from tedder.models.tokens import likely_tokens
from tedder.text.sentences import sentence_spans

SHORTEST_REPEAT = 30
"""Shorter sentences and headings recur by chance."""


def duplicate_tokens(response: Response) -> int | None:
    """Of the evidence: those in sentences that stood in it before."""
    if response.evidence is None:
        return None
    seen: set[str] = set()
    repeated = 0
    for text in response.evidence:
        for start, end in sentence_spans(text):
            sentence = " ".join(text[start:end].casefold().split())
            is_whole = end - start >= min(SHORTEST_REPEAT, len(text.strip()))
            repeated += likely_tokens(sentence) if is_whole and sentence in seen else 0
            seen.add(sentence)
    return repeated


MEASURES: dict[str, Callable[[Response], float | None]] = {
    "max_calls": lambda response: response.calls,
    "max_tokens": lambda response: response.tokens,
    "max_duplicate_tokens": duplicate_tokens,
    "max_cost": lambda response: response.cost,
    "max_seconds": lambda response: response.seconds,
}


def capped(name: str, most: float, response: Response) -> Verdict:
    measured = MEASURES[name](response)
    if measured is None:
        return Verdict("not observed", reason="The target does not show this.")
    return Verdict.of(measured <= most, reason=f"{measured:,.6g}, of at most {most:,.6g}")
