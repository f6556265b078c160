"""The rarer inputs of responses, through the official client."""

import base64

import openai
import pytest
from served import BOATS, LEASE, Served, respond, search_in, store_with

RENT = "How much is the rent?"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("served")) as server:
        yield server


def asking(question, **file):
    return [{"role": "user", "content": [{"type": "input_file", **file}, {"type": "input_text", "text": question}]}]


def inline(question, name, data):
    return asking(question, filename=name, file_data=f"data:text/plain;base64,{base64.b64encode(data).decode()}")


def test_an_item_reference_stands_for_a_stored_input_or_output(server):
    tools = search_in(store_with(client := server.client(), lease_md=LEASE))
    first = respond(client, RENT, tools=tools, user="ann")
    (asked,) = client.responses.input_items.list(first.id)
    references = [{"id": asked.id}, *({"type": "item_reference", "id": each.id} for each in first.output)]
    said = [*references, {"role": "user", "content": "Who holds the deposit?"}]
    second = respond(client, said, user="ann")
    assert "Marsh" in second.output_text
    texts = [each.content[0].text for each in client.responses.input_items.list(second.id, order="asc")]
    assert texts == [RENT, first.output_text, "Who holds the deposit?"]
    for other, guest in ((server.client(), "ann"), (client, "bob")):
        for reference in references:
            with pytest.raises(openai.NotFoundError):
                respond(other, [reference, said[-1]], user=guest)
    client.responses.delete(first.id)
    assert first.output_text not in str(list(client.responses.input_items.list(second.id)))


def test_an_input_file_is_read_for_its_own_conversation_alone(server):
    client = server.client()
    file = client.files.create(file=("lease.md", LEASE), purpose="user_data")
    first = respond(client, asking(RENT, file_id=file.id))
    assert "2,350" in first.output_text
    assert first.output[0].content[0].annotations[0].file_id == file.id
    assert next(iter(client.responses.input_items.list(first.id))).content[1].file_id == file.id
    assert "Marsh" in respond(client, "Who holds the deposit?", previous_response_id=first.id).output_text
    assert "2,350" not in respond(client, RENT, user="bob").output_text
    with pytest.raises(openai.NotFoundError):
        respond(server.client(), asking(RENT, file_id=file.id))
    client.responses.delete(first.id)
    assert [each.id for each in client.files.list()] == [file.id]
    client.files.delete(file.id)
    assert not client.vector_stores.list().data


def test_a_file_that_comes_as_data_counts_once_and_goes_with_its_request(server):
    client, boats = server.client(), BOATS + b"Quillwort,8,red\n"
    talk, said = client.conversations.create(), inline("How many boats are red?", "boats.csv", boats)
    assert [respond(client, said, conversation=talk.id).tedder["value"] for _ in range(2)] == [3, 3]
    assert [each.expires_at for each in client.files.list()] == [None, None]
    client.conversations.delete(talk.id)
    assert respond(client, said, store=False).tedder["value"] == 3
    client.responses.delete(respond(client, said).id)
    assert not (client.files.list().data or client.vector_stores.list().data or server.holds("Quillwort"))
    for part in ({"file_url": f"{server.url}/health"}, {"file_data": "?", "filename": "a.md"}, {"file_data": "eA=="}):
        with pytest.raises(openai.BadRequestError, match="file_data"):
            respond(client, asking(RENT, **part))


def test_two_files_of_one_name_and_size_are_both_read(server):
    said = inline(RENT, "notes.md", b"The rent is 2,350 pounds a month.")
    said[0]["content"] += inline("", "notes.md", b"The oven is serviced every March.")[0]["content"][:1]
    assert "2,350" in respond(server.client(), said).output_text


def test_an_earlier_refusal_and_thoughts_are_taken(server):
    store_with(client := server.client(), lease_md=LEASE)
    refusal = {"role": "assistant", "content": [{"type": "refusal", "refusal": "I cannot."}]}
    thought = {"role": "assistant", "content": "Hello.", "reasoning_content": "They greet me."}
    said = [each for reply in (refusal, thought) for each in ({"role": "user", "content": "Hello"}, reply)]
    said.append({"role": "user", "content": RENT})
    assert "2,350" in respond(client, said).output_text
    assert "2,350" in client.chat.completions.create(model="tedder", messages=said).choices[0].message.content
