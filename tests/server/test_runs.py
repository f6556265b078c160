"""The server with a language model: functions, limits on tokens, streams, and work that is cut off."""

import os
import signal
import threading

import openai
import pytest
from chatting import Chat
from mock_models import Fail, MockModel, Say, call, number_of, prompt_of, tools_of
from served import BOATS, LEASE, Served, search_in, store_with, until

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

WEATHER = {"name": "weather", "parameters": {"type": "object", "properties": {"city": {"type": "string"}}}}
ASKED = [{"role": "user", "content": "Is it warm in Hull?"}]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with (
        MockModel() as mock,
        Served(tmp_path_factory.mktemp("served"), model="openai:mock", base_url=f"{mock.url}/v1", retries=0) as server,
    ):
        yield server, mock


@pytest.fixture
def server(served):
    return served[0]


@pytest.fixture
def mock(served):
    del served[1].bodies[:], served[1].billed[:]
    return served[1]


@pytest.fixture
def client(server):
    return server.client()


@pytest.fixture
def held(mock):
    """The model says nothing until this is set."""
    released = threading.Event()
    mock.script = [lambda _: (released.wait(60), "It is so [1].")[1]]
    yield released
    released.set()


def forecaster(body):
    if "gave: 21 degrees" in prompt_of(body):
        return f"It is **21** degrees [{number_of(body, '21 degrees')}]."
    return call("weather", city="Hull") if "weather" in tools_of(body) else "{}"


def assistant_with(client, **files):
    resources = {"file_search": {"vector_store_ids": [store_with(client, **files)]}}
    return client.beta.assistants.create(model="tedder", tools=[{"type": "file_search"}], tool_resources=resources).id


def rent_run(client, assistant, start="create_and_run_poll", **options):
    thread = {"messages": [{"role": "user", "content": "How much is the rent?"}]}
    return getattr(client.beta.threads, start)(assistant_id=assistant, thread=thread, **options)


def test_a_revoked_users_run_stops_and_makes_no_further_call(server, client, mock):
    assistant, released = assistant_with(client, lease_md=LEASE), threading.Event()
    mock.script = [lambda _: (released.wait(60), call("search", query="rent"))[1]]
    run, token = rent_run(client, assistant, "create_and_run"), server.tedder.tokens.find(client.api_key)
    until(lambda: mock.bodies)
    server.tedder.tokens.revoke(token.id)
    own = server.tedder.as_user(token.user)
    try:
        until(lambda: own.objects.get("thread.run", run.id, run.thread_id)["status"] == "failed")
    finally:
        released.set()
    until(own.as_user(own.scope.guest_in(run.thread_id).user).turns)
    assert len(mock.bodies) == 1


def test_guests_spend_their_hosts_budget(server, client, mock):
    store_with(client, lease_md=LEASE)
    mock.script = ["It is **2,350** pounds [1]."]
    client.responses.create(model="tedder", input="How much is the rent?", user="bob")
    with server.http(client) as http:
        assert http.get("/api/usage").json()["calls"] == len(mock.bodies) > 0


def test_a_response_that_is_deleted_or_cancelled_under_way_leaves_no_words(server, client, mock, held):
    store_with(client, lease_md=LEASE)
    own = server.tedder.as_user(server.tedder.tokens.find(client.api_key).user)
    dropped, cancelled = (
        client.responses.create(model="tedder", input=f"How much is the rent at {each}?", background=True).id
        for each in ("Wrenfold", "Sedgemere")
    )
    until(lambda: len(mock.bodies) == 2)
    client.responses.delete(dropped), client.responses.cancel(cancelled)
    held.set()
    until(lambda: "Sedgemere" in str(own.turns()))
    client.responses.delete(cancelled)
    until(lambda: not server.holds("Wrenfold", "Sedgemere"))


def test_a_deleted_message_is_struck_from_later_prompts(server, client, mock):
    threads, mock.script = client.beta.threads, ["It is **2,350** pounds [1]."]
    said = [("user", "Is Harrowgill near?"), ("assistant", "Yes."), ("user", "How much is the rent?")]
    thread = threads.create(messages=[{"role": role, "content": text} for role, text in said]).id
    threads.runs.create_and_poll(thread_id=thread, assistant_id=assistant_with(client, lease_md=LEASE))
    assert "Harrowgill" in prompt_of(mock.bodies[0])
    threads.messages.delete(threads.messages.list(thread, order="asc").data[0].id, thread_id=thread)
    assert not server.holds("Harrowgill") and len(threads.messages.list(thread).data) == 3

    first = client.responses.create(model="tedder", input=[{"role": r, "content": t} for r, t in said])
    later = client.responses.create(model="tedder", input="Who holds the deposit?", previous_response_id=first.id)
    assert "Harrowgill" in prompt_of(mock.bodies[-1])
    client.responses.delete(first.id)
    assert not server.holds("Harrowgill") and client.responses.retrieve(later.id)


