"""The pages, their assets, and signing in."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.responses import FileResponse, RedirectResponse

from tedder.server.errors import ApiError, missing
from tedder.server.gate import COOKIE, SIGN_IN
from tedder.server.openai.bodies import Body
from tedder.server.visitor import Site, Visiting
from tedder.store.tokens import SESSION_SECONDS, Token

routes = APIRouter()

ASSETS = {each.name: each for each in Path(__file__).with_name("assets").iterdir()}
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}


class SignIn(Body):
    token: str


@routes.get("/")
async def index() -> Response:
    return await asset("index.html")


@routes.get("/signin")
def sign_in_page(request: Request, link: str = "") -> Response:
    """A link signs in once. A browser that it has signed in already is let through."""
    if not link:
        return FileResponse(ASSETS["signin.html"], media_type=TYPES[".html"])
    sessions, response = _site(request).sessions, RedirectResponse("/", 303)
    if token := sessions.redeem(link):
        _begin_session(token, request, response)
    elif not sessions.find(_cookie(request)):
        return RedirectResponse(f"{SIGN_IN}?spent", 303)
    return response


@routes.get("/signin/user")
def signed_in_user(request: Request) -> dict[str, str | None]:
    """A link from another site brings no cookie, so the sign-in page asks whether there is one."""
    token = _site(request).sessions.find(_cookie(request))
    return {"user": token.user if token else None}


@routes.get("/assets/{name}")
async def asset(name: str) -> Response:
    if name not in ASSETS:
        raise missing("asset", name)
    return FileResponse(ASSETS[name], media_type=TYPES[ASSETS[name].suffix])  # Windows may know other types.


@routes.post("/signin")
def sign_in(body: SignIn, request: Request, response: Response) -> dict[str, str]:
    token = _site(request).tedder.tokens.find(body.token.strip())
    if token is None:
        raise ApiError(401, "That token is wrong or revoked. Ask whoever runs this server for a new one.")
    _begin_session(token, request, response)
    return {"user": token.user}


@routes.delete("/signin")
def sign_out(request: Request, response: Response) -> dict[str, str]:
    _site(request).sessions.end(_cookie(request))
    response.delete_cookie(COOKIE)
    return {}


@routes.get("/api/me")
def me(request: Request, visitor: Visiting) -> dict[str, Any]:
    tedder = visitor.tedder
    token = visitor.site.sessions.find(_cookie(request))
    about = {
        "user": visitor.scope.user,
        "admin": visitor.is_admin,
        "model": tedder.settings.model,
        "largest_mb": tedder.settings.max_file_mb,
    }
    return about | {
        "signed_in": token is not None,
        "channels": token.channels if token else [],
        "zone": tedder.schedule.zone().key,
    }


def _begin_session(token: Token, request: Request, response: Response) -> None:
    """In place of the browser's last one, in a cookie that scripts cannot read."""
    sessions = _site(request).sessions
    sessions.end(_cookie(request))
    is_secure = request.headers.get("origin", request.url.scheme).startswith("https")
    response.set_cookie(
        COOKIE, sessions.begin(token), SESSION_SECONDS, secure=is_secure, httponly=True, samesite="strict"
    )


def _site(request: Request) -> Site:
    site: Site = request.scope["site"]
    return site


def _cookie(request: Request) -> str:
    return request.cookies.get(COOKIE, "")
