"""Models that think: how they are asked to, the room that they get, and what goes back to them."""

import pytest
from mock_models import Fail, Say, anthropic_reply, limit_of, ollama_reply, openai_reply, responses_reply

from tedder import TedderError
from tedder.core.limits import Limits
from tedder.core.settings import Settings
from tedder.models.remote.chat import Message, Prompt, object_schema
from tedder.models.remote.model import Model

MODELS = ["openai:mock", "anthropic:mock", "responses:mock", "ollama:mock"]
QUESTION = "How much is the rent?"
GOOD = "It is **2,350 pounds** [1]."
ASKED = Prompt("", [Message("user", "Hi")], 100)
ADAPTIVE = {"thinking": {"type": "adaptive"}}


def effort_in(body):
    names = ("reasoning", "reasoning_effort", "think", "thinking", "output_config", "chat_template_kwargs")
    return {name: body[name] for name in names if name in body}


def sums(count):
    return [("sql", {"statement": f"select {n}"}) for n in range(count)]


@pytest.mark.parametrize(
    ("model", "url", "effort", "sent"),
    [
        ("openai:x", "", "", {}),
        ("openai:x", "", "high", {"reasoning": {"effort": "high"}}),
        ("openai:x", "https://models.example.org/v1", "low", {"reasoning_effort": "low"}),
        ("openai:x", "https://openrouter.ai/api/v1", "low", {"reasoning": {"effort": "low"}}),
        ("openai:x", "https://api.deepseek.com", "none", {"thinking": {"type": "disabled"}}),
        (
            "openai:x",
            "http://localhost:8080",
            "none",
            {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}},
        ),
        ("anthropic:x", "", "", {}),
        ("anthropic:x", "", "none", {"thinking": {"type": "disabled"}}),
        ("anthropic:x", "", "minimal", ADAPTIVE | {"output_config": {"effort": "low"}}),
        ("ollama:x", "", "", {"think": False}),
        ("ollama:x", "", "max", {"think": "high"}),
        ("ollama:x", "http://localhost/v1", "", {"reasoning_effort": "none"}),
    ],
)
def test_the_effort_is_put_in_each_providers_terms(model, url, effort, sent):
    made = Model(Settings(model=model, base_url=url, api_key="k", reasoning_effort=effort))
    assert effort_in(made._request(ASKED, stream=False)[0]) == sent


def test_anthropic_gets_an_effort_beside_a_schema():
    made = Model(Settings(model="anthropic:x", api_key="k", reasoning_effort="max"))
    body, _ = made._request(Prompt("", ASKED.messages, 100, schema=object_schema()), stream=False)
    assert body["output_config"].keys() == {"format", "effort"}


def test_an_unknown_effort_is_refused():
    with pytest.raises(TedderError, match="Give none, minimal, low"):
        Settings(reasoning_effort="hard")


@pytest.mark.parametrize(
    ("model", "effort", "refusal", "then"),
    [
        ("responses:mock", "max", "Unsupported value for reasoning.effort", {"reasoning": {"effort": "high"}}),
        ("ollama:mock", "low", 'think value "low" is not supported for this model', {"think": True}),
        (
            "anthropic:mock",
            "low",
            "adaptive thinking is not supported on this model",
            {"thinking": {"type": "enabled", "budget_tokens": 6000}},
        ),
        ("openai:mock", "low", "Unrecognized request argument supplied: reasoning_effort", {}),
    ],
)
def test_a_refused_effort_takes_its_next_form_or_is_noted(model, effort, refusal, then, open_with, mock, lease):
    mock.script = [Fail(400, refusal), GOOD]
    answer = open_with(model, reasoning_effort=effort).ask(QUESTION, lease)
    assert (answer.value, effort_in(mock.bodies[1])) == ("2,350 pounds", then)
    assert ["reasoning_effort" in note for note in answer.notes] == ([] if then else [True])


@pytest.mark.parametrize("model", MODELS)
def test_a_model_that_thinks_its_limit_away_gets_room_from_then_on(model, open_with, mock, lease):
    mock.script, tedder = [Say(GOOD, thought=5000)], open_with(model, context_tokens=32_000)
    answers = [tedder.ask(QUESTION, lease) for _ in range(2)]
    assert [(answer.value, answer.notes) for answer in answers] == [("2,350 pounds", [])] * 2
    assert list(map(limit_of, mock.bodies)) == [2000, 16_000, 16_000]
    assert tedder.usage().output_tokens == sum(written for _, written in mock.billed)


