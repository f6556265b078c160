"""A loopback server that speaks the protocols of OpenAI, Anthropic and Ollama, and can misbehave."""

import json
import re
import threading
import time
import zlib
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Say:
    text: str = ""
    calls: list = field(default_factory=list)
    """Pairs of a name and arguments."""
    read: int | None = None
    """The prompt tokens to report. By default, a quarter of the request's characters."""
    drop_after: int | None = None
    """Hang up after so many events of a stream, or bytes of a whole reply."""
    delay: float = 0
    counts: bool = True
    cut_off: bool = False
    thinks: bool = False
    """Whether thoughts come too, in each form that the protocol has, and before each call."""
    thought: int = 0
    """The tokens that it thinks for. If the request allows no more, it says nothing."""
    usage: dict = field(default_factory=dict)
    """Goes over the usual counts."""


@dataclass
class Fail:
    status: int
    message: str = "It went wrong"
    code: str | None = None
    headers: dict = field(default_factory=dict)
    details: list | None = None
    """With these, the body is in Gemini's form."""


@dataclass
class Raw:
    body: str | bytes
    content_type: str = "application/json"


def call(name, **arguments):
    return Say(calls=[(name, arguments)])


def prompt_of(body):
    """All the text of a request's messages, in any protocol."""
    texts = [body.get("system", "")]
    for content in (each.get("content", each.get("output", "")) for each in body.get("messages") or body["input"]):
        texts += [content] if isinstance(content, str) else [b.get("text") or b.get("content", "") for b in content]
    return "\n".join(texts)


def number_of(body, words):
    """The number of the evidence that holds these words."""
    items = re.findall(r"<(?:passage|result)>\[(\d+)\](.*?)</(?:passage|result)>", prompt_of(body), re.DOTALL)
    return next(int(number) for number, text in items if words in text)


def tools_of(body):
    return [tool.get("function", tool)["name"] for tool in body.get("tools", [])]


def limit_of(body):
    """The tokens that a request allows, in any protocol."""
    given = body | body.get("options", {})
    names = ("max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict")
    return next((given[name] for name in names if name in given), 10**6)


def _pieces(text):
    return re.findall(r"\s*\S+|\s+", text)


def _halves(arguments):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return text[: len(text) // 2], text[len(text) // 2 :]


def openai_reply(say, body, read, written):
    head = {"id": "chatcmpl-1", "created": 1, "model": body["model"]}
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written} | say.usage
    reason = "tool_calls" if say.calls else "length" if say.cut_off else "stop"
    calls = [
        {"id": f"call_{n}", "type": "function", "function": {"name": name, "arguments": "".join(_halves(arguments))}}
        for n, (name, arguments) in enumerate(say.calls)
    ]
    detail = {"type": "reasoning.text", "index": 0}
    if say.thinks and calls:
        calls[0]["extra_content"] = {"google": {"thought_signature": "c2lnbmVk"}}
    if not body.get("stream"):
        message = {"role": "assistant", "content": say.text or None} | ({"tool_calls": calls} if calls else {})
        if say.thinks:
            signed = detail | {"text": "Let me see.", "signature": "c2lnbmVk"}
            message |= {"reasoning_content": "Let me see.", "reasoning_details": [signed]}
        choices = [{"index": 0, "message": message, "finish_reason": reason}]
        return head | {"object": "chat.completion", "choices": choices} | ({"usage": usage} if say.counts else {})
    deltas = [{"role": "assistant", "content": ""}]
    if say.thinks:
        deltas += [{"reasoning_content": p, "reasoning_details": [detail | {"text": p}]} for p in ("Let me", " see.")]
        deltas.append({"reasoning_content": None, "reasoning_details": [detail | {"signature": "c2lnbmVk"}]})
    deltas += [{"content": piece} for piece in _pieces(say.text)]
    for n, each in enumerate(calls):
        first, second = _halves(each["function"]["arguments"])
        deltas.append({"tool_calls": [each | {"index": n, "function": each["function"] | {"arguments": first}}]})
        deltas.append({"tool_calls": [{"index": n, "function": {"arguments": second}}]})
    head["object"] = "chat.completion.chunk"
    events = [head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas]
    events.append(head | {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]})
    return events + [head | {"choices": [], "usage": usage}] * (say.counts and "stream_options" in body)


