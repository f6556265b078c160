"""What the parts of one run share: its budget, its connections, its cache and the local models."""

import asyncio
import threading
from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from tedder.core.async_bridge import Batcher
from tedder.core.limits import Limits
from tedder.core.progress import Progress
from tedder.core.scope import Scope
from tedder.core.settings import Settings
from tedder.core.trace import Trace
from tedder.models.budget import Budget
from tedder.models.builtin.files import prepared
from tedder.store.eval_runs import CacheRow, ResultRow
from tedder.store.store import Store

if TYPE_CHECKING:
    from tedder.models.local import LocalModels
    from tedder.models.remote.client import Call
    from tedder.models.remote.model import Model

T = TypeVar("T")


class Bench:
    """Use it as ``async with``, in one loop."""

    def __init__(
        self, store: Store, settings: Settings, scope: Scope, limits: Limits, progress: Progress, use_cache: bool = True
    ) -> None:
        self.store, self.settings, self.scope = store, settings, scope
        self.progress, self.use_cache = progress, use_cache
        self.budget = Budget(store.ledger, settings, scope.user, "eval", limits, "this run")
        self.run_id: str | None = None
        """Set once a run is under way."""
        self.closing = AsyncExitStack()
        self.journal = Batcher[ResultRow | CacheRow, None](store.eval_runs.append)
        self._models: dict[tuple[str, str], Model] = {}
        self._fetched: dict[str, Any] = {}

    async def __aenter__(self) -> "Bench":
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            await self.journal.drain()
        finally:
            await self.closing.aclose()

    @cached_property
    def local(self) -> "LocalModels":
        from tedder.models.local import LocalModels

        return LocalModels(self.settings, self.progress)

    def notes(self) -> list[str]:
        problems = self.local.problems if "local" in vars(self) else {}
        return [f"The checks went without the {role}, and judge less well. {why}" for role, why in problems.items()]

    def settings_for(self, model: str, url: str | None) -> Settings:
        """The configured URL and key serve another model only if it has the same provider."""
        own = self.settings
        is_same = own.model == "none" or own.model.partition(":")[0] == model.partition(":")[0]
        url = url or (own.base_url if is_same else "")
        keeps_key = url == own.base_url or not own.base_url
        return own.changed(model=model, base_url=url, api_key=own.api_key if is_same and keeps_key else "")

    async def model(self, name: str, url: str | None = None, **changes: Any) -> "Model":
        from tedder.models.language_model import language_model

        key = name, f"{url} {changes}"
        if key not in self._models:
            settings = self.settings_for(name, url).changed(**changes)
            if settings.has_built_in_model:  # A first download is not a part of any case's time.
                prepared(settings, self.progress)
            model = self._models[key] = language_model(settings, self.progress)
            model.client.require_price(self.call("").budget)
            await self.closing.enter_async_context(model.connected())
        return self._models[key]

    def call(self, purpose: str) -> "Call":
        """Within the limits of one answer, and of the run."""
        from tedder.models.remote.client import Call

        return Call(self._budget_of_a_call.fresh(), Trace(purpose), purpose)

    @cached_property
    def _budget_of_a_call(self) -> Budget:
        """The default on tokens is there to end a loop of tools. Here it would only refuse a prompt that is meant."""
        limits = self.settings.limits("max")
        limits = replace(limits, tokens=None) if limits.tokens == Settings.max_tokens else limits
        return Budget(self.store.ledger, self.settings, self.scope.user, "eval", limits).under(self.budget)

    def fetch_ahead(self, keys: Iterable[str]) -> None:
        if self.use_cache:
            wanted = list(keys)
            self._fetched |= dict.fromkeys(wanted) | self.store.eval_runs.cached(self.scope, wanted)

    def recall(self, key: str) -> Any:
        if self.use_cache and key not in self._fetched:
            self.fetch_ahead([key])
        return self._fetched.pop(key, None)

    def remember(self, key: str, data: Any) -> None:
        """It is stored with the next result."""
        if self.use_cache:
            self.journal.submit(CacheRow(self.scope.owner, key, data)).add_done_callback(_heed)


def _heed(future: asyncio.Future[None]) -> None:
    """A store that cannot be written fails the result too, which reports it."""
    if not future.cancelled():
        future.exception()


async def in_thread(work: Callable[..., T], *arguments: Any, **named: Any) -> T:
    """Unlike the loop's own threads, this one is not waited for after Ctrl-C or a timeout."""
    loop = asyncio.get_running_loop()
    # The error travels as a result, since a future refuses StopIteration and logs an error that nobody awaits.
    future: asyncio.Future[tuple[Any, Exception | None]] = loop.create_future()

    def deliver(result: Any, error: Exception | None) -> None:
        if not future.done():
            future.set_result((result, error))

    def run() -> None:
        result, failure = None, None
        try:
            result = work(*arguments, **named)
        except BaseException as error:
            failure = error if isinstance(error, Exception) else RuntimeError(repr(error))
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(deliver, result, failure)

    threading.Thread(target=run, daemon=True).start()
    result: T
    result, error = await future
    if error:
        raise error
    return result
