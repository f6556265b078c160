"""The official client against the running server, with no language model."""

import re
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from served import BOATS, LEASE, Served, respond, run_on, search_in, store_with, until

from tedder import Evals
from tedder.server.openai.streams import Telling

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("served"), local_models=True, max_file_mb=2) as server:
        yield server


@pytest.fixture
def client(server):
    return server.client()


def user(text):
    return {"role": "user", "content": text}


def test_models_and_files(client):
    assert [each.id for each in client.models.list()] == [client.models.retrieve("tedder").id] == ["tedder"]
    data = bytes(range(256)) * 5000
    file = client.files.create(file=("../../etc/notes.bin", data), purpose="assistants")
    assert (file.filename, file.bytes, client.files.content(file.id).read()) == ("notes.bin", len(data), data)
    assert client.files.wait_for_processing(file.id) == file and list(client.files.list()) == [file]
    assert client.files.delete(file.id).deleted and list(client.files.list()) == []
    with pytest.raises(openai.NotFoundError):
        client.files.retrieve(file.id)


def test_paging_in_both_orders_and_backwards(client):
    names = [client.vector_stores.create(name=str(n)).id for n in range(7)]
    assert [each.id for each in client.vector_stores.list(limit=3, order="asc")] == names
    assert [each.id for each in client.vector_stores.list(limit=2)] == names[::-1]
    assert [each.id for each in client.vector_stores.list(limit=2, order="asc", before=names[4]).data] == names[2:4]
    assert [each.id for each in client.vector_stores.list(order="asc", after=names[1], before=names[4]).data] == names[
        2:4
    ]
    for each in client.vector_stores.list(limit=2):
        client.vector_stores.delete(each.id)
    assert list(client.vector_stores.list()) == []


def test_a_stores_files_are_indexed_filtered_and_removed(client):
    store, files = client.vector_stores.create(name="leases").id, client.vector_stores.files
    made = [
        files.create_and_poll(
            client.files.create(file=("lease.md", LEASE.replace(b"2,350", rent)), purpose="assistants").id,
            vector_store_id=store,
            attributes={"year": year, "open": year > 2023},
        )
        for year, rent in ((2023, b"1,900"), (2024, b"2,350"))
    ]
    broken = files.upload_and_poll(vector_store_id=store, file=("x.pdf", b"%PDF-1.4 nothing"))
    assert (broken.status, broken.last_error.code) == ("failed", "invalid_file")
    assert [each.id for each in files.list(store, filter="failed")] == [broken.id]
    counts = client.vector_stores.retrieve(store).file_counts
    assert (counts.completed, counts.failed, counts.total) == (2, 1, 3)
    assert "1,900" in next(iter(files.content(made[0].id, vector_store_id=store))).text

    def found(**options):
        return {each.file_id for each in client.vector_stores.search(store, query="rent", **options)}

    old, new = ({each.id} for each in made)
    assert found() == old | new and found(filters={"type": "gte", "key": "year", "value": 2024}) == new
    either = [{"type": "in", "key": "year", "value": [2023, "2024"]}, {"type": "eq", "key": "open", "value": 1}]
    assert found(filters={"type": "or", "filters": either}) == old
    assert (
        found(filters={"type": "eq", "key": "absent", "value": "x"})
        == found(ranking_options={"score_threshold": 1})
        == set()
    )
    tools = search_in(store, filters={"type": "lt", "key": "year", "value": 2024})
    assert "1,900" in client.responses.create(model="tedder", input="How much is the rent?", tools=tools).output_text
    files.update(made[0].id, vector_store_id=store, attributes={"year": 2030})
    assert found(filters={"type": "gt", "key": "year", "value": 2024}) == old
    client.files.delete(made[0].id)
    files.delete(made[1].id, vector_store_id=store)
    assert found() == set() and client.files.retrieve(made[1].id)


def test_many_small_files_of_a_batch_can_be_counted(client):
    invoices = {
        f"invoice-{n}_txt": f"Customer: {'Avalon' if n % 3 else 'Brava'}\nTotal: {10 * n}\nNumber: {n}\n".encode()
        for n in range(1, 13)
    }
    answer = client.responses.create(
        model="tedder",
        input="How many invoices have the customer Brava?",
        tools=search_in(store_with(client, **invoices)),
    )
    assert answer.tedder["value"] == 4


