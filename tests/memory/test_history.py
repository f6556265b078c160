"""Importing, searching, exporting and drawing, mostly through the command."""

import json
from xml.etree import ElementTree

import pytest
from conftest import NO_MODELS
from hypothesis import given
from hypothesis import strategies as st

from tedder import Tedder, TedderError
from tedder.core.scope import Scope
from tedder.memory.history import ImportReport, read_history

TALK = [
    ("Mira", "2025-03-03", "Hey Jon! How have you been?"),
    ("Jon", "2025-03-03", "Busy. Which venue did you book for the summer party?"),
    ("Mira", "2025-03-03", "The old boathouse by the weir."),
    ("Jon", "2025-04-10", "I ran my first half marathon on Sunday and my knees still hurt."),
    ("Mira", "2025-05-20", "I ran along the canal with the dog before breakfast."),
    ("Jon", "2025-06-02", "I adopted a greyhound from the shelter."),
]


@pytest.fixture
def history(write):
    def history(rows, channel="general", name="chat.jsonl"):
        lines = [
            {"id": f"m{n}", "user": user, "channel": channel, "time": time, "text": text}
            for n, (user, time, text) in enumerate(rows)
        ]
        return write(name, "".join(json.dumps(line) + "\n" for line in lines))

    return history


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("Where did Mira run?", "m4"),
        ("Where did Jon run?", "m3"),
        ("Who ran in April 2025?", "m3"),
        ("What did Mira say on 20 May?", "m4"),
        ("What pet does Jon have?", "m5"),
    ],
)
def test_speaker_time_and_meaning_each_find_their_message(tedder, history, question, message):
    tedder.memory.import_history(history(TALK, tedder.scope.channel))
    assert tedder.memory.search(question, 1)[0].messages == [message]


def test_a_reply_is_found_by_the_question_before_it(lexical, history):
    lexical.memory.import_history(history(TALK))
    found = lexical.as_user("ada", "general").memory.search("summer party venue", 2)
    assert {each.messages[0] for each in found} == {"m1", "m2"}


def test_importing_again_adds_nothing_and_brings_nothing_back(lexical, history):
    book = lexical.as_user("ada", "general").memory
    assert vars(book.import_history(history(TALK))) == vars(ImportReport(messages=6, memories=5))
    book.forget(book.search("greyhound", 1)[0].id)
    report = book.import_history(history([*TALK, ("Jon", "2025-07-01", "I bought a tandem.")]))
    assert (report.messages, report.unchanged) == (1, 6)
    assert not any("greyhound" in each.text for each in book.list())


def test_old_history_does_not_replace_what_was_said_since(lexical, history):
    lexical.ask("I moved to Lima")
    lexical.memory.import_history(
        history([("ada", "2020-01-01", "I live in Oslo. The fjord is full of jellyfish.")], None)
    )
    assert lexical.ask("Where do I live?").value == "Lima"
    assert [each.text for each in lexical.memory.list()] == ["I moved to Lima", "The fjord is full of jellyfish."]
    assert lexical.as_user("bob").memory.list() == []


def test_a_speaker_is_known_by_the_first_part_of_their_name(lexical, history):
    lexical.memory.import_history(
        history([("Mira Shah", "2025-01-01", "I live in Leeds"), ("jon@chat", "2025-01-02", "I live in Cork")])
    )
    general = lexical.as_user("ada", "general")
    assert [general.ask(f"Where does {name} live?").value for name in ("Mira", "Jon", "Eve")] == ["Leeds", "Cork", None]


def test_a_long_import_leaves_embedding_to_a_worker(tedder, history):
    tedder.settings = tedder.settings.changed(embed_on_add=10)
    assert "tedder worker" in tedder.memory.import_history(history(TALK, tedder.scope.channel)).notes[0]
    assert tedder.memory.search("greyhound", 1)[0].messages == ["m5"]
    assert "embed memories" in [job.kind for job in tedder.work()] and tedder.embed() == 0


def test_a_correction_replaces_and_keeps_the_messages(lexical):
    said = lexical.ask("I live in Olso")
    new = lexical.memory.correct(lexical.memory.list()[0].id, "I live in Oslo")
    assert (new.messages, lexical.ask("Where do I live?").value) == ([said.trace], "Oslo")
    with pytest.raises(TedderError, match="is history"):
        lexical.memory.correct(new.id - 1, "I live in Bergen")


