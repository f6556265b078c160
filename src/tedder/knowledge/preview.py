"""Show how a file is split into passages."""

from dataclasses import dataclass
from pathlib import Path

from tedder.core.errors import UnreadableError
from tedder.core.settings import Settings
from tedder.documents import read_document
from tedder.documents.raw import Readers
from tedder.knowledge.analysis import language_of
from tedder.knowledge.files import limits_of, read_file
from tedder.knowledge.splitter import split
from tedder.store.passage import Passage
from tedder.store.snapshot import Snapshot
from tedder.store.source import Source, printable


@dataclass(frozen=True)
class Preview:
    source: str
    format: str
    language: str
    passages: list[Passage]
    warnings: list[str]


def preview_file(path: Path, settings: Settings, readers: Readers | None = None) -> Preview:
    limits = limits_of(settings)
    document = read_document(read_file(path, limits), printable(path.name), limits, readers=readers)
    passages = list(split(document, printable(path.name)))
    return Preview(printable(path.absolute()), document.format, language_of(document), passages, document.warnings)


def preview_source(source: Source, snapshot: Snapshot) -> Preview:
    if not snapshot.sources:
        raise UnreadableError(f"Cannot show {source.location}. {source.reason}")
    passages = snapshot.all_passages(next(iter(snapshot.sources)))
    return Preview(source.location, source.format or "", source.language, passages, source.warnings)
