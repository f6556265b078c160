"""The client: decide whom a message is for, and answer it once."""

import asyncio
import logging
import re
import signal
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import aiohttp
import discord

from tedder.app import Tedder
from tedder.app.initiative import is_open_question
from tedder.assistant.chat import Chat
from tedder.core.errors import UsageError, without_paths
from tedder.discord.attachments import take_in
from tedder.discord.chores import Chores
from tedder.discord.places import Places
from tedder.discord.sending import send
from tedder.discord.text import plain, written

log = logging.getLogger(__name__)

THREADS = 16
CHAT_SECONDS = 1800
"""After so long, a message is no longer a follow-up."""
CAUGHT_UP = 50
FAREWELL_SECONDS = 20
FAILED = "Sorry, that failed on my side. Try again; if it goes on, the bot's log says why."
NO_CONTENT = (
    "The Message Content intent is off in Discord's developer portal, so the bot hears only mentions and direct "
    "messages. Turn it on for @here and for listening."
)


async def run(tedder: Tedder) -> None:
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()
    loop.set_default_executor(ThreadPoolExecutor(THREADS))
    for each in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError, RuntimeError, ValueError):  # On Windows, or off the main thread.
            loop.add_signal_handler(each, stopping.set)
    try:
        try:
            await Bot(tedder, reads_content=True).serve(stopping)
        except discord.PrivilegedIntentsRequired:
            log.warning(NO_CONTENT)
            await Bot(tedder, reads_content=False).serve(stopping)
    except discord.LoginFailure as error:
        raise UsageError(
            "Discord refused the token. Reset it in the developer portal, and set TEDDER_DISCORD_TOKEN."
        ) from error
    except (aiohttp.ClientError, OSError, discord.HTTPException, discord.ConnectionClosed) as error:
        raise UsageError(f"Cannot reach Discord: {error}. Check the network, and start the bot again.") from error


