"""Use a second core for one piece of work, where that is safe."""

import gc
import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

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
    reading, writing = os.pipe()
    child = _fork()
    if child == 0:
        try:
            gc.freeze()  # Collecting the parent's garbage could close its database connections.
            os.close(reading)
            with os.fdopen(writing, "wb") as outlet:
                outlet.write(pickle.dumps(work()))
        finally:
            os._exit(0)
    os.close(writing)

    def result() -> T:
        try:
            done: T = pickle.load(pipe)
        except (EOFError, pickle.UnpicklingError):
            return work()
        return done

    try:
        with os.fdopen(reading, "rb") as pipe:
            yield result
    finally:
        if child:
            with suppress(OSError):  # A program may have its children reaped for it.
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def _fork() -> int | None:
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # About libraries' idle threads.
            return os.fork()
    except OSError:
        return None
