"""Build everything from the settings. This is the Python API, and the CLI's only way in."""

import copy
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from tedder.assistant.answer import Answer
from tedder.assistant.assistant import Assistant, Request
from tedder.assistant.chat import Chat
from tedder.assistant.follow_up import Exchange
from tedder.assistant.turn import Turn
from tedder.assistant.working import COUNTING_STEPS, counting_step
from tedder.core import otlp
from tedder.core.errors import UnreadableError, UsageError
from tedder.core.limits import Limits
from tedder.core.progress import Progress, silent
from tedder.core.scope import Scope
from tedder.core.settings import Settings
from tedder.core.trace import Trace
from tedder.jobs.worker import Worker
from tedder.knowledge.library import EMBED_JOB, Library, Place
from tedder.knowledge.placement import Wish
from tedder.knowledge.preview import Preview, preview_file, preview_source
from tedder.knowledge.sync import SyncReport
from tedder.models.budget import Budget
from tedder.models.local import LocalModels
from tedder.models.spending import Spending, spending
from tedder.records.catalog import Catalog
from tedder.records.export import Rows, format_of, save_rows
from tedder.records.overview import TableOverview
from tedder.records.sql import MOST_ROWS, SECONDS
from tedder.records.workbench import Workbench
from tedder.search.question import checked_question
from tedder.search.results import Matches
from tedder.search.searcher import Search
from tedder.search.semantic import SemanticIndex, embedded_passages
from tedder.store.jobs import Job
from tedder.store.snapshot import Snapshot
from tedder.store.source import Selection, Source
from tedder.store.store import Store

if TYPE_CHECKING:
    from tedder.assistant.scanning.scan import Approve

MAX_MATCHES = 1000

Names = Place | Sequence[Place]
Tags = str | Sequence[str]


