"""The pages, their assets, and signing in."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.responses import FileResponse

from tedder.server.errors import ApiError, missing
from tedder.server.gate import COOKIE
from tedder.server.openai.bodies import Body
from tedder.server.visitor import Visiting

routes = APIRouter()

ASSETS = {each.name: each for each in Path(__file__).with_name("assets").iterdir()}
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}
SIGNED_IN_SECONDS = 30 * 86_400


class SignIn(Body):
    token: str


@routes.get("/")
async def index() -> Response:
    return await asset("index.html")


@routes.get("/signin")
async def sign_in_page() -> Response:
    return await asset("signin.html")


@routes.get("/assets/{name}")
async def asset(name: str) -> Response:
    if name not in ASSETS:
        raise missing("asset", name)
    return FileResponse(ASSETS[name], media_type=TYPES[ASSETS[name].suffix])  # Windows may know other types.


@routes.post("/signin")
def sign_in(body: SignIn, request: Request, response: Response) -> dict[str, str]:
    """The token goes into a cookie that scripts cannot read."""
    token = request.scope["site"].tedder.tokens.find(body.token.strip())
    if token is None:
        raise ApiError(401, "That token is wrong or revoked. Ask whoever runs this server for a new one.")
    is_secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(
        COOKIE, body.token.strip(), SIGNED_IN_SECONDS, secure=is_secure, httponly=True, samesite="strict"
    )
    return {"user": token.user}


@routes.delete("/signin")
async def sign_out(response: Response) -> dict[str, str]:
    response.delete_cookie(COOKIE)
    return {}


@routes.get("/api/me")
def me(request: Request, visitor: Visiting) -> dict[str, Any]:
    tedder = visitor.tedder
    token = tedder.tokens.find(request.cookies.get(COOKIE, ""))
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
