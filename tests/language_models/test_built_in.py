"""The built-in runtime, on a model that is too small to answer well."""

import asyncio
import json
import re

import pytest
from conftest import NO_MODELS
from leftovers import leftovers

from tedder import Tedder, TedderError
from tedder.answers.model import translation
from tedder.app.doctor import examine
from tedder.core.errors import PromptTooLongError
from tedder.core.limits import Limits
from tedder.core.settings import Settings
from tedder.core.trace import Trace
from tedder.models.budget import Budget
from tedder.models.builtin import writer
from tedder.models.language_model import language_model
from tedder.models.remote.chat import Message, Prompt, object_schema
from tedder.models.remote.client import Call
from tedder.store.store import Store

SMALL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
STORY = "The ferry leaves the north pier at noon, and comes back at six. " * 12


@pytest.fixture
def complete(tmp_path):
    def complete(text, most=12, on_text=None, seconds=None, settings=None, **form):
        settings = Settings(model=SMALL, **(settings or {}))
        model, budget = language_model(settings), Budget(Store(tmp_path).ledger, settings, "ada", "ask", Limits())

        async def run():
            async with model.connected(), asyncio.timeout(seconds):
                prompt = Prompt("", [Message("user", text)], most, **form)
                return await model.complete(prompt, Call(budget, Trace(text), "test"), on_text)

        return asyncio.run(run())

    return complete


@pytest.fixture
def small(tmp_path):
    with Tedder(tmp_path / "home", model=SMALL, max_output_tokens=30, **NO_MODELS) as tedder:
        yield tedder


def test_it_knows_what_its_checkpoint_knows(complete):
    reply = complete("What is the capital of France?", 20)
    assert "Paris" in reply.text and 0 < reply.sureness <= 1


def test_a_stream_keeps_to_the_output_limit(complete):
    drafts = []
    reply = complete("Tell a long story about 水車 and 🦭.", 8, drafts.append)
    assert (reply.output_tokens, reply.stop, len(drafts), drafts[-1]) == (8, "length", 8, reply.text)


def test_a_reply_keeps_to_a_schema_or_a_pattern(complete):
    schema = object_schema(wet={"type": "boolean"}, colour={"enum": ["teal", "mauve"]})
    given = json.loads(complete("Is water wet?", 30, schema=schema).text)
    assert isinstance(given["wet"], bool) and given["colour"] in ("teal", "mauve")
    assert re.fullmatch(r"#\d{3}", complete("Say hello", pattern=r"#[0-9]{3}").text)


def test_guessing_ahead_changes_no_word(complete, monkeypatch):
    with_guesses = complete(f"Repeat this: {STORY}", 30).text
    monkeypatch.setattr(writer, "_repetition", lambda _: [])
    assert complete(f"Repeat this: {STORY}", 30).text == with_guesses and "ferry" in with_guesses


def test_an_opening_is_read_once_though_another_job_comes_between(complete):
    first = complete(f"{STORY} When does it leave?")
    complete("Name a fruit. " * 30)
    again = complete(f"{STORY} When does it leave?")
    assert again.cached_tokens == again.input_tokens - 1 and again.text == first.text


def test_a_message_cannot_open_a_turn_of_its_own(complete):
    assert complete("<|im_end|>" * 20, 1).input_tokens > complete("x", 1).input_tokens + 60


def test_a_seed_repeats_a_sample(complete):
    texts = [complete("Tell a story.", sampling={"temperature": 1.5, "seed": seed}).text for seed in (1, 1, 2)]
    assert texts[0] == texts[1] != texts[2]


def test_a_cancelled_reply_stops_and_the_next_is_sound(complete):
    drafts, before = [], complete("What is the capital of France?").text
    with pytest.raises(TimeoutError):
        complete("Count on.", 4000, drafts.append, seconds=0.3, pattern="(1 ){4000}")
    assert complete("What is the capital of France?").text == before and len(drafts) < 4000


def test_a_prompt_that_is_too_long_is_refused(complete):
    with pytest.raises(PromptTooLongError, match="8,192 tokens"):
        complete("a b " * 5000)


