"""Anthropic's messages."""

import json
from collections.abc import Set
from itertools import groupby

from tedder.models.remote.chat import Json, Message, Prompt, ToolCall
from tedder.models.remote.wire import NOT_RUN, Wire, count


class AnthropicWire(Wire):
    path = "/messages"

    def __init__(self) -> None:
        super().__init__()
        self._calls: dict[int, ToolCall] = {}
        self._blocks: dict[int, Json] = {}
        self._usage: dict[str, int] = {}

    @staticmethod
    def body(name: str, prompt: Prompt, stream: bool, refused: Set[str], context: int | None) -> Json:
        """It takes no sampling settings."""
        said = (each for message in prompt.messages for each in (message, *_not_run(message)))
        turns = groupby(said, lambda message: "assistant" if message.role == "assistant" else "user")
        messages = [{"role": role, "content": [b for each in same for b in _blocks(each)]} for role, same in turns]
        body: Json = {"model": name, "max_tokens": prompt.max_output, "messages": messages}
        body |= {"system": prompt.system} if prompt.system else {}
        if prompt.tools:
            body["tools"] = [
                {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
                for tool in prompt.tools
            ]
            body |= {} if prompt.may_call else {"tool_choice": {"type": "none"}}
        if prompt.schema and "output_config" not in refused:
            body["output_config"] = {"format": {"type": "json_schema", "schema": prompt.schema}}
        return body | ({"stream": True} if stream else {})

    def read_whole(self, data: Json) -> None:
        for index, block in enumerate(data["content"]):
            self._start(index, block)
        self._count(data.get("usage"))
        self._stop(data.get("stop_reason"))
        self.is_finished = True

    def read_event(self, event: Json) -> None:
        match event["type"]:
            case "message_start":
                self._count(event["message"].get("usage"))
            case "content_block_start":
                self._start(event["index"], event["content_block"])
            case "content_block_delta":
                self._add(event["index"], event["delta"])
            case "content_block_stop" if event["index"] in self._calls:
                self._blocks[event["index"]]["input"] = self._calls[event["index"]].parsed() or {}
            case "message_delta":
                self._count(event.get("usage"))
                self._stop(event["delta"].get("stop_reason"))
            case "message_stop":
                self.is_finished = True

    def _start(self, index: int, block: Json) -> None:
        self._blocks[index] = block
        self.reply.thinking.append(block)
        if block["type"] == "text":
            self.reply.raw_text += block["text"]
        elif block["type"] == "tool_use":
            arguments = json.dumps(block["input"]) if block.get("input") else ""
            self._calls[index] = ToolCall(str(block["id"]), str(block["name"]), arguments)
            self.reply.calls.append(self._calls[index])
        elif _is_thought(block):
            self.reply.has_thought = True

    def _add(self, index: int, delta: Json) -> None:
        if delta["type"] == "text_delta":
            self.reply.raw_text += delta["text"]
        if delta["type"] == "input_json_delta":
            self._calls[index].arguments += delta["partial_json"]
        elif delta["type"] in ("text_delta", "thinking_delta", "signature_delta"):
            part = delta["type"].removesuffix("_delta")
            self._blocks[index][part] = self._blocks[index].get(part, "") + delta[part]

    def _count(self, usage: Json | None) -> None:
        self._usage |= {name: n for name, value in (usage or {}).items() if (n := count(value)) is not None}
        reply, known = self.reply, self._usage
        reply.output_tokens, reply.cached_tokens = known.get("output_tokens"), known.get("cache_read_input_tokens", 0)
        reply.cache_write_tokens = known.get("cache_creation_input_tokens", 0)
        if "input_tokens" in known:
            reply.input_tokens = known["input_tokens"] + reply.cached_tokens + reply.cache_write_tokens

    def _stop(self, reason: str | None) -> None:
        if reason in ("max_tokens", "model_context_window_exceeded"):
            self.reply.stop = "length"
        elif reason == "refusal":
            self.reply.stop = "refusal"


def _is_thought(block: Json) -> bool:
    return block["type"] in ("thinking", "redacted_thinking")


def _signed_turn(message: Message) -> list[Json]:
    """A turn with thoughts goes back whole and in its order, but for blank text, which is refused."""
    blocks = message.thinking if any(map(_is_thought, message.thinking)) else ()
    return [block for block in blocks if block["type"] != "text" or block["text"].strip()]


def _not_run(message: Message) -> list[Message]:
    made = {call.id for call in message.calls}
    left = (block for block in _signed_turn(message) if block["type"] == "tool_use" and block["id"] not in made)
    return [Message("tool", NOT_RUN, answers=ToolCall(block["id"], block["name"], "")) for block in left]


def _blocks(message: Message) -> list[Json]:
    if message.answers:
        return [{"type": "tool_result", "tool_use_id": message.answers.id, "content": message.text}]
    if whole := _signed_turn(message):
        return whole
    calls = [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": call.parsed() or {}} for call in message.calls
    ]
    text = [{"type": "text", "text": message.text or "(nothing)"}] if message.text or not calls else []
    return [*text, *calls]
