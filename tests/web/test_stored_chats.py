"""What the server keeps of a chat, and what it lets go."""

import json
import time

import pytest
from chatting import Chat
from conftest import NO_MODELS
from served import BOATS, LEASE, store_with

from tedder import Tedder, TedderError
from tedder.core.scope import Scope
from tedder.store.chats import Chats
from tedder.store.own_suites import own_suite

FLEET = {"boats": [{"name": each, "length": n} for n, each in enumerate(["Auk", "Tern", "Skua"], 5)]}
FLEET["masts"] = [{"wood": each, "length": n} for n, each in enumerate(["fir", "oak", "ash", "elm"], 10)]


@pytest.fixture
def user(request):
    return request.node.name[5:35]


@pytest.fixture
def client(server, user):
    return server.client(user, channels=["quay"])


@pytest.fixture
def http(server, client):
    with server.http(client) as http:
        yield http


def test_nobody_else_reaches_a_chat_even_in_its_channel(server, http):
    http.headers["Tedder-Channel"] = "quay"
    (chat := Chat(http)).ask("What is on my list?")
    with server.http(server.client(channels=["quay"], admin=True)) as other:
        other.headers["Tedder-Channel"] = "quay"
        assert other.get("/api/chats?q=list").json()["total"] == 0
        assert [other.get(f"/api/chat?id={each}").json()["chat"] for each in (chat.id, "latest")] == [None, None]
        assert "answer" not in Chat(other).wait(chat.last)
        changes = {f"/api/chats/{chat.id}": {"name": "x"}, f"{chat.last}/mark": {"is_right": True}}
        changes["/api/ask"] = {"question": "Hello", "chat": chat.id}
        assert {other.post(path, json=body).status_code for path, body in changes.items()} == {404}
        other.delete(f"/api/chats/{chat.id}")
    assert len(chat.exchanges()) == 1
    del http.headers["Tedder-Channel"]
    assert chat.exchanges() == []


def test_deleting_takes_its_words_and_leaves_memories_todos_and_other_chats(server, client, http, user):
    store_with(client, boats_csv=BOATS)
    kept, deleted = Chat(http), Chat(http)
    kept.ask("What is the length of Petrel?")
    for each in ("What is the length of Petrel?", "Who is Zanzibert?", "I live in Oban", "Add caulk to my todo list"):
        deleted.ask(each)
    http.delete(f"/api/chats/{deleted.id}").raise_for_status()
    tedder = server.tedder.as_user(user)
    assert (len(tedder.turns()), len(kept.exchanges()), http.get("/api/chats").json()["total"]) == (1, 1, 1)
    assert not server.holds("Zanzibert")
    assert "Oban" in kept.ask("Where do I live?")["answer"] and "caulk" in kept.ask("What is on my list?")["answer"]


@pytest.mark.parametrize(("way", "town"), [("Forget that I live in {}", "Quorlop"), ("elsewhere", "Brindlewick")])
def test_a_forgotten_fact_leaves_exchanges_names_failures_and_cases(server, way, town):
    with server.http(server.client(user := f"from {town[0]}")) as http:
        first, second = Chat(http), Chat(http)
        first.ask(f"I live in {town}")
        second.ask("What is on my list?")
        assert second.mark(is_right=True).status_code == 400  # A run has no todos.
        second.mark(is_right=False, is_unanswerable=True).raise_for_status()
        assert town in second.ask("Where do I live?")["answer"]
        second.mark(is_right=False, correction=f"Old {town}").raise_for_status()
        assert "no longer among your sources" in second.ask(f"Is {town} far?", "gone.pdf")["message"]
        http.post(f"/api/chats/{second.id}", json={"name": f"Life in {town}"})
        memory = server.tedder.as_user(user).memory
        if way == "elsewhere":
            memory.forget(*(each.id for each in memory.list() if each.kind == "fact"))
        else:
            second.ask(way.format(town))
        assert [each["name"] for each in http.get("/api/chats").json()["chats"]] == ["What is on my list?"]
    assert not server.holds(town)
    assert len(own_suite(server.home, Scope(user)).read_text().splitlines()) == 1


def test_an_answer_goes_whole_with_its_source(server, client, http):
    store = store_with(client, boats_csv=BOATS.replace(b"red", b"vermilionish"))
    assert "vermilionish" in str((chat := Chat(http)).ask("How many boats by colour?"))
    client.files.delete(client.vector_stores.files.list(store).data[0].id)
    assert [each["shown"] for each in chat.exchanges()] == [None] and not server.holds("vermilionish")
    assert chat.mark(is_right=True).status_code == 404


def test_a_question_keeps_to_one_of_two_namesakes_or_to_one_table_of_a_file(server, client, http, user):
    store_with(client, lease_md=LEASE, fleet_json=json.dumps(FLEET).encode())
    store_with(client, lease_md=LEASE.replace(b"2,350", b"990"))
    sources, tables = (http.get(f"/api/choices/{each}").json()["choices"] for each in ("sources", "tables"))
    rents = {Chat(http).ask("How much is the rent?", each["name"])["answer"] for each in sources[1:]}
    assert {"990" in each for each in rents} == {True, False}
    chat = Chat(http)
    assert [chat.ask("What is the total length?", each["name"])["value"] for each in tables] == [18, 46]

    assert chat.mark(is_right=False, correction=" ").status_code == 400
    chat.mark(is_right=False, correction="47")
    chat.mark(is_right=True)
    case = json.loads(own_suite(server.home, Scope(user)).read_text())
    tedder = server.tedder.as_user(user)
    assert (case["expected"], tedder.ask(case["question"], within=case["within"]).value) == (["46"], 46)
    with pytest.raises(TedderError, match=r"no table called 'sails'.*masts"):
        tedder.ask(case["question"], within="fleet.json#sails")


def test_a_question_that_an_earlier_server_left_has_failed_and_holds_up_no_other(server, http, user):
    left = {"id": "ask_left", "question": "Hello", "within": [], "status": "pending", "created_at": 0, "_server": "1 x"}
    Chats(server.tedder.objects.database, Scope(user)).begin("chat_left", [], left)
    (chat := Chat(http)).id = "chat_left"
    chat.ask("What is on my list?")
    assert [each["status"] for each in chat.exchanges()] == ["failed", "answered"]


def test_chats_last_as_long_as_traces(tmp_path):
    with Tedder(tmp_path, **NO_MODELS) as tedder:
        chats = Chats(tedder.objects.database, tedder.scope)
        chats.begin("chat_1", [], {"id": "ask_1", "question": "Hello", "status": "pending"})
        chats.finish("chat_1", "ask_1", {"status": "answered"}, tedder.ask("Hello").trace)
        assert len(chats.newest()) == 1
        time.sleep(0.01)
        with Tedder(tmp_path, trace_days=1e-9, **NO_MODELS) as later:
            later.ask("Hello")
        assert tedder.objects.all("chat") == chats.exchanges("chat_1", 1) == []
