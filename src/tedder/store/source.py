"""A file or URL that was added, and how a caller picks some of them."""

import os
import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Literal
from urllib.parse import unquote

OF_A_THREAD = "vs_thread"
"""Opens the name of a collection of one thread's attachments, which no other conversation reads."""
ASKED = "(asked)"
"""The collection of what came only as a path of a question. It is the asker's alone until it is added."""
UPLOAD = "upload:"
"""Opens the location of a file that came through the server. Its root is this and its file id."""

State = Literal["ready", "stale", "failed"]


@dataclass(slots=True)
class Source:
    """``stale`` means that an update failed for ``reason`` and the old version is still searched."""

    id: int
    collection: str
    owner: str
    location: str
    root: str
    """The folder or site through which it was added, or its own location."""
    tags: list[str]
    state: State
    reason: str | None
    warnings: list[str]
    updated: str
    fingerprint: str | None
    """Changes when the bytes or the way they are read do."""
    signature: str | None
    """Size and times of the file: while it holds, the bytes need not be read again."""
    generation: int | None
    format: str | None
    title: str | None
    language: str
    passages: int
    characters: int
    words: int
    embedded: int
    embedder: str | None
    tables: int | None
    """How many tables are stored for it. None if it failed."""
    renames: str | None
    """JSON: the names that users gave to the fields of its tables."""

    @property
    def name(self) -> str:
        return file_name(self.location)

    @property
    def digest(self) -> str | None:
        """Of its bytes."""
        return self.fingerprint and self.fingerprint.partition(":")[2]

    @property
    def is_upload(self) -> bool:
        return self.location.startswith(UPLOAD)


def is_url(location: str) -> bool:
    return location[:8].lower().startswith(("http://", "https://"))


def file_name(location: str) -> str:
    return unquote(location.rstrip("/").rpartition("/")[2]) if is_url(location) else PurePath(location).name


def is_within(location: str, place: str) -> bool:
    """Whether ``location`` is ``place`` or lies beneath it."""
    separator = "/" if is_url(place) else os.sep
    return location == place or location.startswith(place.removesuffix(separator) + separator)


def lineage(location: str) -> list[str]:
    """A location and each place that it lies in, the nearest first."""
    separator = "/" if is_url(location) else os.sep
    parts = location.split(separator)
    return [separator.join(parts[:n]) or separator for n in range(len(parts), 0, -1)]


def location_of(place: str) -> str:
    """A URL as it is; a path with the links among its folders resolved, but not a link to a file."""
    if is_url(place) or "\0" in place:
        return place
    path = Path(os.path.expanduser(place))  # noqa: PTH111
    is_folder = os.path.isdir(path)  # noqa: PTH112
    return os.path.realpath(path) if is_folder else str(Path(os.path.realpath(path.parent), path.name))


def short_digest(text: str) -> str:
    """What is stored of a value in order to know it again."""
    return f"{zlib.crc32(text.casefold().encode(errors='replace')):08x}"


def printable(path: str | Path) -> str:
    """A path as text that can be stored, even if its bytes are not valid Unicode."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


@dataclass(frozen=True)
class Selection:
    """Narrows the visible sources. A source must pass every field that is set."""

    names: Sequence[str] = ()
    """Any of these paths, folders, URLs or file names. ``FILE#TABLE`` keeps counts to one of a file's tables."""
    tags: Sequence[str] = ()
    """All of these tags."""
    collection: str | None = None
    ids: frozenset[int] | None = None
    generations: frozenset[int] | None = None
    without: str | None = None
    """Not the collections whose names start so."""

    def describe(self) -> str:
        """The filters in words; empty if there are none."""
        parts = {"named": " or ".join(self.names), "tagged": " and ".join(self.tags), "in collection": self.collection}
        return ", ".join(f"{label} {value}" for label, value in parts.items() if value)

    def takes_collection(self, name: str) -> bool:
        return self.collection in (None, name) and not (self.without and name.startswith(self.without))

    def pick(self, sources: list[Source]) -> list[Source]:
        tags = {tag.casefold() for tag in self.tags}
        picked = [
            source
            for source in sources
            if self.takes_collection(source.collection)
            and (self.ids is None or source.id in self.ids)
            and (self.generations is None or source.generation in self.generations)
            and (not tags or tags <= {tag.casefold() for tag in source.tags})
        ]
        if not self.names:
            return picked
        named = {source.id for name in self.names for source in _named_with_table(name, picked)[0]}
        return [source for source in picked if source.id in named]

    def tables(self, picked: list[Source]) -> dict[str, set[str]]:
        """By location, the names of the chosen tables of those sources that were not chosen whole."""
        if not any("#" in name for name in self.names):
            return {}
        chosen: dict[str, set[str]] = {}
        for found, table in (_named_with_table(name, picked) for name in self.names):
            for source in found:
                chosen.setdefault(source.location, set()).add(table)
        return {location: names for location, names in chosen.items() if "" not in names}


def _named_with_table(name: str, sources: list[Source]) -> tuple[list[Source], str]:
    """A file's own name may hold a ``#``, and so may a table's."""
    for end in (len(name), *(at for at in reversed(range(len(name))) if name[at] == "#")):
        if found := _named(name[:end], sources):
            return found, name[end + 1 :]
    return [], ""


def _named(name: str, sources: list[Source]) -> list[Source]:
    """The sources at or beneath a path. Failing that, those whose path, or whose archive's, ends with it."""
    if not name.strip():
        return []
    if name.startswith(UPLOAD) and (uploads := [source for source in sources if source.location == name]):
        return uploads
    spelt = [(_one_spelling(source.location), source) for source in sources]
    place = _one_spelling(printable(location_of(name)))
    ending = "/" + PurePath(_one_spelling(printable(name))).as_posix()
    slashed = [(location.replace(os.sep, "/"), source) for location, source in spelt]
    return (
        [source for location, source in spelt if is_within(location, place)]
        or [source for location, source in slashed if location.rstrip("/").endswith(ending)]
        or [source for location, source in slashed if PurePath(ending).suffix and f"{ending}/" in location]
    )


def _one_spelling(location: str) -> str:
    """macOS stores accents decomposed and URLs hold them escaped, but people type them plainly."""
    return unicodedata.normalize("NFC", unquote(location) if is_url(location) else location)
