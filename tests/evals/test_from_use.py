"""An answer's trace as a case, and a suite of several kinds of question from a folder."""

import json

import pytest
from conftest import NO_MODELS
from mock_models import prompt_of

from tedder import Evals, Tedder, TedderError
from tedder.evals.case import Case
from tedder.evals.formats.appending import append_case
from tedder.evals.generation.asking import SUBJECT, askings, how_to
from tedder.evals.generation.clauses import clauses_in
from tedder.evals.suites.suite import Suite

BOATS = "boat,skipper,length\nPetrel,Ann Holt,9 m\nTern,Bo Madsen,12 m\nSkua,Cy Adler,7 m\n"
GUIDE = """# Harbour guide

The ferry terminal opens at 6 am and closes at 9 pm. A season ticket costs £240 per year.

Ann Holt was born in 1971.

The Grey Lighthouse is a listed tower. It was built in 1868.
"""


@pytest.fixture
def assistant(tmp_path, write):
    with Tedder(tmp_path / "home", **NO_MODELS) as tedder:
        tedder.add(write("boats.csv", BOATS), write("guide.md", GUIDE))
        yield tedder


def test_answers_become_cases_that_pass_until_they_are_corrected(assistant, evals, command, tmp_path):
    suite, chat = tmp_path / "s.yaml", assistant.chat()
    chat.ask("How many boats have a length over 8 m?")
    command.json("eval", "add", "last", suite, "--tag", "boats")
    evals.add_case(chat.ask("What about 10 m?").trace, suite)
    evals.add_case(assistant.ask("Who painted the Sistine ceiling?").trace, suite)
    evals.add_case(assistant.ask("When does the ferry terminal open?", within="guide.md").trace, suite, expected="1868")
    first, follow_up, declined, corrected = Suite.read(suite).cases
    assert (first.expected, first.sources, first.tags) == (["2"], ["boats.csv"], ["from-use", "boats"])
    assert follow_up.expected == ["1"] and follow_up.history[0]["question"] == first.question
    assert "unanswerable" in declined.tags and corrected.within == corrected.sources == ["guide.md"]
    assert [each.status for each in evals.run(suite).results] == ["passed", "passed", "passed", "failed"]


def test_turns_given_as_text_are_asked_again(assistant, evals, tmp_path):
    history = [{"question": "How many boats have a length over 8 m?", "answer": "Two, says the Quokka file."}]
    answer = assistant.ask("What about 10 m?", history=history)
    (case,) = evals.add_case(answer.trace, tmp_path / "s.jsonl").cases
    assert [turn.question for turn in case.turns] == [history[0]["question"], "What about 10 m?"]
    assert (
        "Quokka" not in json.dumps(assistant.trace(answer.trace).steps) and evals.run(tmp_path / "s.jsonl").passed == 1
    )


def test_what_was_removed_or_is_anothers_makes_no_case(assistant, evals, tmp_path):
    trace = assistant.ask("How many boats have a length over 8 m?").trace
    with Evals(tmp_path / "home", user="other", **NO_MODELS) as other, pytest.raises(TedderError, match="no trace"):
        other.add_case(trace)
    with pytest.raises(TedderError, match="of a search"):
        evals.add_case(assistant.search("ferry").trace)
    assistant.remove("boats.csv")
    assert "value" not in assistant.trace(trace).steps[-2]
    with pytest.raises(TedderError, match="--expected"):
        evals.add_case(trace)
    assert evals.add_case(trace, expected="3").cases[0].expected == ["3"]