values = st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3)


@given(
    st.lists(st.dictionaries(st.sampled_from(["id", "user", "channel", "time", "text"]), values), max_size=4), st.text()
)
def test_every_line_is_a_message_or_a_named_problem(objects, noise):
    lines = [*map(json.dumps, objects), *(line for line in noise.split("\n") if line.strip())]
    found = read_history("\n".join(lines), Scope("ada"), report := ImportReport())
    assert len(found) + len(report.failed) == len(lines)


def test_the_commands_from_import_to_forget(command, no_models, history, tmp_path):
    file = history([*TALK, ("<b>Eve</b>", "2025-06-03", "The <script>alert(1)</script> tag broke our page")])
    file.write_text(file.read_text() + '{"text": "x", "time": "soon"}\n')
    (report,) = command.json("memory", "import", file, status=1)
    assert (report["messages"], report["failed"][0]["line"]) == (7, 8)

    here = ("--channel", "general")
    batch = tmp_path / "questions.jsonl"
    batch.write_text('{"question": "greyhound", "channel": "general"}\n{"question": "greyhound"}\n')
    in_channel, private = command.json("memory", "search", "--batch", batch, "-k", 1)
    (found,) = in_channel["memories"]
    assert (found["messages"], private["memories"]) == (["m5"], [])
    assert "From message m5, by Jon" in command("memory", "show", found["id"], *here).stdout

    command("memory", "map", tmp_path / "map.svg", *here)
    picture = ElementTree.parse(tmp_path / "map.svg")
    assert len(picture.findall("{*}circle")) == 6 and picture.find(".//{*}script") is None

    command("memory", "export", tmp_path / "out.jsonl", *here)
    command("memory", "forget", found["id"], *here)
    assert "greyhound" not in command("memory", "list", *here).stdout
    assert command.json("memory", "import", tmp_path / "out.jsonl", "--home", tmp_path / "other")[0]["memories"] == 6
    assert "no memory 99" in command("memory", "forget", 99, status=2).stderr


def test_one_shot_asks_remember_between_processes(command, no_models):
    command("ask", "Remember that I live in Oslo")
    command("ask", "I moved to Lima")
    assert command.json("ask", "where do I live?")[0]["value"] == "Lima"
    assert "relevant memories" in command("trace").stdout


def test_the_map_puts_like_memories_together(tedder):
    topics = {
        "food": ["I bake sourdough bread", "We sell rye loaves", "The croissants need more butter", "I burnt the buns"],
        "code": ["The server crashed", "We upgraded the database", "The deploy script has a bug", "I fixed the API"],
    }
    for text in [*topics["food"], *topics["code"]]:
        tedder.memory.remember(text)
    points = tedder.memory.map().points
    for point in points:
        nearest = min(
            (each for each in points if each is not point),
            key=lambda each: abs(complex(each.x - point.x, each.y - point.y)),
        )
        assert (point.memory.text in topics["food"]) == (nearest.memory.text in topics["food"])


def test_an_export_restores_history_and_todos(lexical, tmp_path):
    lexical.memory.correct(lexical.memory.remember("I live in Oslo")[0].id, "It's Bergen")
    milk, eggs, _ = (lexical.todos.add(text, "2090-01-01") for text in ("milk", "eggs", "tea"))
    lexical.todos.finish(milk.id)
    lexical.todos.remove(eggs.id)
    before = lexical.memory.export(tmp_path / "out.jsonl")
    with Tedder(tmp_path / "other", user="ada", **NO_MODELS) as other:
        other.memory.import_history(tmp_path / "out.jsonl")
        states = [
            [(each.kind, each.text, each.due, bool(each.done), each.replaced_by) for each in found]
            for found in (before, other.memory.export())
        ]
    assert states[0] == states[1]


def test_a_time_in_the_future_is_refused(lexical, history):
    with pytest.raises(TedderError, match="in the future"):
        lexical.memory.import_history(history([("ada", "2262-01-01", "I live in Paris")]))
