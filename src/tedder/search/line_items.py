"""Favour the table that has a line for what a question names, in a year that it names."""

import re

from tedder.core.regex import regex
from tedder.search.hit import Hit
from tedder.search.question import Question
from tedder.text.terms import terms

IN_THE_YEAR = 0.3
"""What the year alone is worth, since a figure that is asked for may be worked out from lines with other names."""
_YEAR = regex(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_SHORT_YEAR = regex(r"\bFY ?['’]?(\d\d)\b", re.IGNORECASE)


def line_item_fit(question: Question, hit: Hit) -> float:
    """From 0 to 1. The reranker was trained on prose, and gives rows of figures little."""
    headed = set(_YEAR.findall(hit.passage.header))
    if len(headed) < 2 or headed.isdisjoint(_years_in(question.text)):
        return 0.0
    asked = {term for word in question.words for term in word.terms}
    labels = (set(terms(part.cells[0], hit.source.language)) for part in hit.passage.parts if part.cells)
    fits = (question.coverage(own) * len(own & asked) / len(own) for own in labels if own)
    return min(1.0, IN_THE_YEAR + 2 * max(fits, default=0.0))


def _years_in(text: str) -> list[str]:
    return [*_YEAR.findall(text), *(f"20{short}" for short in _SHORT_YEAR.findall(text))]
