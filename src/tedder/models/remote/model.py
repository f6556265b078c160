"""A language model, whoever serves it."""

import json
import math
import re
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import partial

import aiohttp

from tedder.core.limits import NANO, Limits
from tedder.core.progress import Progress, silent
from tedder.core.settings import Settings
from tedder.core.trace import Step
from tedder.models.prices import given_price, listed
from tedder.models.remote.anthropic_wire import AnthropicWire
from tedder.models.remote.chat import Json, Prompt, Reply
from tedder.models.remote.client import STREAMS, Call, Client, Tokens, checked_json, events, whole_body
from tedder.models.remote.endpoint import Endpoint
from tedder.models.remote.failures import Failure
from tedder.models.remote.ollama_wire import OllamaWire
from tedder.models.remote.openai_wire import OpenAIWire
from tedder.models.remote.wire import Wire
from tedder.models.tokens import likely_tokens, most_tokens, was_cut

WIRES: dict[str, type[Wire]] = {"openai": OpenAIWire, "anthropic": AnthropicWire, "ollama": OllamaWire}
TEMPLATE_TOKENS = 64
TOOL_TEMPLATE_TOKENS = 600
"""Providers add words of their own to a prompt, and many more when it has tools or a schema."""
SHORTEST_REPLY = 64
OUTPUT_SHARE = 0.25
OLLAMA_CONTEXT = 4096
OLLAMA_ASKED_CONTEXT = 16_384
"""More would take memory that a laptop may lack."""

_OPTIONAL = {
    "stream_options": "stream_options|include_usage",
    "temperature": "temperature",
    "top_p": "top_p",
    "frequency_penalty": "frequency_penalty",
    "presence_penalty": "presence_penalty",
    "seed": "seed",
    "response_format": "response.format|json.schema|structured output|grammar",
    "output_config": "output.config|output.format|structured output",
    "format": "format|schema",
    "tool_choice": "tool_choice",
    "tools": r"(?<![a-z])tools?(?![a-z_])|function.call",
    "stream": r"\bstream",
}
"""The parameters that a call can do without, and the words in which servers refuse them."""
_UNKNOWN = re.compile(r"unsupported|not support|unrecogni[sz]ed|unknown|not permitted|deprecated|instead", re.I)

OnText = Callable[[str], None]
"""Is given all of the reply so far. After a retry it starts again."""


@dataclass
class Quirks:
    """What has been learnt of one model at one server. It outlasts a connection."""

    refused: set[str] = field(default_factory=set)
    context: int | None = None
    is_surveyed: bool = False


