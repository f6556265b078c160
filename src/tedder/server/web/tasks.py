"""What the web app has the answering processes do."""

from functools import reduce
from typing import Any

from tedder.app import Tedder
from tedder.server.errors import ApiError
from tedder.server.tasks import file_id
from tedder.store.source import Source

PAGE = 50

Json = dict[str, Any]


def invoke(tedder: Tedder, _: object, method: str, *arguments: Any) -> Any:
    """A method that may need the embedder. Its name comes from a route, and never from a caller."""
    found: Any = reduce(getattr, method.split("."), tedder)
    return found(*arguments)


def source_by(tedder: Tedder, key: str) -> Source:
    """The key is a citation's file id, or ``source-`` and an id."""
    for each in tedder.files():
        if key in (file_id(each), f"source-{each.id}"):
            return each
    raise ApiError(404, "That source was replaced or removed. Ask again for a fresh citation.", code="not_found")
