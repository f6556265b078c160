"""The work on dropped files that the answering processes do."""

import io
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from tedder.app import Tedder
from tedder.core.errors import UnreadableError, UsageError, as_sentence
from tedder.documents import read_document
from tedder.documents.archives import Archive, Load, inner_path, open_archive, sieved
from tedder.documents.limits import MEGABYTE
from tedder.documents.raw import Allowance, RawFile
from tedder.documents.signatures import is_archive
from tedder.knowledge.files import limits_of
from tedder.knowledge.folders import Listing
from tedder.knowledge.pictures import thin_out
from tedder.server.openai.files import stored
from tedder.store.objects import Data

MOST_FILES = 2000
WAITING_SECONDS = 86_400
"""How long a file is kept that was sent and never added."""

Skipped = dict[str, str]
"""What was left out, by path, and why."""


def reading_problem(tedder: Tedder, _: object, file: Data) -> str | None:
    try:
        data = b"".join(tedder.objects.read_bytes(file))
        read_document(data, file["filename"], limits_of(tedder.settings), readers=tedder.readers())
    except UnreadableError as error:
        return str(error)
    return None


def sift(tedder: Tedder, _: object, paths: list[str], ignores: Mapping[str, str]) -> tuple[list[str], Skipped]:
    """Which of a folder's files are worth sending, by their names and its .gitignore files."""

    def loader(path: str) -> Load:
        return lambda most=None: ignores.get(path, "").encode()[:most]

    given = {str(inner_path(each)): each for each in paths}
    folder = sieved({PurePosixPath(path): loader(each) for path, each in given.items()})
    return [given[each] for each in _thinned(folder, tedder, "folder")], folder.skipped


def unpack(tedder: Tedder, _: object, file: Data, path: str) -> tuple[dict[str, Data], Skipped] | None:
    """An archive's members as files of their own, by path. None if it only has an archive's name."""
    limits, data = limits_of(tedder.settings), b"".join(tedder.objects.read_bytes(file))
    if not is_archive(data):
        return None
    archive, members = open_archive(RawFile(data, file["filename"], Allowance(limits))), {}
    for name in _thinned(archive, tedder, "archive"):
        try:
            if not 0 < len(content := archive.members[name]()) <= limits.max_file_mb * MEGABYTE:
                raise UnreadableError(
                    f"It is over the limit of {limits.max_file_mb} MB." if content else "It is empty."
                )
        except UnreadableError as error:
            archive.skipped[name] = as_sentence(str(error))
        else:
            members[f"{path}/{name}"] = stored(tedder.objects, name, io.BytesIO(content), "assistants", WAITING_SECONDS)
    return members, {f"{path}/{name}": reason for name, reason in archive.skipped.items()}


def _thinned(archive: Archive, tedder: Tedder, noun: str) -> list[str]:
    """Its members but for photos, which are added to what it skips."""
    names = {Path(each): each for each in archive.members}
    listing = Listing(sorted(names))
    thin_out(listing, tedder.settings.max_pictures, lambda _: False, lambda path: archive.members[names[path]]())
    archive.skipped |= {path.as_posix(): reason for path, reason in listing.skipped.items()}
    if len(listing.files) > MOST_FILES:
        raise UsageError(f"The {noun} has {len(listing.files):,} files. Add at most {MOST_FILES:,} at a time.")
    return [names[each] for each in listing.files]
