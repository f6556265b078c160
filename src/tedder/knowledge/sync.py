"""Bring a collection in step with files, folders and URLs, one source at a time."""

import hashlib
import os
import stat
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tedder.core.errors import UnreadableError
from tedder.core.progress import Progress
from tedder.core.settings import Settings
from tedder.documents import Limits, read_document
from tedder.documents.limits import MEGABYTE
from tedder.knowledge.folders import list_folder
from tedder.knowledge.indexing import write_draft
from tedder.store.source import Selection, Source, file_name, is_within, printable
from tedder.store.sources import Destination
from tedder.store.store import Store

READING = 1
"""Raised when reading or splitting improves, so that the next sync reads unchanged files again."""

# A file can change twice within its clock's tick, so a recent time proves nothing.
SETTLED_SECONDS = 2


@dataclass(frozen=True)
class Problem:
    source: str
    reason: str


@dataclass(frozen=True)
class Visit:
    """What became of one URL: added, updated, unchanged, removed, failed or skipped."""

    url: str
    outcome: str
    reason: str | None = None


@dataclass
class SyncReport:
    """What a sync did to each source. A partly readable file is stored, and named in ``warnings``."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    urls: list[Visit] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def counts(self) -> dict[str, int]:
        return {name: len(getattr(self, name)) for name in ("added", "updated", "unchanged", "removed", "failed")}


def limits_of(settings: Settings) -> Limits:
    return Limits(settings.max_file_mb, settings.max_unpacked_mb, settings.max_nesting)


def read_file(path: Path, limits: Limits) -> bytes:
    status = _status(path)
    if status.st_size > limits.max_file_mb * MEGABYTE:
        raise UnreadableError(
            f"It has {status.st_size / MEGABYTE:,.1f} MB, over the limit of {limits.max_file_mb} MB. "
            "Split it, or raise max_file_mb."
        )
    try:
        return path.read_bytes()
    except OSError as error:
        raise _cannot_open(error) from error


class Sync:
    """One run of ``add``. ``touched`` holds the ids of the sources that it found, readable or not."""

    def __init__(
        self, store: Store, settings: Settings, to: Destination, progress: Progress, report: SyncReport
    ) -> None:
        self.report = report
        self.touched: set[int] = set()
        self.settings = settings
        self.progress = progress
        self._store = store
        self._to = to
        self._seen: set[str] = set()
        stored = store.sources.find(to.scope, Selection(collection=to.collection))
        self.known = {source.location: source for source in stored if source.owner == to.owner}

    def add_path(self, path: Path) -> None:
        """A file, or a folder with all beneath it. What was stored from there and is gone is forgotten."""
        root = printable(path)
        if not os.path.isdir(path):  # noqa: PTH112
            if root in self.known and not os.path.lexists(path):
                self.forget(self.known[root])
            else:
                self._add_files([path], root)
            return
        own = (self._store.database.path.with_suffix(f".db{end}") for end in ("", "-wal", "-shm"))
        listing = list_folder(path, frozenset(map(Path.resolve, [self.settings.cache / "models", *own])))
        self._add_files(listing.files, root)
        closed = {printable(folder): reason for folder, reason in listing.closed.items()}
        for folder, reason in closed.items():
            self.report.failed.append(Problem(folder, f"The folder cannot be listed: {reason}. Allow reading it."))
        for source in self.unseen(root):
            if any(is_within(source.location, folder) for folder in closed):
                self.fail(source.location, root, "Its folder cannot be listed. Allow reading it.")
            # A hidden or ignored file that was added by name stays for as long as it exists.
            elif is_within(root, source.root) or not os.path.lexists(source.location):
                self.forget(source)

    def unseen(self, place: str) -> list[Source]:
        """The stored sources beneath a place that this run has not come across."""
        return [old for at, old in self.known.items() if at not in self._seen and is_within(at, place)]

    def put(
        self, location: str, root: str, data: bytes, *, signature: str | None = None, media_type: str | None = None
    ) -> str:
        """Store a source's bytes unless they are stored already. Returns the outcome."""
        old = self.known.get(location)
        fingerprint = f"{READING}:{hashlib.sha256(data).hexdigest()}"
        if old and old.fingerprint == fingerprint and not _ocr_could_help(old):
            return self._keep(old, root, signature)
        name = file_name(location)
        document = read_document(
            data,
            name,
            limits_of(self.settings),
            media_type=media_type,
            on_page=lambda done, total: self.progress(f"Reading {name}", done, total),
        )
        draft = write_draft(self._store, document, name, old)
        facts = {"fingerprint": fingerprint, "signature": signature, "warnings": document.warnings}
        self.touched.add(self._store.sources.publish(self._to, location, self._root(old, root), draft, **facts))
        return self._record("updated" if old and old.generation else "added", location, document.warnings)

    def fail(self, location: str, root: str, reason: str) -> None:
        old = self.known.get(location)
        self.touched.add(self._store.sources.fail(self._to, location, self._root(old, root), reason))
        self._seen.add(location)
        kept = " The earlier version is kept, marked stale." if old and old.generation else ""
        self.report.failed.append(Problem(location, reason + kept))

    def forget(self, source: Source) -> None:
        self._store.sources.remove(self._to.scope, source.id)
        self._record("removed", source.location, ())

    def _add_files(self, paths: list[Path], root: str) -> None:
        for done, path in enumerate(paths):
            self.progress("Reading files", done, len(paths))
            location = printable(path)
            if location in self._seen:
                continue
            try:
                self._add_file(path, location, root)
            except UnreadableError as error:
                self.fail(location, root, str(error))

    def _add_file(self, path: Path, location: str, root: str) -> None:
        status, old = _status(path), self.known.get(location)
        signature = None
        if time.time() - max(status.st_mtime, status.st_ctime) > SETTLED_SECONDS:
            signature = f"{READING}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
        if old and signature and old.signature == signature and not _ocr_could_help(old):
            self._keep(old, root, signature)
        else:
            self.put(location, root, read_file(path, limits_of(self.settings)), signature=signature)

    def _keep(self, old: Source, root: str, signature: str | None) -> str:
        root = self._root(old, root)
        if (old.root, old.signature, old.state) != (root, signature, "ready") or set(self._to.tags) - set(old.tags):
            self._store.sources.confirm(self._to, old.location, root, signature)
        self.touched.add(old.id)
        return self._record("unchanged", old.location, old.warnings)

    def _record(self, outcome: str, location: str, warnings: Iterable[str]) -> str:
        self._seen.add(location)
        getattr(self.report, outcome).append(location)
        self.report.warnings += [Problem(location, warning) for warning in warnings]
        return outcome

    @staticmethod
    def _root(old: Source | None, root: str) -> str:
        """The widest place through which a source was found."""
        return old.root if old and is_within(root, old.root) else root


def _ocr_could_help(source: Source) -> bool:
    """Whether pages were left unread for want of OCR, which has been installed since."""
    if not any("`ocr` extra" in warning for warning in source.warnings):
        return False
    from tedder.documents.pdf.ocr import ocr_available

    return ocr_available()


def _status(path: Path) -> os.stat_result:
    try:
        status = path.stat()
    except OSError as error:
        raise _cannot_open(error) from error
    if not stat.S_ISREG(status.st_mode):
        raise UnreadableError("It is not a regular file. Save its content to a file and add that.")
    return status


def _cannot_open(error: OSError) -> UnreadableError:
    fix = "Check the path, or the link's target." if isinstance(error, FileNotFoundError) else None
    return UnreadableError(
        f"It cannot be opened: {error.strerror}. {fix or 'Allow reading it, or close the program that locks it.'}"
    )
