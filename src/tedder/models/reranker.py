"""How well a text answers a question."""

from collections.abc import Sequence

from tedder.models.encoder import Encoder

MAX_TOKENS = 256


class Reranker:
    def __init__(self, name: str, encoder: Encoder) -> None:
        if len(encoder.tensors.get("head.bias", ())) != 1 or "pool.bias" not in encoder.tensors:
            raise ValueError("it is not a cross-encoder with one score")
        self.name = name
        self._encoder = encoder

    def score(self, question: str, texts: Sequence[str]) -> list[float]:
        """Log-odds that each text answers the question: about -11 to 11."""
        encoder = self._encoder
        states = encoder.run([encoder.tokens((question, text), MAX_TOKENS) for text in texts])
        return [float(encoder.classes(hidden)[0]) for hidden in states]
