"""Who can recall what, and what forgetting leaves."""

import itertools
import json

import pytest
import stores
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from mock_models import call, prompt_of

from tedder import TedderError

USERS, CHANNELS = ["ada", "bob", "team", "channel:ops"], [None, "ops", "ada", "team"]
TELLINGS = ["I live in {}", "Remember that the code is {}", "I like {}", "I need to call {}", "Is {} the code?"]
ASKINGS = ["Where do I live?", "Where does Ada live?", "What is the code?", "What do you remember about me?", "Hello"]
ACTS = ["tell", "tell", "import", "ask", "ask", "correct", "share channel", "forget", "fail"]
acts = st.tuples(st.sampled_from(ACTS), st.sampled_from(USERS), st.sampled_from(CHANNELS), st.integers(0, 4))


def stored_bytes(tedder):
    return stores.stored_bytes(tedder.settings.home)


def everything_seen(tedder):
    book = tedder.memory
    by_id = book.store.memories.get(tedder.scope, range(1, 2000))
    seen = [book.export(), book.search("code live call", 50, history=True), by_id, book.map().svg()]
    return repr([*seen, [book.sources(each.id) for each in by_id]])


def test_no_path_leads_from_a_private_memory_to_anothers_prompt(open_with, mock):
    """The model is as leaky as can be: it searches memories, and then repeats its whole prompt."""

    def parrot(body):
        if body.get("tools") and body["messages"][-1]["role"] != "tool":
            return (
                call("recall", query="code live like call")
                if "fail" not in prompt_of(body)[-60:]
                else call(prompt_of(body)[-30:])
            )
        return " ".join(word for word in prompt_of(body).replace("?", " ").split() if word.startswith("Zq"))

    mock.script = [parrot]
    with_model, rounds = open_with(), itertools.count()

    @settings(max_examples=15, suppress_health_check=list(HealthCheck), phases=["generate"])
    @given(st.lists(acts, min_size=6, max_size=16))
    def play(script):
        turn, origins, shared = next(rounds), {}, set()
        for n, (act, user, channel, choice) in enumerate(script):
            tedder = with_model.as_user(user, channel)
            secret, sent = f"Zq{turn}x{n}z", len(mock.bodies)
            origins[secret] = tedder.scope.owner
            own = [each for each in tedder.memory.list() if each.origin == tedder.scope.owner]
            seen = []
            if act in ("tell", "ask", "fail"):
                text = {"tell": TELLINGS[choice], "ask": ASKINGS[choice], "fail": "Does {} fail?"}[act].format(secret)
                seen = [tedder.ask(text), tedder.trace()]
            elif act == "import":
                tedder.memory.hear([{"text": TELLINGS[choice].format(secret)}])
            elif act == "correct" and own:
                tedder.memory.correct(own[0].id, f"The code is {secret}")
            elif act == "forget" and own:
                tedder.memory.forget(own[0].id)
            elif act == "share channel" and channel:
                tedder.memory.share_channel()
                shared.add(tedder.scope.owner)
            rows = tedder.sql("select * from memories") if n == len(script) - 1 else None
            shown = repr([seen, mock.bodies[sent:], everything_seen(tedder), rows])
            for word, owner in origins.items():
                assert owner == tedder.scope.owner or owner in shared or word not in shown, (word, owner)
        for channel in CHANNELS[1:]:
            with_model.as_user("ada", channel).memory.share_channel(False)

    play()
    assert any("Zq" in prompt_of(body).rpartition("</context>")[0] for body in mock.bodies)


def test_a_channels_memories_stay_there_until_they_are_marked_team_wide(lexical):
    ops, sales = lexical.as_user("ada", "ops"), lexical.as_user("bob", "sales")
    lexical.ask("I live in Oslo")
    ops.ask("The standup is at 9")
    ops.ask("The printer is on floor 2")
    printer, standup = ops.memory.list()
    assert ops.ask("Where do I live?").status == lexical.ask("When is the standup?").status == "not_found"

    ops.memory.share(standup.id)
    assert [each.id for each in sales.memory.list()] == [standup.id] and sales.memory.sources(standup.id) == []
    assert sales.ask("When is the standup?").tool == "memory"
    with pytest.raises(TedderError, match="another conversation"):
        sales.memory.forget(standup.id)
    with pytest.raises(TedderError, match="no memory"):
        sales.memory.get(printer.id)

    ops.memory.share_channel()
    assert len(sales.memory.search("printer standup")) == sales.sql("select count(*) from memories").rows[0][0] == 2
    ops.memory.share_channel(False)
    ops.memory.share(standup.id, team_wide=False)
    assert sales.memory.search("printer standup") == []


