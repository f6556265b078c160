"""The built-in model behind the interface, budgets and traces of any other."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tedder.core.errors import ModelError, ModelUnavailableError, PromptTooLongError
from tedder.core.progress import Progress, silent
from tedder.core.settings import Settings
from tedder.core.trace import Step
from tedder.models.builtin.files import name_of, prepared
from tedder.models.prices import Price
from tedder.models.remote.chat import Json, Prompt, Reply
from tedder.models.remote.client import Call, Client, Tokens
from tedder.models.remote.endpoint import Endpoint
from tedder.models.remote.model import SMALL_EVIDENCE, Model, OnText, Quirks

if TYPE_CHECKING:
    from tedder.models.builtin.writer import Writer

CONTEXT = 8192
OWN_DEFAULTS = {"evidence_tokens": SMALL_EVIDENCE, "max_output_tokens": 400}
"""It reads about a hundred tokens a second, and writes about seven."""
FREE = Price(((-1, 0.0),), ((-1, 0.0),))

_THREAD = ThreadPoolExecutor(1, "language model")
"""A reply takes every core, so a process writes one at a time."""


class BuiltInModel(Model):
    """It takes no tools: each job has a prompt of its own."""

    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        unset = {name: own for name, own in OWN_DEFAULTS.items() if getattr(settings, name) == getattr(Settings, name)}
        endpoint = Endpoint("local", name_of(settings), "file://localhost", "", "", "")
        self.label, self.settings, self._progress = endpoint.label, settings.changed(retries=0, **unset), progress
        self._quirks = Quirks({"tools"}, settings.context_tokens or CONTEXT, is_slight=True)
        self.client = _InProcess(endpoint, FREE, self.settings, progress)
        self._size = self._quirks.context

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        self._turn = asyncio.Lock()
        yield

    async def complete(self, prompt: Prompt, call: Call, on_text: OnText | None = None) -> Reply:
        async with self._turn:  # The wait is not a part of request_seconds.
            writer = await asyncio.wrap_future(_THREAD.submit(self._writer))
            body, worst = self._request(prompt, stream=False)
            tokens = writer.tokens_of(body["messages"])
            if len(tokens) + prompt.max_output > (context := writer.decoder.context):
                raise PromptTooLongError(f"The prompt is too long for the {context:,} tokens of {self.label}.")
            write = partial(self._written, writer, tokens, body, on_text)
            reply: Reply = await self.client.send("", lambda: (body, replace(worst, input=len(tokens))), write, call)
            return reply

    def _writer(self) -> "Writer":
        folder = prepared(self.settings, self._progress)
        try:
            return _loaded(folder, self._size)
        except Exception as error:  # ONNX Runtime's errors share no base class.
            raise ModelUnavailableError(f"{self.label} cannot be loaded: {error}. Delete {folder}.") from error

    def _request(self, prompt: Prompt, stream: bool) -> tuple[Json, Tokens]:
        asked = f"\nReply with one JSON object of this schema: {json.dumps(prompt.schema)}" if prompt.schema else ""
        turns = [("system", (prompt.system + asked).strip()), *((each.role, each.text) for each in prompt.messages)]
        messages = [{"role": role, "content": text} for role, text in turns if text]
        body: Json = {"model": self.client.endpoint.name, "messages": messages, "max_tokens": prompt.max_output}
        given = {"schema": prompt.schema, "pattern": prompt.pattern}
        given |= {name: prompt.sampling.get(name) for name in ("temperature", "seed")}  # type: ignore[misc]
        body |= {name: value for name, value in given.items() if value is not None}
        return body, Tokens(len(json.dumps(messages, ensure_ascii=False).encode("utf-8", "replace")), prompt.max_output)

    async def _written(
        self, writer: "Writer", prompt: list[int], body: Json, on_text: OnText | None, _: Any, step: Step
    ) -> tuple[Reply, Tokens]:
        reply, stop, loop = Reply(input_tokens=len(prompt)), threading.Event(), asyncio.get_running_loop()
        texts: asyncio.Queue[str | None] = asyncio.Queue()

        def tell(text: str) -> None:
            loop.call_soon_threadsafe(texts.put_nowait, text)

        work = asyncio.wrap_future(_THREAD.submit(_write, writer, prompt, body, reply, stop, tell))
        work.add_done_callback(lambda _: texts.put_nowait(None))
        try:
            while (text := await texts.get()) is not None:
                if on_text:
                    on_text(text)
            await work
        except ValueError as error:
            raise ModelError(f"{self.label} cannot write a reply of that form: {error}") from error
        finally:
            stop.set()
            work.cancel()
            step["reply"] = reply.raw_text
        step |= {"stop": reply.stop, "cached_tokens": reply.cached_tokens}
        return reply, Tokens(len(prompt), reply.output_tokens or 0)


class _InProcess(Client):
    async def _exchange(self, path: str, body: Json, read: Callable[..., Any], step: Step, *_: Any) -> Any:
        return await read(None, step)


@lru_cache(maxsize=1)
def _loaded(folder: Path, context: int) -> "Writer":
    from tedder.models.builtin.writer import Writer

    return Writer(folder, context)


def _write(
    writer: "Writer", prompt: list[int], body: Json, reply: Reply, stop: threading.Event, tell: Callable[[str], object]
) -> None:
    written: list[int] = []
    reply.cached_tokens = writer.decoder.start(prompt, stop.is_set)
    for token, chance in writer.write(prompt, body, stop.is_set):
        reply.sureness = reply.sureness if written else chance
        written.append(token)
        reply.raw_text = writer.text_of(written)
        if not stop.is_set():
            tell(reply.text)
    reply.output_tokens, reply.stop = len(written), "length" if len(written) == body["max_tokens"] else "end"
