"""The routes that are Tedder's own: health, traces, usage and tokens."""

from typing import Any

from fastapi import APIRouter
from pydantic import Field

from tedder.core.errors import UsageError
from tedder.server.errors import missing
from tedder.server.openai.bodies import Body
from tedder.server.tasks import without_locations
from tedder.server.visitor import Visiting
from tedder.store.exchanges import Exchanges

routes = APIRouter()


class NewToken(Body):
    user: str = Field(max_length=200)
    admin: bool = False
    channels: list[str] = Field(default=[], max_length=100)


@routes.get("/health")
async def health() -> dict[str, str]:
    return {"status": "ok"}


@routes.get("/api/traces/{trace_id}", response_model=None)
def trace(trace_id: str, visitor: Visiting) -> Any:
    asker = visitor.as_guest(Exchanges(visitor.objects.database).guest_of(visitor.scope, trace_id))
    try:
        return without_locations(vars(asker.tedder.trace(trace_id)), visitor.tedder)
    except UsageError as error:
        raise missing("trace", trace_id) from error


@routes.get("/api/usage", response_model=None)
def usage(visitor: Visiting, days: int = 30, everyone: bool = False) -> Any:
    if everyone:
        visitor.require_admin("see everyone's usage")
    return visitor.tedder.usage(days=days, everyone=everyone)


@routes.get("/api/tokens", response_model=None)
def list_tokens(visitor: Visiting) -> Any:
    visitor.require_admin("list tokens")
    return {"tokens": visitor.tedder.tokens.list()}


@routes.post("/api/tokens", response_model=None)
def create_token(body: NewToken, visitor: Visiting) -> Any:
    visitor.require_admin("make tokens")
    return visitor.tedder.tokens.create(body.user, admin=body.admin, channels=body.channels)


@routes.delete("/api/tokens/{token_id}", response_model=None)
def revoke_token(token_id: int, visitor: Visiting) -> Any:
    visitor.require_admin("revoke tokens")
    return visitor.tedder.tokens.revoke(token_id)
