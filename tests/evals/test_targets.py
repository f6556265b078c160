"""Each kind of target, with its load and reset steps."""

import json
import subprocess
import sys
from unittest.mock import Mock
from urllib.parse import parse_qs

import pytest
from conftest import NO_MODELS
from hypothesis import given
from hypothesis import strategies as st
from mock_models import Say, prompt_of

from tedder import Evals, Tedder, TedderError
from tedder.evals.targets.action import text_of
from tedder.evals.targets.command import windows_words

NASTY = "-x \"a\" 'b' $(touch made); {{env.KEY}} & é/?#\nend"
CASES = [{"question": NASTY, "expected": "end"}]
JSON = {"Content-Type": "application/json"}


def test_a_bare_model_gets_the_context_and_the_documents(evals, mock, write):
    write("docs/a.md", "# Mill\n\nBuilt in 1852.")
    suite = write(
        "s.yaml",
        "documents: docs\ncases: [{question: When, expected: 1852}, {question: Who, expected: Bo, context: Bo}]",
    )
    mock.script = [lambda body: prompt_of(body)]
    run = evals.run(suite, "openai:gpt-4o-mini", base_url=mock.url, checks="contains", concurrency=1)
    assert (run.passed, run.target, run.summary()["usage"]["calls"]) == (2, "openai:gpt-4o-mini", 2)
    assert "1852" not in prompt_of(mock.bodies[1]) and run.results[0].response.cost > 0
    assert evals._store.ledger.spent().calls == 2


def test_a_prompt_that_was_cut_is_an_error_and_not_a_miss(evals, mock):
    mock.script = [Say("No idea", read=50)]
    run = evals.run([{"question": "word " * 900, "expected": "x"}], "openai:m", base_url=mock.url)
    assert (run.errors, run.score) == (1, None) and "cut the prompt" in run.results[0].error


def test_an_http_target_by_template_and_paths(evals, site, write, monkeypatch):
    monkeypatch.setenv("KEY", "very-secret")
    reply = {"out": [{"text": "The end"}], "calls": [{"name": "issues", "id": 12}], "usage": {"input_tokens": 7}}
    site.pages = Mock(get=lambda *_: (200, JSON, json.dumps(reply)))
    target = f"""
    url: {site.url}/ask?q={{{{question}}}}
    headers: {{Authorization: "Bearer {{{{env.KEY}}}}", X-Question: "{{{{question}}}}"}}
    body: {{messages: [{{content: "Q: {{{{question}}}}"}}], stream: false, n: 1, zip: "007"}}
    answer: out[0].text
    tool: calls[*].name
    resource: calls.0.id
    """
    run = evals.run(
        [CASES[0] | {"tool": "issues", "resource": "12"}], str(write("staging.yaml", target)), checks="contains"
    )
    assert (run.target, set(run.results[0].levels.values()), run.results[0].response.tokens) == (
        "staging",
        {"passed"},
        7,
    )
    assert json.loads(site.bodies[0]) == {
        "messages": [{"content": f"Q: {NASTY}"}],
        "stream": False,
        "n": 1,
        "zip": "007",
    }
    assert parse_qs(site.requests[0][0].removeprefix("/ask?")) == {"q": [NASTY]}
    assert site.requests[0][1]["Authorization"] == "Bearer very-secret"


def test_a_plain_url_is_retried_and_its_faults_are_errors(evals, site):
    replies = iter(
        [
            (429, {"Retry-After": "0"}, ""),
            (200, JSON, '{"answer": "end"}'),
            (200, JSON, '{"text": "end"}'),
            (401, {}, "No"),
        ]
    )
    site.pages["/"] = lambda: next(replies)
    run = evals.run([*CASES * 4], site.url, checks="exact", concurrency=1)
    assert [each.status for each in run.results] == ["passed", "error", "error", "error"]
    assert "nothing at 'answer'" in run.results[1].error and "401" in run.summary()["stopped"]
    assert json.loads(site.bodies[0])["question"] == NASTY and len(site.bodies) == 4


def test_documents_are_loaded_into_a_rival_and_cleared(evals, site, write):
    write("docs/a.md", "Built in 1852."), write("docs/.hidden", "no")
    site.pages |= dict.fromkeys(["/files", "/texts", "/all", "/ask"], (200, {}, "1852"))
    text = f"""
    documents: docs
    target: rival
    targets:
      rival:
        url: {site.url}/ask
        load:
          - {{url: "{site.url}/files", upload: file}}
          - {{url: "{site.url}/texts", body: {{title: "{{{{name}}}}", text: "{{{{text}}}}"}}}}
        reset: {{url: "{site.url}/all", method: delete}}
    cases: [{{question: When, expected: 1852, context: Of the mill., resource: mill/7}}]
    """
    suite = write("s.yaml", text)
    assert evals.run(suite, checks="exact").passed == 1
    assert [path for path, _ in site.requests] == ["/all", "/files", "/files", "/texts", "/texts", "/ask", "/all"]
    assert b'filename="a.md"' in site.bodies[1] and json.loads(site.bodies[4]) == {
        "title": "mill-7.txt",
        "text": "Of the mill.",
    }
    del site.pages["/texts"]
    with pytest.raises(TedderError, match=r"load or reset step failed.*404"):
        evals.run(suite)
    assert site.requests[-1][0] == "/all"


