"""OpenAI's chat completions, which llama.cpp, vLLM, OpenRouter and many others speak too."""

import json
from collections.abc import Set

from tedder.models.remote.chat import Json, Message, Prompt, ToolCall
from tedder.models.remote.wire import Wire, as_function, read_usage


class OpenAIWire(Wire):
    path = "/chat/completions"

    def __init__(self) -> None:
        super().__init__()
        self._calls: dict[int, ToolCall] = {}
        self._thoughts: Json = {}
        """The message's fields that go back. Under "tool_calls" are those of each call, by its id."""
        self.reply.thinking.append(self._thoughts)

    @staticmethod
    def body(name: str, prompt: Prompt, stream: bool, refused: Set[str], context: int | None) -> Json:
        system = [{"role": "system", "content": prompt.system}] if prompt.system else []
        body: Json = {"model": name, "messages": [*system, *map(_message, prompt.messages)], **prompt.sampling}
        # Ollama silently ignores the newer name, and OpenAI's newer models refuse the older.
        body["max_completion_tokens" if "max_tokens" in refused else "max_tokens"] = prompt.max_output
        if prompt.tools:
            body["tools"] = list(map(as_function, prompt.tools))
            body |= {} if prompt.may_call else {"tool_choice": "none"}
        if prompt.schema:
            schema = {"name": "reply", "strict": True, "schema": prompt.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        if stream:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        return {name: value for name, value in body.items() if name not in refused}

    def read_whole(self, data: Json) -> None:
        choice = data["choices"][0]
        calls = [call | {"index": n} for n, call in enumerate(choice["message"].get("tool_calls") or ())]
        self.read_event(data | {"choices": [choice | {"delta": choice["message"] | {"tool_calls": calls}}]})
        self.is_finished = True

    def read_event(self, event: Json) -> None:
        reply = self.reply
        if usage := event.get("usage"):
            read_usage(reply, usage, "prompt_tokens", "completion_tokens")
        for choice in (event.get("choices") or ())[:1]:
            delta = choice.get("delta") or {}
            content = delta.get("content") or delta.get("refusal") or ""
            reply.raw_text += content if isinstance(content, str) else "".join(p.get("text", "") for p in content)
            self._read_thoughts(delta)
            for piece in delta.get("tool_calls") or ():
                self._read_call(piece)
            reason = choice.get("finish_reason")
            if delta.get("refusal") or reason == "content_filter":
                reply.stop = "refusal"
            elif reason == "length":
                reply.stop = "length"
            self.is_finished |= bool(reason)

    def _read_thoughts(self, delta: Json) -> None:
        kept = self._thoughts
        self.reply.has_thought |= any(map(delta.get, ("reasoning", "reasoning_content", "reasoning_details")))
        if isinstance(piece := delta.get("reasoning_content"), str):
            kept["reasoning_content"] = kept.get("reasoning_content", "") + piece
        if delta.get("extra_content"):
            kept["extra_content"] = delta["extra_content"]
        for detail in delta.get("reasoning_details") or ():
            _add_detail(kept.setdefault("reasoning_details", []), detail)

    def _read_call(self, piece: Json) -> None:
        index, given = piece.get("index") or 0, piece.get("id")
        # Some servers number every call 0, and tell them apart only by id.
        if index not in self._calls or (given and given != self._calls[index].id):
            self._calls[index] = ToolCall(str(given or f"call_{len(self.reply.calls)}"), "", "")
            self.reply.calls.append(self._calls[index])
        call, function = self._calls[index], piece.get("function") or {}
        call.name = str(function.get("name") or call.name)
        arguments = function.get("arguments") or ""
        call.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)
        if piece.get("extra_content"):
            self._thoughts.setdefault("tool_calls", {})[call.id] = {"extra_content": piece["extra_content"]}


def _add_detail(details: list[Json], piece: Json) -> None:
    """OpenRouter streams a thought in pieces, the last with its signature, which holds only for the whole."""
    last = details[-1] if details else {}
    part = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(piece.get("type", ""))
    if part and not last.get("signature") and all(last.get(name) == piece.get(name) for name in ("type", "index")):
        text = (last.get(part) or "") + (piece.get(part) or "")
        last |= {name: value for name, value in piece.items() if value} | {part: text}
    else:
        details.append(dict(piece))


def _message(message: Message) -> Json:
    if message.answers:
        return {"role": "tool", "tool_call_id": message.answers.id, "content": message.text}
    thoughts = {name: value for each in message.thinking for name, value in each.items()}
    signatures = thoughts.pop("tool_calls", {})
    # Servers parse the arguments of earlier calls again, and refuse malformed ones.
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(call.parsed() or {})},
            **signatures.get(call.id, {}),
        }
        for call in message.calls
    ]
    return {"role": message.role, "content": message.text, **thoughts} | ({"tool_calls": calls} if calls else {})
