"""Access tokens. Only a digest of each is stored; a token is random enough to need no salt."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Row, insert, select, update

from tedder.core.errors import UsageError
from tedder.core.scope import Scope
from tedder.store.database import Database
from tedder.store.schema import tokens


@dataclass(frozen=True)
class Token:
    id: int
    user: str
    admin: bool
    channels: list[str]
    """Those in which it may act."""
    created: str
    revoked: str | None
    token: str | None = None
    """Known only when it is made."""


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, user: str, *, admin: bool = False, channels: Sequence[str] = ()) -> Token:
        for channel in (None, *channels):
            Scope(user, channel)
        secret = f"tdr_{secrets.token_urlsafe(32)}"
        values = {"user_name": user, "is_admin": admin, "channels": list(channels), "created": _now()}
        with self._database.write("tokens") as connection:
            return _token(
                connection.execute(insert(tokens).values(digest=_digest(secret), **values).returning(tokens)).one(),
                secret,
            )

    def list(self) -> Sequence[Token]:
        with self._database.read() as connection:
            return [_token(row) for row in connection.execute(select(tokens).order_by(tokens.c.id))]

    def revoke(self, token_id: int) -> Token:
        revoking = update(tokens).where(tokens.c.id == min(abs(token_id), 2**31 - 1)).values(revoked=_now())
        with self._database.write("tokens") as connection:
            row = connection.execute(revoking.returning(tokens)).first() if token_id > 0 else None
        if row is None:
            raise UsageError(f"There is no token {token_id}. `tedder token list` shows their ids.")
        return _token(row)

    def find(self, secret: str) -> Token | None:
        query = select(tokens).where(tokens.c.digest == _digest(secret), tokens.c.revoked.is_(None))
        with self._database.read() as connection:
            row = connection.execute(query).first()
        return _token(row) if row else None

    def exist(self) -> bool:
        """Revoked ones count, or revoking the last would open the server to all."""
        with self._database.read() as connection:
            return connection.scalar(select(tokens.c.id).limit(1)) is not None


def _token(row: Row[Any], secret: str | None = None) -> Token:
    return Token(row.id, row.user_name, row.is_admin, row.channels, row.created, row.revoked, secret)


def _digest(secret: str) -> bytes:
    return hashlib.sha256(secret.encode("utf-8", "replace")).digest()


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
