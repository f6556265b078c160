"""Real completions. The model is too small to answer well, so these test the protocol and the limits."""

import asyncio
import json
import os
import re
import urllib.request

import pytest
from conftest import NO_MODELS

from tedder import Tedder, TedderError
from tedder.core.errors import PromptTooLongError
from tedder.core.limits import Limits
from tedder.core.settings import Settings
from tedder.core.trace import Trace
from tedder.models.budget import Budget
from tedder.models.language_model import language_model
from tedder.models.remote.chat import Message, Prompt, object_schema
from tedder.models.remote.client import Call
from tedder.store.store import Store

URL = os.environ.get("OLLAMA_TEST_URL")
pytestmark = pytest.mark.skipif(not URL, reason="needs Ollama: python .ci/with_ollama.py pytest")
ROUTES = [("ollama:smol", ""), ("ollama:smol", "/v1"), ("openai:smol", "/v1")]


@pytest.fixture
def complete(tmp_path):
    def complete(name, path, text, most, on_text=None, schema=None, pattern=None, **settings):
        settings = Settings(model=name, base_url=URL + path, **settings)
        model, budget = language_model(settings), Budget(Store(tmp_path).ledger, settings, "ada", "ask", Limits())
        prompt = Prompt("", [Message("user", text)], most, schema=schema, pattern=pattern, sampling={"temperature": 0})

        async def run():
            async with model.connected():
                return await model.complete(prompt, Call(budget, Trace(text), "test"), on_text)

        return asyncio.run(run()), model.worst_case(prompt)

    return complete


@pytest.mark.parametrize(("name", "path"), ROUTES)
def test_a_stream_keeps_to_the_output_limit_and_the_worst_case(name, path, complete):
    drafts = []
    reply, worst = complete(name, path, "Tell a long story about 水車 and 🦭 1234567890.", 8, drafts.append)
    assert (reply.output_tokens, reply.stop, reply.prompt_cut) == (8, "length", False)
    assert 10 < reply.input_tokens <= worst.input and len(drafts) > 3 and drafts[-1] == reply.text


@pytest.mark.parametrize(("name", "path"), [*ROUTES[:2], ("anthropic:smol", "")])
def test_structured_output(name, path, complete):
    schema = object_schema(wet={"type": "boolean"}) if name.startswith("ollama") else None
    reply, _ = complete(name, path, "Is water wet?", 30, print, schema)
    assert reply.output_tokens and (isinstance(reply.structured()["wet"], bool) if schema else reply.text)


@pytest.mark.parametrize(("name", "path"), ROUTES[1:])
def test_a_model_without_tools_answers_from_the_evidence(name, path, tmp_path, lease):
    given = {"model": name, "base_url": URL + path, "max_output_tokens": 20, "temperature": 0, "price": "1/1"}
    with Tedder(tmp_path / "home", **given, **NO_MODELS) as tedder:
        answer = tedder.ask("How much is the rent?", lease, max_cost=0.05)
        trace = tedder.trace()
    assert "tools" not in trace.requests[-1] and "2,350" in trace.requests[-1]["messages"][-1]["content"]
    assert [step["reply"] for step in trace.steps if "reply" in step][-1].strip()
    assert answer.usage.calls == 2 and 0 < answer.usage.output_tokens <= 20
    assert answer.usage.cost == pytest.approx((answer.usage.input_tokens + answer.usage.output_tokens) / 1e6)


def test_a_prompt_that_is_too_long_is_refused_or_noticed(complete):
    text = "The cat sat on the mat. " * 130
    with pytest.raises(PromptTooLongError):
        complete("ollama:smol", "", text, 1, context_tokens=256)
    assert complete("ollama:smol-256", "/v1", text, 1)[0].prompt_cut


def test_a_model_that_is_not_there(complete):
    with pytest.raises(TedderError, match="ollama pull missing"):
        complete("ollama:missing", "", "Hi", 1)


def test_a_small_model_gets_the_short_prompts_and_tells_how_sure_it_is(complete, tmp_path, lease):
    with Tedder(tmp_path / "home", model="ollama:smol", base_url=URL, max_output_tokens=20, **NO_MODELS) as tedder:
        tedder.ask("How much is the rent?", lease)
        assert tedder.trace().requests[0]["messages"][-1]["content"].endswith("Reply Yes or No.")
    assert 0 < complete("ollama:smol", "", "Is water wet?", 2, pattern="Yes|No")[0].sureness <= 1


def test_the_built_in_runtime_reads_ollamas_gguf_file(complete):
    asked = urllib.request.Request(f"{URL}/api/show", b'{"model": "smol"}')
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(asked) as shown:
        file = re.search(r"(?m)^FROM (.+)", json.load(shown)["modelfile"])[1]
    text = "Repeat this: The ferry leaves the north pier at noon, and comes back at six."
    ours, published = (complete(f"local:{it}", "", text, 16)[0] for it in (file, "HuggingFaceTB/SmolLM2-135M-Instruct"))
    assert (ours.input_tokens, ours.text[:30]) == (published.input_tokens, published.text[:30])
