"""The part of the API that looks after sources."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tedder.app.home import Home, Names, Tags, flat
from tedder.app.uploads import drop_upload, keep_attachment
from tedder.core import advice
from tedder.core.errors import UnreadableError, UsageError
from tedder.documents.raw import Readers
from tedder.knowledge.library import Place
from tedder.knowledge.placement import Wish
from tedder.knowledge.preview import Preview, preview_file, preview_source
from tedder.knowledge.reading import Reading, wheres
from tedder.knowledge.sync import SyncReport
from tedder.store.passage import Passage
from tedder.store.source import Selection, Source, is_url
from tedder.store.sources import Destination
from tedder.tables.export import PLACE, Rows


class Sources(Home):
    def add(
        self,
        *places: Names,
        collection: str | None = None,
        tags: Tags = (),
        private: bool = False,
        share: bool = False,
        crawl: bool = False,
    ) -> SyncReport:
        """Sync files, folders and URLs: store the new, replace the edited and forget the deleted."""
        return self._add(flat(*places), Wish(collection, flat(tags), private, share), crawl)

    def add_copies(self, *places: Names, collection: str) -> SyncReport:
        """As ``add``, into one collection of this conversation, whoever else has those files."""
        return self._add(flat(*places), Destination(self.scope.owner, collection), crawl=False)

    def resync(self, place: str) -> SyncReport:
        """As ``add``, for a schedule: a place that was added before keeps its audience, even if it was removed."""
        pages = (each for each in self.files() if is_url(each.root) and each.root != each.location)
        crawl = any(each.root.rstrip("/") == place.rstrip("/") for each in pages)
        is_new = not self._library.is_recorded(place)
        return self._add([place], Wish(is_routine=not is_new), crawl)

    def places(self) -> list[str]:
        """The outermost folders, files and URLs that were added for this conversation or the team."""
        return self._library.places(self.scope)

    def readers(self) -> Readers:
        """Those that were registered or plugged in, by extension."""
        return self._library.readers()

    def lies_here(self, place: str) -> bool:
        return self._library.lies_here(place)

    def attach(self, name: str, data: bytes) -> None:
        """Add a file that lies on no disk, for this conversation alone. The store keeps its bytes."""
        keep_attachment(self._store, self._paying(self._budget("embed"))[1], self.settings, self.scope, name, data)

    def remove(self, *names: Names, collection: str | None = None) -> list[str]:
        """Forget sources by path, folder, URL or file name; with only a collection, all of it."""
        paths, sources = flat(*names), list[Source]()
        unfinished = self._library.abandon_drafts(self.scope, paths)
        if paths:
            stored = [name for name in paths if name not in unfinished.values() or self.files(within=name)]
            sources = self._library.named(self.scope, stored, collection)
        elif not (collection and (sources := self.files(collection=collection))):
            raise UsageError("Name a source or an existing collection to remove. `tedder files` lists them.")
        for source in sources:
            drop_upload(self._store, self.scope, source)
        self._library.withdraw(self.scope, sources, paths, collection)
        return [source.location for source in sources] or list(unfinished)

    def remove_at(self, collection: str, locations: Collection[str], owner: str | None = None) -> None:
        """By their exact locations, which are not read as paths."""
        found = [each for each in self.files(collection=collection) if each.location in locations]
        if found := [each for each in found if owner in (None, each.owner)]:
            self._library.withdraw(self.scope, found, list(locations), collection)

    def passages(self, source_id: int) -> list[Passage]:
        """Those of one visible source, in order."""
        with self._store.snapshot(self.scope, Selection(ids=frozenset([source_id]))) as snapshot:
            return [passage for generation in snapshot.sources for passage in snapshot.all_passages(generation)]

    @contextmanager
    def reading(self, source_id: int) -> Iterator[Reading]:
        """One visible source, to be read a part at a time."""
        with self._store.snapshot(self.scope, Selection(ids=frozenset([source_id]))) as snapshot:
            if not snapshot.sources:
                raise UsageError("That source has no text that could be read.")
            yield Reading(snapshot, next(iter(snapshot.sources)))

    def places_of(self, rows: Rows) -> list[str] | None:
        """Where each row lies in its source, in words. None if the rows do not say."""
        if rows.columns[-len(PLACE) :] != list(PLACE):
            return None
        places: Any = (row[-len(PLACE) : -1] for row in rows.rows)
        with self._store.snapshot(self.scope, Selection()) as snapshot:
            return list(wheres(places, snapshot))

    def tag(self, *names: Names, add: Tags = (), remove: Tags = (), collection: str | None = None) -> list[Source]:
        """Change the tags of stored sources."""
        sources = self._library.named(self.scope, flat(*names), collection)
        return self._library.retag(self.scope, flat(*names), sources, flat(add), flat(remove))

    def show(self, name: Place) -> Preview:
        """How a file would be split, storing nothing; or how a stored source of that name was."""
        if os.path.isfile(name):  # noqa: PTH113
            try:
                return preview_file(Path(name), self.settings, self.readers())
            except UnreadableError as error:
                raise UnreadableError(f"Cannot show {name}. {error}") from error
        sources = self._library.named(self.scope, [name], None)
        if len({source.location for source in sources}) > 1:
            raise UsageError(f"{name} holds {len(sources)} sources. Name one of them.")
        with self._store.snapshot(self.scope, Selection(ids=frozenset([sources[0].id]))) as snapshot:
            return preview_source(sources[0], snapshot)

    def embed(self, *, within: Names = (), collection: str | None = None) -> int:
        """Embed all that is not embedded yet, and return how many passages and memories that was.
        Stopping loses nothing."""
        models, library = self._paying(self._budget("embed"))
        done = library.embed(self.scope, Selection(flat(within), collection=collection))
        done += 0 if within or collection else self._keeper.embed(self.scope)
        models.require("embedder", "multilingual_embedder")
        return done

    def _add(self, places: list[str], wish: Wish | Destination, crawl: bool) -> SyncReport:
        models, library = self._paying(self._budget("embed"))
        report, synced = library.sync(self.scope, places, wish, crawl)
        library.embed(self.scope, synced, self.settings.embed_on_add)
        report.notes += (missing := models.notes())
        if not missing and (waiting := library.unembedded(self.scope, synced)):
            report.notes.append(
                f"Sources not embedded yet: {len(waiting)}. They are searched by their words and close synonyms; "
                + advice.EMBED
            )
        return report
