"""Guess which tables a question is about, without unpacking any."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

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


class Profiles:
    """Indexed, so that a word's time depends on how many of them hold it."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.all = profiles
        self.by_generation: dict[int, list[int]] = defaultdict(list)
        self.by_label: dict[str, list[int]] = defaultdict(list)
        for number, profile in enumerate(profiles):
            for generation in profile.generations:
                self.by_generation[generation].append(number)
            for label in profile.labels.split():
                self.by_label[label].append(number)


class Ranker:
    """``scores`` are those of the profiles that it was made with, which decide how rare each word is."""

    def __init__(self, question: str, snapshot: Snapshot, profiles: Profiles) -> None:
        languages = snapshot.listing.languages
        empty = FUNCTION_WORDS.get(detect_language(question), frozenset()) | _COUNTING
        asked = [word for word in dict.fromkeys(words(question)) if word not in empty][:MOST_WORDS]
        spellings = dict.fromkeys(frozenset(stem(word, language) for language in languages) for word in asked)
        self._holders: dict[str, set[int]] = defaultdict(set)
        for term, generation in snapshot.holders({term for terms in spellings for term in terms}):
            self._holders[term].add(generation)
        self._rarity: dict[frozenset[str], float] = {}
        self.scores = np.zeros(len(profiles.all))
        for terms in spellings:
            worths = self._worths(profiles, terms)
            self._rarity[terms] = math.log(1 + len(profiles.all) / max(1, sum(worths.values()) / NAMED))
            self.scores[list(worths)] += np.array(list(worths.values())) * self._rarity[terms]

    def score(self, profiles: Sequence[Profile]) -> list[float]:
        return [sum(self._worth(each, terms) * rarity for terms, rarity in self._rarity.items()) for each in profiles]

    def _worths(self, profiles: Profiles, spellings: frozenset[str]) -> dict[int, float]:
        """By the number of each profile that has the word."""
        holding = {n for term in spellings for it in self._holders[term] for n in profiles.by_generation.get(it, ())}
        holding.update(n for term in spellings for n in profiles.by_label.get(term, ()))
        return {n: self._worth(profiles.all[n], spellings) for n in holding}

    def _worth(self, profile: Profile, spellings: frozenset[str]) -> float:
        worth, (generations, terms, labels) = 0.0, profile
        for term in spellings:
            named, holders = f" {term} ", self._holders[term]
            if named in labels:
                return NAMED
            if holders.isdisjoint(generations):
                continue
            if terms:
                worth = max(worth, NAMED if named in terms else HELD if f" {IN_VALUES}{term} " in terms else NEARBY)
            else:
                # What most files of a folder say may be the name of a field.
                is_common = 2 * len(holders.intersection(generations)) > len(generations)
                worth = max(worth, HELD if is_common else NEARBY)
        return worth
