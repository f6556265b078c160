"""Suites as people write them, and their mistakes."""

import csv
import io
import json
from collections import Counter

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tedder import TedderError
from tedder.evals.case import Case
from tedder.evals.suites.subset import subset
from tedder.evals.suites.suite import Suite

YAML = """
- question: Wer zahlt für "Öl"?
  expected: [no, 1.10]
  tags: [a, b]
  tool: search
  resource: 007
  context: |-
    one
    two
"""
JSONL = '{"question": "Wer zahlt für \\"Öl\\"?", "expected": ["no", 1.10], "tags": "a, b", "expected_tool": "search", '
JSONL += '"resource": "007", "context": "one\\ntwo"}\r\n\r\n'
CSV = "Question;Expected;Expected 2;Tags;Expected tool;Resource ID;Context;\r\n"
CSV += '"Wer zahlt für ""Öl""?";no;1.10;a, b;search;007;"one\ntwo";\r\n;;;;;;;\r\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.yaml", YAML),
        ("s.jsonl", JSONL),
        ("s.json", JSONL),
        ("s.json", f"[\n\t{JSONL}]"),
        ("s.csv", CSV.encode("utf-8-sig")),
        ("s.csv", CSV.encode("cp1252")),
        ("s.csv", f"sep=;\r\n{CSV}"),
        ("s.csv", f"Our questions, May;;;\r\nPrompt;;;\r\n;;;\r\n{CSV}"),
        ("s.jsonl", JSONL.replace("expected", "expected_output", 1)),
        ("s.txt", CSV.replace(";", "\t").encode("utf-16")),
    ],
)
def test_every_format_gives_the_same_case(name, content, write):
    (case,) = Suite.read(write(name, content)).cases
    same = Case(case.id, 'Wer zahlt für "Öl"?', ["no", "1.10"], "one\ntwo", ["a", "b"], ["search"], ["007"])
    assert case == same and case.id == Suite.read(write("other.yaml", YAML)).cases[0].id


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("s.jsonl", '{"question": "a"}\n\n{"question": "b",}', "line 3: It is not valid JSON"),
        ("s.jsonl", '{"question": "a"}\n["b"]', "line 2: It is not an object"),
        ("s.jsonl", '{"question": "a", "expcted": "b"}', "line 1: There is no field 'expcted'. Did you mean expected"),
        (
            "s.jsonl",
            '{"id": 1, "question": "a"}\n{"id": "1", "question": "b"}',
            "line 2: The id 1 is taken by .*line 1",
        ),
        ("s.jsonl", "\n", "holds no cases"),
        ("s.csv", 'question,expected\n"a\nb",c\n,d', "line 4: It has no question"),
        ("s.csv", "question,expected\na,1,996", "line 2: It has more cells"),
        ("s.csv", 'question,expected\na,b\n"c,d\ne,f', "line 3: .*quote mark"),
        ("s.csv", "Title\n\nquestion,expected\n,d", "line 4: It has no question. Write one"),
        ("s.csv", "question,expected,answer\na,Paris,Lyon", "line 2: Both 'expected' and 'answer'"),
        ("s.csv", "question,expected_tool,tool\na,,search", "line 2: Both 'expected_tool' and 'tool'"),
        ("s.yaml", "- {question: Who?, expected: b}", "line 1: .*question mark"),
        ("s.yaml", "- {question: If so, who, expected: b}", "line 1: A comma cuts a text short before 'who'"),
        ("s.yaml", "- question: a\n  expected: [£1,996]", "line 2: £1,996 is two values"),
        ("s.csv", b"PK\x03\x04", "Save it as CSV"),
        ("s.yaml", "- question: a\n  expected: b\n  question: c", "line 3: question is given twice"),
        ("s.yaml", "- question: a\n  expected: b: c", "line 2: .*colon"),
        ("s.yaml", '- question: a\n- question: "b\n- question: c', "line 2: "),
        ("s.yaml", "- question: a\n\n  expected: {b: c}", "line 3: expected must be a text"),
        ("s.yaml", "name: x\ncase:\n- question: a", "line 2: A suite has no 'case'. Did you mean cases"),
        ("s.yaml", "documents: nowhere\ncases: [{question: a}]", "line 1: There is no .*nowhere"),
        ("s.yaml", "extends: s.yaml", "in a circle"),
        (
            "s.yaml",
            "items: [{a: 1}]\ntemplates:\n- tags: x\n  question: '{{b}}'",
            "line 4: The item at .*line 1 has no 'b'",
        ),
        ("s.yaml", "items: [{a: 1}]\ntemplates:\n- question: {{a}}", "line 3: Put a text that starts with"),
        ("s.yaml", "&a [*a]", "nested more than"),
        ("s.yaml", "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9)), "unfold"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(name, content, message, write):
    with pytest.raises(TedderError, match=message) as raised:
        Suite.read(write(name, content))
    assert name in str(raised.value)


def test_templates_combine_with_each_item(write):
    (
        write("issues.csv", "id,title\n12,Crash on {{save}}\n13,Slow start\n"),
        write("code/a.py", "def f():\n    return {1}\n"),
    )
    text = """
    items: {issues: issues.csv, code: {files: "code/*.py"}}
    templates:
      - {for: issues, id: title, question: "What is issue {{id}} about?", expected: "{{title}}", resource: "{{id}}"}
      - {for: issues, question: "Summarise {{ id }}", tool: issue_reader}
      - {for: code, question: "Explain {{name}}", context: "{{text}}"}
    """
    cases = Suite.read(write("s.yaml", text)).cases
    assert (len(cases), cases[0].id, cases[0].expected, cases[1].resource) == (
        5,
        "title-12",
        ["Crash on {{save}}"],
        ["13"],
    )
    assert (cases[3].question, cases[3].context) == ("Summarise 13", "id: 13\ntitle: Slow start")
    assert "def f():\n    return {1}" in cases[4].context


TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), min_size=1).map(str.strip).filter(bool)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(
    st.lists(st.tuples(TEXT, TEXT.filter(lambda text: text[0] != "[")), min_size=1, max_size=3), st.sampled_from(",;\t")
)
def test_any_text_survives_each_format(write, tmp_path, rows, delimiter):
    sheet = io.StringIO()
    csv.writer(sheet, delimiter=delimiter).writerows([("question", "expected"), *rows])
    suite = Suite.read(write("s.csv", sheet.getvalue()))
    assert [(case.question, *case.expected) for case in suite.cases] == rows
    for name in ("out.yaml", "out.jsonl"):
        suite.write(suite.cases, tmp_path / name)
        assert Suite.read(tmp_path / name).cases == suite.cases


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.recursive(
        st.sampled_from([None, "a", "{{a}}", 1, True]),
        lambda inner: (
            st.lists(inner, max_size=2)
            | st.dictionaries(
                st.sampled_from("cases question expected items templates for files references".split()), inner
            )
        ),
    )
)
def test_any_shape_is_a_suite_or_a_clear_error(write, shape):
    try:
        assert Suite.read(write("s.yaml", yaml.safe_dump(shape))).cases
    except TedderError as error:
        assert "files" in str(error) or "s.yaml" in str(error)


