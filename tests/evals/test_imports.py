"""promptfoo configs, Ragas and Inspect data sets, and workbooks as suites."""

import csv
import io
import json

import pytest
import xlsxwriter
import yaml
from conftest import NO_MODELS

from tedder import Evals, TedderError
from tedder.evals.formats.imported import UnsupportedError
from tedder.evals.formats.nunjucks import rendered
from tedder.evals.suites.suite import Suite


def echo(question, history):
    return question


def config(write, **fields):
    return write("promptfooconfig.yaml", yaml.safe_dump({"prompts": ["{{q}}"]} | fields, sort_keys=False))


def one(answer, *assertions, **more):
    return {"vars": {"q": answer}, "assert": list(assertions), **more}


def lines(write, *rows):
    return write("rows.jsonl", "".join(f"{json.dumps(row)}\n" for row in rows))


def statuses(run):
    return [result.status for result in run.results]


SCHEMA = {"type": "object", "required": ["kilos"]}
ASSERTIONS = [
    ("contains", "ye fl", "Rye flour", "RYE FLOUR"),
    ("icontains", "ÄPFEL", "drei äpfel", "drei apfel"),
    ("not-contains", "free", "Free", "carefree"),
    ("contains-all", ["a", "b"], "b a", "a"),
    ("icontains-any", 'rye, "oat, rolled"', "Oat, rolled", "oat"),
    ("equals", 4, "4", "4."),
    ("equals", {"a": [1]}, '{"a":[1]}', '{"a":[2]}'),
    ("starts-with", "Yes", "Yes, it is", "Oh Yes"),
    ("regex", r"(?<n>\d+) kg$", "12 kg", "12 kgs"),
    ("is-json", None, "[1]", "NaN"),
    ("is-json", SCHEMA, '{"kilos": 2}', '{"pounds": 2}'),
    ("contains-json", SCHEMA, 'So { a: {"kilos": 2} it is', 'So {"a": {"kilos": 2} }'),
    ("word-count", {"max": 2}, "one two", "one two three"),
    ("levenshtein", "sourdough", "sour dough", "baguette"),
]


def test_an_assertion_means_what_it_means_in_promptfoo(evals, write):
    tests = [one(answer, {"type": kind, "value": value}) for kind, value, *answers in ASSERTIONS for answer in answers]
    assert statuses(evals.run(config(write, tests=tests), echo)) == ["passed", "failed"] * len(ASSERTIONS)


def test_a_case_that_lost_something_can_fail_but_never_pass(evals, write, tmp_path):
    marker, asked = tmp_path / "ran", []
    code = {"type": "python", "value": "file://check.py"}
    write("check.py", f"open({str(marker)!r}, 'w')")
    rye = {"type": "contains", "value": "rye"}
    tests = [
        one("rye", rye),
        one("rye too", rye, code),
        one("oat", rye, code),
        one("only code", code),
        one("rye, changed", rye, options={"transform": "output.toUpperCase()"}),
        one("half is enough", rye, threshold=0.5),
        one("file://loaf.png", rye),
        one("{{ env.HOME }}", rye),
        one("nothing asserted"),
        "file://check.py:tests",
        one("no judge", {"type": "llm-rubric", "value": "Is polite"}),
    ]
    run = evals.run(
        config(write, tests=tests), lambda question: asked.append(question) or question, allow_files=tmp_path
    )
    assert statuses(run) == ["passed", "error", "failed", *["error"] * 8]
    assert asked == ["rye", "rye too", "oat", "no judge"] and not marker.exists()
    assert run.results[1].error == "Not carried over: the assertion python." and "--judge" in run.results[-1].error
    assert "9 of 11 cases cannot pass" in (note := run.details["notes"][-1]) and "python (3)" in note


