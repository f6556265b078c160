"""Bring a collection in step with files, folders and URLs, one source at a time."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tedder.core import advice
from tedder.core.errors import UnreadableError, as_sentence
from tedder.core.progress import Progress
from tedder.core.settings import Settings
from tedder.documents import Document
from tedder.documents.own_readers import name_of
from tedder.documents.raw import Allowance, RawFile, Readers
from tedder.documents.readers import read_raw
from tedder.knowledge.ahead import analysed_ahead
from tedder.knowledge.content import Content
from tedder.knowledge.files import limits_of, signature_of
from tedder.knowledge.folders import Listing, list_folder
from tedder.knowledge.indexer import write_draft
from tedder.knowledge.members import Members, archive_at, exists
from tedder.knowledge.pictures import NOT_READ, thin_out
from tedder.knowledge.placement import FixedPlacement, Targets
from tedder.store.generations import Intent
from tedder.store.source import Source, file_name, is_url, is_within, printable
from tedder.store.sources import Destination
from tedder.store.store import Store

READING = 3
"""Raised when reading or splitting improves, so that the next sync reads unchanged files again."""

_UNMOUNTED = f"The folder is empty, as that of an unmounted drive is, so its sources are kept. {advice.MOUNT}"
_NOT_OURS = f"It is or was private, or a channel's. {advice.SHARE_IT}"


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
    skipped: list[Problem] = field(default_factory=list)
    """What a folder holds that was left out: what may be secret, and photos."""

    def gaps(self) -> list[Problem]:
        """What an answer from these sources may lack."""
        return [*self.failed, *self.warnings, *(each for each in self.skipped if NOT_READ in each.reason)]

    def counts(self) -> dict[str, int]:
        return {name: len(getattr(self, name)) for name in ("added", "updated", "unchanged", "removed", "failed")}


class Sync:
    """One run of ``add``. ``touched`` holds the ids of the sources that it found, readable or not."""

    def __init__(
        self, store: Store, settings: Settings, placement: FixedPlacement, progress: Progress, readers: Readers
    ) -> None:
        self.report = SyncReport()
        self.touched: set[int] = set()
        self.others: set[str] = set()
        """The owners, unseen by the caller, for whom something was read."""
        self.settings = settings
        self.progress = progress
        self.known = placement.copies
        self._store = store
        self._placement = placement
        self._readers = readers
        self._members = Members(limits_of(settings))
        self._seen: set[str] = set()
        self._moved: set[str] = set()
        self._kept_apart: list[str] = []
        self._unseen_files = 0

    def add_path(self, path: Path) -> None:
        """A file, or a folder with all beneath it. What was stored from there and is gone is forgotten."""
        root, drafts = printable(path), self._store.sources.unfinished()
        listing = self._list(path)
        paths = {printable(each): each for each in listing.files}
        self._follow_moves(root, paths)
        closed = {printable(folder): reason for folder, reason in listing.closed.items()}
        unmounted = [folder for folder in self._placement.folders(root) if self._seems_unmounted(folder)]
        if root not in unmounted and exists(root):
            self._placement.enter(root)
        self._add_files(paths, root)
        skipped = sorted((printable(each), reason) for each, reason in listing.skipped.items())
        self.report.skipped += [
            Problem(*it) for it in skipped if it[0] not in self.known or self._was_found_in(it[0], root)
        ]
        self.report.failed += [Problem(folder, _UNMOUNTED) for folder in unmounted]
        for folder, reason in closed.items():
            self.report.failed.append(Problem(folder, f"The folder cannot be listed: {reason}. Allow reading it."))
        for location in self.unseen(root):
            if any(is_within(location, folder) for folder in unmounted):
                self.touched.update(each.id for each in self.known[location])
            elif any(is_within(location, folder) for folder in closed):
                self.fail(location, root, "Its folder cannot be listed. Allow reading it.")
            elif any(is_within(location, printable(archive)) for archive in self._members.broken):
                self.fail(location, root, "Its archive cannot be read.")
            elif self._was_found_in(location, root) or not exists(location):
                self.forget(location)
        self._clear_drafts(root, drafts)

    def finish(self) -> SyncReport:
        """Say what was not done as the caller may have expected."""
        notes, apart = self.report.notes, self._kept_apart
        if apart:
            notes.append(
                f"New files that are not the team's, since they lie in or come from a private or a channel's place: "
                f"{len(apart):,}, such as {apart[0]}. {advice.SHARE_ONE}"
            )
        if self._unseen_files:
            notes.append(
                f"Files that are another user's or channel's, and were synced for them alone: {self._unseen_files:,}."
            )
        return self.report

    def unseen(self, place: str) -> list[str]:
        """The stored locations beneath a place that this run has not come across."""
        return [location for location in self.known if location not in self._seen and is_within(location, place)]

    def put(self, location: str, root: str, data: bytes, media_type: str | None = None) -> str:
        """Store a download unless it is stored already. Returns the outcome."""
        self._placement.enter(root)
        return self._sync(location, root, self._content(location, lambda: data, media_type), None)

    def fail(self, location: str, root: str, reason: str, targets: Targets | None = None) -> None:
        targets = self._placement.targets(location, root, None) if targets is None else targets
        for to, old in targets.items():
            self.touched.add(self._store.sources.fail(to, location, _widest(old, root), reason))
        self._seen.add(location)
        if any(old and old.generation for old in targets.values()):
            reason += " The earlier version is kept, marked stale."
        if self._is_visible(targets):
            self.report.failed.append(Problem(location, reason))

    def forget(self, location: str) -> None:
        if self._is_visible(self.known[location]):
            self._record("removed", location, ())
        self._placement.forget(location)

    def _list(self, path: Path) -> Listing:
        def is_stored(picture: Path) -> bool:
            return picture == path or any(each.generation for each in self.known.get(printable(picture), ()))

        named = archive_at(path) or path
        listing = Listing([named] if os.path.lexists(named) else [])
        if os.path.isdir(path):  # noqa: PTH112
            own = self._store.database.files()
            listing = list_folder(path, frozenset(map(Path.resolve, [self.settings.cache / "models", *own])))
        self._members.expand(listing)
        if named != path:
            listing.files = [each for each in listing.files if each.is_relative_to(path) or each == named]
            listing.skipped = {at: reason for at, reason in listing.skipped.items() if at.is_relative_to(path)}
        thin_out(listing, self.settings.max_pictures, is_stored, self._members.read)
        return listing

    def _was_found_in(self, location: str, root: str) -> bool:
        """A hidden or ignored file that was added by name stays for as long as it exists."""
        return is_within(root, self.known[location][0].root)

    def _follow_moves(self, root: str, paths: dict[str, Path]) -> None:
        def digest_of(location: str) -> str | None:
            with suppress(UnreadableError):
                return self._file_content(location, paths[location]).digest
            return None

        for old, new in self._placement.follow_moves(root, list(paths), digest_of).items():
            if new in paths and self._is_visible(self.known[new]):
                self.report.removed.append(old)
                self._moved.add(new)

    def _seems_unmounted(self, folder: str) -> bool:
        """People seldom delete every file of an added folder and keep the folder. An empty mount point looks so."""
        try:
            with os.scandir(folder) as entries:
                if any(not entry.name.startswith(".") for entry in entries):
                    return False
        except (OSError, ValueError):
            return False
        stored = sum(is_within(at, folder) and not os.path.lexists(at) for at in self.known)
        return stored > 1 or (stored == 1 and self._placement.is_elsewhere(folder))

    def _clear_drafts(self, root: str, drafts: dict[int, Intent]) -> None:
        """Those of killed writers, whose text is no longer in the file."""
        own = {number: each for number, each in drafts.items() if is_within(each.location, root)}
        current = {(each.location, each.fingerprint) for each in self._store.sources.everyones()} if own else set()
        for number, each in own.items():
            is_settled = each.location in self._seen or not exists(each.location)
            if is_settled and (each.location, each.fingerprint) not in current:
                self._store.sources.abandon(number)

    def _add_files(self, paths: dict[str, Path], root: str) -> None:
        for done, (location, path) in enumerate(paths.items()):
            self.progress("Reading files", done, len(paths))
            if location in self._seen:
                continue
            content = self._file_content(location, path)
            targets = self._placement.targets(location, root, content)
            try:
                self._sync(location, root, content, self._signature(path), targets)
            except UnreadableError as error:
                self.fail(location, root, str(error), targets)

    def _signature(self, path: Path) -> str | None:
        signature = signature_of(self._members.on_disk(path))
        return signature and f"{self._reading(path.name)}:{signature}"

    def _reading(self, name: str) -> str:
        """How a file is read. It changes when a reader is registered for it."""
        own = self._readers.get(name.rpartition(".")[2].lower())
        return f"{READING} {name_of(own)}" if own else str(READING)

    def _file_content(self, location: str, path: Path) -> Content:
        return self._content(location, partial(self._members.read, path), None, path)

    def _content(
        self, location: str, load: Callable[[], bytes], media_type: str | None, path: Path | None = None
    ) -> Content:
        name = file_name(location)
        on_page = partial(self.progress, f"Reading {name}")

        def parse(data: bytes) -> Document:
            allowance = self._members.allowance(path) if path else Allowance(limits_of(self.settings))
            return read_raw(RawFile(data, name, allowance, media_type, on_page, readers=self._readers))

        return Content(load, parse, self._reading(name))

    def _sync(
        self, location: str, root: str, content: Content, signature: str | None, targets: Targets | None = None
    ) -> str:
        """Bring every copy of a source up to date, reading and parsing it at most once."""
        targets = self._placement.targets(location, root, content) if targets is None else targets
        if any(old and old.digest and not _is_same(old, content, signature) for old in targets.values()):
            targets = self._placement.reconsider(location, root, content, targets)
        outcome, warnings = "unchanged", []
        for to, old in targets.items():
            if old and _is_same(old, content, signature) and not _ocr_could_help(old):
                self._keep(to, old, _widest(old, root), signature)
                warnings = old.warnings
                continue
            warnings = self._publish(to, old, location, _widest(old, root), content, signature)
            if self._is_visible([to]):
                outcome = "updated" if old and old.generation else "added"
        if self._is_visible(targets):
            if outcome == "added" and self._placement.is_kept_apart(targets):
                self._kept_apart.append(location)
            return self._record("added" if location in self._moved else outcome, location, warnings)
        self._seen.add(location)
        self._unseen_files += bool(targets)
        if not targets and not is_url(location):
            self.report.skipped.append(Problem(location, _NOT_OURS))
        return "skipped"

    def _publish(
        self, to: Destination, old: Source | None, location: str, root: str, content: Content, signature: str | None
    ) -> list[str]:
        """Returns the warnings."""
        ahead = None if self._readers else analysed_ahead(file_name(location), content.digest)
        intent = Intent(location, to.owner, _fingerprint(content))
        draft = write_draft(self._store, content.document, intent, old, ahead)
        facts = {"fingerprint": _fingerprint(content), "signature": signature, "warnings": content.document.warnings}
        back = self._placement.returning.get(location)
        if back := back if back and back.owner == to.owner else None:
            facts["renames"] = back.renames
        self.touched.add(self._store.sources.publish(to, location, root, draft, **facts))
        if back and back.id:
            self._store.roots.drop(back)
        if not self._is_visible([to]):
            self.others.add(to.owner)
        return content.document.warnings

    def _is_visible(self, copies: Iterable[Source | Destination]) -> bool:
        return any(each.owner in self._placement.scope.sees for each in copies)

    def _keep(self, to: Destination, old: Source, root: str, signature: str | None) -> None:
        if (old.root, old.signature, old.state) != (root, signature, "ready") or set(to.tags) - set(old.tags):
            self._store.sources.confirm(to, old.location, root, signature)
        self.touched.add(old.id)

    def _record(self, outcome: str, location: str, warnings: Iterable[str]) -> str:
        self._seen.add(location)
        getattr(self.report, outcome).append(location)
        self.report.warnings += [Problem(location, as_sentence(warning)) for warning in warnings]
        return outcome


def _is_same(old: Source, content: Content, signature: str | None) -> bool:
    return (signature is not None and old.signature == signature) or old.fingerprint == _fingerprint(content)


def _fingerprint(content: Content) -> str:
    return f"{content.reading}:{content.digest}"


def _widest(old: Source | None, root: str) -> str:
    """The widest place through which a source was found."""
    return old.root if old and is_within(root, old.root) else root


def _ocr_could_help(source: Source) -> bool:
    """Whether pages were left unread for want of OCR, which has been installed since."""
    if not any("`ocr` extra" in warning for warning in source.warnings):
        return False
    from tedder.documents.pdf.ocr import ocr_available

    return ocr_available()
