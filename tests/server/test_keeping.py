"""What is not to be stored, has expired or is deleted is in no byte of the home."""

import openai
import pytest
from served import LEASE, Served, complete, respond, run_on, search_in, store_with, until
from stores import query

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("served")) as server:
        yield server


@pytest.fixture
def client(server):
    return server.client()


@pytest.fixture
def holds(server):
    return server.holds


def test_store_false_keeps_no_word(client, holds):
    store, conversation = store_with(client, lease_md=LEASE), client.conversations.create().id
    for said in ("I live in Ashkirk", "How much is the rent in Ashkirk?"):
        complete(client, said, store=False), complete(client, said, store=False, user="bob")
        respond(client, said, store=False, conversation=conversation, tools=search_in(store))
        assert list(respond(client, said, store=False, stream=True))[-1].response.tedder["trace"] == ""
    assert not holds("Ashkirk")


def test_a_deleted_response_takes_its_trace_messages_and_memory(client, holds):
    conversation, kept = client.conversations.create().id, respond(client, "I work at Quillmark")
    for options in ({}, {"user": "bob"}, {"conversation": conversation}):
        made = respond(client, "I live in Birkhope", **options)
        assert holds("Birkhope") and client.responses.delete(made.id) is None and not holds("Birkhope")
    assert client.responses.retrieve(kept.id) and "Quillmark" in complete(client, "Where do I work?")


def test_with_memory_off_a_deleted_response_takes_its_trace(tmp_path):
    with Served(tmp_path / "home", memory=False) as server:
        made = respond(client := server.client(), "Is Birkhope far?")
        assert server.holds("Birkhope")
        client.responses.delete(made.id)
        assert not server.holds("Birkhope")


@pytest.mark.parametrize("who", [{}, {"user": "bob"}])
def test_a_deleted_conversation_or_item_leaves_no_word(client, holds, who):
    name = client.conversations.create(items=[{"role": "assistant", "content": "Welcome to Dunwater"}]).id
    for said in ("I live in Corriehall", "I work at Eskmill"):
        respond(client, said, conversation=name, **who)
    client.conversations.items.delete(
        client.conversations.items.list(name, order="asc").data[1].id, conversation_id=name
    )
    assert not holds("Corriehall") and holds("Eskmill")
    client.conversations.delete(name)
    assert not holds("Eskmill") and not holds("Dunwater")


def test_a_deleted_thread_or_message_leaves_no_word(client, holds):
    thread, messages = client.beta.threads.create().id, client.beta.threads.messages
    for said in (
        "I live in Fairnilee",
        "I work at Glenrath",
        "Remind me tomorrow at 9 to visit Hartree",
        "What is 6 * 7?",
    ):
        run_on(client, thread, said)
    said = messages.list(thread, order="asc").data
    messages.delete(said[0].id, thread_id=thread), messages.delete(said[-1].id, thread_id=thread)
    assert not holds("Fairnilee") and [each.id for each in messages.list(thread, order="asc")] == [
        each.id for each in said[2:-1]
    ]
    client.beta.threads.delete(thread)
    assert not holds("Glenrath") and not holds("Hartree")


def test_a_chat_that_was_sent_again_is_forgotten_with_the_memory(client, holds):
    first = respond(client, "I live in Innerwick")
    chat = [("user", "I live in Innerwick"), ("assistant", first.output_text), ("user", "What is 6 * 7?")]
    later = respond(client, [{"role": role, "content": text} for role, text in chat])
    respond(client, "Forget where I live")
    assert not holds("Innerwick") and len(client.responses.input_items.list(later.id).data) == 1


def test_a_deleted_file_leaves_no_word(server, holds):
    client = server.client("kit")
    store_with(client, notes_md=b"The key is with Jedforest.")
    server.tedder.as_user("kit").attach("more.md", b"The van is at Kilbucho.")
    for each in list(client.files.list()):
        client.files.delete(each.id)
    assert not holds("Jedforest") and not holds("Kilbucho")


def test_a_deleted_file_takes_the_answers_that_quoted_it(client, holds):
    store_with(client, notes_md=b"The spare key is with Lauderhaugh.")
    asked, thread = "Who has the spare key?", client.beta.threads.create().id
    told = [respond(client, asked).output_text, complete(client, asked, user="bob"), run_on(client, thread, asked)]
    assert all("Lauderhaugh" in each for each in told)
    client.files.delete(client.files.list().data[0].id)
    assert not holds("Lauderhaugh")


def test_run_steps_and_responses_lose_a_removed_sources_text(client):
    tools, asked = (
        search_in(store_with(client, notes_md=b"The spare key is with Mossfennan.")),
        "Who has the spare key?",
    )
    made = respond(client, asked, tools=tools, include=["file_search_call.results"])
    threads = client.beta.threads
    run_on(client, thread := threads.create().id, asked)
    run = threads.runs.list(thread).data[0]

    def shown():
        steps = threads.runs.steps.list(run.id, thread_id=thread).data
        return [
            *map(str, client.responses.retrieve(made.id).output),
            str(steps),
            str(threads.messages.list(thread).data),
        ]

    assert ["Mossfennan" in each for each in shown()] == [True] * 4
    client.files.delete(client.files.list().data[0].id)
    assert ["Mossfennan" in each for each in shown()] == [False] * 4 and asked in shown()[-1]


def test_a_file_expires_with_its_sources_and_bytes(server, client, holds):
    hour = {"anchor": "created_at", "seconds": 3600}
    file = client.files.create(file=("a.md", b"The key is with Manorhead."), purpose="assistants", expires_after=hour)
    store = client.vector_stores.create().id
    client.vector_stores.files.create_and_poll(file.id, vector_store_id=store)
    assert file.expires_at == file.created_at + 3600 and holds("Manorhead")
    assert query(server.home, f"select max(expires) from api_objects where id = '{file.id}'") == [(file.expires_at,)]
    query(server.home, f"update api_objects set expires = 1 where id = '{file.id}' and kind = 'file'")
    until(lambda: not holds("Manorhead"))
    assert list(client.files.list()) == list(client.vector_stores.files.list(store)) == []
    for bad in (hour | {"seconds": 0}, hour | {"anchor": "last_active_at"}, {"seconds": 3600}):
        with pytest.raises(openai.BadRequestError, match="expires_after"):
            client.files.create(file=("a.md", b"Hay"), purpose="assistants", expires_after=bad)


def test_a_store_expires_unless_it_is_used_or_told_not_to(server):
    client, day = server.client("noor"), {"anchor": "last_active_at", "days": 1}
    stores, objects = client.vector_stores, server.tedder.as_user("noor").objects
    name = store_with(client, lease_md=LEASE)
    made = stores.update(name, expires_after=day)
    assert made.expires_at == made.last_active_at + 86_400 and stores.create(expires_after=day).expires_at
    objects.change("vector_store", name, "", lambda _: {"last_active_at": 1, "expires_at": made.created_at + 600})
    stores.search(name, query="rent")
    assert stores.retrieve(name).expires_at >= made.expires_at
    assert stores.update(name, expires_after=None).expires_at is None

    objects.change("vector_store", name, "", lambda _: {"expires_at": 1})
    until(lambda: stores.retrieve(name).status == "expired")
    assert server.tedder.as_user("noor").files() == [] and "2,350" not in complete(client, "How much is the rent?")
    (file,) = client.files.list()
    for refused in (lambda: stores.search(name, query="rent"), lambda: stores.files.create(name, file_id=file.id)):
        with pytest.raises(openai.BadRequestError, match="has expired"):
            refused()
