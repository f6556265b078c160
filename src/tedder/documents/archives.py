"""Zip and tar archives, as the files that a sync of the unpacked folder would take. Nothing is written to disk."""

import io
import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath

from tedder.core.advice import ADD_ANYWAY
from tedder.core.errors import UnreadableError
from tedder.documents.compressed import unpacked
from tedder.documents.document import LEFT_OUT, Block, Document, Heading
from tedder.documents.ignore_files import Rules, is_ignored, rules_of
from tedder.documents.nested import forget_lines, lower_headings
from tedder.documents.raw import RawFile, damaged, locked, too_deep
from tedder.documents.readers import read_raw
from tedder.documents.signatures import has_archive_name, is_archive
from tedder.documents.unwanted import OF_AN_ENVIRONMENT, SNIFFED_BYTES, is_litter, may_be_secret

_ENTRY_BYTES = 2_000
"""What each entry counts towards the unpacked limit beside its content, which bounds their number."""
_ENCRYPTED_FLAG, _UTF8_FLAG = 1, 0x800
_BROKEN = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)

Load = Callable[..., bytes]
"""Gives a member's bytes, or at most so many of them. It raises UnreadableError."""


@dataclass
class Archive:
    """By path, which leads through any archives inside it."""

    members: dict[str, Load] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    """What was left out, and why."""


def read_archive(raw: RawFile) -> Document:
    """As one document, for an archive that lies in no folder: an attachment, an upload or a download."""
    archive = open_archive(raw)
    blocks: list[Block] = []
    warnings = []
    for name, load in archive.members.items():
        try:
            document = read_raw(raw.inner(load(), PurePosixPath(name).name))
        except UnreadableError as error:
            warnings.append(f"its file {name} could not be read: {error}")
        else:
            blocks += [Heading(name, 1), *lower_headings(document.blocks, 1)]
            warnings += document.warnings_from(f"in its file {name}: ")
    forget_lines(blocks)
    warnings += [f"{LEFT_OUT}its file {name}. {reason}" for name, reason in archive.skipped.items()]
    return Document("archive", blocks, warnings=warnings)


def open_archive(raw: RawFile) -> Archive:
    if raw.depth > raw.limits.max_nesting:
        raise too_deep(raw.limits)
    try:
        entries = dict(_zip_entries(raw) if raw.data.startswith(b"PK") else _tar_entries(raw))
    except (*_BROKEN, NotImplementedError) as error:
        raise damaged("the archive is cut off or broken") from error
    outer = sieved(entries)
    archive = Archive(skipped=outer.skipped)
    for path, load in outer.members.items():
        if inner := _inner_archive(raw, PurePosixPath(path).name, load):
            archive.members |= {f"{path}/{name}": each for name, each in inner.members.items()}
            archive.skipped |= {f"{path}/{name}": each for name, each in inner.skipped.items()}
        else:
            archive.members[path] = load
    return archive


def sieved(entries: dict[PurePosixPath, Load | None]) -> Archive:
    """Those that a sync of a folder would take. A link or a device has nothing to load."""
    archive, sieve = Archive(), _Sieve(entries)
    for path, load in entries.items():
        if any(map(is_litter, path.parts)) or not path.parts:
            continue
        if reason := sieve.reason_to_skip(path, load):
            archive.skipped[str(reason[0])] = reason[1]
        elif load:
            archive.members[str(path)] = load
    return archive


def _inner_archive(raw: RawFile, name: str, load: Load) -> Archive | None:
    """One that cannot be opened stays a member, and is named when it is read."""
    with suppress(UnreadableError):
        if has_archive_name(name) and is_archive(data := load()):
            return open_archive(raw.inner(data, name))
    return None


class _Sieve:
    def __init__(self, entries: dict[PurePosixPath, Load | None]) -> None:
        self._environments = {at.parent for path in entries for at in _lineage(path) if at.name in OF_AN_ENVIRONMENT}
        self._rules: dict[PurePosixPath, Rules] = {
            path.parent: rules_of(path.parent, _start(load, 100_000))
            for path, load in entries.items()
            if path.name == ".gitignore" and load
        }

    def reason_to_skip(self, path: PurePosixPath, load: Load | None) -> tuple[PurePosixPath, str] | None:
        """With the member, or the folder around it, that the reason is about."""
        rules: Rules = ()
        for at in _lineage(path):
            rules += self._rules.get(at.parent, ())
            if at.name.startswith(".") or is_ignored(at, at != path, rules):
                return at, f"It is hidden, or a .gitignore lists it. {ADD_ANYWAY}"
            if at in self._environments:
                return at, f"It is a Python environment. {ADD_ANYWAY}"
        if load is None:
            return path, "It is a link or a device, which holds no text."
        if may_be_secret(path.name, _start(load, SNIFFED_BYTES)):
            return path, f"It may hold keys or passwords. {ADD_ANYWAY}"
        return None


def _zip_entries(raw: RawFile) -> Iterator[tuple[PurePosixPath, Load | None]]:
    file = zipfile.ZipFile(io.BytesIO(raw.data))
    raw.allowance.spend(sum(entry.file_size + _ENTRY_BYTES for entry in file.infolist()))
    for entry in file.infolist():
        name = entry.filename
        if not entry.flag_bits & _UTF8_FLAG:
            with suppress(UnicodeError):  # macOS writes UTF-8 and does not say so.
                name = name.encode("cp437").decode()
        if not name.endswith(("/", "\\")):
            yield inner_path(name), None if stat.S_ISLNK(entry.external_attr >> 16) else partial(_unzipped, file, entry)


def _unzipped(file: zipfile.ZipFile, entry: zipfile.ZipInfo, most: int | None = None) -> bytes:
    if entry.flag_bits & _ENCRYPTED_FLAG:
        raise locked()
    # Python unpacks the other methods without a bound, whatever size the entry states.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableError("it is compressed in an unusual way; unpack it and add the file")
    try:
        with file.open(entry) as stream:
            return stream.read(entry.file_size + 1 if most is None else most)
    except (*_BROKEN, NotImplementedError) as error:
        raise damaged("it cannot be unpacked") from error


def _tar_entries(raw: RawFile) -> Iterator[tuple[PurePosixPath, Load | None]]:
    with tarfile.open(fileobj=io.BytesIO(unpacked(raw).data), mode="r:", errors="backslashreplace") as file:
        for entry in file:
            raw.allowance.spend(_ENTRY_BYTES + (entry.size if entry.issparse() else 0))
            if entry.isfile() and (stream := file.extractfile(entry)):
                yield inner_path(entry.name), partial(_sliced, stream.read())
            elif not entry.isdir():
                yield inner_path(entry.name), None


def _sliced(data: bytes, most: int | None = None) -> bytes:
    return data[:most]


def _start(load: Load, size: int) -> bytes:
    try:
        return load(size)
    except UnreadableError:
        return b""


def inner_path(name: str) -> PurePosixPath:
    """It cannot lead out of the archive."""
    parts = "".join(filter(str.isprintable, name[:1000])).replace("\\", "/").split("/")
    return PurePosixPath(*(part for part in parts if part not in ("", ".", "..")))


def _lineage(path: PurePosixPath) -> list[PurePosixPath]:
    return [*reversed(path.parents), path][1:]
