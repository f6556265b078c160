"""What is built from the settings, and what every part of the API needs of it."""

import copy
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from tedder.answers.context import Services
from tedder.app.surface import Surface
from tedder.core import advice, otlp
from tedder.core.background import Background
from tedder.core.errors import UsageError
from tedder.core.limits import Limits
from tedder.core.progress import Progress, silent
from tedder.core.scope import Scope
from tedder.core.settings import Settings
from tedder.core.trace import Trace
from tedder.jobs.scheduler import Scheduler
from tedder.jobs.worker import Worker
from tedder.knowledge.copies import without_stood_for
from tedder.knowledge.library import Library, Place
from tedder.memory.book import MemoryBook
from tedder.memory.recall import Recall
from tedder.memory.recorder import Keeper
from tedder.memory.todos import Todos
from tedder.models.budget import Budget
from tedder.models.local import LocalModels
from tedder.search.semantic import SemanticIndex, embedded_passages
from tedder.store.objects import Objects
from tedder.store.origins import Origins
from tedder.store.snapshot import Snapshot
from tedder.store.source import Selection, Source
from tedder.store.store import Store
from tedder.store.tokens import Tokens
from tedder.tables.catalog import Catalog
from tedder.tools.registry import Registry

Names = Place | Sequence[Place]
Tags = str | Sequence[str]


