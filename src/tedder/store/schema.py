"""The tables of the current format. A change here needs a migration."""

from sqlalchemy import (
    DDL,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    LargeBinary,
    MetaData,
    Table,
    UniqueConstraint,
    event,
)

from tedder.core.limits import Amount
from tedder.store.columns import JSON, Integer, Text, Vector

metadata = MetaData()


def _on_postgres(table: Table, statement: str) -> None:
    """As text, since a ``postgresql_`` argument would import that dialect at every start."""
    event.listen(table, "after_create", DDL(statement).execute_if(dialect="postgresql"))  # type: ignore[no-untyped-call]


store_format = Table("store_format", metadata, Column("version", Integer, nullable=False))

collections = Table(
    "collections",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("revision", Text),  # Drawn anew with every change to its sources, so that a list in memory can tell.
    UniqueConstraint("owner", "name"),
)

# One version of a source's text. It is written in batches, and unseen until a source points to it.
generations = Table(
    "generations",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("touched", Double, nullable=False),
    Column("retired", Boolean, nullable=False, default=False),
    Column("format", Text, nullable=False),
    Column("title", Text),
    Column("language", Text, nullable=False),
    Column("passages", Integer, nullable=False, default=0),
    Column("characters", Integer, nullable=False, default=0),
    Column("words", Integer, nullable=False, default=0),
    Column("embedded", Integer, nullable=False, default=0),
    Column("embedder", Text),
    Column("tables", Integer),
    sqlite_autoincrement=True,
)

sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("collection_id", ForeignKey("collections.id"), nullable=False),
    Column("location", Text, nullable=False),
    Column("root", Text, nullable=False),
    Column("tags", JSON, nullable=False),
    Column("state", Text, nullable=False),
    Column("reason", Text),
    Column("warnings", JSON, nullable=False, default=[]),
    Column("updated", Text, nullable=False),
    Column("fingerprint", Text),
    Column("signature", Text),
    Column("generation", ForeignKey("generations.id"), unique=True),
    Column("renames", Text),  # JSON: the field names, definitions and links that users gave its tables.
    UniqueConstraint("collection_id", "location").ddl_if(dialect="sqlite"),
    Index("sources_by_collection", "collection_id").ddl_if(dialect="postgresql"),
    sqlite_autoincrement=True,
)
# A URL may be longer than a key of PostgreSQL's B-trees. There, writers of sources take turns instead.
_on_postgres(sources, "CREATE INDEX sources_by_location ON sources USING hash (location)")

# A folder, file or site that was added, and for whom. The nearest one above a new file says who may see it.
roots = Table(
    "roots",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("location", Text, nullable=False),
    Column("owner", Text, nullable=False),
    Column("collection", Text, nullable=False),
    Column("tags", JSON, nullable=False),
    Column("inode", Text),  # With its device, by which a renamed folder is known.
    Column("is_removed", Boolean, nullable=False),
    sqlite_autoincrement=True,
)

# A source whose file has gone, in case it comes back under any name. None of its text is here.
absent_sources = Table(
    "absent_sources",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("location", Text, nullable=False),
    Column("owner", Text, nullable=False),
    Column("collection", Text, nullable=False),
    Column("tags", JSON, nullable=False),
    Column("renames", Text),
    Column("digest", Text),
    Column("sketch", JSON, nullable=False),
    Column("is_removed", Boolean, nullable=False),
    sqlite_autoincrement=True,
)

# The generations that are not published yet, so that those of a killed writer go with their file.
drafts = Table(
    "drafts",
    metadata,
    Column("generation", ForeignKey("generations.id"), primary_key=True),
    Column("location", Text, nullable=False),
    Column("owner", Text, nullable=False),
    Column("fingerprint", Text, nullable=False),
)

