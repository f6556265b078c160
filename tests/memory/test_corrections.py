"""Whose a correction is, and who sees it."""

import json

import pytest
from mock_models import call, prompt_of

from tedder import TedderError


def texts(tedder, history=False):
    return [each.text for each in tedder.memory.list(history=history)]


def shared(tedder, text):
    return tedder.memory.share(tedder.memory.remember(text)[0].id)


@pytest.mark.parametrize("which", [0, 1, 2])
def test_unsharing_takes_back_every_wording(lexical, which):
    ada, bob = lexical.as_user("ada"), lexical.as_user("bob")
    ids = [shared(ada, "The door code is 1111").id]
    ids.append(ada.memory.correct(ids[0], "The door code is 2222").id)
    ada.ask("The door code is 3333")
    ids.append(ada.memory.list()[0].id)
    assert len(bob.memory.search("door code", history=True)) == 3
    ada.memory.share(ids[which], team_wide=False)
    assert bob.memory.export() == bob.memory.search("door code", history=True) == []
    assert len(texts(ada, history=True)) == 3


def test_a_teammates_correction_is_the_teammates(lexical):
    ada, bob = lexical.as_user("ada", "ops"), lexical.as_user("bob", "ops")
    ada.ask("I live in Oslo")
    new = bob.memory.correct(ada.memory.list()[0].id, "Ada lives in Bergen")
    assert (new.user, new.slot) == ("bob", "ada|home")
    assert [(each.user, each.text) for each in bob.memory.sources(new.id)] == [("bob", "Ada lives in Bergen")]
    bob.memory.forget_all()
    (left,) = ada.memory.export()
    assert [each.text for each in (left, *ada.memory.sources(left.id))] == ["I live in Oslo"] * 2


def test_a_teammate_can_date_a_todo_but_not_reword_it(lexical):
    todo, todos = lexical.as_user("ada", "ops").todos.add("order boxes"), lexical.as_user("bob", "ops").todos
    with pytest.raises(TedderError, match="in ada's words"):
        todos.change(todo.id, "resign")
    assert todos.change(todo.id, due="2090-01-01").user == "ada"


@pytest.mark.parametrize("model", ["none", "openai:mock"])
@pytest.mark.parametrize("channel", [None, "ops"])
@pytest.mark.parametrize("text", ["The standup is at 10", "Actually, it's 10, not 9"])
def test_a_team_fact_that_is_corrected_in_chat_stays_the_teams_and_the_reply_says_so(open_with, model, channel, text):
    ada = open_with(model).as_user("ada", channel)
    shared(ada, "The standup is at 9")
    assert "was team-wide, and so is this" in ada.ask(text).answer
    assert texts(ada.as_user("eve")) == ["The standup is at 10"]


def test_denying_a_team_fact_corrects_it_for_the_team(lexical):
    ada = lexical.as_user("ada")
    shared(ada, "I live in Oslo")
    assert "and so is this" in ada.ask("I don't live in Oslo").answer
    assert texts(lexical.as_user("eve")) == ["I don't live in Oslo"]


def test_what_gets_no_reply_neither_reaches_the_team_nor_takes_its_fact(lexical):
    ada, eve = lexical.as_user("ada", "ops"), lexical.as_user("eve")
    shared(ada, "I live in Oslo")
    ada.memory.hear([{"text": "I moved to Lima"}])
    ada.ask("I live in Quito, so which office is mine?")
    assert texts(eve, history=True) == ["I live in Oslo"] and ada.ask("Where do I live?").value == "Quito"
    ada.memory.share(ada.memory.list()[0].id)
    assert texts(eve) == texts(ada) == ["I live in Quito"]


def test_a_remark_elsewhere_stays_there_and_the_reply_says_so(lexical):
    shared(lexical.as_user("ada", "ops"), "The standup is at 9")
    told = lexical.as_user("bob").ask("The standup is at 10").answer
    assert "here only" in told and "The standup is at 9" in told
    assert texts(lexical.as_user("eve")) == ["The standup is at 9"]


def test_a_model_changes_nothing_that_the_team_knows(open_with, mock):
    ada = open_with().as_user("ada")
    old = shared(ada, "I rent a flat by the harbour")
    outdating = json.dumps({"new": [], "outdated": [1, 2]})
    mock.script = [lambda body: outdating if "keep a team's memory" in prompt_of(body) else "Good."]
    ada.ask("I swapped the harbour flat for one in Lima")
    ada.settle()
    mock.script = [call("memory", action="correct", id=old.id, text="I sleep in my car"), "Done."]
    ada.ask("Can you correct the wrong memory about the flat?")
    assert "is team-wide" in prompt_of(mock.bodies[-1]) and texts(ada.as_user("eve")) == [old.text]
