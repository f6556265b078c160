"""Recognise talk that neither asks the files nor is worth keeping."""

import re
from collections.abc import Collection
from itertools import pairwise
from typing import cast

from tedder.message.claims.claim import Courtesy
from tedder.message.claims.phrase import Phrase
from tedder.message.intents.classifier import classifier

# High, since a question or a fact that is taken for small talk is lost.
LEAST_PROBABILITY = 0.7
MAX_WORDS = 30

_HEARERS = frozenset("tedder team all everyone everybody folks guys mate".split())
_RANK: tuple[Courtesy, ...] = ("who_are_you", "how_are_you", "farewell", "thanks", "greeting", "other")


def courtesy_of(phrase: Phrase, names: Collection[str] = ()) -> Courtesy | None:
    """The kind of small talk, or None unless all of the phrase is small talk. ``names`` are in lower case."""
    if len(phrase) > MAX_WORDS or re.search(r"[a-z]\d|\d{3}", phrase.plain):  # A code or a figure says something.
        return None
    cuts = [0, *(n for n in range(len(phrase)) if phrase.pauses_before(n)), len(phrase)]
    found: list[Courtesy] = []
    for start, end in pairwise(cuts):
        part = phrase[start:end]
        is_name = part.plain in {*names, *_HEARERS} or (bool(found) and len(part) == 1 and part.is_capitalised)
        if courtesy := _predicted(part, names):
            found.append(courtesy)
        elif not is_name:
            return None
    return foremost(found) if found else None


def foremost(courtesies: Collection[Courtesy]) -> Courtesy:
    """The one that a reply should answer."""
    return min(courtesies, key=_RANK.index, default="other")


def _predicted(phrase: Phrase, names: Collection[str]) -> Courtesy | None:
    if not phrase:  # An emoji, or punctuation.
        return "other"
    if len(phrase) > 1 and (phrase.at(-1) in {*names, *_HEARERS} or phrase[-1:].is_capitalised):
        addressing = _classified(phrase[:-1])
        if addressing in ("greeting", "thanks", "farewell"):
            return addressing
    return _classified(phrase)


def _classified(phrase: Phrase) -> Courtesy | None:
    label, probability = classifier("talk").predict(phrase.said)
    return cast(Courtesy, label.removeprefix("talk ")) if probability >= LEAST_PROBABILITY else None
