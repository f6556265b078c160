"""Servers that are busy, broken or silent about what they did."""

import json
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mock_models import Fail, Raw, Say, call, prompt_of

from tedder import TedderError
from tedder.models.remote.anthropic_wire import AnthropicWire
from tedder.models.remote.endpoint import Endpoint
from tedder.models.remote.failures import Failure
from tedder.models.remote.ollama_wire import OllamaWire
from tedder.models.remote.openai_wire import OpenAIWire
from tedder.models.remote.responses_wire import ResponsesWire
from tedder.models.tokens import likely_tokens, was_cut

QUESTION = "How much is the rent?"
GOOD = "It is **2,350 pounds** [1]."
QUOTA = "You exceeded your current quota, please check your plan and billing details."


def gemini_limit(period, seconds):
    details = [{"violations": [{"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel"}]}]
    return Fail(429, f"{QUOTA}\nPlease retry in {seconds}s.", "RESOURCE_EXHAUSTED", details=details)


def test_a_429_is_retried_when_the_server_says_and_counts(open_with, mock, lease):
    mock.script = [Fail(429, headers={"Retry-After": "0.3"}), Fail(529), GOOD]
    tedder = open_with()
    answer = tedder.ask(QUESTION, lease)
    assert (answer.value, answer.usage.calls, answer.usage.input_tokens) == ("2,350 pounds", 3, mock.billed[0][0])
    assert mock.times[1] - mock.times[0] >= 0.3
    assert [step.get("status") for step in tedder.trace().steps if step["name"] == "model"] == [429, 529, None]


