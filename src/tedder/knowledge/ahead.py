"""Analyse a long text on another core before the store is open, for the sync that is about to ask for it."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tedder.core.errors import UnreadableError
from tedder.core.second_core import can_sideline, sidelined_in_turn
from tedder.core.settings import Settings
from tedder.documents.document import Document
from tedder.documents.readers import read_document
from tedder.documents.signatures import binary_format
from tedder.knowledge.analysis import WORTH_A_CORE, Postings, Tables, batches_of, language_of, postings_of, tables_in
from tedder.knowledge.files import limits_of, read_file
from tedder.store import FILE_NAME
from tedder.text.terms import label_of

LARGEST_AHEAD = 20_000_000
"""Bytes. Both processes parse the file, and for a larger one the head start is not worth the memory."""
FILES_LOOKED_AT = 200
_TEXT_ENDINGS = (".md", ".txt", ".log", ".csv", ".tsv", ".json", ".jsonl")


class Ahead(NamedTuple):
    """Each function waits for its result, and can be called once."""

    postings: Callable[[], list[Postings]]
    """For each batch of passages."""
    tables: Callable[[], Tables]


_under_way: dict[tuple[str, str], Ahead] = {}


@contextmanager
def analysing_ahead(places: Sequence[str], settings: Settings) -> Iterator[bool]:
    """Yields whether there is such a text at these places."""
    if settings.database_url or not can_sideline() or not (text := _longest_new_text(places, settings)):
        yield False
        return
    name, data = text

    @cache
    def read() -> tuple[Document, str]:
        document = read_document(data, name, limits_of(settings))
        return document, language_of(document)

    def postings() -> list[Postings]:
        document, language = read()
        label = label_of(name, document.title)
        return [postings_of(each, label, language) for each in batches_of(document, name) if isinstance(each, list)]

    def tables() -> Tables:
        document, language = read()
        return tables_in(document, name, language)

    key = name, hashlib.sha256(data).hexdigest()
    with sidelined_in_turn([postings, tables]) as results:
        _under_way[key] = Ahead(*results)
        try:
            yield True
        finally:
            _under_way.pop(key, None)


def analysed_ahead(name: str, digest: str) -> Ahead | None:
    """For a file of just that name and content, as the built-in readers read it."""
    return _under_way.pop((name, digest), None)


def _longest_new_text(places: Sequence[str], settings: Settings) -> tuple[str, bytes] | None:
    """Its name and bytes. It has changed since the store last did, so it cannot be stored yet."""
    store = settings.home / FILE_NAME
    with suppress(OSError, ValueError, UnreadableError):  # The sync will report it.
        stored = store.stat().st_mtime if store.exists() else 0
        sizes = {
            path: status.st_size
            for path in islice(_files_at(places), FILES_LOOKED_AT)
            if path.suffix.lower() in _TEXT_ENDINGS and not path.name.startswith(".")
            if (status := path.stat()).st_ctime > stored and WORTH_A_CORE <= status.st_size <= LARGEST_AHEAD
        }
        if longest := max(sizes, key=sizes.__getitem__, default=None):
            data = read_file(longest, limits_of(settings))
            return None if binary_format(data) else (longest.name, data)
    return None


def _files_at(places: Sequence[str]) -> Iterator[Path]:
    for place in map(Path, places):
        yield from (each for each in place.iterdir() if not each.is_symlink()) if place.is_dir() else [place]
