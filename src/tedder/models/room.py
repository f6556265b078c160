"""The space that is left in a prompt."""

from dataclasses import dataclass

from tedder.models.tokens import likely_tokens, most_tokens


@dataclass
class Room:
    """The context is filled by a text's likely tokens, and a budget by the most that it could have."""

    tokens: float
    bytes: float

    def take(self, text: str) -> bool:
        tokens, size = likely_tokens(text), most_tokens(text) + sum(map(text.count, '\n\t"\\')) + 4
        if tokens > self.tokens or size > self.bytes:
            return False
        self.tokens, self.bytes = self.tokens - tokens, self.bytes - size
        return True
