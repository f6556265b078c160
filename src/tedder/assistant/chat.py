"""A conversation, in which a question may lean on those before it."""

from collections.abc import Callable
from typing import Any

from tedder.core.answer import Answer
from tedder.message.history import Exchange


class Chat:
    """It lasts as long as this object. Each answer has a budget and a trace of its own."""

    def __init__(self, ask: Callable[..., Answer]) -> None:
        self.history: list[Exchange] = []
        self._ask = ask

    def ask(self, question: str, **options: Any) -> Answer:
        """Takes the options of ``Tedder.ask``."""
        answer = self._ask(question, history=self.history, **options)
        self.history.append(Exchange(question, answer.answer, answer.trace))
        return answer