def test_prompts_defaults_scenarios_and_files(write, folder):
    write("prompts.txt", "Price of {{item}} in {{shop}}?\n---\n{{ item | upper }}: {{notes}}\n")
    write("notes.md", "No VAT.\n")
    write("more.csv", 'item,__expected1,__expected2,__metadata:tags[]\nbun,similar(0.6): cheap,£1,"a,b"\n')
    file = config(
        write,
        prompts=["file://prompts.txt"],
        defaultTest={
            "vars": {"shop": "Leeds", "notes": "file://notes.md"},
            "assert": [{"$ref": "#/assertionTemplates/t"}],
        },
        assertionTemplates={"t": {"type": "contains", "value": "{{item}}"}},
        tests=[{"vars": {"item": ["rye", "oat"]}, "assert": [{"type": "latency", "threshold": 1500}]}, "file://m*.csv"],
        scenarios=[{"config": [{"vars": {"shop": "York"}}], "tests": [{"vars": {"item": "pie"}}]}],
    )
    cases = Suite.read(file, allow_files=folder).cases
    assert [case.question for case in cases] == [
        *("Price of rye in Leeds?", "Price of oat in Leeds?", "RYE: No VAT.", "OAT: No VAT."),
        *("Price of bun in Leeds?", "BUN: No VAT.", "Price of pie in York?", "PIE: No VAT."),
    ]
    assert cases[1].checks == [{"assert": {"type": "contains", "value": "oat"}}, {"max_seconds": 1.5}]
    assert cases[5].tags == ["prompt=2", "a", "b"] and [each["assert"] for each in cases[5].checks[1:]] == [
        {"type": "similar", "value": "cheap", "threshold": 0.6},
        {"type": "equals", "value": "£1"},
    ]


def test_a_chat_prompt_gives_a_history(write):
    prompt = """[{"role": "system", "content": "Be brief."},
    {% for turn in before %}{% for role, text in turn %}{"role": "{{role}}", "content": {{ text | dump }}},
    {% endfor %}{% endfor %}{"role": "user", "content": {{ q | dump }}}]"""
    values = {"q": 'And "rye"?', "before": [{"user": "Oats?"}, {"assistant": "£2"}]}
    plain = json.dumps([{"role": "user", "content": "{{q}}"}])
    first, second = Suite.read(config(write, prompts=[prompt, plain], tests=[{"vars": values}])).cases
    assert first.history == [{"question": "Be brief.\n\nOats?", "answer": "£2"}]
    assert first.question == second.question == 'And "rye"?'


