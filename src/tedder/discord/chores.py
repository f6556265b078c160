"""What the bot does when nobody has addressed it: jobs, deliveries, and speaking unasked."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable

import discord

from tedder.app import Tedder
from tedder.app.initiative import coming_meeting, settled_answer
from tedder.app.surface import Delivery
from tedder.assistant.answer import Answer
from tedder.core.errors import without_paths
from tedder.discord.places import Places
from tedder.discord.sending import send
from tedder.discord.text import plain, written

log = logging.getLogger(__name__)

POLL_SECONDS = 1.0
MEETING_POLL_SECONDS = 60.0
RETRY_SECONDS = 15.0


class Chores:
    def __init__(self, client: discord.Client, tedder: Tedder, places: Places) -> None:
        self._client, self._tedder, self._places, self._surface = client, tedder, places, places.surface
        self._stopped = threading.Event()
        self._tasks: list[asyncio.Task[None]] = []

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
        waiting = await asyncio.to_thread(self._surface.deliveries)
        try:
            while waiting:
                await self._deliver(waiting[0])
                del waiting[0]
        finally:
            for each in waiting:
                self._surface.give_back(each)

    async def _deliver(self, delivery: Delivery) -> None:
        run, user = delivery.run, int(delivery.user or 0)
        try:
            if delivery.channel:
                channel: discord.abc.Messageable = self._client.get_partial_messageable(int(delivery.channel))
            else:
                channel = await self._client.create_dm(discord.Object(user))
            text = without_paths(str(run)) if run.kind in ("sync", "eval") else str(run)
            await send(channel, plain(text), ping=user if delivery.channel and run.kind == "remind" else None)
        except (discord.Forbidden, discord.NotFound) as error:
            log.warning(
                "Run %s of schedule %s cannot be delivered (%s). It is in the history.", run.id, run.schedule, error
            )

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
