"""Find the names of people, places and organisations in a text."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.models.encoder import Encoder

MAX_WORDS = 120
_WORD = regex(r"\w+(?:['’](?!s\b)\w+|-\w+)*|\S")


class Name(NamedTuple):
    """``kind`` is PER, LOC, ORG or MISC."""

    text: str
    kind: str


class Tagger:
    def __init__(self, name: str, encoder: Encoder) -> None:
        self._labels = [str(each) for each in encoder.tensors.get("labels", ())]
        if "B-PER" not in self._labels:
            raise ValueError("it is not a model that tags names as PER, LOC and ORG")
        self.name = name
        self._encoder = encoder

    def names(self, sentences: Sequence[str]) -> list[list[Name]]:
        """A word has the label of its first token."""
        encoder, words = self._encoder, [list(_WORD.finditer(each))[:MAX_WORDS] for each in sentences]
        (opening, closing), _ = encoder.tokens("", 2)
        tokens = [[encoder.ids(word[0])[:4] for word in each] for each in words]
        sequences = [[opening, *(token for word in each for token in word), closing] for each in tokens]
        found = []
        for own, ids, hidden in zip(words, tokens, encoder.run([(it, [0] * len(it)) for it in sequences]), strict=True):
            firsts = list(accumulate(map(len, ids), initial=1))[:-1]
            labels = [self._labels[n] for n in encoder.dense("head", hidden[firsts]).argmax(axis=1)]
            found.append(list(_runs(own, labels)))
        return found


def _runs(words: Sequence[re.Match[str]], labels: Sequence[str]) -> Iterator[Name]:
    start = 0
    for at, (word, label) in enumerate(zip(words, labels, strict=True)):
        start = start if at and label[:1] == "I" and labels[at - 1][2:] == label[2:] else word.start()
        if label != "O" and list(labels[at + 1 : at + 2]) != [f"I-{label[2:]}"]:
            yield Name(word.string[start : word.end()], label[2:])