def test_chat_counts_and_cites_streamed_or_not(client):
    store_with(client, boats_csv=BOATS, lease_md=LEASE)
    messages = [{"role": "system", "content": "Be brief."}, user("How many boats are red?")]
    done = client.chat.completions.create(model="gpt-4o", messages=messages, top_p=0.5)
    message = done.choices[0].message
    assert message.content.startswith("2") and (done.tedder["value"], done.tedder["exact"]) == (2, True)
    note = message.annotations[0].url_citation
    assert (note.title, message.content[note.start_index : note.end_index]) == ("boats.csv", "[1]")

    messages += [message, user("And blue?")]
    with client.chat.completions.stream(
        model="tedder", messages=messages, stream_options={"include_usage": True}
    ) as stream:
        final = stream.get_final_completion()
    assert (
        final.choices[0].message.content.startswith("1") and "[1] boats.csv, line 3" in final.choices[0].message.content
    )
    assert final.choices[0].message.annotations and final.usage.total_tokens == 0


def test_responses_cite_follow_up_and_stream(client):
    tools = search_in(store := store_with(client, boats_csv=BOATS, lease_md=LEASE))
    first = client.responses.create(
        model="tedder", input="Who holds the deposit?", tools=tools, include=["file_search_call.results"]
    )
    search, message = first.output
    (note,) = message.content[0].annotations
    assert (first.output_text.split("\n")[0], note.filename, note.index) == ("Marsh and Fenn", "lease.md", 14)
    assert note.file_id == search.results[0].file_id in [each.id for each in client.vector_stores.files.list(store)]
    assert client.responses.retrieve(first.id) == first
    assert [each.content[0].text for each in client.responses.input_items.list(first.id)] == ["Who holds the deposit?"]

    count = client.responses.create(
        model="tedder", input=[user("How many boats are red?")], tools=tools, previous_response_id=first.id
    )
    with client.responses.stream(
        model="tedder", input="And blue?", tools=tools, previous_response_id=count.id
    ) as stream:
        events, final = list(stream), stream.get_final_response()
    assert (count.tedder["value"], final.tedder["value"]) == (2, 1)
    assert "".join(each.delta for each in events if each.type == "response.output_text.delta") == final.output_text
    assert [each.sequence_number for each in events] == list(range(len(events)))
    assert "response.output_text.annotation.added" in [each.type for each in events]
    client.responses.delete(first.id)
    unkept = client.responses.create(model="tedder", input="Who holds the deposit?", store=False)
    for name in (first.id, unkept.id):
        with pytest.raises(openai.NotFoundError):
            client.responses.create(model="tedder", input="And?", previous_response_id=name)


def test_conversations_and_background_responses(client):
    store_with(client, boats_csv=BOATS)
    conversation = client.conversations.create(metadata={"topic": "boats"})
    client.responses.create(model="tedder", input="How many boats are red?", conversation=conversation.id)
    later = client.responses.create(model="tedder", input="And blue?", conversation=conversation.id, background=True)
    assert later.status == "queued"
    until(lambda: client.responses.retrieve(later.id).status == "completed")
    assert client.responses.retrieve(later.id).tedder["value"] == 1
    assert [each.role for each in client.conversations.items.list(conversation.id, order="asc", limit=3)] == [
        "user",
        "assistant",
    ] * 2
    assert client.conversations.delete(conversation.id).deleted


