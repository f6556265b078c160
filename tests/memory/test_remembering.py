"""Telling, asking and reflecting, with no language model."""

import itertools

import pytest
from conftest import NO_MODELS

from tedder import Tedder, TedderError


def texts(memories):
    return [each.text for each in memories]


def test_the_current_fact_answers_and_the_old_one_is_history(lexical):
    noted = lexical.ask("I live in Oslo")
    assert (noted.status, noted.tool) == ("answered", "memory")
    lexical.ask("my sister lives in Rome")
    assert lexical.ask("where do I live?").value == "Oslo"
    moved = lexical.ask("I moved to Lima")
    assert "Oslo" in moved.answer

    answer = lexical.ask("Where do I live?")
    assert (answer.value, answer.tool, answer.citations[0].quote) == ("Lima", "memory", "I moved to Lima")
    assert lexical.ask("Where does my sister live?").value == "Rome"
    assert lexical.ask("Where did I live before?").value == "Oslo"
    lima, rome, oslo = lexical.memory.list(history=True)
    assert (oslo.replaced_by, rome.replaced_by, lima.messages) == (lima.id, None, [moved.trace])
    assert texts(lexical.memory.list()) == ["I moved to Lima", "my sister lives in Rome"]
    assert "I live in Oslo" not in texts(lexical.memory.search("I live in Oslo"))
    assert "I live in Oslo" in texts(lexical.memory.search("I live in Oslo", history=True))


def test_a_relative_is_no_answer_about_the_asker(lexical):
    lexical.ask("My sister lives in Rome")
    assert lexical.ask("Where do I live?").status == "not_found"


def test_a_denial_replaces_only_what_it_denies(lexical):
    lexical.ask("I live in Oslo")
    lexical.ask("I don't live in Rome")
    assert lexical.ask("Where do I live?").value == "Oslo"
    lexical.ask("I no longer live in Oslo")
    answer = lexical.ask("Where do I live?")
    assert answer.value is None and "no longer" in answer.answer


def test_one_preference_and_fifty_small_talks_leave_one_memory(lexical):
    lexical.ask("I prefer short answers")
    openings = ["Hi!", "Good morning.", "hey there,", "Thanks a lot!", "haha"]
    closings = ["", "how are you?", "nice weather today", "see you tomorrow", "have a great weekend", "ok", "cheers"]
    closings += ["I'm fine, thanks", "what's up?", "good to see you"]
    for opening, closing in itertools.product(openings, closings):
        answer = lexical.ask(f"{opening} {closing}")
        assert (answer.status, answer.tool) == ("answered", None), (opening, closing)
    assert [(each.kind, each.text) for each in lexical.memory.export()] == [("preference", "I prefer short answers")]


def test_what_is_recalled_or_repeated_adds_nothing(lexical, lease):
    first = lexical.ask("I live in Oslo")
    for question in ("Where do I live?", "What do you remember about me?", "How much is the rent?"):
        lexical.ask(question, lease)
    again = lexical.ask("I live in Oslo.")
    (only,) = lexical.memory.export()
    assert again.answer.startswith("I knew that") and only.messages == [first.trace, again.trace]


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("Remember that the spare key is under the flowerpot", "fact"),
        ("I like jazz", "preference"),
        ("We decided to ship on Friday", "decision"),
        ("I'm worried about the audit", "feeling"),
        ("I need to renew my passport", "task"),
    ],
)
def test_each_kind_is_kept(lexical, said, kind):
    lexical.ask(said)
    assert [each.kind for each in lexical.memory.list()] == [kind]


def test_a_fact_beside_a_question_is_kept_and_the_question_answered(tedder, lease):
    answer = tedder.ask("I moved to Lima. How much is the rent?", lease)
    assert "2,350" in answer.answer
    assert texts(tedder.memory.list()) == ["I moved to Lima"]
    assert tedder.embed() == 0 and not tedder.jobs()


