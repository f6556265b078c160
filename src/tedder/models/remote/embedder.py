"""Vectors from an embeddings API, in place of the local embedder's."""

from collections.abc import Sequence
from functools import partial

import aiohttp
import numpy as np

from tedder.core.async_bridge import wait_for
from tedder.core.progress import Progress
from tedder.core.settings import Settings
from tedder.core.trace import Step, Trace
from tedder.models.budget import Budget
from tedder.models.embedder import unit_length
from tedder.models.prices import given_price, listed
from tedder.models.remote.client import Call, Client, Tokens, checked_json, whole_body
from tedder.models.remote.endpoint import Endpoint
from tedder.models.remote.wire import count
from tedder.models.tokens import most_tokens
from tedder.models.weights import Floats

MARKER_TOKENS = 4


class RemoteEmbedder:
    """It serves one request to Tedder, whose budget it spends."""

    def __init__(self, settings: Settings, budget: Budget, trace: Trace | None, progress: Progress) -> None:
        self.name = settings.remote_embedder
        given = settings.remote_embedder_url, settings.remote_embedder_key
        endpoint = Endpoint.of(self.name, *given, "TEDDER_REMOTE_EMBEDDER_KEY")
        price = given_price(settings.price, endpoint.label, endpoint.name)
        if price is None and endpoint.provider != "ollama":
            price = listed(endpoint.provider, endpoint.name, endpoint.url)[0]
        self._client = Client(endpoint, price, settings, progress)
        self._budget, self._trace = budget, trace

    def embed(self, texts: Sequence[str]) -> Floats:
        """One vector of length 1 for each text."""
        return wait_for(self._embed(texts))

    async def _embed(self, texts: Sequence[str]) -> Floats:
        endpoint = self._client.endpoint
        body = {"model": endpoint.name, "input": list(texts)}
        worst = Tokens(sum(most_tokens(text) + MARKER_TOKENS for text in texts), 0)
        path = ("/v1" if endpoint.protocol == "ollama" else "") + "/embeddings"
        call = Call(self._budget, self._trace or Trace(""), "embed")
        async with self._client.connected():
            return await self._client.send(path, lambda: (body, worst), partial(_read, len(texts), worst), call)


async def _read(wanted: int, worst: Tokens, response: aiohttp.ClientResponse, step: Step) -> tuple[Floats, Tokens]:
    data = checked_json(await whole_body(response))
    rows = sorted(data["data"], key=lambda row: row.get("index", 0))
    vectors = np.array([row["embedding"] for row in rows], np.float32)
    if vectors.ndim != 2 or len(vectors) != wanted or not vectors.size or not np.isfinite(vectors).all():
        raise ValueError
    step["reply"] = f"{wanted} of {vectors.shape[1]} dimensions"
    return unit_length(vectors), Tokens(count((data.get("usage") or {}).get("prompt_tokens")) or worst.input, 0)
