"""``/vector_stores``. Each is a collection, and a collection's name serves in its place when searching."""

import asyncio
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from fastapi import APIRouter
from pydantic import Field

from tedder.app.uploads import INDEX_JOB
from tedder.core.scope import TEAM
from tedder.search.results import Match
from tedder.server import tasks
from tedder.server.errors import ApiError, missing
from tedder.server.openai import filters
from tedder.server.openai.bodies import Body, Paging, WithMetadata, deleted, new, page, shown
from tedder.server.openai.erasure import erase
from tedder.server.openai.store_files import (
    MOST_IN_BATCH,
    NewLink,
    activity,
    attach,
    changeable,
    counts,
    detach,
    links,
    use,
)
from tedder.server.visitor import Visiting, Visitor
from tedder.store.objects import Data

routes = APIRouter(prefix="/vector_stores")

INDEX_WAIT_SECONDS = 60
POLL_SECONDS = 0.25
SCORE_SCALE = 4.0
MostResults = Annotated[int, Field(ge=1, le=50)]


class Expiry(Body):
    anchor: Literal["last_active_at"]
    days: int = Field(ge=1, le=365)


class StoreChange(WithMetadata):
    nullable = "expires_after"
    expires_after: Expiry | None = None
    name: str = Field(default="", max_length=256)


class NewStore(StoreChange):
    ignored = "chunking_strategy"
    description: str = Field(default="", max_length=512)
    file_ids: list[str] = Field(default=[], max_length=MOST_IN_BATCH)


class Ranking(Body):
    ignored = "ranker hybrid_search"
    score_threshold: float = Field(default=0, ge=0, le=1)


class Searching(Body):
    ignored = "rewrite_query"
    query: str | Annotated[list[str], Field(min_length=1, max_length=5)]
    filters: Any = None
    max_num_results: MostResults = 10
    ranking_options: Ranking = Ranking()


@dataclass
class Chosen:
    """The sources of some vector stores that pass a filter."""

    sources: set[int] = field(default_factory=set)
    attributes: dict[str, Data] = field(default_factory=dict)
    """By file id."""
    names: dict[str, str] = field(default_factory=dict)
    waiting: int = 0
    failed: int = 0

    def result(self, file_id: str, match: Match) -> Data:
        """Its score is from 0 to 1."""
        score = round(1 / (1 + math.exp(-max(-50, min(50, match.score / SCORE_SCALE)))), 4)
        return {
            "file_id": file_id,
            "filename": self.names.get(file_id, match.source),
            "score": score,
            "attributes": self.attributes.get(file_id, {}),
        }


async def choose(
    visitor: Visitor, stores: Sequence[str], given_filter: Any = None, wait: bool = True, attached: Sequence[str] = ()
) -> Chosen:
    """Files that are being indexed are waited for a while, since a count without them would be wrong.

    The filter is not for the ``attached`` stores.
    """
    test = (lambda _: True) if given_filter is None else filters.compiled(given_filter)
    tests = dict.fromkeys(stores, test) | dict.fromkeys(attached, lambda _: True)
    deadline = time.monotonic() + INDEX_WAIT_SECONDS * wait
    while (chosen := await asyncio.to_thread(_chosen, visitor, tests)).waiting and time.monotonic() < deadline:
        await asyncio.sleep(POLL_SECONDS)
    return chosen


def require_store(visitor: Visitor, name: str) -> None:
    if store := visitor.objects.get("vector_store", name):
        use(visitor, store)
    elif not visitor.tedder.files(collection=name):
        raise missing("vector store or collection", name)


@routes.post("")
def create(body: NewStore, visitor: Visiting) -> Data:
    return make(body, visitor, "vs_")


