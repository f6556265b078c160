"""The gate's statistics, by simulation and by example, and the monitor."""

import itertools
import json
import math
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tedder import TedderError
from tedder.evals import statistics
from tedder.evals.case import Case
from tedder.evals.gate import Pair, always_failing, dropped, gate
from tedder.evals.run import Result, Run
from tedder.evals.statistics import chance_of_drop, kappa, score_interval

STATUSES = {"1": "passed", "0": "failed", "e": "error"}


def made(*outcomes, variants=1):
    """Each outcome is a case's repeats, such as "110"."""
    cases = [Case(f"c{n}", f"q{n}", origin=f"o{n // variants}") for n in range(len(outcomes))]
    results = [Result(f"c{n}", r, STATUSES[s]) for n, own in enumerate(outcomes) for r, s in enumerate(own, 1)]
    return Run("id", "", "suite", "target", cases, results, {"repeats": len(outcomes[0])})


def alarms(trials, before, now, repeats=1, variants=1):
    """The share of trials with a regression. The variants of a question pass or fail together."""
    chance, count = random.Random(7), 0
    for _ in range(trials):
        pairs = {}
        for n, shares in enumerate(zip(before, now, strict=True)):
            a, b = (sum(chance.random() < share for _ in range(repeats)) for share in shares)
            pairs |= {(n, v): Pair(str(n), a, repeats, b, repeats) for v in range(variants)}
        count += dropped(list(pairs.values()))[0] or bool(always_failing(pairs))
    return count / trials


@pytest.mark.parametrize(
    ("shares", "repeats", "variants"),
    [
        ([0.95] * 300, 1, 1),
        ([0.5] * 100, 1, 1),
        ([0.8] * 40, 1, 8),
        ([0.9] * 50, 3, 1),
        ([0.95] * 150, 3, 1),
        ([1] * 20 + [0.5] * 3, 3, 1),
        ([0.7] * 30, 5, 4),
        ([1] * 20 + [0.4] * 2, 5, 1),
    ],
)
def test_at_most_five_percent_false_alarms(shares, repeats, variants):
    assert alarms(1000, shares, shares, repeats, variants) <= 0.05


def test_a_drop_from_95_to_85_on_300_cases_is_caught():
    assert alarms(1000, [0.95] * 300, [0.85] * 300) >= 0.95


def test_one_broken_case_is_caught_among_noisy_ones():
    assert alarms(300, [1] + [0.95] * 99, [0] + [0.95] * 99, repeats=5) >= 0.95


def test_one_always_failing_case_behind_a_steady_average():
    found = gate(made("000", "111", *["111"] * 30, "110"), made("111", "000", *["111"] * 30, "011"))
    assert (found.verdict, found.change) == ("regression", 0)
    assert [(each.case, each.now, each.always_fails) for each in found.worse] == [("c0", "0/3", True)]
    assert [each.case for each in found.better] == ["c1"]


def test_variants_of_one_question_count_once():
    now, before = ["0"] * 8 + ["1"] * 40, ["1"] * 48
    assert gate(made(*now), made(*before)).verdict == "regression"
    clustered = gate(made(*now, variants=8), made(*before, variants=8))
    assert (clustered.verdict, len(clustered.worse), clustered.p_value) == ("pass", 8, 0.5)
    assert gate(made(*now, variants=8), made(*before, variants=8), strict=True).verdict == "regression"


@pytest.mark.parametrize(
    ("now", "before", "verdict"),
    [
        ("e" * 9 + "1", "1" * 10, "inconclusive"),
        ("1" * 10, "e" * 9 + "1", "inconclusive"),
        ("e" + "1" * 99, "1" * 100, "pass"),
        ("ee000" + "1" * 95, "1" * 100, "inconclusive"),
        ("e" * 20 + "0" * 20, "1" * 40, "regression"),
        ("1" * 10, "0" * 30, "pass"),
    ],
)
def test_errors_are_neither_passes_nor_failures(now, before, verdict):
    assert gate(made(*now), made(*before)).verdict == verdict


CHANGES = st.lists(st.fractions(-2, 2, max_denominator=5), max_size=9)


@given(CHANGES)
def test_the_paired_test_agrees_with_trying_every_sign(changes):
    sums = [sum(map(Fraction.__mul__, changes, signs)) for signs in itertools.product((1, -1), repeat=len(changes))]
    assert chance_of_drop(changes) == sum(each <= sum(changes) for each in sums) / len(sums)


def test_its_approximation_for_large_suites_is_close(monkeypatch):
    changes = [Fraction(-1)] * 220 + [Fraction(1)] * 180
    exact = chance_of_drop(changes)
    monkeypatch.setattr(statistics, "EXACT_BITS", 0)
    assert chance_of_drop(changes) == pytest.approx(exact, rel=0.02)


