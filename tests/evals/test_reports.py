"""Reports and exports, in which a model's output stays text."""

import csv
import json
import shutil
from xml.etree import ElementTree

import pytest

from tedder.evals import breakdown

HOSTILE = "=1+1</pre></script><img src=x onerror=alert(1)><script>alert(1)</script> | `[a](b)` @all \x00\x1b ]]>"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
CASES = [
    {
        "id": f"c{n}",
        "question": f"Question {n} {HOSTILE * (n == 0)}",
        "expected": "right",
        "tool": ["issues", "epics"][n % 2],
    }
    | {"tags": ["even", HOSTILE][n % 2 : n % 2 + 1], "resource": "7"}
    | ({"origin": "c0", "variant": "slips"} if n >= 10 else {})
    for n in range(12)
]


@pytest.fixture
def runs(evals):
    def before(id):
        return {"answer": "right", "tool": ["issues", "epics"][int(id[1:]) % 2], "resource": "7"}

    def now(id):
        changes = {"c1": {"tool": HOSTILE}, "c3": {"tool": "issues"}, "c2": {"resource": "8"}, "c5": {"answer": None}}
        changes |= {f"c{n}": {"answer": HOSTILE, "trace": {HOSTILE: HOSTILE}} for n in (0, 4, 6, 10)}
        return before(id) | changes.get(id, {})

    return [evals.run(CASES, {"python": each, "name": f"bot {HOSTILE}"}, checks="exact") for each in (before, now)]


def test_the_funnel_the_groups_and_the_matrix(runs):
    run = runs[1]
    stages = [(each.level, each.reached, each.passed, each.failed) for each in breakdown.funnel(run)]
    assert stages == [("tool", 11, 9, 2), ("resource", 9, 8, 1), ("answer", 8, 4, 4)]
    worst = breakdown.by_tag(run)[0]
    assert (worst.name, worst.cases, worst.failed_at) == ("even", 6, {"answer": 4, "resource": 1})
    assert [(each.name, each.score) for each in breakdown.by_variant(run)] == [("original", 0.3), ("slips", 0.5)]
    assert [breakdown.confusion(run)[pair] for pair in (("epics", "issues"), ("issues", "issues"))] == [1, 6]


def test_csv_and_json(evals, runs, tmp_path):
    evals.export(runs[1], tmp_path / "r.csv"), evals.export("last", tmp_path / "r.json")
    with (tmp_path / "r.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (len(rows), rows[0]["answer"], rows[2]["failed_at"], rows[5]["status"]) == (
        12,
        f"'{HOSTILE}",
        "resource",
        "error",
    )
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row.values())
    assert json.loads((tmp_path / "r.json").read_text())["results"][0]["response"]["answer"] == HOSTILE
    assert evals.get(tmp_path / "r.json").results == runs[1].results


def test_junit_fails_exactly_when_the_gate_does(evals, runs, tmp_path):
    def counts(run, baseline):
        evals.gate(run, baseline, junit=tmp_path / "out/j.xml", markdown=tmp_path / "m.md")
        suite = ElementTree.parse(tmp_path / "out/j.xml").find("testsuite")
        return [int(suite.get(name)) for name in ("tests", "failures", "errors", "skipped")]

    assert counts(runs[1], runs[1]) == [13, 0, 0, 8]
    assert counts(runs[1], runs[0]) == [13, 8, 0, 1]
    summary = (tmp_path / "m.md").read_text()
    outside_code = "".join(summary.split("`")[::2])
    assert summary.startswith("## Regression") and "Worse: 7" in summary and not {"<", "@", "["} & set(outside_code)
    assert {line.count("|") for line in summary.split("Worse")[1].splitlines() if "|" in line} == {5}


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
def test_the_page_in_a_browser(evals, runs, tmp_path):
    from playwright.sync_api import sync_playwright

    evals.report(runs[1], tmp_path / "r.html", baseline=runs[0])
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        page, events = playwright.chromium.launch(executable_path=CHROMIUM, args=quiet).new_page(), []
        for event in ("console", "pageerror", "dialog", "request"):
            page.on(event, lambda seen: events.append(seen))
        page.goto((tmp_path / "r.html").as_uri())
        headings = [
            "Where cases fail",
            "Trend",
            "By tag, worst first",
            "By kind of variant",
            "Tools",
            "Cost and latency",
            "Cases",
        ]
        assert page.locator("h2").all_inner_texts() == headings
        assert [page.locator(each).count() for each in ("img", "script", "circle", ".case:visible")] == [0, 1, 2, 12]
        shown = []
        for name, value in (("status", "worse"), ("level", "answer"), ("variant", "slips")):
            page.select_option(f"[name={name}]", value)
            shown.append(page.locator(".case:visible").count())
        assert shown == [7, 4, 1]
        page.click(".case:visible > summary"), page.click(".case:visible .trace summary")
        assert "<script>alert(1)</script>" in page.inner_text(".case:visible pre")
        page.fill("[name=words]", "no such words")
        assert page.inner_text("output") == "0 of 12" and len(events) == 1
