"""What every reader is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from tedder.core.errors import UnreadableError
from tedder.documents.document import Document
from tedder.documents.encoding import decode_text
from tedder.documents.limits import MEGABYTE, Limits


@dataclass
class Allowance:
    """Counts what a file unpacks to, together with every attachment in it."""

    limits: Limits
    spent: int = 0
    pictures: int = 0
    """How many of its images went through OCR."""

    def spend(self, size: int) -> None:
        self.check(size)
        self.spent += size

    def check(self, size: int) -> None:
        if self.spent + size > self.limits.max_unpacked_mb * MEGABYTE:
            raise UnreadableError(
                f"it unpacks to more than the limit of {self.limits.max_unpacked_mb} MB; "
                "raise max_unpacked_mb if you trust it"
            )


@dataclass
class RawFile:
    """A file's bytes and what is known about them. ``depth`` counts the email parts and archives around it."""

    data: bytes = field(repr=False)
    name: str
    allowance: Allowance
    content_type: str | None = None
    on_page: Callable[[int, int], None] | None = None
    depth: int = 0
    readers: "Readers" = field(default_factory=dict, repr=False)

    @property
    def limits(self) -> Limits:
        return self.allowance.limits

    @property
    def extension(self) -> str:
        _, dot, extension = self.name.rpartition(".")
        return extension.lower() if dot else ""

    @property
    def media_type(self) -> str:
        return (self.content_type or "").partition(";")[0].strip().lower()

    @property
    def charset(self) -> str | None:
        parameter = (self.content_type or "").lower().partition("charset=")[2]
        return parameter.partition(";")[0].strip(" \"'") or None

    def text(self) -> str:
        return decode_text(self.data, self.charset)

    def attachment(self, data: bytes, name: str, content_type: str, depth: int) -> Self:
        self.allowance.spend(len(data))
        return replace(self.inner(data, name), content_type=content_type, depth=depth)

    def inner(self, data: bytes, name: str) -> Self:
        return type(self)(data, name, self.allowance, depth=self.depth + 1, readers=self.readers)


Readers = Mapping[str, Callable[[RawFile], Document | str]]
"""The user's own, by extension."""


def too_deep(limits: Limits) -> UnreadableError:
    return UnreadableError(
        f"it is nested more than {limits.max_nesting} levels deep; raise max_nesting if you trust it"
    )


def damaged(cause: str) -> UnreadableError:
    return UnreadableError(f"the file is corrupt ({cause}); get a fresh copy, or open it and save it again")


def only_images() -> UnreadableError:
    return UnreadableError("it holds only images and no text; export it as a PDF, whose pages OCR can read")


def locked() -> UnreadableError:
    return UnreadableError("it is protected by a password; save a copy without the password and add that")
