"""Access tokens, and the browsers that are signed in with them. Only digests are stored, and need no salt."""

import hashlib
import secrets
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from tedder.core import advice
from tedder.core.errors import UsageError
from tedder.core.scope import Scope
from tedder.store.database import Database
from tedder.store.schema import sessions, tokens

PREFIX = "tdr_"
SESSION_SECONDS = 30 * 86_400
LINK_SECONDS = 3600
REVOKED = f"This user's access is revoked. {advice.NEW_TOKEN}"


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
            if Scope(user, channel).is_guest:
                raise UsageError("A name that ends in [via:NAME] is that of a person behind a token. Choose another.")
        secret = f"{PREFIX}{secrets.token_urlsafe(32)}"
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
        """Its browsers are signed out. If it was its user's last, their jobs stop."""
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
        return _token(row) if row and not Scope(row.user_name).is_guest else None

    def revoked_among(self, scopes: Collection[Scope]) -> set[Scope]:
        """Those for which ``is_revoked`` holds."""
        with self._database.read() as connection:
            doubtful = set(connection.scalars(select(tokens.c.user_name).where(tokens.c.revoked.is_not(None))))
            return {scope for scope in scopes if scope.host.user in doubtful and is_revoked(connection, scope)}


class Sessions:
    """A browser holds a secret of its own in place of the token, so that signing out can end it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def begin(self, token: Token, *, is_link: bool = False) -> str:
        """Returns the secret: a cookie's, or that of a link which signs in once."""
        secret, now = secrets.token_urlsafe(32), time.time()
        expires = now + (LINK_SECONDS if is_link else SESSION_SECONDS)
        with self._database.write("sessions") as connection:
            connection.execute(delete(sessions).where(sessions.c.expires <= now))
            connection.execute(
                insert(sessions).values(digest=_digest(secret), token=token.id, is_link=is_link, expires=expires)
            )
        return secret

    def find(self, secret: str) -> Token | None:
        with self._database.read() as connection:
            return _of_session(connection, secret, is_link=False)

    def redeem(self, link: str) -> Token | None:
        """Only the first caller gets the token."""
        with self._database.write("sessions") as connection:
            if token := _of_session(connection, link, is_link=True):
                connection.execute(delete(sessions).where(sessions.c.digest == _digest(link)))
        return token

    def end(self, secret: str) -> None:
        if self.find(secret):
            with self._database.write("sessions") as connection:
                connection.execute(delete(sessions).where(sessions.c.digest == _digest(secret)))


def is_revoked(connection: Connection, scope: Scope) -> bool:
    """Whether tokens once let its host act there, and none does now. Someone who never had one is not revoked."""
    rows = connection.execute(select(tokens).where(tokens.c.user_name == scope.host.user))
    fitting = [row for row in rows if scope.channel is None or scope.channel in row.channels]
    return bool(fitting) and all(row.revoked for row in fitting)


def _of_session(connection: Connection, secret: str, is_link: bool) -> Token | None:
    live = (sessions.c.expires > time.time()) & tokens.c.revoked.is_(None)
    query = select(tokens).join(sessions).where(sessions.c.digest == _digest(secret), sessions.c.is_link == is_link)
    row = connection.execute(query.where(live)).first()
    return _token(row) if row else None


def _token(row: Row[Any], secret: str | None = None) -> Token:
    return Token(row.id, row.user_name, row.is_admin, row.channels, row.created, row.revoked, secret)


def _digest(secret: str) -> bytes:
    return hashlib.sha256(secret.encode("utf-8", "replace")).digest()


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
