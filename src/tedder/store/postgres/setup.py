"""What a database needs besides Tedder's tables: pgvector, a schema, and a role that can only read sources."""

from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError

from tedder.core.errors import StoreError
from tedder.store import schema
from tedder.store.postgres import vector_type

SCHEMA = "tedder"
QUEUE_SCHEMA = "tedder_queue"
OLDEST_PGVECTOR = (0, 7)
"""The first with 16-bit vectors."""
OF_SOURCES = [schema.collections, schema.sources, schema.generations, schema.passages, schema.postings]
OF_SOURCES += [schema.vectors, schema.table_outlines, schema.table_pieces]
_READER = "left(session_user, 56) || '_reader'"


def local_settings(statement_seconds: float, lock_seconds: float) -> str:
    """Those of one transaction. Nothing is set for a session, which a pooler may pass from client to client."""
    extension = "SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector'"
    values = {
        "search_path": f"'{SCHEMA}, {QUEUE_SCHEMA}, ' || coalesce(({extension}), 'public')",
        # Every query is written for an index, which the planner would shun while a new table has no statistics.
        "enable_seqscan": "'off'",
        "jit": "'off'",
        "statement_timeout": f"'{statement_seconds}s'",
        "lock_timeout": f"'{lock_seconds}s'",
        # Supabase sets 0, which rounds times and costs to 15 digits.
        "extra_float_digits": "'1'",
    }
    return "SELECT " + ", ".join(f"set_config('{name}', {value}, true)" for name, value in values.items())


def prepare(connection: Connection, name: str) -> None:
    if (encoding := connection.scalar(text("SHOW server_encoding"))) not in ("UTF8", "SQL_ASCII"):
        raise StoreError(f"Cannot use {name}: its encoding is {encoding}. Create one with ENCODING 'UTF8'.")
    _require_pgvector(connection, name)
    if not connection.scalar(text(f"SELECT to_regnamespace('{SCHEMA}')")):
        connection.exec_driver_sql(f"CREATE SCHEMA {SCHEMA}")
    vector_type.provide(connection)


def reader_role(connection: Connection) -> str | None:
    """Its quoted name, if this user may act as it and it may read the sources."""
    may = " AND ".join(f"has_table_privilege(oid, '{SCHEMA}.{table.name}', 'SELECT')" for table in OF_SOURCES)
    may += f" AND has_schema_privilege(oid, '{SCHEMA}', 'USAGE')"
    found: str | None = connection.scalar(text(f"{_own_reader(connection)} AND {may}"))
    return found


def could_have_reader(connection: Connection) -> bool:
    may_create = "SELECT 1 FROM pg_roles WHERE rolname = session_user AND (rolsuper OR rolcreaterole)"
    is_free = f"NOT EXISTS (SELECT FROM pg_roles WHERE rolname = {_READER})"
    return bool(
        connection.scalar(text(_own_reader(connection))) or connection.scalar(text(f"{may_create} AND {is_free}"))
    )


def make_reader(connection: Connection) -> None:
    role = connection.scalar(text(f"SELECT quote_ident({_READER})")).replace("%", "%%")
    if not connection.scalar(text(_own_reader(connection))):
        _try(connection, f"CREATE ROLE {role} NOLOGIN; GRANT {role} TO SESSION_USER")
    tables = ", ".join(table.name for table in OF_SOURCES)
    _try(connection, f"GRANT USAGE ON SCHEMA {SCHEMA} TO {role}; GRANT SELECT ON {tables} TO {role}")


def is_superuser(connection: Connection) -> bool:
    return bool(connection.scalar(text("SHOW is_superuser")) == "on")


def _own_reader(connection: Connection) -> str:
    right = "SET" if (connection.dialect.server_version_info or ()) >= (16,) else "MEMBER"
    return f"SELECT quote_ident(rolname) FROM pg_roles WHERE rolname = {_READER} AND pg_has_role(oid, '{right}')"


def _require_pgvector(connection: Connection, name: str) -> None:
    query = text("SELECT installed_version FROM pg_available_extensions WHERE name = 'vector'")
    if connection.execute(query).first() is None:
        raise StoreError(
            f"Cannot use {name}: its server lacks the extension pgvector. Install it there, as docs/postgres.md shows."
        )
    if not connection.scalar(query) and not _try(connection, "CREATE EXTENSION vector SCHEMA public"):
        raise StoreError(
            f"Cannot use {name}: the extension pgvector is not switched on, and this user may not do that. "
            "As a superuser, run CREATE EXTENSION vector; in that database."
        )
    if tuple(map(int, (version := connection.scalar(query)).split(".")[:2])) < OLDEST_PGVECTOR:
        raise StoreError(
            f"Cannot use {name}: it has pgvector {version}. Install 0.7 or later, "
            "and run ALTER EXTENSION vector UPDATE; in that database."
        )


def _try(connection: Connection, statement: str) -> bool:
    try:
        with connection.begin_nested():
            connection.exec_driver_sql(statement)
    except DBAPIError as error:
        if error.connection_invalidated:
            raise
        return False
    return True
