"""A language model, whoever serves it."""

import json
import math
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field, replace

import aiohttp

from tedder.core.limits import NANO, Limits
from tedder.core.progress import Progress, silent
from tedder.core.regex import regex
from tedder.core.settings import Settings
from tedder.core.trace import Step
from tedder.models.prices import given_price, listed
from tedder.models.remote import reasoning
from tedder.models.remote.anthropic_wire import AnthropicWire
from tedder.models.remote.chat import Json, Prompt, Reply
from tedder.models.remote.client import STREAMS, Call, Client, Tokens, checked_json, events, whole_body
from tedder.models.remote.endpoint import Endpoint
from tedder.models.remote.failures import Failure
from tedder.models.remote.ollama_wire import OllamaWire
from tedder.models.remote.openai_wire import OpenAIWire
from tedder.models.remote.refusals import EFFORT, refused_parameter, refuses_length
from tedder.models.remote.responses_wire import ResponsesWire
from tedder.models.remote.wire import Wire
from tedder.models.tokens import likely_tokens, most_tokens, was_cut

WIRES: dict[str, type[Wire]] = {
    "openai": OpenAIWire,
    "responses": ResponsesWire,
    "anthropic": AnthropicWire,
    "ollama": OllamaWire,
}
TEMPLATE_TOKENS = 64
TOOL_TEMPLATE_TOKENS = 600
"""Providers add words of their own to a prompt, and many more when it has tools or a schema."""
SHORTEST_REPLY, USUAL_REPLY = 64, 2000
OUTPUT_SHARE = 0.25
THOUGHT_SHARE = 0.5
"""The most of a small budget that goes to a reply with its thought."""
WORTH_A_RETRY = 1.5
"""A reply that thought until it was cut off is asked for again if it can have so many times the room."""
OLLAMA_CONTEXT = 4096
OLLAMA_ASKED_CONTEXT = 16_384
"""More would take memory that a laptop may lack."""
FEW_PARAMETERS = 5_000_000_000
SMALL_EVIDENCE = 1100
"""Tokens, for a model with fewer parameters. It is likely to run on a processor, and loses its way in more."""
NO_ROOM_FOR_TOOLS = "The budget or the context has no room for them."
_WRITTEN_THOUGHT = regex(r"\s*<think>\s*[^<\s]")

OnText = Callable[[str], None]
"""Is given all of the reply so far. After a retry it starts again."""


