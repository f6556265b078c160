"""The four wire protocols. The official clients vouch for the mock, and their types for what Tedder sends."""

import json

import pytest
from mock_models import (
    Fail,
    Raw,
    Say,
    anthropic_reply,
    call,
    embeddings_reply,
    openai_reply,
    prompt_of,
    responses_reply,
    tools_of,
)
from pydantic import TypeAdapter

from tedder import TedderError
from tedder.cli.trace_view import say_trace
from tedder.core.settings import Settings
from tedder.models.remote.chat import Message, Prompt
from tedder.models.remote.endpoint import Endpoint
from tedder.models.remote.model import Model

MODELS = ["openai:mock", "anthropic:mock", "responses:mock", "ollama:mock"]
AZURE = "https://example.openai.azure.com"
QUESTION = "How much is the rent?"
SAYS = [Say("Two words"), Say("So", [("a", {"b": 1}), ("c", {})], thinks=True), Say("Cut", cut_off=True)]


@pytest.mark.parametrize("say", SAYS)
def test_the_mock_speaks_as_the_official_types_say(say):
    from anthropic.types import Message, RawMessageStreamEvent
    from openai.types import CreateEmbeddingResponse
    from openai.types.chat import ChatCompletion, ChatCompletionChunk
    from openai.types.responses import Response

    whole, streamed = {"model": "m"}, {"model": "m", "stream": True, "stream_options": {}}
    assert ChatCompletion.model_validate(openai_reply(say, whole, 9, 2), strict=True).usage.total_tokens == 11
    assert Message.model_validate(anthropic_reply(say, whole, 9, 2), strict=True).usage.output_tokens == 2
    assert TypeAdapter(list[ChatCompletionChunk]).validate_python(openai_reply(say, streamed, 9, 2), strict=True)
    assert TypeAdapter(list[RawMessageStreamEvent]).validate_python(anthropic_reply(say, streamed, 9, 2), strict=True)
    assert Response.model_validate(responses_reply(say, whole, 9, 2), strict=True).usage.total_tokens == 11
    assert CreateEmbeddingResponse.model_validate(embeddings_reply({"model": "m", "input": ["a car"]})).data


def test_the_official_clients_read_the_mock(mock):
    import anthropic
    import openai

    mock.script, asked = [SAYS[1]], {"model": "m", "messages": [{"role": "user", "content": "Hi"}]}
    with openai.OpenAI(base_url=f"{mock.url}/v1", api_key="k").chat.completions.stream(**asked) as stream:
        assert stream.get_final_completion().choices[0].message.tool_calls[0].function.arguments == '{"b": 1}'
    with anthropic.Anthropic(base_url=mock.url, api_key="k").messages.stream(**asked, max_tokens=9) as stream:
        assert stream.get_final_message().content[2].input == {"b": 1}
    with openai.OpenAI(base_url=f"{mock.url}/v1", api_key="k").responses.stream(model="m", input="Hi") as stream:
        events = [event for event in stream if event.type.endswith(".delta")]
        assert stream.get_final_response().output[2].arguments == '{"b": 1}'
    assert [event.snapshot for event in events if type(event).model_validate(event.to_dict())][::2] == [
        "So",
        '{"b": 1}',
        "{}",
    ]
    mock.script = [Fail(429, code="insufficient_quota")]
    with pytest.raises(openai.RateLimitError) as raised:
        openai.OpenAI(base_url=f"{mock.url}/v1", api_key="k", max_retries=0).chat.completions.create(**asked)
    assert raised.value.code == "insufficient_quota"


def _consumed(value):
    """The official types are lazy about iterables."""
    if isinstance(value, dict):
        return {name: _consumed(part) for name, part in value.items()}
    return value if isinstance(value, str | int | float | None) else [_consumed(each) for each in value]


@pytest.mark.parametrize("model", MODELS[:3])
def test_what_tedder_sends_fits_the_official_types(model, open_with, mock, lease, write):
    from anthropic.types.message_create_params import MessageCreateParams
    from openai.types.chat import CompletionCreateParams
    from openai.types.responses import ResponseCreateParams

    write("boats.csv", "name,length\nPetrel,9\nTern,12\n")
    chat = open_with(model, temperature=0.2, reasoning_effort="low").chat(lease.parent)
    again = Say("Again", [("sql", {"statement": "select 1"})], thinks=model != "openai:mock")
    mock.script = [again, again, "Yes [1].", "{}", "Yes [1]."]
    chat.ask(QUESTION, on_text=print), chat.ask("And the deposit?")
    official = TypeAdapter([CompletionCreateParams, MessageCreateParams, ResponseCreateParams][MODELS.index(model)])
    assert len(mock.bodies) == 5
    for body in mock.bodies:
        assert _consumed(official.validate_python(body)) == body


