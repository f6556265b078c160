"""Concurrency, rates, the cache, budgets, and going on after a stop."""

import json
import signal
import threading
import time

import pytest
from mock_models import Fail, Say, prompt_of

from tedder import TedderError

CASES = [{"question": f"q{n}", "expected": f"q{n}"} for n in range(10)]


@pytest.fixture
def run(evals, mock):
    mock.script = [prompt_of]
    return lambda cases=CASES, **options: evals.run(
        cases, "openai:m", base_url=mock.url, **{"checks": "exact"} | options
    )


@pytest.fixture
def suite(write):
    return write("s.jsonl", "\n".join(map(json.dumps, CASES)))


def test_nine_errors_and_one_pass_is_not_100_percent(run, mock):
    mock.script = [lambda body: "q0" if "q0" in prompt_of(body) else Fail(400)]
    summary = run().summary()
    assert [summary[name] for name in ("cases", "passed", "failed", "errors", "score")] == [10, 1, 0, 9, 0.1]
    assert summary["interval"][0] < 0.05 and summary["interval"][1] == 1


def test_so_many_at_once_and_no_more(run, mock):
    together, seen, busy = threading.Barrier(5, timeout=20), [], set()

    def reply(body):
        busy.add(id(body)), seen.append(len(busy)), together.wait(), busy.remove(id(body))
        return prompt_of(body)

    mock.script = [reply]
    assert run(concurrency=5).passed == 10 and max(seen) == 5


def test_a_rate_spaces_the_requests(run, mock):
    start = time.monotonic()
    assert run(rate="1200/min").passed == 10 and mock.times[-1] - start >= 9 * 0.05


def test_the_cache_serves_the_same_request_and_repeats_bypass_it(run, mock):
    counts = []
    for options in ({}, {"checks": "contains"}, {"cache": False}, {"repeats": 3}):
        before = len(mock.bodies)
        done = run(**options)
        counts.append((len(mock.bodies) - before, done.summary()["cached"], done.passed))
    assert counts == [(10, 0, 10), (0, 10, 10), (10, 0, 10), (30, 0, 30)]
    assert run([CASES[0] | {"context": "New"}]).summary()["cached"] == 0


def test_a_system_of_ones_own_is_cached_only_by_its_version(evals):
    def cached(**version):
        return evals.run(CASES, {"python": str.strip, **version}, checks="exact").summary()["cached"]

    assert [cached(), cached(), cached(version=1), cached(version=1), cached(version=2)] == [0, 0, 0, 10, 0]


def test_a_spent_quota_stops_the_run_and_resume_does_only_the_rest(run, mock, evals):
    mock.script = ["q0", "wrong", Fail(400), "q3", Fail(429, code="insufficient_quota")]
    first = run(concurrency=1, cache=False)
    assert (first.passed, first.failed, first.errors, first.summary()["not_run"], len(mock.bodies)) == (2, 1, 7, 5, 5)
    mock.script = [prompt_of]
    second = run(resume=first.id, checks=())
    assert (second.id, second.passed, second.failed, second.errors) == (first.id, 9, 1, 0)
    assert sorted(prompt_of(body).strip() for body in mock.bodies[5:]) == ["q2", "q4", "q5", "q6", "q7", "q8", "q9"]
    assert (
        evals.runs() == [evals.get(first.id).summary() | {"monitor": None}] and evals.runs()[0]["usage"]["calls"] == 12
    )


@pytest.mark.parametrize(
    ("change", "why"),
    [({"cases": CASES[1:]}, "other cases"), ({"checks": "f1"}, "checks were exact"), ({"repeats": 2}, "repeats")],
)
def test_a_run_is_resumed_only_as_it_was(change, why, run):
    with pytest.raises(TedderError, match=why):
        run(resume=run().id, **change)


@pytest.mark.parametrize("limit", [{"max_calls": 4}, {"max_tokens": 900}, {"max_cost": 0.0008}])
def test_the_limits_cap_the_whole_run(limit, evals, mock):
    mock.script = [lambda body: Say(" w" * body["max_tokens"], read=100)]
    done = evals.run(CASES * 3, {"model": "openai:m", "price": "1/1"}, base_url=mock.url, concurrency=8, **limit)
    usage = done.summary()["usage"]
    spent = {"max_calls": len(mock.bodies), "max_tokens": sum(map(sum, mock.billed)), "max_cost": usage["cost"]}
    assert all(0 < spent[name] <= most for name, most in limit.items())
    assert done.errors >= 20 and "for this run" in done.summary()["stopped"]


def test_time_and_calls_cap_a_system_of_ones_own(evals):
    assert evals.run(CASES, str.strip, checks="exact", max_calls=3).passed == 3
    done = evals.run(CASES, lambda question: time.sleep(5), max_seconds=0.2)
    assert done.errors == 10 and "0.2 seconds for this run" in done.summary()["stopped"]


def test_an_unpriced_model_is_refused_under_a_cap_on_cost(run, mock):
    with pytest.raises(TedderError, match="no known price"):
        run(max_cost=1)


def test_a_target_that_is_down_is_not_asked_a_thousand_times(evals):
    done = evals.run(CASES * 100, lambda question: 1 / 0)
    assert done.summary()["not_run"] == 970 and "30 cases in a row" in done.summary()["stopped"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_after_ctrl_c_or_a_kill_nothing_is_asked_twice(stop, command, mock, suite):
    reached = threading.Event()
    mock.script = [*[prompt_of] * 4, lambda _: reached.set() or Say(delay=30), prompt_of]
    flags = ["eval", "run", suite, "--target", "openai:m", "--base-url", mock.url, "--check", "exact", "--no-cache"]
    process = command.start(*flags, "--concurrency", 1, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert reached.wait(60)
    process.send_signal(stop)
    errors = process.communicate(timeout=20)[1]
    (left,) = command.json("eval", "runs")[0]["runs"]
    assert (left["passed"], left["errors"]) == (4, 6) and left["run"] in errors and "Traceback" not in errors
    assert stop == signal.SIGKILL or (process.returncode == 130 and f"--resume {left['run']}" in errors)
    (done,) = command.json(*flags, "--resume", left["run"])
    assert (done["run"], done["passed"], done["score"], len(mock.bodies)) == (left["run"], 10, 1, 11)


def test_exit_statuses_of_a_run_and_a_gate(command, mock, suite):
    flags = ["eval", "run", suite, "--target", "openai:m", "--base-url", mock.url, "--check", "contains", "--no-cache"]
    ids = []
    for reply, status in ((prompt_of, 0), ("\x1b[2Jno", 1), (Fail(401), 3)):
        mock.script = [reply]
        ids.append(command.json(*flags, status=status)[0]["run"])
    verdicts = [
        command.json("eval", "gate", id, "--baseline", ids[0], status=n)[0]
        for id, n in zip(ids, (0, 1, 3), strict=True)
    ]
    assert [each["verdict"] for each in verdicts] == ["pass", "regression", "inconclusive"]
    shown = command("eval", "report", ids[1], "--baseline", ids[0]).stdout
    assert "0 passed, 10 failed" in shown and "1/1 -> 0/1  q3 [answer]" in shown and "\x1b" not in shown
    assert "no run 'gone'" in command("eval", "gate", "gone", "--baseline", ids[0], status=2).stderr
    assert command.json("eval", "runs", "--user", "another")[0]["runs"] == []
    command("eval", "remove", ids[0], "--cache")
    assert ids[0] not in command("eval", "runs").stdout
