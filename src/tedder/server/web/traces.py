"""How answers came about."""

from typing import Any

from fastapi import APIRouter

from tedder.server.visitor import Visiting

routes = APIRouter(prefix="/api")

TRACES_LISTED = 100


@routes.get("/traces")
def traces(visitor: Visiting) -> Any:
    return visitor.tedder.turns(TRACES_LISTED)