@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize("model", MODELS)
def test_a_tool_call_an_answer_and_their_usage(model, streams, open_with, mock, lease):
    mock.script = [call("sql", statement="SELECT 2350 * 12"), "It is **28,200** a year [2]. That is from the rent [1]."]
    tedder, drafts = open_with(model, price="2/10"), []
    answer = tedder.ask("What is the rent for a year?", lease, on_text=drafts.append if streams else None)
    assert answer.answer == "It is 28,200 a year. That is from the rent [1].\nQuery: SELECT 2350 * 12\nNot exact, " + (
        "because a language model wrote the query, and may have misread the question."
    )
    assert (answer.value, answer.tool, answer.exact) == (28200, "query", False)
    assert drafts == ["It is 28,200 a year."] * streams
    assert [bool(body.get("stream")) for body in mock.bodies] == [streams] * 2
    assert "28200" in prompt_of(mock.bodies[1])
    read, written = map(sum, zip(*mock.billed, strict=True))
    assert (answer.usage.input_tokens, answer.usage.output_tokens, answer.usage.calls) == (read, written, 2)
    assert answer.usage.cost == pytest.approx((2 * read + 10 * written) / 1e6)
    assert tedder.trace(answer.trace).requests == mock.bodies


def test_anthropic_gets_no_sampling_and_its_results_in_one_turn(open_with, mock, lease):
    mock.script = [Say("", [("sql", {"statement": "select 1"}), ("sql", {"statement": "select 2"})]), "So."]
    open_with("anthropic:mock", temperature=0.5, api_key="sk-ant-secret").ask(QUESTION, lease)
    body = mock.bodies[1]
    assert "temperature" not in body and body["max_tokens"] == 2000
    assert [message["role"] for message in body["messages"]] == ["user", "assistant", "user"]
    assert [block["tool_use_id"] for block in body["messages"][2]["content"]] == ["toolu_0", "toolu_1"]
    assert (mock.headers[0]["x-api-key"], mock.headers[0]["anthropic-version"]) == ("sk-ant-secret", "2023-06-01")


def test_responses_are_not_stored_and_are_shown_in_the_trace(open_with, mock, lease, capsys):
    mock.script = [Say("", [("sql", {"statement": "select 77"})], thinks=True), "So [1]."]
    tedder = open_with("responses:mock")
    tedder.ask(QUESTION, lease)
    assert (mock.paths, [body["store"] for body in mock.bodies]) == (["/v1/responses"] * 2, [False] * 2)
    assert mock.bodies[0]["include"] == ["reasoning.encrypted_content"] and not mock.bodies[0]["tools"][0]["strict"]
    say_trace(tedder.trace(), everything=True)
    assert {"system:", "user:", "function_call_output:"} <= set(capsys.readouterr().out.split())


def test_a_responses_commentary_is_not_its_answer(open_with, mock, lease):
    reply = responses_reply(Say("It is **2,350 pounds** [1]."), {"model": "m"}, 900, 9)
    reply["output"][:0] = responses_reply(Say("I will look.", [("a", {})]), {"model": "m"}, 0, 0)["output"][:1]
    mock.script = [Raw(json.dumps(reply))]
    assert open_with("responses:mock").ask(QUESTION, lease).answer == "It is 2,350 pounds [1]."


@pytest.mark.parametrize(
    ("url", "store"),
    [("", False), ("https://api.openai.com/v1/chat/completions", False), ("https://models.example.org/v1", None)],
)
def test_openai_is_told_to_store_nothing(url, store):
    model = Model(Settings(model="openai:x", base_url=url, api_key="k"))
    assert model._request(Prompt("", [Message("user", "Hi")], 99), stream=False)[0].get("store") is store


def test_ollama_is_told_its_context_and_asked_about_tools(open_with, mock, lease):
    facts = {"general.architecture": "llama", "llama.context_length": 8192}
    mock.shown = {"capabilities": ["completion"], "model_info": facts}
    assert open_with("ollama:mock").ask(QUESTION, lease).usage.calls == 1
    (body,) = mock.bodies
    assert (body["options"], body["truncate"], tools_of(body)) == ({"num_predict": 2000, "num_ctx": 8192}, False, [])


@pytest.mark.parametrize(
    ("message", "gone"),
    [
        ("Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead.", "max_tokens"),
        ("Unsupported value: 'temperature' does not support 0.2 with this model.", "temperature"),
        ("Unrecognized request argument supplied: stream_options", "stream_options"),
        ("library/mock:latest does not support tools", "tools"),
        ('"auto" tool choice requires --enable-auto-tool-choice', "tools"),
    ],
)
def test_a_refused_parameter_is_left_out_from_then_on(message, gone, open_with, mock, lease):
    mock.script = [lambda body: Fail(400, message) if gone in body else "It is **2,350 pounds** [1]."]
    tedder = open_with(temperature=0.2)
    answers = [tedder.ask(QUESTION, lease, on_text=print) for _ in range(2)]
    assert [(answer.value, answer.usage.calls) for answer in answers] == [("2,350 pounds", 2), ("2,350 pounds", 1)]
    assert mock.bodies[-1].get("max_tokens", mock.bodies[-1].get("max_completion_tokens")) == 2000