def test_an_assistants_run_is_polled_or_streamed_and_its_steps_hold_what_was_retrieved(client):
    resources = {"file_search": {"vector_store_ids": [store_with(client, lease_md=LEASE)]}}
    assistant = client.beta.assistants.create(model="gpt-4o", tools=[{"type": "file_search"}], tool_resources=resources)
    assert client.beta.assistants.update(assistant.id, name="Clerk").tool_resources == assistant.tool_resources
    threads = client.beta.threads
    run = threads.create_and_run_poll(assistant_id=assistant.id, thread={"messages": [user("Who holds the deposit?")]})
    (reply,) = threads.messages.list(run.thread_id, run_id=run.id)
    text = reply.content[0].text
    (note,) = text.annotations
    assert (run.status, text.value.partition(note.text)[0]) == ("completed", "Marsh and Fenn")
    assert (
        text.value[note.start_index : note.end_index] == note.text
        and client.files.retrieve(note.file_citation.file_id).filename == "lease.md"
    )
    search, creation = threads.runs.steps.list(run.id, thread_id=run.thread_id, order="asc")
    assert "held by Marsh and Fenn" in search.step_details.tool_calls[0].file_search.results[0].content[0].text
    assert creation.step_details.message_creation.message_id == reply.id

    boats = client.files.create(file=("boats.csv", BOATS), purpose="assistants")
    threads.messages.create(
        run.thread_id,
        **user("How many boats are red?"),
        attachments=[{"file_id": boats.id, "tools": [{"type": "file_search"}]}],
    )
    with threads.runs.stream(thread_id=run.thread_id, assistant_id=assistant.id) as stream:
        streamed = "".join(stream.text_deltas)
        (final,) = stream.get_final_messages()
        assert stream.get_final_run().status == "completed" and len(stream.get_final_run_steps()) == 2
    assert streamed == final.content[0].text.value and streamed.startswith("2")
    assert len(list(threads.messages.list(run.thread_id))) == 4 and len(list(threads.runs.list(run.thread_id))) == 2
    threads.delete(run.thread_id)
    assert len(list(client.vector_stores.list())) == 1


def test_forgetting_reaches_stored_responses_and_threads(server, client):
    thread = client.beta.threads.create().id  # It has memories of its own.
    for say in (lambda said: respond(client, said).output_text, lambda said: run_on(client, thread, said)):
        say("I live in Zanzibar")
        assert "Zanzibar" in say("Where do I live?")
        assert say("Forget that I live in Zanzibar") == "Forgotten."
    with server.tedder._store.database.read() as connection:
        assert "Zanzibar" not in str(connection.exec_driver_sql("select data from api_objects").all())


@pytest.mark.parametrize(
    ("options", "param"),
    [
        ({"n": 2}, "n"),
        ({"response_format": {"type": "json_object"}}, "response_format"),
        ({"web_search_options": {}}, "web_search_options"),
        ({"extra_body": {"paths": ["/etc"]}}, "paths"),
        ({"tools": [{"type": "code_interpreter"}]}, "tools"),
        ({"tool_choice": {"type": "function", "function": {"name": "f"}}}, "tool_choice"),
        ({"messages": [user([{"type": "image_url", "image_url": {"url": "file:///etc/hosts"}}])]}, "messages.content"),
        ({"messages": [user("why " * 1001)], "stream": True}, None),
        ({"messages": []}, None),
    ],
)
def test_what_is_not_supported_is_refused_by_name(client, options, param):
    with pytest.raises(openai.BadRequestError) as refusal:
        client.chat.completions.create(**{"model": "tedder", "messages": [user("Hello")]} | options)
    assert (refusal.value.param, refusal.value.type) == (param, "invalid_request_error")


def test_bad_requests_get_errors_in_openais_shape(server, client):
    with server.http(client) as http:
        json = {"Content-Type": "application/json"}
        replies = [
            http.post("/v1/responses", content="{", headers=json),
            http.post("/v1/responses", content='{"input": "\\ud800"}', headers=json),
            http.post("/v1/responses", json={"input": [{"type": ["x"]}]}),
            http.post("/v1/files", data={"file": "/etc/hosts", "purpose": "assistants"}),
            http.get("/v1/vector_stores?limit=101"),
            http.get("/v1/nothing"),
            http.post("/v1/files", files={"file": ("big.txt", b"a" * 2_100_000)}, data={"purpose": "assistants"}),
            http.post("/v1/responses", content=iter([b" " * 1_000_000] * 5), headers=json),
        ]
    assert [each.status_code for each in replies] == [400, 400, 400, 400, 400, 404, 413, 413]
    assert all(each.json()["error"].keys() == {"message", "type", "param", "code"} for each in replies)


