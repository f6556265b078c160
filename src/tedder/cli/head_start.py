"""Importing Tedder keeps one core busy. A command that must answer at once gives the other some of its work."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from tedder.cli.options import open_tedder

if TYPE_CHECKING:
    from tedder.app import Tedder


@contextmanager
def open_to_answer(
    places: Sequence[str], home: str | None, user: str | None, channel: str | None, **given: Any
) -> Iterator["Tedder"]:
    """As ``open_tedder``, for a question about these places."""
    from tedder.core.settings import Settings
    from tedder.models.local import LocalModels

    settings, roles = Settings.load(home=home, user=user, **given), ["embedder", "reranker", "reader"]
    with ExitStack() as closing:
        if places:
            from tedder.knowledge.ahead import analysing_ahead

            if closing.enter_context(analysing_ahead(places, settings)):
                roles = ["embedder"]
        with LocalModels(settings).starting(*roles):
            tedder = closing.enter_context(open_tedder(home, user, channel, **given))
        yield tedder
