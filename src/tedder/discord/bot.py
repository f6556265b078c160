"""The client: decide whom a message is for, and answer it once."""

import asyncio
import logging
import re
import signal
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from tempfile import TemporaryDirectory

import aiohttp
import discord

from tedder.app import Tedder
from tedder.app.initiative import is_open_question, settled_answer
from tedder.assistant.chat import Chat
from tedder.core.errors import UsageError, without_paths
from tedder.discord.attachments import take_in, throw_out
from tedder.discord.background import Chores
from tedder.discord.messages import attachment, send, send_file
from tedder.discord.places import Places
from tedder.discord.text import plain, written
from tedder.message.claims.utterances import read_utterance
from tedder.store.memory import trace_prefix

log = logging.getLogger(__name__)

THREADS = 16
CHAT_SECONDS = 1800
"""After so long, a message is no longer a follow-up."""
CAUGHT_UP = 50
FAREWELL_SECONDS = 20
FAILED = "Sorry, that failed on my side. Try again; if it goes on, the bot's log says why."
REWORDED = "I have forgotten the earlier wording of this message. If it asks me to do something, send it again."
PUBLIC = (
    "Anyone can invite this bot, and could then ask about the team's files. Turn off Public Bot in Discord's "
    "developer portal, or set discord_servers."
)
NO_CONTENT = (
    "The Message Content intent is off in Discord's developer portal, so the bot hears only mentions and direct "
    "messages. Turn it on for @here and for listening."
)
_HERE = re.compile(r"@here\b")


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
        # No cache: an edit would change the cached message in place, and be obeyed if that has yet to be read.
        super().__init__(intents=intents, allowed_mentions=discord.AllowedMentions.none(), max_messages=None)
        self._settings, self._places = tedder.settings, Places(tedder)
        self._chores = Chores(self, tedder, self._places)
        self._turns: dict[tuple[int, int], asyncio.Lock] = defaultdict(asyncio.Lock)
        self._chats: dict[tuple[int, int], tuple[float, Chat]] = {}
        self._last: dict[int, discord.Message] = {}
        """By channel."""
        self._busy: dict[asyncio.Future[None], int] = {}
        """The work under way, each with the id of its message."""
        self._open_questions: set[int] = set()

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

    async def setup_hook(self) -> None:
        if self.application and self.application.bot_public and not self._places.servers:
            raise UsageError(PUBLIC)

    async def on_ready(self) -> None:
        """A session that could not be resumed starts here again, and Discord does not replay what it missed."""
        log.info("Connected as %s, in %s servers", self.user, len(self.guilds))
        for last in list(self._last.values()):
            with suppress(discord.HTTPException):
                async for message in last.channel.history(limit=CAUGHT_UP, after=last):
                    self.dispatch("message", message)

    async def on_message(self, message: discord.Message) -> None:
        if message.author.bot or message.is_system() or not self.user:
            return
        self._last[message.channel.id] = message
        is_addressed, is_heard = self._is_addressed(message), self._places.listens_in(message.channel)
        if not (is_addressed or is_heard or _HERE.search(message.content)):
            return
        text = self._text(message)
        handle = self._answer if is_addressed else self._overhear if is_heard else self._answer_in_passing
        async with self._turn(message):
            try:
                if not (await self._is_welcome(message) and await self._is_first(f"message:{message.id}")):
                    return
                tedder = await self._tedder_for(message)
                await handle(message, tedder, text)
            except Exception as error:
                await self._own_up(message, error, is_addressed)
                return
        if not is_addressed and message.channel.id in self._places.spoken and is_open_question(text, tedder.scope.user):
            self._open_questions.add(message.id)
            await self._answer_if_left_open(message, tedder, text)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        """An edit is remembered in place of what it replaces. It is not obeyed, or an order would run twice."""
        message = event.message
        if message.author.bot or not message.edited_at:  # A link's preview, or a pin.
            return
        is_addressed, is_heard = self._is_addressed(message), self._places.listens_in(message.channel)
        async with self._turn(message):
            self._open_questions.discard(message.id)
            if not (await self._is_welcome(message) and await self._is_first(f"edit:{message.id}:{message.edited_at}")):
                return
            tedder, text = await self._tedder_for(message), self._text(message)
            await asyncio.to_thread(throw_out, tedder, [message.id], message.attachments)
            forgotten = await asyncio.to_thread(lambda: tedder.memory.reword(str(message.id), text))
            if forgotten is None:
                return
            self._drop_from_chats([message.id])
            is_secret = read_utterance(text, tedder.scope.user).intent == "forget"  # It names what it wants gone.
            if not is_secret and (is_heard or (is_addressed and forgotten.messages and tedder.settings.memory)):
                await self._hear(message, tedder, text)
            if is_addressed and forgotten.memories:
                await send(message.channel, REWORDED, message)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._retract(event.channel_id, {event.message_id})

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._retract(event.channel_id, event.message_ids)

    async def _retract(self, channel_id: int, message_ids: set[int]) -> None:
        under_way = [work for work, each in self._busy.items() if each in message_ids]
        with self._busy_with(0):
            if under_way:  # What they have yet to store must go too.
                await asyncio.wait(under_way)
            self._open_questions -= message_ids
            self._drop_from_chats(message_ids)
            channel = self.get_channel(channel_id)
            if channel is None or (isinstance(channel, discord.DMChannel) and not channel.recipient):
                channel = await self.fetch_channel(channel_id)
            if (guild := getattr(channel, "guild", None)) and not self._places.serves(guild):
                return
            # The event names no author. In a channel any user will do, since the conversation is everyone's.
            user = channel.recipient if isinstance(channel, discord.DMChannel) else self.user
            if user and isinstance(channel, discord.abc.Messageable):
                tedder = await asyncio.to_thread(self._places.tedder_for, user, channel)
                await asyncio.to_thread(lambda: tedder.memory.retract(*map(str, message_ids)))
                await asyncio.to_thread(throw_out, tedder, message_ids)

    @asynccontextmanager
    async def _turn(self, message: discord.Message) -> AsyncIterator[None]:
        with self._busy_with(message.id):
            async with self._turns[message.channel.id, message.author.id]:
                yield

    @contextmanager
    def _busy_with(self, message_id: int) -> Iterator[None]:
        """Until the block ends, stopping the bot and deleting that message both wait."""
        ended = asyncio.get_running_loop().create_future()
        self._busy[ended] = message_id
        try:
            yield
        finally:
            del self._busy[ended]
            ended.set_result(None)

    async def _is_first(self, key: str) -> bool:
        return await asyncio.to_thread(self._places.surface.once, key)

    async def _tedder_for(self, message: discord.Message) -> Tedder:
        tedder = await asyncio.to_thread(self._places.tedder_for, message.author, message.channel)
        tedder.trace_prefix = trace_prefix(str(message.id))
        return tedder

    def _is_addressed(self, message: discord.Message) -> bool:
        """An ``@here`` is meant for the room, and so for the bot only where it listens."""
        is_named = any(mark in message.content for mark in self._own_marks(message)) or self.user in message.mentions
        is_called = self._places.listens_in(message.channel) and bool(_HERE.search(message.content))
        return is_named or is_called or isinstance(message.channel, discord.DMChannel)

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
        if message.guild:
            return self._places.serves(message.guild)
        return await self._places.is_member(self, message.author.id)

    async def _answer(self, message: discord.Message, tedder: Tedder, text: str) -> None:
        async with AsyncExitStack() as stack:
            with suppress(discord.HTTPException):  # The answer matters more than the sign of typing.
                await stack.enter_async_context(message.channel.typing())
            taken = await take_in(tedder, message.id, message.attachments)
            lines, file = [plain(without_paths(each)) for each in taken.problems], None
            if message.attachments and not text:
                names = ", ".join(path.name for path in taken.paths)
                lines += [plain(f"I have read {names}.")] if names else []
            elif taken.paths or not taken.problems:
                chat, folder = self._chat(message, tedder), stack.enter_context(TemporaryDirectory())
                answer = await asyncio.to_thread(chat.ask, text or "Hello", within=taken.paths, save_in=folder)
                lines.append(written(answer, is_markdown=answer.usage.calls > 0))
                file = await asyncio.to_thread(attachment, answer.file) if answer.file else None
        await send(message.channel, "\n".join(lines), message)
        if file:
            await send_file(message.channel, file)

    async def _answer_in_passing(self, message: discord.Message, tedder: Tedder, text: str) -> None:
        """For an ``@here`` where the bot does not listen: only what the files settle, and nothing is kept."""
        if not is_open_question(text, tedder.scope.user):
            return
        try:
            answer = await asyncio.to_thread(settled_answer, tedder, text)
        finally:
            await asyncio.to_thread(lambda: tedder.memory.retract(str(message.id)))
        if answer:
            await send(message.channel, written(answer, is_markdown=answer.usage.calls > 0), message)

    async def _answer_if_left_open(self, message: discord.Message, tedder: Tedder, text: str) -> None:
        await asyncio.sleep(self._settings.discord_wait_seconds)
        stands = message.id in self._open_questions
        self._open_questions.discard(message.id)
        if stands and self._last[message.channel.id].id == message.id:  # Nobody has answered it.
            async with self._turn(message):
                await self._chores.answer_if_settled(message, tedder, text)

    async def _overhear(self, message: discord.Message, tedder: Tedder, text: str) -> None:
        await self._hear(message, tedder, text)
        readable = [each for each in message.attachments if not re.match("image|video|audio", each.content_type or "")]
        await take_in(tedder, message.id, readable)

    async def _hear(self, message: discord.Message, tedder: Tedder, text: str) -> None:
        if text:
            said = {"id": str(message.id), "time": message.created_at.isoformat(), "text": text}
            await asyncio.to_thread(lambda: tedder.memory.hear([said]))

    def _chat(self, message: discord.Message, tedder: Tedder) -> Chat:
        """A new one for each message, whose traces are then that message's, with the history so far."""
        key, now, chat = (message.channel.id, message.author.id), time.monotonic(), tedder.chat()
        self._chats = {each: kept for each, kept in self._chats.items() if now - kept[0] < CHAT_SECONDS}
        if key in self._chats:
            chat.history = self._chats[key][1].history
        self._chats[key] = now, chat
        return chat

    def _drop_from_chats(self, message_ids: Collection[int]) -> None:
        prefixes = tuple(trace_prefix(str(each)) for each in message_ids)
        for _, chat in self._chats.values():
            chat.history[:] = [each for each in chat.history if not each.trace.startswith(prefixes)]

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