def test_a_run_waits_for_its_functions_polled_or_streamed(client, mock):
    mock.script, runs = [forecaster], client.beta.threads.runs
    assistant = client.beta.assistants.create(model="tedder", tools=[{"type": "function", "function": WEATHER}]).id
    run = client.beta.threads.create_and_run_poll(assistant_id=assistant, thread={"messages": ASKED})
    (wanted,) = run.required_action.submit_tool_outputs.tool_calls
    assert (run.status, wanted.function.arguments) == ("requires_action", '{"city": "Hull"}')
    for refused in (
        lambda: runs.create(run.thread_id, assistant_id=assistant),
        lambda: client.beta.threads.messages.create(run.thread_id, **ASKED[0]),
        lambda: runs.submit_tool_outputs(
            run.id, thread_id=run.thread_id, tool_outputs=[{"tool_call_id": "x", "output": ""}]
        ),
    ):
        with pytest.raises(openai.BadRequestError):
            refused()
    outputs = [{"tool_call_id": wanted.id, "output": "21 degrees"}]
    run = runs.submit_tool_outputs_and_poll(run_id=run.id, thread_id=run.thread_id, tool_outputs=outputs)
    assert (run.status, run.usage.total_tokens) == ("completed", sum(map(sum, mock.billed)))
    assert (
        runs.steps.list(run.id, thread_id=run.thread_id).data[-1].step_details.tool_calls[0].function.output
        == "21 degrees"
    )

    with client.beta.threads.create_and_run_stream(assistant_id=assistant, thread={"messages": ASKED}) as stream:
        stream.until_done()
        run = stream.current_run
    outputs[0]["tool_call_id"] = run.required_action.submit_tool_outputs.tool_calls[0].id
    with runs.submit_tool_outputs_stream(run_id=run.id, thread_id=run.thread_id, tool_outputs=outputs) as stream:
        assert "".join(stream.text_deltas) == "It is 21 degrees."


def test_functions_in_chat_and_responses(client, mock):
    mock.script, tools = [forecaster], [{"type": "function", "function": WEATHER}]
    first = client.chat.completions.create(model="tedder", messages=ASKED, tools=tools).choices[0]
    result = {"role": "tool", "tool_call_id": first.message.tool_calls[0].id, "content": "21 degrees"}
    chunks = client.chat.completions.create(
        model="tedder", messages=[*ASKED, first.message, result], tools=tools, stream=True
    )
    assert (
        first.finish_reason == "tool_calls"
        and "".join(each.choices[0].delta.content or "" for each in chunks) == "It is 21 degrees."
    )

    tools = [{"type": "function", "strict": False, **WEATHER}]
    with client.responses.stream(model="tedder", input=ASKED, tools=tools) as stream:
        paused = stream.get_final_response()
    result = {"type": "function_call_output", "call_id": paused.output[0].call_id, "output": "21 degrees"}
    assert (
        client.responses.create(model="tedder", input=[result], tools=tools, previous_response_id=paused.id).output_text
        == "It is 21 degrees."
    )


def test_a_models_reply_streams_in_pieces_with_its_citations(client, mock):
    mock.script = ["The rent is **2,350** pounds [1]. It is paid each month [1]. Marsh and Fenn hold the deposit [1]."]
    with client.responses.stream(
        model="tedder",
        input="How much is the rent?",
        instructions="Be formal.",
        tools=search_in(store_with(client, lease_md=LEASE)),
    ) as stream:
        deltas, final = (
            [each.delta for each in stream if each.type == "response.output_text.delta"],
            stream.get_final_response(),
        )
    assert len(deltas) > 1 and "".join(deltas) == final.output_text and "[1]" not in final.output_text
    assert final.output[1].content[0].annotations[0].index == len("The rent is 2,350 pounds")
    assert "Be formal." in prompt_of(mock.bodies[0]) and final.usage.total_tokens == sum(mock.billed[0])


