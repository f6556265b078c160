"""What the bot does when nobody has addressed it: jobs, deliveries, and speaking unasked."""

import asyncio
import logging
import threading
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord

from tedder.app import Tedder
from tedder.app.initiative import coming_meeting, settled_answer
from tedder.app.surface import Delivery
from tedder.core.answer import Answer
from tedder.core.errors import without_paths
from tedder.discord.messages import send
from tedder.discord.places import Places
from tedder.discord.text import plain, written

log = logging.getLogger(__name__)

POLL_SECONDS = 1.0
MEETING_POLL_SECONDS = 60.0
RETRY_SECONDS = 15.0
MOST_REFUSALS = 3
UNDELIVERED = 'Discord refused a message of your schedule {}. Where you set it, ask me for "my reminder history".'


class Chores:
    def __init__(self, client: discord.Client, tedder: Tedder, places: Places) -> None:
        self._client, self._tedder, self._places, self._surface = client, tedder, places, places.surface
        self._stopped = threading.Event()
        self._tasks: list[asyncio.Task[None]] = []
        self._retry_at: dict[int, float] = {}
        """By run, as are the refusals."""
        self._refusals = Counter[int]()

    def start(self) -> None:
        threading.Thread(target=self._work, daemon=True).start()
        chores = ((self._deliver_all, POLL_SECONDS), (self._post_agendas, MEETING_POLL_SECONDS))
        self._tasks = [asyncio.create_task(self._repeat(*each)) for each in chores]

    def stop(self) -> None:
        self._stopped.set()
        for task in self._tasks:
            task.cancel()

    async def answer_if_settled(self, message: discord.Message, tedder: Tedder, question: str) -> None:
        await self._speak_unasked(message.channel, lambda: settled_answer(tedder, question), message)

    def _work(self) -> None:
        while not self._stopped.wait(POLL_SECONDS):
            try:
                for job in self._tedder.work():
                    log.info("Job %s, %s: %s", job.id, job.kind, job.state)
                    if self._stopped.is_set():
                        return
            except Exception:
                log.exception("The jobs could not be run")
                self._stopped.wait(RETRY_SECONDS)

    async def _repeat(self, chore: Callable[[], Awaitable[None]], seconds: float) -> None:
        await self._client.wait_until_ready()
        while True:
            try:
                await chore()
            except Exception:
                log.exception("A chore failed, and will be tried again")
                await asyncio.sleep(RETRY_SECONDS)
            await asyncio.sleep(seconds)

    async def _deliver_all(self) -> None:
        """One that fails waits for its own next try, and holds up no other."""
        waiting = await asyncio.to_thread(self._surface.deliveries)
        try:
            for each in list(waiting):
                if self._retry_at.get(each.run.id, 0) <= time.monotonic() and await self._is_done_with(each):
                    waiting.remove(each)
                    self._retry_at.pop(each.run.id, None)
                    del self._refusals[each.run.id]
        finally:
            for each in waiting:
                self._surface.give_back(each)

    async def _is_done_with(self, delivery: Delivery) -> bool:
        """Try once. An outage is waited out, but what Discord keeps refusing is given up."""
        run = delivery.run
        try:
            await self._deliver(delivery)
        except Exception as error:
            log.warning(
                "Run %s of schedule %s was not delivered (%r). It is in the history.", run.id, run.schedule, error
            )
            if isinstance(error, discord.HTTPException) and error.status < 500 and error.status != 429:
                self._refusals[run.id] += 1
            if self._refusals[run.id] < MOST_REFUSALS:
                self._retry_at[run.id] = time.monotonic() + RETRY_SECONDS
                return False
            with suppress(discord.HTTPException):
                await self._tell(delivery.user, UNDELIVERED.format(run.schedule))
        return True

    async def _deliver(self, delivery: Delivery) -> None:
        run = delivery.run
        text = plain(without_paths(str(run)) if run.kind in ("sync", "eval") else str(run))
        if delivery.channel:
            owner = int(delivery.user) if delivery.user and run.kind == "remind" else None
            await send(self._client.get_partial_messageable(int(delivery.channel)), text, ping=owner)
        else:
            await self._tell(delivery.user, text)

    async def _tell(self, user: str | None, text: str) -> None:
        """In a direct message. A job must not go on reading the team's files to someone who has left."""
        if user and await self._places.is_member(self._client, int(user)):
            await send(await self._client.create_dm(discord.Object(user)), text)
        else:
            log.warning("A message to %s was not sent, since they are in none of the bot's servers.", user)

    async def _post_agendas(self) -> None:
        for channel in map(self._client.get_channel, self._places.spoken):
            if isinstance(channel, discord.abc.Messageable) and self._client.user:
                tedder = await asyncio.to_thread(self._places.tedder_for, self._client.user, channel)
                if start := await asyncio.to_thread(coming_meeting, tedder):
                    await self._speak_unasked(channel, self._agenda(tedder, f"agenda:{channel.id}:{start.timestamp()}"))

    def _agenda(self, tedder: Tedder, key: str) -> Callable[[], Answer | None]:
        def agenda() -> Answer | None:
            answer = tedder.use("briefing", kind="agenda") if self._surface.once(key) else None
            return answer if answer and answer.status == "answered" else None

        return agenda

    async def _speak_unasked(
        self,
        channel: discord.abc.Messageable,
        find: Callable[[], Answer | None],
        reply_to: discord.Message | None = None,
    ) -> None:
        """The turn is taken first, so that nothing is spent while the bot must keep quiet."""
        key, answer = f"unasked:{getattr(channel, 'id', '')}", None
        if not await asyncio.to_thread(self._surface.once, key, self._tedder.settings.discord_quiet_seconds):
            return
        try:
            answer = await asyncio.to_thread(find)
        finally:
            if answer is None:
                await asyncio.to_thread(self._surface.release, key)
        if answer:
            await send(channel, written(answer, answer.usage.calls > 0), reply_to)