NEW = Case("new", '=And: "it"?\nSay.', ["no", "1.10"], sources=["a.md"], history=[{"question": "Ä?", "answer": "B"}])
OLD = {
    "list.yaml": "# Mine\n- question: A?  # why\n  expected: |\n    b\n    # c\n",
    "keys.yaml": "cases:\n    -   question: A?\n        expected: b\n\n# About checks\nchecks: [exact]",
    "windows.yaml": "\ufeffcases:\r\n- {question: 'A?', expected: b}\r\nname: x\r\n",
    "flow.yaml": "cases: [{question: A, expected: b}]  # few\n",
    "empty.yaml": "cases: []  # none yet\nname: x\n",
    "bare.yaml": "cases:\nname: x\n",
    "settings.yaml": "name: x",
    "comment.yaml": "# To come\n",
    "lines.jsonl": '{"question": "A?", "expected": 1.10}',
    "table.csv": "Our tests\r\nQuestion;Ground truth;Owner\r\nA?;b;Ann\r\n",
    "new.csv": "",
}


@pytest.mark.parametrize("name", OLD)
def test_a_case_is_added_and_nothing_is_lost(name, write, tmp_path):
    file = write(name, OLD[name])
    append_case(NEW, file, tmp_path)
    *others, added = Suite.read(file).cases
    assert added == NEW and len(others) == ("A" in OLD[name])
    rest = iter(text := file.read_bytes().decode())
    assert all(each in rest for each in OLD[name].replace(" []", "")) and "\n# About checks\n  " not in text
    with pytest.raises(TedderError, match="has this question already"):
        append_case(NEW, file, tmp_path)


def test_where_a_case_goes_and_where_it_cannot(write, tmp_path):
    rows = write("rows.jsonl", "")
    assert append_case(NEW, write("s.yaml", "cases: rows.jsonl\n"), tmp_path) == rows and "new" in rows.read_text()
    refused = {"p.yaml": b"prompts: [a]\n", "w.csv": "question\nÄh?\n".encode("utf-16"), "b.yaml": b"- question: [a\n"}
    for name, data in (refused | {"s.xlsx": b"PK"}).items():
        with pytest.raises(TedderError):
            append_case(NEW, file := write(name, data), tmp_path)
        assert file.read_bytes() == data


@pytest.mark.parametrize(
    ("sentence", "asked"),
    [
        ("Refunds are paid within 14 days.", {"Within how many days are Refunds paid?": "14"}),
        ("In 1901, Acme bought the mill.", {"When did Acme buy the mill?": "1901"}),
        ("The notice period is three months.", {"What is The notice period?": "three months"}),
        ("Reports must be sent by Friday.", {"By when must Reports be sent?": "Friday"}),
        ("The pump is checked twice a year.", {"How often is The pump checked?": "twice a year"}),
        ("Acme is based in Leeds, England.", {"Where is Acme based?": "Leeds"}),
        ("Acme is a firm founded in 1901.", {}),
        ("The shop opens on Monday, Tuesday and Friday.", {}),
        ("The fee is £20, unless you are a member.", {}),
        ("Staff do not get 30 days of leave.", {}),
        ("Holt stayed until the fire in 1950.", {}),
        ("Some say the mill opened in 1901.", {}),
    ],
)
def test_a_sentence_is_asked_as_a_person_would_or_not_at_all(sentence, asked):
    found = [(clause, each) for clause in clauses_in(sentence) for each in askings(clause)]
    assert {each.form.replace(SUBJECT, clause.subject): each.answer for clause, each in found} == asked


def test_a_manuals_instruction_is_asked_with_how():
    assert how_to("To empty your cache, run `mill clean`:")[:2] == ("How do I empty my cache?", "mill clean")
    assert how_to("The `--dry` flag can be used to preview a change.").answer == "--dry"
    assert how_to("Use `--dry` to turn this off.") is None


