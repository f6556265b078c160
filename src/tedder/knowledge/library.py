"""Add, embed, tag and remove sources."""

import hashlib
import os
import platform
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from tedder.core import advice
from tedder.core.errors import UsageError
from tedder.core.progress import Progress
from tedder.core.scope import TEAM, Scope
from tedder.core.settings import Settings
from tedder.documents.raw import Readers
from tedder.knowledge import vectors
from tedder.knowledge.absence import note_absence
from tedder.knowledge.members import archive_at, exists
from tedder.knowledge.placement import FixedPlacement, Placement, Wish, checked_name
from tedder.knowledge.roots import RootTree
from tedder.knowledge.sync import Problem, Sync, SyncReport
from tedder.models.local import LocalModels
from tedder.store.source import Selection, Source, file_name, is_url, is_within, lineage, location_of, printable
from tedder.store.sources import Destination
from tedder.store.store import Store

EMBED_JOB = "embed"
EMBED_PART_JOB = "embed part"
PART_PASSAGES = 512
_FOR_GOOD = 1e10
MISSING = "There is no such file or folder. Check the path; a URL starts with http:// or https://."

Place = str | os.PathLike[str]


class Library:
    def __init__(
        self, store: Store, models: LocalModels, settings: Settings, progress: Progress, readers: Callable[[], Readers]
    ) -> None:
        self.readers = readers
        self._store = store
        self._models = models
        self._settings = settings
        self._progress = progress

    def sync(
        self, scope: Scope, places: Sequence[Place], wish: Wish | Destination, crawl: bool = False
    ) -> tuple[SyncReport, Selection]:
        """Returns what was done, and the sources now at these places. A destination sets every root aside."""

        def lies_here(place: str) -> bool:
            """What is missing from a named place is forgotten, so it may also have moved, wherever it was added."""
            return any(is_within(place, each) for each in locations) or self.lies_here(place)

        placement = (
            Placement(self._store, scope, wish, lies_here)
            if isinstance(wish, Wish)
            else FixedPlacement(self._store, scope, wish)
        )
        run = Sync(self._store, self._settings, placement, self._progress, self.readers())
        locations, missing = _locate(places, set(run.known))
        run.report.failed += [Problem(location, MISSING) for location in missing]
        for location in locations:
            if is_url(location):
                from tedder.knowledge.crawler import add_url

                add_url(run, location, crawl)
            else:
                run.add_path(Path(location))
        if self._store.database.is_shared and isinstance(wish, Wish) and not wish.asking:
            self._store.aliases.renew(set(map(machine_mark, locations)), _FOR_GOOD)
        self._store.sources.sweep()
        for owner in run.others:
            kind, _, name = owner.partition(":")
            self._store.jobs.put(Scope(name) if kind == "user" else Scope(scope.user, name), EMBED_JOB, {})
        return run.finish(), Selection(ids=frozenset(run.touched))

    def places(self, scope: Scope) -> list[str]:
        """The outermost places that were added for a scope."""
        tree, sources = RootTree(self._store.roots), self._store.sources.find(scope, Selection())
        found = {root.location for root in tree if root.owner in scope.sees and not root.is_removed}
        found |= {each.location for each in sources if each.owner == TEAM and not each.is_upload}
        used = {at for each in sources for at in lineage(each.location)}
        found = {at for at in found if at in used or at.rstrip("/") in used or os.path.lexists(at)}
        keys = {at.rstrip("/") for at in found}
        return sorted(at for at in found if keys.isdisjoint(set(lineage(at)) - {at, at.rstrip("/")}))

    def is_recorded(self, place: str) -> bool:
        return any(RootTree(self._store.roots).above(_stored_place(place)))

    def lies_here(self, place: str) -> bool:
        """Whether a path means on this machine what it meant when it was added. Else a sync would delete its files."""
        if is_url(place) or not self._store.database.is_shared:
            return True
        return any(self._store.aliases.is_marked(machine_mark(each)) for each in lineage(location_of(place)))

    def embed(self, scope: Scope, selection: Selection, allowance: int | None = None) -> int:
        """Embed what is lacking. With an allowance of characters, a job is queued for what does not fit."""
        lacking = self.unembedded(scope, selection)
        now = lacking if allowance is None else vectors.within(allowance, lacking, self._models)
        if self._store.database.is_shared:
            self._share_out(scope, lacking[len(now) :])
        elif len(now) < len(lacking):
            self._store.jobs.put(scope, EMBED_JOB, {})
        return vectors.embed(now, self._store, self._models, self._progress)

    def embed_part(self, scope: Scope, source: int, start: int) -> None:
        lacking = self.unembedded(scope, Selection(ids=frozenset([source])))
        vectors.embed(lacking, self._store, self._models, self._progress, range(start, start + PART_PASSAGES))

    def _share_out(self, scope: Scope, sources: Sequence[Source]) -> None:
        """In parts, so that many workers can take even one long source."""
        for source in sources:
            for start in range(0, source.passages, PART_PASSAGES):
                self._store.jobs.put(scope, EMBED_PART_JOB, {"source": source.id, "start": start})

    def embed_if_brief(self, scope: Scope, selection: Selection) -> None:
        """All or nothing, so that asking twice gives the same answer and a long wait never comes first."""
        left = sum(vectors.characters_left(source, self._models) for source in self.unembedded(scope, selection))
        self.embed(scope, selection, None if left <= self._settings.embed_on_ask else 0)

    def unembedded(self, scope: Scope, selection: Selection) -> list[Source]:
        return vectors.unembedded(self._store.sources.find(scope, selection), self._models)

    def named(self, scope: Scope, names: Sequence[Place], collection: str | None) -> list[Source]:
        """The sources to change. A bare name that fits several files is refused, not guessed."""
        stored = self._store.sources.find(scope, Selection(collection=collection))
        found: dict[int, Source] = {}
        for name in (os.fspath(name) for name in names):
            fitting = Selection(names=[name]).pick(stored)
            if not fitting:
                raise UsageError(f"No source is named {printable(name)}. {advice.SEE_SOURCES}")
            locations = sorted({source.location for source in fitting})
            files = {archive_at(each) or each for each in locations}
            if len(files) > 1 and not is_within(locations[0], location_of(name)):
                raise UsageError(f"{name} could be {' or '.join(locations[:5])}. Give the path.")
            found |= {source.id: source for source in fitting}
        return list(found.values())

    def remove(self, sources: Sequence[Source]) -> None:
        gone = {(source.location, source.owner) for source in sources}
        for source in sources:
            self._store.sources.remove(source)
        for number, draft in self._store.sources.unfinished().items():
            if (draft.location, draft.owner) in gone:
                self._store.sources.abandon(number)
        self._store.sources.sweep()

    def withdraw(self, scope: Scope, sources: Sequence[Source], names: Sequence[str], collection: str | None) -> None:
        """Remove sources, and the roots that were named. What was private stays closed to the syncs around it."""
        tree, places = RootTree(self._store.roots), {*map(_stored_place, names), *(each.location for each in sources)}
        own = [root for root in tree if root.owner in scope.sees and collection in (None, root.collection)]
        for source in sources:
            if tree.covers(source.location, source.owner):
                note_absence(self._store, source, is_removed=True)
        tree.remove(root for root in own if (collection and not names) or not places.isdisjoint(lineage(root.location)))
        self.remove(sources)

    def abandon_drafts(self, scope: Scope, names: Sequence[str]) -> dict[str, str]:
        """Clear what killed writers left of these places. Returns each location with the name that covers it."""
        found = {}
        for number, draft in self._store.sources.unfinished().items():
            for name in names:
                is_named = is_within(draft.location, _stored_place(name)) or file_name(draft.location) == name
                if is_named and draft.owner in scope.sees:
                    self._store.sources.abandon(number)
                    found[draft.location] = name
        return found

    def retag(
        self, scope: Scope, names: Sequence[str], sources: Sequence[Source], add: Sequence[str], remove: Sequence[str]
    ) -> list[Source]:
        """A folder's tags go to the files that it will get, too."""
        gained, dropped = list(map(checked_name, add)), {tag.casefold() for tag in remove}
        changed = [
            replace(it, tags=sorted(tag for tag in {*it.tags, *gained} if tag.casefold() not in dropped))
            for it in sources
        ]
        for source in changed:
            self._store.sources.set_tags(scope, source.id, source.tags)
        for place in map(_stored_place, names):
            if any(is_within(each.location, place) and each.location != place for each in sources):
                RootTree(self._store.roots).retag(place, scope.sees, gained, dropped)
        return changed


def _stored_place(name: str) -> str:
    return name.rstrip("/") if is_url(name) else printable(location_of(name))


def machine_mark(location: str) -> str:
    return f"path:{platform.node()}:{hashlib.sha256(os.fsencode(location)).hexdigest()}"


def _locate(places: Sequence[Place], known: set[str]) -> tuple[list[str], list[str]]:
    """The places that can be synced, and those that do not exist. A deleted source can be."""
    given = [os.fspath(place) for place in places]
    if not given or any(not place.strip() or "\0" in place for place in given):
        raise UsageError("Name at least one file, folder or URL, and none that is empty.")
    locations = list(dict.fromkeys(map(location_of, given)))
    found = [at for at in locations if is_url(at) or exists(at) or printable(at) in known]
    missing = [printable(at) for at in locations if at not in found]
    if not found:
        raise UsageError(f"{missing[0]}: {MISSING}")
    return found, missing
