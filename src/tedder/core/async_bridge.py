"""Where async code meets code that blocks."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")
QUIET_TURNS = 4
MOST_TURNS = 20
"""Of the event loop."""


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    """Run async work from plain code, even in a notebook, whose own loop is already running."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _in_a_loop_of_its_own(work)
    return asyncio.run(work)


def _in_a_loop_of_its_own(work: Coroutine[Any, Any, T]) -> T:
    """Ctrl-C reaches only this thread, and must stop the work in the other."""
    started: Future[asyncio.Task[Any]] = Future()

    async def run() -> T:
        started.set_result(task := asyncio.create_task(work))
        return await task

    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(asyncio.run, run()).result()
        except KeyboardInterrupt:
            task = started.result()
            with suppress(RuntimeError):  # It has just ended.
                task.get_loop().call_soon_threadsafe(task.cancel)
            raise


class Batcher(Generic[T, R]):
    """Gives a blocking function, in a thread, all that was submitted while it last ran. It serves one loop.

    Many tasks thus share one transaction, and none of them blocks the loop on the store's lock.
    """

    def __init__(self, handle: Callable[[Sequence[T]], Sequence[R]]) -> None:
        self._handle = handle
        self._waiting: list[tuple[T, asyncio.Future[R]]] = []
        self._running: asyncio.Task[None] | None = None

    def submit(self, item: T) -> asyncio.Future[R]:
        """The item is handled even if its caller stops waiting."""
        future: asyncio.Future[R] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, future))
        if self._running is None:
            self._running = asyncio.create_task(self._run())
        return future

    async def drain(self) -> None:
        if self._running:
            await self._running

    async def _run(self) -> None:
        while self._waiting:
            await self._let_more_join()
            batch, self._waiting = self._waiting, []
            try:
                results = await asyncio.to_thread(self._handle, [item for item, _ in batch])
            except Exception as error:
                for _, future in batch:
                    if not future.done():
                        future.set_exception(error)
                continue
            for (_, future), result in zip(batch, results, strict=True):
                if not future.done():
                    future.set_result(result)
        self._running = None

    async def _let_more_join(self) -> None:
        """For as long as other tasks are about to submit. A lone item is hardly held up."""
        for _ in range(MOST_TURNS):
            before = len(self._waiting)
            for _ in range(QUIET_TURNS):
                await asyncio.sleep(0)
            if len(self._waiting) == before:
                return