def test_each_kind_without_a_model(command, evals, write, folder, tmp_path):
    write("boats.csv", BOATS), write("guide.md", GUIDE)
    command.json("eval", "generate", folder, "--kind", "all", "--out", tmp_path / "s.yaml")
    cases = Suite.read(tmp_path / "s.yaml").cases
    by_text = {case.question: case for case in cases}
    bridge = by_text["When was the skipper of Petrel born?"]
    assert (bridge.expected, bridge.sources, bridge.tags) == (["1971"], ["boats.csv", "guide.md"], ["hard"])
    ends = {
        "In boats.csv, which boat has the highest length?": "Tern",
        "In boats.csv, which boat has the lowest length?": "Skua",
    }
    assert [by_text[text].expected == [ends[text]] for text in ends if text in by_text] == [True]
    follow_up = by_text["When was it built?"]
    assert follow_up.expected == ["1868"] and "Grey Lighthouse" in follow_up.history[0]["question"]
    unanswerable = [case for case in cases if "unanswerable" in case.tags]
    for case in unanswerable:
        word = case.extra["note"].split()[3].rstrip(".")
        assert word in case.question and word not in BOATS + GUIDE and not case.sources
    assert evals.experiments.generate(folder, tmp_path / "again.yaml", kinds="all").cases == cases

    def knowing(id):
        return next(case.expected[0] for case in cases if case.id == id)

    run = evals.run(tmp_path / "s.yaml", lambda id, history: knowing(id))
    assert len(unanswerable) > 2 and run.passed == len(cases)
    assert evals.run(tmp_path / "s.yaml", lambda question: "It is 42.", tags="unanswerable").failed == len(unanswerable)
    with pytest.raises(TedderError, match="no kind 'easy'"):
        evals.experiments.generate(folder, tmp_path / "x.yaml", kinds="easy")


def test_a_question_that_is_offered_for_two_kinds_fills_one_place(write, folder, mock, tmp_path):
    write("guide.md", GUIDE)
    quotes = ["Ann Holt was born in 1971.", "It was built in 1868."]
    same = [{"question": "When was Holt born?", "answer": "1971", "quotes": quotes[:count]} for count in (1, 2)]
    mock.script = [lambda body: json.dumps({"questions": [same["two facts" in json.dumps(body)]]})]
    with Evals(tmp_path / "home", model="openai:m", base_url=mock.url, **NO_MODELS) as evals:
        made = evals.experiments.generate(folder, tmp_path / "s.yaml", kinds=["plain", "hard"], count=1)
    assert [case.tags for case in made.cases] == [["plain", "model-labelled"], ["hard"]]
    assert made.notes[0] == "Questions: 1 plain, 1 hard."


def test_a_models_questions_are_kept_only_if_the_files_bear_them_out(write, folder, mock, tmp_path):
    write("boats.csv", BOATS), write("guide.md", GUIDE)
    born, built = "Ann Holt was born in 1971.", "It was built in 1868."
    first = {"first_question": "Is the tower listed?", "first_answer": "Yes"}
    written = {
        "two facts": [
            {"question": "How old was the tower at Holt's birth?", "answer": "103", "quotes": [born, built]},
            {"question": "One quote?", "answer": "1971", "quotes": [born]},
            {"question": "Made up?", "answer": "5", "quotes": [born, "The pier is five miles long."]},
        ],
        "does not give": [{"question": "How tall is the lighthouse?"}, {"question": "Who is Petrel's skipper?"}],
        "first question": [
            first | {"question": "How old is it?", "answer": "From 1868", "quotes": [built]},
            first | {"question": "And its year?", "answer": "1900", "quotes": [built]},
        ],
    }

    def reply(body):
        said = json.dumps(body)
        if "wholly or in part" in said:
            return json.dumps({"answered": "Petrel's" in prompt_of(body) and "Ann Holt" in said})
        return json.dumps({"questions": next(each for cue, each in written.items() if cue in said)})

    mock.script = [reply]
    with Evals(tmp_path / "home", model="openai:m", base_url=mock.url, **NO_MODELS) as evals:
        made = evals.experiments.generate(
            folder, tmp_path / "s.yaml", kinds=["hard,unanswerable", "follow-up"], count=4
        )
    by_model = [case.question for case in made.cases if "model-labelled" in case.tags]
    assert by_model == ["How old was the tower at Holt's birth?", "How tall is the lighthouse?", "How old is it?"]
    assert len(made.cases) > len(by_model) and not made.errors
