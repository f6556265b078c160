"""What is removed or forgotten is gone, with all that was made from it."""

import json

import pytest
from conftest import NO_MODELS
from leftovers import leftovers

from tedder import Evals, TedderError
from tedder.knowledge import analysis
from tedder.store import generations
from tedder.tools.api_call import ApiCall

SAFE = "The code of the safe is quokka7731."
LUNCH = "Lunch is served at noon."
PAY = "name,salary\nImre,61200\nOla,74900\nPia,48300\n"


@pytest.fixture
def files(write, folder):
    write("safe.md", f"{SAFE}\n\n{'The gate of the yard is blue, and is locked at night. ' * 3}")
    write("lunch.md", LUNCH)
    return folder


CHANGES = {
    "remove": lambda tedder, files: tedder.remove("safe.md"),
    "delete": lambda tedder, files: ((files / "safe.md").unlink(), tedder.add(files)),
    "edit": lambda tedder, files: ((files / "safe.md").write_text("The safe is empty."), tedder.add(files)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_no_byte_is_left_of_what_was_asked_about(lexical, files, change):
    lexical.add(files)
    for tedder in (lexical, lexical.as_user("bo", "ops")):
        chat = tedder.chat()
        assert "quokka7731" in chat.ask("What is the code of the safe?").answer
        lunch = chat.ask("When is lunch served?")
        tedder.search("safe")
        tedder.use("fetch", source="safe.md")
    CHANGES[change](lexical, files)
    assert not leftovers(lexical, "quokka")
    assert "noon" in tedder.trace(lunch.trace).reply
    assert tedder.trace(chat.history[0].trace).question == "What is the code of the safe?"


def test_making_a_file_private_takes_it_from_the_others_traces(lexical, files):
    lexical.add(files)
    askers = [lexical, lexical.as_user("bo"), lexical.as_user("ada", "ops")]
    asked = [(each, each.ask("What is the code of the safe?").trace) for each in askers]
    lexical.add(files / "safe.md", private=True)
    for each in askers:
        each.ask("When is lunch served?")
    assert ["quokka" in str(each.trace(trace)) for each, trace in asked] == [True, False, False]
    assert ["quokka" in str(each.trace()) for each in askers[1:]] == [False, False]


def test_a_file_that_only_grows_or_moves_costs_no_trace(lexical, files):
    lexical.add(files)
    trace = lexical.ask("What is the code of the safe?").trace
    (files / "safe.md").write_text((files / "safe.md").read_text() + "\n\nSeals visit.")
    lexical.add(files)
    (files / "safe.md").rename(files / "vault.md")
    lexical.add(files)
    assert not lexical.trace(trace).is_stripped
    lexical.remove("vault.md")
    assert not leftovers(lexical, "quokka")


def test_an_excerpt_goes_when_an_edit_takes_a_paragraph_that_it_did_not_cite(lexical, write):
    steps = "# Opening the safe\n\nTo open the safe, turn the dial three times to the left, and pull the handle.\n\n"
    lexical.add(write("safe.md", steps + "the spare key lies under the quokka statue."))
    answer = lexical.ask("How do I open the safe?")
    assert "quokka" in answer.answer and "quokka" not in answer.citations[0].quote
    lexical.add(write("safe.md", steps))
    assert not leftovers(lexical, "quokka")


def test_a_reply_outlasts_an_edit_that_leaves_its_quote(lexical, files):
    lexical.add(files)
    trace = lexical.ask("What is the code of the safe?").trace
    (files / "safe.md").write_text(SAFE)
    lexical.add(files)
    assert "quokka" in lexical.trace(trace).reply and not leftovers(lexical, "locked at night")
    lexical.remove("safe.md")
    assert not leftovers(lexical, "quokka")


@pytest.mark.parametrize("memory", [True, False])
def test_an_old_reply_is_not_sent_to_a_model_again(open_with, mock, files, memory):
    tedder = open_with(memory=memory)
    tedder.add(files)
    chat = tedder.chat()
    mock.script = ["It is quokka7731 [1]."]
    chat.ask("What is the code of the safe?")
    mock.script = ["As I said, quokka7731."]
    chat.ask("When is lunch served?", within="lunch.md")
    tedder.settle()
    tedder.remove("safe.md")
    mock.script = ["At noon [1]."]
    answers = [chat.ask("When is lunch served?"), open_with(memory=memory).ask("When is lunch served?")]
    sent = json.dumps([tedder.trace(each.trace).requests for each in answers])
    assert "Lunch is served" in sent and "quokka" not in sent and not leftovers(tedder, "quokka")


def test_what_is_removed_during_an_answer_does_not_come_back_with_it(open_with, mock, files):
    tedder = open_with(memory=False)
    tedder.add(files)
    mock.script = [lambda request: (open_with().remove("safe.md"), "It is quokka7731 [1].")[1]]
    assert "quokka" in tedder.ask("What is the code of the safe?").answer
    assert not leftovers(tedder, "quokka")


def test_a_question_that_is_not_to_be_kept_leaves_no_word(lexical, files):
    lexical.add(files)
    answer = lexical.ask("When is lunch served, Wombat?", api_call=ApiCall(is_kept=False))
    assert "noon" in answer.answer and answer.trace == "" and not leftovers(lexical, "wombat")


def test_counts_copies_and_renames_go_with_their_rows(lexical, write):
    lexical.add(file := write("pay.csv", PAY))
    lexical.rename_field("pay", "name", "person")
    counted = lexical.ask("What is the total salary?")
    lexical.use("database", statement="create table copied as select person, salary from pay")
    lexical.use("database", statement="create table tally as select date('now') as day, count(*) as n from pay")
    file.write_text(PAY.replace("Imre,61200\n", ""))
    lexical.add(file)
    assert counted.value == 184_400 and not leftovers(lexical, "imre", "61200", "184,400")
    assert lexical.use("database", statement="select count(*) from copied").value == 2
    with pytest.raises(TedderError, match="Ask again"):
        lexical.rows(counted.trace)
    lexical.remove(file)
    assert not leftovers(lexical, "74900") and lexical.use("database", statement="select n from tally").value == 3


def test_an_eval_keeps_its_verdicts_and_loses_the_text(lexical, files):
    lexical.add(files)
    with Evals(lexical.settings.home, user="ada", **NO_MODELS) as evals:
        evals.run([{"question": "What is the code of the safe?", "expected": "7731"}], "tedder", checks=["contains"])
        before = evals.get().results[0].status
        lexical.remove("safe.md")
        assert evals.get().results[0].status == before and not leftovers(lexical, "quokka")


def test_an_attachments_bytes_go_with_it(lexical):
    lexical.attach("safe.md", SAFE.encode())
    lexical.attach("safe.md", b"The safe holds a wombat.")
    assert not leftovers(lexical, "quokka")
    lexical.remove("safe.md")
    assert not leftovers(lexical, "wombat")


@pytest.mark.parametrize("was_stored", [False, True])
@pytest.mark.parametrize("change", CHANGES)
def test_a_killed_adds_draft_goes_with_its_file(lexical, files, monkeypatch, change, was_stored, tmp_path):
    text = (files / "safe.md").read_text()
    if was_stored:
        (files / "safe.md").write_text("The safe is new.")
        lexical.add(files)
        (files / "safe.md").write_text(text)
    append = generations.Draft.append

    def append_then_stop(*arguments):
        append(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(analysis, "MAX_BATCH", 1)
        patch.setattr(generations.Draft, "append", append_then_stop)
        lexical.add(files / "safe.md")
    lexical.export_store(backup := tmp_path / "backup.tedder")
    assert b"quokka" not in backup.read_bytes()
    CHANGES[change](lexical, files)
    assert not leftovers(lexical, "quokka")


@pytest.mark.parametrize("channel", [None, "ops"])
def test_forgetting_all_reaches_reminders_and_own_tables(lexical, channel):
    ada, bo = lexical.as_user("ada", channel), lexical.as_user("bo", channel)
    for tedder, word in ((ada, "quokka"), (bo, "wombat")):
        tedder.ask(f"Remind me tomorrow at nine to feed the {word}")
        tedder.use("database", statement="create table if not exists pets (name text)")
        tedder.use("database", statement=f"insert into pets values ('{word}')")
    forgotten = ada.memory.forget_all()
    assert (forgotten.reminders, forgotten.rows) == (1, 1) and "reminders 1" in str(forgotten)
    assert not leftovers(lexical, "quokka")
    assert [each.text for each in bo.schedule.list()] == ["feed the wombat"]
    assert bo.use("database", statement="select name from pets").value == "wombat"


def test_forgetting_one_memory_takes_only_the_reminders_that_repeat_it(lexical):
    (memory,) = lexical.memory.remember("Tom's locker code is quokka7731")
    for api_call in ("change quokka7731", "call Tom about the locker"):
        lexical.ask(f"Remind me tomorrow at nine to {api_call}")
    lexical.use("database", statement="create table codes as select 'quokka7731' as code union select 'heron12'")
    lexical.memory.forget(memory.id)
    assert [each.text for each in lexical.schedule.list()] == ["call Tom about the locker"]
    assert (
        not leftovers(lexical, "quokka") and lexical.use("database", statement="select * from codes").value == "heron12"
    )