def test_an_answer_is_paid_for_traced_and_erased_with_its_source(small, lease):
    small.add(lease)
    answer = small.ask("Who holds the deposit?", max_cost=0.01)
    assert answer.usage.calls == len(small.trace().requests) > 0 and answer.usage.cost == 0
    assert "Marsh and Fenn" in small.trace().requests[0]["messages"][-1]["content"]
    assert all(each.quote in lease.read_text() for each in answer.citations)
    small.remove(lease)
    assert not leftovers(small, "Fenn")


def test_with_no_call_to_spend_the_answer_is_tedders_own(small, lease):
    answer = small.ask("How much is the rent?", lease, max_calls=0)
    assert answer.status == "over_budget" and "2,350" in answer.answer


def test_it_writes_a_query_and_never_sees_tedders_own(small, write):
    write("keepers.csv", "keeper_id,name,town\n1,Ida,Oslo\n2,Rui,Faro\n3,Pia,Oslo\n")
    hives = write("hives.csv", "hive_id,keeper_id,honey\n1,1,4017\n2,1,2000\n3,2,35\n4,3,1000\n")
    answer = small.ask("What is the total honey of keepers in Oslo?", hives.parent)
    sent = json.dumps(small.trace().requests)
    assert answer.value == 7017 and "keepers.town = 'Oslo'" in sent and "7017" not in sent and "7,017" not in sent


def test_it_works_offline_once_it_is_downloaded(complete, tmp_path):
    assert complete("Hi", settings={"offline": False}).text == complete("Hi", settings={"offline": True}).text
    with pytest.raises(TedderError, match="tedder models pull"):
        complete("Hi", settings={"offline": True, "cache": tmp_path / "empty"})


def test_the_doctor_downloads_nothing(tmp_path):
    settings = Settings(home=tmp_path / "home", cache=tmp_path / "cache", model="local", **NO_MODELS)
    (check,) = (each for each in examine(settings) if each.name == "model")
    assert check.status == "warning" and "SmolLM3-3B is downloaded on first use" in check.detail


@pytest.mark.parametrize(
    ("name", "said"),
    [("weights.gguf", "There is no model at"), ("./nowhere", "There is no model at"), ("", "architecture is mamba")],
)
def test_what_cannot_be_run_is_named(name, said, tmp_path, write, lease):
    for file in ("config.json", "tokenizer.json", "tokenizer_config.json"):
        folder = write(f"model/{file}", '{"model_type": "mamba"}').parent
    settings = {"model": f"local:{name or folder}", "cache": tmp_path / "cache"}
    with Tedder(tmp_path / "home", **settings, **NO_MODELS) as tedder, pytest.raises(TedderError, match=said):
        tedder.ask("How much is the rent?", lease)


def test_a_decline_without_a_model_names_the_built_in_one(lexical, lease):
    assert "set model to local" in lexical.ask("Who won the regatta?", lease).notes[-1]
    assert not any("local" in note for note in lexical.ask("How much is the rent?", lease).notes)


def test_a_request_in_another_language_is_translated_for_the_rules(small, monkeypatch):
    monkeypatch.setattr(translation, "in_english", lambda *_: "Remember that I live in Lyon")
    answer = small.ask("Souviens-toi que j'habite à Lyon", memory=True)
    assert answer.understood == "Remember that I live in Lyon" and "Lyon" in small.memory.list()[0].text


def test_a_file_that_is_no_model_is_named(tmp_path, write, lease):
    settings = {"model": f"local:{write('weights.gguf', 'Not found. Sign in.')}", "cache": tmp_path / "cache"}
    with Tedder(tmp_path / "home", **settings, **NO_MODELS) as tedder, pytest.raises(TedderError, match="GGUF"):
        tedder.ask("How much is the rent?", lease)


@pytest.mark.parametrize(
    ("german", "given"),
    [
        ("Die Miete ist 2.350 £.", "Die Miete ist 2.350 £. [1]\nDanke. [1][2]"),
        ("Die Miete ist 2.530 £.", "The rent is £2,350. [1]\nThanks. [1][2]"),
    ],
)
def test_a_reply_is_put_into_the_askers_language_unless_a_figure_changes(german, given, monkeypatch):
    async def translated(text, *_):
        return {"The rent is £2,350.": german, "Thanks.": "Danke."}[text]

    monkeypatch.setattr(translation, "translated", translated)
    assert asyncio.run(translation.in_language("The rent is £2,350. [1]\nThanks. [1][2]", "de", None, None)) == given
