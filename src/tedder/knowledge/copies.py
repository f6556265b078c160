"""Uploads that are edited copies of other sources, and answer in their place."""

import hashlib
from collections.abc import Collection, Iterable

from tedder.core.regex import regex
from tedder.core.scope import TEAM
from tedder.store.listings import Listing
from tedder.store.objects import Data, Objects
from tedder.store.source import UPLOAD, Source
from tedder.tables.part_names import ending_of, is_version, numbers_of, period_of, series_of

STAND_IN = "stand-in"
"""The kind and the id of an object beneath an upload, so that it goes when that does."""
_DOWNLOADED_AGAIN = regex(r"\(\d{1,2}\)")


def may_be_copies(one: str, other: str) -> bool:
    """By their names, as handbook.md, "handbook (1).md" and handbook_v2.md may. Parts of a series are not."""
    if one.casefold() == other.casefold():
        return True
    if not any(is_version(name) or _DOWNLOADED_AGAIN.search(name) for name in (one, other)):
        return False
    return bool(series_of(one)) and all(it(one) == it(other) for it in (series_of, numbers_of, period_of, ending_of))


def mark_of(source: Source) -> str:
    """It outlasts the source's edits, and tells nobody where it lies."""
    return hashlib.sha256(f"{source.owner}\n{source.location}".encode(errors="replace")).hexdigest()


def stand_in(objects: Objects, file_id: str, marks: Iterable[str], owner: str) -> None:
    """Let an upload answer in place of the sources with those marks, for all who see it."""
    if kept := sorted(set(marks)):
        record = {"id": STAND_IN, "object": STAND_IN, "file": file_id, "marks": kept}
        objects.add(record, parent=file_id, owner=owner)


def marks_kept_with(objects: Objects, file_id: str) -> list[str]:
    return list((objects.get(STAND_IN, STAND_IN, file_id) or {}).get("marks", ()))


def without_stood_for(objects: Objects, listing: Listing) -> Listing:
    """Without the sources that are set aside. Only a change to the records has them looked for again."""
    if not (records := objects.named(STAND_IN, STAND_IN)):
        return listing
    key = tuple((each["file"], *each["marks"]) for each in records)
    if (known := listing.derived.get(STAND_IN)) is None or known[0] != key:
        aside = _stand_ins(records, listing.readable.values())
        rest = [each for each in listing.sources if each.id not in aside]
        known = listing.derived[STAND_IN] = key, Listing(rest) if aside else None
    return known[1] or listing


def stand_ins(objects: Objects, sources: Collection[Source]) -> dict[int, Source]:
    """By the id of each of these sources that is set aside, the one among them that answers for it.

    Someone's own copy of a team's file also answers for that file's later versions.
    """
    return _stand_ins(objects.named(STAND_IN, STAND_IN), sources) if any(each.is_upload for each in sources) else {}


def _stand_ins(records: list[Data], sources: Collection[Source]) -> dict[int, Source]:
    uploads = {each.root.removeprefix(UPLOAD): each for each in sources if each.is_upload and each.generation}
    marks = {each["file"]: each["marks"] for each in records if each["file"] in uploads}
    own = {mark: uploads[file] for file in marks if uploads[file].owner != TEAM for mark in marks[file]}
    found = {mark: uploads[file] for file in marks for mark in marks[file]} | own
    others = {each.id: found.get(mark_of(each)) for each in sources} if found else {}
    shared = (file for file in marks if uploads[file].owner == TEAM)
    others |= {uploads[file].id: own[mark] for file in shared for mark in marks[file] if mark in own}
    return {number: each for number, each in others.items() if each and each.id != number}
