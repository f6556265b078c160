"""What a person at a terminal is asked, and what their keys do."""

import io

import pytest
import typer

from tedder.cli.answer_view import AnswerView
from tedder.cli.chat import converse
from tedder.cli.usage_view import say_spending
from tedder.models.usage import LimitUse, Spending

QUESTION = "How many of these reviews complain about delivery?"


@pytest.fixture
def view(monkeypatch):
    """Its user meets every prompt with Ctrl-C."""

    def interrupt(*_, **__):
        raise typer.Abort

    monkeypatch.setattr(typer, "confirm", interrupt)
    view = AnswerView(as_json=False, asks_first=False)
    view._asks_first = True
    return view


def test_ctrl_c_at_the_scan_prompt_is_an_interrupt(view, open_with, write):
    with pytest.raises(KeyboardInterrupt):
        open_with().ask(QUESTION, write("reviews.txt", "Late.\n\nFine."), **view.listeners())


def test_with_no_calls_the_estimate_is_given_and_nothing_is_asked(view, open_with, write, capsys):
    answer = open_with().ask(QUESTION, write("reviews.txt", "Late.\n\nFine."), max_calls=0, **view.listeners())
    assert answer.status == "over_budget" and "The budget allows none of it." in capsys.readouterr().err


def test_an_unknown_command_in_a_chat_costs_nothing(view, open_with, mock, lease, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"/help\n")))
    converse(open_with().chat(lease), view)
    assert not mock.bodies and "/new changes the subject" in capsys.readouterr().err


def test_a_limit_under_a_second_is_not_shown_as_none(capsys):
    say_spending(Spending([], 0, 0, 0, 0, [LimitUse("daily_seconds", 0.5, 0)]), 1)
    assert "0 used of 0.5" in capsys.readouterr().out
