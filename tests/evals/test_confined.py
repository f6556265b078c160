"""Runs for someone who may not use the machine."""

import asyncio
import json

import pytest
from mock_models import MockModel

from tedder import Evals, Tedder
from tedder.core.errors import UsageError
from tedder.evals.case_listing import entries_between, entries_of
from tedder.evals.confined import ConfinedEvals, suite_in, suite_of
from tedder.models.local import ROLES

NO_MODELS = dict.fromkeys(ROLES, "none")
CASE = {"question": "How much is the rent?", "expected": "2,350"}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    for user, text in (("ann", "The rent is 2,350 pounds a month."), ("bob", "The safe's code is 7741.")):
        with Tedder(home, user=user, **NO_MODELS) as tedder:
            tedder.attach(f"{user}.md", text.encode())
            list(tedder.work())
    return home


def run_of(home, suite, user="ann", on_progress=lambda *_: None, **settings):
    with ConfinedEvals(home, user=user, **NO_MODELS | settings) as evals:
        return asyncio.run(evals.run_confined(suite, 1, on_progress))


def written(folder, content, name="suite.yaml"):
    (folder / name).write_text(json.dumps(content))
    return folder / name


def test_a_suite_reaches_no_code_file_or_address(home, tmp_path):
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\ndef f(answer): return True")
    other, code = str(written(tmp_path, CASE, "other.jsonl")), f"python:{tmp_path}/own.py:f"
    with MockModel() as mock:
        rubric = {"rubric": {"text": "Right", "model": "openai:mock", "base_url": f"{mock.url}/v1"}}
        settings = {"target": code, "targets": {"tedder": {"url": mock.url}}, "documents": other, "extends": other}
        settings |= {"cases": other, "templates": other, "items": {"files": "*"}, "providers": [mock.url]}
        checks = [code, {"python": f"{tmp_path}/own.py:f"}, {" Python": f"{tmp_path}/own.py:f"}, rubric]
        suites = [{"cases": [CASE], name: value} for name, value in settings.items()]
        for check in checks:
            own = CASE | {"checks": [check]}
            suites += [{"cases": [CASE], "checks": [check]}, [own], [{"turns": [CASE, own]}]]
        suites += [[{"vars": {"question": f"file://{other}"}, "assert": [{"type": "contains", "value": "x"}]}]]
        for suite in suites:
            with pytest.raises(UsageError, match=r"from here|in this file|names the file"):
                run_of(home, suite_in(written(tmp_path, suite)))
        assert not mock.bodies
    assert not (tmp_path / "ran").exists()


def test_it_answers_from_the_users_own_sources_alone(home, tmp_path):
    safe = {"question": "What is the safe's code?", "expected": "7741"}
    suite = suite_in(written(tmp_path, {"checks": "contains", "cases": [CASE, safe, safe | {"in": "bob.md"}]}))
    run = run_of(home, suite)
    assert [each.outcomes[0].status for each in entries_of(run)] == ["failed", "error", "passed"]
    assert "7741" not in str([each.response for each in run.results])
    with pytest.raises(UsageError, match="Add files under Sources"):
        run_of(home, suite, user="cy")


def test_it_keeps_to_the_users_budget(home, tmp_path):
    suite = suite_in(written(tmp_path, [CASE | {"id": str(n)} for n in range(8)]))
    with MockModel() as mock:
        run = run_of(home, suite, model="openai:mock", base_url=f"{mock.url}/v1", daily_calls=2)
        assert len(mock.bodies) == 2
    assert run.score is None
    assert "daily_calls" in run.details["stopped"]


def test_an_earlier_runs_cases_are_run_again_with_their_checks(home, tmp_path):
    cases = [CASE | {"checks": [{"contains": ["rent", "euros"]}]}, {"turns": ["Hello", CASE]}]
    first = run_of(home, suite_in(written(tmp_path, {"checks": "regex", "cases": cases})))
    with Evals(home, user="ann", **NO_MODELS) as evals:
        again = run_of(home, suite_of(evals.get(first.id)))
        assert [each["run"] for each in evals.trend(again)] == [first.id, again.id]
        entries = entries_between(first, again, gate := evals.gate(again, first))
        assert (gate.notes, [each.change for each in entries]) == ([], [None, None])
        assert "It lacks 'euros'" in entries[0].outcomes[1].why

        outside = evals.run([CASE | {"checks": ["f1=0.1"]}], lambda question: "2,350")
        assert run_of(home, suite_of(outside)).details["checks"] == ["f1=0.1"]
        with pytest.raises(UsageError, match="cannot be made again"):
            suite_of(evals.run([CASE], lambda question: "2,350", checks=[lambda answer: True]))


def test_a_stopped_run_has_no_score(home, tmp_path):
    def stop(_, done, total):
        if done == 2:
            asyncio.current_task().get_loop().call_soon(task.cancel, "It was stopped.")

    async def work(evals):
        nonlocal task
        task = asyncio.current_task()
        await evals.run_confined(suite_in(written(tmp_path, [CASE | {"id": str(n)} for n in range(9)])), 1, stop)

    task = None
    with ConfinedEvals(home, user="ann", **NO_MODELS) as evals:
        with pytest.raises(asyncio.CancelledError):
            asyncio.run(work(evals))
        run = evals.get()
    assert (run.score, run.passed, run.details["stopped"]) == (None, 2, "It was stopped.")
