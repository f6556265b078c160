"""Follow the files and folders that were renamed or moved since they were stored."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from tedder.core.scope import TEAM
from tedder.knowledge.absence import Absences, Copies
from tedder.knowledge.roots import RootTree, inode_of
from tedder.store.source import ASKED, Source, file_name, is_within, lineage
from tedder.store.sources import Destination, Sources

DigestOf = Callable[[str], str | None]


@dataclass(frozen=True)
class Mover:
    """A source that moves keeps its id, tags and names, and is never shown to more people."""

    sources: Sources
    roots: RootTree
    copies: Copies
    absences: Absences

    def follow(
        self, place: str, found: Sequence[str], digest_of: DigestOf, owners: Collection[str] | None
    ) -> dict[str, str]:
        """Move what has turned up among the files found in a place, if it is of these owners. Returns where to."""
        new = {at for at in found if all(each.collection == ASKED for each in self.copies.get(at, ()))}
        if not new:
            return {}
        gone = {
            at: copies[0].digest
            for at, copies in self.absences.vanished.items()
            if owners is None or any(each.owner in owners for each in copies)
        }
        moves, renamed = _moved_files(gone, sorted(new), digest_of), self._renamed_roots(new)
        folders, taken = _moved_folders(moves | renamed, list(gone), new), {*moves.values(), *self.copies}
        for old, folder in folders.items():
            # Those that were edited or deleted too go along, for the sync to find.
            rest = {at: _rebased(at, old, folder) for at in gone if is_within(at, old) and at not in moves}
            moves |= {at: location for at, location in rest.items() if location not in taken}
        for old, location in (renamed | folders).items():
            self._carry_roots(old, location, is_sure=old in folders)
        for old, location in moves.items():
            self._relocate(old, location, place)
        return moves

    def _renamed_roots(self, new: Collection[str]) -> dict[str, str]:
        """By inode, which finds a folder even if all its files have changed."""
        lost = {root.inode: root.location for root in self.roots if root.inode and not os.path.lexists(root.location)}
        near = {at for each in new for at in lineage(each)} if lost else set()
        found = ((lost.get(inode_of(at) or ""), at) for at in sorted(near) if not self.roots.at(at))
        return {old: at for old, at in found if old and self.absences.lies_here(old)}

    def _carry_roots(self, old: str, new: str, is_sure: bool) -> None:
        """A private place stays private under its old name too, in case it comes back."""
        for root in self.roots.within(old):
            location = _rebased(root.location, old, new)
            if root.owner != TEAM:
                self.roots.put(replace(root, location=location))
                self.roots.change(root, replace(root, inode=None))
            elif is_sure:
                if not self.roots.is_restricted(location):
                    self.roots.put(replace(root, location=location))
                self.roots.drop(root)

    def _relocate(self, old: str, location: str, place: str) -> None:
        moving = self.absences.vanished.pop(old)
        if left := [each for each in self.copies.pop(old) if each.collection == ASKED]:
            self.copies[old] = left
        if all(each.owner != TEAM for each in moving):  # First, so that a kill cannot leave it unprotected.
            self.roots.pin(location, [(each.owner, each.collection, False) for each in moving])
        narrower = self.roots.ruling(location) if self.roots.is_restricted(location) else []
        moved: dict[Destination, Source] = {}
        for copy in sorted(moving, key=lambda each: each.owner == TEAM):
            to = Destination(narrower[0].owner if narrower and copy.owner == TEAM else copy.owner, copy.collection)
            if to in moved:
                self.sources.remove(copy)
            else:
                moved[to] = self.sources.move(self.sources.relocate(copy, location, place), to)
        self.copies.setdefault(location, []).extend(moved.values())


def _moved_files(gone: Mapping[str, str | None], new: Sequence[str], digest_of: DigestOf) -> dict[str, str]:
    """The new location of each that has gone, by its digest. Of equal files, those of equal paths are paired first."""
    by_digest: dict[str | None, list[str]] = defaultdict(list)
    for location, digest in gone.items():
        by_digest[digest].append(location)
    by_digest.pop(None, None)
    pairs = [(old, each) for each in new for old in by_digest.get(digest_of(each), ())] if by_digest else []
    moves: dict[str, str] = {}
    taken: set[str] = set()
    for old, location in sorted(pairs, key=lambda pair: -len(list(_folder_pairs(*pair)))):
        if old not in moves and location not in taken:
            moves[old] = location
            taken.add(location)
    return moves


def _moved_folders(hints: Mapping[str, str], gone: Sequence[str], present: set[str]) -> dict[str, str]:
    """The new location of each folder that has gone, if most of its files are there under their old names.

    ``hints`` are files and folders that are known to have moved.
    """
    found: dict[str, str] = {}
    candidates = {pair for hint in hints.items() for pair in _folder_pairs(*hint)} - {
        (old, location) for old, location in hints.items() if location in present
    }
    for old, folder in sorted(candidates, key=lambda pair: (len(pair[0]), pair)):
        if not os.path.lexists(old) and not any(is_within(old, outer) for outer in found):
            own = [each for each in gone if is_within(each, old)]
            if own and 2 * sum(_rebased(each, old, folder) in present for each in own) >= len(own):
                found[old] = folder
    return found


def _rebased(location: str, old: str, new: str) -> str:
    return new + location.removeprefix(old)


def _folder_pairs(old: str, new: str) -> Iterator[tuple[str, str]]:
    """The two, and then their folders for as long as what lies beneath those is named alike."""
    yield old, new
    while file_name(old) == file_name(new) != "":
        old, new = str(PurePath(old).parent), str(PurePath(new).parent)
        yield old, new
