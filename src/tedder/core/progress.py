"""How long work reports where it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, the units finished, and the units in all (0 when unknown)."""


def silent(activity: str, done: int, total: int) -> None:
    """The progress of callers who do not watch."""
