"""Remember the sources whose files have gone, and know them again under any name."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from tedder.core.scope import TEAM
from tedder.knowledge.content import Content, sketch_of
from tedder.knowledge.members import exists
from tedder.store.roots import AbsentSource
from tedder.store.source import ASKED, Source, is_url, is_within
from tedder.store.store import Store

Copies = dict[str, list[Source]]
"""The stored sources at each location."""


class Absences:
    """What a new file may have been before. Nothing is looked up until a file is new or changed."""

    def __init__(self, store: Store, copies: Copies, lies_here: Callable[[str], bool]) -> None:
        self._store, self._copies, self.lies_here = store, copies, lies_here

    @cached_property
    def vanished(self) -> Copies:
        """The added files that are stored, and no longer on the disk."""
        missing = (at for at in self._added if not is_url(at) and not exists(at))
        return {at: self._added[at] for at in missing if self.lies_here(at)}

    def same_as(self, content: Content) -> list[AbsentSource]:
        """If the team had these bytes, that alone counts."""
        found = [each for each in self._absent if each.digest == content.digest] if self._absent else []
        return [each for each in found if each.owner == TEAM] or found

    def edited_to(self, content: Content, but_for: set[str]) -> list[AbsentSource]:
        return [each for each in self._absent if {each.owner} != but_for and content.is_edit_of(each.sketch)]

    def copied_to(self, content: Content) -> list[AbsentSource]:
        """Its originals, if they are still there and the team has none."""
        return self._originals.get(content.digest, []) if self._originals else []

    def at(self, location: str) -> list[AbsentSource]:
        return [each for each in self._absent if each.location == location]

    def lift(self, place: str, owners: set[str]) -> None:
        """Forget that a file, or these owners' files in a folder, were removed."""
        for each in self._store.roots.all(AbsentSource):
            if each.is_removed and (
                each.location == place or (each.owner in owners and is_within(each.location, place))
            ):
                self._store.roots.drop(each)
                vars(self).pop("_absent", None)

    @cached_property
    def _added(self) -> Copies:
        added = {at: [each for each in copies if each.collection != ASKED] for at, copies in self._copies.items()}
        return {at: copies for at, copies in added.items() if copies}

    @cached_property
    def _absent(self) -> list[AbsentSource]:
        vanished = (each for copies in self.vanished.values() for each in copies if each.owner != TEAM)
        return [*self._store.roots.all(AbsentSource), *(_absence_of(self._store, each, False) for each in vanished)]

    @cached_property
    def _originals(self) -> dict[str | None, list[AbsentSource]]:
        found: dict[str | None, list[AbsentSource]] = defaultdict(list)
        added = [each for copies in self._added.values() for each in copies]
        shared = {each.digest for each in added if each.owner == TEAM}
        for each in (each for each in added if each.digest and each.digest not in shared):
            found[each.digest].append(AbsentSource(each.location, each.owner, each.collection, (), None, None, ()))
        return found


def note_absence(store: Store, source: Source, is_removed: bool) -> None:
    """Of a source that is about to go, if it has an owner, tags or names that it should get back."""
    has_own = source.owner != TEAM or (not is_removed and (source.tags or source.renames))
    if has_own and source.collection != ASKED and not source.is_upload and source.generation:
        store.roots.save(_absence_of(store, source, is_removed))


def _absence_of(store: Store, source: Source, is_removed: bool) -> AbsentSource:
    sketch = [] if source.owner == TEAM else sketch_of(store.sources.texts(source))
    tags, renames = ([], None) if is_removed else (source.tags, source.renames)
    whose = (source.location, source.owner, source.collection)
    return AbsentSource(*whose, tags, renames, source.digest, sketch, is_removed)