@dataclass
class Quirks:
    """What has been learnt of one model at one server. It outlasts a connection."""

    refused: set[str] = field(default_factory=set)
    context: int | None = None
    is_surveyed: bool = False
    why_no_tools: str = ""
    thinks: bool = False
    thinks_past_limit: bool = False
    efforts_refused: int = 0
    """How many of the forms that ask for the reasoning effort."""
    longest_reply: int | None = None
    is_slight: bool = False
    """Whether it has few parameters."""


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
        if endpoint.is_openai:
            self._quirks.refused.add("max_tokens")
        self._quirks.thinks |= reasoning.is_thinker(endpoint, settings.reasoning_effort)
        self._quirks.thinks_past_limit |= reasoning.thinks_past_limit(endpoint)
        price = given_price(settings.price, endpoint.label, endpoint.name, None) or price
        self.client = Client(endpoint, price, settings, progress)

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        async with self.client.connected():
            if self._wire is OllamaWire and not self._quirks.is_surveyed:
                self._survey(await self.client.look_up("/api/show", {"model": self.client.endpoint.name}))
            if self._quirks.is_slight and self.settings.evidence_tokens == Settings.evidence_tokens:
                self.settings = self.settings.changed(evidence_tokens=SMALL_EVIDENCE)
            yield

    @property
    def is_small(self) -> bool:
        """Whether it needs short prompts, each for one job."""
        return self._quirks.is_slight and not self.takes_tools

    @property
    def takes_tools(self) -> bool:
        return "tools" not in self._quirks.refused

    @property
    def context(self) -> int | None:
        return self._quirks.context

    @property
    def max_output(self) -> int:
        wanted = self.settings.max_output_tokens or USUAL_REPLY
        return min(wanted, max(1, self.context // 4)) if self.context else wanted

    def shrink_context(self, prompt: Prompt) -> None:
        """After a prompt was cut or refused. Servers are set to powers of two."""
        tried = self.likely_input(prompt) + prompt.max_output
        half = 1 << max(0, (tried * 2 // 3).bit_length() - 1)
        self._quirks.context = min(half, self.context or half)

    def likely_input(self, prompt: Prompt) -> int:
        calls = [call.arguments for message in prompt.messages for call in message.calls]
        tools = [json.dumps(vars(tool)) for tool in prompt.tools]
        thoughts = [json.dumps(each) for message in prompt.messages for each in message.thinking if each]
        return likely_tokens("\n".join([prompt.text(), *calls, *tools, *thoughts])) + TEMPLATE_TOKENS

    def worst_case(self, prompt: Prompt, added: int = 0) -> Tokens:
        worst = self._request(prompt, stream=True)[1]
        return Tokens.at_worst(worst.input + added, worst.output)

    def output_within(self, left: Limits) -> int:
        """The longest reply to allow, so that most of a small budget is left for the prompt."""
        most = self.max_output if left.output_tokens is None else min(self.max_output, max(1, left.output_tokens))
        return int(min(most, max(SHORTEST_REPLY, self._affordable(left) * OUTPUT_SHARE)))

    def spare_input(self, prompt: Prompt, left: Limits) -> float:
        """How many more bytes this prompt could hold within the limits. Below 0, it is too large as it is."""
        spare = self._spare(prompt, left)
        if spare <= 0 or (longest := self._longest(prompt, left)) == prompt.max_output:
            return spare
        return max(spare * (1 - THOUGHT_SHARE), self._spare(replace(prompt, max_output=longest), left))

    def with_room(self, prompt: Prompt, left: Limits) -> Prompt:
        """With as much room for thought as the model needs and the limits leave."""
        if (longest := self._longest(prompt, left)) == prompt.max_output:
            return prompt
        worst = self.worst_case(replace(prompt, max_output=longest))
        affordable = self._affordable(left.after(self.client.amount(replace(worst, output=0)))) - 1
        return replace(prompt, max_output=int(max(prompt.max_output, min(longest, affordable))))

    async def complete(self, prompt: Prompt, call: Call, on_text: OnText | None = None) -> Reply:
        """Streams if there is a listener. Raises ModelError or OverBudgetError."""
        reply = await self._send(prompt, call, on_text)
        if reply.stop == "length" and (reply.has_thought or not (reply.text or reply.calls)):
            self._quirks.thinks, left = True, call.budget.left()
            if left.calls != 0 and self.with_room(prompt, left).max_output >= WORTH_A_RETRY * reply.limit:
                reply = await self._send(prompt, call, on_text)
        self._quirks.thinks |= reply.has_thought
        if reply.stop == "length" and reply.has_thought and not (reply.text or reply.calls):
            call.trace.warn(
                f"{self.label} spent all its {reply.limit:,} tokens on thought. "
                "Lower reasoning_effort, or raise max_output_tokens or the budget."
            )
        if prompt.tools and not self.takes_tools:
            self.warn_of_no_tools(call)
        if self.settings.reasoning_effort not in ("", "none") and not self._form(reply.limit):
            call.trace.warn(f"{self.label} cannot take this reasoning_effort, so it was left out.")
        return reply

    def warn_of_no_tools(self, call: Call) -> None:
        """For an answer that would have been given tools, if the server or the room allowed."""
        why = NO_ROOM_FOR_TOOLS if self.takes_tools else self._quirks.why_no_tools
        if why:
            call.trace.warn(f"{self.label} was given no tools. {why}")

    async def _send(self, plain: Prompt, call: Call, on_text: OnText | None) -> Reply:
        prompt, ceiling = plain, math.inf

        def request() -> tuple[Json, Tokens]:
            nonlocal prompt
            prompt = self.with_room(plain, call.budget.left()) if self._quirks.thinks else plain
            prompt = replace(prompt, max_output=int(min(prompt.max_output, ceiling)))
            return self._request(prompt, on_text is not None)

        def mend(failure: Failure, body: Json) -> bool:
            """The room for thought is halved if the server has none for it."""
            nonlocal ceiling
            if prompt.max_output == plain.max_output or not (failure.is_too_long or refuses_length(failure)):
                return self._mend(failure, body)
            ceiling = max(plain.max_output, prompt.max_output // 2)
            if failure.status != 402 and not failure.is_too_long:
                self._quirks.longest_reply = ceiling
            return True

        reply = await self.client.send(
            self._wire.path, request, lambda *given: self._read(prompt, on_text, *given), call, mend
        )
        reply.limit = prompt.max_output
        if reply.has_thought and reply.stop == "end" and (reply.output_tokens or 0) > reply.limit:
            self._quirks.thinks_past_limit = True
        return reply

    def _affordable(self, left: Limits) -> float:
        """The tokens of output that the limits would pay for, if there were no input."""
        tokens = math.inf if left.tokens is None else left.tokens
        if left.cost is not None and (price := self.client.price) and price.output[-1][1]:
            return min(tokens, 1e6 * left.cost / price.output[-1][1])
        return tokens

    def _longest(self, prompt: Prompt, left: Limits) -> int:
        """The limit on the reply, with the room for thought. ``max_output_tokens``, if it is set, holds for both."""
        quirks, settings = self._quirks, self.settings
        if not quirks.thinks or quirks.thinks_past_limit:
            return prompt.max_output
        wanted = settings.max_output_tokens or prompt.max_output + reasoning.thought_tokens(settings.reasoning_effort)
        free = self.context - self.likely_input(prompt) if self.context else None
        bounds = (wanted, free, quirks.longest_reply, left.output_tokens, self._affordable(left) * THOUGHT_SHARE)
        return max(prompt.max_output, int(min(each for each in bounds if each is not None)))

    def _spare(self, prompt: Prompt, left: Limits) -> float:
        worst, spare = self.worst_case(prompt), float("inf")
        if left.tokens is not None:
            spare = left.tokens - worst.input - worst.output
        if left.input_tokens is not None:
            spare = min(spare, left.input_tokens - worst.input)
        if left.cost is not None and (price := self.client.price):
            money = left.cost * NANO - self.client.amount(worst).nanodollars
            if rate := 1000 * price.highest_input:
                spare = min(spare, money // rate)
            elif money < 0:
                spare = min(spare, -1)
        return spare

    def _forms(self, max_output: int) -> list[Json]:
        return reasoning.forms(self.client.endpoint, self.settings.reasoning_effort, max_output)

    def _form(self, max_output: int) -> Json:
        """The parameters that ask for the reasoning effort, in the first form that has not been refused."""
        return next(iter(self._forms(max_output)[self._quirks.efforts_refused :]), {})

    def _request(self, prompt: Prompt, stream: bool) -> tuple[Json, Tokens]:
        refused, endpoint = self._quirks.refused, self.client.endpoint
        if prompt.schema:  # Not every server enforces it, and small models do better for seeing it.
            asked = f"Reply with one JSON object of this schema: {json.dumps(prompt.schema)}"
            prompt = replace(prompt, system=f"{prompt.system}\n{asked}".strip())
        prompt = prompt if self.takes_tools else replace(prompt, tools=())
        body = self._wire.body(endpoint.name, prompt, stream and "stream" not in refused, refused, self.context)
        body = reasoning.with_form(body, self._form(prompt.max_output))
        if endpoint.is_openai:  # A project that logs would keep it. Other servers refuse the field.
            body["store"] = False
        added = TEMPLATE_TOKENS + TOOL_TEMPLATE_TOKENS * bool(prompt.tools or prompt.schema)
        beyond = reasoning.thought_tokens(self.settings.reasoning_effort) if self._quirks.thinks_past_limit else 0
        read = most_tokens(json.dumps(body, ensure_ascii=False)) + added
        return body, Tokens.at_worst(read, prompt.max_output + beyond)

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
        reply.has_thought |= bool(_WRITTEN_THOUGHT.match(reply.raw_text))
        reply.prompt_cut = was_cut(prompt.text(), reply.input_tokens or 0)
        step |= {"stop": reply.stop} | ({"prompt_cut": True} if reply.prompt_cut else {})
        if not reply.input_tokens or reply.output_tokens is None:
            step["charged"] = "the worst case, since the server gave no count"
        written = self.worst_case(prompt).output if reply.output_tokens is None else reply.output_tokens
        if not (read := reply.input_tokens):
            return reply, replace(self.worst_case(prompt), output=written)
        return reply, Tokens(read, written, min(reply.cached_tokens, read), reply.cache_write_tokens)

    def _mend(self, failure: Failure, body: Json) -> bool:
        """Learn which parameter was refused. Each can be only once, so this ends."""
        quirks, endpoint = self._quirks, self.client.endpoint
        forms = self._forms(body.get("max_tokens", 0))
        sent = next((n for n, form in enumerate(forms, 1) if reasoning.with_form(body, form) == body), 0)
        name = refused_parameter(failure, body, endpoint, asks_effort=bool(sent))
        if name == EFFORT:
            quirks.efforts_refused = max(quirks.efforts_refused, sent)
        elif name:
            quirks.refused.add(name)
        if name == "tools":
            advice = " End base_url in /responses to use that API." if "/responses" in failure.said else ""
            quirks.why_no_tools = f"The server refused them: {failure.reason(endpoint)}{advice}"
        return name is not None

    def _survey(self, shown: Json | None) -> None:
        if shown is None:
            return
        quirks, facts = self._quirks, shown.get("model_info") or {}
        quirks.is_surveyed = True
        quirks.is_slight = (facts.get("general.parameter_count") or FEW_PARAMETERS) < FEW_PARAMETERS
        if "tools" not in (shown.get("capabilities") or ["tools"]):
            quirks.refused.add("tools")
            quirks.why_no_tools = "It cannot call any. Set tool_rounds to 0, or choose a model that can."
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
