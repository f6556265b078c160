"""Variants, references and grown items."""

import json
import re
from random import Random

import pytest
from conftest import NO_MODELS
from hypothesis import given
from hypothesis import strategies as st
from mock_models import Fail, prompt_of

from tedder import Evals, TedderError
from tedder.evals.breakdown import standing
from tedder.evals.generation.paraphrase import reword
from tedder.evals.generation.protected import around_kept, is_intact
from tedder.evals.generation.second_language import LANGUAGES, as_spoken_by
from tedder.evals.generation.typos import slip
from tedder.evals.suites.suite import Suite

KEPT = [
    "#4711",
    "PROJ-12",
    "1,996.50",
    "`parse the File()`",
    "getUser",
    "user_id",
    "https://x.example/A?b=C",
    "@Odile",
    '"The Old Mill"',
    "src/Main.py",
    "--dry-run",
    "HTTP",
    "v2.1.0",
    "max(a, B)",
    "```py\nif The_x:\n  pass\n```",
]
WORDS = "What is the does How many are there a mistake called on Monday bought don't Who leads Summarise".split()


@given(
    st.lists(st.sampled_from(KEPT + WORDS), min_size=1, max_size=12), st.sampled_from(list(LANGUAGES)), st.integers()
)
def test_the_rules_keep_ids_numbers_and_code_to_the_letter(parts, language, seed):
    text, chance = " ".join(parts) + "?", Random(seed)
    for rule in (reword, lambda text, chance: as_spoken_by(language, text, chance), slip):
        before, text = text, around_kept(lambda masked, rule=rule: rule(masked, chance), text)
        assert text != before and all(text.count(piece) == before.count(piece) for piece in KEPT)


@pytest.mark.parametrize(
    ("language", "text", "spoken"),
    [
        ("Russian", "Where is the key to the shed?", "Where key to shed?"),
        ("Spanish", "When does the market open on Sunday?", "When the market open in Sunday?"),
        ("German", "How many loaves were sold?", "How much loaves were sold?"),
        ("Mandarin", "Who leads the project?", "Who lead project?"),
        ("French", "What is the rent?", "What the rent is?"),
    ],
)
def test_traces_of_a_first_language(language, text, spoken):
    assert as_spoken_by(language, text, Random(0)) == spoken


def test_a_changed_id_or_a_new_number_is_not_intact():
    assert is_intact("Sum up issue #12, please", "Summarise #12")
    assert not any(
        is_intact(each, "Summarise #12") for each in ("Sum up #123", "Sum up issue twelve", "Sum up #12 in 3 lines")
    )


@pytest.fixture
def suite(write):
    cases = [
        {
            "id": "a",
            "question": "What is the status of issue #12?",
            "expected": "open",
            "tool": "issues",
            "tags": "bug",
        },
        {"id": "b", "question": "Wie hoch ist die Miete für den Laden?", "expected": "2350", "owner": "Bo"},
    ]
    return write("s.jsonl", "\n".join(map(json.dumps, cases)))


def test_variants_are_stacked_seeded_and_remember_their_origin(evals, suite, tmp_path):
    made = evals.vary(suite, tmp_path / "v.jsonl")
    cases = Suite.read(tmp_path / "v.jsonl").cases
    kinds = [(case.origin, case.variant) for case in cases]
    assert kinds == [("", ""), ("a", "reworded"), ("a", "non-native"), ("a", "slips"), ("", ""), ("b", "slips")]
    assert re.fullmatch(r"reworded by rule, then \w+ speaker by rule, then slips by rule", cases[3].how)
    assert (cases[3].expected, cases[3].tool, cases[3].tags, cases[5].extra) == (
        ["open"],
        ["issues"],
        ["bug"],
        {"owner": "Bo"},
    )
    assert "need a question in English: 2" in made.notes[0]
    assert evals.vary(tmp_path / "v.jsonl", tmp_path / "again.yaml").cases == cases
    assert evals.vary(suite, tmp_path / "other.yaml", seed=1).cases != cases
    with pytest.raises(TedderError, match="the suite itself"):
        evals.vary(suite, suite, overwrite=True)


def test_a_model_writes_the_first_two_stages_unless_it_changes_an_id(tmp_path, suite, mock):
    def write_one(body):
        asked = body["messages"][1]["content"]
        return json.dumps(
            {"question": "How stands #13?" if "learner" in prompt_of(body) else f"Put otherwise, {asked}"}
        )

    mock.script = [write_one]
    with Evals(tmp_path / "home", model="openai:m", base_url=mock.url) as evals:
        made = evals.vary(suite, tmp_path / "v.yaml")
        assert evals.vary(suite, tmp_path / "w.yaml").cases == made.cases and len(mock.bodies) == 3
    assert made.cases[1].question == "Put otherwise, What is the status of issue #12?"
    assert re.fullmatch(r"reworded by openai:m, then \w+ speaker by rule", made.cases[2].how)
    assert all("#12" in case.question for case in made.cases[:4]) and any(
        "changed an id: 1" in note for note in made.notes
    )