class Model:
    """Tasks of one loop share it, within ``async with model.connected()``."""

    def __init__(self, settings: Settings, progress: Progress = silent, quirks: Quirks | None = None) -> None:
        endpoint = Endpoint.of(settings.model, settings.base_url, settings.api_key)
        self.label, self.settings = endpoint.label, settings
        self._wire = WIRES[endpoint.protocol]
        self._quirks = quirks or Quirks()
        is_listed = endpoint.provider != "ollama"
        price, context = listed(endpoint.provider, endpoint.name, endpoint.url) if is_listed else (None, OLLAMA_CONTEXT)
        self._quirks.context = self._quirks.context or settings.context_tokens or context
        if endpoint.host == "api.openai.com":
            self._quirks.refused.add("max_tokens")
        price = given_price(settings.price, endpoint.label, endpoint.name, None) or price
        self.client = Client(endpoint, price, settings, progress)

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        async with self.client.connected():
            if self._wire is OllamaWire and not self._quirks.is_surveyed:
                self._survey(await self.client.look_up("/api/show", {"model": self.client.endpoint.name}))
            yield

    @property
    def takes_tools(self) -> bool:
        return "tools" not in self._quirks.refused

    @property
    def context(self) -> int | None:
        return self._quirks.context

    @property
    def max_output(self) -> int:
        wanted = self.settings.max_output_tokens
        return min(wanted, max(1, self.context // 4)) if self.context else wanted

    def shrink_context(self, prompt: Prompt) -> None:
        """After a prompt was cut or refused. Servers are set to powers of two."""
        tried = self.likely_input(prompt) + prompt.max_output
        half = 1 << max(0, (tried * 2 // 3).bit_length() - 1)
        self._quirks.context = min(half, self.context or half)

    def likely_input(self, prompt: Prompt) -> int:
        calls = [call.arguments for message in prompt.messages for call in message.calls]
        tools = [json.dumps(vars(tool)) for tool in prompt.tools]
        return likely_tokens("\n".join([prompt.text(), *calls, *tools])) + TEMPLATE_TOKENS

    def worst_case(self, prompt: Prompt, added: int = 0) -> Tokens:
        worst = self._request(prompt, stream=True)[1]
        return Tokens(worst.input + added, worst.output)

    def output_within(self, left: Limits) -> int:
        """The longest reply to allow, so that most of a small budget is left for the prompt."""
        affordable = math.inf if left.tokens is None else left.tokens
        if left.cost is not None and (price := self.client.price) and price.output[-1][1]:
            affordable = min(affordable, 1e6 * left.cost / price.output[-1][1])
        most = self.max_output if left.output_tokens is None else min(self.max_output, max(1, left.output_tokens))
        return int(min(most, max(SHORTEST_REPLY, affordable * OUTPUT_SHARE)))

    def spare_input(self, prompt: Prompt, left: Limits) -> float:
        """How many more bytes this prompt could hold within the limits. Below 0, it is too large as it is."""
        worst, spare = self.worst_case(prompt), float("inf")
        if left.tokens is not None:
            spare = left.tokens - worst.input - worst.output
        if left.input_tokens is not None:
            spare = min(spare, left.input_tokens - worst.input)
        if left.cost is not None and (price := self.client.price):
            money = left.cost * NANO - self.client.amount(worst).nanodollars
            rate = 1000 * max(rate for _, rate in price.input)
            if rate:
                spare = min(spare, money // rate)
            elif money < 0:
                spare = min(spare, -1)
        return spare

    async def complete(self, prompt: Prompt, call: Call, on_text: OnText | None = None) -> Reply:
        """Streams if there is a listener. Raises ModelError or OverBudgetError."""
        request = partial(self._request, prompt, on_text is not None)
        return await self.client.send(self._wire.path, request, partial(self._read, prompt, on_text), call, self._mend)

    def _request(self, prompt: Prompt, stream: bool) -> tuple[Json, Tokens]:
        refused = self._quirks.refused
        if prompt.schema:  # Not every server enforces it, and small models do better for seeing it.
            asked = f"Reply with one JSON object of this schema: {json.dumps(prompt.schema)}"
            prompt = replace(prompt, system=f"{prompt.system}\n{asked}".strip())
        prompt = prompt if self.takes_tools else replace(prompt, tools=())
        name = self.client.endpoint.name
        body = self._wire.body(name, prompt, stream and "stream" not in refused, refused, self.context)
        added = TEMPLATE_TOKENS + TOOL_TEMPLATE_TOKENS * bool(prompt.tools or prompt.schema)
        return body, Tokens(most_tokens(json.dumps(body, ensure_ascii=False)) + added, prompt.max_output)

    async def _read(
        self, prompt: Prompt, on_text: OnText | None, response: aiohttp.ClientResponse, step: Step
    ) -> tuple[Reply, Tokens]:
        wire = self._wire()
        reply = wire.reply
        try:
            if response.content_type in STREAMS:
                await _read_stream(wire, response, prompt.max_output, on_text)
            else:
                wire.read_whole(checked_json(await whole_body(response)))
        finally:
            step["reply"] = reply.raw_text
            step |= {"calls": [f"{each.name} {each.arguments}" for each in reply.calls]} if reply.calls else {}
        if not wire.is_finished:
            raise Failure("the reply broke off before its end")
        reply.prompt_cut = was_cut(prompt.text(), reply.input_tokens or 0)
        step |= {"stop": reply.stop} | ({"prompt_cut": True} if reply.prompt_cut else {})
        if not reply.input_tokens or reply.output_tokens is None:
            step["charged"] = "the worst case, since the server gave no count"
        read = reply.input_tokens or self.worst_case(prompt).input
        written = prompt.max_output if reply.output_tokens is None else reply.output_tokens
        return reply, Tokens(read, written, min(reply.cached_tokens, read))

    def _mend(self, failure: Failure, body: Json) -> bool:
        """Learn which parameter was refused. Each can be only once, so this ends."""
        if failure.status not in (400, 404, 422, 500, 501) or not failure.is_free or failure.is_too_long:
            return False
        said = failure.said.replace(self.client.endpoint.name, " ") if len(body["model"]) > 3 else failure.said
        if self._wire is OpenAIWire and "max_tokens" in body and "max_tokens" in said and _UNKNOWN.search(said):
            self._quirks.refused.add("max_tokens")
            return True
        for name, words in _OPTIONAL.items():
            is_refusal = name == "tools" or failure.status in (400, 422)
            if is_refusal and body.get(name, False) is not False and re.search(words, said, re.I):
                if not self._may_drop(name, body):
                    return False
                self._quirks.refused.add(name)
                return True
        return False

    def _may_drop(self, name: str, body: Json) -> bool:
        if name == "tool_choice":
            return self._wire is OpenAIWire
        if name == "tools":
            return self._wire is not AnthropicWire and not any(each["role"] == "tool" for each in body["messages"])
        return True

    def _survey(self, shown: Json | None) -> None:
        if shown is None:
            return
        quirks, facts = self._quirks, shown.get("model_info") or {}
        quirks.is_surveyed = True
        if "tools" not in (shown.get("capabilities") or ["tools"]):
            quirks.refused.add("tools")
        if longest := facts.get(f"{facts.get('general.architecture')}.context_length"):
            quirks.context = min(longest, self.settings.context_tokens or OLLAMA_ASKED_CONTEXT)


async def _read_stream(wire: Wire, response: aiohttp.ClientResponse, most: int, on_text: OnText | None) -> None:
    reply, written, pieces = wire.reply, 0, 0
    async with aclosing(events(response)) as stream:
        async for event in stream:
            if event is None:
                wire.is_finished = True
                return
            wire.read_event(event)
            if len(reply.raw_text) > written:
                written, pieces = len(reply.raw_text), pieces + 1
                if on_text:
                    on_text(reply.text)
                # Each piece is a token or more. Hanging up stops a server that ignores the limit.
                if pieces > most and written > 3 * most and not wire.is_finished:
                    reply.stop, reply.output_tokens, wire.is_finished = "length", pieces, True
                    return
