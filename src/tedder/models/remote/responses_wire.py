"""OpenAI's responses. Nothing is stored there, so each request holds the whole conversation, with its reasoning."""

import json
from collections.abc import Set

from tedder.models.remote.chat import Json, Message, Prompt, ToolCall, json_object
from tedder.models.remote.failures import Failure
from tedder.models.remote.wire import NOT_RUN, Wire, read_usage


class ResponsesWire(Wire):
    path = "/responses"

    @staticmethod
    def body(name: str, prompt: Prompt, stream: bool, refused: Set[str], context: int | None) -> Json:
        system = [{"role": "system", "content": prompt.system}] if prompt.system else []
        items = [item for message in prompt.messages for item in _items(message)]
        body: Json = {"model": name, "input": [*system, *items], "max_output_tokens": prompt.max_output}
        body |= {key: value for key, value in prompt.sampling.items() if key in ("temperature", "top_p")}
        if prompt.tools:
            # Unless told otherwise, it makes every optional argument required.
            body["tools"] = [{"type": "function", **vars(tool), "strict": False} for tool in prompt.tools]
            body["include"] = ["reasoning.encrypted_content"]
            body |= {} if prompt.may_call else {"tool_choice": "none"}
        if prompt.schema:
            body["text"] = {"format": {"type": "json_schema", "name": "reply", "strict": True, "schema": prompt.schema}}
        body |= {"stream": True} if stream else {}
        return {key: value for key, value in body.items() if key not in refused} | {"store": False}

    def read_whole(self, data: Json) -> None:
        reply = self.reply
        if data.get("error") or data.get("status") not in (None, "completed", "incomplete"):
            raise Failure.from_event(data.get("error") or f"the response is {data['status']}")
        # Some servers give the items only in the events before.
        reply.thinking = data["output"] or reply.thinking
        self._read_items(reply.thinking)
        if data.get("status") == "incomplete":
            is_filtered = (data.get("incomplete_details") or {}).get("reason") == "content_filter"
            reply.stop = "refusal" if is_filtered else "length"
        read_usage(reply, data.get("usage") or {}, "input_tokens", "output_tokens")
        self.is_finished = True

    def read_event(self, event: Json) -> None:
        match event["type"]:
            case "response.output_text.delta" | "response.refusal.delta":
                self.reply.raw_text += event["delta"]
            case "response.output_item.done":
                self.reply.thinking.append(event["item"])
            case "response.completed" | "response.incomplete" | "response.failed":
                self.read_whole({"output": [], **event["response"]})
            case "error":
                raise Failure.from_event(event)

    def _read_items(self, items: list[Json]) -> None:
        reply = self.reply
        reply.has_thought = any(item["type"] == "reasoning" for item in items)
        calls = (item for item in items if item["type"] == "function_call")
        reply.calls = [ToolCall(str(call["call_id"]), str(call["name"]), str(call["arguments"])) for call in calls]
        messages = [item for item in items if item["type"] == "message"]
        answers = [each for each in messages if each.get("phase") != "commentary"] or messages
        if parts := [part for each in answers for part in each["content"]]:
            reply.raw_text = "\n".join(part.get("text") or part.get("refusal") or "" for part in parts)
        if any(part["type"] == "refusal" for part in parts):
            reply.stop = "refusal"


def _items(message: Message) -> list[Json]:
    if message.answers:
        return [_output(message.answers.id, message.text)]
    if message.thinking:
        made = {call.id for call in message.calls}
        asked = (str(item["call_id"]) for item in message.thinking if item["type"] == "function_call")
        return [*map(_as_input, message.thinking), *(_output(id, NOT_RUN) for id in asked if id not in made)]
    text = [{"role": message.role, "content": message.text}] if message.text or not message.calls else []
    calls = [
        {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": json.dumps(call.parsed() or {})}
        for call in message.calls
    ]
    return [*text, *calls]


def _as_input(item: Json) -> Json:
    """Servers refuse the nulls and the malformed arguments that they gave themselves."""
    is_malformed = item["type"] == "function_call" and json_object(str(item["arguments"])) is None
    given = {name: value for name, value in item.items() if value is not None}
    return given | ({"arguments": "{}"} if is_malformed else {})


def _output(id: str, text: str) -> Json:
    return {"type": "function_call_output", "call_id": id, "output": text}