def test_a_command_gets_text_as_text(evals, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    by_argument = write("a.py", "import sys\nprint(sys.argv[1])")
    by_input = write("b.py", "import json\nprint(json.dumps({'answer': json.loads(input())['question'], 'tool': 't'}))")
    for command in (f"{by_argument} {{{{ question }}}}", by_input):
        response = evals.run(CASES, f"command:{sys.executable} {command}", checks="contains").results[0].response
        assert response.answer == NASTY
    assert response.tools == ["t"] and not (tmp_path / "made").exists()


def test_a_command_that_fails_or_hangs_is_an_error(tmp_path, write):
    script = write("a.py", "import sys, time\ntime.sleep(60) if sys.argv[1] == 'hang' else sys.exit('It broke')")
    with Evals(tmp_path / "home", request_seconds=1.5) as evals:
        cases = [{"question": each, "expected": "x"} for each in ("fail", "hang")]
        run = evals.run(cases, {"command": [sys.executable, str(script), "{{question}}"]})
    assert "status 1: It broke" in run.results[0].error and "no reply in 1.5 s" in run.results[1].error


def test_a_python_object_with_load_and_reset(evals, write):
    write("doc.txt", "Built in 1852.")
    code = "seen = []\ndef load(text): seen.append(text)\ndef reset(): seen.clear()\n"
    write(
        "rival.py",
        f"{code}async def ask(q, context): return {{'answer': seen[0]}}\nimport sys\nown = sys.modules[__name__]",
    )
    suite = write(
        "s.yaml", "documents: doc.txt\ntarget: python:rival.py:own\ncases: [{question: When, expected: 1852}]"
    )
    assert evals.run(suite, checks="contains").passed == 1
    assert "raised ZeroDivisionError" in evals.run(CASES, lambda question: 1 / 0).results[0].error


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("gpt-4o", "There is no target 'gpt-4o'"),
        ("openai:gpt-4o", "needs a key"),
        ("command:no-such-program", "no program"),
        ("command:sh -c 'echo {{question}}'", "would run as code"),
        ({"url": "http://127.0.0.1:1", "anwser": "a"}, "Did you mean answer"),
        ({"url": "http://127.0.0.1:1", "body": "{{query}}"}, "There is no {{query}}"),
        ({"url": "http://127.0.0.1:1", "headers": {"a": "{{env.NOT_SET}}"}}, "NOT_SET is not set"),
        ({"url": "localhost"}, "starts with http"),
        ("tedder", "nothing to answer from"),
    ],
)
def test_a_faulty_target_stops_the_run_before_it_starts(target, message, evals):
    with pytest.raises(TedderError, match=message):
        evals.run(CASES, target)
    assert evals.runs() == []


def test_tedder_answers_from_the_suites_own_items_and_leaves_no_source(evals, write, tmp_path):
    text = """
    items: [{id: BUG-12, title: The kettle leaks}, {id: BUG-13, title: The toaster smokes}]
    templates:
      - {question: "What is the title of {{id}}?", expected: "{{title}}", tool: search, resource: "{{id}}"}
      - {question: "What is the title?", expected: "{{title}}"}
    """
    with Tedder(tmp_path / "home", **NO_MODELS) as tedder:
        tedder.add(write("own.txt", "title: My own notes"))
        run = evals.run(write("s.yaml", text), checks="contains")
        assert [source.name for source in tedder.files()] == ["own.txt"]
        assert tedder._store.database._engine.connect().exec_driver_sql("select count(*) from sources").scalar() == 1
    assert run.passed == 4 and run.results[1].response.resources == ["BUG-13"]
    assert run.results[0].response.trace["steps"][-1]["name"] == "outcome"
    assert evals.run([{"question": "What is the title?", "expected": "own notes"}], checks="contains").passed == 1


