"""Progress on standard error: one changing line on a terminal, else a line now and then."""

import shutil
import sys
import time

TERMINAL_SECONDS = 0.1
LOG_SECONDS = 5.0
BAR = 20


class Status:
    def __init__(self) -> None:
        self._shown = time.monotonic()
        self._width = 0

    def update(self, activity: str, done: int, total: int) -> None:
        terminal = sys.stderr.isatty()
        # Work of unknown size reports once, so it is always shown.
        if total and time.monotonic() - self._shown < (TERMINAL_SECONDS if terminal else LOG_SECONDS):
            return
        self._shown = time.monotonic()
        line = "".join(filter(str.isprintable, activity)) + (f" {done:,}/{total:,}" if total else " ...")
        if not terminal:
            print(line, file=sys.stderr, flush=True)
            return
        if total:
            line = f"[{'#' * (BAR * done // total):{BAR}}] {line}"
        line = line[: shutil.get_terminal_size().columns - 1]
        print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
        self._width = len(line)

    def clear(self) -> None:
        if self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)
            self._width = 0


status = Status()
