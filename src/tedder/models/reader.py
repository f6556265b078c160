"""Find the words in a text that answer a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tedder.models.encoder import Encoded, Encoder
from tedder.models.weights import Floats

MAX_QUESTION_TOKENS = 96
MAX_TOKENS = 448
MAX_ANSWER_TOKENS = 30


@dataclass(frozen=True)
class Reading:
    """The best span of a text. ``margin`` is its log-odds against "this text does not say"."""

    start: int
    end: int
    margin: float


@dataclass(frozen=True)
class _Prompt:
    tokens: Encoded
    first: int
    """Where the text's tokens start."""
    words: list[re.Match[str]]
    """For each of the text's tokens, the word that it is part of."""


class Reader:
    def __init__(self, name: str, encoder: Encoder) -> None:
        if len(encoder.tensors.get("head.bias", ())) != 2 or "pool.bias" in encoder.tensors:
            raise ValueError("it is not an extractive question-answering model")
        self.name = name
        self._encoder = encoder

    @cached_property
    def abstains(self) -> bool:
        """Whether the model was taught that a text may hold no answer. If not, its margin says little."""
        return self.read("When did the museum open?", ["The train left in May."])[0].margin < 0

    def read(self, question: str, texts: Sequence[str]) -> list[Reading]:
        """One reading for each text, which must not be blank."""
        prompts = [self._prompt(question, text) for text in texts]
        states = self._encoder.run([prompt.tokens for prompt in prompts])
        return [
            self._best_span(prompt, self._encoder.dense("head", hidden))
            for prompt, hidden in zip(prompts, states, strict=True)
        ]

    def _prompt(self, question: str, text: str) -> _Prompt:
        # The tokenizer reports no offsets, so each word is encoded apart to know where its tokens lie.
        ids, segments = self._encoder.tokens((question, ""), MAX_QUESTION_TOKENS)
        pieces = [(token, word) for word in re.finditer(r"\S+", text) for token in self._encoder.ids(" " + word[0])]
        pieces = pieces[: MAX_TOKENS - len(ids)]
        whole = ids[:-1] + [token for token, _ in pieces] + ids[-1:]
        return _Prompt((whole, segments + segments[-1:] * len(pieces)), len(ids) - 1, [word for _, word in pieces])

    def _best_span(self, prompt: _Prompt, logits: Floats) -> Reading:
        if not prompt.words:
            return Reading(0, 0, -np.inf)
        starts, ends = logits[prompt.first : -1].T
        length = np.arange(len(ends)) - np.arange(len(starts))[:, None]
        scores = np.where((length >= 0) & (length < MAX_ANSWER_TOKENS), starts[:, None] + ends, -np.inf)
        first, last = divmod(int(scores.argmax()), len(ends))
        margin = float(scores[first, last] - logits[0].sum())
        return Reading(self._offset(prompt, first, first), self._offset(prompt, last, last + 1), margin)

    def _offset(self, prompt: _Prompt, token: int, boundary: int) -> int:
        """Where in the text a boundary between tokens lies, within the word that holds ``token``."""
        word = prompt.words[token]
        if boundary == len(prompt.words) or prompt.words[boundary] is not word:
            return word.end()
        ids = prompt.tokens[0][prompt.first :]
        before = self._encoder.tokenizer.decode(ids[prompt.words.index(word) : boundary])
        return min(word.start() + len(before.replace(" ", "")), word.end())