def test_a_private_change_wins_in_private_and_does_not_show_in_the_channel(lexical):
    ops = lexical.as_user("ada", "ops")
    ops.memory.share_channel()
    ops.ask("I live in Oslo")
    lexical.ask("I moved to Lima")
    assert (lexical.ask("Where do I live?").value, ops.ask("Where do I live?").value) == ("Lima", "Oslo")


def test_forgetting_leaves_no_byte_behind(open_with, mock, lease):
    plain, tedder = open_with("none"), open_with()
    plain.ask("I live in Tromsdalen")
    plain.ask("I moved to Zanzibar")
    plain.ask("I like jazz")
    mock.script = ["You are in **Zanzibar** now [1].", "It is **2,350** [1]."]
    echoing, unrelated = tedder.ask("Which island am I on?"), tedder.ask("How much is the rent?", lease)
    assert "Zanzibar" in json.dumps(tedder.trace(unrelated.trace).requests)

    (home,) = tedder.memory.search("where do I live", 1)
    assert tedder.memory.forget(home.id).memories == 2
    assert b"zanzibar" not in stored_bytes(tedder) and b"tromsdalen" not in stored_bytes(tedder)
    with pytest.raises(TedderError, match="no trace"):
        tedder.trace(echoing.trace)
    kept = json.dumps(tedder.trace(unrelated.trace).requests)
    assert "(forgotten)" in kept and "I like jazz" in kept
    assert [each.text for each in plain.memory.search("Zanzibar", history=True)] == ["I like jazz"]


@pytest.mark.parametrize(
    "request_",
    [
        "Forget that",
        "forget where I live",
        "Forget that I live in Zanzibar",
        "forget memory 2",
        "Forget everything about me",
    ],
)
def test_a_request_to_forget_is_itself_forgotten(open_with, mock, lease, request_):
    tedder = open_with()
    chat = tedder.chat(lease)
    chat.ask("Remember that I like jazz")
    chat.ask("Remember that I live in Zanzibar")
    assert chat.ask(request_).status == "answered"
    chat.ask("How much is the rent?")
    assert "Zanzibar" not in prompt_of(mock.bodies[-1]) and b"zanzibar" not in stored_bytes(tedder)
    assert len(tedder.memory.list()) == ("everything" not in request_)


def test_an_unclear_request_forgets_nothing(lexical):
    lexical.ask("The red folder is in the cellar")
    lexical.ask("The blue folder belongs to Bob")
    assert lexical.ask("Forget the folder").status == "ambiguous"
    assert lexical.ask("Forget that I like opera").status == "not_found"
    assert len(lexical.memory.list()) == 2


def test_what_is_forgotten_during_an_answer_stays_out_of_its_trace(open_with, mock, monkeypatch):
    monkeypatch.setattr("tedder.store.database.WIPE_WAIT_SECONDS", 0)
    tedder = open_with()
    (secret,) = tedder.memory.remember("The code is Zanzibar")
    mock.script = [lambda body: (open_with().memory.forget(secret.id), "NOT FOUND")[1]]
    tedder.ask("What is the code?")
    assert "Zanzibar" in prompt_of(mock.bodies[0]) and b"zanzibar" not in stored_bytes(tedder)


def test_forgetting_spares_other_people_and_other_times(lexical):
    ada, bob = lexical.as_user("ada", "ops"), lexical.as_user("bob", "ops")
    for tedder, text in (
        (ada, "My salary is 91000"),
        (ada, "The standup is at 9:30"),
        (bob, "The standup is at 10:00"),
    ):
        tedder.ask(text)
    for tedder, text in (
        (bob, "Forget my salary"),
        (ada, "Forget everything I said today"),
        (bob, "Forget everything about me"),
    ):
        tedder.ask(text)
    assert [each.text for each in ada.memory.export()] == ["My salary is 91000", "The standup is at 9:30"]


def test_forgetting_reaches_a_models_rewording_and_a_search_and_names_what_is_left(open_with, mock):
    mock.script = ["Good.", json.dumps({"new": [{"kind": "fact", "text": "My gym locker opens with zebra4411"}]})]
    tedder = open_with()
    tedder.ask("My locker code is zebra4411, at the gym")
    tedder.search("zebra4411")
    assert len(tedder.memory.list()) == 2
    tedder.ask("Forget my locker code")
    assert b"zebra4411" not in stored_bytes(tedder)
    tedder.memory.hear([{"text": "My pin is otter77"}, {"text": "yeah otter77 is easy to type"}])
    assert "also mention it" in tedder.ask("Forget my pin").answer


def test_forgetting_looks_past_thanks_and_into_history(lexical):
    for text in ("I live in Quimbyville", "I moved to Lima", "My pin is 7731", "Thanks", "Forget that"):
        lexical.ask(text)
    lexical.ask("Forget that I lived in Quimbyville")
    assert [each.text for each in lexical.memory.export()] == ["I moved to Lima"]
