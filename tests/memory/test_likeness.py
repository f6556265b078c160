"""What only looks like something that is kept already must not be dropped."""

import time

import pytest


def listed(tedder):
    return [(each.text, each.due) for each in tedder.todos.list()]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Fly from London to Paris", "Fly from Paris to London"),
        ("Turn the heating on", "Turn the heating off"),
        ("Call Bob", "Do not call Bob"),
        ("Introduce Ann to Bob", "Introduce Bob to Ann"),
        ("Pay Bob $50", "Pay Bob €50"),
        ("Learn C++", "Learn C#"),
        ("Write plan A", "Write plan"),
        ("Pay rent", "Pay rent"),
    ],
)
def test_another_todo_or_another_day_is_added(lexical, one, other):
    lexical.todos.add(one, "2090-05-01")
    lexical.todos.add(other, "2090-06-01")
    assert listed(lexical) == [(one, "2090-05-01"), (other, "2090-06-01")]
    if one != other:
        assert lexical.todos.add(other).text == other and len(listed(lexical)) == 2


def test_the_same_todo_is_added_once_and_may_gain_a_date(lexical):
    for text, due in (
        ("Pay rent", None),
        ("pay the rent!", "2090-05-01"),
        ("pay rent", "2090-05-01"),
        ("Pay rent", None),
    ):
        lexical.todos.add(text, due)
    assert listed(lexical) == [("Pay rent", "2090-05-01")]


def test_a_deed_finishes_one_todo_and_not_its_reverse(lexical):
    for text, due in (("pay rent", "2090-06-01"), ("pay rent", "2090-05-01"), ("pay Ann for Bob", None)):
        lexical.todos.add(text, due)
    lexical.todos.add("take the keys to Bob")
    for text in ("I paid the rent", "I paid Bob for Ann", "I took the keys from Bob"):
        lexical.ask(text)
    assert listed(lexical) == [("pay rent", "2090-06-01"), ("pay Ann for Bob", None), ("take the keys to Bob", None)]


def test_words_never_point_at_the_reverse_of_a_todo_or_a_reminder(lexical):
    there, back = "fly from London to Paris", "fly from Paris to London"
    lexical.todos.add(there), lexical.schedule.add("in 2 hours", there)
    assert lexical.ask(f"Remove {back} from my list").status == "not_found"
    assert lexical.use("schedule", action="delete", text=back).status == "not_found"
    lexical.todos.add(back), lexical.schedule.add("in 2 hours", back)
    lexical.ask(f"Mark {back} as done"), lexical.use("schedule", action="delete", text=back)
    assert [each.text for each in (*lexical.todos.list(), *lexical.schedule.list())] == [there, there]


@pytest.mark.parametrize(
    ("one", "other"),
    [("My budget is $500", "My budget is €500"), ("My balance is 50", "My balance is -50"), ("I use C", "I use C++")],
)
def test_a_sign_makes_another_memory(lexical, one, other):
    lexical.ask(one)
    assert lexical.ask(other).answer.startswith("Noted") and lexical.memory.list()[0].text == other


def test_tomorrow_on_another_day_is_another_todo(lexical):
    times = [int(time.time()) - 86_400 * days for days in (7, 0, 0)]
    lexical.memory.hear([{"text": "I need to pay the cleaner tomorrow", "time": each} for each in times])
    assert len(lexical.todos.list()) == 2
