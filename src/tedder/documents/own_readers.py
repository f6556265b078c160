"""Readers that users add: one function from a file to its text, or to a Document."""

from collections.abc import Callable
from dataclasses import dataclass

from tedder.core.errors import TedderError, UnreadableError, UsageError
from tedder.documents.document import Document
from tedder.documents.nested import forget_lines
from tedder.documents.raw import RawFile

ReadFunction = Callable[[RawFile], Document | str]


@dataclass(frozen=True)
class Reader:
    function: ReadFunction
    extensions: tuple[str, ...]

    def __call__(self, file: RawFile) -> Document | str:
        return self.function(file)


def reader(*extensions: str) -> Callable[[ReadFunction], Reader]:
    """Mark a function as the reader of the files with these extensions. Text that it returns is read as Markdown."""
    if not extensions or not all(isinstance(each, str) and each.removeprefix(".").isalnum() for each in extensions):
        raise UsageError('Name the extensions that the reader is for, as in @reader("srt", "vtt").')
    return lambda function: Reader(function, tuple(each.removeprefix(".").lower() for each in extensions))


def read_with(function: ReadFunction, file: RawFile) -> Document:
    from tedder.documents.prose import markdown_document

    try:
        made = function(file)
    except TedderError:
        raise
    except Exception as error:
        raise UnreadableError(f"the reader {name_of(function)} failed ({type(error).__name__}: {error})") from error
    if not isinstance(made, Document | str):
        raise UnreadableError(f"the reader {name_of(function)} gave {type(made).__name__}; return text or a Document")
    if isinstance(made, Document):
        return made
    document = markdown_document(made)
    forget_lines(document.blocks)
    return document


def name_of(function: ReadFunction) -> str:
    return getattr(function, "__name__", type(function).__name__)
