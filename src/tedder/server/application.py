"""Put the routes together, and serve them."""

import asyncio
import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from ipaddress import ip_address
from typing import Any, NamedTuple

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from mcp.server.transport_security import TransportSecuritySettings
from starlette.exceptions import HTTPException
from starlette.responses import Response

from tedder.app import Tedder
from tedder.core.errors import TedderError, UsageError
from tedder.server import own_routes
from tedder.server.engine import FAREWELL_SECONDS, Engine
from tedder.server.errors import ApiError
from tedder.server.gate import SIGN_IN, Gate
from tedder.server.logs import note, note_failure, start_logging
from tedder.server.mcp_tools import mcp_server
from tedder.server.openai import assistants, chat, conversations, files, responses, runs, store_files, stores
from tedder.server.openai.expiry import expire
from tedder.server.visitor import Site
from tedder.server.web import (
    answers,
    chats,
    evals,
    pages,
    personal,
    rows,
    sources,
    table_edits,
    traces,
    uploads,
    usage,
    viewer,
)

SWITCH_SECONDS = 0.0005
"""How long a thread that reads the store may keep the event loop waiting."""
UPKEEP_SECONDS = 1
ROUTERS = [
    ("", module.routes) for module in (own_routes, pages, sources, answers, chats, rows, traces, usage, evals, personal)
]
ROUTERS += [("", module.routes) for module in (uploads, viewer, table_edits)]
# Runs come before threads, whose ids would match "runs".
ROUTERS += [
    ("/v1", each.routes) for each in (chat, responses, conversations, files, stores, store_files, runs, assistants)
]


class Entrance(NamedTuple):
    url: str
    link: str | None = None
    """It signs a browser in as the user who started the server. An open server needs none."""
    token: str | None = None
    """That user's, if it had to be made."""


def serve(
    tedder: Tedder, host: str, port: int, on_listening: Callable[[Entrance], None], *, is_open: bool = False
) -> None:
    """Until SIGINT or SIGTERM. If it is open, a caller with no token is the user who started it, and an admin."""
    listener = _listening(host, port)
    address, port = listener.getsockname()[:2]
    start_logging()
    sys.setswitchinterval(SWITCH_SECONDS)
    tedder.tools()  # A plug-in that cannot be loaded is named now, and not at every question.
    site = Site(tedder)
    gate = Gate(_app(site), site, is_local=ip_address(address).is_loopback, is_open=is_open)
    url = f"http://{f'[{address}]' if ':' in address else address}:{port}"
    note("listening", url=url, access="open on loopback" if is_open else "by token")
    on_listening(Entrance(url) if is_open else _entrance(site, url))
    for each in (signal.SIGINT, signal.SIGTERM):  # The server raises its signal again once it has ended.
        signal.signal(each, lambda *_: None)
    options: dict[str, Any] = {
        "log_config": None,
        "access_log": False,
        "server_header": False,
        "ws": "none",
        "lifespan": "on",
    }
    uvicorn.Server(
        uvicorn.Config(gate, timeout_graceful_shutdown=FAREWELL_SECONDS, timeout_keep_alive=75, **options)
    ).run([listener])
    note("stopped")


def _entrance(site: Site, url: str) -> Entrance:
    tokens, user = site.tedder.tokens, site.tedder.scope.user
    own = [each for each in tokens.list() if each.user == user and not each.revoked]
    token = max(own, key=lambda each: (each.admin, each.id)) if own else tokens.create(user, admin=True)
    local = url.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
    return Entrance(url, f"{local}{SIGN_IN}?link={site.sessions.begin(token, is_link=True)}", token.token)


async def _upkeep(site: Site) -> None:
    """What no request sets off."""
    try:
        await site.stop_revoked()
        await asyncio.to_thread(expire, site)
    except Exception as error:  # The next round tries again.
        note_failure(error)


async def _keep_up(site: Site) -> None:
    while True:
        await asyncio.sleep(UPKEEP_SECONDS)
        await _upkeep(site)


def _listening(host: str, port: int) -> socket.socket:
    try:
        family, *_, place = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(place, family=family, backlog=1024)
    except (OSError, OverflowError, UnicodeError) as error:
        raise UsageError(f"Cannot listen on {host}:{port}: {error}. Choose another --port or --host.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _app(site: Site) -> FastAPI:
    async def run(context: Any, *call: Any) -> Any:
        return await context.request_context.request.scope["visitor"].call(*call)

    mcp = mcp_server(run)
    checked_by_gate = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    over_http = mcp.streamable_http_app(stateless_http=True, json_response=True, transport_security=checked_by_gate)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        site.engine = Engine(site.tedder.settings)
        await _upkeep(site)  # What expired while no server ran must not answer the first question.
        chores = [asyncio.create_task(site.show_life()), asyncio.create_task(_keep_up(site))]
        try:
            async with mcp.session_manager.run():
                yield
        finally:
            await site.stop()
            for each in chores:
                each.cancel()

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    for prefix, router in ROUTERS:
        app.include_router(router, prefix=prefix)
    app.router.routes.extend(over_http.routes)
    # Any other error is answered too, and then raised again for the gate to log.
    for kind in (TedderError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _refusal)
    return app


async def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        param = ".".join(map(str, first["loc"][1:])) if first["type"] != "json_invalid" else ""
        if first["type"] == "extra_forbidden":
            error = ApiError(
                400, f"Tedder does not support the parameter {param}. Leave it out.", param, "unsupported_parameter"
            )
        else:
            error = ApiError(400, f"{param or 'The body'}: {first['msg']}.", param or None, "invalid_value")
    elif isinstance(error, HTTPException):
        advice = " docs/server.md lists the routes." if error.status_code in (404, 405) else ""
        error = ApiError(error.status_code, f"{error.detail.rstrip('.')}.{advice}")
    told = ApiError.of(error)
    return (told.for_the_web() if request.url.path.startswith("/api/") else told).response()
