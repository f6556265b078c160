"""A run that was started from the page. It has a process of its own, which holds up no answer and can be ended."""

import asyncio
import multiprocessing
import os
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from tedder.core.scope import Scope
from tedder.core.settings import Settings
from tedder.server.children import become_child
from tedder.server.errors import ApiError
from tedder.server.logs import note_failure

STOPPED = "It was stopped."
POLL_SECONDS = 0.1
STOPPING_SECONDS = 5
STALLED_SECONDS = 900
"""With no case done for so long, a check is caught in a loop."""


@dataclass(frozen=True)
class Order:
    """What to run: an earlier run's cases, or a file by its name and bytes."""

    repeats: int
    again: str | None = None
    name: str = ""
    data: bytes = b""


class RunProcess:
    def __init__(self, settings: Settings, scope: Scope, order: Order) -> None:
        self._arguments = replace(settings, user=scope.user).as_arguments(), scope.channel, order
        self.progress: dict[str, Any] = {"run": None, "done": 0, "total": 0}
        self.error: ApiError | None = None
        self.is_settled = asyncio.Event()
        """Set once the run has begun, or never will."""

    async def run(self) -> None:
        """Cancelling it stops the run."""
        context = multiprocessing.get_context("spawn")
        pipe, theirs = context.Pipe()
        with pipe, tempfile.TemporaryDirectory() as folder:
            process = context.Process(target=_main, args=(theirs, folder, *self._arguments))
            try:
                with theirs:
                    await asyncio.to_thread(process.start)
                async with asyncio.timeout(STALLED_SECONDS) as deadline:
                    await self._follow(pipe, deadline)
            except TimeoutError:
                self.error = ApiError(400, "The suite took too long to read. Upload a smaller one.")
            finally:
                self.is_settled.set()
                pipe.close()
                if process.pid:
                    try:
                        await asyncio.to_thread(process.join, STOPPING_SECONDS)
                    finally:
                        process.kill()

    async def _follow(self, pipe: Connection, deadline: asyncio.Timeout) -> None:
        with suppress(EOFError, OSError):
            while True:
                while not pipe.poll():
                    await asyncio.sleep(POLL_SECONDS)
                kind, told = pipe.recv()
                if kind == "failed":
                    self.error = ApiError(*told)
                    return
                self.progress = told
                self.is_settled.set()
                deadline.reschedule(asyncio.get_running_loop().time() + STALLED_SECONDS)


def _main(pipe: Connection, folder: str, settings: dict[str, Any], channel: str | None, order: Order) -> None:
    """It stops when its pipe closes."""
    from tedder.evals.confined import ConfinedEvals, suite_in, suite_of

    become_child()
    tempfile.tempdir, lock = folder, threading.Lock()  # So nothing is left behind if it is killed.

    def send(*message: Any) -> None:
        with lock, suppress(OSError):
            pipe.send(message)

    def on_progress(run: str, done: int, total: int) -> None:
        send("progress", {"run": run, "done": done, "total": total})

    def stop_on_close(task: asyncio.Task[Any]) -> None:
        with suppress(EOFError, OSError):
            pipe.recv()
        with suppress(RuntimeError):  # It has just ended.
            task.get_loop().call_soon_threadsafe(task.cancel, STOPPED)
        threading.Timer(STOPPING_SECONDS, os._exit, [1]).start()

    async def work() -> None:
        threading.Thread(target=stop_on_close, args=[asyncio.current_task()], daemon=True).start()
        with ConfinedEvals(channel=channel, **settings) as evals:
            if order.again:
                suite = suite_of(evals.get(order.again))
            else:
                (path := Path(folder, order.name)).write_bytes(order.data)
                suite = suite_in(path)
            await evals.run_confined(suite, order.repeats, on_progress)

    try:
        asyncio.run(work())
    except (Exception, asyncio.CancelledError) as error:
        told = note_failure(error)
        send("failed", (told.status, str(told)))
    os._exit(0)
