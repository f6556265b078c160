"""The server's two kinds of child process. Each runs at a low priority, and ends when its pipe closes."""

import os
import signal
import threading
from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from tedder.app import Tedder
from tedder.assistant.reflection import REFLECT_JOB
from tedder.core.errors import StoreLostError, TedderError
from tedder.core.scope import Scope
from tedder.models.encoder import Encoder
from tedder.server.errors import ApiError
from tedder.server.guest import Hosting
from tedder.server.logs import log, note, start_logging

NICENESS = 10
LOCAL_THREADS, REMOTE_THREADS = 4, 32
"""Local answers only compete for the processor. A language model's mostly wait."""
LEASE_SECONDS = 10.0
POLL_SECONDS = 0.2
RETRY_SECONDS = 5.0

Task = Callable[..., Any]
"""A module's function. It is given a Tedder, a function to tell drafts to, and its own arguments."""


def answer_calls(pipe: Connection, settings: dict[str, Any]) -> None:
    tedder, lock = _opened(settings), threading.Lock()
    tedder.leaves_reflection = tedder.is_shared
    Encoder.shared_pool = ThreadPoolExecutor(os.cpu_count())
    waiting: dict[int, Future[None]] = {}

    def send(*message: Any) -> None:
        with lock, suppress(OSError):
            pipe.send(message)

    def run(number: int, scope: Scope, is_admin: bool, task: Task, arguments: tuple[Any, ...]) -> None:
        try:
            caller = tedder.as_user(scope.user, scope.channel)
            caller.is_admin = is_admin
            send(number, "done", task(caller, lambda text: send(number, "draft", text), *arguments))
        except Exception as error:
            if not isinstance(error, TedderError):
                log.exception("answer failed")
            told = ApiError.of(error)
            send(number, "failed", (told.status, str(told), told.param, told.code, told.retry_after))

    pool = ThreadPoolExecutor(LOCAL_THREADS if tedder.settings.model == "none" else REMOTE_THREADS)
    with suppress(EOFError, OSError):
        while message := pipe.recv():
            number, *call = message
            waiting = {each: future for each, future in waiting.items() if not future.done()}
            if call:
                waiting[number] = pool.submit(run, number, *call)
            elif number in waiting:
                waiting[number].cancel()
        tedder.close()  # It was asked to end, so reflections may finish.
    os._exit(0)


def run_jobs(pipe: Connection, settings: dict[str, Any]) -> None:
    """Embedding and evals have a thread of their own, so that they hold up neither an upload nor a schedule."""
    tedder, stopped = _opened(settings), threading.Event()
    worker = tedder.worker
    worker.lease_seconds = LEASE_SECONDS
    slow = {kind for kind in worker.kinds if kind.startswith(("embed", "eval"))}

    def work(kinds: Collection[str]) -> None:
        while not stopped.wait(POLL_SECONDS):
            try:
                for job in worker.run(kinds=kinds):
                    note("job", id=job.id, kind=job.kind, state=job.state, user=job.scope.user)
                    if stopped.is_set():
                        return
            except StoreLostError as error:
                note("database lost", error=str(error))
                stopped.wait(RETRY_SECONDS)
            except Exception:
                log.exception("jobs failed")
                stopped.wait(RETRY_SECONDS)

    for kinds in (slow, worker.kinds - slow, worker.kinds - slow, *([{REFLECT_JOB}] if tedder.is_shared else [])):
        threading.Thread(target=work, args=[kinds], daemon=True).start()
    with suppress(EOFError, OSError):
        pipe.recv()
    stopped.set()
    with suppress(TedderError):
        worker.hand_back()
    os._exit(0)


def become_child() -> None:
    for each in (signal.SIGINT, signal.SIGTERM):  # They reach the whole group, and the server decides.
        signal.signal(each, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    start_logging()


def _opened(settings: dict[str, Any]) -> Tedder:
    become_child()
    try:
        return Hosting(**settings)
    except StoreLostError as error:  # The server starts another.
        note("database lost", error=str(error))
        os._exit(1)
