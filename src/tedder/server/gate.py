"""Every request passes here: its Host and Origin, its token, its rate and size, and its line in the log."""

import asyncio
import math
import secrets
import time
from urllib.parse import quote, unquote, urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import cookie_parser
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Send
from starlette.types import Scope as Connection

from tedder.core.advice import CHANNEL_TOKEN
from tedder.core.errors import TedderError, UsageError
from tedder.core.scope import Scope
from tedder.documents.limits import MEGABYTE
from tedder.server.errors import ApiError
from tedder.server.logs import log, note
from tedder.server.visitor import Site, Visitor
from tedder.store.tokens import PREFIX

LOOPBACK = ("localhost", "127.0.0.1", "::1")
SIGN_IN = "/signin"
OPEN_PATHS = ("/health", SIGN_IN, f"{SIGN_IN}/user", "/assets/app.css", "/assets/signin.js", "/assets/icon.svg")
COOKIE = "tedder_token"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
UPLOAD_PATH = "/v1/files"
LARGEST_BODY_MB = 4
FORM_BYTES = 10_000
CHANNEL_HEADER = "Tedder-Channel"
USER_HEADER = "Tedder-User"
"""Whom a page of the web app was drawn for. Its tab shares the cookie with others, where someone else may sign in."""
HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
    "openai-poll-after-ms": "200",
}


class Rates:
    """A bucket for each user, which holds a minute's requests."""

    def __init__(self, per_minute: int) -> None:
        self._most, self._buckets = per_minute, dict[str, tuple[float, float]]()

    def take(self, user: str) -> None:
        now = time.monotonic()
        left, then = self._buckets.get(user, (self._most, now))
        left = min(self._most, left + (now - then) * self._most / 60)
        if self._most and left < 1:
            message = f"The limit is {self._most:,} requests a minute. Wait, or have server_rate raised."
            raise ApiError(
                429, message, code="rate_limit_exceeded", retry_after=math.ceil((1 - left) * 60 / self._most)
            )
        self._buckets[user] = left - 1, now


class Gate:
    def __init__(self, app: ASGIApp, site: Site, is_local: bool, is_open: bool = False) -> None:
        settings = site.tedder.settings
        self._app, self._site, self._rates = app, site, Rates(settings.server_rate)
        self._hosts = {each.strip("[]") for each in settings.server_hosts.lower().replace(",", " ").split()}
        self._is_local, self._is_open = is_local, is_open
        if is_open and (self._hosts or not is_local):  # Behind a proxy, a loopback address is no protection.
            raise UsageError("--open would make everyone on the network an admin. Leave out --host and server_hosts.")

    async def __call__(self, connection: Connection, receive: Receive, send: Send) -> None:
        if connection["type"] != "http":
            return await self._app(connection, receive, send)
        start, name, status = time.perf_counter(), f"req_{secrets.token_hex(8)}", 0

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(HEADERS | {"x-request-id": name})
                MutableHeaders(scope=message).setdefault("Content-Security-Policy", POLICY)
            await send(message)

        try:
            await self._app(connection, await self._admitted(connection, receive), sending)
        except Exception as error:
            if not isinstance(error, TedderError):
                log.exception("request failed", extra={"fields": {"id": name}})
            if not status:
                await _refusal(ApiError.of(error), connection)(connection, receive, sending)
        if connection["path"] not in OPEN_PATHS:
            # The route and not the path, in which a caller may have put anything.
            route, visitor = getattr(connection.get("route"), "path", None), connection.get("visitor")
            taken = round(1000 * (time.perf_counter() - start))
            note(
                "request",
                id=name,
                method=connection["method"],
                route=route,
                status=status,
                ms=taken,
                user=visitor and visitor.scope.user,
            )
        return None

    async def _admitted(self, connection: Connection, receive: Receive) -> Receive:
        headers = Headers(scope=connection)
        self._check_place(headers)
        connection["site"] = self._site
        if connection["path"] not in OPEN_PATHS:
            visitor = connection["visitor"] = await asyncio.to_thread(self._visitor, headers)
            if USER_HEADER in headers and unquote(headers[USER_HEADER]) != visitor.scope.user:
                raise ApiError(401, "Someone else has signed in since. Reload the page.", code="other_user")
            self._rates.take(visitor.scope.user)
        is_upload = connection["path"].rstrip("/") == UPLOAD_PATH
        return _limited(receive, headers, self._site.tedder.settings.max_file_mb if is_upload else LARGEST_BODY_MB)

    def _check_place(self, headers: Headers) -> None:
        """Without this, any web page could reach a server on loopback, by its address or by a name of its own."""
        given, origin = headers.get("host", "").lower(), headers.get("origin")
        if (self._is_local or self._hosts) and _host_of(f"//{given}") not in (*LOOPBACK, *self._hosts):
            raise ApiError(403, "This server is not known by that host name. Add it to the setting server_hosts.")
        if origin is not None and origin.lower().partition("://")[2] != given and _host_of(origin) not in self._hosts:
            raise ApiError(403, "Pages of another origin may not call this server. Call it from a program.")

    def _visitor(self, headers: Headers) -> Visitor:
        tedder, channel = self._site.tedder, unquote(headers[CHANNEL_HEADER]) if CHANNEL_HEADER in headers else None
        kind, _, secret = headers.get("authorization", "").partition(" ")
        if kind.lower() == "bearer":
            token = tedder.tokens.find(secret.strip())
        else:
            token = self._site.sessions.find(cookie_parser(headers.get("cookie", "")).get(COOKIE, ""))
        # OpenAI's clients insist on some key. A token that was revoked must not become the admin.
        if token is None and self._is_open and not secret.strip().startswith(PREFIX):
            return Visitor(self._site, Scope(tedder.scope.user, channel), is_admin=True)
        if token is None:
            advice = "Send Authorization: Bearer with one from `tedder token create --user NAME`."
            raise ApiError(401, f"The token is missing, wrong or revoked. {advice}", code="invalid_api_key")
        if channel is not None and channel not in token.channels:
            raise ApiError(403, f"This token may not act in that channel. {CHANNEL_TOKEN}")
        return Visitor(self._site, Scope(token.user, channel), token.admin)


def _refusal(error: ApiError, connection: Connection) -> Response:
    """A browser that follows a link is sent to sign in, and from there on. It keeps the hash by itself."""
    wants_page = connection["method"] == "GET" and "text/html" in Headers(scope=connection).get("accept", "")
    if error.status != 401 or not wants_page:
        return (error.for_the_web() if connection["path"].startswith("/api/") else error).response()
    wanted = "?".join(filter(None, [quote(connection["path"]), connection["query_string"].decode("latin-1")]))
    return RedirectResponse(f"{SIGN_IN}?next={quote(wanted)}", 303)


def _host_of(url: str) -> str | None:
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    return None if "@" in parts.netloc else parts.hostname


def _limited(receive: Receive, headers: Headers, megabytes: int) -> Receive:
    """Refused at once if the length says so, and otherwise as soon as it is passed."""
    message = f"The request is over the limit of {megabytes} MB. Send less."
    most = megabytes * MEGABYTE + FORM_BYTES
    size = 0
    if (length := headers.get("content-length", "")).isdecimal() and int(length[:30]) > most:
        raise ApiError(413, message)

    async def receiving() -> Message:
        nonlocal size
        received = await receive()
        if (size := size + len(received.get("body", b""))) > most:
            raise HTTPException(413, message)  # The framework turns any other error here into a 400.
        return received

    return receiving