# The generations that each exchange read. A row outlasts its trace, as responses and copied rows do.
origins = Table(
    "origins",
    metadata,
    Column("trace", Text, primary_key=True),
    Column("generation", Integer, primary_key=True, index=True),
    Column("location", Text, nullable=False),
    Column("owner", Text, nullable=False),  # Of the exchange.
    Column("quotes", JSON, nullable=False),  # Those of the reply.
    Column("is_counted", Boolean, nullable=False),  # The reply rests on all of it.
    Column("is_due", Boolean, nullable=False, index=True),  # The owner may have lost some of its text.
)

# The same in brief, for many generations in a row of which the reply quotes none, as in a table of many files.
# One gets its row in ``origins`` when it comes up for review.
origin_runs = Table(
    "origin_runs",
    metadata,
    Column("trace", Text, primary_key=True),
    Column("first", Integer, primary_key=True),
    Column("last", Integer, nullable=False, index=True),
    Column("owner", Text, nullable=False),
)

passages = Table(
    "passages",
    metadata,
    Column("generation", ForeignKey("generations.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("page", Integer),
    Column("line", Integer),
    Column("body", Text, nullable=False),
    Column("layout", Text),  # JSON: headings, table header and parts. Null for a lone paragraph.
)

SHARD_SIZE = 16

# The passages of one batch that hold one term. The shard is the generation divided by SHARD_SIZE: a write
# then touches only its shard's pages, while a search makes one look-up a shard and not one a source.
postings = Table(
    "postings",
    metadata,
    Column("shard", Integer, primary_key=True),
    Column("term", Text, primary_key=True),
    Column("generation", Integer, primary_key=True),
    Column("batch", Integer, primary_key=True),
    Column("entries", LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

vectors = Table(
    "vectors",
    metadata,
    Column("generation", ForeignKey("generations.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("digest", LargeBinary, nullable=False),
    Column("vector", Vector, nullable=False),
)

# On PostgreSQL, an index holds one bit for each number of a vector.
for _statement in (
    "ALTER TABLE vectors ADD signs varbit GENERATED ALWAYS AS (binary_quantize(vector)) STORED",
    "CREATE INDEX vectors_by_signs ON vectors (generation, position) INCLUDE (signs)",
    # Until it is vacuumed, an index cannot be read without the table.
    "ALTER TABLE vectors SET (autovacuum_vacuum_insert_scale_factor = 0, autovacuum_vacuum_insert_threshold = 20000)",
):
    _on_postgres(vectors, _statement)

# Enough of each table in a source to choose among thousands without unpacking any.
table_outlines = Table(
    "table_outlines",
    metadata,
    Column("generation", ForeignKey("generations.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("layout", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("fields", Text, nullable=False),  # Their names, one a line.
    Column("terms", Text, nullable=False),  # Of its name, headings and fields, between spaces.
)

BLOCKS = -1
ROW_BLOCKS = -2

# A table's packed columns, cut into pieces so that no write is long. At the position BLOCKS, a small source
# has its packed blocks, since it may be one row of its folder's table. At ROW_BLOCKS, a long table has
# most of its passages.
table_pieces = Table(
    "table_pieces",
    metadata,
    Column("generation", ForeignKey("generations.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("piece", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

traces = Table(
    "traces",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("user_name", Text, nullable=False),
    Column("time", Text, nullable=False),
    Column("question", Text, nullable=False),
    Column("steps", JSON, nullable=False),
    Column("requests", JSON, nullable=False),
    Index("traces_by_time", "owner", "time"),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("user_name", Text, nullable=False),
    Column("channel", Text),
    Column("kind", Text, nullable=False),
    Column("arguments", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("attempts", Integer, nullable=False, default=0),
    Column("due", Double, nullable=False),  # While it runs: when its lease ends.
    Column("error", Text),
    Index("jobs_by_due", "state", "due"),
    sqlite_autoincrement=True,
)
_on_postgres(jobs, "CREATE INDEX jobs_by_arguments ON jobs USING hash (arguments) WHERE state = 'queued'")

# What calls to language models have taken, summed by UTC day, user, model and purpose.
spending = Table(
    "spending",
    metadata,
    *(Column(name, Text, primary_key=True) for name in ("day", "user_name", "model", "purpose")),
    *(Column(name, BigInteger, nullable=False) for name in Amount._fields),
)

# The worst case of each call that is under way. One that is never settled counts in full.
reservations = Table(
    "reservations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("expires", Double, nullable=False),
    *(Column(name, Text, nullable=False) for name in ("day", "user_name", "model", "purpose")),
    *(Column(name, BigInteger, nullable=False) for name in Amount._fields),
)

# What a model said of each text in a scan. Both are digests: of the model and question, and of the text.
scan_verdicts = Table(
    "scan_verdicts",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("question", LargeBinary, primary_key=True),
    Column("text", LargeBinary, primary_key=True),
    Column("matches", Boolean, nullable=False),
    Column("time", Text, nullable=False),
)

eval_runs = Table(
    "eval_runs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("time", Text, nullable=False),
    Column("suite", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("details", JSON, nullable=False),
    Column("summary", JSON),
    Column("cases", JSON, nullable=False),
    Index("eval_runs_by_time", "owner", "time"),
)

eval_results = Table(
    "eval_results",
    metadata,
    Column("run", ForeignKey("eval_runs.id"), primary_key=True),
    Column("case_id", Text, primary_key=True),
    Column("repeat", Integer, primary_key=True),
    Column("data", Text, nullable=False),  # JSON.
)

# Targets' answers and judges' verdicts, by a digest of all that they depend on.
eval_cache = Table(
    "eval_cache",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("data", Text, nullable=False),  # JSON.
)

# What was said, by people and by Tedder. A forgotten message keeps only its digest, so that no import brings it back.
messages = Table(
    "messages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("user_name", Text, nullable=False),  # Of a reply, whom it went to.
    Column("is_reply", Boolean, nullable=False),
    Column("name", Text, nullable=False),  # JSON: its id in the chat that it came from, or its trace's.
    Column("digest", LargeBinary, nullable=False),
    Column("time", Double, nullable=False),
    Column("text", Text),
    Column("trace", Text),
    UniqueConstraint("owner", "digest"),
    Index("messages_by_time", "owner", "time"),
    Index("messages_by_user", "owner", "user_name", "time"),
    Index("messages_by_trace", "trace"),
    sqlite_autoincrement=True,
)

memories = Table(
    "memories",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("origin", Text, nullable=False),  # Where it was said. It differs from the owner once it is shared.
    Column("user_name", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("time", Double, nullable=False),
    Column("slot", Text),
    Column("value", Text),
    Column("replaced_by", Integer),
    Column("due", Text),
    Column("done", Double),
    Column("digest", LargeBinary),
    Column("language", Text, nullable=False),
    Column("terms", LargeBinary, nullable=False),  # The CRC-32 of each.
    Column("embedder", Text),
    Column("vector", LargeBinary),
    Index("memories_by_id", "owner", "id"),
    Index("memories_by_time", "owner", "time"),
    Index("memories_by_user", "owner", "user_name", "time"),
    Index("memories_by_kind", "owner", "kind", "time"),
    Index("memories_by_slot", "slot", "origin"),
    Index("memories_by_digest", "digest"),
    Index("memories_replaced", "replaced_by", "owner"),
    sqlite_autoincrement=True,
)

memory_messages = Table(
    "memory_messages",
    metadata,
    Column("memory", ForeignKey("memories.id", ondelete="CASCADE"), primary_key=True),
    Column("message", ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    Index("memories_by_message", "message"),
)

# The revision rises with every change to an owner's memories but an addition, so that an index in memory can tell.
memory_owners = Table(
    "memory_owners",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("team_wide", Boolean, nullable=False),
    Column("persona", Text),
)

# Which traces hold the text of which memory or message, such as "memory:12", so that forgetting finds them.
trace_holdings = Table(
    "trace_holdings",
    metadata,
    Column("trace", ForeignKey("traces.id", ondelete="CASCADE"), primary_key=True),
    Column("held", Text, primary_key=True),
    Index("traces_by_holding", "held"),
)

schedules = Table(
    "schedules",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("user_name", Text, nullable=False),
    Column("channel", Text),
    Column("kind", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("cron", Text),
    Column("start", Double),  # A one-off's time, or the first of those that are ``every`` seconds apart.
    Column("every", Integer),
    Column("zone", Text, nullable=False),
    Column("due", Double, nullable=False),
    Index("schedules_by_due", "due"),
    Index("schedules_by_owner", "owner"),
    sqlite_autoincrement=True,
)

# One firing of a schedule. It outlasts the schedule.
schedule_runs = Table(
    "schedule_runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("schedule", Integer, nullable=False),
    Column("owner", Text, nullable=False),
    Column("user_name", Text, nullable=False),
    Column("channel", Text),
    Column("kind", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("due", Double, nullable=False),
    Column("state", Text, nullable=False),
    Column("output", Text),
    Column("trace", Text),
    Column("is_news", Boolean, nullable=False),  # It has ended, and nobody has been told.
    Index("runs_by_schedule", "schedule", "id"),
    Index("runs_by_owner", "owner", "id"),
    Index("runs_to_tell", "is_news"),
    sqlite_autoincrement=True,
)

time_zones = Table(
    "time_zones", metadata, Column("user_name", Text, primary_key=True), Column("zone", Text, nullable=False)
)

# The assistant's own tables in one conversation, as a SQLite file. SQL runs on a copy, and so can reach nothing else.
own_databases = Table(
    "own_databases",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

database_writes = Table(
    "database_writes",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("user_name", Text, nullable=False),
    Column("time", Text, nullable=False),
    Column("statement", Text, nullable=False),
    Column("row_count", Integer, nullable=False),
    Column("trace", Text),
)

# The user or channel that an account or a room of a chat service is.
aliases = Table(
    "aliases",
    metadata,
    *(Column(name, Text, primary_key=True) for name in ("service", "kind", "address")),
    Column("name", Text, nullable=False),
    Index("aliases_by_name", "name"),
)

# What has been done once, and must not be again until the time.
marks = Table(
    "marks", metadata, Column("key", Text, primary_key=True), Column("time", Double, nullable=False, index=True)
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("digest", LargeBinary, nullable=False, unique=True),
    Column("user_name", Text, nullable=False),
    Column("is_admin", Boolean, nullable=False),
    Column("channels", JSON, nullable=False),
    Column("created", Text, nullable=False),
    Column("revoked", Text),
    sqlite_autoincrement=True,
)

# A browser that is signed in with a token, or a link that will sign one in. Only a digest of its secret is stored.
sessions = Table(
    "sessions",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("token", ForeignKey("tokens.id"), nullable=False),
    Column("is_link", Boolean, nullable=False),
    Column("expires", Double, nullable=False),
)

# What clients of the server make: files, vector stores, responses, threads and so on, each in its protocol's shape.
api_objects = Table(
    "api_objects",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("parent", Text, nullable=False),
    Column("data", JSON, nullable=False),
    Column("trace", Text, index=True),  # Of the exchange whose words it holds, with which it is forgotten.
    Column("expires", Double, index=True),
    UniqueConstraint("id", "kind", "parent"),
    Index("objects_by_parent", "parent", "kind", "owner", "number"),
    sqlite_autoincrement=True,
)

upload_pieces = Table(
    "upload_pieces",
    metadata,
    Column("file", Text, primary_key=True),
    Column("piece", Integer, primary_key=True),
    Column("time", Double, nullable=False),
    Column("data", LargeBinary, nullable=False),
)
