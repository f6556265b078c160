"""Todos in chat: their days, their reopening, a channel's one list, and the user's time zone."""

import time
from datetime import UTC, datetime

import pytest

from tedder import TedderError
from tedder.jobs.times.zones import zone_named

NOW = datetime(2030, 12, 31, 23, 30, tzinfo=UTC)


@pytest.fixture(autouse=True)
def late_on_new_years_eve(monkeypatch):
    real, shift = time.time, NOW.timestamp() - time.time()
    monkeypatch.setattr(time, "time", lambda: real() + shift)


def listed(tedder):
    return [(each.text, each.due) for each in tedder.todos.list(everyone=True)]


def test_a_day_is_kept_however_it_is_named(lexical):
    lexical.schedule.set_zone("UTC")
    for said, due in {
        "Add pay rent to my list for January 5": "2031-01-05",
        "Add a todo for January 5: pay rent": "2031-01-05",
        "add pay rent for 5 Jan to my todo list": "2031-01-05",
        "Add a task to pay rent, due 2031-01-09": "2031-01-09",
        "For Friday, add pay rent to my list": "2031-01-03",
        "I need to pay rent by January 7": "2031-01-07",
        "I have to pay rent tomorrow": "2031-01-01",
    }.items():
        assert due in lexical.ask(said).answer, said
        assert listed(lexical) == [("pay rent", due)], said
        lexical.ask("clear my list")
    for text in ("buy cake for Friday's party", "book a table for 2"):
        assert lexical.ask(f"Put {text} on my list").value == text
    assert "5 January 2031" in lexical.ask("Remind me for January 5 to call mum").answer


def test_a_todo_is_reopened_and_never_finished_by_a_denial(lexical):
    todo = lexical.todos.add("pay rent", "January 5")
    for said in (
        "Mark pay rent as not done",
        "mark the rent as incomplete",
        "Mark pay rent as pending",
        "Reopen pay rent",
        f"untick {todo.id}",
        "pay rent isn't done yet",
        "I haven't finished the rent",
    ):
        lexical.todos.finish(todo.id)
        assert lexical.ask(said).answer.startswith("Open again"), said
        assert "Finished" not in lexical.ask(said).answer, said
        assert lexical.todos.list() == [todo]
    lexical.todos.finish(todo.id)
    for said in ("Reopen the ticket", "The task queue is open", "Is the rent not done?", "Mark soup as not done"):
        assert "Open again" not in lexical.ask(said).answer


def test_a_removal_is_undone(lexical):
    todos = [lexical.todos.add(text) for text in ("pay rent", "order flour")]
    for doing, undoing in (
        ("remove pay rent from my list", "put pay rent back on my list"),
        ("clear my list", "undo that"),
        ("mark the flour as done", "Oops, undo"),
        ("I ordered flour", "undo"),
    ):
        lexical.ask(doing)
        assert lexical.todos.list() != todos
        lexical.ask(undoing)
        assert lexical.todos.list() == todos, doing
    lexical.todos.remove(todos[0].id)
    with pytest.raises(TedderError, match="no todo"):
        lexical.as_user("bob").todos.restore(todos[0].id)


def test_a_channel_has_one_list_but_clearing_takes_only_ones_own(lexical):
    ada, bob = (lexical.as_user(name, "ops") for name in ("ada", "bob"))
    for text in ("order toner", "fix the door"):
        ada.todos.add(text)
    bob.todos.add("buy milk")
    assert "order toner (ada)" in bob.ask("What's on the todo list?").answer
    bob.ask("mark order toner as done")
    assert "Other people's todos stay" in bob.ask("clear my list").answer
    assert listed(ada) == [("fix the door", None)]
    assert lexical.as_user("bob").ask("What's on my list?").value == []


def test_a_channels_list_is_ours_and_a_todo_is_moved_by_its_words(lexical):
    (ops := lexical.as_user("ada", "ops")).todos.add("fix the gate")
    for said in ("What is on our list?", "Show the team's todos", "Move fix the gate to tomorrow"):
        assert "fix the gate" in ops.ask(said).answer, said
    assert ops.todos.list()[0].due
    for said in ("What is on our price list?", "Move the meeting to tomorrow"):
        assert ops.ask(said).tool != "todo", said