def test_steps_hold_every_passage_that_the_model_saw(client, mock, filler):
    mock.script = [call("search", query="harbour lantern"), "It is 2,350 [1]."]
    run = rent_run(client, assistant_with(client, lease_md=LEASE, tale_txt="\n\n".join(filler(60_000)).encode()))
    results = (
        client.beta.threads.runs.steps.list(run.id, thread_id=run.thread_id)
        .data[-1]
        .step_details.tool_calls[0]
        .file_search.results
    )
    assert len(results) == prompt_of(mock.bodies[-1]).count("<passage>") > 5


@pytest.mark.parametrize(("limit", "status"), [(300, "incomplete"), (4000, "completed")])
def test_a_run_keeps_to_its_prompt_tokens(client, mock, filler, limit, status):
    mock.script = [lambda body: Say("It is 2,350 [1].", read=len(prompt_of(body).encode()))]  # A token a byte.
    run = rent_run(
        client,
        assistant_with(client, lease_md=LEASE, tale_txt="\n\n".join(filler(30_000)).encode()),
        max_prompt_tokens=limit,
    )
    assert run.status == status and run.usage.prompt_tokens == sum(read for read, _ in mock.billed) <= limit
    assert status == "completed" or run.incomplete_details.reason == "max_prompt_tokens"


def test_a_run_keeps_to_its_completion_tokens_over_all_its_calls(client, mock):
    mock.script = [lambda _: call("sql", statement=f"select {len(mock.bodies)}")]
    run = rent_run(client, assistant_with(client, lease_md=LEASE), max_completion_tokens=30)
    assert [body["max_tokens"] for body in mock.bodies] == [30, 20, 10]
    assert (run.status, run.incomplete_details.reason, run.usage.completion_tokens) == (
        "incomplete",
        "max_completion_tokens",
        30,
    )


def test_a_failing_model_fails_each_kind_of_request(client, mock):
    assistant, mock.script = assistant_with(client, lease_md=LEASE), [Fail(500)]
    assert rent_run(client, assistant).last_error.code == "server_error"
    with pytest.raises(openai.InternalServerError):
        client.responses.create(model="tedder", input="How much is the rent?")
    with pytest.raises(openai.APIError):
        list(
            client.chat.completions.create(
                model="tedder", messages=[{"role": "user", "content": "How much is the rent?"}], stream=True
            )
        )
    assert (
        list(client.responses.create(model="tedder", input="How much is the rent?", stream=True))[-1].type
        == "response.failed"
    )


def test_a_slow_answer_holds_up_nobody_and_can_be_cancelled(client, mock, held):
    run = rent_run(client, assistant_with(client, lease_md=LEASE, boats_csv=BOATS), "create_and_run")
    until(lambda: mock.bodies)
    assert client.responses.create(model="tedder", input="How many boats are red?").tedder["value"] == 2
    assert client.beta.threads.runs.cancel(run.id, thread_id=run.thread_id).status == "cancelled"
    held.set()
    assert (
        client.beta.threads.runs.create_and_poll(thread_id=run.thread_id, assistant_id=run.assistant_id).status
        == "completed"
    )
    assert len(list(client.beta.threads.messages.list(run.thread_id))) == 2


def test_a_child_that_dies_fails_its_runs_and_is_replaced(server, client, mock, held):
    run = rent_run(client, assistant := assistant_with(client, lease_md=LEASE), "create_and_run")
    until(lambda: mock.bodies)
    os.kill([each["pid"] for each in server.log() if each.get("role") == "answer_calls"][-1], signal.SIGKILL)
    assert client.beta.threads.runs.poll(run.id, run.thread_id).status == "failed"
    held.set()
    assert rent_run(client, assistant).status == "completed"


def test_after_a_kill_indexing_resumes_and_a_run_is_marked_failed(server, client, mock, held):
    run = rent_run(client, assistant_with(client, lease_md=LEASE), "create_and_run")
    until(lambda: mock.bodies)
    store, rows = client.vector_stores.create().id, "".join(f"{n},{n % 7}\n" for n in range(60_000))
    file = client.files.create(file=("rows.csv", f"number,shelf\n{rows}".encode()), purpose="assistants")
    client.vector_stores.files.create(store, file_id=file.id)
    until(lambda: server.tedder.as_user(server.tedder.tokens.find(client.api_key).user).jobs()[0].state != "queued")
    server.stop(signal.SIGKILL)
    server.start()
    client.base_url = f"{server.url}/v1"
    patience = 40 * server.tedder.is_shared  # There, only its silence tells that a server has gone.
    error = until(lambda: client.beta.threads.runs.retrieve(run.id, thread_id=run.thread_id).last_error, patience)
    assert "stopped before" in error.message
    assert client.vector_stores.files.poll(file.id, vector_store_id=store).status == "completed"
    assert (
        client.responses.create(model="tedder", input="How many rows are there?", tools=search_in(store)).tedder[
            "value"
        ]
        == 60_000
    )


