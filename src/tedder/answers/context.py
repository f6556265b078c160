"""All that the answerers of one question may reach."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tedder.answers.candidate import Candidate
from tedder.core.answer import Answer
from tedder.core.progress import Progress
from tedder.core.settings import Settings
from tedder.core.trace import Trace
from tedder.memory.conversation import Conversation
from tedder.message.message import Message, parse
from tedder.models.budget import Budget
from tedder.models.local import LocalModels
from tedder.query.workbench import Workbench
from tedder.search.hit import Hit
from tedder.search.results import Match
from tedder.search.searcher import Search
from tedder.search.semantic import SemanticIndex
from tedder.search.verdicts import settle
from tedder.store.snapshot import Snapshot
from tedder.store.verdicts import Verdicts
from tedder.tables.catalog import Catalog
from tedder.tables.table import Table
from tedder.tools.api_call import ApiCall

if TYPE_CHECKING:
    from tedder.answers.scan.scanner import Approve
    from tedder.models.remote.model import Quirks
    from tedder.tools.registry import Registry
    from tedder.tools.router.route import Route

CITED_SCORE = 100.0


@dataclass
class Services:
    """What outlasts a question."""

    semantic: SemanticIndex
    catalog: Catalog
    registry: "Registry"
    verdicts: Verdicts
    progress: Progress
    quirks: "Quirks | None" = None
    """What has been learnt of the language model's server."""


@dataclass(frozen=True)
class Request:
    """How the caller wants the question answered."""

    settings: Settings
    budget: Budget
    scan: bool | None = None
    """True or False overrules the question's wording."""
    approve: "Approve | None" = None
    on_text: Callable[[str], None] | None = None
    api_call: ApiCall = field(default_factory=ApiCall)
    save_in: Path | None = None
    """The folder for a chart or an export."""
    is_admin: bool = True

    @property
    def has_model(self) -> bool:
        return self.settings.model != "none"

    @property
    def has_functions(self) -> bool:
        """Whether the caller has functions of its own, for which any message may be meant."""
        return self.has_model and bool(self.api_call.functions or self.api_call.results)


@dataclass
class Context:
    """The sources and the conversation as the asker sees them, and what has been found in them so far."""

    request: Request
    services: Services
    snapshot: Snapshot
    models: LocalModels
    conversation: Conversation
    candidates: list[Candidate] = field(default_factory=list)
    guess: "Route | None" = None
    """A tool that the router is unsure of, left for the language model to judge."""
    tables: list[Table] = field(default_factory=list)
    """Those that the question may be about, once it has been planned."""
    shown: list[Hit] = field(default_factory=list)
    """The passages that a language model was given."""
    notes: list[str] = field(default_factory=list)
    """What limits the answer, whichever is chosen."""
    is_over_budget: bool = False
    _searches: list[Search] = field(default_factory=list)

    @property
    def trace(self) -> Trace:
        return self.conversation.trace

    @cached_property
    def today(self) -> date:
        """In the asker's time zone."""
        return self.conversation.scheduler.now().date()

    def search(self, wanted: Message | str, count: int = 0) -> Search:
        message = parse(wanted, self.today) if isinstance(wanted, str) else wanted
        if done := next((each for each in self._searches if each.message is message and not count), None):
            return done
        self._searches.append(Search(message, self.snapshot, self.models, self.services.semantic, self.trace, count))
        return self._searches[-1]

    def workbench(self, every_table: bool = False) -> Workbench:
        return Workbench(self.snapshot, self.services.catalog, self.models, None if every_table else self.tables)

    def settle_verdicts(self, answer: Answer) -> None:
        """The rows of a count are no passages, and memories are listed as recalled."""
        files = {} if answer.coverage else self.snapshot.listing.generation_at
        cited = [each for each in answer.citations if each.source in files and answer.status != "not_found"]
        settle(self.trace, self._searches, cited)

    def retrieved(self, answer: Answer) -> list[Match]:
        """All that a model was given, or else all that was ranked; and first, any cited row that is not among it."""
        hits = self.shown or [hit for search in self._searches for hit in search.hits]
        found = list({(hit.source.id, hit.number): Match.of(hit) for hit in hits}.values())
        texts = [" ".join(each.text.split()) for each in found]
        files = self.snapshot.listing.generation_at
        rows = [
            each
            for each in answer.citations
            if each.source in files and not any(" ".join(each.quote.split()) in text for text in texts)
        ]
        return [*(Match(it.source, it.page, it.line, it.quote, CITED_SCORE, [], it.where) for it in rows), *found]