def test_waits_grow_unless_the_server_names_one():
    assert 4 * Failure("", 500).wait(0) <= Failure("", 500).wait(3) <= Failure("", 500).wait(50) <= 8
    assert Failure("", 429, {"retry-after-ms": "250", "retry-after": "9"}).wait(0) == 0.25
    assert Failure("", 429, {"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}).wait(0) == 0
    assert Failure("", 429, {"retry-after": "soon"}).wait(0) < 1


@pytest.mark.parametrize(
    ("error", "seconds"),
    [
        ({"message": f"{QUOTA} Please retry in 34.07s."}, 34),
        ({"message": QUOTA, "details": [{"retryDelay": "17s"}]}, 17),
        ({"message": "Rate limit reached on tokens per min (TPM). Please try again in 1m2.1s."}, 62),
        ({"message": "Rate limit reached. Please try again in 120ms."}, 0),
        ({"message": "Please retry after 9 seconds."}, 9),
        ({"message": "Requests per minute limit exceeded"}, 25),
    ],
)
def test_a_wait_is_read_from_the_servers_words(error, seconds):
    failure = Failure.from_body(json.dumps([{"error": error}]).encode(), 429, {})
    assert failure.may_pass and int(failure.wait(0)) == seconds


def test_a_limit_on_each_minute_is_waited_out(open_with, mock, lease):
    mock.script = [gemini_limit("Minute", 0.01)] * 2 + [GOOD]
    answer = open_with(retries=1).ask(QUESTION, lease)
    assert (answer.value, answer.usage.calls) == ("2,350 pounds", 3)


@pytest.mark.parametrize(
    ("reply", "calls", "message"),
    [
        (Fail(429, "You exceeded your current quota", "insufficient_quota"), 1, "quota .* is spent.*Add credit"),
        (gemini_limit("Day", 0.01), 1, "quota .* is spent. You exceeded"),
        (Fail(400, "Your credit balance is too low"), 1, "quota .* is spent"),
        (Fail(401), 1, "needs a key.*Set TEDDER_API_KEY"),
        (Fail(404, "No such model"), 1, "Check the model's name and URL"),
        (Fail(400, "Something odd"), 1, "refused the request.*Something odd"),
        (Fail(307, headers={"Location": "/elsewhere"}), 1, "redirects"),
        (Fail(429, headers={"Retry-After": "3600"}), 1, "Try again in 3,600 seconds"),
        (Fail(503, headers={"x-should-retry": "false"}), 1, "HTTP 503"),
        (Fail(500), 4, "failed 4 times"),
        (Raw("{not json"), 4, "not valid JSON"),
        (Raw('{"choices": []}'), 4, "not in the form of the openai protocol"),
        (Raw('data: {"choices": [{"delta": {"content": 7}}]}\n\n', "text/event-stream"), 4, "not in the form"),
        (Raw('data: {"error": {"message": "Out of memory"}}\n\n', "text/event-stream"), 4, "Out of memory"),
    ],
)
def test_a_failure_names_its_cause_and_is_on_record(reply, calls, message, open_with, mock, lease):
    mock.script, tedder = [reply], open_with()
    with pytest.raises(TedderError, match=message):
        tedder.ask(QUESTION, lease)
    assert len(mock.bodies) == len(tedder.trace().requests) == tedder.usage().calls == calls


@pytest.mark.parametrize(
    ("event", "calls"),
    [
        ({"type": "error", "code": "server_error", "message": "It fell over"}, 2),
        ({"type": "response.failed", "response": {"error": {"code": "server_error", "message": "It fell over"}}}, 2),
        ({"type": "response.failed", "response": {"error": {"code": "invalid_prompt", "message": "It fell over"}}}, 1),
    ],
)
def test_a_response_that_fails_in_its_stream(event, calls, open_with, mock, lease):
    mock.script = [Raw(f"data: {json.dumps(event)}\n\n", "text/event-stream")]
    with pytest.raises(TedderError, match="It fell over"):
        open_with("responses:mock", retries=1).ask(QUESTION, lease)
    assert len(mock.bodies) == calls


def test_a_server_that_is_not_running(open_with, lease):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        tedder = open_with("ollama:mock", base_url=f"http://127.0.0.1:{unheard.getsockname()[1]}")
        with pytest.raises(TedderError, match=r"Cannot reach.*ollama serve"):
            tedder.ask(QUESTION, lease)
    assert tedder.usage().input_tokens == 0


@pytest.mark.parametrize("model", ["openai:mock", "anthropic:mock", "responses:mock", "ollama:mock"])
def test_a_dropped_stream_is_retried_and_charged_in_full(model, open_with, mock, lease):
    mock.script = [Say("It is a lot [1]. Then the line went dead for good and all", drop_after=10), GOOD]
    drafts = []
    answer = open_with(model).ask(QUESTION, lease, on_text=drafts.append)
    assert (drafts, answer.answer, answer.usage.calls) == (["It is a lot [1]."], "It is 2,350 pounds [1].", 2)
    assert answer.usage.output_tokens > 1000 and answer.usage.input_tokens > 2 * mock.billed[0][0]


def test_a_reply_without_counts_is_not_free(open_with, mock, lease):
    mock.script = [Say(GOOD, counts=False)]
    assert open_with().ask(QUESTION, lease).usage.input_tokens > mock.billed[0][0]


def test_a_stream_that_ignores_the_output_limit_is_hung_up_on(open_with, mock, lease):
    mock.script = ["again and " * 5000]
    answer = open_with(max_output_tokens=100).ask(QUESTION, lease, on_text=print)
    assert answer.usage.output_tokens <= 101 and "cut off at 100 tokens" in " ".join(answer.notes)


def test_a_model_that_breaks_off_is_not_over_budget_and_its_trace_has_the_cost(open_with, mock, lease):
    mock.script, tedder = [Say(GOOD, drop_after=2)], open_with(price="1/1")
    with pytest.raises(TedderError, match=r"failed 2 times\. The reply broke off"):
        tedder.ask(QUESTION, lease, on_text=print, max_calls=2)
    outcome, spent = tedder.trace().steps[-1], tedder.usage()
    assert (outcome["calls"], outcome["output_tokens"], outcome["cost"]) == (2, 4000, spent.cost)


@pytest.mark.parametrize("limit", [{"max_calls": 2}, {"daily_seconds": 0.09}])
def test_a_hosted_model_that_hangs_is_not_over_budget(limit, open_with, mock, lease, monkeypatch):
    monkeypatch.setattr(Endpoint, "is_own", False)
    mock.script = [Say(GOOD, delay=5)]
    with pytest.raises(TedderError, match=r"failed 2 times\. No whole reply came in 0\.05 s.*budget had no room"):
        open_with(request_seconds=0.05, **limit).ask(QUESTION, lease)


def test_a_server_of_ones_own_is_given_time_to_read(open_with, mock, lease, monkeypatch):
    monkeypatch.setattr("tedder.models.remote.client.REQUEST_SECONDS", 0.01)
    mock.script = [Say(GOOD, delay=0.1)]
    assert open_with("ollama:mock").ask(QUESTION, lease).value == "2,350 pounds" and len(mock.bodies) == 1


@pytest.mark.parametrize("limit", [{"request_seconds": 0.1}, {"daily_seconds": 0.1}])
def test_a_server_of_ones_own_is_not_sent_the_same_work_again(limit, open_with, mock, lease, monkeypatch):
    monkeypatch.setattr("tedder.models.remote.client.REQUEST_SECONDS", 0.01)
    mock.script, tedder = [Say(GOOD, delay=5)], open_with(**limit)
    with pytest.raises(TedderError, match="hangs, or is too slow"):
        tedder.ask(QUESTION, lease)
    assert tedder.usage().calls == 1


def test_which_servers_are_ones_own():
    own = ["localhost", "[::1]", "192.168.1.9", "gpu-box", "mac.local", "host.docker.internal"]
    hosts = [*own, "models.example.org"]
    assert [host for host in hosts if Endpoint.of("openai:x", f"http://{host}:8080").is_own] == own


def test_malformed_arguments_are_told_to_the_model(open_with, mock, lease):
    mock.script = [Say(calls=[("sql", '{"statement": "sel')]), call("sql", query="select 1"), call("rm"), GOOD]
    assert open_with().ask(QUESTION, lease).value == "2,350 pounds"
    told = prompt_of(mock.bodies[-1])
    assert "not a JSON object" in told and "statement: Field required" in told and "no such tool" in told


@pytest.mark.parametrize("is_silent", [True, False])
def test_a_prompt_too_long_for_the_server_is_sent_again_smaller(is_silent, open_with, mock, write, filler):
    def small_server(body):
        if len(prompt_of(body)) < 12_000:
            return f"At the mill [{1}]."
        return Say("Nonsense.", read=512) if is_silent else Fail(400, "The request exceeds the available context size")

    mock.script, tedder = [small_server], open_with()
    answer = tedder.ask(
        "Where is the key?", write("long.txt", "\n\n".join([*filler(24_000), "The key is at the mill."]))
    )
    assert answer.citations[0].quote == "The key is at the mill."
    assert ("cut the prompt" if is_silent else "too long") in answer.notes[0] and "context_tokens" in answer.notes[0]
    assert [step.get("prompt_cut") for step in tedder.trace().steps if "request" in step] == [is_silent or None, None]


def test_a_cut_that_cannot_be_helped_is_said(open_with, mock, write, filler):
    mock.script = [Say("So [1].", read=20)]
    answer = open_with(max_calls=1).ask("What did the sailor do?", write("long.txt", "\n\n".join(filler(9000))))
    assert any("cut the prompt" in note for note in answer.notes)


def test_a_cut_is_told_from_a_thrifty_tokenizer(filler):
    text = "\n".join(filler(30_000))
    words = len(text.split())
    assert not any(was_cut(text, count) for count in (words, len(text) // 5, len(text) // 4, likely_tokens(text), 0))
    assert words > 4096 and was_cut(text, 4096) and was_cut(text, 512) and was_cut(text, words // 2)


KEYS = "choices delta message content tool_calls function usage type index content_block text done".split()
JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["text", "content_block_delta", "message_start", "tool_use"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
)


@given(st.lists(st.dictionaries(st.sampled_from(KEYS), JSON), max_size=3))
def test_no_event_gives_an_unsound_reply(events):
    for wire in (OpenAIWire(), AnthropicWire(), OllamaWire(), ResponsesWire()):
        try:
            for event in events:
                wire.read_event(event)
        except (LookupError, TypeError, AttributeError):  # The client reports these as a malformed reply.
            continue
        assert isinstance(wire.reply.text, str) and (wire.reply.input_tokens or 0) >= 0