def test_a_correction_leaves_its_todo_whole(lexical):
    lexical.schedule.set_zone("UTC")
    lexical.ask("I have to call Bob tomorrow")
    lexical.todos.finish((todo := lexical.todos.list()[0]).id)
    number = todo.id
    for words, expected in (
        ("I have to call Rob tomorrow", ("call Rob", "2031-01-01")),
        ("The call is at the Savoy", ("The call is at the Savoy", "2031-01-01")),
        ("I need to call Rob by January 9", ("call Rob", "2031-01-09")),
    ):
        number = lexical.memory.correct(number, words).id
        [new] = lexical.todos.list(done=True)
        assert (new.text, new.due) == expected and new.done
    theirs = lexical.as_user("ada", "ops").todos.add("order toner").memory
    bob = lexical.as_user("bob", "ops").memory
    assert bob.actions(theirs) == ["share", "forget"]
    with pytest.raises(TedderError, match="ada's words"):
        bob.correct(theirs.id, "order paper")


def test_errors_and_finished_todos_are_not_recited(lexical):
    lexical.ask("I live in Oslo")
    lexical.todos.finish(lexical.todos.add("paint the shed").id)
    lexical.todos.add("order flour")
    assert lexical.ask("Remind me on February 31 to paint").status == "not_found"
    assert lexical.ask("What do you know about me?").answer.splitlines() == [
        "- On your list: order flour. [1]",
        "- You live in Oslo. [2]",
    ]
    for question in ("What do you remember about paint?", "What do you remember about February?"):
        assert lexical.ask(question).status == "not_found"
    assert lexical.memory.list(kind="error")
    assert "error" not in [each.kind for each in lexical.memory.search("schedule failed February")]


def test_everyday_names_of_zones():
    for name, key in {
        "PST": "America/Los_Angeles",
        "EST": "America/New_York",
        "Mountain Daylight Time": "America/Denver",
        "the CET time zone": "Europe/Berlin",
        "UTC+2": "Etc/GMT-2",
        "GMT -08:00": "Etc/GMT+8",
        "Asia/Calcutta": "Asia/Calcutta",
    }.items():
        assert zone_named(name).key == key


def test_a_named_zone_is_set_or_refused(lexical):
    for said, key in {
        "My time zone is PST": "America/Los_Angeles",
        "I'm on London time": "Europe/London",
        "Could you set my timezone to Tokyo?": "Asia/Tokyo",
    }.items():
        assert key in lexical.ask(said).answer and lexical.schedule.zone().key == key
    refused = lexical.ask("My time zone is Narnia")
    assert refused.status == "not_found" and "still Asia/Tokyo" in refused.answer
    assert lexical.ask("What is my time zone?").value == "Tokyo"
    assert "1 January 2031 at 08:30" in lexical.ask("What time is it?").answer
    lexical.ask("My time zone is EST. Remind me tomorrow at 9 to eat")
    assert lexical.schedule.list()[0].next == "2031-01-01T09:00:00-05:00"
    lexical.schedule.set_zone("Vienna")
    assert lexical.ask("What is my time zone?").value == "Europe/Vienna"
    assert "Europe/Vienna" in lexical.ask("Move my reminder to eat to Friday at 10").answer


def test_today_is_the_askers(lexical, write):
    sales = write("sales.csv", "day,loaves\n2030-12-30,1\n2030-12-31,20\n2031-01-01,300\n")
    for zone, today, sold in (("PST", "2030-12-31", 20), ("Tokyo", "2031-01-01", 300)):
        person = lexical.as_user(zone)
        person.schedule.set_zone(zone)
        assert person.ask("What is the total of loaves today?", sales).value == sold
        assert person.todos.add("bake", today).due == today
        assert {person.schedule.add(when, "bake").next[:10] for when in ("today", today)} == {today}
