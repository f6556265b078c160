"""Work through many items at once, at a limited rate, until they are done or it is no use going on."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from tedder.core.errors import UsageError
from tedder.core.progress import Progress

T = TypeVar("T")
MOST_AT_ONCE = 1000
AT_ONCE = 4
"""Calls to a model that writes or judges."""


class Pace:
    """Spaces starts evenly. A rate is a number a second, or such as ``300/min``."""

    def __init__(self, rate: float | str | None) -> None:
        found = re.fullmatch(r"(\d*\.?\d+) ?(?:/ ?(s|sec|second|m|min|minute|h|hour))?", str(rate))
        if rate is not None and not (found and float(found[1])):
            raise UsageError(f"The rate is {rate!r}. Give cases a second, such as 5, or such as 300/min.")
        self._gap = {"s": 1, "m": 60, "h": 3600}[(found[2] or "s")[0]] / float(found[1]) if found else 0
        self._next = 0.0

    async def wait(self) -> None:
        if self._gap:
            now = time.monotonic()
            start = max(now, self._next)
            self._next = start + self._gap
            await asyncio.sleep(start - now)


class Pool:
    def __init__(self, size: int, activity: str, progress: Progress) -> None:
        if not 1 <= size <= MOST_AT_ONCE:
            raise UsageError(f"The concurrency is {size}. It must be from 1 to {MOST_AT_ONCE:,}.")
        self._size, self._activity, self._progress = size, activity, progress
        self.stopped: str | None = None

    def stop(self, reason: str) -> None:
        """What is under way still ends."""
        self.stopped = self.stopped or reason

    async def each(
        self, items: Sequence[T], work: Callable[[T], Awaitable[None]], done: int = 0, total: int = 0
    ) -> None:
        """``done`` and ``total`` are for the progress, where these items are a part of more."""
        waiting = iter(items)

        async def worker() -> None:
            nonlocal done
            for item in waiting:
                if self.stopped:
                    return
                await work(item)
                done += 1
                self._progress(self._activity, done, total or len(items))

        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(min(self._size, len(items))):
                    group.create_task(worker())
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