class Tedder:
    """A home of sources, as one user sees it. Any setting may be given by name: ``Tedder(offline=True)``."""

    def __init__(
        self, home: Place | None = None, *, channel: str | None = None, progress: Progress = silent, **settings: Any
    ) -> None:
        self.settings = Settings.load(home=home, **settings)
        self.scope = Scope(self.settings.user, channel)
        self._progress = progress
        self._store = Store(self.settings.home)
        self._models = LocalModels(self.settings, progress)
        self._semantic = SemanticIndex(self._models)
        self._catalog = Catalog()
        self._library = Library(self._store, self._models, self.settings, progress)
        self._assistant = Assistant(self._store.verdicts, progress)
        self._worker = Worker(self._store.jobs)
        self._worker.register(EMBED_JOB, self._run_embed_job)
        if self.settings.otlp_url:
            otlp.check_otlp(self.settings.otlp_url)

    def as_user(self, user: str, channel: str | None = None) -> Self:
        """The same home and loaded models, as another user sees them."""
        other = copy.copy(self)
        other.scope = Scope(user, channel)
        return other

    def add(
        self, *places: Names, collection: str | None = None, tags: Tags = (), private: bool = False, crawl: bool = False
    ) -> SyncReport:
        """Sync files, folders and URLs: store the new, replace the edited and forget the deleted."""
        models, library = self._paying(self._budget("embed"))
        report, synced = library.sync(self.scope, _flat(*places), Wish(collection, _flat(tags), private), crawl)
        library.embed(self.scope, synced, self.settings.embed_on_add)
        report.notes += models.notes()
        if not report.notes and (waiting := library.unembedded(self.scope, synced)):
            report.notes.append(
                f"Sources not embedded yet: {len(waiting)}. They are searched by their words and close synonyms; "
                "`tedder embed` adds search by meaning."
            )
        return report

    def ask(
        self,
        question: str,
        *places: Names,
        within: Names = (),
        tags: Tags = (),
        collection: str | None = None,
        max_tokens: int | None = None,
        max_calls: int | None = None,
        max_cost: float | None = None,
        max_seconds: float | None = None,
        instructions: str | None = None,
        scan: bool | None = None,
        approve: "Approve | None" = None,
        on_text: Callable[[str], None] | None = None,
        history: Sequence[Exchange] = (),
        budget: Budget | None = None,
    ) -> Answer:
        """Answer with citations. With places, sync them first and answer from them alone.

        ``approve`` is shown a scan's estimate, and ``on_text`` all of a model's checked reply so far.
        ``budget`` is a larger one that this answer is a part of.
        """
        limits = {"max_tokens": max_tokens, "max_calls": max_calls, "max_cost": max_cost, "max_seconds": max_seconds}
        settings, trace = self.settings.changed(instructions=instructions, **limits), Trace(checked_question(question))
        selection = Selection(_flat(within), _flat(tags), collection)
        own = self._budget("ask", settings.limits("max")).under(budget)
        models, library = self._paying(own, trace)
        report = SyncReport()
        if paths := _flat(*places):
            with trace.step("sync") as step:
                report, synced = library.sync(self.scope, paths, Wish(asking=True))
                library.embed_if_brief(self.scope, synced)
                step |= report.counts()
            selection = replace(selection, ids=synced.ids)
            own.restart_clock()
        request = Request(trace.question, self.scope, settings, own, history, scan, approve, on_text)
        with self._snapshot(selection) as snapshot, self._keeping_failure(trace):
            answer = self._assistant.answer(request, Turn(snapshot, models, self._semantic, self._catalog, trace))
            for step in trace.steps:
                if step["name"] in COUNTING_STEPS:
                    step["generations"] = _as_ranges(snapshot.sources)
            if paths and not snapshot.sources:
                answer.answer = "There is nothing to answer from: no readable file is at those paths."
        answer.trace, answer.failed = trace.id, [problem.source for problem in report.failed]
        answer.notes += [f"{problem.source}: {problem.reason}" for problem in report.failed + report.warnings]
        answer.notes += models.notes()
        answer.notes += self._keep(trace, answer=answer.answer, status=answer.status, notes=list(answer.notes))
        return answer

    def chat(self, *places: Names, **options: Any) -> Chat:
        """A conversation, whose questions may be follow-ups. It takes the places and options of ``ask``."""
        return Chat(lambda question, **own: self.ask(question, *places, **(options | own)))

    def usage(self, *, days: int = 30, everyone: bool = False) -> Spending:
        """What this user, or everyone, spent on language models in the last days."""
        return spending(self._store.ledger, self.settings, self.scope.user, everyone, days)

    def search(
        self, question: str, k: int = 10, *, within: Names = (), tags: Tags = (), collection: str | None = None
    ) -> Matches:
        """The ``k`` best passages, none of them twice."""
        if not 1 <= k <= MAX_MATCHES:
            raise UsageError(f"k is {k}. It must be from 1 to {MAX_MATCHES}.")
        trace = Trace(checked_question(question))
        hits = []
        models, _ = self._paying(self._budget("search", self.settings.limits("max")), trace)
        with self._snapshot(Selection(_flat(within), _flat(tags), collection)) as snapshot:
            if snapshot.sources:
                search = Search(trace.question, snapshot, models, self._semantic, trace, k)
                hits = search.hits[:k]
                search.record(dict.fromkeys(hits, "used"), f"dropped: not among the best {k}")
        notes = models.notes() + self._keep(trace, passages=len(hits), notes=models.notes())
        return Matches(hits, trace.id, notes)

    def files(self, *, within: Names = (), tags: Tags = (), collection: str | None = None) -> list[Source]:
        """The visible sources, each with its state and how many of its passages are embedded."""
        sources = self._store.sources.find(self.scope, Selection(_flat(within), _flat(tags), collection))
        return [replace(source, embedded=embedded_passages(source, self._models)) for source in sources]

    def remove(self, *names: Names, collection: str | None = None) -> list[str]:
        """Forget sources by path, folder, URL or file name; with only a collection, all of it."""
        if paths := _flat(*names):
            sources = self._library.named(self.scope, paths, collection)
        elif not (collection and (sources := self.files(collection=collection))):
            raise UsageError("Name a source or an existing collection to remove. `tedder files` lists them.")
        self._library.remove(self.scope, sources)
        return [source.location for source in sources]

    def tag(self, *names: Names, add: Tags = (), remove: Tags = (), collection: str | None = None) -> list[Source]:
        """Change the tags of stored sources."""
        sources = self._library.named(self.scope, _flat(*names), collection)
        return [self._library.retag(self.scope, source, _flat(add), _flat(remove)) for source in sources]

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

    def tables(
        self, name: str | None = None, *, within: Names = (), tags: Tags = (), collection: str | None = None
    ) -> list[TableOverview]:
        """The tables found in the visible sources; with a name, that table or those of that source."""
        with self._workbench(within, tags, collection) as workbench:
            return workbench.overviews(name)

    def rename_field(
        self, table: str, field: str, new: str, *, within: Names = (), tags: Tags = (), collection: str | None = None
    ) -> TableOverview:
        """Name a field, for all who see its sources. The name outlasts edits to them."""
        with self._workbench(within, tags, collection) as workbench:
            handle, locations, change = workbench.plan_rename(table, field, new)
        self._store.sources.change_renames(self.scope, locations, change)
        return self.tables(handle, within=within, tags=tags, collection=collection)[0]

    def export(
        self,
        table: str,
        path: Place | None = None,
        *,
        format: str | None = None,
        overwrite: bool = False,
        within: Names = (),
        tags: Tags = (),
        collection: str | None = None,
    ) -> Rows:
        """A table's rows. With a path, they are also written there as CSV or JSON Lines."""
        file = None if path is None else Path(os.path.expanduser(path))  # noqa: PTH111
        chosen = format_of(file, format)
        with self._workbench(within, tags, collection) as workbench:
            rows = workbench.rows(table)
        if file is not None:
            save_rows(rows, file, chosen, overwrite)
        return rows

    def sql(
        self,
        statement: str,
        *,
        limit: int = MOST_ROWS,
        seconds: float = SECONDS,
        within: Names = (),
        tags: Tags = (),
        collection: str | None = None,
    ) -> Rows:
        """Run one SELECT on a private copy of the visible tables."""
        with self._workbench(within, tags, collection) as workbench:
            return workbench.sql(statement, limit, seconds)

    def rows(self, trace_id: str | None = None) -> Rows:
        """All the rows or mentions that an answer matched. Without an id, the newest answer's."""
        trace = self.trace(trace_id)
        step = counting_step(trace)
        if step is None:
            raise UsageError(f"The answer to {trace.question!r} counted no rows. `tedder trace` shows what it read.")
        seen = frozenset(each for first, last in step["generations"] for each in range(first, last + 1))
        with self._store.snapshot(self.scope, Selection(generations=seen)) as snapshot:
            return Workbench(snapshot, self._catalog, self._models).matched(step, len(snapshot.sources) == len(seen))

    def embed(self, *, within: Names = (), collection: str | None = None) -> int:
        """Embed all that is not embedded yet, and return the number of passages. Stopping loses nothing."""
        models, library = self._paying(self._budget("embed"))
        done = library.embed(self.scope, Selection(_flat(within), collection=collection))
        models.require("embedder", "multilingual_embedder")
        return done

    def trace(self, trace_id: str | None = None) -> Trace:
        """A trace by its id, or the newest."""
        self._forget_old_traces()
        if trace := self._store.traces.get(self.scope, trace_id):
            return trace
        if trace_id is None:
            raise UsageError("There is no trace yet. Ask a question first.")
        raise UsageError(f"There is no trace {trace_id!r} here. Give the --user and --channel that asked.")

    def jobs(self, limit: int = 50) -> list[Job]:
        """The newest background jobs."""
        return self._store.jobs.recent(self.scope, limit)

    def work(self, *, wait: bool = False) -> Iterator[Job]:
        """Run everyone's due jobs, each in its creator's scope, yielding each as it ends."""
        return self._worker.run(wait=wait)

    def close(self) -> None:
        self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _snapshot(self, selection: Selection) -> Iterator[Snapshot]:
        """A filter that fits no source is a mistake, which "not found" would hide."""
        with self._store.snapshot(self.scope, selection) as snapshot:
            if not snapshot.sources and selection.describe() and self.files():
                raise UsageError(f"No readable source is {selection.describe()}. `tedder files` lists them.")
            yield snapshot

    @contextmanager
    def _workbench(self, within: Names, tags: Tags, collection: str | None) -> Iterator[Workbench]:
        with self._snapshot(Selection(_flat(within), _flat(tags), collection)) as snapshot:
            yield Workbench(snapshot, self._catalog, self._models)

    def _budget(self, purpose: str, limits: Limits | None = None) -> Budget:
        return Budget(self._store.ledger, self.settings, self.scope.user, purpose, limits or Limits())

    def _paying(self, budget: Budget, trace: Trace | None = None) -> tuple[LocalModels, Library]:
        """The models and library for one request, whose budget a remote embedder spends."""
        if self.settings.remote_embedder == "none":
            return self._models, self._library
        from tedder.models.remote.embedder import RemoteEmbedder

        models = self._models.with_remote(RemoteEmbedder(self.settings, budget, trace, self._progress).embed)
        return models, Library(self._store, models, self.settings, self._progress)

    @contextmanager
    def _keeping_failure(self, trace: Trace) -> Iterator[None]:
        """What was sent to a model is on record, however the question ends."""
        try:
            yield
        except BaseException as error:
            if trace.requests:
                self._keep(trace, error=str(error) or "interrupted")
            raise

    def _keep(self, trace: Trace, **outcome: Any) -> list[str]:
        """Returns notes for the user."""
        trace.note("outcome", **outcome)
        self._store.traces.save(self.scope, trace)
        self._forget_old_traces()
        if self.settings.otlp_url and not otlp.export(trace, self.settings.otlp_url, self.settings.otlp_text):
            return ["The trace is stored, but could not be sent to otlp_url. Check that the collector is running."]
        return []

    def _forget_old_traces(self) -> None:
        if self.settings.trace_days:
            self._store.traces.forget_older_than(self.settings.trace_days)

    def _run_embed_job(self, job: Job) -> None:
        self.as_user(job.scope.user, job.scope.channel).embed()


def _as_ranges(numbers: Iterable[int]) -> list[list[int]]:
    """The first and last of each run."""
    ranges: list[list[int]] = []
    for number in sorted(numbers):
        if ranges and ranges[-1][1] == number - 1:
            ranges[-1][1] = number
        else:
            ranges.append([number, number])
    return ranges


def _flat(*groups: Names) -> list[str]:
    """One name or a list of names serves wherever either is wanted."""
    return [
        os.fspath(name) for group in groups for name in ([group] if isinstance(group, str | os.PathLike) else group)
    ]
