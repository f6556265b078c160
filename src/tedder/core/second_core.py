"""Use a second core for some work, where that is safe."""

import gc
import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, BinaryIO, TypeVar

T = TypeVar("T")


def has_second_core() -> bool:
    return (len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1) > 1


def can_sideline() -> bool:
    # Only a fork shares the input for free, and it is sound only on Linux and with no other thread running Python.
    return sys.platform == "linux" and threading.active_count() == 1 and has_second_core()


@contextmanager
def sidelined(work: Callable[[], T], is_worth_it: bool) -> Iterator[Callable[[], T]]:
    """Start ``work`` in a copy of this process, and yield a function that waits for its result.

    The work must touch nothing outside itself. Where no copy can be made, or it fails, that function does the work.
    """
    if not (is_worth_it and can_sideline()):
        yield work
        return
    with sidelined_in_turn([work]) as (result,):
        yield result


@contextmanager
def sidelined_in_turn(works: Sequence[Callable[[], Any]]) -> Iterator[list[Callable[[], Any]]]:
    """As ``sidelined``, for several pieces of work in one copy. Ask ``can_sideline`` first."""
    pipes = [os.pipe() for _ in works]
    child = _fork()
    if child == 0:
        try:
            gc.freeze()  # Collecting the parent's garbage could close its database connections.
            for reading, _ in pipes:
                os.close(reading)
            with ThreadPoolExecutor(len(works)) as senders:  # A result that nobody reads yet must not hold up the next.
                for work, (_, writing) in zip(works, pipes, strict=True):
                    senders.submit(_send, pickle.dumps(work()), writing)
        finally:
            os._exit(0)
    try:
        with ExitStack() as closing:
            for _, writing in pipes:
                os.close(writing)
            inlets = [closing.enter_context(os.fdopen(reading, "rb")) for reading, _ in pipes]
            yield [partial(_received, inlet, work) for inlet, work in zip(inlets, works, strict=True)]
    finally:
        if child:
            with suppress(OSError):  # A program may have its children reaped for it.
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def _send(result: bytes, writing: int) -> None:
    with os.fdopen(writing, "wb") as outlet:
        outlet.write(result)


def _received(inlet: BinaryIO, work: Callable[[], Any]) -> Any:
    try:
        return pickle.load(inlet)
    except (EOFError, pickle.UnpicklingError):
        return work()


def _fork() -> int | None:
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # About libraries' idle threads.
            return os.fork()
    except OSError:
        return None
