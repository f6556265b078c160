"""The one object through which everything is stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tedder.core.scope import Scope
from tedder.store.aliases import Aliases
from tedder.store.database import Database
from tedder.store.eval_runs import EvalRuns
from tedder.store.jobs import JobQueue
from tedder.store.ledger import Ledger
from tedder.store.memories import Memories
from tedder.store.memory_changes import MemoryChanges
from tedder.store.messages import Messages
from tedder.store.migrations import migrate
from tedder.store.own_databases import OwnDatabases
from tedder.store.schedules import Schedules
from tedder.store.snapshot import Snapshot
from tedder.store.source import Selection
from tedder.store.sources import Sources, visible_sources
from tedder.store.tokens import Tokens
from tedder.store.traces import Traces
from tedder.store.vectors import Vectors
from tedder.store.verdicts import Verdicts


class Store:
    def __init__(self, home: Path) -> None:
        self.database = Database(home / "tedder.db")
        migrate(self.database)
        self.sources = Sources(self.database)
        self.vectors = Vectors(self.database)
        self.traces = Traces(self.database)
        self.jobs = JobQueue(self.database)
        self.eval_runs = EvalRuns(self.database)
        self.ledger = Ledger(self.database)
        self.verdicts = Verdicts(self.database)
        self.memories = Memories(self.database)
        self.memory_changes = MemoryChanges(self.database)
        self.messages = Messages(self.database)
        self.schedules = Schedules(self.database)
        self.own_databases = OwnDatabases(self.database)
        self.tokens = Tokens(self.database)
        self.aliases = Aliases(self.database)

    @contextmanager
    def snapshot(self, scope: Scope, selection: Selection) -> Iterator[Snapshot]:
        """The selected sources, held still while other processes add and remove."""
        with self.database.read() as connection:
            yield Snapshot(connection, selection.pick(visible_sources(connection, scope)))