def test_the_diary_scores_as_it_does_in_process(server, client, tmp_path, monkeypatch):
    monkeypatch.setenv("TEDDER_API_KEY", client.api_key)
    with Evals(tmp_path / "home") as evals:
        inside = evals.experiments.diary("tedder", entries=[100], seed=3)
        outside = evals.experiments.diary("vector-store:tedder", base_url=f"{server.url}/v1", entries=[100], seed=3)
    rows = [
        [(row["experiment"], row["asked"], row["right"]) for row in each.summary()["rows"]]
        for each in (inside, outside)
    ]
    assert rows[0] == rows[1] and sum(right for *_, right in rows[1]) > 50


pieces = st.sampled_from(["It is ", "so", ".", " [1]", "[2]", " a[1]", "\n", " [7]"])


@given(
    st.lists(st.lists(pieces, max_size=6).map("".join), min_size=1, max_size=4), st.sampled_from(["", "[{}]", "【{}】"])
)
def test_the_deltas_add_up_to_the_text_and_every_citation_has_its_place(texts, form):
    telling = Telling(form.format)
    sent = "".join(map(telling.draft, texts[:-1])) + telling.finish(texts[-1], 2)
    assert sent == telling.text and {number for number, _ in telling.places} == {1, 2}
    assert all(sent.startswith(form.format(number), start) for number, start in telling.places)


def test_the_manuals_example(server, client, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/server.md").read_text(encoding="utf-8"), re.DOTALL)
    exec(code.replace("http://127.0.0.1:8377", server.url).replace("tdr_...", client.api_key), {})
    assert capsys.readouterr().out.strip() == code.rpartition("# ")[2].strip()


def test_namesakes_attached_at_once_are_all_counted_even_with_no_store_named(client):
    store = client.vector_stores.create().id
    files = [
        client.files.create(file=("boats.csv", f"name,length\nA{n},9\nB{n},{n}\n".encode()), purpose="assistants")
        for n in range(6)
    ]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda file: client.vector_stores.files.create(store, file_id=file.id), files))
    assert client.responses.create(model="tedder", input="How many boats are there?").tedder["value"] == 12
    assert {each.filename for each in client.vector_stores.search(store, query="A1 A2")} == {"boats.csv"}


def test_a_thread_keeps_its_attachments_to_itself_and_outlives_a_refused_message(client):
    assistant, threads = client.beta.assistants.create(model="tedder", name="Clerk").id, client.beta.threads
    assert client.beta.assistants.update(assistant, name=None).name is None
    attached = [{"file_id": client.files.create(file=("lease.md", LEASE), purpose="assistants").id}]
    own = threads.create(messages=[user("why " * 1200) | {"attachments": attached}]).id
    assert threads.runs.create_and_poll(thread_id=own, assistant_id=assistant).last_error.code == "invalid_prompt"
    for thread, is_found in ((own, True), (threads.create().id, False)):
        threads.runs.create_and_poll(
            thread_id=thread, assistant_id=assistant, additional_messages=[user("How much is the rent?")]
        )
        assert ("2,350" in threads.messages.list(thread).data[0].content[0].text.value) == is_found


def test_a_table_of_many_small_uploads_is_not_named_by_its_store(client):
    store = store_with(client, **{f"n{n}_txt": f"Owner: Kim{n}\nBerth: {n}\nPaid: yes".encode() for n in range(12)})
    reply = client.responses.create(model="tedder", input="What is the highest berth?")
    assert reply.tedder["value"] == 11
    assert "in uploads" in reply.output_text and store not in reply.output_text


def test_the_files_of_a_store_are_linked(client):
    store = client.vector_stores.create().id
    clients, orders = b"client id,name\n1,Ada\n2,Bo\n3,Cy\n", b"order id,client id,amount\n11,1,5\n12,1,7\n13,3,9\n"
    for file in (("clients.csv", clients), ("orders.csv", orders)):
        client.vector_stores.files.upload_and_poll(vector_store_id=store, file=file, poll_interval_ms=50)
    tools = [{"type": "file_search", "vector_store_ids": [store]}]
    reply = client.responses.create(model="tedder", input="total amount of the orders of Ada", tools=tools)
    assert reply.output_text.startswith("12")
