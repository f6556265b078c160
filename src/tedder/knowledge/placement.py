"""Decide who sees each file, and in which collections. A sync never shows a file to more people than before."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from tedder.core.errors import UnreadableError, UsageError
from tedder.core.scope import TEAM, Scope
from tedder.knowledge.absence import Absences, Copies, note_absence
from tedder.knowledge.content import Content
from tedder.knowledge.members import archive_at
from tedder.knowledge.moves import DigestOf, Mover
from tedder.knowledge.roots import RootTree, inode_of
from tedder.store.roots import AbsentSource, Root
from tedder.store.source import ASKED, Selection, Source, is_url, is_within, lineage
from tedder.store.sources import Destination
from tedder.store.store import Store

DEFAULT = "default"

Targets = dict[Destination, Source | None]
"""Each place where a file is to be, with what is there now."""


@dataclass(frozen=True)
class Wish:
    """What the caller said about where things go."""

    collection: str | None = None
    tags: Sequence[str] = ()
    private: bool = False
    share: bool = False
    asking: bool = False
    is_routine: bool = False
    """A timed sync, which says nothing about who sees a place."""


class FixedPlacement:
    """Everything goes into one collection, whatever the others hold."""

    def __init__(self, store: Store, scope: Scope, to: Destination) -> None:
        self.scope, self._store, self._to = scope, store, to
        found = store.sources.find(scope, Selection(collection=to.collection))
        self.copies: Copies = {each.location: [each] for each in found if each.owner == to.owner}
        self.returning: dict[str, AbsentSource] = {}
        """What new files were before."""

    def enter(self, place: str) -> None:
        """Begin on a place that the caller named."""

    def follow_moves(self, place: str, found: Sequence[str], digest_of: DigestOf) -> dict[str, str]:
        """Move the sources whose files have moved to among those found. Returns each one's new location."""
        return {}

    def is_elsewhere(self, folder: str) -> bool:
        """Whether the folder that was added is not the one that is there now."""
        return False

    def folders(self, place: str) -> list[str]:
        """The place, and the added folders beneath it."""
        return [place]

    def targets(self, location: str, place: str, content: Content | None) -> Targets:
        """It is empty for a file that the caller may not add."""
        return {self._to: next(iter(self.copies.get(location, [])), None)}

    def reconsider(self, location: str, place: str, content: Content, targets: Targets) -> Targets:
        """The targets of a stored file whose content has changed."""
        return targets

    def is_kept_apart(self, targets: Targets) -> bool:
        """Whether the team does not get a file, though the caller named no other audience."""
        return False

    def forget(self, location: str) -> None:
        for source in self.copies.pop(location):
            self._store.sources.remove(source)


