"""Errors meant for people. Each message names the cause and the fix."""

import errno
import re


def as_sentence(message: str) -> str:
    """With a capital and a full stop, so that messages can stand side by side."""
    return message[:1].upper() + message[1:] + ("." if not message.endswith((".", "?")) else "")


class TedderError(Exception):
    """The base of every error that Tedder raises on purpose."""


class UsageError(TedderError):
    """A wrong call, setting or argument."""


class UnreadableError(TedderError):
    """A file or URL that cannot be read. The message does not name it: the caller does."""

    def __str__(self) -> str:
        return as_sentence(super().__str__())


class StoreError(TedderError):
    """The store cannot be opened or written."""


class StoreLostError(StoreError):
    """The database cannot be reached just now. The same call may work later."""


class ModelUnavailableError(TedderError):
    """A local model cannot be downloaded or loaded."""


class ModelError(TedderError):
    """A call to a language model failed. If ``fatal``, as with a wrong key, every other call would too."""

    def __init__(self, message: str, fatal: bool = False) -> None:
        super().__init__(message)
        self.fatal = fatal


class PromptTooLongError(ModelError):
    """The server refused a prompt that is longer than the model's context."""


class OverBudgetError(TedderError):
    """A limit does not allow the next call."""


class TargetError(TedderError):
    """A system under test gave no answer. If ``fatal``, it would give none to any other case."""

    def __init__(self, message: str, fatal: bool = False) -> None:
        super().__init__(message)
        self.fatal = fatal


def shortage(error: BaseException) -> TedderError | None:
    """What to tell people if the machine ran out of something. It can strike any line, so surfaces ask here."""
    if isinstance(error, MemoryError):
        return TedderError("There is not enough memory. Close other programs, or give smaller files.")
    if not isinstance(error, OSError):
        return None
    place = f" ({error.filename})" if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return TedderError(
            f"{error.strerror}{place}. Free some disk space, in the temporary folder too, and try again."
        )
    if error.errno in (errno.EROFS, errno.EACCES):
        return TedderError(f"{error.strerror}{place}. Allow access to it, or choose another place.")
    if str(error.strerror).startswith("No usable temporary directory"):
        return TedderError("No temporary folder can be written. Free some disk space, or set TMPDIR.")
    return None


def without_paths(text: str) -> str:
    """With each absolute path cut to its file name, for people who have no business with the machine's folders."""
    return re.sub(r"(?<![\w:/.])(?:/[^\s/]+)+/([^\s/]+)", r"\1", text)