@pytest.mark.parametrize(
    ("name", "why"), [("../secret.txt", "outside"), ("link.txt", "outside"), (".env", "hidden"), ("no.txt", "no such")]
)
def test_a_config_reads_only_the_files_that_the_user_allows(name, why, write, folder, tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    write(".env", "secret"), (folder / "link.txt").symlink_to(tmp_path / "secret.txt")
    file = config(write, tests=[one(f"file://{name}")])
    with pytest.raises(TedderError, match="--allow-files"):
        Suite.read(file)
    with pytest.raises(TedderError, match=why):
        Suite.read(file, allow_files=folder)


@pytest.mark.parametrize(
    "template",
    [
        "{{ range(9) }}",
        "{% include 'x' %}",
        "{{ 9 ** 9 }}",
        "{{ a | attr('x') }}",
        "{{ a | replace('a', a) | replace('a', a) }}",
        "{% for x in a %}{% for y in a %}{% endfor %}{% endfor %}",
    ],
)
def test_a_template_only_puts_data_into_text(template):
    with pytest.raises(UnsupportedError):
        rendered(template, {"a": "a" * 1000})
    assert rendered("{{ a.__class__ }}{{ b.items }} {{ a.length }}", {"a": "xy", "b": {"items": True}}) == "true 2"


def test_providers_are_targets_but_an_address_must_be_asked_for(write, mock, tmp_path):
    tests = [one("Hi", {"type": "contains", "value": "Hello"})]
    own = {"id": "openai:chat:small", "config": {"apiBaseUrl": mock.url, "temperature": 0.3}}
    web = {"id": mock.url, "config": {"body": {"text": "{{ prompt }}"}, "transformResponse": "json.out[0]"}}
    file, mock.script = config(write, providers=["exec:./bot.sh", own, web], tests=tests), ["Hello"]
    assert Suite.read(file).targets["provider-2"] == {
        "url": mock.url,
        "body": {"text": "{{question}}"},
        "answer": "out[0]",
    }
    with Evals(tmp_path / "home", **NO_MODELS) as evals:
        with pytest.raises(TedderError, match=r"exec:./bot.sh is not carried over.*--target provider-1"):
            evals.run(file)
        assert not mock.bodies and evals.run(file, "provider-1").passed == 1
    assert (mock.bodies[0]["model"], mock.bodies[0]["temperature"]) == ("small", 0.3)
    assert (
        Suite.read(config(write, providers=["anthropic:messages:big", "ollama:a:8b"], tests=tests)).target
        == "anthropic:big"
    )


def test_a_rubric_and_a_fact_go_to_the_judge(evals, write, mock):
    tests = [
        one("Aye", {"type": "not-llm-rubric", "value": "Is rude"}),
        one("Ten", {"type": "factuality", "value": "10"}),
    ]
    mock.script = [json.dumps({"reason": "So.", "passes": True})]
    file = config(write, tests=tests)
    assert statuses(evals.run(file, echo, judge="openai:m", judge_url=mock.url)) == ["failed", "passed"]
    assert statuses(evals.run(file, echo)) == ["error", "passed"]


def test_a_table_of_promptfoo_tests_alone(write):
    (case,) = Suite.read(write("t.csv", "query,context,__expected\nRent?,It is £9.,icontains: £9\n")).cases
    assert (case.question, case.context, len(case.checks)) == ("Rent?", "It is £9.", 1)
    with pytest.raises(TedderError, match=r"line 2.*language, text.*no prompt"):
        Suite.read(write("t.csv", "language,text,__expected\nFrench,Hi,Salut\n"))


def test_a_ragas_data_set_scores_its_own_responses_or_a_target(evals, write):
    chat = [
        {"type": "human", "content": "Rent?"},
        {"type": "ai", "content": "£9"},
        {"type": "human", "content": "Due?"},
    ]
    file = lines(
        write,
        {
            "user_input": "Rent?",
            "response": "£9",
            "reference": "£9",
            "reference_context_ids": [7],
            "retrieved_context_ids": [7],
        },
        {"user_input": "Rent?", "response": "£8", "reference": "£9"},
        {"user_input": [*chat, {"type": "ai", "content": "May"}], "reference": "May"},
        {
            "user_input": "Pay",
            "response": "Done",
            "reference": "Done",
            "reference_tool_calls": [{"name": "pay", "args": {}}],
        },
    )
    run = evals.run(file)
    assert statuses(run) == ["passed", "failed", "passed", "error"] and run.results[0].levels["sources"] == "passed"
    assert run.cases[2].history == [{"question": "Rent?", "answer": "£9"}]
    assert statuses(evals.run(file, lambda question, history: "£9")) == ["passed", "passed", "failed", "failed"]


def test_ragas_under_its_earlier_names_as_python_writes_a_table(write):
    table = io.StringIO()
    csv.writer(table).writerows(
        [["Question", "contexts", "answer", "Ground Truths"], ["Rent?", ["It's £9", "B"], "£8", ["£9"]]]
    )
    suite = Suite.read(write("old.csv", table.getvalue()))
    (case,) = suite.cases
    assert (case.expected, case.checks, case.context) == (["£9"], ["judge", "grounded"], "")
    assert suite.targets["recorded"]["python"](case.id, []) == {"answer": "£8", "evidence": ["It's £9", "B"]}


def test_inspect_samples(evals, write):
    choice = {"input": "Which is a grain?", "choices": ["Salt", "Rye", "Oat"]}
    file = lines(
        write,
        {
            "id": 1,
            "input": [{"role": "user", "content": [{"type": "text", "text": "Rent?"}]}],
            "target": ["£9", "nine"],
        },
        choice | {"target": "B", "metadata": {"level": "easy"}},
        choice | {"target": ["C", "B"]},
        {"input": "List it", "target": "x", "setup": "touch x", "files": {"a": "a.txt"}},
        {"input": [{"role": "user", "content": [{"type": "image", "image": "a.png"}]}], "target": "x"},
    )
    run = evals.run(file, lambda question: "£9" if "Rent" in question else "Not A.\nANSWER: B) Rye")
    assert (
        statuses(run) == ["passed", "passed", "failed", "error", "error"] and "files and setup" in run.results[3].error
    )
    assert run.cases[0].id == "1" and run.cases[1].tags == ["level=easy"] and "\nC) Oat\n" in run.cases[1].question
    assert statuses(evals.run(file, lambda question: "ANSWER: B, C"))[1:3] == ["failed", "passed"]


def test_a_workbook(evals, folder):
    folder.mkdir(exist_ok=True)
    with xlsxwriter.Workbook(folder / "s.xlsx") as book:
        book.add_worksheet("Read me").write(0, 0, "Fill in the others.")
        sheet = book.add_worksheet("Pay")
        sheet.write(0, 0, "Question")
        sheet.write_row(2, 1, ["Question", "Expected", "Expected", "Tags"])
        sheet.write_row(3, 1, ["Share?\nIn short.", None, "a seventh"])
        sheet.write(3, 2, 0.15, book.add_format({"num_format": "0%"}))
        sheet.write_row(4, 1, ["How many?", 12])
        sheet.merge_range(3, 4, 4, 4, "money")
        sheet.write_row(6, 1, ["Old?", "Yes"], book.add_format({"font_strikeout": True}))
        other = book.add_worksheet("Leave")
        other.write_row(0, 0, ["question", "expected"]), other.write_row(1, 0, ["Code?", "007"])
    suite = Suite.read(folder / "s.xlsx")
    assert [(case.question, case.expected, case.tags) for case in suite.cases] == [
        ("Share?\nIn short.", ["15%", "a seventh"], ["money", "Pay"]),
        ("How many?", ["12"], ["money", "Pay"]),
        ("Code?", ["007"], ["Leave"]),
    ]
    assert (
        suite.cases[1].place.endswith("sheet Pay, line 5") and "Read me" in suite.notes[0] and "row 7" in suite.notes[1]
    )
    (folder / "s.yaml").write_text("checks: exact\ncases: s.xlsx")
    assert statuses(evals.run(folder / "s.yaml", lambda question: "12")) == ["failed", "passed", "failed"]


@pytest.mark.parametrize(("cell", "why"), [("python:x.py:f", "may not name code"), ("=1/0", "C2 gives #DIV/0!")])
def test_what_a_workbook_may_not_hold(cell, why, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "s.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["question", "expected", "checks"]), sheet.write_row(1, 0, ["A?", "B", cell])
    with pytest.raises(TedderError, match=why):
        Suite.read(tmp_path / "s.xlsx")


def test_an_import_writes_a_suite_that_stands_alone(command, write, folder, tmp_path):
    write("q.txt", "007")
    tests = [one("file://q.txt", {"type": "equals", "value": "007"}, {"type": "bleu"})]
    file, out = config(write, providers=["openai:m"], tests=tests), tmp_path / "own.yaml"
    (made,) = command.json("eval", "import", file, "--out", out, "--allow-files", folder)
    old, new = Suite.read(file, allow_files=folder), Suite.read(out)
    assert (new.cases, new.target) == (old.cases, "openai:m") and "the assertion bleu (1)" in made["notes"][0]