class Home:
    def __init__(
        self, home: Place | None = None, *, channel: str | None = None, progress: Progress = silent, **settings: Any
    ) -> None:
        self.settings = Settings.load(home=home, **settings)
        self.scope = Scope(self.settings.user, channel)
        self._progress = progress
        self._store = Store(self.settings.home, self.settings.database_url)
        self._models = LocalModels(self.settings, progress)
        self._semantic = SemanticIndex(self._models)
        self._catalog = Catalog()
        registry = Registry(self.settings.plugins)
        self._library = Library(self._store, self._models, self.settings, progress, lambda: registry.readers)
        self._services = Services(self._semantic, self._catalog, registry, self._store.verdicts, progress)
        self.worker = Worker(self._store.jobs, progress=progress)
        self._keeper = Keeper(self._store, self._models, progress)
        self._recall = Recall(self._store.memories, self._models, self._now_of)
        self._background = Background()
        self.trace_prefix = ""
        """Opens the ids of this object's traces."""
        self.is_admin = True
        """Whether this user may change the team's tables, as anyone may who can open the store itself."""
        self.leaves_reflection = False
        """Whether reflection is left to the workers, and not begun at once in this process."""
        if self.settings.otlp_url:
            otlp.check_otlp(self.settings.otlp_url)

    def as_user(self, user: str, channel: str | None = None) -> Self:
        """The same home and loaded models, as another user sees them."""
        other = copy.copy(self)
        other.scope = Scope(user, channel)
        return other

    def files(self, *, within: Names = (), tags: Tags = (), collection: str | None = None) -> list[Source]:
        """The visible sources, each with its state and how many of its passages are embedded."""
        sources = self._store.sources.find(self.scope, Selection(flat(within), flat(tags), collection))
        return [replace(source, embedded=embedded_passages(source, self._models)) for source in sources]

    def files_at(self, locations: Iterable[str]) -> list[Source]:
        """The visible sources that have exactly these locations."""
        return self._store.sources.at(self.scope, locations)

    @property
    def is_shared(self) -> bool:
        """Whether the store is PostgreSQL, which processes on other machines may be using."""
        return self._store.database.is_shared

    @property
    def memory(self) -> MemoryBook:
        """What this user may recall in this conversation."""
        self.settle()
        return self._book(self.settings)

    @property
    def schedule(self) -> Scheduler:
        """The reminders and timed jobs of this conversation."""
        return Scheduler(self.scope, self.settings, self._store.schedules)

    @property
    def todos(self) -> Todos:
        return Todos(self.memory, self.schedule.now)

    @property
    def tokens(self) -> Tokens:
        """Those of the server, for every user."""
        return self._store.tokens

    @property
    def objects(self) -> Objects:
        """What this user has made through the server's protocols."""
        return Objects(self._store.database, self.scope)

    def queue(self, kind: str, arguments: dict[str, Any]) -> int:
        return self._store.jobs.put(self.scope, kind, arguments)

    def jobs_under_way(self, kind: str) -> int:
        return self._store.jobs.under_way(self.scope, kind)

    def job_state(self, job_id: int) -> str | None:
        return self._store.jobs.state(job_id)

    def surface(self, service: str) -> Surface:
        """For a bot at a chat service."""
        return Surface(service, self._store)

    def export_store(self, file: Place, *, overwrite: bool = False) -> dict[str, int]:
        """Write everything that is stored, for every user, to one file. Returns each table's number of rows."""
        from tedder.documents.user_files import require_new
        from tedder.store.transfer import export_store

        require_new(Path(file), overwrite)
        self._background.wait()
        return export_store(self._store, Path(file), self._progress)

    def import_store(self, file: Place) -> dict[str, int]:
        """Fill an empty store from an export, or from a home's ``tedder.db``."""
        from tedder.store.transfer import import_store

        return import_store(self._store, Path(file), self._progress)

    def settle(self) -> None:
        """Wait for the reflection that follows answers in this conversation."""
        self._background.wait(self.scope.owner)

    def close(self) -> None:
        self._background.wait()
        self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is KeyboardInterrupt:  # What is left of a reflection is a queued job.
            self._background = Background()
        self.close()

    def _now_of(self, scope: Scope) -> datetime:
        return Scheduler(scope, self.settings, self._store.schedules).now()

    def _book(self, settings: Settings) -> MemoryBook:
        return MemoryBook(self.scope, settings, self._store, self._models, self._keeper, self._recall)

    @contextmanager
    def _snapshot(self, selection: Selection) -> Iterator[Snapshot]:
        """A filter that fits no source is a mistake, which "not found" would hide."""
        with self._store.snapshot(self.scope, selection) as snapshot:
            if not snapshot.sources and selection.describe() and self.files():
                raise UsageError(f"No readable source is {selection.describe()}. {advice.SEE_SOURCES}")
            if snapshot.listing.has_uploads:
                snapshot.listing = without_stood_for(self.objects, snapshot.listing)
            yield snapshot

    def _budget(self, purpose: str, limits: Limits | None = None) -> Budget:
        return Budget(self._store.ledger, self.settings, self.scope.user, purpose, limits or Limits())

    def _paying(self, budget: Budget, trace: Trace | None = None) -> tuple[LocalModels, Library]:
        """The models and library for one request, whose budget a remote embedder spends."""
        if self.settings.remote_embedder == "none":
            return self._models, self._library
        from tedder.models.remote.embedder import RemoteEmbedder

        models = self._models.with_remote(RemoteEmbedder(self.settings, budget, trace, self._progress).embed)
        return models, Library(self._store, models, self.settings, self._progress, self._library.readers)

    def _new_trace(self, question: str) -> Trace:
        trace = Trace(question)
        trace.id = self.trace_prefix + trace.id
        return trace

    def _keep(self, trace: Trace, read: Origins, **outcome: Any) -> list[str]:
        """Returns notes for the user."""
        trace.note("outcome", **outcome)
        if self._store.traces.save(self.scope, trace, read):
            self._store.sources.sweep()
        self._forget_old_traces()
        if self.settings.otlp_url and not otlp.export(trace, self.settings.otlp_url, self.settings.otlp_text):
            return ["The trace is stored, but could not be sent to otlp_url. Check that the collector is running."]
        return []

    def _forget_old_traces(self) -> None:
        if self.settings.trace_days:
            self._store.traces.forget_older_than(self.settings.trace_days)


def flat(*groups: Names) -> list[str]:
    """One name or a list of names serves wherever either is wanted."""
    return [
        os.fspath(name) for group in groups for name in ([group] if isinstance(group, str | os.PathLike) else group)
    ]
