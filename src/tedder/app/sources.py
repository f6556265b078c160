"""The part of the API that looks after sources."""

import hashlib
import os
import platform
from collections.abc import Collection
from pathlib import Path

from tedder.app.home import Home, Names, Tags, flat
from tedder.app.uploads import keep_attachment
from tedder.core.errors import UnreadableError, UsageError
from tedder.knowledge.library import Place
from tedder.knowledge.placement import Wish
from tedder.knowledge.preview import Preview, preview_file, preview_source
from tedder.knowledge.sync import SyncReport
from tedder.store.passage import Passage
from tedder.store.source import Selection, Source, is_url, location_of

_FOR_GOOD = 1e10


class Sources(Home):
    def add(
        self, *places: Names, collection: str | None = None, tags: Tags = (), private: bool = False, crawl: bool = False
    ) -> SyncReport:
        """Sync files, folders and URLs: store the new, replace the edited and forget the deleted."""
        models, library = self._paying(self._budget("embed"))
        report, synced = library.sync(self.scope, flat(*places), Wish(collection, flat(tags), private), crawl)
        if self.is_shared:
            self._store.aliases.renew({_on_this_machine(location_of(each)) for each in flat(*places)}, _FOR_GOOD)
        library.embed(self.scope, synced, self.settings.embed_on_add)
        report.notes += models.notes()
        if not report.notes and (waiting := library.unembedded(self.scope, synced)):
            report.notes.append(
                f"Sources not embedded yet: {len(waiting)}. They are searched by their words and close synonyms; "
                "`tedder embed` adds search by meaning."
            )
        return report

    def lies_here(self, place: str) -> bool:
        """Whether a path means on this machine what it meant when it was added. Else a sync would delete its files."""
        if is_url(place) or not self.is_shared:
            return True
        path = Path(location_of(place))
        return any(self._store.aliases.is_marked(_on_this_machine(str(each))) for each in (path, *path.parents))

    def attach(self, name: str, data: bytes) -> None:
        """Add a file that lies on no disk, for this conversation alone. The store keeps its bytes."""
        keep_attachment(self._store, self._paying(self._budget("embed"))[1], self.settings, self.scope, name, data)

    def remove(self, *names: Names, collection: str | None = None) -> list[str]:
        """Forget sources by path, folder, URL or file name; with only a collection, all of it."""
        if paths := flat(*names):
            sources = self._library.named(self.scope, paths, collection)
        elif not (collection and (sources := self.files(collection=collection))):
            raise UsageError("Name a source or an existing collection to remove. `tedder files` lists them.")
        self._library.remove(self.scope, sources)
        return [source.location for source in sources]

    def remove_at(self, collection: str, locations: Collection[str], owner: str | None = None) -> None:
        """By their exact locations, which are not read as paths."""
        found = [each for each in self.files(collection=collection) if each.location in locations]
        self._library.remove(self.scope, [each for each in found if owner in (None, each.owner)])

    def passages(self, source_id: int) -> list[Passage]:
        """Those of one visible source, in order."""
        with self._store.snapshot(self.scope, Selection(ids=frozenset([source_id]))) as snapshot:
            return [passage for generation in snapshot.sources for passage in snapshot.all_passages(generation)]

    def tag(self, *names: Names, add: Tags = (), remove: Tags = (), collection: str | None = None) -> list[Source]:
        """Change the tags of stored sources."""
        sources = self._library.named(self.scope, flat(*names), collection)
        return [self._library.retag(self.scope, source, flat(add), flat(remove)) for source in sources]

    def show(self, name: Place) -> Preview:
        """How a file would be split, storing nothing; or how a stored source of that name was."""
        if os.path.isfile(name):  # noqa: PTH113
            try:
                return preview_file(Path(name), self.settings)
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


def _on_this_machine(location: str) -> str:
    return f"path:{platform.node()}:{hashlib.sha256(os.fsencode(location)).hexdigest()}"
