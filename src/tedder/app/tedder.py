"""The Python API, and the only way in for every surface."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Self, overload

from tedder.answers.context import Context, Request
from tedder.answers.languages import is_foreign_request
from tedder.answers.replies import TRY_A_MODEL
from tedder.answers.tables.reply import COUNTING_STEPS, counting_step
from tedder.answers.talk import FORGET_REQUEST, forget
from tedder.app.home import Names, Tags, flat
from tedder.app.timed import run_scheduled
from tedder.app.uploads import INDEX_JOB, index_upload
from tedder.assistant import assistant, reflection
from tedder.assistant.chat import Chat
from tedder.core import advice
from tedder.core.answer import Answer, Usage
from tedder.core.errors import UsageError
from tedder.core.limits import Limits
from tedder.core.progress import Progress, silent
from tedder.core.settings import Settings
from tedder.core.trace import Step, Trace
from tedder.documents.own_readers import Reader
from tedder.jobs.scheduler import fire
from tedder.knowledge.library import EMBED_JOB, EMBED_PART_JOB, Place
from tedder.knowledge.placement import Wish
from tedder.knowledge.reading import located
from tedder.knowledge.sync import SyncReport
from tedder.memory import recorder
from tedder.memory.conversation import Conversation
from tedder.message.history import History, exchanges_of
from tedder.message.message import parse
from tedder.models.budget import Budget
from tedder.models.builtin.files import prepared
from tedder.models.local import LocalModels
from tedder.models.usage import Spending, spending
from tedder.query.workbench import Workbench
from tedder.search.question import checked_question
from tedder.search.results import Matches
from tedder.search.searcher import Search
from tedder.store.eval_runs import EVAL_JOB
from tedder.store.jobs import Job
from tedder.store.origins import Origins
from tedder.store.own_databases import Write
from tedder.store.schedules import RUN_JOB
from tedder.store.snapshot import Snapshot
from tedder.store.source import OF_A_THREAD, Selection
from tedder.tables.export import Rows
from tedder.tools.api_call import ApiCall
from tedder.tools.caller import Caller
from tedder.tools.dispatch import call
from tedder.tools.tool import Function, Tool
from tedder.tools.views import usage_rows

if TYPE_CHECKING:
    from tedder.answers.scan.scanner import Approve

from tedder.app.sources import Sources
from tedder.app.tables import Tables

MAX_MATCHES = 1000


class Tedder(Sources, Tables):
    """A home of sources and memories, as one user sees it. It takes any setting by name: ``Tedder(offline=True)``."""

    def __init__(
        self, home: Place | None = None, *, channel: str | None = None, progress: Progress = silent, **settings: Any
    ) -> None:
        super().__init__(home, channel=channel, progress=progress, **settings)
        self.worker.register(EMBED_JOB, lambda job: self._as_creator(job).embed())
        self.worker.register(EMBED_PART_JOB, lambda job: self._as_creator(job)._embed_part(**job.arguments))
        self.worker.register(EVAL_JOB, self._run_cases)
        self.worker.register(recorder.EMBED_JOB, lambda job: self._keeper.embed(job.scope))
        self.worker.register(reflection.REFLECT_JOB, lambda job: self._as_creator(job)._reflect(**job.arguments))
        self.worker.register(RUN_JOB, lambda job: run_scheduled(self._as_creator(job), self._store.schedules, job))
        self.worker.register(INDEX_JOB, lambda job: self._as_creator(job)._index(job))
        self.worker.tick = partial(fire, self._store.schedules)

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
        history: History = (),
        budget: Budget | None = None,
        memory: bool | None = None,
        variety: bool | None = None,
        seed: int | None = None,
        save_in: Place | None = None,
        attended: bool = True,
        api_call: ApiCall | None = None,
    ) -> Answer:
        """Answer with citations. With places, sync them first and answer from them alone.

        ``history`` is the earlier turns, oldest first, each ``{"question": ..., "answer": ...}``.
        ``save_in`` is the folder in which "chart it" and "export that" may put a file.
        ``approve`` is shown a scan's estimate, and ``on_text`` all of a model's checked reply so far.
        ``budget`` is a larger one that this answer is a part of. ``attended`` is False for a prompt that no
        person has just typed: it is not remembered, and cannot change schedules.
        """
        limits = {"max_tokens": max_tokens, "max_calls": max_calls, "max_cost": max_cost, "max_seconds": max_seconds}
        api_call, earlier = api_call or ApiCall(), exchanges_of(history)
        memory = memory if api_call.is_kept else False
        settings = self.settings.changed(instructions=instructions, memory=memory, variety=variety, seed=seed, **limits)
        trace = self._new_trace(checked_question(question))
        selection = Selection(flat(within), flat(tags), collection, api_call.sources)
        selection = selection if selection.ids is not None or collection else replace(selection, without=OF_A_THREAD)
        if settings.has_built_in_model:  # A first download is not a part of the answer's time.
            prepared(settings, self._services.progress)
        own = self._budget("ask", settings.limits("max").within(api_call.limits)).under(budget)
        models, library = self._paying(own, trace)
        report = SyncReport()
        if paths := flat(*places):
            with trace.step("sync") as step:
                report, synced = library.sync(self.scope, paths, Wish(asking=True))
                library.embed_if_brief(self.scope, synced)
                step |= report.counts()
            selection = replace(selection, ids=synced.ids)
            own.restart_clock()
        folder = None if save_in is None else Path(save_in).expanduser().absolute()
        if is_translated := settings.has_built_in_model and is_foreign_request(trace.question):
            self._translate(trace, settings, own)
        request = Request(settings, own, scan, approve, on_text, api_call, folder, self.is_admin)
        conversation = Conversation(
            self._book(settings), trace, earlier, selection.ids is not None or bool(selection.describe()), attended
        )
        request.api_call.is_secret = conversation.said.intent == "forget"
        if is_translated and request.api_call.is_secret:  # They name what is to be forgotten.
            trace.requests, trace.steps = [], []
        if conversation.said.intent in ("forget", "recite"):
            self.settle()
        # An open snapshot would keep what is forgotten in the store's log.
        answer = (
            forget(conversation)
            if conversation.said.intent == "forget"
            else self._answer(request, conversation, selection, models)
        )
        answer.trace, answer.failed = trace.id, [problem.source for problem in report.failed]
        answer.notes += [f"{problem.source}: {problem.reason}" for problem in report.gaps()]
        answer.notes += models.notes()
        is_declined = answer.status == "not_found" and answer.tool == "search"
        if is_declined and not request.has_model and conversation.snapshot and conversation.snapshot.sources:
            answer.notes.append(TRY_A_MODEL)
        answer.understood = trace.question if is_translated and not api_call.is_secret else answer.understood
        if api_call.is_kept:
            names = [Path(each).name for each in paths if Path(each).is_file()]
            self._conclude(answer, conversation, own, selection.names or (names if len(names) == len(paths) else []))
        else:
            answer.trace = ""
        return answer

    def _translate(self, trace: Trace, settings: Settings, budget: Budget) -> None:
        from tedder.answers.model.translation import in_english
        from tedder.models.language_model import language_model
        from tedder.models.remote.client import Call

        model = language_model(settings, self._services.progress)
        trace.question = in_english(trace.question, model, Call(budget, trace, "translate"))

    def chat(self, *places: Names, **options: Any) -> Chat:
        """A conversation, whose questions may be follow-ups. It takes the places and options of ``ask``."""
        return Chat(lambda question, **own: self.ask(question, *places, **(options | own)))

    @overload
    def register(self, tool: Reader) -> Reader: ...
    @overload
    def register(self, tool: Tool | Function) -> Tool: ...
    def register(self, tool: Reader | Tool | Function) -> Reader | Tool:
        """Add a tool or a reader, for every user of this object. It serves as a decorator."""
        registry = self._services.registry
        return registry.register_reader(tool) if isinstance(tool, Reader) else registry.register(tool)

    def tools(self) -> list[Tool]:
        return list(self._services.registry.all().values())

    def use(self, tool: str, /, **arguments: Any) -> Answer:
        """Call a tool by its name, with a trace. Its error is raised."""
        found = self._services.registry.get(tool)
        trace = self._new_trace(f"{tool}({', '.join(arguments)})")
        conversation = Conversation(self._book(self.settings), trace, (), is_confined=False, is_attended=False)
        models, _ = self._paying(budget := self._budget("ask", self.settings.limits("max")), trace)
        answer = Answer("", status="not_found", tool=tool)
        try:
            with self._snapshot(Selection()) as snapshot:
                conversation.snapshot = snapshot
                context = Context(Request(self.settings, budget), self._services, snapshot, models, conversation)
                answer = call(found, arguments, Caller(context, may_schedule=True))
                answer.citations = located(answer.citations, snapshot)
        finally:
            answer.trace = trace.id
            self._conclude(answer, conversation, budget)
        return answer

    def database_writes(self, limit: int = 50) -> list[Write]:
        """The log of changes to the assistant's own tables in this conversation, newest first."""
        return self._store.own_databases.writes(self.scope, limit)

    def has_written(self) -> bool:
        """Whether a trace with this object's prefix has changed those tables."""
        return self._store.own_databases.has_write(self.scope, self.trace_prefix)

    def usage(self, *, days: int = 30, everyone: bool = False) -> Spending:
        """What this user, or everyone, spent on language models in the last days."""
        self.settle()
        return spending(self._store.ledger, self.settings, self.scope.user, everyone, days)

    def search(
        self,
        question: str,
        k: int = 10,
        *,
        within: Names = (),
        tags: Tags = (),
        collection: str | None = None,
        sources: frozenset[int] | None = None,
    ) -> Matches:
        """The ``k`` best passages, none of them twice."""
        if not 1 <= k <= MAX_MATCHES:
            raise UsageError(f"k is {k}. It must be from 1 to {MAX_MATCHES}.")
        trace = Trace(checked_question(question))
        hits = []
        models, _ = self._paying(self._budget("search", self.settings.limits("max")), trace)
        with self._snapshot(Selection(flat(within), flat(tags), collection, sources)) as snapshot:
            if snapshot.sources:
                message = parse(trace.question, self.schedule.now().date())
                search = Search(message, snapshot, models, self._semantic, trace, k)
                hits = search.hits[:k]
                search.record(dict.fromkeys(hits, "used"), f"dropped: not among the best {k}")
        notes = models.notes() + self._keep(trace, _origins(snapshot), passages=len(hits), notes=models.notes())
        return Matches(hits, trace.id, notes)

    def rows(self, trace_id: str | None = None) -> Rows:
        """All the rows or mentions that an answer matched. Without an id, the newest answer's."""
        with self._counted(trace_id) as (workbench, step, is_whole):
            return workbench.matched(step, is_whole)

    def result(self, trace_id: str | None = None) -> Rows:
        """The whole result of an answer's query, of which its table may hold only the start."""
        with self._counted(trace_id) as (workbench, step, _):
            if step["name"] != "query":
                raise UsageError("That answer is not from a query of a table.")
            return workbench.result(step)

    @contextmanager
    def _counted(self, trace_id: str | None) -> Iterator[tuple[Workbench, Step, bool]]:
        """The sources as an answer saw them, its counting step, and whether all of them are still there."""
        trace = self.trace(trace_id)
        step = counting_step(trace)
        if trace.is_stripped:
            raise UsageError("A source of that answer has changed or gone since. Ask again.")
        if step is None:
            raise UsageError(f"The answer to {trace.question!r} counted no rows. {advice.SEE_TRACE}")
        seen = frozenset(each for first, last in step["generations"] for each in range(first, last + 1))
        with self._store.snapshot(self.scope, Selection(generations=seen)) as snapshot:
            yield Workbench(snapshot, self._catalog, self._models), step, len(snapshot.sources) == len(seen)

    def trace(self, trace_id: str | None = None) -> Trace:
        """A trace by its id, or the newest."""
        self.settle()
        self._forget_old_traces()
        if trace := self._store.traces.get(self.scope, trace_id):
            return trace
        if trace_id is None:
            raise UsageError("There is no trace yet. Ask a question first.")
        raise UsageError(f"There is no trace {trace_id!r} here. {advice.WHOSE_TRACE}")

    def turns(self, limit: int = 100) -> list[dict[str, Any]]:
        """The newest of this conversation, as the view ``usage`` has them."""
        return list(usage_rows(self._store.traces.newest(self.scope, limit)))[::-1]

    def jobs(self, limit: int = 50) -> list[Job]:
        """The newest background jobs."""
        return self._store.jobs.recent(self.scope, limit)

    def work(self, *, wait: bool = False) -> Iterator[Job]:
        """Run everyone's due jobs, each in its creator's scope, yielding each as it ends."""
        return self.worker.run(wait=wait)

    @contextmanager
    def _keeping_failure(self, trace: Trace, snapshot: Snapshot, request: Request) -> Iterator[None]:
        """What was sent to a model is on record with its cost, however the question ends."""
        try:
            yield
        except BaseException as error:
            if trace.requests and request.api_call.is_kept:
                usage = vars(Usage.of(request.budget.spent))
                self._keep(trace, _origins(snapshot), error=str(error) or "interrupted", **usage)
            raise

    def _answer(
        self, request: Request, conversation: Conversation, selection: Selection, models: LocalModels
    ) -> Answer:
        trace = conversation.trace
        with self._snapshot(selection) as snapshot, self._keeping_failure(trace, snapshot, request):
            context, conversation.snapshot = Context(request, self._services, snapshot, models, conversation), snapshot
            answer = assistant.answer(trace.question, context)
            answer.citations = located(answer.citations, snapshot)
            context.settle_verdicts(answer)
            request.api_call.retrieved = context.retrieved(answer)
            for step in trace.steps:
                if step["name"] in COUNTING_STEPS:
                    step["generations"] = [[run[0], run[-1]] for run in snapshot.listing.runs]
        if (
            selection.ids is not None
            and not snapshot.sources
            and (answer.status, answer.tool) == ("not_found", "search")
        ):
            where = "is at those paths" if request.api_call.sources is None else "passes the filters in those stores"
            answer.answer = f"There is nothing to answer from: no readable file {where}."
        return answer

    def _conclude(self, answer: Answer, conversation: Conversation, budget: Budget, within: Sequence[str] = ()) -> None:
        """Store the exchange and its trace, and start to reflect."""
        trace, said = conversation.trace, answer.answer
        reflection.record(conversation, answer)
        facts = _grounds(answer) | _for_a_case(answer, within)
        if conversation.said.intent == "forget":
            trace.question = said = FORGET_REQUEST
            facts = {"was_forgotten": True}
        outcome = {"answer": said, "status": answer.status, "tool": answer.tool, "notes": list(answer.notes), **facts}
        answer.notes += self._keep(
            trace,
            _origins(conversation.snapshot, answer),
            **outcome,
            **(vars(answer.usage) if answer.usage.calls else {}),
        )
        background = None if self.leaves_reflection else self._background
        reflection.reflect_later(conversation, answer, budget, background, self._services.quirks)

    def _as_creator(self, job: Job) -> Self:
        return self.as_user(job.scope.user, job.scope.channel)

    def _index(self, job: Job) -> None:
        index_upload(self._store, self._paying(self._budget("embed"))[1], self.settings, job)

    def _embed_part(self, source: int, start: int) -> None:
        models, library = self._paying(self._budget("embed"))
        library.embed_part(self.scope, source, start)
        models.require("embedder", "multilingual_embedder")

    def _run_cases(self, job: Job) -> None:
        # Named and not imported: the evals sit above this package, but any worker may be given their jobs.
        resolve_name("tedder.evals.distributed.worker:do_part")(self._store, self.settings, job, Tedder)

    def _reflect(self, trace: str, limits: dict[str, Any]) -> None:
        reflection.reflect(self._book(self.settings), trace, self._budget("ask", Limits(**limits)))