def make(body: NewStore, visitor: Visitor, prefix: str) -> Data:
    is_shared = body.metadata.get("shared") == "team"
    if is_shared:
        visitor.require_admin("share a vector store with the team")
    for name in body.file_ids:
        visitor.find("file", name)
    store = new("vector_store", prefix, **body.model_dump(exclude={"file_ids"}))
    store |= activity(store["expires_after"])
    visitor.objects.add(store, owner=(owner := TEAM if is_shared else visitor.scope.owner))
    attach(visitor, store | {"_owner": owner}, [NewLink(file_id=each) for each in body.file_ids])
    return _shown(visitor, store)


@routes.get("")
def list_stores(visitor: Visiting, paging: Paging) -> Data:
    return page(visitor, "vector_store", paging, show=lambda each: _shown(visitor, each))


@routes.get("/{store_id}")
def retrieve(store_id: str, visitor: Visiting) -> Data:
    return _shown(visitor, visitor.find("vector_store", store_id))


@routes.post("/{store_id}")
def update(store_id: str, body: StoreChange, visitor: Visiting) -> Data:
    store, fields = changeable(visitor, store_id), body.given()
    is_shared = store["_owner"] == TEAM
    if "metadata" in fields and (body.metadata.get("shared") == "team") != is_shared:
        raise ApiError(
            400, "Whether a store is shared is settled when it is made. Keep that, or make another.", "metadata"
        )
    if "expires_after" in fields:
        use(visitor, store)
        fields |= activity(fields["expires_after"])
    return _shown(visitor, visitor.update("vector_store", store_id, fields))


@routes.delete("/{store_id}")
def delete(store_id: str, visitor: Visiting) -> Data:
    store = changeable(visitor, store_id)
    empty(visitor, store_id)
    erase(visitor, store)
    return deleted(store)


def empty(visitor: Visitor, store_id: str) -> None:
    """Its files stay, but not their sources here, even those whose link a killed server had removed."""
    detach(visitor, store_id, links(visitor, store_id))
    if left := visitor.tedder.files(collection=store_id):
        visitor.tedder.remove_at(store_id, {each.location for each in left})


@routes.post("/{store_id}/search")
async def search(store_id: str, body: Searching, visitor: Visiting) -> Data:
    chosen = await choose(visitor, [store_id], body.filters, wait=False)
    queries = [body.query] if isinstance(body.query, str) else body.query
    found = await visitor.call(tasks.search, queries, body.max_num_results, frozenset(chosen.sources))
    results: list[Data] = [
        chosen.result(name, match) | {"content": [{"type": "text", "text": match.text}]} for name, match in found
    ]
    data = [each for each in results if each["score"] >= body.ranking_options.score_threshold]
    return {
        "object": "vector_store.search_results.page",
        "search_query": queries,
        "data": data,
        "has_more": False,
        "next_page": None,
    }


def _shown(visitor: Visitor, store: Data) -> Data:
    found = links(visitor, store["id"])
    states, size = counts(found), sum(each["usage_bytes"] for each in found)
    status = "in_progress" if states["in_progress"] else "completed"
    return {"status": status, "last_active_at": None} | shown(store) | {"file_counts": states, "usage_bytes": size}


def _chosen(visitor: Visitor, tests: dict[str, filters.Test]) -> Chosen:
    chosen = Chosen(waiting=0 if tests else visitor.tedder.jobs_under_way(INDEX_JOB))
    for name, test in tests.items():
        require_store(visitor, name)
        if visitor.objects.get("vector_store", name) is None:
            chosen.sources |= {each.id for each in visitor.tedder.files(collection=name) if test({})}
        for link in (each for each in links(visitor, name) if test(each["attributes"])):
            chosen.waiting += link["status"] == "in_progress"
            chosen.failed += link["status"] == "failed"
            chosen.names[link["id"]] = link["_file"]["filename"]
            # The same file in two stores would be counted twice.
            if link["status"] == "completed" and link["id"] not in chosen.attributes:
                chosen.sources.add(link["_source"])
                chosen.attributes[link["id"]] = link["attributes"]
    return chosen
