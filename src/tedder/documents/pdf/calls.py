"""Ways to call PDFium."""

import ctypes
from collections.abc import Callable
from typing import Any

from tedder.documents.pdf.characters import clean_word


def unchecked(function: Any, result: type, *arguments: type) -> Callable[..., Any]:
    """A function that takes plain addresses. It is several times as fast, which counts for each word or shape."""
    return ctypes.PYFUNCTYPE(result, *arguments)(address(function))


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def string(getter: Callable[..., int], *arguments: object) -> str:
    """The text that a function writes to a buffer, on one line."""
    length = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (length // 2))()
    getter(*arguments, buffer, length)
    return " ".join(filter(None, map(clean_word, bytes(buffer).decode("utf-16-le", "ignore").split())))
