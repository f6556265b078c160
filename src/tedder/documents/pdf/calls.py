"""Ways to call PDFium."""

import ctypes
from collections.abc import Callable
from typing import Any

from tedder.documents.pdf.characters import clean_word


def unchecked(function: Any, result: type | None = ctypes.c_int) -> Callable[..., Any]:
    """The function without the checks of its arguments, which cost more than it does. Pointers must be ctypes'."""
    fast = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    fast.argtypes = None  # type: ignore[assignment]
    return fast


def string(getter: Callable[..., int], *arguments: object) -> str:
    """The text that a function writes to a buffer, on one line."""
    length = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (length // 2))()
    getter(*arguments, buffer, length)
    return " ".join(filter(None, map(clean_word, bytes(buffer).decode("utf-16-le", "ignore").split())))
