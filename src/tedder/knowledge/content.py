"""A file's bytes and text, each read at most once, and how to know them again under another name."""

import hashlib
import heapq
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from tedder.core.errors import UnreadableError
from tedder.documents.document import Document
from tedder.knowledge.splitter import split
from tedder.store.sources import PASSAGES_SKETCHED

SKETCH_SIZE = 32
ALIKE = 0.4
"""The share of a sketch that an edited copy still has."""


class Content:
    """Its properties raise UnreadableError. ``reading`` names the way in which it is parsed."""

    def __init__(self, load: Callable[[], bytes], parse: Callable[[bytes], Document], reading: str) -> None:
        self._load, self._parse, self.reading = load, parse, reading

    @cached_property
    def data(self) -> bytes:
        return self._load()

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @cached_property
    def document(self) -> Document:
        return self._parse(self.data)

    def is_edit_of(self, sketch: Sequence[int]) -> bool:
        return bool(sketch) and len(self._runs.intersection(sketch)) >= ALIKE * len(sketch)

    @cached_property
    def _runs(self) -> set[int]:
        with suppress(UnreadableError):
            return _runs_in(each.body for each in islice(split(self.document), 2 * PASSAGES_SKETCHED))
        return set()


def sketch_of(texts: Iterable[str]) -> list[int]:
    """The smallest checksums of a text's runs of three words: a sample that any copy of it would draw alike."""
    return heapq.nsmallest(SKETCH_SIZE, _runs_in(texts))


def _runs_in(texts: Iterable[str]) -> set[int]:
    said = " ".join(texts).replace(",", " ").encode(errors="replace").split()
    return {zlib.crc32(b" ".join(said[at : at + 3])) for at in range(len(said) - 2)}
