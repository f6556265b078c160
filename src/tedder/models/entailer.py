"""Whether one text follows from another."""

from collections.abc import Sequence

import numpy as np

from tedder.models.encoder import Encoder
from tedder.models.weights import Floats

LABELS = ("entailment", "neutral", "contradiction")
MAX_TOKENS = 320
LONGEST_HYPOTHESIS = 120


class Entailer:
    def __init__(self, name: str, encoder: Encoder) -> None:
        labels = [str(each).lower() for each in encoder.tensors.get("labels", ())]
        if sorted(labels) != sorted(LABELS):
            raise ValueError(f"it is not a model with the labels {', '.join(LABELS)}")
        self.name = name
        self._encoder, self._order = encoder, [labels.index(each) for each in LABELS]

    def score(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each premise and hypothesis, the chances of the three labels. A long premise loses its end."""
        encoder, sequences = self._encoder, []
        for premise, hypothesis in pairs:
            ids, segments = encoder.tokens((premise, hypothesis), 10**6)
            own = len(encoder.ids(hypothesis))
            end = len(ids) - own - 2
            room = MAX_TOKENS - min(own, LONGEST_HYPOTHESIS) - 2
            kept = [*range(min(end, room)), *range(end, len(ids) - 1)][: MAX_TOKENS - 1]
            sequences.append(([ids[at] for at in (*kept, -1)], [segments[at] for at in (*kept, -1)]))
        odds = np.array([encoder.classes(hidden)[self._order] for hidden in encoder.run(sequences)]).reshape(-1, 3)
        chances = np.exp(odds - odds.max(axis=1, keepdims=True))
        return np.asarray(chances / chances.sum(axis=1, keepdims=True), np.float32)