def _output_items(say):
    def thought(n):
        return {"type": "reasoning", "id": f"rs_{n}", "summary": [], "encrypted_content": f"sealed-{n}"}

    items = [thought(0)] if say.thinks else []
    if say.text:
        part = {"type": "output_text", "text": say.text, "annotations": []}
        message = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [part]}
        items.append(message | {"phase": "commentary" if say.calls else "final_answer"})
    for n, (name, arguments) in enumerate(say.calls):
        items += [thought(n)] if say.thinks and n else []
        ids = {"id": f"fc_{n}", "call_id": f"call_{n}"}
        items.append({"type": "function_call", **ids, "name": name, "arguments": "".join(_halves(arguments))})
    return items


def responses_reply(say, body, read, written):
    head = {"id": "resp_1", "object": "response", "created_at": 1.0, "model": body["model"], "error": None}
    head |= {"tools": [], "tool_choice": "auto", "parallel_tool_calls": True}
    usage = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
    usage["input_tokens_details"] = {"cached_tokens": 0, "cache_write_tokens": 0}
    usage["output_tokens_details"] = {"reasoning_tokens": say.thought}
    whole = head | {"status": "completed", "output": _output_items(say), "usage": usage | say.usage}
    whole |= {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}} if say.cut_off else {}
    if not body.get("stream"):
        return whole
    events = [{"type": "response.created", "response": head | {"status": "in_progress", "output": []}}]
    for index, item in enumerate(whole["output"]):
        at = {"output_index": index, "item_id": item["id"]}
        empty = {"message": {"content": []}, "function_call": {"arguments": ""}, "reasoning": {"encrypted_content": ""}}
        events.append({"type": "response.output_item.added", "output_index": index, "item": item | empty[item["type"]]})
        if item["type"] == "message":
            at["content_index"] = 0
            events.append({"type": "response.content_part.added", **at, "part": item["content"][0] | {"text": ""}})
            delta = {"type": "response.output_text.delta", **at, "logprobs": []}
            events += [delta | {"delta": piece} for piece in _pieces(say.text)]
        elif item["type"] == "function_call":
            delta = {"type": "response.function_call_arguments.delta", **at}
            events += [delta | {"delta": half} for half in _halves(item["arguments"])]
        events.append({"type": "response.output_item.done", "output_index": index, "item": item})
    events.append({"type": f"response.{whole['status']}", "response": whole})
    return [event | {"sequence_number": n} for n, event in enumerate(events)]


