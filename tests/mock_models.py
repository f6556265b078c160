"""A loopback server that speaks the protocols of OpenAI, Anthropic and Ollama, and can misbehave."""

import json
import re
import threading
import time
import zlib
from dataclasses import dataclass, field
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


@dataclass
class Fail:
    status: int
    message: str = "It went wrong"
    code: str | None = None
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    body: str
    content_type: str = "application/json"


def call(name, **arguments):
    return Say(calls=[(name, arguments)])


def prompt_of(body):
    """All the text of a request's messages, in any protocol."""
    texts = [body.get("system", "")]
    for content in (message["content"] for message in body["messages"]):
        texts += [content] if isinstance(content, str) else [b.get("text") or b.get("content", "") for b in content]
    return "\n".join(texts)


def number_of(body, words):
    """The number of the evidence that holds these words."""
    items = re.findall(r"<(?:passage|result)>\[(\d+)\](.*?)</(?:passage|result)>", prompt_of(body), re.DOTALL)
    return next(int(number) for number, text in items if words in text)


def tools_of(body):
    return [tool.get("function", tool)["name"] for tool in body.get("tools", [])]


def _pieces(text):
    return re.findall(r"\s*\S+|\s+", text)


def _halves(arguments):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return text[: len(text) // 2], text[len(text) // 2 :]


def openai_reply(say, body, read, written):
    head = {"id": "chatcmpl-1", "created": 1, "model": body["model"]}
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    reason = "tool_calls" if say.calls else "length" if say.cut_off else "stop"
    calls = [
        {"id": f"call_{n}", "type": "function", "function": {"name": name, "arguments": "".join(_halves(arguments))}}
        for n, (name, arguments) in enumerate(say.calls)
    ]
    if not body.get("stream"):
        message = {"role": "assistant", "content": say.text or None} | ({"tool_calls": calls} if calls else {})
        choices = [{"index": 0, "message": message, "finish_reason": reason}]
        return head | {"object": "chat.completion", "choices": choices} | ({"usage": usage} if say.counts else {})
    deltas = [{"role": "assistant", "content": ""}, *({"content": piece} for piece in _pieces(say.text))]
    for n, each in enumerate(calls):
        first, second = _halves(each["function"]["arguments"])
        deltas.append({"tool_calls": [each | {"index": n, "function": each["function"] | {"arguments": first}}]})
        deltas.append({"tool_calls": [{"index": n, "function": {"arguments": second}}]})
    head["object"] = "chat.completion.chunk"
    events = [head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas]
    events.append(head | {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]})
    return events + [head | {"choices": [], "usage": usage}] * (say.counts and "stream_options" in body)


def anthropic_reply(say, body, read, written):
    blocks = [{"type": "thinking", "thinking": "Let me see.", "signature": "c2lnbmVk"}] * say.thinks
    blocks += [{"type": "text", "text": say.text}] * bool(say.text)
    blocks += [{"type": "tool_use", "id": f"toolu_{n}", "name": c[0], "input": c[1]} for n, c in enumerate(say.calls)]
    reason = "tool_use" if say.calls else "max_tokens" if say.cut_off else "end_turn"
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"], "stop_sequence": None}
    if not body.get("stream"):
        usage = {"input_tokens": read, "output_tokens": written}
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


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, text = self.server, self.rfile.read(int(self.headers["Content-Length"])).decode()
        body, path = json.loads(text), self.path.partition("?")[0]
        if path == "/api/show":
            return self._send(200, json.dumps(server.shown))
        reply = server.next_reply(body, self.headers, self.path)
        if isinstance(reply, Raw):
            return self._send(200, reply.body, reply.content_type)
        if isinstance(reply, Fail):
            error = {"message": reply.message, "type": reply.code or "error", "code": reply.code, "param": None}
            return self._send(reply.status, json.dumps({"type": "error", "error": error}), headers=reply.headers)
        if path.endswith("/embeddings"):
            return self._send(200, json.dumps(embeddings_reply(body)))
        time.sleep(reply.delay)
        read, written = reply.read or len(text) // 4, len(_pieces(reply.text)) + 10 * len(reply.calls)
        server.billed.append((read, written))
        render = {"/v1/chat/completions": openai_reply, "/v1/messages": anthropic_reply, "/api/chat": ollama_reply}[
            path
        ]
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
        self.wfile.write(text.encode())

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
