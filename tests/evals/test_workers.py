import json
import random
import shutil
import threading
from contextlib import contextmanager

import pytest
from conftest import NO_MODELS
from mock_models import prompt_of
from served import until
from stores import query

from tedder import Tedder, TedderError

CASES = [{"question": f"Is {n} a number?", "expected": "yes"} for n in range(40)]


@contextmanager
def working(home, before=lambda: None, **settings):
    """Yields the jobs that it has ended."""
    stopped, ended = threading.Event(), []

    def work():
        with Tedder(home, **NO_MODELS, **settings) as tedder:
            while not stopped.wait(0.02):
                if tedder.jobs_under_way("eval cases"):
                    before()
                    ended.extend(tedder.work())

    (thread := threading.Thread(target=work)).start()
    try:
        yield ended
    finally:
        stopped.set()
        thread.join()


def test_workers_share_the_cases_and_the_budget_and_a_run_resumes(evals, mock):
    mock.script, home = ["yes"], evals.settings.home
    options = {"base_url": mock.url + "/v1", "checks": "contains", "concurrency": 2, "workers": True}
    with working(home), working(home):
        cut = evals.run(CASES, "openai:mock", max_calls=25, **options)
        assert (cut.passed, cut.errors, len(mock.bodies)) == (25, 15, 25) and "25 calls" in cut.details["stopped"]
        whole = evals.run(CASES, "openai:mock", resume=cut.id, **options)
    assert whole.passed == whole.details["usage"]["calls"] == len(set(map(prompt_of, mock.bodies))) == len(mock.bodies)
    assert whole.passed == 40 and query(home, "select * from eval_cache where key like 'spread%'") == []
    with Tedder(home) as tedder:
        assert [(row.purpose, row.calls) for row in tedder.usage().rows] == [("eval", 40)]


def test_a_worker_holds_a_whole_conversation(evals, mock):
    mock.script = [lambda body: str(sum(each["role"] == "user" for each in body["messages"]))]
    turns = ["Hello", *({"question": "How many?", "expected": str(n)} for n in (2, 3))]
    options = {"base_url": mock.url + "/v1", "checks": "exact", "concurrency": 1, "workers": True}
    with working(evals.settings.home):
        assert evals.run([{"turns": turns}] * 2, "openai:mock", **options).passed == 4


def test_ids_too_long_for_an_index_stay_whole_and_apart(evals, mock):
    mock.script, start = ["yes"], random.Random(1).randbytes(4000).hex()
    cases = [case | {"id": f"{start}{n}"} for n, case in enumerate(CASES[:3])]
    options = {"base_url": mock.url + "/v1", "checks": "contains", "concurrency": 1, "workers": True}
    with working(evals.settings.home):
        cut = evals.run(cases, "openai:mock", max_calls=2, **options)
        whole = evals.run(cases, "openai:mock", resume=cut.id, **options)
    assert (cut.passed, whole.passed, len(mock.bodies)) == (2, 3, 3)
    stored = [json.loads(data) for (data,) in query(evals.settings.home, "select data from eval_results")]
    assert sorted(result["case"] for result in stored) == [case["id"] for case in cases]


@pytest.mark.parametrize("target", ["tedder", "openai:mock"])
def test_a_worker_needs_none_of_the_suites_files(evals, mock, lease, write, target):
    mock.script = [lambda body: "2,350" if "2,350" in prompt_of(body) else "blue"]
    cases = "[{question: 'How much is the rent?', expected: '2,350'}, "
    cases += "{question: 'What colour is the gate?', expected: blue, context: The colour of the gate is blue.}]"
    suite = write("suite.yaml", f"documents: [lease.md]\nchecks: [contains]\ncases: {cases}")
    with working(evals.settings.home, lambda: shutil.rmtree(lease.parent, ignore_errors=True)) as ended:
        done = evals.run(suite, target, base_url=mock.url + "/v1", workers=True)
    assert done.passed == 2 and {job.kind for job in ended} == {"eval cases"}
    assert query(evals.settings.home, "select * from sources") == []


@pytest.mark.parametrize("own", [{}, {"model": "openai:own", "base_url": "https://example.org/v1"}])
def test_a_workers_key_goes_only_to_its_own_server(evals, mock, own):
    own = own | {"api_key": "s3cret"}
    with working(evals.settings.home, **own):
        evals.run(CASES[:1], "openai:mock", base_url=mock.url + "/v1", checks="contains", workers=True)
    assert len(mock.headers) == 1 and "s3cret" not in str(dict(mock.headers[0]))


def test_what_cannot_leave_this_machine_is_refused_before_the_run(evals):
    for target, options, cause in (
        (lambda question: "yes", {}, "own functions"),
        ("command:cat", {}, "own functions"),
        ("tedder", {"checks": [lambda answer: True]}, "own functions"),
        ({"tedder": {"plugins": "x.py"}}, {}, "its own plugins"),
        ("tedder", {"rate": 5}, "one process"),
    ):
        with pytest.raises(TedderError, match=cause):
            evals.run(CASES, target, workers=True, **options)
    assert evals.runs() == []


def test_with_no_worker_the_time_limit_ends_the_wait(evals, mock):
    done = evals.run(CASES, "openai:mock", base_url=mock.url + "/v1", checks="contains", workers=True, max_seconds=0.5)
    assert done.errors == 40 and "0.5 seconds" in done.details["stopped"]
    assert query(evals.settings.home, "select * from jobs") == []


def test_the_cases_of_a_killed_leader_are_not_paid_for(command, mock, write, monkeypatch, no_models):
    suite = write("suite.jsonl", "".join(json.dumps(case) + "\n" for case in CASES))
    leader = command.start("eval", "run", suite, "--target", "openai:mock", "--base-url", mock.url, "--workers")
    with Tedder(command.home) as tedder:
        until(tedder.jobs)
        leader.kill(), leader.communicate()
        query(command.home, "update eval_cache set data = '1' where key like '% wanted'")
        monkeypatch.setattr("tedder.evals.distributed.plan.GRACE_SECONDS", 1)
        assert {job.state for job in tedder.work()} == {"done"}
    assert mock.bodies == query(command.home, "select * from eval_cache") == []
