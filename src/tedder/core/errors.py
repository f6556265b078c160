"""Errors meant for people. Each message names the cause and the fix."""


class TedderError(Exception):
    """The base of every error that Tedder raises on purpose."""


class UsageError(TedderError):
    """A wrong call, setting or argument."""


class UnreadableError(TedderError):
    """A file or URL that cannot be read. The message does not name it: the caller does."""


class StoreError(TedderError):
    """The store cannot be opened or written."""


class ModelUnavailableError(TedderError):
    """A local model cannot be downloaded or loaded."""
