"""The files in archives. Each is a source of its own, whose path leads through its archive as through a folder."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from tedder.core.errors import UnreadableError
from tedder.documents.limits import Limits
from tedder.documents.raw import Allowance, RawFile
from tedder.documents.signatures import has_archive_name, is_archive
from tedder.knowledge.files import read_file
from tedder.knowledge.folders import Listing

if TYPE_CHECKING:
    from tedder.documents.archives import Archive


def archive_at(path: str | Path) -> Path | None:
    """The archive on the disk that this path is, or leads into."""
    named = (at for at in reversed([Path(path), *Path(path).parents]) if has_archive_name(at.name))
    return next(filter(os.path.isfile, named), None)


def exists(location: str) -> bool:
    """A member is taken to exist for as long as its archive does."""
    return os.path.lexists(location) or archive_at(location) is not None


def read_anywhere(path: Path, limits: Limits) -> bytes:
    """The bytes of one file, which may lie in an archive."""
    members = Members(limits)
    members.expand(Listing([archive_at(path) or path]))
    return members.read(path)


class Members:
    """One archive is open at a time."""

    def __init__(self, limits: Limits) -> None:
        self.broken: list[Path] = []
        """The archives that could not be opened. They stay listed, to fail with their cause."""
        self._limits = limits
        self._archives: dict[Path, Path] = {}
        self._open: tuple[Path, Archive, Allowance] | None = None

    def expand(self, listing: Listing) -> None:
        """Put its members in the place of each archive."""
        files, listing.files = listing.files, []
        for path in files:
            archive = None
            try:
                archive = self._archive(path) if has_archive_name(path.name) else None
            except UnreadableError:
                self.broken.append(path)
            if archive and (archive.members or archive.skipped):
                self._archives |= (own := {path / name: path for name in sorted(archive.members)})
                listing.files += own
                listing.skipped |= {path / name: reason for name, reason in archive.skipped.items()}
            else:
                listing.files.append(path)

    def on_disk(self, path: Path) -> Path:
        return self._archives.get(path, path)

    def read(self, path: Path) -> bytes:
        """A member's bytes, or those of any other file."""
        if path not in self._archives:
            return read_file(path, self._limits)
        archive = self._archive(self._archives[path])
        if not (archive and (load := archive.members.get(path.relative_to(self._archives[path]).as_posix()))):
            raise UnreadableError("Its archive changed while it was read. Add it again.")
        return load()

    def allowance(self, path: Path) -> Allowance:
        """The members of an archive unpack within one limit."""
        return self._open[2] if self._open and self._open[0] == self._archives.get(path) else Allowance(self._limits)

    def _archive(self, path: Path) -> "Archive | None":
        """None for a file that only has an archive's name."""
        from tedder.documents.archives import open_archive

        if not self._open or self._open[0] != path:
            self._open = None
            raw = RawFile(read_file(path, self._limits), path.name, Allowance(self._limits))
            if not is_archive(raw.data):
                return None
            self._open = path, open_archive(raw), raw.allowance
        return self._open[1]