class Placement(FixedPlacement):
    """A stored file stays its owner's, wherever it moves. A new one goes where the nearest root above it says."""

    def __init__(self, store: Store, scope: Scope, wish: Wish, lies_here: Callable[[str], bool]) -> None:
        if wish.private and (scope.channel or wish.share):
            raise UsageError("A source is private, a channel's or the team's. Give --private alone, or leave it out.")
        self.scope, self._store, self._wish = scope, store, wish
        self._tags = tuple(map(checked_name, wish.tags))
        self._collection = None if wish.collection is None else checked_name(wish.collection)
        is_own = wish.private or (scope.channel and not (wish.asking or wish.is_routine))
        self._audience = TEAM if wish.share else scope.owner if is_own else None
        """The owner that the caller named, if any."""
        self._roots = RootTree(store.roots)
        self._entered: dict[str, bool] = {}
        """Whether each place has just been given its audience. That outweighs what its files are like."""
        self.returning, self.copies = {}, {}
        for source in filter(self._is_synced, store.sources.everyones()):
            self.copies.setdefault(source.location, []).append(source)
        self._absences = Absences(store, self.copies, lies_here)

    def enter(self, place: str) -> None:
        if place in self._entered or self._wish.asking or self._wish.is_routine:
            return
        roots, self._entered[place] = self._roots, self._declares(place)
        removed = [root for root in roots.at(place) if root.is_removed]  # To name it is to add it anew.
        self._absences.lift(place, {root.owner for root in removed})
        for root in removed:
            roots.drop(root)
        wanted = self._roots_for(place)
        for root in (each for each in roots.within(place) if self._wish.private and each.owner == TEAM):
            roots.put(replace(root, owner=self.scope.owner))
            roots.drop(root)
        # A file of the team's needs no root of its own among the team's.
        is_folder = os.path.isdir(place) or archive_at(place)  # noqa: PTH112
        is_plain_file = not (is_url(place) or is_folder or roots.is_restricted(place))
        for root in (each for each in wanted if each.owner != TEAM or not is_plain_file):
            roots.put(replace(root, location=place, collection=self._collection or root.collection))
        for root in (each for each in roots.at(place) if self._wish.share and each.owner == self.scope.owner):
            roots.drop(root)
        if self._tags and roots.at(place):
            roots.retag(place, self.scope.sees, self._tags)

    def follow_moves(self, place: str, found: Sequence[str], digest_of: DigestOf) -> dict[str, str]:
        mover = Mover(self._store.sources, self._roots, self.copies, self._absences)
        return mover.follow(place, found, digest_of, self.scope.sees if self._declares(place) else None)

    def is_elsewhere(self, folder: str) -> bool:
        return any(root.inode not in (None, inode_of(folder)) for root in self._roots.at(folder))

    def folders(self, place: str) -> list[str]:
        return list(dict.fromkeys([place, *(root.location for root in self._roots.within(place))]))

    def targets(self, location: str, place: str, content: Content | None) -> Targets:
        copies, is_meant = self.copies.get(location, []), not self._is_ruled_apart(location, place)
        targets: Targets = {}
        for copy in sorted((it for it in copies if it.collection != ASKED), key=lambda it: it.owner != self._audience):
            self._keep(targets, copy, self._wished_for(copy, is_meant))
        if self._wish.asking:
            is_lacking = is_meant and not self._seen(list(targets)) and not self._is_anothers(location, place, content)
            new = [Destination(self.scope.owner, ASKED)] if is_lacking else []
        elif targets:
            new = self._for_audience(location, targets) if is_meant else []
        else:
            new = self._fresh(location, place, content)
        for copy in (each for each in copies if each.collection == ASKED):
            self._keep(targets, copy, next(iter(self._seen([*targets, *new])), Destination(copy.owner, ASKED)))
        targets |= {to: None for to in new if to not in targets}
        seen = [to for to in self._seen(list(targets)) if to.collection != ASKED]
        if self._collection and seen and all(to.collection != self._collection for to in seen):
            is_shared = all(to.owner == TEAM for to in seen) and self._audience in (None, TEAM)
            targets[Destination(TEAM if is_shared else self.scope.owner, self._collection, self._tags)] = None
        return {to: targets[to] for to in self._seen(list(targets))} if is_url(location) else targets

    def reconsider(self, location: str, place: str, content: Content, targets: Targets) -> Targets:
        """Another file may have been moved over it."""
        is_given = is_url(location) or self._is_given_to(place, {to.owner for to in targets})
        earlier = [] if is_given else self._absences.same_as(content)
        owners = {each.owner for each in earlier}
        if not earlier or TEAM in owners or {to.owner for to in targets} <= owners:
            return targets
        for old in filter(None, targets.values()):
            self._store.sources.remove(old)
        return dict.fromkeys(self._returned(location, earlier))

    def is_kept_apart(self, targets: Targets) -> bool:
        return not (self._audience or self._wish.asking) and all(to.owner != TEAM for to in targets)

    def forget(self, location: str) -> None:
        for source in self.copies[location]:
            note_absence(self._store, source, is_removed=False)
        super().forget(location)

    def _declares(self, place: str) -> bool:
        owners = {root.owner for root in self._roots.at(place) if not root.is_removed}
        return self._wish.share or (self._audience is not None and self._audience not in owners)

    def _is_given_to(self, place: str, owners: set[str]) -> bool:
        """Whether the caller has just named all of these for the place. To name a channel says nothing of the team."""
        return bool(self._entered.get(place)) and owners <= {self._audience}

    def _roots_for(self, place: str) -> list[Root]:
        """Those to record at a named place. What the caller leaves unsaid is as it is around the place."""
        ruling = self._roots.ruling(place)
        seen = [root for root in ruling if root.owner in self.scope.sees]
        if owner := self._audience:
            alike = [root for root in seen if root.owner == owner] or seen or [Root(place, owner, DEFAULT)]
            return [replace(root, owner=owner) for root in alike]
        if not any(self._roots.above(place)):
            return [Root(place, TEAM, DEFAULT)]
        return seen if self._collection or self._tags or self._roots.at(place) else []

    def _is_synced(self, source: Source) -> bool:
        """Another's file is kept in step for them. Their pages are not, since a site may show each person another."""
        if source.owner in self.scope.sees:
            return not source.is_upload
        is_file = source.collection != ASKED and not is_url(source.location)
        return is_file and self._roots.covers(source.location, source.owner)

    def _is_ruled_apart(self, location: str, place: str) -> bool:
        """Whether a root between a file and the named place gives it an audience that the caller does not speak for."""
        between = (at for at in lineage(location) if at != place and is_within(at, place))
        nearest = next(filter(None, map(self._roots.at, between)), None)
        own = (TEAM,) if self._wish.share else self.scope.sees
        return nearest is not None and not any(root.owner in own and not root.is_removed for root in nearest)

    def _is_anothers(self, location: str, place: str, content: Content | None) -> bool:
        """Whether a file in a folder that is asked about has come there from a place that the asker cannot see."""
        if location == place or location in self.copies or not content:
            return False
        earlier = self._earlier(location, place, content, {self.scope.owner})
        return bool(earlier) and all(each.owner not in self.scope.sees for each in earlier)

    def _seen(self, destinations: Sequence[Destination]) -> list[Destination]:
        return [to for to in destinations if to.owner in self.scope.sees]

    def _wished_for(self, copy: Source, is_meant: bool) -> Destination:
        is_taken_back = self._wish.private and copy.owner == TEAM
        is_given = self._wish.share and is_meant and copy.owner == self.scope.owner
        if self._audience and (is_taken_back or is_given):
            return Destination(self._audience, self._collection or copy.collection, self._tags)
        return Destination(copy.owner, copy.collection, self._tags if copy.owner in self.scope.sees else ())

    def _keep(self, targets: Targets, copy: Source, to: Destination) -> None:
        if targets.get(to):
            self._store.sources.remove(copy)
        else:
            targets[to] = self._store.sources.move(copy, to)

    def _for_audience(self, location: str, targets: Targets) -> list[Destination]:
        """A copy for the named audience, of a file that only others have."""
        if any(to.owner in (TEAM, self._audience) for to in targets):
            return []
        return [to for to in self._by_roots(location) if to.owner == self._audience]

    def _by_roots(self, location: str) -> list[Destination]:
        if not any(self._roots.above(location)):
            return [Destination(TEAM, self._collection or DEFAULT, self._tags)]
        roots = self._roots.ruling(location)
        shared = {root.collection for root in roots if root.owner == TEAM}
        return [
            Destination(
                root.owner, root.collection, (*root.tags, *self._tags) if root.owner in self.scope.sees else root.tags
            )
            for root in roots
            if root.owner == TEAM or root.collection not in shared
        ]

    def _fresh(self, location: str, place: str, content: Content | None) -> list[Destination]:
        fresh = self._by_roots(location)
        if self._collection and location == place:
            fresh = list(dict.fromkeys(replace(to, collection=self._collection) for to in self._seen(fresh))) or fresh
        earlier = self._earlier(location, place, content, {to.owner for to in fresh}) if content and fresh else []
        return self._returned(location, earlier, fresh) if earlier else fresh

    def _earlier(self, location: str, place: str, content: Content, owners: set[str]) -> list[AbsentSource]:
        """What a new file was before: a source that had gone, or the original that it is a copy of."""
        absences, here = self._absences, [each for each in self._absences.at(location) if each.owner in owners]
        with suppress(UnreadableError):
            if self._is_given_to(place, owners):
                return [each for each in absences.same_as(content) if each.owner in owners] or here
            is_for_many = location != place and not all(each.startswith("user:") for each in owners)
            originals = absences.copied_to(content) if is_for_many else []
            originals = [] if any(each.owner in owners for each in originals) else originals
            return absences.same_as(content) or originals or absences.edited_to(content, owners) or here
        return here

    def _returned(
        self, location: str, earlier: list[AbsentSource], fresh: Sequence[Destination] = ()
    ) -> list[Destination]:
        if earlier[0].owner != TEAM and {each.owner for each in earlier} != {to.owner for to in fresh}:
            self._roots.pin(location, [(each.owner, each.collection, each.is_removed) for each in earlier])
            fresh = self._by_roots(location)
        own = self.returning[location] = earlier[-1]
        return [replace(to, tags=(*to.tags, *own.tags)) if to.owner == own.owner else to for to in fresh]


def checked_name(name: str) -> str:
    if not name.strip() or len(name) > 100 or not name.isprintable():
        raise UsageError(f"{name[:100]!r} cannot name a tag or collection. Use 1 to 100 printable characters.")
    return name.strip()
