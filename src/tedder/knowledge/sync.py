"""Bring a collection in step with files, folders and URLs, one source at a time."""

import hashlib
import os
import stat
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from tedder.core.errors import UnreadableError, as_sentence
from tedder.core.progress import Progress
from tedder.core.settings import Settings
from tedder.documents import Limits, read_document
from tedder.documents.limits import MEGABYTE
from tedder.knowledge.folders import Listing, list_folder
from tedder.knowledge.indexing import write_draft
from tedder.knowledge.placement import Placement
from tedder.store.source import Source, file_name, is_within, printable
from tedder.store.sources import Destination
from tedder.store.store import Store

READING = 2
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

    def __init__(self, store: Store, settings: Settings, placement: Placement, progress: Progress) -> None:
        self.report = SyncReport()
        self.touched: set[int] = set()
        self.settings = settings
        self.progress = progress
        self.known = placement.copies
        self._store = store
        self._placement = placement
        self._seen: set[str] = set()

    def add_path(self, path: Path) -> None:
        """A file, or a folder with all beneath it. What was stored from there and is gone is forgotten."""
        root = printable(path)
        listing = Listing([path] if os.path.lexists(path) else [])
        if os.path.isdir(path):  # noqa: PTH112
            own = self._store.database.files()
            listing = list_folder(path, frozenset(map(Path.resolve, [self.settings.cache / "models", *own])))
        self._add_files(listing.files, root)
        closed = {printable(folder): reason for folder, reason in listing.closed.items()}
        for folder, reason in closed.items():
            self.report.failed.append(Problem(folder, f"The folder cannot be listed: {reason}. Allow reading it."))
        for location in self.unseen(root):
            if any(is_within(location, folder) for folder in closed):
                self.fail(location, root, "Its folder cannot be listed. Allow reading it.")
            # A hidden or ignored file that was added by name stays for as long as it exists.
            elif is_within(root, self.known[location][0].root) or not os.path.lexists(location):
                self.forget(location)

    def unseen(self, place: str) -> list[str]:
        """The stored locations beneath a place that this run has not come across."""
        return [location for location in self.known if location not in self._seen and is_within(location, place)]

    def put(self, location: str, root: str, data: bytes, media_type: str | None = None) -> str:
        """Store a download unless it is stored already. Returns the outcome."""
        return self._sync(location, root, lambda: data, None, media_type)

    def fail(self, location: str, root: str, reason: str) -> None:
        targets = self._placement.targets(location)
        for to, old in targets.items():
            self.touched.add(self._store.sources.fail(to, location, _widest(old, root), reason))
        self._seen.add(location)
        kept = any(old and old.generation for old in targets.values())
        self.report.failed.append(Problem(location, reason + " The earlier version is kept, marked stale." * kept))

    def forget(self, location: str) -> None:
        for source in self.known[location]:
            self._store.sources.remove(self._placement.scope, source.id)
        self._record("removed", location, ())

    def _add_files(self, paths: list[Path], root: str) -> None:
        for done, path in enumerate(paths):
            self.progress("Reading files", done, len(paths))
            location = printable(path)
            if location in self._seen:
                continue
            try:
                self._sync(location, root, partial(read_file, path, limits_of(self.settings)), _signature(path))
            except UnreadableError as error:
                self.fail(location, root, str(error))

    def _sync(
        self, location: str, root: str, load: Callable[[], bytes], signature: str | None, media_type: str | None = None
    ) -> str:
        """Bring every copy of a source up to date, reading and parsing it at most once."""
        name, limits = file_name(location), limits_of(self.settings)
        data = cache(load)
        fingerprint = cache(lambda: f"{READING}:{hashlib.sha256(data()).hexdigest()}")
        on_page = partial(self.progress, f"Reading {name}")
        document = cache(lambda: read_document(data(), name, limits, media_type=media_type, on_page=on_page))
        outcome, warnings = "unchanged", []
        for to, old in self._placement.targets(location).items():
            same = old and ((signature and old.signature == signature) or old.fingerprint == fingerprint())
            if old and same and not _ocr_could_help(old):
                self._keep(to, old, _widest(old, root), signature)
                warnings = old.warnings
                continue
            draft, warnings = write_draft(self._store, document(), name, old), document().warnings
            facts = {"fingerprint": fingerprint(), "signature": signature, "warnings": warnings}
            self.touched.add(self._store.sources.publish(to, location, _widest(old, root), draft, **facts))
            outcome = "updated" if old and old.generation else "added"
        return self._record(outcome, location, warnings)

    def _keep(self, to: Destination, old: Source, root: str, signature: str | None) -> None:
        if (old.root, old.signature, old.state) != (root, signature, "ready") or set(to.tags) - set(old.tags):
            self._store.sources.confirm(to, old.location, root, signature)
        self.touched.add(old.id)

    def _record(self, outcome: str, location: str, warnings: Iterable[str]) -> str:
        self._seen.add(location)
        getattr(self.report, outcome).append(location)
        self.report.warnings += [Problem(location, as_sentence(warning)) for warning in warnings]
        return outcome


def _widest(old: Source | None, root: str) -> str:
    """The widest place through which a source was found."""
    return old.root if old and is_within(root, old.root) else root


def _signature(path: Path) -> str | None:
    status = _status(path)
    if time.time() - max(status.st_mtime, status.st_ctime) < SETTLED_SECONDS:
        return None
    return f"{READING}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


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
