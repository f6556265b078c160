"""Write a reply a token at a time, within a grammar."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from llguidance import LLMatcher, LLTokenizer

from tedder.models.builtin.decoder import Decoder
from tedder.models.builtin.template import Template
from tedder.models.weights import Floats

LONGEST_GUESS = 24
GUESSES = {3: 9, 2: 5, 1: 2}
"""How many tokens are guessed, by how many before them have been seen in a row."""


class Writer:
    """One thread uses it at a time."""

    def __init__(self, folder: Path, context: int) -> None:
        self.decoder = decoder = Decoder(folder, context)
        described = (folder / "tokenizer.json").read_text(encoding="utf-8")
        self._ends: list[int] = decoder.facts["ends"]
        self._tokenizer = LLTokenizer(described, len(decoder.words), self._ends)
        reserved = (each["content"] for each in json.loads(described)["added_tokens"])
        self._template = Template(decoder.facts["template"], reserved)

    def tokens_of(self, messages: Sequence[Mapping[str, str]]) -> list[int]:
        return self._tokenizer.tokenize_str(self._template.text(messages), parse_special=True)

    def text_of(self, tokens: list[int]) -> str:
        return self._tokenizer.decode_bytes(tokens).decode("utf-8", "ignore")

    def write(
        self, prompt: list[int], request: Mapping[str, Any], is_stopped: Callable[[], bool]
    ) -> Iterator[tuple[int, float]]:
        """The reply's tokens with their chances, after ``decoder.start``.

        Several tokens cost little more than one, so each step also reads a guess at what follows, and keeps
        as much of it as the model would have written.
        """
        decoder, said, matcher = self.decoder, list(prompt), LLMatcher(self._tokenizer, _grammar(request), log_level=0)
        random, end = np.random.default_rng(request.get("seed")), len(prompt) + request["max_tokens"]
        while len(said) < end and not is_stopped():
            guess = (matcher.compute_ff_tokens() or _repetition(said))[: min(LONGEST_GUESS, end - len(said) - 1)]
            for scores, guessed in zip(decoder.read([said[-1], *guess], len(guess) + 1), [*guess, None], strict=True):
                allowed = np.unpackbits(np.frombuffer(matcher.compute_bitmask(), np.uint8), bitorder="little")
                if matcher.is_error():
                    raise ValueError(matcher.get_error().partition("\n")[0])
                open_scores = np.where(allowed[: len(scores)], scores, -np.inf)
                token = _chosen(open_scores, request, random)
                if token in self._ends:
                    return
                matcher.consume_token(token)
                said.append(token)
                yield token, float(1 / np.exp(open_scores - open_scores[token]).sum())
                if matcher.is_stopped():
                    return
                if token != guessed:
                    break
            del decoder.tokens[len(said) - 1 :]


def _grammar(request: Mapping[str, Any]) -> str:
    if schema := request.get("schema"):
        terse = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": ", "lenient": True}
        return LLMatcher.grammar_from_json_schema(schema, terse)  # type: ignore[arg-type]
    return LLMatcher.grammar_from_regex(request.get("pattern") or "(?s:.*)")


def _repetition(said: list[int]) -> list[int]:
    """What followed when the last few tokens were last said. Replies copy much from their evidence."""
    tokens = np.array(said)
    places, guess = np.arange(len(said) - 1), []
    for back, count in sorted(GUESSES.items()):
        places = places[places >= back - 1]
        places = places[tokens[places - back + 1] == tokens[-back]]
        if not len(places):
            break
        guess = said[places[-1] + 1 :][:count]
    return guess


def _chosen(scores: Floats, request: Mapping[str, Any], random: np.random.Generator) -> int:
    if temperature := request.get("temperature"):
        return int(np.argmax(scores / temperature + random.gumbel(size=len(scores))))
    return int(np.argmax(scores))