@pytest.mark.parametrize("translated", ["¿Cuál es el costo de la casa?", "¿Cuánto cuesta?", "家賃はいくらですか"])
def test_a_variant_in_another_language_is_left_to_the_rules(tmp_path, write, mock, translated):
    mock.script = [lambda body: json.dumps({"question": translated})]
    suite = write("s.jsonl", json.dumps({"question": "How much is the rent?", "expected": "900"}))
    with Evals(tmp_path / "home", model="openai:m", base_url=mock.url) as evals:
        made = evals.vary(suite, tmp_path / "v.yaml")
    assert mock.bodies and len(made.cases) > 1
    assert not any("openai:m" in case.how for case in made.cases[1:])


def test_references_are_stored_labelled_and_stand_in_for_expected(tmp_path, write, mock):
    cases = [{"id": f"c{n}", "question": f"Who owns boat {n}?", "context": f"Owner: Skipper{n}"} for n in range(60)]
    cases += [{"question": "who owns baot 0", "origin": "c0", "variant": "slips", "context": "Owner: Skipper0"}]
    mock.script = [lambda body: re.search(r"Skipper\d+", prompt_of(body))[0]]
    models, out = [f"openai:a@{mock.url}", f"anthropic:b@{mock.url}"], tmp_path / "r.yaml"
    with Evals(tmp_path / "home") as evals:
        evals.reference(write("s.jsonl", "\n".join(map(json.dumps, cases))), out, models=models)
        written = Suite.read(out).cases
        references = [(each.answer, each.model, each.label, len(each.embedding)) for each in written[-1].references]
        assert references == [("Skipper0", model, "model-labelled", 1024) for model in ("openai:a", "anthropic:b")]
        assert len(mock.bodies) == 120 and not written[0].expected

        def verdict(right, **options):
            def target(question, context):
                return context[7:] if int(context[14:]) < right else "Nobody at all"

            return standing(evals.run(out, target, **{"checks": "exact"} | options)).verdict

        assert [verdict(60), verdict(40), verdict(60, subset=5)] == ["caught up", "behind", "too close to tell"]
        assert verdict(60, checks="similarity=0.99") == "caught up"


def test_references_from_documents_go_on_after_a_failure(evals, write, mock, tmp_path):
    write("docs/mill.txt", "Built in 1852."), write("docs/pond.txt", "Dug in 1900.")
    suite = write(
        "s.yaml", "documents: docs\ncases: [{question: Mill, resource: mill.txt}, {question: Pond}, {question: Cat}]"
    )
    replies = {"Mill": "1852", "Pond": Fail(400), "Cat": "NOT FOUND"}
    mock.script, options = [lambda body: replies[prompt_of(body).split()[-1]]], {"models": [f"openai:a@{mock.url}"]}
    assert evals.reference(suite, tmp_path / "r.yaml", **options).errors == 1
    assert [("1900" in prompt_of(body)) for body in mock.bodies if prompt_of(body).endswith("Mill")] == [False]
    replies["Pond"] = "1900"
    made = evals.reference(suite, tmp_path / "r.yaml", overwrite=True, **options)
    assert ([case.good_answers for case in made.cases], len(mock.bodies)) == ([["1852"], ["1900"], []], 4)
    assert Suite.read(tmp_path / "r.yaml").documents[0].resolve() == suite.parent / "docs"


def test_a_model_grows_a_collection(tmp_path, write, mock):
    items = write("items.yaml", "- {id: BUG-7, title: Crash, votes: 3}\n- {id: BUG-9, title: Hang, votes: 1}")
    new = [
        {"title": "Leak", "votes": 2},
        {"title": "crash", "votes": 3},
        {"title": "No votes"},
        {"title": "Typo", "votes": 0},
    ]
    mock.script = ["Sorry", json.dumps({"items": new})]
    with Evals(tmp_path / "home", model="openai:m", base_url=mock.url, **NO_MODELS) as evals:
        added, stopped = evals.grow(items, items.with_name("more.jsonl"), 5)
    assert added == 2 and "nothing new" in stopped
    assert mock.bodies[0]["response_format"]["json_schema"]["schema"]["properties"]["items"]["items"]["required"] == [
        "title",
        "votes",
    ]
    cases = Suite.read(
        write("s.yaml", "items: more.jsonl\ntemplates: [{question: 'Title of {{id}}?', expected: '{{title}}'}]")
    ).cases
    assert [(case.question[9:-1], case.tags) for case in cases[1:3]] == [("BUG-9", []), ("BUG-10", ["model-labelled"])]
    assert cases[3].context == "id: BUG-11\ntitle: Typo\nvotes: 0"
