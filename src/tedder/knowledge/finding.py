"""Find a document's language and tables. That needs no store, so it can start before one is open."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tedder.core.errors import UnreadableError
from tedder.core.second_core import can_sideline, sidelined
from tedder.core.settings import Settings
from tedder.documents.document import Document, Table
from tedder.documents.readers import read_document
from tedder.documents.signatures import binary_format
from tedder.knowledge.files import limits_of, read_file
from tedder.store import FILE_NAME
from tedder.store.outline import Outline
from tedder.tables.storage import NO_TABLES, packed_tables
from tedder.text.language import detect_language

WORTH_A_CORE = 300_000
LARGEST_AHEAD = 20_000_000
"""Bytes. Both processes parse the file, and for a larger one the head start is not worth the memory."""
LANGUAGE_SAMPLES = 40
_TEXT_ENDINGS = (".md", ".txt", ".log", ".csv", ".tsv", ".json", ".jsonl")

Found = tuple[list[tuple[Outline, bytes]], str | None]
Finding = Callable[[], Found]

_ahead: dict[tuple[str, str], Finding] = {}


@contextmanager
def finding_ahead(path: Path, settings: Settings) -> Iterator[bool]:
    """Meanwhile, find on another core the tables of a long text that is about to be synced. Yields whether it does."""
    if not (data := _new_text(path, settings) if can_sideline() else None):
        yield False
        return

    def find() -> Found:
        document = read_document(data, path.name, limits_of(settings))
        return tables_in(document, path.name, language_of(document))

    key = path.name, hashlib.sha256(data).hexdigest()
    with sidelined(find, True) as _ahead[key]:
        try:
            yield True
        finally:
            _ahead.pop(key, None)


def found_ahead(name: str, digest: str) -> Finding | None:
    """For a file of just that name and content, as the built-in readers read it."""
    return _ahead.pop((name, digest), None)


def _new_text(path: Path, settings: Settings) -> bytes | None:
    """Its bytes, if it is a long text that has changed since the store last did, and so cannot be stored yet."""
    store = settings.home / FILE_NAME
    if settings.database_url or path.suffix.lower() not in _TEXT_ENDINGS:
        return None
    with suppress(OSError, ValueError, UnreadableError):  # The sync will report it.
        status = path.stat()
        is_new = not store.exists() or store.stat().st_mtime < status.st_ctime
        if is_new and WORTH_A_CORE <= status.st_size <= LARGEST_AHEAD:
            data = read_file(path, limits_of(settings))
            return None if binary_format(data) else data
    return None


def tables_in(document: Document, name: str, language: str) -> Found:
    """With a warning in their place if a finder fails, since that must not cost the file."""
    try:
        return packed_tables(document, name, language), None
    except Exception as error:
        return [], f"{NO_TABLES} ({type(error).__name__}). Its text is still searched. Please report this."


def language_of(document: Document) -> str:
    """Judged from samples spread through the text."""
    blocks = document.blocks[:: max(1, len(document.blocks) // LANGUAGE_SAMPLES)]
    size = max(400, 16_000 // max(1, len(blocks)))
    texts = (
        " ".join(row.text for row in [*b.header, *b.rows[:40]]) if isinstance(b, Table) else b.text for b in blocks
    )
    return detect_language(" ".join(text[:size] for text in texts))
