"""PostgreSQL's errors, each with its fix."""

import re

import psycopg

from tedder.core.errors import StoreError, StoreLostError

_AWAY = "Check that it is running and can be reached; what was stored before is intact."
_BUSY = "Another program has kept it busy for minutes. End that program and try again."
_WRONG_USER = "Check the user and password in database_url."
_CROWDED = {
    "too many|connection slots": "Raise its max_connections.",
    "max_client_conn": "Raise the pooler's max_client_conn.",
    "query_wait_timeout": "Check that it is running behind the pooler, and raise the pooler's pool size.",
}
# A failed connection has no code, only the server's words.
_BY_WORDS = {
    "authentication failed|no password supplied|role .* does not exist|no such user": _WRONG_USER,
    "database .* does not exist": "Create it, as docs/postgres.md shows, or correct its name in database_url.",
    "no such database": "Add it to the pooler's databases, or correct its name in database_url.",
    "pg_hba.conf|permission denied|not permitted to log in": "Have the database's admin let this user connect.",
    "statement pooling": "Set the pooler's pool_mode to transaction or session.",
    "unsupported startup parameter": "Take that option out of database_url and PGOPTIONS: the pooler refuses it.",
    "SSL was required|certificate": "Check sslmode and the certificates in database_url.",
}
_BY_CODE = {
    "53100": "Free some disk space on its machine and try again; what was stored before is intact.",
    "53200": "Give it more memory, and try again.",
    "54000": "A name or id is too long for its index. Keep them under 2,000 bytes.",
    "2201W": "Give a limit from 0.",
    "55P03": _BUSY,
    "57014": _BUSY,
    "42501": "Make the user in database_url the database's owner, as docs/postgres.md shows.",
    "25006": "Point database_url at the primary server, and not at a read-only copy.",
    "XX001": "Restore it from a backup.",
    "XX002": "Rebuild its indexes with REINDEX DATABASE.",
}


def explained(error: BaseException | None, name: str) -> StoreError | None:
    """None for what can only be a fault of Tedder's."""
    if not isinstance(error, psycopg.Error):
        return None
    first_line = (error.diag.message_primary or str(error)).partition("\n")[0]
    cause, code = re.sub(r".*(?:FATAL:|failed:) +", "", first_line).rstrip(". "), error.sqlstate
    advice = _BY_CODE.get(code or "") or _fix_for(cause, _BY_WORDS)
    if advice:
        return StoreError(f"Cannot use {name}: {cause}. {advice}")
    if (code or "").startswith(("08", "57P", "25P03", "53300")) or (
        code is None and isinstance(error, psycopg.OperationalError | psycopg.InterfaceError)
    ):
        return StoreLostError(f"Cannot reach {name}: {cause}. {_fix_for(cause, _CROWDED) or _AWAY}")
    return None


def _fix_for(cause: str, fixes: dict[str, str]) -> str | None:
    return next((fix for words, fix in fixes.items() if re.search(words, cause)), None)
