"""Who is calling, and what the server holds for them."""

import asyncio
import os
import secrets
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from fastapi import Depends, Request

from tedder.app import Tedder
from tedder.core import advice
from tedder.core.errors import StoreError
from tedder.core.scope import Scope
from tedder.jobs.times.zones import is_zone
from tedder.server.children import Task
from tedder.server.engine import FAREWELL_SECONDS, Engine
from tedder.server.errors import ApiError, missing
from tedder.server.tasks import OnDraft
from tedder.store.objects import Data, Objects
from tedder.store.schedules import StoredSchedule
from tedder.store.tokens import Sessions

ALIVE_SECONDS = 15
ZONE_HEADER = "Tedder-Zone"


@dataclass
class Site:
    """What all requests share."""

    tedder: Tedder
    engine: Engine = field(init=False)
    work: dict[str, asyncio.Task[None]] = field(default_factory=dict)
    """Runs and responses under way, by id. They go on if their caller hangs up."""
    askers: dict[asyncio.Task[None], Scope] = field(default_factory=dict)
    deleted: dict[tuple[Scope, int], StoredSchedule] = field(default_factory=dict)
    """Schedules whose deletion can still be undone. They are not stored, so that nothing of them stays."""
    mark: str = field(default_factory=lambda: f"{os.getpid()} {secrets.token_hex(4)}")
    """Tells this server's work from that of one before it."""

    @property
    def sessions(self) -> Sessions:
        return Sessions(self.tedder.objects.database)

    def start(self, name: str, scope: Scope, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = self.work[name] = asyncio.create_task(work)
        self.askers[task] = scope
        task.add_done_callback(self.askers.pop)
        task.add_done_callback(lambda _: self.work.pop(name) if self.work.get(name) is task else None)
        return task

    async def stop_revoked(self) -> None:
        """A token may be revoked by any process, so this is looked for."""
        if self.askers:
            revoked = await asyncio.to_thread(self.tedder.tokens.revoked_among, set(self.askers.values()))
            for task in [task for task, asker in self.askers.items() if asker in revoked and not task.cancelling()]:
                task.cancel()

    async def show_life(self) -> None:
        """So that servers on other machines can tell work that is slow from work whose server has gone."""
        while self.tedder.is_shared:
            await asyncio.sleep(ALIVE_SECONDS / 6)
            if self.work:
                with suppress(StoreError):
                    await asyncio.to_thread(self.tedder.surface("server").keep_alive, list(self.work), ALIVE_SECONDS)

    async def stop(self) -> None:
        """What does not end in time is marked failed."""
        if self.work:
            for task in (await asyncio.wait(self.work.values(), timeout=FAREWELL_SECONDS))[1]:
                task.cancel()
            await asyncio.gather(*self.work.values(), return_exceptions=True)
        await self.engine.stop()


@dataclass(frozen=True)
class Visitor:
    site: Site
    scope: Scope
    is_admin: bool

    @property
    def tedder(self) -> Tedder:
        return self.site.tedder.as_user(self.scope.user, self.scope.channel)

    @property
    def objects(self) -> Objects:
        return self.tedder.objects

    def as_guest(self, name: str | None) -> "Visitor":
        """By the guest's whole name, or with none this visitor."""
        return replace(self, scope=Scope(name, self.scope.channel), is_admin=False) if name else self

    def start(self, name: str, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        return self.site.start(name, self.scope, work)

    async def call(self, task: Task, *arguments: Any, on_draft: OnDraft | None = None) -> Any:
        return await self.site.engine.call(self.scope, task, *arguments, on_draft=on_draft, is_admin=self.is_admin)

    def find(self, kind: str, name: str, parent: str = "") -> Data:
        """Another's object is not told from one that does not exist."""
        if (found := self.objects.get(kind, name, parent)) is None:
            raise missing(kind.replace("_", " ").replace(".", " "), name)
        return found

    def update(self, kind: str, name: str, fields: Data, parent: str = "") -> Data:
        return self.objects.change(kind, name, parent, lambda _: fields) or self.find(kind, name, parent)

    def follow_browser(self, zone: str) -> None:
        """A browser's time zone becomes the user's. One that they name themselves holds until the browser's changes."""
        own = self.site.tedder.as_user(self.scope.user)
        last = own.objects.get("browser", self.scope.user)
        if (last and last["zone"] == zone and own.schedule.schedules.zone(self.scope.user)) or not is_zone(zone):
            return
        own.schedule.set_zone(zone)
        own.objects.add({"object": "browser", "id": self.scope.user, "zone": zone})
        own.objects.change("browser", self.scope.user, "", lambda _: {"zone": zone})

    def require_admin(self, what: str) -> None:
        if not self.is_admin:
            raise ApiError(403, f"Only an admin may {what}. {advice.ADMIN_TOKEN}")


async def _visitor(request: Request) -> Visitor:
    found: Visitor = request.scope["visitor"]
    if zone := request.headers.get(ZONE_HEADER):
        await asyncio.to_thread(found.follow_browser, zone)
    return found


Visiting = Annotated[Visitor, Depends(_visitor)]
