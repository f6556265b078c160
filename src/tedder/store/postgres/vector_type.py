"""The type of the stored vectors: pgvector's, or a stand-in for a user who may not use the schema that it is in."""

from sqlalchemy import Connection, text

# Under pgvector's names, and with its bytes: a head of four, and then two for each number, the sign first.
_STAND_IN = """
    CREATE DOMAIN halfvec AS bytea;
    CREATE FUNCTION binary_quantize(sent halfvec) RETURNS varbit LANGUAGE sql IMMUTABLE STRICT AS $$
        SELECT string_agg(
            CASE WHEN get_byte(sent, n) * 256 + get_byte(sent, n + 1) BETWEEN 1 AND 32767 THEN '1' ELSE '0' END,
            '' ORDER BY n
        )::varbit FROM generate_series(4, length(sent) - 2, 2) AS n
    $$"""


def provide(connection: Connection) -> None:
    """Make the stand-in, if this user can name no such type."""
    if not connection.scalar(text("SELECT to_regtype('halfvec')")):
        connection.exec_driver_sql(_STAND_IN)


def is_pgvectors(connection: Connection) -> bool:
    """Whether this transaction's role can name pgvector's own type, and so its operators."""
    return bool(connection.scalar(text("SELECT typtype = 'b' FROM pg_type WHERE oid = to_regtype('halfvec')")))
