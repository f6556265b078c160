"""Run a compiled language model on token ids, and keep what it has read."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tedder.models.encoder import open_session
from tedder.models.weights import Floats

CHUNK = 192
OPENINGS_KEPT = 3
LONGEST_OPENING = 640
LEAST_WORTH_KEEPING = 64


class Decoder:
    """``tokens`` are those whose keys and values it holds. One thread uses it at a time."""

    def __init__(self, folder: Path, context: int) -> None:
        self.facts: dict[str, Any] = json.loads((folder / "facts.json").read_bytes())
        self.context: int = min(context, self.facts["context"])
        self.words = np.load(folder / "words.npy", mmap_mode="r")
        self.tokens: list[int] = []
        self._session = open_session(folder / "decoder.onnx", _threads())
        self._openings: list[tuple[list[int], Floats]] = []
        # The pages of zeros take no memory until they are written.
        shape = (2 * self.facts["layers"], 1, self.facts["heads"], self.context, self.facts["head_width"])
        self._past = np.zeros(shape, np.float32)
        self._binding = self._session.io_binding()
        self._binding.bind_output("scores")
        for number, part in enumerate(self._past):
            name = f"{('keys', 'values')[number % 2]}{number // 2}"
            place = ("cpu", 0, np.float32, part.shape, part.ctypes.data)
            self._binding.bind_input(name, *place)
            self._binding.bind_output(f"new_{name}", *place)

    def start(self, prompt: Sequence[int], is_stopped: Callable[[], bool]) -> int:
        """Read all but the last token of a prompt. Returns how many had been read before."""
        self._turn_to(prompt[:-1])
        known = len(self.tokens)
        while len(self.tokens) < len(prompt) - 1 and not is_stopped():
            self.read(prompt[:-1][len(self.tokens) :][:CHUNK], scored=1)
        return known

    def read(self, tokens: Sequence[int], scored: int) -> Floats:
        """The scores of what may follow each of the last ``scored`` tokens."""
        length, binding = len(self.tokens) + len(tokens), self._binding
        binding.bind_cpu_input("embedded", self.words[list(tokens)].astype(np.float32)[None])
        binding.bind_cpu_input("first_scored", np.array([-scored], np.int64))
        binding.bind_cpu_input("last_position", np.array([length - 1], np.int32))
        binding.bind_cpu_input("length", np.array(length, np.int32))
        binding.bind_output("scores")
        self._session.run_with_iobinding(binding)
        self.tokens += tokens
        scores: Floats = binding.get_outputs()[0].numpy()[0]
        return scores

    def _turn_to(self, prompt: Sequence[int]) -> None:
        """Jobs take turns, so the opening of the one that is left is put by for its next."""
        shared, own = _shared(self.tokens, prompt), self.tokens[:LONGEST_OPENING]
        best = max(self._openings, key=lambda each: _shared(each[0], prompt), default=None)
        if shared < LEAST_WORTH_KEEPING < len(own):
            others = [each for each in self._openings if _shared(each[0], own) < LEAST_WORTH_KEEPING]
            self._openings = [(own, self._past[..., : len(own), :].copy()), *others][:OPENINGS_KEPT]
        if best and _shared(best[0], prompt) > shared:
            self.tokens, shared = best[0], _shared(best[0], prompt)
            self._past[..., :shared, :] = best[1][..., :shared, :]
        self.tokens = self.tokens[:shared]


def _shared(one: Sequence[int], other: Sequence[int]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (mine, theirs) in pairs if mine != theirs), min(len(one), len(other)))


def _threads() -> int:
    """0 leaves it to ONNX Runtime, which takes the machine's cores even where this process may not use them all."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return allowed if allowed and allowed != os.cpu_count() else 0