def anthropic_reply(say, body, read, written):
    blocks = [{"type": "thinking", "thinking": "Let me see.", "signature": "c2lnbmVk"}] * say.thinks
    blocks += [{"type": "text", "text": say.text}] * bool(say.text)
    for n, (name, arguments) in enumerate(say.calls):
        blocks += [{"type": "thinking", "thinking": f"And {n}.", "signature": "bW9yZQ=="}] if say.thinks and n else []
        blocks.append({"type": "tool_use", "id": f"toolu_{n}", "name": name, "input": arguments})
    reason = "tool_use" if say.calls else "max_tokens" if say.cut_off else "end_turn"
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"], "stop_sequence": None}
    if not body.get("stream"):
        usage = {"input_tokens": read, "output_tokens": written} | say.usage
        return message | {"content": blocks, "stop_reason": reason, "usage": usage}
    opening = message | {"content": [], "stop_reason": None, "usage": {"input_tokens": read, "output_tokens": 1}}
    events = [{"type": "message_start", "message": opening}]
    for index, block in enumerate(blocks):
        if block["type"] == "text":
            empty, deltas = {"text": ""}, [{"type": "text_delta", "text": piece} for piece in _pieces(block["text"])]
        elif block["type"] == "thinking":
            empty = {"thinking": "", "signature": ""}
            deltas = [{"type": f"{part}_delta", part: block[part]} for part in empty]
        else:
            empty = {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": half} for half in _halves(block["input"])]
        events.append({"type": "content_block_start", "index": index, "content_block": block | empty})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    stop = {"stop_reason": reason, "stop_sequence": None}
    events.append({"type": "message_delta", "delta": stop, "usage": {"output_tokens": written}})
    return [*events, {"type": "message_stop"}]


def ollama_reply(say, body, read, written):
    calls = [{"function": {"name": name, "arguments": arguments}} for name, arguments in say.calls]
    message = {"role": "assistant", "content": "", "tool_calls": calls}
    message |= {"thinking": "Let me see."} if say.thinks else {}
    last = {"message": message, "done": True, "prompt_eval_count": read, "eval_count": written}
    last["done_reason"] = "length" if say.cut_off else "stop"
    if not body["stream"]:
        return last | {"message": message | {"content": say.text}}
    return [*({"message": {"role": "assistant", "content": piece}, "done": False} for piece in _pieces(say.text)), last]


def embeddings_reply(body):
    """Texts that share a word are close, and so are "car" and "automobile"."""
    data = []
    for index, text in enumerate(body["input"]):
        vector = [0.0] * 256
        for word in re.findall(r"\w{3,}", text.lower().replace("automobile", "car")):
            vector[zlib.crc32(word.encode()) % 256] += 1
        data.append({"object": "embedding", "index": index, "embedding": vector})
    read = sum(len(text) // 4 for text in body["input"])
    usage = {"prompt_tokens": read, "total_tokens": read}
    return {"object": "list", "model": body["model"], "data": data[::-1], "usage": usage}


REPLIES = {
    "/v1/chat/completions": openai_reply,
    "/v1/responses": responses_reply,
    "/v1/messages": anthropic_reply,
    "/api/chat": ollama_reply,
}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, text = self.server, self.rfile.read(int(self.headers["Content-Length"])).decode()
        body, path = json.loads(text), self.path.partition("?")[0]
        if path == "/api/show":
            return self._send(200, json.dumps(server.shown))
        reply = server.next_reply(body, self.headers, self.path)
        if isinstance(reply, Raw):
            return self._send(200, reply.body, reply.content_type)
        if isinstance(reply, Fail) and reply.details is not None:
            error = {"code": reply.status, "message": reply.message, "status": reply.code, "details": reply.details}
            return self._send(reply.status, json.dumps([{"error": error}], indent=2) + "\n")
        if isinstance(reply, Fail):
            error = {"message": reply.message, "type": reply.code or "error", "code": reply.code, "param": None}
            return self._send(reply.status, json.dumps({"type": "error", "error": error}), headers=reply.headers)
        if path.endswith("/embeddings"):
            return self._send(200, json.dumps(embeddings_reply(body)))
        time.sleep(reply.delay)
        if reply.thought >= limit_of(body):
            reply = replace(reply, text="", calls=[], cut_off=True, thought=limit_of(body))
        reply = replace(reply, thinks=reply.thinks or bool(reply.thought))
        read = reply.read or len(text) // 4
        written = len(_pieces(reply.text)) + 10 * len(reply.calls) + reply.thought
        server.billed.append((read, written))
        render = REPLIES[path]
        made = render(reply, body, read, written)
        if isinstance(made, dict):
            return self._send(200, json.dumps(made)[: reply.drop_after])
        if render is ollama_reply:
            lines = [f"{json.dumps(event)}\n" for event in made]
            return self._send(200, "".join(lines[: reply.drop_after]), "application/x-ndjson")
        lines = [f"event: {e.get('type')}\n" * ("type" in e) + f"data: {json.dumps(e)}\n\n" for e in made]
        lines += ["data: [DONE]\n\n"] * (render is openai_reply)
        return self._send(200, "".join(lines[: reply.drop_after]), "text/event-stream")

    def _send(self, status, text, content_type="application/json", headers=None):
        self.send_response(status)
        for header in {"Content-Type": content_type, **(headers or {})}.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(text if isinstance(text, bytes) else text.encode())

    def log_message(self, *_):
        pass


class MockModel(ThreadingHTTPServer):
    """Each reply in ``script`` is a text, a Say, a Fail, a Raw, or a function of the body. The last one repeats."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = ["It is so [1]."]
        self.shown = {"capabilities": ["completion", "tools"]}
        self.bodies, self.headers, self.paths, self.times, self.billed = [], [], [], [], []
        self._lock = threading.Lock()

    def next_reply(self, body, headers, path):
        with self._lock:
            for seen, value in zip(
                (self.bodies, self.headers, self.paths, self.times),
                (body, headers, path, time.monotonic()),
                strict=True,
            ):
                seen.append(value)
            reply = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        reply = reply(body) if callable(reply) else reply
        return Say(reply) if isinstance(reply, str) else reply

    def handle_error(self, *_):
        pass  # A client that hangs up is part of many tests.

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
