"""Meaning as a vector."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tedder.models.encoder import Encoder
from tedder.models.kept_vectors import kept, kept_vectors
from tedder.models.weights import Floats

MAX_TOKENS = 256


class Embedder:
    def __init__(self, name: str, encoder: Encoder) -> None:
        self.name = name
        self._encoder = encoder

    def embed(self, texts: Sequence[str]) -> Floats:
        """One vector of length 1 for each text."""
        states = self._encoder.run([self._encoder.tokens(text, MAX_TOKENS) for text in texts])
        first_token = "pool_first_token" in self._encoder.tensors
        return unit_length(np.array([hidden[0] if first_token else hidden.mean(axis=0) for hidden in states]))

    def embed_built_in(self, texts: Sequence[str]) -> Floats:
        """As ``embed``, for texts of Tedder's own, whose vectors are kept beside the model."""
        return kept_vectors(self, texts, self._encoder.words.shape[1], self._encoder.folder / "vectors")

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to be one token, and so is hardly a typo."""
        return len(self._encoder.ids(word)) == 1

    def similar_words(self, word: str, least: float, most: int) -> dict[str, float]:
        """Neighbours in the model's own word table, which need no text to have been embedded."""
        if not self.knows(word):
            return {}
        closeness = np.einsum("wi,i->w", self._word_table, self._word_table[self._encoder.ids(word)[0]])
        close = np.flatnonzero(closeness >= least)
        nearest = close[np.argsort(-closeness[close])[: most + 1]]
        words = {self._encoder.tokenizer.decode([int(n)]).strip(): float(closeness[n]) for n in nearest}
        return {other: value for other, value in words.items() if other.isalpha() and other != word}

    @cached_property
    def _word_table(self) -> Floats:
        words = self._encoder.words
        return kept(self._encoder.folder / "unit-words.f32", words.shape, lambda: unit_length(words.astype(np.float32)))


def unit_length(vectors: Floats) -> Floats:
    vectors /= np.maximum(np.sqrt(np.einsum("ni,ni->n", vectors, vectors)), 1e-9)[:, None]
    return vectors
