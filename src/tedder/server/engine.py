"""Run answers and jobs in child processes, so that the server's own is always free to reply."""

import asyncio
import itertools
import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from tedder.core.scope import Scope
from tedder.core.settings import Settings
from tedder.server.children import Task, answer_calls, run_jobs
from tedder.server.errors import ApiError
from tedder.server.logs import note
from tedder.server.tasks import OnDraft

MOST_WAITING = 500
RESTART_SECONDS = 1.0
FAREWELL_SECONDS = 10


class _Child:
    """It is started again if it dies, and the calls that it held fail."""

    def __init__(self, main: Callable[[Connection, dict[str, Any]], None], settings: Settings) -> None:
        self.calls: dict[int, tuple[asyncio.Future[Any], OnDraft | None]] = {}
        self._main, self._settings = main, settings
        self._loop, self._sender = asyncio.get_running_loop(), ThreadPoolExecutor(1)
        self._is_stopping, self._is_up = False, asyncio.Event()
        self._start()

    async def call(self, number: int, message: tuple[Any, ...], on_draft: OnDraft | None) -> Any:
        await self._is_up.wait()
        self.calls[number] = (future := self._loop.create_future()), on_draft
        try:
            self._send((number, *message))
            return await future
        except asyncio.CancelledError:
            self._send((number,))
            raise
        finally:
            del self.calls[number]

    async def stop(self) -> None:
        self._is_stopping = True
        self._send(None)
        await asyncio.to_thread(self._process.join, FAREWELL_SECONDS)
        self._process.kill()

    def _send(self, message: object) -> None:
        self._sender.submit(self._pipe.send, message)  # A full pipe would block the loop.

    def _start(self) -> None:
        if self._is_stopping:
            return
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=self._main, args=(theirs, self._settings.as_arguments()))
        self._process.start()
        theirs.close()
        threading.Thread(target=self._listen, args=[self._pipe], daemon=True).start()
        self._is_up.set()
        note("child started", role=self._main.__name__, pid=self._process.pid)

    def _listen(self, pipe: Connection) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            with suppress(EOFError, OSError):
                while True:
                    self._loop.call_soon_threadsafe(self._receive, *pipe.recv())
            self._loop.call_soon_threadsafe(self._mourn)

    def _receive(self, number: int, kind: str, value: Any) -> None:
        future, on_draft = self.calls.get(number, (None, None))
        if future is None or future.done():
            return
        if kind == "done":
            future.set_result(value)
        elif kind == "failed":
            future.set_exception(ApiError(*value))
        elif on_draft:
            on_draft(value)

    def _mourn(self) -> None:
        self._is_up.clear()
        for number in list(self.calls):
            self._receive(
                number, "failed", (503, "The process that was answering has ended. Ask again.", None, None, 1)
            )
        if not self._is_stopping:
            note("child ended", role=self._main.__name__, pid=self._process.pid)
            self._loop.call_later(RESTART_SECONDS, self._start)


class Engine:
    def __init__(self, settings: Settings) -> None:
        self._answering = [_Child(answer_calls, settings) for _ in range(max(1, settings.server_processes))]
        self._jobs, self._numbers = _Child(run_jobs, settings), itertools.count(1)

    async def call(
        self, scope: Scope, task: Task, *arguments: Any, on_draft: OnDraft | None = None, is_admin: bool = False
    ) -> Any:
        child = min(self._answering, key=lambda each: len(each.calls))
        if len(child.calls) >= MOST_WAITING:
            raise ApiError(503, f"{MOST_WAITING} questions are waiting already. Try again soon.", retry_after=5)
        return await child.call(next(self._numbers), (scope, is_admin, task, arguments), on_draft)

    async def stop(self) -> None:
        await asyncio.gather(*(each.stop() for each in (*self._answering, self._jobs)))
