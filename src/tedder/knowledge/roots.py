"""The places that were added, each with its owner, collection and tags. The nearest one above a file rules."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from tedder.core.scope import TEAM
from tedder.store.roots import Root, Roots
from tedder.store.source import is_url, is_within, lineage


class RootTree:
    """Everyone's roots by location. Each change is stored at once."""

    def __init__(self, stored: Roots) -> None:
        self._stored = stored
        self._at: dict[str, list[Root]] = defaultdict(list)
        for root in stored.all(Root):
            self._at[_key(root.location)].append(root)

    def __iter__(self) -> Iterator[Root]:
        return iter([root for same in self._at.values() for root in same])

    def at(self, place: str) -> list[Root]:
        return list(self._at.get(_key(place), ()))

    def within(self, place: str) -> list[Root]:
        return [root for root in self if is_within(_key(root.location), _key(place))]

    def above(self, location: str) -> Iterator[list[Root]]:
        """Those at each place that a location lies in, from itself outwards."""
        return filter(None, map(self.at, lineage(location)))

    def ruling(self, location: str) -> list[Root]:
        """The nearest that are in force. Past a removed one, only its owner's are."""
        allowed: set[str] | None = None
        for same in self.above(location):
            if live := [root for root in same if not root.is_removed and (allowed is None or root.owner in allowed)]:
                return live
            allowed = allowed or {root.owner for root in same}
        return []

    def is_restricted(self, location: str) -> bool:
        """Whether a new file here would be kept from the team."""
        return any(self.above(location)) and all(root.owner != TEAM for root in self.ruling(location))

    def put(self, root: Root) -> None:
        """In place of that of the same place, owner and collection, whose tags it keeps."""
        same = self._at[_key(root.location)]
        old = next((each for each in same if (each.owner, each.collection) == (root.owner, root.collection)), None)
        tags = sorted({*root.tags, *(old.tags if old and not old.is_removed else ())})
        new = replace(root, tags=tags, inode=inode_of(root.location) or root.inode, id=old.id if old else None)
        if new != old:
            self._at[_key(root.location)] = [*(each for each in same if each is not old), self._stored.save(new)]

    def pin(self, location: str, owners: Sequence[tuple[str, str, bool]]) -> None:
        """Record that a file keeps its owners, though its folder has others. Each is owner, collection, is removed."""
        if {root.owner for root in self.ruling(location)} != {owner for owner, _, _ in owners}:
            for root in self.at(location):
                self.drop(root)
            for owner, collection, is_removed in owners:
                self.put(Root(location, owner, collection, is_removed=is_removed))

    def covers(self, location: str, owner: str) -> bool:
        return any(root.owner == owner for same in self.above(location) for root in same)

    def change(self, root: Root, new: Root) -> None:
        same = self._at[_key(root.location)]
        same[same.index(root)] = self._stored.save(new)

    def drop(self, root: Root) -> None:
        self._at[_key(root.location)].remove(root)
        self._stored.drop(root)

    def remove(self, roots: Iterable[Root]) -> None:
        """One that was not the team's still keeps the sync of a folder around it from publishing its files."""
        for root in roots:
            if root.owner == TEAM:
                self.drop(root)
            else:
                self.change(root, replace(root, is_removed=True))

    def retag(self, place: str, owners: Collection[str], add: Iterable[str], dropped: Collection[str] = ()) -> None:
        """For the files that are yet to come beneath a folder."""
        for root in () if self.at(place) else self.ruling(place):
            self.put(replace(root, location=place))
        for root in (each for each in self.within(place) if each.owner in owners):
            tags = sorted(tag for tag in {*root.tags, *add} if tag.casefold() not in dropped)
            if tags != root.tags:
                self.change(root, replace(root, tags=tags))


def inode_of(location: str) -> str | None:
    """What a file or folder keeps when it is renamed."""
    try:
        status = None if is_url(location) else os.stat(location)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return f"{status.st_dev}:{status.st_ino}" if status and status.st_ino else None


def _key(location: str) -> str:
    return location.rstrip("/") if is_url(location) else location