def test_a_clean_stop_finishes_the_runs_under_way(server, client, mock, held):
    run = rent_run(client, assistant_with(client, lease_md=LEASE), "create_and_run")
    until(lambda: mock.bodies)
    threading.Timer(0.5, held.set).start()
    assert server.stop() == 0 and server.log()[-1]["event"] == "stopped"
    server.start()
    client.base_url = f"{server.url}/v1"
    assert client.beta.threads.runs.retrieve(run.id, thread_id=run.thread_id).status == "completed"


def test_words_before_a_call_do_not_end_the_question(client, mock):
    preamble = Say("Let me check that. It will not take long. One moment.", calls=[("weather", {"city": "Hull"})])
    mock.script, tools = [preamble, forecaster], [{"type": "function", "strict": False, **WEATHER}]
    with client.responses.stream(model="tedder", input=ASKED, tools=tools) as stream:
        paused = stream.get_final_response()
    said, called = paused.output
    result = {"type": "function_call_output", "call_id": called.call_id, "output": "21 degrees"}
    assert (
        "21" in client.responses.create(model="tedder", input=[*ASKED, said, called, result], tools=tools).output_text
    )


def test_a_run_that_keeps_calling_ends_at_its_limit_with_its_usage(client, mock):
    mock.script = [call("weather", city="Hull")]
    assistant = client.beta.assistants.create(model="tedder", tools=[{"type": "function", "function": WEATHER}]).id
    run = client.beta.threads.create_and_run_poll(
        assistant_id=assistant, thread={"messages": ASKED}, max_prompt_tokens=4000
    )
    while run.status == "requires_action":
        outputs = [{"tool_call_id": run.required_action.submit_tool_outputs.tool_calls[0].id, "output": "unknown"}]
        run = client.beta.threads.runs.submit_tool_outputs_and_poll(
            run_id=run.id, thread_id=run.thread_id, tool_outputs=outputs
        )
    assert run.status == "incomplete" and 0 < run.usage.prompt_tokens == sum(read for read, _ in mock.billed) <= 4000


def test_a_source_that_is_deleted_during_an_answer_is_in_no_response_or_step(server, client, mock):
    deleted = threading.Event()
    mock.script = [lambda _: (deleted.wait(30), "Nethercraig has it [1].")[1]]
    store, asked = store_with(client, notes_md=b"The spare key is with Nethercraig."), "Who has the spare key?"
    made = client.responses.create(
        model="tedder", input=asked, tools=search_in(store), include=["file_search_call.results"], background=True
    )
    threads = client.beta.threads
    run = threads.create_and_run(
        assistant_id=client.beta.assistants.create(model="tedder").id,
        thread={"messages": [{"role": "user", "content": asked}]},
    )
    until(lambda: len(mock.bodies) == 2)
    client.files.delete(client.files.list().data[0].id)
    deleted.set()
    until(lambda: client.responses.retrieve(made.id).status == "completed")
    until(lambda: threads.runs.retrieve(run.id, thread_id=run.thread_id).status == "completed")
    until(lambda: not server.holds("Nethercraig"), seconds=10)


def test_a_chats_question_waits_for_the_answer_before_it_and_a_deleted_one_stays_deleted(server, client, mock, held):
    store_with(client, lease_md=LEASE)
    with server.http(client) as http:
        chat, other = Chat(http), Chat(http)
        deleted = other.send("Is Ombrecht holding the deposit?")
        until(lambda: mock.bodies)
        http.delete(deleted)
        chat.send("Who holds the deposit?")
        last = chat.send("And how much is the rent?")
        assert [each["status"] for each in chat.exchanges()] == ["pending", "pending"]
        held.set()
        trace = http.get(f"/api/traces/{chat.wait(last)['trace']}").text
        assert chat.exchanges()[0]["trace"] in trace and other.exchanges() == []
        until(lambda: not server.holds("Ombrecht"))
