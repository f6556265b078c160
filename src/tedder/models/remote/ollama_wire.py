"""Ollama's own protocol. Unlike its /v1, it takes the context's size, and can be told not to cut a prompt."""

import json
import math
from collections.abc import Set

from tedder.models.remote.chat import Json, Message, Prompt, ToolCall
from tedder.models.remote.wire import Wire, as_function, count


class OllamaWire(Wire):
    path = "/api/chat"

    @staticmethod
    def body(name: str, prompt: Prompt, stream: bool, refused: Set[str], context: int | None) -> Json:
        system = [{"role": "system", "content": prompt.system}] if prompt.system else []
        options = {"num_predict": prompt.max_output, **prompt.sampling} | ({"num_ctx": context} if context else {})
        body: Json = {"model": name, "messages": [*system, *map(_message, prompt.messages)]}
        body |= {"stream": stream, "truncate": False, "options": options}
        if prompt.pattern:
            body["logprobs"] = True
        if prompt.tools and prompt.may_call:
            body["tools"] = list(map(as_function, prompt.tools))
        return body | ({"format": prompt.schema} if prompt.schema and "format" not in refused else {})

    def read_whole(self, data: Json) -> None:
        if "message" not in data:  # An event may lack one, but a whole reply may not.
            raise KeyError("message")
        self.read_event(data)

    def read_event(self, event: Json) -> None:
        reply, message = self.reply, event.get("message") or {}
        reply.raw_text += message.get("content") or ""
        if reply.sureness is None and event.get("logprobs"):
            reply.sureness = math.exp(min(0.0, event["logprobs"][0]["logprob"]))
        if piece := message.get("thinking"):
            before = reply.thinking[0]["thinking"] if reply.thinking else ""
            reply.thinking, reply.has_thought = [{"thinking": before + piece}], True
        for call in message.get("tool_calls") or ():
            name, arguments = str(call["function"]["name"]), json.dumps(call["function"].get("arguments") or {})
            reply.calls.append(ToolCall(str(call.get("id") or f"call_{len(reply.calls)}"), name, arguments))
        if event.get("done"):
            reply.input_tokens = count(event.get("prompt_eval_count"))
            reply.output_tokens = count(event.get("eval_count"))
            reply.stop = "length" if event.get("done_reason") == "length" else "end"
            self.is_finished = True


def _message(message: Message) -> Json:
    if message.answers:
        return {"role": "tool", "tool_name": message.answers.name, "content": message.text}
    calls = [{"function": {"name": call.name, "arguments": call.parsed() or {}}} for call in message.calls]
    thought = message.thinking[0] if message.thinking else {}
    return {"role": message.role, "content": message.text, **thought} | ({"tool_calls": calls} if calls else {})
