"""A file on the disk: its bytes, and a cheap sign of whether they have changed."""

import os
import sqlite3
import stat
import time
from contextlib import closing
from pathlib import Path

from tedder.core.errors import UnreadableError
from tedder.core.settings import Settings
from tedder.documents.limits import MEGABYTE, Limits

# A file can change twice within its clock's tick, so a recent time proves nothing.
SETTLED_SECONDS = 2


def limits_of(settings: Settings) -> Limits:
    return Limits(settings.max_file_mb, settings.max_unpacked_mb, settings.max_nesting, settings.max_pictures)


def read_file(path: Path, limits: Limits) -> bytes:
    status = _status(path)
    if status.st_size > limits.max_file_mb * MEGABYTE:
        raise UnreadableError(
            f"It has {status.st_size / MEGABYTE:,.1f} MB, over the limit of {limits.max_file_mb} MB. "
            "Split it, or raise max_file_mb."
        )
    try:
        return _with_log(path) if _has_log(path) else path.read_bytes()
    except OSError as error:
        raise _cannot_open(error) from error


def signature_of(path: Path) -> str | None:
    """Its size and times, if they can be trusted."""
    status = _status(path)
    if time.time() - max(status.st_mtime, status.st_ctime) < SETTLED_SECONDS or _has_log(path):
        return None
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _has_log(path: Path) -> bool:
    """A SQLite database that is in use keeps its newest rows in a file beside it."""
    return os.path.exists(f"{path}-wal")  # noqa: PTH110


def _with_log(path: Path) -> bytes:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            return database.serialize()
    except sqlite3.Error as error:
        raise UnreadableError("The database is in use. Close the program that has it open.") from error


def _status(path: Path) -> os.stat_result:
    try:
        status = path.stat()
    except OSError as error:
        raise _cannot_open(error) from error
    if not stat.S_ISREG(status.st_mode):
        raise UnreadableError("It is not a regular file. Save its content to a file and add that.")
    return status


def _cannot_open(error: OSError) -> UnreadableError:
    fix = "Check the path, or the link's target." if isinstance(error, FileNotFoundError) else None
    return UnreadableError(
        f"It cannot be opened: {error.strerror}. {fix or 'Allow reading it, or close the program that locks it.'}"
    )
