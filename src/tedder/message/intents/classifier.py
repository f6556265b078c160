"""A logistic regression over a message's words, their n-grams and their ordered pairs."""

import json
import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import combinations, groupby, pairwise
from typing import Literal, NamedTuple

from tedder.core.regex import regex

NONE = "none"
UNKNOWN = "_"
MAX_WORDS = 40

_STRETCHED = regex(r"(.)\1+")


class Prediction(NamedTuple):
    label: str
    probability: float


@dataclass(frozen=True)
class Classifier:
    """Scoring is plain Python, so that an ordinary question loads neither numpy nor the embedder for it."""

    labels: Sequence[str]
    vocabulary: frozenset[str]
    weights: dict[str, list[int]]
    """For each feature, a label's index and its weight in hundredths, in turn. Small weights are left out."""

    def probabilities(self, words: Sequence[str]) -> dict[str, float]:
        """Of each label, for words as ``Phrase.said`` gives them."""
        scores = [0.0] * len(self.labels)
        for feature in features(words, self.vocabulary):
            row = self.weights.get(feature, [])
            for label, weight in zip(row[::2], row[1::2], strict=True):
                scores[label] += weight / 100
        odds = [math.exp(score - max(scores)) for score in scores]
        return {label: each / sum(odds) for label, each in zip(self.labels, odds, strict=True)}

    def predict(self, words: Sequence[str]) -> Prediction:
        """The likeliest label other than ``NONE``, and the probability that some label of its tool is right.

        A label's first word is its tool. Doubt between two actions of one tool is no reason to use no tool.
        """
        found = self.probabilities(words)
        label = max((each for each in found if each != NONE), key=found.__getitem__)
        return Prediction(label, sum(p for each, p in found.items() if each.split()[0] == label.split()[0]))


@cache
def classifier(name: Literal["requests", "talk"]) -> Classifier:
    """The model that tells which tool is asked for, or the one that tells which kind of small talk a message is."""
    stored = json.loads(files(__package__).joinpath(f"{name}.json").read_bytes())
    return Classifier(stored["labels"], frozenset(stored["vocabulary"].split()), stored["weights"])


def features(words: Sequence[str], vocabulary: Collection[str]) -> set[str]:
    """Words outside the vocabulary are all alike, so that the model learns a request's frame and not its subject."""
    known = [_known(word, vocabulary) for word in plain_words(words[:MAX_WORDS])]
    framed = ["^", *(word for word, _ in groupby(known)), "$"]
    return {
        *framed,
        *map(" ".join, pairwise(framed)),
        *map(" ".join, zip(framed, framed[1:], framed[2:], strict=False)),
        *map("..".join, combinations([word for word in framed[1:-1] if word != UNKNOWN], 2)),
        *(f"{word[:5]}*" for word in known if len(word) > 4),
        *(f"unknown>{count}" for count in range(min(known.count(UNKNOWN), 4))),
    }


def plain_words(words: Sequence[str]) -> Iterator[str]:
    """With one spelling for every number, and one for "todo", "to-do" and "to do". A code like "v2" is no number."""
    for word in words:
        if any(map(str.isdigit, word)):
            yield UNKNOWN if word[0].isalpha() else "0"
        else:
            yield from re.sub(r"^to-?do(s?)$", r"to-do\1", word).split("-")


def _known(word: str, vocabulary: Collection[str]) -> str:
    if word in vocabulary:
        return word
    shorter = (_STRETCHED.sub(r"\1\1", word), _STRETCHED.sub(r"\1", word))  # As in "heyyy".
    return next((each for each in shorter if each in vocabulary), UNKNOWN)
