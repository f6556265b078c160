"""Work that goes on after its caller has been answered."""

import threading
from collections.abc import Callable


class Background:
    """Work under one key runs in order. No thread is left idle, since a process with threads may not fork."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last: dict[str, threading.Thread] = {}

    def start(self, key: str, work: Callable[[], None]) -> None:
        def run() -> None:
            try:
                if before:
                    before.join()
                work()
            finally:
                with self._lock:
                    if self._last.get(key) is thread:
                        del self._last[key]

        with self._lock:
            before = self._last.get(key)
            thread = self._last[key] = threading.Thread(target=run, daemon=True)
            thread.start()

    def wait(self, key: str | None = None) -> None:
        """For that key's work, or for all."""
        with self._lock:
            threads = [thread for each, thread in self._last.items() if key in (None, each)]
        for thread in threads:
            if thread is not threading.current_thread():
                thread.join()