def _many(count):
    tags = ["big"] * 16 + ["small"] * 4
    cases = [Case(f"c{n}", "?", tags=[tags[n % 20]], tool=[f"t{n % 3}"]) for n in range(count)]
    cases[7].tags = ["rare"]
    return cases + [
        Case(f"c{n}~", "?", tags=cases[n].tags, tool=cases[n].tool, origin=f"c{n}", variant="slips")
        for n in range(count)
    ]


def test_a_subset_is_stratified_and_stable():
    chosen = subset(_many(500), 60)
    tags = Counter(case.tags[0] for case in chosen)
    assert len({case.cluster for case in chosen}) == 60 and tags["rare"] == 1 and 10 <= tags["small"] <= 14
    assert 27 <= sum(bool(case.variant) for case in chosen) <= 33
    ids = {case.id for case in chosen}
    assert {case.id for case in subset(_many(500)[::-1], 60)} == ids
    assert len({case.id for case in subset(_many(525), 60)} & ids) >= 54
    assert len(subset(_many(10), 99)) == 20


def test_a_written_subset_keeps_the_settings_and_drops_the_flaky(evals, write, tmp_path):
    cases = [{"question": f"q{n}", "expected": "yes"} for n in range(6)]
    suite, turns = write("s.yaml", json.dumps({"checks": "exact", "cases": cases})), iter(range(99))
    run = evals.run(suite, lambda question: "no" if question == "q0" and next(turns) else "yes", repeats=2)
    evals.subset(suite, 9, tmp_path / "small.yaml", run=run)
    small = Suite.read(tmp_path / "small.yaml")
    assert ([case.question for case in small.cases], small.checks) == (["q1", "q2", "q3", "q4", "q5"], ["exact"])
    for out, message in ((tmp_path / "small.yaml", "exists already"), (tmp_path / "x.jsonl", "cannot keep")):
        with pytest.raises(TedderError, match=message):
            evals.subset(suite, 2, out)


def test_an_id_outlasts_the_way_an_accent_is_stored():
    assert len({Suite.of([{"question": each}]).cases[0].id for each in ("Caf\u00e9", "Cafe\u0301")}) == 1


def test_an_item_keeps_a_field_called_label(write):
    write("issues.csv", "id,label\n1,bug\n2,question\n")
    text = "items: issues.csv\ntemplates: [{question: 'Label of {{id}}', expected: '{{label}}', context_data: x}]"
    cases = Suite.read(write("s.yaml", text)).cases
    assert [(case.expected, case.context) for case in cases] == [(["bug"], "x"), (["question"], "x")]


def test_files_as_items_may_share_a_name_or_be_empty(write):
    write("src/a/__init__.py", ""), write("src/a/m.py", "x = 1"), write("src/b/m.py", "x = 2")
    text = "items: {files: 'src/**/*.py'}\ntemplates: [{id: t, question: 'Explain {{name}}'}]"
    assert [case.id for case in Suite.read(write("s.yaml", text)).cases] == ["t-src/a/m.py", "t-src/b/m.py"]
