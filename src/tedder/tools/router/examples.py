"""The examples of each kind of request, and how close a message is to them."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from tedder.models.embedder import Embedder
from tedder.models.kept_vectors import kept_vectors
from tedder.models.weights import Floats

_NEIGHBOURS = 2
_in_memory: WeakKeyDictionary[Embedder, Floats] = WeakKeyDictionary()


@cache
def examples() -> tuple[tuple[str, str], ...]:
    """Each is a label and a message."""
    label, found = "", []
    for line in files(__package__).joinpath("examples.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            found.append((label, line))
    return tuple(found)


def closeness_by_label(message: str, embedder: Embedder, folder: Path) -> dict[str, float]:
    """The mean over a label's nearest few, so that one odd example does not decide."""
    vector = embedder.embed([message])[0]
    if embedder not in _in_memory:
        _in_memory[embedder] = kept_vectors(embedder, [text for _, text in examples()], len(vector), folder / "routing")
    closeness = np.einsum("ni,i->n", _in_memory[embedder], vector)
    scores: dict[str, list[float]] = {}
    for (label, _), score in zip(examples(), closeness.tolist(), strict=True):
        scores.setdefault(label, []).append(score)
    return {label: sum(sorted(values)[-_NEIGHBOURS:]) / _NEIGHBOURS for label, values in scores.items()}