@given(st.lists(st.booleans(), min_size=1, max_size=30), st.integers(1, 6))
def test_copies_of_a_case_do_not_narrow_the_interval(passes, copies):
    low, high = score_interval(range(len(passes)), passes)
    assert 0 <= low <= sum(passes) / len(passes) <= high <= 1
    assert score_interval(list(range(len(passes))) * copies, passes * copies) == pytest.approx((low, high), abs=2e-4)


def test_known_values():
    assert score_interval(range(10), [True] * 8 + [False] * 2) == (0.4902, 0.9433)
    assert math.isclose(
        kappa([(True, True)] * 20 + [(True, False)] * 5 + [(False, True)] * 10 + [(False, False)] * 15), 0.4
    )


def test_an_exported_file_is_a_baseline(evals, tmp_path, write):
    cases = [{"question": f"q{n}", "expected": "yes"} for n in range(8)]
    evals.export(evals.run(cases, lambda _: "yes, of course", checks="contains"), tmp_path / "base.json", brief=True)
    assert "of course" not in (tmp_path / "base.json").read_text()
    worse = evals.run([*cases[::-1], {"question": "new", "expected": "yes"}], lambda _: "no", checks="contains")
    found = evals.gate(worse, tmp_path / "base.json")
    assert (found.verdict, found.compared, len(found.worse)) == (
        "regression",
        8,
        8,
    ) and "baseline lacks" in found.notes[0]
    with pytest.raises(TedderError, match="no exported run"):
        evals.gate(worse, write("other.json", '{"format": 1}'))
    with pytest.raises(TedderError, match="no case in common"):
        evals.gate(worse, evals.run([{"question": "x", "expected": "y"}], str))


def test_the_monitor_tells_of_a_real_drop_once_and_of_the_recovery(evals, site, write):
    suite = write("s.jsonl", "\n".join(json.dumps({"question": f"q{n}", "expected": "yes"}) for n in range(20)))
    answers = []

    def target(question):
        return answers.pop(0)

    def watch(*runs, hook=200, **options):
        answers[:] = [answer for answer in runs for _ in range(8)]
        site.pages["/hook"] = (hook, {}, "")
        found = evals.monitor(suite, target, webhook=f"{site.url}/hook", subset=8, checks="exact", **options)
        assert not answers
        return found.verdict, found.alerted

    assert [watch("yes"), watch("yes"), watch("no", "yes")] == [("baseline", False), ("pass", False), ("pass", False)]
    assert not site.bodies
    assert [watch("no", "no", hook=500), watch("no", "no"), watch("no")] == [
        ("regression", each) for each in (False, True, False)
    ]
    assert [watch("yes"), watch(None, None)] == [("pass", True), ("inconclusive", True)]
    assert [watch("no", accept=True), watch("no")] == [("baseline", False), ("pass", False)]
    told = [json.loads(body) for body in site.bodies[1:]]
    assert [each["verdict"] for each in told] == ["regression", "pass", "inconclusive"] and len(told[0]["worse"]) == 8
    assert "from 100.0% to 0.0%" in told[0]["text"] and len(evals.runs()) == 14


def test_the_monitor_keeps_to_its_schedule(command, write):
    suite = write("s.jsonl", '{"question": "a", "expected": "a"}')
    process = command.start(
        "eval", "monitor", suite, "--target", "python:builtins:str.strip", "--every", "0.1s", "--json"
    )
    verdicts = [json.loads(process.stdout.readline())["verdict"] for _ in range(3)]
    process.terminate()
    assert verdicts == ["baseline", "pass", "pass"] and "Traceback" not in process.communicate()[1]


def test_the_monitor_outlasts_a_target_that_cannot_be_loaded(evals, site, write):
    suite = write("s.jsonl", '{"question": "a", "expected": "a"}')
    site.pages["/hook"] = (200, {}, "")

    def watch(status):
        site.pages["/ask"], site.pages["/reset"] = (200, {}, "a"), (status, {}, "")
        target = {"url": f"{site.url}/ask", "reset": {"url": f"{site.url}/reset"}}
        return evals.monitor(suite, target, webhook=f"{site.url}/hook", checks="exact")

    first, down, up = watch(200), watch(404), watch(200)
    assert [(each.verdict, each.alerted) for each in (down, up)] == [("inconclusive", True), ("pass", True)]
    assert "reset step failed" in evals.get(down.run.id).summary()["stopped"]
    evals.remove(first.run.id)
    with pytest.raises(TedderError, match="Give --accept"):
        watch(200)


def test_the_gate_says_what_it_could_not_see(evals):
    cases = [{"question": "a", "expected": "a", "tool": "search"}]
    before = evals.run(cases, lambda _: {"answer": "a", "tool": "search"}, checks="exact")
    assert "no longer shows" in evals.gate(evals.run(cases, lambda _: "a", checks="exact"), before).notes[0]
    assert "its own baseline" in evals.gate(before, before).notes[0]
