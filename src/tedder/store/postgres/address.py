"""Read a database's URL. No message repeats it, since any part of a mistyped one may be the password."""

import re
from dataclasses import dataclass, field
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from tedder.core.errors import UsageError
from tedder.core.regex import regex

_URL = regex(r"postgres(?:ql)?(?:\+\w+)?://((?:[^@/?]*@)?[^@]*)")
_DEFAULTS = {
    "application_name": "tedder",
    "connect_timeout": "10",
    # Without these, a machine that vanishes is waited for for hours.
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
}
_MALFORMED = (
    "database_url is no PostgreSQL URL. Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
    "with any @ / ? or % in the password as %40 %2F %3F or %25."
)


@dataclass(frozen=True)
class Address:
    name: str
    """For messages."""
    options: dict[str, Any] = field(repr=False)

    @classmethod
    def of(cls, url: str) -> "Address":
        found = _URL.fullmatch(url)
        try:
            given = conninfo_to_dict(f"postgresql://{found[1]}") if found else None
        except (psycopg.Error, UnicodeError):
            given = None
        if given is None or not re.fullmatch(r"[\d,]*", port := str(given.get("port", ""))):
            raise UsageError(_MALFORMED)
        place = f"{given.get('host', 'localhost')}{f':{port}' if port else ''}"
        name = f"the database {given.get('dbname') or given.get('user', '')} at {place}".replace("  ", " ")
        return cls(name, _DEFAULTS | given | {"client_encoding": "utf8", "autocommit": True})
