"""Add, embed, tag and remove sources."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tedder.core.errors import UsageError
from tedder.core.progress import Progress
from tedder.core.scope import Scope
from tedder.core.settings import Settings
from tedder.knowledge import embedding
from tedder.knowledge.placement import Placement, Wish, checked_name
from tedder.knowledge.sync import Problem, Sync, SyncReport
from tedder.models.local import LocalModels
from tedder.store.source import Selection, Source, is_url, is_within, location_of, printable
from tedder.store.store import Store

EMBED_JOB = "embed"
EMBED_PART_JOB = "embed part"
PART_PASSAGES = 512
MISSING = "There is no such file or folder. Check the path; a URL starts with http:// or https://."

Place = str | os.PathLike[str]


class Library:
    def __init__(self, store: Store, models: LocalModels, settings: Settings, progress: Progress) -> None:
        self._store = store
        self._models = models
        self._settings = settings
        self._progress = progress

    def sync(
        self, scope: Scope, places: Sequence[Place], wish: Wish, crawl: bool = False
    ) -> tuple[SyncReport, Selection]:
        """Returns what was done, and the sources now at these places."""
        run = Sync(self._store, self._settings, Placement(self._store, scope, wish), self._progress)
        locations, missing = _locate(places, set(run.known))
        run.report.failed += [Problem(location, MISSING) for location in missing]
        for location in locations:
            if is_url(location):
                from tedder.knowledge.crawling import add_url

                add_url(run, location, crawl)
            else:
                run.add_path(Path(location))
        self._store.sources.sweep()
        return run.report, Selection(ids=frozenset(run.touched))

    def embed(self, scope: Scope, selection: Selection, allowance: int | None = None) -> int:
        """Embed what is lacking. With an allowance of characters, a job is queued for what does not fit."""
        lacking = self.unembedded(scope, selection)
        now = lacking if allowance is None else embedding.within(allowance, lacking, self._models)
        if self._store.database.is_shared:
            self._share_out(scope, lacking[len(now) :])
        elif len(now) < len(lacking):
            self._store.jobs.put(scope, EMBED_JOB, {})
        return embedding.embed(now, self._store, self._models, self._progress)

    def embed_part(self, scope: Scope, source: int, start: int) -> None:
        lacking = self.unembedded(scope, Selection(ids=frozenset([source])))
        embedding.embed(lacking, self._store, self._models, self._progress, range(start, start + PART_PASSAGES))

    def _share_out(self, scope: Scope, sources: Sequence[Source]) -> None:
        """In parts, so that many workers can take even one long source."""
        for source in sources:
            for start in range(0, source.passages, PART_PASSAGES):
                self._store.jobs.put(scope, EMBED_PART_JOB, {"source": source.id, "start": start})

    def embed_if_brief(self, scope: Scope, selection: Selection) -> None:
        """All or nothing, so that asking twice gives the same answer and a long wait never comes first."""
        left = sum(embedding.characters_left(source, self._models) for source in self.unembedded(scope, selection))
        self.embed(scope, selection, None if left <= self._settings.embed_on_ask else 0)

    def unembedded(self, scope: Scope, selection: Selection) -> list[Source]:
        return embedding.unembedded(self._store.sources.find(scope, selection), self._models)

    def named(self, scope: Scope, names: Sequence[Place], collection: str | None) -> list[Source]:
        """The sources to change. A bare name that fits several files is refused, not guessed."""
        stored = self._store.sources.find(scope, Selection(collection=collection))
        found: dict[int, Source] = {}
        for name in (os.fspath(name) for name in names):
            fitting = Selection(names=[name]).pick(stored)
            if not fitting:
                raise UsageError(f"No source is named {printable(name)}. `tedder files` lists them.")
            locations = sorted({source.location for source in fitting})
            if len(locations) > 1 and not is_within(locations[0], location_of(name)):
                raise UsageError(f"{name} could be {' or '.join(locations[:5])}. Give the path.")
            found |= {source.id: source for source in fitting}
        return list(found.values())

    def remove(self, scope: Scope, sources: Sequence[Source]) -> None:
        for source in sources:
            self._store.sources.remove(scope, source.id)
        self._store.sources.sweep()

    def retag(self, scope: Scope, source: Source, add: Sequence[str], remove: Sequence[str]) -> Source:
        dropped = {tag.casefold() for tag in remove}
        tags = sorted(tag for tag in {*source.tags, *map(checked_name, add)} if tag.casefold() not in dropped)
        self._store.sources.set_tags(scope, source.id, tags)
        return replace(source, tags=tags)


def _locate(places: Sequence[Place], known: set[str]) -> tuple[list[str], list[str]]:
    """The places that can be synced, and those that do not exist. A deleted source can be."""
    given = [os.fspath(place) for place in places]
    if not given or any(not place.strip() or "\0" in place for place in given):
        raise UsageError("Name at least one file, folder or URL, and none that is empty.")
    locations = list(dict.fromkeys(map(location_of, given)))
    found = [at for at in locations if is_url(at) or os.path.lexists(at) or printable(at) in known]
    missing = [printable(at) for at in locations if at not in found]
    if not found:
        raise UsageError(f"{missing[0]}: {MISSING}")
    return found, missing
