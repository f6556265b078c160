"""The people behind one token."""

import openai
import pytest
from served import LEASE, Served, complete, respond, run_on, search_in, store_with
from stores import query

from tedder.core.errors import UsageError
from tedder.core.scope import Scope

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("served")) as server:
        yield server


@pytest.mark.parametrize("field", ["user", "safety_identifier"])
@pytest.mark.parametrize("say", [complete, lambda *given, **options: respond(*given, **options).output_text])
def test_each_has_their_own_memories_todos_reminders_and_questions(server, say, field):
    client, other = server.client(), server.client()
    alice, bob = {field: "alice"}, {field: "bob"}
    say(client, "I live in Bergen")
    for said in ("I live in Oslo", "Add buy saffron to my todo list", "Remind me tomorrow at 9 to call Quentin"):
        say(client, said, **alice)
    questions = ["Where do I live?", "What is on my list?", "What reminders do I have?", "select question from usage"]
    questions += ["Where does Alice live?", "What do you remember about me?"]

    def heard(client, **who):
        told = " ".join(say(client, each, **who) for each in questions)
        return [each for each in ("Bergen", "Oslo", "saffron", "Quentin") if each in told]

    assert heard(client, **alice) == ["Oslo", "saffron", "Quentin"]
    assert heard(client) == ["Bergen"]
    assert heard(client, **bob) == heard(other, **alice) == heard(server.client("alice")) == []


def test_no_id_names_a_user_or_another_guest(server):
    ids = ["bob", "Bob", "bob ", "bob [via:b]", "a+b", "%62ob", "#t", "t", "\n", "x" * 5000, "x" * 5001, "b]"]
    hosts = [Scope("a"), Scope("b"), Scope("b] [via:a".replace(" ", "  ")), Scope("a\nb")]
    guests = [(host, host.guest(each)) for host in hosts for each in ids]
    guests += [(host, each) for host in hosts for each in (host.guest("a", "b"), host.guest_in("t"))]
    assert len({each.owner for _, each in guests}) == len(guests)
    assert all(each.host == host and not host.is_guest for host, each in guests)
    assert not Scope(f"{hosts[0].guest('bob').user}@discord").is_guest
    with pytest.raises(UsageError, match="behind a token"):
        server.tedder.tokens.create(hosts[0].guest("bob").user)


def test_an_id_that_all_share_does_not_join_those_whose_other_id_differs(server):
    client = server.client()
    complete(client, "I live in Oslo", user="alice", safety_identifier="shop")
    assert "Oslo" not in complete(client, "Where do I live?", user="bob", safety_identifier="shop")


def test_the_tokens_files_and_its_guests_traces_stay_in_reach(server):
    client = server.client()
    store = store_with(client, lease_md=LEASE)
    for options in ({}, {"tools": search_in(store)}):
        answer = respond(client, "How much is the rent?", user="bob", **options)
        assert "2,350" in answer.output_text
        assert answer.output[-1].content[0].annotations[0].file_id == client.files.list().data[0].id
    with server.http(client) as own, server.http(server.client()) as other:
        assert [each.get(f"/api/traces/{answer.tedder['trace']}").status_code for each in (own, other)] == [200, 404]
    assert "2,350" not in complete(server.client(), "How much is the rent?", user="bob")


def test_threads_and_conversations_do_not_pool_memories(server):
    client = server.client()
    one, two = (client.beta.threads.create().id for _ in range(2))
    three, four = (client.conversations.create().id for _ in range(2))
    run_on(client, one, "I live in Oslo"), respond(client, "I live in Lima", conversation=three)
    asked = "Where do I live?"
    assert "Oslo" in run_on(client, one, asked) and "Lima" in respond(client, asked, conversation=three).output_text
    told = [run_on(client, two, asked), respond(client, asked, conversation=four).output_text, complete(client, asked)]
    told += [complete(client, asked, user=each) for each in (one, f"#{one}", three)]
    assert "Oslo" not in str(told) and "Lima" not in str(told)


def test_nobody_goes_on_from_anothers_response_or_conversation(server):
    client = server.client()
    conversation = client.conversations.create().id
    first = respond(client, "I live in Oslo", user="alice", conversation=conversation)
    for earlier in ({"conversation": conversation}, {"previous_response_id": first.id}):
        with pytest.raises(openai.NotFoundError):
            respond(client, "Where do I live?", user="bob", **earlier)
        respond(client, "I work at Quillmark", **earlier)
    assert "Quillmark" in complete(client, "Where do I work?", user="alice")
    assert "Quillmark" not in complete(client, "Where do I work?")


def test_a_guests_reminder_comes_beneath_their_next_answer(server):
    client = server.client()
    complete(client, "Remind me tomorrow at 9 to feed Biscuit", user="alice")
    query(server.home, "update schedules set due = 1, start = 1 where text like '%Biscuit%'")
    told = [complete(client, "What is 2 + 2?", user=each) for each in ("bob", "alice", "alice")]
    assert ["Reminder: feed Biscuit" in each for each in told] == [False, True, False]


def test_a_guests_answer_from_the_tokens_own_files_is_kept_while_they_are(server):
    client = server.client()
    store_with(client, notes_md=b"The spare key is with Lauderhaugh.")
    made = respond(client, "Who has the spare key?", user="bob")
    store_with(client, van_md=b"The van is red.")
    client.files.delete(client.files.list().data[0].id)
    trace = server.http(client).get(f"/api/traces/{made.tedder['trace']}")
    assert "Lauderhaugh" in trace.text and "Lauderhaugh" in client.responses.retrieve(made.id).output_text