def test_a_listed_model_has_a_price_and_another_has_none(open_with, mock, lease):
    assert 0 < open_with("openai:gpt-4o-mini").ask(QUESTION, lease).usage.cost < 0.001
    assert open_with("openai:mock").ask(QUESTION, lease).usage.cost is None


def test_a_key_is_sent_but_never_stored_or_shown(open_with, mock, lease, tmp_path, monkeypatch):
    key = "sk-very-secret-0123"
    monkeypatch.setenv("OPENAI_API_KEY", key)
    mock.script = ["So [1].", Fail(401, f"Incorrect API key provided: {key}")]
    tedder = open_with(base_url=f"{mock.url}/v1?token=also-very-secret")
    tedder.ask(QUESTION, lease)
    with pytest.raises(TedderError, match=r"refused the key.*Set OPENAI_API_KEY") as raised:
        tedder.ask(QUESTION, lease)
    assert (mock.headers[0]["Authorization"], len(mock.bodies)) == (f"Bearer {key}", 2)
    assert mock.paths[0] == "/v1/chat/completions?token=also-very-secret"
    assert len(tedder.trace().requests) == 1
    stored = b"".join(file.read_bytes() for file in (tmp_path / "home").iterdir())
    assert b"very-secret" not in stored + (str(raised.value) + json.dumps(tedder.trace().steps)).encode()


def test_azure_has_its_own_key_and_header(open_with, mock, lease, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-own")
    with pytest.raises(TedderError, match="Set AZURE_OPENAI_API_KEY"):
        Endpoint.of("openai:x", AZURE)
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "azure-key")
    assert Endpoint.of("openai:x", AZURE).headers()["api-key"] == "azure-key"
    assert Endpoint.of("openai:x", AZURE, "eyJtoken").headers()["Authorization"] == "Bearer eyJtoken"
    assert Endpoint.of("openai:x", f"{AZURE}.example.org").key == ""
    open_with(base_url=f"{mock.url}/v1/responses?api-version=preview", api_key="gateway-key").ask(QUESTION, lease)
    assert (mock.headers[0]["api-key"], mock.headers[0]["Authorization"]) == ("gateway-key", None)
    assert mock.paths == ["/v1/responses?api-version=preview"]


def test_a_providers_key_goes_to_no_other_host(monkeypatch):
    with pytest.raises(TedderError, match=r"needs a key\. Set ANTHROPIC_API_KEY"):
        Endpoint.of("anthropic:x")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-own")
    assert Endpoint.of("openai:x").key == "sk-own"
    assert Endpoint.of("openai:x", "https://models.example.org/v1").key == ""
    assert Endpoint.of("openai:x", "https://models.example.org/v1", "theirs").key == "theirs"


@pytest.mark.parametrize(
    ("model", "given", "url", "protocol"),
    [
        ("openai:x", "http://localhost:8080", "http://localhost:8080/v1", "openai"),
        ("openai:x", "http://localhost/api/v1/chat/completions/", "http://localhost/api/v1", "openai"),
        ("openai:x", "", "https://api.openai.com/v1", "responses"),
        ("openai:x", "https://eu.api.openai.com", "https://eu.api.openai.com/v1", "responses"),
        ("openai:x", "https://api.openai.com/v1/chat/completions", "https://api.openai.com/v1", "openai"),
        ("openai:x", "http://localhost/v1/responses/", "http://localhost/v1", "responses"),
        ("openai:x", "https://models.example.org/openai/v1", "https://models.example.org/openai/v1", "openai"),
        ("openai:x", AZURE, f"{AZURE}/openai/v1", "responses"),
        ("openai:x", f"{AZURE}/openai/v1/", f"{AZURE}/openai/v1", "responses"),
        ("openai:x", f"{AZURE}/openai/responses?api-version=2025-04-01-preview", f"{AZURE}/openai", "responses"),
        ("openai:x", f"{AZURE}/openai/v1/chat/completions", f"{AZURE}/openai/v1", "openai"),
        ("openai:x", f"{AZURE}/openai/deployments/x?api-version=2024-10-21", f"{AZURE}/openai/deployments/x", "openai"),
        ("anthropic:x", "http://localhost/proxy", "http://localhost/proxy/v1", "anthropic"),
        ("ollama:x:7b", "", "http://127.0.0.1:11434", "ollama"),
        ("ollama:x", "http://localhost:1/v1/", "http://localhost:1/v1", "openai"),
    ],
)
def test_urls_are_taken_as_people_write_them(model, given, url, protocol):
    endpoint = Endpoint.of(model, given, "key")
    assert (endpoint.url, endpoint.protocol) == (url, protocol)


@pytest.mark.parametrize("url", ["localhost:8080", "ftp://localhost", "http://localhost:port", "http://a:pw@localhost"])
def test_an_unusable_url_is_refused(url):
    with pytest.raises(TedderError, match="The model's URL") as raised:
        Endpoint.of("openai:x", url)
    assert "pw" not in str(raised.value)