def _origins(snapshot: Snapshot | None, answer: Answer | None = None) -> Origins:
    """The sources that were read, each with what the answer has of it."""
    if snapshot is None:
        return Origins()
    quotes: dict[str, list[str]] = defaultdict(list)
    for citation in answer.citations if answer else ():
        quotes[citation.source].append(citation.quote)
    cited = {each.generation: quotes[each.location] for each in snapshot.listing.at(quotes) if each.generation}
    return Origins(snapshot.sources, snapshot.read, cited, bool(answer and answer.coverage))


def _grounds(answer: Answer) -> dict[str, Any]:
    """How far to trust it."""
    rows = {f"rows_{name}": count for name, count in (answer.coverage or {}).items()}
    found = {"exact": answer.exact, "confidence": answer.confidence, "doubts": list(answer.doubts)}
    return {name: part for name, part in found.items() if part} | rows


def _for_a_case(answer: Answer, within: Sequence[str]) -> dict[str, Any]:
    """What a test of this answer needs. All is text, since figures outlast the removal of their source."""
    values = answer.value if isinstance(answer.value, list) else [] if answer.value is None else [answer.value]
    is_from_files = answer.citations or answer.tool == "query"  # What memory gave could not be struck from it.
    cited = [each.source for each in answer.citations] or [answer.resource or ""]
    facts = {"value": ", ".join(map(str, values)), "cited": list(dict.fromkeys(filter(None, cited)))}
    kept = facts if is_from_files and answer.tool != "memory" else {}
    return {name: part for name, part in (kept | {"within": list(within)}).items() if part}