@pytest.mark.parametrize(
    ("settings", "left", "limit"),
    [
        ({"model": "openai:gpt-6.2-sol"}, Limits(), 14_100),
        ({"model": "anthropic:claude-sonnet-5-6", "reasoning_effort": "high"}, Limits(), 30_100),
        ({"model": "openai:gpt-6.2-sol", "reasoning_effort": "none"}, Limits(), 100),
        ({"model": "openai:gpt-4o-mini"}, Limits(), 100),
        ({"model": "openai:gpt-6.2-sol", "max_output_tokens": 3000}, Limits(), 3000),
        ({"model": "openai:gpt-6.2-sol"}, Limits(tokens=9000), 4500),
        ({"model": "openai:gpt-6.2-sol"}, Limits(output_tokens=700), 700),
        ({"model": "openai:gpt-6.2-sol", "context_tokens": 4096}, Limits(), 4031),
    ],
)
def test_a_small_call_has_room_for_thought_within_every_limit(settings, left, limit):
    assert Model(Settings(api_key="k", **settings)).with_room(ASKED, left).max_output == limit


def test_a_side_call_is_answered_by_a_model_that_thinks(open_with, mock, lease):
    chat = open_with("openai:gpt-6-luna").chat(lease)
    chat.ask(QUESTION)
    mock.script = [Say('{"question": "How much is the deposit?"}', thought=5000), GOOD]
    assert chat.ask("And the deposit?").understood == "How much is the deposit?"


def test_endless_thought_gives_the_local_answer_and_says_why(open_with, mock, lease):
    mock.script = [Say(GOOD, thought=10**6)]
    answer = open_with("responses:gpt-6-luna").ask(QUESTION, lease)
    assert "2,350 pounds" in answer.citations[0].quote and len(mock.bodies) == 1
    assert "spent all its 16,000 tokens on thought" in answer.notes[-1]


def test_room_that_the_model_lacks_is_halved(open_with, mock, lease):
    refusal = Fail(400, "max_tokens: 16000 > 8192, which is the maximum allowed number of output tokens")
    mock.script = [lambda body: refusal if limit_of(body) > 8192 else GOOD]
    tedder = open_with(reasoning_effort="medium")
    assert [tedder.ask(QUESTION, lease).notes for _ in range(2)] == [[], []]
    assert list(map(limit_of, mock.bodies)) == [16_000, 8000, 8000]


@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize("model", MODELS)
def test_a_turn_goes_back_as_it_came(model, streams, open_with, mock, lease):
    say, whole = Say("I will add.", sums(2), thinks=True), {"model": "mock", "stream": False}
    mock.script = [say, GOOD]
    open_with(model, context_tokens=32_000).ask(QUESTION, lease, on_text=print if streams else None)
    body = mock.bodies[1]
    if model.startswith("responses"):
        assert body["input"][2:-2] == responses_reply(say, whole, 0, 0)["output"]
    elif model.startswith("anthropic"):
        assert body["messages"][1]["content"] == anthropic_reply(say, whole, 0, 0)["content"]
    elif model.startswith("ollama"):
        assert body["messages"][2] == ollama_reply(say, whole, 0, 0)["message"]
    else:
        assert body["messages"][2] == openai_reply(say, whole, 0, 0)["choices"][0]["message"]


@pytest.mark.parametrize("model", ["anthropic:mock", "responses:mock"])
def test_a_signed_turn_with_too_many_calls_goes_back_whole_and_each_has_a_result(model, open_with, mock, lease):
    mock.script = [Say("", sums(9), thinks=True), GOOD]
    open_with(model).ask(QUESTION, lease)
    body = mock.bodies[1]
    items = body.get("input") or [block for message in body["messages"] for block in message["content"]]
    calls = [each.get("call_id", each["id"]) for each in items if each.get("type") in ("tool_use", "function_call")]
    results = [each for each in items if each.get("type") in ("tool_result", "function_call_output")]
    assert len(calls) == 9 and calls == sorted(each.get("call_id") or each["tool_use_id"] for each in results)
    assert str(results).count("not run") == 1