def test_tedder_with_a_model_spends_the_runs_budget(tmp_path, mock, lease):
    cases = [{"question": f"How much is the rent, {n}?", "expected": "2,350"} for n in "abcdef"]
    suite = lease.with_name("s.json")
    suite.write_text(json.dumps({"documents": lease.name, "cases": cases}))
    mock.script = ["It is **2,350** [1]."]
    with Evals(tmp_path / "home", model="openai:m", base_url=mock.url, **NO_MODELS) as evals:
        run = evals.run(suite, "tedder", checks=["exact", "max_duplicate_tokens=0"], max_calls=2)
    assert (run.target, run.passed, run.errors, len(mock.bodies)) == ("tedder with openai:m", 2, 4, 2)
    assert "2 calls for this run" in run.summary()["stopped"]


def test_a_key_that_a_target_echoes_is_not_stored(evals, site, write, monkeypatch):
    monkeypatch.setenv("BOT_TOKEN", "very-secret"), monkeypatch.setenv("CITY", "Lisbon")
    site.pages["/"] = (200, JSON, json.dumps({"answer": "Lisbon", "trace": "Bearer very-secret"}))
    target = {"url": site.url, "headers": {"Authorization": "Bearer {{env.BOT_TOKEN}}", "X-City": "{{env.CITY}}"}}
    response = evals.run(CASES, target, checks="exact").results[0].response
    assert (response.answer, response.trace) == ("Lisbon", "Bearer [BOT_TOKEN]")
    script = write("a.py", "import sys\nsys.exit(sys.argv[1] + 'x' * 394)")
    run = evals.run(CASES, {"command": [sys.executable, str(script), "{{env.BOT_TOKEN}}"]}, checks="exact")
    assert "secret" not in run.results[0].error


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ('{"answer": "start", "evidence": ["The end', "error"),
        ('[INFO] Ready\n{"answer": "start", "evidence": ["The end"]}', "failed"),
        ('Send this:\n{"at": "end"}', "passed"),
    ],
)
def test_evidence_in_raw_json_is_not_the_answer(reply, status, evals, site):
    site.pages["/"] = (200, {}, reply)
    assert evals.run(CASES, site.url, checks="contains").results[0].status == status


def test_a_reply_that_breaks_off_is_asked_for_again(evals, site):
    replies = iter([(200, {"Content-Length": "99"}, "e"), (200, {}, "end")])
    site.pages["/"] = lambda: next(replies)
    assert evals.run(CASES, site.url, checks="exact").passed == 1


def test_a_path_through_two_lists_gives_each_name(evals):
    reply = {"answer": "end", "steps": [{"calls": [{"name": "a"}, {"name": "b"}]}], "resource": "issues/12/"}
    target = {"python": lambda _: reply, "tool": "steps[*].calls[*].name"}
    assert evals.run([CASES[0] | {"tool": "b", "resource": "12"}], target, checks="exact").passed == 1


def test_a_request_that_cannot_be_sent_is_explained(evals, site):
    mistakes = {
        "is no URL": {"url": "http://["},
        "GET has no body": {"url": site.url, "method": "get", "body": {"q": "{{question}}"}},
        "no file to upload": {"url": site.url, "load": {"url": site.url, "upload": "file"}},
        "other fields": {"url": site.url, "load": {"url": site.url, "upload": "file", "body": "x"}},
    }
    for message, target in mistakes.items():
        with pytest.raises(TedderError, match=message):
            evals.run(CASES, target, checks="exact")
    assert not site.requests


@pytest.mark.parametrize(
    ("charset", "text"),
    [("koi8-r", "Да"), ("Shift_JIS", "東京"), ("iso-8859-15", "5 €"), ("utf-16-le", "京都"), ("gbk", "北京")],
)
def test_a_replys_declared_charset_is_honoured(charset, text, evals, site):
    body = json.dumps({"answer": text}, ensure_ascii=False).encode(charset)
    site.pages["/"] = (200, {"Content-Type": f'application/json; charset="{charset}"'}, body)
    assert evals.run(CASES, site.url, checks="exact").results[0].response.answer == text


def test_a_charset_that_cannot_be_right_is_guessed():
    assert [text_of("café".encode(), name) for name in ("ascii", "no-such", "hex", None)] == ["café"] * 4


@given(st.lists(st.text(" \t\"\\'aé"), min_size=1, max_size=4))
def test_windows_quoting_is_the_inverse_of_pythons_own(words):
    assert windows_words(subprocess.list2cmdline(words)) == words


def test_a_batch_file_gets_no_placeholder(evals, write):
    script = write("bot.cmd", "#!/bin/sh\necho end")
    script.chmod(0o755)
    with pytest.raises(TedderError, match="as code"):
        evals.run(CASES, {"command": [str(script), "{{question}}"]})
    suite = write("s.yaml", "target: {command: bot.cmd}\ncases: [{question: a, expected: end}]")
    assert evals.run(suite, checks="exact").passed == 1
