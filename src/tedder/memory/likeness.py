"""When two wordings mean one thing. Their order counts, since it says who does what to whom."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import TypeVar

from tedder.message.claims.lexicon import lemma
from tedder.search.question import meaningful_words
from tedder.store.memory import signs
from tedder.text.language import detect_language
from tedder.text.matches import best_matches
from tedder.text.terms import stem, words

T = TypeVar("T")

_ARTICLES = frozenset("the a an my der die das den ein eine einen".split())
_DIRECTIONS = {"from": "from", "von": "from", "to": "to", "into": "to", "nach": "to"}
_TURNING = frozenset([*_DIRECTIONS, *"not no on off with without before after".split()])
"""Small words that a search may ignore, but that turn a task into another."""


def is_same(one: str, other: str) -> bool:
    """Whether two wordings are equal but for articles, case and punctuation."""
    return (_wording(one) or one, signs(one)) == (_wording(other) or other, signs(other))


def gist(text: str) -> list[str]:
    """The stems that carry the meaning, in order."""
    language = detect_language(text)
    kept = {*meaningful_words(text, language), *_TURNING}
    return [stem(lemma(word), language) for word in words(text) if word in kept]


def is_within(part: Sequence[str], whole: Sequence[str]) -> bool:
    """Whether one wording's words are in the other, in the same order though not side by side."""
    rest = iter(whole)
    return all(each in rest for each in part)


def is_reversed(one: str, other: str) -> bool:
    """Whether one goes to where the other comes from."""
    ours, theirs = _places(one), _places(other)
    return any(ours[place].isdisjoint(theirs[place]) for place in ours.keys() & theirs.keys())


def meant(said: str, texts: Mapping[T, str], number_of: Callable[[T], int]) -> list[T]:
    """The items that a few words or a number point at. Of those that share as many words, the closest in wording."""
    found = best_matches(said, {each: text for each, text in texts.items() if not is_reversed(said, text)}, number_of)
    same = [each for each in found if is_same(said, texts[each])]
    return same or [each for each in found if is_within(gist(said), gist(texts[each]))] or found


def _wording(text: str) -> list[str]:
    found = words(text)
    return [word for word in found[:-1] if word not in _ARTICLES] + found[-1:]  # "Plan A" keeps its A.


def _places(text: str) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for before, word in pairwise(_wording(text)):
        if before in _DIRECTIONS:
            found.setdefault(word, set()).add(_DIRECTIONS[before])
    return found
