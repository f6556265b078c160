"""Guess which tables a question is about, without unpacking any."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tedder.store.snapshot import Snapshot
from tedder.tables.storage import IN_VALUES
from tedder.text.language import FUNCTION_WORDS, detect_language
from tedder.text.terms import stem, words

MOST_WORDS = 24
NAMED, HELD, NEARBY = 3.0, 2.0, 1.0
"""What a word is worth in a table's name or fields, in its values, and anywhere in its sources."""
_COUNTING = frozenset({"many", "much"})


class Profile(NamedTuple):
    """What some tables are ranked by. Terms stand between spaces."""

    generations: tuple[int, ...]
    terms: str
    """Empty for a folder, whose fields are not known until it is read."""
    labels: str
    """The terms that need not be in the sources: of their folder, and of the names that users gave."""


class Ranker:
    """``scores`` are those of the profiles that it was made with, which decide how rare each word is."""

    def __init__(self, question: str, snapshot: Snapshot, profiles: Sequence[Profile]) -> None:
        languages = snapshot.listing.languages
        empty = FUNCTION_WORDS.get(detect_language(question), frozenset()) | _COUNTING
        asked = [word for word in dict.fromkeys(words(question)) if word not in empty][:MOST_WORDS]
        spellings = dict.fromkeys(frozenset(stem(word, language) for language in languages) for word in asked)
        self._holders: dict[str, set[int]] = defaultdict(set)
        for term, generation in snapshot.holders({term for terms in spellings for term in terms}):
            self._holders[term].add(generation)
        worths = {terms: self._worths(profiles, terms) for terms in spellings}
        self._rarity = {terms: math.log(1 + len(profiles) / max(1, sum(worths[terms]) / NAMED)) for terms in worths}
        self.scores = self._summed(worths, len(profiles))

    def score(self, profiles: Sequence[Profile]) -> list[float]:
        return self._summed({terms: self._worths(profiles, terms) for terms in self._rarity}, len(profiles))

    def _summed(self, worths: dict[frozenset[str], list[float]], count: int) -> list[float]:
        scores = [0.0] * count
        for terms, rarity in self._rarity.items():
            scores = [score + worth * rarity for score, worth in zip(scores, worths[terms], strict=True)]
        return scores

    def _worths(self, profiles: Sequence[Profile], spellings: frozenset[str]) -> list[float]:
        worths = [0.0] * len(profiles)
        for term in spellings:
            named, held, holders = f" {term} ", f" {IN_VALUES}{term} ", self._holders[term]
            for n, (generations, terms, labels) in enumerate(profiles):
                if named in labels:
                    worths[n] = NAMED
                elif holders.isdisjoint(generations):
                    continue
                elif terms:
                    worths[n] = max(worths[n], NAMED if named in terms else HELD if held in terms else NEARBY)
                else:
                    # What most files of a folder say may be the name of a field.
                    is_common = 2 * len(holders.intersection(generations)) > len(generations)
                    worths[n] = max(worths[n], HELD if is_common else NEARBY)
        return worths