def test_the_reader_answers_from_memories_and_keeps_people_apart(tedder):
    bob = tedder.as_user("bob", tedder.scope.channel)
    tedder.ask("My daughter Nora starts school in August")
    tedder.ask("I'm allergic to peanuts")
    bob.ask("I'm allergic to shellfish")
    assert tedder.ask("When does Nora start school?").value == "August"
    assert tedder.ask("What am I allergic to?").value == "peanuts"
    assert tedder.ask("What is Bob allergic to?").value == "shellfish"
    assert tedder.ask("What is Marta allergic to?").status == "not_found"
    assert tedder.ask("What is the capital of France?").citations == []


def test_a_memory_that_differs_from_the_files_is_given_with_them(tedder, lease):
    tedder.add(lease)
    tedder.ask("The rent is 2,500 pounds")
    answer = tedder.ask("How much is the rent?")
    assert "2,500" in answer.value and "The files say: 2,350" in answer.answer
    assert [each.source.startswith("memory:") for each in answer.citations] == [True, False]
    assert "2,500" not in tedder.ask("How much is the rent?", lease).answer


def test_answers_follow_the_preferred_length_and_name(tedder, lease):
    tedder.ask("I prefer detailed answers")
    assert tedder.ask("Who holds the deposit?", lease).answer.startswith("The deposit is held by Marsh and Fenn until")
    tedder.ask("Keep your answers short")
    assert tedder.ask("Who holds the deposit?", lease).answer == "Marsh and Fenn [1]"
    tedder.ask("Call me Addy")
    assert "Addy" in tedder.ask("Good morning").answer


def test_memory_can_be_switched_off(lexical):
    lexical.ask("I live in Oslo")
    assert lexical.ask("Where do I live?", memory=False).status == "not_found"
    lexical.ask("I moved to Lima", memory=False)
    assert texts(lexical.memory.list()) == ["I live in Oslo"]


def test_a_count_is_a_tool_memory_that_the_next_turn_recalls(lexical, write):
    boats = write("boats.csv", "name,length\nPetrel,9\nSkua,12\nTern,7\n")
    for _ in range(2):
        assert lexical.ask("How many rows are there?", boats).value == 3
    (used,) = lexical.memory.list(kind="tool")
    (context,) = [step for step in lexical.trace().steps if step["name"] == "context"]
    assert [each["id"] for each in context["recalled"] if each["block"] == "tool memories"] == [used.key]
    assert lexical.memory.list() == lexical.memory.search("rows") == []


def test_the_persona_is_the_teams_and_a_channel_may_have_its_own(lexical):
    assert "warm" in lexical.ask("Who are you?").answer
    lexical.memory.set_persona("I am Mabel, and I am dry.")
    fun = lexical.as_user("bob", "fun")
    fun.memory.set_persona("I am a pirate.")
    assert lexical.as_user("bob").ask("Who are you?").answer == "I am Mabel, and I am dry."
    assert fun.memory.persona() == "I am a pirate."
    fun.memory.set_persona(None)
    assert "Mabel" in fun.memory.persona()
    with pytest.raises(TedderError, match="2,000"):
        lexical.memory.set_persona("x" * 2001)


def test_memories_outlast_a_change_of_embedder(tmp_path):
    with Tedder(tmp_path, **NO_MODELS) as tedder:
        tedder.memory.remember("I drive a green Skoda")
        tedder.memory.remember("The standup is at nine")
        before = tedder.memory.export()
    with Tedder(tmp_path, reranker="none") as tedder:
        assert texts(tedder.memory.search("Skoda", 1)) == ["I drive a green Skoda"]
        assert (tedder.embed(), tedder.embed()) == (2, 0)
        assert texts(tedder.memory.search("Which vehicle?", 1)) == ["I drive a green Skoda"]
        assert tedder.memory.export() == before


def test_two_facts_of_one_sort_are_both_given(tedder, lexical):
    for each in (tedder, lexical):
        each.ask("I'm allergic to peanuts")
        each.ask("I'm allergic to shellfish")
        assert len(each.ask("What am I allergic to?").value) == 2


def test_a_passing_state_replaces_nothing_and_a_correction_does(lexical):
    for text in ("My manager is Tom", "My manager is on holiday", "Actually, it's Tim, not Tom"):
        lexical.ask(text)
    assert lexical.ask("Who is my manager?").value == "Tim"
