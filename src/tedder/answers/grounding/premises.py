"""The few sentences of the evidence that bear on a claim."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tedder.core.regex import regex
from tedder.text.language import FUNCTION_WORDS
from tedder.text.sentences import sentence_spans
from tedder.text.terms import stem, words

LONGEST_PIECE = 60
NARROW, WIDE = 55, 150
"""Words. The entailer's time grows with them."""
_BLOCK_END = regex(r"\n(?![a-z])")


class Piece(NamedTuple):
    text: str
    stems: frozenset[str]
    size: int


class Premises:
    """The evidence for one answer."""

    def __init__(self, texts: Sequence[str], language: str) -> None:
        self.text, self.language = "\n".join(texts), language
        parts = dict.fromkeys(part for text in texts for part in _parts(text))
        self.pieces = [Piece(part, self.stems_of(part), len(part.split())) for part in parts]
        self.counts = Counter(each for piece in self.pieces for each in piece.stems)

    def stems_of(self, text: str) -> frozenset[str]:
        idle = FUNCTION_WORDS.get(self.language, ())
        return frozenset(stem(word, self.language) for word in words(text) if word not in idle)

    def says(self, claim: str) -> bool:
        """Whether it is a whole sentence of the evidence. A part of one may have lost its "not" or its "if"."""
        own, stems = words(claim), self.stems_of(claim)
        return any(piece.stems == stems and words(piece.text) == own for piece in self.pieces)

    def nearest(self, claim: str) -> Piece | None:
        ranked = self._ranked(claim)
        return self.pieces[ranked[0]] if ranked else None

    def for_claim(self, claim: str) -> list[str]:
        """A narrow premise and a wide one, each in the evidence's own order."""
        ranked = self._ranked(claim)
        # The sentence before says who "he" is.
        around = [*ranked[:3], *(at - 1 for at in ranked[:2] if at), *ranked[3:], *range(len(self.pieces))]
        return list(dict.fromkeys([self._within(ranked[:3] or around, NARROW), self._within(around, WIDE)]))

    def _ranked(self, claim: str) -> list[int]:
        """The next is that which adds most of the claim's rare words."""
        weights = {
            each: math.log1p(len(self.pieces) / self.counts[each]) for each in self.stems_of(claim) & self.counts.keys()
        }
        left = {at: shared for at, piece in enumerate(self.pieces) if (shared := sorted(piece.stems & weights.keys()))}
        ranked: list[int] = []
        while left and len(ranked) < 12:
            ranked.append(max(left, key=lambda at: sum(map(weights.__getitem__, left[at]))))
            weights |= {each: weights[each] / 4 for each in left.pop(ranked[-1])}
        return ranked

    def _within(self, places: Sequence[int], most: int) -> str:
        chosen: list[int] = []
        for at in dict.fromkeys(places):
            if not chosen or self.pieces[at].size <= most:
                chosen.append(at)
                most -= self.pieces[at].size
        texts = (self.pieces[at].text for at in sorted(chosen))
        return " ".join(text + "." * text[-1].isalnum() for text in texts)


def _parts(text: str) -> Iterator[str]:
    """Sentences and lines. A row of a table is given with its columns' names."""
    header: list[str] = []
    for block in _BLOCK_END.split(text):
        cells = [cell.strip() for cell in block.strip().strip("|").split("|")] if block.lstrip()[:1] == "|" else []
        if cells and len(cells) == len(header):
            block = "; ".join(f"{name}: {cell}" for name, cell in zip(header, cells, strict=True) if cell.strip("-: "))
        else:
            header = cells
        for start, end in sentence_spans(block):
            own = re.sub(r"\*\*|`|^(?:#+|[-*•]) ", "", block[start:end]).split()
            for at in range(0, max(len(own) - LONGEST_PIECE // 3, min(len(own), 1)), LONGEST_PIECE * 2 // 3):
                yield " ".join(own[at : at + LONGEST_PIECE])
