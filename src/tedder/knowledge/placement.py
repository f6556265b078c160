"""Decide which collections a file goes into. Syncing never shows a file to more people than before."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tedder.core.errors import UsageError
from tedder.core.scope import TEAM, Scope
from tedder.store.source import Selection, Source, is_url, is_within
from tedder.store.sources import Destination
from tedder.store.store import Store

DEFAULT = "default"
ASKED = "(asked)"
"""Holds what came only as a path of a question, for the asker alone, until it is added."""


@dataclass(frozen=True)
class Wish:
    """What the caller said about where things go."""

    collection: str | None = None
    tags: Sequence[str] = ()
    private: bool = False
    asking: bool = False


class Placement:
    """``copies`` holds each location's visible sources, as they stood at the start."""

    def __init__(self, store: Store, scope: Scope, wish: Wish) -> None:
        if wish.private and scope.channel:
            raise UsageError("A source is either private or a channel's. Give --private or --channel, not both.")
        self.scope = scope
        self._store = store
        self._wish = wish
        self._tags = tuple(map(checked_name, wish.tags))
        self._collection = None if wish.collection is None else checked_name(wish.collection)
        self.copies: dict[str, list[Source]] = defaultdict(list)
        self._beneath: dict[str, list[Source]] = defaultdict(list)
        for source in store.sources.find(scope, Selection()):
            self.copies[source.location].append(source)
            for folder in _folders_above(source.location) if source.collection != ASKED else ():
                if is_within(folder, source.root):
                    self._beneath[folder].append(source)
        self.copies = dict(self.copies)

    def targets(self, location: str) -> dict[Destination, Source | None]:
        """Each place where the file is to be, with what is there now. Moves the copies that must move."""
        copies = self.copies.get(location, [])
        if not copies:
            return {self._fresh(location): None}
        targets: dict[Destination, Source | None] = {}
        for copy in sorted(copies, key=lambda copy: copy.owner == TEAM or copy.collection == ASKED):
            to = Destination(self.scope, copy.collection, copy.owner == TEAM, self._tags)
            if copy.collection == ASKED and not self._wish.asking:
                to = self._fresh(location)
            elif self._wish.private and to.shared:
                to = Destination(self.scope, self._collection or copy.collection, False, self._tags)
            if to in targets:
                self._store.sources.remove(self.scope, copy.id)
                continue
            if (to.collection, to.owner) != (copy.collection, copy.owner):
                self._store.sources.move(copy.id, to)
            targets[to] = copy
        if self._collection and all(to.collection != self._collection for to in targets):
            shared = self.scope.channel is None and all(to.shared for to in targets)
            targets[Destination(self.scope, self._collection, shared, self._tags)] = None
        return targets

    def _fresh(self, location: str) -> Destination:
        """A new file goes where its neighbours are, if they agree, and gets the tags that they all have."""
        near = next((self._beneath[at] for at in _folders_above(location) if at in self._beneath), [])
        if self._wish.asking and not near:
            return Destination(self.scope, ASKED, False)
        collections = {source.collection for source in near}
        collection = self._collection or (collections.pop() if len(collections) == 1 else DEFAULT)
        kept_apart = self._wish.private or (self.scope.channel is not None and not self._wish.asking)
        shared = not kept_apart and (not near or any(source.owner == TEAM for source in near))
        common = set.intersection(*(set(source.tags) for source in near)) if near else set()
        return Destination(self.scope, collection, shared, (*self._tags, *sorted(common)))


class FixedPlacement(Placement):
    """Everything goes into one collection, whatever the others hold."""

    def __init__(self, store: Store, to: Destination) -> None:
        self.scope, self._to = to.scope, to
        self.copies = {
            each.location: [each] for each in store.sources.find(to.scope, Selection(collection=to.collection))
        }

    def targets(self, location: str) -> dict[Destination, Source | None]:
        return {self._to: next(iter(self.copies.get(location, [])), None)}


def checked_name(name: str) -> str:
    if not name.strip() or len(name) > 100 or not name.isprintable():
        raise UsageError(f"{name[:100]!r} cannot name a tag or collection. Use 1 to 100 printable characters.")
    return name.strip()


def _folders_above(location: str) -> list[str]:
    """Nearest first."""
    separator = "/" if is_url(location) else os.sep
    parts = location.split(separator)
    return [separator.join(parts[:n]) for n in range(len(parts) - 1, 0, -1)]