class Bot(discord.Client):
    """One person's messages in one place are answered in order, and everyone else's at the same time."""

    def __init__(self, tedder: Tedder, reads_content: bool) -> None:
        intents = discord.Intents(guilds=True, messages=True, message_content=reads_content)
        super().__init__(intents=intents, allowed_mentions=discord.AllowedMentions.none())
        self._settings, self._places = tedder.settings, Places(tedder)
        self._chores = Chores(self, tedder, self._places)
        self._turns: dict[tuple[int, int], asyncio.Lock] = defaultdict(asyncio.Lock)
        self._chats: dict[tuple[int, int], tuple[float, Chat]] = {}
        self._last: dict[int, discord.Message] = {}
        """By channel."""
        self._busy: set[asyncio.Task[object]] = set()

    async def serve(self, stopping: asyncio.Event) -> None:
        """The answers under way are finished before it ends."""
        async with self:
            running = asyncio.create_task(self.start(self._settings.discord_token))
            stopped = asyncio.create_task(stopping.wait())
            self._chores.start()
            try:
                await asyncio.wait([running, stopped], return_when=asyncio.FIRST_COMPLETED)
                if running.done():
                    running.result()
                elif self._busy:
                    await asyncio.wait(self._busy, timeout=FAREWELL_SECONDS)
            finally:
                self._chores.stop()
                stopped.cancel()
                running.cancel()

    async def on_ready(self) -> None:
        """A session that could not be resumed starts here again, and Discord does not replay what it missed."""
        log.info("Connected as %s, in %s servers", self.user, len(self.guilds))
        if self.application and self.application.bot_public and not self._places.servers:
            log.warning(
                "Anyone can invite this bot and ask about the team's files. Set discord_servers, or make it private."
            )
        for last in list(self._last.values()):
            with suppress(discord.HTTPException):
                async for message in last.channel.history(limit=CAUGHT_UP, after=last):
                    self.dispatch("message", message)

    async def on_message(self, message: discord.Message) -> None:
        if message.author.bot or message.is_system() or not self.user:
            return
        self._last[message.channel.id] = message
        is_addressed = self._is_addressed(message)
        if not (is_addressed or self._places.listens_in(message.channel)):
            return
        text = self._text(message)
        async with self._turn(message):
            try:
                if not await self._is_welcome(message) or not await asyncio.to_thread(
                    self._places.surface.once, f"message:{message.id}"
                ):
                    return
                tedder = await asyncio.to_thread(self._places.tedder_for, message.author, message.channel)
                await (self._answer if is_addressed else self._overhear)(message, tedder, text)
            except Exception as error:
                await self._own_up(message, error, is_addressed)
                return
        if not is_addressed and message.channel.id in self._places.spoken and is_open_question(text, tedder.scope.user):
            await asyncio.sleep(self._settings.discord_wait_seconds)
            if self._last[message.channel.id].id == message.id:  # Nobody has answered it.
                await self._chores.answer_if_settled(message, tedder, text)

    @asynccontextmanager
    async def _turn(self, message: discord.Message) -> AsyncIterator[None]:
        task = asyncio.current_task()
        self._busy |= {task} if task else set()
        try:
            async with self._turns[message.channel.id, message.author.id]:
                yield
        finally:
            self._busy -= {task}

    def _is_addressed(self, message: discord.Message) -> bool:
        is_named = any(mark in message.content for mark in self._own_marks(message)) or self.user in message.mentions
        return (
            is_named or isinstance(message.channel, discord.DMChannel) or bool(re.search(r"@here\b", message.content))
        )

    def _own_marks(self, message: discord.Message) -> list[str]:
        """The bot's role has its name, so people often pick that."""
        role, own = message.guild.self_role if message.guild else None, self.user.id if self.user else 0
        return [f"<@{own}>", f"<@!{own}>", *([f"<@&{role.id}>"] if role else [])]

    def _text(self, message: discord.Message) -> str:
        text = message.content
        for mark in (*self._own_marks(message), "@here"):
            text = text.replace(mark, " ")
        for user in message.mentions:
            text = re.sub(f"<@!?{user.id}>", f"@{user.name}".replace("\\", ""), text)
        return re.sub(r"<(https?://\S+)>", r"\1", text).strip().lstrip(",: ")

    async def _is_welcome(self, message: discord.Message) -> bool:
        """With servers named, a direct message must come from a member of one."""
        servers = self._places.servers
        if not servers or message.guild:
            return not servers or (message.guild is not None and message.guild.id in servers)
        for guild in filter(None, map(self.get_guild, servers)):
            with suppress(discord.NotFound):
                return bool(await guild.fetch_member(message.author.id))
        return False

    async def _answer(self, message: discord.Message, tedder: Tedder, text: str) -> None:
        async with AsyncExitStack() as stack:
            with suppress(discord.HTTPException):  # The answer matters more than the sign of typing.
                await stack.enter_async_context(message.channel.typing())
            taken = await take_in(tedder, message.attachments)
            lines = [plain(without_paths(each)) for each in taken.problems]
            if message.attachments and not text:
                lines += [plain(f"I have read {', '.join(path.name for path in taken.paths)}.")] * bool(taken.paths)
            elif taken.paths or not taken.problems:
                answer = await asyncio.to_thread(self._chat(message, tedder).ask, text or "Hello", within=taken.paths)
                lines.append(written(answer, is_markdown=answer.usage.calls > 0))
        await send(message.channel, "\n".join(lines), message)

    async def _overhear(self, message: discord.Message, tedder: Tedder, text: str) -> None:
        said = {"id": str(message.id), "time": message.created_at.isoformat(), "text": text}
        await asyncio.to_thread(lambda: tedder.memory.hear([said] * bool(text)))
        await take_in(
            tedder, [each for each in message.attachments if not re.match("image|video|audio", each.content_type or "")]
        )

    def _chat(self, message: discord.Message, tedder: Tedder) -> Chat:
        key, now = (message.channel.id, message.author.id), time.monotonic()
        self._chats = {each: kept for each, kept in self._chats.items() if now - kept[0] < CHAT_SECONDS}
        self._chats[key] = now, self._chats[key][1] if key in self._chats else tedder.chat()
        return self._chats[key][1]

    async def _own_up(self, message: discord.Message, error: Exception, aloud: bool) -> None:
        """Only the user's own mistakes are told in full: other errors may name the operator's servers."""
        if not isinstance(error, UsageError):
            log.error("Message %s failed", message.id, exc_info=error)
        if aloud:
            with suppress(discord.HTTPException):
                await send(
                    message.channel,
                    plain(without_paths(str(error))) if isinstance(error, UsageError) else FAILED,
                    message,
                )
