"""The one object through which everything is stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from tedder.core.errors import UsageError
from tedder.core.scope import Scope
from tedder.store import FILE_NAME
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
from tedder.store.roots import Roots
from tedder.store.schedules import Schedules
from tedder.store.snapshot import Snapshot
from tedder.store.source import Selection
from tedder.store.sources import Sources
from tedder.store.tokens import Tokens
from tedder.store.traces import Traces
from tedder.store.vectors import Vectors
from tedder.store.verdicts import Verdicts


class Store:
    def __init__(self, home: Path, url: str = "") -> None:
        """With a URL, nothing is kept in the home."""
        self.database, self.jobs = _open_postgres(url) if url else _open_sqlite(home / FILE_NAME)
        self.sources = Sources(self.database)
        self.roots = Roots(self.database)
        self.vectors = Vectors(self.database)
        self.traces = Traces(self.database)
        self.eval_runs = EvalRuns(self.database)
        self.ledger = Ledger(self.database)
        self.verdicts = Verdicts(self.database)
        self.memories = Memories(self.database)
        self.memory_changes = MemoryChanges(self.database)
        self.messages = Messages(self.database)
        self.schedules = Schedules(self.database, self.jobs)
        self.own_databases = OwnDatabases(self.database)
        self.tokens = Tokens(self.database)
        self.aliases = Aliases(self.database)

    @contextmanager
    def snapshot(self, scope: Scope, selection: Selection) -> Iterator[Snapshot]:
        """The selected sources, held still while other processes add and remove."""
        with self.database.read_sources() as connection:
            listing = self.sources.listing(connection, scope, selection)
            yield Snapshot(connection, listing, selection.tables(listing.sources))


def _open_sqlite(path: Path) -> tuple[Database, JobQueue]:
    migrate(database := Database(path))
    return database, JobQueue(database)


def _open_postgres(url: str) -> tuple[Database, JobQueue]:
    if not (find_spec("psycopg") and find_spec("procrastinate")):
        raise UsageError("database_url is set, and PostgreSQL needs Tedder's `postgres` extra. Install that.")
    from tedder.store.postgres.database import PostgresDatabase
    from tedder.store.postgres.jobs import PostgresJobQueue

    database = PostgresDatabase(url)
    queue = PostgresJobQueue(database)
    try:
        migrate(database)
        queue.install()
        database.confine_readers()
    except BaseException:
        database.close()
        raise
    return database, queue
